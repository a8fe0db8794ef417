//! Chooses the soil that covers the rock.

use super::column_noise::GroundProfile;
use super::height_field::WATER_LEVEL;
use crate::world::Block;

/// Grass gives way to bare rock at about this height, in metres, and rock gives way to snow at `SNOW_LINE`.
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
    /// The top block, the block that lies under it, and how many layers of that there are.
    Layers(Block, Block, i32),
    Mesa,
}

impl Soil {
    pub const BARE: Self = Self::Layers(Block::STONE, Block::STONE, 0);

    /// The soil of a surface whose top block is at `y`. `luck` is a random number from −1 to 1 that frays the borders.
    pub fn at(profile: &GroundProfile, y: i32, luck: f32) -> Self {
        let (ground, over_water) = (&profile.ground, (y + 1 - WATER_LEVEL) as f32);
        let fray = 0.75 * ground.fleck + 0.25 * luck;
        let altitude = y as f32 + 8.0 * ground.patch + 4.0 * fray;
        if over_water < -3.0 + 2.0 * fray {
            Self::Layers(if ground.patch > 0.25 { Block::CLAY } else { Block::GRAVEL }, Block::GRAVEL, 2)
        } else if ground.mesa > 0.5 + 0.4 * fray {
            Self::Mesa
        } else if over_water < 1.3 + 1.4 * ground.patch.max(0.0) || ground.desert > 0.5 + 0.45 * fray {
            Self::Layers(Block::SAND, if profile.slope < 1.0 { Block::SAND } else { Block::SANDSTONE }, 4)
        } else if altitude > SNOW_LINE && profile.slope < 1.5 + (altitude - SNOW_LINE) / 14.0 {
            Self::Layers(Block::SNOW, Block::SNOW, 1)
        } else if altitude > TREE_LINE || profile.slope > 1.45 + 0.4 * fray {
            Self::BARE
        } else if ground.forest > 0.8 && fray > 0.4 {
            Self::Layers(Block::MOSS, Block::DIRT, 3)
        } else {
            Self::Layers(Block::GRASS, Block::DIRT, if ground.alpine > 0.15 { 1 } else { 3 })
        }
    }

    /// The block at a depth under the surface, or none where the rock begins.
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
