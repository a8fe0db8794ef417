//! Ray casts that step from cell to cell (Amanatides and Woo's traversal), and meet the parts of shaped blocks.

use glam::{DVec3, IVec3};

use super::{Block, Hull, PlacedPart, Reader, WORLD};
use crate::math::{Aabb, BlockPos};

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The block's place.
    pub pos: BlockPos,
    /// The block that was hit.
    pub block: Block,
    /// The outward normal of the face that the ray entered by. For a slope it is up, or down if that is upside down.
    pub normal: IVec3,
    /// The distance along the ray, in metres.
    pub distance: f64,
    /// The point of the surface that was hit.
    pub point: DVec3,
    /// The true normal of the surface, of any length.
    face: IVec3,
}

impl RayHit {
    /// The true normal of the surface, of unit length.
    pub fn outward(&self) -> DVec3 {
        self.face.as_dvec3().normalize()
    }
}

#[derive(Clone, Copy)]
struct BlockRay {
    origin: DVec3,
    /// This is a unit vector.
    direction: DVec3,
}

impl BlockRay {
    fn hit(self, pos: BlockPos, block: Block, distance: f64, face: IVec3) -> RayHit {
        let normal = if face.y == 0 { face } else { IVec3::Y * face.y.signum() };
        RayHit { pos, block, normal, distance, point: self.origin + self.direction * distance, face }
    }

    /// Where the ray enters a part, found by clipping it to each of the part's planes.
    fn enter(self, placed: PlacedPart) -> Option<RayHit> {
        let Aabb { min, max } = placed.bounds();
        // Each plane has a normal, and a distance by which the ray's origin is in front of it.
        let sides = (0..3).flat_map(|axis| {
            let (way, at) = (IVec3::AXES[axis], self.origin[axis]);
            [(way, at - max[axis]), (-way, min[axis] - at)]
        });
        let slope = placed.incline().map(|incline| (incline.normal.as_ivec3(), incline.lead(self.origin)));

        let (mut enters, mut leaves, mut face) = (f64::NEG_INFINITY, f64::INFINITY, IVec3::ZERO);
        for (normal, lead) in slope.into_iter().chain(sides) {
            match -normal.as_dvec3().dot(self.direction) {
                0.0 if lead > 0.0 => return None,
                0.0 => {}
                closing @ ..0.0 => leaves = leaves.min(lead / closing),
                closing if lead / closing > enters => (enters, face) = (lead / closing, normal),
                _ => {}
            }
        }
        (0.0..=leaves).contains(&enters).then(|| self.hit(placed.cell, placed.block, enters, face))
    }
}

impl Reader<'_> {
    /// Like [`Self::cast_ray_at`], for the hull that toys and cameras meet.
    pub fn cast_ray(
        &mut self,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        stops: impl Fn(Block) -> bool,
    ) -> Option<RayHit> {
        self.cast_ray_at(Hull::Toy, origin, direction, reach, stops)
    }

    /// Finds the first block that `stops` the ray. A shaped block is met by its parts, and any other by its whole cell.
    /// Whatever the ray starts inside does not count.
    pub fn cast_ray_at(
        &mut self,
        hull: Hull,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        stops: impl Fn(Block) -> bool,
    ) -> Option<RayHit> {
        debug_assert_ne!(hull, Hull::Walker, "a ray finds no part that leaves its cell");
        let direction = direction.try_normalize().filter(|_| origin.is_finite() && !reach.is_nan())?;
        let (ray, step) = (BlockRay { origin, direction }, direction.signum().as_ivec3());
        let mut pos = BlockPos::containing(origin);
        let mut block = self.block(pos);
        loop {
            if block.is_shaped() && stops(block) {
                let hits = self.placed_parts(pos, hull).filter_map(|part| ray.enter(part));
                if let Some(hit) = hits.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                    return (hit.distance <= reach).then_some(hit);
                }
            }
            let cell = pos.bounds();
            let ahead = DVec3::select(step.cmpgt(IVec3::ZERO), cell.max, cell.min);
            let exits =
                DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, (ahead - origin) / direction);
            let axis = exits.min_position();
            let last = if step[axis] > 0 { WORLD.max() } else { WORLD.min() }.0[axis];
            let leaves_world = last.saturating_sub(pos.0[axis]).signum() != step[axis];
            if exits[axis] > reach || leaves_world {
                return None;
            }
            pos.0[axis] += step[axis];
            block = self.block(pos);
            if stops(block) && !block.is_shaped() {
                return Some(ray.hit(pos, block, exits[axis], IVec3::AXES[axis] * -step[axis]));
            }
        }
    }
}
