//! One tick, from the input to the events.

use glam::{DVec3, Vec3A};

use super::{Event, Form, Game, Splash};
use crate::math::{BlockPos, TICK, ticks};
use crate::physics::{GRAVITY, Pusher, Shove, Soft};
use crate::player::{Action, Actions, Input};
use crate::world::{ABYSS, Block, Reader};

/// The player presses on toys as this mass would under the toys' gravity, kg.
const PLAYER_WEIGHT: f32 = 70.0;
/// Two presses of jump within this many ticks start or end a flight.
const DOUBLE_TAP: u32 = ticks(0.3);
/// Whatever falls into water faster than this makes a splash, m/s.
const SPLASH_SPEED: f32 = 2.0;
/// Far chunks are dropped once in this many ticks.
const UNLOAD_PERIOD: u64 = ticks(2.0) as u64;

impl Game {
    /// Advances the game by one tick, and says what happened.
    pub fn step(&mut self, input: &Input) -> &[Event] {
        self.events.clear();
        let all_input = self.with_scripted_actions(input);
        let toys_move = self.play.clock.tick();
        if self.work_machine(&all_input) {
            self.walk(&Input::default(), toys_move);
        } else if self.form() == Form::Ball {
            self.roll(&all_input, toys_move);
        } else {
            self.fly_on_double_tap(input);
            self.use_hands(&all_input);
            self.walk(&all_input, toys_move);
        }
        if self.player.position().y < ABYSS || (self.form() == Form::Ball && self.ball().is_none()) {
            self.respawn();
        }
        self.time_race();
        self.ticks += 1;
        self.day.tick();
        if self.ticks.is_multiple_of(UNLOAD_PERIOD) {
            self.world.unload_far_from(self.player.position());
        }
        &self.events
    }

    fn fly_on_double_tap(&mut self, input: &Input) {
        self.double_tap = match (input.pressed.contains(Action::Jump), self.double_tap) {
            (true, 0) => DOUBLE_TAP,
            (true, _) => {
                self.player.set_flying(!self.player.is_flying());
                0
            }
            (false, left) => left.saturating_sub(1),
        };
    }

    fn with_scripted_actions(&mut self, input: &Input) -> Input {
        let Input { held, pressed, .. } = self.scripted;
        let pressed = pressed | (held - self.scripted_before);
        (self.scripted.pressed, self.scripted_before) = (Actions::default(), held);
        Input { held: input.held | held, pressed: input.pressed | pressed, ..*input }
    }

    fn walk(&mut self, input: &Input, toys_move: bool) {
        let mut stride = self.player.plan(input, &mut self.world.reader());
        let pusher = self.pusher(stride.velocity);
        if let Some(shove) =
            if toys_move { self.move_toys(&pusher) } else { self.toys.physics.obstruct(&pusher) }
        {
            stride.shoved = true;
            (stride.displacement, stride.velocity, stride.on_toy) =
                (shove.displacement, shove.velocity, shove.footing.map(f64::from));
        }
        let before = self.player.position();
        self.player.advance(stride, &mut self.world.reader());
        let (feet, size) = (self.player.position(), self.player.table().width as f32);
        self.events.extend(splash(&mut self.world.reader(), feet, (feet - before).as_vec3a(), size));
        if stride.jumped {
            self.events.push(Event::Jumped);
        }
    }

    /// The ball goes by the toys' time.
    fn roll(&mut self, input: &Input, toys_move: bool) {
        self.wind_ball(input);
        if toys_move {
            self.roll_ball(input);
            self.move_toys(&self.pusher(DVec3::ZERO));
            self.follow_ball(self.ball().and_then(|ball| ball.innards()).is_some_and(Soft::is_borne));
        }
    }

    fn pusher(&self, velocity: DVec3) -> Pusher {
        let (player, gravity) = (&self.player, self.player.table().gravity);
        Pusher {
            bounds: player.bounds(),
            velocity: velocity.as_vec3a(),
            fall: if player.is_flying() || player.is_swimming() { 0.0 } else { (gravity * TICK) as f32 },
            mass: PLAYER_WEIGHT * GRAVITY / gravity as f32,
            is_solid: self.form() == Form::Walker,
        }
    }

    /// A tick of the toys and the machines. Gives what became of the player, if a toy was in their way.
    fn move_toys(&mut self, pusher: &Pusher) -> Option<Shove> {
        self.dispense();
        self.carry();
        let mut prongs = self.move_claws();
        let (shove, merges) = self.toys.step(&self.world, pusher, &mut prongs);
        self.feel_claws(&prongs);
        self.keep_score(&merges);
        for merge in merges {
            self.history.follow(&merge);
            self.keep_hold(&merge);
            self.events.push(Event::Merged(merge));
        }
        let mut blocks = self.world.reader();
        self.events.extend(
            self.toys
                .physics
                .near_water()
                .filter_map(|body| splash(&mut blocks, body.position, body.last_move, body.radius)),
        );
        shove
    }
}

/// The splash of something that has just come to a place, if that took it down into water.
#[inline]
fn splash(blocks: &mut Reader, position: DVec3, moved: Vec3A, size: f32) -> Option<Event> {
    let speed = Some(-moved.y / TICK as f32).filter(|&speed| speed > SPLASH_SPEED)?;
    let [now, before] = [position, position - moved.as_dvec3()].map(BlockPos::containing);
    (now != before && blocks.block(now) == Block::WATER && blocks.block(before) != Block::WATER)
        .then(|| Event::Splashed(Splash { position: position.with_y(before.bounds().min.y), size, speed }))
}
