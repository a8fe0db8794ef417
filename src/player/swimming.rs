//! Wading, swimming and climbing out of water.

use glam::{DVec3, Vec3};

use super::{Action, Input, Player};
use crate::math::{BlockPos, TICK, squared};
use crate::world::{Hull, Reader};

/// Water slows a walk once it is deeper than this share of the player's height.
const WADING: f64 = 0.2;
/// It bears the player once it is deeper than this share.
const SWIMMING: f64 = 0.58;
/// Holding jump keeps them afloat with this share under water.
const AFLOAT: f64 = 0.68;
/// Falling water bears the player only if it fills more than this share of its cell.
const TORRENT: f32 = 0.5;
/// The share of their pace on land that the player keeps in water.
pub(super) const PACE: f64 = 0.6;
/// The player swims up or down at this speed, in m/s.
const CLIMB: f64 = 3.0;
/// They sink at this speed when they do nothing, in m/s.
const SINK: f64 = 0.6;
/// Water brings their velocity to the one that they swim at, at this rate, in 1/s.
const DRAG: f64 = 5.0;
/// At the surface they settle to their floating depth at this rate, in 1/s.
const SETTLING: f64 = 3.0;
/// They can climb onto a bank that is this many blocks above the water.
const HIGHEST_BANK: i32 = 1;
/// They then clear the bank by this much, in metres.
const CLEARANCE: f64 = 0.2;

impl Player {
    /// Whether the water is deep enough to bear the player.
    pub fn is_swimming(&self) -> bool {
        !self.flying && !self.climbing && self.depth > SWIMMING * self.table().height
    }

    pub(crate) fn is_wading(&self) -> bool {
        !self.climbing && self.depth > WADING * self.table().height
    }

    /// Whether the player is wading, and jumping at a bank that is too high for a jump.
    pub(super) fn must_clamber(&self, heading: DVec3, input: &Input, blocks: &mut Reader) -> bool {
        let apex = squared(self.table().launch) / (2.0 * self.table().gravity);
        self.is_wading()
            && input.is_down(Action::Jump)
            && self.bank_ahead(heading, blocks).is_some_and(|rise| rise > apex)
    }

    /// Finds how far up the player the water comes.
    pub(super) fn measure_depth(&mut self, blocks: &mut Reader) {
        let (cells, feet) = (self.bounds().blocks(), BlockPos::containing(self.position).0);
        let surface = (cells.min().0.y..=cells.max().0.y).rev().find_map(|y| {
            let water = blocks.wetness(BlockPos(feet.with_y(y)));
            let least = if water.is_falling() { TORRENT } else { 0.0 };
            (water.depth > least).then(|| f64::from(y) + f64::from(water.depth))
        });
        self.depth = surface.map_or(0.0, |y| (y - self.position.y).clamp(0.0, self.table().height));
    }

    /// Adds the level current to a velocity that the player would have in still water. A wader who stands on the bed
    /// takes less of it, the shallower the water is.
    pub(super) fn with_current(&self, velocity: DVec3, blocks: &mut Reader) -> DVec3 {
        if self.depth == 0.0 {
            return velocity;
        }
        let current =
            blocks.wetness(BlockPos::containing(self.position + DVec3::Y * (self.depth / 2.0))).current;
        let share = (self.depth / (SWIMMING * self.table().height)).min(1.0);
        if current == Vec3::ZERO { velocity } else { velocity + current.as_dvec3().with_y(0.0) * share }
    }

    /// Returns the velocity for a tick in water. `heading` is level, and of length 1 at most.
    pub(super) fn swim(&mut self, heading: DVec3, input: &Input, blocks: &mut Reader) -> DVec3 {
        let table = self.table();
        self.forget_jump();
        if let Some(rise) = self.bank_ahead(heading, blocks) {
            self.climbing = true;
            return (heading * PACE * table.walk).with_y((2.0 * table.gravity * (rise + CLEARANCE)).sqrt());
        }
        // At a sprint they swim where they look.
        let sprints = input.is_down(Action::Sprint) && input.is_down(Action::Forward);
        let mut wanted = if sprints {
            let up = self.look.direction().y;
            (heading * (1.0 - up * up).sqrt()).with_y(up) * PACE * 1.25 * table.sprint
        } else {
            (heading * PACE * table.walk).with_y(-SINK)
        };
        if input.is_down(Action::Jump) != input.is_down(Action::Sneak) {
            wanted.y = CLIMB * input.axis(Action::Jump, Action::Sneak);
        }
        if self.depth < table.height {
            wanted.y = wanted.y.min(SETTLING * (self.depth - AFLOAT * table.height));
        }
        self.velocity.lerp(self.with_current(wanted, blocks), DRAG * TICK)
    }

    /// How far up it is to a bank that a player with their head out of the water is swimming against.
    fn bank_ahead(&self, heading: DVec3, blocks: &mut Reader) -> Option<f64> {
        let (bounds, ahead) = (self.bounds(), heading * 0.1);
        if self.depth >= self.table().height || !blocks.overlaps(bounds.moved(ahead), Hull::Walker) {
            return None;
        }
        let surface = (self.position.y + self.depth).round() as i32;
        let levels = bounds.blocks().min().0.y + 1..=surface + HIGHEST_BANK;
        let mut rises = levels.map(|level| f64::from(level) - self.position.y);
        let rise = rises.find(|&rise| !blocks.overlaps(bounds.moved(ahead.with_y(rise)), Hull::Walker))?;
        (blocks.sweep(bounds, 1, rise) == rise).then_some(rise)
    }
}
