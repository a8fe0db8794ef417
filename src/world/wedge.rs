//! The shape of a ramp: the half of its cell under a slope of 45°.

use glam::{DVec3, IVec3, Vec2, Vec3A};

use super::{Block, Reader};
use crate::math::{Aabb, BlockBox, BlockPos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wedge {
    pub cell: BlockPos,
    pub downhill: IVec3,
}

impl Wedge {
    #[inline]
    pub fn of(cell: BlockPos, block: Block) -> Option<Self> {
        block.is_ramp().then(|| Self { cell, downhill: block.facing().unwrap_or_default() })
    }

    /// Out of the slope. Its length is √2.
    pub fn normal(self) -> DVec3 {
        (self.downhill + IVec3::Y).as_dvec3()
    }

    /// How far a point is straight above the slope's plane.
    pub fn height_of(self, point: DVec3) -> f64 {
        (point - self.cell.bounds().centre()).dot(self.normal())
    }

    /// The height of the slope's plane in a point's column.
    pub fn top_at(self, point: DVec3) -> f64 {
        -self.height_of(point.with_y(0.0))
    }

    /// The least [`Self::height_of`] in a box.
    pub fn clearance(self, bounds: Aabb) -> f64 {
        self.height_of(DVec3::select(self.normal().cmpgt(DVec3::ZERO), bounds.min, bounds.max))
    }

    pub fn overlaps(self, bounds: Aabb) -> bool {
        self.cell.bounds().overlaps(bounds) && self.clearance(bounds) < -Aabb::FLUSH
    }

    /// How far a box can go along an axis, forwards or backwards by `sign`, before it is flush with this; none if it
    /// passes by or is in it already.
    pub fn stop(self, bounds: Aabb, axis: usize, sign: f64) -> Option<f64> {
        let (cell, clearance) = (self.cell.bounds(), self.clearance(bounds));
        let [ahead, behind] =
            [cell.min[axis] - bounds.max[axis], cell.max[axis] - bounds.min[axis]].map(|gap| gap * sign);
        let (mut enters, mut leaves) = (ahead.min(behind), ahead.max(behind));
        match self.normal()[axis] * sign {
            0.0 if clearance > -Aabb::FLUSH => return None,
            0.0 => {}
            ..0.0 => enters = enters.max(clearance),
            _ => leaves = leaves.min(-clearance),
        }
        (enters > -Aabb::FLUSH && enters < leaves - Aabb::FLUSH).then_some(if enters < Aabb::FLUSH {
            0.0
        } else {
            enters
        })
    }

    /// Its point that is nearest to another. Both are from the middle of the cell.
    pub fn nearest(self, point: Vec3A) -> Vec3A {
        let downhill = self.downhill.as_vec3a();
        let profile = Vec2::new(point.dot(downhill), point.y);
        let mut nearest = profile.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        if nearest.element_sum() > 0.0 {
            nearest = Vec2::new(1.0, -1.0) * ((profile.x - profile.y) / 2.0).clamp(-0.5, 0.5);
        }
        let across = (point.with_y(0.0) - downhill * profile.x).clamp(Vec3A::splat(-0.5), Vec3A::splat(0.5));
        (across + downhill * nearest.x).with_y(nearest.y)
    }
}

impl Reader<'_> {
    /// The ramps in a region.
    pub fn wedges(&mut self, region: BlockBox) -> impl Iterator<Item = Wedge> {
        region.iter().filter_map(|cell| Wedge::of(cell, self.block(cell)))
    }

    /// Whether a box shares any space with a solid block.
    pub fn overlaps(&mut self, bounds: Aabb) -> bool {
        let region = bounds.blocks();
        self.any_solid(region)
            && (self.any(region, Block::is_cube) || self.wedges(region).any(|wedge| wedge.overlaps(bounds)))
    }
}
