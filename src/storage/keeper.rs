//! Keeps one game saved in one file. The game hands over a snapshot, and a thread does the rest.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::library::back_up;
use super::world_file::{Receipt, WorldFile};
use super::{Fault, StorageError};
use crate::game::{Game, Snapshot};

const SAVE_PERIOD: Duration = Duration::from_secs(4);
/// The first of each is made with the first save.
const THUMBNAIL_PERIOD: Duration = Duration::from_secs(60);
const BACKUP_CHECK_PERIOD: Duration = Duration::from_secs(60);

/// What the saving thread hands back.
type Saved = (Option<WorldFile>, Result<Receipt, Fault>);

pub struct Keeper {
    path: PathBuf,
    name: String,
    /// Whether it is in the list of worlds, and so has a thumbnail and backups.
    listed: bool,
    /// None before the first save of a new world, and during a save.
    file: Option<WorldFile>,
    saving: Option<JoinHandle<Saved>>,
    /// Whether there is anything to save.
    behind: bool,
    last_save: Instant,
    last_thumbnail: Option<Instant>,
    last_backup: Option<Instant>,
    /// Why the last save failed.
    trouble: Option<StorageError>,
}

impl Keeper {
    /// For a world that has no file yet. The first save makes it.
    pub fn new(path: &Path, name: &str) -> Self {
        Self {
            path: path.to_owned(),
            name: name.to_owned(),
            listed: false,
            file: None,
            saving: None,
            behind: true,
            last_save: Instant::now(),
            last_thumbnail: None,
            last_backup: None,
            trouble: None,
        }
    }

    pub fn open(path: &Path) -> Result<(Self, Game), StorageError> {
        let open = || {
            let file = WorldFile::open(path)?;
            let (keeper, game) = (Self::new(path, &file.label()?.name), file.load()?);
            Ok((Self { file: Some(file), ..keeper }, game))
        };
        open().map_err(|fault: Fault| fault.at(path))
    }

    /// Opens the file at a path, or makes one there of a new game. Says too whether it was there.
    pub fn open_or_create(
        path: &Path,
        new: impl FnOnce() -> Game,
    ) -> Result<(Self, Game, bool), StorageError> {
        if path.metadata().is_ok_and(|file| file.len() > 0 || file.is_dir()) {
            return Self::open(path).map(|(keeper, game)| (keeper, game, true));
        }
        let (mut keeper, mut game) =
            (Self::new(path, &path.file_stem().unwrap_or_default().to_string_lossy()), new());
        keeper.save(&mut game)?;
        Ok((keeper, game, false))
    }

    pub(super) fn listed(self) -> Self {
        Self { listed: true, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn trouble(&self) -> Option<&StorageError> {
        self.trouble.as_ref()
    }

    /// To be called every frame, with whether the game has changed since the last. It never waits for the disk.
    pub fn tend(&mut self, game: &mut Game, changed: bool) {
        self.behind |= changed || self.trouble.is_some();
        if self.saving.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish(game);
        }
        if self.behind && self.saving.is_none() && self.last_save.elapsed() > SAVE_PERIOD {
            self.start(game.snapshot());
        }
    }

    /// Saves now, and waits until that is on the disk.
    pub fn save(&mut self, game: &mut Game) -> Result<(), StorageError> {
        self.save_quietly(game);
        self.trouble.take().map_or(Ok(()), Err)
    }

    /// The same, leaving a failure to [`Self::trouble`].
    pub fn save_quietly(&mut self, game: &mut Game) {
        self.finish(game);
        self.last_thumbnail = None;
        self.start(game.snapshot());
        self.finish(game);
    }

    /// The game is about to be replaced by a new one, which is to have this file.
    pub fn start_over(&mut self, game: &mut Game, name: &str) {
        self.finish(game);
        self.set_name(name);
    }

    /// The file, once no save is under way.
    pub(super) fn file(&mut self, game: &mut Game) -> Option<&WorldFile> {
        self.finish(game);
        self.file.as_ref()
    }

    pub(super) fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }

    fn start(&mut self, snapshot: Snapshot) {
        self.behind = false;
        let is_due = |last: &mut Option<Instant>, period: Duration| {
            let due = self.listed && last.is_none_or(|last| last.elapsed() > period);
            *last = if due { Some(Instant::now()) } else { *last };
            due
        };
        let (picture, backup) = (
            is_due(&mut self.last_thumbnail, THUMBNAIL_PERIOD),
            is_due(&mut self.last_backup, BACKUP_CHECK_PERIOD),
        );
        let (mut file, path, name, listed) =
            (self.file.take(), self.path.clone(), self.name.clone(), self.listed);
        self.saving = Some(std::thread::spawn(move || {
            let receipt = match &file {
                Some(file) => file.stay_at(&path).and_then(|()| file.save(&name, &snapshot)),
                None => {
                    let folder = path.parent().filter(|_| listed).map_or(Ok(()), std::fs::create_dir_all);
                    folder.map_err(Fault::from).and_then(|()| WorldFile::create(&path, &name, &snapshot)).map(
                        |(new, receipt)| {
                            file = Some(new);
                            receipt
                        },
                    )
                }
            };
            // The world is safe without these, so a failure is left for the next time.
            if let (Some(file), true) = (&file, receipt.is_ok()) {
                picture.then(|| file.take_thumbnail(&snapshot));
                backup.then(|| back_up(file, &path));
            }
            (file, receipt)
        }));
    }

    fn finish(&mut self, game: &mut Game) {
        if let Some(saving) = self.saving.take() {
            let (file, receipt) = saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.trouble =
                receipt.map(|receipt| receipt.hand_to(game)).map_err(|fault| fault.at(&self.path)).err();
            (self.file, self.last_save) = (file, Instant::now());
        }
    }

    /// Lets go of the file without another save.
    pub fn close(mut self) {
        drop(self.saving.take().map(JoinHandle::join));
    }
}
