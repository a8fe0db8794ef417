//! What a block does to whatever touches it or passes by. It acts on the player and on toys alike.

use glam::DVec3;

use super::wind::WIND_REACH;
use super::{Block, BlockShape, Hull, Reader};
use crate::math::{BlockBox, BlockPos, ChunkPos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    /// The coefficient of Coulomb friction.
    pub friction: f32,
    /// Whatever touches its top is thrown up to this height, in metres.
    pub launch: f32,
    /// Its top runs the way that it faces, at its `speed`.
    pub is_belt: bool,
    /// It blows the way that it faces, with its `strength`.
    pub is_fan: bool,
    /// Passing over it starts or stops the race clock.
    pub line: Option<RaceLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RaceLine {
    Start,
    Finish,
}

pub(crate) const PLAIN: Material =
    Material { friction: 0.5, launch: 0.0, is_belt: false, is_fan: false, line: None };
pub(super) const SLIPPERY: Material = Material { friction: 0.03, ..PLAIN };
pub(super) const SPRINGY: Material = Material { launch: 4.0, ..PLAIN };
pub(super) const RUNNING: Material = Material { friction: 0.9, is_belt: true, ..PLAIN };
pub(super) const BLOWING: Material = Material { is_fan: true, ..PLAIN };
pub(super) const STARTING: Material = Material { line: Some(RaceLine::Start), ..PLAIN };
pub(super) const FINISHING: Material = Material { line: Some(RaceLine::Finish), ..PLAIN };

impl Block {
    /// Whether it is water or a block that acts.
    #[inline]
    pub(crate) fn is_lively(self) -> bool {
        self == Self::WATER || self.acts()
    }

    #[inline]
    pub(crate) fn is_sloped_belt(self) -> bool {
        self.shape() == BlockShape::Slope && self.material().is_belt
    }

    /// The unit normal of a belt's top.
    pub(crate) fn belt_normal(self) -> DVec3 {
        let slope = self.is_sloped_belt().then(|| self.parts(Hull::Toy, |_| Self::AIR)[0].slope).flatten();
        slope.map_or(DVec3::Y, |plane| plane.normal.as_dvec3().normalize())
    }

    /// The unit vector along which a belt runs forwards, where its surface has a normal. At an edge it follows the turn,
    /// as it would round a pulley.
    pub(crate) fn belt_tangent(self, normal: DVec3) -> DVec3 {
        let facing = self.facing().unwrap_or_default().as_dvec3();
        if self.is_sloped_belt() { DVec3::Y.cross(facing).cross(normal).normalize_or_zero() } else { facing }
    }

    /// The velocity of a belt where its surface has a normal, in metres a second.
    pub(crate) fn belt_velocity(self, normal: DVec3) -> DVec3 {
        self.belt_tangent(normal) * f64::from(self.output("speed"))
    }

    /// The velocity of its top, in metres a second. It is zero for all but belts.
    pub(crate) fn surface_velocity(self) -> DVec3 {
        self.belt_velocity(self.belt_normal())
    }
}

impl Reader<'_> {
    /// A quick test that is true only if there is no water and no block that acts within a fan's reach of a cell. It
    /// goes by whole chunks, so false proves nothing.
    pub fn is_dull_round(&mut self, cell: BlockPos) -> bool {
        !self.has_lively_chunk(BlockBox::from(cell).grown(WIND_REACH))
    }

    /// Whether any chunk that a region reaches has water or a block that acts.
    #[inline]
    pub fn has_lively_chunk(&mut self, region: BlockBox) -> bool {
        let [low, high] = [region.min(), region.max()].map(|end| BlockPos(end.chunk().0));
        BlockBox::new(low, high).iter().any(|BlockPos(pos)| self.chunk(ChunkPos(pos)).is_lively())
    }
}
