//! Encodes a chunk as a world file holds it: a palette of the file's own block numbers, and an index into it for each
//! block.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::StorageFault;
use super::zlib::{deflated, inflated};
use crate::task::locked;
use crate::world::{Block, Chunk};

/// No chunk unpacks to more bytes than this.
const LARGEST: u64 = 1 << 18;
/// A palette entry is a block's number and a detail. A detail with this flag holds a colour's three hex digits.
const COLOURED: u16 = 0x1000;
const DIGIT_SHIFTS: [u16; 3] = [8, 4, 0];

/// A file's numbering of the blocks that it has held, without their colours. The file lists them as text, so a later
/// version can add kinds, shapes and settings, and this one can tell that it has.
#[derive(Default)]
pub struct BlockNumbers(Mutex<Numbering>);

#[derive(Default)]
struct Numbering {
    blocks: Vec<Block>,
    numbers: FxHashMap<Block, u16>,
}

impl Numbering {
    /// A block that has no number yet is given the next one.
    fn number(&mut self, block: Block) -> u16 {
        *self.numbers.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            u16::try_from(self.blocks.len() - 1).expect("there are fewer than 65,536 blocks without a colour")
        })
    }

    fn entry(&mut self, block: Block) -> [u16; 2] {
        let Some(tint) = block.tint() else { return [self.number(block), 0] };
        let digits = tint.into_iter().fold(0, |digits, channel| digits << 4 | u16::from(channel / 17));
        [self.number(without_colour(block)), COLOURED | digits]
    }

    fn block(&self, [number, detail]: [u16; 2]) -> Option<Block> {
        let block = *self.blocks.get(usize::from(number))?;
        let colour = |digits: u16| DIGIT_SHIFTS.map(|shift| (digits >> shift & 15) as u8 * 17);
        match detail {
            0 => Some(block),
            COLOURED.. => block.tinted(colour(detail)).filter(|_| detail < 2 * COLOURED),
            // Format 1 numbered only the kinds, and kept the rest here. Its chunks are never rewritten for that.
            _ if block == Block::PAINT => Some(Block::paint(colour(!detail))),
            _ => block.with_state(detail),
        }
    }
}

impl BlockNumbers {
    /// Takes the names that a file lists, in the order of their numbers.
    pub fn new(names: Vec<String>) -> Result<Self, StorageFault> {
        let mut numbering = Numbering::default();
        for (number, name) in names.into_iter().enumerate() {
            let block = Block::try_from(name).map_err(|_| StorageFault::Newer)?;
            if block != without_colour(block) || usize::from(numbering.number(block)) != number {
                return Err(StorageFault::Damaged("its list of blocks cannot be read".to_owned()));
            }
        }
        Ok(Self(Mutex::new(numbering)))
    }

    /// The names of the blocks from a number on.
    pub fn names_from(&self, first: usize) -> Vec<String> {
        locked(&self.0).blocks.iter().skip(first).map(Block::to_string).collect()
    }

    /// Encodes a chunk, and numbers those of its blocks that are new to the file.
    pub fn encode(&self, chunk: &Chunk) -> Vec<u8> {
        let (palette, entries) = chunk.entries();
        let mut words = vec![palette.len() as u16];
        {
            let mut numbering = locked(&self.0);
            words.extend(palette.into_iter().flat_map(|block| numbering.entry(block)));
        }
        words.extend(entries);
        deflated(words.into_iter().map(u16::to_le_bytes).collect::<Vec<[u8; 2]>>().as_flattened())
    }

    pub fn decode(&self, blob: &[u8]) -> Option<Chunk> {
        let (palette, entries) = self.read(blob, LARGEST)?;
        Chunk::from_entries(palette, &entries)
    }

    /// Reads a chunk's palette. Only the start of the blob is unpacked, unless the palette is very long.
    pub fn palette(&self, blob: &[u8]) -> Option<Vec<Block>> {
        [1 << 10, LARGEST].into_iter().find_map(|bytes| self.read(blob, bytes)).map(|(palette, _)| palette)
    }

    /// Unpacks the first `bytes` of a blob, and returns the palette and as many entries as those hold.
    fn read(&self, blob: &[u8], bytes: u64) -> Option<(Vec<Block>, Vec<u16>)> {
        let words: Vec<u16> =
            inflated(blob, bytes)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let (&count, rest) = words.split_first()?;
        let (palette, entries) = rest.split_at_checked(2 * usize::from(count))?;
        let (entries, numbering) = (entries.to_vec(), locked(&self.0));
        let palette = palette.as_chunks().0.iter().map(|&entry| numbering.block(entry));
        Some((palette.collect::<Option<_>>()?, entries))
    }
}

fn without_colour(block: Block) -> Block {
    block.made_of(block.kind()).expect("a kind takes the same shapes in any colour")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_comes_back_through_the_names_that_a_file_lists() {
        let colours = [[255; 3], [0; 3], [255, 136, 0]];
        let tinted = Block::kinds().flat_map(|kind| colours.map(|colour| kind.tinted(colour))).flatten();
        let blocks: Vec<Block> = Block::kinds().chain(tinted).flat_map(Block::variants).collect();
        let written = BlockNumbers::default();
        let entries: Vec<[u16; 2]> = blocks.iter().map(|&block| locked(&written.0).entry(block)).collect();

        let read = BlockNumbers::new(written.names_from(0)).unwrap();
        for (block, entry) in blocks.into_iter().zip(entries) {
            assert_eq!(locked(&read.0).block(entry), Some(block));
        }
    }

    #[test]
    fn the_entries_of_format_1_keep_their_meaning() {
        let names = ["paint", "ramp", "conveyor", "fan", "dispenser", "wool"].map(String::from);
        let numbers = BlockNumbers::new(names.into()).unwrap();
        for (entry, text) in [
            ([0, 0], "paint colour=#fff"),
            ([0, 0x07f], "paint colour=#f80"),
            ([0, 0xfff], "paint colour=#000"),
            ([1, 3], "ramp facing=west"),
            ([2, 1], "conveyor facing=east"),
            ([3, 1], "fan facing=down"),
            ([4, 181], "dispenser toy=plush every=60"),
            ([5, 0], "wool"),
        ] {
            assert_eq!(locked(&numbers.0).block(entry).unwrap().to_string(), text);
        }
    }
}
