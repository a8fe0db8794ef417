//! A bounding volume hierarchy that finds the boxes that overlap another.
//!
//! The boxes are sorted along a Morton curve and packed eight to a node, so a node is tested with a few SIMD
//! instructions. A tree is always built afresh, so what it finds never depends on history.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::Vec3A;

use crate::math::ones;
use crate::physics::local_box::LocalBox;
use crate::physics::simd::{LANES, VectorLanes, WideVec3, widest};

#[derive(Debug, Default)]
pub struct BoxTree {
    /// The leaves come first, and the root is last.
    nodes: Vec<TreeNode>,
    leaves: usize,
    bounds: LocalBox,
}

#[derive(Debug)]
struct TreeNode {
    min: VectorLanes,
    max: VectorLanes,
    /// In a leaf these are the caller's labels, and otherwise they are other nodes.
    children: [u32; LANES],
}

impl TreeNode {
    /// A bit for each child that overlaps the box between two corners.
    #[inline(always)]
    fn overlapping<S: Simd>(&self, low: WideVec3<S>, high: WideVec3<S>) -> u8 {
        let (min, max) = (self.min.load(low.x.simd), self.max.load(low.x.simd));
        let before = min.x.simd_lt(high.x) & min.y.simd_lt(high.y) & min.z.simd_lt(high.z);
        let after = low.x.simd_lt(max.x) & low.y.simd_lt(max.y) & low.z.simd_lt(max.z);
        (before & after).to_bitmask() as u8
    }

    /// A byte for each child of this node, with a bit for each child of another that overlaps it.
    #[inline(always)]
    fn overlaps_with<S: Simd>(&self, simd: S, other: &Self) -> u64 {
        let mut bytes = [0; LANES];
        for (lane, byte) in bytes.iter_mut().enumerate() {
            *byte = other.overlapping(
                WideVec3::splat(simd, self.min.get(lane)),
                WideVec3::splat(simd, self.max.get(lane)),
            );
        }
        u64::from_le_bytes(bytes)
    }
}

impl BoxTree {
    /// Fills the tree with labelled boxes.
    pub fn build(&mut self, boxes: &[(u32, LocalBox)]) {
        let all = boxes.iter().fold(LocalBox::EMPTY, |all, &(_, bounds)| all.union(bounds));
        let scale = ((1 << MORTON_BITS) - 1) as f32 / (all.max - all.min).max_element();
        let key = |(index, (_, bounds)): (u64, &(u32, LocalBox))| {
            morton_code((bounds.centre() - all.min) * scale) << INDEX_BITS | index
        };
        let mut order: Vec<u64> = (0..).zip(boxes).map(key).collect();
        order.sort_unstable();

        self.build_in_order(order.iter().map(|&key| boxes[key as usize % (1 << INDEX_BITS)]).collect());
    }

    /// Does the same for boxes that are in such an order already that neighbours mostly come together.
    pub fn build_in_order(&mut self, mut level: Vec<(u32, LocalBox)>) {
        self.nodes.clear();
        self.leaves = level.len().div_ceil(LANES);
        while !level.is_empty() {
            level = level.chunks(LANES).map(|children| self.add_node(children)).collect();
            if level.len() == 1 {
                break;
            }
        }
        self.bounds = level.first().map_or(LocalBox::EMPTY, |&(_, all)| all);
    }

    /// The box round all the boxes.
    pub fn bounds(&self) -> LocalBox {
        self.bounds
    }

    fn add_node(&mut self, children: &[(u32, LocalBox)]) -> (u32, LocalBox) {
        let mut node = TreeNode { min: VectorLanes::ZERO, max: VectorLanes::ZERO, children: [0; LANES] };
        let mut all = LocalBox::EMPTY;
        for lane in 0..LANES {
            let (child, bounds) = children.get(lane).copied().unwrap_or((0, LocalBox::EMPTY));
            node.min.set(lane, bounds.min);
            node.max.set(lane, bounds.max);
            node.children[lane] = child;
            all = all.union(bounds);
        }
        self.nodes.push(node);
        (self.nodes.len() as u32 - 1, all)
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Calls `found` once with the labels of each two boxes that overlap, until it says to stop. The tree is walked
    /// against itself, which is several times quicker than a search for each box.
    #[inline]
    pub fn overlapping_pairs(&self, mut found: impl FnMut(u32, u32) -> ControlFlow<()>) -> ControlFlow<()> {
        // Within one node, these are the pairs of a child with a later one, and with itself.
        const LATER: u64 = 0x0080_c0e0_f0f8_fcfe;
        const SAME: u64 = 0x8040_2010_0804_0201;
        // Every leaf is at the same depth, so the two nodes of a pair are both leaves or both not.
        let mut pending: Vec<[u32; 2]> =
            self.nodes.len().checked_sub(1).map(|root| [root as u32; 2]).into_iter().collect();
        widest!(simd => {
            while let Some([a, b]) = pending.pop() {
                let (ours, theirs, is_leaf) = (&self.nodes[a as usize], &self.nodes[b as usize], (a as usize) < self.leaves);
                let wanted = if a != b { u64::MAX } else if is_leaf { LATER } else { LATER | SAME };
                for bit in ones(ours.overlaps_with(simd, theirs) & wanted) {
                    let pair = [ours.children[bit / LANES], theirs.children[bit % LANES]];
                    if is_leaf {
                        found(pair[0], pair[1])?;
                    } else {
                        pending.push(pair);
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// Calls `found` with the label of each box that overlaps this one.
    #[inline]
    pub fn for_each(&self, bounds: LocalBox, mut found: impl FnMut(u32)) {
        _ = self.search(bounds, 0, |label| {
            found(label);
            ControlFlow::Continue(())
        });
    }

    /// Does the same for a tree that is searched very many times, and that has at most 512 boxes.
    #[inline(always)]
    pub fn for_each_in_small<S: Simd>(&self, simd: S, bounds: LocalBox, mut found: impl FnMut(u32)) {
        let (low, high) = (WideVec3::splat(simd, bounds.min), WideVec3::splat(simd, bounds.max));
        let mut leaves = u64::from(self.leaves == 1);
        // The nodes of one level follow each other, so the children of the nth are the nth eight of the level below.
        if self.leaves > 1 {
            for (nth, branch) in self.nodes[self.leaves..][..self.leaves.div_ceil(LANES)].iter().enumerate() {
                leaves |= u64::from(branch.overlapping(low, high)) << (nth * LANES);
            }
        }
        for leaf in ones(leaves).map(|leaf| &self.nodes[leaf]) {
            for lane in ones(leaf.overlapping(low, high)) {
                found(leaf.children[lane]);
            }
        }
    }

    /// Does the same until `found` says to stop. Searches with different seeds start in different parts of a crowd.
    #[inline]
    pub fn search(
        &self,
        bounds: LocalBox,
        seed: u64,
        mut found: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut pending: ArrayVec<(u32, u64), { LANES * INDEX_BITS as usize / 3 }> = ArrayVec::new();
        pending.extend(self.nodes.len().checked_sub(1).map(|root| (root as u32, seed)));
        widest!(simd => {
            let (low, high) = (WideVec3::splat(simd, bounds.min), WideVec3::splat(simd, bounds.max));
            while let Some((index, seed)) = pending.pop() {
                let node = &self.nodes[index as usize];
                let first = seed as usize % LANES;
                for turn in ones(node.overlapping(low, high).rotate_right(first as u32)) {
                    let child = node.children[(first + turn) % LANES];
                    if (index as usize) < self.leaves {
                        found(child)?;
                    } else {
                        pending.push((child, seed / LANES as u64));
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }
}

/// A sort key has this many bits for each axis, and the rest for the index of its box.
const MORTON_BITS: u32 = 13;
const INDEX_BITS: u32 = u64::BITS - 3 * MORTON_BITS;

/// Interleaves the bits of three coordinates, so that points that are near each other mostly sort together.
pub fn morton_code(point: Vec3A) -> u64 {
    let spread = |coordinate: f32| {
        let steps = [(16, 0xff00_00ff), (8, 0xf0_0f00_f00f), (4, 0x30_c30c_30c3), (2, 0x12_4924_9249)];
        steps.iter().fold(u64::from(coordinate as u16), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) | spread(point.z) << 1 | spread(point.y) << 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn a_tree_finds_the_boxes_that_trying_every_one_finds() {
        let (mut random, mut tree, mut hits) = (Random::new(3), BoxTree::default(), 0);
        for count in [0, 1, 8, 9, 64, 65, 512, 700] {
            let mut vector = |low, high| Vec3A::from([(); 3].map(|()| random.between(low, high)));
            let boxes: Vec<(u32, LocalBox)> = (0..count)
                .map(|label| (label, LocalBox::around(vector(-9.0, 9.0), vector(0.1, 2.0))))
                .collect();
            tree.build(&boxes);
            let mut pairs = Vec::new();
            _ = tree.overlapping_pairs(|a, b| {
                pairs.push([a.min(b), a.max(b)]);
                ControlFlow::Continue(())
            });
            pairs.sort_unstable();
            let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
            assert!(
                pairs.into_iter().eq(all.filter(|&[a, b]| boxes[a as usize].1.overlaps(boxes[b as usize].1)))
            );
            for seed in 0..50 {
                let (bounds, mut found) = (LocalBox::around(vector(-9.0, 9.0), vector(0.1, 4.0)), Vec::new());
                _ = tree.search(bounds, seed, |label| {
                    found.push(label);
                    ControlFlow::Continue(())
                });
                found.sort_unstable();
                let overlapping = boxes.iter().filter(|(_, other)| other.overlaps(bounds));
                assert_eq!(found, overlapping.map(|&(label, _)| label).collect::<Vec<u32>>());
                if count <= 512 {
                    let mut again = Vec::new();
                    widest!(simd => tree.for_each_in_small(simd, bounds, |label| again.push(label)));
                    again.sort_unstable();
                    assert_eq!(again, found);
                }
                hits += found.len();
            }
        }
        assert!(hits > 1000);
    }

    #[test]
    fn a_morton_code_has_every_bit_of_each_coordinate() {
        for bit in 0..MORTON_BITS {
            assert_eq!(morton_code(Vec3A::X * (1 << bit) as f32), 1 << (3 * bit));
        }
    }
}
