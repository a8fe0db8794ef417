//! Soft bodies: point masses within a closed skin, held by springs, gas and a pull towards a rest pose.
//!
//! A body is three things: a [`Shape`] shared with its kind, the [`Fabric`] it is made of, and its state.

mod fabric;
mod shape;
mod surface;

use glam::{DVec3, Quat, Vec3A};
use serde::Serialize;

pub(super) use fabric::Workbench;
pub(crate) use fabric::{Fabric, Gas, Spring};
pub(crate) use shape::{Shape, volume};
pub(super) use surface::{Spot, Surface};

use super::blocks::confine;
use super::grid::Reach;
use super::memory::Memory;
use super::node::Node;
use super::tuning::{CALM_SPEED, DT, GRAZE, SKIN_MARGIN, Stepping, TOP_SPEED};
use super::{Body, BodyId};
use crate::math::Aabb;
use crate::world::Reader;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Soft {
    pub body: Body,
    #[serde(skip)]
    pub shape: &'static Shape,
    pub fabric: Fabric,
    /// Relative to the body's position.
    pub points: Vec<Vec3A>,
    /// The same a tick earlier, for drawing between ticks.
    #[serde(skip)]
    pub last_points: Vec<Vec3A>,
    pub(super) velocities: Vec<Vec3A>,
    /// The turn of the rest pose that fits the points best.
    pose: Quat,
    /// The greatest speed of a point relative to the body, m/s.
    agitation: f32,
}

impl Soft {
    pub fn new(
        id: BodyId,
        shape: &'static Shape,
        fabric: Fabric,
        position: DVec3,
        velocity: Vec3A,
        pose: Quat,
    ) -> Self {
        let points: Vec<Vec3A> = shape.rest.iter().map(|&rest| pose * rest * fabric.scale).collect();
        let radius = fabric.scale + fabric.thickness;
        Self {
            body: Body {
                id,
                position,
                velocity,
                radius,
                last_move: Vec3A::ZERO,
                calm: 0,
                memory: Memory::default(),
            },
            shape,
            fabric: fabric.stabilised(shape),
            last_points: points.clone(),
            velocities: vec![velocity; points.len()],
            points,
            pose,
            agitation: 0.0,
        }
    }

    /// The radius of one of its points.
    pub(super) fn point_radius(&self, point: usize) -> f32 {
        if point < self.shape.skin_points { self.fabric.thickness } else { self.fabric.hub_radius }
    }

    /// How far a point may move in a tick, relative to the body.
    pub(super) fn quiver(&self) -> f32 {
        (self.agitation * DT).min(self.fabric.scale)
    }

    pub(super) fn reach(&self, origin: DVec3) -> Reach {
        self.body.reach(origin, SKIN_MARGIN + self.quiver())
    }

    /// The box round the skin.
    pub fn bounds(&self) -> Aabb {
        let (min, max) =
            self.points.iter().fold((Vec3A::MAX, Vec3A::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        Aabb { min: min.as_dvec3(), max: max.as_dvec3() }
            .moved(self.body.position)
            .grown(self.fabric.thickness.into())
    }

    /// Whether it reaches into a box by more than a resting contact does.
    pub(super) fn overlaps(&self, space: Aabb) -> bool {
        if !self.bounds().overlaps(space.grown(-f64::from(GRAZE))) {
            return false;
        }
        let local = space.moved(-self.body.position);
        let depth = f64::from(self.fabric.thickness - GRAZE).max(Aabb::FLUSH);
        if self
            .points
            .iter()
            .map(|point| point.as_dvec3())
            .any(|point| local.nearest(point).distance(point) < depth)
        {
            return true;
        }
        // A corner may poke in between the points, or the whole box may be within the skin.
        let mut surface = Surface::default();
        surface.update(self);
        let nearest = local.nearest(DVec3::ZERO).as_vec3a();
        surface.meet(self, nearest, 0.0, Vec3A::ZERO, 0.0).is_some_and(|(plane, _)| plane.gap < -GRAZE)
    }

    /// Puts it back in its rest pose, somewhere else.
    pub(super) fn relocate(&mut self, position: DVec3) {
        *self =
            Self::new(self.body.id, self.shape, self.fabric.clone(), position, self.body.velocity, self.pose);
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        let node =
            |(&velocity, &share): (&Vec3A, &f32)| Node::point(velocity, (self.fabric.mass * share).recip());
        self.velocities.iter().zip(&self.shape.shares).map(node)
    }

    /// Applies one substep of gravity and of its own forces.
    pub(super) fn act(&mut self, nodes: &mut [Node], bench: &mut Workbench) {
        self.fabric.act(self.shape, &self.points, &mut self.pose, nodes, bench);
    }

    /// Takes up the outcome of a tick.
    pub(super) fn finish(&mut self, nodes: &[Node], blocks: &mut Reader) {
        self.last_points.clone_from(&self.points);
        let (origin, correction) =
            (self.body.position, self.body.free_fall_correction(nodes, &Stepping::SKINS));
        for ((point, velocity), node) in self.points.iter_mut().zip(&mut self.velocities).zip(nodes) {
            *velocity = node.velocity().clamp_length_max(TOP_SPEED);
            let motion = (node.displacement() + correction).clamp_length_max(TOP_SPEED * DT * 1.01);
            *point = (confine(blocks, origin + point.as_dvec3(), motion, velocity) - origin).as_vec3a();
        }

        let mean = |parts: &[Vec3A]| {
            parts.iter().zip(&self.shape.shares).map(|(&part, &share)| part * share).sum::<Vec3A>()
        };
        let (shift, velocity) = (mean(&self.points), mean(&self.velocities));
        self.points.iter_mut().for_each(|point| *point -= shift);
        self.body.move_to(origin + shift.as_dvec3());
        self.body.velocity = velocity;

        let farthest = |parts: &[Vec3A], from: Vec3A| {
            parts.iter().map(|part| part.distance_squared(from)).fold(0.0, f32::max).sqrt()
        };
        self.body.radius = farthest(&self.points, Vec3A::ZERO) + self.fabric.thickness;
        self.agitation = farthest(&self.velocities, velocity);
        let stir = self.velocities.iter().map(|velocity| velocity.length_squared()).sum::<f32>()
            / self.points.len() as f32;
        self.body.note_calm(stir < CALM_SPEED * CALM_SPEED);
        self.body.memory.sort();
    }
}
