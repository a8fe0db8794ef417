//! Arithmetic that gives the same bits on every system, in place of methods that `clippy.toml` forbids.
//!
//! The standard library's `sin`, `exp`, `powi` and their like call the system's own maths library. Use the `libm` crate
//! for those, or the powers here. The `normalize` of glam's SIMD types rounds differently on x86 and on Arm.

use std::ops::Mul;

use glam::{Quat, Vec3A};

/// Multiplies a number by itself.
#[inline(always)]
pub(crate) fn squared<T: Copy + Mul<Output = T>>(number: T) -> T {
    number * number
}

/// Raises a number to the third power.
#[inline(always)]
pub(crate) fn cubed<T: Copy + Mul<Output = T>>(number: T) -> T {
    number * number * number
}

/// Scales a vector to a length of 1. It must not be zero.
#[inline(always)]
pub(crate) fn unit(vector: Vec3A) -> Vec3A {
    vector / vector.length()
}

/// Scales a quaternion to a length of 1. It must not be zero.
#[inline(always)]
pub(crate) fn unit_quat(quat: Quat) -> Quat {
    let [x, y, z, w] = quat.to_array().map(squared);
    quat / ((x + z) + (y + w)).sqrt()
}
