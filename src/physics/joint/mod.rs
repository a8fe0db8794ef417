//! A joint ties two bodies together, or one to the world. An attachment, such as a wheel, is a joint with one end. All
//! the bodies that joints reach are a *contraption*, and sleep and park as one.
//!
//! This is what is kept of joints between ticks. [`solver::joints`](super::solver::joints) makes them act.

pub mod exemptions;
pub mod list;
pub mod mount;
pub mod settings;

use std::num::NonZeroU32;

use glam::{DVec3, Mat3A, Quat, Vec2, Vec3A};
use serde::{Deserialize, Serialize};

use super::body::BodyId;
use super::solver::joints::wheel::RIDE_DROP;
use crate::math::unit_quat;
use settings::{JointKind, JointSetting, JointSettings};

/// A joint is at most this many rows of constraint. A slider has five, its motor and its stop.
pub const MOST_ROWS: usize = 7;

/// Names one joint or attachment. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(NonZeroU32);

impl JointId {
    pub(crate) const FIRST: Self = Self(NonZeroU32::MIN);

    /// The id that has this number in reports. It is `None` if no joint could have that number.
    pub fn new(number: u64) -> Option<Self> {
        NonZeroU32::new(number.try_into().ok()?).map(Self)
    }

    /// The joint's number in reports.
    pub fn number(self) -> u64 {
        self.0.get().into()
    }
}

/// World files hold a joint, and the types in it, by these field names.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub id: JointId,
    /// A rope and a spring always have their length.
    pub settings: JointSettings,
    /// The second end of an attachment is on no body, and means nothing.
    pub ends: [JointEnd; 2],
    #[serde(default)]
    pub state: JointState,
}

/// Where a joint is on one of its two sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointEnd {
    /// It is `None` for the world.
    pub body: Option<BodyId>,
    /// It is measured from the body's centre of mass, in its rest pose. So it holds whether the body is rigid or soft.
    pub spot: DVec3,
    /// Turns the joint's own axes into those of the rest pose. The joint's X is the axis of a hinge, a slider or a wheel,
    /// the push of a thruster, and the right hand of a seat. Its Y is up.
    pub frame: Quat,
}

/// Where one end of a joint is in the world, and how its axes are turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    pub place: DVec3,
    pub frame: Quat,
}

/// What a joint did in its last tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct JointState {
    /// The impulse of each row in one substep, which warm-starts the next tick.
    pub impulses: [f32; MOST_ROWS],
    /// The upward impulse on the first end in one substep.
    pub lift: f32,
    /// The share of its strength that a motor, a balloon, a thruster or a wheel was using.
    pub effort: f32,
    /// It goes from 0 to 1 while the joint cannot be satisfied. The joint then pulls gently, and calms its contraption.
    pub strain: f32,
    /// How fast a hinge or a wheel was turning, or a slider or a spring was moving.
    pub rate: f32,
    /// How far a wheel has rolled, and how far it is steered to the right, in radians.
    pub roll: f32,
    pub steer: f32,
    /// How far a seat has turned a wheel's axle to the right, in radians.
    pub skew: f32,
    /// How far a wheel's hub hangs below its mount, in metres.
    pub drop: f32,
}

/// What the player in a seat is asking for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DriverInput {
    pub seat: JointId,
    /// It is to the right and forward, and each part is from −1 to 1.
    pub way: Vec2,
    pub is_boosting: bool,
    /// Jump brakes wheels, and fires the thrusters that push upwards.
    pub is_jumping: bool,
}

impl Joint {
    pub fn kind(&self) -> JointKind {
        self.settings.kind()
    }

    /// The one or two bodies that it is on.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + use<> {
        self.ends.map(|end| end.body).into_iter().flatten()
    }

    /// Whether it ties a body to the world.
    pub fn is_anchor(&self) -> bool {
        !self.kind().is_attachment() && self.bodies().count() == 1
    }

    /// Whether it has anything to do. One whose ends have come to be on the same thing has not.
    pub fn is_sound(&self) -> bool {
        let [a, b] = self.ends.map(|end| end.body);
        a != b && !(self.kind().is_attachment() && b.is_some())
    }

    /// By how much its ends break its rule, in metres.
    pub fn error(&self, [a, b]: [JointPose; 2]) -> f64 {
        let (gap, length) = (a.place - b.place, self.settings.get(JointSetting::Length));
        let excess = |distance: f64| length.map_or(0.0, |length| (distance - f64::from(length)).max(0.0));
        match self.kind() {
            JointKind::Rope => excess(gap.length()),
            JointKind::Ball | JointKind::Hinge | JointKind::Weld => gap.length(),
            JointKind::Slider => {
                let axis = b.axis().as_dvec3();
                gap.reject_from(axis).length().max(excess(gap.dot(axis).abs()))
            }
            _ => 0.0,
        }
    }
}

impl JointState {
    /// The state of a joint that has had no tick yet.
    pub fn new(settings: &JointSettings) -> Self {
        Self { drop: RIDE_DROP * settings.radius(), ..Self::default() }
    }
}

impl JointPose {
    /// The pose whose X is along a unit vector, and whose Y is as near to up as it can be.
    pub fn along(place: DVec3, axis: Vec3A) -> Self {
        let up = Vec3A::Y.reject_from_normalized(axis).normalize_or(Vec3A::Z);
        let axes = Mat3A::from_cols(axis, up, axis.cross(up));
        Self { place, frame: unit_quat(Quat::from_mat3a(&axes)) }
    }

    pub fn axis(self) -> Vec3A {
        self.frame * Vec3A::X
    }

    pub fn up(self) -> Vec3A {
        self.frame * Vec3A::Y
    }

    /// The way that a seat faces.
    pub fn forward(self) -> Vec3A {
        self.frame * Vec3A::NEG_Z
    }
}

impl DriverInput {
    pub fn is_idle(self) -> bool {
        self.way == Vec2::ZERO && !self.is_jumping
    }
}
