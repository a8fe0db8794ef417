//! The character's box against a sphere.

use super::ContactSink;
use crate::physics::body::character::CharacterProxy;
use crate::physics::body::set::BodyIndex;
use crate::physics::body::sphere::Sphere;
use crate::physics::solver::contact::Contact;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;

pub fn collide(
    out: &mut ContactSink,
    character: &CharacterProxy,
    node: NodeIndex,
    sphere: &Sphere,
    index: BodyIndex,
) {
    let exit = character.exit_direction(sphere.body.position);
    if let Some(plane) = character.collide(sphere.sweep(), exit) {
        let warm_start = sphere.body.impulses.warm_start(index, ContactKey::character(0));
        let contact = out.note_character_contact(Contact::between([index, node], plane, warm_start), 0.0);
        out.contacts.rigid.add(contact);
    }
}
