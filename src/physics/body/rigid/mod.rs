//! A rigid body that is made of blocks.

pub mod convex;
mod floats;
pub mod inertia;
pub mod pieces;
pub mod shape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DVec3, Mat3A, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Body, BodyId, rotated};
use crate::math::{Aabb, squared};
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::blocks::Obstacle;
use crate::physics::narrow_phase::rigid::manifold_cache::ManifoldCache;
use crate::physics::solver::node::Node;
use crate::physics::solver::stepping::Stepping;
use crate::physics::tuning::{
    CALM_TICKS, CALM_TREMBLE, DT, GRAVITY, GRAZE_DEPTH, RIGID_CALM_DRIFT, RIGID_MARGIN, ROCKING_DRAG,
    ROLLING_RESISTANCE, TINY, TOP_SPEED, TOP_SPIN,
};
use crate::world::{Hull, Reader};
use inertia::{SLIGHT_TURN, turned_steadily};
use shape::RigidShape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rigid {
    pub body: Body,
    pub orientation: Quat,
    /// The angular velocity, in rad/s.
    pub spin: Vec3A,
    /// No point of the body has travelled farther than this in all its life. A contact is kept until this has grown.
    pub odometer: f64,
    /// The solver takes the body's mass to be this many times what it is, but not its weight. See
    /// [`ballast`](crate::physics::solver::ballast).
    pub ballast: f32,
    /// How the body has moved since it became calm.
    drift: RigidMotion,
    pub contacts: ManifoldCache,
    /// The velocity at which the body slides out of a [heap](crate::physics::narrow_phase::rigid::heaps), if it is in one.
    #[serde(default)]
    pub heap_slide: Option<Vec3A>,
    /// How the body turned in the last tick. It is kept for drawing between ticks.
    #[serde(skip)]
    pub last_turn: Vec3A,
    /// How far its wheels reach beyond it, so that what they stand on is in its island.
    #[serde(skip)]
    pub wheel_reach: f32,
    #[serde(skip)]
    pub shape: Arc<RigidShape>,
}

/// A rigid body's move in some short time.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RigidMotion {
    pub shift: Vec3A,
    /// The axis of the rotation, times its angle.
    pub turn: Vec3A,
}

impl RigidMotion {
    /// The farthest that it moves any point within a radius of the centre.
    #[inline]
    pub fn reach(self, radius: f32) -> f32 {
        self.shift.length() + self.turn.length() * radius
    }

    pub fn scaled(self, share: f32) -> Self {
        Self { shift: self.shift * share, turn: self.turn * share }
    }
}

impl Rigid {
    pub fn new(
        id: BodyId,
        shape: Arc<RigidShape>,
        position: DVec3,
        velocity: Vec3A,
        orientation: Quat,
    ) -> Self {
        Self {
            body: Body::new(id, position, velocity, shape.radius),
            orientation,
            spin: Vec3A::ZERO,
            odometer: 0.0,
            ballast: 1.0,
            drift: RigidMotion::default(),
            contacts: ManifoldCache::default(),
            heap_slide: None,
            last_turn: Vec3A::ZERO,
            wheel_reach: 0.0,
            shape,
        }
    }

    /// A box that holds the body.
    pub fn bounds(&self) -> Aabb {
        self.box_round_centre().in_world(self.body.position)
    }

    /// The smallest box that holds the body. It takes longer to find.
    pub fn tight_bounds(&self) -> Aabb {
        self.shape.tight_bounds(&Mat3A::from_quat(self.orientation)).in_world(self.body.position)
    }

    /// The orientation at a share of the way through the last tick.
    pub fn orientation_at(&self, share: f32) -> Quat {
        rotated(self.orientation, self.last_turn * (share - 1.0))
    }

    /// The rate at which rolling resistance takes the spin of a body that touches something, in 1/s. It has no manifolds
    /// with soft bodies, so it has to be told of those.
    #[inline]
    pub fn rolling_drag(&self, is_on_soft_body: bool) -> f32 {
        if !is_on_soft_body && self.contacts.manifolds.iter().all(|on| on.push() == 0.0) {
            0.0
        } else if self.shape.is_ball() {
            // A solid ball that rolls has 3.5 times the inertia of one that only spins.
            3.5 * ROLLING_RESISTANCE * GRAVITY / self.body.radius / self.spin.length().max(TINY)
        } else if self.free_motion().reach(self.body.radius) < CALM_TREMBLE * DT {
            ROCKING_DRAG
        } else {
            0.0
        }
    }

    #[inline]
    fn box_round_centre(&self) -> LocalBox {
        self.shape.bounds.turned(&Mat3A::from_quat(self.orientation))
    }

    /// The velocity of the point of the body that is at an offset from its centre.
    #[inline]
    pub fn velocity_at(&self, offset: Vec3A) -> Vec3A {
        self.body.velocity + self.spin.cross(offset)
    }

    /// The move that the body makes in this tick if nothing acts on it.
    #[inline]
    pub fn free_motion(&self) -> RigidMotion {
        RigidMotion { shift: self.body.velocity * DT, turn: self.spin * DT }
    }

    /// The body's half of the speculative margin of a pair. It allows for all that the spin may do in this tick.
    #[inline]
    pub fn margin(&self) -> f32 {
        RIGID_MARGIN / 2.0 + self.spin.length() * DT * self.body.radius
    }

    /// The box round all that the body may touch in this tick.
    #[inline]
    pub fn swept_box(&self, origin: DVec3) -> LocalBox {
        let bounds =
            self.box_round_centre().swept(self.free_motion().shift).grown(self.margin() + self.wheel_reach);
        bounds.moved((self.body.position - origin).as_vec3a())
    }

    /// Whether the body reaches into an obstacle by more than a resting contact does.
    pub fn overlaps(&self, obstacle: Obstacle) -> bool {
        let obstacle = obstacle.convex_round(self.body.position);
        self.shape.depth_in(&Mat3A::from_quat(self.orientation), &obstacle) > GRAZE_DEPTH
    }

    /// Whether any piece of the body is within a distance of a point.
    pub fn is_within(&self, distance: f32, point: DVec3) -> bool {
        let (point, mut is_near) = ((point - self.body.position).as_vec3a(), false);
        let reach = LocalBox::around(point, Vec3A::splat(distance));
        self.shape.pieces_near(&Mat3A::from_quat(self.orientation), reach, |piece| {
            is_near |= piece.distance_to(point).0 <= distance;
        });
        is_near
    }

    /// How far any piece of the body is inside any piece of another.
    pub fn depth_in(&self, other: &Self) -> f32 {
        let (offset, mut depth) = ((other.body.position - self.body.position).as_vec3a(), 0.0_f32);
        if offset.length() < self.body.radius + other.body.radius {
            let [ours, theirs] = [self, other].map(|rigid| Mat3A::from_quat(rigid.orientation));
            other.shape.pieces_near(&theirs, self.box_round_centre().moved(-offset), |piece| {
                depth = depth.max(self.shape.depth_in(&ours, &piece.moved(offset)));
            });
        }
        depth
    }

    /// If the body is in any block, this moves it to the nearest place where its whole box is in none.
    pub fn move_clear_of(&mut self, blocks: &mut Reader) {
        if blocks.parts_in(self.bounds(), Hull::Toy).any(|part| self.overlaps(Obstacle::Part(part))) {
            self.displace(blocks.way_out(self.bounds(), Hull::Toy));
        }
    }

    /// Moves the body at once, with no change of velocity.
    pub fn displace(&mut self, shift: DVec3) {
        self.body.position += shift;
        self.odometer += shift.length();
        self.body.calm_ticks = 0;
    }

    /// Adds the rigid motion that is nearest to a change of velocity, which is given for each offset from the centre.
    pub fn kick(&mut self, change: impl Fn(Vec3A) -> Vec3A) {
        self.body.velocity += change(Vec3A::ZERO);
        // A spin is half the curl of the velocities that it causes.
        let curl: Vec3A =
            Vec3A::AXES.iter().map(|&axis| axis.cross(change(axis) - change(-axis)) / 2.0).sum();
        self.spin += curl / 2.0;
    }

    /// Takes the velocities from the solver's node at the end of a tick, and gives the move that the solver asks for.
    pub fn read_node(&mut self, node: &Node) -> RigidMotion {
        self.body.velocity = node.velocity().clamp_length_max(TOP_SPEED);
        self.spin = node.rim_velocity().clamp_length_max(TOP_SPIN);
        let shift = node.displacement() + self.body.free_fall_correction([node], &Stepping::RIGID);
        RigidMotion { shift, turn: node.turn().clamp_length_max(TOP_SPIN * DT) }
    }

    /// The orientation that the body would have after a turn.
    pub fn orientation_after(&self, turn: Vec3A) -> Quat {
        self.shape.inertia.tumbled(self.orientation, turn)
    }

    /// Notes that a block has left the body only a share of its move. If it has left none, the body is slowed, or it
    /// could be held in that place for ever.
    pub fn stop_short(&mut self, share: f32) {
        self.contacts.expire();
        if share == 0.0 {
            self.body.velocity /= 2.0;
            self.spin /= 2.0;
        }
    }

    /// Ends a tick.
    pub fn move_by(&mut self, motion: RigidMotion, was_pushed: bool) {
        if motion.turn.length_squared() < squared(SLIGHT_TURN) {
            self.orientation = rotated(self.orientation, motion.turn);
        } else if self.shape.inertia.is_even() {
            self.orientation = turned_steadily(self.orientation, motion.turn);
        } else {
            self.tumble(motion.turn, was_pushed);
        }
        self.body.move_to(self.body.position + motion.shift.as_dvec3());
        self.odometer += f64::from(motion.reach(self.body.radius));
        self.last_turn = motion.turn;
        self.count_calm(motion);
    }

    /// Turns the body. It keeps its angular momentum, so its spin may change.
    fn tumble(&mut self, turn: Vec3A, was_pushed: bool) {
        let (momentum, old_spin) = (self.shape.inertia.momentum(self.orientation, self.spin), self.spin);
        self.orientation = self.orientation_after(turn);
        self.spin = self.shape.inertia.inverse(self.orientation) * momentum;
        // After a knock the turn does not follow from the spin, and could leave a slender body with more energy.
        if was_pushed && self.spin.dot(momentum) > old_spin.dot(momentum).max(0.0) {
            self.spin *= old_spin.dot(momentum) / self.spin.dot(momentum);
        }
    }

    /// A light body that is wedged in a pile may tremble for ever, so a body is calm for as long as it stays in one place.
    fn count_calm(&mut self, RigidMotion { shift, turn }: RigidMotion) {
        let (radius, drift) =
            (self.body.radius, RigidMotion { shift: self.drift.shift + shift, turn: self.drift.turn + turn });
        let is_calm =
            drift.reach(radius) < RIGID_CALM_DRIFT && self.free_motion().reach(radius) < CALM_TREMBLE * DT;
        self.body.count_calm(is_calm);
        // Each period is measured afresh, so that a whole pile need not keep its place for longer than one.
        self.drift =
            if self.body.calm_ticks.is_multiple_of(CALM_TICKS) { RigidMotion::default() } else { drift };
    }
}
