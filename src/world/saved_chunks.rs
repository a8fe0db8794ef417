//! A cache of the chunks that a world has saved. This is where the simulation reads a file: a chunk is fetched from its
//! store when it is first needed, and dropped again when it is far away.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Block, Chunk, locked};
use crate::math::ChunkPos;

/// A place where chunks are stored, such as a world file.
pub(crate) trait ChunkStore: Send + Sync {
    /// Reads the chunk at a position. It returns none if there is no such chunk, and an error says why it cannot be
    /// read.
    fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, &'static str>;
}

pub(crate) struct SavedChunks {
    store: Arc<dyn ChunkStore>,
    known: Mutex<LoadedChunks>,
    /// What is wrong with the first chunk that could not be read.
    damage: Mutex<Option<String>>,
}

#[derive(Default)]
struct LoadedChunks {
    /// What the store has returned for each position, including those at which it has no chunk.
    chunks: FxHashMap<ChunkPos, Option<Arc<Chunk>>>,
    /// Counts the saves. A chunk that was being read during a save may be out of date, so it is not cached.
    saves: u64,
}

impl SavedChunks {
    pub fn new(store: Arc<dyn ChunkStore>) -> Self {
        Self { store, known: Mutex::default(), damage: Mutex::default() }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let saves = match &*locked(&self.known) {
            LoadedChunks { chunks, .. } if let Some(chunk) = chunks.get(&pos) => return chunk.clone(),
            known => known.saves,
        };
        let (chunk, mut known) = (self.read(pos), locked(&self.known));
        if known.saves == saves { known.chunks.entry(pos).or_insert(chunk).clone() } else { chunk }
    }

    /// Like [`Self::chunk`], but does not add the chunk to the cache.
    pub(super) fn peek(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let known = locked(&self.known).chunks.get(&pos).cloned();
        known.unwrap_or_else(|| self.read(pos))
    }

    fn read(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let chunk = self.store.chunk(pos);
        // A damaged chunk that was then edited has been saved with its stand-in blocks.
        let earlier = chunk.iter().flatten().any(Chunk::is_damaged).then_some("they were lost earlier");
        if let Some(why) = chunk.as_ref().err().copied().or(earlier) {
            let (min, max) = (pos.blocks().min(), pos.blocks().max());
            locked(&self.damage)
                .get_or_insert(format!("the saved blocks from {min} to {max} are damaged ({why})"));
        }
        chunk.unwrap_or(Some(Chunk::filled(Block::DAMAGED))).map(Arc::new)
    }

    /// Forgets the chunks that a save has replaced, and caches those of the new ones that are `at_hand`.
    pub(super) fn note_save(
        &self,
        is_replaced: impl Fn(ChunkPos) -> bool,
        at_hand: Vec<(ChunkPos, Arc<Chunk>)>,
    ) {
        let mut known = locked(&self.known);
        known.saves += 1;
        known.chunks.retain(|&pos, _| !is_replaced(pos));
        known.chunks.extend(at_hand.into_iter().map(|(pos, chunk)| (pos, Some(chunk))));
    }

    pub(super) fn keep_only(&self, keep: impl Fn(ChunkPos) -> bool) {
        locked(&self.known).chunks.retain(|&pos, _| keep(pos));
    }

    pub(super) fn loaded(&self) -> usize {
        locked(&self.known).chunks.values().flatten().count()
    }

    pub(super) fn damage(&self) -> Option<String> {
        locked(&self.damage).clone()
    }
}
