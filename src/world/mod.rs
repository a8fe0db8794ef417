//! The blocks: generated terrain with the edits laid over it, and the questions asked of them.

mod block;
mod chunk;
mod edit;
mod figure;
mod land;
mod light;
mod masks;
mod material;
mod model;
mod ray;
mod reader;
mod shelf;
mod state;
mod sweep;
mod terrain;
mod vicinity;
mod wedge;

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use block::Block;
pub(crate) use block::Finish;
pub(crate) use chunk::Chunk;
pub(crate) use edit::{Draft, Patch};
pub use figure::Figure;
use land::Land;
pub use light::Light;
pub(crate) use light::{ChunkLight, chunks_lit_by};
pub(crate) use masks::{Masks, Rows, Sort};
pub(crate) use material::{Line, PLAIN, WIND_REACH};
pub(crate) use model::EDIT_LIMIT;
pub use model::{Model, ModelLimit};
pub use ray::RayHit;
pub(crate) use reader::Reader;
pub(crate) use shelf::{Archive, Shelf, locked};
pub use state::Property;
pub(crate) use state::parse_colour;
use terrain::Terrain;
pub(crate) use terrain::{GENERATOR, Landform};
pub(crate) use vicinity::{Vicinity, column_blocks};
pub(crate) use wedge::Wedge;

use crate::math::{Aabb, BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

/// Where blocks exist. Outside it there is only air.
pub const WORLD: BlockBox =
    BlockBox::new(BlockPos::new(-1_000_000, -256, -1_000_000), BlockPos::new(1_000_000, 511, 1_000_000));

/// Whatever sinks below this height has fallen out of the world, m.
pub(crate) const ABYSS: f64 = WORLD.min().0.y as f64 - 32.0;

/// Generated and saved chunks farther than this from the player, horizontally, are dropped, m.
const KEEP_DISTANCE: f64 = 384.0;

/// All the blocks. Any of them can be read at any time: a missing chunk is generated on the spot.
///
/// A clone is a cheap snapshot: chunks are shared until one side edits them.
#[derive(Clone)]
pub struct World {
    land: Arc<Land>,
    /// The edits that have been saved, and their part of [`Self::digest`].
    shelf: Option<Arc<Shelf>>,
    saved_digest: u64,
    unsaved: FxHashMap<ChunkPos, Arc<Chunk>>,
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
            shelf: None,
            saved_digest: 0,
            unsaved: FxHashMap::default(),
            revision: 0,
        }
    }

    /// The block at a place.
    pub fn block(&self, pos: BlockPos) -> Block {
        self.chunk(pos.chunk()).get(pos.local())
    }

    /// The light at a place. It is worked out afresh for the whole chunk, so this is not for every frame.
    pub fn light(&self, pos: BlockPos) -> Light {
        // Far enough outside the world, every cell is lit alike.
        let outskirts = WORLD.grown(CHUNK_SIZE);
        let pos = BlockPos(pos.0.clamp(outskirts.min().0, outskirts.max().0));
        let chunk = pos.chunk();
        ChunkLight::new(&Vicinity::new(self, chunk.0.xz()), chunk.0.y).at(pos.local())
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
        self.land.loaded() + self.shelf.as_ref().map_or(0, |shelf| shelf.loaded()) + self.unsaved.len()
    }

    /// The memory that generated chunks and unsaved edits hold.
    pub(crate) fn bytes(&self) -> usize {
        self.land.bytes() + self.unsaved.values().map(|chunk| chunk.bytes()).sum::<usize>()
    }

    /// Whether nobody has edited a chunk.
    pub(crate) fn is_untouched(&self, pos: ChunkPos) -> bool {
        !self.unsaved.contains_key(&pos) && self.shelf.as_ref().is_none_or(|shelf| shelf.chunk(pos).is_none())
    }

    /// For many reads close together.
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    pub(crate) fn chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        self.unsaved.get(&pos).map_or_else(|| self.saved_chunk(pos), Arc::clone)
    }

    /// Each block in a box other than air, a chunk at a time.
    pub(crate) fn blocks_in(&self, region: BlockBox) -> impl Iterator<Item = (BlockPos, Block)> {
        let parts = region.by_chunk().map(|(pos, part)| (self.chunk(pos), part));
        let parts = parts.filter(|(chunk, _)| chunk.uniform() != Some(Block::AIR));
        parts
            .flat_map(|(chunk, part)| part.iter().map(move |pos| (pos, chunk.get(pos.local()))))
            .filter(|&(_, block)| block != Block::AIR)
    }

    /// A snapshot that is right for a box and the blocks that touch it, to hand to a worker.
    pub(crate) fn excerpt(&self, region: BlockBox) -> Self {
        let near = region.grown(1).by_chunk();
        let unsaved = near.filter_map(|(pos, _)| Some((pos, Arc::clone(self.unsaved.get(&pos)?)))).collect();
        Self { land: Arc::clone(&self.land), shelf: self.shelf.clone(), unsaved, ..*self }
    }

    /// Drops the chunks that are far from a point, but for edits that are not saved yet.
    pub(crate) fn unload_far_from(&self, point: DVec3) {
        let is_near =
            |pos: ChunkPos| pos.blocks().bounds().nearest(point).xz().distance(point.xz()) < KEEP_DISTANCE;
        self.land.keep_only(is_near);
        self.shelf.iter().for_each(|shelf| shelf.keep_only(is_near));
    }

    fn saved_chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        self.shelf.as_ref().and_then(|shelf| shelf.chunk(pos)).unwrap_or_else(|| self.land.chunk(pos))
    }
}

/// Saving.
impl World {
    /// A world whose edits are on a shelf.
    pub(crate) fn reopened(landform: Landform, seed: u64, shelf: Arc<Shelf>, digest: u64) -> Self {
        Self { shelf: Some(shelf), saved_digest: digest, ..Self::new(landform, seed) }
    }

    pub(crate) fn origins(&self) -> (Landform, u64) {
        (self.land.terrain.landform, self.land.terrain.seed)
    }

    pub(crate) fn shelf(&self) -> Option<&Arc<Shelf>> {
        self.shelf.as_ref()
    }

    /// Each chunk that has been edited since the last save; none if it is as the terrain made it.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = (ChunkPos, Option<&Chunk>)> {
        self.unsaved.iter().map(|(&pos, chunk)| (pos, (*chunk != self.land.chunk(pos)).then_some(&**chunk)))
    }

    /// Notes that a snapshot of it, with this digest, is now on a shelf.
    pub(crate) fn note_saved(&mut self, snapshot: &Self, shelf: Arc<Shelf>, digest: u64) {
        shelf.restock(&snapshot.unsaved);
        self.unsaved
            .retain(|pos, chunk| snapshot.unsaved.get(pos).is_none_or(|saved| !Arc::ptr_eq(saved, chunk)));
        (self.shelf, self.saved_digest) = (Some(shelf), digest);
    }

    /// What is wrong with the first saved chunk that could not be read. Such a chunk is all [`Block::DAMAGED`].
    pub(crate) fn damage(&self) -> Option<String> {
        self.shelf.as_ref()?.damage()
    }

    /// A digest of how the blocks differ from the terrain. It is a sum over the chunks of what each edit changed,
    /// so chunks that are only on the shelf need not be read.
    pub(crate) fn digest(&self) -> u64 {
        let digest = |pos: ChunkPos, chunk: &Chunk| {
            let indices: Vec<u16> = chunk.blocks().map(Block::index).collect();
            xxh3_64_with_seed(bytemuck::cast_slice(&indices), xxh3_64(bytemuck::bytes_of(&pos.0)))
        };
        let change = |(&pos, chunk): (&ChunkPos, &Arc<Chunk>)| {
            digest(pos, chunk).wrapping_sub(digest(pos, &self.saved_chunk(pos)))
        };
        self.unsaved.iter().map(change).fold(self.saved_digest, u64::wrapping_add)
    }
}

/// For the state hash.
impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.origins(), self.digest()).serialize(serializer)
    }
}

impl Reader<'_> {
    /// See [`World::floor_height`]. Empty chunks are skipped whole.
    pub fn floor_height(&mut self, point: DVec3) -> Option<f64> {
        let own = BlockPos::containing(point);
        if let Some(height) = Wedge::of(own, self.block(own))
            .map(|wedge| wedge.top_at(point))
            .filter(|&height| height <= point.y + Aabb::FLUSH)
        {
            return Some(height);
        }
        let mut at = BlockPos::containing(point + DVec3::Y * (Aabb::FLUSH - 1.0));
        at.0.y = at.0.y.min(WORLD.max().0.y);
        while WORLD.contains(at) {
            let chunk = self.chunk(at.chunk());
            let block = chunk.get(at.local());
            if block.is_solid() {
                return Some(Wedge::of(at, block).map_or(f64::from(at.0.y + 1), |wedge| wedge.top_at(point)));
            }
            let skipped = if chunk.uniform().is_some() { at.local().y } else { 0 };
            at = at.offset(IVec3::NEG_Y * (skipped + 1));
        }
        None
    }
}
