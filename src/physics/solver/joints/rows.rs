//! Turns a joint into rows of constraint. They are laid afresh in each substep, since a taut chain would shake itself apart
//! on arms that stayed as they were for a whole tick.

use glam::{Mat3A, Quat, Vec2, Vec3A};

use super::contraption::Contraption;
use super::part::{JointPart, PatchStrength};
use super::spatial::Spatial;
use super::tree::JointRow;
use crate::physics::joint::Joint;
use crate::physics::joint::settings::{JointKind, JointSetting};
use crate::physics::tuning::{GRAVITY, SUBSTEP, TINY};

/// A joint closes this share of its error in each substep. If it is higher, a whipped chain gains energy. If it is lower, that
/// chain stretches.
const ERROR_SHARE: f32 = 0.5;
/// It closes no error faster than this, in m/s or rad/s. That is also how fast a rope is wound in.
const MENDING_SPEED: f32 = 4.0;
/// Under full strain it is this many times slower, and so pulls that much less hard.
const STRAINED: f32 = 16.0;
/// A joint gives way as much as a free mass would that is this many times its contraption's. So it sags by a tenth of a
/// millimetre under that weight, and its force is bounded where it cannot be satisfied.
const FIRMNESS: f32 = 5.0;
/// A spring that is given no stiffness sags by this much under the weight that it bears, in metres.
const SPRING_SAG: f32 = 0.3;
const SPRING_DAMPING: f32 = 0.2;
/// A motor that is given no strength can lift its whole contraption this many times over.
const MOTOR_STRENGTH: f32 = 3.0;
/// No motor, balloon or thruster is stronger than this many times that weight, which leaves joints the upper hand.
pub const MOST_WEIGHTS: f32 = 100.0;
/// A rope that is this near to taut takes part in the first solve of a substep, in metres.
const NEARLY_TAUT: f32 = 0.002;

pub fn row_count(kind: JointKind) -> usize {
    match kind {
        JointKind::Rope | JointKind::Spring | JointKind::Ball => 3,
        JointKind::Hinge | JointKind::Weld => 6,
        JointKind::Slider => 7,
        JointKind::Balloon | JointKind::Thruster | JointKind::Wheel | JointKind::Seat => 0,
    }
}

/// A motor drives a joint's first end against its second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motor {
    pub speed: f32,
    /// Its greatest force or torque. A joint with no motor has 0.
    pub strength: f32,
}

/// A spring and a damper in the terms of a row. The spring is explicit, and so loses no energy, for as long as that is
/// stable. Beyond that it becomes implicit.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpringRow {
    /// The speed that it asks for with each metre of stretch.
    pub rate: f32,
    pub compliance: f32,
}

impl SpringRow {
    /// `give` is the change of speed for a unit of impulse, on this spring and on each of the others that act beside it.
    pub fn new(stiffness: f32, damping: f32, give: f32) -> Self {
        let implicit_share = (stiffness * SUBSTEP * SUBSTEP * give).min(1.0);
        let resistance = (damping + implicit_share * SUBSTEP * stiffness).max(TINY * TINY);
        Self { rate: stiffness / resistance, compliance: (SUBSTEP * resistance).recip() }
    }
}

/// What holds for one joint through a tick.
#[derive(Clone, Copy, Debug)]
pub struct JointLink {
    pub kind: JointKind,
    /// From the centre of the second part to that of the first, when the tick began. The world's centre is its end.
    offset: Vec3A,
    /// Each end's spot and axes in its part's own frame.
    spots: [Vec3A; 2],
    frames: [Quat; 2],
    length: f32,
    spring: SpringRow,
    /// The change in the speed of its ends for a unit of impulse, on it and on each other line of its parts.
    give: f32,
    mending_speed: f32,
    pub motor: Motor,
    /// The compliance of a row that pushes, and of one that twists.
    compliances: [f32; 2],
}

/// Where a part is in one substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct PartPose {
    pub moved: Vec3A,
    pub orientation: Quat,
}

impl JointLink {
    pub fn new(joint: &Joint, parts: [&JointPart; 2], whole: &Contraption, is_powered: bool) -> Self {
        let mounts = parts.map(|part| &part.mount);
        let centre =
            |side: usize| joint.ends[side].body.map_or(joint.ends[side].spot, |_| mounts[side].centre);
        let spot = |side: usize| {
            let end = &joint.ends[side];
            end.body.map_or(Vec3A::ZERO, |_| end.spot.as_vec3a() - mounts[side].rest_centre)
        };
        let (spots, setting) = ([spot(0), spot(1)], |setting| joint.settings.get(setting));
        let reach = whole.radius + spots[0].length().max(spots[1].length());
        let limits = |side: usize| {
            let of_patch = |it: PatchStrength| [it.pull_at(spots[side].length()), it.twist()];
            Vec2::from(parts[side].strength.map_or([f32::INFINITY; 2], of_patch))
        };
        let [pull, twist] = limits(0).min(limits(1)).to_array();
        let (lever, bearable) = if joint.kind() == JointKind::Hinge { (reach, twist) } else { (1.0, pull) };
        let lift = GRAVITY * whole.mass * lever;
        let motor = setting(JointSetting::Speed).filter(|_| is_powered).map(|speed| Motor {
            speed,
            strength: setting(JointSetting::Strength)
                .unwrap_or(MOTOR_STRENGTH * lift)
                .min(MOST_WEIGHTS * lift)
                .min(bearable / SUBSTEP),
        });
        let firm = (FIRMNESS * whole.mass).recip();
        let compliance = firm.max(MENDING_SPEED / pull);
        let slowing = 1.0 + joint.state.strain * (STRAINED * firm / compliance - 1.0).max(0.0);
        Self {
            kind: joint.kind(),
            offset: (centre(0) - centre(1)).as_vec3a(),
            spots,
            frames: joint.ends.map(|end| end.frame),
            length: setting(JointSetting::Length).unwrap_or(f32::MAX),
            spring: SpringRow::default(),
            give: 0.0,
            mending_speed: MENDING_SPEED / slowing,
            motor: motor.unwrap_or_default(),
            compliances: [compliance, (firm / (reach * reach)).max(MENDING_SPEED / twist)],
        }
    }

    /// Fits a rope or a spring to the reduced mass of its two bodies, and to how far its parts give.
    pub fn fit_line(&mut self, joint: &Joint, mass: f32, give: impl Fn(usize, Vec3A) -> f32) {
        let stiffness = joint.settings.get(JointSetting::Stiffness).unwrap_or(mass * GRAVITY / SPRING_SAG);
        let ratio = joint.settings.get(JointSetting::Damping).unwrap_or(SPRING_DAMPING);
        self.give = give(0, self.spots[0]) + give(1, self.spots[1]);
        self.spring = SpringRow::new(stiffness, 2.0 * ratio * (stiffness * mass).sqrt(), self.give);
    }

    pub fn has_bounds(&self) -> bool {
        matches!(self.kind, JointKind::Rope | JointKind::Slider) || self.motor.strength > 0.0
    }

    /// Whether its last row is a spring or a motor, which may do work.
    pub fn is_driven(&self) -> bool {
        self.kind == JointKind::Spring || self.motor.strength > 0.0
    }

    /// Whether its rows are giving way by more than they are closing its error.
    pub fn is_strained(&self, rows: &[JointRow]) -> bool {
        let passive =
            &rows[if self.kind.is_line() { 2 } else { 0 }..rows.len() - usize::from(self.is_driven())];
        passive.iter().any(|row| row.impulse.abs() * row.compliance > self.mending_speed / 2.0)
    }

    /// Lays its rows for parts that are in these poses. They keep their impulses. For each end it gives the pull times the
    /// arm, which is how stiffly that pull holds the part's turn.
    #[inline(always)]
    pub fn lay(&self, [a, b]: [&PartPose; 2], is_flipped: bool, rows: &mut [JointRow]) -> [f32; 2] {
        let tension = rows[rows.len() - 1].impulse;
        let mut arms = [a.orientation * self.spots[0], b.orientation * self.spots[1]];
        let gap = self.offset + (a.moved - b.moved) + (arms[0] - arms[1]);
        let mut out = RowWriter {
            rows: rows.iter_mut(),
            is_flipped,
            compliances: self.compliances,
            mending_speed: self.mending_speed,
            pull: 0.0,
        };
        let frames = || [a.orientation * self.frames[0], b.orientation * self.frames[1]];
        match self.kind {
            JointKind::Rope | JointKind::Spring => self.lay_line(gap, arms, tension, &mut out),
            JointKind::Hinge => {
                out.hold_point(gap, arms);
                self.lay_hinge(frames(), &mut out);
            }
            JointKind::Slider => {
                // The second part is pushed where the first one's end is, however far that has slid.
                arms[1] += gap;
                out.hold_turn(frames());
                self.lay_slider(gap, arms, Mat3A::from_quat(frames()[1]), &mut out);
            }
            JointKind::Weld => {
                out.hold_point(gap, arms);
                out.hold_turn(frames());
            }
            _ => out.hold_point(gap, arms),
        }
        let pull = out.pull.sqrt();
        arms.map(|arm| pull * arm.length())
    }

    /// A short line that is pulled hard would swing its ends to and fro faster than a substep can follow. So it has two
    /// more rows, which then damp that swing as the implicit method would.
    #[inline(always)]
    fn lay_line(&self, gap: Vec3A, arms: [Vec3A; 2], tension: f32, out: &mut RowWriter) {
        let (inwards, stretch) = (-gap.normalize_or(Vec3A::NEG_Y), gap.length() - self.length);
        let stiffness = tension.max(0.0) * SUBSTEP / gap.length().max(NEARLY_TAUT);
        let damping = stiffness * (2.0 * stiffness * self.give - 0.5).clamp(0.0, 1.0);
        let (x, y) = inwards.any_orthonormal_pair();
        for across in [x, y] {
            let row = out.push(across, arms, 0.0, if damping > 0.0 { JointRow::UNBOUNDED } else { [0.0; 2] });
            (row.impulse, row.compliance) =
                (0.0, if damping > 0.0 { damping.recip().max(row.compliance) } else { 0.0 });
        }
        if self.kind == JointKind::Rope {
            out.limit(inwards, arms, stretch);
        } else {
            let row = out.push(inwards, arms, stretch * self.spring.rate, JointRow::UNBOUNDED);
            row.compliance = row.compliance.max(self.spring.compliance);
        }
    }

    #[inline(always)]
    fn lay_hinge(&self, [ours, theirs]: [Quat; 2], out: &mut RowWriter) {
        let (axis, axes) = (ours * Vec3A::X, Mat3A::from_quat(theirs));
        let tilt = axes.x_axis.cross(axis);
        for about in [axes.y_axis, axes.z_axis] {
            out.twist(about, -out.mending(tilt.dot(about)), JointRow::UNBOUNDED);
        }
        out.twist(axes.x_axis, self.motor.speed, self.motor_bounds()).compliance *= TINY;
    }

    #[inline(always)]
    fn lay_slider(&self, gap: Vec3A, arms: [Vec3A; 2], axes: Mat3A, out: &mut RowWriter) {
        for along in [axes.y_axis, axes.z_axis] {
            out.push(along, arms, -out.mending(gap.dot(along)), JointRow::UNBOUNDED);
        }
        let slid = gap.dot(axes.x_axis);
        let (inwards, excess) = (axes.x_axis * -slid.signum(), (slid.abs() - self.length).max(-1.0));
        out.limit(inwards, arms, excess);
        out.push(axes.x_axis, arms, self.motor.speed, self.motor_bounds()).compliance *= TINY;
    }

    fn motor_bounds(&self) -> [f32; 2] {
        [-self.motor.strength * SUBSTEP, self.motor.strength * SUBSTEP]
    }
}

/// Fills a joint's rows, one after another.
struct RowWriter<'r> {
    rows: std::slice::IterMut<'r, JointRow>,
    is_flipped: bool,
    compliances: [f32; 2],
    mending_speed: f32,
    /// The sum of the squares of the impulses that push.
    pull: f32,
}

impl<'r> RowWriter<'r> {
    #[inline(always)]
    fn mending(&self, error: f32) -> f32 {
        (error * (ERROR_SHARE / SUBSTEP)).max(-self.mending_speed).min(self.mending_speed)
    }

    /// A row that only pulls inwards. While it is slack, it lets the ends part just fast enough to take up the slack.
    #[inline(always)]
    fn limit(&mut self, inwards: Vec3A, arms: [Vec3A; 2], excess: f32) {
        let target = if excess < 0.0 { excess / SUBSTEP } else { self.mending(excess) };
        self.push(inwards, arms, target, [0.0, f32::INFINITY]).is_bound &= excess < -NEARLY_TAUT;
    }

    #[inline(always)]
    fn hold_point(&mut self, gap: Vec3A, arms: [Vec3A; 2]) {
        let mending = (gap * (-ERROR_SHARE / SUBSTEP)).clamp_length_max(self.mending_speed);
        for (along, target) in Vec3A::AXES.into_iter().zip(mending.to_array()) {
            self.push(along, arms, target, JointRow::UNBOUNDED);
        }
    }

    #[inline(always)]
    fn hold_turn(&mut self, [ours, theirs]: [Quat; 2]) {
        let turn = ours * theirs.inverse();
        let error = Vec3A::from(turn.xyz()) * 2.0_f32.copysign(turn.w);
        for (about, error) in Vec3A::AXES.into_iter().zip(error.to_array()) {
            self.twist(about, -self.mending(error), JointRow::UNBOUNDED);
        }
    }

    #[inline(always)]
    fn push(&mut self, along: Vec3A, arms: [Vec3A; 2], target: f32, bounds: [f32; 2]) -> &'r mut JointRow {
        let jacobian = [Spatial::push(along, arms[0]), Spatial::push(-along, arms[1])];
        let row = self.add(jacobian, target, bounds, self.compliances[0]);
        self.pull += row.impulse * row.impulse;
        row
    }

    #[inline(always)]
    fn twist(&mut self, about: Vec3A, target: f32, bounds: [f32; 2]) -> &'r mut JointRow {
        self.add([Spatial::twist(about), Spatial::twist(-about)], target, bounds, self.compliances[1])
    }

    #[inline(always)]
    fn add(
        &mut self,
        [a, b]: [Spatial; 2],
        target: f32,
        bounds: [f32; 2],
        compliance: f32,
    ) -> &'r mut JointRow {
        let row = self.rows.next().expect("the plan has counted the joint's rows");
        row.jacobian = if self.is_flipped { [b, a] } else { [a, b] };
        (row.target, row.bounds, row.compliance) = (target, bounds, compliance);
        row.begin_substep();
        row
    }
}
