//! The player's worlds: a folder of world files with their backups, and a folder of deleted ones.
//!
//! A world's name is kept inside its file. The file's own name is a number, so nothing that the player types can become
//! a path.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::migration::{kept_copies, kept_suffixes};
use super::world_file::{WorldFile, WorldLabel};
use super::{Autosave, StorageError, StorageFault, with_suffix};
use crate::game::Game;
use crate::task::Task;

pub const EXTENSION: &str = "squishbox";
/// The suffixes of a world's backups, newest first.
const BACKUPS: [&str; 2] = [".backup", ".older-backup"];

const BACKUP_PERIOD: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Library {
    home: PathBuf,
}

/// One world in the list.
pub struct WorldEntry {
    pub path: PathBuf,
    pub name: String,
    /// When it was saved, in seconds since 1970.
    pub saved_at: u64,
    /// Each backup, and when it was saved. The newest is first.
    pub backups: Vec<(PathBuf, u64)>,
    pub thumbnail: Option<Vec<u8>>,
    /// Why the world cannot be opened, if it cannot.
    pub fault: Option<StorageFault>,
    pub deleted: bool,
}

/// The game that is being played, with its autosave. That holds the file's lock, so the file must be reached through
/// it.
pub type InPlay<'a> = Option<(&'a mut Autosave, &'a mut Game)>;

impl WorldEntry {
    /// Describes a world file. One that cannot be opened takes the name and the picture of its newest backup, or else
    /// goes by its file name.
    fn read(path: PathBuf, deleted: bool, in_play: &mut InPlay) -> Self {
        let preview = |file: &WorldFile| Ok((file.label()?, file.thumbnail()));
        let mut backups = Vec::new();
        let mut shown = None;
        for backup in BACKUPS.map(|suffix| with_suffix(&path, suffix)).into_iter().chain(kept_copies(&path)) {
            if let Ok((label, thumbnail)) = WorldFile::open(&backup).and_then(|file| preview(&file)) {
                backups.push((backup, label.saved_at));
                shown.get_or_insert((label, thumbnail));
            }
        }
        let mut fault = None;
        match with_file(&path, in_play, preview) {
            Ok(own) => shown = Some(own),
            Err(error) => fault = Some(error.fault),
        }
        let (WorldLabel { name, saved_at }, thumbnail) = shown.unwrap_or_else(|| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            (WorldLabel { name, saved_at: 0 }, None)
        });
        Self { path, name, saved_at, backups, thumbnail, fault, deleted }
    }
}

impl Library {
    pub fn locate() -> Self {
        Self { home: super::folders::home() }
    }

    #[cfg(all(test, feature = "client"))]
    pub fn in_folder(home: &Path) -> Self {
        Self { home: home.to_owned() }
    }

    /// The world that was played last, if it is still there.
    pub fn last(&self) -> Option<PathBuf> {
        let name = fs::read_to_string(self.home.join("last-world")).ok()?;
        Some(self.folder(false).join(Path::new(name.trim()).file_name()?)).filter(|path| path.is_file())
    }

    /// Chooses a file for a new world, and returns the autosave that will create it.
    pub fn add(&self, name: &str) -> Autosave {
        let path = self.unused_path(false);
        self.note_played(&path);
        Autosave::new(&path, name).listed()
    }

    pub fn open(&self, path: &Path) -> Result<(Autosave, Game), StorageError> {
        let (autosave, game) = Autosave::open(path)?;
        self.note_played(path);
        Ok((autosave.listed(), game))
    }

    /// Lists every world, the deleted ones too, with the most recently saved first.
    pub fn entries(&self, mut in_play: InPlay) -> Vec<WorldEntry> {
        let mut entries = Vec::new();
        for deleted in [false, true] {
            for file in fs::read_dir(self.folder(deleted)).into_iter().flatten().flatten() {
                let path = file.path();
                if path.extension().is_some_and(|extension| extension == EXTENSION) {
                    entries.push(WorldEntry::read(path, deleted, &mut in_play));
                }
            }
        }
        entries.sort_by(|a, b| (b.saved_at, &b.path).cmp(&(a.saved_at, &a.path)));
        entries
    }

    pub fn rename(&self, path: &Path, name: &str, mut in_play: InPlay) -> Result<(), StorageError> {
        with_file(path, &mut in_play, |file| file.rename(name))?;
        if let Some((autosave, _)) = in_play.filter(|(autosave, _)| autosave.path() == path) {
            autosave.set_name(name);
        }
        Ok(())
    }

    pub fn duplicate(&self, path: &Path, name: &str, mut in_play: InPlay) -> Result<(), StorageError> {
        let copy = self.unused_path(false);
        with_file(path, &mut in_play, |file| file.copy_to(&copy))?;
        self.rename(&copy, name, None)
    }

    /// Moves a world and its backups into the folder of deleted worlds, or back out of it. The world must not be open.
    pub fn set_deleted(&self, path: &Path, deleted: bool) -> Result<(), StorageError> {
        let to = self.unused_path(deleted);
        let backups: Vec<String> = BACKUPS.map(String::from).into_iter().chain(kept_suffixes(path)).collect();
        move_world(path, &to, &backups).map_err(|fault| fault.at(path))
    }

    /// Replaces a world with one of its backups. The replaced file goes into the folder of deleted worlds.
    pub fn restore_backup(&self, path: &Path, backup: &Path) -> Result<(), StorageError> {
        let restore = || {
            let backup = WorldFile::open(backup)?;
            let restored = with_suffix(path, ".restored");
            let replaced = self.unused_path(true);
            backup.verify(&Task::default()).and_then(|()| backup.copy_to(&restored))?;
            move_world(path, &replaced, &[])?;
            Ok(fs::rename(restored, path)?)
        };
        restore().map_err(|fault: StorageFault| fault.at(path))
    }

    /// The folder that the window exports models to.
    pub fn exports(&self) -> PathBuf {
        self.home.join("models")
    }

    pub fn exported_worlds(&self) -> PathBuf {
        self.home.join("exported-worlds")
    }

    pub(super) fn folder(&self, deleted: bool) -> PathBuf {
        self.home.join(if deleted { "deleted-worlds" } else { "worlds" })
    }

    pub(super) fn unused_path(&self, deleted: bool) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        (now..)
            .map(|number| self.folder(deleted).join(format!("{number}.{EXTENSION}")))
            .find(|path| !path.exists())
            .unwrap_or_default()
    }

    /// Records which world was played last. An error is ignored, since saving will fail too and report it.
    fn note_played(&self, path: &Path) {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        fs::create_dir_all(&self.home).and_then(|()| fs::write(self.home.join("last-world"), name)).ok();
    }
}

/// Makes a backup of the last save, and keeps the backup before it. It does nothing if the last backup is recent, and
/// it fails if the save is damaged.
pub(super) fn back_up(file: &WorldFile, path: &Path, task: &Task) -> Result<(), StorageFault> {
    let [newer, older] = BACKUPS.map(|suffix| with_suffix(path, suffix));
    let age = newer.metadata().and_then(|newer| newer.modified()).ok().and_then(|made| made.elapsed().ok());
    if age.is_some_and(|age| age < BACKUP_PERIOD) {
        return Ok(());
    }
    file.verify(task)?;
    task.begin("Backing up", 0);
    fs::rename(&newer, older).ok();
    file.copy_to(&newer)
}

pub(super) fn with_file<T>(
    path: &Path,
    in_play: &mut InPlay,
    work: impl FnOnce(&WorldFile) -> Result<T, StorageFault>,
) -> Result<T, StorageError> {
    let open = in_play
        .as_mut()
        .filter(|(autosave, _)| autosave.path() == path)
        .and_then(|(autosave, game)| autosave.file(game));
    let outcome = match open {
        Some(file) => work(file),
        None => WorldFile::open(path).and_then(|file| work(&file)),
    };
    outcome.map_err(|fault| fault.at(path))
}

fn move_world(from: &Path, to: &Path, companions: &[String]) -> Result<(), StorageFault> {
    // Opening and closing the file also moves its log into it, unless it is damaged.
    if let Err(StorageFault::InUse) = WorldFile::open(from) {
        return Err(StorageFault::InUse);
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)?;
    for suffix in companions.iter().map(String::as_str).chain(["-wal"]) {
        fs::rename(with_suffix(from, suffix), with_suffix(to, suffix)).ok();
    }
    Ok(())
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{Block, BlockPos, Command, Scene};

    pub const SPOT: BlockPos = BlockPos::new(3, 3, 3);

    pub fn library_with(name: &str) -> (tempfile::TempDir, Library, Autosave, Game) {
        let home = tempfile::tempdir().unwrap();
        let library = Library { home: home.path().join("a folder, 100% new?") };
        let (mut autosave, mut game) = (library.add(name), Game::new(Scene::Flat, 0));
        game.apply(Command::Fill(SPOT.into(), Block::GOLD)).unwrap();
        autosave.save(&mut game).unwrap();
        (home, library, autosave, game)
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
        let (_home, library, mut autosave, mut game) = library_with(odd[0]);
        let path = autosave.path().to_owned();
        assert_eq!(library.entries(Some((&mut autosave, &mut game)))[0].name, odd[0]);
        library.duplicate(&path, odd[1], Some((&mut autosave, &mut game))).unwrap();
        library.rename(&path, odd[2], Some((&mut autosave, &mut game))).unwrap();
        autosave.save(&mut game).unwrap();
        assert!(matches!(library.set_deleted(&path, true).unwrap_err().fault, StorageFault::InUse));
        autosave.close();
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
        let (_home, library, autosave, _) = library_with("Castle");
        let path = autosave.path().to_owned();
        autosave.close();
        fs::write(&path, [7; 5000]).unwrap();
        let entry = library.entries(None).remove(0);
        assert!(entry.name == "Castle" && entry.fault.is_some());
        library.restore_backup(&path, &entry.backups[0].0).unwrap();
        assert_eq!(library.open(&path).unwrap().1.world().block(SPOT), Block::GOLD);
        assert_eq!(names(&library, true).len(), 1, "what it replaced is kept");
    }

    #[test]
    fn an_old_world_is_migrated_only_by_a_save_and_its_copy_outlasts_the_other_backups() {
        let (_home, library, ..) = library_with("New");
        let path = library.unused_path(false);
        fs::write(&path, include_bytes!("../../tests/worlds/format-1.squishbox")).unwrap();
        let format = |path: &Path| WorldFile::open(path).unwrap().format().unwrap();
        let entry = |deleted: bool| {
            let mut entries = library.entries(None).into_iter();
            entries.find(|entry| entry.name == "Old" && entry.deleted == deleted).unwrap()
        };
        library.rename(&path, "Old", None).unwrap();
        let hash = library.open(&path).unwrap().1.state_hash();
        assert_eq!((entry(false).backups.len(), format(&path)), (0, 1));

        for block in [Block::GOLD, Block::LADDER, Block::TORCH] {
            let (mut autosave, mut game) = library.open(&path).unwrap();
            game.apply(Command::Fill(SPOT.into(), block)).unwrap();
            autosave.save(&mut game).unwrap();
            let newest = fs::File::options().write(true).open(with_suffix(&path, BACKUPS[0])).unwrap();
            newest.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        library.set_deleted(&path, true).unwrap();
        let WorldEntry { path, backups, .. } = entry(true);
        assert!(backups.iter().map(|(backup, _)| format(backup)).eq([2, 2, 1]));

        library.restore_backup(&path, &backups[2].0).unwrap();
        let (mut autosave, mut game) = library.open(&path).unwrap();
        assert_eq!(game.state_hash(), hash);
        autosave.save(&mut game).unwrap();
        assert_eq!(kept_suffixes(&path).len(), 1, "the same save is not kept twice");
    }

    #[test]
    fn saved_chunks_leave_memory_when_far_away_and_come_back() {
        let (_home, _, mut autosave, mut game) = library_with("Far");
        let far = |index: i32| BlockPos::new(10_000 + 32 * index, 100, 0);
        game.apply(Command::Fill(crate::BlockBox::new(far(0), far(499)), Block::BRICK)).unwrap();
        let (hash, before) = (game.state_hash(), game.world().loaded_chunks());
        autosave.save(&mut game).unwrap();
        game.world().unload_far_from(game.player().position());
        assert!(before >= 500 && game.world().loaded_chunks() < 20);
        assert_eq!((game.state_hash(), game.world().block(far(250))), (hash, Block::BRICK));
        game.apply(Command::Undo).unwrap();
        assert_eq!(game.world().block(far(400)), Block::AIR);
    }
}
