//! Runs the water on the toys' clock, and tells the toys and the front end what it has done.

use super::Sandbox;
use crate::game::{CommandError, Event};

impl Sandbox {
    /// Plays a tick of the water.
    pub fn flow(&mut self) {
        let ripples = self.world.flow(self.toy_clock.ticks);
        if ripples.has_met_limit {
            self.events.push(Event::Refused(CommandError::TooMuchWater));
        }
        if !ripples.is_empty() {
            self.toys.physics.wake_where(ripples.overlap_test());
            self.events.extend(ripples.parts().map(Event::WaterMoved));
        }
    }
}
