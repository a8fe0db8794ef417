//! The contacts of rigid bodies. Each body finds and keeps its own manifolds, so they are found on all cores. Only
//! those with a [`shell`] are contacts of the ordinary kind.

pub mod character;
pub mod clipping;
mod collider;
pub mod decking;
pub mod heaps;
pub mod manifold_cache;
pub mod separating_axis;
pub mod shell;
mod solids;
pub mod sphere;
pub mod stuck;
pub mod tiles;
pub mod tunnelling;

use glam::Vec3A;
use rayon::prelude::*;

use crate::physics::StepInput;
use crate::physics::body::BodyKind;
use crate::physics::body::set::BodySet;
use crate::physics::body::sphere::Sphere;
use crate::physics::broad_phase::rigid_pairs::{RigidPair, RigidPartner};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::{LINEAR_SLOP, RIGID_REGION};
use collider::RigidCollider;
use manifold_cache::{Counterpart, ManifoldCache};
use solids::SolidCollider;
use sphere::PieceTouch;
use tiles::BlockTiles;

/// All that the manifolds of any rigid body are found from.
struct RigidScene<'a> {
    rigids: Vec<RigidCollider<'a>>,
    /// Those that are known to be far from any block have no tiles loaded.
    are_in_the_sky: Vec<bool>,
    spheres: &'a [Sphere],
    input: &'a StepInput<'a>,
    tiles: &'a BlockTiles,
    layout: &'a NodeLayout,
}

/// The lists that one thread works in.
#[derive(Default)]
struct RigidScratch {
    solids: SolidCollider,
    touches: Vec<PieceTouch>,
    counterparts: Vec<Counterpart>,
    spare: ManifoldCache,
}

/// Brings the manifolds of every rigid body up to date.
pub fn collide_all(
    bodies: &mut BodySet,
    pairs: &[RigidPair],
    layout: &NodeLayout,
    tiles: &mut BlockTiles,
    input: &StepInput,
) {
    tiles.begin_tick();
    if bodies.count(BodyKind::Rigid) == 0 {
        return;
    }
    let (rigids, mut caches): (Vec<RigidCollider>, Vec<&mut ManifoldCache>) =
        bodies.rigids.iter_mut().map(RigidCollider::split).unzip();
    let (mut blocks, mut are_in_the_sky) = (input.world.reader(), vec![false; rigids.len()]);
    for ((rigid, cache), is_in_the_sky) in rigids.iter().zip(&caches).zip(&mut are_in_the_sky) {
        if !cache.holds_for_first(&blocks_as_counterpart(rigid, layout)) {
            let path = rigid.path(&rigid.meeting(Vec3A::ZERO));
            // The box is grown so that a block that it only touches is not missed.
            *is_in_the_sky = blocks.is_open_sky(path.grown(LINEAR_SLOP).in_world(rigid.position));
            if !*is_in_the_sky {
                tiles.load(input.world, rigid.position, path);
            }
        }
    }
    let scene = RigidScene { rigids, are_in_the_sky, spheres: &bodies.spheres, input, tiles, layout };
    caches.par_chunks_mut(RIGID_REGION).enumerate().for_each(|(region, caches)| {
        let first = (region * RIGID_REGION) as u32;
        let (mut scratch, mut rest) =
            (RigidScratch::default(), &pairs[pairs.partition_point(|pair| pair.owner < first)..]);
        for (owner, cache) in (first..).zip(caches) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|pair| pair.owner == owner).count());
            scene.update(owner as usize, own, cache, &mut scratch);
        }
    });
}

fn blocks_as_counterpart(rigid: &RigidCollider, layout: &NodeLayout) -> Counterpart {
    Counterpart { key: ContactKey::blocks(0), node: layout.ground(), odometers: rigid.odometer }
}

impl RigidScene<'_> {
    fn update(
        &self,
        owner: usize,
        pairs: &[RigidPair],
        cache: &mut ManifoldCache,
        scratch: &mut RigidScratch,
    ) {
        let RigidScratch { solids, touches, counterparts, spare } = scratch;
        let ours = &self.rigids[owner];
        counterparts.clear();
        counterparts.push(blocks_as_counterpart(ours, self.layout));
        counterparts.extend(pairs.iter().map(|pair| self.counterpart(ours, pair)));
        cache.update(counterparts, spare, |index, manifolds: &mut Vec<Manifold>| {
            match index.checked_sub(1).map(|index| pairs[index].partner) {
                None if self.are_in_the_sky[owner] => {}
                None => ours.collide_blocks(self.tiles, solids, manifolds),
                Some(RigidPartner::Rigid(nth)) => ours.collide(&self.rigids[nth as usize], solids, manifolds),
                Some(RigidPartner::Sphere(nth)) => {
                    sphere::collide(ours, &self.spheres[nth as usize].body, touches, manifolds)
                }
                Some(RigidPartner::Kinematic(nth)) => {
                    sphere::collide(
                        ours,
                        &self.input.kinematics[nth as usize].body(nth as usize),
                        touches,
                        manifolds,
                    );
                }
                Some(RigidPartner::Character) => {
                    character::collide(ours, self.input.character, solids, manifolds)
                }
            }
        });
    }

    #[inline]
    fn counterpart(&self, ours: &RigidCollider, &RigidPair { key, partner, .. }: &RigidPair) -> Counterpart {
        // Only a rigid body has an odometer, so the manifolds with anything else are found in every tick.
        const NO_ODOMETER: [f64; 2] = [0.0, f64::INFINITY];
        let (node, odometer) = match partner {
            RigidPartner::Rigid(nth) => (self.layout.rigid(nth as usize), self.rigids[nth as usize].odometer),
            RigidPartner::Sphere(nth) => (nth, NO_ODOMETER),
            RigidPartner::Kinematic(nth) => (self.layout.kinematic(nth as usize), NO_ODOMETER),
            RigidPartner::Character => (self.layout.character(), NO_ODOMETER),
        };
        Counterpart { key, node, odometers: [0, 1].map(|when| ours.odometer[when] + odometer[when]) }
    }
}
