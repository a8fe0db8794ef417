//! Dresses the beds of lakes and pools. Weeds are only drawn: they are not blocks, and nothing in the game meets them.

use glam::IVec3;

use super::faces::cells_in;
use super::shading::own_light;
use super::vertex::weed_sprigs;
use super::{ChunkMesh, MeshPart, Side};
use crate::math::{ChunkPos, Random};
use crate::world::{Block, ChunkLight, MaskKind, Neighbourhood};

/// Weeds grow in drifts, whose side is this many metres.
const DRIFT: i32 = 5;

/// What lies on a bed. `blocks.wgsl` draws the first of these twice as tall as a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weed {
    Eelgrass,
    Pondweed,
    Dulse,
    Pebbles,
}

impl Weed {
    pub const ALL: [Self; 4] = [Self::Eelgrass, Self::Pondweed, Self::Dulse, Self::Pebbles];

    /// What lies on the bed at a place, under a depth of water in blocks.
    fn at(place: IVec3, depth: usize) -> Option<Self> {
        let mut random = Random::at(40, place.x, place.z);
        let ragged = (place + random.below(3) as i32).div_euclid(IVec3::splat(DRIFT));
        let luck = random.between(0.0, 1.0);
        match (Random::at(41, ragged.x, ragged.z).below(10), depth) {
            (0 | 1, 3..) if luck < 0.4 => Some(Self::Eelgrass),
            (0..=3, 2..) if luck < 0.25 => Some(Self::Pondweed),
            (4, 2..) if luck < 0.16 => Some(Self::Dulse),
            _ => (luck > 0.965).then_some(Self::Pebbles),
        }
    }
}

impl ChunkMesh {
    /// Adds [`MeshPart::Weeds`], which is left empty otherwise. They lie wherever water stands on sand, gravel or clay.
    pub fn add_weeds(&mut self, neighbourhood: &Neighbourhood, pos: ChunkPos, light: &ChunkLight) {
        let masks = neighbourhood.chunk(pos.0.y).masks();
        if !masks.has(MaskKind::Liquid) {
            return;
        }
        let (water, block) = (masks.rows(MaskKind::Liquid), |cell| neighbourhood.block(pos.0.y, cell));
        let mut lowest = *water;
        for (rows, under) in lowest[1..].iter_mut().zip(water) {
            rows.iter_mut().zip(under).for_each(|(row, under)| *row &= !under);
        }
        let is_bed = |block: Block| matches!(block, Block::SAND | Block::GRAVEL | Block::CLAY);
        for cell in cells_in(&lowest).filter(|&cell| is_bed(block(cell - IVec3::Y))) {
            let depth = (0..3).take_while(|&up| block(cell + IVec3::Y * up) == Block::WATER).count();
            if let Some(weed) = Weed::at(pos.origin().0 + cell, depth) {
                self.quads.extend(weed_sprigs(weed, cell, own_light(light, cell)));
            }
        }
        self.end(MeshPart::Weeds, Side(0));
    }
}
