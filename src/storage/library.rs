//! The player's worlds: a folder of world files, their backups, and those that have been deleted.
//!
//! A world's name is kept inside its file. The file's own name is a number, so no name can become a path.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::world_file::{Label, WorldFile};
use super::{Fault, Keeper, StorageError, with_suffix};
use crate::game::Game;

const EXTENSION: &str = "squishbox";
/// The newest first.
const BACKUPS: [&str; 2] = [".backup", ".older-backup"];

const BACKUP_PERIOD: Duration = Duration::from_secs(600);

pub struct Library {
    home: PathBuf,
}

/// One world in the list.
pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    /// Seconds since 1970.
    pub saved_at: u64,
    /// Each backup, and when it was saved. The newest is first.
    pub backups: Vec<(PathBuf, u64)>,
    pub thumbnail: Option<Vec<u8>>,
    /// Why it cannot be opened.
    pub fault: Option<Fault>,
    pub deleted: bool,
}

/// The game in play and its keeper, who holds that file's lock.
pub type InPlay<'a> = Option<(&'a mut Keeper, &'a mut Game)>;

impl Library {
    pub fn locate() -> Self {
        Self { home: super::folders::home() }
    }

    /// The world that was played last, if it is still there.
    pub fn last(&self) -> Option<PathBuf> {
        let name = fs::read_to_string(self.home.join("last-world")).ok()?;
        Some(self.folder(false).join(Path::new(name.trim()).file_name()?)).filter(|path| path.is_file())
    }

    /// A keeper for a new world.
    pub fn add(&self, name: &str) -> Keeper {
        let path = self.unused_path(false);
        self.note_played(&path);
        Keeper::new(&path, name).listed()
    }

    pub fn open(&self, path: &Path) -> Result<(Keeper, Game), StorageError> {
        let (keeper, game) = Keeper::open(path)?;
        self.note_played(path);
        Ok((keeper.listed(), game))
    }

    /// The last saved first.
    pub fn entries(&self, mut in_play: InPlay) -> Vec<Entry> {
        let mut entries = Vec::new();
        for deleted in [false, true] {
            let paths =
                fs::read_dir(self.folder(deleted)).into_iter().flatten().flatten().map(|file| file.path());
            for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            {
                let read = |file: &WorldFile| Ok((file.label()?, file.thumbnail()));
                let read_backup =
                    |backup: PathBuf| Some((read(&WorldFile::open(&backup).ok()?).ok()?, backup));
                let found: Vec<_> = BACKUPS
                    .into_iter()
                    .filter_map(|suffix| read_backup(with_suffix(&path, suffix)))
                    .collect();
                let backups =
                    found.iter().map(|((label, _), backup)| (backup.clone(), label.saved_at)).collect();
                let backup = found.into_iter().next().map(|(shown, _)| shown);
                let (shown, fault) = match with_file(&path, &mut in_play, read) {
                    Ok(shown) => (Some(shown), None),
                    Err(error) => (backup, Some(error.fault)),
                };
                let nameless = || {
                    (
                        Label {
                            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                            saved_at: 0,
                        },
                        None,
                    )
                };
                let (Label { name, saved_at }, thumbnail) = shown.unwrap_or_else(nameless);
                entries.push(Entry { path, name, saved_at, backups, thumbnail, fault, deleted });
            }
        }
        entries.sort_by(|a, b| (b.saved_at, &b.path).cmp(&(a.saved_at, &a.path)));
        entries
    }

    pub fn rename(&self, path: &Path, name: &str, mut in_play: InPlay) -> Result<(), StorageError> {
        with_file(path, &mut in_play, |file| file.rename(name))?;
        in_play
            .into_iter()
            .filter(|(keeper, _)| keeper.path() == path)
            .for_each(|(keeper, _)| keeper.set_name(name));
        Ok(())
    }

    pub fn duplicate(&self, path: &Path, name: &str, mut in_play: InPlay) -> Result<(), StorageError> {
        let copy = self.unused_path(false);
        with_file(path, &mut in_play, |file| file.copy_to(&copy))?;
        self.rename(&copy, name, None)
    }

    /// Moves a world, with its backups, among the deleted ones or back. It must not be open.
    pub fn set_deleted(&self, path: &Path, deleted: bool) -> Result<(), StorageError> {
        let to = self.unused_path(deleted);
        move_world(path, &to, &BACKUPS).map_err(|fault| fault.at(path))
    }

    /// Puts a backup in its world's place. The world as it was goes among the deleted ones.
    pub fn restore_backup(&self, path: &Path, backup: &Path) -> Result<(), StorageError> {
        let restore = || {
            let (backup, restored, replaced) =
                (WorldFile::open(backup)?, with_suffix(path, ".restored"), self.unused_path(true));
            backup.verify().and_then(|()| backup.copy_to(&restored))?;
            move_world(path, &replaced, &[])?;
            Ok(fs::rename(restored, path)?)
        };
        restore().map_err(|fault: Fault| fault.at(path))
    }

    /// Where models are exported to from the window.
    pub fn exports(&self) -> PathBuf {
        self.home.join("models")
    }

    fn folder(&self, deleted: bool) -> PathBuf {
        self.home.join(if deleted { "deleted-worlds" } else { "worlds" })
    }

    fn unused_path(&self, deleted: bool) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        (now..)
            .map(|number| self.folder(deleted).join(format!("{number}.{EXTENSION}")))
            .find(|path| !path.exists())
            .unwrap_or_default()
    }

    /// If this fails, so will the saves, which say so.
    fn note_played(&self, path: &Path) {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        fs::create_dir_all(&self.home).and_then(|()| fs::write(self.home.join("last-world"), name)).ok();
    }
}

/// Keeps a copy of the last save, and the copy before it, unless the save is damaged or the last copy is recent.
pub(super) fn back_up(file: &WorldFile, path: &Path) -> Result<(), Fault> {
    let [newer, older] = BACKUPS.map(|suffix| with_suffix(path, suffix));
    let age = newer.metadata().and_then(|newer| newer.modified()).ok().and_then(|made| made.elapsed().ok());
    if age.is_some_and(|age| age < BACKUP_PERIOD) {
        return Ok(());
    }
    file.verify()?;
    fs::rename(&newer, older).ok();
    file.copy_to(&newer)
}

fn with_file<T>(
    path: &Path,
    in_play: &mut InPlay,
    work: impl FnOnce(&WorldFile) -> Result<T, Fault>,
) -> Result<T, StorageError> {
    let open = in_play
        .as_mut()
        .filter(|(keeper, _)| keeper.path() == path)
        .and_then(|(keeper, game)| keeper.file(game));
    let outcome = match open {
        Some(file) => work(file),
        None => WorldFile::open(path).and_then(|file| work(&file)),
    };
    outcome.map_err(|fault| fault.at(path))
}

fn move_world(from: &Path, to: &Path, companions: &[&str]) -> Result<(), Fault> {
    // Opening it also folds its log in, unless it is damaged.
    if let Err(Fault::InUse) = WorldFile::open(from) {
        return Err(Fault::InUse);
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)?;
    for suffix in companions.iter().chain(&["-wal"]) {
        fs::rename(with_suffix(from, suffix), with_suffix(to, suffix)).ok();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Block, BlockPos, Command, Scene};

    const SPOT: BlockPos = BlockPos::new(3, 3, 3);

    fn library_with(name: &str) -> (tempfile::TempDir, Library, Keeper, Game) {
        let home = tempfile::tempdir().unwrap();
        let library = Library { home: home.path().join("a folder, 100% new?") };
        let (mut keeper, mut game) = (library.add(name), Game::new(Scene::Flat, 0));
        game.apply(Command::Fill(SPOT.into(), Block::GOLD)).unwrap();
        keeper.save(&mut game).unwrap();
        (home, library, keeper, game)
    }

    fn names(library: &Library, deleted: bool) -> Vec<String> {
        let mut names: Vec<String> = library
            .entries(None)
            .into_iter()
            .filter(|entry| entry.deleted == deleted)
            .map(|entry| entry.name)
            .collect();
        names.sort();
        names
    }

    #[test]
    fn any_name_stays_a_name_through_renaming_copying_and_deleting() {
        let odd = ["../../etc/x'; DROP TABLE chunks;--", "CON", "世界 \"1\"\\"];
        let (_home, library, mut keeper, mut game) = library_with(odd[0]);
        let path = keeper.path().to_owned();
        assert_eq!(library.entries(Some((&mut keeper, &mut game)))[0].name, odd[0]);
        library.duplicate(&path, odd[1], Some((&mut keeper, &mut game))).unwrap();
        library.rename(&path, odd[2], Some((&mut keeper, &mut game))).unwrap();
        keeper.save(&mut game).unwrap();
        assert!(matches!(library.set_deleted(&path, true).unwrap_err().fault, Fault::InUse));
        keeper.close();
        assert_eq!(
            (names(&library, false), library.last()),
            (vec![odd[1].to_owned(), odd[2].to_owned()], Some(path.clone()))
        );

        library.set_deleted(&path, true).unwrap();
        assert_eq!((names(&library, true), library.last()), (vec![odd[2].to_owned()], None));
        let deleted = library.entries(None).into_iter().find(|entry| entry.deleted).unwrap();
        library.set_deleted(&deleted.path, false).unwrap();
        for entry in library.entries(None) {
            assert_eq!(library.open(&entry.path).unwrap().1.state_hash(), game.state_hash());
            let thumbnail = entry.thumbnail.unwrap();
            assert!(
                thumbnail[2] > 200 && thumbnail.ends_with(&Block::GRASS.colour()),
                "sky above, grass below"
            );
        }
    }

    #[test]
    fn a_ruined_world_is_listed_by_its_backup_and_restored_from_it() {
        let (_home, library, keeper, _) = library_with("Castle");
        let path = keeper.path().to_owned();
        keeper.close();
        fs::write(&path, [7; 5000]).unwrap();
        let entry = library.entries(None).remove(0);
        assert!(entry.name == "Castle" && entry.fault.is_some());
        library.restore_backup(&path, &entry.backups[0].0).unwrap();
        assert_eq!(library.open(&path).unwrap().1.world().block(SPOT), Block::GOLD);
        assert_eq!(names(&library, true).len(), 1, "what it replaced is kept");
    }

    #[test]
    fn saved_chunks_leave_memory_when_far_away_and_come_back() {
        let (_home, _, mut keeper, mut game) = library_with("Far");
        let far = |index: i32| BlockPos::new(10_000 + 32 * index, 100, 0);
        game.apply(Command::Fill(crate::BlockBox::new(far(0), far(499)), Block::BRICK)).unwrap();
        let (hash, before) = (game.state_hash(), game.world().loaded_chunks());
        keeper.save(&mut game).unwrap();
        game.world().unload_far_from(game.player().position());
        assert!(before >= 500 && game.world().loaded_chunks() < 20);
        assert_eq!((game.state_hash(), game.world().block(far(250))), (hash, Block::BRICK));
        game.apply(Command::Undo).unwrap();
        assert_eq!(game.world().block(far(400)), Block::AIR);
    }
}
