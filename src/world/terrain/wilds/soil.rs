//! What covers the rock.

use super::relief::WATER_LEVEL;
use super::survey::Borehole;
use crate::world::Block;

/// Grass gives way to bare rock at about the first height, and that to snow at the second, m.
const TREE_LINE: f32 = 40.0;
const SNOW_LINE: f32 = 48.0;
/// The bands of a mesa, from the bottom up.
const STRATA: [Block; 11] = {
    use Block as B;
    let (clay, red, pale) = (B::TERRACOTTA, B::RED_SAND, B::SANDSTONE);
    [clay, clay, red, clay, pale, clay, B::GRANITE, clay, red, red, pale]
};

#[derive(Clone, Copy)]
pub enum Soil {
    /// One block of a cover, and then so many of what lies under it.
    Layers(Block, Block, i32),
    Mesa,
}

impl Soil {
    pub const BARE: Self = Self::Layers(Block::STONE, Block::STONE, 0);

    /// For a surface whose top block is at `y`. `luck`, from −1 to 1, frays the borders.
    pub fn at(hole: &Borehole, y: i32, luck: f32) -> Self {
        let (ground, over_water) = (&hole.ground, (y + 1 - WATER_LEVEL) as f32);
        let fray = 0.75 * ground.fleck + 0.25 * luck;
        let altitude = y as f32 + 8.0 * ground.patch + 4.0 * fray;
        if over_water < -3.0 + 2.0 * fray {
            Self::Layers(if ground.patch > 0.25 { Block::CLAY } else { Block::GRAVEL }, Block::GRAVEL, 2)
        } else if ground.mesa > 0.5 + 0.4 * fray {
            Self::Mesa
        } else if over_water < 1.3 + 1.4 * ground.patch.max(0.0) || ground.desert > 0.5 + 0.45 * fray {
            Self::Layers(Block::SAND, if hole.slope < 1.0 { Block::SAND } else { Block::SANDSTONE }, 4)
        } else if altitude > SNOW_LINE && hole.slope < 1.5 + (altitude - SNOW_LINE) / 14.0 {
            Self::Layers(Block::SNOW, Block::SNOW, 1)
        } else if altitude > TREE_LINE || hole.slope > 1.45 + 0.4 * fray {
            Self::BARE
        } else if ground.forest > 0.8 && fray > 0.4 {
            Self::Layers(Block::MOSS, Block::DIRT, 3)
        } else {
            Self::Layers(Block::GRASS, Block::DIRT, if ground.alpine > 0.15 { 1 } else { 3 })
        }
    }

    /// The block so far under the surface; none where the rock begins.
    #[inline]
    pub fn block(self, y: i32, depth: i32) -> Option<Block> {
        match self {
            Self::Layers(cover, ..) if depth == 0 => Some(cover),
            Self::Layers(_, under, thickness) => (depth <= thickness).then_some(under),
            Self::Mesa if depth == 0 => Some(Block::RED_SAND),
            Self::Mesa => (y >= WATER_LEVEL).then(|| STRATA[y.rem_euclid(STRATA.len() as i32) as usize]),
        }
    }
}
