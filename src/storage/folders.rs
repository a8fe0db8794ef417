//! Finds the folders of the player's files.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The folder of worlds and exported models.
pub fn home() -> PathBuf {
    chosen_or(ProjectDirs::data_dir)
}

pub fn crash_log() -> PathBuf {
    home().join("crash.log")
}

/// The record of which things the player has tried.
#[cfg(feature = "client")]
pub fn things_tried() -> PathBuf {
    home().join("things-tried")
}

pub fn settings_file() -> PathBuf {
    chosen_or(ProjectDirs::config_dir).join("settings.toml")
}

/// The folder of screenshots and clips. It is among the user's own pictures, if they have a folder for those.
#[cfg(feature = "client")]
pub fn pictures() -> PathBuf {
    let usual = || Some(directories::UserDirs::new()?.picture_dir()?.join("Squishbox"));
    chosen().is_none().then(usual).flatten().unwrap_or_else(|| home().join("pictures"))
}

/// One of the platform's usual folders, unless `SQUISHBOX_HOME` names a folder to use in place of them all.
fn chosen_or(usual: fn(&ProjectDirs) -> &Path) -> PathBuf {
    let usual = || ProjectDirs::from("", "", "Squishbox").map(|folders| usual(&folders).to_owned());
    chosen().or_else(usual).unwrap_or_else(|| "squishbox".into())
}

fn chosen() -> Option<PathBuf> {
    std::env::var_os("SQUISHBOX_HOME").filter(|home| !home.is_empty()).map(PathBuf::from)
}
