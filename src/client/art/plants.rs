//! The textures of leaves, grasses, flowers and weeds, which have holes.

use super::blocks::{SIDE, Texel};
use super::{Colour, hex, shaded, srgb};
use crate::math::Random;
use crate::meshing::Weed;
use crate::world::Block;

const STALK: u32 = 0x4e9234;

/// A blade of a plant: the x of its foot, its height and how far its tip leans, all in texels.
type Blade = (i32, i32, i32);

#[rustfmt::skip]
const TUFT: [Blade; 9] =
    [(2, 5, -1), (4, 8, -2), (5, 4, 0), (6, 10, -1), (8, 7, 0), (9, 11, 2), (10, 4, 0), (11, 8, 2), (13, 5, 1)];
const REEDS: [Blade; 6] = [(3, 12, -1), (5, 8, -1), (7, 15, 0), (9, 9, 1), (11, 13, 1), (13, 6, 1)];
const DRY_BUSH: [Blade; 6] = [(7, 12, -1), (7, 9, -4), (6, 5, -4), (8, 10, 3), (8, 6, 5), (9, 3, 2)];
const FERN: [Blade; 3] = [(8, 13, 0), (6, 9, -4), (9, 9, 4)];
const STALKS: [Blade; 5] = [(5, 10, 0), (11, 7, 0), (6, 5, 2), (4, 4, -2), (12, 4, 1)];
const DULSE: [Blade; 7] = [(7, 11, 0), (7, 9, -4), (6, 5, -4), (8, 10, 3), (8, 7, 5), (9, 4, 4), (6, 8, -1)];
/// The x of each pebble's middle, its half width and its colour.
const PEBBLES: [(i32, i32, u32); 3] = [(11, 2, 0xf0e0d0), (5, 3, 0x8a8c92), (8, 1, 0xc88a68)];

/// A texel that lies on a blade.
struct BladeSpot {
    foot: i32,
    /// The number of texels above it.
    to_tip: i32,
}

impl BladeSpot {
    /// Each blade has its own shade, and is lighter towards its tip.
    fn colour(&self, base: Colour) -> Colour {
        shaded(base, 0.62 + 0.16 * (self.foot % 3) as f32 + 0.75 / (1 + self.to_tip) as f32)
    }
}

impl Texel {
    /// Paints overlapping leaves, each lit from above. A hole has a dark colour, which shows when distant leaves are
    /// drawn opaque.
    pub(super) fn foliage(self, block: Block) -> Colour {
        let (base, needles) = (srgb(block.colour()), block == Block::PINE_NEEDLES);
        let mut random = Random::new(block.colour()[0].into());
        let mut colour = shaded(base, 0.5).with_w(0.0);
        for leaf in 0..if needles { 96 } else { 72 } {
            let spot = random.below(SIDE as u32 * SIDE as u32) as i32;
            let light = 0.6 + 0.009 * leaf as f32 + random.between(0.0, 0.3);
            let x = (self.x - spot).rem_euclid(SIDE);
            let y = (self.y - spot / SIDE).rem_euclid(SIDE);
            match (needles, if leaf % 2 == 0 { x } else { 2 - x }, y) {
                (true, 0, 0) | (false, 0 | 1, 0) => colour = shaded(base, 1.25 * light),
                (true, 1, 1 | 2) | (false, 0..=2, 1) => colour = shaded(base, light),
                (true, 2, 3) | (false, 1, 2) => colour = shaded(base, 0.75 * light),
                _ => {}
            }
        }
        colour
    }

    /// Paints grass, reeds, a bush, a fern or a flower, on a clear background.
    pub(super) fn plant(self, block: Block) -> Colour {
        let base = srgb(block.colour());
        let drawn = match block {
            Block::TUFT => self.blade(&TUFT).map(|spot| spot.colour(base)),
            Block::DRY_BUSH => self.blade(&DRY_BUSH).map(|spot| spot.colour(base)),
            Block::REEDS => self.blade(&REEDS).map(|spot| {
                let is_seed_head = spot.foot % 4 == 3 && (1..5).contains(&spot.to_tip);
                if is_seed_head { hex(0x6e4426) } else { spot.colour(base) }
            }),
            Block::FERN => self.frond(base),
            _ => self.flower(block),
        };
        drawn.unwrap_or(base.with_w(0.0))
    }

    /// Paints what lies on a bed under water, on a clear background.
    pub(super) fn weed(self, weed: Weed) -> Colour {
        let base = hex([0x4c9c40, 0x3c9458, 0xd0605c, 0x98948c][weed as usize]);
        let drawn = match weed {
            Weed::Eelgrass => self.ribbon(base),
            Weed::Pondweed => self.frond(base),
            Weed::Dulse => self.blade(&DULSE).map(|spot| spot.colour(base)),
            Weed::Pebbles => self.pebble(),
        };
        drawn.unwrap_or(base.with_w(0.0))
    }

    /// Ribbons that wave from side to side.
    fn ribbon(self, base: Colour) -> Option<Colour> {
        let up = self.up();
        [(2, 11), (6, 15), (9, 9), (12, 13)].into_iter().find_map(|(foot, height)| {
            let aside = self.x - foot - [0, 0, 1, 1, 0, -1][(up + foot) as usize % 6];
            let spot = BladeSpot { foot, to_tip: height - 1 - up };
            (up < height && (0..=i32::from(spot.to_tip > 1)).contains(&aside)).then(|| spot.colour(base))
        })
    }

    fn pebble(self) -> Option<Colour> {
        let up = self.up();
        PEBBLES.into_iter().rev().find_map(|(middle, half, colour)| {
            let is_inside = (self.x - middle).pow(2) + up * up <= half * half + 1;
            is_inside.then(|| shaded(hex(colour), 0.75 + 0.16 * up as f32))
        })
    }

    /// The texel's height above the bottom of the tile.
    fn up(self) -> i32 {
        SIDE - 1 - self.y
    }

    /// Where the texel lies on the first of some blades that passes through it.
    fn blade(self, blades: &[Blade]) -> Option<BladeSpot> {
        let up = self.up();
        let &(foot, height, _) = blades.iter().find(|&&(foot, height, lean)| {
            up < height && self.x == foot + lean * up * up / (height * height - height)
        })?;
        Some(BladeSpot { foot, to_tip: height - 1 - up })
    }

    fn frond(self, base: Colour) -> Option<Colour> {
        let up = self.up();
        FERN.into_iter().find_map(|(foot, height, lean)| {
            let aside = (self.x - foot - lean * up / height).abs();
            let width = if up % 2 == 0 && up > 1 { ((height - up) / 2).min(2) } else { 0 };
            let light = 0.8 + 0.25 * aside as f32 + 0.03 * up as f32;
            (up < height && aside <= width).then(|| shaded(base, light))
        })
    }

    /// The first two stalks each carry a head.
    fn flower(self, block: Block) -> Option<Colour> {
        let head = |&(x, height, _): &Blade| petal(block, (self.x - x).abs(), self.up() - height);
        let stalk = || self.blade(&STALKS).map(|spot| spot.colour(hex(STALK)));
        STALKS[..2].iter().find_map(head).or_else(stalk)
    }
}

/// The colour of a flower's head at an offset from its centre, or none outside the head.
fn petal(block: Block, aside: i32, up: i32) -> Option<Colour> {
    let (middle, is_petal) = match block {
        Block::POPPY => (0x3a1c24, aside <= 2 && (-1..=2).contains(&up) && (aside < 2 || up == 0 || up == 1)),
        Block::DAISY => (
            0xf4c020,
            aside.max(up.abs()) <= 2 && (aside + up.abs() <= 2 || aside == up.abs()) && aside * up.abs() < 4,
        ),
        Block::CORNFLOWER => {
            (0x3a3ca8, aside <= 2 && (-1..=2).contains(&up) && aside <= up + 1 && (up < 2 || aside != 1))
        }
        _ => (0xe89820, aside <= 1 && up.abs() <= 1),
    };
    is_petal.then(|| {
        if (aside, up) == (0, 0) {
            hex(middle)
        } else {
            shaded(srgb(block.colour()), 0.95 + 0.14 * up as f32)
        }
    })
}
