//! Wading, swimming and climbing out of water.

use glam::DVec3;

use super::{Action, Input, Player};
use crate::math::{BlockPos, TICK};
use crate::world::{Block, Reader};

/// Water slows a walk from the first share of the player's height, and bears them from the second. Holding jump
/// keeps them afloat at the third.
const WADING: f64 = 0.2;
const SWIMMING: f64 = 0.58;
const AFLOAT: f64 = 0.68;
/// The share of their pace on land that the player keeps in water.
pub(super) const PACE: f64 = 0.6;
/// Up or down under their own power, and down when they do nothing, m/s.
const CLIMB: f64 = 3.0;
const SINK: f64 = 0.6;
/// The rate at which water brings their velocity to the one they swim at, and that at which they settle afloat, 1/s.
const DRAG: f64 = 5.0;
const SETTLING: f64 = 3.0;
/// They can climb onto a bank this many blocks above the water, and clear it by this much, m.
const HIGHEST_BANK: i32 = 1;
const CLEARANCE: f64 = 0.2;

impl Player {
    /// Whether the water is deep enough to bear the player.
    pub fn is_swimming(&self) -> bool {
        !self.flying && !self.climbing && self.depth > SWIMMING * self.table().height
    }

    pub(crate) fn is_wading(&self) -> bool {
        !self.climbing && self.depth > WADING * self.table().height
    }

    /// Whether they are wading, and jumping at a bank that is too high for that.
    pub(super) fn must_clamber(&self, heading: DVec3, input: &Input, blocks: &mut Reader) -> bool {
        let apex = self.table().launch.powi(2) / (2.0 * self.table().gravity);
        self.is_wading()
            && input.is_down(Action::Jump)
            && self.bank_ahead(heading, blocks).is_some_and(|rise| rise > apex)
    }

    /// Finds how far up the player the water comes.
    pub(super) fn sound_depth(&mut self, blocks: &mut Reader) {
        let (cells, feet) = (self.bounds().blocks(), BlockPos::containing(self.position).0);
        let highest = (cells.min().0.y..=cells.max().0.y)
            .rfind(|&y| blocks.block(BlockPos(feet.with_y(y))) == Block::WATER);
        self.depth = highest.map_or(0.0, |y| (f64::from(y + 1) - self.position.y).min(self.table().height));
    }

    /// The velocity for this tick. `heading` is level, and of length 1 at most.
    pub(super) fn swim(&mut self, heading: DVec3, input: &Input, blocks: &mut Reader) -> DVec3 {
        let table = self.table();
        (self.grace, self.eager, self.rebound) = (0, 0, None);
        if let Some(rise) = self.bank_ahead(heading, blocks) {
            self.climbing = true;
            return (heading * PACE * table.walk).with_y((2.0 * table.gravity * (rise + CLEARANCE)).sqrt());
        }
        // At a sprint they swim where they look.
        let sprints = input.is_down(Action::Sprint) && input.is_down(Action::Forward);
        let mut wanted = match self.look.direction().y {
            up if sprints => (heading * (1.0 - up * up).sqrt()).with_y(up) * PACE * 1.25 * table.sprint,
            _ => (heading * PACE * table.walk).with_y(-SINK),
        };
        if input.is_down(Action::Jump) != input.is_down(Action::Sneak) {
            wanted.y = CLIMB * input.axis(Action::Jump, Action::Sneak);
        }
        if self.depth < table.height {
            wanted.y = wanted.y.min(SETTLING * (self.depth - AFLOAT * table.height));
        }
        self.velocity.lerp(wanted, DRAG * TICK)
    }

    /// How far up it is to a bank that a player with their head out of the water is swimming against.
    fn bank_ahead(&self, heading: DVec3, blocks: &mut Reader) -> Option<f64> {
        let (bounds, ahead) = (self.bounds(), heading * 0.1);
        if self.depth >= self.table().height || !blocks.overlaps(bounds.moved(ahead)) {
            return None;
        }
        let surface = (self.position.y + self.depth).round() as i32;
        let mut rises =
            (bounds.blocks().min().0.y + 1..=surface + HIGHEST_BANK).map(|y| f64::from(y) - self.position.y);
        let rise = rises.find(|&rise| !blocks.overlaps(bounds.moved(ahead.with_y(rise))))?;
        (blocks.sweep(bounds, 1, rise) == rise).then_some(rise)
    }
}
