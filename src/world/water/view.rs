//! Lays flowed water over the stored blocks, so that whatever reads blocks finds `water` where the water now is.

use std::sync::{Arc, Mutex};

use super::Water;
use super::cell::{Amount, FULL, Mark, VISIBLE};
use crate::math::ChunkPos;
use crate::task::locked;
use crate::world::{Block, Chunk};

/// The cells that read as the block `water`.
#[derive(Clone, Copy)]
pub(in crate::world) enum Wetting {
    /// Those that show any.
    Visible,
    /// Those that are at least half full. A copy takes these, so that a puddle is not pasted a block deep.
    HalfFull,
}

impl Wetting {
    fn least(self) -> Amount {
        match self {
            Self::Visible => VISIBLE,
            Self::HalfFull => FULL / 2,
        }
    }
}

/// What is kept for a chunk that has tiles.
#[derive(Clone, Default)]
pub(super) struct WetChunk {
    pub tiles: usize,
    /// The blocks that were last asked about, and those blocks with the water laid over them. Snapshots share this
    /// until a cell becomes wet or dry.
    view: Arc<Mutex<Option<[Arc<Chunk>; 2]>>>,
}

impl Water {
    #[inline]
    pub(in crate::world) fn has_tiles_in(&self, pos: ChunkPos) -> bool {
        !self.chunks.is_empty() && self.chunks.contains_key(&pos)
    }

    /// A chunk with its visible water. The result is kept for the next call.
    #[inline]
    pub(in crate::world) fn laid_over(&self, pos: ChunkPos, dry: Arc<Chunk>) -> Arc<Chunk> {
        let Some(wet) = self.chunks.get(&pos) else { return dry };
        let mut view = locked(&wet.view);
        view.take_if(|[known, _]| !Arc::ptr_eq(known, &dry));
        Arc::clone(
            &view.get_or_insert_with(|| [Arc::clone(&dry), self.wetted(pos, dry, Wetting::Visible)])[1],
        )
    }

    /// A chunk with its water. Only air and water change, and a block that shares its cell with water stays.
    pub(in crate::world) fn wetted(
        &self,
        pos: ChunkPos,
        mut chunk: Arc<Chunk>,
        wetting: Wetting,
    ) -> Arc<Chunk> {
        if !self.has_tiles_in(pos) {
            return chunk;
        }
        for tile in self.tiles.within(pos.blocks()) {
            let differing =
                tile.cells_where(|cell| (cell.level() >= wetting.least()) != cell.is(Mark::StoredWater));
            for at in differing.map(|pos| pos.local()) {
                match chunk.get(at) {
                    Block::AIR => Arc::make_mut(&mut chunk).set(at, Block::WATER),
                    Block::WATER => Arc::make_mut(&mut chunk).set(at, Block::AIR),
                    // Quick tests for water go by the palette.
                    _ => Arc::make_mut(&mut chunk).add_to_palette(Block::WATER),
                }
            }
        }
        chunk
    }

    /// The memory of the kept chunks that another snapshot does not share, in bytes. It counts each as if it had been
    /// asked for, so that it depends on the state alone.
    pub(in crate::world) fn view_bytes_beyond(&self, other: &Self) -> usize {
        /// This is a chunk with four bits for each block, and its masks.
        const VIEW: usize = 32 << 10;
        let is_shared =
            |pos, wet: &WetChunk| other.chunks.get(pos).is_some_and(|it| Arc::ptr_eq(&it.view, &wet.view));
        VIEW * self.chunks.iter().filter(|&(pos, wet)| !is_shared(pos, wet)).count()
    }

    /// Takes note that a cell of a chunk has become wet or dry.
    pub(super) fn forget_view(&mut self, pos: ChunkPos) {
        self.chunks.entry(pos).and_modify(|wet| wet.view = Arc::default());
    }
}
