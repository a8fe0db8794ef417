//! The water in one cell, and which blocks let water in.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::world::{Block, BlockShape};

/// An amount of water, in [`FULL`]ths of a block. A column is a metre square, so this is also a depth or a height.
pub(super) type Amount = i32;

/// The water in a full cell. A sixtieth of it is a whole number, so a spout gives exactly a block in a second.
pub(super) const FULL: Amount = 60 * 1024;
/// A cell with less than this is only damp, and does not read as the block `water`.
pub(super) const VISIBLE: Amount = FULL / 64;
/// A current is kept in steps of this many m/s. `water.wgsl` counts in the same way.
pub(crate) const CURRENT_STEP: f32 = 1.0 / 16.0;

/// World files hold these bytes as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WaterCell {
    level: u16,
    marks: u8,
    /// The number of steps sideways that the water has come from a lake, or 0 if it is from none.
    pub lake_steps: u8,
    /// The current along X and Z.
    pub current: [i8; 2],
}

/// One bit of what is known about a cell. The first five follow from the blocks.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Mark {
    /// Water can enter and leave it.
    Open = 1,
    /// It is part of a lake, which is always full. It is not open.
    Lake = 2,
    /// The cell under it is not open.
    Floored = 4,
    /// The cell under it is part of a lake.
    OverLake = 8,
    /// The stored block is `water`.
    StoredWater = 16,
    /// It is the base of a stack that is on the list of those that move.
    Moving = 32,
    /// That stack has changed since it was last looked at.
    Disturbed = 64,
    Falling = 128,
}

impl WaterCell {
    /// The cell as its stored block makes it. `lakes` says whether it and the cell under it are part of a lake.
    pub fn of_blocks([block, under]: [Block; 2], lakes: [bool; 2]) -> Self {
        let mut cell = Self { level: if block == Block::WATER { FULL as u16 } else { 0 }, ..Self::default() };
        cell.mark(Mark::Open, block.admits_water() && !lakes[0]);
        cell.mark(Mark::Lake, lakes[0]);
        cell.mark(Mark::Floored, !under.admits_water() || lakes[1]);
        cell.mark(Mark::OverLake, lakes[1]);
        cell.mark(Mark::StoredWater, block == Block::WATER);
        cell
    }

    /// Takes from another cell all that follows from the blocks.
    pub fn follow_blocks_of(&mut self, other: Self) {
        const OF_BLOCKS: u8 = Mark::Moving as u8 - 1;
        self.marks = self.marks & !OF_BLOCKS | other.marks & OF_BLOCKS;
        if !self.is(Mark::Open) {
            self.calm();
        }
    }

    #[inline]
    pub fn level(self) -> Amount {
        self.level.into()
    }

    #[inline]
    pub fn set_level(&mut self, level: Amount) {
        debug_assert!((0..=FULL).contains(&level));
        self.level = level as u16;
        if level == 0 {
            self.lake_steps = 0;
            self.calm();
        }
    }

    /// Stops its current, and its fall.
    #[inline]
    pub fn calm(&mut self) {
        self.current = [0; 2];
        self.mark(Mark::Falling, false);
    }

    #[inline]
    pub fn is(self, mark: Mark) -> bool {
        self.marks & mark as u8 != 0
    }

    #[inline]
    pub fn mark(&mut self, mark: Mark, is_set: bool) {
        self.marks = if is_set { self.marks | mark as u8 } else { self.marks & !(mark as u8) };
    }

    #[inline]
    pub fn is_visible(self) -> bool {
        self.level() >= VISIBLE
    }

    /// The level that its stored block says.
    #[inline]
    pub fn stored_level(self) -> Amount {
        if self.is(Mark::StoredWater) { FULL } else { 0 }
    }

    /// Whether the stored block tells all that there is to know about it.
    pub fn is_as_stored(self) -> bool {
        self.level() == self.stored_level() && self.lake_steps == 0 && self.marks < Mark::Moving as u8
    }

    /// The current along X and Z, in m/s.
    #[inline]
    pub fn velocity(self) -> Vec2 {
        Vec2::from(self.current.map(f32::from)) * CURRENT_STEP
    }

    /// A velocity in the form that [`Self::current`] holds it.
    #[inline]
    pub fn packed(velocity: Vec2) -> [i8; 2] {
        (velocity / CURRENT_STEP).to_array().map(|steps| steps as i8)
    }
}

impl Block {
    /// Whether flowing water enters its cell. It passes what is thin or has gaps, and an open door or trapdoor. Slabs,
    /// stairs, slopes, walls and panes hold it as a cube does.
    #[inline]
    pub(crate) fn admits_water(self) -> bool {
        use BlockShape::*;
        match self.shape() {
            Cube => !self.is_cube() && !self.is_ramp(),
            Carpet | Fence | Gate | Plaque => true,
            Door | Trapdoor => self.is_open(),
            Slab | Stairs | Slope | Wall | Pane => false,
        }
    }

    /// The level that a cell is left with when an edit puts this block in place of another. There is none where the
    /// water stays as it is, as when a door is swung or a lever thrown.
    pub(super) fn level_in_place_of(self, old: Self) -> Option<Amount> {
        let shares_cell = |block: Self| {
            (block.admits_water() || block.shape().opens()) && !matches!(block, Self::AIR | Self::WATER)
        };
        (!(shares_cell(self) && shares_cell(old))).then_some(if self == Self::WATER { FULL } else { 0 })
    }
}
