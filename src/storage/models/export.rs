//! Writes a box of the world to a file, in the format that the file's extension names.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::cutout::Cutout;
use super::schem::MOST_CELLS;
use super::{PIECE, SIZE_LIMIT, schem, squish, vox_export};
use crate::math::BlockBox;
use crate::storage::draft_beside;
use crate::task::{Stopped, Task};
use crate::toys::Kit;
use crate::world::{EDIT_LIMIT, LandLimit, Model, ModelLimit, SPREAD_LIMIT, WORLD, World};

/// The extensions of the files that are written, in the order of [`ExportFormat::ALL`].
pub const EXPORT_EXTENSIONS: &[&str] = &["squish", "schem", "vox"];
/// The most blocks in one export. Each takes four bytes of a `.vox`, which must stay small enough to import.
pub(super) const MOST_BLOCKS: u64 = 1 << 26;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExportFormat {
    Squish,
    Schem,
    Vox,
}

impl ExportFormat {
    const ALL: [Self; 3] = [Self::Squish, Self::Schem, Self::Vox];

    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        EXPORT_EXTENSIONS
            .iter()
            .position(|known| extension.eq_ignore_ascii_case(known))
            .map(|at| Self::ALL[at])
    }

    /// The most blocks that can be imported again from a file of this format.
    fn most_blocks(self) -> u64 {
        if self == Self::Schem { EDIT_LIMIT } else { MOST_BLOCKS }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("only .vox, .schem and .squish can be exported; end the name with one of those")]
    Format,
    #[error("that file is already there; choose another name, or add the word `overwrite`")]
    Exists,
    #[error("the box has more than {0} blocks, which is the limit for one export in this format")]
    TooManyBlocks(u64),
    #[error("its blocks lie in more than {SPREAD_LIMIT} chunks, which is the limit for one export")]
    TooWide,
    #[error(
        "the limit for a .schem is a box of {MOST_CELLS} cells, air included, and {} on a side",
        u16::MAX
    )]
    TooLargeBox,
    #[error("it would unpack to more than {} MiB, which is the limit for an import", SIZE_LIMIT >> 20)]
    TooLargeFile,
    #[error(transparent)]
    TooMuchLand(#[from] LandLimit),
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Unwritable(#[from] io::Error),
}

impl From<ModelLimit> for ExportError {
    fn from(limit: ModelLimit) -> Self {
        if limit == ModelLimit::Spread { Self::TooWide } else { Self::TooManyBlocks(MOST_BLOCKS) }
    }
}

/// Exports a box, and returns the number of blocks written. The file appears whole or not at all, and only if it could
/// be imported again. Only a `.squish` holds the `kit`, which is measured from the corner of the part that is in the world.
pub fn export(
    world: &World,
    region: BlockBox,
    kit: &Kit,
    path: &Path,
    overwrite: bool,
    task: &Task,
) -> Result<u64, ExportError> {
    let format = ExportFormat::of(path).ok_or(ExportError::Format)?;
    if !overwrite && path.symlink_metadata().is_ok() {
        return Err(ExportError::Exists);
    }
    // Air beyond the world's edge is left out, or the file could never be pasted.
    let kept = region.intersection(WORLD).unwrap_or(region.min().into());
    if format == ExportFormat::Schem
        && (kept.volume() > MOST_CELLS || kept.size().max_element() > u16::MAX.into())
    {
        return Err(ExportError::TooLargeBox);
    }
    world.check_land(region)?;
    let model = Model::gather::<ExportError>(world, region, task)?;
    if let Some(damage) = world.damage() {
        return Err(ExportError::Damaged(damage));
    }
    if model.count() > format.most_blocks() {
        return Err(ExportError::TooManyBlocks(format.most_blocks()));
    }
    let mut draft = draft_beside(path)?;
    let file = BufWriter::new(draft.as_file_mut());
    match format {
        ExportFormat::Squish => squish::write(&Cutout::new(&model, kept), kit, file, task),
        ExportFormat::Schem => schem::write(&Cutout::new(&model, kept), file, task),
        ExportFormat::Vox => vox_export::write(&model, file, task),
    }?;
    task.check()?;
    if overwrite { draft.persist(path) } else { draft.persist_noclobber(path) }
        .map_err(|error| error.error)?;
    Ok(model.count())
}

/// Compresses bytes into a file, and flushes it. Each byte is a step of the task.
pub(super) fn write_gzipped(bytes: &[u8], file: impl Write, task: &Task) -> Result<(), ExportError> {
    if bytes.len() as u64 > SIZE_LIMIT {
        return Err(ExportError::TooLargeFile);
    }
    task.begin("Writing", bytes.len());
    let mut encoder = GzEncoder::new(file, Compression::default());
    for piece in bytes.chunks(PIECE as usize) {
        task.advance(piece.len())?;
        encoder.write_all(piece)?;
    }
    Ok(encoder.finish()?.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BlockPos;
    use crate::storage::models::{ImportError, import};
    use crate::world::Landform;

    #[test]
    fn in_every_format_a_stop_is_heeded_and_leaves_the_old_file() {
        let (world, folder) = (World::new(Landform::Flat, 0), tempfile::tempdir().unwrap());
        let ground = |side: i32| BlockBox::new(BlockPos::new(1, -1, 1), BlockPos::new(side, -1, side));
        let (running, stopped) = (Task::default(), Task::default());
        stopped.stop();
        for extension in EXPORT_EXTENSIONS {
            let path = folder.path().join(format!("a.{extension}"));
            assert_eq!(export(&world, ground(3), &Kit::default(), &path, false, &running).unwrap(), 9);
            assert_eq!((running.phase().name, running.phase().total > 0), ("Writing", true));
            assert!(matches!(
                export(&world, ground(5), &Kit::default(), &path, true, &stopped),
                Err(ExportError::Stopped(_))
            ));
            assert!(matches!(import(&path, &stopped), Err(ImportError::Stopped(_))));
            assert_eq!(import(&path, &running).unwrap().model.count(), 9);
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), EXPORT_EXTENSIONS.len());
    }
}
