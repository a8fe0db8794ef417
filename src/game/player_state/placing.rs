//! Where a block that is placed by hand goes, and which way it is turned. The habits are Minecraft's: the facing comes
//! from the view, and the half from the place that is clicked.

use arrayvec::ArrayVec;
use glam::{DVec3, IVec3};

use crate::math::BlockPos;
use crate::world::{Block, BlockShape, RayHit, World};

/// A click on a ladder adds a length at its top, if that is at most this many blocks higher.
const LADDER_REACH: i32 = 8;

/// The cells that one click changes, each with its new block. Only a door has two.
pub(super) type Cells = ArrayVec<(BlockPos, Block), 2>;

/// A click on a block.
pub(super) struct Click<'w> {
    pub world: &'w World,
    pub hit: RayHit,
    pub point: DVec3,
    /// The level direction that is nearest to the way that the player looks.
    pub ahead: IVec3,
}

impl Click<'_> {
    /// What placing a block would change, or none if it has nowhere to go.
    pub fn place(&self, held: Block) -> Option<Cells> {
        if let Some(cell) = self.completed_slab(held).or_else(|| self.lengthened_ladder(held)) {
            return Some([cell].into_iter().collect());
        }
        let pos =
            if self.hit.block == held { self.hit.pos.offset(self.hit.normal) } else { room_at(self.hit) };
        // The cell can be taken when a slab or a slope is seen under a ceiling.
        let block = Some(self.turned(held, pos)).filter(|_| self.is_free(pos))?;
        let block = self.supported(block, pos)?;
        if block.shape() == BlockShape::Door {
            self.door(block, pos)
        } else {
            Some([(pos, block)].into_iter().collect())
        }
    }

    /// The outward normal of the face that is built on. A block that replaces a plant or water stands on the floor.
    fn normal(&self) -> IVec3 {
        if self.hit.block.gives_way() { IVec3::Y } else { self.hit.normal }
    }

    fn is_free(&self, pos: BlockPos) -> bool {
        self.world.block(pos).gives_way()
    }

    /// The block, if what it hangs on or stands on is there. A torch or a ladder may turn to find another support.
    fn supported(&self, block: Block, pos: BlockPos) -> Option<Block> {
        let right = self.ahead.cross(IVec3::Y);
        let other_ways = [IVec3::Y, -self.ahead, right, -right, self.ahead].map(|way| block.faced(way));
        let mut tries = [block].into_iter().chain(other_ways);
        tries.find(|block| block.support_side().is_none_or(|side| self.world.supports(pos, side)))
    }

    /// Two slabs of one material make a whole block.
    fn completed_slab(&self, held: Block) -> Option<(BlockPos, Block)> {
        let is_mate = |block: Block| block.shape() == BlockShape::Slab && block.in_hand() == held.in_hand();
        let empty_half = if self.hit.block.is_top() { IVec3::NEG_Y } else { IVec3::Y };
        let is_on_mate = is_mate(self.hit.block) && self.hit.normal == empty_half;
        let pos = if is_on_mate { self.hit.pos } else { room_at(self.hit) };
        is_mate(self.world.block(pos)).then_some((pos, held.plain_material()))
    }

    fn lengthened_ladder(&self, held: Block) -> Option<(BlockPos, Block)> {
        let ladder = Some(self.hit.block).filter(|hit| [hit.kind(), held.kind()] == [Block::LADDER; 2])?;
        let mut above = (1..=LADDER_REACH).map(|height| self.hit.pos.offset(IVec3::Y * height));
        let top = above.find(|&pos| self.world.block(pos) != ladder)?;
        self.is_free(top).then_some((top, ladder))
    }

    /// Gives a block the settings that follow from the click.
    fn turned(&self, held: Block, pos: BlockPos) -> Block {
        let (normal, ahead) = (self.normal(), self.ahead);
        let wall = Some(normal).filter(|normal| normal.y == 0);
        let is_top = if wall.is_some() { self.point.y > pos.bounds().centre().y } else { normal.y < 0 };
        let block = held.with_top(is_top);
        match (held.kind(), held.shape()) {
            (Block::FAN | Block::SPOUT, _) | (_, BlockShape::Plaque) => block.faced(normal),
            // A lever on the floor is pulled towards the player.
            _ if held.is_switch() => block.faced(normal).leaning(ahead),
            // A belt runs away from the player, so a sloped one that runs uphill has to face them.
            (Block::CONVEYOR, BlockShape::Slope) if held.is_reversed() => block.faced(-ahead),
            (Block::CONVEYOR, _) | (_, BlockShape::Door | BlockShape::Gate) => block.faced(ahead),
            (Block::TORCH, _) => block.faced(wall.unwrap_or(IVec3::Y)),
            (Block::LANTERN, _) => block.with_top(normal.y < 0),
            (Block::LADDER, _) | (_, BlockShape::Trapdoor) => block.faced(wall.unwrap_or(-ahead)),
            // Stairs, slopes and ramps rise away from the player.
            _ => block.faced(-ahead).laid_along(normal),
        }
    }

    /// Both halves of a door. It reaches up from the cell, or down if there is no room above.
    fn door(&self, door: Block, pos: BlockPos) -> Option<Cells> {
        let has_room = |foot: &BlockPos| self.is_free(*foot) && self.is_free(foot.offset(IVec3::Y));
        let foot = [pos, pos.offset(IVec3::NEG_Y)].into_iter().find(has_room)?;
        let door = door.hinged_at(self.hinge_side(foot));
        Some([(foot, door.with_top(false)), (foot.offset(IVec3::Y), door.with_top(true))].into())
    }

    /// A door is hinged away from another door, so that the two make a pair. Otherwise it is hinged on the side that has
    /// a wall, or on the side that was clicked.
    fn hinge_side(&self, foot: BlockPos) -> IVec3 {
        let pull = |side: IVec3| match self.world.block(foot.offset(side)) {
            other if other.hinge_side() == Some(side) => -1,
            other => i32::from(other.is_cube()),
        };
        let right = self.ahead.cross(IVec3::Y);
        let is_right = match pull(right) - pull(-right) {
            0 => (self.point - foot.bounds().centre()).dot(right.as_dvec3()) > 0.0,
            difference => difference > 0,
        };
        if is_right { right } else { -right }
    }

    /// What opening or closing the block would change, or none if it does not open. A gate opens away from the player.
    pub fn swing(&self) -> Option<Cells> {
        let block = Some(self.hit.block).filter(|block| block.shape().opens())?;
        let swung = |part: Block| match part.with_open(!block.is_open()) {
            gate if gate.shape() == BlockShape::Gate
                && gate.is_open()
                && gate.facing() == Some(-self.ahead) =>
            {
                gate.faced(self.ahead)
            }
            other => other,
        };
        Some(self.world.whole_block(self.hit.pos).into_iter().map(|(pos, part)| (pos, swung(part))).collect())
    }
}

/// The cell that something placed at a hit goes in: a plant's or water's own, or else the one in front.
pub(super) fn room_at(hit: RayHit) -> BlockPos {
    if hit.block.gives_way() { hit.pos } else { hit.pos.offset(hit.normal) }
}
