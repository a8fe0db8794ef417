//! The player as a jelly. It is a toy like any other, and the controls only push on its skin.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{CommandError, Event, Game};
use crate::math::{BlockPos, TICK, ticks};
use crate::physics::GRAVITY;
use crate::player::{Action, Input};
use crate::toys::{Jelly, Toy, ToyView};
use crate::world::Block;

const DT: f32 = TICK as f32;
/// It is too tall for a gap of one block until it goes slack, m.
const RADIUS: f32 = 0.75;
const TAUT: [(&str, f32); 5] =
    [("radius", RADIUS), ("stiffness", 0.6), ("pressure", 0.8), ("damping", 0.3), ("colour", 6.0)];
const SLACK: [(&str, f32); 3] = [("stiffness", 0.05), ("pressure", 0.25), ("damping", 0.45)];
/// Rolling, sprinting and oozing, m/s.
const SPEEDS: [f32; 3] = [6.0, 9.0, 2.0];
/// Its spin is brought to that of the roll at the first rate, or to rest at the second, 1/s.
const MOTOR: f32 = 5.0;
const BRAKE: f32 = 4.0;
/// It also leans the way that it is to go, which is what takes it up a ramp and steers it in the air, m/s².
const LEAN: f32 = 7.0;
/// For a jump it draws its top and bottom together at this rate, 1/s, and after so many ticks springs this high, m.
const CROUCH: f32 = 10.0;
const CROUCH_TICKS: u32 = ticks(0.1);
const JUMP_HEIGHT: f32 = 2.2;
/// A jump may come this many ticks after it has left the ground, or before it lands.
const FORGIVENESS: u32 = ticks(0.15);
/// The walker may stand this far from where the ball lies, m.
const WRIGGLE: f64 = 0.75;

/// What the player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A figure that walks and builds.
    Walker,
    /// A jelly that rolls.
    Ball,
}

impl Form {
    /// What one key turns it into.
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

/// The timers of the ball's jump, in the toys' ticks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spring {
    grace: u32,
    eager: u32,
    /// Counts down through the crouch, and then on until it can jump again.
    winding: u32,
}

fn jelly(is_slack: bool) -> Toy {
    let taut = Toy::Jelly(Jelly::default()).with(&TAUT);
    taut.and_then(|taut| taut.with(if is_slack { &SLACK } else { &[] }))
        .expect("the settings are in their ranges")
}

impl Game {
    /// What the player is.
    pub fn form(&self) -> Form {
        if self.toys.avatar.is_some() { Form::Ball } else { Form::Walker }
    }

    /// The player's body, while they are a ball. It is not among [`Self::toys`].
    pub fn ball(&self) -> Option<ToyView<'_>> {
        self.toys.get(self.toys.avatar?)
    }

    pub(super) fn take_form(&mut self, form: Form) -> Result<(), CommandError> {
        match (self.form(), form) {
            (Form::Walker, Form::Ball) => {
                self.let_go();
                self.leave_machine();
                self.place_ball(self.player.position(), self.player.velocity());
            }
            (Form::Ball, Form::Walker) => {
                if self.world.reader().way_out(self.player.bounds()).length() > WRIGGLE {
                    return Err(CommandError::NoRoomToStand);
                }
                self.toys.doff();
                self.player.settle(&mut self.world.reader());
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes the player a new ball, whose foot is at a place.
    pub(super) fn place_ball(&mut self, foot: DVec3, velocity: DVec3) {
        // It is squeezed under a low roof, and does not turn up on top of it.
        let roof = self.world.reader().cast_ray(
            foot + DVec3::Y * 0.01,
            DVec3::Y,
            2.0 * f64::from(RADIUS),
            Block::is_solid,
        );
        let centre = foot + DVec3::Y * roof.map_or(RADIUS.into(), |roof| roof.distance / 2.0);
        let facing_camera = self.player.look().heading();
        self.toys.don(jelly(false), centre, velocity.as_vec3a(), facing_camera, &self.world);
        self.play.spring = Spring::default();
        self.follow_ball(self.player.on_ground());
    }

    /// Notes a press of jump, which may come between two ticks of the toys.
    pub(super) fn wind_ball(&mut self, input: &Input) {
        if input.is_down(Action::Jump) {
            self.play.spring.eager = FORGIVENESS;
        }
    }

    /// Before a tick of the toys: pushes on the skin.
    pub(super) fn roll_ball(&mut self, input: &Input) {
        let Some(id) = self.toys.avatar else { return };
        let is_slack = input.is_down(Action::Sneak);
        if self.toys.soft_body(id) != Some(jelly(is_slack)) {
            self.toys.tune(id, jelly(is_slack), &self.world);
        }
        let Some(soft) = self.toys.get(id).and_then(|ball| ball.innards()) else { return };
        let (velocity, spin, is_afloat) = (
            soft.body.velocity,
            soft.spin(),
            self.world.block(BlockPos::containing(soft.foot() + DVec3::Y * 0.3)) == Block::WATER,
        );

        let heading = self.player.heading(input).as_vec3a();
        let speed = SPEEDS[if is_slack { 2 } else { input.is_down(Action::Sprint).into() }];
        let twist = (Vec3A::Y.cross(heading) * (speed / RADIUS) - spin)
            * (DT * if heading == Vec3A::ZERO { BRAKE } else { MOTOR });
        let lean = (heading * speed - velocity.with_y(0.0)).clamp_length_max(LEAN * DT) * heading.length();

        let Spring { grace, eager, winding } = &mut self.play.spring;
        *grace = if self.player.on_ground() || is_afloat { FORGIVENESS } else { grace.saturating_sub(1) };
        let crouches = *grace > 0 && *eager > 0 && *winding == 0;
        *winding = if crouches { CROUCH_TICKS + 2 * FORGIVENESS } else { winding.saturating_sub(1) };
        *eager = if crouches { 0 } else { eager.saturating_sub(1) };
        let (squeeze, rise) = match *winding {
            _ if crouches => (CROUCH, -CROUCH * RADIUS / 2.0),
            left if left == 2 * FORGIVENESS => {
                (-CROUCH / 3.0, ((2.0 * GRAVITY * JUMP_HEIGHT).sqrt() - velocity.y).max(0.0))
            }
            _ => (0.0, 0.0),
        };
        if squeeze < 0.0 {
            self.events.push(Event::Jumped);
        }
        // What is squeezed out of its height goes into its girth.
        self.toys.kick(id, |offset| {
            twist.cross(offset) + lean + Vec3A::Y * rise + offset * Vec3A::new(0.5, -1.0, 0.5) * squeeze
        });
    }

    /// Brings the player to where the ball is.
    pub(super) fn follow_ball(&mut self, on_ground: bool) {
        if let Some(soft) = self.ball().and_then(|ball| ball.innards()) {
            self.player.ride(soft.foot(), soft.body.velocity.as_dvec3(), on_ground);
        }
    }
}
