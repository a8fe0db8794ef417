//! What the blocks under and round the player do to them: slopes, ice, belts, pads and wind.

use glam::DVec3;

use super::{CONTACT, Player, stands_on_blocks};
use crate::math::{Aabb, BlockPos, TICK};
use crate::world::{Block, PLAIN, Reader};

/// On slippery ground the player accelerates by this much for each unit of friction, m/s².
const TRACTION: f64 = 170.0;
/// A level wind of their own weight carries them along at this speed, m/s.
const DRIFT: f64 = 3.0;
/// An updraught damps their rise and fall at this rate, 1/s.
const WIND_DRAG: f64 = 3.0;
/// They are lifted this much more than a slope rises, and then set down on it, m.
const STEP_CLEARANCE: f64 = 1e-3;

/// The player's surroundings in one tick.
pub(super) struct Footing {
    /// What they move at with no effort, m/s.
    pub drift: DVec3,
    /// The most that they can accelerate by on the ground, m/s².
    pub traction: f64,
    /// What wind adds to their upward speed in this tick, m/s.
    pub lift: f64,
    /// The upward speed that the floor throws them with, m/s.
    pub launch: f64,
}

impl Player {
    pub(super) fn footing(&self, blocks: &mut Reader) -> Footing {
        let (floor, gravity) = (self.floor(blocks), self.table().gravity);
        let (material, wind) = (floor.material(), blocks.wind(self.position + DVec3::Y * 0.5));
        Footing {
            drift: floor.surface_velocity() + wind.with_y(0.0) * DRIFT,
            traction: if material.friction < PLAIN.friction {
                TRACTION * f64::from(material.friction)
            } else {
                f64::INFINITY
            },
            lift: if wind.y == 0.0 { 0.0 } else { (wind.y * gravity - WIND_DRAG * self.velocity.y) * TICK },
            launch: (2.0 * gravity * f64::from(material.launch)).sqrt(),
        }
    }

    /// Of the blocks that the player stands on, the one nearest their middle; or air.
    pub(crate) fn floor(&self, blocks: &mut Reader) -> Block {
        let Aabb { min, max } = self.bounds();
        let under = Aabb { min: min.with_y(min.y - 2.0 * CONTACT), max: max.with_y(min.y) }.blocks();
        let away = |cell: &BlockPos| cell.bounds().centre().distance_squared(self.position);
        let nearest =
            under.iter().filter(|&cell| blocks.is_solid(cell)).min_by(|a, b| away(a).total_cmp(&away(b)));
        nearest.filter(|_| self.on_ground).map_or(Block::AIR, |cell| blocks.block(cell))
    }

    /// The move that takes the player along a level axis, and up any slope that is in the way.
    pub(super) fn walk(&self, axis: usize, wanted: f64, blocks: &mut Reader) -> DVec3 {
        let (bounds, way) = (self.bounds(), DVec3::AXES[axis]);
        let level = blocks.sweep(bounds, axis, wanted);
        let ahead = bounds.moved(way * wanted);
        if level == wanted || !blocks.wedges(ahead.blocks()).any(|wedge| wedge.overlaps(ahead)) {
            return way * level;
        }
        let lift = DVec3::Y * blocks.sweep(bounds, 1, wanted.abs() + STEP_CLEARANCE);
        let over = lift + way * blocks.sweep(bounds.moved(lift), axis, wanted);
        if over[axis].abs() > level.abs() {
            over + DVec3::Y * blocks.sweep(bounds.moved(over), 1, -lift.y)
        } else {
            way * level
        }
    }
}

/// How far a box that has just come a level distance has to drop to be on the ground again, if that is down a slope.
pub(super) fn step_down(bounds: Aabb, travelled: f64, blocks: &mut Reader) -> Option<f64> {
    let reach = -(travelled + STEP_CLEARANCE);
    if stands_on_blocks(bounds, blocks) || blocks.wedges(bounds.grown(-reach).blocks()).next().is_none() {
        return None;
    }
    Some(blocks.sweep(bounds, 1, reach)).filter(|&drop| drop != reach)
}
