//! Soft bodies: point masses within a closed skin, held by springs, gas and a pull towards a rest pose.
//!
//! A body is three things: a [`Shape`] shared with its kind, the [`Fabric`] it is made of, and its state.

mod crew;
mod fabric;
mod forces;
mod pose;
mod restraint;
mod shape;
mod surface;

use glam::{DVec3, Quat, Vec3A};
use serde::Serialize;

pub(super) use crew::{Crews, Roll};
pub(crate) use fabric::{Fabric, Gas, LEAST_DAMPING, Spring, Stuffing};
use shape::winding;
pub(crate) use shape::{Shape, volume};
pub(super) use surface::{Spot, Spots, Surface};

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
    /// What rolling resistance takes off the spin in a substep.
    braking: Vec3A,
    /// The box round the points, relative to the body's position.
    #[serde(skip)]
    extent: [Vec3A; 2],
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
            extent: extent(&points),
            braking: Vec3A::ZERO,
            velocities: vec![velocity; points.len()],
            points,
            pose,
            agitation: 0.0,
        }
    }

    /// The radius of one of its points.
    pub(super) fn point_radius(&self, point: usize) -> f32 {
        if point < self.shape.skin_points() { self.fabric.thickness } else { self.fabric.hub_radius }
    }

    /// How far a sphere may dip into a triangle. Where the points are close enough to bear it, that is as far as
    /// it goes between them: a sphere on points is steadier than one on a face.
    pub(super) fn sinking(&self, radius: f32) -> f32 {
        /// Between three points it dips by a sixth of their spacing squared over its radius. This leaves room to stretch.
        const DIP: f32 = 0.4;
        /// Past this share of its radius the points are too far apart, and the allowance fades out.
        const MOST: f32 = 0.3;
        let (edge, reach) = (self.shape.edge() * self.fabric.scale, radius + self.fabric.thickness);
        let dip = DIP * edge * edge / reach;
        dip.min(2.0 * MOST * radius - dip).max(0.0)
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
        let [min, max] = self.extent;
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

    /// Takes up the outcome of a tick.
    pub(super) fn finish(&mut self, nodes: &[Node], roll: Roll, blocks: &mut Reader) {
        let own = || (0..self.shape.rest.len() as u32).map(|point| &nodes[roll.node(point) as usize]);
        let correction = self.body.free_fall_correction(own(), &Stepping::SKINS);
        std::mem::swap(&mut self.points, &mut self.last_points);
        for (((point, last), velocity), node) in
            self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities).zip(own())
        {
            let motion = node.displacement() + correction;
            *point = last + motion.clamp_length_max(TOP_SPEED * DT * 1.01);
            *velocity = node.velocity().clamp_length_max(TOP_SPEED);
        }
        self.restrain(blocks);
        self.take_stock();
    }

    /// The mean by mass of something that each point has.
    fn mean(&self, parts: &[Vec3A]) -> Vec3A {
        parts.iter().zip(&self.shape.shares).map(|(&part, &share)| part * share).sum()
    }

    /// Brings the body as a whole up to date with its points.
    fn take_stock(&mut self) {
        let (shift, velocity) = (self.mean(&self.points), self.mean(&self.velocities));
        let (mut radius, mut agitation, mut stir) = (0.0, 0.0, Vec3A::ZERO);
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        for (point, &own) in self.points.iter_mut().zip(&self.velocities) {
            *point -= shift;
            radius = greater(radius, point.length_squared());
            agitation = greater(agitation, own.distance_squared(velocity));
            stir += own * own;
        }
        self.body.move_to(self.body.position + shift.as_dvec3());
        (self.body.velocity, self.body.radius) = (velocity, radius.sqrt() + self.fabric.thickness);
        (self.agitation, self.extent) = (agitation.sqrt(), extent(&self.points));
        self.body.note_calm(stir.element_sum() < CALM_SPEED * CALM_SPEED * self.points.len() as f32);
        self.body.memory.sort();
    }
}

fn extent(points: &[Vec3A]) -> [Vec3A; 2] {
    points.iter().fold([Vec3A::MAX, Vec3A::MIN], |[min, max], &at| [min.min(at), max.max(at)])
}

#[cfg(test)]
impl Soft {
    /// A skin of 162 points with no forces in it.
    fn sample() -> Self {
        let shape = Box::leak(Box::new(Shape::new(crate::math::Icosphere::new(2), None)));
        let fabric = Fabric { scale: 0.6, mass: 1.0, thickness: 0.01, ..Fabric::default() };
        Self::new(BodyId(std::num::NonZeroU32::MIN), shape, fabric, DVec3::ZERO, Vec3A::ZERO, Quat::IDENTITY)
    }
}
