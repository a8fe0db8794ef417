//! A chunk as rows of bits, with one mask for each [`MaskKind`]. Lighting and meshing use these to work on 32 cells at
//! a time.

use super::{Appearance, Block};
use crate::math::CHUNK_SIZE;

const SIZE: usize = CHUNK_SIZE as usize;

/// A bit for each cell of a chunk. It is indexed by y and then z, and the bits of a row run along x.
pub(crate) type BitRows = [[u32; SIZE]; SIZE];

/// What a mask selects. One block may be in several masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MaskKind {
    Opaque,
    /// Blocks that stop direct sunlight.
    Shade,
    /// Blocks that give light.
    Glowing,
    /// This and the next are cubes only.
    Leafy,
    Glassy,
    Liquid,
    Plant,
    /// Blocks that have parts and are not cubes. Those that are also shade are roofing.
    Shaped,
}

const KINDS: usize = 8;
static NONE: BitRows = [[0; SIZE]; SIZE];
static ALL: BitRows = [[u32::MAX; SIZE]; SIZE];

#[derive(Debug, Default)]
pub(crate) struct ChunkMasks {
    /// A byte for each kind of mask, which is 1 if the palette has a block of that kind.
    present: u64,
    /// The rows of each kind that is present. A chunk that is all one block has none.
    rows: [Option<Box<BitRows>>; KINDS],
    /// For each z, a bit for each x at which a block at any height stops direct sunlight.
    pub shadow: [u32; SIZE],
}

impl ChunkMasks {
    /// Makes the masks from a chunk's palette and packed indices.
    pub(super) fn new(palette: &[Block], bits: usize, words: &[u64]) -> Self {
        let kinds: Vec<u64> = palette.iter().map(|&block| kinds_of(block)).collect();
        let mut masks = Self { present: kinds.iter().fold(0, |all, kinds| all | kinds), ..Self::default() };
        let eighths = match bits {
            0 => Vec::new(),
            1 => eighths::<1>(&kinds, words),
            2 => eighths::<2>(&kinds, words),
            4 => eighths::<4>(&kinds, words),
            8 => eighths::<8>(&kinds, words),
            _ => eighths::<16>(&kinds, words),
        };
        for kind in (0..KINDS).filter(|kind| bits > 0 && masks.present >> (8 * kind) & 1 != 0) {
            let rows = masks.rows[kind].insert(Box::new(NONE));
            for (row, four) in rows.as_flattened_mut().iter_mut().zip(eighths.as_chunks::<4>().0) {
                *row = u32::from_le_bytes(four.map(|eighth| (eighth >> (8 * kind)) as u8));
            }
        }
        let shade = masks.rows(MaskKind::Shade);
        masks.shadow = std::array::from_fn(|z| shade.iter().fold(0, |shadow, layer| shadow | layer[z]));
        masks
    }

    /// Whether the chunk may have a block of a kind. It goes by the palette, so only false is certain.
    #[inline]
    pub fn has(&self, kind: MaskKind) -> bool {
        self.present & lane(kind) != 0
    }

    #[inline]
    pub fn rows(&self, kind: MaskKind) -> &BitRows {
        self.rows[kind as usize].as_deref().unwrap_or(if self.has(kind) { &ALL } else { &NONE })
    }

    pub(super) fn bytes(&self) -> usize {
        self.rows.iter().flatten().count() * size_of::<BitRows>()
    }
}

#[inline]
fn lane(kind: MaskKind) -> u64 {
    1 << (8 * kind as u32)
}

fn kinds_of(block: Block) -> u64 {
    let kinds: &[MaskKind] = match block.appearance() {
        Appearance::Invisible => &[],
        Appearance::Liquid => &[MaskKind::Liquid, MaskKind::Shade],
        Appearance::Plant => &[MaskKind::Plant],
        Appearance::Glassy if block.is_cube() => &[MaskKind::Glassy],
        Appearance::Glassy => &[MaskKind::Shaped],
        Appearance::Leafy if block.is_cube() => &[MaskKind::Leafy, MaskKind::Shade],
        _ if block.is_cube() => &[MaskKind::Opaque, MaskKind::Shade],
        _ if block.is_roofing() => &[MaskKind::Shaped, MaskKind::Shade],
        _ => &[MaskKind::Shaped],
    };
    let glowing = (block.glow() > 0).then_some(&MaskKind::Glowing);
    kinds.iter().chain(glowing).map(|&kind| lane(kind)).sum()
}

/// Returns a word for each run of eight cells. The word has a byte for each kind of mask, with a bit for each cell.
fn eighths<const BITS: usize>(kinds: &[u64], words: &[u64]) -> Vec<u64> {
    let of = |entry: usize| kinds.get(entry & ((1 << BITS) - 1)).copied().unwrap_or_default();
    let per_byte = (8 / BITS).max(1);
    let by_byte: [u64; 256] =
        std::array::from_fn(|byte| (0..per_byte).map(|cell| of(byte >> (BITS * cell)) << cell).sum());
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let eighth = |bytes: &[u8; BITS]| match BITS {
        16 => (0..)
            .zip(bytes.as_chunks().0)
            .map(|(cell, &entry)| of(u16::from_le_bytes(entry).into()) << cell)
            .sum::<u64>(),
        _ => (0..BITS).map(|byte| by_byte[usize::from(bytes[byte])] << (byte * per_byte)).sum(),
    };
    bytes.as_chunks::<BITS>().0.iter().map(eighth).collect()
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::math::{ChunkPos, Random};
    use crate::world::Chunk;

    #[test]
    fn the_masks_follow_the_blocks_at_every_width_of_palette() {
        let (mut random, mut chunk) = (Random::new(2), Chunk::filled(Block::WATER));
        let mut blocks = Block::all().chain((0..=255).map(|shade| Block::paint([shade, shade << 4, 0])));
        for added in [0, 1, 2, 9, 60, 240] {
            for block in blocks.by_ref().take(added) {
                (0..99)
                    .for_each(|_| chunk.set(IVec3::from([(); 3].map(|()| random.below(32) as i32)), block));
            }
            for at in ChunkPos(IVec3::ZERO).blocks().iter().map(|pos| pos.0) {
                for kind in [MaskKind::Opaque, MaskKind::Shade, MaskKind::Liquid, MaskKind::Shaped] {
                    let marked = chunk.masks().rows(kind)[at.y as usize][at.z as usize] >> at.x & 1 != 0;
                    assert_eq!(marked, kinds_of(chunk.get(at)) & lane(kind) != 0, "{kind:?} at {at}");
                }
            }
        }
    }
}
