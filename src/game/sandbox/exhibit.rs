//! An exhibit is a dispenser that comes with a scene, to be looked at. Its fruits merge by themselves, and earn the
//! player nothing.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::math::BlockPos;
use crate::toys::{Merge, ToyId};

/// An exhibit remembers this many of its newest fruits, which is well over the few hundred at which a dispenser
/// holds off. A fruit that is removed stays among them, since undo can bring it back.
const REMEMBERED: usize = 2048;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct Exhibit {
    dispenser: Option<[i32; 3]>,
    /// The dispenser's fruits, and what they have merged into, except for those that the player has handled.
    fruits: BTreeSet<ToyId>,
}

impl Exhibit {
    pub fn at(dispenser: [i32; 3]) -> Self {
        Self { dispenser: Some(dispenser), ..Self::default() }
    }

    pub fn note_drop(&mut self, dispenser: BlockPos, toy: ToyId) {
        if self.dispenser == Some(dispenser.0.to_array()) {
            self.fruits.insert(toy);
            if self.fruits.len() > REMEMBERED {
                self.fruits.pop_first();
            }
        }
    }

    /// Makes a toy the player's, because they have held or poked it.
    pub fn claim(&mut self, toy: ToyId) {
        self.fruits.remove(&toy);
    }

    /// Takes the points off a merge of two of the exhibit's own fruits.
    pub fn discount(&mut self, merge: &mut Merge) {
        if merge.parents.map(|parent| self.fruits.remove(&parent)) == [true, true] {
            self.fruits.extend(merge.child);
            merge.points = 0;
        }
    }
}
