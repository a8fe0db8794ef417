//! A game at one moment, apart from the game itself. It is what is hashed, saved and opened again.

use xxhash_rust::xxh3::xxh3_64;

use super::Game;
use super::record::ProgressRecord;
use crate::toys::Toys;
use crate::world::World;

/// A copy of all that decides what happens next, except for the undo history and the clipboard. It shares its
/// blocks with the game, so taking one copies none.
pub(crate) struct Snapshot {
    pub world: World,
    pub progress: ProgressRecord,
    pub toys: Toys,
}

impl Game {
    /// A digest of all that decides what happens next, except for the undo history and the clipboard.
    pub fn state_hash(&self) -> u64 {
        let state = (ProgressRecord::of(self).hashed(), &self.sandbox.world, &self.sandbox.toys);
        xxh3_64(&rmp_serde::to_vec(&state).expect("the state is plain data"))
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let (world, toys) = (self.sandbox.world.clone(), self.sandbox.toys.clone());
        Snapshot { world, progress: ProgressRecord::of(self), toys }
    }

    /// Makes a game that goes on from a snapshot, with an empty undo history and clipboard.
    pub(crate) fn resume(Snapshot { world, progress, toys }: Snapshot) -> Self {
        progress.into_game(world, toys)
    }

    /// Lets a save tell the world which chunks are on disk. No block may be changed through this.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.sandbox.world
    }
}
