//! The two movement tables, and the numbers they share.

use serde::{Deserialize, Serialize};

use crate::math::ticks;

/// Fastest fall, m/s.
pub(super) const FASTEST_FALL: f64 = 78.4;
/// Speeds in flight, m/s.
pub(crate) const FLY: f64 = 10.9;
pub(super) const FLY_SPRINT: f64 = 21.6;
/// Acceleration in flight, m/s²: a sprint starts and stops within a quarter of a second.
pub(super) const FLY_ACCELERATION: f64 = 90.0;

/// A way of moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Movement {
    /// Minecraft's pace: a jump of 1.25 m, with steering in the air.
    #[default]
    Standard,
    /// Fast and floaty: a jump of 5.1 m under Earth's gravity, committed at take-off.
    Classic,
}

/// The numbers of one [`Movement`].
#[derive(Debug)]
pub(crate) struct MovementTable {
    /// Speeds, m/s.
    pub walk: f64,
    pub sprint: f64,
    pub sneak: f64,
    /// On the ground, m/s².
    pub acceleration: f64,
    /// With none, the take-off's horizontal velocity holds until landing.
    pub steering: Option<Steering>,
    /// m/s².
    pub gravity: f64,
    /// Upward speed at the start of a jump, m/s.
    pub launch: f64,
    /// The box, m.
    pub width: f64,
    pub height: f64,
    pub eye_height: f64,
    /// Degrees either side of level.
    pub pitch_limit: f64,
    /// A jump may come this many ticks after leaving an edge, or before landing.
    pub forgiveness: u32,
}

/// Control in the air, m/s².
#[derive(Debug)]
pub(crate) struct Steering {
    /// While a direction is held.
    pub acceleration: f64,
    /// While none is: gentler, so that a leap carries.
    pub drag: f64,
}

const STANDARD: MovementTable = MovementTable {
    walk: 4.317,
    sprint: 5.612,
    sneak: 1.295,
    acceleration: 45.0,
    steering: Some(Steering { acceleration: 24.0, drag: 8.0 }),
    gravity: 32.0,
    // √(2 × 32 × 1.25): the apex is 1.25 m.
    launch: 8.944_271_909_999_16,
    width: 0.6,
    height: 1.8,
    eye_height: 1.62,
    pitch_limit: 89.9,
    forgiveness: ticks(0.1),
};

const CLASSIC: MovementTable = MovementTable {
    walk: 10.0,
    sprint: 10.0,
    sneak: 10.0,
    acceleration: f64::INFINITY,
    steering: None,
    gravity: 9.8,
    launch: 10.0,
    width: 1.0,
    height: 2.0,
    eye_height: 1.6,
    pitch_limit: 60.0,
    forgiveness: 0,
};

impl Movement {
    /// Every way of moving.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Standard, Self::Classic].into_iter()
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Classic => "classic",
        }
    }

    pub(crate) fn table(self) -> &'static MovementTable {
        match self {
            Self::Standard => &STANDARD,
            Self::Classic => &CLASSIC,
        }
    }
}
