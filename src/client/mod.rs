//! The window: a set of Bevy plugins that feed a [`Game`](crate::Game) its input and show its state.

mod art;
mod bursts;
mod draw;
mod input;
mod launch;
mod mode;
mod quality;
mod screenshot;
mod session;
mod ui;
mod view;

use bevy::prelude::*;

use crate::script::Script;
use launch::PlayError;
use mode::Mode;
use session::Session;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Input,
    Tick,
    /// The camera and effects catch up with the game.
    Follow,
    Draw,
}

/// Plays in a window until the player or the script ends the game.
pub(crate) fn play(script: Option<Script>, size: Option<[u32; 2]>) -> Result<(), PlayError> {
    let mut app = launch::app(size)?;
    let mode = if script.is_some() { Mode::Watching } else { Mode::Opening };
    let session = Session::new(script);
    let failure = session.failure.clone();
    app.insert_resource(mode)
        .insert_resource(session)
        .configure_sets(Update, (Phase::Input, Phase::Tick, Phase::Follow, Phase::Draw).chain())
        // The graphics device is ready only once the app has started.
        .add_systems(Startup, |world: &mut World| {
            world.init_resource::<quality::Quality>();
            world.init_resource::<draw::Gpu>();
        })
        .add_plugins((input::plugin, mode::plugin, session::plugin, view::plugin))
        .add_plugins((bursts::plugin, draw::plugin, ui::plugin, screenshot::plugin));
    match (app.run(), failure.get()) {
        (_, Some(error)) => Err(error.clone().into()),
        (AppExit::Success, None) => Ok(()),
        (AppExit::Error(_), None) => Err(PlayError::Drawing),
    }
}
