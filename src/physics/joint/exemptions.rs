//! What joints change in the broad phase. Two bodies that a joint holds close do not collide, and a body reaches as far as
//! its wheels do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::settings::JointKind;
use crate::physics::Physics;
use crate::physics::body::set::BodySet;
use crate::physics::body::{BodyId, BodyKind};

/// A wheel reaches this many of its radii from its mount.
const WHEEL_REACH: f32 = 2.2;

/// It follows from the joints, and is found afresh when they change.
#[derive(Default)]
pub struct Exemptions {
    /// The revision of the joints that it was found for.
    revision: Option<u64>,
    /// Each has the lower id first.
    pairs: FxHashSet<[BodyId; 2]>,
}

impl Physics {
    /// Finds the exempt pairs, and marks the bodies that the broad phase must treat apart.
    pub(in crate::physics) fn update_exemptions(&mut self) {
        let Exemptions { revision, pairs } = &mut self.scratch.exemptions;
        if self.joints.is_unused() || revision.replace(self.joints.revision()) == *revision {
            return;
        }
        let (mut uncached, mut reaches) = (FxHashSet::default(), FxHashMap::<BodyId, f32>::default());
        let is_sphere = |id| self.directory.get(id).is_some_and(|location| location.kind == BodyKind::Sphere);
        pairs.clear();
        for joint in self.joints.all() {
            match joint.ends.map(|end| end.body) {
                [Some(a), Some(b)] if joint.kind().is_close_fit() => {
                    pairs.insert([a.min(b), a.max(b)]);
                    uncached.extend([a, b].into_iter().filter(|_| is_sphere(a) && is_sphere(b)));
                }
                [Some(carrier), _] if joint.kind() == JointKind::Wheel => {
                    let reach = reaches.entry(carrier).or_default();
                    *reach = reach.max(WHEEL_REACH * joint.settings.radius());
                }
                _ => {}
            }
        }
        let reach_of = |id| reaches.get(&id).map_or(0.0, |&reach| reach);
        let is_stale = |set: &BodySet| {
            set.spheres.iter().any(|it| it.shuns_cache != uncached.contains(&it.body.id))
                || set.rigids.iter().any(|it| it.wheel_reach != reach_of(it.body.id))
        };
        for set in self.islands.chosen_sets_mut(is_stale).chain([&mut self.awake]) {
            set.spheres.iter_mut().for_each(|it| it.shuns_cache = uncached.contains(&it.body.id));
            set.rigids.iter_mut().for_each(|it| it.wheel_reach = reach_of(it.body.id));
        }
    }

    /// Drops the exempt pairs from those that the broad phase has just found.
    pub(in crate::physics) fn drop_exempt_pairs(&mut self) {
        let (exempt, bodies) = (&self.scratch.exemptions.pairs, &self.awake);
        if !exempt.is_empty() {
            self.broad_phase.retain_pairs(|pair| {
                let [a, b] = pair.map(|index| bodies.get(index).body().id);
                !exempt.contains(&[a.min(b), a.max(b)])
            });
        }
    }
}
