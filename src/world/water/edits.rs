//! What an edit or a door does to the water: it sets the level in its own cells, and wakes what is in or beside them.

use std::sync::Arc;

use glam::IVec3;

use super::Water;
use super::cell::{Amount, Mark};
use super::grid::WaterGrid;
use super::tiles::{TilePos, WaterTile};
use crate::math::{BlockBox, BlockPos, ChunkPos};
use crate::world::{Block, Chunk, ChunkVersion, DIRECTIONS, World};

/// An edit does this much of the work of waking water at once, and leaves the rest to later ticks.
const WAKING_AT_ONCE: u32 = 2_000_000;
/// Looking for water in a chunk counts as this much work, since the chunk may have to be generated.
const CHUNK_WORK: u32 = 5000;

/// The levels that an edit gives cells of one chunk, where the change of the stored blocks does not tell them. Such
/// are the water that an undo gives back, and air that is drawn over water that has flowed in.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Levels(Vec<(BlockPos, Amount)>);

impl Levels {
    /// Notes that a draft has drawn one block over another, or over the same.
    pub fn note(&mut self, pos: BlockPos, [old, new]: [Block; 2], water: &Water) {
        let level = new.level_in_place_of(old).filter(|_| water.tiles.cell(pos).is_some());
        self.0.extend(level.map(|level| (pos, level)));
    }

    /// Keeps only the last level for each cell, and that only if it matters. Gives the box round those that are left.
    pub fn finish(&mut self, water: &Water) -> Option<BlockBox> {
        self.0.reverse();
        self.0.sort_by_key(|(pos, _)| pos.0.to_array());
        self.0.dedup_by_key(|(pos, _)| *pos);
        self.0.retain(|&(pos, level)| water.tiles.cell(pos).is_some_and(|cell| cell.level() != level));
        self.0.iter().map(|&(pos, _)| BlockBox::from(pos)).reduce(BlockBox::union)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn append(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Water {
    /// Sets the levels for a chunk that is about to be replaced, and turns `levels` into those that take that back.
    pub(in crate::world) fn swap_levels(
        &mut self,
        part: BlockBox,
        versions: [&ChunkVersion; 2],
        levels: &mut Levels,
        world: &World,
    ) {
        let pos = part.min().chunk();
        if versions.iter().any(|version| version.has_taps()) {
            self.taps.relist(pos, versions[1].blocks().filter(|_| versions[1].has_taps()));
        }
        for tile in levels.0.iter().map(|&(pos, _)| TilePos::of(pos)) {
            if self.tiles.slot(tile).is_none() {
                self.add_tile(WaterTile::of_blocks(tile, world));
            }
        }
        if !self.has_tiles_in(pos) {
            return;
        }
        let [old, new] = versions.map(|version| match version.blocks() {
            Some(blocks) => Arc::new(blocks.decompressed()),
            None => world.terrain_cache.chunk(pos),
        });
        let cells = self.tiles.within(part).into_iter().flat_map(|tile| tile.cells_in(part));
        let implied = cells.filter_map(|(pos, _)| {
            let [old, new] = [&old, &new].map(|chunk| chunk.get(pos.local()));
            Some((pos, new.level_in_place_of(old).filter(|_| new != old)?))
        });
        let mut changes: Vec<(BlockPos, Amount)> = implied.chain(levels.0.drain(..)).collect();
        for (pos, level) in &mut changes {
            let Some(slot) = self.tiles.slot(TilePos::of(*pos)) else { continue };
            let cell = self.tiles.at_mut(slot).cell_mut(*pos);
            let old = cell.level();
            cell.set_level(std::mem::replace(level, old));
        }
        // A cell that was set twice is taken back in the opposite order.
        changes.reverse();
        levels.0 = changes;
        self.forget_view(pos);
    }

    /// Brings the tiles up to date with blocks that have changed, and wakes the water in and beside them.
    pub(in crate::world) fn follow_blocks(&mut self, parts: &[BlockBox], world: &World) {
        for part in parts {
            let with_tops = part.union(part.moved(IVec3::Y));
            for pos in self.tiles.within(with_tops).into_iter().map(|tile| tile.pos).collect::<Vec<TilePos>>()
            {
                let (fresh, Some(slot)) = (WaterTile::of_blocks(pos, world), self.tiles.slot(pos)) else {
                    continue;
                };
                let cells = self.tiles.at_mut(slot).cells.iter_mut();
                cells.zip(fresh.cells).for_each(|(cell, fresh)| cell.follow_blocks_of(fresh));
                self.untidy = true;
            }
        }
        if self.is_flowing {
            self.unwoken.extend(parts.iter().rev());
            WaterGrid::new(self, world).wake_edited(WAKING_AT_ONCE);
        }
    }
}

impl WaterGrid<'_> {
    /// Wakes the water round the boxes that have been edited, newest first, until some work has been done.
    pub fn wake_edited(&mut self, budget: u32) {
        while let Some(edited) = self.water.unwoken.pop_if(|_| self.work < budget) {
            for (pos, near) in edited.grown(1).by_chunk() {
                self.work += CHUNK_WORK;
                if let Some(chunk) = self.chunk_with_water(pos) {
                    self.wake_round(edited, near, &chunk);
                }
            }
        }
    }

    /// The stored blocks of a chunk, if it may have water. No land is generated where there can be no lake.
    fn chunk_with_water(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let has_tiles = self.water.has_tiles_in(pos);
        let is_dry_land = !has_tiles && !self.world.may_have_lakes(pos) && self.world.is_untouched(pos);
        let chunk = (!is_dry_land).then(|| self.world.chunk(pos));
        chunk.filter(|chunk| has_tiles || chunk.may_hold(|block| block == Block::WATER))
    }

    /// Wakes the water in `near` that is in an edited box or shares a face with it. A lake wakes the cells that it can
    /// now fill.
    fn wake_round(&mut self, edited: BlockBox, near: BlockBox, chunk: &Chunk) {
        let steps_out =
            |BlockPos(pos): BlockPos| (pos - pos.clamp(edited.min().0, edited.max().0)).abs().element_sum();
        for pos in near.iter().filter(|&pos| steps_out(pos) <= 1) {
            let flowed = self.water.tiles.cell(pos);
            if !flowed.map_or(chunk.get(pos.local()) == Block::WATER, |cell| cell.level() > 0) {
                continue;
            }
            if self.get(pos).is(Mark::Lake) {
                for next in DIRECTIONS.map(|way| pos.offset(way)) {
                    if edited.contains(next) && self.get(next).is(Mark::Open) {
                        self.wake(next);
                    }
                }
            } else if steps_out(pos.offset(IVec3::NEG_Y)) > 1 || !self.is_on_full_cell(pos) {
                self.wake_if_wet(pos);
            }
        }
    }
}
