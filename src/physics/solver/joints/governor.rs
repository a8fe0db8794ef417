//! Keeps joints from feeding a contraption energy, which is how those that are impossible or looped would explode.
//!
//! Only motors and springs may do work. The other rows get a small allowance, for winding a rope in and for mending errors. If
//! they do more in a substep, all the impulses of that contraption are scaled down until they do not.

use super::JointSolver;
use super::spatial::Spatial;
use crate::physics::tuning::SUBSTEP;

/// The allowance, in watts for each kg. It winds a contraption up at the full speed of mending, with some to spare.
const POWER: f32 = 80.0;
/// They may also give back this share more than they take from the motion.
const REBOUND: f32 = 0.05;

/// What the joints of one contraption do to its kinetic energy in a substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct EnergyAccount {
    /// With a share `s` of the impulses, the energy changes by `s * linear + s² * square`.
    linear: f32,
    square: f32,
    /// The part of that which is the work of motors and springs.
    driven: f32,
    /// Whether the impulses have been scaled down in this tick.
    pub is_overdrawn: bool,
    share: f32,
}

impl JointSolver {
    pub(super) fn govern(&mut self) {
        let Self { plan, links, rows, loads, tree_parts, accounts, contraptions, .. } = self;
        accounts
            .iter_mut()
            .for_each(|it| *it = EnergyAccount { is_overdrawn: it.is_overdrawn, ..EnergyAccount::default() });
        for (link, planned) in links.iter().zip(&plan.links) {
            let parts = if planned.is_flipped { [planned.parts[1], planned.parts[0]] } else { planned.parts };
            let (before, after) =
                (parts.map(|part| loads[part].free_velocity), parts.map(|part| tree_parts[part].velocity));
            let (account, rows) = (&mut accounts[planned.contraption], &rows[planned.rows.clone()]);
            let impulses = [0, 1].map(|side| {
                rows.iter().fold(Spatial::ZERO, |sum, row| sum + row.jacobian[side] * row.impulse)
            });
            let linear = Spatial::dot(impulses, before);
            account.linear += linear;
            account.square += (Spatial::dot(impulses, after) - linear) / 2.0;
            if let Some(row) = rows.last().filter(|_| link.is_driven()) {
                account.driven += (row.impulse * Spatial::dot(row.jacobian, after)).max(0.0);
            }
        }
        let mut is_any_overdrawn = false;
        for (account, whole) in accounts.iter_mut().zip(&*contraptions) {
            account.share = account.allowed_share(POWER * SUBSTEP * whole.mass);
            account.is_overdrawn |= account.share < 0.9;
            is_any_overdrawn |= account.share < 1.0;
        }
        if is_any_overdrawn {
            self.scale_impulses();
        }
    }

    fn scale_impulses(&mut self) {
        // A share of nothing must also be rid of any impulse that is not finite.
        let scaled = |value: f32, share: f32| if share > 0.0 { value * share } else { 0.0 };
        for planned in &self.plan.links {
            let share = self.accounts[planned.contraption].share;
            self.rows[planned.rows.clone()]
                .iter_mut()
                .for_each(|row| row.impulse = scaled(row.impulse, share));
        }
        for ((source, load), part) in
            self.plan.sources.iter().zip(&self.loads[1..]).zip(&mut self.tree_parts[1..])
        {
            match self.plan.contraption_of(source.body).map_or(1.0, |nth| self.accounts[nth].share) {
                0.0 => part.velocity = load.free_velocity,
                share => part.velocity = load.free_velocity + (part.velocity - load.free_velocity) * share,
            }
        }
        self.tree_parts[0].velocity = Spatial::ZERO;
    }
}

impl EnergyAccount {
    /// The greatest share of the impulses that keeps within an allowance of energy.
    fn allowed_share(&self, allowance: f32) -> f32 {
        let (linear, square) = (self.linear - self.driven - REBOUND * self.linear.abs(), self.square);
        if linear + square <= allowance {
            return 1.0;
        }
        let root = (linear * linear + 4.0 * square * allowance).sqrt();
        Some(if linear > 0.0 { 2.0 * allowance / (root + linear) } else { (root - linear) / (2.0 * square) })
            .filter(|share| (0.0..=1.0).contains(share))
            .unwrap_or(0.0)
    }
}
