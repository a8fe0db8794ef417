//! Sweeps the walker's box against the blocks, along one axis.

use glam::DVec3;

use super::{Block, Hull, PlacedPart, Reader};
use crate::math::{Aabb, BlockBox};

impl Reader<'_> {
    /// How much of a signed `distance` along an axis a walker's box can move before it is flush with a block. A part
    /// that the box is inside already does not stop it.
    pub fn sweep(&mut self, bounds: Aabb, axis: usize, distance: f64) -> f64 {
        self.sweep_against(bounds, axis, distance, |_| true)
    }

    /// Like [`Self::sweep`], but of the shaped blocks only the parts that pass a test count.
    pub fn sweep_against(
        &mut self,
        bounds: Aabb,
        axis: usize,
        distance: f64,
        counts: impl Fn(&PlacedPart) -> bool,
    ) -> f64 {
        let free = self.sweep_cubes(bounds, axis, distance);
        let sign = distance.signum();
        let path = bounds.swept(DVec3::AXES[axis] * (free + sign * 2.0 * Aabb::FLUSH)).blocks();
        let stop = (self.shaped_parts_near(path, Hull::Walker).filter(counts))
            .filter(|part| Hull::Walker.hinders(part.block, bounds))
            .filter_map(|part| part.passage(bounds, axis, sign))
            .filter(|&[enters, leaves]| enters >= -Aabb::FLUSH && enters < leaves - Aabb::FLUSH)
            .map(|[enters, _]| if enters < Aabb::FLUSH { 0.0 } else { enters })
            .fold(f64::INFINITY, f64::min);
        if stop < free.abs() { stop * sign } else { free }
    }

    fn sweep_cubes(&mut self, bounds: Aabb, axis: usize, distance: f64) -> f64 {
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
}

/// A box's cross-section, placed at one layer of the grid.
pub(super) fn slice(blocks: BlockBox, axis: usize, layer: i32) -> BlockBox {
    let (mut min, mut max) = (blocks.min(), blocks.max());
    (min.0[axis], max.0[axis]) = (layer, layer);
    BlockBox::new(min, max)
}
