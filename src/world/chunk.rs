//! A cube of blocks, stored as a palette and as few bits a block as the palette needs.

use std::sync::OnceLock;

use glam::IVec3;

use super::{Block, Masks};
use crate::math::{BlockBox, CHUNK_SIZE};

const SIZE: usize = CHUNK_SIZE as usize;
const VOLUME: usize = SIZE * SIZE * SIZE;

/// The blocks of one chunk.
#[derive(Debug)]
pub(crate) struct Chunk {
    /// Never empty. It may keep entries that no block uses any more.
    palette: Vec<Block>,
    /// Bits a block: 0 while the palette has one entry, else a power of two, so none straddles a word.
    bits: usize,
    words: Box<[u64]>,
    masks: OnceLock<Masks>,
    /// Whether the palette has water or a block that acts.
    is_lively: bool,
}

/// A copy is made in order to be changed, so it starts without masks.
impl Clone for Chunk {
    fn clone(&self) -> Self {
        Self {
            palette: self.palette.clone(),
            bits: self.bits,
            words: self.words.clone(),
            masks: OnceLock::new(),
            is_lively: self.is_lively,
        }
    }
}

impl Chunk {
    pub fn filled(block: Block) -> Self {
        Self::blank(vec![block], 0)
    }

    /// From every block, in the order of [`Self::blocks`].
    pub fn of(blocks: &[Block; VOLUME]) -> Self {
        let (mut palette, mut entries) = (Vec::new(), Vec::with_capacity(VOLUME));
        for run in blocks.chunk_by(Block::eq) {
            let entry = palette.iter().position(|&known| known == run[0]).unwrap_or_else(|| {
                palette.push(run[0]);
                palette.len() - 1
            });
            entries.resize(entries.len() + run.len(), entry as u16);
        }
        Self::packed(palette, &entries)
    }

    /// Which cells hold each sort of block. It is worked out when first asked for.
    #[inline]
    pub fn masks(&self) -> &Masks {
        self.masks.get_or_init(|| self.fresh_masks())
    }

    pub fn fresh_masks(&self) -> Masks {
        Masks::new(&self.palette, self.bits, &self.words)
    }

    /// False only if it has no water and no block that acts.
    #[inline]
    pub fn is_lively(&self) -> bool {
        self.is_lively
    }

    /// The one block that fills the chunk, if that is known without a look at each.
    #[inline]
    pub fn uniform(&self) -> Option<Block> {
        (self.bits == 0).then(|| self.palette[0])
    }

    #[inline]
    pub fn get(&self, local: IVec3) -> Block {
        self.palette[self.entry(Self::index(local))]
    }

    /// Whether any block passes a test, from one corner to another, both included.
    #[inline]
    pub fn any(&self, min: IVec3, max: IVec3, test: impl Fn(Block) -> bool) -> bool {
        let width = (max.x - min.x + 1) as usize;
        for y in min.y..max.y + 1 {
            for z in min.z..max.z + 1 {
                let start = Self::index(IVec3::new(min.x, y, z));
                if (start..start + width).any(|index| test(self.palette[self.entry(index)])) {
                    return true;
                }
            }
        }
        false
    }

    pub fn set(&mut self, local: IVec3, block: Block) {
        let entry = self.entry_for(block);
        self.set_entry(Self::index(local), entry);
    }

    /// Fills a box, given in world coordinates, that lies within this chunk. Says whether anything changed.
    pub fn fill(&mut self, part: BlockBox, block: Block) -> bool {
        if self.uniform() == Some(block) || part.iter().all(|pos| self.get(pos.local()) == block) {
            return false;
        }
        if part.volume() == VOLUME as u64 {
            *self = Self::filled(block);
        } else {
            let entry = self.entry_for(block);
            part.iter().for_each(|pos| self.set_entry(Self::index(pos.local()), entry));
        }
        true
    }

    /// The blocks that it uses, and the place among them of each in the order of [`Self::blocks`].
    pub fn entries(&self) -> (Vec<Block>, Vec<u16>) {
        let (mut palette, mut places) = (Vec::new(), vec![u16::MAX; self.palette.len()]);
        let renumber = |index: usize| {
            let entry = self.entry(index);
            if places[entry] == u16::MAX {
                places[entry] = palette.len() as u16;
                palette.push(self.palette[entry]);
            }
            places[entry]
        };
        let entries = (0..VOLUME).map(renumber).collect();
        (palette, entries)
    }

    /// The reverse of [`Self::entries`]; none unless there is a valid entry for each block.
    pub fn from_entries(palette: Vec<Block>, entries: &[u16]) -> Option<Self> {
        let is_valid = entries.len() == VOLUME
            && palette.len() <= 1 << u16::BITS
            && entries.iter().all(|&entry| usize::from(entry) < palette.len());
        is_valid.then(|| Self::packed(palette, entries))
    }

    /// Whether any of it stands in for blocks that could not be read.
    pub fn is_damaged(&self) -> bool {
        self.find(Block::DAMAGED).next().is_some()
    }

    /// Each block of a kind, and its place in the chunk.
    pub fn find(&self, kind: Block) -> impl Iterator<Item = (IVec3, Block)> {
        let cells = if self.palette.iter().any(|block| block.kind() == kind) { VOLUME } else { 0 };
        let blocks = (0..).zip(self.blocks().take(cells)).filter(move |(_, block)| block.kind() == kind);
        blocks.map(|(index, block)| {
            (IVec3::new(index, index / CHUNK_SIZE.pow(2), index / CHUNK_SIZE) % CHUNK_SIZE, block)
        })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.palette)
            + size_of_val(&*self.words)
            + self.masks.get().map_or(0, Masks::bytes)
    }

    /// Every block, in the order of [`BlockBox::iter`].
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        (0..VOLUME).map(|index| self.palette[self.entry(index)])
    }

    /// All of it is the palette's first entry.
    fn blank(palette: Vec<Block>, bits: usize) -> Self {
        let is_lively = palette.iter().any(|block| block.is_lively());
        Self {
            palette,
            bits,
            words: vec![0; (VOLUME * bits / 64).max(1)].into(),
            masks: OnceLock::new(),
            is_lively,
        }
    }

    fn packed(palette: Vec<Block>, entries: &[u16]) -> Self {
        let bits = [0, 1, 2, 4, 8].into_iter().find(|bits| palette.len() <= 1 << bits).unwrap_or(16);
        let mut chunk = Self::blank(palette, bits);
        for (word, entries) in chunk.words.iter_mut().zip(entries.chunks(64 / bits.max(1))) {
            *word = entries.iter().rev().fold(0, |word, &entry| word << bits | u64::from(entry));
        }
        chunk
    }

    #[inline]
    fn index(local: IVec3) -> usize {
        (local.y as usize * SIZE + local.z as usize) * SIZE + local.x as usize
    }

    #[inline]
    fn entry(&self, index: usize) -> usize {
        let bit = index * self.bits;
        (self.words[bit / 64] >> (bit % 64)) as usize & ((1 << self.bits) - 1)
    }

    #[inline]
    fn set_entry(&mut self, index: usize, entry: usize) {
        let change = (self.entry(index) ^ entry) as u64;
        let bit = index * self.bits;
        self.words[bit / 64] ^= change << (bit % 64);
    }

    fn entry_for(&mut self, block: Block) -> usize {
        self.masks.take();
        self.palette.iter().position(|&known| known == block).unwrap_or_else(|| {
            if self.palette.len() == 1 << self.bits {
                self.widen();
            }
            self.palette.push(block);
            self.is_lively |= block.is_lively();
            self.palette.len() - 1
        })
    }

    fn widen(&mut self) {
        let bits = (self.bits * 2).max(1);
        let mut wider = Self::blank(self.palette.clone(), bits);
        if self.bits > 0 {
            (0..VOLUME).for_each(|index| wider.set_entry(index, self.entry(index)));
        }
        *self = wider;
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        match (self.uniform(), other.uniform()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.blocks().eq(other.blocks()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn a_chunk_reads_like_a_plain_array_while_its_palette_grows() {
        let mut random = Random::new(1);
        let mut chunk = Chunk::filled(Block::AIR);
        let mut plain = vec![Block::AIR; VOLUME];
        for block in Block::all() {
            for _ in 0..2000 {
                let local = IVec3::from([(); 3].map(|()| random.below(32) as i32));
                chunk.set(local, block);
                plain[Chunk::index(local)] = block;
            }
            assert!(chunk.blocks().eq(plain.iter().copied()), "after adding {block:?}");
        }
    }

    #[test]
    fn a_chunk_spends_only_the_bits_its_palette_needs() {
        let mut chunk = Chunk::filled(Block::AIR);
        let bytes: Vec<usize> = (Block::all().take(5))
            .map(|block| {
                chunk.set(IVec3::ZERO, block);
                size_of_val(&*chunk.words)
            })
            .collect();
        assert_eq!(bytes, [8, 4096, 8192, 8192, 16384]);
    }
}
