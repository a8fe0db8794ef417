//! Runs the water on the toys' clock, and tells the toys and the front end what it has done.

use super::Sandbox;
use crate::game::{CommandError, Event};
use crate::math::ticks;

/// While water is kept back by its limit, the player is told so once in this many ticks.
const WARNING_PERIOD: u64 = ticks(10.0) as u64;

impl Sandbox {
    /// Plays a tick of the water.
    pub fn flow(&mut self) {
        let ripples = self.world.flow(self.toy_clock.ticks);
        if ripples.is_hemmed_in && self.toy_clock.ticks.is_multiple_of(WARNING_PERIOD) {
            self.events.push(Event::Refused(CommandError::TooMuchWater));
        }
        if !ripples.is_empty() {
            self.toys.physics.wake_where(ripples.overlap_test());
            self.events.extend(ripples.parts().map(Event::WaterMoved));
        }
    }
}
