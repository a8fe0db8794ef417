//! SIMD types that hold eight numbers or vectors. The `Lanes` types are for memory, and the `Wide` types are for
//! registers.
//!
//! Only correctly rounded operations are used, and no fused multiply-add, so every instruction set gives the same
//! bits. Everything here must be inlined, so that it is compiled for the caller's instruction set.

use std::cell::Cell;
use std::ops::{Add, AddAssign, Mul, Sub};

use fearless_simd::{Level, f32x4, f32x8, mask32x8, prelude::*};
use glam::{Vec3A, Vec4};

pub const LANES: usize = 8;

/// One number for each lane, as it is stored in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct FloatLanes(pub [f32; LANES]);

impl FloatLanes {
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

/// One vector for each lane, as it is stored in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct VectorLanes([FloatLanes; 3]);

impl VectorLanes {
    pub const ZERO: Self = Self([FloatLanes::ZERO; 3]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> WideVec3<S> {
        WideVec3 { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: WideVec3<S>) {
        self.0[0].store(value.x);
        self.0[1].store(value.y);
        self.0[2].store(value.z);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, value: WideVec3<S>) {
        self.store(self.load(value.x.simd) + value);
    }

    #[inline(always)]
    pub fn subtract<S: Simd>(&mut self, value: WideVec3<S>) {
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
pub struct WideVec3<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> WideVec3<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec3A) -> Self {
        Self {
            x: f32x8::splat(simd, value.x),
            y: f32x8::splat(simd, value.y),
            z: f32x8::splat(simd, value.z),
        }
    }

    /// Loads one row of four numbers from each of eight things. The first three of each make the vector, and the
    /// fourth makes the number beside it.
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

    /// Loads the `nth` group of eight from a list. If the last group is short, the list's last vector fills it up.
    #[inline(always)]
    pub fn eight_of(simd: S, list: &[Vec3A], nth: usize) -> Self {
        match list.as_chunks::<LANES>().0.get(nth) {
            Some(eight) => Self::gather(simd, |lane| eight[lane]),
            None => Self::gather(simd, |lane| list[(nth * LANES + lane).min(list.len() - 1)]),
        }
    }

    /// Turns the vectors and a number for each into rows, which is the reverse of [`Self::from_rows`].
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
    pub fn clamp_length_max(self, limit: f32x8<S>) -> Self {
        self * (limit / self.dot(self).sqrt().max(limit).max(f32::MIN_POSITIVE))
    }

    /// Picks this vector in the lanes where the mask is set, and the other in the rest.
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

impl<S: Simd> Add for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> AddAssign for WideVec3<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Sub for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

thread_local! {
    /// The instruction set of this thread. It is the widest that the processor has, unless a test chose another.
    pub(super) static LEVEL: Cell<Level> = Cell::new(Level::new());
}

/// One of the processor's sets of SIMD instructions.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

impl InstructionSet {
    /// Every set that this processor has and that the solver is compiled for.
    pub fn all() -> Vec<Self> {
        let widest = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let narrower = [
            widest.as_sse2().map(Level::Sse2),
            widest.as_sse4_2().map(Level::Sse4_2),
            widest.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let narrower: [Option<Level>; 0] = [];
        let mut levels: Vec<Level> = narrower.into_iter().flatten().chain([widest]).collect();
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(Self).collect()
    }

    /// Makes the solver use this set on the calling thread.
    pub fn use_on_this_thread(self) {
        LEVEL.set(self.0);
    }
}

/// Runs the body with `simd` bound to the widest instruction set that this thread may use.
macro_rules! widest {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::physics::simd::LEVEL.get(), $simd => $body)
    };
}
pub(super) use widest;
