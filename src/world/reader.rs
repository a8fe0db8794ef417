//! Fast repeated reads of nearby blocks.

use std::sync::Arc;

use super::{Block, Chunk, World};
use crate::math::{Aabb, BlockBox, BlockPos, ChunkPos};

/// Reads blocks through a cache of eight chunks. Each slot is for one parity of x, y and z, so any 2 × 2 × 2 chunks fit
/// together.
pub(crate) struct Reader<'w> {
    world: &'w World,
    recent: [Option<(ChunkPos, Arc<Chunk>)>; 8],
}

impl<'w> Reader<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        Self { world, recent: Default::default() }
    }

    #[inline]
    pub(super) fn world(&self) -> &'w World {
        self.world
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

    /// Like [`Self::any`], but quicker for a rare block in a large region, since it asks the chunks' palettes first.
    pub fn holds(&mut self, region: BlockBox, test: impl Fn(Block) -> bool + Copy) -> bool {
        region.by_chunk().any(|(pos, part)| self.chunk(pos).may_hold(test) && self.any(part, test))
    }

    /// A number that changes whenever any block of the world does.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.world.revisions.latest()
    }

    /// Whether a region is sure to be as it was at a [revision](Self::revision).
    pub fn is_unchanged(&self, region: BlockBox, since: u64) -> bool {
        region.by_chunk().all(|(pos, _)| self.world.revisions.of(pos) <= since)
    }

    #[inline]
    pub(super) fn chunk(&mut self, pos: ChunkPos) -> &Chunk {
        let parity = pos.0 & 1;
        let slot = &mut self.recent[(parity.x | parity.y << 1 | parity.z << 2) as usize];
        slot.take_if(|(held, _)| *held != pos);
        &slot.get_or_insert_with(|| (pos, self.world.chunk(pos))).1
    }

    /// A quick test that is true only if a box holds nothing but air. It goes by whole chunks, so false proves nothing.
    #[inline]
    pub fn is_open_sky(&mut self, bounds: Aabb) -> bool {
        let [low, high] = [bounds.min, bounds.max].map(|end| BlockPos(BlockPos::containing(end).chunk().0));
        let mut is_air = |BlockPos(pos)| self.chunk(ChunkPos(pos)).uniform() == Some(Block::AIR);
        is_air(low) && (low == high || BlockBox::new(low, high).iter().all(is_air))
    }
}
