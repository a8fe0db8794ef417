//! The impulses that a body's contacts ended the last tick with. Starting from them is what lets one
//! iteration a substep hold up a deep pile.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::BodyId;

/// Names a contact of a body from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ContactKey {
    other: u32,
    /// Which of the contacts with that other thing.
    part: u32,
}

impl ContactKey {
    pub const TETHER: Self = Self { other: u32::MAX, part: u32::MAX };

    pub fn other(self) -> u32 {
        self.other
    }

    pub fn body(other: BodyId, part: u32) -> Self {
        Self { other: other.0.get(), part }
    }

    pub fn blocks(part: u32) -> Self {
        Self { other: 0, part }
    }

    pub fn barb(name: u32, part: u32) -> Self {
        Self { other: u32::MAX - 1 - name, part }
    }

    pub fn player(part: u32) -> Self {
        Self { other: u32::MAX, part }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory(Vec<(ContactKey, Vec3)>);

impl Memory {
    /// For the few contacts of a ball. Zero if the contact is new.
    #[inline]
    pub fn recall(&self, key: ContactKey) -> Vec3A {
        self.0.iter().find(|(known, _)| *known == key).map_or(Vec3A::ZERO, |&(_, impulse)| impulse.into())
    }

    /// For the many contacts of a skin, once they have been through [`Self::sort`].
    #[inline]
    pub fn recall_sorted(&self, key: ContactKey) -> Vec3A {
        self.0.binary_search_by_key(&key, |&(known, _)| known).map_or(Vec3A::ZERO, |at| self.0[at].1.into())
    }

    #[inline]
    pub fn keep(&mut self, key: ContactKey, impulse: Vec3A) {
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
