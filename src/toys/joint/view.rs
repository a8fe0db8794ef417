//! A read-only view of one joint in the world, and the shape that it is seen and pointed at by.

use std::fmt;

use glam::{DVec3, Quat, Vec3A};

use crate::math::{TICK, squared};
use crate::physics::{Joint, JointId, JointKind, JointPose, JointSetting, JointSettings, JointState};
use crate::toys::{ToyId, Toys};

/// A balloon has this radius, and its centre floats this far above its point, in metres.
pub(crate) const BALLOON_RADIUS: f64 = 0.55;
const BALLOON_HEIGHT: f64 = 2.0;
/// A wheel is this many of its radii wide.
pub(crate) const WHEEL_WIDTH: f32 = 0.6;
/// A rope is pointed at as this many straight pieces.
const ROPE_PIECES: u32 = 12;

/// One joint or attachment, as it is now.
#[derive(Clone, Copy)]
pub struct JointView<'g> {
    pub(super) joint: Joint,
    pub(super) toys: &'g Toys,
}

impl JointView<'_> {
    /// The joint's id, which no other joint in this world ever has.
    pub fn id(&self) -> JointId {
        self.joint.id
    }

    /// The kind of joint that it is.
    pub fn kind(&self) -> JointKind {
        self.joint.kind()
    }

    /// Its settings. A rope and a spring always have a length.
    pub fn settings(&self) -> JointSettings {
        self.joint.settings
    }

    /// The two things that it joins, of which `None` is the world. An attachment has only the first.
    pub fn toys(&self) -> [Option<ToyId>; 2] {
        self.joint.ends.map(|end| end.body.map(ToyId))
    }

    /// Where its two ends are. Those of an attachment are the same.
    pub fn points(&self) -> [DVec3; 2] {
        self.poses_at(1.0).map(|pose| pose.place)
    }

    /// By how much its ends break its rule, in metres. A spring and an attachment have no rule to break.
    pub fn error(&self) -> f64 {
        self.joint.error(self.poses_at(1.0))
    }

    pub(crate) fn joint(&self) -> Joint {
        self.joint
    }

    /// What it did in the last tick in which it was awake.
    pub(crate) fn state(&self) -> JointState {
        self.joint.state
    }

    pub(crate) fn is_asleep(&self) -> bool {
        self.toys().into_iter().flatten().all(|toy| self.toys.get(toy).is_none_or(|toy| toy.is_asleep()))
    }

    /// The poses of its two ends at a share of the way through the last tick.
    pub(crate) fn poses_at(&self, share: f32) -> [JointPose; 2] {
        let pose = |side: usize| {
            let end = &self.joint.ends[side];
            let Some(toy) = end.body.and_then(|body| self.toys.get(ToyId(body))) else {
                return end.pose(None, self.kind());
            };
            let now = end.pose(Some(toy.body), self.kind());
            if share == 1.0 {
                return now;
            }
            let back = toy.orientation_at(share) * toy.orientation_at(1.0).inverse();
            let place = toy.position_at(share) + back.as_dquat() * (now.place - toy.position());
            JointPose { place, frame: back * now.frame }
        };
        let first = pose(0);
        [first, if self.kind().is_attachment() { first } else { pose(1) }]
    }

    /// The middle of a wheel and how it is turned, or the middle of a balloon. For any other kind, it is the first end.
    pub(crate) fn body_at(&self, share: f32) -> JointPose {
        let ([mount, _], state) = (self.poses_at(share), self.joint.state);
        let toy = self.toys()[0].and_then(|toy| self.toys.get(toy));
        match (self.kind(), toy) {
            (JointKind::Wheel, Some(toy)) => {
                let straight = JointPose { frame: mount.frame * Quat::from_rotation_y(-state.skew), ..mount };
                let side = (mount.place - toy.position_at(share)).as_vec3a().dot(straight.axis());
                let outwards = straight.axis() * (side / 0.05).clamp(-1.0, 1.0) * WHEEL_WIDTH / 2.0;
                let hub = outwards * self.settings().radius() - mount.up() * state.drop;
                let roll =
                    state.roll + if toy.is_asleep() { 0.0 } else { state.rate * (share - 1.0) * TICK as f32 };
                let frame =
                    straight.frame * Quat::from_rotation_y(-state.steer) * Quat::from_rotation_x(-roll);
                JointPose { place: mount.place + hub.as_dvec3(), frame }
            }
            (JointKind::Balloon, Some(toy)) => {
                // It trails behind a toy that moves, and leans a little its own way so that a bunch fans out.
                let (sine, cosine) = libm::sincosf((self.id().number() % 1000) as f32 * 2.4);
                let lean =
                    Vec3A::new(sine, 0.0, cosine) * 0.2 - Vec3A::from(toy.velocity()).with_y(0.0) * 0.06;
                let up = (Vec3A::Y + lean.clamp_length_max(1.5)).normalize_or(Vec3A::Y);
                let frame = JointPose::along(mount.place, up.cross(Vec3A::Z).normalize_or(Vec3A::X)).frame;
                JointPose { place: mount.place + up.as_dvec3() * BALLOON_HEIGHT, frame }
            }
            _ => mount,
        }
    }

    /// The point at a share of the way along a rope or a spring that has these ends. A slack rope hangs in a parabola of
    /// about its own length.
    pub(crate) fn point_along(&self, [from, to]: [DVec3; 2], along: f64) -> DVec3 {
        let length = self.settings().get(JointSetting::Length).filter(|_| self.kind() == JointKind::Rope);
        let (length, span) = (f64::from(length.unwrap_or(0.0)), from.distance(to));
        let slack = (length - span).max(0.0);
        let sag = (3.0 / 8.0 * span * slack + squared(slack / 2.0)).sqrt();
        from.lerp(to, along) - DVec3::Y * (4.0 * sag * along * (1.0 - along))
    }

    /// How far along a ray it is hit. It is a little larger than it is drawn, so that a thin rope can be pointed at.
    pub(crate) fn distance_along(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let ball = |centre: DVec3, radius: f64| {
            let half_chord = (squared(radius)
                - (centre - origin).reject_from_normalized(direction).length_squared())
            .sqrt();
            Some((centre - origin).dot(direction) - half_chord).filter(|&distance| distance >= 0.0)
        };
        let body = self.body_at(1.0);
        match self.kind() {
            JointKind::Rope | JointKind::Spring => {
                let ends = self.points();
                let corner = |nth: u32| self.point_along(ends, f64::from(nth) / f64::from(ROPE_PIECES));
                let piece = |nth: u32| {
                    let (from, way) = (corner(nth), corner(nth + 1) - corner(nth));
                    let [start, run] = [from - origin, way].map(|it| it.reject_from_normalized(direction));
                    ball(
                        from + way * (-start.dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0),
                        0.14,
                    )
                };
                (0..ROPE_PIECES).filter_map(piece).reduce(f64::min)
            }
            JointKind::Wheel => ball(body.place, 0.9 * f64::from(self.settings().radius())),
            JointKind::Balloon => ball(body.place, BALLOON_RADIUS),
            JointKind::Seat => ball(body.place + body.up().as_dvec3() * 0.3, 0.55),
            JointKind::Thruster => ball(body.place - body.axis().as_dvec3() * 0.25, 0.38),
            JointKind::Ball | JointKind::Hinge | JointKind::Slider | JointKind::Weld => {
                ball(body.place, 0.26)
            }
        }
    }
}

impl fmt::Debug for JointView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.joint.fmt(f)
    }
}
