//! What flowing does to the light. Stored water shades what is under it for as long as it is there, and water that has
//! flowed in shades nothing. So a flood relights no chunk, and a pool that drains is relit now and then.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{BlockBox, ChunkPos, scramble};
use crate::world::{Chunk, Neighbourhood, World};

/// The chunks in which water has moved are looked at this often, and this many of them in a frame.
const PERIOD: Duration = Duration::from_millis(700);
const CHECKED_IN_A_FRAME: usize = 4;

/// The blocks that the scenery is lit and meshed from. They are the stored ones, less the water that has drained away.
pub(super) struct DrainedLand<'w> {
    world: &'w World,
    stored: World,
    chunks: FxHashMap<ChunkPos, Arc<Chunk>>,
}

impl<'w> DrainedLand<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, stored: world.before_flowing(), chunks: FxHashMap::default() }
    }

    pub fn neighbourhood(&mut self, column: IVec2) -> Neighbourhood {
        Neighbourhood::of(column, self.chunks())
    }

    /// A function that gives each chunk.
    pub fn chunks(&mut self) -> impl FnMut(ChunkPos) -> Arc<Chunk> {
        |pos| {
            let drained = || self.world.drained(pos, self.stored.chunk(pos));
            Arc::clone(self.chunks.entry(pos).or_insert_with(drained))
        }
    }
}

/// Finds out where stored water has drained away or come back.
#[derive(Default)]
pub(super) struct Drainage {
    /// The chunks in which water has moved since the last round of checks began, and those left in that round.
    stirred: FxHashSet<ChunkPos>,
    due: Vec<ChunkPos>,
    last_round: Option<Instant>,
    /// A digest of the drained cells of each chunk that has any, and a box round them.
    drained: FxHashMap<ChunkPos, (u64, BlockBox)>,
}

impl Drainage {
    pub fn note_move(&mut self, region: BlockBox) {
        self.stirred.extend(region.by_chunk().map(|(pos, _)| pos));
    }

    /// Takes note of what had drained from a chunk by the time that it was first lit.
    pub fn note_chunk(&mut self, world: &World, pos: ChunkPos) {
        if world.may_have_flowed_in(pos.blocks()) {
            self.drained.entry(pos).or_insert((0, pos.blocks()));
        }
    }

    pub fn keep_only(&mut self, is_kept: impl Fn(ChunkPos) -> bool) {
        self.stirred.retain(|&pos| is_kept(pos));
        self.drained.retain(|&pos, _| is_kept(pos));
    }

    pub fn is_complete(&self) -> bool {
        self.stirred.is_empty() && self.due.is_empty()
    }

    /// Checks a few chunks, and gives boxes round the cells whose shade has changed.
    pub fn changes(&mut self, world: &World) -> Vec<BlockBox> {
        let is_time = self.last_round.is_none_or(|last| last.elapsed() > PERIOD);
        if self.due.is_empty() && !self.stirred.is_empty() && is_time {
            (self.due, self.last_round) = (self.stirred.drain().collect(), Some(Instant::now()));
        }
        let checked = self.due.split_off(self.due.len().saturating_sub(CHECKED_IN_A_FRAME));
        checked.into_iter().filter_map(|pos| self.change_in(world, pos)).collect()
    }

    fn change_in(&mut self, world: &World, pos: ChunkPos) -> Option<BlockBox> {
        let stored = world.before_flowing().chunk(pos);
        let cells = world.drained_cells(pos, &stored).map(|cell| {
            let local = cell.local();
            (scramble((1 + local.x + (local.y << 5) + (local.z << 10)) as u64), BlockBox::from(cell))
        });
        let now =
            cells.reduce(|(digest, region), (more, cell)| (digest.wrapping_add(more), region.union(cell)));
        let before = match now {
            Some(now) => self.drained.insert(pos, now),
            None => self.drained.remove(&pos),
        };
        before
            .into_iter()
            .chain(now)
            .map(|(_, region)| region)
            .reduce(BlockBox::union)
            .filter(|_| before != now)
    }
}
