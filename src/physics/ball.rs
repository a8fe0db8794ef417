//! A solid sphere with spin.

use glam::{DVec3, Quat, Vec3A};
use serde::Serialize;

use super::blocks::{confine, room_for};
use super::memory::Memory;
use super::node::Node;
use super::tuning::{CALM_SPEED, DT, GRAZE, ROLLING_RESISTANCE, SWELL_PLAY, SWELL_TIME, TOP_SPEED};
use super::{Body, BodyId};
use crate::math::Aabb;
use crate::world::Reader;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Ball {
    pub body: Body,
    /// rad/s.
    pub spin: Vec3A,
    pub orientation: Quat,
    /// The radius that it swells to, m.
    pub full_radius: f32,
    /// Balls of one family are reported when they touch.
    pub family: u32,
    inverse_mass: f32,
    /// What rolling resistance takes off the rim's velocity in a substep.
    pub(super) braking: Vec3A,
    /// Its place in the solver's order in the last tick. The earlier of two balls remembers their contact.
    pub(super) rank: u32,
}

impl Ball {
    pub fn new(id: BodyId, family: u32, position: DVec3, velocity: Vec3A, radius: f32, mass: f32) -> Self {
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
            spin: Vec3A::ZERO,
            orientation: Quat::IDENTITY,
            full_radius: radius,
            family,
            inverse_mass: mass.recip(),
            braking: Vec3A::ZERO,
            rank: u32::MAX,
        }
    }

    /// How it was turned at a share of the way through the last tick.
    pub fn orientation_at(&self, share: f32) -> Quat {
        let moved = self.body.last_move != Vec3A::ZERO;
        if moved { turned(self.orientation, self.spin * (DT * (share - 1.0))) } else { self.orientation }
    }

    /// Whether it reaches into a box by more than a resting contact does.
    pub(super) fn overlaps(&self, space: Aabb) -> bool {
        space.nearest(self.body.position).distance(self.body.position) < f64::from(self.body.radius - GRAZE)
    }

    pub(super) fn node(&self) -> Node {
        Node::sphere(self.body.velocity, self.spin * self.body.radius, self.inverse_mass)
    }

    /// Grows by a tick's worth, if it is still to grow and the blocks leave room.
    #[inline]
    pub(super) fn swell(&mut self, blocks: &mut Reader) {
        if self.body.radius < self.full_radius {
            let radius = (self.body.radius + self.full_radius * DT / SWELL_TIME).min(self.full_radius);
            if room_for(blocks, self.body.position, radius + SWELL_PLAY).is_some() {
                (self.body.radius, self.body.calm) = (radius, 0);
            }
        }
    }

    /// Takes up the outcome of a tick.
    #[inline]
    pub(super) fn finish(&mut self, node: &Node, blocks: &mut Reader) {
        let body = &mut self.body;
        body.velocity = node.velocity().clamp_length_max(TOP_SPEED);
        let motion = node.displacement() + body.free_fall_correction(std::slice::from_ref(node));
        let position = confine(blocks, body.position, motion, &mut body.velocity);
        body.move_to(position);
        self.spin = node.rim_velocity() / body.radius;
        self.orientation = turned(self.orientation, self.spin * DT);
        let fastest = body.velocity.length_squared().max(node.rim_velocity().length_squared());
        body.note_calm(fastest < CALM_SPEED * CALM_SPEED);
    }
}

/// Rolling resistance, as dry friction on a ball's spin. `braking` is its running total for a substep.
#[inline]
pub(super) fn brake(node: &mut Node, braking: &mut Vec3A) {
    let limit = ROLLING_RESISTANCE * node.load() * node.rim.w;
    let wanted = *braking + node.rim_velocity();
    let total = wanted * (limit / wanted.length().max(limit).max(f32::MIN_POSITIVE));
    node.rim -= (total - *braking).extend(0.0);
    *braking = total;
}

/// An orientation after a small turn, given as axis × angle.
#[inline]
pub(super) fn turned(orientation: Quat, turn: Vec3A) -> Quat {
    (Quat::from_vec4((turn * 0.5).extend(1.0)) * orientation).normalize()
}
