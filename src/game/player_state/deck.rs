//! The walker on props: riding them, stepping up and down on them, and sneaking to their edges.
//!
//! The solver keeps the player out of props and lets the two push each other. All that makes a prop a floor is here.

use glam::{DQuat, DVec3};

use super::PlayerState;
use crate::game::Sandbox;
use crate::math::{Aabb, TICK};
use crate::physics::Decking;
use crate::player::Stride;

/// A toy this near under the feet carries the player, in metres.
pub(super) const SOLE_DEPTH: f64 = 0.05;
/// The player is lifted this much more than a step is high, so that the solver finds its top and not its side.
const STEP_CLEARANCE: f64 = 0.02;
/// A sneaking player keeps this much of their footprint on a prop, in metres.
const TOEHOLD: f64 = 0.05;
/// A player who is deeper than this in a prop is moved out of it at once, in metres.
const BURIED_DEPTH: f64 = 0.2;
/// A way out is looked for in steps of this length, up to this far, in metres.
const WAY_OUT_STEP: f64 = 0.125;
const LONGEST_WAY_OUT: f64 = 64.0;

impl PlayerState {
    /// The props that a walker on the ground may meet in one tick.
    pub(super) fn decking(&self, sandbox: &Sandbox) -> Option<Decking> {
        let reach = self.body.table().step + self.body.velocity().length() * TICK + 1.0;
        let is_afoot = self.body.on_ground() && !self.body.is_flying() && sandbox.toys.counts().props > 0;
        is_afoot.then(|| sandbox.toys.physics.decking_in(self.body.bounds().grown(reach)))
    }

    /// Moves a player who is inside a heavy prop out of it, upwards or sideways, by the shortest way that crosses no block.
    /// The solver would only try the shortest way of all, which may be down into the ground.
    pub(super) fn get_out_of_props(&mut self, sandbox: &Sandbox) {
        let (bounds, physics) = (self.body.bounds(), &sandbox.toys.physics);
        if !physics.masonry_in(bounds).overlaps(bounds.grown(-BURIED_DEPTH)) {
            return;
        }
        let mut blocks = sandbox.world.reader();
        let ways = [(1, 1.0), (0, 1.0), (0, -1.0), (2, 1.0), (2, -1.0)].map(|(axis, sign)| {
            let room = blocks.sweep(bounds, axis, sign * LONGEST_WAY_OUT);
            let masonry = physics.masonry_in(bounds.swept(DVec3::AXES[axis] * room));
            let mut stops = (1..)
                .map(|step| sign * f64::from(step) * WAY_OUT_STEP)
                .take_while(|stop| stop.abs() <= room.abs());
            stops
                .find(|&stop| !masonry.overlaps(bounds.moved(DVec3::AXES[axis] * stop)))
                .map(|stop| (axis, stop))
        });
        if let Some((axis, distance)) =
            ways.into_iter().flatten().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
        {
            self.body.shift(axis, distance, &mut blocks);
        }
    }

    /// The level velocity at which a prop underfoot carries the player, if one does.
    pub(super) fn ride_on(&self, decking: &Decking, sandbox: &Sandbox) -> Option<DVec3> {
        let (toy, _) = sandbox.toys.prop_under(decking, self.body.bounds(), SOLE_DEPTH)?;
        // The feet follow the chord of the prop's turn. Along the tangent they would drift outwards.
        let (arm, turn) = (self.body.position() - toy.position(), toy.spin()?.as_dvec3() * TICK);
        let velocity = toy.velocity().as_dvec3() + (DQuat::from_scaled_axis(turn) * arm - arm) / TICK;
        let is_carried = !sandbox.toy_clock.paused && !self.body.is_on_blocks(&mut sandbox.world.reader());
        Some(if is_carried {
            velocity.with_y(0.0) / f64::from(sandbox.toy_clock.slowdown)
        } else {
            DVec3::ZERO
        })
    }

    /// Lifts the player onto any step or slope that a stride leads into. It is `ride` that the prop itself moves at.
    pub(super) fn step_up_props(
        &mut self,
        decking: &Decking,
        stride: &Stride,
        ride: DVec3,
        sandbox: &Sandbox,
    ) {
        let (bounds, way) = (self.body.bounds(), (stride.displacement - ride * TICK).with_y(0.0));
        // No slope that can be walked up is steeper than 45°.
        let highest = self.body.table().step.max(way.length() + STEP_CLEARANCE);
        let mut ways = [way, way.with_z(0.0), way.with_x(0.0)]
            .into_iter()
            .filter(|way| !stride.jumped && *way != DVec3::ZERO);
        if let Some(lift) = ways.find_map(|way| decking.step_for(bounds.moved(way), highest)) {
            self.body.shift(1, lift + STEP_CLEARANCE, &mut sandbox.world.reader());
        }
    }

    /// Takes out of a sneaking player's stride each level part that would lead off the prop that they ride.
    pub(super) fn keep_to_deck(
        &self,
        decking: &Decking,
        stride: &mut Stride,
        ride: DVec3,
        sandbox: &Sandbox,
    ) {
        let (inset, depth) = (DVec3::new(TOEHOLD, 0.0, TOEHOLD), self.body.table().step.max(SOLE_DEPTH));
        let mut feet = Aabb { min: self.body.bounds().min + inset, max: self.body.bounds().max - inset };
        let is_borne = |feet: Aabb| {
            decking.floor_under(feet, depth).is_some()
                || decking.step_for(feet, depth).is_some()
                || sandbox.world.reader().sweep(feet, 1, -depth) != -depth
        };
        for axis in [0, 2] {
            let after = feet.moved(DVec3::AXES[axis] * (stride.velocity - ride)[axis] * TICK);
            if is_borne(after) || !is_borne(feet) {
                feet = after;
            } else {
                (stride.velocity[axis], stride.displacement[axis]) = (ride[axis], ride[axis] * TICK);
            }
        }
    }

    /// Sets a player who was on the ground down on a prop that a stride leaves them just above.
    pub(super) fn step_down_props(&self, stride: &mut Stride, sandbox: &Sandbox) {
        let is_leaving = stride.on_toy.is_none() && stride.velocity.y <= 0.0 && !stride.on_ladder;
        let Some(decking) = self.decking(sandbox).filter(|_| is_leaving) else { return };
        let depth = self.body.table().step.max(stride.displacement.length() + SOLE_DEPTH);
        if let Some((_, drop)) = decking.floor_under(self.body.bounds().moved(stride.displacement), depth) {
            (stride.displacement.y, stride.velocity.y, stride.on_toy) =
                (stride.displacement.y - drop, 0.0, Some(0.0));
        }
    }
}
