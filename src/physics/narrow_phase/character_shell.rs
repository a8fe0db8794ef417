//! The character's box against a shell. Each point of the skin meets the box, and probes along the box's edges meet
//! the skin's triangles. A contact is left out if it would push the shell back into the box.

use super::ContactSink;
use super::character::CharacterContact;
use super::shell_collider::{ON_TRIANGLE, ShellCollider};
use crate::physics::body::character::CharacterProxy;
use crate::physics::solver::contact::Contact;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::LEAST_AGREEMENT;

pub fn collide(out: &mut ContactSink, character: &CharacterProxy, node: NodeIndex, collider: ShellCollider) {
    let shell = collider.shell;
    let (exit, bounce) = (character.exit_direction(shell.body.position), shell.material.bounce);
    for point in 0..shell.points.len() as u32 {
        if let Some(plane) = character.collide(collider.sweep(point), exit)
            && plane.normal.dot(exit) > -LEAST_AGREEMENT
        {
            let warm_start = collider.warm_start(ContactKey::character(point));
            let contact = Contact::between([collider.nodes.node(point), node], plane, warm_start);
            let contact = out.note_character_contact(contact, bounce);
            out.contacts.skin_points.add(contact);
        }
    }
    for (index, (probe, outward)) in (0..).zip(character.edge_probes()) {
        if let Some((plane, spot)) = collider.collide(collider.offset_to(probe), 0.0, character.velocity)
            && plane.normal.dot(outward) < 0.0
            && plane.normal.dot(exit) < LEAST_AGREEMENT
        {
            let warm_start = collider.warm_start(ContactKey::character(ON_TRIANGLE | index));
            let contact = collider.contact_at(node, spot, plane, warm_start);
            out.contacts.skin_triangles.add(contact.with_friction(CharacterProxy::friction(plane.normal)));
            out.character_contacts.push(CharacterContact {
                nodes: contact.b.into_iter().zip(contact.weights).collect(),
                plane,
                bounce,
            });
        }
    }
}
