//! What can be undone and redone, in bounded memory.

use std::collections::VecDeque;

use super::{BoxLayout, Stand};
use crate::toys::{Keepsake, Merge, ToyId};
use crate::world::Patch;

/// The oldest steps are forgotten beyond either of these. The newest is always kept.
const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 128 << 20;

/// Something to do that takes back one whole operation. Doing it gives the step that takes that back.
#[derive(Debug)]
pub(super) enum Step {
    /// With the fruit boxes and the cranes that stand whole once it is in.
    Swap(Patch, Vec<BoxLayout>, Vec<Stand>),
    Remove(Vec<ToyId>),
    Spawn(Vec<Keepsake>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Back,
    Forward,
}

#[derive(Default)]
pub(super) struct History([Stack; 2]);

/// The last is next, and each has its size in bytes.
#[derive(Default)]
struct Stack {
    steps: VecDeque<(Step, usize)>,
    bytes: usize,
}

impl History {
    /// Notes how to undo something new. What was undone before can no longer be redone.
    pub fn record(&mut self, step: Step) {
        self.0[Way::Forward as usize] = Stack::default();
        self.push(Way::Back, step);
    }

    pub fn push(&mut self, way: Way, step: Step) {
        let stack = &mut self.0[way as usize];
        let bytes = match &step {
            Step::Swap(patch, ..) => patch.bytes(),
            Step::Remove(ids) => size_of_val(&**ids),
            Step::Spawn(toys) => toys.iter().map(Keepsake::bytes).sum(),
        };
        stack.steps.push_back((step, bytes));
        stack.bytes += bytes;
        while stack.steps.len() > MOST_STEPS || (stack.bytes > MOST_BYTES && stack.steps.len() > 1) {
            stack.bytes -= stack.steps.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn pop(&mut self, way: Way) -> Option<Step> {
        let stack = &mut self.0[way as usize];
        let (step, bytes) = stack.steps.pop_back()?;
        stack.bytes -= bytes;
        Some(step)
    }

    /// Undoing the spawn of a fruit removes what it has since merged into.
    pub fn follow(&mut self, merge: &Merge) {
        for (step, _) in &mut self.0[Way::Back as usize].steps {
            if let (Step::Remove(ids), Some(child)) = (step, merge.child)
                && merge.parents.iter().any(|parent| ids.binary_search(parent).is_ok())
            {
                // A child is newer than any, so the list stays in order.
                ids.retain(|id| !merge.parents.contains(id));
                ids.push(child);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{BlockBox, BlockPos};
    use crate::world::{Block, Landform, World};

    #[test]
    fn the_oldest_steps_are_forgotten_once_they_hold_too_much() {
        let (world, mut history) = (World::new(Landform::Void, 0), History::default());
        for _ in 0..40 {
            // A block's depth of each of 1,024 chunks, at one bit a block: a little over 4 MiB.
            let mut draft = world.draft();
            draft.fill(
                BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(32 * 1024 - 1, 0, 0)),
                Block::STONE,
            );
            history.record(Step::Swap(draft.finish(), Vec::new(), Vec::new()));
        }
        assert_eq!(std::iter::from_fn(|| history.pop(Way::Back)).count(), 29);
    }
}
