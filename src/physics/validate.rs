//! The invariants that each phase relies on. Debug builds check them in every tick, and release builds never do.

use glam::DVec3;

use super::Physics;
use super::body::BodyKind;
use super::body::set::{BodyIndex, BodySet};
use super::directory::{BodyLocation, SetId};

impl Physics {
    /// Checks what the narrow phase expects of the broad phase.
    pub(super) fn validate_pairs(&self, origin: DVec3) {
        if !cfg!(debug_assertions) {
            return;
        }
        for [a, b] in self.broad_phase.pairs() {
            assert!(
                a < b && (b as usize) < self.awake.len(),
                "[{a}, {b}] is not an ordered pair of awake bodies"
            );
        }
        let cache = self.broad_phase.cache();
        let mut cached = 0;
        for (index, sphere) in self.awake.spheres.iter().enumerate() {
            if cache.holds(index as BodyIndex) {
                let is_enclosed = cache.fat_bounds().bound(index).encloses(&sphere.swept_bound(origin));
                assert!(is_enclosed, "{:?} has left its fat bound unnoticed", sphere.body.id);
                cached += 1;
            }
        }
        let [_, small, large] = self.broad_phase.grids();
        let bounds = cached + small.len() + large.len() + self.broad_phase.boxes().count();
        assert_eq!(bounds, self.awake.len(), "each awake body has one bound");
    }

    /// Checks what the next tick, and whoever looks a body up, expects of this one.
    pub(super) fn validate(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        self.validate_set(SetId::Awake, &self.awake);
        for body in self.awake.iter() {
            let is_finite = body.position.is_finite() && body.velocity.is_finite() && body.radius.is_finite();
            assert!(is_finite, "{body:?} is not finite");
        }
        for rigid in &self.awake.rigids {
            assert!(
                rigid.orientation.is_normalized() && rigid.spin.is_finite(),
                "{rigid:?} has no proper turn"
            );
        }
        for id in self.tethers.keys() {
            assert!(self.directory.get(*id).is_some(), "{id:?} is gone, but its tether is not");
        }
        for joint in self.joints.all() {
            let sets: Vec<Option<SetId>> =
                joint.bodies().map(|id| Some(self.directory.get(id)?.set)).collect();
            assert!(
                sets.iter().all(|set| set.is_some() && *set == sets[0]),
                "{joint:?} is not within one island"
            );
        }
        let census = self.census();
        assert!(census.contacts <= census.bound, "{census:?} is over its bound");
    }

    /// Checks that the directory knows where each body of a set is.
    pub(super) fn validate_set(&self, set: SetId, bodies: &BodySet) {
        if !cfg!(debug_assertions) {
            return;
        }
        for kind in BodyKind::ALL {
            for (index, body) in (0..).zip(bodies.of_kind(kind)) {
                let id = body.body().id;
                assert_eq!(
                    self.directory.get(id),
                    Some(BodyLocation { set, kind, index }),
                    "where {id:?} is"
                );
            }
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use std::num::NonZeroU32;

    use glam::{Quat, Vec3A};

    use super::*;
    use crate::physics::{AnyBody, BodyDef, BodyId};

    fn two_spheres() -> Physics {
        let mut physics = Physics::default();
        for id in [NonZeroU32::MIN, NonZeroU32::MAX] {
            let def = BodyDef::Sphere { radius: 0.2, mass: 1.0, family: 1 };
            physics.add(AnyBody::new(BodyId(id), def, DVec3::ZERO, Vec3A::ZERO, Quat::IDENTITY));
        }
        physics.validate();
        physics
    }

    #[test]
    #[should_panic(expected = "where BodyId")]
    fn bodies_that_are_reordered_behind_the_directory_are_noticed() {
        let mut physics = two_spheres();
        physics.awake.spheres.reverse();
        physics.validate();
    }

    #[test]
    #[should_panic(expected = "has left its fat bound")]
    fn a_sphere_that_moves_behind_the_broad_phase_is_noticed() {
        let mut physics = two_spheres();
        physics.update_pairs(DVec3::ZERO);
        physics.awake.spheres[0].body.position.x += 1.0;
        physics.validate_pairs(DVec3::ZERO);
    }
}
