//! Everything that touches a file: worlds, the folder that lists them, and other tools' models.
//! `docs/formats.md` describes the formats.

mod chunk_blob;
mod database;
pub mod folders;
mod keeper;
mod library;
pub mod models;
mod thumbnail;
mod world_file;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use keeper::Keeper;
#[cfg(feature = "client")]
pub use library::{Entry, Library};
use tempfile::NamedTempFile;
#[cfg(feature = "client")]
pub use thumbnail::THUMBNAIL;

/// What went wrong with a world file, and which.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct StorageError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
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
    #[error("{0}")]
    Other(String),
}

impl Fault {
    fn at(self, path: &Path) -> StorageError {
        StorageError { path: path.to_owned(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            io::ErrorKind::NotFound => Self::Other("there is no such file or folder".to_owned()),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<rusqlite::Error> for Fault {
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

/// A new file beside a path, to be moved there once it is whole.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".squishbox-").make_in(folder, |path| File::create_new(path))
}

/// A path with something added to its name.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
