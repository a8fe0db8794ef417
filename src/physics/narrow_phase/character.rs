//! What the character's contacts with bodies have in common: their friction, and the move that comes out of them.

use glam::Vec3A;

use super::ContactSink;
use super::geometry::ContactPlane;
use crate::physics::body::character::{CharacterMove, CharacterProxy};
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::solver::contact::{Contact, NodeBlend};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::solver::manifold::Manifold;
use crate::physics::solver::node::Node;

/// A contact of the character with a body, kept to see after the solve whether it closed.
#[derive(Clone, Debug)]
pub struct CharacterContact {
    /// The body's side of the contact is this blend of nodes.
    pub nodes: NodeBlend,
    /// The normal points at the character.
    pub plane: ContactPlane,
    /// The share of a landing speed that the body gives back.
    pub bounce: f32,
}

impl ContactSink {
    /// Notes a contact between a body's node `a` and the character as `b`, and gives it the character's friction.
    pub fn note_character_contact(&mut self, contact: Contact<1>, bounce: f32) -> Contact<1> {
        let plane = contact.plane.flipped();
        self.character_contacts.push(CharacterContact::with_node(contact.a, plane, bounce));
        contact.with_friction(CharacterProxy::friction(plane.normal))
    }
}

impl CharacterContact {
    pub fn with_node(node: NodeIndex, plane: ContactPlane, bounce: f32) -> Self {
        Self { nodes: NodeBlend::from_iter([(node, 1.0)]), plane, bounce }
    }

    fn is_closed(&self, nodes: &[Node], character: &Node) -> bool {
        let body_moved: Vec3A =
            self.nodes.iter().map(|&(node, share)| nodes[node as usize].displacement() * share).sum();
        self.plane.is_closed_by(character.displacement() - body_moved)
    }
}

/// The character's manifolds with those of some bodies that are rigid.
pub fn with_rigids<'a>(indices: &'a [BodyIndex], bodies: &'a BodySet) -> impl Iterator<Item = &'a Manifold> {
    let rigids = indices.iter().filter_map(|&index| bodies.get(index).as_rigid());
    rigids.flat_map(|rigid| rigid.contacts.with(ContactKey::character(0)))
}

/// The move that the solver gave the character's node. It is `None` if no contact closed, and the planned move stands.
pub fn solved_move<'a>(
    contacts: &[CharacterContact],
    manifolds: impl Iterator<Item = &'a Manifold>,
    nodes: &[Node],
    character: NodeIndex,
) -> Option<CharacterMove> {
    let character = &nodes[character as usize];
    let contacts = contacts.iter().filter(|contact| contact.is_closed(nodes, character));
    // The solver has brought the gaps of the manifolds up to date.
    let planes =
        manifolds.map(|manifold| manifold.plane().flipped()).filter(|plane| plane.is_closed_by(Vec3A::ZERO));
    let mut closed = contacts
        .map(|contact| (contact.plane, contact.bounce))
        .chain(planes.map(|plane| (plane, 0.0)))
        .peekable();
    closed.peek()?;
    let underfoot = closed.filter(|(plane, _)| CharacterProxy::is_underfoot(plane.normal));
    Some(CharacterMove {
        displacement: character.displacement().as_dvec3(),
        velocity: character.velocity().as_dvec3(),
        footing: underfoot.map(|(_, bounce)| bounce).reduce(f32::max),
    })
}
