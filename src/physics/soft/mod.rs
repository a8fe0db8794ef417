//! Soft bodies: point masses within a closed skin, held by springs, gas and a pull towards a rest pose.
//!
//! A body is three things: a [`Shape`] shared with its kind, the [`Fabric`] it is made of, and its state.

mod crew;
mod fabric;
mod forces;
mod pose;
mod restraint;
mod shape;
mod stock;
mod surface;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

pub(super) use crew::{Crews, Roll};
pub(crate) use fabric::{Fabric, Gas, LEAST_DAMPING, Spring, Stuffing};
use shape::winding;
pub(crate) use shape::{Shape, volume};
use stock::Stock;
pub(super) use surface::{Spot, Spots, Surface};

use super::blocks::{room_for, way_clear};
use super::flow::Flow;
use super::grid::Reach;
use super::node::Node;
use super::tuning::{CALM_DRIFT, CALM_TREMBLE, DT, GRAZE, SKIN_MARGIN, Stepping};
use super::{Body, BodyId};
use crate::math::Aabb;
use crate::world::{Block, Reader};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Soft {
    pub body: Body,
    #[serde(skip, default = "Shape::unknown")]
    pub shape: &'static Shape,
    #[serde(skip)]
    pub fabric: Fabric,
    /// Relative to the body's position.
    pub points: Vec<Vec3A>,
    /// The same a tick earlier, for drawing between ticks.
    #[serde(skip)]
    pub last_points: Vec<Vec3A>,
    /// How hard contacts press on each point, N, for the X-ray.
    #[serde(skip)]
    pub loads: Vec<f32>,
    pub velocities: Vec<Vec3A>,
    /// The turn of the rest pose that fits the points best.
    pub pose: Quat,
    /// What rolling resistance takes off the spin in a substep.
    braking: Vec3A,
    /// The box round the points, relative to the body's position.
    extent: [Vec3A; 2],
    /// The greatest speed of a point relative to the body, m/s.
    agitation: f32,
    /// Ticks for which it has been stopped from collapsing.
    held_for: u8,
    /// Its position and points when it last became calm; no points while it is fast.
    calm_place: (DVec3, Vec<Vec3A>),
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
            body: Body::new(id, position, velocity, radius),
            shape,
            fabric: fabric.stabilised(shape),
            last_points: points.clone(),
            extent: Stock::of(&points, &points, &shape.shares).extent,
            braking: Vec3A::ZERO,
            loads: Vec::new(),
            velocities: vec![velocity; points.len()],
            points,
            pose,
            agitation: 0.0,
            held_for: 0,
            calm_place: (position, Vec::new()),
        }
    }

    /// Puts its points where they once were, if there are as many.
    pub fn deform(&mut self, points: Vec<Vec3A>, velocities: Vec<Vec3A>) {
        if [points.len(), velocities.len()] == [self.points.len(); 2] {
            (self.last_points, self.points, self.velocities) = (points.clone(), points, velocities);
            let stock = self.stock();
            (self.body.radius, self.agitation, self.extent) =
                (stock.radius + self.fabric.thickness, stock.agitation, stock.extent);
        }
    }

    pub(super) fn revive(&mut self, shape: &'static Shape, fabric: Fabric) {
        (self.shape, self.fabric, self.last_points) = (shape, fabric.stabilised(shape), self.points.clone());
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

    pub(super) fn refit(&mut self, shape: &'static Shape, fabric: Fabric, blocks: &mut Reader) {
        if std::ptr::eq(shape, self.shape) && fabric.scale == self.fabric.scale {
            (self.fabric, self.body.calm) = (fabric.stabilised(shape), 0);
        } else {
            self.start_over(shape, fabric.stabilised(shape), blocks);
        }
    }

    /// Takes up the rest pose again, clear of blocks. The fabric must be stable.
    pub(super) fn start_over(&mut self, shape: &'static Shape, fabric: Fabric, blocks: &mut Reader) {
        *self = Self {
            fabric: fabric.clone(),
            ..Self::new(self.body.id, shape, fabric, self.body.position, self.body.velocity, self.pose)
        };
        self.fit_in(blocks);
    }

    /// Moves a body in its rest pose clear of blocks. In a tight place it is squeezed instead, so that it does not
    /// turn up behind a wall.
    pub fn fit_in(&mut self, blocks: &mut Reader) {
        /// It fits a gap of one block, m.
        const CORE: f32 = 0.45;
        let (centre, radius) = (self.body.position, self.body.radius);
        let room = room_for(blocks, centre, radius).or_else(|| room_for(blocks, centre, radius.min(CORE)));
        let centre = room.unwrap_or_else(|| way_clear(blocks, centre, radius));
        let squeeze = |&point: &Vec3A| {
            let (way, length) = (point.as_dvec3(), point.length());
            let wall = blocks.cast_ray(centre, way, (length + self.fabric.thickness).into(), Block::is_solid);
            wall.map_or(point, |wall| point * ((wall.distance as f32 - self.fabric.thickness) / length))
        };
        let points: Vec<Vec3A> = self.points.iter().map(squeeze).collect();
        self.body.position = centre;
        if points != self.points {
            let shift = Stock::of(&points, &points, &self.shape.shares).centre;
            self.body.position += shift.as_dvec3();
            self.deform(points.into_iter().map(|point| point - shift).collect(), self.velocities.clone());
        }
    }

    /// Finds what water, wind and the floor do to it in this tick.
    pub(super) fn feel_flow(&mut self, blocks: &mut Reader) {
        let bounds = self.bounds();
        let centre = self.body.position.with_y(bounds.centre().y);
        self.body.flow =
            Flow::on(centre, (bounds.max.y - centre.y) as f32, self.body.velocity.into(), blocks);
    }

    /// `change` is given each point's offset from the centre.
    pub(super) fn kick(&mut self, change: impl Fn(Vec3A) -> Vec3A) {
        self.velocities
            .iter_mut()
            .zip(&self.points)
            .for_each(|(velocity, &point)| *velocity += change(point));
        let stock = self.stock();
        (self.body.velocity, self.agitation) = (stock.travel, stock.agitation);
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
            (*point, *velocity) = (last + motion, node.velocity());
        }
        self.loads.clear();
        self.loads.extend(own().map(|node| node.load() * Stepping::SKINS.rate));
        let mut stock = self.stock();
        if self.restrain(&stock, blocks) {
            stock = self.stock();
        }

        self.points.iter_mut().for_each(|point| *point -= stock.centre);
        self.body.move_to(self.body.position + stock.centre.as_dvec3());
        (self.body.velocity, self.body.radius) = (stock.travel, stock.radius + self.fabric.thickness);
        (self.agitation, self.extent) = (stock.agitation, stock.extent.map(|corner| corner - stock.centre));
        self.note_calm(stock.speed);
        self.body.memory.sort();
    }

    /// A skin is calm while it keeps its place, even if it trembles there, as one that is crushed flat may.
    fn note_calm(&mut self, speed: f32) {
        let (centre, points) = &mut self.calm_place;
        let shift = (self.body.position - *centre).as_vec3a();
        let drift = || {
            self.points.iter().zip(&*points).map(|(&now, &then)| (now + shift).distance(then)).sum::<f32>()
        };
        let calm =
            speed < CALM_TREMBLE && !points.is_empty() && drift() < CALM_DRIFT * self.points.len() as f32;
        self.body.note_calm(calm);
        if !calm {
            *centre = self.body.position;
            points.clear();
            points.extend_from_slice(if speed < CALM_TREMBLE { &self.points } else { &[] });
        }
    }

    fn stock(&self) -> Stock {
        Stock::of(&self.points, &self.velocities, &self.shape.shares)
    }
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
