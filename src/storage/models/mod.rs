//! Imports and exports blueprints and other tools' models. An import recognises a file's format from its content.

mod cutout;
mod export;
mod foreign;
mod grid;
mod litematic;
mod mcedit;
mod mts;
mod nbt;
mod schem;
mod squish;
mod structure;
mod vox;
mod vox_export;
mod vox_parts;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[cfg(feature = "client")]
pub use export::EXPORT_EXTENSIONS;
use export::MOST_BLOCKS;
pub use export::export;
use flate2::read::GzDecoder;
use foreign::{MOST_NAMES, NameTranslator};
pub use foreign::{foreign_block, foreign_names};
use nbt::NbtValue;

use super::sharing::is_world_file;
use crate::task::{Stopped, Task};
use crate::toys::Kit;
use crate::world::{Block, Model, ModelLimit};

/// The usual extensions of the files that are read. An import goes by a file's content.
pub const IMPORT_EXTENSIONS: &[&str] = &["squish", "schem", "litematic", "schematic", "nbt", "vox", "mts"];

/// The size of the largest file, in bytes, whether packed or unpacked.
const SIZE_LIMIT: u64 = 256 << 20;
/// A `.vox` may be larger by this many bytes, because the voxels of our largest export fill the limit by themselves.
const SCENE_ROOM: u64 = 16 << 20;
/// A file is read and unpacked this many bytes at a time.
const PIECE: u64 = 1 << 20;

pub struct Import {
    pub model: Model,
    pub kit: Kit,
    /// Each name that the table does not know, and the block that was guessed for it.
    pub guesses: Vec<(String, Block)>,
    /// Whether it is a blueprint from a later version, of which some parts were left out.
    pub is_partial: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error(
        "it is not a MagicaVoxel .vox, a Minecraft .schem, .litematic, .schematic or structure .nbt, a Luanti .mts or a \
        .squish"
    )]
    Unknown,
    /// What the file is, and what to do about it.
    #[error("it is {0}, which cannot be imported; {1}")]
    Unsupported(String, &'static str),
    #[error("{0}, which needs a newer Squishbox; update the game to import it")]
    Newer(String),
    #[error("its toys cannot be read, so it is damaged or needs a newer Squishbox: {0}")]
    BadToys(String),
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is too large: the limit for an imported file is {} MiB, unpacked", SIZE_LIMIT >> 20)]
    TooLarge,
    #[error("it has more than {MOST_NAMES} different blocks, which is the limit for one import")]
    TooManyNames,
    #[error("it has more than {MOST_BLOCKS} blocks, which is the limit for a blueprint")]
    TooLargeBlueprint,
    #[error(transparent)]
    TooManyBlocks(#[from] ModelLimit),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub fn import(path: &Path, task: &Task) -> Result<Import, ImportError> {
    if is_world_file(path) {
        return Err(ImportError::Unsupported(
            "a whole world".to_owned(),
            "add it to the list of worlds instead",
        ));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > SIZE_LIMIT + SCENE_ROOM {
        return Err(ImportError::TooLarge);
    }
    task.begin("Reading", size as usize);
    let mut bytes = read_up_to(SIZE_LIMIT + SCENE_ROOM, file, task)?;
    if bytes.len() as u64 > SIZE_LIMIT && !bytes.starts_with(b"VOX ") {
        return Err(ImportError::TooLarge);
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = unpacked(GzDecoder::new(bytes.as_slice()), SIZE_LIMIT, task)?;
    }
    let mut names = NameTranslator::default();
    let unsupported = |what: &str, advice| Err(ImportError::Unsupported(what.to_owned(), advice));
    let model = match bytes.as_slice() {
        [b'V', b'O', b'X', b' ', ..] => vox::read(&bytes, task),
        [b'M', b'T', b'S', b'M', rest @ ..] => mts::read(ByteReader(rest), &mut names, task),
        // Bedrock's NBT is little-endian, which shows in the length of the first field's name.
        [nbt::COMPOUND, 0, 0, 1..=255, 1..=255, 0, ..] => {
            unsupported("a .mcstructure of Minecraft's Bedrock Edition", "convert it to a Sponge .schem")
        }
        [nbt::COMPOUND, 0, ..] => read_nbt(NbtValue::root(&bytes)?, &mut names, task),
        [b'P', b'K', 3, 4, ..] => {
            unsupported("a zip archive", "unpack it, and import the file that is in it")
        }
        _ if let Some(rest) = bytes.strip_prefix(squish::SIGNATURE) => {
            return squish::read(ByteReader(rest), task);
        }
        _ => Err(ImportError::Unknown),
    }?;
    Ok(Import { model, kit: Kit::default(), guesses: names.guesses(), is_partial: false })
}

/// Tells Minecraft's formats apart by the fields at their roots.
fn read_nbt(root: NbtValue, names: &mut NameTranslator, task: &Task) -> Result<Model, ImportError> {
    let root = root.get("Schematic").unwrap_or(root);
    match root.pick(["Regions", "Version", "Blocks", "blocks"]) {
        [Some(regions), ..] => litematic::read(regions, names, task),
        [_, _, Some(blocks), _] if blocks.bytes().is_some() => mcedit::read(root, names, task),
        [_, Some(version), ..] if let Some(version) = version.number() => {
            schem::read(root, version, names, task)
        }
        [.., Some(_)] => structure::read(root, names, task),
        _ => Err(ImportError::Unknown),
    }
}

impl Import {
    /// A message for the player, if the file was empty, or anything was guessed or left out.
    pub fn remark(&self) -> Option<String> {
        let guess = |(name, block): &(String, Block)| format!("{} as {block}", name.escape_debug());
        match (self.model.count(), self.guesses.iter().map(guess).collect::<Vec<String>>()) {
            _ if self.is_partial => {
                Some("some of it was left out, because it needs a newer Squishbox".to_owned())
            }
            (0, _) if self.kit.is_empty() => Some("the file has no blocks".to_owned()),
            (_, guesses) => (!guesses.is_empty()).then(|| format!("guessed {}", guesses.join(", "))),
        }
    }
}

fn unpacked(decoder: impl Read, limit: u64, task: &Task) -> Result<Vec<u8>, ImportError> {
    task.begin("Unpacking", limit as usize);
    read_up_to(limit, decoder, task).map_err(|error| match error {
        ImportError::Unreadable(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            ImportError::CutShort
        }
        ImportError::Unreadable(_) => ImportError::Damaged("it cannot be unpacked"),
        other => other,
    })
}

/// Reads all of a source, and fails if it has more than `limit` bytes. Each byte is a step of the task.
fn read_up_to(limit: u64, source: impl Read, task: &Task) -> Result<Vec<u8>, ImportError> {
    let (mut source, mut bytes) = (source.take(limit + 1), Vec::new());
    while let count @ 1.. = source.by_ref().take(PIECE).read_to_end(&mut bytes)? {
        task.advance(count)?;
    }
    if bytes.len() as u64 > limit { Err(ImportError::TooLarge) } else { Ok(bytes) }
}

/// The bytes of a file that have not been read yet.
#[derive(Clone, Copy)]
struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], ImportError> {
        self.0.split_off(..count).ok_or(ImportError::CutShort)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], ImportError> {
        self.take(N)?.try_into().map_err(|_| ImportError::CutShort)
    }

    /// Reads a 16-bit number. It is big-endian, as in every format but `.vox`.
    fn short(&mut self) -> Result<u16, ImportError> {
        self.array().map(u16::from_be_bytes)
    }

    /// Reads a string that starts with its length.
    fn text(&mut self) -> Result<&'a [u8], ImportError> {
        self.short().and_then(|length| self.take(length.into()))
    }

    /// Reads a number that is stored as seven bits in each byte, with the lowest bits first.
    #[inline]
    fn varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Some(number);
            }
        }
        None
    }
}

/// Reverses [`ByteReader::varint`].
fn push_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
