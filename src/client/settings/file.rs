//! The settings file on disk. The game only ever changes in it what the player has changed in the game.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::Resource;

use super::text::{self, Fault};
use super::values::Settings;
use crate::script::decode;

/// No file of settings is this large, in bytes.
const SIZE_LIMIT: u64 = 256 << 10;
const BOM: char = '\u{feff}';

#[derive(Resource)]
pub struct SettingsFile {
    path: PathBuf,
    /// The settings as they were last read or written.
    known: Settings,
    /// The file's time and length when it was last read.
    stamp: Option<(SystemTime, u64)>,
    /// What is wrong with it, each as `FILE:LINE: problem`.
    pub faults: Vec<String>,
}

/// A file's text, and how to give it back the way it came.
struct Contents {
    text: String,
    bom: bool,
    encoding: Encoding,
}

enum Encoding {
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
    /// Some old code page. Each byte is taken for a character, which is right for all that is not a comment.
    Bytes,
}

impl SettingsFile {
    /// If there is no file, one is written for the player to find.
    pub fn open(path: PathBuf) -> (Self, Settings) {
        let mut file = Self { path, known: Settings::default(), stamp: None, faults: Vec::new() };
        if file.path.symlink_metadata().is_err() {
            // The game plays without it, and says what is wrong once there is a change to keep.
            file.save(&Settings::default()).ok();
        }
        let settings = file.load();
        (file, settings)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A fault, without the folder.
    pub fn brief<'f>(&self, fault: &'f str) -> &'f str {
        &fault[self.path.display().to_string().len() - self.path.file_name().unwrap_or_default().len()..]
    }

    /// Whether the game has changed them since they were last read or written.
    pub fn is_behind(&self, settings: &Settings) -> bool {
        self.known != *settings
    }

    /// Whether the file has changed since it was read. One that is gone may be in the middle of being saved.
    pub fn has_changed(&self) -> bool {
        self.current_stamp().is_some_and(|stamp| self.stamp != Some(stamp))
    }

    /// If the file cannot be read, they stay as they were.
    pub fn load(&mut self) -> Settings {
        let path = self.path.display();
        self.stamp = self.current_stamp();
        self.faults = match self.contents() {
            Ok(contents) => {
                let (settings, faults) = text::read(&contents.text);
                self.known = settings;
                faults.iter().map(|Fault { line, problem }| format!("{path}:{line}: {problem}")).collect()
            }
            Err(error) => vec![format!("{path}: cannot be read: {error}")],
        };
        self.known.clone()
    }

    /// After a failure, the same changes are not tried again.
    pub fn save(&mut self, settings: &Settings) -> io::Result<()> {
        let known = std::mem::replace(&mut self.known, settings.clone());
        let mut contents = self.contents()?;
        contents.text = text::amend(&contents.text, &known, settings);

        // Beside the file itself, if the path is a link to it.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        match path.metadata().map(|old| old.permissions()) {
            Ok(permissions) if permissions.readonly() => return Err(io::Error::other("it is read-only")),
            Ok(permissions) => new.as_file().set_permissions(permissions)?,
            Err(_) => {}
        }
        new.write_all(&contents.bytes())?;
        new.as_file().sync_all()?;
        new.persist(&path)?;
        Ok(())
    }

    fn current_stamp(&self) -> Option<(SystemTime, u64)> {
        self.path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
    }

    fn contents(&self) -> io::Result<Contents> {
        let mut bytes = Vec::new();
        match fs::File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bytes = text::template(&self.known).into()
            }
            file => drop(file?.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?),
        }
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(io::Error::other(format!("it is larger than {} KiB", SIZE_LIMIT >> 10)));
        }
        Ok(Contents::of(&bytes))
    }
}

impl Contents {
    fn of(bytes: &[u8]) -> Self {
        let (text, encoding) = match bytes {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => (decode(bytes), Encoding::Utf16(u16::to_le_bytes)),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => (decode(bytes), Encoding::Utf16(u16::to_be_bytes)),
            _ if str::from_utf8(bytes).is_ok() => (decode(bytes), Encoding::Utf8),
            _ => (bytes.iter().copied().map(char::from).collect(), Encoding::Bytes),
        };
        // TOML has no line that ends in a bare CR.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        Self { bom: text.starts_with(BOM), text: text.trim_start_matches(BOM).to_owned(), encoding }
    }

    fn bytes(&self) -> Vec<u8> {
        let text: String = self.bom.then_some(BOM).into_iter().chain(self.text.chars()).collect();
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16(unit) => text.encode_utf16().flat_map(unit).collect(),
            Encoding::Bytes => text.chars().map(|byte| byte as u8).collect(),
        }
    }
}
