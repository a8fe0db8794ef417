//! Reads and writes world files, the folder that lists them, and other tools' models. `docs/formats.md` describes the
//! formats.

mod autosave;
mod chunk_blob;
mod connection;
mod database;
pub mod folders;
mod library;
mod migration;
pub mod models;
#[cfg(feature = "client")]
pub mod pictures;
mod sharing;
mod thumbnail;
mod world_file;
mod zlib;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use autosave::Autosave;
#[cfg(feature = "client")]
pub use library::{EXTENSION as WORLD_EXTENSION, Library, WorldEntry};
#[cfg(feature = "client")]
pub use sharing::{BlueprintFile, is_world_file};
use tempfile::NamedTempFile;
#[cfg(feature = "client")]
pub use thumbnail::THUMBNAIL;

use crate::task::Stopped;

/// What went wrong with a world file, with the path of that file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct StorageError {
    pub path: PathBuf,
    pub fault: StorageFault,
}

#[derive(Debug, thiserror::Error)]
pub enum StorageFault {
    #[error("this world is open in another Squishbox; close that one first")]
    InUse,
    #[error("this is not a Squishbox world")]
    OtherKind,
    #[error("this world was saved by a newer Squishbox; update the game to open it")]
    Newer,
    #[error("this world is damaged: {0}")]
    Damaged(String),
    #[error("the disk is full")]
    DiskFull,
    #[error("the file or its folder is read-only")]
    ReadOnly,
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error("{0}")]
    Other(String),
}

impl StorageFault {
    fn at(self, path: &Path) -> StorageError {
        StorageError { path: path.to_owned(), fault: self }
    }
}

impl From<io::Error> for StorageFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            io::ErrorKind::NotFound => Self::Other("there is no such file or folder".to_owned()),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<rusqlite::Error> for StorageFault {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked) => Self::InUse,
            Some(NotADatabase) => Self::OtherKind,
            Some(DiskFull) => Self::DiskFull,
            Some(ReadOnly | CannotOpen | PermissionDenied) => Self::ReadOnly,
            Some(SystemIoFailure) => Self::Other("the disk refused to read or write; is it full?".to_owned()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

/// Creates a temporary file beside a path. The caller moves it to that path once it is complete.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".squishbox-").make_in(folder_of(path), |path| File::create_new(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Appends a suffix to a path's file name.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
