//! Bounds the pairs of a body, however many others overlap it or fly past it.
//!
//! A body has room for [`NEIGHBOURS`] others of its own size, and for more that are smaller. That is more than can
//! touch it without overlapping each other, so no pile is ever short of room. A body that is short of room is in a
//! *crowd*. It then leaves out the bodies that will pass it by, and keeps a scattered few of those that overlap it.
//! These push it outwards as the molecules of a gas would, so a heap parts although most of its overlaps are never
//! looked at.

use std::ops::{ControlFlow, Range};

use glam::Vec3A;

use super::grid::{BoundingSphere, Grid};
use super::{Pair, ordered};
use crate::math::squared;
use crate::physics::body::{BodyKind, BodyRef};
use crate::physics::tuning::{BURIED, BURIED_WEIGHT, CROWD_MARGIN, DT, NEIGHBOURS, SHELL_WEIGHT, TINY};

/// How near two bodies come in this tick, if both fly straight on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nearness {
    /// Their bounds overlap, but they will miss each other.
    Passing,
    /// They come within [`CROWD_MARGIN`] of each other.
    Touching,
    /// They are deep in each other already.
    Buried,
    /// They are both shells, and only their skins can tell. A squashed pile has many such pairs.
    Shells,
}

impl Nearness {
    #[inline]
    pub fn between(a: BodyRef, b: BodyRef) -> Self {
        let kinds = [a.kind(), b.kind()];
        if kinds == [BodyKind::Shell; 2] {
            return Self::Shells;
        }
        let (a, b) = (a.body(), b.body());
        let (offset, radii) = ((a.position - b.position).as_vec3a(), a.radius + b.radius);
        if kinds == [BodyKind::Sphere; 2] && offset.length_squared() < squared(BURIED * radii) {
            return Self::Buried;
        }
        let is_near = |offset: Vec3A| offset.length_squared() < squared(radii + CROWD_MARGIN);
        if is_near(offset) {
            return Self::Touching;
        }
        let motion = (a.velocity - b.velocity) * DT;
        let closest = (-offset.dot(motion) / motion.length_squared().max(TINY * TINY)).clamp(0.0, 1.0);
        if is_near(offset + motion * closest) { Self::Touching } else { Self::Passing }
    }

    /// How many neighbours a body that is this near counts as in a crowd.
    #[inline]
    fn weight(self) -> f32 {
        match self {
            Self::Passing | Self::Touching => 1.0,
            Self::Buried => BURIED_WEIGHT,
            Self::Shells => SHELL_WEIGHT,
        }
    }
}

/// A function that gives the nearness of two bodies from their labels.
pub trait NearnessOf: Fn(u32, u32) -> Nearness {}

impl<F: Fn(u32, u32) -> Nearness> NearnessOf for F {}

/// How much of a body's room a neighbour takes, given their radii. It is in proportion to the surface that the
/// neighbour hides, and at most 1.
#[inline]
fn share(own: f32, other: f32) -> f32 {
    squared(2.0 * other / (own + other)).min(1.0)
}

/// Finds the neighbours of one sphere after another, in bounded time.
#[derive(Debug, Default)]
pub struct NeighbourSearch {
    runs: Vec<Range<usize>>,
    /// The nearness of each neighbour that has been found, and its place in the grid.
    found: Vec<(Nearness, u32)>,
    /// Whether any search so far has left a neighbour out.
    pub met_a_crowd: bool,
}

impl NeighbourSearch {
    /// Gives the labels of the grid's spheres that overlap a bound, or of as many as there is room for.
    /// `nearness_of` is asked about each, and skips it with `None`. Searches with different seeds favour different
    /// members of a crowd.
    pub fn near<'s>(
        &'s mut self,
        grid: &'s Grid,
        bound: BoundingSphere,
        seed: u32,
        nearness_of: impl Fn(u32, BoundingSphere) -> Option<Nearness>,
    ) -> impl Iterator<Item = u32> + 's {
        grid.runs_round(bound, &mut self.runs);
        self.shortlist(grid, bound, squared(bound.radius.max(1.0)), seed, nearness_of);
        self.found.iter().map(|&(_, at)| grid.label(at))
    }

    /// Adds the overlapping pairs whose first sphere is in a range of a grid's sorted list, as places in that list.
    pub fn pairs_from(
        &mut self,
        grid: &Grid,
        range: Range<usize>,
        nearness_of: &impl NearnessOf,
        pairs: &mut Vec<Pair>,
    ) {
        grid.pairs_from(range, pairs, |at, pairs| {
            grid.runs_after(at, &mut self.runs);
            let (bound, at) = (grid.bound(at), at as u32);
            self.shortlist(grid, bound, 1.0, at, |other, _| Some(nearness_of(grid.label(at), other)));
            pairs.extend(self.found.iter().map(|&(_, other)| [at, other]));
        });
    }

    /// Adds the overlapping pairs within and between two grids, by their labels.
    pub fn pairs(
        &mut self,
        [first, second]: &[Grid; 2],
        nearness_of: &impl NearnessOf,
        pairs: &mut Vec<Pair>,
    ) {
        for grid in [first, second] {
            let known = pairs.len();
            self.pairs_from(grid, 0..grid.len(), nearness_of, pairs);
            pairs[known..].iter_mut().for_each(|pair| *pair = ordered(pair.map(|at| grid.label(at))));
        }
        self.pairs_between(first, second, nearness_of, |a, b| pairs.push(ordered([a, b])));
    }

    /// Calls `found` with the labels of each sphere of `a` and sphere of `b` that overlap.
    pub fn pairs_between(
        &mut self,
        a: &Grid,
        b: &Grid,
        nearness_of: &impl NearnessOf,
        mut found: impl FnMut(u32, u32),
    ) {
        let is_swapped = a.len() > b.len();
        let (few, many) = if is_swapped { (b, a) } else { (a, b) };
        for at in 0..few.len() as u32 {
            let label = few.label(at);
            for other in
                self.near(many, few.bound(at as usize), at, |other, _| Some(nearness_of(label, other)))
            {
                if is_swapped { found(other, label) } else { found(label, other) }
            }
        }
    }

    /// Looks through the runs until there is no more room.
    fn shortlist(
        &mut self,
        grid: &Grid,
        bound: BoundingSphere,
        effort: f32,
        seed: u32,
        nearness_of: impl Fn(u32, BoundingSphere) -> Option<Nearness>,
    ) {
        let (mut wanted, mut taken) = (0.0, 0.0);
        self.found.clear();
        let looked = grid.sample(
            bound,
            &self.runs,
            effort,
            seed,
            #[inline(always)]
            |at| {
                let Some(nearness) = nearness_of(grid.label(at as u32), grid.bound(at)) else {
                    return ControlFlow::Continue(());
                };
                let share = share(bound.radius, grid.radius(at));
                wanted += share * nearness.weight().min(1.0);
                if nearness != Nearness::Passing {
                    taken += share * nearness.weight();
                }
                if taken > NEIGHBOURS {
                    return ControlFlow::Break(());
                }
                self.found.push((nearness, at as u32));
                ControlFlow::Continue(())
            },
        );
        if looked.is_break() || wanted > NEIGHBOURS {
            self.met_a_crowd = true;
            self.found.retain(|&(nearness, _)| nearness != Nearness::Passing);
        }
    }
}

/// Gives the pairs to keep if any body is in more pairs than it has room for, and otherwise `None`. Pairs that
/// touch get room before those that pass.
pub fn thin_out(
    pairs: impl Iterator<Item = Pair> + Clone,
    bodies: usize,
    radius: impl Fn(usize) -> f32,
    nearness_of: &impl NearnessOf,
) -> Option<Vec<Pair>> {
    let shares = |pair: Pair| {
        let [a, b] = pair.map(|body| body as usize);
        let (ours, theirs) = (radius(a), radius(b));
        [(a, share(ours, theirs)), (b, share(theirs, ours))]
    };
    let mut wanted = vec![0.0; bodies];
    pairs.clone().for_each(|pair| shares(pair).into_iter().for_each(|(body, share)| wanted[body] += share));
    if wanted.iter().all(|&wanted| wanted <= NEIGHBOURS) {
        return None;
    }
    let (mut room, mut kept, mut passing) = (vec![NEIGHBOURS; bodies], Vec::new(), Vec::new());
    let mut admit = |pair: Pair, nearness: Nearness| {
        let is_contested = pair.iter().any(|&body| wanted[body as usize] > NEIGHBOURS);
        let weight = if is_contested { nearness.weight() } else { 1.0 };
        let [(a, ours), (b, theirs)] = shares(pair).map(|(body, share)| (body, share * weight));
        if ours <= room[a] && theirs <= room[b] {
            (room[a], room[b]) = (room[a] - ours, room[b] - theirs);
            kept.push(pair);
        }
    };
    pairs.for_each(|pair @ [a, b]| match nearness_of(a, b) {
        Nearness::Passing => passing.push(pair),
        nearness => admit(pair, nearness),
    });
    passing.into_iter().for_each(|pair| admit(pair, Nearness::Passing));
    Some(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    fn scattered(count: u32, spread: f32, random: &mut Random) -> Vec<(u32, BoundingSphere)> {
        let sphere = |label| {
            let centre = Vec3A::from([(); 3].map(|()| random.between(-spread, spread)));
            (label, BoundingSphere { centre, radius: random.between(0.1, 0.7) })
        };
        (0..count).map(sphere).collect()
    }

    /// Puts the first three quarters in one grid and the rest in another. Gives the pairs that are kept, and
    /// whether any were left out.
    fn pairs_among(spheres: &[(u32, BoundingSphere)], nearness_of: &impl NearnessOf) -> (Vec<Pair>, bool) {
        let (mut grids, mut search, mut pairs) =
            (<[Grid; 2]>::default(), NeighbourSearch::default(), Vec::new());
        let (most, rest) = spheres.split_at(spheres.len() * 3 / 4);
        grids[0].build(most);
        grids[1].build(rest);
        search.pairs(&grids, nearness_of, &mut pairs);
        let kept =
            thin_out(pairs.iter().copied(), spheres.len(), |label| spheres[label].1.radius, nearness_of);
        let is_partial = search.met_a_crowd || kept.is_some();
        let mut pairs = kept.unwrap_or(pairs);
        pairs.sort_unstable();
        (pairs, is_partial)
    }

    fn every_pair(spheres: &[(u32, BoundingSphere)]) -> Vec<Pair> {
        let after = |&(a, bound): &(u32, BoundingSphere)| {
            let overlaps = move |(b, other): &&(u32, BoundingSphere)| {
                a < *b && bound.centre.distance(other.centre) < bound.radius + other.radius
            };
            spheres.iter().filter(overlaps).map(move |&(b, _)| [a, b])
        };
        spheres.iter().flat_map(after).collect()
    }

    #[test]
    fn outside_a_crowd_the_pairs_are_those_that_trying_every_pair_finds() {
        let mut random = Random::new(7);
        for (count, spread) in [(16, 0.5), (400, 4.0), (400, 12.0)] {
            let spheres = scattered(count, spread, &mut random);
            let expected = every_pair(&spheres);
            assert!(!expected.is_empty());
            assert_eq!(pairs_among(&spheres, &|_, _| Nearness::Touching), (expected, false));
        }
    }

    #[test]
    fn the_closest_packing_round_a_large_sphere_is_no_crowd() {
        let cells = crate::math::BlockBox::from(crate::math::BlockPos::new(0, 0, 0)).grown(9).iter();
        let centres = cells.filter(|cell| cell.0.element_sum() % 2 == 0).map(|cell| cell.0.as_vec3a() * 0.27);
        let cherries =
            centres.filter(|at| at.length() > 1.37).map(|centre| BoundingSphere { centre, radius: 0.21 });
        let melon = BoundingSphere { centre: Vec3A::ZERO, radius: 1.2 };
        let spheres: Vec<(u32, BoundingSphere)> = (0..).zip([melon].into_iter().chain(cherries)).collect();
        assert_eq!(pairs_among(&spheres, &|_, _| Nearness::Touching), (every_pair(&spheres), false));
    }

    #[test]
    fn in_a_crowd_each_sphere_keeps_some_neighbours_and_no_more_than_it_has_room_for() {
        let spheres = scattered(3000, 0.3, &mut Random::new(8));
        let (pairs, is_partial) = pairs_among(&spheres, &|_, _| Nearness::Touching);
        let mut taken = vec![0.0; spheres.len()];
        for [a, b] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            taken[a as usize] += share(spheres[a as usize].1.radius, spheres[b as usize].1.radius);
        }
        assert!(is_partial && pairs.is_sorted_by(|a, b| a < b), "no pair comes twice");
        assert!(taken.iter().all(|&taken| taken < NEIGHBOURS + 1e-3));
        assert!(taken.iter().filter(|&&taken| taken > 0.0).count() > 2900);
    }

    #[test]
    fn in_a_crowd_the_pairs_that_touch_are_kept() {
        let spheres = scattered(600, 1.5, &mut Random::new(9));
        let is_near = |a: u32, b: u32| (a + b).is_multiple_of(50);
        let (pairs, is_partial) =
            pairs_among(&spheres, &|a, b| if is_near(a, b) { Nearness::Touching } else { Nearness::Passing });
        let nearest: Vec<Pair> = every_pair(&spheres).into_iter().filter(|&[a, b]| is_near(a, b)).collect();
        assert!(is_partial && nearest.len() > 100 && nearest.iter().all(|pair| pairs.contains(pair)));
    }
}
