//! Takes the blocks back to an earlier time.
//!
//! An old clone of a [`World`] cannot do that by itself. It shares the store of saved chunks with the live world, so
//! after a save it sees later edits. Whoever wants to go back keeps the chunks that edits replace, and lays them over
//! the live world's chunks as unsaved edits. The next save then writes them like any others, even if an earlier save
//! is still under way.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ChunkVersion, Patch, World};
use crate::math::{ChunkPos, hash_map_bytes};

/// Each chunk that has been edited since some time, as it was at that time.
#[derive(Clone, Default)]
pub(crate) struct EarlierChunks {
    versions: FxHashMap<ChunkPos, ChunkVersion>,
    /// The memory of those versions.
    version_bytes: usize,
}

impl EarlierChunks {
    /// Takes note of a patch that has just been swapped into the world.
    pub fn note_edit(&mut self, patch: &Patch) {
        for (pos, version) in patch.replaced() {
            self.versions.entry(pos).or_insert_with(|| {
                self.version_bytes += version.bytes();
                version.clone()
            });
        }
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        hash_map_bytes(&self.versions) + self.version_bytes
    }
}

impl World {
    /// Lets go of the edited chunks, and keeps all else. No block may be read until [`Self::take_chunks_from`] has
    /// given it chunks again.
    pub(crate) fn drop_chunks(&mut self) {
        (self.unsaved, self.saved_chunks) = (Arc::default(), None);
    }

    /// Gives a world of an earlier time its chunks again. They are those of the present, except for what has been
    /// edited since. `edits` must cover that whole stretch of time, from its end back to its start.
    pub(crate) fn take_chunks_from<'e>(
        &mut self,
        present: &Self,
        edits: impl Iterator<Item = &'e EarlierChunks>,
    ) {
        (self.unsaved, self.saved_chunks) = (Arc::clone(&present.unsaved), present.saved_chunks.clone());
        for EarlierChunks { versions, .. } in edits.filter(|edits| !edits.versions.is_empty()) {
            Arc::make_mut(&mut self.unsaved).extend(versions.iter().map(|(&pos, it)| (pos, it.clone())));
        }
    }

    /// The memory that it does not share with another world of the same game, in bytes. The chunks themselves are left
    /// out, since the patches and the [`EarlierChunks`] that they came from count them.
    pub(crate) fn bytes_beyond(&self, other: &Self) -> usize {
        let unsaved =
            if Arc::ptr_eq(&self.unsaved, &other.unsaved) { 0 } else { hash_map_bytes(&self.unsaved) };
        let water = self.water_bytes_beyond(other) + self.water.view_bytes_beyond(&other.water);
        unsaved + water + self.revisions.bytes_beyond(&other.revisions)
    }
}
