//! A sphere against another sphere, or against a kinematic one. Most such pairs never come here, because they are in
//! the pair cache.

use glam::Vec3A;

use super::ContactSink;
use super::geometry::{ContactPlane, collide_spheres};
use crate::physics::body::Body;
use crate::physics::body::sphere::Sphere;
use crate::physics::broad_phase::Pair;
use crate::physics::solver::contact::{CachedImpulse, Contact, ImpulseOwner};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::DT;

/// The sphere with the lower index comes first, and keeps the impulse.
pub fn collide(out: &mut ContactSink, pair: Pair, ours: &Sphere, theirs: &Sphere) {
    let owner = ImpulseOwner { body: pair[0], key: ContactKey::body(theirs.body.id, 0) };
    let warm_start = CachedImpulse { impulse: last_impulse(ours, theirs), owner };
    out.contacts.rigid.add(Contact::between(pair, plane_between(ours, theirs), warm_start));
}

/// `nodes` are those of the kinematic sphere and of the other one, which keeps the impulse.
pub fn collide_kinematic(out: &mut ContactSink, nodes: [NodeIndex; 2], kinematic: &Body, sphere: &Sphere) {
    let plane = plane_of_bodies(kinematic, &sphere.body, || Vec3A::Y);
    let warm_start = sphere.body.impulses.warm_start(nodes[1], ContactKey::body(kinematic.id, 0));
    out.contacts.rigid.add(Contact::between(nodes, plane, warm_start));
}

/// The plane of the contact between two spheres. Its normal points at the first.
pub fn plane_between(ours: &Sphere, theirs: &Sphere) -> ContactPlane {
    plane_of_bodies(&ours.body, &theirs.body, || ours.body.id.direction_from(theirs.body.id))
}

#[inline]
fn plane_of_bodies(a: &Body, b: &Body, fallback: impl FnOnce() -> Vec3A) -> ContactPlane {
    let (offset, motion) = ((a.position - b.position).as_vec3a(), (a.velocity - b.velocity) * DT);
    collide_spheres(offset, motion, a.radius + b.radius, fallback)
}

/// The impulse that the first sphere had from the second in the last tick.
#[inline]
pub fn last_impulse(ours: &Sphere, theirs: &Sphere) -> Vec3A {
    let (owner, partner, sign) =
        if ours.last_index < theirs.last_index { (ours, theirs, 1.0) } else { (theirs, ours, -1.0) };
    owner.body.impulses.get(ContactKey::body(partner.body.id, 0)) * sign
}
