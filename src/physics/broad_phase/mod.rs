//! The broad phase finds the pairs of bodies that may touch in this tick.
//!
//! Each body has a [`BoundingSphere`] round its path, and a pair is due when two of those overlap. Pairs of small, slow
//! spheres last for many ticks in the [`pair_cache`]. Every other body is *uncached*: it goes into a [`grid`] that is
//! built in each tick, and its pairs are *fresh*. In a crowd, [`neighbours`] bounds the pairs that a body can have.
//! Rigid bodies are in no grid, and have [`rigid_pairs`] instead. Lattices have [`lattice_pairs`].

pub mod box_tree;
pub mod grid;
pub mod lattice_pairs;
pub mod neighbours;
pub mod pair_cache;
mod rigid_neighbours;
pub mod rigid_pairs;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::body::BodyKind;
use super::body::character::CharacterProxy;
use super::body::set::{BodyIndex, BodySet};
use super::body::sphere::Sphere;
use super::tuning::{NEIGHBOURS, ORIGIN_STEP};
use crate::physics::local_box::LocalBox;
use grid::{BoundingSphere, Grid, TwoLevelGrid};
use lattice_pairs::LatticePairs;
use neighbours::{Nearness, NeighbourSearch, thin_out};
use pair_cache::PairCache;
use rigid_pairs::RigidPairs;

/// Two awake bodies, with the lower index first.
pub type Pair = [BodyIndex; 2];

/// Only the pair cache outlives a tick, so only that is cloned and saved.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BroadPhase {
    cache: PairCache,
    #[serde(skip)]
    uncached: TwoLevelGrid,
    #[serde(skip)]
    fresh_pairs: Vec<Pair>,
    #[serde(skip)]
    search: NeighbourSearch,
    #[serde(skip)]
    rigid_pairs: RigidPairs,
    #[serde(skip)]
    lattice_pairs: LatticePairs,
}

impl Clone for BroadPhase {
    fn clone(&self) -> Self {
        Self { cache: self.cache.clone(), ..Self::default() }
    }
}

/// Says whether the indices of the awake spheres still hold.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SphereOrder {
    Kept,
    Changed,
}

impl BroadPhase {
    /// Finds the pairs for this tick. If it has to rebuild the pair cache, it also reorders the spheres.
    pub fn update(&mut self, bodies: &mut BodySet, origin: DVec3) -> SphereOrder {
        let (mut uncached, order) = match self.cache.find_uncached(&bodies.spheres, origin) {
            Some(uncached) => (uncached, SphereOrder::Kept),
            None => (self.cache.rebuild(bodies, origin), SphereOrder::Changed),
        };
        for (nth, shell) in (0..).zip(&bodies.shells) {
            uncached.push((bodies.index_of(BodyKind::Shell, nth), shell.swept_bound(origin)));
        }
        self.find_fresh_pairs(bodies, uncached);
        self.rigid_pairs.update(bodies, origin);
        self.lattice_pairs.update(bodies, origin);
        order
    }

    /// Pairs the uncached bodies with each other, and with the spheres that are still in their fat bounds.
    fn find_fresh_pairs(&mut self, bodies: &BodySet, uncached: Vec<(BodyIndex, BoundingSphere)>) {
        let Self { cache, fresh_pairs, search, .. } = self;
        let nearness_of = |a, b| Nearness::between(bodies.get(a), bodies.get(b));
        fresh_pairs.clear();
        self.uncached.build(uncached.iter().copied());
        search.pairs(self.uncached.levels(), &nearness_of, fresh_pairs);
        fresh_pairs.retain(|&pair| !cache.has_pair(pair));

        for (index, bound) in uncached {
            let is_fresh = |other| cache.holds(other) && !cache.has_pair(ordered([index, other]));
            let nearness = |other, _| is_fresh(other).then(|| nearness_of(index, other));
            let neighbours = search.near(cache.fat_bounds(), bound, index, nearness);
            fresh_pairs.extend(neighbours.map(|other| ordered([index, other])));
        }

        let radius = |index: usize| bodies.get(index as BodyIndex).body().radius;
        if fresh_pairs.len() > NEIGHBOURS as usize
            && let Some(kept) = thin_out(fresh_pairs.iter().copied(), bodies.len(), radius, &nearness_of)
        {
            *fresh_pairs = kept;
        }
    }

    /// Keeps only the pairs that `is_kept` accepts, of those that are not in the cache.
    pub fn retain_pairs(&mut self, is_kept: impl Fn(Pair) -> bool) {
        self.fresh_pairs.retain(|&pair| is_kept(pair));
        self.rigid_pairs.retain(&is_kept);
        self.lattice_pairs.retain(&is_kept);
    }

    /// Drops the pair cache. It names spheres by their indices, so call this before any leaves the awake set.
    pub fn invalidate(&mut self, spheres: &mut [Sphere]) {
        self.cache.invalidate(spheres);
    }

    /// Drops a pair cache that left pairs out in a crowd, so that the next tick picks others.
    pub fn end_tick(&mut self, spheres: &mut [Sphere]) {
        if self.cache.is_partial() {
            self.cache.invalidate(spheres);
        }
    }

    pub fn cache(&self) -> &PairCache {
        &self.cache
    }

    pub fn cache_mut(&mut self) -> &mut PairCache {
        &mut self.cache
    }

    /// The pairs of this tick that are not in the cache.
    pub fn fresh_pairs(&self) -> &[Pair] {
        &self.fresh_pairs
    }

    pub fn rigid_pairs(&self) -> &RigidPairs {
        &self.rigid_pairs
    }

    pub fn rigid_pairs_mut(&mut self) -> &mut RigidPairs {
        &mut self.rigid_pairs
    }

    pub fn lattice_pairs(&self) -> &LatticePairs {
        &self.lattice_pairs
    }

    /// The box round the path of each awake rigid body and lattice.
    pub fn boxes(&self) -> impl Iterator<Item = LocalBox> {
        self.rigid_pairs.boxes().chain(self.lattice_pairs.boxes())
    }

    /// Every pair of this tick.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let in_grids = self.cache.pairs().chain(self.fresh_pairs.iter().copied());
        in_grids.chain(self.rigid_pairs.pairs()).chain(self.lattice_pairs.pairs())
    }

    /// Three grids that between them hold a bound for every awake sphere and shell.
    pub fn grids(&self) -> [&Grid; 3] {
        let [small, large] = self.uncached.levels();
        [self.cache.fat_bounds(), small, large]
    }

    /// The awake spheres and shells whose bounds overlap a sphere and that `is_wanted` accepts. In a crowd it gives
    /// only as many as a body of that size has room for.
    pub fn query(&self, bound: BoundingSphere, is_wanted: impl Fn(BodyIndex) -> bool) -> Vec<BodyIndex> {
        let (mut search, mut found) = (NeighbourSearch::default(), Vec::new());
        let nearness = |index, _| is_wanted(index).then_some(Nearness::Touching);
        let if_cached = |index, bound| self.cache.holds(index).then(|| nearness(index, bound))?;
        found.extend(search.near(self.cache.fat_bounds(), bound, 0, if_cached));
        for grid in self.uncached.levels() {
            found.extend(search.near(grid, bound, 0, nearness));
        }
        found
    }
}

/// The point that all bounds are relative to. It stays near the player, so that `f32` is precise enough for them.
pub fn grid_origin(character: &CharacterProxy) -> DVec3 {
    ((character.bounds.centre() / ORIGIN_STEP).round() * ORIGIN_STEP).with_y(0.0)
}

/// Finds the pairs among some bodies from nothing, without touching the pair cache.
pub fn uncached_pairs(bodies: &BodySet, origin: DVec3) -> Vec<Pair> {
    let (mut grids, mut pairs) = (TwoLevelGrid::default(), Vec::new());
    grids.build((0..).zip(bodies.refs().map_while(|body| body.swept_bound(origin))));
    let nearness_of = |a, b| Nearness::between(bodies.get(a), bodies.get(b));
    NeighbourSearch::default().pairs(grids.levels(), &nearness_of, &mut pairs);
    let (mut rigid_pairs, mut lattice_pairs) = (RigidPairs::default(), LatticePairs::default());
    rigid_pairs.update(bodies, origin);
    lattice_pairs.update(bodies, origin);
    pairs.extend(rigid_pairs.pairs().chain(lattice_pairs.pairs()));
    pairs
}

pub fn ordered([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}
