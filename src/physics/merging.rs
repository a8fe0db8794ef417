//! Chooses the pairs of spheres that merge. The physics only takes them out, and the caller adds what they become.

use rustc_hash::FxHashSet;

use super::Physics;
use super::body::BodyId;
use super::body::set::BodyIndex;
use super::body::sphere::Sphere;
use super::broad_phase::Pair;
use super::joint::Joint;
use super::narrow_phase::geometry::ContactPlane;
use super::solver::node::Node;
use super::tether::is_pinned;
use crate::physics::narrow_phase::sphere_sphere;

/// The pairs of spheres of one family that may touch in this tick, each with the plane between the two.
#[derive(Default)]
pub struct MergeCandidates(Vec<(Pair, ContactPlane)>);

impl MergeCandidates {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Picks candidates from the broad phase's pairs. It must be called before the solver moves the spheres.
    pub fn add(&mut self, spheres: &[Sphere], pairs: impl Iterator<Item = Pair>) {
        self.0.extend(pairs.filter_map(|pair| {
            let (a, b) = spheres.get(pair[0] as usize).zip(spheres.get(pair[1] as usize))?;
            (a.family == b.family).then(|| (pair, sphere_sphere::plane_between(a, b)))
        }));
    }

    /// The candidates that touch, now that the solver has moved their nodes.
    fn touching(&self, nodes: &[Node]) -> impl Iterator<Item = Pair> {
        let moved = |sphere: BodyIndex| nodes[sphere as usize].displacement();
        let touching = self.0.iter().filter(move |([a, b], plane)| plane.is_closed_by(moved(*a) - moved(*b)));
        touching.map(|&(pair, _)| pair)
    }
}

impl Physics {
    /// Pairs up touching spheres of one family. The oldest choose first, each sphere is in at most one pair, and a
    /// pinned sphere is in none.
    pub(super) fn choose_merges(&self) -> Vec<Pair> {
        let nodes = self.scratch.solver.nodes();
        let mut pairs: Vec<Pair> = self.scratch.merge_candidates.touching(nodes).collect();
        if pairs.is_empty() {
            return pairs;
        }
        let id = |sphere: BodyIndex| self.awake.spheres[sphere as usize].body.id;
        pairs.retain(|pair| !pair.iter().any(|&sphere| is_pinned(&self.tethers, id(sphere))));
        pairs.sort_by_cached_key(|&[a, b]| (id(a).min(id(b)), id(a).max(id(b))));
        let mut is_taken = vec![false; self.awake.spheres.len()];
        pairs.retain(|&[a, b]| {
            let are_free = !is_taken[a as usize] && !is_taken[b as usize];
            is_taken[a as usize] |= are_free;
            is_taken[b as usize] |= are_free;
            are_free
        });
        pairs
    }

    /// Takes out the joints that are on some spheres, for the caller to put on what those become.
    pub(super) fn joints_of_merged(&mut self, merged: &[[Sphere; 2]]) -> Vec<Joint> {
        if merged.is_empty() || self.joints.all().is_empty() {
            return Vec::new();
        }
        let parents: FxHashSet<BodyId> = merged.as_flattened().iter().map(|sphere| sphere.body.id).collect();
        self.joints.extract(|joint| joint.bodies().any(|body| parents.contains(&body)))
    }

    pub(super) fn copies_of(&self, pairs: &[Pair]) -> Vec<[Sphere; 2]> {
        pairs.iter().map(|pair| pair.map(|sphere| self.awake.spheres[sphere as usize].clone())).collect()
    }
}
