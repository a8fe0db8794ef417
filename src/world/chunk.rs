//! A cube of 32³ blocks, stored as a palette and a packed index into it for each block.

use std::array::from_fn;
use std::sync::OnceLock;

use glam::IVec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Block, ChunkMasks, SignalCache};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

const SIZE: usize = CHUNK_SIZE as usize;
const VOLUME: usize = SIZE * SIZE * SIZE;

/// The blocks of one chunk.
#[derive(Debug)]
pub(crate) struct Chunk {
    /// The palette is never empty. It may keep entries that no block uses any more.
    palette: Vec<Block>,
    /// The number of bits in each index. It is 0 while the palette has one entry, and otherwise a power of two, so that
    /// no index straddles two words.
    bits: usize,
    words: Box<[u64]>,
    masks: OnceLock<ChunkMasks>,
    signal_cache: SignalCache,
    /// Whether the palette has water or a block that acts.
    is_lively: bool,
}

/// A compressed chunk. It takes a few dozen bytes for a plain chunk, and a few thousand for rough ground.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct CompressedChunk {
    palette: Box<[Block]>,
    bits: usize,
    /// The chunk's words, in LZ4.
    words: Box<[u8]>,
}

impl CompressedChunk {
    pub fn decompressed(&self) -> Chunk {
        let mut chunk = Chunk::blank(self.palette.to_vec(), self.bits);
        lz4_flex::decompress_into(&self.words, bytemuck::cast_slice_mut(&mut chunk.words))
            .expect("the words were compressed by this program");
        chunk
    }

    /// The memory that it holds on the heap, in bytes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.palette) + self.words.len()
    }
}

/// A copy is made in order to be changed, so it starts without masks or a cache.
impl Clone for Chunk {
    fn clone(&self) -> Self {
        Self {
            palette: self.palette.clone(),
            bits: self.bits,
            words: self.words.clone(),
            masks: OnceLock::new(),
            signal_cache: SignalCache::default(),
            is_lively: self.is_lively,
        }
    }
}

impl Chunk {
    pub fn filled(block: Block) -> Self {
        Self::blank(vec![block], 0)
    }

    /// Packs a chunk from all its blocks, given in the order of [`Self::blocks`].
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

    /// The bit masks of its cells. They are worked out when they are first asked for.
    #[inline]
    pub fn masks(&self) -> &ChunkMasks {
        self.masks.get_or_init(|| self.fresh_masks())
    }

    pub fn fresh_masks(&self) -> ChunkMasks {
        ChunkMasks::new(&self.palette, self.bits, &self.words)
    }

    pub(super) fn signal_cache(&self) -> &SignalCache {
        &self.signal_cache
    }

    pub(super) fn palette(&self) -> impl Iterator<Item = Block> {
        self.palette.iter().copied()
    }

    /// A copy in which each block is replaced by another of the same kind.
    pub(super) fn with_palette(&self, replace: impl Fn(Block) -> Block) -> Self {
        Self { palette: self.palette().map(replace).collect(), ..self.clone() }
    }

    /// Whether it may have water or a block that acts. It goes by the palette, so only false is certain.
    #[inline]
    pub fn is_lively(&self) -> bool {
        self.is_lively
    }

    /// The one block that fills the chunk, if its palette has only one.
    #[inline]
    pub fn uniform(&self) -> Option<Block> {
        (self.bits == 0).then(|| self.palette[0])
    }

    #[inline]
    pub fn get(&self, local: IVec3) -> Block {
        self.palette[self.entry(Self::index(local))]
    }

    /// Whether any block may pass a test. It goes by the palette, so only false is certain.
    pub fn may_hold(&self, test: impl Fn(Block) -> bool) -> bool {
        self.palette.iter().copied().any(test)
    }

    /// Each block other than air in a box. The box is in world coordinates, and must lie within this chunk.
    pub fn blocks_in(&self, part: BlockBox) -> impl Iterator<Item = (BlockPos, Block)> {
        part.iter().map(|pos| (pos, self.get(pos.local()))).filter(|&(_, block)| block != Block::AIR)
    }

    /// Whether any block between two corners passes a test. The corners are included, and are local to the chunk.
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

    /// Makes the tests that go by the palette allow for a block, without setting any cell to it.
    pub(super) fn add_to_palette(&mut self, block: Block) {
        self.entry_for(block);
    }

    /// Fills a box, and says whether anything changed. The box is in world coordinates, and must lie within this chunk.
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

    /// Returns a palette with no unused entries, and each block's index in it, in the order of [`Self::blocks`].
    pub fn entries(&self) -> (Vec<Block>, Vec<u16>) {
        let mut palette = Vec::new();
        let mut places = vec![u16::MAX; self.palette.len()];
        let per_word = 64 / self.bits.max(1);
        // A word that repeats the one before it has no new entries.
        let fresh =
            (0..self.words.len()).filter(|&word| word == 0 || self.words[word] != self.words[word - 1]);
        for entry in
            fresh.flat_map(|word| word * per_word..(word + 1) * per_word).map(|cell| self.entry(cell))
        {
            if places[entry] == u16::MAX {
                places[entry] = palette.len() as u16;
                palette.push(self.palette[entry]);
            }
        }
        (palette, self.unpacked(&places))
    }

    /// Reverses [`Self::entries`]. It returns none unless there is a valid entry for each block.
    pub fn from_entries(palette: Vec<Block>, entries: &[u16]) -> Option<Self> {
        let is_valid = entries.len() == VOLUME
            && palette.len() <= 1 << u16::BITS
            && entries.iter().all(|&entry| usize::from(entry) < palette.len());
        is_valid.then(|| Self::packed(palette, entries))
    }

    /// Whether any of its blocks stands in for one that could not be read.
    pub fn is_damaged(&self) -> bool {
        self.find(Block::DAMAGED).next().is_some()
    }

    pub fn compressed(&self) -> CompressedChunk {
        // The result is copied, because the compressor's buffer is as large as its input, and shrinking that in place
        // would fragment the heap.
        let words = lz4_flex::compress(bytemuck::cast_slice(&self.words)).as_slice().into();
        CompressedChunk { palette: self.palette.as_slice().into(), bits: self.bits, words }
    }

    /// A hash of its blocks and its position. World files hold a sum of these, so the function must not change.
    pub fn digest(&self, pos: ChunkPos) -> u64 {
        let (lows, highs): (Vec<u16>, Vec<u16>) =
            self.palette.iter().map(|block| block.digest_words().into()).unzip();
        let hash = |words: &[u16], seed: u64| xxh3_64_with_seed(bytemuck::cast_slice(words), seed);
        let digest = hash(&self.unpacked(&lows), xxh3_64(bytemuck::bytes_of(&pos.0)));

        // The high words count only if a block has one. The palette may have others that no block uses any more.
        let is_used = |words: &Vec<u16>| words.iter().any(|&word| word != 0);
        let highs = Some(highs).filter(is_used).map(|highs| self.unpacked(&highs)).filter(is_used);
        highs.map_or(digest, |highs| hash(&highs, digest))
    }

    /// Each block of a kind, with its position within the chunk.
    pub fn find(&self, kind: Block) -> impl Iterator<Item = (IVec3, Block)> {
        let cells = if self.may_hold(|block| block.kind() == kind) { VOLUME } else { 0 };
        let blocks = (0..).zip(self.blocks().take(cells)).filter(move |(_, block)| block.kind() == kind);
        blocks.map(|(index, block)| {
            (IVec3::new(index, index / CHUNK_SIZE.pow(2), index / CHUNK_SIZE) % CHUNK_SIZE, block)
        })
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.palette)
            + size_of_val(&*self.words)
            + self.masks.get().map_or(0, ChunkMasks::bytes)
    }

    /// Every block, in the order of [`BlockBox::iter`].
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        (0..VOLUME).map(|index| self.palette[self.entry(index)])
    }

    /// Maps every block to a number, given the number for each entry of the palette.
    fn unpacked(&self, numbers: &[u16]) -> Vec<u16> {
        match self.bits {
            0 => vec![numbers[0]; VOLUME],
            1 => self.unpacked_by_bytes::<8>(numbers),
            2 => self.unpacked_by_bytes::<4>(numbers),
            4 => self.unpacked_by_bytes::<2>(numbers),
            8 => self.unpacked_by_bytes::<1>(numbers),
            _ => (0..VOLUME).map(|index| numbers[self.entry(index)]).collect(),
        }
    }

    /// Does the same where each byte holds `N` blocks, by looking up a whole byte at a time.
    fn unpacked_by_bytes<const N: usize>(&self, numbers: &[u16]) -> Vec<u16> {
        let number = |entry: usize| numbers.get(entry % (1 << (8 / N))).copied().unwrap_or_default();
        let table: [[u16; N]; 256] = from_fn(|byte| from_fn(|cell| number(byte >> (8 / N * cell))));
        let words = self.words.iter().map(|word| word.to_le_bytes().map(|byte| table[usize::from(byte)]));
        words.collect::<Vec<[[u16; N]; 8]>>().into_flattened().into_flattened()
    }

    /// A chunk in which every block is the palette's first entry.
    fn blank(palette: Vec<Block>, bits: usize) -> Self {
        let is_lively = palette.iter().any(|block| block.is_lively());
        Self {
            palette,
            bits,
            words: vec![0; (VOLUME * bits / 64).max(1)].into(),
            masks: OnceLock::new(),
            signal_cache: SignalCache::default(),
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
            assert_eq!(chunk.compressed().decompressed(), chunk);
            let (palette, entries) = chunk.entries();
            assert_eq!(Chunk::from_entries(palette, &entries).as_ref(), Some(&chunk));
        }
    }

    #[test]
    fn a_digest_is_the_hash_of_every_block_in_order() {
        let mut random = Random::new(1);
        let mut chunk = Chunk::filled(Block::DIRT);
        let pos = ChunkPos(IVec3::X);
        for block in Block::all().take(20) {
            let indices: Vec<u16> = chunk.blocks().map(Block::index).collect();
            let seed = xxh3_64(bytemuck::bytes_of(&pos.0));
            assert_eq!(chunk.digest(pos), xxh3_64_with_seed(bytemuck::cast_slice(&indices), seed));
            let [a, b] = [(); 2].map(|()| BlockPos([(); 3].map(|()| random.below(32) as i32).into()));
            chunk.fill(BlockBox::new(a, b), block);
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
