//! The solver turns bodies into [`node`]s, solves their contacts, joints and tethers, and moves the bodies.
//!
//! It takes a few substeps with one iteration each, and keeps the narrow phase's contacts for all of them (Macklin et
//! al., "Small Steps in Physics Simulation"). It knows nodes and contacts, but not what collided: that is for the narrow
//! phase.

pub mod anchors;
pub mod ballast;
pub mod batch;
pub mod blows;
pub mod cached_contacts;
pub mod cell_batch;
pub mod colouring;
pub mod contact;
pub mod impulse_cache;
pub mod joints;
pub mod lattices;
pub mod layout;
pub mod manifold;
pub mod manifold_batch;
pub mod node;
pub mod rigids;
pub mod shape_matching;
pub mod shell_batch;
pub mod shell_forces;
pub mod shell_regions;
pub mod stepping;
pub mod tether;

use glam::Vec3A;
use rayon::prelude::*;

use super::StepInput;
use super::body::BodyKind;
use super::body::character::CharacterProxy;
use super::body::kinematic::KinematicSphere;
use super::body::set::{BodyIndex, BodySet};
use super::body::sphere::Sphere;
use super::broad_phase::pair_cache::PairCache;
use super::joint::list::Joints;
use super::narrow_phase::rigid::tiles::BlockTiles;
use super::simd::widest;
use super::tether::Tethers;
use super::tuning::REGION;
use crate::world::{Reader, World};
use anchors::Anchors;
use blows::Blow;
use cached_contacts::CachedContacts;
use contact::{ContactList, Contacts, ImpulseOwner, StandIn};
use joints::road::Roads;
use joints::{JointSolver, WeighedBodies};
use lattices::LatticeSolver;
use layout::{NodeIndex, NodeLayout};
use node::{ImpulseReplay, Node};
use rigids::{RigidSolver, press_on_kinematics};
use shell_batch::ShellSolver;
use shell_regions::in_two_waves;
use stepping::Stepping;
use tether::TetherConstraint;

/// What one pass over the constraints does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverPass {
    /// It applies the impulses that the last tick ended with.
    WarmStart,
    /// It does one iteration.
    Solve,
}

/// The next tick reuses only spare capacity and the joints' plan.
#[derive(Default)]
pub struct Solver {
    stepping: Stepping,
    nodes: Vec<Node>,
    sphere_regions: Vec<SphereRegion>,
    shells: ShellSolver,
    lattices: LatticeSolver,
    rigids: RigidSolver,
    anchors: Anchors,
    character: NodeIndex,
    character_replay: ImpulseReplay,
    tethers: Vec<TetherConstraint>,
    pub joints: JointSolver,
}

/// What holds bodies, beside their contacts.
#[derive(Clone, Copy)]
pub struct Holds<'a> {
    pub tethers: &'a Tethers,
    pub joints: &'a Joints,
}

/// What the solver keeps beside the nodes of one region of the spheres.
#[derive(Default)]
struct SphereRegion {
    spheres: Vec<SphereSubstep>,
    /// Whether any of them is near water or a block that acts.
    has_external_forces: bool,
    /// Whether any of them ended the tick below the world.
    has_fallen: bool,
}

/// What happens to one sphere in each substep, before its contacts are solved.
#[derive(Clone, Copy, Default)]
struct SphereSubstep {
    /// What gravity, water and wind add to its velocity.
    gain: Vec3A,
    /// What rolling resistance takes off the velocity of its rim.
    braking: Vec3A,
    replay: ImpulseReplay,
}

impl Solver {
    /// Works out the external forces, and makes the nodes and the tethers' constraints. Every constraint has then
    /// read its warm start, so this also empties the bodies' impulse caches for [`Self::finish`] to fill.
    pub fn prepare(
        &mut self,
        bodies: &mut BodySet,
        layout: &NodeLayout,
        pair_cache: &PairCache,
        Holds { tethers, joints }: Holds,
        stand_ins: &[StandIn],
        input: &StepInput,
    ) {
        let are_spheres_alone = bodies.spheres.len() == bodies.len() && self.joints.is_idle();
        self.stepping = if are_spheres_alone { Stepping::SPHERES_ALONE } else { Stepping::RIGID };
        self.tethers = TetherConstraint::all(tethers, bodies, layout, &self.stepping);
        // Nodes that the last tick left are kept, since they are about to be overwritten on all cores.
        self.nodes.resize(
            layout.shell_regions().last().map_or(bodies.spheres.len(), |it| it.nodes.end),
            Node::GROUND,
        );
        self.add_sphere_nodes(&mut bodies.spheres, pair_cache, tethers, input.world);
        self.shells.prepare(&mut bodies.shells, layout, tethers, input.world, &mut self.nodes);
        self.lattices.prepare(&mut bodies.lattices, tethers, input.world, &mut self.nodes);
        self.rigids.add_nodes(&bodies.rigids, &mut self.nodes);
        self.add_lent_nodes(input, stand_ins);
        let anchor_counts = self.anchors.count(stand_ins, bodies.rigids.len());
        self.rigids.note_lifts(bodies.rigids.len(), self.joints.lifts(joints, bodies));
        self.rigids.weigh(
            &mut bodies.rigids,
            anchor_counts,
            &mut self.nodes,
            layout,
            Holds { tethers, joints },
            input.world,
        );
        self.strengthen_tethers(bodies);
        self.anchors.prepare(stand_ins, self.rigids.inverse_inertias(), &self.nodes, layout);
        self.rigids.add_manifolds(&bodies.rigids, &mut self.nodes, layout);
        debug_assert_eq!(self.character, layout.character());
        debug_assert_eq!(self.nodes.len(), layout.stand_in(stand_ins.len()) as usize);
        self.tethers.iter_mut().for_each(|tether| tether.weigh(&self.nodes, &self.stepping));
    }

    /// Lets a hand or a pin hold a whole contraption by any one of its bodies.
    fn strengthen_tethers(&mut self, bodies: &BodySet) {
        for tether in &mut self.tethers {
            match (self.joints.heft(tether.body, bodies), bodies.resolve(tether.body)) {
                (..=1.0, _) => {}
                (heft, (BodyKind::Rigid, nth)) => {
                    self.rigids.make_heavy(nth, heft * bodies.rigids[nth].shape.mass, &mut self.nodes)
                }
                (heft, _) => tether.strength *= heft,
            }
        }
    }

    /// Makes the joints' constraints. The nodes must have been [prepared](Self::prepare).
    pub fn prepare_joints(
        &mut self,
        joints: &mut Joints,
        bodies: &BodySet,
        layout: &NodeLayout,
        roads: &mut Roads,
    ) {
        let scene = WeighedBodies {
            bodies,
            layout,
            nodes: &self.nodes,
            inverse_inertias: self.rigids.inverse_inertias(),
        };
        self.joints.prepare(joints, scene, roads);
    }

    fn add_sphere_nodes(
        &mut self,
        spheres: &mut [Sphere],
        cache: &PairCache,
        tethers: &Tethers,
        world: &World,
    ) {
        let stepping = &self.stepping;
        self.sphere_regions.resize_with(spheres.len().div_ceil(REGION), SphereRegion::default);
        let regions =
            (&mut self.sphere_regions, spheres.par_chunks_mut(REGION), self.nodes.par_chunks_mut(REGION));
        regions.into_par_iter().enumerate().for_each(|(number, (region, spheres, nodes))| {
            let mut blocks = world.reader();
            region.spheres.clear();
            region.has_external_forces = false;
            widest!(_ => for (index, (sphere, node)) in (number * REGION..).zip(spheres.iter_mut().zip(nodes)) {
                *node = region.add(sphere, tethers, stepping, &mut blocks);
                node.drift = cache.drift(index, sphere).extend(sphere.body.radius);
            });
        });
    }

    /// Adds the nodes that are not of bodies: the character, the ground, the kinematic spheres and the stand-ins.
    fn add_lent_nodes(&mut self, StepInput { character, kinematics, .. }: &StepInput, stand_ins: &[StandIn]) {
        let node = Node::point(character.velocity + Vec3A::Y * character.fall, character.mass.recip());
        (self.character, self.character_replay) = (self.nodes.len() as NodeIndex, ImpulseReplay::of(&node));
        self.nodes.extend([node, Node::GROUND]);
        self.nodes.extend(kinematics.iter().map(|kinematic| Node::point(kinematic.velocity, 0.0)));
        self.nodes.extend(stand_ins.iter().map(|stand_in| match *stand_in {
            StandIn::Belt(velocity) => Node::point(velocity, 0.0),
            StandIn::Anchor { .. } => Node::GROUND,
        }));
    }

    /// Runs the substeps of one tick.
    pub fn solve(
        &mut self,
        cached: &mut CachedContacts,
        contacts: &mut Contacts,
        character: &CharacterProxy,
    ) {
        for &(node, shift) in &contacts.shifts {
            self.nodes[node as usize].moved += shift.extend(0.0);
        }
        self.run(SolverPass::WarmStart, cached, contacts);
        for substep in 0..self.stepping.substeps {
            self.integrate(if substep == 0 { SolverPass::WarmStart } else { SolverPass::Solve }, character);
            self.run(SolverPass::Solve, cached, contacts);
            self.joints.end_substep(&self.nodes);
        }
        let seconds = self.stepping.rate.recip();
        self.nodes.par_chunks_mut(8 * REGION).flatten_iter().for_each(|node| node.travel(seconds));
        self.rigids.end_substeps(&mut self.nodes);
    }

    /// Passes once over every constraint. Tethers and joints come first, so that contacts have the last word.
    fn run(&mut self, pass: SolverPass, cached: &mut CachedContacts, contacts: &mut Contacts) {
        self.tethers.iter_mut().for_each(|tether| tether.run(pass, &mut self.nodes));
        self.joints.run(pass, &mut self.nodes);
        cached.run(pass, &mut self.nodes, &self.stepping);
        self.rigids.run(pass, &mut self.nodes);
        self.anchors.follow_bodies(&mut self.nodes);
        contacts.run(pass, &mut self.nodes, &self.stepping);
        self.anchors.push_bodies(&mut self.nodes);
    }

    /// Ends one substep and begins the next, in a single sweep over the nodes. It moves each node on, gives it gravity
    /// and its body's own forces, and warm-starts it. `last` is the pass that came before, and nothing moves after a
    /// warm start.
    fn integrate(&mut self, last: SolverPass, character: &CharacterProxy) {
        let seconds = self.stepping.rate.recip();
        let sphere_count: usize = self.sphere_regions.iter().map(|region| region.spheres.len()).sum();
        let (bodies, lent) = self.nodes.split_at_mut(self.character as usize);
        self.rigids.integrate(bodies, last);
        self.lattices.integrate(bodies, last);
        self.shells.integrate(bodies, last);

        (bodies[..sphere_count].par_chunks_mut(REGION), &mut self.sphere_regions).into_par_iter().for_each(
            |(nodes, region)| {
                for (node, sphere) in nodes.iter_mut().zip(&mut region.spheres) {
                    sphere.replay.end_substep(node, last, seconds);
                    node.accelerate(sphere.gain);
                    node.rim -= sphere.braking.extend(0.0);
                    sphere.replay.begin_substep(node);
                }
            },
        );

        let (node, immovable) = lent.split_first_mut().expect("the character always has a node");
        self.character_replay.end_substep(node, last, seconds);
        node.accelerate(Vec3A::NEG_Y * (character.fall / self.stepping.substeps as f32));
        self.character_replay.begin_substep(node);
        if last == SolverPass::Solve {
            immovable.iter_mut().for_each(|node| node.travel(seconds));
        }
    }

    /// Stores each contact's impulse for the next tick, and moves the bodies to where their nodes are.
    pub fn finish(
        &mut self,
        bodies: &mut BodySet,
        layout: &NodeLayout,
        contacts: &mut Contacts,
        tiles: &mut BlockTiles,
        input: &mut StepInput,
    ) {
        self.tethers.iter().for_each(|tether| tether.store_impulse(bodies, &self.stepping));
        contacts.for_each_impulse(|ImpulseOwner { body, key }, impulse| {
            bodies.body_mut(body).impulses.insert(key, impulse);
            KinematicSphere::receive_impulse(input.kinematics, key, impulse);
        });
        self.finish_spheres(&mut bodies.spheres, &contacts.sphere_blocks, input.world);

        let first_shell = bodies.spheres.len();
        in_two_waves(
            &mut contacts.shell_windows,
            &mut bodies.shells,
            |it| it.shells.clone(),
            |window, shells| {
                window.contacts.for_each_impulse(|ImpulseOwner { body, key }, impulse| {
                    shells[body as usize - first_shell - window.shells.start]
                        .body
                        .impulses
                        .insert(key, impulse);
                });
            },
        );
        self.shells.finish(&mut bodies.shells, &self.nodes, layout, input.world);
        self.lattices.finish(&mut bodies.lattices, &self.nodes, input.world);
        self.rigids.finish(&mut bodies.rigids, &self.nodes, tiles, input.world);
        press_on_kinematics(&bodies.rigids, layout, input.kinematics);
    }

    fn finish_spheres(&mut self, spheres: &mut [Sphere], with_blocks: &[ContactList<0>], world: &World) {
        let regions = (
            &mut self.sphere_regions,
            with_blocks,
            spheres.par_chunks_mut(REGION),
            self.nodes.par_chunks(REGION),
        );
        regions.into_par_iter().enumerate().for_each(|(number, (region, contacts, spheres, nodes))| {
            contacts.for_each_impulse(|ImpulseOwner { body, key }, impulse| {
                spheres[body as usize].body.impulses.insert(key, impulse);
            });
            let (mut blocks, indices) = (world.reader(), (number * REGION) as BodyIndex..);
            region.has_fallen = false;
            widest!(_ => for (index, (sphere, node)) in indices.zip(spheres.iter_mut().zip(nodes)) {
                sphere.last_index = index;
                sphere.finish_tick(node, &self.stepping, &mut blocks);
                region.has_fallen |= sphere.body.has_fallen();
            });
        });
    }

    /// The nodes as the last tick left them.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Takes the hard hits of the last tick.
    pub fn take_blows(&mut self) -> Vec<Blow> {
        std::mem::take(&mut self.rigids.blows)
    }

    /// Whether any sphere fell out of the world in the last tick.
    pub fn has_fallen_spheres(&self) -> bool {
        self.sphere_regions.iter().any(|region| region.has_fallen)
    }

    /// Whether any sphere was near water or a block that acts in the last tick.
    pub fn had_external_forces(&self) -> bool {
        self.sphere_regions.iter().any(|region| region.has_external_forces)
    }
}

impl SphereRegion {
    /// Works out the external force on the region's next sphere, and gives its node.
    #[inline(always)]
    fn add(
        &mut self,
        sphere: &mut Sphere,
        tethers: &Tethers,
        stepping: &Stepping,
        blocks: &mut Reader,
    ) -> Node {
        sphere.body.impulses.clear();
        let external = sphere.cell_cache.external_force(&sphere.body, blocks);
        self.has_external_forces |= external.is_some();
        sphere.body.external = external.unwrap_or_default();
        let tether = tethers.get(&sphere.body.id);
        if let Some(tether) = tether {
            tether.steady(&mut sphere.body);
        }
        let node = sphere.node(tether.is_some_and(|tether| tether.pinned));
        self.spheres.push(SphereSubstep {
            gain: sphere.body.acceleration() * stepping.rate.recip(),
            braking: sphere.braking * (stepping.substeps as f32).recip(),
            replay: ImpulseReplay::of(&node),
        });
        node
    }
}
