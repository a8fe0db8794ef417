//! The player as a ball. The ball is a jelly like any other, and the controls only push on its skin.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::PlayerState;
use crate::game::{CommandError, Event, Sandbox};
use crate::math::ticks;
use crate::physics::{DT, GRAVITY, Shell};
use crate::player::{Action, Input};
use crate::toys::{Jelly, Toy, ToyView};
use crate::world::{Block, Hull};

/// The ball's radius, in metres. The ball is too tall for a gap of one block until it goes slack.
const RADIUS: f32 = 0.75;
/// The settings of the ball's jelly.
const TAUT: [(&str, f32); 5] =
    [("radius", RADIUS), ("stiffness", 0.6), ("pressure", 0.8), ("damping", 0.3), ("colour", 6.0)];
/// The settings that change while sneak is down.
const SLACK: [(&str, f32); 3] = [("stiffness", 0.05), ("pressure", 0.25), ("damping", 0.45)];
/// The ball's speed as it rolls, sprints, and oozes along while slack, in m/s.
const ROLL_SPEED: f32 = 6.0;
const SPRINT_SPEED: f32 = 9.0;
const SLACK_SPEED: f32 = 2.0;
/// While the ball is steered, its spin is brought to that of the roll at this rate, in 1/s.
const MOTOR: f32 = 5.0;
/// While it is not, its spin is brought to rest at this rate, in 1/s.
const BRAKE: f32 = 4.0;
/// The ball is also pushed the way that it is steered, in m/s². That takes it up a ramp and steers it in the air.
const LEAN: f32 = 7.0;
/// Before a jump the ball draws its top and bottom together at this rate, in 1/s.
const CROUCH: f32 = 10.0;
/// It springs up this many ticks later.
const CROUCH_TICKS: u32 = ticks(0.1);
/// The height of its jump, in metres.
const JUMP_HEIGHT: f32 = 2.2;
/// A jump may come this many ticks after the ball has left the ground, or before it lands.
const FORGIVENESS: u32 = ticks(0.15);
/// After a jump, the ball cannot crouch again for this many ticks.
const RECOVERY_TICKS: u32 = 2 * FORGIVENESS;
/// The ball can jump while the point this far above its foot is in water, in metres.
const DRAUGHT: f64 = 0.3;
/// A ball becomes a walker only if the walker fits within this distance of where the ball lies, in metres.
const WRIGGLE: f64 = 0.75;

/// The form that the player has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// A figure that walks and builds.
    Walker,
    /// A jelly that rolls.
    Ball,
}

impl Form {
    /// The form that the player is not in.
    pub(crate) fn other(self) -> Self {
        if self == Self::Ball { Self::Walker } else { Self::Ball }
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walker => "walker",
            Self::Ball => "ball",
        }
    }
}

/// The timers of the ball's jump, which count down in the toys' ticks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct BallJump {
    /// The ball can jump until this runs out, though it has left the ground.
    #[serde(rename = "grace")]
    coyote_time: u32,
    /// A press of jump is remembered until this runs out.
    #[serde(rename = "eager")]
    jump_buffer: u32,
    /// This counts down through the crouch, and then through the recovery.
    winding: u32,
}

/// The two moments of a jump at which the ball's skin gets a push.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JumpStage {
    Crouch,
    Spring,
}

impl BallJump {
    /// Notes a press of jump, which may come between two ticks of the toys.
    pub(super) fn listen(&mut self, input: &Input) {
        if input.is_down(Action::Jump) {
            self.jump_buffer = FORGIVENESS;
        }
    }

    /// Counts one of the toys' ticks, and returns the stage that begins in it, if any.
    fn tick(&mut self, is_supported: bool) -> Option<JumpStage> {
        self.coyote_time = if is_supported { FORGIVENESS } else { self.coyote_time.saturating_sub(1) };
        if self.coyote_time > 0 && self.jump_buffer > 0 && self.winding == 0 {
            (self.winding, self.jump_buffer) = (CROUCH_TICKS + RECOVERY_TICKS, 0);
            return Some(JumpStage::Crouch);
        }
        self.winding = self.winding.saturating_sub(1);
        self.jump_buffer = self.jump_buffer.saturating_sub(1);
        (self.winding == RECOVERY_TICKS).then_some(JumpStage::Spring)
    }
}

impl PlayerState {
    pub(in crate::game) fn form(&self) -> Form {
        if self.ball.is_some() { Form::Ball } else { Form::Walker }
    }

    /// The player's ball, unless they are a walker or the ball has just fallen out of the world.
    pub(in crate::game) fn ball_view<'s>(&self, sandbox: &'s Sandbox) -> Option<ToyView<'s>> {
        sandbox.toys.get(self.ball?)
    }

    pub(in crate::game) fn take_form(
        &mut self,
        form: Form,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        match (self.form(), form) {
            (Form::Walker, Form::Ball) => {
                self.let_go(sandbox);
                self.leave_machine(sandbox);
                self.leave_seat(sandbox);
                self.place_ball(self.body.position(), self.body.velocity(), sandbox);
            }
            (Form::Ball, Form::Walker) => {
                if sandbox.world.reader().way_out(self.body.bounds(), Hull::Walker).length() > WRIGGLE {
                    return Err(CommandError::NoRoomToStand);
                }
                self.remove_ball(sandbox);
                self.body.settle(&mut sandbox.world.reader());
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the player a new ball in place of any that they had, with its foot at a place.
    pub(super) fn place_ball(&mut self, foot: DVec3, velocity: DVec3, sandbox: &mut Sandbox) {
        // Under a low roof the ball starts squeezed, so that it does not turn up on top of the roof.
        let (start, height) = (foot + DVec3::Y * 0.01, 2.0 * f64::from(RADIUS));
        let roof = sandbox.world.reader().cast_ray(start, DVec3::Y, height, Block::is_solid);
        let centre = foot + DVec3::Y * roof.map_or(RADIUS.into(), |roof| roof.distance / 2.0);
        let (velocity, facing_camera) = (velocity.as_vec3a(), self.body.look().heading());

        self.remove_ball(sandbox);
        self.ball =
            Some(sandbox.toys.add_avatar(jelly(false), centre, velocity, facing_camera, &sandbox.world));
        self.ball_jump = BallJump::default();
        self.follow_ball(self.body.on_ground(), sandbox);
    }

    /// Pushes on the ball's skin as the controls ask, before a tick of the toys.
    pub(super) fn push_ball(&mut self, input: &Input, sandbox: &mut Sandbox) {
        let Some(id) = self.ball else { return };
        let settings = jelly(input.is_down(Action::Sneak));
        if sandbox.toys.soft_body(id) != Some(settings) {
            sandbox.toys.tune(id, settings, &sandbox.world);
        }
        let Some(skin) = self.ball_skin(sandbox) else { return };
        let velocity = skin.body.velocity;

        let (heading, speed) = (self.body.heading(input).as_vec3a(), speed_for(input));
        let rate = if heading == Vec3A::ZERO { BRAKE } else { MOTOR };
        let twist = (Vec3A::Y.cross(heading) * (speed / RADIUS) - skin.spin()) * (DT * rate);
        let lean = (heading * speed - velocity.with_y(0.0)).clamp_length_max(LEAN * DT) * heading.length();

        let is_afloat = sandbox.world.reader().water_over(skin.foot() + DVec3::Y * DRAUGHT).is_some();
        let stage = self.ball_jump.tick(self.body.on_ground() || is_afloat);
        let launch = (2.0 * GRAVITY * JUMP_HEIGHT).sqrt();
        let (squeeze, rise) = match stage {
            Some(JumpStage::Crouch) => (CROUCH, -CROUCH * RADIUS / 2.0),
            Some(JumpStage::Spring) => (-CROUCH / 3.0, (launch - velocity.y).max(0.0)),
            None => (0.0, 0.0),
        };
        if stage == Some(JumpStage::Spring) {
            sandbox.events.push(Event::Jumped);
        }

        // What is squeezed out of the ball's height goes into its girth.
        let squash = |offset: Vec3A| offset * Vec3A::new(0.5, -1.0, 0.5) * squeeze;
        sandbox.toys.kick(id, |offset| twist.cross(offset) + lean + Vec3A::Y * rise + squash(offset));
    }

    /// Whether anything bore the ball up in the toys' last tick.
    pub(super) fn is_ball_borne(&self, sandbox: &Sandbox) -> bool {
        self.ball_skin(sandbox).is_some_and(Shell::is_supported)
    }

    /// Brings the player's box to where their ball is, if they have one.
    pub(super) fn follow_ball(&mut self, on_ground: bool, sandbox: &Sandbox) {
        if let Some(skin) = self.ball_skin(sandbox) {
            self.body.ride(skin.foot(), skin.body.velocity.as_dvec3(), on_ground);
        }
    }

    fn ball_skin<'s>(&self, sandbox: &'s Sandbox) -> Option<&'s Shell> {
        self.ball_view(sandbox)?.shell()
    }

    fn remove_ball(&mut self, sandbox: &mut Sandbox) {
        if let Some(ball) = self.ball.take() {
            sandbox.toys.remove_avatar(ball);
        }
    }
}

fn jelly(is_slack: bool) -> Toy {
    let taut = Toy::Jelly(Jelly::default()).with(&TAUT);
    let changes: &[_] = if is_slack { &SLACK } else { &[] };
    taut.and_then(|taut| taut.with(changes)).expect("the settings are in their ranges")
}

fn speed_for(input: &Input) -> f32 {
    match (input.is_down(Action::Sneak), input.is_down(Action::Sprint)) {
        (true, _) => SLACK_SPEED,
        (false, true) => SPRINT_SPEED,
        (false, false) => ROLL_SPEED,
    }
}
