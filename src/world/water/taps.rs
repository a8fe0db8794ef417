//! Spouts and drains. Each adds or takes a block of water a second, however far it is from the player.

use std::collections::BTreeMap;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::cell::{Amount, FULL, Mark};
use super::grid::WaterGrid;
use super::round::ROUNDS_IN_A_SECOND;
use crate::math::{BlockBox, BlockPos, ChunkPos, SIDEWAYS};
use crate::world::{Block, Channel, CompressedChunk};

/// Only this many spouts and drains work in one world.
pub(crate) const MOST_TAPS: usize = 16_384;
/// What one adds or takes in a round.
const RATE: Amount = FULL / ROUNDS_IN_A_SECOND;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Tap {
    pos: BlockPos,
    /// The way that a spout faces. A drain has none.
    facing: Option<IVec3>,
    channel: Option<Channel>,
}

/// The spouts and drains of each chunk that has any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Taps {
    by_chunk: BTreeMap<[i32; 3], Vec<Tap>>,
    count: usize,
}

impl Block {
    /// Whether it is a spout or a drain.
    pub(crate) fn is_tap(self) -> bool {
        matches!(self.kind(), Self::SPOUT | Self::DRAIN)
    }
}

impl Taps {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn are_at_limit(&self) -> bool {
        self.count >= MOST_TAPS
    }

    /// Whether any chunk that a box reaches has one.
    pub fn are_near(&self, region: BlockBox) -> bool {
        region.by_chunk().any(|(pos, _)| self.by_chunk.contains_key(&pos.0.to_array()))
    }

    /// Lists those of a chunk afresh, from its blocks if it has any.
    pub fn relist(&mut self, pos: ChunkPos, blocks: Option<&CompressedChunk>) {
        self.count -= self.by_chunk.remove(&pos.0.to_array()).map_or(0, |taps| taps.len());
        let Some(chunk) = blocks.filter(|_| !self.are_at_limit()).map(CompressedChunk::decompressed) else {
            return;
        };
        let tap =
            |(pos, block): (BlockPos, Block)| Tap { pos, facing: block.facing(), channel: block.channel() };
        let found = chunk.blocks_in(pos.blocks()).filter(|(_, block)| block.is_tap());
        let taps: Vec<Tap> = found.take(MOST_TAPS - self.count).map(tap).collect();
        self.count += taps.len();
        self.by_chunk.extend(Some((pos.0.to_array(), taps)).filter(|(_, taps)| !taps.is_empty()));
    }

    pub fn bytes(&self) -> usize {
        self.count * size_of::<Tap>()
    }
}

impl WaterGrid<'_> {
    /// Gives each spout and drain whose channel is on its turn.
    pub fn run_taps(&mut self) {
        let (taps, channels) = (std::mem::take(&mut self.water.taps), self.world.signals().on);
        for tap in taps.by_chunk.values().flatten().filter(|tap| channels.powers(tap.channel)) {
            match tap.facing {
                Some(facing) => self.run_spout(tap.pos, facing),
                None => self.run_drain(tap.pos),
            }
        }
        self.water.taps = taps;
    }

    /// It pours the way that it faces. What has no room there leaves by its underside, its sides or else its top.
    fn run_spout(&mut self, pos: BlockPos, facing: IVec3) {
        let mut left = RATE;
        for ways in [&[facing][..], &[IVec3::NEG_Y], &SIDEWAYS, &[IVec3::Y]] {
            let mut has_room = |way: &&IVec3| left > 0 && !self.stack_from(pos.offset(**way)).is_brimful();
            let outlets: arrayvec::ArrayVec<&IVec3, 4> = ways.iter().filter(&mut has_room).collect();
            for (done, &&way) in outlets.iter().enumerate() {
                let share = left / (outlets.len() - done) as Amount;
                left -= share - self.pour(pos.offset(way), share, 0);
            }
        }
    }

    /// It draws on all the water that touches it, by the depth of each. It leaves a cell damp, so that more runs in.
    fn run_drain(&mut self, pos: BlockPos) {
        let inlets = [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y].map(|way| {
            let stack = self.stack_from(pos.offset(way));
            let is_touching = stack.cell.is(Mark::Open) && (way != IVec3::NEG_Y || stack.depth == FULL);
            (stack.foot, if is_touching { i64::from(stack.depth - 1).max(0) } else { 0 })
        });
        let (mut left, mut available) = (RATE, inlets.iter().map(|&(_, depth)| depth).sum::<i64>());
        for (foot, depth) in inlets.into_iter().filter(|&(_, depth)| depth > 0) {
            left -= self.draw(foot, (i64::from(left) * depth / available).min(depth) as Amount);
            available -= depth;
        }
    }
}
