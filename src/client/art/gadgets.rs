//! The textures of the blocks that act. A top texture points up the picture, and the shader turns it to the block's
//! facing.

use glam::Vec2;

use super::blocks::{Texel, TextureFace};
use super::{Colour, hex, shaded, srgb};
use crate::world::Block;

const STEEL: u32 = 0x9aa2b0;
const DARK: u32 = 0x2a2d38;
const WATER: u32 = 0xa8e0fa;
/// Half the width of each row of a drop, in texels.
const DROP: [i32; 9] = [1, 1, 2, 2, 3, 3, 3, 3, 2];

impl Texel {
    pub(super) fn gadget(self, block: Block, face: TextureFace) -> Colour {
        let (Self { x, y }, base) = (self, srgb(block.colour()));
        let offset = Vec2::new(x as f32 - 7.5, y as f32 - 7.5);
        let aside = (2 * x - 15).abs() / 2;
        let (radius, grain) = (offset.length(), 0.94 + 0.12 * self.patch(40, 2, 2));
        let bevel = if x + y < 15 { 1.3 } else { 0.6 };
        let casing = |colour: Colour| shaded(colour, if self.inset() > 0 { grain } else { bevel });
        match (block, face) {
            (Block::RAMP, TextureFace::Top) => {
                shaded(base, if y % 4 == 3 { 0.62 } else { 1.0 + 0.16 * self.patch(41, 8, 1) })
            }
            (Block::RAMP, _) => {
                shaded(base, if y % 4 == 3 { 0.5 } else { 0.74 + 0.16 * self.patch(41, 8, 1) })
            }
            (Block::ICE, _) if matches!((x + y, x), (9, 2..=7) | (11, 6..=8) | (22, 9..=13)) => hex(0xeaf8ff),
            (Block::ICE, _) => shaded(base, 0.92 + 0.16 * self.patch(42, 8, 4)),
            (Block::BOUNCE_PAD, TextureFace::Top) if matches!(radius as i32, 0 | 1 | 4) => hex(0xfff0f4),
            (Block::BOUNCE_PAD, TextureFace::Top) => casing(base),
            (Block::BOUNCE_PAD, TextureFace::Side) if y < 4 => casing(base),
            (Block::BOUNCE_PAD, TextureFace::Side) if y < 13 => {
                hex(if (2..7).contains(&(x % 8)) && (y + x % 8 / 4) % 3 == 0 { STEEL } else { DARK })
            }
            (Block::CONVEYOR, TextureFace::Top) if aside < 5 && (y - aside).rem_euclid(8) < 2 => {
                hex(0xf4c430)
            }
            (Block::CONVEYOR, TextureFace::Top) => {
                shaded(base, if aside == 7 { 0.6 } else { 1.0 - 0.15 * (y % 2) as f32 })
            }
            (Block::CONVEYOR, TextureFace::Side) if y < 2 => base,
            (Block::CONVEYOR, TextureFace::Side) if y < 9 => {
                hex(if (0.9..3.0).contains(&Vec2::new((x % 8) as f32 - 3.5, y as f32 - 5.0).length()) {
                    STEEL
                } else {
                    DARK
                })
            }
            (Block::FAN, TextureFace::Top) if radius < 1.6 => hex(0xf4c430),
            (Block::FAN, TextureFace::Top) if radius < 6.8 => {
                hex(if (3.0 * offset.to_angle() + 0.4 * radius).sin() > 0.1 { 0xe4ecf4 } else { DARK })
            }
            (Block::FAN, TextureFace::Side) if self.inset() > 2 && y % 3 == 1 => hex(DARK),
            (Block::DISPENSER, TextureFace::Bottom) if radius < 5.5 => hex(DARK),
            (Block::DISPENSER, TextureFace::Side) if y > 12 && aside < 3 => hex(DARK),
            (Block::DISPENSER, TextureFace::Side) if (2..11).contains(&y) && aside < 6 => {
                // The side has a window onto a heap of sweets.
                let sweets = [0xdc143c, 0xffb200, 0xba55d3, 0xadff2f];
                let is_sweet = y > 4 && (x + y / 3) % 3 != 0 && y % 3 != 1;
                hex(if is_sweet {
                    sweets[((x + y / 3) / 3 + (y - 2) / 3 * 3) as usize % 4]
                } else {
                    0xc8e8f6
                })
            }
            // A spout's top texture is its mouth, and its side has a drop and the collar of that mouth.
            (Block::SPOUT, TextureFace::Top) if radius < 3.6 => hex(if radius < 2.4 { WATER } else { DARK }),
            (Block::SPOUT, TextureFace::Top) if radius < 5.8 => shaded(hex(STEEL), bevel.max(0.8)),
            (Block::SPOUT, TextureFace::Side) if y > 11 => {
                shaded(hex(STEEL), if y == 12 { 0.5 } else { grain })
            }
            (Block::SPOUT, TextureFace::Side) if (2..11).contains(&y) && aside < DROP[y as usize - 2] => {
                hex(if (x, y / 2) == (6, 3) { 0xffffff } else { WATER })
            }
            (Block::DRAIN, _) if self.inset() > 1 && x % 3 != 0 && !(7..9).contains(&y) => {
                hex(if y == 2 || y == 9 { 0x0c0e14 } else { 0x16202e })
            }
            (Block::DRAIN, _) if self.inset() > 1 => shaded(hex(STEEL), grain),
            (Block::FAN | Block::DISPENSER | Block::SPOUT | Block::DRAIN, _) => casing(base),
            (Block::START_LINE, _) => {
                if (x + y) / 4 % 2 == 0 {
                    base
                } else {
                    hex(0xf4f8f0)
                }
            }
            (Block::FINISH_LINE, _) => hex(if (x / 4 + y / 4) % 2 == 0 { 0xf4f4f0 } else { 0x22222a }),
            _ => casing(hex(STEEL)),
        }
    }
}
