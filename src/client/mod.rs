//! The window: a set of Bevy plugins that feed a [`Game`](crate::Game) its input and show its state.

mod art;
mod builder;
mod bursts;
mod daylight;
mod display;
mod draw;
mod frames;
mod input;
mod launch;
mod mode;
mod quality;
mod saves;
mod screenshot;
mod session;
mod settings;
#[cfg(feature = "sound")]
mod sound;
mod ui;
mod view;
mod window;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bevy::prelude::*;

use crate::script::Script;
use crate::storage::folders;
use launch::PlayError;
use mode::Mode;
use saves::Saves;
use session::{Notice, Session, StopSignal};
use settings::SettingsFile;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Input,
    Tick,
    /// The camera and effects catch up with the game.
    Follow,
    Scenery,
    Light,
    Draw,
}

/// Plays in a window until the player or the script ends the game.
pub(crate) fn play(
    world: Option<&Path>,
    script: Option<Script>,
    size: Option<[u32; 2]>,
    stop: Arc<AtomicBool>,
) -> Result<(), PlayError> {
    let mut app = launch::app()?;
    let (file, settings) = SettingsFile::open(folders::settings_file());
    launch::add_window(&mut app, size, &settings);
    let (saves, game, trouble) = Saves::start(world)?;
    let mode = match (&script, &trouble) {
        (Some(_), _) => Mode::Watching,
        (None, Some(_)) => Mode::Worlds,
        (None, None) => Mode::Opening,
    };
    let mut session = Session::new(game, saves, script);
    session.notice =
        trouble.map(|error| Notice::Problem(format!("The last world cannot be opened: {}", error.fault)));
    session.display.windowed = size.is_some();
    let failure = session.failure.clone();
    app.insert_resource(mode)
        .insert_resource(session)
        .insert_resource(file)
        .insert_resource(settings)
        .insert_resource(StopSignal(stop))
        .configure_sets(
            Update,
            (Phase::Input, Phase::Tick, Phase::Follow, Phase::Scenery, Phase::Light, Phase::Draw).chain(),
        )
        .add_plugins((
            input::plugin,
            mode::plugin,
            settings::plugin,
            window::plugin,
            session::plugin,
            view::plugin,
            quality::plugin,
            daylight::plugin,
            frames::plugin,
        ))
        .add_plugins((builder::plugin, bursts::plugin, draw::plugin, ui::plugin, screenshot::plugin));
    #[cfg(feature = "sound")]
    app.add_plugins(sound::plugin);
    launch::keep_to_one_thread(&mut app);
    match (app.run(), failure.get()) {
        (_, Some(error)) => Err(PlayError::Failed(error.clone())),
        (AppExit::Success, None) => Ok(()),
        (AppExit::Error(_), None) => Err(PlayError::Drawing),
    }
}
