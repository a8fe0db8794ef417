//! The shapes that can be drawn in blocks.

use glam::{IVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Block, Draft};
use crate::math::{BlockBox, BlockPos};

/// A set of blocks to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Figure {
    /// The walls, floor and roof of a box, one block thick, with air inside.
    Hollow(BlockBox),
    /// The ball that fits a box, stretched if that is not a cube.
    Ball(BlockBox),
    /// A straight line from one block to another, both included.
    Line(BlockPos, BlockPos),
    /// The four upright sides of a box, one block thick. What lies between them stays.
    Walls(BlockBox),
}

impl Figure {
    /// The bounding box of the figure.
    pub fn extent(self) -> BlockBox {
        match self {
            Self::Hollow(region) | Self::Ball(region) | Self::Walls(region) => region,
            Self::Line(from, to) => BlockBox::new(from, to),
        }
    }

    /// Each column of chunks that the figure may touch, listed once.
    pub(super) fn columns(self) -> Vec<IVec2> {
        let Self::Line(from, to) = self else { return self.extent().columns().collect() };
        let mut columns = Vec::new();
        for step in 0..=(to.0 - from.0).abs().max_element() {
            let column = along(from, to, step).chunk().0.xz();
            columns.extend((columns.last() != Some(&column)).then_some(column));
        }
        columns
    }

    /// Draws the figure. Only the part within the draft's bounds takes any time.
    pub(super) fn draw(self, block: Block, draft: &mut Draft) {
        let Some(within) = self.extent().intersection(draft.bounds()) else { return };
        match self {
            Self::Hollow(region) => {
                draft.fill(region, block);
                if region.size().min_element() > 2 {
                    draft.fill(region.grown(-1), Block::AIR);
                }
            }
            Self::Walls(region) => {
                let (BlockPos(low), BlockPos(high)) = (region.min(), region.max());
                for (corner, opposite) in [(low, high), (high, low)] {
                    for far in [opposite.with_x(corner.x), opposite.with_z(corner.z)] {
                        draft.fill(BlockBox::new(BlockPos(corner), BlockPos(far)), block);
                    }
                }
            }
            Self::Ball(region) => {
                let (BlockPos(low), radii) = (region.min(), region.size().as_dvec3() / 2.0);
                let [first, last] = [within.min(), within.max()].map(|end| BlockPos(end.0.with_x(low.x)));
                for BlockPos(start) in BlockBox::new(first, last).iter() {
                    // A block is in the ball if its middle is. Each row along X is one run.
                    let from_axis = (((start - low).as_dvec3() + 0.5) / radii - 1.0).with_x(0.0);
                    let margin = radii.x * (1.0 - (1.0 - from_axis.length_squared()).sqrt()) - 0.5;
                    if margin <= (radii.x - 0.5).floor() {
                        let inset = margin.ceil() as i32;
                        let ends =
                            [low.x + inset, region.max().0.x - inset].map(|x| BlockPos(start.with_x(x)));
                        draft.fill(BlockBox::new(ends[0], ends[1]), block);
                    }
                }
            }
            Self::Line(from, to) => {
                let longest = (to.0 - from.0).abs().max_position();
                let [a, b] = [within.min(), within.max()].map(|end| (end.0 - from.0)[longest].abs());
                (a.min(b)..=a.max(b)).for_each(|step| draft.set(along(from, to, step), block));
            }
        }
    }
}

/// The block at one step of a line. A line has one block for each step along its longest axis.
fn along(from: BlockPos, to: BlockPos, step: i32) -> BlockPos {
    let way = to.0 - from.0;
    let gone = way.as_dvec3() * f64::from(step) / f64::from(way.abs().max_element().max(1));
    from.offset(gone.round().as_ivec3())
}
