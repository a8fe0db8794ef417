//! The six ways along the grid, named as the player sees them.

use glam::IVec3;

use crate::math::Look;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewWay {
    Left,
    Right,
    Away,
    Nearer,
    #[default]
    Up,
    Down,
}

impl ViewWay {
    pub const ALL: [Self; 6] = [Self::Left, Self::Right, Self::Away, Self::Nearer, Self::Up, Self::Down];

    /// One block's step this way, for a player who faces the compass direction that is nearest to their look.
    pub fn step(self, look: Look) -> IVec3 {
        let quarters = (look.yaw / 90.0).round();
        let away = Look { yaw: 90.0 * quarters, pitch: 0.0 }.forward().round().as_ivec3();
        match self {
            Self::Left => IVec3::Y.cross(away),
            Self::Right => away.cross(IVec3::Y),
            Self::Away => away,
            Self::Nearer => -away,
            Self::Up => IVec3::Y,
            Self::Down => IVec3::NEG_Y,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Away => "Away",
            Self::Nearer => "Nearer",
            Self::Up => "Up",
            Self::Down => "Down",
        }
    }
}
