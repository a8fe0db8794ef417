//! Hard limits, which make it certain that a lattice stays finite and never passes a wall. They act once a tick, and only
//! when its cells and its contacts have not been enough.

use glam::{DVec3, Vec3A};

use super::Lattice;
use super::cell_frame::CellFrame;
use super::shape::LatticeCell;
use crate::math::{Aabb, BlockPos};
use crate::physics::tuning::{BLOCK_CLEARANCE, TOP_SPEED, TOP_SPIN};
use crate::world::{Block, Hull, Reader};

impl Lattice {
    /// Slows the body if it travels or spins too fast, and any points that are too fast within it. The latter keeps its momentum.
    pub(super) fn limit_speed(&mut self) {
        let (travel, top) = (self.body.velocity, self.material.top_wobble);
        let excess_spin = self.spin - self.spin.clamp_length_max(TOP_SPIN);
        if self.wobble_speed > top || excess_spin != Vec3A::ZERO {
            for (own, &point) in self.velocities.iter_mut().zip(&self.points) {
                *own = (*own - travel - excess_spin.cross(point)).clamp_length_max(top);
            }
            self.body.velocity = self.mean_of(&self.velocities);
            self.add_velocity(travel - self.body.velocity);
            self.take_measures();
        }
        if travel.length() > TOP_SPEED {
            self.add_velocity(travel.clamp_length_max(TOP_SPEED) - travel);
        }
    }

    /// Takes back the move of each cell whose core has gone into a block since `last_points`. That holds back its
    /// neighbours' corners too, so they are looked at again. It ends, because a cell that has not moved has hit nothing.
    pub(super) fn keep_out_of_blocks(&mut self, blocks: &mut Reader) {
        let ends = self.points.iter().fold(self.extent, |[min, max], &at| [min.min(at), max.max(at)]);
        let [min, max] = ends.map(|corner| self.body.position + corner.as_dvec3());
        let mut is_in_doubt = blocks.any_solid(Aabb { min, max }.blocks());
        while std::mem::take(&mut is_in_doubt) {
            for cell in &self.shape.cells {
                if self.has_hit_a_block(cell, blocks) {
                    for point in cell.corners.map(usize::from) {
                        (self.points[point], self.velocities[point]) = (self.last_points[point], Vec3A::ZERO);
                    }
                    is_in_doubt = true;
                }
            }
        }
    }

    #[inline(always)]
    fn has_hit_a_block(&self, cell: &LatticeCell, blocks: &mut Reader) -> bool {
        let Some(core) = cell.core else { return false };
        let place = |points: &[Vec3A]| {
            self.body.position + CellFrame::of(&cell.corners, points).place_of(core).as_dvec3()
        };
        let (from, to) = (place(&self.last_points), place(&self.points));
        let block = BlockPos::containing(to);
        (block != BlockPos::containing(from) || blocks.block(block).is_shaped())
            && enters_a_block(from, to, blocks)
    }
}

/// A point that starts inside a block enters none, so that it can leave.
fn enters_a_block(from: DVec3, to: DVec3, blocks: &mut Reader) -> bool {
    from != to
        && blocks.cast_ray(from, to - from, from.distance(to) + BLOCK_CLEARANCE, Block::is_solid).is_some()
        && !blocks.overlaps(Aabb::around(from, 2.0 * Aabb::FLUSH), Hull::Toy)
}
