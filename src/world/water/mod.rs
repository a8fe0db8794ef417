//! Water that flows. `docs/water.md` explains the method.
//!
//! Flowing edits nothing. The stored blocks say where water was put, and a [`Water`] lays levels over them wherever it
//! has moved since. So the undo history never sees a flood, and water that nothing has woken takes no time or memory.
//!
//! | module | its job |
//! |---|---|
//! | [`cell`], [`tiles`] | hold the levels |
//! | [`grid`] | moves an exact amount from one stack of water to another |
//! | [`round`] | shares the work among ticks |
//! | [`streams`] | decides what falls and what spreads |
//! | [`levelling`] | carries pressure through full pipes, and flattens calm pools |
//! | [`taps`] | runs spouts and drains |
//! | [`edits`] | follows the blocks |
//! | [`view`], [`queries`], [`samples`], [`ripples`] | show the water to the rest of the game |

mod cell;
mod edits;
mod grid;
mod levelling;
mod queries;
mod ripples;
mod round;
mod samples;
mod streams;
mod taps;
mod tiles;
mod view;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use cell::CURRENT_STEP;
use cell::{Amount, FULL};
pub(super) use edits::Levels;
pub(crate) use grid::MOST_TILES;
use grid::WaterGrid;
pub use queries::{WaterSurvey, Wetness};
pub(crate) use ripples::Ripples;
use round::{ROUNDS_IN_A_SECOND, RoundPhase, TICKS_IN_A_ROUND};
pub(crate) use samples::WaterSample;
use streams::Stream;
pub(crate) use taps::MOST_TAPS;
use taps::Taps;
use tiles::{WaterTile, WaterTiles};
use view::WetChunk;
pub(super) use view::Wetting;

use super::terrain::WATER_LEVEL;
use super::{Chunk, World};
use crate::math::{BlockBox, BlockPos, ChunkPos};

/// A tick looks at this many tiles, to see whether they are still needed.
const TIDIED_IN_A_TICK: usize = 32;

/// The height of every lake's surface.
const LAKE_HEAD: Amount = WATER_LEVEL * FULL;
/// Water from a lake goes at most this many blocks sideways from it.
const LAKE_REACH: u8 = 48;

/// All the water that has moved. World files hold these fields in this order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Water {
    is_flowing: bool,
    tiles: WaterTiles,
    taps: Taps,
    /// The edited boxes whose water has not been woken yet.
    unwoken: Vec<BlockBox>,
    phase: RoundPhase,
    /// The stacks that move.
    streams: Vec<Stream>,
    /// Cells of the conduits that this round has come across.
    conduits: Vec<BlockPos>,
    /// The number of rounds since all was last at rest.
    rounds: u32,
    /// Whether any tile may have gone back to what the stored blocks say, and how many are still to be looked at.
    untidy: bool,
    unchecked: usize,
    /// Whether the tiles have reached their limit, and have not since fallen well below it.
    is_hemmed_in: bool,
    #[serde(skip)]
    chunks: FxHashMap<ChunkPos, WetChunk>,
}

impl Water {
    /// Whether it is as in a new world. It is then left out of the state's hash.
    pub(super) fn is_unused(&self) -> bool {
        !self.is_flowing && self.tiles.list().is_empty() && self.taps.is_empty() && self.unwoken.is_empty()
    }

    fn is_moving(&self) -> bool {
        !self.streams.is_empty() || self.phase != RoundPhase::Waiting || !self.unwoken.is_empty()
    }

    /// How much of its own time has passed since it was last at rest, in seconds. A vast flood falls behind the game.
    pub fn seconds_in_motion(&self) -> f64 {
        f64::from(self.rounds) / f64::from(ROUNDS_IN_A_SECOND)
    }

    /// Gives the tile's slot.
    fn add_tile(&mut self, tile: WaterTile) -> usize {
        self.chunks.entry(tile.pos.blocks().min().chunk()).or_default().tiles += 1;
        self.untidy = true;
        self.tiles.push(tile)
    }

    /// Whether the tiles have only now reached their limit.
    fn meets_limit(&mut self) -> bool {
        let was_hemmed_in = self.is_hemmed_in;
        self.is_hemmed_in =
            self.tiles.list().len() >= if was_hemmed_in { MOST_TILES * 9 / 10 } else { MOST_TILES };
        self.is_hemmed_in && !was_hemmed_in
    }

    /// Drops some of the tiles that tell nothing that the blocks do not. Those round a tap would only be made again.
    fn tidy(&mut self) {
        if self.unchecked == 0 && std::mem::take(&mut self.untidy) {
            self.unchecked = self.tiles.list().len();
        }
        let first = self.unchecked.saturating_sub(TIDIED_IN_A_TICK);
        for slot in (first..std::mem::replace(&mut self.unchecked, first)).rev() {
            let Some(tile) = self.tiles.list().get(slot) else { continue };
            let blocks = tile.pos.blocks();
            if tile.cells.iter().all(|cell| cell.is_as_stored()) && !self.taps.are_near(blocks.grown(1)) {
                self.tiles.remove(slot);
                let chunk = blocks.min().chunk();
                self.chunks.entry(chunk).and_modify(|wet| wet.tiles -= 1);
                if self.chunks[&chunk].tiles == 0 {
                    self.chunks.remove(&chunk);
                }
            }
        }
    }
}

impl World {
    /// Whether water flows.
    pub fn is_flowing(&self) -> bool {
        self.water.is_flowing
    }

    /// Lets water flow, or holds it where it is. This wakes none, but a flood that was held goes on.
    pub(crate) fn set_flowing(&mut self, is_flowing: bool) {
        Arc::make_mut(&mut self.water).is_flowing = is_flowing;
    }

    /// Plays one tick of the water, and says where it has changed.
    pub(crate) fn flow(&mut self, tick: u64) -> Ripples {
        let water = &self.water;
        let has_taps_due = !water.taps.is_empty() && tick.is_multiple_of(TICKS_IN_A_ROUND);
        if !water.is_flowing || !(water.is_moving() || has_taps_due || water.untidy || water.unchecked > 0) {
            return Ripples::default();
        }
        let ripples = self.change_water(|water, world| {
            let mut grid = WaterGrid::new(water, world);
            grid.advance(tick);
            let mut ripples = grid.ripples;
            ripples.has_met_limit = water.meets_limit();
            ripples.new_shores().for_each(|part| water.forget_view(part.min().chunk()));
            water.tidy();
            ripples
        });
        if ripples.new_shores().next().is_some() {
            self.revisions.note_edit(ripples.new_shores().map(|part| part.min().chunk()));
        }
        ripples
    }

    /// Takes the water out of the world while it is changed, so that the world gives the stored blocks meanwhile.
    pub(super) fn change_water<T>(&mut self, change: impl FnOnce(&mut Water, &Self) -> T) -> T {
        let mut water = std::mem::take(&mut self.water);
        let result = change(Arc::make_mut(&mut water), self);
        self.water = water;
        result
    }

    /// Whether as many spouts and drains work as may.
    pub(crate) fn has_most_taps(&self) -> bool {
        self.water.taps.are_at_limit()
    }

    fn may_have_lakes(&self, pos: ChunkPos) -> bool {
        self.terrain_cache.terrain.may_have_lakes(pos)
    }

    /// A chunk of the terrain, if it may have lakes. A cell is part of a lake while both this and the stored chunk have
    /// water there.
    fn lakes_in(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        self.may_have_lakes(pos).then(|| self.terrain_cache.chunk(pos))
    }

    pub(crate) fn water(&self) -> &Water {
        &self.water
    }

    /// The same blocks, with the water that a file held.
    pub(crate) fn with_water(self, mut water: Water) -> Self {
        for tile in water.tiles.list() {
            water.chunks.entry(tile.pos.blocks().min().chunk()).or_default().tiles += 1;
        }
        Self { water: water.into(), ..self }
    }

    /// The memory that the water holds and does not share with another snapshot's, in bytes.
    pub(crate) fn water_bytes_beyond(&self, other: &Self) -> usize {
        if Arc::ptr_eq(&self.water, &other.water) { 0 } else { self.water.bytes_beyond(&other.water) }
    }

    /// Boxes round all the cells in which the water may differ from another snapshot's.
    pub(crate) fn water_differences(&self, other: &Self) -> Vec<BlockBox> {
        if Arc::ptr_eq(&self.water, &other.water) {
            return Vec::new();
        }
        let [ours, theirs] = [self, other].map(|world| &world.water.tiles);
        let gone = theirs.beyond(ours).filter(|tile| ours.slot(tile.pos).is_none());
        ours.beyond(theirs).chain(gone).map(|tile| tile.pos.blocks()).collect()
    }
}

impl Water {
    pub(super) fn bytes_beyond(&self, other: &Self) -> usize {
        /// A tile's place in the list and in the index.
        const ENTRY: usize = 32;
        self.tiles.beyond(&other.tiles).count() * size_of::<WaterTile>()
            + self.tiles.list().len() * ENTRY
            + size_of_val(&*self.streams)
            + size_of_val(&*self.unwoken)
            + self.taps.bytes()
    }
}
