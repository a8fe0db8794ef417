//! The result of an edit to a chunk, in the form that the world, the undo history and a save all share.
//!
//! One edit can touch a quarter of a million chunks. So versions are kept compressed, and each carries all that is
//! needed to hash it, save it and undo it without generating its terrain again.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::chunk::CompressedChunk;
use super::{Block, Chunk, MOST_KEPT, Wiring, locked};
use crate::math::ChunkPos;

/// The blocks of one chunk at one time. The default is the chunk as the terrain makes it. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChunkVersion(Option<Arc<EditedChunk>>);

#[derive(Debug)]
struct EditedChunk {
    blocks: CompressedChunk,
    digest: u64,
    terrain_digest: u64,
    has_dispenser: bool,
    has_taps: bool,
    wiring: Wiring,
}

impl ChunkVersion {
    pub(super) fn new(pos: ChunkPos, chunk: &Chunk, terrain_digest: u64) -> Self {
        let digest = chunk.digest(pos);
        Self((digest != terrain_digest).then(|| {
            let has_dispenser = chunk.find(Block::DISPENSER).next().is_some();
            let wiring = Wiring::of_chunk(pos, chunk);
            Arc::new(EditedChunk {
                blocks: chunk.compressed(),
                digest,
                terrain_digest,
                has_dispenser,
                has_taps: chunk.may_hold(Block::is_tap),
                wiring,
            })
        }))
    }

    /// The edited blocks, or none if they match the terrain.
    pub fn blocks(&self) -> Option<&CompressedChunk> {
        self.0.as_ref().map(|edited| &edited.blocks)
    }

    /// The digest of the terrain in the chunk's place. Only an edited version knows it.
    pub(super) fn terrain_digest(&self) -> Option<u64> {
        self.0.as_ref().map(|edited| edited.terrain_digest)
    }

    /// What the version adds to the world's digest. Two versions of one chunk have the same blocks if they agree in
    /// this.
    pub(super) fn difference(&self) -> u64 {
        self.0.as_ref().map_or(0, |edited| edited.digest.wrapping_sub(edited.terrain_digest))
    }

    pub(super) fn has_dispenser(&self) -> bool {
        self.0.as_ref().is_some_and(|edited| edited.has_dispenser)
    }

    /// Whether it may have a spout or a drain.
    pub(super) fn has_taps(&self) -> bool {
        self.0.as_ref().is_some_and(|edited| edited.has_taps)
    }

    /// Its wiring, or none if it has no circuit.
    pub(super) fn wiring(&self) -> Option<&Wiring> {
        self.0.as_ref().map(|edited| &edited.wiring).filter(|wiring| !wiring.circuits().is_empty())
    }

    /// The memory that it holds, in bytes.
    pub(super) fn bytes(&self) -> usize {
        self.blocks().map_or(0, |blocks| size_of::<EditedChunk>() + blocks.bytes())
    }
}

/// A cache of decompressed versions. Each is recognised by its [`ChunkVersion::difference`].
#[derive(Default)]
pub(super) struct DecompressedCache(Mutex<FxHashMap<ChunkPos, (u64, Arc<Chunk>)>>);

impl DecompressedCache {
    /// The blocks of a version, or none if they match the terrain.
    pub fn chunk(&self, pos: ChunkPos, version: &ChunkVersion) -> Option<Arc<Chunk>> {
        let (blocks, mut kept) = (version.blocks()?, locked(&self.0));
        if let Some((_, chunk)) = kept.get(&pos).filter(|(known, _)| *known == version.difference()) {
            return Some(Arc::clone(chunk));
        }
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        let chunk = Arc::new(blocks.decompressed());
        kept.insert(pos, (version.difference(), Arc::clone(&chunk)));
        Some(chunk)
    }

    /// Removes and returns the cached chunks that match any of these versions.
    pub fn take(&self, versions: &FxHashMap<ChunkPos, ChunkVersion>) -> Vec<(ChunkPos, Arc<Chunk>)> {
        let is_wanted = |pos: &ChunkPos, (known, _): &mut (u64, _)| {
            versions.get(pos).is_some_and(|version| version.difference() == *known)
        };
        locked(&self.0).extract_if(is_wanted).map(|(pos, (_, chunk))| (pos, chunk)).collect()
    }

    pub fn keep_only(&self, keep: impl Fn(ChunkPos) -> bool) {
        locked(&self.0).retain(|&pos, _| keep(pos));
    }

    pub fn bytes(&self) -> usize {
        locked(&self.0).values().map(|(_, chunk)| chunk.bytes()).sum()
    }
}
