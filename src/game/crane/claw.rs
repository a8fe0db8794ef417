//! A hub and three fingers, each a chain of small spheres. They hold a plush by contact and friction alone.
//!
//! A finger is turned by a motor of limited torque: it closes at a speed that falls as it is pressed outwards, stalls
//! at the limit, and past that is forced open.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::game::Stand;
use crate::math::TICK;
use crate::physics::Prong;

const DT: f32 = TICK as f32;
pub(crate) const HUB_RADIUS: f32 = 0.2;
pub(crate) const FINGER_RADIUS: f32 = 0.06;
/// Outwards and up: a finger's hinge from the hub, and its spheres from the hinge, m.
const HINGE: Vec2 = Vec2::new(0.16, -0.08);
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
pub const PRONGS: usize = 1 + FINGERS * FINGER.len();
/// How far a finger turns outwards from that, radians.
const SHUT: f32 = 0.07;
pub const WIDE_OPEN: f32 = 0.55;
/// When nothing is in the way, rad/s.
const FINGER_SPEED: f32 = 0.5;
/// How far below the hub a finger can reach, m.
pub const REACH: f64 = 1.05;

/// In the crane's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClawPose {
    pub hub: DVec3,
    pub angles: [f32; FINGERS],
}

/// What pressed on the claw in the last tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Loads {
    /// N.
    pub upward: f32,
    /// Opening each finger, N m.
    torques: [f32; FINGERS],
}

impl ClawPose {
    /// Each finger's hinge, and the turn that takes [`FINGER`] from the X–Y plane to where it is.
    pub fn fingers(&self) -> impl Iterator<Item = (DVec3, Quat)> {
        (0..FINGERS).map(|finger| {
            // One is at the back, so that two frame the view from the front.
            let round = Quat::from_rotation_y(TAU * (0.25 + finger as f32 / FINGERS as f32));
            (
                self.hub + (round * HINGE.extend(0.0)).as_dvec3(),
                round * Quat::from_rotation_z(self.angles[finger]),
            )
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

    /// For a tick that takes it to another pose.
    pub(super) fn prongs(&self, next: &Self, stand: Stand) -> impl Iterator<Item = Prong> {
        self.spheres().zip(next.spheres()).map(move |((from, radius), (to, _))| Prong {
            centre: stand.to_world(from),
            radius,
            velocity: stand.turned(to - from).as_vec3a() / DT,
            force: Vec3A::ZERO,
        })
    }

    pub(super) fn loads(&self, prongs: &[Prong], stand: Stand) -> Loads {
        let mut loads = Loads { upward: prongs.iter().map(|prong| prong.force.y).sum(), ..Loads::default() };
        for (((hinge, turn), spheres), torque) in
            self.fingers().zip(prongs[1..].chunks(FINGER.len())).zip(&mut loads.torques)
        {
            let (hinge, axis) = (stand.to_world(hinge), stand.turned((turn * Vec3::Z).as_dvec3()).as_vec3a());
            *torque = spheres
                .iter()
                .map(|prong| (prong.centre - hinge).as_vec3a().cross(prong.force).dot(axis))
                .sum();
        }
        loads
    }

    /// A tick of the motors, closing with at most a torque in N m, or with none opening.
    pub(super) fn work_fingers(&mut self, grip: Option<f32>, loads: Loads) {
        for (angle, torque) in self.angles.iter_mut().zip(loads.torques) {
            let rate = grip.map_or(2.0, |grip| (torque / grip - 1.0).clamp(-1.0, 2.0));
            *angle = (*angle + rate * FINGER_SPEED * DT).clamp(SHUT, WIDE_OPEN);
        }
    }
}
