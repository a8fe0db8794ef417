//! The impulses that a body's contacts ended the last tick with. Warm-starting from them is what lets one iteration in
//! a substep hold up a deep pile.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::contact::{CachedImpulse, ImpulseOwner};
use crate::math::vec_bytes;
use crate::physics::body::BodyId;
use crate::physics::body::set::BodyIndex;

/// Names a contact of a body from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ContactKey {
    /// What the contact is with. The blocks are 0, bodies count up from 1, and the rest count down from `u32::MAX`.
    other: u32,
    /// Tells apart the contacts with one other thing, by their point, face or feature.
    part: u32,
}

impl ContactKey {
    /// The key of one of the places where a body is held.
    pub fn tether(nth: u32) -> Self {
        Self { other: u32::MAX, part: u32::MAX - nth }
    }

    pub fn other(self) -> u32 {
        self.other
    }

    pub fn with_part(self, part: u32) -> Self {
        Self { part, ..self }
    }

    pub fn body(other: BodyId, part: u32) -> Self {
        Self { other: other.0.get(), part }
    }

    pub fn blocks(part: u32) -> Self {
        Self { other: 0, part }
    }

    pub fn edge_probe(name: u32, part: u32) -> Self {
        Self { other: u32::MAX - 1 - name, part }
    }

    pub fn character(part: u32) -> Self {
        Self { other: u32::MAX, part }
    }
}

/// Holds the impulse of a whole tick for each contact that was pushing. Any other contact has an impulse of zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImpulseCache(Vec<(ContactKey, Vec3)>);

impl ImpulseCache {
    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        vec_bytes(&self.0)
    }

    /// Looks an impulse up with a linear search, which is the quickest for the few contacts of a sphere.
    #[inline]
    pub fn get(&self, key: ContactKey) -> Vec3A {
        self.0.iter().find(|(known, _)| *known == key).map_or(Vec3A::ZERO, |&(_, impulse)| impulse.into())
    }

    /// Looks an impulse up among the many of a shell. The cache must have been [sorted](Self::sort).
    #[inline]
    pub fn get_sorted(&self, key: ContactKey) -> Vec3A {
        self.0.binary_search_by_key(&key, |&(known, _)| known).map_or(Vec3A::ZERO, |at| self.0[at].1.into())
    }

    /// The warm start of a contact of the sphere that has this cache and this index.
    #[inline]
    pub fn warm_start(&self, body: BodyIndex, key: ContactKey) -> CachedImpulse {
        CachedImpulse { impulse: self.get(key), owner: ImpulseOwner { body, key } }
    }

    #[inline]
    pub fn insert(&mut self, key: ContactKey, impulse: Vec3A) {
        self.0.push((key, impulse.into()));
    }

    pub fn sort(&mut self) {
        self.0.sort_by_key(|&(key, _)| key);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
