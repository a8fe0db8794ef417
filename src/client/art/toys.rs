//! The textures of the toys. Each is a cube map: a colour for each direction from the centre. A toy looks along +Z.
//!
//! Alpha says how much of the toy's own tint shows, which lets one texture serve every colour of jelly. A skin's
//! texture has no face, since the shader lays one over it.

pub mod faces;

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Bitmap, Colour, hex, shaded, srgb};
use crate::math::{Random, scramble, smoothstep};
use crate::toys::{Tier, Toy};
use faces::{Expression, FaceDesign, FacePainter, LIFT};

/// The number of pixels along an edge of a cube map.
pub const SIZE: usize = 192;
/// Half the width of a soft edge in the paint, as a distance on the unit sphere.
const SOFT: f32 = 0.007;

/// How many colours a soft body comes in.
pub const COLOURS: usize = 6;

/// One of the cube maps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToyTexture {
    /// A blank texture, which shows only the tint.
    Plain,
    Fruit(Tier),
    /// A blank texture like the plain one, but with a face over it.
    Jelly,
    Plush,
    /// The player's jelly. It has spots, so that its rolling can be seen.
    Ball,
    /// The expressions of one design of face.
    Faces(FaceDesign),
}

impl ToyTexture {
    pub fn of(toy: Toy) -> Self {
        match toy {
            Toy::Fruit(tier) => Self::Fruit(tier),
            Toy::Jelly(_) => Self::Jelly,
            Toy::Plush(_) => Self::Plush,
            Toy::Prop(_) => Self::Plain,
        }
    }

    /// The textures that have a layer of their own.
    pub fn all() -> impl Iterator<Item = Self> {
        let skins = [Self::Plain, Self::Plush, Self::Ball].into_iter().chain(Tier::all().map(Self::Fruit));
        FaceDesign::ALL.map(Self::Faces).into_iter().chain(skins)
    }

    /// Its layer in the texture array, which is in the order of [`Self::all`].
    pub fn layer(self) -> u8 {
        const PLAIN: u8 = FaceDesign::ALL.len() as u8;
        match self {
            Self::Faces(design) => design as u8,
            Self::Plain | Self::Jelly => PLAIN,
            Self::Plush => PLAIN + 1,
            Self::Ball => PLAIN + 2,
            Self::Fruit(tier) => PLAIN + 2 + tier.number(),
        }
    }

    /// The design of the face that goes over it.
    pub fn face(self) -> Option<FaceDesign> {
        match self {
            Self::Plain | Self::Faces(_) => None,
            Self::Jelly => Some(FaceDesign::Smiling),
            Self::Ball => Some(FaceDesign::Laughing),
            Self::Plush => Some(FaceDesign::Bear),
            Self::Fruit(tier) => Some(
                [FaceDesign::Smiling, FaceDesign::Laughing, FaceDesign::Kitten]
                    [usize::from(tier.number()) % 3],
            ),
        }
    }

    /// Whether its face is raised by [`LIFT`].
    pub fn has_lifted_face(self) -> bool {
        self == Self::Jelly
    }

    /// The tint for a colour's number. The colours are in the order of the `colour` setting.
    pub fn tint(self, colour: usize) -> Colour {
        let choices: [u32; COLOURS] = match self {
            Self::Jelly | Self::Ball => [0x35d6c0, 0xff5c8a, 0x5aa2ff, 0xa872ff, 0x8fe03c, 0xffa631],
            Self::Plush => [0x9fe0d0, 0xf6b3c8, 0x9fc6ee, 0xc7aee8, 0xb9dc8c, 0xc98f56],
            _ => return Colour::ONE,
        };
        hex(choices[colour])
    }

    /// How glossy the surface is, from 0 for matte to 1 for wet.
    pub fn gloss(self) -> f32 {
        match self {
            Self::Jelly | Self::Ball => 1.0,
            Self::Plush | Self::Plain | Self::Faces(_) => 0.0,
            Self::Fruit(tier) => {
                [0.9, 0.5, 0.7, 0.35, 0.6, 0.7, 0.3, 0.08, 0.15, 0.12, 0.55][usize::from(tier.number() - 1)]
            }
        }
    }
}

/// The six sides of every cube map, in the order that graphics cards expect, with their mipmaps.
pub fn cube_maps() -> Vec<u8> {
    let sides: Vec<(ToyTexture, usize)> =
        ToyTexture::all().flat_map(|toy_texture| (0..6).map(move |side| (toy_texture, side))).collect();
    let paint_side = |&(toy_texture, side): &(ToyTexture, usize)| {
        let painter = ToyPainter::new(toy_texture);
        let picture = Bitmap::new(SIZE, |x, y| {
            let [u, v] = [x, y].map(|pixel| (pixel as f32 + 0.5) / SIZE as f32 * 2.0 - 1.0);
            let direction =
                [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]]
                    [side];
            painter.texel(Vec3::from(direction).normalize())
        });
        picture.mipmaps(false)
    };
    sides.par_iter().map(paint_side).collect::<Vec<Vec<u8>>>().concat()
}

/// Paints one texture.
pub struct ToyPainter {
    toy_texture: ToyTexture,
    /// The background colour. `marking` is the colour of the pattern on it.
    ground: Colour,
    marking: Colour,
    face: Option<FacePainter>,
}

impl ToyPainter {
    pub fn new(toy_texture: ToyTexture) -> Self {
        const MARKINGS: [u32; 11] = [
            0x8e0b2a, 0xfff0b0, 0x7d2fa0, 0xe08a00, 0xe85f00, 0xffb43c, 0xa39a3c, 0xff7590, 0xb87a10,
            0xf4ffd8, 0x06380f,
        ];
        let (ground, marking) = match toy_texture {
            ToyTexture::Fruit(tier) => (srgb(tier.colour()), hex(MARKINGS[usize::from(tier.number() - 1)])),
            _ => (Colour::ONE, hex(0xfff4e4).with_w(0.15)),
        };
        let design =
            if let ToyTexture::Faces(design) = toy_texture { Some(design) } else { toy_texture.face() };
        Self { toy_texture, ground, marking, face: design.map(FacePainter::new) }
    }

    /// The colour of the toy in a direction, with a calm face.
    pub fn paint(&self, at: Vec3) -> Colour {
        let skin = self.texel(at);
        let on_face = if self.toy_texture.has_lifted_face() { Quat::from_rotation_x(LIFT) * at } else { at };
        let painter = self.face.as_ref().filter(|_| on_face.z > 0.0);
        let face = painter.map_or(Colour::ZERO, |painter| painter.paint(Expression::Calm, on_face.xy()));
        skin * (1.0 - face.w) + face.with_w(0.0)
    }

    /// The colour of the cube map in a direction.
    fn texel(&self, at: Vec3) -> Colour {
        match self.toy_texture {
            ToyTexture::Plain | ToyTexture::Jelly => self.ground,
            ToyTexture::Faces(_) => self.face.as_ref().map_or(Colour::ZERO, |face| face.paint_cube(at)),
            ToyTexture::Ball => {
                // There is a spot on each diagonal, and one at each end of each axis except where the face is.
                let nearness =
                    (at.abs().element_sum() / 3.0_f32.sqrt()).max(at.abs().with_z(-at.z).max_element());
                self.ground.lerp(self.marking, smoothstep(0.972, 0.976, nearness))
            }
            ToyTexture::Plush => self.plush(at),
            ToyTexture::Fruit(tier) => {
                // Markings fade out under the face, so that it stands out.
                let bare = smoothstep(0.8, 0.93, at.z) * if tier == Tier::WATERMELON { 0.9 } else { 0.7 };
                self.ground.lerp(self.marking, markings(tier, at) * (1.0 - bare))
            }
        }
    }

    fn plush(&self, at: Vec3) -> Colour {
        let nap = shaded(self.ground, 0.9 + 0.1 * speckle(at, 70.0));
        let dashed = within((at.x.atan2(at.y) * 30.0 / TAU).rem_euclid(1.0) - 0.5, 0.3);
        let seam = within(at.z + 0.08, 0.012) * (0.25 + 0.4 * dashed);
        let tail = disc(at.xy() - Vec2::new(0.0, -0.3), 0.17) * f32::from(at.z < 0.0);
        shaded(nap, 1.0 - seam).lerp(self.marking, tail)
    }
}

/// How much of its marking colour a fruit shows in a direction, from 0 to 1.
fn markings(tier: Tier, at: Vec3) -> f32 {
    // `map` gives the longitude in turns, and the angle down from the stem in half turns.
    let map = || Vec2::new(at.x.atan2(at.z) / TAU, at.y.clamp(-1.0, 1.0).acos() / PI);
    let girth = at.xz().length();
    let off_line = |count: f32| count.rem_euclid(1.0) - 0.5;
    match tier.name() {
        "cherry" => 0.7 * smoothstep(0.2, -1.0, at.y) + smoothstep(0.9, 1.0, at.y),
        "strawberry" => {
            let rows = map().y * 9.0;
            let seed = Vec2::new(
                off_line(map().x * 12.0 + rows.floor() / 2.0) * girth * TAU / 12.0,
                off_line(rows) * PI / 9.0,
            );
            disc(seed * Vec2::new(1.6, 1.0), 0.06) * f32::from(girth > 0.3)
        }
        "grape" => smoothstep(0.3, 0.0, cells(at * 2.1)),
        "dekopon" => 0.8 * smoothstep(0.55, 0.9, cells(at * 11.0)),
        "persimmon" => {
            0.5 * smoothstep(0.4, -1.0, at.y)
                + 0.6 * smoothstep(0.09, 0.0, (off_line(map().x * 4.0) * girth).abs())
        }
        "apple" => {
            let streak = Random::at(1, (map().x * 70.0).floor() as i32, 0).between(0.0, 1.0);
            smoothstep(0.45 - 0.4 * streak, 1.25, at.y) + 0.4 * smoothstep(-0.7, -1.0, at.y)
        }
        "pear" => 0.45 * smoothstep(0.0, 1.0, at.y) + 0.7 * smoothstep(0.72, 0.8, cells(at * 9.0)),
        "peach" => {
            0.85 * smoothstep(-0.4, 1.0, at.y + 0.3 * at.x)
                + 0.6 * smoothstep(0.04, 0.0, (at.x + 0.55 * at.z).abs()) * smoothstep(0.9, 0.6, at.z)
        }
        "pineapple" => {
            let [a, b] = [1.0, -1.0].map(|way| off_line(map().x * 11.0 + way * map().y * 6.5).abs());
            smoothstep(0.4, 0.46, a.max(b)).max(0.8 * smoothstep(0.1, 0.06, a.hypot(b))).max(0.5 * a.max(b))
        }
        "melon" => smoothstep(0.1, 0.05, cells(at * 5.5)),
        _ => {
            let jag = 0.09 * (off_line(map().y * 9.0).abs() * 4.0 - 1.0) + 0.04 * (map().y * 83.0).sin();
            smoothstep(0.22, 0.18, off_line(map().x * 9.0 + jag).abs())
        }
    }
    .min(1.0)
}

/// Cellular noise: 0 on the borders between cells, and up to about 1 in their middles.
fn cells(at: Vec3) -> f32 {
    let corner = (at - 0.5).floor();
    let mut nearest = [f32::INFINITY; 2];
    for index in 0..8 {
        let cell = corner + Vec3::new((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2) as f32);
        let [x, y, z, ..] = hash(cell).to_le_bytes().map(|byte| 0.25 + f32::from(byte) / 512.0);
        let distance = at.distance_squared(cell + Vec3::new(x, y, z));
        nearest = [nearest[0].min(distance), nearest[1].min(distance.max(nearest[0]))];
    }
    nearest[1].sqrt() - nearest[0].sqrt()
}

/// White noise from 0 to 1, with `fineness` cells across the radius.
fn speckle(at: Vec3, fineness: f32) -> f32 {
    f32::from(hash((at * fineness).floor()) as u8) / 255.0
}

fn hash(cell: Vec3) -> u64 {
    scramble(cell.as_i64vec3().dot(glam::I64Vec3::new(1, 1 << 16, 1 << 32)).cast_unsigned())
}

/// Returns 1 where a value is within a limit of zero and 0 elsewhere, with a soft edge between.
fn within(value: f32, limit: f32) -> f32 {
    smoothstep(limit + SOFT, limit - SOFT, value.abs())
}

fn disc(offset: Vec2, radius: f32) -> f32 {
    within(offset.length(), radius)
}
