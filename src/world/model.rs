//! Blocks apart from any world: what is copied, imported and pasted.

use std::fmt;
use std::sync::Arc;

use glam::IVec3;

use super::{Block, Draft, Landform, World};
use crate::math::{BlockBox, BlockPos};

/// The most blocks in one fill, paste or import.
pub(crate) const EDIT_LIMIT: u64 = 1 << 24;
/// The most chunks that a model's blocks lie in. It holds the flattest model of that many blocks.
const SPREAD_LIMIT: usize = 20_000;

/// Some blocks in a box. Its air is empty space, and is not pasted. A clone is cheap.
#[derive(Clone)]
pub struct Model {
    /// An empty world with the blocks in it.
    blocks: Arc<World>,
    extent: BlockBox,
    count: u64,
}

/// A model would be too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelLimit {
    /// It has too many blocks.
    #[error("it has more than {EDIT_LIMIT} blocks, which is the limit for one paste or import")]
    Blocks,
    /// Its blocks are scattered too widely.
    #[error("its blocks lie in more than {SPREAD_LIMIT} chunks, which is the limit for one paste or import")]
    Spread,
}

/// Takes a model's blocks one by one.
pub(crate) struct Modeller<'w> {
    draft: Draft<'w>,
    count: u64,
}

impl Modeller<'_> {
    /// A later block replaces an earlier one in the same place, and both count towards the limit.
    #[inline]
    pub fn put(&mut self, pos: BlockPos, block: Block) -> Result<(), ModelLimit> {
        self.count += 1;
        self.draft.set(pos, block);
        match (self.count > EDIT_LIMIT, self.draft.spread() > SPREAD_LIMIT) {
            (true, _) => Err(ModelLimit::Blocks),
            (_, true) => Err(ModelLimit::Spread),
            _ => Ok(()),
        }
    }
}

impl Model {
    /// Its box is the smallest round the blocks that `fill` puts in it.
    pub(crate) fn build<E>(fill: impl FnOnce(&mut Modeller) -> Result<(), E>) -> Result<Self, E> {
        let mut blocks = World::new(Landform::Void, 0);
        let mut modeller = Modeller { draft: blocks.draft(), count: 0 };
        fill(&mut modeller)?;
        let mut patch = modeller.draft.finish();
        blocks.swap(&mut patch);
        let extent = patch.extent().unwrap_or(BlockPos::new(0, 0, 0).into());
        let count = blocks
            .unsaved
            .values()
            .map(|chunk| chunk.blocks().filter(|&block| block != Block::AIR).count() as u64)
            .sum();
        Ok(Self { blocks: Arc::new(blocks), extent, count })
    }

    /// A box of a world, with its air.
    pub(crate) fn copy(world: &World, region: BlockBox) -> Result<Self, ModelLimit> {
        let model = Self::build(|modeller| {
            world.blocks_in(region).try_for_each(|(pos, block)| modeller.put(pos, block))
        })?;
        Ok(Self { extent: region, ..model })
    }

    /// Of its box, in blocks.
    pub fn size(&self) -> IVec3 {
        self.extent.size()
    }

    /// How many blocks other than air it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The box that it fills with its lowest corner at a place.
    pub fn placed_at(&self, corner: BlockPos) -> BlockBox {
        BlockBox::new(corner, BlockPos(corner.0.saturating_add(self.size() - 1)))
    }

    /// Each block other than air, counted from the lowest corner of its box.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (IVec3, Block)> {
        let blocks = self.blocks.unsaved.keys().flat_map(|pos| self.blocks.blocks_in(pos.blocks()));
        blocks.map(|(pos, block)| (pos.0 - self.extent.min().0, block))
    }

    /// A world with nothing else in it, and where it lies there.
    pub(crate) fn staged(&self) -> (&World, BlockBox) {
        (&self.blocks, self.extent)
    }

    /// Turned clockwise as seen from above.
    pub(crate) fn turned(&self, quarters: u8) -> Result<Self, ModelLimit> {
        self.moved(|at| (0..quarters % 4).fold(at, |at, _| IVec3::new(-at.z, at.y, at.x)))
    }

    pub(crate) fn mirrored(&self, axis: usize) -> Result<Self, ModelLimit> {
        self.moved(|at| at - IVec3::AXES[axis] * at * 2)
    }

    fn moved(&self, to: impl Fn(IVec3) -> IVec3) -> Result<Self, ModelLimit> {
        let model = Self::build(|modeller| {
            self.blocks().try_for_each(|(at, block)| {
                modeller.put(BlockPos(to(at)), block.facing().map_or(block, |way| block.faced(to(way))))
            })
        })?;
        Ok(Self { extent: BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(to(self.size() - 1))), ..model })
    }
}

/// A model is equal only to its clones.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blocks, &other.blocks)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} blocks in {})", self.count, self.size())
    }
}
