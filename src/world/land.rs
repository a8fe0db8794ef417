//! Generated chunks, kept for reuse and shared between the simulation and worker threads.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Block, Chunk, Terrain, locked};
use crate::math::ChunkPos;

/// Play needs far fewer chunks than this. A survey of a vast box, or a very long ray, must not keep all that it reads.
const MOST_KEPT: usize = 16_384;

/// The untouched world. Whoever first needs a chunk generates it, so no result depends on who was first.
pub(crate) struct Land {
    pub terrain: Terrain,
    air: Arc<Chunk>,
    stone: Arc<Chunk>,
    generated: Mutex<FxHashMap<ChunkPos, Arc<Chunk>>>,
}

impl Land {
    pub fn new(terrain: Terrain) -> Self {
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
        // Generated with the lock released: two threads may do the same work, but none waits for another.
        let (chunks, mut generated) = (self.terrain.generate(pos), locked(&self.generated));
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
