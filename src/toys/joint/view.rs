//! A read-only view of one joint in the world.

use std::fmt;

use glam::{DVec3, Quat, Vec3A};

use super::shape::WHEEL_WIDTH;
use crate::math::{TICK, turn_between};
use crate::physics::{DriverInput, Joint, JointId, JointKind, JointPose, JointSettings, JointState};
use crate::toys::{ToyId, ToyView, Toys};

/// The middle of a balloon floats between these heights above its point, in metres.
pub(super) const BALLOON_HEIGHTS: [f32; 2] = [2.0, 2.9];
/// A wheel stands this many of its radii clear of its toy, which leaves room for its spring.
const WHEEL_GAP: f32 = 0.28;

/// One joint or attachment, as it is now.
#[derive(Clone, Copy)]
pub struct JointView<'g> {
    pub(super) joint: Joint,
    pub(super) toys: &'g Toys,
}

impl<'g> JointView<'g> {
    /// The joint's id, which no other joint in this world ever has.
    pub fn id(&self) -> JointId {
        self.joint.id
    }

    /// The kind of joint that it is.
    pub fn kind(&self) -> JointKind {
        self.joint.kind()
    }

    /// Its settings. A rope and a spring always have a length.
    pub fn settings(&self) -> JointSettings {
        self.joint.settings
    }

    /// The two things that it joins, of which `None` is the world. An attachment has only the first.
    pub fn toys(&self) -> [Option<ToyId>; 2] {
        self.joint.ends.map(|end| end.body.map(ToyId))
    }

    /// Where its two ends are. Those of an attachment are the same.
    pub fn points(&self) -> [DVec3; 2] {
        self.poses_at(1.0).map(|pose| pose.place)
    }

    /// By how much its ends break its rule, in metres. A spring and an attachment have no rule to break.
    pub fn error(&self) -> f64 {
        self.joint.error(self.poses_at(1.0))
    }

    pub(crate) fn joint(&self) -> Joint {
        self.joint
    }

    /// What it did in the last tick in which it was awake.
    pub(crate) fn state(&self) -> JointState {
        self.joint.state
    }

    /// Whether its channel is on. One that has no channel is always powered.
    pub(crate) fn is_powered(&self) -> bool {
        self.toys.physics.joints().channels.powers(self.settings().channel())
    }

    /// What the player asks for, if this is the seat that they are in.
    pub(crate) fn steering(&self) -> Option<DriverInput> {
        self.toys.physics.joints().steering.filter(|steering| steering.seat == self.id())
    }

    /// The toy that one of its ends is on.
    pub(crate) fn toy(&self, side: usize) -> Option<ToyView<'g>> {
        self.toys.get(self.toys()[side]?)
    }

    /// The mass of the whole contraption that it is part of, in kg.
    pub(crate) fn contraption_mass(&self) -> f32 {
        let toys = self.toys.contraptions_of(self.toys().into_iter().flatten());
        toys.into_iter().filter_map(|toy| self.toys.get(toy)).map(|toy| toy.body.mass()).sum()
    }

    /// The poses of its two ends at a share of the way through the last tick.
    pub(crate) fn poses_at(&self, share: f32) -> [JointPose; 2] {
        let pose = |side: usize| {
            let end = &self.joint.ends[side];
            let Some(toy) = self.toy(side) else { return end.pose(None, self.kind()) };
            let now = end.pose(Some(toy.body), self.kind());
            if share == 1.0 {
                return now;
            }
            let back = toy.orientation_at(share) * toy.orientation_at(1.0).inverse();
            let place = toy.position_at(share) + back.as_dquat() * (now.place - toy.position());
            JointPose { place, frame: back * now.frame }
        };
        let first = pose(0);
        [first, if self.kind().is_attachment() { first } else { pose(1) }]
    }

    /// The middle of a wheel or a balloon, and how it is turned. For any other kind, it is the first end.
    pub(crate) fn body_at(&self, share: f32) -> JointPose {
        let [mount, _] = self.poses_at(share);
        match self.kind() {
            JointKind::Wheel => self.hub(mount, share),
            JointKind::Balloon => self.balloon(mount),
            _ => mount,
        }
    }

    /// The hub of a wheel that has this mount. It hangs on its spring, beside the toy.
    pub(super) fn hub(&self, mount: JointPose, share: f32) -> JointPose {
        let (Some(toy), state) = (self.toy(0), self.joint.state) else { return mount };
        let straight = JointPose { frame: mount.frame * Quat::from_rotation_y(-state.skew), ..mount };
        let side = (mount.place - toy.position_at(share)).as_vec3a().dot(straight.axis());
        let outwards = straight.axis() * (side / 0.05).clamp(-1.0, 1.0) * (WHEEL_GAP + WHEEL_WIDTH / 2.0);
        let hub = outwards * self.settings().radius() - mount.up() * state.drop;
        let roll = state.roll + if toy.is_asleep() { 0.0 } else { state.rate * (share - 1.0) * TICK as f32 };
        let frame = straight.frame * Quat::from_rotation_y(-state.steer) * Quat::from_rotation_x(-roll);
        JointPose { place: mount.place + hub.as_dvec3(), frame }
    }

    /// A balloon trails behind a toy that moves. Each has a lean and a height of its own, so that a bunch fans out.
    pub(super) fn balloon(&self, tie: JointPose) -> JointPose {
        let velocity = self.toy(0).map_or(Vec3A::ZERO, |toy| toy.velocity().into());
        let lean = self.own_way() * 0.24 - velocity.with_y(0.0) * 0.06;
        let up = (Vec3A::Y + lean.clamp_length_max(1.5)).normalize_or(Vec3A::Y);
        let [lowest, highest] = BALLOON_HEIGHTS;
        let height = lowest + (highest - lowest) * (self.id().number() % 3) as f32 / 2.0;
        JointPose { place: tie.place + (up * height).as_dvec3(), frame: turn_between(Vec3A::Y, up) }
    }

    /// A level direction that is unlike those of the joints made just before and after. They are a golden angle apart.
    pub(super) fn own_way(&self) -> Vec3A {
        let (sine, cosine) = libm::sincosf((self.id().number() % 1000) as f32 * 2.4);
        Vec3A::new(sine, 0.0, cosine)
    }
}

impl fmt::Debug for JointView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.joint.fmt(f)
    }
}
