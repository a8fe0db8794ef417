//! What can be asked about water: how deep it is in a cell, where it runs, and how much a box holds.

use glam::{DVec3, IVec3, Vec3};

use super::cell::{FULL, Mark, WaterCell};
use crate::math::{BlockBox, BlockPos};
use crate::task::{Stopped, Task};
use crate::world::{Block, BlockShape, Chunk, Reader, World};

/// Falling water acts on things as if it fell at this speed, in m/s.
const FALL_SPEED: f32 = 8.0;

/// The water in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wetness {
    /// The share of the cell that it fills, from 0 to 1. Unless it falls, that is also its depth in metres.
    pub depth: f32,
    /// Its velocity, in m/s.
    pub current: Vec3,
}

impl Wetness {
    /// Whether nothing bears the water.
    pub fn is_falling(self) -> bool {
        self.current.y < 0.0
    }

    fn of(cell: WaterCell) -> Self {
        let (level, fall) = (cell.velocity(), if cell.is(Mark::Falling) { -FALL_SPEED } else { 0.0 });
        Self { depth: cell.level() as f32 / FULL as f32, current: Vec3::new(level.x, fall, level.y) }
    }
}

/// The water in a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterSurvey {
    /// Its volume, in blocks.
    pub volume: f64,
    /// The number of its cells that have not settled.
    pub moving: u64,
}

impl Reader<'_> {
    /// The water in a cell. Where none has flowed in, a plant or a shape is full if there is water above it, through any
    /// more of them. A slab or the like keeps water from what is below it.
    #[inline]
    pub fn wetness(&mut self, pos: BlockPos) -> Wetness {
        match self.world().water.tiles.cell(pos) {
            Some(cell) if cell.is(Mark::Open) && cell.is_visible() => Wetness::of(cell),
            _ => Wetness { depth: self.is_in_still_water(pos).into(), current: Vec3::ZERO },
        }
    }

    /// Whether a cell has water that can be seen.
    #[inline]
    pub fn is_wet(&mut self, pos: BlockPos) -> bool {
        self.wetness(pos).depth > 0.0
    }

    /// The height of the water in a point's cell, if the point is under it.
    pub fn water_over(&mut self, point: DVec3) -> Option<f64> {
        let pos = BlockPos::containing(point);
        Some(f64::from(pos.0.y) + f64::from(self.wetness(pos).depth)).filter(|&surface| surface > point.y)
    }

    /// Whether water has flowed into a cell and can be seen there, whatever else the cell holds.
    #[inline]
    pub fn has_flowed_into(&self, pos: BlockPos) -> bool {
        self.world().water.tiles.cell(pos).is_some_and(WaterCell::is_visible)
    }

    #[inline]
    fn is_in_still_water(&mut self, cell: BlockPos) -> bool {
        let is_porous = |block: Block| block.is_shaped() || block.is_plant();
        let is_lid =
            |block: Block| block.is_roofing() || (block.shape() == BlockShape::Trapdoor && !block.is_open());
        let own = self.block(cell);
        if !is_porous(own) || (is_lid(own) && own.is_top()) {
            return own == Block::WATER;
        }
        let mut above = (1..).map(|rise| self.block(cell.offset(IVec3::Y * rise)));
        above.find(|&block| !is_porous(block) || is_lid(block)) == Some(Block::WATER)
    }
}

impl World {
    /// The water in a cell.
    pub fn wetness(&self, pos: BlockPos) -> Wetness {
        self.reader().wetness(pos)
    }

    /// Measures the water in a box.
    pub fn survey_water(&self, region: BlockBox) -> WaterSurvey {
        self.survey_water_as(&Task::default(), region).expect("nobody has the task to stop it")
    }

    pub(crate) fn survey_water_as(&self, task: &Task, region: BlockBox) -> Result<WaterSurvey, Stopped> {
        let count = |chunk: &Chunk, part: BlockBox| match chunk.uniform() {
            Some(block) => (block == Block::WATER).then(|| part.volume()),
            None => (chunk.may_hold(|block| block == Block::WATER))
                .then(|| chunk.blocks_in(part).filter(|&(_, block)| block == Block::WATER).count() as u64),
        };
        let mut stored = 0;
        for column in self.scan(task, "Measuring", region, None, count) {
            stored += column?.into_iter().sum::<u64>();
        }
        let cells = self.water.tiles.within(region).into_iter().flat_map(|tile| tile.cells_in(region));
        let gain = |cell: WaterCell| cell.level() - cell.stored_level();
        let amount =
            stored as i64 * i64::from(FULL) + cells.map(|(_, cell)| i64::from(gain(cell))).sum::<i64>();
        Ok(WaterSurvey { volume: amount as f64 / f64::from(FULL), moving: self.moving_cells_in(region) })
    }

    /// The number of cells in a box that are in a stack that moves. A dry cell counts while it may be about to fill.
    fn moving_cells_in(&self, region: BlockBox) -> u64 {
        let open_cell = |pos: BlockPos| self.water.tiles.cell(pos).filter(|cell| cell.is(Mark::Open));
        let level = |pos: BlockPos| open_cell(pos).map_or(0, WaterCell::level);
        // A stack that has just been joined to another is still listed, and is counted as its own.
        let is_unlisted =
            |pos: BlockPos| open_cell(pos).is_some_and(|cell| cell.level() > 0 && !cell.is(Mark::Moving));
        let next =
            |&pos: &BlockPos| Some(pos.offset(IVec3::Y)).filter(|&up| level(pos) == FULL && is_unlisted(up));
        let cells = self.water.moving_bases().flat_map(|base| std::iter::successors(Some(base), next));
        cells.filter(|&pos| region.contains(pos)).count() as u64
    }
}
