//! The box that bounds things within a tick, in `f32`.

use glam::{DVec3, Mat3A, Vec3A};

use crate::math::Aabb;

/// A box along the axes, relative to some nearby origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LocalBox {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl LocalBox {
    /// It overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub fn around(centre: Vec3A, half: Vec3A) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The box of no size at a point.
    #[inline]
    pub fn at(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub fn enclosing(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().map(Self::at).fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub fn of(bounds: Aabb, origin: DVec3) -> Self {
        Self { min: (bounds.min - origin).as_vec3a(), max: (bounds.max - origin).as_vec3a() }
    }

    #[inline]
    pub fn in_world(self, origin: DVec3) -> Aabb {
        Aabb { min: origin + self.min.as_dvec3(), max: origin + self.max.as_dvec3() }
    }

    #[inline]
    pub fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn moved(self, by: Vec3A) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn swept(self, motion: Vec3A) -> Self {
        self.union(self.moved(motion))
    }

    /// The box round this one after a rotation about the origin.
    #[inline]
    pub fn turned(self, rotation: &Mat3A) -> Self {
        Self::around(*rotation * self.centre(), rotation.abs() * self.half())
    }
}
