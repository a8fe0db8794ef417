//! A lattice is a soft body that is made of blocks. They are embedded in cells that share their corners, and the corners
//! are point masses.
//!
//! A lattice is three things: a [`LatticeShape`] that it shares with others of its model, the [`LatticeMaterial`] that its
//! squish gives it, and its own state.

pub mod cell_frame;
mod forces;
mod limits;
pub mod material;
pub mod measures;
mod partition;
mod queries;
pub mod shape;
pub mod skin;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::calm::CalmPlace;
use super::{Body, BodyId};
use crate::math::Aabb;
use crate::physics::local_box::LocalBox;
use crate::physics::solver::node::Node;
use crate::physics::solver::stepping::Stepping;
use crate::physics::tuning::{DT, SKIN_MARGIN};
use crate::world::Reader;
use material::LatticeMaterial;
use shape::LatticeShape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lattice {
    pub body: Body,
    #[serde(skip)]
    pub shape: Arc<LatticeShape>,
    #[serde(skip)]
    pub material: LatticeMaterial,
    /// The points, relative to the body's position.
    pub points: Vec<Vec3A>,
    /// The points as they were a tick earlier. They are kept for drawing between ticks.
    #[serde(skip)]
    pub last_points: Vec<Vec3A>,
    /// How hard contacts pressed on each point in the last tick, in N. The X-ray shows it.
    #[serde(skip)]
    pub loads: Vec<f32>,
    pub velocities: Vec<Vec3A>,
    /// The rotation of the rest pose that fits the points best.
    pub orientation: Quat,
    /// The spin of a rigid body that has the same points and the same angular momentum, in rad/s.
    pub spin: Vec3A,
    /// The box round the points, relative to the body's position.
    extent: [Vec3A; 2],
    /// The greatest speed of a point relative to the body, in m/s.
    wobble_speed: f32,
    /// How much of the [rescue](LatticeMaterial::rescue) it has. At 1 it has all.
    distress: f32,
    calm_place: CalmPlace,
}

impl Lattice {
    pub fn new(
        id: BodyId,
        shape: Arc<LatticeShape>,
        squish: f32,
        position: DVec3,
        velocity: Vec3A,
        orientation: Quat,
    ) -> Self {
        let points: Vec<Vec3A> = shape.rest.iter().map(|&rest| orientation * rest).collect();
        let mut lattice = Self {
            body: Body::new(id, position, velocity, 0.0),
            material: LatticeMaterial::new(squish, &shape),
            shape,
            last_points: points.clone(),
            loads: Vec::new(),
            velocities: vec![velocity; points.len()],
            points,
            orientation,
            spin: Vec3A::ZERO,
            extent: [Vec3A::ZERO; 2],
            wobble_speed: 0.0,
            distress: 0.0,
            calm_place: CalmPlace::at(position),
        };
        lattice.take_measures();
        lattice
    }

    /// Sets the points and their velocities, and keeps the body's own place and velocity. It does nothing if their
    /// number is wrong.
    pub fn deform(&mut self, points: Vec<Vec3A>, velocities: Vec<Vec3A>) {
        if [points.len(), velocities.len()] == [self.points.len(); 2] {
            (self.last_points, self.points, self.velocities) = (points.clone(), points, velocities);
            self.take_measures();
        }
    }

    /// Does the same for points whose centre of mass may be anywhere, and moves the body there.
    pub fn take_pose(&mut self, points: Vec<Vec3A>, velocities: Vec<Vec3A>) {
        (self.points, self.velocities) = (points, velocities);
        let centre = self.centre_points();
        self.body.position += centre.as_dvec3();
        self.last_points.clone_from(&self.points);
        self.take_measures();
    }

    /// Gives a deserialised lattice back the parts that are not saved.
    pub fn revive(&mut self, shape: Arc<LatticeShape>, squish: f32) {
        (self.material, self.shape) = (LatticeMaterial::new(squish, &shape), shape);
        self.last_points = self.points.clone();
    }

    /// The box round the points. It holds the blocks too.
    pub fn bounds(&self) -> Aabb {
        self.box_round_centre().in_world(self.body.position)
    }

    pub fn box_round_centre(&self) -> LocalBox {
        LocalBox { min: self.extent[0], max: self.extent[1] }
    }

    /// How far a point may move in a tick, relative to the body.
    pub fn wobble_distance(&self) -> f32 {
        self.wobble_speed * DT
    }

    /// The speculative margin of its contacts. The points of a body that wobbles change speed within a tick.
    pub fn margin(&self) -> f32 {
        SKIN_MARGIN + self.wobble_distance() / 2.0
    }

    /// The box round all that the body may touch in this tick.
    pub fn swept_box(&self, origin: DVec3) -> LocalBox {
        let bounds = self.box_round_centre().swept(self.body.velocity * DT);
        bounds.grown(self.margin() + self.wobble_distance()).moved((self.body.position - origin).as_vec3a())
    }

    /// Adds to the velocity of each point. `change` is given the point's offset from the centre.
    pub fn kick(&mut self, change: impl Fn(Vec3A) -> Vec3A) {
        self.velocities.iter_mut().zip(&self.points).for_each(|(velocity, &at)| *velocity += change(at));
        self.body.velocity = self.mean_of(&self.velocities);
        self.take_measures();
        self.limit_speed();
    }

    /// Adds the same velocity to every point.
    pub fn add_velocity(&mut self, change: Vec3A) {
        self.velocities.iter_mut().for_each(|velocity| *velocity += change);
        self.body.velocity += change;
    }

    /// Brings every point to rest.
    pub fn stop(&mut self) {
        self.velocities.fill(Vec3A::ZERO);
        (self.body.velocity, self.spin, self.wobble_speed) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
    }

    /// Takes the result of a tick from the solver's nodes, and enforces the limits on it.
    pub fn finish_tick(&mut self, nodes: &[Node], blocks: &mut Reader) {
        let correction = self.body.free_fall_correction(nodes, &Stepping::SKINS);
        std::mem::swap(&mut self.points, &mut self.last_points);
        let points = self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities);
        for (((point, last), velocity), node) in points.zip(nodes) {
            (*point, *velocity) = (last + node.displacement() + correction, node.velocity());
        }
        self.loads.clear();
        self.loads.extend(nodes.iter().map(|node| node.load() * Stepping::SKINS.rate));
        let is_sunken = self.keep_out_of_blocks(blocks);

        let centre = self.centre_points();
        self.body.move_to(self.body.position + centre.as_dvec3());
        let speed = self.take_measures();
        self.limit_speed();
        self.calm_place.count(&mut self.body, &self.points, speed);
        self.body.impulses.sort();
        if is_sunken {
            self.move_clear_of(blocks);
        }
    }
}
