//! Blocks that belong with others: the two halves of a door, and whatever hangs on a block or stands on it. Only the
//! player's hand keeps to these rules. A command may put any block anywhere.

use arrayvec::ArrayVec;
use glam::IVec3;

use super::{Block, BlockShape, DIRECTIONS, Hull, Part, World};
use crate::math::BlockPos;

/// A part supports a neighbour if it comes within this many sixteenths of the side between them. That is enough for
/// the top of a wall.
const GAP: i32 = 2;

impl Block {
    /// The side of its cell on which a plant, a torch, a lantern, a ladder or a switch needs a block.
    pub(crate) fn support_side(self) -> Option<IVec3> {
        match self.kind() {
            Self::TORCH | Self::LADDER | Self::LEVER | Self::BUTTON | Self::PLATE => {
                self.facing().map(|way| -way)
            }
            Self::LANTERN => Some(if self.is_top() { IVec3::Y } else { IVec3::NEG_Y }),
            _ => self.is_plant().then_some(IVec3::NEG_Y),
        }
    }
}

impl World {
    /// The block at a place, followed by its other half if it is a door that has one.
    pub(crate) fn whole_block(&self, pos: BlockPos) -> ArrayVec<(BlockPos, Block), 2> {
        let block = self.block(pos);
        let other_pos = pos.offset(if block.is_top() { IVec3::NEG_Y } else { IVec3::Y });
        let other = self.block(other_pos);
        let is_pair =
            [block.shape(), other.shape()] == [BlockShape::Door; 2] && block.is_top() != other.is_top();
        [(pos, block)].into_iter().chain(is_pair.then_some((other_pos, other))).collect()
    }

    /// Whether the neighbour on one side of a cell has a flat, solid face at the middle of that side.
    pub(crate) fn supports(&self, pos: BlockPos, side: IVec3) -> bool {
        let middle = IVec3::splat(Part::UNIT / 2) - side * (Part::UNIT / 2 - GAP);
        let holds = |part: &Part| {
            let is_flat = part.slope.is_none_or(|plane| plane.normal.dot(side) > 0);
            is_flat && middle.cmpge(part.min).all() && middle.cmple(part.max).all()
        };
        self.reader().parts(pos.offset(side), Hull::Toy).iter().any(holds)
    }

    /// The places of the blocks that hang on the one at a place, or stand on it.
    pub(crate) fn attached_to(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        let ways = DIRECTIONS.into_iter();
        ways.filter(move |&way| self.block(pos.offset(way)).support_side() == Some(-way))
            .map(move |way| pos.offset(way))
    }
}
