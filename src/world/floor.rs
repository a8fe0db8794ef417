//! Finds the floor under a point.

use glam::{DVec3, IVec3, Vec3Swizzles};

use super::{Hull, PlacedPart, Reader, WORLD};
use crate::math::{Aabb, BlockPos};

impl Reader<'_> {
    /// The highest top of a part in a point's column that is at or below the point. Empty chunks are skipped whole.
    pub fn floor_height(&mut self, point: DVec3, hull: Hull) -> Option<f64> {
        let is_floor = |part: &PlacedPart| {
            let Aabb { min, max } = part.bounds();
            let is_in_column = point.xz().cmpge(min.xz()).all() && point.xz().cmplt(max.xz()).all();
            is_in_column && part.top_at(point) <= point.y + Aabb::FLUSH
        };
        let mut at = BlockPos::containing(point);
        at.0.y = at.0.y.min(WORLD.max().0.y);
        while WORLD.contains(at) {
            let chunk = self.chunk(at.chunk());
            let is_empty = chunk.uniform().is_some_and(|block| !block.is_solid());
            if chunk.get(at.local()).is_solid() && self.placed_parts(at, hull).any(|part| is_floor(&part)) {
                // A fence in the cell below may reach higher still.
                let cells = hull.cells_reaching(at.into()).iter();
                let floors = cells.flat_map(|cell| self.placed_parts(cell, hull)).filter(is_floor);
                return floors.map(|floor| floor.top_at(point)).reduce(f64::max);
            }
            at = at.offset(IVec3::NEG_Y * if is_empty { at.local().y + 1 } else { 1 });
        }
        None
    }
}
