//! What a soft body is made of, and how strong its forces may be.
//!
//! They are explicit, so they add no damping of their own and a spring rings at its true frequency. An
//! explicit step is stable while K h² + 2 C h < 4 for the fastest mode, with K and C the stiffness and
//! damping per unit mass. Each force gets a fixed share of that 4 and is capped to it, so no setting can
//! blow up: past its cap a force just gets no stiffer.

use super::Shape;
use crate::physics::tuning::H;

/// Shares of the stability limit. The rest is for the springs.
const LIMIT: f32 = 3.6;
const PULL_SHARE: f32 = 0.8;
const GAS_SHARE: f32 = 0.5;
const DRAG_SHARE: f32 = 0.5;
/// Of the springs' share, stiffness may take this much. Damping gets what is left.
const STIFFNESS_PORTION: f32 = 0.75;
/// Springs that are bent out of their rest pose can line up and ring this much faster, squared.
const OUT_OF_POSE: f32 = 1.2;
/// The fastest mode of a triangle mesh's edges, in stiffness per mass of a point.
const MESH_MODE: f32 = 9.0;
/// A pull of this many (rad/s)² holds a body up about as well as a tension of 1 N/m for each kg does.
const PULL_FOR_TENSION: f32 = 140.0;
/// The pull grows to the rescue as the points' mean distance from the pose grows over these shares of the
/// body's size. A body that merely slumps stays below the first.
pub(super) const OUT_OF_SHAPE: (f32, f32) = (0.36, 0.9);

/// The least damping ratio, so that any soft body comes to rest in the end.
pub(crate) const LEAST_DAMPING: f32 = 0.04;

/// What a soft body is made of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fabric {
    /// Distance of the skin's points from the centre at rest, m.
    pub scale: f32,
    /// kg.
    pub mass: f32,
    /// The radius of each point of the skin, and of the hub, m.
    pub thickness: f32,
    pub hub_radius: f32,
    /// For the edges and for the spokes.
    pub springs: [Spring; 2],
    /// Pulls each edge towards its direction at rest, as well as its length, N/m. It is what keeps a skin
    /// from folding into a zigzag.
    pub tension: f32,

    /// Pulls each point towards its place in the rest pose, rad/s. It is what undoes an inversion.
    pub pull: f32,
    /// What the pull grows to when the body is far out of shape, rad/s. It outmatches any tangle.
    pub rescue: f32,
    pub stuffing: Stuffing,
    /// The rate at which motion other than the body's own travel and spin dies away, 1/s.
    pub drag: f32,
    /// Dry friction within the body, as a share of the load on it. A great wobble hardly feels it, but it ends a
    /// small one, and the slow sway of a pile. It is more drag, up to `top_drag` in all.
    pub friction: f32,
    pub top_drag: f32,
    /// More of the same for a point that is touching something, towards and away from the centre, 1/s.
    /// It ends a run of small bounces without deadening the wobble.
    pub cushion: f32,
    pub gas: Option<Gas>,
    /// The share of their speed that the player gets back after landing on it. The skin is too heavy to throw
    /// them back by itself.
    pub bounce: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring {
    /// N/m.
    pub stiffness: f32,
    /// N s/m.
    pub damping: f32,
}

/// Pulls back a point of the skin that is far from where a squashed and sheared rest pose would have it. A slump
/// is free, but a dent has a limit, and a point cannot stay popped in or change places with another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stuffing {
    /// It leaves a point alone within this share of the body's size.
    pub play: f32,
    /// rad/s.
    pub rate: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gas {
    /// The gas presses on the skin whenever it has less than this share of the rest pose's volume, and sucks
    /// whenever it has more than all of it.
    pub fill: f32,
    /// The frequency at which the gas alone would make the skin breathe, rad/s.
    pub springiness: f32,
}

/// The pressure for a unit of mass is `stiffness` × what the volume is short of `volume`, up to `limit`.
#[derive(Clone, Copy, Default)]
pub(super) struct PressureLaw {
    pub volume: f32,
    pub stiffness: f32,
    pub limit: f32,
}

impl Fabric {
    /// Caps each force to its share of the stability limit.
    pub(super) fn stabilised(mut self, shape: &Shape) -> Self {
        self.rescue = self.rescue.max(self.pull).min(PULL_SHARE.sqrt() / H);
        self.pull = self.pull.min(self.rescue);
        self.stuffing.rate = self.stuffing.rate.min(PULL_SHARE.sqrt() / H);
        self.top_drag = self.top_drag.max(self.drag).min(DRAG_SHARE / (2.0 * H));
        self.cushion = self.cushion.min(DRAG_SHARE / (2.0 * H));
        let mut left = LIMIT
            - (self.rescue * H).powi(2)
            - (self.stuffing.rate * H).powi(2)
            - 2.0 * (self.top_drag + self.cushion) * H;
        if let Some(gas) = &mut self.gas {
            gas.springiness = gas.springiness.min(GAS_SHARE.sqrt() / H);
            left -= GAS_SHARE;
        }

        let modes = shape.springs.each_ref().map(|springs| springs.fastest_mode * OUT_OF_POSE / self.mass);
        let sum =
            |part: fn(&Spring) -> f32| part(&self.springs[0]) * modes[0] + part(&self.springs[1]) * modes[1];
        let tension = self.tension * MESH_MODE / (self.mass * shape.shares[0]);
        let stiffness = (sum(|spring| spring.stiffness) + tension) * H * H;
        let damping = sum(|spring| spring.damping) * 2.0 * H;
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

    pub(super) fn pressure_law(&self, shape: &Shape) -> PressureLaw {
        let Some(gas) = self.gas else { return PressureLaw::default() };
        let full = shape.volume * self.scale.powi(3);
        let (area, edge) = (3.0 * full / self.scale, shape.edge() * self.scale);
        PressureLaw {
            volume: gas.fill * full,
            stiffness: (gas.springiness / area).powi(2),
            // Pressure also stiffens the skin across its triangles, by about an edge's length × the pressure.
            limit: GAS_SHARE * shape.shares[0] / (edge * H * H),
        }
    }
}

impl Spring {
    /// The spring that rings at a frequency and damping ratio between two masses. It is fitted to the substep,
    /// whose explicit damping would otherwise raise both.
    pub fn ringing(hertz: f32, ratio: f32, [a, b]: [f32; 2]) -> Self {
        let (mass, angle) = (a * b / (a + b), std::f32::consts::TAU * hertz * H);
        let (decay, swing) = ((-ratio * angle).exp(), angle * (1.0 - ratio * ratio).sqrt());
        Self {
            stiffness: mass * (1.0 + decay * decay - 2.0 * decay * swing.cos()) / (H * H),
            damping: mass * (1.0 - decay * decay) / H,
        }
    }
}
