//! The pairs that have a rigid body in them. A sphere is a poor bound for a plank or a domino, so these pairs come from
//! a tree of boxes, and not from the grids.

use std::ops::ControlFlow;

use glam::DVec3;

use super::box_tree::BoxTree;
use super::rigid_neighbours::RigidNeighbours;
use super::{Pair, ordered};
use crate::math::{Aabb, scramble};
use crate::physics::body::BodyKind;
use crate::physics::body::character::CharacterProxy;
use crate::physics::body::kinematic::KinematicSphere;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::local_box::LocalBox;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::tuning::{BURIED, BURIED_RIGID_WEIGHT, RIGID_NEIGHBOURS, UNTESTED_RIGID_NEIGHBOURS};

/// A rigid body, and something that it may have manifolds with. The rigid body keeps them.
#[derive(Clone, Copy, Debug)]
pub struct RigidPair {
    /// Its index among the rigid bodies. Of two rigid bodies, it is the smaller.
    pub owner: u32,
    /// It names the partner, and puts the pairs of an owner in an order that lasts from tick to tick.
    pub key: ContactKey,
    pub partner: RigidPartner,
}

impl RigidPair {
    /// Its two bodies, unless the partner is lent. The rigid bodies start at `first_rigid` among all.
    #[inline]
    fn bodies(&self, first_rigid: BodyIndex) -> Option<Pair> {
        match self.partner {
            RigidPartner::Sphere(nth) => Some([nth, first_rigid + self.owner]),
            RigidPartner::Rigid(nth) => Some(ordered([first_rigid + nth, first_rigid + self.owner])),
            RigidPartner::Kinematic(_) | RigidPartner::Character => None,
        }
    }
}

/// The other side of a [`RigidPair`], with its index among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RigidPartner {
    Sphere(u32),
    Rigid(u32),
    Kinematic(u32),
    Character,
}

#[derive(Default)]
pub struct RigidPairs {
    /// The box round all that each rigid body may touch in this tick, under its index among them.
    boxes: Vec<(u32, LocalBox)>,
    tree: BoxTree,
    neighbours: RigidNeighbours,
    origin: DVec3,
    /// The indices of the first shell and of the first rigid body among all the bodies.
    first_shell: BodyIndex,
    first_rigid: BodyIndex,
    pairs: Vec<RigidPair>,
    /// Each has the index of a rigid body among its kind, and that of a shell.
    with_shells: Vec<[u32; 2]>,
}

impl RigidPairs {
    /// Finds the pairs among some bodies.
    pub fn update(&mut self, bodies: &BodySet, origin: DVec3) {
        self.origin = origin;
        (self.first_shell, self.first_rigid) =
            (bodies.index_of(BodyKind::Shell, 0), bodies.index_of(BodyKind::Rigid, 0));
        self.boxes.clear();
        self.boxes.extend((0..).zip(bodies.rigids.iter().map(|rigid| rigid.swept_box(origin))));
        self.tree.build(&self.boxes);
        self.pairs.clear();
        self.with_shells.clear();
        if self.tree.is_empty() {
            return;
        }
        self.neighbours.find(&bodies.rigids, &self.boxes, &self.tree);
        for (owner, neighbours) in (0..).zip(self.neighbours.lists()) {
            let pair = |&(id, nth)| RigidPair {
                owner,
                key: ContactKey::body(id, 0),
                partner: RigidPartner::Rigid(nth),
            };
            self.pairs.extend(neighbours.iter().map(pair));
        }
        for (nth, sphere) in (0..).zip(&bodies.spheres) {
            self.add_pairs_with(
                RigidPartner::Sphere(nth),
                ContactKey::body(sphere.body.id, 0),
                sphere.body.swept_box(),
                |rigid| {
                    bodies.rigids[rigid as usize].is_within(BURIED * sphere.body.radius, sphere.body.position)
                },
            );
        }
        for (nth, shell) in (0..).zip(&bodies.shells) {
            let path = LocalBox::of(shell.body.swept_box(), origin).grown(shell.wobble_distance());
            // A shell may be pressed flat, so only a body that covers its very centre is deep in it.
            let is_buried = |rigid: u32| bodies.rigids[rigid as usize].is_within(0.0, shell.body.position);
            some_near(&self.tree, path, shell.body.id.0.get(), is_buried, |rigid| {
                self.with_shells.push([rigid, nth])
            });
        }
    }

    /// Adds the pairs with what the game has lent for this tick, and puts the [list](Self::list) in order. The character
    /// passes through a body that `is_in_hand`, which would otherwise push it and the hand along for ever.
    pub fn add_lent(
        &mut self,
        kinematics: &[KinematicSphere],
        character: &CharacterProxy,
        is_in_hand: impl Fn(u32) -> bool,
    ) {
        if self.tree.is_empty() {
            return;
        }
        for (nth, kinematic) in (0..).zip(kinematics) {
            let body = kinematic.body(nth as usize);
            let key = ContactKey::body(body.id, 0);
            self.add_pairs_with(RigidPartner::Kinematic(nth), key, body.swept_box(), |_| false);
        }
        if character.is_solid {
            let known = self.pairs.len();
            self.add_pairs_with(
                RigidPartner::Character,
                ContactKey::character(0),
                character.swept_box(),
                |_| false,
            );
            self.pairs.extract_if(known.., |pair| is_in_hand(pair.owner)).for_each(drop);
        }
        // The stable sort is the quick one on a list that is mostly in order.
        self.pairs.sort_by_key(|pair| (pair.owner, pair.key));
    }

    fn add_pairs_with(
        &mut self,
        partner: RigidPartner,
        key: ContactKey,
        path: Aabb,
        is_buried: impl Fn(u32) -> bool,
    ) {
        let path = LocalBox::of(path, self.origin);
        some_near(&self.tree, path, key.other(), is_buried, |owner| {
            self.pairs.push(RigidPair { owner, key, partner })
        });
    }

    /// Keeps only the pairs of two bodies that `is_kept` accepts.
    pub fn retain(&mut self, is_kept: impl Fn(Pair) -> bool) {
        let (first_shell, first_rigid) = (self.first_shell, self.first_rigid);
        self.pairs.retain(|pair| pair.bodies(first_rigid).is_none_or(&is_kept));
        self.with_shells.retain(|[rigid, shell]| is_kept([first_shell + shell, first_rigid + rigid]));
    }

    /// Reports each rigid body that may be in a box in this tick, by its index among them.
    pub fn rigids_in(&self, bounds: Aabb, found: impl FnMut(u32)) {
        self.tree.for_each(LocalBox::of(bounds, self.origin), found);
    }

    /// The pairs of one rigid body after another.
    pub fn list(&self) -> &[RigidPair] {
        &self.pairs
    }

    pub fn with_shells(&self) -> &[[u32; 2]] {
        &self.with_shells
    }

    /// The pairs that are of two bodies.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let with_manifolds = self.pairs.iter().filter_map(|pair| pair.bodies(self.first_rigid));
        with_manifolds.chain(
            self.with_shells
                .iter()
                .map(|[rigid, shell]| [self.first_shell + shell, self.first_rigid + rigid]),
        )
    }

    /// The rigid bodies that the character or a kinematic sphere may touch.
    pub fn disturbed(&self) -> impl Iterator<Item = BodyIndex> {
        let is_lent =
            |pair: &&RigidPair| matches!(pair.partner, RigidPartner::Kinematic(_) | RigidPartner::Character);
        self.pairs.iter().filter(is_lent).map(|pair| self.first_rigid + pair.owner)
    }

    pub fn boxes(&self) -> impl Iterator<Item = LocalBox> {
        self.boxes.iter().map(|&(_, bounds)| bounds)
    }
}

/// Reports the rigid bodies that overlap the path of something that has a name, as far as it has room for them. Those that
/// it is buried in take more of that room, so that it has few contacts in a heap.
fn some_near(
    tree: &BoxTree,
    path: LocalBox,
    name: u32,
    is_buried: impl Fn(u32) -> bool,
    mut found: impl FnMut(u32),
) {
    let mut taken = 0;
    _ = tree.search(path, scramble(name.into()), |rigid| {
        found(rigid);
        taken += if taken >= UNTESTED_RIGID_NEIGHBOURS && is_buried(rigid) { BURIED_RIGID_WEIGHT } else { 1 };
        if taken < RIGID_NEIGHBOURS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
}
