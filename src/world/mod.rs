//! The blocks: generated terrain with the edits laid over it, and the questions asked of them.

mod block;
mod chunk;
mod land;
mod ray;
mod reader;
mod sweep;
mod terrain;

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

pub use block::Block;
pub(crate) use block::Finish;
pub(crate) use chunk::Chunk;
use land::Land;
pub use ray::RayHit;
pub(crate) use reader::Reader;
pub(crate) use terrain::Landform;
use terrain::Terrain;

use crate::math::{Aabb, BlockBox, BlockPos, ChunkPos};

/// Where blocks exist. Outside it there is only air.
pub const WORLD: BlockBox =
    BlockBox::new(BlockPos::new(-1_000_000, -256, -1_000_000), BlockPos::new(1_000_000, 511, 1_000_000));

/// Whatever sinks below this height has fallen out of the world, m.
pub(crate) const ABYSS: f64 = WORLD.min().0.y as f64 - 32.0;

/// Generated chunks farther than this from the player, horizontally, are dropped, m.
const KEEP_DISTANCE: f64 = 384.0;

/// All the blocks. Any of them can be read at any time: a missing chunk is generated on the spot.
///
/// A clone is a cheap snapshot: chunks are shared until one side edits them.
#[derive(Clone)]
pub struct World {
    land: Arc<Land>,
    edited: FxHashMap<ChunkPos, Arc<Chunk>>,
    /// Counts the edits, so that what has been learnt of the blocks can tell when it is out of date.
    revision: u64,
}

/// What a box of blocks holds besides air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The number of blocks that are not air.
    pub count: u64,
    /// The smallest box round them.
    pub extent: Option<BlockBox>,
}

impl World {
    pub(crate) fn new(landform: Landform, seed: u64) -> Self {
        Self {
            land: Arc::new(Land::new(Terrain::new(landform, seed))),
            edited: FxHashMap::default(),
            revision: 0,
        }
    }

    /// The block at a place.
    pub fn block(&self, pos: BlockPos) -> Block {
        self.chunk(pos.chunk()).get(pos.local())
    }

    /// The top of the highest solid block in the point's column whose top is at or below the point.
    pub fn floor_height(&self, point: DVec3) -> Option<f64> {
        self.reader().floor_height(point)
    }

    /// The first block other than air that a ray enters within `reach` metres.
    /// A ray that starts in water passes through water.
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<RayHit> {
        let mut blocks = self.reader();
        let medium = blocks.block(BlockPos::containing(origin));
        blocks.cast_ray(origin, direction, reach, |block| {
            block.is_solid() || (block != Block::AIR && block != medium)
        })
    }

    /// Counts the blocks in a box.
    pub fn survey(&self, region: BlockBox) -> Survey {
        let mut survey = Survey::default();
        let mut add = |blocks: BlockBox| {
            survey.count += blocks.volume();
            survey.extent = Some(survey.extent.map_or(blocks, |extent| extent.union(blocks)));
        };
        for (pos, part) in region.intersection(WORLD).into_iter().flat_map(BlockBox::by_chunk) {
            let chunk = self.chunk(pos);
            match chunk.uniform() {
                Some(Block::AIR) => {}
                Some(_) => add(part),
                None => {
                    part.iter().filter(|at| chunk.get(at.local()) != Block::AIR).for_each(|at| add(at.into()))
                }
            }
        }
        survey
    }

    /// The number of chunks in memory, generated and edited.
    pub fn loaded_chunks(&self) -> usize {
        self.land.loaded() + self.edited.len()
    }

    /// For many reads close together.
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    pub(crate) fn chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        self.edited.get(&pos).map_or_else(|| self.land.chunk(pos), Arc::clone)
    }

    /// A snapshot that is right for a box and the blocks that touch it, to hand to a worker.
    pub(crate) fn excerpt(&self, region: BlockBox) -> Self {
        let near = region.grown(1).by_chunk();
        let edited = near.filter_map(|(pos, _)| Some((pos, Arc::clone(self.edited.get(&pos)?))));
        Self { land: Arc::clone(&self.land), edited: edited.collect(), revision: self.revision }
    }

    /// Fills a box that lies within [`WORLD`].
    pub(crate) fn fill(&mut self, region: BlockBox, block: Block) {
        self.revision += 1;
        for (pos, part) in region.by_chunk() {
            let chunk = self.edited.entry(pos).or_insert_with(|| self.land.chunk(pos));
            if chunk.uniform() != Some(block) {
                Arc::make_mut(chunk).fill(part, block);
            }
        }
    }

    /// Drops the generated chunks that are far from a point. Edits stay.
    pub(crate) fn unload_far_from(&self, point: DVec3) {
        self.land
            .keep_only(|pos| pos.blocks().bounds().nearest(point).xz().distance(point.xz()) < KEEP_DISTANCE);
    }
}

/// For the state hash: the terrain, and a digest of each chunk that differs from it.
impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digest = |chunk: &Chunk| {
            xxh3_64(&chunk.blocks().flat_map(|block| block.index().to_le_bytes()).collect::<Vec<u8>>())
        };
        let mut changed: Vec<([i32; 3], u64)> = (self.edited.iter())
            .filter(|&(&pos, chunk)| *chunk != self.land.chunk(pos))
            .map(|(pos, chunk)| (pos.0.to_array(), digest(chunk)))
            .collect();
        changed.sort_unstable();
        (&self.land.terrain, changed).serialize(serializer)
    }
}

impl Reader<'_> {
    /// See [`World::floor_height`]. Empty chunks are skipped whole.
    pub fn floor_height(&mut self, point: DVec3) -> Option<f64> {
        let mut at = BlockPos::containing(point + DVec3::Y * (Aabb::FLUSH - 1.0));
        at.0.y = at.0.y.min(WORLD.max().0.y);
        while WORLD.contains(at) {
            let chunk = self.chunk(at.chunk());
            if chunk.get(at.local()).is_solid() {
                return Some(f64::from(at.0.y + 1));
            }
            let skipped = if chunk.uniform().is_some() { at.local().y } else { 0 };
            at = at.offset(IVec3::NEG_Y * (skipped + 1));
        }
        None
    }
}
