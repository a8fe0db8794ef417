//! Every texture, mesh and icon. They are all made by code, and none is read from a file.

mod block_model;
pub mod blocks;
pub mod blueprint;
pub mod figure;
mod fittings;
mod gadgets;
pub mod icons;
pub mod joints;
pub mod likeness;
pub mod models;
mod patterns;
mod plants;
pub mod ripples;
pub mod toys;

use bevy::color::{ColorToComponents, ColorToPacked, LinearRgba, Srgba};
use glam::Vec4;

/// A colour as linear RGB and alpha.
pub type Colour = Vec4;

/// The colours in which the knife's two cuts are marked and named, in sRGB: the one across, and the upright one.
pub const CUT_COLOURS: [[u8; 3]; 2] = [[255, 209, 84], [110, 225, 255]];

/// An opaque colour from its sRGB hex code.
pub fn hex(code: u32) -> Colour {
    let [_, red, green, blue] = code.to_be_bytes();
    srgb([red, green, blue])
}

pub fn srgb([red, green, blue]: [u8; 3]) -> Colour {
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec4()
}

/// Makes a colour lighter or darker, and keeps its alpha.
pub fn shaded(colour: Colour, light: f32) -> Colour {
    (colour.truncate() * light).extend(colour.w)
}

/// A square picture.
#[derive(Clone)]
pub struct Bitmap {
    pub size: usize,
    pixels: Vec<Colour>,
}

impl Bitmap {
    /// Paints each pixel. `paint` is given x from the left and y from the top.
    pub fn new(size: usize, paint: impl Fn(usize, usize) -> Colour) -> Self {
        Self { size, pixels: (0..size * size).map(|index| paint(index % size, index / size)).collect() }
    }

    pub fn get(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.size + x]
    }

    /// The picture at half its size. With `see_through`, each pixel's colour is weighted by its alpha.
    pub fn halved(&self, see_through: bool) -> Self {
        Self::new(self.size / 2, |x, y| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.get(2 * x + dx, 2 * y + dy));
            let weights = four.map(|pixel| if see_through { pixel.w + 1e-6 } else { 1.0 });
            let colour = four.iter().zip(weights).map(|(&pixel, weight)| pixel * weight).sum::<Vec4>();
            (colour / weights.iter().sum::<f32>()).with_w(four.iter().sum::<Vec4>().w / 4.0)
        })
    }

    /// The picture and all its mipmap levels, as sRGB bytes.
    pub fn mipmaps(self, see_through: bool) -> Vec<u8> {
        let levels =
            std::iter::successors(Some(self), |level| (level.size > 1).then(|| level.halved(see_through)));
        levels.flat_map(|level| level.bytes()).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        // Gamma comes from a table, since the exact conversion costs a power for each of millions of channels.
        const STEPS: usize = 4096;
        static GAMMA: std::sync::LazyLock<[u8; STEPS]> = std::sync::LazyLock::new(|| {
            std::array::from_fn(|step| {
                Srgba::from(LinearRgba::rgb(step as f32 / (STEPS - 1) as f32, 0.0, 0.0)).to_u8_array()[0]
            })
        });
        let gamma = &*GAMMA;
        let channel = |light: f32| gamma[((light * (STEPS - 1) as f32 + 0.5) as usize).min(STEPS - 1)];
        self.pixels
            .iter()
            .flat_map(|pixel| {
                [channel(pixel.x), channel(pixel.y), channel(pixel.z), (pixel.w * 255.0 + 0.5) as u8]
            })
            .collect()
    }
}
