//! The chunks that a world has saved, fetched a column at a time and dropped again when far away.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Block, Chunk};
use crate::math::ChunkPos;

/// Where saved chunks are kept.
pub(crate) trait Archive: Send + Sync {
    /// The saved chunks at one x and z, or for each that cannot be read, why.
    fn column(&self, column: IVec2) -> Vec<(ChunkPos, Result<Chunk, String>)>;
}

type Column = Vec<(ChunkPos, Arc<Chunk>)>;

pub(crate) struct Shelf {
    archive: Arc<dyn Archive>,
    columns: Mutex<FxHashMap<IVec2, Column>>,
    /// Held while a column is fetched, so that an old version cannot arrive after a save has put in a new one.
    fetching: Mutex<()>,
    /// The first chunk that could not be read.
    damage: Mutex<Option<String>>,
}

impl Shelf {
    pub fn new(archive: Arc<dyn Archive>) -> Self {
        Self { archive, columns: Mutex::default(), fetching: Mutex::default(), damage: Mutex::default() }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let find =
            |column: &Column| column.iter().find(|(at, _)| *at == pos).map(|(_, chunk)| Arc::clone(chunk));
        if let Some(column) = locked(&self.columns).get(&pos.0.xz()) {
            return find(column);
        }
        let _fetching = locked(&self.fetching);
        let readable = |(pos, chunk): (ChunkPos, Result<Chunk, String>)| {
            let chunk = chunk.unwrap_or_else(|why| {
                let blocks = pos.blocks();
                locked(&self.damage).get_or_insert(format!(
                    "the saved blocks from {} to {} are damaged ({why})",
                    blocks.min(),
                    blocks.max()
                ));
                Chunk::filled(Block::DAMAGED)
            });
            (pos, Arc::new(chunk))
        };
        let column: Column = self.archive.column(pos.0.xz()).into_iter().map(readable).collect();
        find(locked(&self.columns).entry(pos.0.xz()).or_insert(column))
    }

    /// Notes that the archive now has these.
    pub(super) fn restock<'c>(&self, chunks: impl Iterator<Item = (&'c ChunkPos, &'c Arc<Chunk>)>) {
        let (_fetching, mut columns) = (locked(&self.fetching), locked(&self.columns));
        for (&pos, chunk) in chunks {
            if let Some(column) = columns.get_mut(&pos.0.xz()) {
                column.retain(|&(at, _)| at != pos);
                column.push((pos, Arc::clone(chunk)));
            }
        }
    }

    pub(super) fn keep_only(&self, keep: impl Fn(ChunkPos) -> bool) {
        locked(&self.columns).retain(|column, _| keep(ChunkPos(column.extend(0).xzy())));
    }

    pub(super) fn loaded(&self) -> usize {
        locked(&self.columns).values().map(Vec::len).sum()
    }

    pub(super) fn damage(&self) -> Option<String> {
        locked(&self.damage).clone()
    }
}

/// Nothing here is left half done by a panic, so poison is ignored.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
