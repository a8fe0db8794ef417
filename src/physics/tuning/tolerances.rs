//! The solver's tolerances of length, in metres. All but [`TINY`] derive from one slop.

const SLOP: f64 = 0.005;

const fn slops(count: f64) -> f32 {
    (count * SLOP) as f32
}

/// Rigid contacts leave this much overlap to their springs, and move the two apart beyond it. If it is larger, fruits
/// visibly sink into each other. If it is smaller, an ordinary pile is corrected by position in every tick, and jitters.
pub const LINEAR_SLOP: f32 = slops(1.0);

/// The same for the contacts of skins. If it is larger, skins visibly cut into each other. If it is smaller, a light
/// point between two heavy bodies is pushed to and fro.
pub const SKIN_SLOP: f32 = 8.0 * LINEAR_SLOP;

/// A contact between a lattice and a body counts as no deeper than this, and so pushes gently. If it is larger, a probe that
/// comes and goes at the rim of a face kicks its pile, which then never sleeps. If it is smaller, overlaps linger.
pub const LATTICE_RECOVERY: f32 = 2.0 * LINEAR_SLOP;
/// Its depth between these two counts as well. If the first is larger, a corner that bears a pile creeps far into its
/// neighbour. If it is smaller, that pile is kicked as above.
pub const LATTICE_SINKING: [f32; 2] = [6.0 * LINEAR_SLOP, 46.0 * LINEAR_SLOP];

/// A manifold leaves this much overlap alone, and moves the two apart beyond it. If it is larger, a tall stack is visibly
/// shorter than its parts. If it is smaller, a stack is corrected by position in every tick, and creeps.
pub const MANIFOLD_SLOP: f32 = slops(0.4);

/// A contact with no more gap than this counts as closed. If it is larger, fruits merge across a gap that can be seen. If
/// it is smaller, fruits that lie side by side with no load do not merge.
pub const TOUCH_DISTANCE: f32 = slops(0.8);

/// Spheres get a contact while they are still this far apart, beyond what their speeds call for. If it is larger, the
/// solver carries contacts that never close. If it is smaller, a sphere that is knocked within a tick sinks into a
/// neighbour that it has no contact with.
pub const SPECULATIVE_MARGIN: f32 = 3.0 * TOUCH_DISTANCE;

/// The speculative margin of skins, whose light points change speed abruptly. If it is larger, many more points get
/// contacts. If it is smaller, a point gets through a triangle within a tick.
pub const SKIN_MARGIN: f32 = 6.0 * LINEAR_SLOP;

/// The speculative margin of rigid bodies. If it is larger, the solver carries manifolds that never close. If it is
/// smaller, they cannot be kept for as long.
pub const RIGID_MARGIN: f32 = 4.0 * LINEAR_SLOP;

/// A pair keeps its manifolds until the two bodies have moved this far between them. If it is larger, their points are
/// left in the wrong places. If it is smaller, a settling pile finds them afresh more often.
pub const MANIFOLD_DRIFT: f32 = RIGID_MARGIN / 2.0;

/// A fast rigid body is stopped once it is this deep in a block, or sooner if it is thin. If it is larger, a hard hit
/// shows inside the wall. If it is smaller, ordinary falls have to be followed in steps.
pub const LONGEST_STRIDE: f32 = 50.0 * LINEAR_SLOP;

/// A fat bound is this much larger than the swept bound inside it. If it is larger, the pair cache holds more pairs that
/// never touch. If it is smaller, the cache is rebuilt more often.
pub const FAT_MARGIN: f32 = SPECULATIVE_MARGIN;

/// In a crowd, a body keeps only the neighbours that come this near. If it is larger, passers-by use up its room. If it
/// is smaller, it drops pairs that are about to touch.
pub const CROWD_MARGIN: f32 = slops(10.0);

/// A body that is no deeper than this in a box only rests against it. If it is larger, a block can be placed through the
/// side of a toy. If it is smaller, a toy that lies on a block counts as being inside it.
pub const GRAZE_DEPTH: f32 = 2.0 * LINEAR_SLOP;

/// A sphere stops swelling while the blocks would leave it less play than this. If it is larger, fruits stay small in
/// gaps that they fit. If it is smaller, a fruit wedges itself between two walls.
pub const SWELL_CLEARANCE: f32 = GRAZE_DEPTH;

/// Skins that are deeper than this in each other are tangled, and are slid apart as wholes. If it is larger, their
/// contacts draw spikes out of them first. If it is smaller, the skins of an ordinary pile count as tangled.
pub const TANGLE_DEPTH: f32 = 1.5 * SKIN_SLOP;

/// A point that is nearer than this to another skin meets its smooth normal, and not a triangle's own. If it is larger,
/// distant points get a plane that misses the skin. If it is smaller, a loaded contact flutters between triangles.
pub const SMOOTH_NORMAL_DISTANCE: f32 = 2.0 * SKIN_SLOP;

/// A probe on the edge of a block is a sphere of this radius. If it is larger, skins float off edges. If it is smaller,
/// the probe meets only the nearest triangle, and the skin rattles on it.
pub const PROBE_RADIUS: f32 = SKIN_MARGIN;

/// A shell is calm while its points keep within this distance of where they were, on average. If it is larger, a shell
/// that still creeps falls asleep. If it is smaller, the give of its contacts keeps it awake.
pub const CALM_DRIFT: f32 = LINEAR_SLOP;

/// A rigid body is calm while none of it moves this far in the time that it takes to fall asleep. If it is larger, a
/// body that is starting to tip falls asleep. If it is smaller, the last bobs of a raft keep it awake.
pub const RIGID_CALM_DRIFT: f32 = 2.0 * CALM_DRIFT;

/// The search for where two shapes meet ignores moves and gaps below this. If it is larger, a plane is laid in the wrong
/// place for a glancing hit. If it is smaller, every resting contact pays for the search.
pub const NEGLIGIBLE_MOVE: f32 = 2.0 * LINEAR_SLOP;

/// A centre that has to be stopped short of a block stays this far outside it. If it is larger, the stop shows as a jump.
/// If it is smaller, rounding can put the centre back inside.
pub const BLOCK_CLEARANCE: f64 = SLOP / 5.0;

/// Two surfaces that are nearer than this are flush. If it is larger, real steps and gaps are ignored. If it is smaller,
/// rounding decides which side of one surface the other is on.
pub const FLUSH_DISTANCE: f32 = BLOCK_CLEARANCE as f32;

/// An offset below this length has no direction. It follows from the precision of `f32`, and not from the slop. If it
/// is larger, real normals are thrown away. If it is smaller, normalising turns rounding into a normal.
pub const TINY: f32 = 1e-5;

// A contact must exist before it can count as closed, and a resting one must not count as an overlap or a tangle.
const _: () =
    assert!(TOUCH_DISTANCE < SPECULATIVE_MARGIN && LINEAR_SLOP < GRAZE_DEPTH && SKIN_SLOP < TANGLE_DEPTH);
// A crowd must not drop a pair that the speculative margins call for.
const _: () = assert!(SPECULATIVE_MARGIN < CROWD_MARGIN && SKIN_MARGIN < CROWD_MARGIN);
