//! Finds the conveyors that make up one belt.

use rustc_hash::FxHashSet;

use super::{Block, World};
use crate::math::{BlockPos, SIDEWAYS};

/// The search stops at about this many conveyors.
const LONGEST_BELT: usize = 16_384;

impl World {
    /// The conveyors that are joined to the one at a place, nearest first. Two are joined if they lie side by side, or
    /// if one is a step higher, as on a slope.
    pub(crate) fn belt_through(&self, start: BlockPos) -> Vec<BlockPos> {
        let mut blocks = self.reader();
        let mut is_conveyor = |pos: BlockPos| blocks.block(pos).kind() == Block::CONVEYOR;
        let mut belt = Vec::from_iter(is_conveyor(start).then_some(start));
        let mut seen = FxHashSet::from_iter([start]);

        let mut visited = 0;
        while let Some(&pos) = belt.get(visited).filter(|_| belt.len() < LONGEST_BELT) {
            let near =
                SIDEWAYS.into_iter().flat_map(|side| [0, 1, -1].map(|rise| pos.offset(side.with_y(rise))));
            belt.extend(near.filter(|&next| is_conveyor(next) && seen.insert(next)));
            visited += 1;
        }
        belt
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Landform;

    #[test]
    fn a_belt_goes_round_corners_and_up_steps_but_not_over_gaps() {
        let joined = [[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 2]].map(|at| BlockPos(at.into()));
        let mut world = World::new(Landform::Void, 0);
        let mut draft = world.draft();
        for pos in joined.into_iter().chain([BlockPos::new(3, 0, 0), BlockPos::new(1, 3, 3)]) {
            draft.set(pos, Block::CONVEYOR);
        }
        let mut patch = draft.finish();
        world.swap(&mut patch);
        assert_eq!(world.belt_through(joined[0]), joined);
        assert_eq!(world.belt_through(BlockPos::new(2, 0, 0)), []);
    }
}
