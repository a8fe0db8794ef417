//! The settings file on disk. The game rewrites only those values in it that the player has changed in the game.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::Resource;
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::text::{self, LineFault};
use super::values::Settings;
use crate::script::decode;

/// The largest file that is read, in bytes.
const SIZE_LIMIT: u64 = 256 << 10;
const BOM: &str = "\u{feff}";

#[derive(Resource)]
pub struct SettingsFile {
    path: PathBuf,
    /// The settings as they were last read or written.
    known: Settings,
    /// The file's modification time and length when it was last read.
    stamp: Option<(SystemTime, u64)>,
    /// What is wrong with the file, each fault as `FILE:LINE: problem`.
    pub faults: Vec<String>,
}

/// The text of a file, and what is needed to write it back in the encoding that it came in.
struct FileText {
    text: String,
    has_bom: bool,
    /// None stands for a legacy code page. Such a file is read as Latin-1, which keeps every byte of its comments.
    encoding: Option<&'static Encoding>,
}

impl SettingsFile {
    /// Reads the settings. If there is no file, one is written for the player to find.
    pub fn open(path: PathBuf) -> (Self, Settings) {
        let mut file = Self { path, known: Settings::default(), stamp: None, faults: Vec::new() };
        if file.path.symlink_metadata().is_err() {
            // The game plays without a file. A failure is reported only when there is a change to save.
            file.save(&Settings::default()).ok();
        }
        let settings = file.load();
        (file, settings)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Shortens a fault by leaving the folder out of its path.
    pub fn brief<'f>(&self, fault: &'f str) -> &'f str {
        &fault[self.path.display().to_string().len() - self.path.file_name().unwrap_or_default().len()..]
    }

    /// Whether the game has changed the settings since they were last read or written.
    pub fn is_behind(&self, settings: &Settings) -> bool {
        self.known != *settings
    }

    /// Whether the file has changed since it was read. A missing file does not count, as an editor may be saving it.
    pub fn has_changed(&self) -> bool {
        self.current_stamp().is_some_and(|stamp| self.stamp != Some(stamp))
    }

    /// Reads the settings again. If the file cannot be read, they stay as they were.
    pub fn load(&mut self) -> Settings {
        let path = self.path.display();
        self.stamp = self.current_stamp();
        self.faults = match self.contents() {
            Ok(contents) => {
                let (settings, faults) = text::read(&contents.text);
                self.known = settings;
                faults.iter().map(|LineFault { line, problem }| format!("{path}:{line}: {problem}")).collect()
            }
            Err(error) => vec![format!("{path}: cannot be read: {error}")],
        };
        self.known.clone()
    }

    /// Writes the settings that have changed. After a failure, the same changes are not tried again.
    pub fn save(&mut self, settings: &Settings) -> io::Result<()> {
        let known = std::mem::replace(&mut self.known, settings.clone());
        let mut contents = self.contents()?;
        contents.text = text::amend(&contents.text, &known, settings);

        // If the path is a link, the file that it leads to is replaced and the link stays.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        match path.metadata().map(|old| old.permissions()) {
            Ok(permissions) if permissions.readonly() => return Err(io::Error::other("it is read-only")),
            Ok(permissions) => new.as_file().set_permissions(permissions)?,
            Err(_) => {}
        }
        new.write_all(&contents.encode())?;
        new.as_file().sync_all()?;
        new.persist(&path)?;
        Ok(())
    }

    fn current_stamp(&self) -> Option<(SystemTime, u64)> {
        self.path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
    }

    fn contents(&self) -> io::Result<FileText> {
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
        Ok(FileText::decode(&bytes))
    }
}

impl FileText {
    fn decode(bytes: &[u8]) -> Self {
        let (text, encoding) = match decode(bytes) {
            (_, encoding) if encoding == UTF_8 && str::from_utf8(bytes).is_err() => {
                (decode_latin1(bytes).into_owned(), None)
            }
            (text, encoding) => (text, Some(encoding)),
        };
        // TOML refuses lines that end in a bare CR.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        let has_bom = encoding.is_some() && Encoding::for_bom(bytes).is_some();
        Self { text: text.trim_start_matches(BOM).to_owned(), has_bom, encoding }
    }

    /// Turns the text back into bytes. `encoding_rs` reads UTF-16 but does not write it.
    fn encode(&self) -> Vec<u8> {
        let text = format!("{}{}", if self.has_bom { BOM } else { "" }, self.text);
        match self.encoding {
            None => encode_latin1_lossy(&self.text).into_owned(),
            Some(encoding) if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Some(_) => text.into(),
        }
    }
}
