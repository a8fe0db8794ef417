//! The textures of leaves, grasses and flowers, which have holes.

use super::blocks::{Pixel, SIZE};
use super::{Colour, hex, shaded, srgb};
use crate::math::Random;
use crate::world::Block;

const SIDE: i32 = SIZE as i32;
const STALK: u32 = 0x4e9234;

impl Pixel {
    /// Overlapping leaves, each lit from above. A hole keeps a dark colour, for when it is drawn from afar.
    pub(super) fn foliage(self, block: Block) -> Colour {
        let (base, needles) = (srgb(block.colour()), block == Block::PINE_NEEDLES);
        let mut random = Random::new(block.colour()[0].into());
        let mut colour = shaded(base, 0.5).with_w(0.0);
        for leaf in 0..if needles { 96 } else { 72 } {
            let (spot, light) = (
                random.below(SIDE as u32 * SIDE as u32) as i32,
                0.6 + 0.009 * leaf as f32 + random.between(0.0, 0.3),
            );
            let (x, y) = ((self.x - spot).rem_euclid(SIDE), (self.y - spot / SIDE).rem_euclid(SIDE));
            match (needles, if leaf % 2 == 0 { x } else { 2 - x }, y) {
                (true, 0, 0) | (false, 0 | 1, 0) => colour = shaded(base, 1.25 * light),
                (true, 1, 1 | 2) | (false, 0..=2, 1) => colour = shaded(base, light),
                (true, 2, 3) | (false, 1, 2) => colour = shaded(base, 0.75 * light),
                _ => {}
            }
        }
        colour
    }

    pub(super) fn plant(self, block: Block) -> Colour {
        let (base, up) = (srgb(block.colour()), SIDE - 1 - self.y);
        // Each blade has its foot, its height and how far its tip leans.
        let blade = |blades: &[(i32, i32, i32)]| {
            let mut blades = blades.iter().filter(|&&(foot, height, lean)| {
                up < height && self.x == foot + lean * up * up / (height * height - height)
            });
            blades.next().map(|&(foot, height, _)| (foot, height - 1 - up))
        };
        let grassy = |colour: Colour, (foot, to_tip): (i32, i32)| {
            shaded(colour, 0.62 + 0.16 * (foot % 3) as f32 + 0.75 / (1 + to_tip) as f32)
        };
        let drawn = match block {
            Block::TUFT => blade(&[
                (2, 5, -1),
                (4, 8, -2),
                (5, 4, 0),
                (6, 10, -1),
                (8, 7, 0),
                (9, 11, 2),
                (10, 4, 0),
                (11, 8, 2),
                (13, 5, 1),
            ])
            .map(|blade| grassy(base, blade)),
            Block::REEDS => blade(&[(3, 12, -1), (5, 8, -1), (7, 15, 0), (9, 9, 1), (11, 13, 1), (13, 6, 1)])
                .map(|blade| {
                    if blade.0 % 4 == 3 && (1..5).contains(&blade.1) {
                        hex(0x6e4426)
                    } else {
                        grassy(base, blade)
                    }
                }),
            Block::DRY_BUSH => {
                blade(&[(7, 12, -1), (7, 9, -4), (6, 5, -4), (8, 10, 3), (8, 6, 5), (9, 3, 2)])
                    .map(|blade| grassy(base, blade))
            }
            Block::FERN => {
                [(8, 13, 0), (6, 9, -4), (9, 9, 4)].into_iter().find_map(|(foot, height, lean)| {
                    let (aside, width) = (
                        (self.x - foot - lean * up / height).abs(),
                        if up % 2 == 0 && up > 1 { ((height - up) / 2).min(2) } else { 0 },
                    );
                    (up < height && aside <= width)
                        .then(|| shaded(base, 0.8 + 0.25 * aside as f32 + 0.03 * up as f32))
                })
            }
            _ => {
                let flowers = [(5, 10), (11, 7)];
                let head =
                    flowers.into_iter().find_map(|(x, height)| petal(block, (self.x - x).abs(), up - height));
                head.or_else(|| {
                    blade(&[(5, 10, 0), (11, 7, 0), (6, 5, 2), (4, 4, -2), (12, 4, 1)])
                        .map(|blade| grassy(hex(STALK), blade))
                })
            }
        };
        drawn.unwrap_or(base.with_w(0.0))
    }
}

/// The head of a flower, so far aside from its middle and above it.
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
