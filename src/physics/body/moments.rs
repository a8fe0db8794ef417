//! The algebra of sets of point masses: their second moments, their inertia and the rotation that fits them.

use glam::{Mat3A, Quat, Vec3A};

use super::rotated;
use crate::math::squared;

/// The outer product `a bᵀ`.
#[inline(always)]
pub fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

pub fn trace(matrix: Mat3A) -> f32 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// The inertia of masses that have these second moments. The small extra keeps it invertible if they are on a line.
pub fn inertia_of(spread: Mat3A) -> Mat3A {
    Mat3A::IDENTITY * (trace(spread) * 1.000_01 + 1e-9) - spread
}

/// Turns an orientation to the one at which the rest pose exerts no torque on the points (Müller et al., "A Robust Method
/// to Extract the Rotational Part of Deformations"). Each step divides that torque by the inertia at rest, so a long beam
/// finds its twist as quickly as a cube does.
pub fn best_fit(mut orientation: Quat, covariance: Mat3A, spread: Mat3A) -> Quat {
    const STEPS: usize = 12;
    /// A step of fewer radians than this is only rounding.
    const NEGLIGIBLE: f32 = 1e-6;
    let response = inertia_of(spread).inverse();
    for _ in 0..STEPS {
        let axes = Mat3A::from_quat(orientation);
        let torque: Vec3A = (0..3).map(|axis| axes.col(axis).cross(covariance.col(axis))).sum();
        let step = axes * (response * axes.mul_transpose_vec3a(torque));
        if step.length_squared() < squared(NEGLIGIBLE) {
            break;
        }
        orientation = rotated(orientation, step.clamp_length_max(1.0));
    }
    orientation
}

/// The index of the point that is nearest to another.
pub fn nearest_of(points: &[Vec3A], to: Vec3A) -> usize {
    let distance = |&nth: &usize| points[nth].distance_squared(to);
    (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}
