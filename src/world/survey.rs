//! Counts the blocks in a box.

use rustc_hash::FxHashMap;

use super::{Block, Chunk, Wetting, World};
use crate::math::BlockBox;
use crate::task::{Stopped, Task};

/// What a box of blocks holds besides air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The number of blocks that are not air.
    pub count: u64,
    /// The smallest box round them.
    pub extent: Option<BlockBox>,
}

impl Survey {
    /// Surveys a box that lies within a chunk.
    pub(super) fn of(chunk: &Chunk, part: BlockBox) -> Self {
        match chunk.uniform() {
            Some(Block::AIR) => Self::default(),
            Some(_) => Self::full(part),
            None => {
                chunk.blocks_in(part).map(|(pos, _)| Self::full(pos.into())).fold(Self::default(), Self::and)
            }
        }
    }

    /// The survey of a box that has no air in it.
    #[inline]
    pub(super) fn full(blocks: BlockBox) -> Self {
        Self { count: blocks.volume(), extent: Some(blocks) }
    }

    /// Combines the surveys of two separate sets of blocks.
    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        let extent = self.extent.into_iter().chain(other.extent).reduce(BlockBox::union);
        Self { count: self.count + other.count, extent }
    }
}

impl World {
    /// Counts the blocks in a box.
    pub fn survey(&self, region: BlockBox) -> Survey {
        self.survey_as(&Task::default(), region).expect("nobody has the task to stop it")
    }

    pub(crate) fn survey_as(&self, task: &Task, region: BlockBox) -> Result<Survey, Stopped> {
        self.scan(task, "Counting", region, Some(Wetting::Visible), |chunk, part| {
            Some(Survey::of(chunk, part))
        })
        .try_fold(Survey::default(), |all, column| Ok(column?.into_iter().fold(all, Survey::and)))
    }

    /// Counts each distinct block in a box, air included. They come in no set order.
    pub(crate) fn tally(&self, task: &Task, region: BlockBox) -> Result<Vec<(Block, u64)>, Stopped> {
        let count = |chunk: &Chunk, part: BlockBox| {
            let mut counts = FxHashMap::<Block, u64>::default();
            match chunk.uniform() {
                Some(block) => _ = counts.insert(block, part.volume()),
                None => part.iter().for_each(|pos| *counts.entry(chunk.get(pos.local())).or_default() += 1),
            }
            Some(counts)
        };
        let mut totals = FxHashMap::<Block, u64>::default();
        for column in self.scan(task, "Counting", region, Some(Wetting::Visible), count) {
            column?
                .into_iter()
                .flatten()
                .for_each(|(block, count)| *totals.entry(block).or_default() += count);
        }
        Ok(totals.into_iter().collect())
    }
}
