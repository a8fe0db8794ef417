//! The pairs of small spheres, kept from tick to tick together with their contacts.
//!
//! Finding and packing contacts costs more than solving them, so for small spheres it is done seldom. Each gets a *fat
//! bound*, which is its swept bound grown by [`FAT_MARGIN`], and two spheres are paired if their fat bounds overlap. A
//! sphere that leaves its fat bound has *escaped*. It keeps its cached pairs, and the broad phase searches for its
//! other neighbours in every tick. Once those searches have cost as much as a rebuild would, the cache is rebuilt.
//!
//! The fat bounds are part of the saved state, and the pairs follow from them. So a game goes on after a save exactly
//! as it would have without one.

use glam::{DVec3, Vec3A};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Pair;
use super::grid::{BoundingSphere, Grid};
use super::neighbours::{Nearness, NearnessOf, NeighbourSearch, thin_out};
use crate::math::vec_bytes;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::sphere::Sphere;
use crate::physics::solver::batch::SavedImpulses;
use crate::physics::solver::cached_contacts::CachedContacts;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::tuning::{FAT_MARGIN, REBUILD_COST, REGION};

#[derive(Default)]
pub struct PairCache {
    /// The origin that the bounds are relative to. It is `None` while the cache is invalid.
    origin: Option<DVec3>,
    /// The cached spheres are the first of the awake ones, and are in this grid's order.
    fat_bounds: Grid,
    /// Where each cached sphere was when the cache was built.
    anchors: Vec<DVec3>,
    /// Whether each cached sphere is outside its fat bound in this tick.
    has_escaped: Vec<bool>,
    /// The pairs, by the region that their first sphere is in.
    regions: Vec<RegionPairs>,
    contacts: CachedContacts,
    /// Whether some overlapping fat bounds were left unpaired, because they are in a crowd.
    is_partial: bool,
    /// How many searches have been made for escaped spheres since the cache was built.
    searches: usize,
    /// A cache that was cloned or deserialised holds only this, until it is first used.
    saved: Option<SavedPairCache>,
}

/// The pairs whose first sphere is in one region. One thread finds them.
#[derive(Default)]
struct RegionPairs {
    search: NeighbourSearch,
    pairs: Vec<Pair>,
}

impl PairCache {
    /// Lists the spheres that have escaped or never had a fat bound, each with its swept bound. It gives `None` if the
    /// cache is invalid, or if a rebuild would be cheaper than more searches.
    pub fn find_uncached(
        &mut self,
        spheres: &[Sphere],
        origin: DVec3,
    ) -> Option<Vec<(BodyIndex, BoundingSphere)>> {
        self.restore(spheres);
        if self.origin != Some(origin) {
            return None;
        }
        let affordable = (REBUILD_COST * spheres.len() as f32) as usize;
        let mut uncached = Vec::new();
        for (index, sphere) in spheres.iter().enumerate() {
            let bound = sphere.swept_bound(origin);
            let could_be_cached = match self.has_escaped.get_mut(index) {
                Some(has_escaped) => {
                    *has_escaped = !self.fat_bounds.bound(index).encloses(&bound);
                    if !*has_escaped {
                        continue;
                    }
                    true
                }
                None => bound.is_small() && !sphere.shuns_cache,
            };
            uncached.push((index as BodyIndex, bound));
            self.searches += usize::from(could_be_cached);
            if self.searches > affordable {
                return None;
            }
        }
        Some(uncached)
    }

    /// Builds the cache afresh, and sorts the spheres so that neighbours in space are neighbours in memory. It lists
    /// the spheres that are too large or too fast to be cached, each with its swept bound.
    pub fn rebuild(&mut self, bodies: &mut BodySet, origin: DVec3) -> Vec<(BodyIndex, BoundingSphere)> {
        self.invalidate(&mut bodies.spheres);
        let (mut small, mut large) = (Vec::with_capacity(bodies.spheres.len()), Vec::new());
        for (index, sphere) in (0..).zip(&bodies.spheres) {
            let bound = sphere.swept_bound(origin);
            if bound.is_small() && !sphere.shuns_cache {
                small.push((index, BoundingSphere { radius: bound.radius + FAT_MARGIN, ..bound }));
            } else {
                large.push((index, bound));
            }
        }
        self.fat_bounds.build(&small);
        let old_indices = self.fat_bounds.renumber().chain(large.iter().map(|&(index, _)| index));
        permute(&mut bodies.spheres, old_indices.collect());

        self.anchors.clear();
        self.anchors.extend(bodies.spheres[..small.len()].iter().map(|sphere| sphere.body.position));
        self.has_escaped.clear();
        self.has_escaped.resize(small.len(), false);
        let nearness_of = |a, b| Nearness::between(bodies.get(a), bodies.get(b));
        self.is_partial = !self.pair_up(&bodies.spheres, &nearness_of);
        (self.origin, self.searches) = (Some(origin), 0);
        (small.len() as BodyIndex..).zip(large).map(|(index, (_, bound))| (index, bound)).collect()
    }

    /// Pairs the overlapping fat bounds and makes their contacts. It says whether there was room for all of them.
    fn pair_up(&mut self, spheres: &[Sphere], nearness_of: &(impl NearnessOf + Sync)) -> bool {
        let grid = &self.fat_bounds;
        self.regions.resize_with(grid.len().div_ceil(REGION), RegionPairs::default);
        self.regions.par_iter_mut().enumerate().for_each(|(index, RegionPairs { search, pairs })| {
            let region = index * REGION..((index + 1) * REGION).min(grid.len());
            pairs.clear();
            search.met_a_crowd = false;
            search.pairs_from(grid, region, nearness_of, pairs);
        });
        let kept = thin_out(self.pairs(), grid.len(), |sphere| grid.radius(sphere), nearness_of);
        if let Some(kept) = &kept {
            self.regions.iter_mut().for_each(|region| region.pairs.clear());
            kept.iter().for_each(|&pair| self.regions[pair[0] as usize / REGION].pairs.push(pair));
        }
        let pairs_by_region: Vec<&[Pair]> = self.regions.iter().map(|region| &region.pairs[..]).collect();
        self.contacts.build(&spheres[..grid.len()], &pairs_by_region);
        kept.is_none() && self.regions.iter().all(|region| !region.search.met_a_crowd)
    }

    /// Drops the cache. Each contact's impulse goes to the first of its spheres, to warm-start it after the rebuild.
    pub fn invalidate(&mut self, spheres: &mut [Sphere]) {
        self.restore(spheres);
        if self.origin.take().is_some() {
            self.contacts.for_each_impulse(|[a, b], impulse| {
                let key = ContactKey::body(spheres[b].body.id, 0);
                spheres[a].body.impulses.insert(key, impulse);
            });
        }
    }

    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    pub fn fat_bounds(&self) -> &Grid {
        &self.fat_bounds
    }

    /// Whether a body is a cached sphere that is still within its fat bound.
    #[inline]
    pub fn holds(&self, index: BodyIndex) -> bool {
        self.has_escaped.get(index as usize) == Some(&false)
    }

    /// Whether both bodies have fat bounds, and those overlap.
    #[inline]
    pub fn has_pair(&self, [low, high]: Pair) -> bool {
        (high as usize) < self.fat_bounds.len()
            && self.fat_bounds.bound(low as usize).overlaps(&self.fat_bounds.bound(high as usize))
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> + Clone {
        self.regions.iter().flat_map(|region| &region.pairs).copied()
    }

    pub fn pair_count(&self) -> usize {
        self.regions.iter().map(|region| region.pairs.len()).sum()
    }

    pub fn contacts_mut(&mut self) -> &mut CachedContacts {
        &mut self.contacts
    }

    /// How far a cached sphere has moved since the cache was built.
    #[inline]
    pub fn drift(&self, index: usize, sphere: &Sphere) -> Vec3A {
        self.anchors.get(index).map_or(Vec3A::ZERO, |&anchor| (sphere.body.position - anchor).as_vec3a())
    }
}

/// Reorders items so that each place gets the item that was at `sources[place]`.
fn permute<T>(items: &mut [T], mut sources: Vec<u32>) {
    // Each cycle is walked once. A place that is done is marked as its own source.
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at as u32) as usize;
            if source == start || source == at {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

/// All that is needed to build the very same cache again.
#[derive(Clone, Serialize, Deserialize)]
struct SavedPairCache {
    origin: DVec3,
    fat_bounds: Vec<BoundingSphere>,
    anchors: Vec<DVec3>,
    searches: usize,
    impulses: Vec<SavedImpulses>,
}

impl PairCache {
    /// The memory that a clone holds until it is first used, in bytes.
    pub fn saved_bytes(&self) -> usize {
        self.saved.as_ref().map_or(0, |SavedPairCache { fat_bounds, anchors, impulses, .. }| {
            vec_bytes(fat_bounds)
                + vec_bytes(anchors)
                + impulses.iter().map(SavedImpulses::bytes).sum::<usize>()
        })
    }

    fn save(&self) -> Option<SavedPairCache> {
        self.saved.clone().or_else(|| {
            Some(SavedPairCache {
                origin: self.origin?,
                fat_bounds: (0..self.fat_bounds.len()).map(|at| self.fat_bounds.bound(at)).collect(),
                anchors: self.anchors.clone(),
                searches: self.searches,
                impulses: self.contacts.save_impulses(),
            })
        })
    }

    /// Builds a cloned or deserialised cache again, now that its spheres are at hand.
    fn restore(&mut self, spheres: &[Sphere]) {
        let Some(SavedPairCache { origin, fat_bounds, anchors, searches, impulses }) = self.saved.take()
        else {
            return;
        };
        let mut spheres_then = spheres[..anchors.len().min(spheres.len())].to_vec();
        if spheres_then.len() != fat_bounds.len() {
            return;
        }
        spheres_then.iter_mut().zip(&anchors).for_each(|(sphere, &anchor)| sphere.body.position = anchor);
        self.fat_bounds.build(&(0..).zip(fat_bounds).collect::<Vec<(BodyIndex, BoundingSphere)>>());
        // A partial cache never outlives its tick, but an older release may have saved the pairs of a crowd.
        if self.pair_up(&spheres_then, &|_, _| Nearness::Touching) {
            self.contacts.restore_impulses(impulses);
            self.has_escaped = vec![false; self.fat_bounds.len()];
            (self.origin, self.searches, self.anchors) = (Some(origin), searches, anchors);
        }
    }
}

impl Clone for PairCache {
    fn clone(&self) -> Self {
        Self { saved: self.save(), ..Self::default() }
    }
}

impl Serialize for PairCache {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PairCache {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { saved: Option::deserialize(deserializer)?, ..Self::default() })
    }
}
