//! Eight numbers or vectors at a time.
//!
//! Only correctly rounded operations are used, and no fused multiply-add, so every instruction set gives
//! the same bits. Everything here must be inlined to inherit the caller's instruction set.

use std::ops::{Add, AddAssign, Mul, Sub};

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use glam::{Vec3A, Vec4};

pub const LANES: usize = 8;

/// One number for each lane, at rest in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Numbers(pub [f32; LANES]);

impl Numbers {
    pub const ZERO: Self = Self([0.0; LANES]);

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
    pub const ZERO: Self = Self([Numbers::ZERO; 3]);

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
    pub fn add<S: Simd>(&mut self, value: Wide<S>) {
        self.store(self.load(value.x.simd) + value);
    }

    #[inline(always)]
    pub fn subtract<S: Simd>(&mut self, value: Wide<S>) {
        self.store(self.load(value.x.simd) - value);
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

    /// Turns a row from each of eight things into a vector of the rows' first three parts and a number of
    /// their fourth.
    #[inline(always)]
    pub fn from_rows<T>(simd: S, things: [&T; LANES], row: impl Fn(&T) -> &Vec4) -> (Self, f32x8<S>) {
        let mut pairs = [f32x8::splat(simd, 0.0); 4];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            let low = f32x4::load_array_ref(simd, row(things[lane]).as_ref());
            *pair = low.combine(f32x4::load_array_ref(simd, row(things[lane + 4]).as_ref()));
        }
        let [x, y, z, w] = transposed(pairs);
        (Self { x, y, z }, w)
    }

    /// Takes a vector for each lane.
    #[inline(always)]
    pub fn gather(simd: S, vector: impl Fn(usize) -> Vec3A) -> Self {
        let mut rows = [Vec4::ZERO; LANES];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = bytemuck::cast(vector(lane));
        }
        Self::from_rows(simd, rows.each_ref(), |row| row).0
    }

    /// Takes a list's `nth` eight. Its last vector fills up the last of them.
    #[inline(always)]
    pub fn eight_of(simd: S, list: &[Vec3A], nth: usize) -> Self {
        match list.as_chunks::<LANES>().0.get(nth) {
            Some(eight) => Self::gather(simd, |lane| eight[lane]),
            None => Self::gather(simd, |lane| list[(nth * LANES + lane).min(list.len() - 1)]),
        }
    }

    /// The reverse of [`Self::from_rows`].
    #[inline(always)]
    pub fn to_rows(self, w: f32x8<S>) -> [f32x4<S>; LANES] {
        let [a, b, c, d] = transposed([self.x, self.y, self.z, w]);
        let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
        [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn no_longer_than(self, limit: f32x8<S>) -> Self {
        self * (limit / self.dot(self).sqrt().max(limit).max(f32::MIN_POSITIVE))
    }

    /// This where the mask is set, and the other elsewhere.
    #[inline(always)]
    pub fn or(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            x: mask.select(self.x, other.x),
            y: mask.select(self.y, other.y),
            z: mask.select(self.z, other.z),
        }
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

/// Transposes the low halves of four registers as one 4 × 4 matrix, and the high halves as another.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac, bd) = (zipped(a, c), zipped(b, d));
    let (front, back) = (zipped(ac.0, bd.0), zipped(ac.1, bd.1));
    [front.0, front.1, back.0, back.1]
}

/// Interleaves two registers within each half.
#[inline(always)]
fn zipped<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // AVX2 does this in one instruction a result, which the compiler does not find by itself.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [[f32; LANES]; 2] {
                let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
                let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                [f32x8::simd_from(avx2, low).to_array(), f32x8::simd_from(avx2, high).to_array()]
            }
        );
        let [low, high] = unpack(avx2, a.to_array(), b.to_array());
        return (f32x8::load_array(a.simd, low), f32x8::load_array(a.simd, high));
    }
    let (a, b) = (a.split(), b.split());
    let (low, high) = (a.0.interleave(b.0), a.1.interleave(b.1));
    (low.0.combine(high.0), low.1.combine(high.1))
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> AddAssign for Wide<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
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
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(super) use widest;
