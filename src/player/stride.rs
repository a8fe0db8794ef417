//! The first half of the player's tick, which turns the input into the move that they mean to make.

use glam::DVec3;

use super::footing::Footing;
use super::movement::{FASTEST_FALL, FLY, FLY_ACCELERATION, FLY_SPRINT};
use super::{Action, Input, Player, swimming};
use crate::math::TICK;
use crate::physics::CharacterMove;
use crate::world::Reader;

/// Toys bear the player, however steeply they touch, if they keep the player's vertical speed under this for two
/// ticks, in m/s. Gravity changes that speed by more than twice as much in one tick.
const BORNE: f64 = 0.05;

/// One tick's move, before it has been swept against the blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub displacement: DVec3,
    /// The velocity at the end of the tick.
    pub velocity: DVec3,
    /// If a toy carries the player, this is the share of their landing speed that it gives back.
    pub on_toy: Option<f64>,
    /// Whether toys have changed the move.
    pub shoved: bool,
    pub jumped: bool,
    pub sneaking: bool,
    pub on_ladder: bool,
}

impl Stride {
    /// A move at one velocity for the whole tick.
    fn steady(velocity: DVec3, input: &Input) -> Self {
        let sneaking = input.is_down(Action::Sneak);
        Self {
            displacement: velocity * TICK,
            velocity,
            on_toy: None,
            shoved: false,
            jumped: false,
            sneaking,
            on_ladder: false,
        }
    }
}

impl Player {
    /// The level direction that the controls ask for, of length 1 at most.
    pub(crate) fn heading(&self, input: &Input) -> DVec3 {
        let way = input.way();
        self.look.right() * way.x + self.look.forward() * way.y
    }

    /// Decides on this tick's move. `ride` is the velocity at which a toy underfoot carries the player.
    pub(crate) fn plan(&mut self, input: &Input, ride: DVec3, blocks: &mut Reader) -> Stride {
        let heading = self.heading(input);
        if self.on_ground || self.flying || self.is_swimming() {
            self.floor_velocity = self.floor(blocks).surface_velocity().with_y(0.0) + ride;
        }
        let stride = if self.flying {
            Stride::steady(self.flight_velocity(heading, input), input)
        } else if let Some(velocity) = self.ladder_velocity(heading, input, blocks) {
            Stride { on_ladder: true, ..Stride::steady(velocity, input) }
        } else if self.is_swimming() || self.must_clamber(heading, input, blocks) {
            Stride::steady(self.swim(heading, input, blocks), input)
        } else {
            self.plan_on_foot(heading, input, blocks)
        };
        self.carried = stride.velocity.with_y(0.0);
        stride
    }

    /// The stride that takes the place of a planned one when toys are in its way.
    pub(crate) fn shoved(
        &self,
        stride: Stride,
        CharacterMove { displacement, velocity, footing }: CharacterMove,
    ) -> Stride {
        let is_held_still = self.velocity.y.abs().max(velocity.y.abs()) < BORNE;
        let is_borne = stride.velocity.y < -2.0 * BORNE && is_held_still && !self.is_swimming();
        let on_toy = footing.map(f64::from).or(is_borne.then_some(0.0));
        Stride { displacement, velocity, on_toy, shoved: true, ..stride }
    }

    fn flight_velocity(&self, heading: DVec3, input: &Input) -> DVec3 {
        let heading = heading.with_y(input.axis(Action::Jump, Action::Sneak));
        let speed = if input.is_down(Action::Sprint) { FLY_SPRINT } else { FLY };
        let acceleration = self.table().acceleration.max(FLY_ACCELERATION);
        self.velocity.move_towards(heading.clamp_length_max(1.0) * speed, acceleration * TICK)
    }

    /// Plans a tick of walking, jumping or falling.
    fn plan_on_foot(&mut self, heading: DVec3, input: &Input, blocks: &mut Reader) -> Stride {
        let footing = self.footing(blocks);
        let level = Stride::steady(self.level_velocity(heading, input, &footing, blocks), input);

        let (own_speed, jumped) = self.take_off(input);
        let is_launched = footing.launch > 0.0 && !level.sneaking;
        let start_speed = if is_launched { own_speed.max(footing.launch) } else { own_speed + footing.lift };
        let (rise, end_speed) = fall(start_speed, self.table().gravity);
        Stride {
            displacement: level.displacement.with_y(rise),
            velocity: level.velocity.with_y(end_speed),
            jumped,
            ..level
        }
    }

    fn level_velocity(&self, heading: DVec3, input: &Input, footing: &Footing, blocks: &mut Reader) -> DVec3 {
        let table = self.table();
        let speed = match (input.is_down(Action::Sneak), input.is_down(Action::Sprint)) {
            (true, _) => table.sneak,
            (false, true) => table.sprint,
            (false, false) => table.walk,
        };
        let speed = if self.is_wading() { speed * swimming::PACE } else { speed };
        let acceleration = match &table.steering {
            _ if self.on_ground => table.acceleration.min(footing.traction),
            Some(steering) if heading == DVec3::ZERO => steering.drag,
            Some(steering) => steering.acceleration,
            None => return self.carried,
        };
        let wanted = self.with_current(heading * speed + self.floor_velocity + footing.drift, blocks);
        self.velocity.with_y(0.0).move_towards(wanted, acceleration * TICK)
    }
}

/// Returns the exact rise and the final upward speed for one tick of free fall, which ends at the top speed of a fall.
fn fall(upward: f64, gravity: f64) -> (f64, f64) {
    let accelerating = ((upward + FASTEST_FALL) / gravity).clamp(0.0, TICK);
    let last = (upward - gravity * accelerating).max(-FASTEST_FALL);
    ((upward + last) / 2.0 * accelerating + last * (TICK - accelerating), last)
}
