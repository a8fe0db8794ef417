//! A run of the world's course: its clock, its checkpoints, the way back after a fall, and starting again.

use glam::DVec3;

use super::{Form, PlayerState};
use crate::game::{CommandError, Event, Sandbox, Stage};
use crate::math::Look;

/// A new run begins only for a ball that rolls on the start more slowly than this, in m/s. A player who turns into a
/// ball keeps their speed, and could otherwise bring that of a flight along.
const FASTEST_START: f64 = 6.5;
/// A ball that is put on a stage looks along the track with this pitch, in degrees.
const PITCH: f64 = -14.0;

impl PlayerState {
    /// Plays a tick of a run, if the world has a course. Only a ball runs it, so standing up calls the run off.
    pub(super) fn run_course(&mut self, sandbox: &mut Sandbox) {
        let Some(course) = &sandbox.course else { return };
        let (foot, velocity, passed) = (self.body.position(), self.body.velocity(), self.race.checkpoints());
        let is_running = self.race.running().is_some();
        let may_start = is_running || (self.body.on_ground() && velocity.length() < FASTEST_START);

        if self.form() != Form::Ball {
            self.race.call_off();
        } else if course.start.holds(foot) && may_start {
            self.reset_race_clock();
        } else if is_running {
            let (last_stage, has_fallen) = (course.stage_after(passed), course.has_fallen(foot, velocity));
            match course.checkpoints.get(passed) {
                None if course.finish.holds(foot) => return self.finish_race(sandbox),
                Some(next) if next.holds(foot) => {
                    self.race.pass_checkpoint();
                    sandbox.events.push(Event::Checkpoint(passed + 1));
                }
                _ if has_fallen => {
                    self.put_on_stage(last_stage, sandbox);
                    sandbox.events.push(Event::Fell);
                }
                _ => {}
            }
            self.race.count_tick();
        }
    }

    /// Puts the player on the start of the course as a ball, wherever and whatever they were.
    pub(in crate::game) fn restart_course(&mut self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let start = sandbox.course.as_ref().ok_or(CommandError::NoMachine)?.start;
        self.take_form(Form::Ball, sandbox)?;
        self.reset_race_clock();
        self.put_on_stage(start, sandbox);
        Ok(())
    }

    /// Unlike a teleport, this leaves the clock running.
    fn put_on_stage(&mut self, stage: Stage, sandbox: &mut Sandbox) {
        self.body.set_look(Look { yaw: stage.onward.yaw(), pitch: PITCH });
        self.place_ball(stage.middle, DVec3::ZERO, sandbox);
        sandbox.events.push(Event::Teleported);
    }
}
