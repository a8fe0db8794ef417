//! The textures of the blocks. Each is a tile of 16 × 16 texels in a few flat tones.

use super::{Bitmap, Colour, hex, shaded};
use crate::math::Random;
pub(crate) use crate::meshing::TextureFace;
use crate::meshing::TextureLayer;
use crate::world::{Appearance, Block, Channel};

pub const SIZE: usize = 16;

/// Every layer of the texture array.
pub fn layers() -> impl Iterator<Item = Bitmap> {
    TextureLayer::all().map(layer)
}

pub fn layer(layer: TextureLayer) -> Bitmap {
    match layer {
        TextureLayer::Glass { is_stained, frame } => {
            Bitmap::new(SIZE, |x, y| Texel { x: x as i32, y: y as i32 }.glass(is_stained, frame))
        }
        TextureLayer::Kind(kind, face) => texture(kind, face),
        TextureLayer::Marked(kind, face, channel) => marked(kind, face, channel),
        TextureLayer::Weed(weed) => Bitmap::new(SIZE, |x, y| Texel { x: x as i32, y: y as i32 }.weed(weed)),
    }
}

/// A texture with a border in a channel's colour. The top of a belt runs, so it has one only along its sides.
fn marked(kind: Block, face: TextureFace, channel: Channel) -> Bitmap {
    let (plain, runs) = (texture(kind, face), (kind, face) == (Block::CONVEYOR, TextureFace::Top));
    // A lamp has brackets in its corners, which the colour covers.
    let corner = if kind == Block::LAMP { 5 } else { 3 };
    Bitmap::new(SIZE, |x, y| {
        let texel = Texel { x: x as i32, y: if runs { SIDE / 2 } else { y as i32 } };
        let is_corner = texel.x.min(LAST - texel.x) + texel.y.min(LAST - texel.y) < corner;
        if texel.inset() == 0 || is_corner { hex(channel.colour()) } else { plain.get(x, y) }
    })
}

/// The texture of a block's material, before it is tinted.
pub fn texture(block: Block, face: TextureFace) -> Bitmap {
    let (is_tinted, block) = (block.tint().is_some(), block.kind());
    Bitmap::new(SIZE, |x, y| {
        let texel = Texel { x: x as i32, y: y as i32 };
        match (block, face) {
            (Block::STONE, _) => texel.stone(),
            (Block::GRASS, TextureFace::Top) => texel.grass(),
            (Block::GRASS, TextureFace::Side) => texel.turf(),
            (Block::DIRT | Block::GRASS, _) => texel.dirt(),
            (Block::SAND, _) => texel.tones(1, 4, 2, [0xd6c288, 0xddca92, 0xe3d29c, 0xe9daa8]),
            (Block::SLATE, _) => texel.tones(17, 8, 2, [0x3b4660, 0x3f4a66, 0x424e6b, 0x465371]),
            (Block::SNOW, _) => texel.tones(2, 4, 4, [0xe2ecf6, 0xecf3fa, 0xf4f8fc, 0xfbfdff]),
            (Block::WOOD, TextureFace::Side) => {
                texel.tones(3, 1, 8, [0x654828, 0x785632, 0x87643c, 0x967248])
            }
            (Block::WOOD, _) => texel.rings(),
            (Block::PLANKS, _) => texel.planks(),
            (Block::GLASS, _) => texel.glass(is_tinted, 0),
            (Block::BRICK, _) => texel.brick(),
            (Block::GOLD, _) => texel.gold(),
            (Block::WATER, _) => texel.water(),
            (Block::LAMP, _) => texel.lamp(),
            (Block::LADDER | Block::TORCH | Block::LANTERN, _) => texel.fitting(block, face),
            _ if block.is_switch() => texel.fitting(block, face),
            (Block::AIR, _) => Colour::ZERO,
            _ if block.appearance() == Appearance::Leafy => texel.foliage(block),
            _ if block.appearance() == Appearance::Plant => texel.plant(block),
            _ if block.acts() => texel.gadget(block, face),
            _ => texel.patterned(block, face),
        }
    })
}

#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub x: i32,
    pub y: i32,
}

pub(super) const SIDE: i32 = SIZE as i32;
const LAST: i32 = SIDE - 1;

impl Texel {
    /// A random value from 0 to 1 that is constant over each patch of the given size. Each row of patches has its own
    /// offset.
    pub fn patch(self, seed: u64, width: i32, height: i32) -> f32 {
        let shift = |seed: u64, line: i32| Random::at(!seed, line, 0).below(SIZE as u32) as i32;
        let (x, y) = if width >= height {
            ((self.x + shift(seed, self.y / height)) & LAST, self.y)
        } else {
            (self.x, (self.y + shift(seed, self.x / width)) & LAST)
        };
        Random::at(seed, x / width, y / height).between(0.0, 1.0)
    }

    /// Picks one of four tones, given from dark to light, by patches with a fine grain over them.
    pub fn tones(self, seed: u64, width: i32, height: i32, tones: [u32; 4]) -> Colour {
        let value = 0.6 * self.patch(seed, width, height) + 0.4 * self.patch(seed + 100, 1, 1);
        hex(tones[[0.28, 0.5, 0.72].into_iter().filter(|&edge| value > edge).count()])
    }

    /// The distance to the nearest edge of the tile, in texels.
    pub fn inset(self) -> i32 {
        self.x.min(self.y).min(LAST - self.x).min(LAST - self.y)
    }

    fn stone(self) -> Colour {
        self.tones(6, 4, 2, [0x76797f, 0x83868c, 0x8e9197, 0x9b9ea3])
    }

    /// This is the water of icons and previews. In the world it is drawn from the [ripples](super::ripples).
    fn water(self) -> Colour {
        let ripple = (self.patch(5, 4, 2) * self.patch(18, 2, 1) * 4.0).floor() / 3.0;
        hex(0x2478c8).lerp(hex(0x4a9ce0), ripple).with_w(0.68 + 0.24 * ripple)
    }

    fn grass(self) -> Colour {
        self.tones(7, 1, 1, [0x5c9c3c, 0x64a440, 0x6aab44, 0x75b54c])
    }

    fn dirt(self) -> Colour {
        if self.patch(8, 1, 1) > 0.975 {
            hex(0x9a9088)
        } else {
            self.tones(9, 2, 2, [0x6f4c30, 0x7e5838, 0x8b6441, 0x99724c])
        }
    }

    fn turf(self) -> Colour {
        let fringe = 3 + (Self { y: 0, ..self }.patch(10, 2, 1) * 3.0) as i32;
        match self.y - fringe {
            ..-1 => self.grass(),
            -1 => shaded(self.grass(), 0.8),
            0 => shaded(self.dirt(), 0.65),
            1.. => self.dirt(),
        }
    }

    fn rings(self) -> Colour {
        match self.inset() {
            0 => hex(0x63472a),
            ring => shaded(
                hex(if ring % 2 == 0 { 0xa88450 } else { 0xc09c62 }),
                0.94 + 0.12 * self.patch(11, 1, 1),
            ),
        }
    }

    fn planks(self) -> Colour {
        let grain = self.tones(12, 8, 1, [0xae864e, 0xb99158, 0xc29b60, 0xcba66a]);
        let joint = [3, 11, 6, 14][self.y as usize / 4];
        let light = match (self.y % 4, self.x == joint) {
            (3, _) => 0.52,
            (_, true) => 0.66,
            _ => 1.0,
        };
        shaded(grain, light)
    }

    fn brick(self) -> Colour {
        let (course, along) = (self.y / 4, (self.x + self.y / 4 % 2 * 4) & LAST);
        if self.y % 4 == 3 || along % 8 == 7 {
            return shaded(hex(0xcbbfb0), 0.85 + 0.15 * self.patch(13, 1, 1));
        }
        let fired =
            Random::at(14, along / 8, course).between(0.82, 1.12) * if self.y % 4 == 0 { 1.15 } else { 1.0 };
        shaded(self.tones(15, 2, 1, [0x9e4634, 0xa84d39, 0xae533e, 0xb65c45]), fired)
    }

    fn glass(self, is_stained: bool, frame: u8) -> Colour {
        let (left, right, top, bottom) = (1, 2, 4, 8);
        let has = |edges: u8| frame & edges == edges;
        let framed = [(left, self.x), (right, LAST - self.x), (top, self.y), (bottom, LAST - self.y)]
            .map(|(edge, gap)| has(edge) && gap == 0);
        let glints = match (self.x + self.y, self.x) {
            (7, 2..=5) | (9, 4..=5) => has(left | top),
            (24, 11..=13) => has(right | bottom),
            _ => false,
        };
        match (framed.contains(&true), glints) {
            (true, _) if is_stained => hex(0xd8d8d8).with_w(0.9),
            (false, _) if is_stained => hex(0xffffff).with_w(if glints { 0.6 } else { 0.48 }),
            (true, _) => hex(0xe4f6fb).with_w(0.8),
            (false, true) => hex(0xffffff).with_w(0.45),
            (false, false) => hex(0xa8dcf2).with_w(0.08),
        }
    }

    fn gold(self) -> Colour {
        let lit = self.x + self.y < LAST;
        match self.inset() {
            0 => hex(if lit { 0xe8b42c } else { 0xbf861a }),
            1 => hex(if lit { 0xfff0a0 } else { 0xe6b22a }),
            _ if matches!(self.x + self.y, 9 | 10 | 13) => hex(0xffe678),
            _ => self.tones(16, 4, 4, [0xf4c634, 0xf7cc3a, 0xf9d142, 0xfbd74c]),
        }
    }

    fn lamp(self) -> Colour {
        let from_middle = glam::Vec2::new(self.x as f32 - 7.5, self.y as f32 - 7.5).length();
        let bracket = self.x.min(LAST - self.x) + self.y.min(LAST - self.y) < 5;
        match self.inset() {
            0 => hex(0x5e4426),
            _ if bracket => hex(0x7d5c32),
            _ => hex([0xfffdf0, 0xfff3c0, 0xffe08a, 0xffc65a][(from_middle as usize / 2).min(3)]),
        }
    }
}
