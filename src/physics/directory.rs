//! Finds a body by its id in constant time, whichever set it is in.

use rustc_hash::FxHashMap;

use super::body::set::BodySet;
use super::body::{BodyId, BodyKind};
use super::island::IslandId;
use crate::math::hash_map_bytes;

/// Names one of the sets that bodies are kept in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetId {
    Awake,
    Asleep(IslandId),
    Parked(IslandId),
}

/// Where a body is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyLocation {
    pub set: SetId,
    pub kind: BodyKind,
    /// The index among the set's bodies of that kind.
    pub index: u32,
}

/// The location of every body. Whatever moves bodies within a set or between sets must record them here.
#[derive(Clone, Default)]
pub struct Directory {
    locations: FxHashMap<BodyId, BodyLocation>,
    counts: [usize; BodyKind::ALL.len()],
    /// It changes whenever any location may have.
    revision: u64,
}

impl Directory {
    pub fn get(&self, id: BodyId) -> Option<BodyLocation> {
        self.locations.get(&id).copied()
    }

    /// How many bodies of a kind there are, in all the sets together.
    pub fn count(&self, kind: BodyKind) -> usize {
        self.counts[kind as usize]
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        hash_map_bytes(&self.locations)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Notes where each body of a set is.
    pub fn record(&mut self, set: SetId, bodies: &BodySet) {
        self.record_after(set, bodies, &BodySet::default());
    }

    /// Notes where each of some bodies will be, once they have been appended to a set that holds `earlier`.
    pub fn record_after(&mut self, set: SetId, bodies: &BodySet, earlier: &BodySet) {
        for kind in BodyKind::ALL {
            for (index, body) in (earlier.count(kind) as u32..).zip(bodies.of_kind(kind)) {
                self.insert(body.body().id, BodyLocation { set, kind, index });
            }
        }
    }

    pub fn insert(&mut self, id: BodyId, location: BodyLocation) {
        self.revision += 1;
        if self.locations.insert(id, location).is_none() {
            self.counts[location.kind as usize] += 1;
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        self.revision += 1;
        if let Some(location) = self.locations.remove(&id) {
            self.counts[location.kind as usize] -= 1;
        }
    }
}
