//! Fast repeated reads of nearby blocks.

use std::sync::Arc;

use super::{Block, Chunk, World};
use crate::math::{BlockBox, BlockPos, ChunkPos};

/// Reads blocks, remembering the last chunk of each parity, so any 2 × 2 × 2 chunks are at hand together.
pub(crate) struct Reader<'w> {
    world: &'w World,
    recent: [Option<(ChunkPos, Arc<Chunk>)>; 8],
}

impl<'w> Reader<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        Self { world, recent: Default::default() }
    }

    #[inline]
    pub fn block(&mut self, pos: BlockPos) -> Block {
        self.chunk(pos.chunk()).get(pos.local())
    }

    #[inline]
    pub fn is_solid(&mut self, pos: BlockPos) -> bool {
        self.block(pos).is_solid()
    }

    #[inline]
    pub fn any_solid(&mut self, region: BlockBox) -> bool {
        self.any(region, Block::is_solid)
    }

    #[inline]
    pub fn any(&mut self, region: BlockBox, test: impl Fn(Block) -> bool) -> bool {
        let first = region.min().chunk();
        if first != region.max().chunk() {
            return region.iter().any(|pos| test(self.block(pos)));
        }
        self.chunk(first).any(region.min().local(), region.max().local(), test)
    }

    /// Changes whenever a block does.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.world.revision
    }

    #[inline]
    pub(super) fn chunk(&mut self, pos: ChunkPos) -> &Chunk {
        let parity = pos.0 & 1;
        let slot = &mut self.recent[(parity.x | parity.y << 1 | parity.z << 2) as usize];
        slot.take_if(|(held, _)| *held != pos);
        &slot.get_or_insert_with(|| (pos, self.world.chunk(pos))).1
    }
}
