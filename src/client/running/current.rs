//! The game that is being played, and its automatic saves.

use std::io::Write;
use std::ops::Deref;
use std::path::Path;

use bevy::prelude::*;

use super::save_file::SaveFile;
use crate::client::common::Notice;
use crate::game::{Command, Game, Scene, Scrubber, Timeline};
use crate::storage::{Autosave, Library, StorageError};

/// The game in the window. It dereferences to [`Game`], for reading only. While the player rewinds, that is the past
/// moment on show, and saves go on holding the present.
///
/// The save file is part of this resource because dropping it must save the game: the system can end the program
/// without asking to close the window, as Cmd+Q does on macOS.
#[derive(Resource)]
pub struct CurrentGame {
    game: Game,
    timeline: Timeline,
    /// It exists while the player rewinds.
    scrubber: Option<Scrubber>,
    file: SaveFile,
}

impl Deref for CurrentGame {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.scrubber.as_ref().and_then(Scrubber::shown).unwrap_or(&self.game)
    }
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
        Ok((Self { timeline: Timeline::of(&game), game, scrubber: None, file }, trouble))
    }

    pub fn file(&self) -> &SaveFile {
        &self.file
    }

    pub(super) fn file_and_game(&mut self) -> (&mut SaveFile, &mut Game) {
        (&mut self.file, &mut self.game)
    }

    /// Lends the game out to be changed through its timeline, and so makes an automatic save due.
    pub(super) fn edit(&mut self) -> (&mut Timeline, &mut Game) {
        debug_assert!(self.scrubber.is_none(), "the present must not change under a scrubber");
        self.file.note_change();
        (&mut self.timeline, &mut self.game)
    }

    /// Forgets the past, because the game has been replaced by one from a file.
    pub(super) fn restart_timeline(&mut self) {
        (self.timeline, self.scrubber) = (Timeline::of(&self.game), None);
    }

    /// How many ticks before the present can be gone back to.
    pub fn ticks_held(&self) -> u64 {
        self.timeline.held(&self.game)
    }

    /// Whether older moments have been dropped to save memory.
    pub fn is_timeline_cut_short(&self) -> bool {
        self.timeline.is_cut_short()
    }

    /// How many ticks before the present the moment on show is.
    pub fn ticks_ago(&self) -> u64 {
        self.game.ticks() - self.ticks()
    }

    /// Starts a scrubber if there is none, and lends it out with what it reads.
    pub(super) fn scrub(&mut self) -> (&mut Scrubber, &Timeline, &Game) {
        (self.scrubber.get_or_insert_with(|| Scrubber::new(&self.timeline)), &self.timeline, &self.game)
    }

    /// Drops any scrubber, and makes the moment on show the present.
    pub(super) fn resume_from_shown(&mut self) {
        if let Some(scrubber) = self.scrubber.take() {
            let (timeline, game) = self.edit();
            scrubber.resume(timeline, game);
        }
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
