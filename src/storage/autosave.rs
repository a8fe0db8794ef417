//! Keeps one game saved in one file. The game hands over a snapshot, and a thread writes it while play goes on.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::library::back_up;
use super::migration::migrate;
use super::world_file::{SaveReceipt, WorldFile};
use super::{StorageError, StorageFault};
use crate::game::{Game, Snapshot};
use crate::task::{Task, TaskPhase, Worker};

const SAVE_PERIOD: Duration = Duration::from_secs(4);
/// How often a thumbnail is taken, and how often a backup is considered. Both also happen at the first save.
const THUMBNAIL_PERIOD: Duration = Duration::from_secs(60);
const BACKUP_CHECK_PERIOD: Duration = Duration::from_secs(60);
/// An automatic save goes only to the write-ahead log, which is moved into the file itself this often. Any other save
/// is moved there at once.
const CHECKPOINT_PERIOD: Duration = Duration::from_secs(60);
/// A save of this many chunks takes about as long as a few frames.
const FEW_CHUNKS: usize = 256;

/// What the saving thread hands back: the file, and the result of the save.
type SaveOutcome = (Option<WorldFile>, Result<SaveReceipt, StorageFault>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum SaveReason {
    Automatic,
    Requested,
}

/// A save to be made on another thread. Its flags say which chores are due with it.
struct SaveJob {
    path: PathBuf,
    name: String,
    snapshot: Snapshot,
    makes_folder: bool,
    thumbnail: bool,
    checkpoint: bool,
    backup: bool,
}

pub struct Autosave {
    path: PathBuf,
    name: String,
    /// Whether the world is in the list of worlds, and so has a thumbnail and backups.
    listed: bool,
    /// The open file. It is none before a new world's first save, and while the saving thread has it.
    file: Option<WorldFile>,
    saving: Option<(Worker<SaveOutcome>, SaveReason)>,
    /// Whether a save has been asked for and has not begun.
    is_wanted: bool,
    /// Whether there is anything to save.
    behind: bool,
    last_save: Instant,
    last_thumbnail: Option<Instant>,
    last_backup: Option<Instant>,
    last_checkpoint: Instant,
    /// Why the last save failed.
    trouble: Option<StorageError>,
    /// A message about the file as it was opened, which the player has not been shown yet.
    remark: Option<&'static str>,
}

impl Autosave {
    /// Prepares to save a world that has no file yet. The first save makes the file.
    pub fn new(path: &Path, name: &str) -> Self {
        Self {
            path: path.to_owned(),
            name: name.to_owned(),
            listed: false,
            file: None,
            saving: None,
            is_wanted: false,
            behind: true,
            last_save: Instant::now(),
            last_thumbnail: None,
            last_backup: None,
            last_checkpoint: Instant::now(),
            trouble: None,
            remark: None,
        }
    }

    pub fn open(path: &Path) -> Result<(Self, Game), StorageError> {
        let open = || {
            let file = WorldFile::open(path)?;
            let autosave = Self::new(path, &file.label()?.name);
            let (game, remark) = file.load()?;
            Ok((Self { file: Some(file), remark, ..autosave }, game))
        };
        open().map_err(|fault: StorageFault| fault.at(path))
    }

    /// Opens the file at a path, or saves a new game there. The last value says whether the file existed.
    pub fn open_or_create(
        path: &Path,
        new: impl FnOnce() -> Game,
    ) -> Result<(Self, Game, bool), StorageError> {
        if path.metadata().is_ok_and(|file| file.len() > 0 || file.is_dir()) {
            return Self::open(path).map(|(autosave, game)| (autosave, game, true));
        }
        let mut autosave = Self::new(path, &path.file_stem().unwrap_or_default().to_string_lossy());
        let mut game = new();
        autosave.save(&mut game)?;
        Ok((autosave, game, false))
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

    pub fn take_remark(&mut self) -> Option<&'static str> {
        self.remark.take()
    }

    /// Starts a save when one is due, and collects one that has ended. Call it every frame, with whether the game has
    /// changed since the last. It never waits for the disk.
    pub fn tend(&mut self, game: &mut Game, changed: bool) {
        self.behind |= changed || self.trouble.is_some();
        if self.saving.as_mut().is_some_and(|(worker, _)| worker.ends_within(Duration::ZERO)) {
            self.finish(game);
        }
        match self.saving {
            None if self.is_wanted => self.start(game, SaveReason::Requested),
            None if self.behind && self.last_save.elapsed() > SAVE_PERIOD => {
                self.start(game, SaveReason::Automatic)
            }
            _ => {}
        }
    }

    /// Starts a save as soon as possible, without waiting for it. Once [`Self::is_requested`] is false, the save is in
    /// the file itself, or else [`Self::trouble`] says why not.
    pub fn request(&mut self, game: &mut Game) {
        self.is_wanted = true;
        self.tend(game, false);
    }

    pub fn is_requested(&self) -> bool {
        self.is_wanted || matches!(self.saving, Some((_, SaveReason::Requested)))
    }

    /// Whether [`Self::save`] might take long now. If many chunks are unsaved, this starts saving them in the
    /// background.
    pub fn is_catching_up(&mut self, game: &mut Game) -> bool {
        if self.saving.is_none() && self.trouble.is_none() && game.world().unsaved().len() > FEW_CHUNKS {
            self.request(game);
        }
        self.saving.is_some()
    }

    /// The progress of a large save that is under way.
    pub fn progress(&self) -> Option<TaskPhase> {
        self.saving.as_ref()?.0.progress().filter(|phase| phase.total > FEW_CHUNKS)
    }

    /// Cancels any save that is under way or asked for. The next automatic save makes up for it.
    pub fn stop(&mut self) {
        self.is_wanted = false;
        self.saving.iter().for_each(|(worker, _)| worker.task().stop());
    }

    /// Saves now, and waits until the save is on the disk.
    pub fn save(&mut self, game: &mut Game) -> Result<(), StorageError> {
        self.save_quietly(game);
        self.trouble.take().map_or(Ok(()), Err)
    }

    /// Like [`Self::save`], but leaves a failure in [`Self::trouble`].
    pub fn save_quietly(&mut self, game: &mut Game) {
        self.finish(game);
        self.start(game, SaveReason::Requested);
        self.finish(game);
    }

    /// Prepares for the game to be replaced by a new one, which takes over this file under a new name.
    pub fn start_over(&mut self, game: &mut Game, name: &str) {
        self.finish(game);
        self.set_name(name);
    }

    /// Waits for any save that is under way, and returns the file.
    pub(super) fn file(&mut self, game: &mut Game) -> Option<&WorldFile> {
        self.finish(game);
        self.file.as_ref()
    }

    pub(super) fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }

    fn start(&mut self, game: &Game, reason: SaveReason) {
        (self.behind, self.is_wanted) = (false, false);
        if reason == SaveReason::Requested {
            self.last_thumbnail = None;
        }
        let is_due = |last: &mut Option<Instant>, period: Duration| {
            let due = self.listed && last.is_none_or(|last| last.elapsed() > period);
            *last = if due { Some(Instant::now()) } else { *last };
            due
        };
        let save = SaveJob {
            path: self.path.clone(),
            name: self.name.clone(),
            snapshot: game.snapshot(),
            makes_folder: self.listed,
            thumbnail: is_due(&mut self.last_thumbnail, THUMBNAIL_PERIOD),
            checkpoint: reason == SaveReason::Requested || self.last_checkpoint.elapsed() > CHECKPOINT_PERIOD,
            backup: is_due(&mut self.last_backup, BACKUP_CHECK_PERIOD),
        };
        if save.checkpoint {
            self.last_checkpoint = Instant::now();
        }
        let mut file = self.file.take();
        let worker = Worker::start(move |task| {
            let receipt = save.make(&mut file, task);
            (file, receipt)
        });
        self.saving = Some((worker, reason));
    }

    fn finish(&mut self, game: &mut Game) {
        let Some((file, receipt)) = self.saving.take().map(|(worker, _)| worker.join()) else { return };
        (self.file, self.last_save) = (file, Instant::now());
        match receipt {
            Ok(receipt) => {
                receipt.hand_to(game);
                self.trouble = None;
            }
            Err(StorageFault::Stopped(_)) => self.behind = true,
            Err(fault) => self.trouble = Some(fault.at(&self.path)),
        }
    }

    /// Closes the file, and cancels any save that is under way.
    pub fn close(self) {}
}

impl SaveJob {
    /// Writes the save, and creates the file if there is none yet.
    fn make(&self, file: &mut Option<WorldFile>, task: &Task) -> Result<SaveReceipt, StorageFault> {
        let Self { path, name, snapshot, .. } = self;
        task.begin("Saving", 0);
        let (file, receipt) = match file {
            Some(file) => {
                file.stay_at(path)?;
                migrate(file, path, task)?;
                let receipt = file.save(name, snapshot, task)?;
                (file, receipt)
            }
            None => {
                path.parent().filter(|_| self.makes_folder).map_or(Ok(()), std::fs::create_dir_all)?;
                let (new, receipt) = WorldFile::create(path, name, snapshot, task)?;
                (file.insert(new), receipt)
            }
        };
        // The world is safe without a thumbnail or a backup, so their errors are ignored and they are tried again
        // later.
        self.thumbnail.then(|| file.take_thumbnail(snapshot));
        self.checkpoint.then(|| file.checkpoint()).transpose()?;
        self.backup.then(|| back_up(file, path, task));
        Ok(receipt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Block, BlockBox, BlockPos, Command, Scene};

    const SPOT: BlockPos = BlockPos::new(3, 3, 3);

    fn new_world() -> (tempfile::TempDir, Autosave, Game) {
        let folder = tempfile::tempdir().unwrap();
        let (autosave, game, _) =
            Autosave::open_or_create(&folder.path().join("world"), || Game::new(Scene::Flat, 0)).unwrap();
        (folder, autosave, game)
    }

    /// The block at `SPOT` in a copy of the file that lacks its log.
    fn copied(autosave: &Autosave) -> Block {
        let copy = autosave.path().with_file_name("copy");
        std::fs::copy(autosave.path(), &copy).unwrap();
        Autosave::open(&copy).unwrap().1.world().block(SPOT)
    }

    #[test]
    fn automatic_saves_reach_the_file_itself_once_a_minute() {
        let (_folder, mut autosave, mut game) = new_world();
        game.apply(Command::Fill(SPOT.into(), Block::GOLD)).unwrap();
        for (since_checkpoint, block) in [(Duration::ZERO, Block::AIR), (CHECKPOINT_PERIOD, Block::GOLD)] {
            autosave.last_save -= SAVE_PERIOD;
            autosave.last_checkpoint -= since_checkpoint;
            autosave.tend(&mut game, true);
            autosave.finish(&mut game);
            assert_eq!((game.world().unsaved().len(), copied(&autosave)), (0, block));
        }
    }

    #[test]
    fn an_edit_and_an_undo_during_a_save_are_kept_for_the_next() {
        let (_folder, mut autosave, mut game) = new_world();
        let far = BlockPos::new(9999, 3, 3);
        game.apply(Command::Fill(BlockBox::new(SPOT, far), Block::GOLD)).unwrap();
        assert!(autosave.is_catching_up(&mut game));
        game.apply(Command::Undo).unwrap();
        game.apply(Command::Fill(SPOT.into(), Block::BRICK)).unwrap();
        autosave.finish(&mut game);
        assert_eq!([SPOT, far].map(|pos| game.world().block(pos)), [Block::BRICK, Block::AIR]);
        autosave.save(&mut game).unwrap();
        assert_eq!((copied(&autosave), game.world().block(far)), (Block::BRICK, Block::AIR));
        assert!(!autosave.is_catching_up(&mut game));
    }
}
