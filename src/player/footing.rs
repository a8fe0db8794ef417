//! What the blocks under and round the player do to them: ice, belts, pads and wind.

use glam::DVec3;

use super::Player;
use super::collision::CONTACT;
use crate::math::{Aabb, TICK};
use crate::world::{Block, Hull, PLAIN, PlacedPart, Reader};

/// On slippery ground the player accelerates by this much for each unit of friction, in m/s².
const TRACTION: f64 = 170.0;
/// A level wind that is as strong as gravity carries the player along at this speed, in m/s.
const DRIFT: f64 = 3.0;
/// An updraught damps the player's rise and fall at this rate, in 1/s.
const WIND_DRAG: f64 = 3.0;

/// The player's surroundings in one tick.
pub(super) struct Footing {
    /// The velocity at which a level wind carries the player, in m/s.
    pub drift: DVec3,
    /// The most that they can accelerate by on the ground, in m/s².
    pub traction: f64,
    /// The upward speed that wind gives them in this tick, in m/s.
    pub lift: f64,
    /// The upward speed that the floor throws them with, in m/s.
    pub launch: f64,
}

impl Player {
    pub(super) fn footing(&self, blocks: &mut Reader) -> Footing {
        let (floor, gravity) = (self.floor(blocks), self.table().gravity);
        let (material, wind) = (floor.material(), blocks.wind(self.position + DVec3::Y * 0.5));
        let is_slippery = material.friction < PLAIN.friction;
        Footing {
            drift: wind.with_y(0.0) * DRIFT,
            traction: if is_slippery { TRACTION * f64::from(material.friction) } else { f64::INFINITY },
            lift: if wind.y == 0.0 { 0.0 } else { (wind.y * gravity - WIND_DRAG * self.velocity.y) * TICK },
            launch: (2.0 * gravity * f64::from(material.launch)).sqrt(),
        }
    }

    /// The block that the player stands on, or air. Of several, it is the one nearest to the middle of their feet.
    pub(crate) fn floor(&self, blocks: &mut Reader) -> Block {
        let Aabb { min, max } = self.bounds();
        let sole = Aabb { min: min.with_y(min.y - 2.0 * CONTACT), max: max.with_y(min.y) };
        let away = |part: &PlacedPart| part.cell_centre().distance_squared(self.position);
        let nearest = blocks.parts_in(sole, Hull::Walker).min_by(|a, b| away(a).total_cmp(&away(b)));
        nearest.filter(|_| self.on_ground).map_or(Block::AIR, |part| part.block)
    }
}
