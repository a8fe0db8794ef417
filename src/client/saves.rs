//! Which file the game in the window is saved in, and changing from one world to another.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::game::{Game, Scene};
use crate::storage::{Entry, Keeper, Library, StorageError};

/// A second try within this time of the warning leaves a world unsaved.
const INSISTING: Duration = Duration::from_secs(30);

pub struct Saves {
    library: Library,
    /// None for the backdrop that is shown when the last world cannot be opened.
    keeper: Option<Keeper>,
    /// Whether the world was made only so that there is one, and may give way to a script's own scene.
    provisional: bool,
    /// When the player was told that leaving the world loses what is not saved.
    warned: Option<Instant>,
}

/// Something to do to a world in the list.
pub enum Errand {
    Open,
    Rename(String),
    Duplicate(String),
    SetDeleted(bool),
    RestoreBackup(PathBuf),
}

impl Saves {
    /// Opens the file that was asked for, or the last world, or a new playground. If the last world cannot be
    /// opened, it says why.
    pub fn start(file: Option<&Path>) -> Result<(Self, Game, Option<StorageError>), StorageError> {
        let (library, new) = (Library::locate(), || Game::new(Scene::Playground, Scene::DEFAULT_SEED));
        let (keeper, game, is_old, trouble) = match (file, library.last()) {
            (Some(path), _) => Keeper::open_or_create(path, new)
                .map(|(keeper, game, is_old)| (Some(keeper), game, is_old, None))?,
            (None, None) => (Some(library.add("Playground")), new(), false, None),
            (None, Some(last)) => match library.open(&last) {
                Ok((keeper, game)) => (Some(keeper), game, true, None),
                Err(error) => (None, new(), false, Some(error)),
            },
        };
        Ok((Self { library, keeper, provisional: !is_old, warned: None }, game, trouble))
    }

    /// `changed` says whether the game has since the last call.
    pub fn tend(&mut self, game: &mut Game, changed: bool) {
        self.keeper.iter_mut().for_each(|keeper| keeper.tend(game, changed));
    }

    /// Why the player's work is not safe, if it is not.
    pub fn warning(&self, game: &Game) -> Option<String> {
        match (&self.keeper, game.world().damage()) {
            (None, _) => {
                Some("This world is not being saved. Open or create one in the list of worlds.".to_owned())
            }
            (_, Some(damage)) => {
                Some(format!("In this world {damage}. The list of worlds can restore a backup."))
            }
            (Some(keeper), None) => keeper
                .trouble()
                .map(|error| format!("The world cannot be saved: {}. Its last save is safe.", error.fault)),
        }
    }

    pub fn is_in_play(&self, path: &Path) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.path() == path)
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn save(&mut self, game: &mut Game) -> Result<(), String> {
        self.keeper
            .as_mut()
            .map_or(Ok(()), |keeper| keeper.save(game))
            .map_err(|error| format!("cannot save {error}"))
    }

    /// Saves the world before it is left. If that fails, the player is stopped once.
    pub fn leave(&mut self, game: &mut Game) -> Result<(), String> {
        let insists = self.warned.take().is_some_and(|warned| warned.elapsed() < INSISTING);
        match self.keeper.as_mut().map(|keeper| keeper.save(game)) {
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
    pub fn close(&mut self) {
        self.keeper.take().into_iter().for_each(Keeper::close);
    }

    /// Gets a file ready for the new world that is about to replace this one.
    pub fn make_way(&mut self, game: &mut Game, name: &str) -> Result<(), String> {
        match &mut self.keeper {
            Some(keeper) if self.provisional && game.time() == 0.0 => keeper.start_over(game, name),
            _ => {
                self.leave(game)?;
                self.close();
                self.keeper = Some(self.library.add(name));
            }
        }
        self.provisional = false;
        Ok(())
    }

    /// The world in play is saved first, so that it is listed as it is now.
    pub fn entries(&mut self, game: &mut Game) -> Vec<Entry> {
        self.keeper.iter_mut().for_each(|keeper| keeper.save_quietly(game));
        self.library.entries(self.keeper.as_mut().map(|keeper| (keeper, game)))
    }

    /// It may put another game in play.
    pub fn run(&mut self, errand: Errand, path: &Path, game: &mut Game) -> Result<(), String> {
        let is_in_play = self.is_in_play(path);
        let (library, in_play) = (&self.library, self.keeper.as_mut().map(|keeper| (keeper, &mut *game)));
        let done = match errand {
            Errand::Open if is_in_play => Ok(()),
            Errand::Open => {
                self.leave(game)?;
                self.open(path, game)
            }
            Errand::Rename(name) => library.rename(path, &name, in_play),
            Errand::Duplicate(name) => library.duplicate(path, &name, in_play),
            Errand::SetDeleted(deleted) => library.set_deleted(path, deleted),
            Errand::RestoreBackup(backup) if is_in_play => {
                self.leave(game)?;
                self.close();
                let restored = self.library.restore_backup(path, &backup);
                // Whether or not that worked, the game needs its file back.
                restored.and(self.open(path, game))
            }
            Errand::RestoreBackup(backup) => library.restore_backup(path, &backup),
        };
        done.map_err(|error| error.fault.to_string())
    }

    fn open(&mut self, path: &Path, game: &mut Game) -> Result<(), StorageError> {
        let (keeper, opened) = self.library.open(path)?;
        self.close();
        (self.keeper, self.provisional, *game) = (Some(keeper), false, opened);
        Ok(())
    }
}
