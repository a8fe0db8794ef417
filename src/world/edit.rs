//! Changes to the blocks. One is worked out on copies of the chunks that it touches, and then swapped into the
//! world whole. What comes out of the swap undoes it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Block, Chunk, World};
use crate::math::{BlockBox, BlockPos, ChunkPos};

/// A change in the making.
pub(crate) struct Draft<'w> {
    world: &'w World,
    /// Each chunk that has been touched, and the box round the blocks that differ in it.
    chunks: Vec<(ChunkPos, Chunk, Option<BlockBox>)>,
    places: FxHashMap<ChunkPos, usize>,
    /// The chunk that was touched last.
    recent: usize,
}

/// Chunks to put in place of a world's own.
#[derive(Debug, Default)]
pub(crate) struct Patch(Vec<(ChunkPos, Arc<Chunk>, BlockBox)>);

impl World {
    pub(crate) fn draft(&self) -> Draft<'_> {
        Draft { world: self, chunks: Vec::new(), places: FxHashMap::default(), recent: 0 }
    }

    /// Takes a patch's chunks, and leaves it those that they replace.
    pub(crate) fn swap(&mut self, patch: &mut Patch) {
        self.revision += 1;
        for (pos, chunk, _) in &mut patch.0 {
            let old = self.chunk(*pos);
            self.unsaved.insert(*pos, std::mem::replace(chunk, old));
        }
    }
}

impl Draft<'_> {
    #[inline]
    pub fn set(&mut self, pos: BlockPos, block: Block) {
        let (_, chunk, changed) = self.chunk(pos.chunk());
        if chunk.get(pos.local()) != block {
            chunk.set(pos.local(), block);
            *changed = Some(changed.map_or(pos.into(), |changed| changed.union(pos.into())));
        }
    }

    pub fn fill(&mut self, region: BlockBox, block: Block) {
        for (pos, part) in region.by_chunk() {
            let (_, chunk, changed) = self.chunk(pos);
            if chunk.fill(part, block) {
                *changed = Some(changed.map_or(part, |changed| changed.union(part)));
            }
        }
    }

    /// How many chunks it has touched.
    pub fn spread(&self) -> usize {
        self.chunks.len()
    }

    pub fn finish(self) -> Patch {
        Patch(
            self.chunks
                .into_iter()
                .filter_map(|(pos, chunk, changed)| Some((pos, Arc::new(chunk), changed?)))
                .collect(),
        )
    }

    #[inline]
    fn chunk(&mut self, pos: ChunkPos) -> &mut (ChunkPos, Chunk, Option<BlockBox>) {
        if self.chunks.get(self.recent).is_none_or(|&(recent, ..)| recent != pos) {
            self.recent = *self.places.entry(pos).or_insert_with(|| {
                self.chunks.push((pos, Chunk::clone(&self.world.chunk(pos)), None));
                self.chunks.len() - 1
            });
        }
        &mut self.chunks[self.recent]
    }
}

impl Patch {
    /// For each chunk, the box round the blocks that differ.
    pub fn parts(&self) -> impl Iterator<Item = BlockBox> {
        self.0.iter().map(|&(.., part)| part)
    }

    /// The box round them all; none if nothing differs.
    pub fn extent(&self) -> Option<BlockBox> {
        self.parts().reduce(BlockBox::union)
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|entry| size_of_val(entry) + entry.1.bytes()).sum()
    }
}
