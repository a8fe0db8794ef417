//! Reads the water in bulk, for its picture and its sound. Unlike the queries, this also gives what is too thin to feel.

use std::sync::Arc;

use glam::{IVec3, Vec2};

use super::cell::{FULL, Mark, WaterCell};
use crate::math::{BlockBox, BlockPos, ChunkPos};
use crate::world::{Block, Chunk, World};

/// The water in a cell that is not as its stored block says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WaterSample {
    /// The share of the cell that it fills. This is 0 where stored water has drained away.
    pub depth: f32,
    /// Its velocity along X and Z, in m/s.
    pub current: Vec2,
    pub is_falling: bool,
}

impl WaterSample {
    #[inline]
    fn of(cell: WaterCell) -> Option<Self> {
        let (stored, is_falling) = (cell.stored_level(), cell.is(Mark::Falling));
        let has_moved = cell.level() != stored || cell.current != [0; 2] || is_falling;
        (has_moved && cell.is(Mark::Open)).then(|| Self {
            depth: cell.level() as f32 / FULL as f32,
            current: cell.velocity(),
            is_falling,
        })
    }
}

impl World {
    /// The water in a cell, unless the stored block tells all.
    pub(crate) fn sample_water(&self, pos: BlockPos) -> Option<WaterSample> {
        WaterSample::of(self.water.tiles.cell(pos)?)
    }

    /// Visits each cell of a box that has a [sample](Self::sample_water).
    #[inline]
    pub(crate) fn for_each_water_sample(
        &self,
        region: BlockBox,
        mut visit: impl FnMut(BlockPos, WaterSample),
    ) {
        for tile in self.water.tiles.within(region) {
            let Some(part) = tile.pos.blocks().intersection(region) else { continue };
            let (BlockPos(low), BlockPos(high)) = (part.min(), part.max().offset(IVec3::ONE));
            for (x, z) in (low.z..high.z).flat_map(|z| (low.x..high.x).map(move |x| (x, z))) {
                for pos in (low.y..high.y).map(|y| BlockPos::new(x, y, z)) {
                    WaterSample::of(tile.cell(pos)).into_iter().for_each(|sample| visit(pos, sample));
                }
            }
        }
    }

    /// Whether any cell of a box may have a sample.
    pub(crate) fn may_have_flowed_in(&self, region: BlockBox) -> bool {
        region
            .by_chunk()
            .any(|(pos, part)| self.water.has_tiles_in(pos) && !self.water.tiles.within(part).is_empty())
    }

    /// The same blocks, with all water where it was put.
    pub(crate) fn before_flowing(&self) -> Self {
        Self { water: Arc::default(), ..self.clone() }
    }

    /// A chunk of [`Self::before_flowing`], less the water that has drained away.
    pub(crate) fn drained(&self, pos: ChunkPos, mut chunk: Arc<Chunk>) -> Arc<Chunk> {
        for cell in self.drained_cells(pos, &Arc::clone(&chunk)) {
            Arc::make_mut(&mut chunk).set(cell.local(), Block::AIR);
        }
        chunk
    }

    /// The cells in which a chunk of [`Self::before_flowing`] has water that has drained away.
    pub(crate) fn drained_cells(&self, pos: ChunkPos, chunk: &Chunk) -> impl Iterator<Item = BlockPos> {
        let may_have_any = self.water.has_tiles_in(pos) && chunk.may_hold(|block| block == Block::WATER);
        let tiles = if may_have_any { self.water.tiles.within(pos.blocks()) } else { Vec::new() };
        tiles
            .into_iter()
            .flat_map(|tile| tile.cells_where(|cell| cell.is(Mark::StoredWater) && !cell.is_visible()))
    }
}
