//! Jumping, and bouncing on toys.

use serde::{Deserialize, Serialize};

use super::movement::MovementTable;
use super::{Action, Input, Player};

/// A slower bounce off a toy than this is left out, so that the player comes to stand, in m/s.
const LEAST_BOUNCE: f64 = 2.5;
/// Each bounce without a jump gives back this share of what the last did. The toy keeps the energy of each landing,
/// and would otherwise throw the player for ever.
const TIRING: f64 = 0.8;

/// A bounce that is to come. The player will pass this height on the way up again, at this speed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rebound {
    height: f64,
    speed: f64,
}

impl Player {
    /// Cancels any jump or bounce that is still to come.
    pub(super) fn forget_jump(&mut self) {
        (self.coyote_time, self.jump_buffer, self.rebound) = (0, 0, None);
    }

    /// Returns the upward speed that this tick starts with, and whether that is a jump.
    ///
    /// At the bottom of a bounce, the energies of the bounce and of a jump add up, as on a trampoline. A jump just
    /// after the bottom takes nothing away. Sneaking soaks a bounce up.
    pub(super) fn take_off(&mut self, input: &Input) -> (f64, bool) {
        let MovementTable { launch, gravity, .. } = *self.table();
        self.rebound.take_if(|_| input.is_down(Action::Sneak));
        if self.rebound.is_some() && self.velocity.y < 0.0 {
            // A press on the way down is kept for the bottom.
            self.jump_buffer = self.jump_buffer.max(input.pressed.contains(Action::Jump).into());
            return (self.velocity.y, false);
        }
        let jumped = self.jumps(input);
        let own = if jumped { launch.max(self.velocity.y) } else { self.velocity.y };

        let rebound = self.rebound.take();
        self.idle_bounces =
            if jumped { 0 } else { self.idle_bounces.saturating_add(rebound.is_some().into()) };
        let with_bounce = |Rebound { height, speed }| {
            let depth = (height - self.position.y).max(0.0);
            (own * own + speed * speed + 2.0 * gravity * depth).sqrt()
        };
        (rebound.map_or(own, with_bounce), jumped)
    }

    /// Notes that a toy carries the player, and gives back a share of their speed if they are landing on it.
    pub(super) fn land_on_toy(&mut self, restitution: f64) {
        let share = restitution * libm::pow(TIRING, self.idle_bounces.into());
        let landing = Rebound { height: self.position.y, speed: -self.velocity.y * share };
        let is_landing = !self.on_ground && !self.flying && landing.speed > LEAST_BOUNCE;
        self.rebound = self.rebound.filter(|_| share > 0.0).or(is_landing.then_some(landing));
    }

    /// Counts a tick of coyote time and of the jump buffer, and returns whether a jump starts in it.
    fn jumps(&mut self, input: &Input) -> bool {
        let may_jump = self.on_ground || self.coyote_time > 0;
        if may_jump && (input.is_down(Action::Jump) || self.jump_buffer > 0) {
            (self.coyote_time, self.jump_buffer) = (0, 0);
            return true;
        }
        let forgiveness = self.table().forgiveness;
        let timer = |restarts: bool, left: u32| if restarts { forgiveness } else { left.saturating_sub(1) };
        self.coyote_time = timer(self.on_ground, self.coyote_time);
        self.jump_buffer = timer(input.pressed.contains(Action::Jump), self.jump_buffer);
        false
    }
}
