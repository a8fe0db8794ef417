//! The rules that act on a lattice and its partner as wholes, where contacts at single points could not cope. They keep
//! the momentum of the two.

use glam::Vec3A;

use super::findings::HardHit;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::tuning::{DT, PARTING_SPEED, TINY};

/// Of two tangled bodies, the upper rises at this share of the speed, so that a heap spreads out where it has room to.
const CLIMB: f32 = 0.5;

impl HardHit {
    /// Slows a lattice and its partner, so that they arrive at each other no faster than it can bear.
    pub fn soften(self, bodies: &mut BodySet, own: BodyIndex, crushing_speed: f32) {
        let limit = crushing_speed.max(self.plane.gap / DT);
        slow_approach(bodies, own, self.partner, self.plane.normal, limit);
    }
}

/// Stops two tangled bodies from closing, and gives how far each is to slide in this tick with no gain in speed.
pub fn untangle(bodies: &mut BodySet, [a, b]: [BodyIndex; 2]) -> [(BodyIndex, Vec3A); 2] {
    let [ours, theirs] = [a, b].map(|index| bodies.get(index));
    let offset = (ours.body().position - theirs.body().position).as_vec3a();
    let level = offset.with_y(0.0);
    let level = if level.length() > TINY {
        level / level.length()
    } else {
        ours.body().id.direction_from(theirs.body().id)
    };
    let axis = offset.normalize_or(level);
    let share = theirs.mass() / (ours.mass() + theirs.mass());
    slow_approach(bodies, a, Some(b), axis, 0.0);
    // The ground is usually in the way of the lower, so it only goes sideways.
    let slide = |side: f32, share: f32| {
        (level * side + Vec3A::Y * (CLIMB * (axis.y * side).max(0.0))) * (share * PARTING_SPEED * DT)
    };
    [(a, slide(1.0, share)), (b, slide(-1.0, 1.0 - share))]
}

/// The normal points at the first body. With no partner, the other side is the blocks.
fn slow_approach(
    bodies: &mut BodySet,
    own: BodyIndex,
    partner: Option<BodyIndex>,
    normal: Vec3A,
    limit: f32,
) {
    let motion_of = |index| (bodies.get(index).body().velocity, bodies.get(index).mass().recip());
    let ((ours, our_give), (theirs, their_give)) =
        (motion_of(own), partner.map_or((Vec3A::ZERO, 0.0), motion_of));
    let excess = normal.dot(theirs - ours) - limit;
    if excess > 0.0 {
        let impulse = normal * (excess / (our_give + their_give));
        bodies.add_velocity(own, impulse * our_give);
        if let Some(partner) = partner {
            bodies.add_velocity(partner, impulse * -their_give);
        }
    }
}
