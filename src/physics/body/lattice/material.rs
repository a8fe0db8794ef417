//! What a squish means for a lattice of some size.
//!
//! Stiffness is in proportion to the body's width. A body then sags under its own weight by the same share of that width
//! at every size and scale, and so feels alike.

use super::shape::LatticeShape;
use crate::math::{smoothstep, squared};
use crate::physics::solver::cell_batch::{CellMaterial, stiffest};
use crate::physics::tuning::{DT, GRAVITY, PIN_STRENGTH};

/// The firmness at a squish of 0 and of 1. A cube of firmness `f` is about 1 / 3`f` shorter under its own weight.
const FIRMNESS: [f32; 2] = [250.0, 3.0];
/// The firmness falls by equal factors for equal steps in the squish to this power, so that most of the range wobbles.
const SQUISH_CURVE: f32 = 0.7;
/// However thin a part is, it sags by no more than this share of the body's width, over the firmness.
const GREATEST_SAG: f32 = 3.0;
/// The angular frequency of a cube's slowest wobble, in units of its wave speed over its width.
const WOBBLE: f32 = 1.85;
/// That wobble has this damping ratio from the drag, and this from the cells' viscosity, which also damps a load on them.
const DAMPING_RATIO: f32 = 0.04;
const VISCOUS_RATIO: f32 = 0.08;
/// Once no point is faster than this share of the wave speed, it has this much more, so that it soon sleeps.
const FAINT: f32 = 0.02;
const SETTLING_RATIO: f32 = 0.6;
/// Every wobble dies away at this rate as well, in 1/s, so that a huge slack body comes to rest too.
const LEAST_DRAG: f32 = 0.8;
/// A hit at this share of the wave speed squashes a body about as far as it can recover from.
const CRUSHING: f32 = 0.5;
/// Points may always move at this speed relative to their body, in m/s.
const LEAST_TOP_WOBBLE: f32 = 20.0;
/// A pull of this many times the firmness, in weights of the body, more than doubles the length of a bar.
const STRETCHING: f32 = 3.0;
/// The share of a landing speed that a thick body gives back to the player, at the bounciest squish.
const BOUNCE: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub struct LatticeMaterial {
    pub cells: CellMaterial,
    /// Each point is pulled towards its place in the rest pose with this acceleration for each metre, in 1/s².
    pub pull: f32,
    /// The rate at which all motion but travel and spin dies away, in 1/s.
    pub drag: f32,
    /// The drag while the body wobbles more slowly than a speed in m/s, and that speed.
    pub settling: (f32, f32),
    /// The far stronger pull and drag of a body that stays crumpled, which undo any twist or knot.
    pub rescue: [f32; 2],
    /// The body meets nothing faster than this, in m/s.
    pub crushing_speed: f32,
    /// No point is faster than this relative to the body, in m/s.
    pub top_wobble: f32,
    /// A pull of this many times the body's weight draws it out a long way.
    pub stretching_pull: f32,
    pub bounce: f32,
}

impl LatticeMaterial {
    pub fn new(squish: f32, shape: &LatticeShape) -> Self {
        let firmness = FIRMNESS[0] * libm::powf(FIRMNESS[1] / FIRMNESS[0], libm::powf(squish, SQUISH_CURVE));
        let stiffness = firmness * GRAVITY * shape.width;
        let (carried, per_width) = (stiffness.min(stiffest(shape.cell_radius)), shape.width.recip());
        // Stiffness that the cells are too small to carry goes into the pull.
        let spring =
            (stiffness / GREATEST_SAG + squared(WOBBLE) * (stiffness - carried)) * squared(per_width);
        let critical = 2.0 * WOBBLE * stiffness.sqrt() * per_width;
        // The drag stands in for any viscosity that the cells cannot carry.
        let foresight = 4.0 * VISCOUS_RATIO / critical;
        let cells = CellMaterial::new(stiffness, foresight, shape.cell_radius);
        let damper =
            LEAST_DRAG + (DAMPING_RATIO + VISCOUS_RATIO * (1.0 - cells.foresight / foresight)) * critical;
        let [pull, drag] = implicitly(spring, damper);
        let (rescue, more) = (FIRMNESS[0] * GRAVITY * per_width, SETTLING_RATIO * critical);
        Self {
            cells,
            pull,
            drag,
            settling: ((drag + more) / (1.0 + more * DT), FAINT * carried.sqrt()),
            rescue: implicitly(spring + rescue, damper + rescue.sqrt()),
            crushing_speed: CRUSHING * carried.sqrt(),
            top_wobble: carried.sqrt().max(LEAST_TOP_WOBBLE),
            stretching_pull: (STRETCHING * firmness).max(PIN_STRENGTH / 2.0),
            bounce: BOUNCE * (0.5 + 0.5 * smoothstep(0.0, 0.3, squish) - 0.3 * smoothstep(0.7, 1.0, squish)),
        }
    }
}

/// The pull and the drag that act once a tick as a spring and a damper do under the implicit Euler method. They are stable
/// at any strength.
fn implicitly(spring: f32, damper: f32) -> [f32; 2] {
    [spring, damper + spring * DT].map(|rate| rate / (1.0 + damper * DT + spring * DT * DT))
}
