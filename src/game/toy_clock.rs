//! The toys' own time, which can run slow or stand still while the player's goes on.

use serde::{Deserialize, Serialize};

/// Time can be slowed this many times.
pub(crate) const SLOWEST: u8 = 32;

/// How the toys' time runs. The machines go by it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToyClock {
    /// Whether it stands still, but for single steps.
    pub paused: bool,
    /// The toys have one tick for so many of the player's.
    pub slowdown: u8,
    /// How many ticks the toys have had.
    pub ticks: u64,
    /// The player's ticks since the toys' last, as far as `slowdown`.
    waited: u8,
    /// Single steps that are still to come.
    pub(super) steps: u32,
}

impl Default for ToyClock {
    fn default() -> Self {
        Self { paused: false, slowdown: 1, ticks: 0, waited: 0, steps: 0 }
    }
}

impl ToyClock {
    /// Says whether the toys have a tick along with this one of the player's.
    pub(super) fn tick(&mut self) -> bool {
        self.waited = (self.waited + 1).min(self.slowdown);
        let is_due = self.waited == self.slowdown && (!self.paused || self.steps > 0);
        if is_due {
            (self.waited, self.ticks, self.steps) = (0, self.ticks + 1, self.steps.saturating_sub(1));
        }
        is_due
    }

    /// How far through the toys' last tick it is, at a share of the way through the player's.
    pub(crate) fn share(&self, share: f32) -> f32 {
        ((f32::from(self.waited) + share) / f32::from(self.slowdown)).min(1.0)
    }
}
