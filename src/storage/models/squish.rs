//! Reads and writes `.squish`, our own blueprint. `docs/formats.md` specifies it.

use std::io::Write;

use flate2::read::GzDecoder;
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::ImportError::{self, Damaged, Newer};
use super::cutout::Cutout;
use super::export::{ExportError, MOST_BLOCKS, write_gzipped};
use super::grid::{self, CellGrid};
use super::{ByteReader, Import, SIZE_LIMIT, push_varint, unpacked};
use crate::math::{BlockBox, BlockPos};
use crate::task::Task;
use crate::toys::Kit;
use crate::world::{Block, Model, WORLD};

pub const SIGNATURE: &[u8] = b"SQUISH";
const VERSION: u16 = 1;
const SIZE: [u8; 4] = *b"SIZE";
const PALETTE: [u8; 4] = *b"PLTE";
const RUNS: [u8; 4] = *b"RUNS";
const TOYS: [u8; 4] = *b"toys";
/// A long run is imported this many blocks at a time, so that the work can be stopped.
const STRIDE: u64 = 4096;
/// No line of a palette is quoted beyond this many characters.
const LONGEST_QUOTE: usize = 80;

/// Reads a blueprint. `file` starts after the signature.
pub fn read(mut file: ByteReader, task: &Task) -> Result<Import, ImportError> {
    match file.short()? {
        0 => return Err(Damaged("it has no version")),
        VERSION => {}
        version => return Err(Newer(format!("it is a blueprint of version {version}"))),
    }
    let body = unpacked(GzDecoder::new(file.0), SIZE_LIMIT, task)?;
    let (mut body, mut sections, mut is_partial) = (ByteReader(&body), [None; 4], false);
    while !body.0.is_empty() {
        let name: [u8; 4] = body.array()?;
        let length = u32::from_be_bytes(body.array()?);
        let content = body.take(length as usize)?;
        match [SIZE, PALETTE, RUNS, TOYS].iter().position(|&known| known == name) {
            Some(known) if sections[known].replace(content).is_none() => {}
            None if name[0].is_ascii_lowercase() => is_partial = true,
            None if name[0].is_ascii_uppercase() => {
                return Err(Newer(format!("it has a section {}", name.escape_ascii())));
            }
            _ => return Err(Damaged("its sections are not a blueprint's")),
        }
    }
    let [Some(size), Some(palette), Some(runs), toys] = sections else { return Err(grid::NO_BLOCKS) };
    let model = read_runs(read_size(size)?, &read_palette(palette, task)?, ByteReader(runs), task)?;
    let kit = toys.map(serde_json::from_slice).transpose().map_err(|error| {
        ImportError::BadToys(error.to_string().escape_debug().take(2 * LONGEST_QUOTE).collect())
    })?;
    Ok(Import { model, kit: kit.unwrap_or_default(), guesses: Vec::new(), is_partial })
}

fn read_size(section: &[u8]) -> Result<CellGrid, ImportError> {
    let (&[x, y, z], []) = section.as_chunks() else { return Err(grid::NO_SIZE) };
    let size = IVec3::from([x, y, z].map(i32::from_be_bytes));
    CellGrid::new(Some(size).filter(|size| size.min_element() > 0 && size.cmple(WORLD.size()).all()))
}

fn read_palette(section: &[u8], task: &Task) -> Result<Vec<Block>, ImportError> {
    let text = str::from_utf8(section).map_err(|_| Damaged("its palette is not text"))?;
    let block = |line: &str| match Block::try_from(line.to_owned()) {
        Ok(Block::DAMAGED) => Err(Damaged("some of its blocks were lost")),
        Ok(block) => Ok(block),
        Err(_) => {
            let quote: String = line.chars().take(LONGEST_QUOTE).collect();
            Err(Newer(format!("it has the block '{}'", quote.escape_debug())))
        }
    };
    task.track("Reading", 0, text.lines()).map(|line| block(line?)).collect()
}

fn read_runs(grid: CellGrid, palette: &[Block], runs: ByteReader, task: &Task) -> Result<Model, ImportError> {
    // The runs are checked and counted first, since a few bytes can stand for any number of blocks.
    let mut count = 0;
    for_each_run(grid, palette, runs, |_, length, _| {
        count += length;
        if count > MOST_BLOCKS { Err(ImportError::TooLargeBlueprint) } else { Ok(()) }
    })?;
    let model = Model::build(|model| {
        model.make_room(count);
        task.begin("Importing", count as usize);
        for_each_run(grid, palette, runs, |start, length, block| {
            for first in (start..start + length).step_by(STRIDE as usize) {
                let piece = first..(first + STRIDE).min(start + length);
                task.advance((piece.end - first) as usize)?;
                piece.into_iter().try_for_each(|index| model.put(BlockPos(grid.cell(index)), block))?;
            }
            Ok(())
        })
    })?;
    Ok(model.with_extent(BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(grid.size - 1))))
}

/// Visits the first index, the length and the block of each run that is not air. The runs must fill the grid exactly.
fn for_each_run(
    grid: CellGrid,
    palette: &[Block],
    mut runs: ByteReader,
    mut visit: impl FnMut(u64, u64, Block) -> Result<(), ImportError>,
) -> Result<(), ImportError> {
    let mut start = 0;
    while start < grid.volume() {
        let (length, entry) = runs.varint().zip(runs.varint()).ok_or(grid::TOO_FEW)?;
        let block =
            usize::try_from(entry).ok().and_then(|entry| palette.get(entry)).ok_or(grid::NOT_IN_PALETTE)?;
        if length > grid.volume() - start {
            return Err(grid::TOO_MANY);
        } else if *block != Block::AIR {
            visit(start, length, *block)?;
        }
        start += length;
    }
    if runs.0.is_empty() { Ok(()) } else { Err(grid::TOO_MANY) }
}

pub fn write(cutout: &Cutout, kit: &Kit, mut file: impl Write, task: &Task) -> Result<(), ExportError> {
    let mut runs = RunWriter::default();
    cutout.visit(task, |index, _, block| {
        runs.extend_to(index, Block::AIR);
        runs.extend_to(index + 1, block);
    })?;
    runs.extend_to(cutout.grid().volume(), Block::AIR);
    runs.flush();

    let size = cutout.grid().size.to_array().map(i32::to_be_bytes);
    let mut body = Vec::new();
    let toys = (!kit.is_empty()).then(|| serde_json::to_vec(kit).expect("a kit is plain data"));
    let blocks = [(SIZE, size.as_flattened()), (PALETTE, runs.palette.as_bytes()), (RUNS, &runs.bytes)];
    for (name, content) in blocks.into_iter().chain(toys.as_deref().map(|toys| (TOYS, toys))) {
        body.extend(name);
        body.extend((content.len() as u32).to_be_bytes());
        body.extend(content);
    }
    file.write_all(&[SIGNATURE, &VERSION.to_be_bytes()].concat())?;
    write_gzipped(&body, file, task)
}

/// Joins equal cells into runs, and makes the palette as it goes.
#[derive(Default)]
struct RunWriter {
    palette: String,
    entries: FxHashMap<Block, u64>,
    bytes: Vec<u8>,
    /// The block of the run that has not been written yet.
    block: Block,
    start: u64,
    end: u64,
}

impl RunWriter {
    /// Fills the cells before an index, from where the last call ended.
    fn extend_to(&mut self, end: u64, block: Block) {
        if end > self.end && block != self.block {
            self.flush();
            self.block = block;
        }
        self.end = end;
    }

    fn flush(&mut self) {
        if self.end == self.start {
            return;
        }
        let next = self.entries.len() as u64;
        let entry = *self.entries.entry(self.block).or_insert_with(|| {
            self.palette += &format!("{}\n", self.block);
            next
        });
        push_varint(&mut self.bytes, self.end - self.start);
        push_varint(&mut self.bytes, entry);
        self.start = self.end;
    }
}
