//! The blocks of the world as convex pieces. They are merged in tiles, which are made when a rigid body, a lattice
//! or a wheel comes near.
//!
//! A tile depends only on the blocks, so the cache never changes a result.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use crate::math::{BlockBox, BlockPos};
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::rigid::pieces::{merged, parts_of};
use crate::physics::local_box::LocalBox;
use crate::world::World;

/// A tile is 2 to this power blocks wide.
const TILE_BITS: i32 = 3;
/// Tiles that have not been used are dropped once in this many ticks.
const LIFETIME: u32 = 120;

#[derive(Default)]
pub struct BlockTiles {
    tiles: FxHashMap<IVec3, BlockTile>,
    ticks: u32,
}

struct BlockTile {
    /// They are relative to the tile's lowest corner.
    pieces: Vec<Convex>,
    revision: u64,
    is_in_use: bool,
}

impl BlockTiles {
    pub fn begin_tick(&mut self) {
        self.ticks = (self.ticks + 1) % LIFETIME;
        if self.ticks == 0 {
            self.tiles.retain(|_, tile| std::mem::take(&mut tile.is_in_use));
        }
    }

    /// Brings the tiles up to date in a box round an origin.
    pub fn load(&mut self, world: &World, origin: DVec3, bounds: LocalBox) {
        let blocks = world.reader();
        for key in tiles_in(origin, bounds) {
            let region = BlockBox::new(BlockPos(key << TILE_BITS), BlockPos(((key + 1) << TILE_BITS) - 1));
            let pieces = || merged(parts_of(world, region), 1.0).collect();
            let revision = blocks.revision();
            let tile = self.tiles.entry(key).or_insert_with(|| BlockTile {
                pieces: pieces(),
                revision,
                is_in_use: true,
            });
            // The shape of a block may follow its neighbours.
            if tile.revision != revision && !blocks.is_unchanged(region.grown(1), tile.revision) {
                tile.pieces = pieces();
            }
            (tile.revision, tile.is_in_use) = (revision, true);
        }
    }

    /// Calls `found` with each piece that overlaps a box that has been [loaded](Self::load). Both are relative to the origin.
    #[inline]
    pub fn pieces_near(&self, origin: DVec3, bounds: LocalBox, mut found: impl FnMut(Convex)) {
        for key in tiles_in(origin, bounds) {
            let corner = ((key << TILE_BITS).as_dvec3() - origin).as_vec3a();
            for piece in &self.tiles[&key].pieces {
                if LocalBox::around(piece.centre + corner, piece.half).overlaps(bounds) {
                    found(piece.moved(corner));
                }
            }
        }
    }
}

fn tiles_in(origin: DVec3, bounds: LocalBox) -> impl Iterator<Item = IVec3> {
    let cells = bounds.in_world(origin).blocks();
    let [first, last] = [cells.min(), cells.max()].map(|cell| BlockPos(cell.0 >> TILE_BITS));
    BlockBox::new(first, last).iter().map(|BlockPos(key)| key)
}
