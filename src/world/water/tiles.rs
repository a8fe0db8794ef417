//! Holds the cells that water has flowed in, in tiles of 8³. Tiles are shared between snapshots until one changes.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::cell::{FULL, WaterCell};
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Chunk, World};

const SHIFT: u32 = 3;
const SIDE: i32 = 1 << SHIFT;
const CELLS: usize = SIDE.pow(3) as usize;

/// The position of a tile, counted in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct TilePos(pub IVec3);

impl TilePos {
    #[inline]
    pub fn of(pos: BlockPos) -> Self {
        Self(pos.0 >> SHIFT)
    }

    pub fn blocks(self) -> BlockBox {
        BlockBox::new(BlockPos(self.0 << SHIFT), BlockPos((self.0 << SHIFT) + (SIDE - 1)))
    }

    /// Each tile that a box reaches.
    pub fn all_in(region: BlockBox) -> impl Iterator<Item = Self> {
        Self::span(region).iter().map(|BlockPos(pos)| Self(pos))
    }

    pub fn count_in(region: BlockBox) -> u64 {
        Self::span(region).volume()
    }

    fn span(region: BlockBox) -> BlockBox {
        BlockBox::new(BlockPos(Self::of(region.min()).0), BlockPos(Self::of(region.max()).0))
    }
}

#[derive(Clone)]
pub(super) struct WaterTile {
    pub pos: TilePos,
    /// Y changes fastest, so that a column of water lies together.
    pub cells: [WaterCell; CELLS],
}

impl WaterTile {
    /// The tile as the stored blocks make it. The world must have no flowed water laid over it.
    pub fn of_blocks(pos: TilePos, world: &World) -> Self {
        let mut tile = Self { pos, cells: [WaterCell::default(); CELLS] };
        let (low, high) = (pos.blocks().min(), pos.blocks().max());
        // The layer under the tile may be in another chunk.
        let [own, under] = [low, low.offset(IVec3::NEG_Y)].map(|at| {
            let chunk = world.chunk(at.chunk());
            let lakes = world.lakes_in(at.chunk()).filter(|_| chunk.may_hold(|block| block == Block::WATER));
            move |pos: BlockPos| {
                let block = chunk.get(pos.local());
                let is_in = |lakes: &Arc<Chunk>| lakes.get(pos.local()) == Block::WATER;
                (block, block == Block::WATER && lakes.as_ref().is_some_and(is_in))
            }
        });
        for foot in BlockBox::new(low, BlockPos(high.0.with_y(low.0.y))).iter() {
            let mut below = under(foot.offset(IVec3::NEG_Y));
            for pos in (0..SIDE).map(|rise| foot.offset(IVec3::Y * rise)) {
                let here = own(pos);
                *tile.cell_mut(pos) = WaterCell::of_blocks([here.0, below.0], [here.1, below.1]);
                below = here;
            }
        }
        tile
    }

    #[inline]
    pub fn cell(&self, pos: BlockPos) -> WaterCell {
        self.cells[Self::index(pos)]
    }

    #[inline]
    pub fn cell_mut(&mut self, pos: BlockPos) -> &mut WaterCell {
        &mut self.cells[Self::index(pos)]
    }

    /// Its cells within a box.
    pub fn cells_in(&self, region: BlockBox) -> impl Iterator<Item = (BlockPos, WaterCell)> {
        self.pos
            .blocks()
            .intersection(region)
            .into_iter()
            .flat_map(BlockBox::iter)
            .map(|pos| (pos, self.cell(pos)))
    }

    /// The places of the cells that pass a test.
    pub fn cells_where(&self, test: impl Fn(WaterCell) -> bool) -> impl Iterator<Item = BlockPos> {
        let passing = (0..).zip(&self.cells).filter(move |&(_, &cell)| test(cell));
        let local = |index: i32| IVec3::new(index >> SHIFT, index, index >> (2 * SHIFT)) & (SIDE - 1);
        passing.map(move |(index, _)| BlockPos((self.pos.0 << SHIFT) + local(index)))
    }

    #[inline]
    fn index(BlockPos(pos): BlockPos) -> usize {
        let local = pos & (SIDE - 1);
        ((local.z * SIDE + local.x) * SIDE + local.y) as usize % CELLS
    }
}

/// Tiles in a list, whose order is part of the state, with an index to it.
#[derive(Clone, Default)]
pub(super) struct WaterTiles {
    list: Vec<Arc<WaterTile>>,
    slots: FxHashMap<TilePos, u32>,
}

impl WaterTiles {
    #[inline]
    pub fn list(&self) -> &[Arc<WaterTile>] {
        &self.list
    }

    /// Where a tile is in the list.
    #[inline]
    pub fn slot(&self, pos: TilePos) -> Option<usize> {
        self.slots.get(&pos).map(|&slot| slot as usize)
    }

    #[inline]
    pub fn get(&self, pos: TilePos) -> Option<&Arc<WaterTile>> {
        self.slot(pos).map(|slot| &self.list[slot])
    }

    #[inline]
    pub fn cell(&self, pos: BlockPos) -> Option<WaterCell> {
        if self.list.is_empty() { None } else { self.get(TilePos::of(pos)).map(|tile| tile.cell(pos)) }
    }

    #[inline]
    pub fn at_mut(&mut self, slot: usize) -> &mut WaterTile {
        Arc::make_mut(&mut self.list[slot])
    }

    /// The tiles that a box reaches. However large the box, this takes no longer than going through them all.
    pub fn within(&self, region: BlockBox) -> Vec<&WaterTile> {
        if TilePos::count_in(region) < self.list.len() as u64 {
            TilePos::all_in(region).filter_map(|pos| Some(&**self.get(pos)?)).collect()
        } else {
            let is_reached = |tile: &&WaterTile| tile.pos.blocks().intersection(region).is_some();
            self.list.iter().map(|tile| &**tile).filter(is_reached).collect()
        }
    }

    /// Adds a tile that is not there yet, and gives its slot.
    pub fn push(&mut self, tile: WaterTile) -> usize {
        self.slots.insert(tile.pos, self.list.len() as u32);
        self.list.push(tile.into());
        self.list.len() - 1
    }

    /// Removes a tile. The last takes its slot.
    pub fn remove(&mut self, slot: usize) {
        self.slots.remove(&self.list.swap_remove(slot).pos);
        self.slots.extend(self.list.get(slot).map(|moved| (moved.pos, slot as u32)));
    }

    /// The tiles that are not shared with another set.
    pub fn beyond<'t>(&'t self, other: &'t Self) -> impl Iterator<Item = &'t WaterTile> {
        let is_shared =
            |tile: &Arc<WaterTile>| other.get(tile.pos).is_some_and(|theirs| Arc::ptr_eq(tile, theirs));
        self.list.iter().filter(move |tile| !is_shared(tile)).map(|tile| &**tile)
    }
}

/// The bytes of a tile's cells.
#[derive(Deserialize)]
struct CellBytes<'b>(&'b [u8]);

impl Serialize for CellBytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for WaterTiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.list.iter().map(|tile| (tile.pos, CellBytes(bytemuck::cast_slice(&tile.cells)))),
        )
    }
}

impl<'de> Deserialize<'de> for WaterTiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tiles = Self::default();
        for (pos, CellBytes(bytes)) in Vec::<(TilePos, CellBytes<'de>)>::deserialize(deserializer)? {
            let cells = bytemuck::try_pod_read_unaligned::<[WaterCell; CELLS]>(bytes).ok();
            let cells = cells.filter(|cells| cells.iter().all(|cell| cell.level() <= FULL));
            tiles.push(WaterTile {
                pos,
                cells: cells.ok_or(de::Error::custom("a tile of water is malformed"))?,
            });
        }
        Ok(tiles)
    }
}
