//! The game that is being played, and its automatic saves.

use std::io::Write;
use std::path::Path;

use bevy::prelude::*;

use super::save_file::SaveFile;
use crate::client::common::Notice;
use crate::game::{Command, Game, Scene};
use crate::storage::{Autosave, Library, StorageError};

/// The game in the window. It dereferences to [`Game`], for reading only.
///
/// The save file is part of this resource because dropping it must save the game: the system can end the program
/// without asking to close the window, as Cmd+Q does on macOS.
#[derive(Resource, Deref)]
pub struct CurrentGame {
    #[deref]
    game: Game,
    file: SaveFile,
}

impl CurrentGame {
    /// Opens the file that was asked for, or else the last world, or else a new playground. If the last world cannot
    /// be opened, the game is a playground that is not saved, and the reason comes with it. Water flows in a new
    /// playground.
    pub fn open(
        library: &Library,
        path: Option<&Path>,
    ) -> Result<(Self, Option<StorageError>), StorageError> {
        let playground = || {
            let mut game = Game::new(Scene::Playground, Scene::DEFAULT_SEED);
            game.apply(Command::Flowing(true)).expect("it is never refused");
            game
        };
        let (file, game, trouble) = match (path, library.last()) {
            (Some(path), _) => {
                let (autosave, game, existed) = Autosave::open_or_create(path, playground)?;
                (SaveFile::new(Some(autosave), !existed), game, None)
            }
            (None, None) => (SaveFile::new(Some(library.add("Playground")), true), playground(), None),
            (None, Some(last)) => match library.open(&last) {
                Ok((autosave, game)) => (SaveFile::new(Some(autosave), false), game, None),
                Err(error) => (SaveFile::new(None, true), playground(), Some(error)),
            },
        };
        Ok((Self { game, file }, trouble))
    }

    pub fn file(&self) -> &SaveFile {
        &self.file
    }

    pub(super) fn file_and_game(&mut self) -> (&mut SaveFile, &mut Game) {
        (&mut self.file, &mut self.game)
    }

    /// Lends the game out to be changed, and so makes an automatic save due.
    pub(super) fn edit(&mut self) -> &mut Game {
        self.file.note_change();
        &mut self.game
    }
}

impl Drop for CurrentGame {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.file.save(&mut self.game).ok();
        }
    }
}

/// Starts and collects saves in the background, and passes on any remark about a file that has just been opened.
pub fn tend_saves(mut current: ResMut<CurrentGame>, mut notices: MessageWriter<Notice>) {
    let (file, game) = current.file_and_game();
    file.tend(game);
    if let Some(remark) = file.take_remark() {
        writeln!(std::io::stderr(), "{remark}").ok();
        notices.write(Notice::Problem(remark.to_owned()));
    }
}
