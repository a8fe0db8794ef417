//! Brings a world of an older format up to date, and keeps a copy of it as it was.
//!
//! An older world is read as it is, so opening or listing it changes nothing. It is migrated just before its first
//! save. Format 2 only adds to format 1, so the one change is the file's version, which keeps older games out.

use std::path::{Path, PathBuf};

use super::connection::FORMAT;
use super::world_file::WorldFile;
use super::{StorageFault, with_suffix};
use crate::task::Task;

/// Migrates a file, if it needs that. Its version changes in one transaction, and only once the copy is on the disk.
pub fn migrate(file: &WorldFile, path: &Path, task: &Task) -> Result<(), StorageFault> {
    if file.format()? == FORMAT {
        return Ok(());
    }
    task.begin("Backing up", 0);
    // An earlier try may have been cut off after making its copy.
    let copies = kept_suffixes(path);
    let has_same_save = |suffix: &String| {
        WorldFile::open(&with_suffix(path, suffix)).is_ok_and(|copy| copy.has_same_save_as(file))
    };
    if !copies.iter().any(has_same_save) {
        file.copy_to(&with_suffix(path, &suffix(copies.len() + 1)))?;
    }
    task.check()?;
    file.mark_as_current()
}

/// The copies of a world that were made before a migration, newest first. The game never replaces one.
pub fn kept_copies(path: &Path) -> impl Iterator<Item = PathBuf> {
    kept_suffixes(path).into_iter().rev().map(move |suffix| with_suffix(path, &suffix))
}

/// A path has a second copy if another world of format 1 has been put there since, as by restoring a backup.
pub fn kept_suffixes(path: &Path) -> Vec<String> {
    (1..).map(suffix).take_while(|suffix| with_suffix(path, suffix).symlink_metadata().is_ok()).collect()
}

fn suffix(copy: usize) -> String {
    if copy == 1 { ".format-1-backup".to_owned() } else { format!(".format-1-backup-{copy}") }
}
