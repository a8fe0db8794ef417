//! How a tick is divided into substeps, and how soft a contact is in one of them.

use crate::physics::tuning::{COARSE_SUBSTEPS, DT, FINE_SUBSTEPS, GRAVITY, RIGID_CONTACT, SKIN_CONTACT};

/// A contact acts as a damped spring.
pub struct ContactSpring {
    pub hertz: f32,
    pub damping_ratio: f32,
    /// The spring pushes no harder beyond this overlap, in metres.
    pub depth: f32,
    /// The most that a warm start may change the contact's speed by in a substep, in m/s.
    pub warm_start_limit: f32,
    /// Once the contacts of a node press with this many times its weight, their springs start to fade. At twice that
    /// load they only hold.
    ///
    /// A spring's push builds up over several substeps, so it comes late, and a late push feeds any sway of a pile.
    /// The iteration damps a quick sway by more than that, but not the slow one of a pile over some 15 spheres deep.
    pub heavy_load: f32,
}

/// The number of substeps, and the coefficients of a [`ContactSpring`] at that rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stepping {
    pub substeps: u32,
    /// How many substeps there are in a second.
    pub rate: f32,
    /// The parting speed that a metre of overlap asks for, in 1/s.
    pub bias_rate: f32,
    /// The share of its impulse that a contact sheds in an iteration, which is what makes it a spring.
    pub softness: f32,
    /// A node's load over its mass, times this, is its share of a heavy load. The unit is s/m.
    pub per_heavy_load: f32,
    /// See [`ContactSpring::depth`].
    pub depth: f32,
    /// See [`ContactSpring::warm_start_limit`].
    pub warm_start_limit: f32,
}

impl Stepping {
    /// Rigid contacts use this while only spheres with no joints are awake.
    pub const SPHERES_ALONE: Self = Self::new(COARSE_SUBSTEPS, RIGID_CONTACT);
    /// Rigid contacts use this while a joint or any other body is awake.
    pub const RIGID: Self = Self::new(FINE_SUBSTEPS, RIGID_CONTACT);
    /// The contacts of skins always use this.
    pub const SKINS: Self = Self::new(FINE_SUBSTEPS, SKIN_CONTACT);

    const fn new(substeps: u32, spring: ContactSpring) -> Self {
        let (h, omega) = (DT / substeps as f32, std::f32::consts::TAU * spring.hertz);
        let resistance = 2.0 * spring.damping_ratio + h * omega;
        Self {
            substeps,
            rate: 1.0 / h,
            bias_rate: omega / resistance,
            softness: 1.0 / (1.0 + h * omega * resistance),
            per_heavy_load: 1.0 / (spring.heavy_load * GRAVITY * h),
            depth: spring.depth,
            warm_start_limit: spring.warm_start_limit,
        }
    }
}
