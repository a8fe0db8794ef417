//! Keeps joints from feeding a contraption energy, which is how those that are impossible or looped would explode.
//!
//! Only motors and springs may do work. The other rows get a small allowance, for winding a rope in and for mending errors. If
//! they do more in a substep, or wrench a soft body harder than it can bear, all the impulses of that contraption are scaled
//! down until they do not.

use super::JointSolver;
use super::spatial::Spatial;
use super::tree::TreePart;
use crate::physics::tuning::SUBSTEP;

/// The allowance, in watts for each kg. It winds a contraption up at the full speed of mending, with some to spare.
const POWER: f32 = 80.0;
/// Unless they are strained, they may also give back this share more than they take from the motion.
const REBOUND: f32 = 0.05;
/// All the joints on a patch may together pull this many times as hard as one that is mending its error.
const OVERLOAD: f32 = 2.0;

/// What the joints of one contraption do to its kinetic energy in a substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct EnergyAccount {
    /// With a share `s` of the impulses, the energy changes by `s * linear + s² * square`.
    linear: f32,
    square: f32,
    /// The part of that which is the work of motors and springs.
    driven: f32,
    /// The greatest load on any of its patches, as a share of what that can bear.
    load: f32,
    /// Whether the impulses have been scaled down in this tick.
    pub is_overdrawn: bool,
    share: f32,
}

impl JointSolver {
    #[inline(always)]
    pub(super) fn govern(&mut self) {
        let Self { plan, parts, links, rows, loads, tree_parts, accounts, contraptions, .. } = self;
        for account in &mut *accounts {
            *account = EnergyAccount { is_overdrawn: account.is_overdrawn, ..EnergyAccount::default() };
        }
        for (_, planned) in links.iter().zip(&plan.links).filter(|(link, _)| link.is_driven()) {
            let row = &rows[planned.rows.end - 1];
            let speed =
                Spatial::dot(row.jacobian, planned.child_and_parent().map(|part| tree_parts[part].velocity));
            accounts[planned.contraption].driven += (row.impulse * speed).max(0.0);
        }
        for (nth, source) in (1..).zip(&plan.sources) {
            let (account, load) = (&mut accounts[source.contraption], &loads[nth]);
            let TreePart { impulse, velocity, .. } = tree_parts[nth];
            let felt = Spatial { angular: impulse.angular * load.lightness, ..impulse };
            account.linear += felt.work(load.free_velocity);
            account.square += felt.work(velocity - load.free_velocity) / 2.0;
            account.load = account.load.max(parts[nth].strength.map_or(0.0, |it| it.share_used_by(felt)));
        }
        let mut is_any_overdrawn = false;
        for (account, whole) in accounts.iter_mut().zip(&*contraptions) {
            let share = account.allowed_share(POWER * SUBSTEP * whole.mass, REBOUND * (1.0 - whole.strain));
            account.share = share.min(OVERLOAD / account.load);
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
            match self.accounts[source.contraption].share {
                0.0 => part.velocity = load.free_velocity,
                share => part.velocity = load.free_velocity + (part.velocity - load.free_velocity) * share,
            }
        }
        self.tree_parts[0].velocity = Spatial::ZERO;
    }
}

impl EnergyAccount {
    /// The greatest share of the impulses that keeps within an allowance of energy.
    fn allowed_share(&self, allowance: f32, rebound: f32) -> f32 {
        let (linear, square) = (self.linear - self.driven - rebound * self.linear.abs(), self.square);
        if linear + square <= allowance {
            return 1.0;
        }
        let root = (linear * linear + 4.0 * square * allowance).sqrt();
        Some(if linear > 0.0 { 2.0 * allowance / (root + linear) } else { (root - linear) / (2.0 * square) })
            .filter(|share| (0.0..=1.0).contains(share))
            .unwrap_or(0.0)
    }
}
