//! What a shell is made of, and how strong its forces may be.
//!
//! The forces are explicit, so they add no damping of their own, and a spring rings at its true frequency. An
//! explicit step is stable while K h² + 2 C h < 4 for the fastest mode, where K and C are the stiffness and damping
//! per unit mass. Each force gets a fixed share of that 4 and is capped to it. So no setting can blow up, and past
//! its cap a force just gets no stiffer.

use super::shape::ShellShape;
use crate::math::{cubed, squared};
use crate::physics::tuning::SUBSTEP;

/// The forces together may use this much of the stability limit of 4.
const LIMIT: f32 = 3.6;
/// These are the shares of the limit that shape matching, gas and drag may each take. The springs get the rest.
const PULL_SHARE: f32 = 0.8;
const GAS_SHARE: f32 = 0.5;
const DRAG_SHARE: f32 = 0.5;
/// Of the springs' share, stiffness may take this much. Damping gets what is left.
const STIFFNESS_PORTION: f32 = 0.75;
/// Springs that are bent out of their rest pose can line up and ring this much faster, squared.
const OUT_OF_POSE: f32 = 1.2;
/// The fastest mode of a triangle mesh's edges has this many times the stiffness over the mass of one point.
const MESH_MODE: f32 = 9.0;
/// A pull of this many (rad/s)² holds a body up about as well as a tension of 1 N/m for each kg does.
const PULL_FOR_TENSION: f32 = 140.0;
/// Shape matching stiffens from `pull` to `rescue` as the points' mean distance from the rest pose goes from the
/// first of these shares of the shell's size to the second. A shell that merely slumps stays below the first.
pub const OUT_OF_SHAPE: (f32, f32) = (0.36, 0.9);

/// No damping ratio is below this, so that every shell comes to rest in the end.
pub const LEAST_DAMPING: f32 = 0.04;

/// What a shell is made of.
#[derive(Clone, Debug, Default)]
pub struct ShellMaterial {
    /// The distance of the skin's points from the centre at rest, in metres.
    pub scale: f32,
    /// The mass of the whole shell, in kg.
    pub mass: f32,
    /// The radius of each point of the skin, in metres.
    pub thickness: f32,
    /// The radius of the hub, in metres, if the shape has one.
    pub hub_radius: f32,
    /// The first spring is that of the edges, and the second is that of the spokes.
    pub springs: [DampedSpring; 2],
    /// The stiffness, in N/m.
    pub tension: f32,

    /// The rate of shape matching, which pulls each point towards its place in the rest pose, in rad/s. It undoes
    /// an inversion.
    pub pull: f32,
    /// The rate that the pull grows to when the shell is far out of shape, in rad/s. It outmatches any tangle.
    pub rescue: f32,
    pub stuffing: Stuffing,
    /// The rate at which all motion but the shell's travel and spin dies away, in 1/s.
    pub drag: f32,
    /// The dry friction within the shell, as a share of the load on it. A great wobble hardly feels it, but it ends
    /// a small one, and the slow sway of a pile.
    pub friction: f32,
    /// The most that `drag` and `friction` come to together, in 1/s.
    pub top_drag: f32,
    /// Extra radial drag on a point that is touching something, in 1/s. It ends a run of small bounces without
    /// deadening the wobble.
    pub cushion: f32,
    pub gas: Option<Gas>,
    /// The share of their speed that the player gets back after landing on it. The skin is too heavy to throw
    /// them back by itself.
    pub bounce: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DampedSpring {
    /// N/m.
    pub stiffness: f32,
    /// The damping, in N s/m.
    pub damping: f32,
}

/// Linear shape matching. It pulls back a point of the skin that is far from where the best squashed and sheared
/// rest pose would have it. So a slump is free, but a dent has a limit, and a point cannot stay popped in or change
/// places with another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stuffing {
    /// A point is left alone while it is within this share of the shell's size from its place.
    pub play: f32,
    /// The rate of the pull beyond that, in rad/s.
    pub rate: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Gas {
    /// The gas presses on the skin whenever it has less than this share of the rest pose's volume, and sucks
    /// whenever it has more than all of it.
    pub fill: f32,
    /// The frequency at which the gas alone would make the skin breathe, in rad/s.
    pub springiness: f32,
}

/// The pressure for a unit of mass is `stiffness` times the amount by which the volume is short of `volume`, up to
/// `limit`.
#[derive(Clone, Copy, Default)]
pub struct PressureLaw {
    pub volume: f32,
    pub stiffness: f32,
    pub limit: f32,
}

impl ShellMaterial {
    /// Caps each force to its share of the stability limit.
    pub fn stabilised(mut self, shape: &ShellShape) -> Self {
        self.rescue = self.rescue.max(self.pull).min(PULL_SHARE.sqrt() / SUBSTEP);
        self.pull = self.pull.min(self.rescue);
        self.stuffing.rate = self.stuffing.rate.min(PULL_SHARE.sqrt() / SUBSTEP);
        self.top_drag = self.top_drag.max(self.drag).min(DRAG_SHARE / (2.0 * SUBSTEP));
        self.cushion = self.cushion.min(DRAG_SHARE / (2.0 * SUBSTEP));
        let mut left = LIMIT
            - squared(self.rescue * SUBSTEP)
            - squared(self.stuffing.rate * SUBSTEP)
            - 2.0 * (self.top_drag + self.cushion) * SUBSTEP;
        if let Some(gas) = &mut self.gas {
            gas.springiness = gas.springiness.min(GAS_SHARE.sqrt() / SUBSTEP);
            left -= GAS_SHARE;
        }

        let modes = shape.springs.each_ref().map(|springs| springs.fastest_mode * OUT_OF_POSE / self.mass);
        let sum = |part: fn(&DampedSpring) -> f32| {
            part(&self.springs[0]) * modes[0] + part(&self.springs[1]) * modes[1]
        };
        let tension = self.tension * MESH_MODE / (self.mass * shape.shares[0]);
        let stiffness = (sum(|spring| spring.stiffness) + tension) * SUBSTEP * SUBSTEP;
        let damping = sum(|spring| spring.damping) * 2.0 * SUBSTEP;
        let stiffness_kept = (left * STIFFNESS_PORTION / stiffness).min(1.0);
        let damping_kept = ((left - stiffness * stiffness_kept) / damping).min(1.0);
        // What a fine mesh cannot carry goes into the pull, whose limit does not depend on the mesh.
        let lost = self.tension * (1.0 - stiffness_kept) / self.mass * PULL_FOR_TENSION;
        self.pull = (self.pull * self.pull + lost).sqrt().min(self.rescue);
        self.tension *= stiffness_kept;
        for spring in &mut self.springs {
            spring.stiffness *= stiffness_kept;
            spring.damping *= damping_kept;
        }
        self
    }

    pub fn pressure_law(&self, shape: &ShellShape) -> PressureLaw {
        let Some(gas) = self.gas else { return PressureLaw::default() };
        let full = shape.volume * cubed(self.scale);
        let (area, edge) = (3.0 * full / self.scale, shape.edge() * self.scale);
        PressureLaw {
            volume: gas.fill * full,
            stiffness: squared(gas.springiness / area),
            // Pressure also stiffens the skin across its triangles, by about an edge's length × the pressure.
            limit: GAS_SHARE * shape.shares[0] / (edge * SUBSTEP * SUBSTEP),
        }
    }
}

impl DampedSpring {
    /// The spring that rings at a frequency and damping ratio between two masses. It is fitted to the substep,
    /// whose explicit damping would otherwise raise both.
    pub fn ringing(hertz: f32, ratio: f32, [a, b]: [f32; 2]) -> Self {
        let (mass, angle) = (a * b / (a + b), std::f32::consts::TAU * hertz * SUBSTEP);
        let (decay, swing) = (libm::expf(-ratio * angle), angle * (1.0 - ratio * ratio).sqrt());
        Self {
            stiffness: mass * (1.0 + decay * decay - 2.0 * decay * libm::cosf(swing)) / (SUBSTEP * SUBSTEP),
            damping: mass * (1.0 - decay * decay) / SUBSTEP,
        }
    }
}
