//! Hard limits, which make it certain that a lattice stays finite, comes right and never passes a wall. They act once a tick, and only
//! when its cells and its contacts have not been enough.

use glam::{DVec3, Vec3A};

use super::Lattice;
use super::cell_frame::corner_weights;
use super::shape::LatticeCell;
use crate::math::{Aabb, BlockPos};
use crate::physics::tuning::{BLOCK_CLEARANCE, DT, TOP_SPEED, TOP_SPIN};
use crate::world::{Block, Hull, Reader};

/// A lattice that stays crumpled has all of its rescue after this many seconds, and loses it over this many.
const DISTRESS_TIMES: [f32; 2] = [1.5, 3.0];
/// A cell that has less than these shares of its volume is crumpled, or as good as inside out.
const CRUMPLED: f32 = 0.3;
const COLLAPSED: f32 = 0.1;
/// If a cell is still collapsed at a distress of 1, the distress goes on up to the first of these, and then drops to the second.
const LIMP_SPELL: [f32; 2] = [1.2, 0.5];

impl Lattice {
    /// Counts a tick in which the flattest cell has a share of its volume. A body that lies still keeps its rescue, or a neck
    /// that cannot bear its load would give way and recover for ever.
    pub fn count_distress(&mut self, flattest: f32) {
        let rise = DT / DISTRESS_TIMES[0];
        self.distress = match self.distress {
            distress if distress > LIMP_SPELL[0] => LIMP_SPELL[1],
            distress if flattest < COLLAPSED || self.may_be_knotted() => distress + rise,
            distress if flattest < CRUMPLED => (distress + rise).min(1.0),
            distress if self.wobble_speed > self.material.settling.1 => {
                (distress - DT / DISTRESS_TIMES[1]).max(0.0)
            }
            distress => distress,
        };
    }

    /// Whether it has had a collapsed cell for so long that it may be twisted or knotted. For a moment its cells then go
    /// limp, and it passes through itself, so that nothing keeps it from its rest pose.
    pub fn may_be_knotted(&self) -> bool {
        self.distress > 1.0
    }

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
    ///
    /// It says whether a core is in a block all the same. One may have been made there, as when a prop's door swings.
    pub(super) fn keep_out_of_blocks(&mut self, blocks: &mut Reader) -> bool {
        let ends = self.points.iter().fold(self.extent, |[min, max], &at| [min.min(at), max.max(at)]);
        let [min, max] = ends.map(|corner| self.body.position + corner.as_dvec3());
        let region = Aabb { min, max }.blocks();
        let (mut is_in_doubt, has_shapes) =
            (blocks.holds(region, Block::is_solid), blocks.holds(region, Block::is_shaped));
        let mut is_sunken = false;
        while std::mem::take(&mut is_in_doubt) {
            for cell in &self.shape.cells {
                let Some([from, to]) = self.path_of_core(cell) else { continue };
                is_sunken |=
                    blocks.block(BlockPos::containing(from)).is_solid() && is_in_a_block(from, blocks);
                let may_hit = has_shapes || BlockPos::containing(from) != BlockPos::containing(to);
                if may_hit && enters_a_block(from, to, blocks) {
                    for point in cell.corners.map(usize::from) {
                        (self.points[point], self.velocities[point]) = (self.last_points[point], Vec3A::ZERO);
                    }
                    is_in_doubt = true;
                }
            }
        }
        is_sunken
    }

    #[inline(always)]
    fn path_of_core(&self, cell: &LatticeCell) -> Option<[DVec3; 2]> {
        let (mut from, mut to) = (Vec3A::ZERO, Vec3A::ZERO);
        for (&point, weight) in cell.corners.iter().zip(corner_weights(cell.core?)) {
            from += self.last_points[usize::from(point)] * weight;
            to += self.points[usize::from(point)] * weight;
        }
        Some([self.body.position + from.as_dvec3(), self.body.position + to.as_dvec3()])
    }
}

/// A point that starts inside a block enters none, so that it can leave.
fn enters_a_block(from: DVec3, to: DVec3, blocks: &mut Reader) -> bool {
    from != to
        && blocks.cast_ray(from, to - from, from.distance(to) + BLOCK_CLEARANCE, Block::is_solid).is_some()
        && !is_in_a_block(from, blocks)
}

fn is_in_a_block(point: DVec3, blocks: &mut Reader) -> bool {
    blocks.overlaps(Aabb::around(point, 2.0 * Aabb::FLUSH), Hull::Toy)
}
