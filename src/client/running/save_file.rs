//! The file that the game in the window is saved in.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::game::Game;
use crate::storage::{Autosave, Library, StorageError};
use crate::task::TaskPhase;

/// A player who tries again within this time of a failed save leaves the world unsaved.
const INSISTING: Duration = Duration::from_secs(30);

pub struct SaveFile {
    /// There is none for the playground that is shown when the last world cannot be opened, or after [`Self::close`].
    autosave: Option<Autosave>,
    /// Whether the world was made only so that there is one. A script's own scene may then take over its file.
    is_provisional: bool,
    /// Whether the game has changed since the last call of [`Self::tend`].
    has_changed: bool,
    /// When the player was told that leaving the world loses what is not saved.
    warned: Option<Instant>,
}

impl SaveFile {
    pub(super) fn new(autosave: Option<Autosave>, is_provisional: bool) -> Self {
        Self { autosave, is_provisional, has_changed: true, warned: None }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.autosave.as_ref().is_some_and(|autosave| autosave.path() == path)
    }

    /// Says why the player's work is not safe, if it is not.
    pub fn warning(&self, game: &Game) -> Option<String> {
        match (&self.autosave, game.world().damage()) {
            (None, _) => {
                Some("This world is not being saved. Open or create one in the list of worlds.".to_owned())
            }
            (_, Some(damage)) => {
                Some(format!("In this world {damage}. The list of worlds can restore a backup."))
            }
            (Some(autosave), None) => autosave
                .trouble()
                .map(|error| format!("The world cannot be saved: {}. Its last save is safe.", error.fault)),
        }
    }

    pub(super) fn autosave(&mut self) -> Option<&mut Autosave> {
        self.autosave.as_mut()
    }

    pub(super) fn note_change(&mut self) {
        self.has_changed = true;
    }

    /// Collects a save that has ended, and starts one that is due. It never waits for the disk.
    pub(super) fn tend(&mut self, game: &mut Game) {
        let has_changed = std::mem::take(&mut self.has_changed);
        if let Some(autosave) = &mut self.autosave {
            autosave.tend(game, has_changed);
        }
    }

    /// Asks for a save in the background, while frames go on.
    pub(super) fn request(&mut self, game: &mut Game) {
        if let Some(autosave) = &mut self.autosave {
            autosave.request(game);
        }
    }

    /// Says how the save that was requested went, once it is over.
    pub(super) fn outcome(&self) -> Option<Result<(), String>> {
        match &self.autosave {
            Some(autosave) if autosave.is_requested() => None,
            Some(autosave) if let Some(error) = autosave.trouble() => {
                Some(Err(format!("cannot save {error}")))
            }
            _ => Some(Ok(())),
        }
    }

    /// Whether a blocking save would freeze the window. If so, a save is under way in the background. Leaving a
    /// world and listing the worlds both block on a save, so they wait until this is false and little is left to do.
    pub(super) fn is_catching_up(&mut self, game: &mut Game) -> bool {
        self.autosave.as_mut().is_some_and(|autosave| autosave.is_catching_up(game))
    }

    /// How far a large save has come.
    pub(super) fn progress(&self) -> Option<TaskPhase> {
        self.autosave.as_ref()?.progress()
    }

    /// Gives up the save that is under way.
    pub(super) fn stop(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.stop();
        }
    }

    /// Takes what the player has yet to be told about the world that was opened last.
    pub(super) fn take_remark(&mut self) -> Option<&'static str> {
        self.autosave.as_mut()?.take_remark()
    }

    /// Saves, and blocks until the save is on the disk.
    pub(super) fn save(&mut self, game: &mut Game) -> Result<(), String> {
        let Some(autosave) = &mut self.autosave else { return Ok(()) };
        autosave.save(game).map_err(|error| format!("cannot save {error}"))
    }

    /// Saves the world before it is left. If that fails, the player is stopped once, and may then insist.
    pub(super) fn leave(&mut self, game: &mut Game) -> Result<(), String> {
        let insists = self.warned.take().is_some_and(|warned| warned.elapsed() < INSISTING);
        match self.autosave.as_mut().map(|autosave| autosave.save(game)) {
            Some(Err(error)) if !insists => {
                self.warned = Some(Instant::now());
                Err(format!(
                    "This world cannot be saved: {}. Do that again to leave it, and lose what is not saved.",
                    error.fault
                ))
            }
            _ => Ok(()),
        }
    }

    /// Lets go of the file without another save.
    pub(super) fn close(&mut self) {
        if let Some(autosave) = self.autosave.take() {
            autosave.close();
        }
    }

    /// Gets a file ready for the new world that is about to replace the game.
    pub(super) fn make_way(&mut self, library: &Library, name: &str, game: &mut Game) -> Result<(), String> {
        match &mut self.autosave {
            Some(autosave) if self.is_provisional && game.time() == 0.0 => autosave.start_over(game, name),
            _ => {
                self.leave(game)?;
                self.close();
                self.autosave = Some(library.add(name));
            }
        }
        self.is_provisional = false;
        Ok(())
    }

    /// Changes to another file, and replaces the game with the one in it. A failure changes neither.
    pub(super) fn open(
        &mut self,
        library: &Library,
        path: &Path,
        game: &mut Game,
    ) -> Result<(), StorageError> {
        let (autosave, opened) = library.open(path)?;
        self.close();
        self.autosave = Some(autosave);
        self.is_provisional = false;
        *game = opened;
        Ok(())
    }
}
