//! Integrates shells eight at a time, with one body in each SIMD lane.
//!
//! The shells of a batch have one shape, and their nodes are interleaved, so each substep reads and writes them in one
//! sweep. Lanes never mix, so a shell moves the same whichever batch it is in.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::SolverPass;
use super::layout::{NodeLayout, ShellGroup};
use super::node::Node;
use super::shell_forces::{PointLanes, ShellForces};
use super::shell_regions::{ShellRegion, runs_of};
use crate::physics::body::shell::Shell;
use crate::physics::simd::{LANES, VectorLanes, WideVec3, widest};
use crate::physics::tether::Tethers;
use crate::physics::tuning::SUBSTEP;
use crate::world::World;

/// All the shells that are awake. Each of their regions is done on whichever core is free.
#[derive(Default)]
pub struct ShellSolver {
    regions: Vec<ShellRegion>,
    batches: Vec<ShellBatches>,
}

impl ShellSolver {
    /// Works out the shells' external forces, and fills in their nodes.
    pub fn prepare(
        &mut self,
        shells: &mut [Shell],
        layout: &NodeLayout,
        tethers: &Tethers,
        world: &World,
        nodes: &mut [Node],
    ) {
        layout.shell_regions().clone_into(&mut self.regions);
        self.batches.resize_with(self.regions.len(), ShellBatches::default);
        let (shells, nodes) = (self.shells_by_region(shells), self.nodes_by_region(nodes));
        (&mut self.batches, &self.regions, shells, nodes).into_par_iter().for_each(
            |(batches, region, shells, nodes)| {
                let mut blocks = world.reader();
                for shell in &mut *shells {
                    shell.body.impulses.clear();
                    shell.find_external_force(&mut blocks);
                    if let Some(tether) = tethers.get(&shell.body.id) {
                        tether.steady(&mut shell.body);
                    }
                }
                batches.prepare(
                    |nth| &shells[nth - region.shells.start],
                    &layout.shell_groups()[region.groups.clone()],
                    nodes,
                );
            },
        );
    }

    /// Ends one substep and begins the next.
    pub fn integrate(&mut self, nodes: &mut [Node], last: SolverPass) {
        let nodes = self.nodes_by_region(nodes);
        (&mut self.batches, nodes)
            .into_par_iter()
            .for_each(|(batches, nodes)| batches.integrate(nodes, last));
    }

    /// Moves the shells to where their nodes are.
    pub fn finish(&self, shells: &mut [Shell], nodes: &[Node], layout: &NodeLayout, world: &World) {
        (&self.batches, &self.regions, self.shells_by_region(shells)).into_par_iter().for_each(
            |(batches, region, shells)| {
                let mut blocks = world.reader();
                for ShellBatch { group, forces } in &batches.batches {
                    for (lane, &member) in group.members().iter().enumerate() {
                        let shell = &mut shells[member - region.shells.start];
                        forces.store(lane, shell);
                        shell.finish_tick(nodes, layout.shell(member), &mut blocks);
                    }
                }
            },
        );
    }

    fn shells_by_region<'s>(&self, shells: &'s mut [Shell]) -> Vec<&'s mut [Shell]> {
        runs_of(shells, self.regions.iter().map(|region| region.shells.clone()))
    }

    fn nodes_by_region<'n>(&self, nodes: &'n mut [Node]) -> Vec<&'n mut [Node]> {
        runs_of(nodes, self.regions.iter().map(|region| region.nodes.clone()))
    }
}

/// The shells of one region.
#[derive(Default)]
struct ShellBatches {
    batches: Vec<ShellBatch>,
    /// There is one of these for each point of each batch in turn.
    history: Vec<PointHistory>,
    /// The points of one batch at a time, as its forces see them.
    points: Vec<PointLanes>,
    /// What the contacts of the last substep added to the velocity of each of those points.
    contact_effects: Vec<VectorLanes>,
}

struct ShellBatch {
    group: ShellGroup,
    forces: ShellForces,
}

/// What is kept of a point from one substep to the next, beside its node.
#[derive(Clone, Copy, Default)]
struct PointHistory {
    /// Where the point was when the tick began.
    start: VectorLanes,
    /// The point's velocity before contacts acted on it.
    free_velocity: VectorLanes,
}

impl ShellBatches {
    /// Loads the shells into the batches that the layout has put them in, and fills in their nodes.
    fn prepare<'s>(&mut self, shell: impl Fn(usize) -> &'s Shell, groups: &[ShellGroup], nodes: &mut [Node]) {
        self.batches.clear();
        self.history.clear();
        for &group in groups {
            let (members, nodes) =
                (group.lanes.map(&shell), &mut nodes.as_chunks_mut().0[self.history.len()..]);
            self.batches.push(ShellBatch { group, forces: ShellForces::of(members) });
            widest!(simd => add_points(simd, members, &mut self.history, nodes));
        }
    }

    /// Ends one substep and begins the next. It does for the shells' nodes what an
    /// [`ImpulseReplay`](super::node::ImpulseReplay) does for any other, with the shells' own forces in between.
    fn integrate(&mut self, mut nodes: &mut [Node], last: SolverPass) {
        let mut history = self.history.as_mut_slice();
        for ShellBatch { group, forces } in &mut self.batches {
            let count = group.shape.rest.len();
            if self.points.len() < count {
                self.points.resize(count, PointLanes::default());
                self.contact_effects.resize(count, VectorLanes::ZERO);
            }
            let (points, effects) = (&mut self.points[..count], &mut self.contact_effects[..count]);
            let (own_nodes, own_history);
            (own_nodes, nodes) = nodes.split_at_mut(count * LANES);
            (own_history, history) = history.split_at_mut(count);
            let own_nodes = own_nodes.as_chunks_mut().0;
            widest!(simd => end_substep(simd, own_nodes, own_history, points, effects, last));
            forces.apply(group.shape, points);
            widest!(simd => begin_substep(simd, own_nodes, own_history, points, effects));
        }
    }
}

#[inline(always)]
fn add_points<S: Simd>(
    simd: S,
    shells: [&Shell; LANES],
    history: &mut Vec<PointHistory>,
    nodes: &mut [[Node; LANES]],
) {
    let inverse_masses = shells.map(|shell| shell.material.mass.recip());
    for (point, share) in shells[0].shape.shares.iter().enumerate() {
        let mut kept = PointHistory::default();
        kept.start.store(WideVec3::gather(simd, |lane| shells[lane].points[point]));
        kept.free_velocity.store(WideVec3::gather(simd, |lane| shells[lane].velocities[point]));
        history.push(kept);
        let per_share = share.recip();
        let node =
            |lane: usize| Node::point(shells[lane].velocities[point], inverse_masses[lane] * per_share);
        nodes[point] = std::array::from_fn(node);
    }
}

/// Notes the effect of the contacts, moves the nodes on, and lays them out in lanes.
#[inline(always)]
fn end_substep<S: Simd>(
    simd: S,
    nodes: &mut [[Node; LANES]],
    history: &[PointHistory],
    points: &mut [PointLanes],
    contact_effects: &mut [VectorLanes],
    last: SolverPass,
) {
    let has_solved = last == SolverPass::Solve;
    for (((eight, kept), point), effect) in nodes.iter_mut().zip(history).zip(points).zip(contact_effects) {
        if has_solved {
            eight.iter_mut().for_each(|node| node.travel(SUBSTEP));
        }
        let (velocity, _) = WideVec3::from_rows(simd, eight.each_ref(), |node| &node.linear);
        let (moved, load) = WideVec3::from_rows(simd, eight.each_ref(), |node| &node.moved);
        let free_velocity = kept.free_velocity.load(simd);
        effect.store(velocity - free_velocity);
        point.velocity.store(if has_solved { velocity } else { free_velocity });
        point.at.store(kept.start.load(simd) + moved);
        point.load.store(load);
    }
}

/// Gives the nodes their new velocities, and warm-starts them with the last effect of their contacts.
#[inline(always)]
fn begin_substep<S: Simd>(
    simd: S,
    nodes: &mut [[Node; LANES]],
    history: &mut [PointHistory],
    points: &[PointLanes],
    contact_effects: &[VectorLanes],
) {
    for (((eight, kept), point), effect) in nodes.iter_mut().zip(history).zip(points).zip(contact_effects) {
        kept.free_velocity = point.velocity;
        let rows = (point.velocity.load(simd) + effect.load(simd)).to_rows(f32x8::splat(simd, 0.0));
        for (node, row) in eight.iter_mut().zip(rows) {
            node.linear = node.linear * Vec4::W + Vec3A::from_vec4(row.to_array().into()).extend(0.0);
        }
    }
}
