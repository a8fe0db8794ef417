//! Where the water has changed, for whatever has to follow it.

use rustc_hash::FxHashMap;

use super::tiles::TilePos;
use crate::math::{BlockBox, BlockPos};

/// The cells whose level or current has changed in one tick.
#[derive(Default)]
pub(crate) struct Ripples {
    /// By the slot of each tile: the box round those cells, and whether any of them has become wet or dry.
    by_slot: Vec<Option<(BlockBox, bool)>>,
    /// Whether the water has just come to have as many tiles as it may.
    pub has_met_limit: bool,
}

impl Ripples {
    #[inline(always)]
    pub(super) fn note(&mut self, slot: usize, pos: BlockPos, moves_shore: bool) {
        if slot >= self.by_slot.len() {
            self.by_slot.resize(slot + 1, None);
        }
        let (part, has_new_shore) = self.by_slot[slot].get_or_insert((pos.into(), false));
        (*part, *has_new_shore) = (part.union(pos.into()), *has_new_shore | moves_shore);
    }

    pub fn is_empty(&self) -> bool {
        self.by_slot.is_empty()
    }

    /// Boxes that hold all the cells between them. Each lies within one tile.
    pub fn parts(&self) -> impl Iterator<Item = BlockBox> {
        self.by_slot.iter().flatten().map(|&(part, _)| part)
    }

    /// Those of the boxes in which a cell has become wet or dry.
    pub(super) fn new_shores(&self) -> impl Iterator<Item = BlockBox> {
        self.by_slot.iter().flatten().filter(|(_, is_new)| *is_new).map(|&(part, _)| part)
    }

    /// A quick test of whether a box overlaps any of the [parts](Self::parts).
    pub fn overlap_test(&self) -> impl Fn(BlockBox) -> bool {
        let parts: FxHashMap<TilePos, BlockBox> =
            self.parts().map(|part| (TilePos::of(part.min()), part)).collect();
        move |region| {
            let overlaps = |part: &BlockBox| part.intersection(region).is_some();
            if TilePos::count_in(region) < parts.len() as u64 {
                TilePos::all_in(region).filter_map(|tile| parts.get(&tile)).any(overlaps)
            } else {
                parts.values().any(overlaps)
            }
        }
    }
}
