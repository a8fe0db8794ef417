//! The manifolds that a rigid body keeps from tick to tick.
//!
//! Finding a manifold costs more than solving it, and in a pile it hardly changes. So it is kept until the two bodies have
//! moved by some millimetres between them, and meanwhile the solver keeps its gaps up to date.

use serde::{Deserialize, Serialize};

use crate::math::vec_bytes;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::MANIFOLD_DRIFT;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ManifoldCache {
    /// They are in the order of their keys.
    pairs: Vec<CachedPair>,
    /// Those of one pair after another.
    pub manifolds: Vec<Manifold>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct CachedPair {
    key: ContactKey,
    /// The manifolds hold until the two odometers add up to this.
    expiry: f64,
    manifolds: u8,
    #[serde(skip)]
    node: NodeIndex,
}

/// Something that a body may touch in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Counterpart {
    pub key: ContactKey,
    pub node: NodeIndex,
    /// The sum of the two odometers now, and the sum that they are about to reach.
    pub odometers: [f64; 2],
}

impl CachedPair {
    #[inline]
    fn holds_for(&self, other: &Counterpart) -> bool {
        self.key == other.key && other.odometers[1] < self.expiry
    }
}

impl ManifoldCache {
    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        vec_bytes(&self.pairs) + vec_bytes(&self.manifolds)
    }

    /// Whether the manifolds with the first counterpart are still good.
    pub fn holds_for_first(&self, first: &Counterpart) -> bool {
        self.pairs.first().is_some_and(|pair| pair.holds_for(first))
    }

    /// Makes every manifold be found afresh. Their impulses still carry over.
    pub fn expire(&mut self) {
        self.pairs.iter_mut().for_each(|pair| pair.expiry = f64::NEG_INFINITY);
    }

    /// Keeps a pair for each counterpart, which must be in the order of their keys. `collide` is called with the index of
    /// each whose manifolds have to be found. `spare` is only borrowed for its capacity.
    #[inline]
    pub fn update(
        &mut self,
        counterparts: &[Counterpart],
        spare: &mut Self,
        mut collide: impl FnMut(usize, &mut Vec<Manifold>),
    ) {
        if self.pairs.len() == counterparts.len()
            && self.pairs.iter().zip(counterparts).all(|(pair, other)| pair.holds_for(other))
        {
            return self.pairs.iter_mut().zip(counterparts).for_each(|(pair, other)| pair.node = other.node);
        }
        spare.pairs.clone_from(&self.pairs);
        spare.manifolds.clone_from(&self.manifolds);
        self.pairs.clear();
        self.manifolds.clear();
        let mut old = spare.by_pair().peekable();
        for (index, other) in counterparts.iter().enumerate() {
            while old.next_if(|(pair, _)| pair.key < other.key).is_some() {}
            let known = self.manifolds.len();
            let expiry = match old.next_if(|(pair, _)| pair.key == other.key) {
                Some((pair, kept)) if pair.holds_for(other) => {
                    self.manifolds.extend_from_slice(kept);
                    pair.expiry
                }
                stale => {
                    collide(index, &mut self.manifolds);
                    for manifold in stale.map_or(&[][..], |(_, manifolds)| manifolds) {
                        manifold.hand_impulses_to(&mut self.manifolds[known..]);
                    }
                    // Manifolds that were laid for a long move do not fit the place where the two are now.
                    let [now, soon] = other.odometers.map(|reading| reading + f64::from(MANIFOLD_DRIFT));
                    if soon - now < MANIFOLD_DRIFT.into() { now } else { f64::NEG_INFINITY }
                }
            };
            let manifolds = (self.manifolds.len() - known) as u8;
            self.pairs.push(CachedPair { key: other.key, expiry, manifolds, node: other.node });
        }
    }

    fn by_pair(&self) -> impl Iterator<Item = (&CachedPair, &[Manifold])> {
        let mut rest = &self.manifolds[..];
        self.pairs.iter().map_while(move |pair| Some((pair, rest.split_off(..usize::from(pair.manifolds))?)))
    }

    /// Each manifold, with the node on its other side.
    #[inline]
    pub fn with_nodes(&self) -> impl Iterator<Item = (NodeIndex, &Manifold)> {
        self.by_pair().flat_map(|(pair, manifolds)| manifolds.iter().map(|manifold| (pair.node, manifold)))
    }

    /// The manifolds with the blocks, which are the first.
    pub fn with_blocks(&self) -> &[Manifold] {
        self.by_pair().next().map_or(&[], |(_, manifolds)| manifolds)
    }

    /// How many of the manifolds are not with the blocks.
    pub fn count_with_bodies(&self) -> usize {
        self.manifolds.len() - self.with_blocks().len()
    }

    /// The manifolds with the one thing that has a key.
    pub fn with(&self, key: ContactKey) -> &[Manifold] {
        self.by_pair().find(|(pair, _)| pair.key == key).map_or(&[], |(_, manifolds)| manifolds)
    }
}
