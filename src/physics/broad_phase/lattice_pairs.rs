//! The pairs that have a lattice in them. Like a rigid body, a lattice is bounded by a box.

use std::ops::ControlFlow;

use glam::DVec3;

use super::box_tree::BoxTree;
use super::{Pair, ordered};
use crate::math::scramble;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::{BodyKind, BodyRef};
use crate::physics::local_box::LocalBox;
use crate::physics::tuning::LATTICE_NEIGHBOURS;

#[derive(Default)]
pub struct LatticePairs {
    /// The box round all that each lattice may touch in this tick, under its index among them.
    boxes: Vec<(u32, LocalBox)>,
    tree: BoxTree,
    /// The index of the first lattice among all the bodies.
    first: BodyIndex,
    /// The bodies that each lattice may touch. Two lattices are in each other's lists.
    partners: Vec<Vec<BodyIndex>>,
}

impl LatticePairs {
    /// Finds the pairs among some bodies. Each body picks as many lattices as it has room for, and a lattice picks
    /// among the larger ones, so a large one can bear any number of others.
    pub fn update(&mut self, bodies: &BodySet, origin: DVec3) {
        self.first = bodies.index_of(BodyKind::Lattice, 0);
        self.boxes.clear();
        self.boxes.extend((0..).zip(bodies.lattices.iter().map(|lattice| lattice.swept_box(origin))));
        self.tree.build(&self.boxes);
        self.partners.resize_with(self.boxes.len(), Vec::new);
        self.partners.iter_mut().for_each(Vec::clear);
        let rank =
            |nth: u32| (bodies.lattices[nth as usize].shape.width, bodies.lattices[nth as usize].body.id);
        for (index, body) in (0_u32..).zip(bodies.refs().take_while(|_| !self.tree.is_empty())) {
            let (own, mut room) = (index.checked_sub(self.first), 1..LATTICE_NEIGHBOURS);
            // In a heap each body picks other neighbours as it moves, so that all their overlaps are met in time.
            let seed = scramble(u64::from(body.body().id.0.get()) ^ body.body().position.x.to_bits());
            _ = self.tree.search(swept_box(body, origin), seed, |nth| {
                if own.is_some_and(|own| rank(own) >= rank(nth)) {
                    return ControlFlow::Continue(());
                }
                self.partners[nth as usize].push(index);
                if let Some(own) = own {
                    self.partners[own as usize].push(self.first + nth);
                }
                room.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            });
        }
        self.partners.iter_mut().for_each(|partners| partners.sort_unstable());
    }

    pub fn retain(&mut self, is_kept: impl Fn(Pair) -> bool) {
        for (own, partners) in (self.first..).zip(&mut self.partners) {
            partners.retain(|&other| is_kept([own, other]));
        }
    }

    pub fn partners(&self) -> &[Vec<BodyIndex>] {
        &self.partners
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let lists = (self.first..).zip(&self.partners);
        lists.flat_map(|(own, partners)| partners.iter().map(move |&other| ordered([own, other])))
    }

    pub fn boxes(&self) -> impl Iterator<Item = LocalBox> {
        self.boxes.iter().map(|&(_, bounds)| bounds)
    }
}

fn swept_box(body: BodyRef, origin: DVec3) -> LocalBox {
    match body {
        BodyRef::Sphere(sphere) => LocalBox::of(sphere.body.swept_box(), origin),
        BodyRef::Shell(shell) => LocalBox::of(shell.body.swept_box(), origin).grown(shell.wobble_distance()),
        BodyRef::Rigid(rigid) => rigid.swept_box(origin),
        BodyRef::Lattice(lattice) => lattice.swept_box(origin),
    }
}
