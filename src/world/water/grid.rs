//! The cells as the flow works on them, and the one way in which water moves: off one stack and onto another.
//!
//! A stack is a vertical run of full cells, with whatever the cell above them holds. It may be dry. Water always leaves
//! and joins a stack at its top, so a stack has no gaps, and its head is the height of its surface.

use glam::IVec3;

use super::Water;
use super::cell::{Amount, FULL, Mark, WaterCell};
use super::ripples::Ripples;
use super::streams::Stream;
use super::tiles::{TilePos, WaterTile};
use crate::math::{BlockPos, SIDEWAYS};
use crate::world::{WORLD, World};

/// Water takes no more tiles than this, which hold 120 MiB. It then meets a wall wherever it would need another.
pub(crate) const MOST_TILES: usize = 40_960;
/// Making a tile counts as this much work.
const TILE_WORK: u32 = 1500;

/// A stack with no more room than this counts as part of a conduit. If it had to be quite full, the last of that room
/// would throttle the pipe for ever.
const CHOKED: Amount = FULL / 3;

/// A stack, from one of its cells upwards.
#[derive(Clone, Copy)]
pub(super) struct Stack {
    pub foot: BlockPos,
    /// The cell at the foot.
    pub cell: WaterCell,
    pub depth: Amount,
    /// The first cell that is not both open and full.
    pub crown: WaterCell,
    /// Whether it is within [`CHOKED`] of its ceiling, and so passes pressure on.
    pub is_choked: bool,
}

impl Stack {
    /// The height of the surface.
    #[inline]
    pub fn head(&self) -> Amount {
        self.floor() + self.depth
    }

    #[inline]
    pub fn floor(&self) -> Amount {
        self.foot.0.y * FULL
    }

    /// The number of cells that hold its water. A dry stack counts its foot.
    #[inline]
    pub fn layers(&self) -> i32 {
        ((self.depth + FULL - 1) / FULL).max(1)
    }

    /// Whether it reaches its ceiling, and so has no surface and no room.
    #[inline]
    pub fn is_brimful(&self) -> bool {
        !self.crown.is(Mark::Open)
    }

    /// Whether nothing bears it. The foot must be the stack's base.
    #[inline]
    pub fn is_falling(&self) -> bool {
        !self.cell.is(Mark::Floored)
    }
}

/// The water of a world while it is being changed.
pub(super) struct WaterGrid<'w> {
    pub water: &'w mut Water,
    /// The blocks, with no flowed water laid over them.
    pub world: &'w World,
    pub ripples: Ripples,
    /// The cells that have been read or written, and the like. A tick stops when this passes its budget.
    pub work: u32,
    /// The slots of the tiles that were used last, by the parity of their positions.
    recent: [(TilePos, usize); 8],
}

impl<'w> WaterGrid<'w> {
    pub fn new(water: &'w mut Water, world: &'w World) -> Self {
        Self { water, world, ripples: Ripples::default(), work: 0, recent: [(TilePos(IVec3::MAX), 0); _] }
    }

    /// The cell at a place. Above the world, and past the limit on tiles, it is closed.
    #[inline(always)]
    pub fn get(&mut self, pos: BlockPos) -> WaterCell {
        self.slot(pos).map_or(WaterCell::default(), |slot| self.water.tiles.list()[slot].cell(pos))
    }

    /// Changes a cell in a way that nobody can see or feel.
    #[inline(always)]
    pub fn annotate(&mut self, pos: BlockPos, change: impl FnOnce(&mut WaterCell)) {
        if let Some(slot) = self.slot(pos) {
            change(self.water.tiles.at_mut(slot).cell_mut(pos));
        }
    }

    /// Changes a cell, and takes note of it if that makes any difference.
    #[inline(always)]
    pub fn change(&mut self, pos: BlockPos, change: impl FnOnce(&mut WaterCell)) {
        let Some(slot) = self.slot(pos) else { return };
        let old = self.water.tiles.list()[slot].cell(pos);
        let mut new = old;
        change(&mut new);
        if new != old {
            *self.water.tiles.at_mut(slot).cell_mut(pos) = new;
            self.ripples.note(slot, pos, old.is_visible() != new.is_visible());
        }
    }

    #[inline(always)]
    fn slot(&mut self, pos: BlockPos) -> Option<usize> {
        self.work += 1;
        let tile = TilePos::of(pos);
        let parity = (tile.0.x & 1 | (tile.0.y & 1) << 1 | (tile.0.z & 1) << 2) as usize;
        if self.recent[parity].0 != tile {
            self.recent[parity] = (tile, self.find_or_make(tile)?);
        }
        Some(self.recent[parity].1)
    }

    #[inline(never)]
    fn find_or_make(&mut self, tile: TilePos) -> Option<usize> {
        self.water.tiles.slot(tile).or_else(|| {
            let is_crowded = self.water.tiles.list().len() >= MOST_TILES;
            (!is_crowded && tile.blocks().min().0.y <= WORLD.max().0.y).then(|| {
                self.work += TILE_WORK;
                self.water.add_tile(WaterTile::of_blocks(tile, self.world))
            })
        })
    }

    /// The water from a cell upwards.
    #[inline(always)]
    pub fn stack_from(&mut self, foot: BlockPos) -> Stack {
        let cell = self.get(foot);
        let (mut depth, mut crown, mut top) = (0, cell, foot);
        while crown.is(Mark::Open) {
            depth += crown.level();
            if crown.level() < FULL {
                break;
            }
            top = top.offset(IVec3::Y);
            crown = self.get(top);
        }
        let is_choked = !crown.is(Mark::Open)
            || (crown.level() >= FULL - CHOKED && !self.get(top.offset(IVec3::Y)).is(Mark::Open));
        Stack { foot, cell, depth, crown, is_choked }
    }

    /// The lowest cell of the stack that an open cell is part of.
    #[inline(always)]
    pub fn base_of(&mut self, mut pos: BlockPos) -> BlockPos {
        while self.is_on_full_cell(pos) {
            pos = pos.offset(IVec3::NEG_Y);
        }
        pos
    }

    /// Whether an open cell is in the same stack as the one under it.
    #[inline(always)]
    pub fn is_on_full_cell(&mut self, pos: BlockPos) -> bool {
        !self.get(pos).is(Mark::Floored) && self.get(pos.offset(IVec3::NEG_Y)).level() == FULL
    }

    /// Has the stack that an open cell is part of looked at in the next round. Gives its base.
    #[inline(always)]
    pub fn wake(&mut self, pos: BlockPos) -> BlockPos {
        let base = self.base_of(pos);
        let cell = self.get(base);
        if !cell.is(Mark::Disturbed) && cell.is(Mark::Open) {
            self.annotate(base, |cell| {
                [Mark::Moving, Mark::Disturbed].into_iter().for_each(|it| cell.mark(it, true))
            });
            if !cell.is(Mark::Moving) {
                self.water.streams.push(Stream::at(base));
            }
        }
        base
    }

    pub fn wake_if_wet(&mut self, pos: BlockPos) {
        let cell = self.get(pos);
        if cell.is(Mark::Open) && cell.level() > 0 {
            self.wake(pos);
        }
    }

    /// Takes as much of an amount as there is at or above a cell, off the top of its stack. Gives what it took.
    #[inline(always)]
    pub fn draw(&mut self, foot: BlockPos, amount: Amount) -> Amount {
        let stack = self.stack_from(foot);
        let taken = amount.min(stack.depth);
        if taken <= 0 {
            return 0;
        }
        let left = stack.depth - taken;
        for layer in (left / FULL..stack.layers()).rev() {
            let (pos, level) = (foot.offset(IVec3::Y * layer), (left - layer * FULL).max(0));
            self.change(pos, |cell| cell.set_level(level));
            // The stack no longer reaches what it held up here, so it cannot wake that by itself.
            if level == 0 {
                SIDEWAYS.into_iter().chain([IVec3::Y]).for_each(|way| self.wake_if_wet(pos.offset(way)));
            }
        }
        self.wake(foot);
        taken
    }

    /// Adds water to the top of the stack that a cell is part of, and gives what there was no room for. Water that
    /// leaves the bottom of the world is gone. `lake_steps` is as in [`WaterCell`].
    #[inline(always)]
    pub fn pour(&mut self, into: BlockPos, amount: Amount, lake_steps: u8) -> Amount {
        if into.0.y < WORLD.min().0.y {
            return 0;
        }
        let (mut left, mut pos) = (amount, into);
        while left > 0 {
            let cell = self.get(pos);
            if !cell.is(Mark::Open) {
                break;
            }
            let added = left.min(FULL - cell.level());
            // A cell that was dry moves as what is under it does, until its stack is next planned.
            let under =
                (cell.level() == 0 && !cell.is(Mark::Floored)).then(|| self.get(pos.offset(IVec3::NEG_Y)));
            self.change(pos, |cell| {
                cell.set_level(cell.level() + added);
                if let Some(under) = under {
                    cell.current = under.current;
                    cell.mark(Mark::Falling, under.level() < FULL || under.is(Mark::Falling));
                }
            });
            (left, pos) = (left - added, pos.offset(IVec3::Y));
        }
        if left < amount {
            let base = self.wake(into);
            if lake_steps > 0 && !(1..=lake_steps).contains(&self.get(base).lake_steps) {
                self.annotate(base, |cell| cell.lake_steps = lake_steps);
            }
        }
        left
    }

    /// Moves as much of an amount as one stack has and another has room for.
    pub fn transfer(&mut self, [from, into]: [BlockPos; 2], amount: Amount, lake_steps: u8) {
        let own_steps = self.get(from).lake_steps;
        let taken = self.draw(from, amount);
        let left = self.pour(into, taken, lake_steps);
        let lost = self.pour(from, left, own_steps);
        debug_assert_eq!(lost, 0);
    }
}
