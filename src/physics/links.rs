//! Contacts between balls that last as long as a plan does. Each stays in its lane from tick to tick,
//! impulse and all, and only its plane is laid afresh.

use glam::Vec3A;
use rayon::prelude::*;

use super::Ball;
use super::batch::{Batches, Impulses};
use super::grid::Grid;
use super::lanes::Vectors;
use super::node::Node;
use super::shapes::TINY;
use super::tuning::{REGION, Stepping};

/// Where a region's seam starts, counted from its first ball.
const SEAM: usize = REGION / 2;

/// One pass over contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    WarmStart,
    Solve,
}

impl Pass {
    pub fn run<const N: usize>(
        self,
        batches: &mut Batches<N>,
        nodes: &mut [Node],
        stepping: &Stepping,
        offsets: Option<&[Vectors]>,
    ) {
        match self {
            _ if batches.list.is_empty() => {}
            Self::WarmStart => batches.warm_start(nodes, stepping, offsets),
            Self::Solve => batches.solve(nodes, stepping),
        }
    }
}

/// All the links. Balls are in the grid's order, so a run of them is a slab of space, and nearly every link
/// lies within one region or across one seam.
#[derive(Debug, Default)]
pub struct Links {
    regions: Vec<Region>,
    /// The few that reach farther than a seam.
    long: Set,
}

/// One thread's share: the links whose first ball is in one run of the balls.
#[derive(Debug, Default)]
struct Region {
    /// Among its own balls. All regions solve these at once.
    inner: Set,
    /// From its second half into the first half of the next region. All seams are solved at once.
    seam: Set,
    pairs: Vec<[u32; 2]>,
    long: Vec<[u32; 2]>,
}

/// Links among the balls from `first` on.
#[derive(Debug, Default)]
struct Set {
    first: u32,
    batches: Batches<1>,
    /// From `b` to `a`, when the plan was made. It only grows, and stale lanes have no mass.
    offsets: Vec<Vectors>,
}

impl Set {
    fn reset(&mut self, first: usize, balls: usize) {
        self.first = first as u32;
        self.batches.reset(balls);
    }

    #[inline(always)]
    fn add(&mut self, balls: &[Ball], [a, b]: [u32; 2]) {
        let (ours, theirs) = (&balls[a as usize], &balls[b as usize]);
        let mut offset = (ours.body.position - theirs.body.position).as_vec3a();
        if offset.length_squared() < TINY * TINY {
            offset = ours.body.any_way_from(&theirs.body) * (2.0 * TINY);
        }
        let (index, lane) = self.batches.seat(a - self.first, [b - self.first]);
        if index == self.offsets.len() {
            self.offsets.push(Vectors::ZERO);
        }
        self.offsets[index].set(lane, offset);
        self.batches.list[index].drag.set(lane, ours.recall(theirs));
    }

    fn run(&mut self, pass: Pass, nodes: &mut [Node], stepping: &Stepping) {
        pass.run(&mut self.batches, nodes, stepping, Some(&self.offsets));
    }

    #[inline]
    fn harvest(&self, keep: &mut impl FnMut([usize; 2], Vec3A)) {
        self.batches.harvest(|index, lane, impulse| {
            let batch = &self.batches.list[index];
            keep([batch.a[lane], batch.b[0][lane]].map(|ball| (self.first + ball) as usize), impulse);
        });
    }
}

impl Region {
    fn build(&mut self, first: usize, balls: &[Ball], grid: &Grid) {
        let end = (first + REGION).min(grid.len());
        self.inner.reset(first, end - first);
        self.seam.reset(first + SEAM, if end < grid.len() { REGION } else { 0 });
        self.long.clear();
        self.pairs.clear();
        grid.pairs_from(first..end, &mut self.pairs);
        for &pair in &self.pairs {
            let [a, b] = pair.map(|ball| ball as usize);
            if b < end {
                self.inner.add(balls, pair);
            } else if a >= first + SEAM && b < first + SEAM + REGION {
                self.seam.add(balls, pair);
            } else {
                self.long.push(pair);
            }
        }
    }
}

impl Links {
    /// Links each overlapping pair of a grid. Its balls come first in `balls`, in its order.
    pub fn build(&mut self, balls: &[Ball], grid: &Grid) {
        self.regions.resize_with(grid.len().div_ceil(REGION), Region::default);
        self.regions
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, region)| region.build(index * REGION, balls, grid));
        self.long.reset(0, grid.len());
        self.regions.iter().flat_map(|region| &region.long).for_each(|&pair| self.long.add(balls, pair));
    }

    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.regions.iter().flat_map(|region| &region.pairs).copied()
    }

    pub fn run(&mut self, pass: Pass, nodes: &mut [Node], stepping: &Stepping) {
        self.long.run(pass, nodes, stepping);
        if self.regions.len() > 1 {
            let seams = self.regions.par_iter_mut().zip(nodes[SEAM..].par_chunks_mut(REGION));
            seams.for_each(|(region, nodes)| region.seam.run(pass, nodes, stepping));
        }
        self.regions
            .par_iter_mut()
            .zip(nodes.par_chunks_mut(REGION))
            .for_each(|(region, nodes)| region.inner.run(pass, nodes, stepping));
    }

    /// All that the links remember, to the bit.
    pub fn impulses(&self) -> Vec<Impulses> {
        self.sets().map(|set| set.batches.impulses()).collect()
    }

    /// Takes back the impulses of links that were built from the same grid.
    pub fn restore(&mut self, impulses: Vec<Impulses>) {
        let sets = self
            .regions
            .iter_mut()
            .flat_map(|region| [&mut region.inner, &mut region.seam])
            .chain([&mut self.long]);
        sets.zip(impulses).for_each(|(set, impulses)| set.batches.restore(impulses));
    }

    fn sets(&self) -> impl Iterator<Item = &Set> {
        self.regions.iter().flat_map(|region| [&region.inner, &region.seam]).chain([&self.long])
    }

    /// Reports the balls of each link that is pushing, the lower index first, and its impulse on that one.
    #[inline]
    pub fn harvest(&self, mut keep: impl FnMut([usize; 2], Vec3A)) {
        self.sets().for_each(|set| set.harvest(&mut keep));
    }
}
