//! Moves the player. A tick's move is planned before the toys' step and finished after it, and a teleport happens
//! at once.

use glam::DVec3;

use super::{Form, PlayerState, perch};
use crate::game::{Event, Sandbox, Splash};
use crate::math::{TICK, ticks};
use crate::physics::{CharacterMove, CharacterProxy, GRAVITY};
use crate::player::{Action, Input, Stride};
use crate::world::ABYSS;

/// The player presses on toys as this mass would under the toys' gravity, in kg.
const PLAYER_WEIGHT: f32 = 70.0;
/// Two presses of jump within this many ticks start or end a flight.
const DOUBLE_TAP: u32 = ticks(0.3);

/// A move that the toys have yet to have their say in.
pub(in crate::game) enum PlannedMove {
    Walk(Stride),
    /// The ball's skin has had its push, and the solver does the rest.
    Roll,
    /// The player goes where their seat does.
    Ride,
}

impl PlayerState {
    pub(in crate::game) fn plan_move(
        &mut self,
        input: &Input,
        toys_move: bool,
        sandbox: &mut Sandbox,
    ) -> PlannedMove {
        match self.form() {
            Form::Walker if self.seat.is_some() => PlannedMove::Ride,
            Form::Walker => PlannedMove::Walk(self.plan_stride(input, sandbox)),
            Form::Ball => {
                self.ball_jump.listen(input);
                // The ball goes by the toys' time.
                if toys_move {
                    self.push_ball(input, sandbox);
                }
                PlannedMove::Roll
            }
        }
    }

    /// The player's box as the solver sees it during a planned move.
    pub(in crate::game) fn proxy(&self, planned: &PlannedMove) -> CharacterProxy {
        let (velocity, is_solid, on_ladder) = match planned {
            PlannedMove::Walk(stride) => (stride.velocity, true, stride.on_ladder),
            PlannedMove::Roll | PlannedMove::Ride => (DVec3::ZERO, false, false),
        };
        let gravity = self.body.table().gravity;
        let is_falling = !self.body.is_flying() && !self.body.is_swimming() && !on_ladder;
        CharacterProxy {
            bounds: self.body.bounds(),
            velocity: velocity.as_vec3a(),
            fall: if is_falling { (gravity * TICK) as f32 } else { 0.0 },
            mass: PLAYER_WEIGHT * GRAVITY / gravity as f32,
            step: if is_falling && self.body.on_ground() { self.body.table().step } else { 0.0 },
            is_solid,
        }
    }

    /// Carries out a planned move, or what a `shove` from the toys has made of it.
    pub(in crate::game) fn finish_move(
        &mut self,
        planned: PlannedMove,
        shove: Option<CharacterMove>,
        toys_moved: bool,
        sandbox: &mut Sandbox,
    ) {
        match planned {
            PlannedMove::Walk(stride) => {
                let mut stride = shove.map_or(stride, |shove| self.body.shoved(stride, shove));
                self.climb_out(&mut stride, toys_moved, sandbox);
                self.step_down_props(&mut stride, sandbox);
                self.take_stride(stride, sandbox);
            }
            PlannedMove::Roll if toys_moved => self.follow_ball(self.is_ball_borne(sandbox), sandbox),
            PlannedMove::Roll => {}
            PlannedMove::Ride => self.follow_seat(sandbox),
        }
    }

    /// Respawns a player who has fallen out of the world, or whose ball has.
    pub(in crate::game) fn respawn_if_lost(&mut self, sandbox: &mut Sandbox) {
        let has_lost_ball = self.form() == Form::Ball && self.ball_view(sandbox).is_none();
        if self.body.position().y < ABYSS || has_lost_ball {
            self.arrive(sandbox.respawn_point(), sandbox);
        }
    }

    pub(in crate::game) fn teleport(&mut self, position: DVec3, sandbox: &mut Sandbox) {
        self.let_go(sandbox);
        self.leave_seat(sandbox);
        self.race.call_off();
        match self.form() {
            Form::Walker => self.body.teleport(position, &mut sandbox.world.reader()),
            Form::Ball => self.place_ball(position, DVec3::ZERO, sandbox),
        }
        sandbox.events.push(Event::Teleported);
    }

    /// Starts or ends a flight. A ball cannot fly, and nor can a player in a seat.
    pub(in crate::game) fn fly(&mut self, flying: bool) {
        self.body.set_flying(flying && self.form() == Form::Walker && self.seat.is_none());
    }

    pub(super) fn fly_on_double_tap(&mut self, input: &Input) {
        self.double_tap = match (input.pressed.contains(Action::Jump), self.double_tap) {
            (true, 0) => DOUBLE_TAP,
            (true, _) => {
                self.fly(!self.body.is_flying());
                0
            }
            (false, left) => left.saturating_sub(1),
        };
    }

    fn plan_stride(&mut self, input: &Input, sandbox: &Sandbox) -> Stride {
        self.get_out_of_props(sandbox);
        let perches = perch::under(&self.body, input, sandbox);
        let decking = self.decking(sandbox);
        let on_prop = decking.as_ref().and_then(|decking| self.ride_on(decking, sandbox));
        let ride = on_prop.unwrap_or_else(|| perch::ride(&perches, self.body.bounds()));
        let mut stride = self.body.plan(input, ride, &mut sandbox.world.reader());
        perch::keep_to(&perches, &self.body, &mut stride, &sandbox.world);
        if let Some(decking) = &decking {
            if on_prop.is_some() && stride.sneaking && !stride.jumped {
                self.keep_to_deck(decking, &mut stride, ride, sandbox);
            }
            self.step_up_props(decking, &stride, ride, sandbox);
        }
        stride
    }

    fn take_stride(&mut self, stride: Stride, sandbox: &mut Sandbox) {
        let (before, mut blocks) = (self.body.position(), sandbox.world.reader());
        self.body.advance(stride, &mut blocks);

        let (feet, size) = (self.body.position(), self.body.table().width as f32);
        let splash = Splash::of_move(feet, (feet - before).as_vec3a(), size, &mut blocks);
        sandbox.events.extend(splash.map(Event::Splashed));
        if stride.jumped {
            sandbox.events.push(Event::Jumped);
        }
    }
}
