//! The outline of a column of the wilds.

use glam::{IVec2, IVec3, Vec3};

use super::column_noise::ColumnNoise;
use super::flora::{Sapling, Species};
use super::soil::Soil;
use super::{WATER_LEVEL, Wilds};
use crate::math::CHUNK_SIZE;
use crate::world::Block;
use crate::world::terrain::{ColumnOutline, GroundPost, TreeBox};

/// On a steeper slope than this, what lies under the top block shows from the side.
const STEEP: f32 = 1.3;

impl Wilds {
    pub fn outline(&self, place: IVec2) -> ColumnOutline {
        let (noise, corner) = (ColumnNoise::new(self, place), place * CHUNK_SIZE);
        let post = |local: IVec2| {
            let profile = noise.profile_at(corner + local);
            let (y, _) = profile.surface();
            let block =
                |depth: i32| Soil::at(&profile, y, 0.0).block(y - depth, depth).unwrap_or(Block::STONE);
            GroundPost { height: y + 1, cover: block(0), flank: block((profile.slope > STEEP).into()) }
        };
        let origin = IVec3::new(corner.x, 0, corner.y);
        ColumnOutline {
            ground: ColumnOutline::posts().map(post).collect(),
            trees: self.saplings(&noise, corner, 0).flat_map(|sapling| boxes(sapling, origin)).collect(),
            water: Some(WATER_LEVEL),
        }
    }
}

/// The boxes that stand in for a tree. They draw the same random numbers as the tree does when it grows.
fn boxes(Sapling { root, species, mut random }: Sapling, origin: IVec3) -> Vec<TreeBox> {
    let (foot, extra) = ((root - origin).as_vec3() + Vec3::new(0.5, 0.0, 0.5), random.below(3) as f32);
    let part = |block: Block, width: f32, bottom: f32, top: f32, is_detail: bool| TreeBox {
        block,
        foot: foot + Vec3::Y * bottom,
        width,
        height: top - bottom,
        is_detail,
    };
    match species {
        Species::Broadleaf(leaves) => {
            let wood = if leaves == Block::LEAVES { Block::WOOD } else { Block::DARK_WOOD };
            TreeBox::round_tree(foot, 5.0 + extra, [random.between(2.6, 3.5), 2.9], [wood, leaves])
        }
        Species::GreatOak => TreeBox::round_tree(foot, 7.0 + extra, [5.0, 4.2], [Block::WOOD, Block::LEAVES]),
        Species::Birch => {
            TreeBox::round_tree(foot, 6.0 + extra, [2.5, 4.2], [Block::BIRCH_WOOD, Block::LEAVES])
        }
        Species::Pine => {
            let height = 8.0 + 2.0 * extra;
            vec![
                part(Block::PINE_NEEDLES, 2.6, 2.0, 0.75 * height, false),
                part(Block::PINE_NEEDLES, 4.2, 2.0, 0.42 * height, true),
                part(Block::PINE_NEEDLES, 1.0, -1.0, height, true),
            ]
        }
        Species::Bush => vec![part(Block::LEAVES, 2.8, -1.0, 1.8, true)],
        Species::Boulder => vec![part(Block::MOSSY_STONE, 2.4 + 0.5 * extra, -1.0, 1.8, true)],
        Species::Cactus => vec![part(Block::CACTUS, 1.0, -1.0, 3.0 + 1.5 * extra, true)],
    }
}
