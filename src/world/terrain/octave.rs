//! One octave of noise.

use glam::{DVec2, DVec3, Vec3Swizzles};
use noise::{NoiseFn, Perlin};

use crate::math::Random;

pub struct Octave {
    noise: Perlin,
    /// The wavelength, in metres.
    length: f64,
    /// Perlin noise is zero on its lattice, so each octave shifts its lattice by a different amount.
    shift: DVec2,
    turn: DVec2,
}

impl Octave {
    pub fn new(random: &mut Random, length: f64) -> Self {
        let shift = [(); 2].map(|()| f64::from(random.between(0.0, 256.0))).into();
        Self { noise: Perlin::new(random.bits() as u32), length, shift, turn: DVec2::X }
    }

    /// An octave whose lattice is turned by a random angle, so that the land has no grain along the axes.
    pub fn slanted(random: &mut Random, length: f64) -> Self {
        let turn = DVec2::new(1.0, random.between(-1.0, 1.0).into()).normalize();
        Self { turn, ..Self::new(random, length) }
    }

    /// The value at a point of the plane, from −1 to 1.
    #[inline]
    pub fn at(&self, point: DVec2) -> f32 {
        self.noise.get(self.on_lattice(point).to_array()) as f32
    }

    /// The value at a point in space. The vertical wavelength is `squash` times shorter than the horizontal one.
    #[inline]
    pub fn within(&self, point: DVec3, squash: f64) -> f32 {
        let level = self.on_lattice(point.xz());
        self.noise.get([level.x, point.y * squash / self.length + self.shift.x, level.y]) as f32
    }

    #[inline]
    fn on_lattice(&self, point: DVec2) -> DVec2 {
        self.turn.rotate(point) / self.length + self.shift
    }
}
