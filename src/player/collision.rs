//! The second half of the player's tick, which sweeps their box against the blocks, one axis at a time.

use glam::DVec3;

use super::stepping::{keep_to_ledge, step_down, step_up};
use super::{Player, Stride};
use crate::math::Aabb;
use crate::world::{Hull, Part, Reader};

/// A block this near under the feet carries them, in metres.
pub(super) const CONTACT: f64 = 1e-6;
/// A toy that lifts the player by less than this in a tick does not take them off the blocks, in metres.
const JOSTLE: f64 = 0.004;

/// The index of the vertical axis.
pub(super) const UP: usize = 1;

impl Player {
    /// Whether any part of the footprint rests on a block.
    pub(crate) fn is_on_blocks(&self, blocks: &mut Reader) -> bool {
        stands_on_blocks(self.bounds(), blocks)
    }

    /// Carries out a stride, and stops flush against any blocks in its way.
    pub(crate) fn advance(&mut self, mut stride: Stride, blocks: &mut Reader) {
        if stride.shoved && (0.0..JOSTLE).contains(&stride.displacement.y) && self.is_on_blocks(blocks) {
            (stride.displacement.y, stride.velocity.y) = (0.0, 0.0);
        }
        if let Some(restitution) = stride.on_toy {
            self.land_on_toy(restitution);
        }
        self.velocity = stride.velocity;
        self.slide(&stride, blocks);

        let on_blocks = self.velocity.y <= 0.0 && self.is_on_blocks(blocks);
        if on_blocks {
            self.land_on_blocks(&stride, blocks);
        }
        self.on_ground = on_blocks || (stride.on_toy.is_some() && !stride.jumped);
        self.climbing &= self.velocity.y > 0.0;
        self.measure_depth(blocks);
    }

    /// Moves along each axis in turn. The player loses their speed along any axis on which they are stopped.
    fn slide(&mut self, stride: &Stride, blocks: &mut Reader) {
        let wanted = stride.displacement;
        let was_standing = wanted.y <= 0.0 && !self.flying && self.is_on_blocks(blocks);
        // The faster level axis goes first, so that a corner deflects the player the same in every heading.
        let order = if wanted.x.abs() >= wanted.z.abs() { [UP, 0, 2] } else { [UP, 2, 0] };
        for axis in order {
            let step = match axis {
                UP => DVec3::Y * blocks.sweep(self.bounds(), UP, wanted.y),
                _ => self.level_step(axis, stride, was_standing, blocks),
            };
            self.position += step;
            if step[axis] != wanted[axis] {
                (self.velocity[axis], self.floor_velocity[axis]) = (0.0, 0.0);
            }
        }
    }

    /// The part of a stride along a level axis. It follows slopes and steps up and down, and stops a sneaking player at
    /// a ledge.
    fn level_step(&self, axis: usize, stride: &Stride, was_standing: bool, blocks: &mut Reader) -> DVec3 {
        let (bounds, wanted, highest) = (self.bounds(), stride.displacement[axis], self.table().step);
        let is_standing = stands_on_blocks(bounds, blocks);
        let can_step = !self.flying && !stride.jumped && (is_standing || stride.on_toy.is_some());
        let mut step = step_up(bounds, axis, wanted, if can_step { highest } else { 0.0 }, blocks);
        let set_down = |step: DVec3, blocks: &mut Reader| {
            let drop = was_standing.then(|| step_down(bounds.moved(step), step[axis].abs(), highest, blocks));
            step + DVec3::Y * drop.flatten().unwrap_or_default()
        };
        step = set_down(step, blocks);
        if step.y == 0.0 && stride.sneaking && is_standing {
            step[axis] =
                keep_to_ledge(bounds, axis, step[axis], if was_standing { highest } else { 0.0 }, blocks);
            // The ledge may be part of the way down a slope.
            step = set_down(step, blocks);
        }
        step
    }

    /// Comes to rest on the blocks. Sneaking down onto them ends a flight.
    fn land_on_blocks(&mut self, stride: &Stride, blocks: &mut Reader) {
        // Feet that are within rounding of a height that a level face can have are put exactly on it.
        let units = f64::from(Part::UNIT);
        let exact_height = (self.position.y * units).round() / units;
        let gap = exact_height - self.position.y;
        if gap.abs() <= CONTACT && !blocks.overlaps(self.bounds().moved(DVec3::Y * gap), Hull::Walker) {
            self.position.y = exact_height;
        }
        (self.velocity.y, self.rebound, self.idle_bounces) = (0.0, None, 0);
        self.flying &= !(stride.sneaking && stride.displacement.y < 0.0);
    }
}

pub(super) fn stands_on_blocks(bounds: Aabb, blocks: &mut Reader) -> bool {
    blocks.sweep(bounds, UP, -CONTACT) != -CONTACT
}
