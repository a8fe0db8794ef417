//! The walker on top of round toys: riding them along a belt, and sneaking to their edge without falling off.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::game::Sandbox;
use crate::math::{Aabb, BlockPos, TICK};
use crate::player::{Action, Input, Player, Stride};
use crate::toys::{Toy, ToyView};
use crate::world::World;

/// A sneaking player steps down no farther than this from a toy, in metres.
const STEP_DOWN: f64 = 0.3;
/// They go this share of a fixed toy's radius past its top. The slope there is 20°, and feet slip at 27°.
const FIXED_OVERHANG: f64 = 0.34;
/// They keep the top of a loose toy this far inside their footprint, in metres. If it were outside, their weight
/// would roll the toy away.
const LOOSE_TOEHOLD: f64 = 0.08;
/// A toy that turns under the player lets them creep outwards. They step back from up to this far out, in metres.
const CREEP: f64 = 0.05;
/// They step back at this rate, in 1/s.
const RECOVERY: f64 = 20.0;
/// A toy lies on a block that is this near under it, in metres.
const RESTING_GAP: f64 = 0.05;
/// A player who steps down a toy's slope is in the air for a moment, and falls no faster than this, in m/s.
const STEPPING_DOWN: f64 = 2.5;

/// A toy that is under the player's feet, or within a step of them.
pub(super) struct Perch {
    centre: DVec3,
    /// How far the centre may be outside the player's footprint while they sneak, in metres.
    overhang: f64,
    /// The velocity at which a belt carries the toy. The toy's own velocity would not do, because feet that matched
    /// it would drag the toy ever faster.
    drift: DVec3,
}

impl Perch {
    fn on(toy: ToyView, sandbox: &Sandbox) -> Self {
        let (centre, clock) = (toy.position(), sandbox.toy_clock);
        let fixed = Self { centre, overhang: FIXED_OVERHANG * f64::from(toy.radius()), drift: DVec3::ZERO };
        let loose = Self { overhang: -LOOSE_TOEHOLD, ..fixed };
        match (sandbox.toys.pinned_at(toy.id()), toy.toy()) {
            _ if clock.paused => fixed,
            (Some(_), Toy::Fruit(_)) => fixed,
            // A soft body is fixed only at its pin. The rest of it swings aside.
            (Some(pin), _) => Self { centre: pin, ..loose },
            (None, _) => {
                let under = BlockPos::containing(centre.with_y(toy.bounds().min.y - RESTING_GAP));
                let drift =
                    sandbox.world.block(under).surface_velocity().with_y(0.0) / f64::from(clock.slowdown);
                Self { drift, ..loose }
            }
        }
    }

    /// How far a footprint is beyond where the toy bears it safely, in metres.
    fn excess(&self, feet: Aabb) -> f64 {
        let outside = (feet.min - self.centre).max(self.centre - feet.max).xz();
        outside.max(DVec2::ZERO).length() + outside.max_element().min(0.0) - self.overhang
    }
}

/// Finds the toys round the player's feet, if the player stands on any and on no block.
pub(super) fn under(player: &Player, input: &Input, sandbox: &Sandbox) -> Vec<Perch> {
    let steps_down = input.is_down(Action::Sneak) && (-STEPPING_DOWN..=0.0).contains(&player.velocity().y);
    let is_afoot = !player.is_flying() && !player.is_swimming() && (player.on_ground() || steps_down);
    if !is_afoot || player.is_on_blocks(&mut sandbox.world.reader()) {
        return Vec::new();
    }
    let Aabb { min, max } = player.bounds();
    let underfoot = Aabb { min, max: max.with_y(min.y) }.grown(STEP_DOWN);
    let is_underfoot = |toy: &ToyView| {
        toy.model().is_none() && toy.bounds().overlaps(underfoot) && toy.bounds().min.y < min.y
    };
    sandbox.playthings().filter(is_underfoot).map(|toy| Perch::on(toy, sandbox)).collect()
}

/// The velocity at which the toy under a footprint carries it along.
pub(super) fn ride(perches: &[Perch], feet: Aabb) -> DVec3 {
    surest(perches, feet).map_or(DVec3::ZERO, |perch| perch.drift)
}

/// Takes out of a sneaking player's stride each level part that would lead off their perches.
pub(super) fn keep_to(perches: &[Perch], player: &Player, stride: &mut Stride, world: &World) {
    let mut feet = player.bounds();
    let Some(perch) = surest(perches, feet).filter(|_| stride.sneaking && !stride.jumped) else { return };
    let excess = |feet: Aabb| surest(perches, feet).map_or(0.0, |perch| perch.excess(feet).max(0.0));

    let crept = Some(excess(feet)).filter(|&excess| excess < CREEP).unwrap_or(0.0);
    let inward = (perch.centre - player.position()).with_y(0.0).normalize_or_zero();
    let at_rest = perch.drift + inward * crept * RECOVERY;

    let mut blocks = world.reader();
    for axis in [0, 2] {
        let after = feet.moved(DVec3::AXES[axis] * (stride.velocity - perch.drift)[axis] * TICK);
        let is_safe = excess(after) == 0.0 || excess(after) < excess(feet) - Aabb::FLUSH;
        let mut steps_onto_blocks = || blocks.sweep(after, 1, -STEP_DOWN) != -STEP_DOWN;
        if is_safe || steps_onto_blocks() {
            feet = after;
        } else {
            stride.velocity[axis] = at_rest[axis];
            stride.displacement[axis] = at_rest[axis] * TICK;
        }
    }
}

/// The perch that bears a footprint most safely.
fn surest(perches: &[Perch], feet: Aabb) -> Option<&Perch> {
    perches.iter().min_by(|a, b| a.excess(feet).total_cmp(&b.excess(feet)))
}
