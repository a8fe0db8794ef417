//! Spheres that a machine moves. Nothing turns them aside within a tick, but they report how hard they are pressed,
//! so that the machine can give way.

use std::num::NonZeroU32;

use glam::{DVec3, Vec3A};

use super::contacts::{Contact, Label};
use super::memory::ContactKey;
use super::mingle::Mingle;
use super::shapes::meet_sphere;
use super::tuning::{DT, FRICTION};
use super::{Ball, Body, BodyId};

/// Prongs have the ids from this one up, which no toy reaches.
const FIRST_ID: NonZeroU32 = NonZeroU32::new(0xf000_0000).unwrap();

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prong {
    /// When the tick begins.
    pub centre: DVec3,
    pub radius: f32,
    pub velocity: Vec3A,
    /// On it, once the tick is over, N.
    pub force: Vec3A,
}

impl Prong {
    /// As contacts see it, by its place among a tick's prongs.
    pub(super) fn body(&self, index: usize) -> Body {
        Body::new(BodyId(FIRST_ID.saturating_add(index as u32)), self.centre, self.velocity, self.radius)
    }

    /// Takes up the impulse of a contact, if it is with any of these.
    pub(super) fn feel(prongs: &mut [Self], key: ContactKey, impulse: Vec3A) {
        if let Some(prong) = prongs.get_mut(key.other().wrapping_sub(FIRST_ID.get()) as usize) {
            prong.force += impulse / DT;
        }
    }
}

impl Mingle {
    pub fn prong_and_ball(&mut self, prong: &Body, a: u32, Ball { body, .. }: &Ball, b: u32) {
        let (offset, motion) =
            ((prong.position - body.position).as_vec3a(), (prong.velocity - body.velocity) * DT);
        let (plane, key) = (
            meet_sphere(offset, motion, prong.radius + body.radius, || Vec3A::Y),
            ContactKey::body(prong.id, 0),
        );
        let (impulse, label) = (body.memory.recall(key), Label { owner: b, key });
        self.balls.add(Contact { a, b: [b], weights: [1.0], plane, friction: FRICTION, impulse, label });
    }
}
