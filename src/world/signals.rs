//! Lays the state of the switches over the stored blocks.
//!
//! A channel that changes edits nothing. Chunks are stored with every block [at rest](Block::at_rest), and a [`World`]
//! hands out a copy in which the blocks that its [`Signals`] act on are [active](Block::activated). So a lamp lights
//! and a door opens for every reader alike, however far away it is, and nothing has to be undone or saved.

use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Block, Channels, Chunk, World};
use crate::math::{BlockBox, BlockPos, ChunkPos};
use crate::task::locked;

/// Which channels are on, and which buttons and plates are pressed, in a world or in a prop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signals {
    pub on: Channels,
    /// They are sorted by [`order`], so those of one chunk lie together.
    pressed: Vec<BlockPos>,
}

fn order(pos: &BlockPos) -> [[i32; 3]; 2] {
    [pos.chunk().0.to_array(), pos.0.to_array()]
}

impl Signals {
    pub fn new(on: Channels, pressed: impl IntoIterator<Item = BlockPos>) -> Self {
        let mut pressed = Vec::from_iter(pressed);
        pressed.sort_unstable_by_key(order);
        pressed.dedup();
        Self { on, pressed }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.on.is_empty() && self.pressed.is_empty()
    }

    /// Each switch that is pressed in just one of two sets of signals, with whether that is the later one.
    pub fn presses_since<'s>(&'s self, before: &'s Self) -> impl Iterator<Item = (BlockPos, bool)> + 's {
        [(self, before, true), (before, self, false)].into_iter().flat_map(|(one, other, is_pressed)| {
            let is_new = |pos: &&BlockPos| other.pressed.binary_search_by_key(&order(pos), order).is_err();
            one.pressed.iter().filter(is_new).map(move |&pos| (pos, is_pressed))
        })
    }

    fn pressed_in(&self, ChunkPos(chunk): ChunkPos) -> &[BlockPos] {
        let start = self.pressed.partition_point(|pos| order(pos)[0] < chunk.to_array());
        let end = self.pressed.partition_point(|pos| order(pos)[0] <= chunk.to_array());
        &self.pressed[start..end]
    }

    /// A stored chunk as these signals make it. It is the same chunk if they act on none of its blocks.
    pub(super) fn laid_over(&self, pos: ChunkPos, stored: Arc<Chunk>) -> Arc<Chunk> {
        if self.is_empty() {
            return stored;
        }
        let cache = stored.signal_cache();
        let followed =
            cache.followed.get_or_init(|| stored.palette().filter_map(Block::followed_channel).collect());
        let (on, pressed) = (self.on & *followed, self.pressed_in(pos));
        if on.is_empty() && pressed.is_empty() {
            return stored;
        }
        let mut latest = locked(&cache.latest);
        latest.take_if(|(known, _)| known.on != on || known.pressed != pressed);
        let (_, chunk) = latest.get_or_insert_with(|| {
            let signals = Self { on, pressed: pressed.to_vec() };
            let chunk = signals.activate(&stored);
            (signals, chunk.into())
        });
        Arc::clone(chunk)
    }

    /// Followers change only in the palette, so the time that this takes does not depend on how many there are.
    fn activate(&self, stored: &Chunk) -> Chunk {
        let is_on = |block: Block| block.followed_channel().is_some_and(|channel| self.on.contains(channel));
        let mut chunk = stored.with_palette(|block| if is_on(block) { block.activated() } else { block });
        for pos in self.pressed.iter().filter(|pos| stored.get(pos.local()).is_switch()) {
            chunk.set(pos.local(), stored.get(pos.local()).activated());
        }
        chunk
    }
}

/// What a stored chunk remembers of the signals that were laid over it.
#[derive(Debug, Default)]
pub(super) struct SignalCache {
    /// The channels that the blocks of its palette follow.
    followed: OnceLock<Channels>,
    latest: Mutex<Option<(Signals, Arc<Chunk>)>>,
}

impl World {
    pub(crate) fn signals(&self) -> &Signals {
        &self.signals
    }

    /// Lays other signals over the blocks. Each block that this changes must be in one of the `changed` boxes.
    pub(crate) fn set_signals(&mut self, signals: Signals, changed: &[BlockBox]) {
        self.signals = signals.into();
        if !changed.is_empty() {
            self.revisions.note_edit(changed.iter().flat_map(|region| region.by_chunk()).map(|(pos, _)| pos));
        }
    }

    /// Lets the water know that signals have swung the doors in some boxes.
    pub(crate) fn note_swings(&mut self, doors: &[BlockBox]) {
        if !doors.is_empty() && !self.water.is_unused() {
            self.change_water(|water, world| water.follow_blocks(doors, world));
        }
    }
}
