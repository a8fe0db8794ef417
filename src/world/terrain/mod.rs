//! Generates the ground as it is before any edit. It is a pure function of the seed and the position.
//!
//! World files hold only what differs from the terrain, so a landform must never change. Add a different one beside it,
//! with a new generator number.

mod hills;
mod octave;
mod outline;
mod wilds;

use std::ops::Range;

use glam::{IVec2, IVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Block, Chunk, WORLD};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};
use hills::Hills;
pub(crate) use outline::{ColumnOutline, GroundPost, TreeBox};
pub(super) use wilds::WATER_LEVEL;
use wilds::Wilds;

/// The newest generator that this version knows.
pub(crate) const GENERATOR: u32 = 2;

/// The kind of ground a world starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Landform {
    Void,
    /// Level ground, which is solid below y = 0.
    Flat,
    /// Dry hills. No scene starts on this landform or the next, but saved worlds stand on them.
    Hills,
    HillsWithClearing,
    /// Every biome, with a knoll at the origin.
    Wilds,
    /// Like `Wilds`, but level at y = 0 round the origin.
    WildsWithClearing,
}

impl Landform {
    /// The number of the first generator that had this landform.
    pub fn generator(self) -> u32 {
        match self {
            Self::Void | Self::Flat | Self::Hills | Self::HillsWithClearing => 1,
            Self::Wilds | Self::WildsWithClearing => 2,
        }
    }
}

/// Generates chunks.
pub(crate) struct Terrain {
    pub landform: Landform,
    pub seed: u64,
    generator: Generator,
}

enum Generator {
    Void,
    /// Every chunk just under the ground is a copy of this one.
    Flat(Box<Chunk>),
    Hills(Box<Hills>),
    Wilds(Box<Wilds>),
}

impl Terrain {
    pub fn new(landform: Landform, seed: u64) -> Self {
        let clearing = matches!(landform, Landform::HillsWithClearing | Landform::WildsWithClearing);
        let generator = match landform {
            Landform::Void => Generator::Void,
            Landform::Flat => Generator::Flat(lawn().into()),
            Landform::Hills | Landform::HillsWithClearing => {
                Generator::Hills(Hills::new(seed, clearing).into())
            }
            Landform::Wilds | Landform::WildsWithClearing => {
                Generator::Wilds(Wilds::new(seed, clearing).into())
            }
        };
        Self { landform, seed, generator }
    }

    /// The block that fills a chunk, if its position alone shows that it is all air or all stone.
    pub fn plain(&self, pos: ChunkPos) -> Option<Block> {
        let band = self.band();
        match pos.blocks().intersection(WORLD) {
            Some(inside) if pos.0.y < band.start => (inside == pos.blocks()).then_some(Block::STONE),
            Some(_) if pos.0.y < band.end => None,
            _ => Some(Block::AIR),
        }
    }

    /// Whether a chunk may have water in it.
    pub fn may_have_lakes(&self, pos: ChunkPos) -> bool {
        matches!(self.generator, Generator::Wilds(_))
            && (wilds::HEIGHTS.start..WATER_LEVEL).contains(&pos.origin().0.y)
    }

    /// Generates a chunk that is not plain, and any others that are made along with it.
    pub fn generate(&self, pos: ChunkPos) -> Vec<(ChunkPos, Chunk)> {
        let (band, column) = (self.band(), pos.0.xz());
        let mut chunks: Vec<(ChunkPos, Chunk)> = match &self.generator {
            _ if !band.contains(&pos.0.y) => vec![(pos, Chunk::filled(Block::STONE))],
            Generator::Void => vec![(pos, Chunk::filled(Block::AIR))],
            Generator::Flat(lawn) => vec![(pos, Chunk::clone(lawn))],
            Generator::Hills(hills) => vec![(pos, hills.chunk(pos))],
            Generator::Wilds(wilds) => {
                band.map(|y| ChunkPos::in_column(column, y)).zip(wilds.column(column)).collect()
            }
        };
        for (pos, chunk) in chunks.iter_mut().filter(|(pos, _)| pos.blocks().union(WORLD) != WORLD) {
            let outside = pos.blocks().iter().filter(|&at| !WORLD.contains(at));
            outside.for_each(|at| chunk.set(at.local(), Block::AIR));
        }
        chunks
    }

    /// The part of the world whose chunks have to be generated, or none if every chunk is plain.
    pub fn generated(&self) -> Option<BlockBox> {
        let band = Some(self.band()).filter(|band| !band.is_empty())?;
        let (bottom, top) = (band.start * CHUNK_SIZE, band.end * CHUNK_SIZE - 1);
        Some(BlockBox::new(BlockPos(WORLD.min().0.with_y(bottom)), BlockPos(WORLD.max().0.with_y(top))))
    }

    /// The heights of the chunks that lie between plain stone and plain air.
    fn band(&self) -> Range<i32> {
        let blocks = match self.generator {
            Generator::Void => return i32::MIN..i32::MIN,
            Generator::Flat(_) => -CHUNK_SIZE..0,
            Generator::Hills(_) => hills::HEIGHTS,
            Generator::Wilds(_) => wilds::HEIGHTS,
        };
        blocks.start / CHUNK_SIZE..blocks.end / CHUNK_SIZE
    }
}

/// The chunk just under level ground.
fn lawn() -> Chunk {
    let mut chunk = Chunk::filled(Block::STONE);
    let blocks = ChunkPos(IVec3::NEG_Y).blocks();
    for (bottom, block) in [(-4, Block::DIRT), (-1, Block::GRASS)] {
        chunk.fill(BlockBox::new(BlockPos(blocks.min().0.with_y(bottom)), blocks.max()), block);
    }
    chunk
}

fn from_origin(at: IVec2) -> f32 {
    at.as_vec2().length()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::World;

    /// A world file holds only what differs from the terrain, so these must never change.
    #[test]
    fn every_landform_is_pinned() {
        let digest = |(landform, seed, reach)| {
            let world = World::new(landform, seed);
            let region = BlockBox::new(BlockPos::new(-150, -30, -40), BlockPos::new(150, 90, 40));
            let cells = region.grown(reach).iter().step_by(7).filter(|pos| reach > 0 || pos.0.x.abs() > 24);
            let mut blocks = world.reader();
            xxhash_rust::xxh3::xxh3_64(
                cells.map(|pos| blocks.block(pos).name()).collect::<String>().as_bytes(),
            )
        };
        let first = [
            (Landform::Flat, 0, 0),
            (Landform::Hills, 0, 0),
            (Landform::Hills, u64::MAX, 0),
            (Landform::HillsWithClearing, 7, 0),
        ];
        assert_eq!(
            first.map(digest),
            [11180597301874119114, 16800991939177013634, 17151458444708442324, 7391005299593566914]
        );
        let second = [
            (Landform::Wilds, 0, 160),
            (Landform::Wilds, u64::MAX, 40),
            (Landform::WildsWithClearing, 7, 40),
        ];
        assert_eq!(second.map(digest), [13809654162779044993, 6115162813206110084, 1976470494184877538]);
    }
}
