//! The textures of ladders, torches, lanterns and switches. Their parts give them their form, so these are only their
//! materials.

use super::blocks::{Texel, TextureFace};
use super::{Colour, shaded, srgb};
use crate::world::Block;

impl Texel {
    /// A torch's top texture is the flame of every torch and lantern, and a lantern's is the iron of every fitting.
    pub(super) fn fitting(self, block: Block, face: TextureFace) -> Colour {
        match (block, face) {
            (Block::TORCH, TextureFace::Top) => {
                self.tones(50, 1, 2, [0xff8c1c, 0xffb030, 0xffd050, 0xfff0a0])
            }
            (Block::TORCH, _) => self.tones(51, 1, 4, [0x654828, 0x785632, 0x87643c, 0x967248]),
            (Block::LANTERN, _) => self.tones(52, 2, 1, [0x2c2e36, 0x353842, 0x3e424c, 0x4a4e5a]),
            _ if block.is_switch() => self.tones(55, 2, 1, [0xa4aab8, 0xaeb4c0, 0xb8bec9, 0xc4c9d3]),
            _ => {
                // The rails of a ladder are darker than its rungs, and their grain runs the other way.
                let is_rung = (4..12).contains(&self.x) && face == TextureFace::Side;
                let light = if is_rung {
                    1.0 + 0.3 * self.patch(53, 4, 1)
                } else {
                    0.7 + 0.25 * self.patch(54, 1, 4)
                };
                shaded(srgb(block.colour()), light)
            }
        }
    }
}
