//! Turns frames of any length into ticks.

use std::time::Duration;

use crate::math::TICK;

/// A frame that is longer than this counts as this long, because the game was stalled and need not catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// Ticks may take this long in any frame, or as long as the rest of the frame does if that is longer.
const TICK_ALLOWANCE: Duration = Duration::from_millis(20);

/// Decides how many ticks each frame gets. When ticks take too long, game time slows down and frames go on.
#[derive(Clone, Debug, Default)]
pub struct Pacer {
    /// The game time that is due but not yet played, in seconds.
    owed: f64,
    /// The share of real time that has been dropped lately.
    dropped: f64,
    /// How long the last frame's ticks took.
    spent: Duration,
}

impl Pacer {
    /// Plays the ticks that are due after a frame of this length. `tick` plays one, and returns how long it took.
    pub fn frame(&mut self, length: Duration, mut tick: impl FnMut() -> Duration) {
        /// The time over which [`Pacer::speed`] is averaged, in seconds.
        const MEMORY: f64 = 0.5;
        let length = length.min(LONGEST_FRAME);
        let allowance = TICK_ALLOWANCE.max(length.saturating_sub(std::mem::take(&mut self.spent)));
        self.owed += length.as_secs_f64();
        while self.owed >= TICK && self.spent < allowance {
            self.owed -= TICK;
            self.spent += tick();
        }
        let dropped = self.owed - self.owed % TICK;
        self.owed %= TICK;
        self.dropped += (dropped - self.dropped * length.as_secs_f64()) / MEMORY;
    }

    /// How far the picture is between the last two ticks, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.owed / TICK) as f32
    }

    /// The recent ratio of game time to real time. It is 1 unless ticks take too long.
    pub fn speed(&self) -> f64 {
        (1.0 - self.dropped).clamp(0.0, 1.0)
    }
}
