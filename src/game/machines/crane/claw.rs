//! The claw is a hub and three fingers, and each finger is a chain of small spheres. It holds a plush by contact and
//! friction alone.
//!
//! A finger is turned by a motor of limited torque: it closes at a speed that falls as it is pressed outwards, stalls
//! at the limit, and past that is forced open.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::game::Stand;
use crate::physics::{DT, KinematicSphere};
pub(crate) const HUB_RADIUS: f32 = 0.2;
pub(crate) const FINGER_RADIUS: f32 = 0.06;
/// The offset of a finger's hinge from the hub, outwards and up, in metres.
const HINGE: Vec2 = Vec2::new(0.16, -0.08);
/// The offsets of a finger's spheres from its hinge, outwards and up, in metres.
pub(crate) const FINGER: [Vec2; 9] = [
    Vec2::new(0.10, -0.05),
    Vec2::new(0.22, -0.14),
    Vec2::new(0.31, -0.26),
    Vec2::new(0.37, -0.39),
    Vec2::new(0.37, -0.54),
    Vec2::new(0.33, -0.67),
    Vec2::new(0.25, -0.78),
    Vec2::new(0.14, -0.86),
    Vec2::new(0.03, -0.90),
];
const FINGERS: usize = 3;
/// A finger turns outwards from those offsets by an angle between these two, in radians.
const SHUT: f32 = 0.07;
pub const WIDE_OPEN: f32 = 0.55;
/// A finger closes at this speed when nothing is in its way, in rad/s.
const FINGER_SPEED: f32 = 0.5;
/// It opens at most this many times as fast.
const OPENING_RATE: f32 = 2.0;
/// How far below the hub a finger can reach, in metres.
pub const REACH: f64 = 1.05;

/// The place of the hub in the crane's own coordinates, and the angle of each finger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClawPose {
    pub hub: DVec3,
    pub angles: [f32; FINGERS],
}

/// What pressed on the claw in the last tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ClawLoads {
    /// The upward force on the whole claw, in newtons.
    pub upward: f32,
    /// The torque that opens each finger, in N m.
    torques: [f32; FINGERS],
}

impl ClawPose {
    /// Each finger's hinge, and the turn that takes [`FINGER`] from the X–Y plane to where it is.
    pub fn fingers(&self) -> impl Iterator<Item = (DVec3, Quat)> {
        (0..FINGERS).map(|finger| {
            // One finger is at the back, so that two frame the view from the front.
            let round = Quat::from_rotation_y(TAU * (0.25 + finger as f32 / FINGERS as f32));
            let hinge = self.hub + (round * HINGE.extend(0.0)).as_dvec3();
            (hinge, round * Quat::from_rotation_z(self.angles[finger]))
        })
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            hub: self.hub.lerp(other.hub, share.into()),
            angles: Vec3::from(self.angles).lerp(other.angles.into(), share).into(),
        }
    }

    /// The centre and the radius of the hub, and then of each finger's spheres.
    pub(super) fn spheres(&self) -> impl Iterator<Item = (DVec3, f32)> {
        let fingers = self.fingers().flat_map(|(hinge, turn)| {
            FINGER.map(|at| (hinge + (turn * at.extend(0.0)).as_dvec3(), FINGER_RADIUS))
        });
        [(self.hub, HUB_RADIUS)].into_iter().chain(fingers)
    }

    /// The claw's spheres as the solver sees them, for a tick that takes the claw from this pose to the next.
    pub(super) fn moving_spheres(&self, next: &Self, stand: Stand) -> impl Iterator<Item = KinematicSphere> {
        self.spheres().zip(next.spheres()).map(move |((from, radius), (to, _))| KinematicSphere {
            centre: stand.to_world(from),
            radius,
            velocity: stand.turned(to - from).as_vec3a() / DT,
            force: Vec3A::ZERO,
        })
    }

    /// Sums the forces that a tick has put on the spheres from [`Self::moving_spheres`].
    pub(super) fn loads(&self, spheres: &[KinematicSphere], stand: Stand) -> ClawLoads {
        let upward = spheres.iter().map(|sphere| sphere.force.y).sum();
        let mut torques = [0.0; FINGERS];
        let fingers = self.fingers().zip(spheres[1..].chunks(FINGER.len()));
        for (torque, ((hinge, turn), spheres)) in torques.iter_mut().zip(fingers) {
            let hinge = stand.to_world(hinge);
            let axis = stand.turned((turn * Vec3::Z).as_dvec3()).as_vec3a();
            let moment =
                |sphere: &KinematicSphere| (sphere.centre - hinge).as_vec3a().cross(sphere.force).dot(axis);
            *torque = spheres.iter().map(moment).sum();
        }
        ClawLoads { upward, torques }
    }

    /// Runs the motors for a tick. They close with at most the torque `grip`, in N m, or open if there is none.
    pub(super) fn work_fingers(&mut self, grip: Option<f32>, loads: ClawLoads) {
        for (angle, torque) in self.angles.iter_mut().zip(loads.torques) {
            let rate = grip.map_or(OPENING_RATE, |grip| (torque / grip - 1.0).clamp(-1.0, OPENING_RATE));
            *angle = (*angle + rate * FINGER_SPEED * DT).clamp(SHUT, WIDE_OPEN);
        }
    }
}
