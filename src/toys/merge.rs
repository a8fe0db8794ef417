//! Two fruits of one tier that touch become one fruit of the next tier.

use glam::DVec3;

use super::{Tier, ToyId, Toys};
use crate::physics::{AnyBody, Body, Joint, Sphere};

/// A merged fruit starts at this share of its smaller parent's radius, and swells from there.
const NEWBORN: f32 = 0.8;

/// Two fruits have become one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merge {
    /// The tier that the two fruits had.
    pub tier: Tier,
    /// The ids that they had.
    pub parents: [ToyId; 2],
    /// The fruit that they became. Two watermelons leave nothing.
    pub child: Option<ToyId>,
    /// Where they touched.
    pub position: DVec3,
    /// The points that it scores. They are those of its tier, or none if the player had no hand in it.
    pub points: u32,
}

impl Toys {
    /// Adds the fruit that each pair becomes, with their joints. The physics has already taken both out.
    pub(super) fn merge_all(&mut self, pairs: Vec<[Sphere; 2]>, joints: Vec<Joint>) -> Vec<Merge> {
        let merges: Vec<Merge> = pairs.iter().map(|parents| self.merge(parents)).collect();
        if !joints.is_empty() {
            let children = pairs
                .into_iter()
                .zip(&merges)
                .flat_map(|(parents, merge)| parents.map(|parent| (parent.body.id, (parent, merge.child))));
            self.follow_merges(joints, &children.collect());
        }
        merges
    }

    fn merge(&mut self, [first, second]: &[Sphere; 2]) -> Merge {
        let (a, b, tier) = (&first.body, &second.body, Tier::of(first));
        let position = a.position.lerp(b.position, f64::from(a.radius / (a.radius + b.radius)));
        let child = tier.next().map(|tier| {
            let id = self.new_id();
            let body = Body::new(id, position, a.velocity.midpoint(b.velocity), tier.radius());
            let mut child = Sphere::new(body, first.orientation, tier.mass(), tier.family());
            (child.body.radius, child.touched) = (NEWBORN * a.radius.min(b.radius), true);
            self.physics.add(AnyBody::Sphere(child));
            ToyId(id)
        });
        Merge { tier, parents: [a.id, b.id].map(ToyId), child, position, points: tier.points() }
    }
}
