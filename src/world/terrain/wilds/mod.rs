//! Generator 2: plains, forests, deserts, mountains, lakes and rivers, with caves under them.
//!
//! A whole column of chunks is made at once. Everything in it follows from the seed and the place, trees that are
//! rooted next door included, so the order in which columns are made does not matter.

mod flora;
mod relief;
mod soil;
mod survey;

use std::ops::Range;

use glam::{IVec2, IVec3};

use super::wave::Wave;
use crate::math::{CHUNK_SIZE, Random};
use crate::world::{Block, Chunk};
use relief::{Relief, Terrace, WATER_LEVEL};
use soil::Soil;
use survey::{Borehole, Matter, Survey, square};

/// Below these heights is plain stone, and above them air.
pub const HEIGHTS: Range<i32> = -64..128;
const LAYER: usize = (CHUNK_SIZE * CHUNK_SIZE) as usize;

pub struct Wilds {
    seed: u64,
    relief: Relief,
    /// Two waves for tunnels, one for caverns and one for crags.
    hollows: [Wave; 4],
}

/// The blocks of a column in the making, layer by layer from the bottom.
struct Column {
    corner: IVec2,
    blocks: Vec<Block>,
}

impl Wilds {
    pub fn new(seed: u64, clearing: bool) -> Self {
        let mut random = Random::new(seed);
        let hollows = [62.0, 71.0, 58.0, 30.0].map(|length| Wave::slanted(&mut random, length));
        let terrace = if clearing { Terrace::CLEARING } else { Terrace::KNOLL };
        Self { seed, relief: Relief::new(&mut random, terrace), hollows }
    }

    /// From the bottom up.
    pub fn column(&self, place: IVec2) -> Vec<Chunk> {
        let (survey, corner) = (Survey::new(self, place), place * CHUNK_SIZE);
        let mut column = Column { corner, blocks: vec![Block::AIR; LAYER * HEIGHTS.len()] };
        for at in square(CHUNK_SIZE).map(|local| corner + local) {
            self.lay(&survey.bore(at), at, &mut column);
        }
        self.plant_trees(&survey, &mut column);
        column.blocks.as_chunks().0.iter().map(Chunk::of).collect()
    }

    /// Fills one line of cells from the top down, so that soil lies on whatever is open above.
    fn lay(&self, hole: &Borehole, at: IVec2, column: &mut Column) {
        let mut random = Random::at(self.seed, at.x, at.y);
        let luck = random.between(-1.0, 1.0);
        let (mut soil, mut depth) = (Soil::BARE, 0);
        for y in (HEIGHTS.start..hole.top.max(WATER_LEVEL)).rev() {
            let pos = IVec3::new(at.x, y, at.y);
            let matter = if y < hole.top { hole.matter(y) } else { Matter::Open };
            if depth == 0 {
                soil = Soil::at(hole, y, luck);
            }
            match matter {
                Matter::Open if y < WATER_LEVEL => column.set(pos, Block::WATER),
                Matter::Open | Matter::Cave => {}
                Matter::Rock(rock) => {
                    let block = soil.block(y, depth).unwrap_or(rock);
                    column.set(pos, block);
                    if depth == 0 && y + 1 >= WATER_LEVEL {
                        column.set(pos + IVec3::Y, self.undergrowth(hole, pos, block, &mut random));
                    }
                }
            }
            depth = if matter == Matter::Open { 0 } else { depth + 1 };
        }
    }
}

impl Column {
    #[inline]
    fn cell(&mut self, pos: IVec3) -> Option<&mut Block> {
        let local = (pos - IVec3::new(self.corner.x, HEIGHTS.start, self.corner.y)).as_uvec3();
        let is_within = local.x.max(local.z) < CHUNK_SIZE as u32;
        let index = local.y as usize * LAYER + local.z as usize * CHUNK_SIZE as usize + local.x as usize;
        self.blocks.get_mut(index).filter(|_| is_within)
    }

    /// A place outside the column is passed over.
    #[inline]
    fn set(&mut self, pos: IVec3, block: Block) {
        if let Some(cell) = self.cell(pos) {
            *cell = block;
        }
    }
}
