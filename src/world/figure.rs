//! The shapes that can be drawn in blocks.

use glam::IVec3;

use super::{Block, Draft};
use crate::math::{BlockBox, BlockPos};

/// A set of blocks to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Figure {
    /// The walls, floor and roof of a box, one block thick, with air inside.
    Hollow(BlockBox),
    /// The ball that fits a box, stretched if that is not a cube.
    Ball(BlockBox),
    /// A straight line from one block to another, both included.
    Line(BlockPos, BlockPos),
}

impl Figure {
    /// The box round it.
    pub fn extent(self) -> BlockBox {
        match self {
            Self::Hollow(region) | Self::Ball(region) => region,
            Self::Line(from, to) => BlockBox::new(from, to),
        }
    }

    pub(crate) fn draw(self, block: Block, draft: &mut Draft) {
        match self {
            Self::Hollow(region) => {
                draft.fill(region, block);
                if region.size().min_element() > 2 {
                    draft.fill(region.grown(-1), Block::AIR);
                }
            }
            Self::Ball(region) => {
                let (BlockPos(low), radii) = (region.min(), region.size().as_dvec3() / 2.0);
                for BlockPos(start) in
                    BlockBox::new(region.min(), BlockPos(region.max().0.with_x(low.x))).iter()
                {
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
                let way: IVec3 = to.0 - from.0;
                let steps = way.abs().max_element();
                for step in 0..=steps {
                    let along = way.as_dvec3() * f64::from(step) / f64::from(steps.max(1));
                    draft.set(from.offset(along.round().as_ivec3()), block);
                }
            }
        }
    }
}
