//! A chunk as rows of bits, one set for each sort of block. Light and meshing work on these, 32 cells at a time.

use super::{Block, Finish};
use crate::math::CHUNK_SIZE;

const SIZE: usize = CHUNK_SIZE as usize;

/// For each y and z, a bit for each x.
pub(crate) type Rows = [[u32; SIZE]; SIZE];

/// A block may be of several sorts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Opaque,
    /// Whatever breaks the sun's beam.
    Shade,
    Bright,
    Dim,
    Leafy,
    Glassy,
    Liquid,
    /// Not a cube, and so drawn cell by cell.
    Shaped,
}

const SORTS: usize = 8;
static NONE: Rows = [[0; SIZE]; SIZE];
static ALL: Rows = [[u32::MAX; SIZE]; SIZE];

#[derive(Debug, Default)]
pub(crate) struct Masks {
    /// A byte for each sort, which is 1 if the palette has a block of it.
    present: u64,
    /// For each sort that is present, unless the chunk is all one block.
    rows: [Option<Box<Rows>>; SORTS],
    /// For each z, a bit for each x that has shade at any height.
    pub shadow: [u32; SIZE],
}

impl Masks {
    /// From a chunk's packed entries.
    pub(super) fn new(palette: &[Block], bits: usize, words: &[u64]) -> Self {
        let sorts: Vec<u64> = palette.iter().map(|&block| sorts_of(block)).collect();
        let mut masks = Self { present: sorts.iter().fold(0, |all, sorts| all | sorts), ..Self::default() };
        let eighths = match bits {
            0 => Vec::new(),
            1 => eighths::<1>(&sorts, words),
            2 => eighths::<2>(&sorts, words),
            4 => eighths::<4>(&sorts, words),
            8 => eighths::<8>(&sorts, words),
            _ => eighths::<16>(&sorts, words),
        };
        for sort in (0..SORTS).filter(|sort| bits > 0 && masks.present >> (8 * sort) & 1 != 0) {
            let rows = masks.rows[sort].insert(Box::new(NONE));
            for (row, four) in rows.as_flattened_mut().iter_mut().zip(eighths.as_chunks::<4>().0) {
                *row = u32::from_le_bytes(four.map(|eighth| (eighth >> (8 * sort)) as u8));
            }
        }
        let shade = masks.rows(Sort::Shade);
        masks.shadow = std::array::from_fn(|z| shade.iter().fold(0, |shadow, layer| shadow | layer[z]));
        masks
    }

    /// False only if there is none of it.
    #[inline]
    pub fn has(&self, sort: Sort) -> bool {
        self.present & lane(sort) != 0
    }

    #[inline]
    pub fn rows(&self, sort: Sort) -> &Rows {
        self.rows[sort as usize].as_deref().unwrap_or(if self.has(sort) { &ALL } else { &NONE })
    }

    pub(super) fn bytes(&self) -> usize {
        self.rows.iter().flatten().count() * size_of::<Rows>()
    }
}

#[inline]
fn lane(sort: Sort) -> u64 {
    1 << (8 * sort as u32)
}

fn sorts_of(block: Block) -> u64 {
    let sorts: &[Sort] = match block.finish() {
        Finish::Invisible => &[],
        Finish::Opaque => &[Sort::Opaque, Sort::Shade],
        Finish::Bright => &[Sort::Opaque, Sort::Shade, Sort::Bright],
        Finish::Dim => &[Sort::Opaque, Sort::Shade, Sort::Dim],
        Finish::Leafy => &[Sort::Leafy, Sort::Shade],
        Finish::Liquid => &[Sort::Liquid, Sort::Shade],
        Finish::Glassy => &[Sort::Glassy],
        Finish::Sloped => &[Sort::Shaped, Sort::Shade],
        Finish::Plant => &[Sort::Shaped],
    };
    sorts.iter().map(|&sort| lane(sort)).sum()
}

/// For each eight cells in a row, a byte for each sort with a bit for each cell.
fn eighths<const BITS: usize>(sorts: &[u64], words: &[u64]) -> Vec<u64> {
    let of = |entry: usize| sorts.get(entry & ((1 << BITS) - 1)).copied().unwrap_or_default();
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
                for sort in [Sort::Opaque, Sort::Shade, Sort::Liquid, Sort::Shaped] {
                    let marked = chunk.masks().rows(sort)[at.y as usize][at.z as usize] >> at.x & 1 != 0;
                    assert_eq!(marked, sorts_of(chunk.get(at)) & lane(sort) != 0, "{sort:?} at {at}");
                }
            }
        }
    }
}
