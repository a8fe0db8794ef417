//! One thread's share of the balls: a run of them in the grid's order, and so a slab of space.

use glam::{DVec3, Vec3A};

use super::blocks::{Feature, planes_round};
use super::contacts::{Contact, Contacts, Label};
use super::grid::Grid;
use super::memory::ContactKey;
use super::node::GROUND;
use super::shapes::{Plane, meet_sphere};
use super::tuning::{DT, FRICTION, MARGIN, REGION};
use super::{Ball, BodyId};
use crate::math::scramble;
use crate::world::Reader;

/// Where a region's seam starts, counted from its first ball.
pub const SEAM: usize = REGION / 2;

/// The contacts that the balls of one region remember.
#[derive(Debug, Default)]
pub struct Region {
    /// Among its own balls and with blocks. All regions solve these at once.
    pub inner: Contacts<1>,
    /// From its second half into the first half of the next region. All seams are solved at once.
    pub seam: Contacts<1>,
    /// The few that reach farther, with the indices of all nodes.
    pub strays: Vec<Contact<1>>,
    pub pairs: Vec<[u32; 2]>,
    pub kin: Vec<Kin>,
    planes: Vec<(Plane, Feature)>,
}

/// Two balls of one family that may touch in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Kin {
    pub balls: [u32; 2],
    pub plane: Plane,
}

impl Region {
    /// Finds the contacts of the region that starts at ball `first`. The balls in `grid` come first, in its
    /// order.
    pub fn gather(&mut self, first: usize, balls: &[Ball], grid: &Grid, blocks: &mut Reader) {
        let own = first..(first + REGION).min(balls.len());
        self.inner.reset(own.len());
        self.seam.reset(if own.end < balls.len() { REGION } else { 0 });
        self.strays.clear();
        self.kin.clear();
        self.pairs.clear();

        grid.pairs_from(own.start..own.end.min(grid.len()), &mut self.pairs);
        for &[a, b] in &self.pairs {
            let contact = between_balls(balls, a, b, &mut self.kin);
            let from = |start: usize| Contact { a: a - start as u32, b: [b - start as u32], ..contact };
            if (b as usize) < own.end {
                self.inner.add(from(first));
            } else if a as usize >= first + SEAM && (b as usize) < first + SEAM + REGION {
                self.seam.add(from(first + SEAM));
            } else {
                self.strays.push(contact);
            }
        }

        // Blocks come last in each pass, so that they have the last word.
        for (a, Ball { body, .. }) in (0..).zip(&balls[own]) {
            planes_round(blocks, body.position, body.radius, body.velocity * DT, MARGIN, &mut self.planes);
            for &(plane, feature) in &self.planes {
                let key = ContactKey::blocks(feature);
                let label = Label { owner: first as u32 + a, key };
                let impulse = body.memory.recall(key);
                self.inner.add(Contact {
                    a,
                    b: [GROUND],
                    weights: [1.0],
                    plane,
                    friction: FRICTION,
                    impulse,
                    label,
                });
            }
        }
    }
}

/// The contact of two balls, the lower index first. It is noted in `kin` if they are of one family.
#[inline(always)]
pub fn between_balls(balls: &[Ball], a: u32, b: u32, kin: &mut Vec<Kin>) -> Contact<1> {
    let (first, second) = (&balls[a as usize], &balls[b as usize]);
    let (ours, theirs) = (&first.body, &second.body);
    let plane = meet_sphere(
        (ours.position - theirs.position).as_vec3a(),
        (ours.velocity - theirs.velocity) * DT,
        ours.radius + theirs.radius,
        || any_way_apart(ours.id, theirs.id),
    );
    if first.family == second.family {
        kin.push(Kin { balls: [a, b], plane });
    }
    let key = ContactKey::body(theirs.id, 0);
    let impulse = if first.rank < second.rank {
        ours.memory.recall(key)
    } else {
        -theirs.memory.recall(ContactKey::body(ours.id, 0))
    };
    Contact { a, b: [b], weights: [1.0], plane, friction: FRICTION, impulse, label: Label { owner: a, key } }
}

/// A level direction in which body `a` leaves body `b`, when both are on one spot.
#[cold]
pub fn any_way_apart(a: BodyId, b: BodyId) -> Vec3A {
    let spot = |id: BodyId| {
        let bits = scramble(id.0.get().into());
        DVec3::new(f64::from(bits as u32), 0.0, f64::from((bits >> 32) as u32))
    };
    (spot(a) - spot(b)).as_vec3a().normalize_or(Vec3A::X)
}
