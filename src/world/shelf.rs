//! The chunks that a world has saved, fetched as they are needed and dropped again when far away.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Block, Chunk};
use crate::math::ChunkPos;

/// Where saved chunks are kept.
pub(crate) trait Archive: Send + Sync {
    /// The chunk that is saved at a place, if one is, or else why it cannot be read.
    fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, &'static str>;
}

pub(crate) struct Shelf {
    archive: Arc<dyn Archive>,
    /// What the archive has said, including where it has nothing.
    known: Mutex<FxHashMap<ChunkPos, Option<Arc<Chunk>>>>,
    /// The first chunk that could not be read.
    damage: Mutex<Option<String>>,
}

impl Shelf {
    pub fn new(archive: Arc<dyn Archive>) -> Self {
        Self { archive, known: Mutex::default(), damage: Mutex::default() }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        if let Some(chunk) = locked(&self.known).get(&pos) {
            return chunk.clone();
        }
        let chunk = self.archive.chunk(pos);
        // One that was edited after it was found damaged is saved with its stand-in blocks.
        let earlier = chunk.iter().flatten().any(Chunk::is_damaged).then_some("they were lost earlier");
        if let Some(why) = chunk.as_ref().err().copied().or(earlier) {
            let (min, max) = (pos.blocks().min(), pos.blocks().max());
            locked(&self.damage)
                .get_or_insert(format!("the saved blocks from {min} to {max} are damaged ({why})"));
        }
        let chunk = chunk.unwrap_or(Some(Chunk::filled(Block::DAMAGED)));
        // A save may have put a newer one here meanwhile, and that stays.
        locked(&self.known).entry(pos).or_insert(chunk.map(Arc::new)).clone()
    }

    /// Notes that the archive now has these.
    pub(super) fn restock(&self, chunks: &FxHashMap<ChunkPos, Arc<Chunk>>) {
        locked(&self.known).extend(chunks.iter().map(|(&pos, chunk)| (pos, Some(Arc::clone(chunk)))));
    }

    pub(super) fn keep_only(&self, keep: impl Fn(ChunkPos) -> bool) {
        locked(&self.known).retain(|&pos, _| keep(pos));
    }

    pub(super) fn loaded(&self) -> usize {
        locked(&self.known).values().flatten().count()
    }

    pub(super) fn damage(&self) -> Option<String> {
        locked(&self.damage).clone()
    }
}

/// Nothing here is left half done by a panic, so poison is ignored.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
