//! Other tools' models. A file's format is told by its content.

mod export;
mod mts;
mod names;
mod nbt;
mod schem;
mod vox;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[cfg(feature = "client")]
pub use export::ExportError;
pub use export::export;
use flate2::read::GzDecoder;
use names::Translator;

use crate::world::{Block, Model, ModelLimit};

/// The largest file, in bytes, packed or unpacked.
const SIZE_LIMIT: u64 = 256 << 20;

pub struct Import {
    pub model: Model,
    /// Each name that the table does not know, and the block that was guessed for it.
    pub guesses: Vec<(String, Block)>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a MagicaVoxel .vox, a Sponge .schem or a Luanti .mts file")]
    Unknown,
    #[error("it is {0}, which Squishbox does not read; save it as a Sponge .schem, version 2 or 3")]
    Unsupported(String),
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is too large: the limit for an imported file is {} MiB, unpacked", SIZE_LIMIT >> 20)]
    TooLarge,
    #[error(transparent)]
    TooManyBlocks(#[from] ModelLimit),
}

pub fn import(path: &Path) -> Result<Import, ImportError> {
    let file = File::open(path)?;
    if file.metadata()?.len() > SIZE_LIMIT {
        return Err(ImportError::TooLarge);
    }
    let mut bytes = Vec::new();
    file.take(SIZE_LIMIT).read_to_end(&mut bytes)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = unpacked(GzDecoder::new(bytes.as_slice()), SIZE_LIMIT)?;
    }
    let mut names = Translator::default();
    let model = match bytes.as_slice() {
        [b'V', b'O', b'X', b' ', ..] => vox::read(&bytes),
        [b'M', b'T', b'S', b'M', rest @ ..] => mts::read(Bytes(rest), &mut names),
        [nbt::COMPOUND, 0, ..] => schem::read(&bytes, &mut names),
        _ => Err(ImportError::Unknown),
    }?;
    Ok(Import { model, guesses: names.guesses() })
}

impl Import {
    /// What the player should know about it, if anything.
    pub fn remark(&self) -> Option<String> {
        let guess = |(name, block): &(String, Block)| format!("{} as {block}", name.escape_debug());
        match (self.model.count(), self.guesses.iter().map(guess).collect::<Vec<String>>()) {
            (0, _) => Some("the file has no blocks".to_owned()),
            (_, guesses) => (!guesses.is_empty()).then(|| format!("guessed {}", guesses.join(", "))),
        }
    }
}

fn unpacked(decoder: impl Read, limit: u64) -> Result<Vec<u8>, ImportError> {
    let mut bytes = Vec::new();
    match decoder.take(limit + 1).read_to_end(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(ImportError::CutShort),
        Err(_) => Err(ImportError::Damaged("it cannot be unpacked")),
        Ok(size) if size as u64 > limit => Err(ImportError::TooLarge),
        Ok(_) => Ok(bytes),
    }
}

/// What is left of a file to read.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], ImportError> {
        self.0.split_off(..count).ok_or(ImportError::CutShort)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], ImportError> {
        self.take(N)?.try_into().map_err(|_| ImportError::CutShort)
    }

    /// Big-endian, as in both kinds of schematic.
    fn short(&mut self) -> Result<u16, ImportError> {
        self.array().map(u16::from_be_bytes)
    }

    /// Text that starts with its length.
    fn text(&mut self) -> Result<&'a [u8], ImportError> {
        self.short().and_then(|length| self.take(length.into()))
    }
}
