//! The rough outline of a column of terrain, which is quicker to work out than its blocks. The horizon is drawn from it.

use glam::{IVec2, Vec3};

use super::{Generator, Terrain};
use crate::math::CHUNK_SIZE;
use crate::world::{Block, WORLD, column_blocks};

pub(crate) struct ColumnOutline {
    /// The ground at each of the [`Self::posts`], in the same order.
    pub ground: Vec<GroundPost>,
    /// The trees that are rooted in the column.
    pub trees: Vec<TreeBox>,
    /// The height up to which water stands, wherever the ground is lower.
    pub water: Option<i32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct GroundPost {
    /// The height of the surface, in metres.
    pub height: i32,
    /// The blocks that show from above, and from the side.
    pub cover: Block,
    pub flank: Block,
}

/// A box that stands in for a part of a tree.
#[derive(Clone, Copy)]
pub(crate) struct TreeBox {
    pub block: Block,
    /// The middle of its underside, from the column's corner at a height of zero.
    pub foot: Vec3,
    pub width: f32,
    pub height: f32,
    /// Whether the tree can do without it when it is very far away.
    pub is_detail: bool,
}

impl ColumnOutline {
    /// The distance between posts, in metres.
    pub const SPACING: i32 = 4;
    /// The posts along a side. Those at its ends are shared with the next column.
    pub const POSTS: i32 = CHUNK_SIZE / Self::SPACING + 1;

    /// The place of each post within a column, in rows along X.
    pub fn posts() -> impl Iterator<Item = IVec2> {
        (0..Self::POSTS.pow(2)).map(|post| IVec2::new(post % Self::POSTS, post / Self::POSTS) * Self::SPACING)
    }
}

impl TreeBox {
    /// A trunk, and a dome of leaves round the top of it. `radii` are those of the dome, across and upwards.
    pub(super) fn round_tree(
        foot: Vec3,
        trunk: f32,
        radii: [f32; 2],
        [wood, leaves]: [Block; 2],
    ) -> Vec<Self> {
        let ([across, up], middle) = (radii, trunk - 0.5);
        let part = |block: Block, width: f32, [bottom, top]: [f32; 2], is_detail: bool| Self {
            block,
            foot: foot + Vec3::Y * bottom,
            width,
            height: top - bottom,
            is_detail,
        };
        vec![
            part(leaves, 1.65 * across, [middle - 0.55 * up, middle + 0.55 * up], false),
            part(leaves, 1.05 * across, [middle + 0.55 * up, middle + 0.9 * up], true),
            part(wood, 1.0, [-2.0, middle - 0.55 * up], true),
        ]
    }
}

impl Terrain {
    /// Whether there is any ground.
    pub fn has_land(&self) -> bool {
        !matches!(self.generator, Generator::Void)
    }

    /// The outline of a column, unless it is empty or reaches beyond the world.
    pub fn outline(&self, column: IVec2) -> Option<ColumnOutline> {
        if column_blocks(column).union(WORLD) != WORLD {
            return None;
        }
        Some(match &self.generator {
            Generator::Void => return None,
            Generator::Flat(_) => {
                let lawn = GroundPost { height: 0, cover: Block::GRASS, flank: Block::GRASS };
                let ground = ColumnOutline::posts().map(|_| lawn).collect();
                ColumnOutline { ground, trees: Vec::new(), water: None }
            }
            Generator::Hills(hills) => hills.outline(column),
            Generator::Wilds(wilds) => wilds.outline(column),
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::math::BlockPos;
    use crate::world::{Landform, World};

    #[test]
    fn an_outline_has_the_real_ground_at_its_posts_and_real_leaves_in_its_crowns() {
        for landform in [Landform::Flat, Landform::Hills, Landform::Wilds] {
            let (world, mut posts, mut crowns) = (World::new(landform, 3), Vec::new(), Vec::new());
            for column in (-12..12).map(|step| IVec2::new(step, 5 - 2 * step)) {
                let outline = world.terrain().outline(column).unwrap();
                let corner = IVec3::new(column.x, 0, column.y) * CHUNK_SIZE;
                let block = |local: IVec3| world.block(BlockPos(corner + local));
                for (at, post) in ColumnOutline::posts().zip(&outline.ground) {
                    let top = IVec3::new(at.x, post.height - 1, at.y);
                    posts.push(block(top) == post.cover && !block(top + IVec3::Y).is_opaque());
                }
                for crown in outline.trees.iter().filter(|part| !part.is_detail) {
                    let inside = (crown.foot + Vec3::new(0.3 * crown.width, crown.height / 2.0, 0.0)).floor();
                    // A pine has boughs in every other layer.
                    crowns.push(
                        [0, 1].iter().any(|&down| block(inside.as_ivec3() - IVec3::Y * down) == crown.block),
                    );
                }
            }
            // Trunks, the mouths of caves and the frayed borders of soils make up the rest.
            let share = |all: &[bool]| all.iter().filter(|&&is| is).count() as f32 / all.len() as f32;
            assert!(share(&posts) > 0.9, "{landform:?}: {}", share(&posts));
            assert!(landform == Landform::Flat || share(&crowns) > 0.8, "{landform:?}: {}", share(&crowns));
        }
        assert!(World::new(Landform::Void, 0).terrain().outline(IVec2::ZERO).is_none());
        // The world ends one block into the last of these columns.
        let flat = World::new(Landform::Flat, 0);
        let has_outline = |x| flat.terrain().outline(IVec2::new(x, 0)).is_some();
        assert_eq!([-31_251, -31_250, 31_249, 31_250].map(has_outline), [false, true, true, false]);
    }
}
