//! The tools that make joints. An attachment takes one click. A joint takes a click on each of two things.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Item, LONGEST_REACH, PlayerState, Sightline};
use crate::game::editing::UndoStep;
use crate::game::{Command, CommandError, Event, Sandbox};
use crate::math::turn_between;
use crate::physics::{JointEnd, JointKind, JointPose, JointSettings};
use crate::player::{Action, Input};
use crate::toys::{Joining, JointView, ToyId, ToyView};
use crate::world::{Block, Hull, RayHit};

/// A joint is in view even if it is this far behind a surface, in metres, since half of it is sunk in its toy.
const SUNKEN: f64 = 0.1;
/// A toy that is brought to another is left this far from it, in metres.
const CLEARANCE: f64 = 0.02;

/// The first click of a joint. It stays on its toy if that moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::game) struct JointMark {
    kind: JointKind,
    toy: Option<ToyId>,
    end: JointEnd,
}

/// A point on the surface of a toy or of the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub toy: Option<ToyId>,
    pub place: DVec3,
    pub normal: DVec3,
}

/// What the tool in hand shows.
pub(crate) struct JointPreview<'g> {
    /// The first point, once that has been clicked.
    pub first: Option<SurfacePoint>,
    /// The point under the crosshair, snapped to the middle of its block's face.
    pub aimed: Option<SurfacePoint>,
    /// The joint that a click would make, or why it would be refused. There is none while a click would only mark a point.
    pub joint: Option<Result<JointView<'g>, CommandError>>,
}

impl PlayerState {
    /// The joint under the crosshair. With a joint's tool in hand, it may be inside a toy.
    pub(in crate::game) fn joint_in_view<'s>(&self, sandbox: &'s Sandbox) -> Option<JointView<'s>> {
        let (sight, own_seat) = (self.sightline(), self.seat.map(|sitting| sitting.joint));
        let joints = sandbox.toys.joints().filter(|joint| Some(joint.id()) != own_seat);
        let met = joints.filter_map(|joint| Some((joint, joint.distance_along(sight.eye, sight.direction)?)));
        let (joint, distance) = met.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let wall = sight.distance_to_wall(LONGEST_REACH, &sandbox.world).unwrap_or(LONGEST_REACH);
        let toy = sight.toy(sandbox).filter(|_| self.tool().map(|tool| tool.kind()) != Some(joint.kind()));
        (distance < toy.map_or(wall, |(_, distance)| distance) + SUNKEN).then_some(joint)
    }

    fn tool(&self) -> Option<JointSettings> {
        if let Item::Joint(settings) = self.hotbar.held() { Some(settings) } else { None }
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
        let settings = self.tool().filter(|_| !self.has_no_hands() && self.grip.is_none())?;
        let (first, aimed) =
            (self.mark.and_then(|mark| mark.point(sandbox)), sight.surface_point(is_exact, sandbox));
        let planned =
            |joining: Joining| Command::Join(joining).check().and_then(|()| sandbox.planned_joint(&joining));
        let joint = aimed.and_then(|aimed| self.joining(settings, first, aimed, sandbox)).map(planned);
        Some(JointPreview { first, aimed, joint })
    }

    /// Does what the buttons ask of a joint's tool, and says whether one is in hand. Place marks a point, or joins where the
    /// two things are. Remove brings the first thing to the second and joins them, or else removes the joint in view.
    pub(super) fn use_joint_tool(&mut self, input: &Input, sandbox: &mut Sandbox) -> bool {
        let Some(settings) = self.tool() else { return false };
        let [places, removes] = [Action::Place, Action::Remove].map(|action| input.pressed.contains(action));
        if removes && self.mark.is_none() {
            self.attempt(Command::Unjoin(None), sandbox);
        } else if places || removes {
            let aimed = self.sightline().surface_point(input.is_down(Action::Sneak), sandbox);
            let outcome = self.click_with_tool(settings, aimed, removes, sandbox);
            sandbox.report(outcome);
        }
        true
    }

    /// A click on the sky drops the first point. A refused click keeps it, for another try.
    fn click_with_tool(
        &mut self,
        settings: JointSettings,
        aimed: Option<SurfacePoint>,
        brings: bool,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (kind, first) = (settings.kind(), self.mark.and_then(|mark| mark.point(sandbox)));
        match aimed.map(|aimed| (aimed, self.joining(settings, first, aimed, sandbox))) {
            None => {}
            Some((SurfacePoint { toy, place, normal }, None)) => {
                let end = sandbox.toys.joint_end(toy, kind, JointPose::along(place, normal.as_vec3a()));
                self.mark = end.map(|end| JointMark { kind, toy, end });
                sandbox.events.push(Event::Marked(place));
                return Ok(());
            }
            Some((aimed, Some(joining))) => match first.filter(|_| brings && !kind.is_line()) {
                Some(first) => self.bring_and_join(joining, [first, aimed], sandbox)?,
                None => self.carry_out(Command::Join(joining), sandbox)?,
            },
        }
        self.mark = None;
        Ok(())
    }

    /// What a click on a point would make. It is `None` if that would be the first of two.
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
            JointKind::Thruster => attached.along(-aimed.normal),
            JointKind::Seat => attached.along(self.body.look().forward()),
            JointKind::Wheel => Joining { direction: axle_for(aimed, sandbox), ..attached },
            kind => {
                let first = first?;
                // A motor drives the first thing against the second, so a toy goes before the world.
                let [a, b] = if first.toy.is_none() { [aimed, first] } else { [first, aimed] };
                let round = first
                    .toy
                    .and_then(|toy| sandbox.toys.get(toy))
                    .filter(|toy| kind == JointKind::Hinge && is_round(toy));
                let (pivot, axis) =
                    round.map_or((first.place, first.normal), |toy| (toy.position(), aimed.normal));
                let points = if kind.is_line() { [a.place, b.place] } else { [pivot; 2] };
                Joining::between(settings, [a.toy, b.toy], points).along(axis)
            }
        })
    }

    /// Moves the first toy with its contraption so that the two points meet face to face, and joins them there, as one step.
    fn bring_and_join(
        &mut self,
        joining: Joining,
        [first, second]: [SurfacePoint; 2],
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        Command::Join(joining).check()?;
        sandbox.planned_joint(&joining)?;
        let [moved, fixed] = if first.toy.is_some() { [first, second] } else { [second, first] };
        let mut toys = sandbox.toys.contraptions_of(moved.toy);
        if fixed.toy.is_some_and(|toy| toys.contains(&toy)) {
            toys = moved.toy.into_iter().collect();
        }
        let (turn, place) = (
            turn_between(moved.normal.as_vec3a(), -fixed.normal.as_vec3a()),
            fixed.place + fixed.normal * CLEARANCE,
        );
        let mut restore = sandbox.toys.store(|toy| toys.contains(&toy.id()));
        restore.values_mut().for_each(|toy| toy.carry([moved.place, place], turn));

        let mut back = self.perform(UndoStep { restore, ..UndoStep::default() }, sandbox);
        let joined = self.add_joint(&Joining { points: [place; 2], ..joining }.along(fixed.normal), sandbox);
        back.unjoin = joined.map(|step| step.unjoin).unwrap_or_default();
        self.history.record(back);
        Ok(())
    }
}

impl JointMark {
    fn point(self, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let pose = sandbox.toys.physics.pose_of(&self.end, self.kind)?;
        Some(SurfacePoint { toy: self.toy, place: pose.place, normal: pose.axis().as_dvec3().normalize() })
    }
}

impl Sightline {
    /// The point that is looked at. Unless it is to be exact, a point on a block is moved to the middle of that face.
    fn surface_point(self, is_exact: bool, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let on_face = |hit: &RayHit| {
            let to_middle = (hit.pos.bounds().centre() - hit.point).reject_from_normalized(hit.outward());
            // The side of a slab or a step does not reach the middle of its cell.
            let is_whole = hit.block.is_cube() || hit.normal.y != 0;
            hit.point
                + if is_exact {
                    DVec3::ZERO
                } else if is_whole {
                    to_middle
                } else {
                    to_middle.with_y(0.0)
                }
        };
        let Some((toy, distance)) = self.toy(sandbox) else {
            let mut blocks = sandbox.world.reader();
            let hit =
                blocks.cast_ray_at(Hull::Aim, self.eye, self.direction, LONGEST_REACH, Block::is_solid)?;
            return Some(SurfacePoint { toy: None, place: on_face(&hit), normal: hit.outward() });
        };
        let on_block = toy.block_along(self.eye, self.direction).filter(|_| !is_round(&toy));
        let (place, normal) = match on_block.and_then(|hit| Some((hit, toy.frame_at(hit.pos)?))) {
            Some((hit, frame)) => (frame.to_world(on_face(&hit)), frame.turn() * hit.outward()),
            None => (self.at(distance), self.at(distance) - toy.position()),
        };
        Some(SurfacePoint { toy: Some(toy.id()), place, normal: normal.normalize_or(DVec3::Y) })
    }
}

fn is_round(toy: &ToyView) -> bool {
    toy.model().is_none_or(|model| model.shape.is_ball())
}

/// The axle of a new wheel. It is that of a seat or a wheel that the toy has, or else it sticks out of the side that is clicked.
fn axle_for(aimed: SurfacePoint, sandbox: &Sandbox) -> Option<DVec3> {
    let on_toy =
        |kind| sandbox.toys.joints().find(|joint| joint.kind() == kind && joint.toys()[0] == aimed.toy);
    let known: Option<Vec3A> =
        on_toy(JointKind::Seat).or(on_toy(JointKind::Wheel)).map(|it| it.poses_at(1.0)[0].axis());
    known.map(|axis| axis.as_dvec3()).or(Some(aimed.normal).filter(|normal| normal.y.abs() < 0.5))
}
