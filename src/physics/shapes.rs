//! Where a moving sphere meets a sphere, a box or a triangle.
//!
//! A contact is a plane that holds for a whole tick. It is laid where the two will meet, not where they
//! are nearest now, so that something flying past an edge is not stopped by a plane it would never touch.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::lanes::Wide;

/// A contact's plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Points at the sphere.
    pub normal: Vec3A,
    /// The distance between the surfaces along the normal, now. Negative is overlap.
    pub gap: f32,
}

/// Lengths below this have no direction to speak of, m.
pub const TINY: f32 = 1e-5;
/// A move this short cannot turn a normal enough to matter, m.
const CRAWL: f32 = 0.01;

/// A sphere at `offset` from another, moving by `motion` relative to it; `radii` is the sum of both.
/// `fallback` gives the normal for two on one spot.
#[inline(always)]
pub fn meet_sphere(offset: Vec3A, motion: Vec3A, radii: f32, fallback: impl FnOnce() -> Vec3A) -> Plane {
    let mut at = offset;
    let travel = motion.length_squared();
    if travel > CRAWL * CRAWL {
        // The first touch if there is one, or else the nearest pass.
        let nearest = -offset.dot(motion) / travel;
        let inside = nearest * nearest - (offset.length_squared() - radii * radii) / travel;
        at += motion * (nearest - inside.max(0.0).sqrt()).clamp(0.0, 1.0);
    }
    let distance = at.length();
    let normal = if distance > TINY { at / distance } else { fallback() };
    Plane { normal, gap: offset.dot(normal) - radii }
}

/// [`meet_sphere`], eight at a time. It gives each normal and gap; two on one spot get no normal.
#[inline(always)]
pub fn meet_spheres<S: Simd>(offset: Wide<S>, motion: Wide<S>, radii: f32x8<S>) -> (Wide<S>, f32x8<S>) {
    let mut at = offset;
    let travel = motion.dot(motion);
    let moving = travel.simd_gt(CRAWL * CRAWL);
    if moving.any_true() {
        let per_travel = moving.select(1.0 / travel, travel * 0.0);
        let nearest = -offset.dot(motion) * per_travel;
        let inside = nearest * nearest - (offset.dot(offset) - radii * radii) * per_travel;
        at += motion * (nearest - inside.max(0.0).sqrt()).max(0.0).min(1.0);
    }
    let normal = at * (1.0 / at.dot(at).sqrt().max(TINY));
    (normal, offset.dot(normal) - radii)
}

/// Follows a sphere along `motion` to where it meets a shape, by Newton's method. `probe` gives the plane
/// for the sphere after a given move, and anything else that the caller wants to know of that place.
/// There is no contact if the sphere stays more than `margin` away, or passes by.
#[inline]
pub fn meet<T>(
    motion: Vec3A,
    margin: f32,
    mut probe: impl FnMut(Vec3A) -> Option<(Plane, T)>,
) -> Option<(Plane, T)> {
    const STEPS: u32 = 6;
    /// Near enough for the plane to be the one at the meeting, m.
    const ARRIVED: f32 = 0.01;
    let (mut time, mut steps) = (0.0, 0);
    loop {
        let (Plane { normal, gap }, place) = probe(motion * time)?;
        let closing = -normal.dot(motion);
        let last_gap = gap - closing.max(0.0) * (1.0 - time);
        if last_gap > margin || (closing < 0.0 && time > 0.0) {
            return None;
        }
        steps += 1;
        if gap < ARRIVED || last_gap > 0.0 || steps == STEPS {
            return Some((Plane { normal, gap: gap + closing * time }, place));
        }
        time += gap / closing;
    }
}

/// The point of a triangle that is nearest to the origin, as the weight of each corner.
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
    use crate::physics::lanes::{Vectors, widest};

    #[test]
    fn eight_spheres_at_a_time_meet_as_one_does() {
        let mut random = Random::new(2);
        for case in 0..500 {
            let mut vector = |size: f32| Vec3A::from([(); 3].map(|()| random.between(-size, size)));
            let (offset, motion) = (vector(1.0), vector([0.003, 0.1, 3.0][case % 3]));
            let plain = meet_sphere(offset, motion, 0.7, || Vec3A::X);
            let mut normals = Vectors::ZERO;
            let gap = widest!(simd => {
                let (normal, gap) = meet_spheres(Wide::splat(simd, offset), Wide::splat(simd, motion), f32x8::splat(simd, 0.7));
                normals.store(normal);
                gap[5]
            });
            assert!(normals.get(5).abs_diff_eq(plain.normal, 1e-3) && (gap - plain.gap).abs() < 1e-3);
        }
    }
}
