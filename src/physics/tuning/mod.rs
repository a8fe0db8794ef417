//! The numbers that the whole solver shares: its time step, forces and thresholds here, its [`tolerances`] of length,
//! and its [`budgets`] of work. A constant that only one algorithm needs stands beside that algorithm.

mod budgets;
mod tolerances;

pub use budgets::*;
pub use tolerances::*;

use super::solver::stepping::ContactSpring;
use crate::math::{TICK, ticks};

/// The length of a tick, in seconds.
pub const DT: f32 = TICK as f32;
/// A tick has this many substeps while a joint or any body but a sphere is awake, because springs and stacks need short ones.
pub const FINE_SUBSTEPS: u32 = 4;
/// The length of one of those substeps, in seconds.
pub const SUBSTEP: f32 = DT / FINE_SUBSTEPS as f32;
/// A tick has this many substeps while only spheres with no joints are awake.
pub const COARSE_SUBSTEPS: u32 = 3;

/// Gravity on toys, in m/s².
pub const GRAVITY: f32 = 9.8;
/// No toy moves faster than this, in m/s.
pub const TOP_SPEED: f32 = 200.0;
/// No rigid body spins faster than this, in rad/s. It is an eighth of a turn in a tick, past which a contact's plane says
/// little about where a corner will be.
pub const TOP_SPIN: f32 = std::f32::consts::FRAC_PI_4 / DT;
/// The coefficient of Coulomb friction between toys. A contact with a block has that block's.
pub const FRICTION: f32 = crate::world::PLAIN.friction;
/// The rolling resistance of a sphere is its braking torque over its normal force times its radius.
pub const ROLLING_RESISTANCE: f32 = 0.02;
/// A shell has more, or it would rock on its facets for a long time.
pub const SHELL_ROLLING_RESISTANCE: f32 = 0.03;
/// A lattice that touches something loses this many times gravity from the speed of its rim, which ends its rocking.
pub const LATTICE_ROLLING: f32 = 0.2;
/// A slow rigid body that touches something loses its spin at this rate, in 1/s. Nothing else would end the swing of one
/// that is wedged between two points, and it would keep its whole pile awake.
pub const ROCKING_DRAG: f32 = 1.5;

/// The spring in the contacts of spheres and hubs. The frequency sets how deep a pile presses. With one iteration in a
/// substep, a deep pile rings unless overlap is pushed out slowly, so the damping is very high.
pub const RIGID_CONTACT: ContactSpring = ContactSpring {
    hertz: 110.0,
    damping_ratio: 110.0,
    depth: LINEAR_SLOP,
    warm_start_limit: f32::INFINITY,
    heavy_load: 50.0,
};
/// The spring in the contacts of skins. A light point that is caught between two heavy things cannot satisfy both, so
/// these contacts must give.
pub const SKIN_CONTACT: ContactSpring = ContactSpring {
    hertz: 110.0,
    damping_ratio: 40.0,
    depth: SKIN_SLOP,
    warm_start_limit: 60.0,
    heavy_load: f32::INFINITY,
};
/// Overlap that is too deep for the spring is undone by moving the two apart at this speed, in m/s.
pub const PARTING_SPEED: f32 = 2.0;
/// Large spheres that are deep in each other part by this share of their overlap in a second, if that is faster.
pub const PARTING_RATE: f32 = 5.0;
/// Of two spheres in a pile, the upper moves this much more than its share, and the lower this much less. With equal
/// shares, the overlap that a hard landing leaves at the bottom of a shaft takes minutes to spread to the top.
pub const LIFT: f32 = 0.5;
/// The lift acts in full once the load on either sphere, times this, is a heavy one.
pub const LIFT_ONSET: f32 = 4.0;
/// The least cosine between the normal of a skin's contact and the line between the two bodies. All the contacts of a
/// pair then part them the same way, so two skins cannot lock together.
pub const LEAST_AGREEMENT: f32 = 0.1;
/// A shell can be squeezed into the room for a sphere of this radius, which fits a gap of one block.
pub const SQUEEZED_RADIUS: f32 = 0.45;
/// A skin that a block holds out by this many times its radius is snagged, and is let slip.
pub const SNAG_STRETCH: f32 = 1.3;

/// The drag on a body that has ballast and on its spin, in 1/s. It is what ends the sway of a tall stack.
pub const BALLAST_DRAG: [f32; 2] = [3.0, 8.0];

/// The game is told of each hit on a rigid body that is faster than this, in m/s.
pub const BLOW_SPEED: f32 = 6.0;

/// Every round toy floats with this share of itself under water. By their true masses, all of them would sit on top.
pub const FLOATING_SHARE: f32 = 0.5;
/// The linear drag on a toy of radius 1 m under water, in 1/s. It scales with size as the frequency of a bob does, so
/// toys of all sizes bob the same number of times.
pub const WATER_DRAG: f32 = 2.4;
/// The drag grows by this much for each radius a second of speed. This quadratic part is what stops a dive.
pub const WATER_FORM_DRAG: f32 = 0.3;
/// The drag on a toy in a wind, in 1/s. It lets a toy hover over a fan.
pub const WIND_DRAG: f32 = 1.5;
/// A belt stops a toy's spin at this rate, in 1/s, so that the toy is carried and does not roll on the spot.
pub const BELT_DRAG: f32 = 14.0;

/// The player can shove a rigid body of up to this mass, in kg.
pub const SHOVABLE_MASS: f32 = 400.0;
/// A pin pulls with at most this many times a toy's weight.
pub const PIN_STRENGTH: f32 = 40.0;
/// A pinned sphere or rigid body has at least this mass, in kg.
pub const PINNED_MASS: f32 = 20_000.0;

/// A sphere would take this many seconds to swell from nothing to its full radius. A merged one starts at about two thirds.
pub const SWELL_TIME: f32 = 0.45;

/// A sphere that is slower than this is calm, in m/s. If it is higher, slow rollers stop dead. If it is lower, the last
/// tremor of a pile keeps it awake.
pub const CALM_SPEED: f32 = 0.04;
/// A soft or a rigid body is not calm while its points are faster than this, in m/s. It is high because a crushed one
/// trembles in place, and [`CALM_DRIFT`] is what tells that from moving.
pub const CALM_TREMBLE: f32 = 0.4;
/// An island falls asleep when all its bodies have been calm for this many ticks.
pub const CALM_TICKS: u32 = ticks(0.5);
/// Calm islands are looked for once in this many ticks.
pub const SLEEP_CHECK_PERIOD: u32 = 15;
/// An island is parked when all of it is farther than this from the player, horizontally, in metres.
pub const PARK_DISTANCE: f64 = 160.0;
/// A parked island resumes when any of it is this near. The gap keeps one from being parked and resumed at every step.
pub const RESUME_DISTANCE: f64 = PARK_DISTANCE - 16.0;
/// The origin of the broad phase follows the player in steps of this many metres. Each step rebuilds the pair cache.
pub const ORIGIN_STEP: f64 = 64.0;

/// The friction between two surfaces that each have their own. On a plain surface, a thing keeps its own.
#[inline(always)]
pub fn friction_between(a: f32, b: f32) -> f32 {
    a * b / FRICTION
}
