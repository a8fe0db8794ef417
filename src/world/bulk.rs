//! Works through many columns of chunks on all cores, without filling memory with them.

use std::sync::Arc;

use glam::IVec2;

use super::{Chunk, TerrainCache, WORLD, Wetting, World, column_blocks};
use crate::math::{BlockBox, ChunkPos};
use crate::task::{Stopped, Task};

/// The most columns of land that one command may generate. In hills, that many take one core a few minutes.
const LAND_LIMIT: usize = 250_000;
/// A command over at most this many columns leaves its terrain in the cache, since the next tick or command is likely
/// to need it. A larger command would crowd out the terrain round the player.
const KEPT_COLUMNS: usize = 256;

/// The error for a box that covers too much land. It holds the number of columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "that would generate {0} columns of land, each 32 blocks square, and the limit for one command is {LAND_LIMIT}"
)]
pub(crate) struct LandLimit(usize);

/// Reads chunks that are needed only once, without adding saved or edited chunks to the world's caches. It gives
/// them as they are stored, without the world's signals or its flowed water.
pub(super) struct BulkReader<'w> {
    pub world: &'w World,
    /// For a vast command, a cache of its own, so that its terrain stays out of the world's cache too.
    scratch: Option<TerrainCache>,
}

impl<'w> BulkReader<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, scratch: None }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        let edited = match self.world.unsaved.get(&pos) {
            Some(version) => version.blocks().map(|blocks| Arc::new(blocks.decompressed())),
            None => self.world.saved_chunks.as_ref().and_then(|saved_chunks| saved_chunks.peek(pos)),
        };
        edited.unwrap_or_else(|| self.terrain(pos))
    }

    /// A chunk as it was before any edit.
    pub fn terrain(&self, pos: ChunkPos) -> Arc<Chunk> {
        self.scratch.as_ref().unwrap_or(&self.world.terrain_cache).chunk(pos)
    }
}

impl World {
    /// Refuses a box whose terrain would take too long to generate. An edit or a copy within its own limit always
    /// passes.
    pub(crate) fn check_land(&self, region: BlockBox) -> Result<(), LandLimit> {
        let generated = self.terrain_cache.terrain.generated().and_then(|band| region.intersection(band));
        match generated.map_or(0, |generated| generated.columns().len()) {
            ..=LAND_LIMIT => Ok(()),
            columns => Err(LandLimit(columns)),
        }
    }

    /// Runs `work` on the box of each column, as one step of a task, and returns the results in order.
    pub(super) fn by_column<T: Send>(
        &self,
        task: &Task,
        phase: &'static str,
        columns: impl ExactSizeIterator<Item = IVec2>,
        work: impl Fn(BulkReader, BlockBox) -> T + Sync,
    ) -> impl Iterator<Item = Result<T, Stopped>> {
        let is_vast = columns.len() > KEPT_COLUMNS;
        task.in_parallel(phase, columns, move |column| {
            let scratch = is_vast.then(|| TerrainCache::new(Arc::clone(&self.terrain_cache.terrain)));
            work(BulkReader { world: self, scratch }, column_blocks(column))
        })
    }

    /// Calls `look` on each chunk that a box reaches, with the part of the box that lies in it. It returns what was
    /// found, column by column. With no `wetting`, the chunks have their water where it was put and not where it is.
    pub(super) fn scan<T: Send>(
        &self,
        task: &Task,
        phase: &'static str,
        region: BlockBox,
        wetting: Option<Wetting>,
        look: impl Fn(&Chunk, BlockBox) -> Option<T> + Copy + Sync,
    ) -> impl Iterator<Item = Result<Vec<T>, Stopped>> {
        region.intersection(WORLD).into_iter().flat_map(move |region| {
            self.by_column(task, phase, region.columns(), move |chunks, column| {
                let parts = region.intersection(column).into_iter().flat_map(BlockBox::by_chunk);
                let read = |pos: ChunkPos| match wetting {
                    Some(wetting) => self.water.wetted(pos, chunks.chunk(pos), wetting),
                    None => chunks.chunk(pos),
                };
                parts.filter_map(|(pos, part)| look(&read(pos), part)).collect()
            })
        })
    }
}
