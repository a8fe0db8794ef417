//! The contacts of the pairs in the pair cache. Each keeps its SIMD lane and its impulse from tick to tick, and only
//! its plane is worked out again.
//!
//! Cached spheres are sorted in space, so a *region* of [`REGION`] of them in a row is a slab of space. Nearly every
//! contact lies within one region, or across the *seam* between two. All the regions are solved at once on different
//! threads, and so are all the seams.

use glam::Vec3A;
use rayon::prelude::*;

use super::SolverPass;
use super::batch::{ContactBatches, SavedImpulses};
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::body::set::BodyIndex;
use crate::physics::body::sphere::Sphere;
use crate::physics::broad_phase::Pair;
use crate::physics::narrow_phase::sphere_sphere;
use crate::physics::simd::VectorLanes;
use crate::physics::tuning::{REGION, TINY};

/// A seam starts this many spheres into its region, and is as long as a region.
const SEAM_START: usize = REGION / 2;

#[derive(Debug, Default)]
pub struct CachedContacts {
    regions: Vec<RegionContacts>,
    /// The few contacts that reach farther than a seam. One thread solves them.
    long: ContactRun,
}

/// The contacts whose first sphere is in one region.
#[derive(Debug, Default)]
struct RegionContacts {
    /// Those between two spheres of the region.
    inner: ContactRun,
    /// Those from the second half of the region into the first half of the next one.
    seam: ContactRun,
    /// The rest, which are handed on to [`CachedContacts::long`].
    long: Vec<Pair>,
}

/// Contacts among a run of spheres. Its batches count nodes from the first of them.
#[derive(Debug, Default)]
struct ContactRun {
    first: BodyIndex,
    batches: ContactBatches<1>,
    /// The offset from `b` to `a` when the cache was built. The list only grows, and stale lanes have no mass.
    offsets: Vec<VectorLanes>,
}

impl CachedContacts {
    /// Makes a contact for each pair. There is one list of pairs for each region of the spheres.
    pub fn build(&mut self, spheres: &[Sphere], pairs_by_region: &[&[Pair]]) {
        self.regions.resize_with(pairs_by_region.len(), RegionContacts::default);
        let regions = self.regions.par_iter_mut().zip(pairs_by_region).enumerate();
        regions.for_each(|(index, (region, pairs))| region.build(index * REGION, spheres, pairs));
        self.long.reset(0, spheres.len());
        for &pair in self.regions.iter().flat_map(|region| &region.long) {
            self.long.add(spheres, pair);
        }
    }

    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.long.run(pass, nodes, stepping);
        if self.regions.len() > 1 {
            let seams = self.regions.par_iter_mut().zip(nodes[SEAM_START..].par_chunks_mut(REGION));
            seams.for_each(|(region, nodes)| region.seam.run(pass, nodes, stepping));
        }
        let regions = self.regions.par_iter_mut().zip(nodes.par_chunks_mut(REGION));
        regions.for_each(|(region, nodes)| region.inner.run(pass, nodes, stepping));
    }

    /// Copies every impulse, to the bit.
    pub fn save_impulses(&self) -> Vec<SavedImpulses> {
        self.runs().map(|run| run.batches.save_impulses()).collect()
    }

    /// Takes back the impulses that were saved from contacts of the same pairs.
    pub fn restore_impulses(&mut self, impulses: Vec<SavedImpulses>) {
        let runs = self.regions.iter_mut().flat_map(|region| [&mut region.inner, &mut region.seam]);
        for (run, impulses) in runs.chain([&mut self.long]).zip(impulses) {
            run.batches.restore_impulses(impulses);
        }
    }

    /// Reports each contact that is pushing: its two spheres, the lower index first, and its impulse on that one.
    #[inline]
    pub fn for_each_impulse(&self, mut report: impl FnMut([usize; 2], Vec3A)) {
        for run in self.runs() {
            run.batches.for_each_impulse(|index, lane, impulse| {
                let batch = &run.batches.list[index];
                report([batch.a[lane], batch.b[0][lane]].map(|node| (run.first + node) as usize), impulse);
            });
        }
    }

    fn runs(&self) -> impl Iterator<Item = &ContactRun> {
        self.regions.iter().flat_map(|region| [&region.inner, &region.seam]).chain([&self.long])
    }
}

impl RegionContacts {
    fn build(&mut self, first: usize, spheres: &[Sphere], pairs: &[Pair]) {
        let (end, seam) = ((first + REGION).min(spheres.len()), first + SEAM_START);
        self.inner.reset(first, end - first);
        self.seam.reset(seam, if end < spheres.len() { REGION } else { 0 });
        self.long.clear();
        for &pair in pairs {
            let [a, b] = pair.map(|sphere| sphere as usize);
            if b < end {
                self.inner.add(spheres, pair);
            } else if a >= seam && b < seam + REGION {
                self.seam.add(spheres, pair);
            } else {
                self.long.push(pair);
            }
        }
    }
}

impl ContactRun {
    fn reset(&mut self, first: usize, spheres: usize) {
        self.first = first as BodyIndex;
        self.batches.reset(spheres);
    }

    #[inline(always)]
    fn add(&mut self, spheres: &[Sphere], [a, b]: Pair) {
        let (ours, theirs) = (&spheres[a as usize], &spheres[b as usize]);
        let mut offset = (ours.body.position - theirs.body.position).as_vec3a();
        if offset.length_squared() < TINY * TINY {
            offset = ours.body.id.direction_from(theirs.body.id) * (2.0 * TINY);
        }
        let (index, lane) = self.batches.allocate(a - self.first, [b - self.first]);
        if index == self.offsets.len() {
            self.offsets.push(VectorLanes::ZERO);
        }
        self.offsets[index].set(lane, offset);
        self.batches.list[index].set_last_impulse(lane, sphere_sphere::last_impulse(ours, theirs));
    }

    fn run(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.batches.run(pass, nodes, stepping, Some(&self.offsets));
    }
}
