//! The blocks of the world, which are generated terrain with edits laid over it, and the queries on them.

mod attachment;
mod barriers;
mod belt;
mod block;
mod block_text;
mod bulk;
mod channel;
mod chunk;
mod cohesion;
mod draft;
mod earlier;
mod edit;
mod figure;
mod floor;
mod light;
mod masks;
mod material;
mod model;
mod model_record;
mod neighbourhood;
mod placed_part;
mod properties;
mod ray;
mod reader;
mod revisions;
mod saved_chunks;
mod shape;
mod signals;
mod state;
mod survey;
mod sweep;
mod terrain;
mod terrain_cache;
mod version;
mod water;
mod way_out;
mod wind;
mod wiring;

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

pub(crate) use block::Appearance;
pub use block::Block;
#[cfg(feature = "client")]
pub(crate) use block_text::NAMED_COLOURS;
pub(crate) use block_text::parse_colour;
use bulk::BulkReader;
pub(crate) use bulk::LandLimit;
pub use channel::{Channel, Channels};
pub(crate) use chunk::{Chunk, CompressedChunk};
pub(crate) use cohesion::{Cell, split_by_faces};
pub(crate) use draft::{Draft, Patch};
pub(crate) use earlier::EarlierChunks;
pub(crate) use edit::{Edit, Repeat};
pub use figure::Figure;
pub use light::Light;
pub(crate) use light::{ChunkLight, chunks_lit_by};
pub(crate) use masks::{BitRows, ChunkMasks, MaskKind};
pub(crate) use material::{PLAIN, RaceLine};
pub(crate) use model::{EDIT_LIMIT, SPREAD_LIMIT};
pub use model::{Model, ModelLimit};
pub(crate) use neighbourhood::{Neighbourhood, column_blocks};
pub(crate) use placed_part::PlacedPart;
pub use properties::Property;
pub use ray::RayHit;
pub(crate) use reader::Reader;
use revisions::Revisions;
pub(crate) use saved_chunks::{ChunkStore, SavedChunks};
pub use shape::BlockShape;
#[cfg(feature = "client")]
pub(crate) use shape::creases;
pub(crate) use shape::{
    DIRECTIONS, Finish, Hull, Part, PartFace, Parts, ShapeCache, Silhouette, SlopePlane, StairCorner,
    direction_index,
};
use signals::SignalCache;
pub(crate) use signals::Signals;
pub use survey::Survey;
use terrain::Terrain;
pub(crate) use terrain::{ColumnOutline, GENERATOR, GroundPost, Landform, TreeBox};
use terrain_cache::TerrainCache;
use version::{ChunkVersion, DecompressedCache};
pub(crate) use water::{CURRENT_STEP, MOST_TAPS, MOST_TILES, Water, WaterSample};
use water::{Levels, Wetting};
pub use water::{WaterSurvey, Wetness};
pub(crate) use wind::WIND_REACH;
pub(crate) use wiring::{Circuit, Role, Wiring};

use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};
use crate::task::locked;

/// The box in which blocks exist. Outside it there is only air.
pub const WORLD: BlockBox =
    BlockBox::new(BlockPos::new(-1_000_000, -256, -1_000_000), BlockPos::new(1_000_000, 511, 1_000_000));

/// Whatever sinks below this height, in metres, has fallen out of the world.
pub(crate) const ABYSS: f64 = WORLD.min().0.y as f64 - 32.0;

/// Generated and saved chunks are dropped from memory beyond this horizontal distance from the player, in metres.
const KEEP_DISTANCE: f64 = 384.0;
/// The caches of generated and of decompressed chunks are each emptied at this many. Play needs far fewer, but a very long
/// ray could read any number.
const MOST_KEPT: usize = 16_384;

/// All the blocks. Any of them can be read at any time: a chunk that is not in memory is read from the world's file, if
/// it has been saved there, or else generated on the spot.
///
/// A clone is a cheap snapshot, because chunks are shared until one side edits them.
#[derive(Clone)]
pub struct World {
    terrain_cache: Arc<TerrainCache>,
    /// The edits that have been saved.
    saved_chunks: Option<Arc<SavedChunks>>,
    unsaved: Arc<FxHashMap<ChunkPos, ChunkVersion>>,
    decompressed: Arc<DecompressedCache>,
    /// A digest of how the blocks differ from the terrain. It is a sum over the chunks, so an edit updates it cheaply.
    digest: u64,
    revisions: Revisions,
    signals: Arc<Signals>,
    water: Arc<Water>,
}

impl World {
    pub(crate) fn new(landform: Landform, seed: u64) -> Self {
        Self {
            terrain_cache: Arc::new(TerrainCache::new(Terrain::new(landform, seed).into())),
            saved_chunks: None,
            unsaved: Arc::default(),
            decompressed: Arc::default(),
            digest: 0,
            revisions: Revisions::default(),
            signals: Arc::default(),
            water: Arc::default(),
        }
    }

    /// The block at a place, as it is now: a door whose channel is on is open, a pressed plate is active, and water is
    /// where it has flowed to.
    pub fn block(&self, pos: BlockPos) -> Block {
        self.chunk(pos.chunk()).get(pos.local())
    }

    /// The light at a place. Each call lights a whole chunk, so it is too slow to use in every frame.
    pub fn light(&self, pos: BlockPos) -> Light {
        // Far enough outside the world, every cell is lit alike.
        let outskirts = WORLD.grown(CHUNK_SIZE);
        let pos = BlockPos(pos.0.clamp(outskirts.min().0, outskirts.max().0));
        let chunk = pos.chunk();
        ChunkLight::new(&Neighbourhood::new(self, chunk.0.xz()), chunk.0.y).at(pos.local())
    }

    /// The highest place in the point's column, at or below the point, where a walker would stand. It follows each
    /// block's shape, and is half a block above a fence or a wall.
    pub fn floor_height(&self, point: DVec3) -> Option<f64> {
        self.reader().floor_height(point, Hull::Walker)
    }

    /// The first block other than air that a ray enters within `reach` metres.
    /// It meets each block by its shape, and a plant by its whole cell. A ray that starts in water passes through water.
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<RayHit> {
        let mut blocks = self.reader();
        let medium = blocks.block(BlockPos::containing(origin));
        blocks.cast_ray_at(Hull::Aim, origin, direction, reach, |block| {
            block.is_solid() || block.is_shaped() || (block != Block::AIR && block != medium)
        })
    }

    /// The number of chunks in memory, generated and edited.
    pub fn loaded_chunks(&self) -> usize {
        self.terrain_cache.loaded()
            + self.saved_chunks.as_ref().map_or(0, |saved_chunks| saved_chunks.loaded())
            + self.unsaved.len()
    }

    /// The memory that generated chunks, unsaved edits and flowed water hold, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        self.terrain_cache.bytes()
            + self.decompressed.bytes()
            + self.water.bytes_beyond(&Water::default())
            + self.unsaved.values().map(ChunkVersion::bytes).sum::<usize>()
    }

    /// What generates the land.
    pub(crate) fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain_cache.terrain
    }

    /// The land as it was before any edit.
    fn as_generated(&self) -> Self {
        Self { saved_chunks: None, unsaved: Arc::default(), digest: 0, water: Arc::default(), ..self.clone() }
    }

    /// Whether a chunk has no edit, saved or unsaved.
    pub(crate) fn is_untouched(&self, pos: ChunkPos) -> bool {
        !self.unsaved.contains_key(&pos)
            && self.saved_chunks.as_ref().is_none_or(|saved_chunks| saved_chunks.chunk(pos).is_none())
    }

    /// A reader, which is faster for many reads close together.
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    pub(crate) fn chunk(&self, pos: ChunkPos) -> Arc<Chunk> {
        let edited = match self.unsaved.get(&pos) {
            Some(version) => self.decompressed.chunk(pos, version),
            None => self.saved_chunks.as_ref().and_then(|saved_chunks| saved_chunks.chunk(pos)),
        };
        let dry = edited
            .map_or_else(|| self.terrain_cache.chunk(pos), |stored| self.signals.laid_over(pos, stored));
        self.water.laid_over(pos, dry)
    }

    /// Each block in a box other than air, a chunk at a time.
    pub(crate) fn blocks_in(&self, region: BlockBox) -> impl Iterator<Item = (BlockPos, Block)> {
        let parts = region.by_chunk().map(|(pos, part)| (self.chunk(pos), part));
        let parts = parts.filter(|(chunk, _)| chunk.uniform() != Some(Block::AIR));
        parts
            .flat_map(|(chunk, part)| part.iter().map(move |pos| (pos, chunk.get(pos.local()))))
            .filter(|&(_, block)| block != Block::AIR)
    }

    /// A snapshot for a worker. It has only the unsaved edits of the chunks that a box reaches or touches.
    pub(crate) fn excerpt(&self, region: BlockBox) -> Self {
        let near = region.grown(1).by_chunk();
        let unsaved = near.filter_map(|(pos, _)| Some((pos, self.unsaved.get(&pos)?.clone()))).collect();
        Self { unsaved: Arc::new(unsaved), ..self.clone() }
    }

    /// Drops the chunks that are far from a point. Unsaved edits stay, in their compressed form.
    pub(crate) fn unload_far_from(&self, point: DVec3) {
        let is_near =
            |pos: ChunkPos| pos.blocks().bounds().nearest(point).xz().distance(point.xz()) < KEEP_DISTANCE;
        self.terrain_cache.keep_only(is_near);
        self.decompressed.keep_only(is_near);
        self.saved_chunks.iter().for_each(|saved_chunks| saved_chunks.keep_only(is_near));
    }
}

/// The methods that saving and loading use.
impl World {
    /// A world whose edits have all been saved, and are read as they are needed.
    pub(crate) fn reopened(
        landform: Landform,
        seed: u64,
        saved_chunks: Arc<SavedChunks>,
        digest: u64,
    ) -> Self {
        Self { saved_chunks: Some(saved_chunks), digest, ..Self::new(landform, seed) }
    }

    pub(crate) fn origins(&self) -> (Landform, u64) {
        (self.terrain_cache.terrain.landform, self.terrain_cache.terrain.seed)
    }

    pub(crate) fn saved_chunks(&self) -> Option<&Arc<SavedChunks>> {
        self.saved_chunks.as_ref()
    }

    /// Each chunk that has been edited since the last save. Its blocks are none if it matches the terrain again.
    pub(crate) fn unsaved(&self) -> impl ExactSizeIterator<Item = (ChunkPos, Option<&CompressedChunk>)> {
        self.unsaved.iter().map(|(&pos, version)| (pos, version.blocks()))
    }

    /// Takes note that a snapshot of this world has been saved. Only the edits made since that snapshot stay unsaved.
    pub(crate) fn note_saved(&mut self, snapshot: &Self, saved_chunks: Arc<SavedChunks>) {
        let saved = &snapshot.unsaved;
        saved_chunks.note_save(|pos| saved.contains_key(&pos), self.decompressed.take(saved));
        let is_newer = |&(pos, version): &(&ChunkPos, &ChunkVersion)| {
            saved.get(pos).is_none_or(|saved| saved.difference() != version.difference())
        };
        let newer = self.unsaved.iter().filter(is_newer).map(|(&pos, version)| (pos, version.clone()));
        self.unsaved =
            if Arc::ptr_eq(&self.unsaved, saved) { Arc::default() } else { Arc::new(newer.collect()) };
        self.saved_chunks = Some(saved_chunks);
    }

    /// What is wrong with the first saved chunk that could not be read. Such a chunk is all [`Block::DAMAGED`].
    pub(crate) fn damage(&self) -> Option<String> {
        self.saved_chunks.as_ref()?.damage()
    }

    pub(crate) fn digest(&self) -> u64 {
        self.digest
    }
}

/// A world serialises as its origins, its digest and any flowed water, which is all that the state hash needs.
impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.water.is_unused() {
            (self.origins(), self.digest()).serialize(serializer)
        } else {
            (self.origins(), self.digest(), &*self.water).serialize(serializer)
        }
    }
}
