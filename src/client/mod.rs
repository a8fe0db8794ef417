//! The window: a set of Bevy plugins that feed a [`Game`](crate::Game) its input and show its state.

// Each module uses only those before it in this list.
mod common;

mod settings;

mod art;

mod running;

mod input;

mod view;

mod draw;

#[cfg(feature = "sound")]
mod sound;

mod ui;

mod app;

pub(crate) use app::play;
