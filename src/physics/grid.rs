//! Finds the spheres that overlap.
//!
//! Spheres are sorted into upright columns, and by height within each. The neighbours of one are then a
//! few short runs of the sorted list, each tested eight at a time. The grid is built afresh from the
//! state, so the order of pairs never depends on history.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;
use serde::{Deserialize, Serialize};

use super::lanes::{LANES, Wide, widest};
use super::tuning::SMALL_REACH;
use crate::math::ones;

/// All the space that a body may touch in a tick, relative to an origin near the player.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub centre: Vec3A,
    pub radius: f32,
}

impl Reach {
    #[inline]
    pub fn is_small(&self) -> bool {
        self.radius <= SMALL_REACH
    }

    /// To the bit the same test as the grid makes.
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

const COLUMN_BITS: u32 = 16;
const COLUMN_MIDDLE: f32 = (1 << (COLUMN_BITS - 1)) as f32;
/// Keys of columns that lie side by side along X differ by this.
const EAST: u32 = 1 << COLUMN_BITS;

#[derive(Debug, Default)]
pub struct Grid {
    /// The largest radius. A column is twice as wide.
    largest: f32,
    /// The sorted spheres, with a register's worth of padding.
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
    /// What the caller calls each.
    names: Vec<u32>,
    /// The key of each column that has spheres, and where they are in the list.
    columns: Vec<(u32, Range<usize>)>,
    order: Vec<u128>,
}

impl Grid {
    /// Sorts named spheres in. Ties keep their order.
    pub fn build(&mut self, spheres: &[(u32, Reach)]) {
        self.largest = spheres.iter().map(|(_, reach)| reach.radius).fold(f32::EPSILON, f32::max);
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(spheres.iter().zip(0_u32..).map(|((_, reach), index)| {
            let column = self.line(reach.centre.x) << COLUMN_BITS | self.line(reach.centre.z);
            u128::from(column) << 64 | u128::from(in_order(reach.centre.y)) << 32 | u128::from(index)
        }));
        // The stable sort is the quick one on a list that is nearly in order from the last tick.
        order.sort();

        for list in [&mut self.x, &mut self.y, &mut self.z, &mut self.radius] {
            list.clear();
            list.resize(spheres.len() + LANES, 0.0);
        }
        self.names.clear();
        self.columns.clear();
        for (at, &key) in order.iter().enumerate() {
            let (column, (name, reach)) = ((key >> 64) as u32, spheres[key as u32 as usize]);
            (self.x[at], self.y[at], self.z[at]) = reach.centre.into();
            self.radius[at] = reach.radius;
            self.names.push(name);
            match self.columns.last_mut() {
                Some((last, run)) if *last == column => run.end += 1,
                _ => self.columns.push((column, at..at + 1)),
            }
        }
        self.order = order;
    }

    /// The names, in sorted order. The caller may change them.
    pub fn names_mut(&mut self) -> &mut [u32] {
        &mut self.names
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Adds each overlapping pair whose first sphere is in a range of the sorted list, as places in that
    /// list, the lower first.
    pub fn pairs_from(&self, range: Range<usize>, pairs: &mut Vec<[u32; 2]>) {
        let first = self.columns.partition_point(|(_, run)| run.end <= range.start);
        widest!(simd => {
            for (key, own) in self.columns[first..].iter().take_while(|(_, run)| run.start < range.end) {
                // Half of the eight columns round this one; the other half look this way.
                let mut beside = [1, EAST - 1, EAST, EAST + 1].map(|step| self.column(key + step));
                for at in own.start.max(range.start)..own.end.min(range.end) {
                    let reach = self.reach(at);
                    let mut add = |first: usize, hits: u64| {
                        // The first two are written whether or not they are hits, which spares a branch that
                        // cannot be predicted.
                        let (count, mut left) = (pairs.len() + hits.count_ones() as usize, hits);
                        let mut next = || {
                            let other = first as u32 + left.trailing_zeros();
                            left &= left.wrapping_sub(1);
                            [at as u32, other]
                        };
                        pairs.extend([next(), next()]);
                        while pairs.len() < count {
                            pairs.push(next());
                        }
                        pairs.truncate(count);
                    };
                    self.scan(simd, reach, at + 1..own.end, &mut add);
                    for run in &mut beside {
                        self.skip_below(simd, reach, run);
                        self.scan(simd, reach, run.clone(), &mut add);
                    }
                }
            }
        });
    }

    /// Calls `found` with the names of each overlapping pair.
    pub fn pairs(&self, mut found: impl FnMut(u32, u32)) {
        let mut pairs = Vec::new();
        self.pairs_from(0..self.len(), &mut pairs);
        pairs.into_iter().for_each(|[a, b]| found(self.names[a as usize], self.names[b as usize]));
    }

    /// Calls `found` with the names of each overlapping pair of one of ours and one of theirs.
    pub fn pairs_with(&self, other: &Self, found: &mut dyn FnMut(u32, u32)) {
        if self.len() > other.len() {
            return other.pairs_with(self, &mut |theirs, ours| found(ours, theirs));
        }
        for (at, &name) in self.names.iter().enumerate() {
            other.near(self.reach(at), |theirs, _| found(name, theirs));
        }
    }

    /// Calls `found` with each sphere that overlaps this one.
    pub fn near(&self, reach: Reach, mut found: impl FnMut(u32, Reach)) {
        if self.names.is_empty() {
            return;
        }
        let [low, high] = [-1.0, 1.0].map(|side| reach.centre + side * (reach.radius + self.largest));
        widest!(simd => for x in self.line(low.x)..=self.line(high.x) {
                   let [first, last] = [low.z, high.z].map(|z| x << COLUMN_BITS | self.line(z));
                   let start = self.columns.partition_point(|&(key, _)| key < first);
                   for (_, run) in self.columns[start..].iter().take_while(|&&(key, _)| key <= last) {
                       let mut run = run.clone();
                       self.skip_below(simd, reach, &mut run);
                       self.scan(simd, reach, run, &mut |first, hits| {
        ones(hits).for_each(|lane| found(self.names[first + lane], self.reach(first + lane)));
        });
                   }
               });
    }

    /// The line of columns that a coordinate falls in. Very distant ones share the outermost.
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
    pub fn reach(&self, at: usize) -> Reach {
        Reach { centre: Vec3A::new(self.x[at], self.y[at], self.z[at]), radius: self.radius[at] }
    }

    /// Drops from a run the spheres that are too low to touch any sphere at this height or above.
    #[inline(always)]
    fn skip_below<S: Simd>(&self, simd: S, reach: Reach, run: &mut Range<usize>) {
        let lowest = reach.centre.y - reach.radius.max(self.largest) - self.largest;
        loop {
            let below = eight(simd, &self.y, run.start).simd_lt(lowest).to_bitmask().trailing_ones() as usize;
            run.start = (run.start + below).min(run.end);
            if below < LANES || run.start == run.end {
                return;
            }
        }
    }

    /// Reports, for each eight of a run, the place of the first and a bit for each that overlaps the sphere.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        reach: Reach,
        mut run: Range<usize>,
        found: &mut impl FnMut(usize, u64),
    ) {
        let centre = Wide::splat(simd, reach.centre);
        let highest = reach.centre.y + reach.radius + self.largest;
        loop {
            let at = run.start;
            let offset = Wide {
                x: eight(simd, &self.x, at),
                y: eight(simd, &self.y, at),
                z: eight(simd, &self.z, at),
            } - centre;
            let radii = eight(simd, &self.radius, at) + reach.radius;
            found(
                at,
                offset.dot(offset).simd_lt(radii * radii).to_bitmask() & ((1 << run.len().min(LANES)) - 1),
            );
            run.start += LANES;
            if run.start >= run.end || self.y[run.start] > highest {
                return;
            }
        }
    }
}

#[inline(always)]
fn eight<S: Simd>(simd: S, list: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &list[at..at + LANES])
}

/// Bits that sort as the number does.
#[inline]
fn in_order(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// Two grids, so that a few large or fast bodies do not coarsen the columns for all the small ones.
#[derive(Debug, Default)]
pub struct Grids([Grid; 2]);

impl Grids {
    pub fn build(&mut self, spheres: impl Iterator<Item = (u32, Reach)>) {
        let (small, large): (Vec<_>, Vec<_>) = spheres.partition(|(_, reach)| reach.is_small());
        self.0[0].build(&small);
        self.0[1].build(&large);
    }

    pub fn both(&self) -> &[Grid; 2] {
        &self.0
    }

    /// Calls `found` with the names of each overlapping pair.
    pub fn pairs(&self, mut found: impl FnMut(u32, u32)) {
        self.0.iter().for_each(|grid| grid.pairs(&mut found));
        self.0[0].pairs_with(&self.0[1], &mut found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_grid_finds_the_same_pairs_as_trying_every_pair() {
        let mut random = Random::new(7);
        for spread in [0.5, 3.0, 12.0] {
            let spheres: Vec<(u32, Reach)> = (0..400)
                .map(|name| {
                    let centre = Vec3A::from([(); 3].map(|()| random.between(-spread, spread)));
                    (name, Reach { centre, radius: random.between(0.1, 0.7) })
                })
                .collect();
            let overlap = |a: &Reach, b: &Reach| a.centre.distance(b.centre) < a.radius + b.radius;
            let mut expected = Vec::new();
            for (a, reach) in &spheres {
                expected.extend(
                    spheres.iter().filter(|(b, other)| a < b && overlap(reach, other)).map(|(b, _)| (*a, *b)),
                );
            }

            let (mut ours, mut theirs) = (Grid::default(), Grid::default());
            ours.build(&spheres[..300]);
            theirs.build(&spheres[300..]);
            let mut found = Vec::new();
            let mut add = |a: u32, b: u32| found.push((a.min(b), a.max(b)));
            ours.pairs(&mut add);
            theirs.pairs(&mut add);
            ours.pairs_with(&theirs, &mut add);
            found.sort_unstable();
            assert!(!expected.is_empty());
            assert_eq!(found, expected);
        }
    }
}
