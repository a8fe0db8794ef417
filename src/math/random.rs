//! Seeded randomness (SplitMix64). Terrain and the state hash depend on these exact numbers, which is
//! why they do not come from a crate that may change them.

use serde::{Deserialize, Serialize};

const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Hashes a number, so that every bit of the result depends on all of its bits.
pub(crate) const fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_STEP);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A stream of random numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// The stream that belongs to one cell of a plane.
    pub fn at(seed: u64, x: i32, y: i32) -> Self {
        Self::new(scramble(seed) ^ (u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned())))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_STEP);
        scramble(self.0)
    }

    /// A whole number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(limit)) >> 32) as u32
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }
}
