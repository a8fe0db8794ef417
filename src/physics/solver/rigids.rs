//! The solver's part for rigid bodies: their nodes, and their manifolds in batches.

use std::cell::LazyCell;

use glam::{Mat3A, Vec3A};

use super::ballast::{Burden, fit_ballast};
use super::blows::Blow;
use super::colouring::Colouring;
use super::layout::{NodeIndex, NodeLayout};
use super::manifold_batch::ManifoldBatch;
use super::node::{ImpulseReplay, Node};
use super::{Holds, SolverPass};
use crate::math::Aabb;
use crate::physics::body::external_force::ExternalForce;
use crate::physics::body::kinematic::KinematicSphere;
use crate::physics::body::rigid::Rigid;
use crate::physics::narrow_phase::rigid::tiles::BlockTiles;
use crate::physics::narrow_phase::rigid::tunnelling::free_share;
use crate::physics::simd::{LANES, widest};
use crate::physics::tuning::{BALLAST_DRAG, DT, PINNED_MASS, SUBSTEP};
use crate::world::{Reader, WIND_REACH, World};

#[derive(Default)]
pub struct RigidSolver {
    /// The node of the first rigid body.
    first: usize,
    bodies: Vec<RigidSubstep>,
    inverse_inertias: Vec<Mat3A>,
    burdens: Vec<Burden>,
    pub blows: Vec<Blow>,
    colouring: Colouring,
    /// The manifolds between bodies, by colour. Those with blocks have colours of their own.
    colours: [Vec<Vec<ManifoldPlace>>; 2],
    /// The list only grows, and the batches that are in use come first.
    batches: Vec<ManifoldBatch>,
    batch_count: usize,
}

/// What happens to one rigid body in each substep, before its contacts are solved.
struct RigidSubstep {
    /// What gravity and water add to its velocity and to its spin.
    gain: [Vec3A; 2],
    replay: ImpulseReplay,
}

/// Where a manifold is kept, and the node on its other side.
#[derive(Clone, Copy)]
struct ManifoldPlace {
    owner: u32,
    index: u32,
    other: NodeIndex,
}

impl RigidSolver {
    /// Adds a node for each body, which has only its velocities so far.
    pub fn add_nodes(&mut self, rigids: &[Rigid], nodes: &mut Vec<Node>) {
        self.first = nodes.len();
        nodes.extend(rigids.iter().map(|rigid| Node::rigid(rigid.body.velocity, rigid.spin, 0.0)));
    }

    /// Starts the burdens of some bodies with the upward impulses that joints gave them, so that a light foot under a
    /// heavy contraption gets ballast too.
    pub fn note_lifts(&mut self, rigids: usize, lifts: impl Iterator<Item = (usize, f32)>) {
        self.burdens.clear();
        self.burdens.resize(rigids, Burden::default());
        lifts.for_each(|(nth, lift)| self.burdens[nth].add_load(-lift));
    }

    /// Takes a body that has been weighed to have at least this mass, though it weighs no more.
    pub fn make_heavy(&mut self, nth: usize, mass: f32, nodes: &mut [Node]) {
        let (node, body) = (&mut nodes[self.first + nth], &mut self.bodies[nth]);
        let lightness = (mass * node.linear.w).recip().min(1.0);
        node.linear.w *= lightness;
        self.inverse_inertias[nth] *= lightness;
        (body.gain, body.replay) = (body.gain.map(|gain| gain * lightness), ImpulseReplay::of(node));
    }

    /// Gives the nodes their masses, and works out the external forces. Every other node must have been made.
    pub fn weigh(
        &mut self,
        rigids: &mut [Rigid],
        anchor_counts: &[u32],
        nodes: &mut [Node],
        layout: &NodeLayout,
        Holds { tethers, joints }: Holds,
        world: &World,
    ) {
        let hinged = LazyCell::new(|| joints.hinged_bodies());
        fit_ballast(rigids, nodes, layout, &mut self.burdens, &mut self.blows);
        let mut blocks = world.reader();
        let is_all_dull = are_far_from_lively_blocks(rigids, &mut blocks);
        self.bodies.clear();
        self.inverse_inertias.clear();
        for ((rigid, node), &anchors) in rigids.iter_mut().zip(&mut nodes[self.first..]).zip(anchor_counts) {
            rigid.body.impulses.clear();
            rigid.body.external = ExternalForce::default();
            let id = rigid.body.id;
            let torque = if is_all_dull {
                Vec3A::ZERO
            } else {
                rigid.find_external_force(&mut blocks, || hinged.contains(&id))
            };
            let mut lightness = rigid.ballast.recip();
            rigid.body.external.spin_drag += rigid.rolling_drag(anchors > 0);
            if let Some(tether) = tethers.get(&rigid.body.id) {
                tether.steady(&mut rigid.body);
                if tether.pinned {
                    lightness = lightness.min(rigid.shape.mass / PINNED_MASS);
                }
            }
            let tensor = rigid.shape.inertia.inverse(rigid.orientation) * lightness;
            let [drag, spin_drag] = BALLAST_DRAG.map(|rate| rate * (rigid.ballast - 1.0).min(1.0));
            let spin = rigid.spin * (1.0 - (spin_drag + rigid.body.external.spin_drag) * DT).max(0.0);
            *node = Node::rigid(rigid.body.velocity * (1.0 - drag * DT), spin, lightness / rigid.shape.mass);
            let gain = [rigid.body.acceleration() * lightness, tensor * torque].map(|rate| rate * SUBSTEP);
            self.bodies.push(RigidSubstep { gain, replay: ImpulseReplay::of(node) });
            self.inverse_inertias.push(tensor);
        }
    }

    /// The inverse inertia of each body in this tick, in the world's frame.
    pub fn inverse_inertias(&self) -> &[Mat3A] {
        &self.inverse_inertias
    }

    /// Packs the manifolds into batches. Those with blocks come last, so that blocks have the last word.
    pub fn add_manifolds(&mut self, rigids: &[Rigid], nodes: &mut [Node], layout: &NodeLayout) {
        self.colour(rigids, nodes, layout);
        let Self { first, inverse_inertias, colours, batches, batch_count, .. } = self;
        *batch_count = in_batches(colours).count();
        if batches.len() < *batch_count {
            batches.resize_with(*batch_count, ManifoldBatch::default);
        }
        // The node of a sphere turns alike about every axis, and all other nodes have no response at their rims.
        let inverse_inertia =
            |node: NodeIndex| match inverse_inertias.get((node as usize).wrapping_sub(*first)) {
                Some(&tensor) => tensor,
                None => Mat3A::IDENTITY * nodes[node as usize].rim.w,
            };
        widest!(simd => for (batch, places) in batches.iter_mut().zip(in_batches(colours)) {
            let places: [ManifoldPlace; LANES] = std::array::from_fn(|lane| *places.get(lane).unwrap_or(&places[0]));
            let manifolds = places.map(|at| &rigids[at.owner as usize].contacts.manifolds[at.index as usize]);
            let indices = [places.map(|at| *first as NodeIndex + at.owner), places.map(|at| at.other)];
            batch.load(simd, manifolds, indices, nodes, inverse_inertia);
        });
    }

    /// Gives each manifold a colour, and adds its push to the load of both its nodes.
    fn colour(&mut self, rigids: &[Rigid], nodes: &mut [Node], layout: &NodeLayout) {
        self.colouring.reset(layout.movable_count());
        self.colours.iter_mut().flatten().for_each(Vec::clear);
        for (owner, rigid) in (0..).zip(rigids) {
            let ours = layout.rigid(owner as usize);
            for (index, (other, manifold)) in (0..).zip(rigid.contacts.with_nodes()) {
                // The manifolds with blocks are a body's first, so their indices can be their colours.
                let (colours, colour) = if other == layout.ground() {
                    (&mut self.colours[1], index as usize)
                } else {
                    (&mut self.colours[0], self.colouring.choose(ours, [other]))
                };
                if colours.len() <= colour {
                    colours.resize(colour + 1, Vec::new());
                }
                colours[colour].push(ManifoldPlace { owner, index, other });
                [ours, other].into_iter().for_each(|node| nodes[node as usize].moved.w += manifold.push());
            }
        }
    }

    /// Passes once over every manifold.
    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node]) {
        let batches = &mut self.batches[..self.batch_count];
        match pass {
            SolverPass::WarmStart => widest!(simd => for batch in batches { batch.warm_start(simd, nodes) }),
            SolverPass::Solve => widest!(simd => for batch in batches { batch.solve(simd, nodes) }),
        }
    }

    /// Ends one substep and begins the next, for the nodes of the rigid bodies.
    pub fn integrate(&mut self, nodes: &mut [Node], last: SolverPass) {
        for (node, body) in nodes[self.first..].iter_mut().zip(&mut self.bodies) {
            body.replay.end_substep(node, last, SUBSTEP);
            if last == SolverPass::Solve {
                node.rotate(SUBSTEP);
            }
            node.accelerate(body.gain[0]);
            node.rim += body.gain[1].extend(0.0);
            body.replay.begin_substep(node);
        }
    }

    /// Turns the nodes through the last substep.
    pub fn end_substeps(&self, nodes: &mut [Node]) {
        nodes[self.first..][..self.bodies.len()].iter_mut().for_each(|node| node.rotate(SUBSTEP));
    }

    /// Stores each manifold's gaps and impulses for the next tick, and moves the bodies to where their nodes are.
    pub fn finish(&self, rigids: &mut [Rigid], nodes: &[Node], tiles: &mut BlockTiles, world: &World) {
        widest!(simd => for (batch, places) in self.batches.iter().zip(in_batches(&self.colours)) {
            batch.results(simd, nodes, |lane, gaps, pushes, grip| {
                if let Some(at) = places.get(lane) {
                    let manifold = &mut rigids[at.owner as usize].contacts.manifolds[at.index as usize];
                    (manifold.gaps, manifold.pushes, manifold.grip) = (gaps, pushes, grip);
                }
            });
        });
        let mut blocks = world.reader();
        for (rigid, node) in rigids.iter_mut().zip(&nodes[self.first..]) {
            let was_pushed = node.load() > 0.0 || node.rim_velocity() != rigid.spin;
            let motion = rigid.read_node(node);
            let share = free_share(rigid, motion, tiles, world, &mut blocks);
            if share < 1.0 {
                rigid.stop_short(share);
            }
            rigid.move_by(motion.scaled(share), was_pushed);
        }
    }
}

/// A quick test for a whole pile, which is true only if no water and no block that acts is near any of it.
fn are_far_from_lively_blocks(rigids: &[Rigid], blocks: &mut Reader) -> bool {
    /// Bodies that are spread over more blocks than this each look for themselves.
    const COMPACT: u64 = 1 << 20;
    let all = rigids.iter().map(|rigid| rigid.body.bounds()).reduce(Aabb::union);
    all.map(|all| all.blocks().grown(WIND_REACH))
        .is_some_and(|all| all.volume() < COMPACT && !blocks.has_lively_chunk(all))
}

fn in_batches(colours: &[Vec<Vec<ManifoldPlace>>; 2]) -> impl Iterator<Item = &[ManifoldPlace]> {
    colours.iter().flatten().flat_map(|colour| colour.chunks(LANES))
}

/// Adds the force of the bodies' manifolds to the kinematic spheres that they are with.
pub fn press_on_kinematics(rigids: &[Rigid], layout: &NodeLayout, kinematics: &mut [KinematicSphere]) {
    if kinematics.is_empty() {
        return;
    }
    for (other, manifold) in rigids.iter().flat_map(|rigid| rigid.contacts.with_nodes()) {
        if let Some(kinematic) = kinematics.get_mut(other.wrapping_sub(layout.kinematic(0)) as usize) {
            kinematic.force -= manifold.impulse() / SUBSTEP;
        }
    }
}
