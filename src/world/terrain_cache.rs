//! A cache of generated chunks, which the simulation and the worker threads share.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Block, Chunk, MOST_KEPT, Terrain, locked};
use crate::math::ChunkPos;

/// The terrain, without any edits. The first thread that needs a chunk generates it. Every thread would generate the
/// same blocks, so no result depends on which was first.
pub(crate) struct TerrainCache {
    pub terrain: Arc<Terrain>,
    air: Arc<Chunk>,
    stone: Arc<Chunk>,
    generated: Mutex<FxHashMap<ChunkPos, Arc<Chunk>>>,
}

impl TerrainCache {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let [air, stone] = [Block::AIR, Block::STONE].map(|block| Arc::new(Chunk::filled(block)));
        Self { terrain, air, stone, generated: Mutex::default() }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        if let Some(block) = self.terrain.plain(pos) {
            return Arc::clone(if block == Block::AIR { &self.air } else { &self.stone });
        }
        if let Some(chunk) = locked(&self.generated).get(&pos) {
            return Arc::clone(chunk);
        }
        // The lock is not held while generating. Two threads may do the same work, but neither waits for the other.
        let chunks = self.terrain.generate(pos);
        let mut generated = locked(&self.generated);
        if generated.len() >= MOST_KEPT {
            generated.clear();
        }
        for (pos, chunk) in chunks {
            generated.entry(pos).or_insert_with(|| Arc::new(chunk));
        }
        Arc::clone(&generated[&pos])
    }

    pub fn keep_only(&self, keep: impl Fn(ChunkPos) -> bool) {
        locked(&self.generated).retain(|&pos, _| keep(pos));
    }

    pub fn loaded(&self) -> usize {
        locked(&self.generated).len()
    }

    pub fn bytes(&self) -> usize {
        locked(&self.generated).values().map(|chunk| chunk.bytes()).sum()
    }
}
