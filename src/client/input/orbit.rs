//! Turns the view round the 3D fruit box.

use super::Dispatcher;
use crate::client::settings::Control;
use crate::game::{BoxKind, Game};

/// Each press or notch turns the box by this many degrees.
const ORBIT_STEP: f64 = 45.0;

impl Dispatcher<'_> {
    /// Turns the box if the control is one that does, and says whether it was. The controls that change a block's shape
    /// or step along the hotbar have no other use at a machine.
    pub(super) fn orbit(&mut self, control: Control) -> bool {
        let steps = match control {
            _ if !self.mode.get().is_in_world() || !can_orbit(self.driver.game()) => return false,
            Control::PreviousShape | Control::Previous => -1.0,
            Control::NextShape | Control::Next => 1.0,
            _ => return false,
        };
        let controls = self.driver.input();
        controls.set_orbit(controls.orbit() + steps * ORBIT_STEP);
        true
    }

    /// Brings the view back to the front once the player is no longer at the box.
    pub(super) fn end_stale_orbit(&mut self) {
        if !can_orbit(self.driver.game()) {
            self.driver.input().set_orbit(0.0);
        }
    }
}

fn can_orbit(game: &Game) -> bool {
    game.fruit_box().is_some_and(|fruit_box| fruit_box.layout().kind() == BoxKind::Deep)
}
