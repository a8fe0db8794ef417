//! Counts the contacts between bodies, beside the most that there can be. The soak and the tests compare the two.

use crate::physics::body::set::BodySet;
use crate::physics::tuning::{
    DENT_FACES, MANIFOLDS_IN_A_PAIR, NEIGHBOURS, RIGID_NEIGHBOURS, SHELL_REGION, SHELL_WEIGHT,
};

/// The contacts between toys in one tick. Those with blocks and with lattices have bounds of their own, and are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContactCensus {
    /// How many contacts there were.
    pub contacts: usize,
    /// The most that the awake toys can have, in any arrangement.
    pub bound: usize,
}

impl ContactCensus {
    pub(super) fn of(bodies: &BodySet, contacts: usize) -> Self {
        let (spheres, shells) = (bodies.spheres.len(), bodies.shells.len());
        // A pair with a sphere in it uses up a whole neighbour of its smaller body. A body has that room once for its
        // cached pairs, and once for its fresh ones.
        let (cached, fresh) = (NEIGHBOURS as usize * spheres, NEIGHBOURS as usize * bodies.len());
        let between_hubs = (NEIGHBOURS / SHELL_WEIGHT).ceil() as usize * shells;
        // A sphere on a skin has a contact with the nearest face, the other faces of its dent, and the hub.
        let on_skins = fresh.min(spheres * shells) * (DENT_FACES + 1);
        let at_points = bodies.shells.iter().map(|shell| {
            // A bead lies in a dent as a sphere does.
            let faces = if shell.has_beads() { DENT_FACES + 1 } else { 1 };
            shell.points.len() * usize::from(shell.partner_limit()) * faces
        });
        // Among many shells a point has that room in each of its two windows, and once more outside them.
        let rooms = if shells > SHELL_REGION { 3 } else { 1 };
        let bound = cached + fresh + between_hubs + on_skins + rooms * at_points.sum::<usize>();
        // Each body brings so many pairs with rigid bodies, and a manifold counts as one contact.
        let manifolds = bodies.rigids.iter().map(|rigid| rigid.contacts.count_with_bodies()).sum::<usize>();
        let rigid_pairs = bodies.len() * RIGID_NEIGHBOURS.min(bodies.rigids.len());
        Self { contacts: contacts + manifolds, bound: bound + rigid_pairs * MANIFOLDS_IN_A_PAIR }
    }
}
