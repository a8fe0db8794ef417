//! What a block does to whatever touches it or passes by: to the player and to toys alike.

use glam::{DVec3, IVec3};

use super::{Block, Reader};
use crate::math::{BlockBox, BlockPos, ChunkPos};

/// A fan blows this many blocks far.
pub(crate) const WIND_REACH: i32 = 8;
/// An updraught draws things to its middle, by this many times their weight for each metre.
const CENTRING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    /// Coulomb's coefficient.
    pub friction: f32,
    /// Whatever touches its top is thrown up this high, m.
    pub launch: f32,
    /// Its top runs the way that it faces, m/s.
    pub belt: f32,
    /// It blows the way that it faces, at first with this many times a thing's weight.
    pub wind: f32,
    /// Passing over it starts or stops the clock.
    pub line: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Start,
    Finish,
}

pub(crate) const PLAIN: Material = Material { friction: 0.5, launch: 0.0, belt: 0.0, wind: 0.0, line: None };
pub(super) const SLIPPERY: Material = Material { friction: 0.03, ..PLAIN };
pub(super) const SPRINGY: Material = Material { launch: 4.0, ..PLAIN };
pub(super) const RUNNING: Material = Material { friction: 0.9, belt: 2.5, ..PLAIN };
pub(super) const BLOWING: Material = Material { wind: 2.0, ..PLAIN };
pub(super) const STARTING: Material = Material { line: Some(Line::Start), ..PLAIN };
pub(super) const FINISHING: Material = Material { line: Some(Line::Finish), ..PLAIN };

impl Block {
    /// Whether it is water or acts.
    #[inline]
    pub(crate) fn is_lively(self) -> bool {
        self == Self::WATER || self.acts()
    }

    /// Of its top, m/s.
    pub(crate) fn surface_velocity(self) -> DVec3 {
        self.facing().unwrap_or_default().as_dvec3() * f64::from(self.material().belt)
    }
}

impl Reader<'_> {
    /// A quick look, which is true only if no water and no block that acts is within a fan's reach of a cell.
    pub fn is_dull_round(&mut self, cell: BlockPos) -> bool {
        let [low, high] =
            [-WIND_REACH, WIND_REACH].map(|way| BlockPos(cell.offset(IVec3::splat(way)).chunk().0));
        BlockBox::new(low, high).iter().all(|BlockPos(pos)| !self.chunk(ChunkPos(pos)).is_lively())
    }

    /// The push of all the fans that blow at a point, in times the weight of what is there. It fades with distance.
    pub fn wind(&mut self, point: DVec3) -> DVec3 {
        let (cell, mut wind) = (BlockPos::containing(point), DVec3::ZERO);
        for way in IVec3::AXES.into_iter().flat_map(|way| [way, -way]) {
            let mut behind =
                (1..=WIND_REACH).map(|steps| cell.offset(way * -steps)).map(|pos| (pos, self.block(pos)));
            if let Some((pos, fan)) = behind.find(|(_, block)| block.is_solid())
                && fan.material().wind > 0.0
                && fan.facing() == Some(way)
            {
                let (offset, way) = (point - pos.bounds().centre(), way.as_dvec3());
                let left = 1.0 - (offset.dot(way) - 0.5) / f64::from(WIND_REACH);
                wind += way * f64::from(fan.material().wind) * left.max(0.01)
                    - offset.with_y(0.0) * CENTRING * way.y.max(0.0);
            }
        }
        wind
    }
}
