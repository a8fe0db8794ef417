//! The textures of the toys. Each is a cube map: a colour for each direction from the centre. Faces look along +Z.
//!
//! Alpha says how much of the toy's own tint shows, which lets one texture serve every colour of jelly.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Bitmap, Colour, hex, shaded, srgb};
use crate::math::{Random, scramble, smoothstep};
use crate::toys::{Tier, Toy};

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
    Jelly,
    Plush,
    /// The player's jelly. It has spots, so that its rolling can be seen.
    Ball,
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

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Plain, Self::Jelly, Self::Plush, Self::Ball].into_iter().chain(Tier::all().map(Self::Fruit))
    }

    /// Its index in [`Self::all`], which is its layer in the texture array.
    pub fn layer(self) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Jelly => 1,
            Self::Plush => 2,
            Self::Ball => 3,
            Self::Fruit(tier) => 3 + tier.number(),
        }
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
            Self::Plush | Self::Plain => 0.0,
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
            painter.paint(Vec3::from(direction).normalize())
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
    ink: Colour,
    blush: Colour,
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
        Self {
            toy_texture,
            ground,
            marking,
            ink: hex(0x2a1614).with_w(0.0),
            blush: hex(0xff8496).with_w(0.0),
        }
    }

    pub fn paint(&self, at: Vec3) -> Colour {
        match self.toy_texture {
            ToyTexture::Plain => self.ground,
            // The face sits high, so that it shows when the jelly slumps.
            ToyTexture::Jelly => self.with_face(self.ground, Quat::from_rotation_x(0.25) * at, Mood::Smiling),
            ToyTexture::Ball => {
                // There is a spot on each diagonal, and one at each end of each axis except where the face is.
                let nearness =
                    (at.abs().element_sum() / 3.0_f32.sqrt()).max(at.abs().with_z(-at.z).max_element());
                self.with_face(
                    self.ground.lerp(self.marking, smoothstep(0.972, 0.976, nearness)),
                    at,
                    Mood::Laughing,
                )
            }
            ToyTexture::Plush => self.plush(at),
            ToyTexture::Fruit(tier) => {
                let mood = [Mood::Smiling, Mood::Laughing, Mood::Content][usize::from(tier.number()) % 3];
                // Markings fade out under the face, so that it stands out.
                let bare = smoothstep(0.8, 0.93, at.z) * if tier == Tier::WATERMELON { 0.9 } else { 0.7 };
                self.with_face(self.ground.lerp(self.marking, markings(tier, at) * (1.0 - bare)), at, mood)
            }
        }
    }

    fn plush(&self, at: Vec3) -> Colour {
        let nap = shaded(self.ground, 0.9 + 0.1 * speckle(at, 70.0));
        let dashed = within((at.x.atan2(at.y) * 30.0 / TAU).rem_euclid(1.0) - 0.5, 0.3);
        let seam = within(at.z + 0.08, 0.012) * (0.25 + 0.4 * dashed);
        let cloth = shaded(nap, 1.0 - seam);
        if at.z < 0.5 {
            return cloth
                .lerp(self.marking, disc(at.xy() - Vec2::new(0.0, -0.3), 0.17) * f32::from(at.z < 0.0));
        }
        let mirrored = Vec2::new(at.x.abs(), at.y);
        let muzzle = disc((mirrored - Vec2::new(0.0, -0.15)) * Vec2::new(0.82, 1.0), 0.22);
        let nose = disc((mirrored - Vec2::new(0.0, -0.05)) * Vec2::new(0.7, 1.0), 0.055);
        let lips = arc(mirrored - Vec2::new(0.07, -0.16), 0.07, 0.012)
            .max(within(at.x, 0.012) * within(at.y + 0.12, 0.05));
        let cheek = smoothstep(0.13, 0.04, mirrored.distance(Vec2::new(0.52, -0.1)));
        let colour =
            cloth.lerp(self.blush, 0.5 * cheek).lerp(self.marking, muzzle).lerp(self.ink, nose.max(lips));
        self.with_eyes(colour, at, Vec2::new(0.33, 0.14))
    }

    fn with_face(&self, skin: Colour, at: Vec3, mood: Mood) -> Colour {
        if at.z < 0.5 {
            return skin;
        }
        let mirrored = Vec2::new(at.x.abs(), at.y);
        let skin =
            skin.lerp(self.blush, 0.55 * smoothstep(0.13, 0.05, mirrored.distance(Vec2::new(0.47, -0.1))));
        let (eye, mouth) = (Vec2::new(0.29, 0.08), mirrored - Vec2::new(0.0, -0.06));
        let smile = arc(mouth, 0.11, 0.017);
        match mood {
            Mood::Smiling => self.with_eyes(skin.lerp(self.ink, smile), at, eye),
            Mood::Content => skin.lerp(
                self.ink,
                smile.max(arc((mirrored - eye + Vec2::Y * 0.03) * Vec2::new(1.0, -1.0), 0.08, 0.02)),
            ),
            Mood::Laughing => {
                let open = disc(mouth, 0.14) * smoothstep(-0.01 + SOFT, -0.01 - SOFT, mouth.y);
                let inside =
                    self.ink.lerp(self.blush, disc(mouth + Vec2::Y * 0.15, 0.08) * disc(mouth, 0.125));
                self.with_eyes(skin.lerp(inside, open), at, eye)
            }
        }
    }

    fn with_eyes(&self, skin: Colour, at: Vec3, eye: Vec2) -> Colour {
        let offset = at.xy() - eye * Vec2::new(at.x.signum(), 1.0);
        let glint = disc(offset - Vec2::new(0.022, 0.034), 0.024);
        skin.lerp(self.ink, disc(offset * Vec2::new(1.15, 1.0), 0.085)).lerp(Colour::ONE.with_w(0.0), glint)
    }
}

#[derive(Clone, Copy)]
enum Mood {
    Smiling,
    Laughing,
    Content,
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

/// Returns 1 on the lower arc of a circle, which has round ends, and 0 elsewhere.
fn arc(offset: Vec2, radius: f32, half_width: f32) -> f32 {
    let offset = Vec2::new(offset.x.abs(), offset.y);
    let end = Vec2::new(0.94, -0.34);
    within(
        if end.perp_dot(offset) < 0.0 { offset.length() - radius } else { offset.distance(end * radius) },
        half_width,
    )
}
