//! Assembles the app from the other folders' plugins, and looks after the desktop's window.

mod capture;
mod cursor;
mod frame_times;
mod launch;
mod placement;
mod screenshot;
mod window;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bevy::prelude::*;

use super::common::{self, Mode, Notice};
use super::running::{self, CurrentGame, ScriptSource, Scripts, Shutdown, Switches, WorldLibrary};
use super::settings::{self, SettingsFile};
use super::{draw, input, ui, view};
use crate::script::Script;
use crate::storage::{Library, folders};
use launch::PlayError;

/// Plays in a window until the player or the script ends the game.
pub fn play(
    world: Option<&Path>,
    script: Option<Script>,
    size: Option<[u32; 2]>,
    stop: Arc<AtomicBool>,
) -> Result<(), PlayError> {
    let mut app = launch::app()?;
    let (settings_file, settings) = SettingsFile::open(folders::settings_file());
    launch::add_window(&mut app, size, &settings);
    let library = Library::locate();
    let (game, trouble) = CurrentGame::open(&library, world)?;
    let mode = match (&script, &trouble) {
        (Some(_), _) => Mode::Watching,
        (None, Some(_)) => Mode::Worlds,
        (None, None) => Mode::Opening,
    };
    let mut scripts = Scripts::default();
    if let Some(script) = script {
        scripts.start(script, ScriptSource::File);
    }
    let shutdown = Shutdown::on_signal(stop);
    let failure = shutdown.failure.clone();

    app.insert_state(mode)
        .insert_resource(settings_file)
        .insert_resource(settings)
        .insert_resource(WorldLibrary(library))
        .insert_resource(game)
        .insert_resource(scripts)
        .insert_resource(shutdown)
        .insert_resource(Switches { windowed: size.is_some(), ..default() })
        .add_plugins(plugin);
    if size.is_none() {
        app.add_plugins(placement::plugin);
    }
    if let Some(error) = trouble {
        let problem = format!("The last world cannot be opened: {}", error.fault);
        app.world_mut().write_message(Notice::Problem(problem));
    }
    match (app.run(), failure.get()) {
        (_, Some(error)) => Err(PlayError::Failed(error.clone())),
        (AppExit::Success, None) => Ok(()),
        (AppExit::Error(_), None) => Err(PlayError::Drawing),
    }
}

fn plugin(app: &mut App) {
    app.add_plugins((
        common::plugin,
        settings::plugin,
        running::plugin,
        input::plugin,
        view::plugin,
        draw::plugin,
        #[cfg(feature = "sound")]
        super::sound::plugin,
        ui::plugin,
    ));
    app.add_plugins((
        window::plugin,
        cursor::plugin,
        screenshot::plugin,
        capture::plugin,
        frame_times::plugin,
    ));
}
