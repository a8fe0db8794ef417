//! Where a machine stands, and which way it faces.

use glam::{DVec3, IVec3, Mat3, Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize};

use crate::math::{BlockBox, BlockPos, Look};

/// One of the four compass directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    /// Towards −Z.
    North,
    /// Towards +X.
    East,
    /// Towards +Z.
    South,
    /// Towards −X.
    West,
}

impl Facing {
    const CLOCKWISE: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// Every direction, clockwise from north.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::CLOCKWISE.into_iter()
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    /// The direction that faces someone who looks this way.
    pub(crate) fn against(look: Look) -> Self {
        Self::CLOCKWISE[((look.yaw / 90.0).round() as usize + 2) % 4]
    }

    /// The yaw of someone who looks this way, in degrees.
    pub(crate) fn yaw(self) -> f64 {
        90.0 * f64::from(self as u8)
    }

    /// The offset of the next block in this direction.
    pub(crate) fn step(self) -> IVec3 {
        [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X][self as usize]
    }
}

/// A machine's place in the world.
///
/// Its own coordinates start at the inner corner at the back, on the left, and run to the right, up, and
/// towards the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stand {
    #[serde(deserialize_with = "read_corner")]
    pub(super) corner: BlockPos,
    pub(super) facing: Facing,
}

impl Stand {
    /// `corner` is the lowest block of air inside the machine, at the back on the left as seen from the front.
    pub fn new(corner: BlockPos, facing: Facing) -> Self {
        Self { corner: clamp_corner(corner), facing }
    }

    /// Converts a point from the machine's own coordinates to the world's.
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.corner.bounds().centre() + self.turned(local - 0.5)
    }

    /// Converts a point from the world's coordinates to the machine's own.
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        let [right, front] = self.axes().map(|axis| axis.as_dvec3());
        let offset = point - self.corner.bounds().centre();
        DVec3::new(offset.dot(right), offset.y, offset.dot(front)) + 0.5
    }

    /// Converts a direction from the machine's own coordinates to the world's.
    pub(crate) fn turned(&self, local: DVec3) -> DVec3 {
        let [right, front] = self.axes().map(|axis| axis.as_dvec3());
        right * local.x + DVec3::Y * local.y + front * local.z
    }

    /// The rotation from the machine's own axes to the world's.
    pub(crate) fn turn(&self) -> Quat {
        let [right, front] = self.axes().map(|axis| axis.as_vec3());
        Quat::from_mat3(&Mat3::from_cols(right, Vec3::Y, front))
    }

    /// The world's block at a place in the machine's own coordinates.
    pub(super) fn cell(&self, local: IVec3) -> BlockPos {
        let [right, front] = self.axes();
        self.corner.offset(right * local.x + IVec3::Y * local.y + front * local.z)
    }

    /// The world's blocks between two places in the machine's own coordinates.
    pub(super) fn cells(&self, from: [i32; 3], to: [i32; 3]) -> BlockBox {
        BlockBox::new(self.cell(from.into()), self.cell(to.into()))
    }

    /// The directions to the right as seen from the front, and towards the front.
    fn axes(&self) -> [IVec3; 2] {
        [IVec3::Y.cross(self.facing.step()), self.facing.step()]
    }
}

/// Keeps a corner well within `i32`, so that a machine far outside the world is refused and nothing overflows.
fn clamp_corner(corner: BlockPos) -> BlockPos {
    BlockPos(corner.0.clamp(IVec3::MIN / 2, IVec3::MAX / 2))
}

pub(super) fn read_corner<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BlockPos, D::Error> {
    BlockPos::deserialize(deserializer).map(clamp_corner)
}
