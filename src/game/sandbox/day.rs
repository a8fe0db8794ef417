//! The time of day. It changes how the world looks, and nothing else.

use serde::{Deserialize, Serialize};

use crate::math::TICK;

/// A whole day takes this long while the cycle is on, in seconds.
const DAY_LENGTH: f64 = 1200.0;

/// The time of day, and whether it moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Day {
    /// The hour, from 0 up to 24. The sun rises at 6 and sets at 18.
    pub hour: f64,
    /// Whether day and night follow each other.
    pub cycle: bool,
}

impl Default for Day {
    fn default() -> Self {
        Self { hour: 10.0, cycle: false }
    }
}

impl Day {
    /// The number of hours in a day.
    pub const HOURS: f64 = 24.0;
    /// The hours that have a name in commands.
    pub(crate) const NAMED: [(&str, f64); 6] =
        [("dawn", 6.3), ("day", 10.0), ("noon", 12.0), ("dusk", 17.7), ("night", 21.0), ("midnight", 0.0)];

    pub(in crate::game) fn set_hour(&mut self, hour: f64) {
        self.hour = hour % Self::HOURS;
    }

    pub(super) fn tick(&mut self) {
        if self.cycle {
            self.set_hour(self.hour + Self::HOURS * TICK / DAY_LENGTH);
        }
    }
}
