//! Pairs each rigid body with as many larger ones as it has room for. A ship can then carry any number of crates.

use std::ops::ControlFlow;

use glam::Vec3A;

use super::box_tree::BoxTree;
use crate::math::{scramble, squared};
use crate::physics::body::BodyId;
use crate::physics::body::rigid::Rigid;
use crate::physics::local_box::LocalBox;
use crate::physics::tuning::{BURIED, BURIED_RIGID_WEIGHT, LIKE_SIZE, RIGID_NEIGHBOURS};

/// Bodies of several pieces can lie within each other, as tables do, so they count as only this share of their thickness.
const HOLLOW: f32 = 0.3;

/// It keeps its lists only for their capacity.
#[derive(Default)]
pub struct RigidNeighbours {
    bodies: Vec<NeighbourFacts>,
    /// The larger neighbours of each body, by their ids and their indices.
    lists: Vec<Vec<(BodyId, u32)>>,
}

/// The little that the search reads of a body.
#[derive(Clone, Copy)]
struct NeighbourFacts {
    centre: Vec3A,
    /// Half its least width, or less if it may be hollow.
    thickness: f32,
    radius: f32,
    id: BodyId,
    room: usize,
    is_in_heap: bool,
}

impl RigidNeighbours {
    /// Finds the neighbours of bodies that have these boxes, which the tree holds.
    pub fn find(&mut self, rigids: &[Rigid], boxes: &[(u32, LocalBox)], tree: &BoxTree) {
        self.bodies.clear();
        self.bodies.extend(rigids.iter().zip(boxes).map(|(rigid, (_, bounds))| NeighbourFacts {
            centre: bounds.centre(),
            thickness: rigid.shape.bounds.half().min_element()
                * if rigid.shape.is_solid_lump() { 1.0 } else { HOLLOW },
            radius: rigid.body.radius,
            id: rigid.body.id,
            room: RIGID_NEIGHBOURS,
            is_in_heap: rigid.heap_slide.is_some(),
        }));
        self.lists.resize_with(rigids.len(), Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);

        // Finding all the pairs at once is by far the quickest, unless there is a crowd.
        let mut budget = 0..rigids.len() * RIGID_NEIGHBOURS / 2;
        let all_at_once = tree.overlapping_pairs(|a, b| {
            let [smaller, larger] = if self.is_smaller(a, b) { [a, b] } else { [b, a] };
            _ = self.add(smaller, larger);
            budget.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        });
        for (rigid, &(owner, bounds)) in rigids.iter().zip(boxes) {
            if all_at_once.is_break() || self.bodies[owner as usize].room == 0 {
                self.lists[owner as usize].clear();
                self.bodies[owner as usize].room = RIGID_NEIGHBOURS;
                // In a heap each body picks other neighbours as it moves, so that all their overlaps are met in time.
                let seed = scramble(u64::from(rigid.body.id.0.get()) ^ rigid.odometer.to_bits());
                _ = tree.search(bounds, seed, |other| {
                    if self.is_smaller(owner, other) {
                        self.add(owner, other)
                    } else {
                        ControlFlow::Continue(())
                    }
                });
            }
            self.lists[owner as usize].sort_unstable_by_key(|&(id, _)| id);
        }
    }

    #[inline]
    fn is_smaller(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.bodies[a as usize], &self.bodies[b as usize]);
        (a.radius, a.id) < (b.radius, b.id)
    }

    /// Gives a body a neighbour if it has room, and says whether it has room for more.
    #[inline]
    fn add(&mut self, owner: u32, other: u32) -> ControlFlow<()> {
        let (theirs, ours) = (self.bodies[other as usize], &mut self.bodies[owner as usize]);
        // A small body that is near the middle of a large one may only be in one of its rooms.
        let is_buried = theirs.thickness < LIKE_SIZE * ours.thickness
            && ours.centre.distance_squared(theirs.centre)
                < squared(BURIED * (ours.thickness + theirs.thickness));
        // In a heap, bodies slide through each other. Contacts between them would cost much, and would only jam it.
        let is_passing = ours.is_in_heap && theirs.is_in_heap && !is_buried;
        if ours.room > 0 && !is_passing {
            ours.room = ours.room.saturating_sub(if is_buried { BURIED_RIGID_WEIGHT } else { 1 });
            self.lists[owner as usize].push((theirs.id, other));
        }
        if ours.room == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The neighbours of each body in turn, in the order of their ids.
    pub fn lists(&self) -> &[Vec<(BodyId, u32)>] {
        &self.lists
    }
}
