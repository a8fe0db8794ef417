//! Finds the way out for a box that is inside blocks.

use glam::DVec3;

use super::sweep::slice;
use super::{Block, Hull, PlacedPart, Reader, WORLD};
use crate::math::Aabb;

/// A way out along several axes at once is looked for up to this many blocks along each.
const NEARBY: i32 = 2;

impl Reader<'_> {
    /// The shortest move that takes a box clear of all blocks, or zero if it is clear already. Up wins a tie, and no
    /// way leads out through the bottom or the sides of the world.
    ///
    /// Shaped blocks make walls so thin that the shortest way may lead through one. Near them, a way that crosses only
    /// what the box is inside already comes first.
    pub fn way_out(&mut self, bounds: Aabb, hull: Hull) -> DVec3 {
        self.way_out_by(bounds, hull, bounds, |part| part.overlaps(bounds))
    }

    /// Like [`Self::way_out`], for a box that only encloses a body. A way crosses the parts that the body's `core`
    /// meets on it, and `is_in` says whether the body is inside a part already.
    pub fn way_out_by(
        &mut self,
        bounds: Aabb,
        hull: Hull,
        core: Aabb,
        is_in: impl Fn(PlacedPart) -> bool,
    ) -> DVec3 {
        if !self.overlaps(bounds, hull) {
            return DVec3::ZERO;
        }
        let is_among_shapes = self.any(bounds.blocks().grown(1), Block::is_shaped);
        let open_way = is_among_shapes.then(|| self.open_way_out(bounds, hull, core, is_in)).flatten();
        // There is always a way up, since the world has a top.
        open_way.or_else(|| self.shortest_way(bounds, hull, |_, _| true)).unwrap_or_default()
    }

    /// Like [`Self::way_out_by`], but there is none if every way crosses something new.
    pub fn open_way_out(
        &mut self,
        bounds: Aabb,
        hull: Hull,
        core: Aabb,
        is_in: impl Fn(PlacedPart) -> bool,
    ) -> Option<DVec3> {
        if !self.overlaps(bounds, hull) {
            return Some(DVec3::ZERO);
        }
        self.shortest_way(bounds, hull, |blocks, way| blocks.parts_in(core.swept(way), hull).all(&is_in))
    }

    fn shortest_way(
        &mut self,
        bounds: Aabb,
        hull: Hull,
        is_allowed: impl Fn(&mut Self, DVec3) -> bool,
    ) -> Option<DVec3> {
        let (mut best, mut limit) = (None, f64::INFINITY);
        let mut farthest = f64::INFINITY;
        for (axis, sign) in [(1, 1.0), (0, 1.0), (0, -1.0), (2, 1.0), (2, -1.0), (1, -1.0)] {
            let Some(distance) = self.slide_out(bounds, hull, axis, sign, limit.min(farthest)) else {
                continue;
            };
            let way = DVec3::AXES[axis] * (distance * sign);
            if is_in_world(bounds.moved(way)) && is_allowed(self, way) {
                (best, limit) = (Some(way), distance - Aabb::FLUSH);
            }
            // Under ground, a level way may have no end. One that is far longer than the way up is never wanted.
            farthest = farthest.min(distance + (bounds.max - bounds.min).max_element() + f64::from(NEARBY));
        }

        // In the corner of a room the short way out is along two or three axes at once.
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.flush_moves(bounds, hull, axis));
        for &y in &ys {
            for way in xs.iter().flat_map(|&x| zs.iter().map(move |&z| DVec3::new(x, y, z))) {
                let there = bounds.moved(way);
                if way.length() < limit
                    && is_in_world(there)
                    && !self.overlaps(there, hull)
                    && is_allowed(self, way)
                {
                    (best, limit) = (Some(way), way.length() - Aabb::FLUSH);
                }
            }
        }
        best
    }

    /// The distance to the first clear place along an axis in the direction of `sign`, if that is less than `limit`.
    pub fn slide_out(&mut self, bounds: Aabb, hull: Hull, axis: usize, sign: f64, limit: f64) -> Option<f64> {
        let mut distance = 0.0;
        while distance < limit {
            let inside = self.parts_in(bounds.moved(DVec3::AXES[axis] * (distance * sign)), hull);
            let exits = inside.filter_map(|part| Some(part.passage(bounds, axis, sign)?[1]));
            match exits.reduce(f64::max) {
                Some(exit) => distance = exit.max(distance + Aabb::FLUSH),
                None => return Some(distance),
            }
        }
        None
    }

    /// The short moves along an axis that bring a box flush with a plane of the grid, or with a part that it is in.
    fn flush_moves(&mut self, bounds: Aabb, hull: Hull, axis: usize) -> Vec<f64> {
        let (low, high) = (bounds.blocks().min().0[axis], bounds.blocks().max().0[axis]);
        let to_grid = |blocks: i32| {
            [f64::from(low + 1 + blocks) - bounds.min[axis], f64::from(high - blocks) - bounds.max[axis]]
        };
        let mut moves: Vec<f64> = (0..NEARBY).flat_map(to_grid).chain([0.0]).collect();
        let inside = self.shaped_parts_near(bounds.blocks(), hull).filter(|part| part.overlaps(bounds));
        for step in inside.filter_map(|part| part.passage(bounds, axis, 1.0)).flatten() {
            if step.abs() < 1.0 && !moves.contains(&step) {
                moves.push(step);
            }
        }
        moves
    }
}

/// Whether a box is in or above the world.
fn is_in_world(bounds: Aabb) -> bool {
    let blocks = bounds.blocks();
    slice(blocks, 1, blocks.min().0.y.min(0)).intersection(WORLD).is_some()
}
