//! Eight numbers or vectors at a time.
//!
//! Only correctly rounded operations are used, and no fused multiply-add, so every instruction set gives
//! the same bits. Everything here must be inlined to inherit the caller's instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::{Vec3A, Vec4};

pub const LANES: usize = 8;

/// One number for each lane, at rest in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Numbers(pub [f32; LANES]);

impl Numbers {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// One vector for each lane, at rest in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vectors([Numbers; 3]);

impl Vectors {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Wide<S>) {
        self.0[0].store(value.x);
        self.0[1].store(value.y);
        self.0[2].store(value.z);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3A) {
        (self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]) = value.into();
    }
}

/// Eight vectors in registers.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec3A) -> Self {
        Self {
            x: f32x8::splat(simd, value.x),
            y: f32x8::splat(simd, value.y),
            z: f32x8::splat(simd, value.z),
        }
    }

    /// Turns eight rows into a vector of their first three parts and a number of their fourth.
    #[inline(always)]
    pub fn from_rows(simd: S, rows: [&Vec4; LANES]) -> (Self, f32x8<S>) {
        #[inline(always)]
        fn half<S: Simd>(simd: S, rows: &[&Vec4]) -> [f32x4<S>; 4] {
            transposed([
                f32x4::load_array_ref(simd, rows[0].as_ref()),
                f32x4::load_array_ref(simd, rows[1].as_ref()),
                f32x4::load_array_ref(simd, rows[2].as_ref()),
                f32x4::load_array_ref(simd, rows[3].as_ref()),
            ])
        }
        let (low, high) = (half(simd, &rows[..4]), half(simd, &rows[4..]));
        let vector =
            Self { x: low[0].combine(high[0]), y: low[1].combine(high[1]), z: low[2].combine(high[2]) };
        (vector, low[3].combine(high[3]))
    }

    /// The reverse of [`Self::from_rows`].
    #[inline(always)]
    pub fn to_rows(self, w: f32x8<S>) -> [f32x4<S>; LANES] {
        let (x, y, z, w) = (self.x.split(), self.y.split(), self.z.split(), w.split());
        let (low, high) = (transposed([x.0, y.0, z.0, w.0]), transposed([x.1, y.1, z.1, w.1]));
        [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (front, back) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [front.0, front.1, back.0, back.1]
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// Runs the body with `simd` bound to the widest instruction set that this processor has.
macro_rules! widest {
    ($simd:ident => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(super) use widest;
