//! The physics of every toy. [`Physics::step`] lists the phases of a tick, and `docs/physics.md` explains them.
//!
//! | module | its job |
//! |---|---|
//! | [`body`] | the kinds of body, and the sets that hold them |
//! | [`broad_phase`] | finds the pairs of bodies that may touch in this tick |
//! | [`narrow_phase`] | turns those pairs, and the blocks round each body, into contacts |
//! | [`solver`] | solves the contacts in substeps, and moves the bodies |
//! | [`joint`] | ties bodies to each other and to the world |
//! | [`tether`] | holds a body in the hand or on a pin |
//! | [`island`] | puts still bodies to sleep, and parks distant ones |
//!
//! Positions are `f64`. Within a tick everything is an `f32` offset from where it began, so toys behave the same
//! anywhere in the world.

mod body;
mod broad_phase;
mod directory;
mod edits;
mod handling;
mod island;
mod joint;
mod local_box;
mod merging;
mod narrow_phase;
mod simd;
mod solver;
mod tether;
mod tuning;
mod validate;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(crate) use body::character::{CharacterMove, CharacterProxy};
pub(crate) use body::kinematic::KinematicSphere;
pub(crate) use body::lattice::Lattice;
pub(crate) use body::lattice::shape::LatticeShape;
pub(crate) use body::rigid::shape::RigidShape;
pub(crate) use body::shell::Shell;
pub(crate) use body::shell::material::{DampedSpring, Gas, LEAST_DAMPING, ShellMaterial, Stuffing};
pub(crate) use body::shell::shape::{ShellShape, volume};
pub(crate) use body::sphere::{PlaneLock, Sphere, SphereOverrides};
pub(crate) use body::{AnyBody, Body, BodyDef, BodyId, BodyKind, BodyRef};
pub(crate) use edits::BlockOverlaps;
pub(crate) use handling::Activity;
pub use joint::JointId;
pub(crate) use joint::list::Joints;
pub(crate) use joint::settings::LONGEST_JOINT;
pub use joint::settings::{JointKind, JointSetting, JointSettingError, JointSettings};
pub(crate) use joint::{DriverInput, Joint, JointEnd, JointPose, JointState};
pub use narrow_phase::census::ContactCensus;
pub(crate) use narrow_phase::clearance::push_out_of_blocks;
pub(crate) use narrow_phase::rigid::decking::Decking;
pub use simd::InstructionSet;
pub(crate) use solver::blows::Blow;
pub(crate) use tether::{Tether, Tethers};
pub(crate) use tuning::{DT, GRAVITY, TOP_SPEED, TOP_SPIN};

use body::set::BodySet;
use broad_phase::{BroadPhase, SphereOrder, grid_origin};
use directory::{Directory, SetId};
use island::Islands;
use joint::exemptions::Exemptions;
use merging::MergeCandidates;
use narrow_phase::NarrowPhase;
use narrow_phase::rigid::stuck;
use simd::LANES;
use solver::joints::road::Roads;
use solver::layout::NodeLayout;
use solver::{Holds, Solver, shell_regions};
use tether::is_in_hand;
use tuning::{REGION, RIGID_REGION};

use crate::math::tree_bytes;
use crate::world::World;

/// Every body in a world. After it has been deserialised, it must be [revived](Self::revived).
///
/// World files hold these fields in this order. A change to them needs a new `SOLVER_LAYOUT`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Physics {
    awake: BodySet,
    islands: Islands,
    is_sleep_forbidden: bool,
    ticks_since_sleep_check: u32,
    broad_phase: BroadPhase,
    tethers: Tethers,
    #[serde(default, skip_serializing_if = "Joints::is_unused")]
    joints: Joints,
    #[serde(skip)]
    directory: Directory,
    #[serde(skip)]
    scratch: Scratch,
}

/// The buffers that a tick works in. What they keep between ticks is a cache or a report of the last tick, so a
/// clone starts with empty ones.
#[derive(Default)]
struct Scratch {
    exemptions: Exemptions,
    layout: NodeLayout,
    narrow_phase: NarrowPhase,
    merge_candidates: MergeCandidates,
    solver: Solver,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What acts on the bodies from outside in one tick.
pub(crate) struct StepInput<'a> {
    pub world: &'a World,
    pub character: &'a CharacterProxy,
    /// The step adds the force of its contacts to each of these.
    pub kinematics: &'a mut [KinematicSphere],
    /// Whether spheres of one family that touch are taken out, two by two.
    pub merging: bool,
}

/// What happened in one tick.
#[derive(Default)]
pub(crate) struct StepOutcome {
    /// The character's corrected move, if a body was in its way.
    pub character_move: Option<CharacterMove>,
    /// The spheres that were taken out to be merged.
    pub merged: Vec<[Sphere; 2]>,
    /// The joints that were on those spheres.
    pub unseated: Vec<Joint>,
    /// The bodies that fell out of the world.
    pub lost: Vec<BodyId>,
    pub blows: Vec<Blow>,
}

impl Physics {
    /// Advances every awake body by one tick.
    pub fn step(&mut self, input: StepInput) -> StepOutcome {
        let BodySet { spheres, shells, rigids, lattices } = &self.awake;
        if spheres.len() > REGION || shells.len() > LANES || rigids.len() > RIGID_REGION || lattices.len() > 1
        {
            // Forking is far cheaper from within the thread pool than from outside it.
            rayon::scope(|_| self.run_phases(input))
        } else {
            self.run_phases(input)
        }
    }

    fn run_phases(&mut self, mut input: StepInput) -> StepOutcome {
        self.park_and_resume_islands(input.character);
        self.run_broad_phase(&input);
        self.run_narrow_phase(&input);
        let character_move = self.run_solver(&mut input);
        self.free_stuck_rigids(input.world);
        let merging = self.choose_merges();
        let merged = self.copies_of(&merging);
        self.sleep_calm_islands(merging.as_flattened());
        let unseated = self.joints_of_merged(&merged);
        let lost = self.remove_merged_and_lost(&merged);
        self.validate();
        StepOutcome { character_move, merged, unseated, lost, blows: self.scratch.solver.take_blows() }
    }

    /// Finds the pairs of bodies that may touch, and wakes the islands that something is about to touch.
    fn run_broad_phase(&mut self, input: &StepInput) {
        let origin = grid_origin(input.character);
        self.update_exemptions();
        for (index, kinematic) in input.kinematics.iter().enumerate() {
            self.wake_islands(|island| island.overlaps(kinematic.body(index).swept_box()));
        }
        self.update_pairs(origin);
        if self.wake_touched_islands(input.character, origin) {
            self.update_pairs(origin);
        }
        let is_in_hand = |nth: u32| is_in_hand(&self.tethers, self.awake.rigids[nth as usize].body.id);
        self.broad_phase.rigid_pairs_mut().add_lent(input.kinematics, input.character, is_in_hand);
        self.validate_pairs(origin);
    }

    fn update_pairs(&mut self, origin: DVec3) {
        let are_shells_sorted = shell_regions::sort(&mut self.awake.shells);
        if self.broad_phase.update(&mut self.awake, origin) == SphereOrder::Changed || are_shells_sorted {
            self.directory.record(SetId::Awake, &self.awake);
        }
        self.drop_exempt_pairs();
    }

    /// Makes the contacts of this tick.
    fn run_narrow_phase(&mut self, input: &StepInput) {
        let Scratch { layout, narrow_phase, merge_candidates, .. } = &mut self.scratch;
        layout.update(&self.awake, input.kinematics.len());
        narrow_phase.collide(&mut self.awake, &self.broad_phase, layout, &self.tethers, input);
        merge_candidates.clear();
        if input.merging {
            merge_candidates.add(&self.awake.spheres, self.broad_phase.pairs());
        }
    }

    /// Solves the joints and the contacts, moves the bodies, and says how they changed the character's move.
    fn run_solver(&mut self, input: &mut StepInput) -> Option<CharacterMove> {
        let Scratch { layout, narrow_phase, solver, .. } = &mut self.scratch;
        let (bodies, (contacts, tiles)) = (&mut self.awake, narrow_phase.for_solver());
        let holds = Holds { tethers: &self.tethers, joints: &self.joints };
        solver.joints.plan(&self.joints, bodies, &self.directory);
        solver.prepare(bodies, layout, self.broad_phase.cache(), holds, &contacts.stand_ins, input);
        let mut roads = Roads { world: input.world, tiles, rigid_pairs: self.broad_phase.rigid_pairs() };
        solver.prepare_joints(&mut self.joints, bodies, layout, &mut roads);
        solver.solve(self.broad_phase.cache_mut().contacts_mut(), contacts, input.character);
        solver.finish(bodies, layout, contacts, tiles, input);
        solver.joints.finish(&mut self.joints, bodies);
        narrow_phase.character_move(&self.awake, solver.nodes(), layout)
    }

    /// This is done once between two checks for sleep, so that no body falls asleep while it is stuck.
    fn free_stuck_rigids(&mut self, world: &World) {
        if self.ticks_since_sleep_check == 0 {
            let (_, tiles) = self.scratch.narrow_phase.for_solver();
            self.awake.rigids.iter_mut().for_each(|rigid| stuck::free(rigid, tiles, world));
        }
    }

    /// Gives the ids of the bodies that have fallen out of the world.
    fn remove_merged_and_lost(&mut self, merged: &[[Sphere; 2]]) -> Vec<BodyId> {
        self.broad_phase.end_tick(&mut self.awake.spheres);
        // The solver has looked at the spheres already, which saves reading them all again.
        let spheres = if self.scratch.solver.has_fallen_spheres() { &self.awake.spheres[..] } else { &[] };
        let fallen = self.awake_with(spheres).filter(|body| body.has_fallen());
        let lost: Vec<BodyId> = fallen.map(|body| body.id).collect();
        let parents = merged.as_flattened().iter().map(|sphere| sphere.body.id);
        self.remove_awake(parents.chain(lost.iter().copied()).collect());
        lost
    }

    /// Gives the bodies of a deserialised state their shapes and materials back. It fails if one of them does not fit.
    pub fn revived(mut self, def_of: impl Fn(BodyId) -> Option<BodyDef>) -> Option<Self> {
        for shell in self.islands.sets_mut().chain([&mut self.awake]).flat_map(|set| &mut set.shells) {
            match def_of(shell.body.id)? {
                BodyDef::Shell { shape, material } if shape.rest.len() == shell.points.len() => {
                    shell.revive(shape, material);
                }
                _ => return None,
            }
        }
        for rigid in self.islands.sets_mut().chain([&mut self.awake]).flat_map(|set| &mut set.rigids) {
            let BodyDef::Rigid { shape } = def_of(rigid.body.id)? else { return None };
            rigid.shape = shape;
        }
        for lattice in self.islands.sets_mut().chain([&mut self.awake]).flat_map(|set| &mut set.lattices) {
            match def_of(lattice.body.id)? {
                BodyDef::Lattice { shape, squish } if shape.rest.len() == lattice.points.len() => {
                    lattice.revive(shape, squish)
                }
                _ => return None,
            }
        }
        self.directory.record(SetId::Awake, &self.awake);
        self.islands.register(&mut self.directory);
        Some(self)
    }

    /// The memory that a fresh clone holds and does not share with another state, in bytes.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let bodies = self.awake.bytes() + self.islands.bytes_beyond(&other.islands);
        let holds = tree_bytes(&self.tethers) + size_of_val(self.joints.all());
        bodies + holds + self.broad_phase.cache().saved_bytes() + self.directory.bytes()
    }

    /// Counts the contacts between bodies in the last tick.
    pub fn census(&self) -> ContactCensus {
        self.scratch.narrow_phase.census()
    }

    /// Every body that may have entered water in the last tick.
    pub fn near_water(&self) -> impl Iterator<Item = &Body> {
        let spheres = if self.scratch.solver.had_external_forces() { &self.awake.spheres[..] } else { &[] };
        self.awake_with(spheres)
    }

    /// Some spheres, and all the awake bodies of other kinds.
    fn awake_with<'a>(&'a self, spheres: &'a [Sphere]) -> impl Iterator<Item = &'a Body> {
        let shells = self.awake.shells.iter().map(|shell| &shell.body);
        let rigids = self.awake.rigids.iter().map(|rigid| &rigid.body);
        let lattices = self.awake.lattices.iter().map(|lattice| &lattice.body);
        spheres.iter().map(|sphere| &sphere.body).chain(shells).chain(rigids).chain(lattices)
    }
}
