//! Spheres that a machine moves. Nothing turns them aside within a tick, but they report how hard they were pressed,
//! so that the machine can give way in the next one.

use std::num::NonZeroU32;

use glam::{DVec3, Vec3A};

use super::{Body, BodyId};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::tuning::DT;

/// Kinematic spheres have the ids from this one up, which no other body reaches.
const FIRST_ID: NonZeroU32 = NonZeroU32::new(0xf000_0000).unwrap();

#[derive(Clone, Copy, Debug)]
pub struct KinematicSphere {
    /// Where the centre is when the tick begins.
    pub centre: DVec3,
    pub radius: f32,
    pub velocity: Vec3A,
    /// The force of its contacts on it, in N. The step adds to this.
    pub force: Vec3A,
}

impl KinematicSphere {
    /// The sphere as the narrow phase sees it. Its id follows from its index among the tick's kinematic spheres.
    pub fn body(&self, index: usize) -> Body {
        Body::new(BodyId(FIRST_ID.saturating_add(index as u32)), self.centre, self.velocity, self.radius)
    }

    /// Adds a contact's impulse to the force on the sphere that it was with, if that is one of these.
    pub fn receive_impulse(kinematics: &mut [Self], key: ContactKey, impulse: Vec3A) {
        if let Some(kinematic) = kinematics.get_mut(key.other().wrapping_sub(FIRST_ID.get()) as usize) {
            kinematic.force += impulse / DT;
        }
    }
}
