//! Integrates shells eight at a time, with one body in each SIMD lane.
//!
//! The shells of a batch have one shape, and their nodes are interleaved, so each substep reads and writes them in one
//! sweep. Lanes never mix, so a shell moves the same whichever batch it is in.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3A, Vec4};

use super::SolverPass;
use super::layout::{NodeLayout, ShellGroup};
use super::node::Node;
use super::shell_forces::{PointLanes, ShellForces};
use crate::physics::body::shell::Shell;
use crate::physics::simd::{LANES, VectorLanes, WideVec3, widest};
use crate::physics::tuning::SUBSTEP;

/// All the shells that are awake.
#[derive(Default)]
pub struct ShellBatches {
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
    /// Loads the shells into the batches that the layout has put them in, and appends their nodes.
    pub fn prepare(&mut self, shells: &[Shell], layout: &NodeLayout, nodes: &mut Vec<Node>) {
        self.batches.clear();
        self.history.clear();
        for &group in layout.shell_groups() {
            debug_assert_eq!(layout.shell(group.lanes[0]).node(0_u32) as usize, nodes.len());
            let members = group.lanes.map(|member| &shells[member]);
            self.batches.push(ShellBatch { group, forces: ShellForces::of(members) });
            widest!(simd => add_points(simd, members, &mut self.history, nodes));
        }
    }

    /// Ends one substep and begins the next. It does for the shells' nodes what an
    /// [`ImpulseReplay`](super::node::ImpulseReplay) does for any other, with the shells' own forces in between.
    pub fn integrate(&mut self, mut nodes: &mut [Node], last: SolverPass) {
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

    /// Gives each shell back the state that its batch has kept for it.
    pub fn store(&self, shells: &mut [Shell]) {
        for ShellBatch { group, forces } in &self.batches {
            for (lane, &member) in group.members().iter().enumerate() {
                forces.store(lane, &mut shells[member]);
            }
        }
    }
}

#[inline(always)]
fn add_points<S: Simd>(
    simd: S,
    shells: [&Shell; LANES],
    history: &mut Vec<PointHistory>,
    nodes: &mut Vec<Node>,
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
        nodes.extend((0..LANES).map(node));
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
