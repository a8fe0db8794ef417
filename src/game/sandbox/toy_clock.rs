//! The toys' own time, which can run slow or stand still while the player's goes on.

use serde::{Deserialize, Serialize};

/// Time can be slowed by up to this many times.
pub(crate) const SLOWEST: u8 = 32;

/// How the toys' time runs. The machines go by it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToyClock {
    /// Whether the time stands still, except for single steps.
    pub paused: bool,
    /// The toys have one tick for so many of the player's.
    pub slowdown: u8,
    /// How many ticks the toys have had.
    pub ticks: u64,
    /// The player's ticks since the toys' last tick, counted up to `slowdown`.
    waited: u8,
    /// The single steps that are still to come.
    steps: u32,
}

impl Default for ToyClock {
    fn default() -> Self {
        Self { paused: false, slowdown: 1, ticks: 0, waited: 0, steps: 0 }
    }
}

impl ToyClock {
    /// Stops the time or lets it go on. Either cancels any single steps that are still to come.
    pub(in crate::game) fn pause(&mut self, paused: bool) {
        (self.paused, self.steps) = (paused, 0);
    }

    /// Stops the time after some more of the toys' ticks.
    pub(in crate::game) fn pause_after(&mut self, ticks: u32) {
        (self.paused, self.steps) = (true, self.steps.saturating_add(ticks));
    }

    /// Counts one of the player's ticks, and returns whether the toys have a tick along with it.
    pub(in crate::game) fn tick(&mut self) -> bool {
        self.waited = (self.waited + 1).min(self.slowdown);
        let is_due = self.waited == self.slowdown && (!self.paused || self.steps > 0);
        if is_due {
            self.waited = 0;
            self.ticks += 1;
            self.steps = self.steps.saturating_sub(1);
        }
        is_due
    }

    /// Converts a share of the way through the player's last tick to a share of the way through the toys' last.
    pub(crate) fn share(&self, share: f32) -> f32 {
        ((f32::from(self.waited) + share) / f32::from(self.slowdown)).min(1.0)
    }
}
