//! The tools that make joints. An attachment takes one click. A joint takes a click on each of two things.

use std::collections::BTreeSet;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::surface_point::{Snapping, SurfacePoint, is_round};
use super::{Item, LONGEST_REACH, PlayerState, Sightline};
use crate::game::editing::UndoStep;
use crate::game::{Command, CommandError, Event, Sandbox};
use crate::math::turn_between;
use crate::physics::{JointEnd, JointKind, JointPose, JointSetting, JointSettings};
use crate::player::{Action, Input};
use crate::toys::{Joining, JointView, ToyId, ToyView};
use crate::world::Hull;

/// A joint is in view even if it is this far behind a surface, in metres, since half of it is sunk in its toy.
const SUNKEN: f64 = 0.1;
/// A toy that is brought to another is left this far from it, in metres.
const CLEARANCE: f64 = 0.02;
/// A rope that is made tight has this share of the length that it spans, which lifts a swing off the ground. A spring has the
/// second share, which is enough to work a catapult.
const TIGHT_ROPE: f64 = 0.75;
const TIGHT_SPRING: f64 = 0.3;
/// Two attachments are in the same place if they are within this distance, in metres.
const SAME_PLACE: f64 = 0.05;

/// The first click of a joint. It stays on its toy if that moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::game) struct JointMark {
    kind: JointKind,
    toy: Option<ToyId>,
    end: JointEnd,
}

/// What the tool in hand shows.
pub(crate) struct JointPreview<'g> {
    pub kind: JointKind,
    /// The first point, once that has been clicked.
    pub first: Option<SurfacePoint>,
    /// The point under the crosshair, snapped to the middle of its block's face.
    pub aimed: Option<SurfacePoint>,
    /// The joint that a click would make, or why it would be refused. There is none while a click would only mark a point.
    pub joint: Option<Result<JointView<'g>, CommandError>>,
    /// The move that the button that removes would make first.
    pub bringing: Option<Bringing>,
}

/// The move that brings a point of one toy face to face with a point of another thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bringing {
    pub toy: ToyId,
    /// Where the toy's point is, and where it goes.
    places: [DVec3; 2],
    turn: Quat,
    fixed: SurfacePoint,
}

impl PlayerState {
    /// The joint under the crosshair. A ball, a hinge, a slider or a weld may be hidden between its toys, so the tool of any
    /// of those finds them inside a toy too.
    pub(in crate::game) fn joint_in_view<'s>(&self, sandbox: &'s Sandbox) -> Option<JointView<'s>> {
        if sandbox.toys.joints().len() == 0 {
            return None;
        }
        let (sight, own_seat) = (self.sightline(), self.seat.map(|sitting| sitting.joint));
        let wall = sight.distance_to_wall(LONGEST_REACH, &sandbox.world).unwrap_or(LONGEST_REACH) + SUNKEN;
        let surface = sight.toy(sandbox).map_or(wall, |(_, distance)| distance + SUNKEN);
        let sees_inside = self.tool().is_some_and(|tool| tool.kind().is_close_fit());

        let mut blocks = sandbox.world.reader();
        let met = sandbox.toys.joints().filter(|joint| Some(joint.id()) != own_seat).filter_map(|joint| {
            let limit = if sees_inside && joint.kind().is_close_fit() { wall } else { surface };
            Some((joint, joint.distance_along(sight.eye, sight.direction, limit, &mut blocks)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
    }

    fn tool(&self) -> Option<JointSettings> {
        if let Item::Joint(settings) = self.hotbar.held() { Some(settings) } else { None }
    }

    /// The point that a click of the tool in hand would use.
    fn aimed_point(&self, sight: Sightline, is_exact: bool, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let snapping = match self.tool()?.kind() {
            _ if is_exact => Snapping::None,
            JointKind::Seat => Snapping::Top,
            JointKind::Hinge if self.marked_wheel(sandbox).is_some() => Snapping::Foot,
            _ => Snapping::Middle,
        };
        sight.snapped_point(snapping, sandbox)
    }

    /// The toy that has the first point of a hinge, if it is round and so will be a wheel.
    fn marked_wheel<'s>(&self, sandbox: &'s Sandbox) -> Option<ToyView<'s>> {
        sandbox.toys.get(self.mark.filter(|mark| mark.kind == JointKind::Hinge)?.toy?).filter(is_round)
    }

    /// Drops the first point of a joint if its tool has been put away, or its toy has gone.
    pub(super) fn forget_stale_mark(&mut self, sandbox: &Sandbox) {
        let kind = self.tool().map(|tool| tool.kind());
        self.mark.take_if(|mark| Some(mark.kind) != kind || mark.point(sandbox).is_none());
    }

    pub(in crate::game) fn joint_preview<'s>(
        &self,
        sight: Sightline,
        is_exact: bool,
        sandbox: &'s Sandbox,
    ) -> Option<JointPreview<'s>> {
        let settings = self.tool().filter(|_| self.has_free_hands())?;
        let (first, aimed) =
            (self.mark.and_then(|mark| mark.point(sandbox)), self.aimed_point(sight, is_exact, sandbox));
        let planned =
            |joining: Joining| Command::Join(joining).check().and_then(|()| sandbox.planned_joint(&joining));
        let joint = aimed.and_then(|aimed| self.joining(settings, first, aimed, sandbox)).map(planned);
        let can_bring = settings.kind().is_close_fit() && matches!(joint, Some(Ok(_)));
        let bringing = first.zip(aimed).filter(|_| can_bring).and_then(Bringing::of);
        Some(JointPreview { kind: settings.kind(), first, aimed, joint, bringing })
    }

    /// Does what the buttons ask of a joint's tool, and says whether one is in hand. Place marks a point, or joins the two
    /// things where they are. Remove draws them together as it joins them, or else removes the joint in view.
    pub(super) fn use_joint_tool(&mut self, input: &Input, sandbox: &mut Sandbox) -> bool {
        let Some(settings) = self.tool() else { return false };
        let [places, removes] = [Action::Place, Action::Remove].map(|action| input.pressed.contains(action));
        if removes && self.mark.is_none() {
            self.attempt(Command::Unjoin(None), sandbox);
        } else if places || removes {
            let aimed = self.aimed_point(self.sightline(), input.is_down(Action::Sneak), sandbox);
            let outcome = self.click_with_tool(settings, aimed, removes, sandbox);
            sandbox.report(outcome);
        }
        true
    }

    /// A click on the sky drops the first point. Another click on the first thing moves that point, or drops it if the click
    /// is of the button that removes. A refused click keeps it, for another try.
    fn click_with_tool(
        &mut self,
        settings: JointSettings,
        aimed: Option<SurfacePoint>,
        draws_together: bool,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (kind, first) = (settings.kind(), self.mark.and_then(|mark| mark.point(sandbox)));
        match (aimed, aimed.and_then(|aimed| self.joining(settings, first, aimed, sandbox))) {
            (Some(SurfacePoint { toy, place, normal }), None) if !draws_together && !kind.is_attachment() => {
                let end = sandbox.toys.joint_end(toy, kind, JointPose::along(place, normal.as_vec3a()));
                self.mark = end.map(|end| JointMark { kind, toy, end });
                sandbox.events.push(Event::Marked(place));
                return Ok(());
            }
            (_, None) => {}
            (_, Some(joining)) => match first.zip(aimed).and_then(Bringing::of).filter(|_| draws_together) {
                Some(_) if kind.is_line() => self.carry_out(Command::Join(tightened(joining)), sandbox)?,
                Some(bringing) => self.bring_and_join(joining, bringing, sandbox)?,
                None => self.carry_out(Command::Join(joining), sandbox)?,
            },
        }
        self.mark = None;
        Ok(())
    }

    /// What a click on a point would make. It is `None` if that would be the first of two, or if the attachment is there already.
    fn joining(
        &self,
        settings: JointSettings,
        first: Option<SurfacePoint>,
        aimed: SurfacePoint,
        sandbox: &Sandbox,
    ) -> Option<Joining> {
        let attached = Joining::at(settings, [aimed.toy, None], aimed.place);
        Some(match settings.kind() {
            JointKind::Balloon => attached,
            kind if kind.is_attachment() && is_fitted(kind, aimed, sandbox) => return None,
            JointKind::Thruster => attached.along(-aimed.normal),
            JointKind::Seat => attached.along(facing_for(aimed, self.body.look().forward(), sandbox)),
            JointKind::Wheel => Joining { direction: axle_for(aimed, sandbox), ..attached },
            kind => {
                let first = first.filter(|first| first.toy != aimed.toy)?;
                // A motor drives the first thing against the second, so a toy goes before the world.
                let [a, b] = if first.toy.is_none() { [aimed, first] } else { [first, aimed] };
                let (pivot, axis) = self
                    .marked_wheel(sandbox)
                    .map_or((first.place, first.normal), |toy| (toy.position(), aimed.normal));
                let points = if kind.is_line() { [a.place, b.place] } else { [pivot; 2] };
                Joining::between(settings, [a.toy, b.toy], points).along(axis)
            }
        })
    }

    /// Moves a toy with its contraption, and joins it where it arrives, as one step. If a wheel would be in the ground there,
    /// the toy that it goes on is jacked up.
    fn bring_and_join(
        &mut self,
        joining: Joining,
        bringing: Bringing,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        Command::Join(joining).check()?;
        sandbox.planned_joint(&joining)?;
        let Bringing { toy, places: [from, to], turn, fixed } = bringing;
        let (mut moved, chassis) =
            (sandbox.toys.contraptions_of([toy]), sandbox.toys.contraptions_of(fixed.toy));
        if chassis.contains(&toy) {
            moved = BTreeSet::from([toy]);
        }
        let wheel = self.marked_wheel(sandbox).filter(|_| fixed.toy.is_some());
        let lift = DVec3::Y * wheel.map_or(0.0, |wheel| bringing.depth_in_ground(wheel, sandbox));
        let is_carried = |id: ToyId| moved.contains(&id) || (lift.y > 0.0 && chassis.contains(&id));
        let mut restore = sandbox.toys.store(|toy| is_carried(toy.id()));
        for (id, toy) in &mut restore {
            let (from, turn) = if moved.contains(id) { (from, turn) } else { (to, Quat::IDENTITY) };
            toy.carry([from, to + lift], turn);
        }

        let mut back = self.perform(UndoStep { restore, ..UndoStep::default() }, sandbox);
        let joined =
            self.add_joint(&Joining { points: [to + lift; 2], ..joining }.along(fixed.normal), sandbox);
        back.unjoin = joined.map(|step| step.unjoin).unwrap_or_default();
        self.history.record(back);
        Ok(())
    }
}

impl Bringing {
    /// The first thing goes to the second, unless it is the world.
    fn of((first, second): (SurfacePoint, SurfacePoint)) -> Option<Self> {
        let [moved, fixed] = if first.toy.is_some() { [first, second] } else { [second, first] };
        let (from, to) = (moved.normal.as_vec3a(), -fixed.normal.as_vec3a());
        // The least turn between two sides that face nearly the same way would roll the toy over, so it turns on the level first.
        let level = |way: Vec3A| (way.y.abs() < 0.9).then(|| way.with_y(0.0).normalize_or(Vec3A::X));
        let yaw = level(from).zip(level(to)).map_or(Quat::IDENTITY, |(from, to)| turn_between(from, to));
        let places = [moved.place, fixed.place + fixed.normal * CLEARANCE];
        Some(Self { toy: moved.toy?, places, turn: turn_between(yaw * from, to) * yaw, fixed })
    }

    /// How far a round toy would reach into the ground, once it has been brought.
    fn depth_in_ground(&self, toy: ToyView, sandbox: &Sandbox) -> f64 {
        let (centre, radius) = (self.carry(toy.position()), f64::from(toy.rest_radius()));
        let floor = sandbox.world.reader().floor_height(centre + DVec3::Y * radius, Hull::Toy);
        floor.map_or(0.0, |floor| (floor + radius - centre.y).max(0.0))
    }

    /// Where a point of the toy would go.
    pub fn carry(&self, point: DVec3) -> DVec3 {
        self.places[1] + self.turn.as_dquat() * (point - self.places[0])
    }
}

impl JointMark {
    fn point(self, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let pose = sandbox.toys.physics.pose_of(&self.end, self.kind)?;
        Some(SurfacePoint { toy: self.toy, place: pose.place, normal: pose.axis().as_dvec3().normalize() })
    }
}

/// The pose of each attachment of a kind that a toy has.
fn fitted(kind: JointKind, toy: Option<ToyId>, sandbox: &Sandbox) -> impl Iterator<Item = JointPose> {
    let own = sandbox.toys.joints().filter(move |joint| joint.kind() == kind && joint.toys()[0] == toy);
    own.map(|joint| joint.poses_at(1.0)[0])
}

fn is_fitted(kind: JointKind, aimed: SurfacePoint, sandbox: &Sandbox) -> bool {
    fitted(kind, aimed.toy, sandbox).any(|pose| pose.place.distance(aimed.place) < SAME_PLACE)
}

/// The axle of a new wheel. It is that of a seat or a wheel that the toy has, or else it sticks out of the side that is clicked.
fn axle_for(aimed: SurfacePoint, sandbox: &Sandbox) -> Option<DVec3> {
    let known = [JointKind::Seat, JointKind::Wheel]
        .into_iter()
        .find_map(|kind| fitted(kind, aimed.toy, sandbox).next());
    known.map(|pose| pose.axis().as_dvec3()).or(Some(aimed.normal).filter(|normal| normal.y.abs() < 0.5))
}

/// The way that a new seat faces. On a toy with wheels it is the way that they roll, and otherwise the way that the player does.
fn facing_for(aimed: SurfacePoint, ahead: DVec3, sandbox: &Sandbox) -> DVec3 {
    let rolling = fitted(JointKind::Wheel, aimed.toy, sandbox).next().map(|wheel| wheel.forward().as_dvec3());
    rolling.map_or(ahead, |rolling| rolling * rolling.dot(ahead).signum())
}

/// The same rope or spring, too short for what it spans, so that it pulls at once. One that is given a length keeps it.
fn tightened(joining: Joining) -> Joining {
    let ([from, to], given) = (joining.points, joining.settings.get(JointSetting::Length));
    let share = if joining.settings.kind() == JointKind::Rope { TIGHT_ROPE } else { TIGHT_SPRING };
    let length = given.unwrap_or((share * from.distance(to)) as f32);
    let settings = joining.settings.with(JointSetting::Length, Some(length));
    Joining { settings: settings.unwrap_or(joining.settings), ..joining }
}
