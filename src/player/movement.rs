//! The two movement tables, and the numbers they share.

use serde::{Deserialize, Serialize};

use crate::math::ticks;

/// The top speed of a fall, in m/s.
pub(super) const FASTEST_FALL: f64 = 78.4;
/// The usual speed in flight, in m/s.
pub(crate) const FLY: f64 = 10.9;
/// The speed of a sprint in flight, in m/s.
pub(super) const FLY_SPRINT: f64 = 21.6;
/// The acceleration in flight, in m/s². A sprint starts and stops within a quarter of a second.
pub(super) const FLY_ACCELERATION: f64 = 90.0;

/// A way of moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Movement {
    /// The player has Minecraft's pace, jumps 1.25 m, steps up 0.6 m, and can steer in the air.
    #[default]
    Standard,
    /// The player is fast and floaty, jumps 5.1 m under Earth's gravity, and cannot steer in the air.
    Classic,
}

/// The numbers of one [`Movement`].
#[derive(Debug)]
pub(crate) struct MovementTable {
    /// The speeds of the three gaits, in m/s.
    pub walk: f64,
    pub sprint: f64,
    pub sneak: f64,
    /// The acceleration on the ground, in m/s².
    pub acceleration: f64,
    /// The control in the air. With none, the take-off's horizontal velocity holds until landing.
    pub steering: Option<Steering>,
    /// The acceleration of a fall, in m/s².
    pub gravity: f64,
    /// The upward speed at the start of a jump, in m/s.
    pub launch: f64,
    /// The measures of the box, in metres.
    pub width: f64,
    pub height: f64,
    pub eye_height: f64,
    /// The highest step that the player walks up or down without leaving the ground, in metres.
    pub step: f64,
    /// How far the player can look up or down, in degrees.
    pub pitch_limit: f64,
    /// A jump may come this many ticks after leaving an edge, or before landing.
    pub forgiveness: u32,
}

/// The player's control in the air.
#[derive(Debug)]
pub(crate) struct Steering {
    /// The acceleration while a direction is held, in m/s².
    pub acceleration: f64,
    /// The deceleration while none is, in m/s². It is gentler, so that a leap carries.
    pub drag: f64,
}

const STANDARD: MovementTable = MovementTable {
    walk: 4.317,
    sprint: 5.612,
    sneak: 1.295,
    acceleration: 45.0,
    steering: Some(Steering { acceleration: 24.0, drag: 8.0 }),
    gravity: 32.0,
    // This is √(2 × 32 × 1.25), which puts the apex at 1.25 m.
    launch: 8.944_271_909_999_16,
    width: 0.6,
    height: 1.8,
    eye_height: 1.62,
    step: 0.6,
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
    // This is just enough to walk onto a carpet.
    step: 0.07,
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
