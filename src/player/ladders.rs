//! Climbing ladders.

use glam::{DVec3, IVec3};

use super::{Action, Input, Player};
use crate::math::BlockPos;
use crate::world::{Block, BlockShape, Reader};

/// The player climbs at this speed, in m/s.
const ASCENT: f64 = 2.35;
/// They slide down at this speed, in m/s.
const DESCENT: f64 = 3.0;
/// They move sideways on a ladder at this share of their sneak or their walk, and no faster than they slide.
const SIDESTEP: f64 = 0.5;
/// They climb while they steer against the ladder, or anything else, by at least this share of a full push.
const LEAST_PUSH: f64 = 0.2;
/// What they steer against must be this near, in metres.
const ARMS_LENGTH: f64 = 0.1;

impl Player {
    /// The velocity for a tick on a ladder, if the player holds on to one. They do not while they are rising faster than
    /// they climb, or while they merely stand or walk at its foot.
    pub(super) fn ladder_velocity(
        &mut self,
        heading: DVec3,
        input: &Input,
        blocks: &mut Reader,
    ) -> Option<DVec3> {
        if !has_ladder(BlockPos::containing(self.position), blocks) {
            return None;
        }
        let pushes = [0, 2].into_iter().filter(|&axis| heading[axis].abs() > LEAST_PUSH).any(|axis| {
            let reach = ARMS_LENGTH.copysign(heading[axis]);
            blocks.sweep(self.bounds(), axis, reach) != reach
        });
        let climbs = pushes || input.is_down(Action::Jump);
        if self.velocity.y > ASCENT || (self.on_ground && !climbs) {
            return None;
        }
        self.forget_jump();
        self.floor_velocity = DVec3::ZERO;

        let sneaks = input.is_down(Action::Sneak);
        let pace = if sneaks { self.table().sneak } else { self.table().walk };
        let rise = match (climbs, sneaks) {
            (true, _) => ASCENT,
            (false, true) => 0.0,
            (false, false) => -DESCENT,
        };
        Some((heading * (SIDESTEP * pace).min(DESCENT)).with_y(rise))
    }
}

/// Whether a cell can be climbed. An open trapdoor carries on the ladder under it.
fn has_ladder(cell: BlockPos, blocks: &mut Reader) -> bool {
    let block = blocks.block(cell);
    let is_hatch = block.shape() == BlockShape::Trapdoor && block.is_open();
    let ladder = if is_hatch { blocks.block(cell.offset(IVec3::NEG_Y)) } else { block };
    ladder.kind() == Block::LADDER
}
