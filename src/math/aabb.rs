//! Axis-aligned boxes in continuous space.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{BlockBox, BlockPos};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Aabb {
    /// Faces that are nearer than this, in metres, are flush and do not overlap. It is about a thousand times the
    /// rounding error of a coordinate at the edge of the world, so a box slides over seams and fits an exact gap
    /// anywhere.
    pub(crate) const FLUSH: f64 = 1e-7;

    #[inline]
    pub(crate) fn around(centre: DVec3, half_size: f64) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// The smallest box that holds all the points.
    pub(crate) fn enclosing(points: impl IntoIterator<Item = DVec3>) -> Self {
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |all, point| all.union(Self::around(point, 0.0)))
    }

    /// The point in the middle.
    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Whether the boxes share any space. Boxes that only touch do not.
    pub fn overlaps(self, other: Self) -> bool {
        (self.min + Self::FLUSH).cmplt(other.max).all() && (other.min + Self::FLUSH).cmplt(self.max).all()
    }

    /// The blocks that the box overlaps.
    #[inline]
    pub fn blocks(self) -> BlockBox {
        BlockBox::new(
            BlockPos::containing(self.min + Self::FLUSH),
            BlockPos::containing(self.max - Self::FLUSH),
        )
    }

    #[inline]
    pub(crate) fn moved(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub(crate) fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The smallest box that holds this one both before and after a move.
    #[inline]
    pub(crate) fn swept(self, motion: DVec3) -> Self {
        self.union(self.moved(motion))
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub(crate) fn nearest(self, point: DVec3) -> DVec3 {
        point.max(self.min).min(self.max)
    }
}
