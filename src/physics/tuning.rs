//! Every tolerance and rate of the solver, with its unit and its reason.

use crate::math::{TICK, ticks};

/// Gravity on toys, m/s².
pub(crate) const GRAVITY: f32 = 9.8;
/// No toy moves faster, m/s.
pub(crate) const TOP_SPEED: f32 = 200.0;
/// Coulomb friction between toys. With a block it is that block's.
pub const FRICTION: f32 = crate::world::PLAIN.friction;
/// Rolling resistance: the braking torque over normal force × radius.
pub const ROLLING_RESISTANCE: f32 = 0.02;
/// The same for a soft body, which would otherwise rock on its facets for a long time.
pub const SOFT_ROLLING_RESISTANCE: f32 = 0.03;

/// Every toy floats with this share of itself under water, whatever its mass. By their masses, all would sit on top.
pub const FLOATING_SHARE: f32 = 0.5;
/// The drag on a toy of radius 1 m under water, 1/s. It goes as the rate of a bob does, so all sizes bob as often.
pub const WATER_DRAG: f32 = 2.4;
/// More of it for each radius a second of speed, which is what stops a dive.
pub const WATER_FORM_DRAG: f32 = 0.3;

/// The drag on a toy in a wind, 1/s. It lets one hover over a fan.
pub const WIND_DRAG: f32 = 1.5;
/// A belt stops a toy's spin at this rate, 1/s, so that it is carried and does not roll on the spot.
pub const BELT_DRAG: f32 = 14.0;

/// A hand pulls with at most the first of these times a toy's weight, and a pin with the second.
pub const HOLD_STRENGTH: f32 = 5.0;
pub const PIN_STRENGTH: f32 = 40.0;
/// Both close the gap at this rate, 1/s, but no faster than this deceleration can undo, m/s².
pub const HOLD_RATE: f32 = 16.0;
pub const HOLD_BRAKING: f32 = 26.0;
/// They stop a toy's swing and its spin at these rates, 1/s.
pub const HOLD_DRAG: f32 = 2.0;
pub const HOLD_SPIN_DRAG: f32 = 5.0;
/// A pinned ball has this mass, kg.
pub const PINNED_MASS: f32 = 20_000.0;

/// Length of a tick, s.
pub const DT: f32 = TICK as f32;
/// Substeps a tick while any soft body is awake, and their length, s. Springs need short ones.
const FINE_SUBSTEPS: u32 = 4;
pub const H: f32 = DT / FINE_SUBSTEPS as f32;
/// Substeps a tick for balls alone.
const COARSE_SUBSTEPS: u32 = 3;

/// Contacts between balls, and of balls with blocks. The frequency sets how deep a pile presses. With one
/// iteration a substep a deep pile rings unless overlap is pushed out slowly, hence the great damping.
const HARD: ContactSpring = ContactSpring { hertz: 110.0, damping: 110.0, depth: 0.005, kick: f32::INFINITY };
/// Contacts of skins. A light point caught between two heavy things cannot satisfy both, so these must give.
const YIELDING: ContactSpring = ContactSpring { hertz: 110.0, damping: 40.0, depth: 0.04, kick: 60.0 };
/// Overlap that is too deep for the spring is undone by moving the two apart, no faster than this, m/s.
pub const PARTING_SPEED: f32 = 2.0;

/// A contact is made this long before the surfaces meet, beyond what their speeds call for, m.
pub const MARGIN: f32 = 0.012;
/// The same for skins, whose light points change speed abruptly, m.
pub const SKIN_MARGIN: f32 = 0.03;
/// A skin is pushed no more steeply across the line between two bodies than this cosine allows. All the
/// contacts of a pair then part them the same way, so two skins cannot lock together.
pub const AGREES: f32 = 0.1;
/// A skin that a block holds out by this many times its radius is snagged, and is let slip.
pub const SNAG: f32 = 1.3;
/// A ball may stray this far before the plan of its neighbours stops being enough, m.
pub const LEEWAY: f32 = 0.012;
/// Planning costs about as much for each ball as this many searches for the neighbours of a stray.
pub const PLAN_COST: f32 = 0.4;

/// Balls with no more gap than this are touching, m.
pub const TOUCH: f32 = 0.004;
/// A body that is no deeper than this in a box only rests against it, m.
pub const GRAZE: f32 = 0.01;
/// A centre that had to be stopped short of a block stays this far outside, m.
pub const BACK_OFF: f64 = 0.001;

/// A new ball swells to its full radius from nothing in this time, s. It starts at about two thirds.
pub const SWELL_TIME: f32 = 0.45;
/// It stops swelling while blocks would leave it less play than this, m.
pub const SWELL_PLAY: f32 = 0.01;

/// A ball slower than this is calm, m/s.
pub const CALM_SPEED: f32 = 0.04;
/// A soft body is calm while its points keep within this distance, m, and under this speed, m/s, on average.
pub const CALM_DRIFT: f32 = 0.005;
pub const CALM_TREMBLE: f32 = 0.4;
/// A group falls asleep when all its bodies have been calm for this many ticks.
pub const CALM_TICKS: u32 = ticks(0.5);
/// Groups are worked out once in this many ticks.
pub const GROUPING_PERIOD: u32 = 15;
/// A group is parked when all of it is farther than this from the player, horizontally, m.
pub const PARK_DISTANCE: f64 = 160.0;
/// It carries on when any of it is nearer than this, m.
pub const RESUME_DISTANCE: f64 = 144.0;

/// Balls that reach no farther than this in a tick share the fine grid, m. The rest would coarsen it.
pub const SMALL_REACH: f32 = 0.65;
/// Balls in one thread's share of the work. It is fixed so that results do not depend on the threads.
pub const REGION: usize = 1024;

struct ContactSpring {
    hertz: f32,
    /// Damping ratio.
    damping: f32,
    /// It pushes no harder beyond this overlap, m.
    depth: f32,
    /// The most that its remembered impulse may change its speed by in a substep, m/s.
    kick: f32,
}

/// How a tick is divided, and what follows from that for a contact's spring.
#[derive(Clone, Copy, Debug)]
pub struct Stepping {
    pub substeps: u32,
    /// Substeps a second.
    pub rate: f32,
    /// The parting speed that a metre of overlap asks for, 1/s.
    pub bias_rate: f32,
    /// The share of its impulse that a contact keeps in an iteration. What it sheds makes it a spring.
    pub firmness: f32,
    /// As in [`ContactSpring`].
    pub depth: f32,
    pub kick: f32,
}

impl Stepping {
    pub const BALLS_ALONE: Self = Self::new(COARSE_SUBSTEPS, HARD);
    pub const BALLS: Self = Self::new(FINE_SUBSTEPS, HARD);
    pub const SKINS: Self = Self::new(FINE_SUBSTEPS, YIELDING);

    const fn new(substeps: u32, ContactSpring { hertz, damping, depth, kick }: ContactSpring) -> Self {
        let (h, omega) = (DT / substeps as f32, std::f32::consts::TAU * hertz);
        let spring = 2.0 * damping + h * omega;
        Self {
            substeps,
            rate: 1.0 / h,
            bias_rate: omega / spring,
            firmness: 1.0 - 1.0 / (1.0 + h * omega * spring),
            depth,
            kick,
        }
    }
}
