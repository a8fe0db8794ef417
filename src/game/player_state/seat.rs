//! The player in a seat: sitting down, driving, righting a car that has flipped, and getting out where there is room.

use glam::{DVec2, DVec3, Vec2, Vec3A};
use serde::{Deserialize, Serialize};

use super::sight::BLOCK_REACH;
use super::{Form, Item, PlayerState};
use crate::game::{Command, CommandError, Event, Sandbox};
use crate::math::{Aabb, Look, ticks, turn_between};
use crate::physics::{DriverInput, JointId, JointKind, JointPose};
use crate::player::{Action, Input};
use crate::toys::{JointView, ToyView};
use crate::world::{Block, Hull};

/// Without a seat in view, the player sits in the nearest that is within this distance, in metres.
const SITTING_DISTANCE: f64 = 10.0;
/// A click sits the player in a seat that is within this distance of the eye, in metres.
pub(crate) const SEAT_REACH: f64 = BLOCK_REACH + 1.0;
/// A seat is flipped if the upward part of its up is under this, and is upright again once that is over the second.
pub(crate) const FLIPPED: f32 = 0.5;
const UPRIGHT: f32 = 0.97;
/// A car is righted for at most this many ticks. Meanwhile it turns at this rate in 1/s, and rises at this speed in m/s.
const RIGHTING_TICKS: u32 = ticks(1.5);
const RIGHTING_RATE: f32 = 3.5;
const RIGHTING_RISE: f32 = 2.5;
/// Room to stand is looked for in steps of this length, up to this many from the seat and this many above or below it.
const EXIT_STEP: f64 = 0.5;
const EXIT_STEPS: i32 = 8;
const EXIT_RISES: [i32; 8] = [-2, -1, 0, -3, 1, -4, 2, 3];

/// The player's place in a seat.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::game) struct Sitting {
    pub joint: JointId,
    steering: DriverInput,
    /// The way that the seat last faced, in degrees. The player's look turns with it.
    heading: f64,
    /// For how many more ticks the contraption is being righted.
    righting: u32,
}

impl PlayerState {
    /// Sits in a seat, or else in the one in view, or else in the nearest.
    pub(in crate::game) fn sit(
        &mut self,
        named: Option<JointId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        if self.form() == Form::Ball {
            return Err(CommandError::NoHands);
        }
        let seat = match named {
            Some(id) => Some(sandbox.toys.joint(id).ok_or(CommandError::NoJoint(id))?),
            None => self.joint_in_view(sandbox).filter(is_seat).or_else(|| self.nearest_seat(sandbox)),
        };
        let seat = seat.filter(is_seat).ok_or(CommandError::NoSeat)?;
        let (joint, pose) = (seat.id(), seat.body_at(1.0));
        // The right hand of a seat that has rolled onto its back is on its left.
        let (heading, about_turn) = (heading_of(pose), if pose.up().y < 0.0 { 180.0 } else { 0.0 });
        self.let_go(sandbox);
        self.leave_machine(sandbox);
        self.race.call_off();
        let steering = DriverInput { seat: joint, way: Vec2::ZERO, is_boosting: false, is_jumping: false };
        self.seat = Some(Sitting { joint, steering, heading, righting: 0 });
        self.body.set_look(Look { yaw: heading + about_turn, pitch: -10.0 });
        self.follow_seat(sandbox);
        sandbox.events.push(Event::Seated(true));
        Ok(())
    }

    fn nearest_seat<'s>(&self, sandbox: &'s Sandbox) -> Option<JointView<'s>> {
        let distance = |seat: &JointView| seat.points()[0].distance(self.body.position());
        let near = sandbox.toys.joints().filter(|joint| is_seat(joint) && distance(joint) < SITTING_DISTANCE);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Sits down if the player presses place on a seat, and says whether they did. Sneaking lets them build beside it.
    pub(super) fn sit_on_click(&mut self, input: &Input, sandbox: &mut Sandbox) -> bool {
        let is_free = !matches!(self.hotbar.held(), Item::Wand) && self.mark.is_none();
        let clicks = is_free && input.pressed.contains(Action::Place) && !input.is_down(Action::Sneak);
        let is_near = |seat: &JointView| seat.points()[0].distance(self.body.eye()) < SEAT_REACH;
        let seat =
            clicks.then(|| self.joint_in_view(sandbox)).flatten().filter(|it| is_seat(it) && is_near(it));
        seat.map(|seat| seat.id()).map(|id| self.attempt(Command::Sit(Some(id)), sandbox)).is_some()
    }

    /// Takes up a tick's input while the player is in a seat.
    pub(super) fn take_controls(&mut self, input: &Input, sandbox: &mut Sandbox) {
        let Some(sitting) = &mut self.seat else { return };
        let keys = [input.axis(Action::Right, Action::Left), input.axis(Action::Forward, Action::Back)];
        let way = if keys == [0.0; 2] { squared_off(input.stick.push()) } else { keys.into() }.as_vec2();
        let (is_boosting, is_jumping) = (input.is_down(Action::Sprint), input.is_down(Action::Jump));
        sitting.steering = DriverInput { seat: sitting.joint, way, is_boosting, is_jumping };

        let is_flipped =
            || sandbox.toys.joint(sitting.joint).is_some_and(|seat| seat.body_at(1.0).up().y < FLIPPED);
        if input.pressed.contains(Action::Jump) && sitting.righting == 0 && is_flipped() {
            sitting.righting = RIGHTING_TICKS;
        }
        if input.pressed.contains(Action::Sneak) {
            self.leave_seat(sandbox);
        }
    }

    /// Tells the joints what the player asks for and which channels are on, before a tick of the toys.
    pub(in crate::game) fn drive(&mut self, sandbox: &mut Sandbox) {
        sandbox.toys.physics.control_joints(sandbox.channels(), self.seat.map(|sitting| sitting.steering));
        if let Some(Sitting { joint, righting: left @ 1.., .. }) = &mut self.seat {
            *left = if sandbox.turn_upright(*joint).is_some() { *left - 1 } else { 0 };
        }
    }

    /// Brings the player to where their seat is. If it has gone, they get out.
    pub(super) fn follow_seat(&mut self, sandbox: &mut Sandbox) {
        let Some(sitting) = &mut self.seat else { return };
        let Some((seat, toy)) = sandbox.seat_and_toy(sitting.joint) else { return self.leave_seat(sandbox) };
        let spin = toy.spin().unwrap_or_default().as_dvec3();
        self.body.ride(seat.place, toy.velocity().as_dvec3() + spin.cross(seat.place - toy.position()), true);
        // A seat that points nearly up or down has no heading to speak of, and one that tumbles would whirl the view.
        let heading = heading_of(seat);
        if seat.up().y > FLIPPED && heading != sitting.heading {
            let look = self.body.look();
            self.body.set_look(Look { yaw: look.yaw + heading - sitting.heading, ..look });
        }
        sitting.heading = heading;
    }

    /// Stands the player beside the seat, or wherever else nearby there is room.
    pub(in crate::game) fn leave_seat(&mut self, sandbox: &mut Sandbox) {
        let Some(Sitting { heading, .. }) = self.seat.take() else { return };
        let (from, right) = (self.body.position(), Look { yaw: heading, pitch: 0.0 }.right());
        let ways = [-right, right, DVec3::Y.cross(-right), DVec3::Y.cross(right)];
        let beside = (1..=EXIT_STEPS).flat_map(|steps| ways.map(|way| way * f64::from(steps)));
        let offsets = beside.flat_map(|way| EXIT_RISES.map(|rise| way.with_y(rise.into()) * EXIT_STEP));
        let exit = offsets.chain([DVec3::ZERO]).find_map(|offset| self.room_to_stand(offset, sandbox));
        self.body.ride(exit.unwrap_or(from), self.body.velocity(), false);
        self.body.settle(&mut sandbox.world.reader());
        sandbox.events.push(Event::Seated(false));
    }

    /// Where the feet would be on the ground near an offset from the seat, if the player fits there and no wall is in between.
    /// At the seat itself they need no ground.
    fn room_to_stand(&self, offset: DVec3, sandbox: &Sandbox) -> Option<DVec3> {
        let (mut blocks, bounds) = (sandbox.world.reader(), self.body.bounds().moved(offset));
        let drop = blocks.sweep(bounds, 1, -EXIT_STEP);
        let bounds: Aabb = bounds.moved(DVec3::Y * drop);
        let (head, way) =
            (self.body.position() + DVec3::Y * EXIT_STEP, bounds.centre() - self.body.position());
        let way = way - DVec3::Y * EXIT_STEP;
        let is_clear = !blocks.overlaps(bounds, Hull::Walker)
            && blocks.cast_ray(head, way, way.length(), Block::is_solid).is_none()
            && !sandbox.toys.physics.overlaps(bounds);
        (drop > -EXIT_STEP && is_clear).then(|| self.body.position() + offset + DVec3::Y * drop)
    }
}

impl Sandbox {
    fn seat_and_toy(&self, seat: JointId) -> Option<(JointPose, ToyView<'_>)> {
        let seat = self.toys.joint(seat)?;
        Some((seat.body_at(1.0), self.toys.get(seat.toys()[0]?)?))
    }

    /// Sets a seat's whole contraption rising and turning upright. It gives `None` if that is done.
    fn turn_upright(&mut self, seat: JointId) -> Option<()> {
        let (pose, toy) = self.seat_and_toy(seat)?;
        let (centre, is_done) = (toy.position(), pose.up().y > UPRIGHT);
        // A car that is right on its back rolls over sideways, which takes the least room.
        let up =
            if pose.up().y < -FLIPPED { (pose.up() + pose.axis()).normalize_or(Vec3A::X) } else { pose.up() };
        let spin = Vec3A::from(turn_between(up, Vec3A::Y).to_scaled_axis()) * RIGHTING_RATE;
        let (rise, spin) =
            if is_done { (0.0, Vec3A::ZERO) } else { (RIGHTING_RISE * (1.0 - pose.up().y).min(1.0), spin) };
        for id in self.toys.contraptions_of([toy.id()]) {
            let arm = (self.toys.get(id)?.position() - centre).as_vec3a();
            self.toys.set_motion(id, Vec3A::Y * rise + spin.cross(arm), Some(spin));
        }
        (!is_done).then_some(())
    }
}

/// Stretches a stick's circle to a square, so that it can give full speed and full lock at once.
fn squared_off(push: DVec2) -> DVec2 {
    push * (push.length() / push.abs().max_element().max(f64::EPSILON))
}

fn is_seat(joint: &JointView) -> bool {
    joint.kind() == JointKind::Seat
}

/// The compass direction that a seat faces, in degrees. It is read from the seat's right hand, which a loop does not flip.
fn heading_of(seat: JointPose) -> f64 {
    libm::atan2(seat.axis().z.into(), seat.axis().x.into()).to_degrees()
}
