//! A grid that finds the bounding spheres that overlap.
//!
//! The spheres are sorted into upright columns, and by height within each column. The neighbours of one are then a
//! few short runs of the sorted list, which are tested eight at a time. A grid is always built afresh, so the order
//! of its pairs never depends on history.

use std::ops::{ControlFlow, Range};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;
use serde::{Deserialize, Serialize};

use crate::math::{ones, scramble};
use crate::physics::simd::{LANES, WideVec3, widest};
use crate::physics::tuning::{NEIGHBOURS, SEARCH_BUDGET, SMALL_BOUND};

/// A sphere round all the space that a body may touch in a tick. It is relative to an origin near the player.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BoundingSphere {
    pub centre: Vec3A,
    pub radius: f32,
}

impl BoundingSphere {
    #[inline]
    pub fn is_small(&self) -> bool {
        self.radius <= SMALL_BOUND
    }

    /// This gives exactly the same answer as the grid's own test, even when rounding decides it.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let (offset, radii) = (self.centre - other.centre, self.radius + other.radius);
        offset.x * offset.x + offset.y * offset.y + offset.z * offset.z < radii * radii
    }

    #[inline]
    pub fn encloses(&self, other: &Self) -> bool {
        let room = self.radius - other.radius;
        room > 0.0 && self.centre.distance_squared(other.centre) < room * room
    }
}

/// The key of a column has this many bits for each of X and Z.
const COLUMN_BITS: u32 = 16;
const COLUMN_MIDDLE: f32 = (1 << (COLUMN_BITS - 1)) as f32;
/// The keys of columns that lie side by side along X differ by this.
const EAST: u32 = 1 << COLUMN_BITS;
/// These steps lead from a column's key to four of the eight columns round it. The other four find their pairs with
/// this one by the same steps.
const AHEAD: [u32; 4] = [1, EAST - 1, EAST, EAST + 1];
/// A run with more groups of eight than this is sampled, and not scanned from end to end.
const LONGEST_SCAN: usize = 12;

#[derive(Debug, Default)]
pub struct Grid {
    /// The largest radius of any sphere. A column is twice as wide.
    largest: f32,
    /// The coordinates and radii of the sorted spheres. Each list is padded, so that eight can be loaded from any
    /// place.
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
    /// The caller's label for each sorted sphere.
    labels: Vec<u32>,
    /// The key of each column that has spheres, and where they are in the list.
    columns: Vec<(u32, Range<usize>)>,
    /// The sort keys, which are kept only for their capacity.
    order: Vec<u128>,
}

impl Grid {
    /// Fills the grid with labelled spheres. Those at one height in one column keep their order.
    pub fn build(&mut self, spheres: &[(u32, BoundingSphere)]) {
        self.largest = spheres.iter().map(|(_, bound)| bound.radius).fold(f32::EPSILON, f32::max);
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(spheres.iter().zip(0_u32..).map(|((_, bound), index)| {
            let column = self.line(bound.centre.x) << COLUMN_BITS | self.line(bound.centre.z);
            u128::from(column) << 64 | u128::from(in_order(bound.centre.y)) << 32 | u128::from(index)
        }));
        // The stable sort is the quick one on a list that is nearly in order from the last tick.
        order.sort();

        for list in [&mut self.x, &mut self.y, &mut self.z, &mut self.radius] {
            list.clear();
            list.resize(spheres.len() + LANES, 0.0);
        }
        self.labels.clear();
        self.columns.clear();
        for (at, &key) in order.iter().enumerate() {
            let (column, (label, bound)) = ((key >> 64) as u32, spheres[key as u32 as usize]);
            (self.x[at], self.y[at], self.z[at]) = bound.centre.into();
            self.radius[at] = bound.radius;
            self.labels.push(label);
            match self.columns.last_mut() {
                Some((last, run)) if *last == column => run.end += 1,
                _ => self.columns.push((column, at..at + 1)),
            }
        }
        self.order = order;
    }

    /// Labels each sphere by its place in the sorted list, and gives the old labels in that order.
    pub fn renumber(&mut self) -> impl Iterator<Item = u32> {
        self.labels.iter_mut().zip(0..).map(|(label, place)| std::mem::replace(label, place))
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The label of the sphere at a place in the sorted list.
    #[inline]
    pub fn label(&self, at: u32) -> u32 {
        self.labels[at as usize]
    }

    /// Adds each overlapping pair whose first sphere is in a range of the sorted list, as places in that list, the
    /// lower first. A sphere that may be in a crowd is left to `crowded`.
    pub fn pairs_from(
        &self,
        range: Range<usize>,
        pairs: &mut Vec<[u32; 2]>,
        mut crowded: impl FnMut(usize, &mut Vec<[u32; 2]>),
    ) {
        let first = self.columns.partition_point(|(_, run)| run.end <= range.start);
        widest!(simd => {
            for (key, own) in self.columns[first..].iter().take_while(|(_, run)| run.start < range.end) {
                let mut beside = AHEAD.map(|step| self.column(key + step));
                for at in own.start.max(range.start)..own.end.min(range.end) {
                    let known = pairs.len();
                    let most = known + NEIGHBOURS as usize;
                    let mut is_whole = self.scan(simd, at, at + 1..own.end, pairs, most);
                    for run in &mut beside {
                        self.skip_below(simd, self.y[at], run);
                        is_whole = is_whole && self.scan(simd, at, run.clone(), pairs, most);
                    }
                    if !is_whole {
                        pairs.truncate(known);
                        crowded(at, pairs);
                    }
                }
            }
        });
    }

    /// Lists the runs in which [`Self::pairs_from`] looks for the partners of the sphere at a place.
    pub fn runs_after(&self, at: usize, runs: &mut Vec<Range<usize>>) {
        let (key, own) = &self.columns[self.columns.partition_point(|(_, run)| run.end <= at)];
        let whole = std::iter::once(at + 1..own.end).chain(AHEAD.map(|step| self.column(key + step)));
        runs.clear();
        runs.extend(whole.map(|run| self.level_with(self.bound(at), run)).filter(|run| !run.is_empty()));
    }

    /// Lists the runs that hold every sphere that overlaps this one.
    pub fn runs_round(&self, bound: BoundingSphere, runs: &mut Vec<Range<usize>>) {
        runs.clear();
        if self.labels.is_empty() {
            return;
        }
        let [low, high] = [-1.0, 1.0].map(|side| bound.centre + side * (bound.radius + self.largest));
        for x in self.line(low.x)..=self.line(high.x) {
            let [first, last] = [low.z, high.z].map(|z| x << COLUMN_BITS | self.line(z));
            let start = self.columns.partition_point(|&(key, _)| key < first);
            let columns = self.columns[start..].iter().take_while(|&&(key, _)| key <= last);
            runs.extend(
                columns.map(|(_, run)| self.level_with(bound, run.clone())).filter(|run| !run.is_empty()),
            );
        }
    }

    /// Calls `found` with the place of each sphere in some runs that overlaps this one. It takes the runs in turns
    /// and each from a place that the `seed` picks, so that whenever it stops, those found so far lie all round. It
    /// stops when `found` says so, or after `effort` times the usual number of looks.
    pub fn sample(
        &self,
        bound: BoundingSphere,
        runs: &[Range<usize>],
        effort: f32,
        seed: u32,
        mut found: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let eights = |run: &Range<usize>| run.len().div_ceil(LANES);
        let (bits, mut looks) = (scramble(seed.into()), (effort * SEARCH_BUDGET as f32) as usize / LANES);
        let pick = |bits: u16, count: usize| (usize::from(bits) * count) >> u16::BITS;
        let (before, after) = runs.split_at(pick((bits >> 32) as u16, runs.len()));
        widest!(simd => {
            for turn in 0..runs.iter().map(eights).max().unwrap_or(0) {
                for run in after.iter().chain(before).filter(|run| turn < eights(run)) {
                    let Some(left) = looks.checked_sub(1) else { return ControlFlow::Break(()) };
                    looks = left;
                    let nth = pick(bits as u16, eights(run)) + turn;
                    let first = run.start + if nth < eights(run) { nth } else { nth - eights(run) } * LANES;
                    ones(self.hits(simd, bound, first..run.end)).try_for_each(|lane| found(first + lane))?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// The part of a run that is neither too low nor too high to touch a sphere.
    #[inline]
    fn level_with(&self, bound: BoundingSphere, run: Range<usize>) -> Range<usize> {
        let (heights, distance) = (&self.y[run.clone()], bound.radius + self.largest);
        let [start, end] =
            [-distance, distance].map(|rise| heights.partition_point(|&y| y < bound.centre.y + rise));
        run.start + start..run.start + end
    }

    /// The row of columns that a coordinate falls in. Very distant coordinates share the outermost row.
    #[inline]
    fn line(&self, coordinate: f32) -> u32 {
        let line = f64::from(coordinate) / f64::from(2.0 * self.largest) + f64::from(COLUMN_MIDDLE);
        (line as u32).clamp(1, EAST - 2)
    }

    #[inline]
    fn column(&self, key: u32) -> Range<usize> {
        self.columns.binary_search_by_key(&key, |&(key, _)| key).map_or(0..0, |at| self.columns[at].1.clone())
    }

    #[inline(always)]
    pub fn bound(&self, at: usize) -> BoundingSphere {
        BoundingSphere { centre: Vec3A::new(self.x[at], self.y[at], self.z[at]), radius: self.radius[at] }
    }

    #[inline(always)]
    pub fn radius(&self, at: usize) -> f32 {
        self.radius[at]
    }

    /// Drops from a run the spheres that are too low to touch any sphere at this height or above.
    #[inline(always)]
    fn skip_below<S: Simd>(&self, simd: S, height: f32, run: &mut Range<usize>) {
        let lowest = height - 2.0 * self.largest;
        loop {
            let below = eight(simd, &self.y, run.start).simd_lt(lowest).to_bitmask().trailing_ones() as usize;
            run.start = (run.start + below).min(run.end);
            if below < LANES || run.start == run.end {
                return;
            }
        }
    }

    /// Adds the pairs of the sphere at a place with those of a run. It gives up, with `false`, on a long run or
    /// when there would be more than `most` pairs.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        at: usize,
        mut run: Range<usize>,
        pairs: &mut Vec<[u32; 2]>,
        most: usize,
    ) -> bool {
        let bound = self.bound(at);
        let highest = bound.centre.y + bound.radius + self.largest;
        for _ in 0..LONGEST_SCAN {
            let mut hits = self.hits(simd, bound, run.clone());
            let count = pairs.len() + hits.count_ones() as usize;
            if count > most {
                return false;
            }
            let mut next = || {
                let other = run.start as u32 + hits.trailing_zeros();
                hits &= hits.wrapping_sub(1);
                [at as u32, other]
            };
            // The first two are written whether or not they are hits, which spares a branch that cannot be predicted.
            pairs.extend([next(), next()]);
            while pairs.len() < count {
                pairs.push(next());
            }
            pairs.truncate(count);
            run.start += LANES;
            if run.start >= run.end || self.y[run.start] > highest {
                return true;
            }
        }
        false
    }

    /// Gives a bit for each of the first eight spheres of a run that overlaps this one.
    #[inline(always)]
    fn hits<S: Simd>(&self, simd: S, bound: BoundingSphere, run: Range<usize>) -> u64 {
        let at = run.start;
        let centres = WideVec3 {
            x: eight(simd, &self.x, at),
            y: eight(simd, &self.y, at),
            z: eight(simd, &self.z, at),
        };
        let offset = centres - WideVec3::splat(simd, bound.centre);
        let radii = eight(simd, &self.radius, at) + bound.radius;
        offset.dot(offset).simd_lt(radii * radii).to_bitmask() & ((1 << run.len().min(LANES)) - 1)
    }
}

#[inline(always)]
fn eight<S: Simd>(simd: S, list: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &list[at..at + LANES])
}

/// Turns a float into an integer that sorts in the same order.
#[inline]
fn in_order(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// One grid for small bounds and one for large ones, so that a few large or fast bodies do not coarsen the columns
/// for all the rest.
#[derive(Debug, Default)]
pub struct TwoLevelGrid([Grid; 2]);

impl TwoLevelGrid {
    pub fn build(&mut self, spheres: impl Iterator<Item = (u32, BoundingSphere)>) {
        let (small, large): (Vec<_>, Vec<_>) = spheres.partition(|(_, bound)| bound.is_small());
        self.0[0].build(&small);
        self.0[1].build(&large);
    }

    pub fn levels(&self) -> &[Grid; 2] {
        &self.0
    }
}
