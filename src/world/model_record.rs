//! The serialised form of a model, in which a command carries it: its box, and its blocks in runs along X.

use glam::IVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Block, Model};
use crate::math::{BlockBox, BlockPos};

/// A model's box lies within this distance of the origin, in blocks, so that placing or mirroring it cannot overflow.
const FARTHEST: i32 = 100_000_000;

#[derive(Serialize, Deserialize)]
struct ModelRecord {
    extent: BlockBox,
    runs: Vec<BlockRun>,
}

/// A row of equal blocks, from a start towards the east.
#[derive(Serialize, Deserialize)]
struct BlockRun {
    start: BlockPos,
    length: u8,
    block: Block,
}

impl BlockRun {
    fn cell(&self, index: u8) -> BlockPos {
        BlockPos(self.start.0.saturating_add(IVec3::X * i32::from(index)))
    }

    fn is_continued_by(&self, pos: BlockPos, block: Block) -> bool {
        self.length < u8::MAX && self.cell(self.length) == pos && self.block == block
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<BlockRun> = Vec::new();
        for (pos, block) in self.cells() {
            match runs.last_mut() {
                Some(run) if run.is_continued_by(pos, block) => run.length += 1,
                _ => runs.push(BlockRun { start: pos, length: 1, block }),
            }
        }
        ModelRecord { extent: self.extent(), runs }.serialize(serializer)
    }
}

/// A model that is read has the same limits as one that is imported.
impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ModelRecord { extent, runs } = ModelRecord::deserialize(deserializer)?;
        let allowed = BlockBox::from(BlockPos(IVec3::ZERO)).grown(FARTHEST);
        if !(allowed.contains(extent.min()) && allowed.contains(extent.max())) {
            return Err(de::Error::custom("the model's box is too far from the origin"));
        }
        let model = Self::build(|modeller| {
            for run in &runs {
                for pos in (0..run.length).map(|index| run.cell(index)) {
                    if !extent.contains(pos) {
                        return Err(de::Error::custom(format!("block {pos} is outside the model's box")));
                    }
                    modeller.put(pos, run.block).map_err(de::Error::custom)?;
                }
            }
            Ok(())
        })?;
        Ok(model.with_extent(extent))
    }
}
