//! Counts edits for each chunk, so that a cache of blocks can tell when it is out of date.

use std::sync::Arc;

use glam::IVec3;

use crate::math::ChunkPos;

/// Chunks this far apart along an axis share a count, which bounds the memory. It only ever spoils a cache too many.
const SPAN: i32 = 8;

#[derive(Clone)]
pub(super) struct Revisions {
    latest: u64,
    /// The number of the last edit of each chunk.
    by_chunk: Arc<[u64; SPAN.pow(3) as usize]>,
}

impl Default for Revisions {
    fn default() -> Self {
        Self { latest: 0, by_chunk: Arc::new([0; _]) }
    }
}

impl Revisions {
    /// The number of edits so far.
    #[inline]
    pub fn latest(&self) -> u64 {
        self.latest
    }

    /// No edit after this one has changed a chunk.
    pub fn of(&self, pos: ChunkPos) -> u64 {
        self.by_chunk[slot(pos)]
    }

    /// The memory that it does not share with another, in bytes.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        if Arc::ptr_eq(&self.by_chunk, &other.by_chunk) { 0 } else { size_of_val(&*self.by_chunk) }
    }

    pub fn note_edit(&mut self, chunks: impl Iterator<Item = ChunkPos>) {
        self.latest += 1;
        let by_chunk = Arc::make_mut(&mut self.by_chunk);
        chunks.for_each(|pos| by_chunk[slot(pos)] = self.latest);
    }
}

fn slot(ChunkPos(pos): ChunkPos) -> usize {
    (pos & (SPAN - 1)).dot(IVec3::new(1, SPAN, SPAN * SPAN)) as usize
}

#[cfg(test)]
mod tests {
    use crate::math::{BlockBox, BlockPos};
    use crate::world::{Block, Landform, World};

    #[test]
    fn an_edit_spoils_only_the_regions_that_share_a_chunk_with_it() {
        let mut world = World::new(Landform::Flat, 0);
        let before = world.reader().revision();
        let mut draft = world.draft();
        draft.set(BlockPos::new(40, 5, 5), Block::STONE);
        let mut patch = draft.finish();
        world.swap(&mut patch);

        let (blocks, round) = (world.reader(), |x| BlockBox::from(BlockPos::new(x, 5, 5)).grown(2));
        assert_eq!(
            [29, 30, 65, 66].map(|x| blocks.is_unchanged(round(x), before)),
            [true, false, false, true]
        );
        assert!(blocks.is_unchanged(round(40), blocks.revision()));
    }
}
