//! A player's undo and redo stacks, which keep to a bounded amount of memory.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::game::machines::{Claim, Machine, MachineSite};
use crate::math::CopyOnWrite;
use crate::physics::{BlockOverlaps, Joint, JointId};
use crate::toys::{Merge, PropModel, StoredToy, StoredToys, ToyId};
use crate::world::Patch;

/// A stack forgets its oldest steps beyond either of these limits. It always keeps its newest.
const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 128 << 20;

/// The changes that take back one whole operation. Performing a step gives the step that takes it back in turn.
///
/// It holds only what the operation changed, so all else goes on undisturbed.
#[derive(Clone, Debug, Default)]
pub(in crate::game) struct UndoStep {
    /// The blocks to swap into the world.
    pub blocks: Patch,
    /// Where toys were pressed into those blocks. A toy that has not moved since is not pushed out of them.
    pub overlaps: BlockOverlaps,
    /// The sites whose machines are replaced, each with the machine to put there, if any.
    pub machines: Vec<(MachineSite, Option<Machine>)>,
    /// The newest toy when the step was recorded. Any newer toy in a replaced machine belongs to the game that
    /// this step ends, and is removed.
    pub newest_toy: Option<ToyId>,
    /// The machine that the operation made the player leave. The step puts them back at it.
    pub machine_left: Option<MachineSite>,
    /// The toys to take away, along with all that they have merged into.
    pub remove: BTreeSet<ToyId>,
    /// The toys to bring back.
    pub restore: StoredToys,
    /// The toys that blocks pushed aside. Each goes back if it still exists.
    pub displaced: StoredToys,
    /// The joints to take away, and those to put in place of any that have their ids.
    pub unjoin: BTreeSet<JointId>,
    pub rejoin: Vec<Joint>,
    /// Which of the toys were in play in which machine.
    pub claims: Vec<Claim>,
}

impl UndoStep {
    pub fn removing(toys: impl IntoIterator<Item = ToyId>) -> Self {
        Self { remove: toys.into_iter().collect(), ..Self::default() }
    }

    pub fn swapping(blocks: Patch) -> Self {
        Self { blocks, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.extent().is_none()
            && self.machines.is_empty()
            && self.remove.is_empty()
            && self.restore.is_empty()
            && self.unjoin.is_empty()
            && self.rejoin.is_empty()
    }

    fn bytes(&self) -> usize {
        let toys: usize = self.restore.values().chain(self.displaced.values()).map(StoredToy::bytes).sum();
        let lists = size_of_val(&*self.machines) + size_of_val(&*self.claims) + size_of_val(&*self.rejoin);
        // A displaced toy is still in the world, which holds its model.
        let models = PropModel::bytes_of_distinct(self.restore.values().filter_map(StoredToy::model), []);
        self.blocks.bytes()
            + self.overlaps.bytes()
            + toys
            + models
            + lists
            + self.remove.len() * size_of::<ToyId>()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::game) enum HistoryDirection {
    Back,
    Forward,
}

impl HistoryDirection {
    pub fn opposite(self) -> Self {
        match self {
            Self::Back => Self::Forward,
            Self::Forward => Self::Back,
        }
    }
}

/// A stack of steps for each direction.
#[derive(Clone, Default)]
pub(in crate::game) struct History([UndoStack; 2]);

#[derive(Clone, Default)]
struct UndoStack {
    /// Each step has its size in bytes beside it. The last step is the next to be performed. The keyframes of a
    /// game share the steps.
    steps: VecDeque<(CopyOnWrite<UndoStep>, usize)>,
    /// The sum of those sizes.
    bytes: usize,
}

impl History {
    /// Notes how to undo something new, unless it changed nothing. What was undone before can no longer be redone.
    pub fn record(&mut self, step: UndoStep) {
        if !step.is_empty() {
            self.0[HistoryDirection::Forward as usize] = UndoStack::default();
            self.push(HistoryDirection::Back, step);
        }
    }

    pub fn push(&mut self, direction: HistoryDirection, step: UndoStep) {
        let (stack, bytes) = (&mut self.0[direction as usize], step.bytes());
        stack.steps.push_back((CopyOnWrite::new(step), bytes));
        stack.bytes += bytes;
        while stack.steps.len() > MOST_STEPS || (stack.bytes > MOST_BYTES && stack.steps.len() > 1) {
            stack.bytes -= stack.steps.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn pop(&mut self, direction: HistoryDirection) -> Option<UndoStep> {
        let stack = &mut self.0[direction as usize];
        let (step, bytes) = stack.steps.pop_back()?;
        stack.bytes -= bytes;
        Some(step.into_inner())
    }

    /// The memory that it does not share with another history, in bytes.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let shared: FxHashSet<usize> = other.steps().map(|(step, _)| step.address()).collect();
        // The merges since a step was recorded may have added to the toys that it removes.
        let own = |step: &UndoStep, bytes: usize| {
            size_of::<UndoStep>() + bytes + step.remove.len() * size_of::<ToyId>()
        };
        let size = |entry @ (step, bytes): &(CopyOnWrite<UndoStep>, usize)| {
            size_of_val(entry) + if shared.contains(&step.address()) { 0 } else { own(step, *bytes) }
        };
        self.steps().map(size).sum()
    }

    fn steps(&self) -> impl Iterator<Item = &(CopyOnWrite<UndoStep>, usize)> {
        self.0.iter().flat_map(|stack| &stack.steps)
    }

    /// Takes note that props have broken. A step that removes a prop or puts it back also removes its pieces.
    pub fn follow_pieces(&mut self, pieces: &[[ToyId; 2]]) {
        for (step, _) in
            self.0.iter_mut().flat_map(|stack| &mut stack.steps).take_while(|_| !pieces.is_empty())
        {
            for &[prop, piece] in pieces {
                if step.remove.contains(&prop) || step.restore.contains_key(&prop) {
                    step.remove.insert(piece);
                }
            }
        }
    }

    /// Takes up a tick's merges: a step that removes a fruit also removes what that has merged into.
    pub fn follow(&mut self, merges: &[Merge]) {
        if merges.is_empty() {
            return;
        }
        let mut child_of = FxHashMap::with_capacity_and_hasher(2 * merges.len(), FxBuildHasher);
        child_of.extend(merges.iter().flat_map(|merge| merge.parents.map(|parent| (parent, merge.child))));
        for (step, _) in self.0.iter_mut().flat_map(|stack| &mut stack.steps) {
            let remove = &step.remove;
            // The shorter of the two lists is looked up in the other.
            let children: Vec<ToyId> = if remove.len() <= merges.len() {
                remove.iter().filter_map(|id| *child_of.get(id)?).collect()
            } else {
                let is_ours = |merge: &&Merge| merge.parents.iter().any(|parent| remove.contains(parent));
                merges.iter().filter(is_ours).filter_map(|merge| merge.child).collect()
            };
            // A step that gains nothing stays shared.
            if !children.is_empty() {
                step.remove.extend(children);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{BlockBox, BlockPos, Random};
    use crate::world::{Block, Landform, World};

    #[test]
    fn the_oldest_steps_are_forgotten_once_they_hold_too_much() {
        let (mut world, mut history) = (World::new(Landform::Void, 0), History::default());
        // These are 128 chunks of noise at 8 bits a block, which cannot be compressed: a little over 4 MiB.
        let region = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(32 * 128 - 1, 31, 31));
        let (mut draft, mut random) = (world.draft(), Random::new(1));
        let mut noise = || Block::paint([random.below(16) as u8 * 17, random.below(8) as u8 * 17, 0]);
        region.iter().for_each(|pos| draft.set(pos, noise()));
        world.swap(&mut draft.finish());
        for _ in 0..40 {
            let mut draft = world.draft();
            draft.fill(region, Block::STONE);
            history.record(UndoStep::swapping(draft.finish()));
        }
        assert_eq!(std::iter::from_fn(|| history.pop(HistoryDirection::Back)).count(), 31);
    }
}
