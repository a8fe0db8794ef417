//! The noise that `water.wgsl` draws ripples, foam and the streaks of falls from.
//!
//! It has no feature much larger than a block, so it fades to an even grey from afar, and no repeat can be seen there.

use glam::{IVec2, Vec2, Vec4};

use super::Bitmap;
use crate::math::Random;

pub const SIZE: usize = 256;

/// The texture with its mipmaps. Red is the height of the ripples, green is foam and blue is streaks. Each has a mean
/// of a half.
pub fn texture() -> Vec<u8> {
    let noise = Bitmap::new(SIZE, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / SIZE as f32;
        let octaves = |seed: u64, octaves: &[([i32; 2], f32)]| {
            let layers = (seed..)
                .zip(octaves)
                .map(|(seed, &(cells, gain))| gain * gradient_noise(seed, at, cells.into()));
            0.5 + layers.sum::<f32>()
        };
        Vec4::new(
            octaves(0, &[([17, 29], 0.5), ([37, 71], 0.42), ([83, 113], 0.2)]),
            octaves(10, &[([19, 19], 0.42), ([47, 47], 0.48), ([101, 101], 0.36)]),
            octaves(20, &[([31, 23], 0.4), ([109, 41], 0.6), ([127, 97], 0.22)]),
            1.0,
        )
    });
    let levels = std::iter::successors(Some(noise), |level| (level.size > 1).then(|| level.halved(false)));
    let bytes = |level: Bitmap| {
        level.pixels.into_iter().flat_map(|texel| texel.to_array().map(|value| (value * 255.0) as u8))
    };
    levels.flat_map(bytes).collect()
}

/// Perlin's noise on a grid of some cells, which wraps round the unit square.
fn gradient_noise(seed: u64, at: Vec2, cells: IVec2) -> f32 {
    let at = at * cells.as_vec2();
    let (cell, within) = (at.as_ivec2(), at.fract());
    let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
        let corner = (cell + step) % cells;
        let mut random = Random::at(seed, corner.x, corner.y);
        Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)).dot(within - step.as_vec2())
    });
    let eased = within * within * (3.0 - 2.0 * within);
    let [near, far] = [a + (b - a) * eased.x, c + (d - c) * eased.x];
    near + (far - near) * eased.y
}
