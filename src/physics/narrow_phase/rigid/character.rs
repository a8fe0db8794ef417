//! A rigid body against the character's box, which meets it as one more convex piece.
//!
//! The player's controls give them speed with no push on the floor. So a body that they stand on, or that is too heavy to
//! shove, is a moving wall to them: it stops them, and feels only their weight.

use glam::Vec3A;

use super::collider::RigidCollider;
use super::solids::SolidCollider;
use crate::physics::body::character::CharacterProxy;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::set::BodyIndex;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::ContactSink;
use crate::physics::narrow_phase::character::CharacterContact;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::solver::contact::{CachedImpulse, Contact, ImpulseOwner};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::SHOVABLE_MASS;

/// Adds the manifolds that act on both the body and the character.
pub fn collide(
    rigid: &RigidCollider,
    character: &CharacterProxy,
    solids: &mut SolidCollider,
    manifolds: &mut Vec<Manifold>,
) {
    let mut all = all_manifolds(rigid, character, solids);
    if is_wall(rigid, &all) {
        all.retain(is_floor);
    }
    manifolds.extend(all);
}

/// Adds the contacts that act on the character alone. The body has this index, and each of its faces stands in as a belt.
pub fn collide_walls(
    out: &mut ContactSink,
    rigid: &Rigid,
    index: BodyIndex,
    character: &CharacterProxy,
    layout: &NodeLayout,
) {
    let collider = RigidCollider::of(rigid);
    let all = all_manifolds(&collider, character, &mut SolidCollider::default());
    for wall in all.iter().filter(|manifold| !is_floor(manifold) && is_wall(&collider, &all)) {
        let (node, plane) =
            (out.contacts.belt_node(rigid.velocity_at(wall.arms[0]), layout), wall.plane().flipped());
        let cold_start = CachedImpulse {
            impulse: Vec3A::ZERO,
            owner: ImpulseOwner { body: index, key: ContactKey::character(0) },
        };
        out.contacts
            .rigid
            .add(Contact::between([layout.character(), node], plane, cold_start).with_friction(0.0));
        out.character_contacts.push(CharacterContact::with_node(node, plane, 0.0));
    }
}

/// The planes of a body whose time stands still. Their normals point at the character.
pub fn planes_of_paused(rigid: &Rigid, character: &CharacterProxy) -> impl Iterator<Item = ContactPlane> {
    let still = RigidCollider { motion: Vec3A::ZERO, ..RigidCollider::of(rigid) };
    all_manifolds(&still, character, &mut SolidCollider::default())
        .into_iter()
        .map(|manifold| manifold.plane().flipped())
}

fn is_floor(manifold: &Manifold) -> bool {
    CharacterProxy::is_underfoot(-manifold.normal)
}

fn is_wall(rigid: &RigidCollider, manifolds: &[Manifold]) -> bool {
    rigid.shape.mass > SHOVABLE_MASS || manifolds.iter().any(is_floor)
}

fn all_manifolds(
    rigid: &RigidCollider,
    character: &CharacterProxy,
    solids: &mut SolidCollider,
) -> Vec<Manifold> {
    let (encounter, mut manifolds) = (rigid.meeting(character.motion()), Vec::new());
    rigid.add_pairs(&Convex::cuboid(LocalBox::of(character.bounds, rigid.position)), &encounter, solids);
    solids.finish(&encounter, &mut manifolds);
    for manifold in &mut manifolds {
        // The player rides a body by matching its speed. With friction, their steps would drag it along ever faster.
        manifold.friction = 0.0;
        // Without friction they would slide off any slope, so one that they can stand on bears them straight up.
        let rise = -manifold.normal.y;
        if is_floor(manifold) && rise < 1.0 && !rigid.shape.is_ball() {
            let upright = Manifold::through_centres(Vec3A::NEG_Y, manifold.plane().gap / rise);
            *manifold = Manifold { arms: manifold.arms, ..upright };
        }
    }
    manifolds
}
