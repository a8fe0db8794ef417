//! The textures that are a pattern of light and shade over a block's colour in the block table.

use glam::IVec2;

use super::blocks::{SIDE, Texel, TextureFace};
use super::{Colour, hex, shaded, srgb};
use crate::math::Random;
use crate::world::Block;

/// The stones of cobblestone, each with a letter of its own, and the mortar between them. It tiles in both directions.
const COBBLES: [&str; SIDE as usize] = [
    ".aaaaa...bbbbb..",
    "aaaaaaa.bbbbbbb.",
    "aaaaaaa.bbbbbbb.",
    "aaaaaaa.bbbbbb..",
    ".aaaaa...bbbb.ee",
    "e.....ddd....eee",
    "eee..ddddd..eeee",
    "eee.ddddddd.eeee",
    "ee..ddddddd..eee",
    "..f..ddddd.gg...",
    ".fff......gggg..",
    "fffff.iii.ggggg.",
    "fffff.iiii.gggg.",
    "fffff.iiii.gggg.",
    ".fff...ii...gg..",
    "................",
];

impl Texel {
    pub(super) fn patterned(self, block: Block, face: TextureFace) -> Colour {
        let Self { x, y } = self;
        let base = srgb(block.colour());
        let is_side = face == TextureFace::Side;
        // `grain` gives four levels of brightness, in patches of a given size.
        let seed = block.name().bytes().map(u64::from).sum::<u64>();
        let grain = |width: i32, height: i32, contrast: f32| {
            let value = 0.6 * self.patch(seed, width, height) + 0.4 * self.patch(seed + 1, 1, 1);
            1.0 + contrast * ((value * 4.0).floor() - 1.5) / 1.5
        };
        let fleck = |share: f32| self.patch(seed + 2, 1, 1) < share;
        let light = match block {
            Block::MOSSY_STONE if self.patch(seed, 4, 4) + 0.4 * self.patch(seed, 1, 1) > 0.8 => {
                return self.patterned(Block::MOSS, face);
            }
            Block::MOSSY_STONE => return self.patterned(Block::COBBLESTONE, face),
            Block::COBBLESTONE => self.cobbles() * grain(2, 1, 0.07),
            Block::GRAVEL => self.stones(8, 0.7) * grain(1, 1, 0.3),
            Block::EMBERS if self.stones(4, 0.0) == 0.0 => return hex(0xffc23c),
            Block::EMBERS => 0.45 * self.stones(4, 0.0) * grain(2, 2, 0.5),
            Block::CRYSTAL => self.stones(3, 1.7) * grain(4, 4, 0.08),
            Block::STONE_BRICKS => self.courses(16, 8, 0.45) * grain(2, 2, 0.12),
            Block::SANDSTONE if is_side => {
                [1.1, 1.0, 0.78, 1.04, 0.92, 1.0, 1.08, 0.85][y as usize / 2] * grain(8, 1, 0.07)
            }
            Block::BIRCH_PLANKS
            | Block::DARK_PLANKS
            | Block::RED_PLANKS
            | Block::TEAK_PLANKS
            | Block::BLACK_PLANKS => self.courses(16, 4, 0.55) * grain(8, 1, 0.14),
            Block::ROOF_TILES => {
                (1.3 - 0.2 * (y % 4) as f32)
                    * if (x + y / 4 % 2 * 2) % 4 == 0 { 0.6 } else { 1.0 }
                    * grain(2, 2, 0.08)
            }
            Block::BIRCH_WOOD if is_side && self.patch(seed, 4, 1) > 0.87 => 0.08,
            Block::BIRCH_WOOD | Block::DARK_WOOD if !is_side && self.inset() > 0 => {
                let planks =
                    if block == Block::BIRCH_WOOD { Block::BIRCH_PLANKS } else { Block::DARK_PLANKS };
                return shaded(srgb(planks.colour()), if self.inset() % 2 == 0 { 0.75 } else { 1.05 });
            }
            Block::BIRCH_WOOD => grain(1, 8, 0.1),
            Block::DARK_WOOD | Block::BASALT => grain(1, 8, 0.4),
            Block::CRATE if self.inset() == 0 => 0.5,
            Block::CRATE if self.inset() < 3 || (x - y).abs() < 2 => 1.15 * grain(4, 1, 0.1),
            Block::CRATE => (if x % 3 == 0 { 0.45 } else { 0.7 }) * grain(1, 4, 0.12),
            Block::BOOKSHELF if is_side && (1..7).contains(&(y % 8)) && x > 0 && x < SIDE - 1 => {
                return self.book();
            }
            Block::BOOKSHELF => return shaded(srgb(Block::PLANKS.colour()), grain(8, 1, 0.14)),
            Block::CACTUS if fleck(0.04) => return hex(0xe8e8b8),
            Block::CACTUS => {
                [0.62, 0.95, 1.2, 1.0][if is_side { x } else { self.inset() } as usize % 4]
                    * grain(1, 4, 0.06)
            }
            Block::HAY if is_side && y % 8 == 3 => return hex(0x9a5428),
            Block::HAY => {
                if is_side {
                    grain(1, 4, 0.3)
                } else {
                    grain(1, 1, 0.35)
                }
            }
            Block::WOOL => self.knit() * grain(1, 1, 0.035),
            Block::CHECKERS => return hex(if (x / 8 + y / 8) % 2 == 0 { 0xf0f0ec } else { 0x26262c }),
            Block::DAMAGED => {
                if (x + y) / 4 % 2 == 0 {
                    1.0
                } else {
                    0.02
                }
            }
            Block::IRON | Block::COPPER => match (self.inset(), x + y < SIDE - 1) {
                (2, _) if x == y || x + y == SIDE - 1 => 0.45,
                (0, true) => 1.25,
                (0, false) => 0.58,
                _ => grain(8, 1, 0.07),
            },
            Block::MARBLE if (x + 2 * y + (self.patch(seed, 8, 2) * 3.0) as i32) % SIDE == 0 => 0.68,
            Block::GRANITE if fleck(0.08) => 1.6,
            Block::COAL | Block::OBSIDIAN if fleck(0.06) => 3.5,
            Block::MOSS | Block::GRANITE | Block::MUD => grain(2, 2, 0.25),
            Block::COAL | Block::OBSIDIAN => grain(1, 2, 0.5),
            Block::RED_SAND | Block::SANDSTONE | Block::CLAY | Block::TERRACOTTA => grain(4, 2, 0.1),
            Block::PAINT => 0.97 * grain(4, 4, 0.025),
            _ => grain(2, 2, 0.06),
        };
        shaded(base, light)
    }

    /// The brightness of a pattern of rounded stones, `across` to a tile. Each stone has its own, and the space between
    /// them has `gap`.
    fn stones(self, across: i32, gap: f32) -> f32 {
        let here = glam::Vec2::new(self.x as f32 + 0.5, self.y as f32 + 0.5) * (across as f32 / SIDE as f32);
        let cells = (0..9).map(|index| here.floor().as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1));
        let mut stones: Vec<(f32, f32)> = cells
            .map(|cell| {
                let mut random = Random::at(30, cell.x.rem_euclid(across), cell.y.rem_euclid(across));
                let middle =
                    cell.as_vec2() + glam::Vec2::new(random.between(0.2, 0.8), random.between(0.2, 0.8));
                (middle.distance(here), random.between(0.85, 1.35))
            })
            .collect();
        stones.sort_by(|a, b| a.0.total_cmp(&b.0));
        if stones[1].0 - stones[0].0 < 0.17 { gap } else { stones[0].1 }
    }

    /// The brightness of round cobbles that are lit from above.
    fn cobbles(self) -> f32 {
        let stone = |down: i32, right: i32| {
            COBBLES[(self.y + down).rem_euclid(SIDE) as usize].as_bytes()
                [(self.x + right).rem_euclid(SIDE) as usize]
        };
        let is_mortar = |down: i32, right: i32| stone(down, right) == b'.';
        if is_mortar(0, 0) {
            return 0.52;
        }
        let relief = match (is_mortar(-1, 0), is_mortar(1, 0) || is_mortar(0, 1)) {
            (true, _) => 1.26,
            (false, true) => 0.84,
            (false, false) => 1.06,
        };
        relief * Random::at(32, stone(0, 0).into(), 0).between(0.88, 1.36)
    }

    /// The brightness of knitting, in which each stitch is a soft V.
    fn knit(self) -> f32 {
        const STITCH: [[f32; 4]; 4] = [
            [1.04, 0.9, 0.87, 1.0],
            [1.02, 1.03, 0.99, 0.98],
            [0.92, 1.04, 1.02, 0.89],
            [0.86, 0.97, 0.95, 0.84],
        ];
        let yarn = Random::at(33, self.x / 4, self.y / 4).between(0.97, 1.03);
        STITCH[self.y as usize % 4][self.x as usize % 4] * yarn
    }

    /// The brightness of a pattern of bricks or boards, with each row offset by half a length. The mortar has `joint`.
    fn courses(self, length: i32, height: i32, joint: f32) -> f32 {
        match (self.y % height, (self.x + 3 + self.y / height * length / 2) % length) {
            (row, along) if row == height - 1 || along == 0 => joint,
            (0, _) => 1.18,
            _ => 1.05,
        }
    }

    fn book(self) -> Colour {
        let mut random = Random::at(31, (self.x + 1) / 2, self.y / 8);
        let top = 1 + random.below(2) as i32;
        let cover = [0xa83434, 0x34589c, 0x3c8448, 0xc8a040, 0x74489c][random.below(5) as usize];
        match self.y % 8 - top {
            ..=-1 => hex(0x2c1e12),
            1 => shaded(hex(cover), 1.7),
            _ => shaded(hex(cover), if self.x % 2 == 0 { 0.75 } else { 1.05 }),
        }
    }
}
