//! A convex part of a block's shape.

use arrayvec::ArrayVec;
use glam::{DVec3, IVec3};

use crate::math::{Aabb, BlockPos};

/// The parts of one block. They may touch, but they do not overlap.
pub(crate) type Parts = ArrayVec<Part, 10>;

/// A box, which a slope may cut. It is measured in sixteenths of a block from the lowest corner of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub min: IVec3,
    pub max: IVec3,
    /// Whatever is in front of this plane is cut away.
    pub slope: Option<SlopePlane>,
    pub finish: Finish,
}

/// What a part looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Finish {
    /// It has the block's own material.
    Plain,
    /// It has that material in a darker shade, so that a door stands out from a wall of the same.
    Trim,
    Iron,
    Flame,
    /// It has the colour of the block's channel, or is plain if there is none.
    Channel,
    /// It has that colour too, or else is iron.
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SlopePlane {
    /// It points out of the part. Its y is ±1 or ±2, and one of its x and z is ±1.
    pub normal: IVec3,
    /// The middle of the sloping face.
    pub middle: IVec3,
}

impl Part {
    /// The length of a block's edge, in the units of a part.
    pub const UNIT: i32 = 16;
    pub const CUBE: Self = Self::cuboid([0; 3], [Self::UNIT; 3]);

    pub const fn cuboid(min: [i32; 3], max: [i32; 3]) -> Self {
        Self { min: IVec3::from_array(min), max: IVec3::from_array(max), slope: None, finish: Finish::Plain }
    }

    pub(super) const fn finished(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    /// Converts a point of a part in a cell to the world's coordinates. The result is exact.
    #[inline]
    pub fn point_in(cell: BlockPos, point: IVec3) -> DVec3 {
        cell.0.as_dvec3() + point.as_dvec3() / f64::from(Self::UNIT)
    }

    /// Its box in the world, when it is in a cell.
    #[inline]
    pub fn bounds_in(self, cell: BlockPos) -> Aabb {
        Aabb { min: Self::point_in(cell, self.min), max: Self::point_in(cell, self.max) }
    }

    /// Turns a part that faces north so that it faces another level way.
    pub(super) fn facing(self, way: IVec3) -> Self {
        let right = way.cross(IVec3::Y);
        self.transformed(|at| right * at.x + IVec3::Y * at.y - way * at.z)
    }

    pub(super) fn upside_down(self) -> Self {
        self.transformed(|at| at.with_y(-at.y))
    }

    /// Its image under a turn or a mirror about the middle of its cell. `map` takes each direction to its image.
    pub(super) fn transformed(self, map: impl Fn(IVec3) -> IVec3) -> Self {
        let image = |point: IVec3| map(point - Self::UNIT / 2) + Self::UNIT / 2;
        let (a, b) = (image(self.min), image(self.max));
        let slope =
            self.slope.map(|plane| SlopePlane { normal: map(plane.normal), middle: image(plane.middle) });
        Self { min: a.min(b), max: a.max(b), slope, ..self }
    }

    /// The block that a part is of, if it is measured from the origin.
    pub fn block(self) -> BlockPos {
        BlockPos((self.min + self.max).div_euclid(IVec3::splat(2 * Self::UNIT)))
    }
}
