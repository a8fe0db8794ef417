//! Finds the nearest place on a skin.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::Soft;
use crate::math::vertex_normals;
use crate::physics::lanes::{LANES, Numbers, Vectors, Wide, widest};
use crate::physics::shapes::{Plane, meet, nearest_on_triangle};

/// A skin as it lies at the start of a tick, laid out for searching.
#[derive(Debug, Default)]
pub(in crate::physics) struct Surface {
    points: Vec<Vectors>,
    pub normals: Vec<Vec3A>,
}

/// A place on a skin.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Spot {
    pub corners: [u16; 3],
    pub weights: Vec3A,
    /// Whether the centre of the sphere that found it is within the skin.
    pub inside: bool,
}

impl Surface {
    pub fn update(&mut self, soft: &Soft) {
        let skin = &soft.points[..soft.shape.skin_points];
        vertex_normals(skin, &soft.shape.triangles, &mut self.normals);
        self.points.clear();
        self.points.extend(skin.chunks(LANES).map(|eight| {
            let mut points = Vectors::default();
            (0..LANES)
                .for_each(|lane| points.set(lane, eight.get(lane).copied().unwrap_or(Vec3A::splat(1e9))));
            points
        }));
    }

    /// The contact of a sphere with the skin. `centre` and `motion` are relative to the body.
    pub fn meet(
        &self,
        soft: &Soft,
        centre: Vec3A,
        radius: f32,
        motion: Vec3A,
        margin: f32,
    ) -> Option<(Plane, Spot)> {
        meet(motion, margin, |moved| Some(self.nearest(soft, centre + moved, radius + soft.fabric.thickness)))
    }

    fn nearest(&self, soft: &Soft, to: Vec3A, radii: f32) -> (Plane, Spot) {
        /// Nearer than this, the offset is mostly rounding and the skin's own normal is used, m.
        const ON_SKIN: f32 = 1e-3;
        let (mut distance, mut offset, mut corners, mut weights) =
            (f32::INFINITY, Vec3A::ZERO, [0; 3], Vec3A::X);
        for &triangle in &soft.shape.fans[self.nearest_point(to)] {
            let ends = soft.shape.triangles[usize::from(triangle)];
            let [a, b, c] = ends.map(|corner| soft.points[usize::from(corner)] - to);
            let shares = nearest_on_triangle([a, b, c]);
            let away = -(a * shares.x + b * shares.y + c * shares.z);
            if away.length_squared() < distance {
                (distance, offset, corners, weights) = (away.length_squared(), away, ends, shares);
            }
        }
        let [a, b, c] = corners.map(|corner| self.normals[usize::from(corner)]);
        let outward = a * weights.x + b * weights.y + c * weights.z;
        // Behind a triangle is not inside if it is away from the centre. That is a patch turned inside out, and
        // taking it at its word would have it swallow everything near.
        let inside = offset.dot(outward) < 0.0 && offset.dot(to - offset) < 0.0;
        let distance = if inside { -distance.sqrt() } else { distance.sqrt() };
        let normal =
            if distance.abs() > ON_SKIN { offset / distance } else { outward.normalize_or(Vec3A::Y) };
        (Plane { normal, gap: distance - radii }, Spot { corners, weights, inside })
    }

    fn nearest_point(&self, to: Vec3A) -> usize {
        const FIRST_EIGHT: Numbers = Numbers([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        widest!(simd => {
            let to = Wide::splat(simd, to);
            let mut index = FIRST_EIGHT.load(simd);
            let (mut least, mut best) = (f32x8::splat(simd, f32::INFINITY), index);
            for points in &self.points {
                let offset = points.load(simd) - to;
                let distance = offset.dot(offset);
                best = distance.simd_lt(least).select(index, best);
                least = least.min(distance);
                index += LANES as f32;
            }
            best[least.simd_eq(least.reduce_min()).to_bitmask().trailing_zeros() as usize % LANES] as usize
        })
    }
}
