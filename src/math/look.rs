//! A direction of view.

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};

/// Where the player looks, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// The compass direction: 0 is north and 90 is east.
    pub yaw: f64,
    /// The angle above the horizon.
    pub pitch: f64,
}

/// Wraps an angle into the range from −180 to 180.
#[cfg(feature = "client")]
pub(crate) fn wrapped_degrees(angle: f64) -> f64 {
    (angle + 180.0).rem_euclid(360.0) - 180.0
}

impl Look {
    /// The unit vector along the line of sight.
    pub fn direction(self) -> DVec3 {
        let (up, level) = libm::sincos(self.pitch.to_radians());
        self.forward() * level + DVec3::Y * up
    }

    /// The level unit vector straight ahead. It is exact along the four compass directions.
    pub(crate) fn forward(self) -> DVec3 {
        let exact = |part: f64| if part.abs() < 1e-15 { 0.0 } else { part };
        let (east, north) = libm::sincos(self.yaw.to_radians());
        DVec3::new(exact(east), 0.0, exact(-north))
    }

    /// The turn about Y that takes north to straight ahead. It makes a toy face whoever looks this way.
    pub(crate) fn heading(self) -> Quat {
        Quat::from_rotation_y(-self.yaw.to_radians() as f32)
    }

    /// The level unit vector to the right.
    pub(crate) fn right(self) -> DVec3 {
        self.forward().cross(DVec3::Y)
    }
}
