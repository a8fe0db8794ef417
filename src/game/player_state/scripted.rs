//! The actions that commands hold down or tap, beside those of the player's own controls.

use crate::player::{Actions, Input};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::game) struct ScriptedInput {
    pub held: Actions,
    /// The actions that are pressed for the next tick only.
    pub tapped: Actions,
    /// The actions that were held in the last tick and still are. Any other held action counts as a new press.
    pub held_before: Actions,
}

impl ScriptedInput {
    pub fn hold(&mut self, actions: Actions) {
        self.held = self.held | actions;
    }

    pub fn release(&mut self, actions: Actions) {
        self.held = self.held - actions;
        self.held_before = self.held_before - actions;
    }

    pub fn tap(&mut self, actions: Actions) {
        self.tapped = self.tapped | actions;
    }

    /// Adds the scripted actions to a tick's input, which uses up the taps.
    pub fn add_to(&mut self, input: &Input) -> Input {
        let pressed = std::mem::take(&mut self.tapped) | (self.held - self.held_before);
        self.held_before = self.held;
        Input { held: input.held | self.held, pressed: input.pressed | pressed, ..*input }
    }
}
