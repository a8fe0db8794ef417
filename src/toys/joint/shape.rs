//! The shape that a joint is seen and pointed at by. Nothing collides with it.

use glam::DVec3;

use super::JointView;
use super::surroundings::{DEEPEST, LONGEST_POST};
use super::view::BALLOON_HEIGHTS;
use crate::math::squared;
use crate::physics::{JointEnd, JointKind, JointPose, JointSetting};
use crate::world::{Block, Reader};

/// A balloon has this radius, in metres.
pub(crate) const BALLOON_RADIUS: f64 = 0.55;
/// A wheel is this many of its radii wide.
pub(crate) const WHEEL_WIDTH: f32 = 0.6;
/// The rail of a slider that has no stops runs this far past both of its ends, in metres.
const RAIL_OVERHANG: f64 = 0.8;
/// A rope is pointed at as this many straight pieces.
const ROPE_PIECES: u32 = 12;
/// A rope or a rod is hit by a ray that passes within this distance, and a fitting within the second, in metres. Both are
/// a little more than what is drawn, so that they are easy to aim at.
const THIN: f64 = 0.14;
const STOUT: f64 = 0.27;

/// Where the parts of a joint are at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) enum JointShape {
    Rope(HangingLine),
    /// A spring has its length at rest.
    Spring([DVec3; 2], f32),
    Ball([JointPose; 2]),
    /// A hinge is a pin that runs through what it joins, so that it can be seen from outside. These are the pin's two
    /// heads, in order along the axis. Each turns with the thing that it is on.
    Hinge([JointPose; 2]),
    Slider {
        rail: [DVec3; 2],
        carriage: JointPose,
    },
    Weld(JointPose),
    Balloon {
        tie: DVec3,
        middle: JointPose,
    },
    Thruster(JointPose),
    Wheel {
        mount: JointPose,
        hub: JointPose,
        radius: f32,
    },
    Seat(JointPose),
}

/// A parabola between two points, which lies flat where it would go through the floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HangingLine {
    pub ends: [DVec3; 2],
    /// From the middle of the straight line to the middle of the parabola.
    pub sag: DVec3,
    pub floor: f64,
}

impl HangingLine {
    pub fn taut(ends: [DVec3; 2]) -> Self {
        Self { ends, sag: DVec3::ZERO, floor: f64::NEG_INFINITY }
    }

    /// The point at a share of the way along it.
    pub fn at(&self, along: f64) -> DVec3 {
        let point = self.ends[0].lerp(self.ends[1], along) + self.sag * (4.0 * along * (1.0 - along));
        point.with_y(point.y.max(self.floor))
    }
}

impl JointView<'_> {
    /// The centre and the radius of a sphere that holds all of its shape. It is far cheaper than the shape is.
    pub(crate) fn rough_bounds(&self) -> (DVec3, f64) {
        let round_end = |end: &JointEnd| {
            let found = end.body.and_then(|body| self.toys.physics.get(body));
            found.map_or((end.spot, 0.0), |(body, _)| {
                let body = body.body();
                (
                    body.position,
                    end.spot.length().max(body.radius.into()) + f64::from(body.last_move.length()),
                )
            })
        };
        let (first, first_radius) = round_end(&self.joint.ends[0]);
        let (second, second_radius) =
            if self.kind().is_attachment() { (first, 0.0) } else { round_end(&self.joint.ends[1]) };
        let length = self.settings().get(JointSetting::Length).map_or(0.0, f64::from);
        let beyond_ends = match self.kind() {
            JointKind::Rope => length / 2.0,
            JointKind::Spring | JointKind::Seat => 1.0,
            JointKind::Slider => length.max(LONGEST_POST),
            JointKind::Ball | JointKind::Hinge | JointKind::Weld => DEEPEST.max(LONGEST_POST),
            JointKind::Balloon | JointKind::Thruster => f64::from(BALLOON_HEIGHTS[1]) + BALLOON_RADIUS,
            JointKind::Wheel => 2.0 * f64::from(self.settings().radius()),
        };
        (first.midpoint(second), first.distance(second) / 2.0 + first_radius.max(second_radius) + beyond_ends)
    }

    /// Its shape at a share of the way through the last tick.
    pub(crate) fn shape_at(&self, share: f32, blocks: &mut Reader) -> JointShape {
        let (poses, length) = (self.poses_at(share), self.settings().get(JointSetting::Length));
        let ([first, _], places) = (poses, poses.map(|pose| pose.place));
        match self.kind() {
            JointKind::Rope => JointShape::Rope(self.hang(places, length.unwrap_or(0.0).into(), blocks)),
            JointKind::Spring => JointShape::Spring(places, length.unwrap_or(0.0)),
            JointKind::Ball => JointShape::Ball(poses),
            JointKind::Hinge => JointShape::Hinge([-1.0, 1.0].map(|way| self.pin_head(poses, way, blocks))),
            JointKind::Slider => JointShape::Slider { rail: rail(poses, length), carriage: first },
            JointKind::Weld => JointShape::Weld(first),
            JointKind::Balloon => JointShape::Balloon { tie: first.place, middle: self.balloon(first) },
            JointKind::Thruster => JointShape::Thruster(first),
            JointKind::Wheel => JointShape::Wheel {
                mount: first,
                hub: self.hub(first, share),
                radius: self.settings().radius(),
            },
            JointKind::Seat => JointShape::Seat(first),
        }
    }

    /// A slack rope hangs in a parabola of about its own length. One that is steep also bows to the side, since it would
    /// otherwise double back along itself.
    fn hang(&self, ends: [DVec3; 2], length: f64, blocks: &mut Reader) -> HangingLine {
        let [from, to] = ends;
        let (span, middle) = (from.distance(to), from.midpoint(to));
        let slack = length - span;
        if slack <= 0.0 {
            return HangingLine::taut(ends);
        }
        let depth = (3.0 / 8.0 * span * slack + squared(slack / 2.0)).sqrt();
        let steepness = squared((to - from).normalize_or(DVec3::Y).y);
        let sag = (self.own_way().as_dvec3() * (0.5 * steepness) - DVec3::Y) * depth;
        let ground = blocks.cast_ray(middle + DVec3::Y * THIN, DVec3::NEG_Y, depth + span, Block::is_solid);
        let floor = ground.map_or(f64::NEG_INFINITY, |ground| ground.point.y.min(from.y).min(to.y));
        HangingLine { ends, sag, floor }
    }

    /// Where a hinge's pin comes out, on the side of its pivot that has a sign.
    fn pin_head(&self, poses: [JointPose; 2], way: f64, blocks: &mut Reader) -> JointPose {
        let [first, second] = [0, 1].map(|side| self.depth_along_axis(side, way, blocks));
        let is_on_first = first > second || (first == second && way < 0.0);
        let JointPose { place, frame } = poses[usize::from(!is_on_first)];
        JointPose { place: place + poses[0].axis().as_dvec3() * (way * first.max(second)), frame }
    }

    /// How far along a ray it is hit, if that is within a limit.
    pub(crate) fn distance_along(
        &self,
        origin: DVec3,
        direction: DVec3,
        limit: f64,
        blocks: &mut Reader,
    ) -> Option<f64> {
        let (centre, radius) = self.rough_bounds();
        let nearest = origin + direction * (centre - origin).dot(direction).clamp(0.0, limit);
        if nearest.distance_squared(centre) > squared(radius) {
            return None;
        }
        self.shape_at(1.0, blocks).distance_along(PointingRay { origin, direction }).filter(|&at| at < limit)
    }
}

/// A slider's rail is fixed to its second end, and reaches to its stops.
fn rail([carriage, base]: [JointPose; 2], travel: Option<f32>) -> [DVec3; 2] {
    let axis = base.axis().as_dvec3();
    let slid = (carriage.place - base.place).dot(axis);
    let open = [slid.min(0.0) - RAIL_OVERHANG, slid.max(0.0) + RAIL_OVERHANG];
    let stops = travel.map(|travel| f64::from(travel) + STOUT).map(|reach| [-reach, reach]);
    stops.unwrap_or(open).map(|along| base.place + axis * along)
}

impl JointShape {
    /// The middle of what is seen of it.
    pub fn middle(&self) -> DVec3 {
        match *self {
            Self::Rope(line) => line.at(0.5),
            Self::Spring([from, to], _) => from.midpoint(to),
            Self::Hinge([back, front]) => back.place.midpoint(front.place),
            Self::Ball([pose, _])
            | Self::Slider { carriage: pose, .. }
            | Self::Weld(pose)
            | Self::Balloon { middle: pose, .. }
            | Self::Thruster(pose)
            | Self::Wheel { hub: pose, .. }
            | Self::Seat(pose) => pose.place,
        }
    }

    fn distance_along(&self, ray: PointingRay) -> Option<f64> {
        let nearest = |hits: [Option<f64>; 2]| hits.into_iter().flatten().reduce(f64::min);
        match *self {
            Self::Rope(line) => {
                let corner = |nth: u32| line.at(f64::from(nth) / f64::from(ROPE_PIECES));
                (0..ROPE_PIECES)
                    .filter_map(|nth| ray.to_rod([corner(nth), corner(nth + 1)], THIN))
                    .reduce(f64::min)
            }
            Self::Spring(ends, _) => ray.to_rod(ends, (THIN + STOUT) / 2.0),
            Self::Ball([pose, _]) | Self::Weld(pose) => ray.to_ball(pose.place, STOUT),
            Self::Hinge(heads) => nearest(heads.map(|head| ray.to_ball(head.place, STOUT))),
            Self::Slider { rail, carriage } => {
                nearest([ray.to_rod(rail, THIN), ray.to_ball(carriage.place, STOUT)])
            }
            Self::Balloon { middle, .. } => ray.to_ball(middle.place, BALLOON_RADIUS),
            Self::Thruster(pose) => ray.to_ball(pose.place - pose.axis().as_dvec3() * 0.3, 0.36),
            Self::Wheel { hub, radius, .. } => ray.to_disc(hub, radius.into()),
            Self::Seat(pose) => ray.to_ball(pose.place + pose.up().as_dvec3() * 0.35, 0.58),
        }
    }
}

/// A ray with a unit direction. It does not hit what it starts in.
#[derive(Clone, Copy)]
struct PointingRay {
    origin: DVec3,
    direction: DVec3,
}

impl PointingRay {
    fn to_ball(self, centre: DVec3, radius: f64) -> Option<f64> {
        let offset = centre - self.origin;
        let miss = offset.reject_from_normalized(self.direction);
        let half_chord = (squared(radius) - miss.length_squared()).sqrt();
        Some(offset.dot(self.direction) - half_chord).filter(|&distance| distance >= 0.0)
    }

    /// A rod is hit as the ball round its point that is nearest to the ray.
    fn to_rod(self, [from, to]: [DVec3; 2], radius: f64) -> Option<f64> {
        let [start, run] =
            [from - self.origin, to - from].map(|it| it.reject_from_normalized(self.direction));
        let along = -start.dot(run) / run.length_squared().max(1e-12);
        self.to_ball(from.lerp(to, along.clamp(0.0, 1.0)), radius)
    }

    /// A wheel is hit as a ball that is squeezed along its axle.
    fn to_disc(self, hub: JointPose, radius: f64) -> Option<f64> {
        let axle = hub.axis().as_dvec3();
        let widened = |way: DVec3| way + axle * (way.dot(axle) * f64::from(1.5 / WHEEL_WIDTH - 1.0));
        let (direction, stretch) = widened(self.direction).normalize_and_length();
        Some(
            Self { origin: widened(self.origin - hub.place), direction }.to_ball(DVec3::ZERO, radius)?
                / stretch,
        )
    }
}
