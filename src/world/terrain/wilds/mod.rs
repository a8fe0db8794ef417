//! Generator 2: plains, forests, deserts, mountains, lakes and rivers, with caves under them.
//!
//! A whole column of chunks is made at once. Everything in it follows from the seed and the place, trees that are
//! rooted next door included, so the order in which columns are made does not matter.

mod column_noise;
mod flora;
mod height_field;
mod outline;
mod soil;

use std::ops::Range;

use glam::{IVec2, IVec3};

use super::octave::Octave;
use crate::math::{CHUNK_SIZE, Random};
use crate::world::{Block, Chunk};
use column_noise::{CellKind, ColumnNoise, GroundProfile, square};
pub use height_field::WATER_LEVEL;
use height_field::{HeightField, SpawnPlateau};
use soil::Soil;

/// The heights that are generated. Below them is plain stone, and above them is air.
pub const HEIGHTS: Range<i32> = -64..128;
const LAYER: usize = (CHUNK_SIZE * CHUNK_SIZE) as usize;

pub struct Wilds {
    seed: u64,
    height_field: HeightField,
    /// The octaves of 3D noise: two for tunnels, one for caverns and one for crags.
    hollows: [Octave; 4],
}

/// The blocks of a column that is being generated, layer by layer from the bottom.
struct ColumnBlocks {
    corner: IVec2,
    blocks: Vec<Block>,
}

impl Wilds {
    pub fn new(seed: u64, clearing: bool) -> Self {
        let mut random = Random::new(seed);
        let hollows = [62.0, 71.0, 58.0, 30.0].map(|length| Octave::slanted(&mut random, length));
        let plateau = if clearing { SpawnPlateau::CLEARING } else { SpawnPlateau::KNOLL };
        Self { seed, height_field: HeightField::new(&mut random, plateau), hollows }
    }

    /// Generates the chunks of a column, from the bottom up.
    pub fn column(&self, place: IVec2) -> Vec<Chunk> {
        let (noise, corner) = (ColumnNoise::new(self, place), place * CHUNK_SIZE);
        let mut column = ColumnBlocks { corner, blocks: vec![Block::AIR; LAYER * HEIGHTS.len()] };
        for at in square(CHUNK_SIZE).map(|local| corner + local) {
            self.lay(&noise.profile_at(at), at, &mut column);
        }
        self.plant_trees(&noise, &mut column);
        column.blocks.as_chunks().0.iter().map(Chunk::of).collect()
    }

    /// Fills one vertical line of cells from the top down, so that soil lies under every cell that is open.
    fn lay(&self, profile: &GroundProfile, at: IVec2, column: &mut ColumnBlocks) {
        let mut random = Random::at(self.seed, at.x, at.y);
        let luck = random.between(-1.0, 1.0);
        let (mut soil, mut depth) = (Soil::BARE, 0);
        for y in (HEIGHTS.start..profile.top.max(WATER_LEVEL)).rev() {
            let pos = IVec3::new(at.x, y, at.y);
            let cell_kind = if y < profile.top { profile.cell_kind(y) } else { CellKind::Open };
            if depth == 0 {
                soil = Soil::at(profile, y, luck);
            }
            match cell_kind {
                CellKind::Open if y < WATER_LEVEL => column.set(pos, Block::WATER),
                CellKind::Open | CellKind::Cave => {}
                CellKind::Rock(rock) => {
                    let block = soil.block(y, depth).unwrap_or(rock);
                    column.set(pos, block);
                    if depth == 0 && y + 1 >= WATER_LEVEL {
                        column.set(pos + IVec3::Y, self.undergrowth(profile, pos, block, &mut random));
                    }
                }
            }
            depth = if cell_kind == CellKind::Open { 0 } else { depth + 1 };
        }
    }
}

impl ColumnBlocks {
    #[inline]
    fn cell(&mut self, pos: IVec3) -> Option<&mut Block> {
        let local = (pos - IVec3::new(self.corner.x, HEIGHTS.start, self.corner.y)).as_uvec3();
        let is_within = local.x.max(local.z) < CHUNK_SIZE as u32;
        let index = local.y as usize * LAYER + local.z as usize * CHUNK_SIZE as usize + local.x as usize;
        self.blocks.get_mut(index).filter(|_| is_within)
    }

    /// Sets a block. A position outside the column is ignored.
    #[inline]
    fn set(&mut self, pos: IVec3, block: Block) {
        if let Some(cell) = self.cell(pos) {
            *cell = block;
        }
    }
}
