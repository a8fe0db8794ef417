//! Boxes against the block grid: how far one can move, and how one gets out.

use glam::DVec3;

use super::{Block, Reader, WORLD};
use crate::math::{Aabb, BlockBox};

/// A way out that turns corners is looked for this far along each axis, in blocks.
const NEARBY: i32 = 2;

impl Reader<'_> {
    /// How much of a signed `distance` along an axis a box can move before it is flush with a block.
    pub fn sweep(&mut self, bounds: Aabb, axis: usize, distance: f64) -> f64 {
        let (free, sign) = (self.sweep_cubes(bounds, axis, distance), distance.signum());
        let path = bounds.swept(DVec3::AXES[axis] * (free + sign * 2.0 * Aabb::FLUSH)).blocks();
        let stop = self
            .wedges(path)
            .filter_map(|wedge| wedge.stop(bounds, axis, sign))
            .fold(f64::INFINITY, f64::min);
        if stop < free.abs() { stop * sign } else { free }
    }

    /// The same, as if there were no ramps.
    pub fn sweep_cubes(&mut self, bounds: Aabb, axis: usize, distance: f64) -> f64 {
        let blocks = bounds.blocks();
        let (step, face, mut layer) = if distance > 0.0 {
            (1, bounds.max[axis], blocks.max().0[axis])
        } else {
            (-1, bounds.min[axis], blocks.min().0[axis])
        };
        loop {
            layer += step;
            let gap = f64::from(layer + i32::from(step < 0)) - face;
            if gap * f64::from(step) >= distance.abs() {
                return distance;
            }
            if self.any(slice(blocks, axis, layer), Block::is_cube) {
                return if gap.abs() <= Aabb::FLUSH { 0.0 } else { gap };
            }
        }
    }

    /// The shortest move that takes a box clear of all blocks; zero if it is clear already.
    /// Up wins a tie, and no way leads out through the bottom or the sides of the world.
    pub fn way_out(&mut self, bounds: Aabb) -> DVec3 {
        if !self.overlaps(bounds) {
            return DVec3::ZERO;
        }
        // There is always a way up, since the world has a top.
        let mut best = self.slide_out(bounds, 1, 1, f64::INFINITY).unwrap_or_default();
        for (axis, step) in [(0, 1), (0, -1), (2, 1), (2, -1), (1, -1)] {
            best = self.slide_out(bounds, axis, step, best.length()).unwrap_or(best);
        }

        let depths = self
            .wedges(bounds.blocks())
            .map(|wedge| (-wedge.clearance(bounds)).min(wedge.cell.bounds().max.y - bounds.min.y));
        let onto_slope = DVec3::Y * depths.fold(0.0, f64::max);
        if onto_slope.y < best.length() && self.is_haven(bounds.moved(onto_slope)) {
            best = onto_slope;
        }

        // In the corner of a room the short way out is along two or three axes at once.
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let flush =
                (0..NEARBY).flat_map(|blocks| [1, -1].map(|step| to_flush(bounds, axis, step, blocks)));
            flush.chain([0.0]).collect::<Vec<f64>>()
        });
        for &y in &ys {
            for way in xs.iter().flat_map(|&x| zs.iter().map(move |&z| DVec3::new(x, y, z))) {
                if way.length() < best.length() - Aabb::FLUSH && self.is_haven(bounds.moved(way)) {
                    best = way;
                }
            }
        }
        best
    }

    /// The first clear place along one direction, if it is nearer than `limit`.
    fn slide_out(&mut self, bounds: Aabb, axis: usize, step: i32, limit: f64) -> Option<DVec3> {
        (0..)
            .map(|blocks| DVec3::AXES[axis] * to_flush(bounds, axis, step, blocks))
            .take_while(|way| way.length() < limit - Aabb::FLUSH)
            .find(|&way| self.is_haven(bounds.moved(way)))
    }

    /// Whether a box is clear of blocks, and in or above the world.
    fn is_haven(&mut self, bounds: Aabb) -> bool {
        let blocks = bounds.blocks();
        let footprint = slice(blocks, 1, blocks.min().0.y.min(0));
        footprint.intersection(WORLD).is_some() && !self.overlaps(bounds)
    }
}

/// The move that brings a box's trailing face to the next grid plane, and then on by some blocks.
fn to_flush(bounds: Aabb, axis: usize, step: i32, blocks: i32) -> f64 {
    if step > 0 {
        f64::from(bounds.blocks().min().0[axis] + 1 + blocks) - bounds.min[axis]
    } else {
        f64::from(bounds.blocks().max().0[axis] - blocks) - bounds.max[axis]
    }
}

/// A box's cross-section, placed at one layer of the grid.
fn slice(blocks: BlockBox, axis: usize, layer: i32) -> BlockBox {
    let (mut min, mut max) = (blocks.min(), blocks.max());
    (min.0[axis], max.0[axis]) = (layer, layer);
    BlockBox::new(min, max)
}
