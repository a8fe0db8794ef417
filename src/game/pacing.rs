//! Turns frames of any length into ticks, and key presses into the input of exactly one tick.

use std::collections::VecDeque;
use std::time::Duration;

use crate::math::TICK;
use crate::player::{Action, Actions, Input, Stick};

/// Time beyond this is not caught up on: the game was stalled, not slow.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// Ticks may take this long in any frame, or as long as the rest of the frame does if that is longer.
const TICK_ALLOWANCE: Duration = Duration::from_millis(20);

/// Says how many ticks each frame gets. When ticks take too long, game time slows; frames go on.
#[derive(Clone, Debug, Default)]
pub struct Pacer {
    /// Game time that is due but not yet played, s.
    owed: f64,
    /// The share of real time that has been dropped lately.
    dropped: f64,
    /// How long the last frame's ticks took.
    spent: Duration,
}

impl Pacer {
    /// Plays the ticks that are due after a frame of this length. `tick` says how long it took.
    pub fn frame(&mut self, length: Duration, mut tick: impl FnMut() -> Duration) {
        /// The time over which [`Pacer::speed`] is averaged, s.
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

    /// Game time over real time, lately: 1 unless ticks take too long.
    pub fn speed(&self) -> f64 {
        (1.0 - self.dropped).clamp(0.0, 1.0)
    }
}

/// Gathers presses and releases as they come. Each press reaches exactly one tick, however brief it was.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    held: Actions,
    stick: Stick,
    /// The presses for each coming tick. A second press of one action waits for the tick after the first.
    presses: VecDeque<Actions>,
}

impl Controls {
    /// An action's key or button went down.
    pub fn press(&mut self, action: Action) {
        self.held = self.held | action.into();
        match self.presses.iter_mut().find(|presses| !presses.contains(action)) {
            Some(presses) => *presses = *presses | action.into(),
            None => self.presses.push_back(action.into()),
        }
    }

    /// An action's key or button came up.
    pub fn release(&mut self, action: Action) {
        self.held = self.held - action.into();
    }

    /// The stick has moved.
    pub fn steer(&mut self, stick: Stick) {
        self.stick = stick;
    }

    /// Whether an action is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(action)
    }

    /// Lets go of everything, as when the window loses the keyboard.
    pub fn release_all(&mut self) {
        (self.held, self.stick) = Default::default();
    }

    /// The input for the next tick.
    pub fn next_tick(&mut self) -> Input {
        Input { held: self.held, pressed: self.presses.pop_front().unwrap_or_default(), stick: self.stick }
    }
}
