//! The geometry that all pairs of shapes share.
//!
//! A contact is a plane that holds for a whole tick. It is laid where the two shapes will meet, and not where they
//! are nearest now. So a body that flies past an edge is not stopped by a plane that it would never touch.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use crate::physics::simd::WideVec3;
use crate::physics::tuning::{NEGLIGIBLE_MOVE, TINY, TOUCH_DISTANCE};

/// The plane of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPlane {
    /// The unit normal, which points at the first of the two shapes.
    pub normal: Vec3A,
    /// The distance between the surfaces along the normal when the tick begins. It is negative if they overlap.
    pub gap: f32,
}

impl ContactPlane {
    /// The same contact as the other side sees it.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// Whether the two sides touch after the first has made this move relative to the second.
    #[inline]
    pub fn is_closed_by(self, moved: Vec3A) -> bool {
        self.gap + self.normal.dot(moved) <= TOUCH_DISTANCE
    }
}

/// The contact of a sphere that is at `offset` from another, and moves by `motion` relative to it. `radii` is the
/// sum of the two radii, and `fallback` gives the normal if both are on one spot.
#[inline(always)]
pub fn collide_spheres(
    offset: Vec3A,
    motion: Vec3A,
    radii: f32,
    fallback: impl FnOnce() -> Vec3A,
) -> ContactPlane {
    let mut at = offset;
    let travel = motion.length_squared();
    if travel > NEGLIGIBLE_MOVE * NEGLIGIBLE_MOVE {
        // The plane is laid at the time of impact if there is one, and otherwise at the nearest pass.
        let nearest = -offset.dot(motion) / travel;
        let inside = nearest * nearest - (offset.length_squared() - radii * radii) / travel;
        at += motion * (nearest - inside.max(0.0).sqrt()).clamp(0.0, 1.0);
    }
    let distance = at.length();
    let normal = if distance > TINY { at / distance } else { fallback() };
    ContactPlane { normal, gap: offset.dot(normal) - radii }
}

/// Does what [`collide_spheres`] does for eight pairs at once, and gives each normal and gap. Two spheres on one
/// spot get a normal of zero.
#[inline(always)]
pub fn collide_spheres_wide<S: Simd>(
    offset: WideVec3<S>,
    motion: WideVec3<S>,
    radii: f32x8<S>,
) -> (WideVec3<S>, f32x8<S>) {
    let mut at = offset;
    let travel = motion.dot(motion);
    let moving = travel.simd_gt(NEGLIGIBLE_MOVE * NEGLIGIBLE_MOVE);
    if moving.any_true() {
        let per_travel = moving.select(1.0 / travel, travel * 0.0);
        let nearest = -offset.dot(motion) * per_travel;
        let inside = nearest * nearest - (offset.dot(offset) - radii * radii) * per_travel;
        at += motion * (nearest - inside.max(0.0).sqrt()).max(0.0).min(1.0);
    }
    let normal = at * (1.0 / at.dot(at).sqrt().max(TINY));
    (normal, offset.dot(normal) - radii)
}

/// Follows a sphere along `motion` to where it meets a shape, by conservative advancement. `closest` gives the
/// plane for the sphere after a given move, and anything else that the caller wants to know of that place. There is
/// no contact if the sphere stays more than `margin` away, or passes by.
#[inline]
pub fn advance_to_contact<T>(
    motion: Vec3A,
    margin: f32,
    mut closest: impl FnMut(Vec3A) -> Option<(ContactPlane, T)>,
) -> Option<(ContactPlane, T)> {
    const STEPS: u32 = 6;
    let (mut time, mut steps) = (0.0, 0);
    loop {
        let (ContactPlane { normal, gap }, place) = closest(motion * time)?;
        let closing = -normal.dot(motion);
        let last_gap = gap - closing.max(0.0) * (1.0 - time);
        if last_gap > margin || (closing < 0.0 && time > 0.0) {
            return None;
        }
        steps += 1;
        if gap < NEGLIGIBLE_MOVE || last_gap > 0.0 || steps == STEPS {
            return Some((ContactPlane { normal, gap: gap + closing * time }, place));
        }
        time += gap / closing;
    }
}

/// The point of a triangle that is nearest to the origin, in barycentric coordinates.
#[inline]
pub fn nearest_on_triangle([a, b, c]: [Vec3A; 3]) -> Vec3A {
    let normal = (b - a).cross(c - a);
    let areas = Vec3A::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
    if areas.min_element() > 0.0 {
        return areas / areas.element_sum();
    }
    let on_edge = |from: Vec3A, to: Vec3A| {
        let edge = to - from;
        let along = (-from.dot(edge) / edge.length_squared().max(TINY * TINY)).clamp(0.0, 1.0);
        ((from + edge * along).length_squared(), along)
    };
    let ((ab, s), (bc, t), (ca, u)) = (on_edge(a, b), on_edge(b, c), on_edge(c, a));
    if ab <= bc && ab <= ca {
        Vec3A::new(1.0 - s, s, 0.0)
    } else if bc <= ca {
        Vec3A::new(0.0, 1.0 - t, t)
    } else {
        Vec3A::new(u, 0.0, 1.0 - u)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;
    use crate::physics::simd::{VectorLanes, widest};

    #[test]
    fn eight_spheres_at_a_time_meet_as_one_does() {
        let mut random = Random::new(2);
        for case in 0..500 {
            let mut vector = |size: f32| Vec3A::from([(); 3].map(|()| random.between(-size, size)));
            let (offset, motion) = (vector(1.0), vector([0.003, 0.1, 3.0][case % 3]));
            let plain = collide_spheres(offset, motion, 0.7, || Vec3A::X);
            let mut normals = VectorLanes::ZERO;
            let gap = widest!(simd => {
                let [offset, motion] = [offset, motion].map(|vector| WideVec3::splat(simd, vector));
                let (normal, gap) = collide_spheres_wide(offset, motion, f32x8::splat(simd, 0.7));
                normals.store(normal);
                gap[5]
            });
            assert!(normals.get(5).abs_diff_eq(plain.normal, 1e-3) && (gap - plain.gap).abs() < 1e-3);
        }
    }
}
