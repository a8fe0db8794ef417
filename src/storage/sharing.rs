//! The files that players hand to each other: whole worlds, and blueprints.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::connection::has_world_header;
use super::library::{EXTENSION, InPlay, Library, with_file};
use super::models::IMPORT_EXTENSIONS;
use super::world_file::WorldFile;
use super::{StorageError, StorageFault, draft_beside, with_suffix};
use crate::task::Task;

/// A file is copied this many bytes at a time.
const PIECE: u64 = 1 << 20;
/// The most bytes of a world's name that go into a file's name. File systems allow 255.
const LONGEST_STEM: usize = 120;

/// A model in the player's folder of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlueprintFile {
    pub path: PathBuf,
    /// The file's name without its extension.
    pub name: String,
    pub modified: SystemTime,
}

/// Whether a file is meant to be a world, by its name or else by its first bytes. It may still be damaged.
pub fn is_world_file(path: &Path) -> bool {
    has_extension(path, &[EXTENSION]) || has_world_header(path).unwrap_or(false)
}

impl Library {
    /// The files in [`Self::exports`] that have the extension of a model, newest first. None of them is opened.
    pub fn blueprints(&self) -> Vec<BlueprintFile> {
        let describe = |path: PathBuf| {
            let modified = path.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?;
            Some(BlueprintFile { name: path.file_stem()?.to_string_lossy().into_owned(), path, modified })
        };
        let paths = fs::read_dir(self.exports()).into_iter().flatten().flatten().map(|file| file.path());
        let mut files: Vec<BlueprintFile> =
            paths.filter(|path| has_extension(path, IMPORT_EXTENSIONS)).filter_map(describe).collect();
        files.sort_by(|a, b| (b.modified, &a.path).cmp(&(a.modified, &b.path)));
        files
    }

    /// Copies a model's file into [`Self::exports`], unless the same file is there already. It replaces no other.
    pub fn keep_blueprint(&self, source: &Path) -> io::Result<()> {
        let (folder, bytes) = (self.exports(), fs::read(source)?);
        let [stem, extension] =
            [source.file_stem(), source.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
        if !has_extension(source, IMPORT_EXTENSIONS) {
            return Err(io::Error::other(format!(
                "its name does not end in .{}",
                IMPORT_EXTENSIONS.join(", .")
            )));
        }
        let is_same = |path: &Path| {
            path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
                && fs::read(path).is_ok_and(|kept| kept == bytes)
        };
        let path = first_numbered(&folder, &stem, &extension, |path| is_free(path) || is_same(path));
        if is_free(&path) {
            fs::create_dir_all(folder)?;
            let draft = draft_beside(&path)?;
            fs::write(&draft, &bytes)?;
            draft.persist_noclobber(path)?;
        }
        Ok(())
    }

    /// Copies a world's last save into one file in [`Self::exported_worlds`], and returns that file. It is named after
    /// the world, and replaces no other.
    pub fn export_world(&self, path: &Path, mut in_play: InPlay) -> Result<PathBuf, StorageError> {
        let folder = self.exported_worlds();
        with_file(path, &mut in_play, |file| {
            let copy = first_numbered(&folder, &file_stem(&file.label()?.name), EXTENSION, is_free);
            fs::create_dir_all(&folder)?;
            file.copy_to(&copy).map(|()| copy)
        })
    }

    /// Checks a world file, adds a copy of it to the list, and returns the world's name. The file itself is only read.
    /// This program must not have it open, because closing any handle on a file drops the locks on it.
    pub fn import_world(&self, source: &Path, task: &Task) -> Result<String, StorageError> {
        let import = || {
            let folder = self.folder(false);
            fs::create_dir_all(&folder)?;
            if source.canonicalize()?.parent() == Some(&folder.canonicalize()?)
                && has_extension(source, &[EXTENSION])
            {
                return Err(StorageFault::Other("this world is already in the list".to_owned()));
            }
            if !has_world_header(source)? {
                return Err(StorageFault::OtherKind);
            }
            // Opening a world writes to it, so a copy is opened. A log beside the file holds its last saves.
            let scratch = tempfile::Builder::new().prefix(".squishbox-").tempdir_in(&folder)?;
            let draft = scratch.path().join("world");
            copy(source, &draft, task)?;
            if with_suffix(source, "-wal").is_file() {
                copy(&with_suffix(source, "-wal"), &with_suffix(&draft, "-wal"), task)?;
            }
            let file = WorldFile::open(&draft)?;
            let name = file.label()?.name;
            file.verify(task)?;
            task.check()?;
            file.copy_to(&self.unused_path(false)).map(|()| name)
        };
        import().map_err(|fault| fault.at(source))
    }
}

/// The first of the paths `stem.extension`, `stem 2.extension` and so on that will do.
fn first_numbered(folder: &Path, stem: &str, extension: &str, will_do: impl Fn(&Path) -> bool) -> PathBuf {
    let stems = [stem.to_owned()].into_iter().chain((2_u64..).map(|number| format!("{stem} {number}")));
    let mut paths = stems.map(|stem| folder.join(format!("{stem}.{extension}")));
    paths.find(|path| will_do(path)).expect("the numbers do not end")
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn copy(from: &Path, to: &Path, task: &Task) -> Result<(), StorageFault> {
    let (mut source, mut copy) = (File::open(from)?, File::create_new(to)?);
    task.begin("Copying", source.metadata()?.len() as usize);
    while let count @ 1.. = io::copy(&mut source.by_ref().take(PIECE), &mut copy)? {
        task.advance(count as usize)?;
    }
    Ok(())
}

/// Turns a world's name into a file's name that Linux, macOS and Windows all accept.
fn file_stem(name: &str) -> String {
    const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];
    let name = name.replace(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter), " ");
    let name = name.split_whitespace().collect::<Vec<&str>>().join(" ");
    let stem = name[..name.floor_char_boundary(LONGEST_STEM)].trim_matches(['.', ' ']);
    let first = stem.split('.').next().unwrap_or_default().trim_end_matches(char::is_numeric).trim_end();
    match stem {
        "" => "World".to_owned(),
        _ if DEVICES.iter().any(|device| device.eq_ignore_ascii_case(first)) => format!("World {stem}"),
        _ => stem.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::library::tests::{SPOT, library_with};
    use super::*;
    use crate::{Block, Command};

    fn files_in(folder: PathBuf) -> usize {
        fs::read_dir(folder).map_or(0, Iterator::count)
    }

    #[test]
    fn any_name_becomes_a_file_name() {
        for (name, stem) in [
            ("Château 世界", "Château 世界"),
            ("../../a/b: \"c\"?\n", "a b c"),
            ("...", "World"),
            ("com1.txt", "World com1.txt"),
            (&"é".repeat(500), &"é".repeat(60)),
        ] {
            assert_eq!(file_stem(name), stem);
        }
    }

    #[test]
    fn a_world_in_play_is_exported_as_one_file_and_joins_a_friends_list() {
        let (_home, library, mut autosave, mut game) = library_with("My/castle");
        let path = autosave.path().to_owned();
        let exports =
            [(); 2].map(|()| library.export_world(&path, Some((&mut autosave, &mut game))).unwrap());
        let names = exports.each_ref().map(|export| export.file_name().unwrap());
        assert_eq!(names, ["My castle.squishbox", "My castle 2.squishbox"]);

        let (_home, friend, ..) = library_with("Hut");
        let before = fs::read(&exports[0]).unwrap();
        assert_eq!(friend.import_world(&exports[0], &Task::default()).unwrap(), "My/castle");
        assert!(fs::read(&exports[0]).unwrap() == before && files_in(library.exported_worlds()) == 2);
        let entry = friend.entries(None).into_iter().find(|entry| entry.name == "My/castle").unwrap();
        assert_eq!(friend.open(&entry.path).unwrap().1.state_hash(), game.state_hash());
        let again = friend.import_world(&entry.path, &Task::default());
        assert!(again.unwrap_err().to_string().contains("already in the list"));
    }

    #[test]
    fn an_import_takes_the_saves_in_a_log_and_leaves_both_files_alone() {
        let (home, library, mut autosave, mut game) = library_with("Crashed");
        game.apply(Command::Fill(SPOT.into(), Block::BRICK)).unwrap();
        let snapshot = game.snapshot();
        autosave.file(&mut game).unwrap().save("Crashed again", &snapshot, &Task::default()).unwrap();
        let source = home.path().join("download.bin");
        let read = |path: &Path| ["", "-wal"].map(|suffix| fs::read(with_suffix(path, suffix)).unwrap());
        let before = read(autosave.path());
        fs::write(&source, &before[0])
            .and_then(|()| fs::write(with_suffix(&source, "-wal"), &before[1]))
            .unwrap();

        assert!(is_world_file(&source));
        assert_eq!(library.import_world(&source, &Task::default()).unwrap(), "Crashed again");
        assert!(read(&source) == before);
        let entry = library.entries(None).into_iter().find(|entry| entry.name == "Crashed again").unwrap();
        assert_eq!(library.open(&entry.path).unwrap().1.world().block(SPOT), Block::BRICK);
    }

    #[test]
    fn what_is_not_a_sound_world_is_refused_by_name_and_leaves_nothing_behind() {
        let (home, library, autosave, _) = library_with("Castle");
        let (path, source) = (autosave.path().to_owned(), home.path().join("a.squishbox"));
        autosave.close();
        let (world, files) = (fs::read(path).unwrap(), files_in(library.folder(false)));
        let refusal = |task: &Task| library.import_world(&source, task).unwrap_err().to_string();
        assert!(refusal(&Task::default()).contains("no such file"));
        for (bytes, statement, cause) in [
            (&b"VOX "[..], "", "not a Squishbox world"),
            (&world[..world.len() / 2], "", "damaged"),
            (&world, "UPDATE chunks SET data = x'00'", "damaged"),
            (&world, "PRAGMA user_version = 3", "newer Squishbox"),
            (&world, "UPDATE blocks SET name = 'gold shape=spiral' WHERE name = 'gold'", "newer Squishbox"),
        ] {
            fs::write(&source, bytes).unwrap();
            if !statement.is_empty() {
                rusqlite::Connection::open(&source).unwrap().execute_batch(statement).unwrap();
            }
            assert!(refusal(&Task::default()).contains(cause), "{}", refusal(&Task::default()));
        }
        let stopped = Task::default();
        stopped.stop();
        assert!(refusal(&stopped).contains("stopped"));
        assert_eq!(files_in(library.folder(false)), files);
    }

    #[test]
    fn a_blueprint_is_kept_once_and_never_in_place_of_another() {
        let (home, library, ..) = library_with("Any");
        let source = home.path().join("barn.schem");
        for contents in ["one", "one", "two", "two"] {
            fs::write(&source, contents).and_then(|()| library.keep_blueprint(&source)).unwrap();
        }
        library.keep_blueprint(&library.exports().join("barn 2.schem")).unwrap();
        let kept = ["barn.schem", "barn 2.schem"]
            .map(|name| fs::read_to_string(library.exports().join(name)).unwrap());
        assert_eq!((kept, files_in(library.exports())), (["one".to_owned(), "two".to_owned()], 2));
    }

    #[test]
    fn blueprints_are_listed_newest_first() {
        let (_home, library, ..) = library_with("Any");
        fs::create_dir_all(library.exports().join("folder.vox")).unwrap();
        for (seconds, name) in (1..).zip(["old.VOX", "notes.txt", "my.house.schem"]) {
            let time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seconds * 100);
            File::create(library.exports().join(name)).unwrap().set_modified(time).unwrap();
        }
        let blueprints = library.blueprints();
        assert!(blueprints.iter().map(|file| &file.name).eq(["my.house", "old"]));
        assert!(!is_world_file(&blueprints[0].path));
    }
}
