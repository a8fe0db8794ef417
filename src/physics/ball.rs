//! A solid sphere with spin.

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::blocks::{Sweep, confine, room_for};
use super::grid::Reach;
use super::memory::ContactKey;
use super::node::Node;
use super::shapes::{Plane, meet_sphere};
use super::surroundings::Surroundings;
use super::tuning::{
    CALM_SPEED, DT, GRAZE, MARGIN, PARTING_SPEED, ROLLING_RESISTANCE, SWELL_PLAY, SWELL_TIME, Stepping,
    TOP_SPEED,
};
use super::{Body, BodyId, Tethers, tether};
use crate::math::Aabb;
use crate::world::Reader;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ball {
    pub body: Body,
    /// rad/s.
    pub spin: Vec3A,
    pub orientation: Quat,
    /// The radius that it swells to, m.
    pub full_radius: f32,
    /// Balls of one family are reported when they touch.
    pub family: u32,
    /// Whether anything has ever pressed on it.
    pub touched: bool,
    pub pen: Option<Pen>,
    inverse_mass: f32,
    /// What rolling resistance takes off the rim's velocity in a tick.
    pub(super) braking: Vec3A,
    #[serde(skip, default = "Surroundings::unknown")]
    pub(super) surroundings: Surroundings,
    /// Its place in the solver's order in the last tick. The earlier of two balls remembers their contact.
    pub(super) rank: u32,
}

/// Rules that a machine lays on a ball.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pen {
    /// In place of its own, kg.
    pub mass: f32,
    pub rail: Option<Rail>,
}

/// An upright plane that a ball's centre keeps to, and the only axis that it turns about.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rail {
    pub axis: usize,
    /// The plane's coordinate on that axis.
    pub at: f64,
}

impl Ball {
    pub fn new(id: BodyId, family: u32, position: DVec3, velocity: Vec3A, radius: f32, mass: f32) -> Self {
        Self {
            body: Body::new(id, position, velocity, radius),
            spin: Vec3A::ZERO,
            orientation: Quat::IDENTITY,
            full_radius: radius,
            family,
            touched: false,
            pen: None,
            inverse_mass: mass.recip(),
            braking: Vec3A::ZERO,
            surroundings: Surroundings::unknown(),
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

    #[inline]
    pub(super) fn reach(&self, origin: DVec3) -> Reach {
        self.body.reach(origin, MARGIN / 2.0)
    }

    #[inline(always)]
    pub(super) fn sweep(&self) -> Sweep {
        Sweep {
            centre: self.body.position,
            radius: self.body.radius,
            motion: self.body.velocity * DT,
            margin: MARGIN,
        }
    }

    #[inline]
    pub(super) fn node(&self, tethers: &Tethers) -> Node {
        let own = self.pen.map_or(self.inverse_mass, |pen| pen.mass.recip());
        let inverse_mass = tether::inverse_mass(&self.body, tethers).unwrap_or(own);
        Node::sphere(
            self.body.velocity,
            self.spin * (self.body.radius * (1.0 - self.body.flow.drag * DT)),
            inverse_mass,
        )
    }

    /// The plane of its contact with another ball.
    pub(super) fn meet(&self, other: &Self) -> Plane {
        let (ours, theirs) = (&self.body, &other.body);
        let (offset, motion) =
            ((ours.position - theirs.position).as_vec3a(), (ours.velocity - theirs.velocity) * DT);
        meet_sphere(offset, motion, ours.radius + theirs.radius, || ours.any_way_from(theirs))
    }

    /// The impulse that it had from another ball in the last tick.
    #[inline]
    pub(super) fn recall(&self, other: &Self) -> Vec3A {
        let (owner, partner, sign) =
            if self.rank < other.rank { (self, other, 1.0) } else { (other, self, -1.0) };
        owner.body.memory.recall(ContactKey::body(partner.body.id, 0)) * sign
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
    #[inline(always)]
    pub(super) fn finish(&mut self, node: &Node, stepping: &Stepping, blocks: &mut Reader) {
        let body = &mut self.body;
        body.velocity = node.velocity().clamp_length_max(TOP_SPEED);
        let mut motion = node.displacement() + body.free_fall_correction([node], stepping);
        let mut unbraked = self.braking + node.rim_velocity();
        if let Some(Rail { axis, at }) = self.pen.and_then(|pen| pen.rail) {
            let along = Vec3A::AXES[axis];
            let back = ((at - body.position[axis]) as f32).clamp(-PARTING_SPEED * DT, PARTING_SPEED * DT);
            motion = motion * (1.0 - along) + along * back;
            body.velocity *= 1.0 - along;
            unbraked *= along;
        }
        self.touched |= node.load() > 0.0;
        let position = body.position + motion.as_dvec3();
        if self.surroundings.holds(&position) {
            (body.position, body.last_move) = (position, motion);
        } else {
            let position = confine(blocks, body.position, motion, &mut body.velocity);
            body.move_to(position);
        }

        // Rolling resistance is dry friction on the spin, solved once a tick and warm-started like a contact.
        let limit = ROLLING_RESISTANCE * node.load() * stepping.substeps as f32 * node.rim.w;
        let excess = unbraked.length_squared() > limit * limit;
        self.braking = if excess { unbraked * (limit / unbraked.length()) } else { unbraked };
        let rim = unbraked - self.braking;
        self.spin = Vec3A::ZERO;
        if excess {
            self.spin = rim / body.radius;
            self.orientation = turned(self.orientation, self.spin * DT);
        }
        body.note_calm(body.velocity.length_squared().max(rim.length_squared()) < CALM_SPEED * CALM_SPEED);
    }
}

/// An orientation after a small turn, given as axis × angle.
#[inline]
fn turned(orientation: Quat, turn: Vec3A) -> Quat {
    (Quat::from_vec4((turn * 0.5).extend(1.0)) * orientation).normalize()
}
