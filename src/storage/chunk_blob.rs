//! A chunk as a world file holds it: a palette of the file's own block numbers, and an entry for each block.

use std::io::{Read, Write};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

use crate::world::{Block, Chunk};

/// No chunk unpacks to more bytes than this.
const LARGEST: u64 = 1 << 18;

/// The names of a file's blocks, by their numbers there.
pub struct BlockNames {
    pub names: Vec<String>,
    kinds: Vec<Option<Block>>,
    /// For each kind of ours.
    numbers: Vec<u16>,
}

impl BlockNames {
    /// Kinds that the file lacks are given the next numbers.
    pub fn new(mut names: Vec<String>) -> Self {
        let mut number = |kind: Block| {
            names.iter().position(|name| name == kind.name()).unwrap_or_else(|| {
                names.push(kind.name().to_owned());
                names.len() - 1
            }) as u16
        };
        let numbers = Block::kinds().map(&mut number).collect();
        let kinds = names.iter().map(|name| Block::kinds().find(|kind| kind.name() == name)).collect();
        Self { names, kinds, numbers }
    }

    pub fn encode(&self, chunk: &Chunk) -> Vec<u8> {
        let (palette, entries) = chunk.entries();
        let blocks =
            palette.iter().flat_map(|block| [self.numbers[usize::from(block.kind().index())], block.state()]);
        let words = [palette.len() as u16].into_iter().chain(blocks).chain(entries);
        deflated(&words.flat_map(u16::to_le_bytes).collect::<Vec<u8>>())
    }

    pub fn decode(&self, blob: &[u8]) -> Option<Chunk> {
        let words: Vec<u16> =
            inflated(blob, LARGEST)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let (&count, rest) = words.split_first()?;
        let (palette, entries) = rest.split_at_checked(2 * usize::from(count))?;
        let block = |&[number, state]: &[u16; 2]| (*self.kinds.get(usize::from(number))?)?.with_state(state);
        Chunk::from_entries(palette.as_chunks().0.iter().map(block).collect::<Option<_>>()?, entries)
    }
}

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written to")
}

pub fn inflated(blob: &[u8], limit: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(blob).take(limit).read_to_end(&mut bytes).ok().map(|_| bytes)
}
