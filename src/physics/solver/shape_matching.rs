//! The algebra of shape matching for eight shells at once. It finds how each is turned, and how it spins.

use std::ops::{Add, Mul};

use fearless_simd::{f32x8, prelude::*};
use glam::{Quat, Vec3A};

use crate::physics::simd::{FloatLanes, VectorLanes, WideVec3};

/// Eight 3 × 3 matrices, by their columns.
#[derive(Clone, Copy)]
pub struct WideMat3<S: Simd>([WideVec3<S>; 3]);

impl<S: Simd> WideMat3<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([WideVec3::splat(simd, Vec3A::ZERO); 3])
    }

    /// The outer product `a bᵀ`.
    #[inline(always)]
    pub fn outer(a: WideVec3<S>, b: WideVec3<S>) -> Self {
        Self([a * b.x, a * b.y, a * b.z])
    }

    #[inline(always)]
    pub fn apply(self, to: WideVec3<S>) -> WideVec3<S> {
        self.0[0] * to.x + self.0[1] * to.y + self.0[2] * to.z
    }

    /// The sum of the products of matching entries.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.0[0].dot(other.0[0]) + self.0[1].dot(other.0[1]) + self.0[2].dot(other.0[2])
    }

    #[inline(always)]
    pub fn trace(self) -> f32x8<S> {
        self.0[0].x + self.0[1].y + self.0[2].z
    }

    /// The spin of a body with these second moments and this angular momentum.
    #[inline(always)]
    pub fn spin(self, angular_momentum: WideVec3<S>) -> WideVec3<S> {
        // The small extra keeps the inertia tensor invertible when a shell is crushed to a line.
        let size = self.trace() * 1.0001 + 1e-6;
        let [mut a, mut b, mut c] = self.0;
        (a.x, b.y, c.z) = (a.x - size, b.y - size, c.z - size);
        let rows = [b.cross(c), c.cross(a), a.cross(b)];
        WideVec3 {
            x: rows[0].dot(angular_momentum),
            y: rows[1].dot(angular_momentum),
            z: rows[2].dot(angular_momentum),
        } * (-1.0 / a.dot(rows[0]))
    }
}

impl<S: Simd> Add for WideMat3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<S: Simd> Mul<f32x8<S>> for WideMat3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self([self.0[0] * scale, self.0[1] * scale, self.0[2] * scale])
    }
}

/// Eight affine maps.
pub struct WideAffine<S: Simd> {
    pub offset: WideVec3<S>,
    pub linear: WideMat3<S>,
}

impl<S: Simd> WideAffine<S> {
    #[inline(always)]
    pub fn at(&self, point: WideVec3<S>) -> WideVec3<S> {
        self.offset + self.linear.apply(point)
    }
}

/// Eight unit quaternions.
#[derive(Clone, Copy, Debug, Default)]
pub struct QuatLanes {
    axis: VectorLanes,
    w: FloatLanes,
}

impl QuatLanes {
    pub fn get(&self, lane: usize) -> Quat {
        Quat::from_vec4(self.axis.get(lane).extend(self.w.0[lane]))
    }

    pub fn set(&mut self, lane: usize, pose: Quat) {
        self.axis.set(lane, pose.xyz().into());
        self.w.0[lane] = pose.w;
    }

    /// Turns each quaternion towards the rotational part of its matrix, and gives that rotation (Müller et al., "A
    /// Robust Method to Extract the Rotational Part of Deformations"). It stays a true rotation when a shell is
    /// flat or inside out.
    #[inline(always)]
    pub fn fit<S: Simd>(&mut self, simd: S, WideMat3([x, y, z]): WideMat3<S>) -> WideMat3<S> {
        const STEPS: u32 = 3;
        let (mut axis, mut w) = (self.axis.load(simd), self.w.load(simd));
        // For a round body, a gain of 3/2 makes each step Newton's. It is halved because a quaternion takes half
        // the angle.
        let gain = 0.75 / (x.dot(x).sqrt() + y.dot(y).sqrt() + z.dot(z).sqrt()).max(f32::EPSILON);
        for _ in 0..STEPS {
            let WideMat3(turn) = rotation(axis, w);
            let step = (turn[0].cross(x) + turn[1].cross(y) + turn[2].cross(z)) * gain;
            (axis, w) = (axis + step * w + step.cross(axis), w - step.dot(axis));
            let scale = 1.0 / (axis.dot(axis) + w * w).sqrt();
            (axis, w) = (axis * scale, w * scale);
        }
        self.axis.store(axis);
        self.w.store(w);
        rotation(axis, w)
    }
}

#[inline(always)]
fn rotation<S: Simd>(axis: WideVec3<S>, w: f32x8<S>) -> WideMat3<S> {
    let twice = axis + axis;
    let (WideMat3([a, b, c]), skew, diagonal) =
        (WideMat3::outer(axis, twice), twice * w, 1.0 - axis.dot(twice));
    WideMat3([
        WideVec3 { x: a.x + diagonal, y: a.y + skew.z, z: a.z - skew.y },
        WideVec3 { x: b.x - skew.z, y: b.y + diagonal, z: b.z + skew.x },
        WideVec3 { x: c.x + skew.y, y: c.y - skew.x, z: c.z + diagonal },
    ])
}

#[cfg(test)]
mod tests {
    use glam::{Mat3A, Vec3};

    use super::*;
    use crate::physics::simd::{LANES, widest};

    #[test]
    fn a_pose_settles_on_the_turn_of_a_squashed_body() {
        let turn = Quat::from_scaled_axis(Vec3::new(0.9, -1.4, 0.5));
        let squashed = Mat3A::from_diagonal(Vec3::new(1.3, 0.4, 1.1)) * Mat3A::from_quat(turn);
        let mut poses = QuatLanes::default();
        (0..LANES).for_each(|lane| poses.set(lane, Quat::IDENTITY));
        widest!(simd => for _ in 0..8 {
            poses.fit(simd, WideMat3([0, 1, 2].map(|column| WideVec3::splat(simd, squashed.col(column)))));
        });
        assert!(poses.get(3).abs_diff_eq(turn, 1e-4));
    }
}
