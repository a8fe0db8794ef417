//! Ends the program, once the world has been saved.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::driver::Driver;

/// The player has chosen to quit in the menu.
#[derive(Message)]
pub struct QuitRequest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quit {
    /// The player asked. If the world cannot be saved, they are told and may stay.
    Asked,
    /// A script or a signal ordered it, so nobody is there to be told of a failed save.
    Ordered,
}

#[derive(Resource, Default)]
pub struct Shutdown {
    /// Ctrl-C and SIGTERM set this.
    signal: Arc<AtomicBool>,
    /// The quit that is waiting for a large save. No time passes meanwhile.
    pub(super) pending: Option<Quit>,
    /// Why the program failed. It is shared, since the app is gone by the time that it is reported.
    pub failure: Arc<OnceLock<String>>,
}

impl Shutdown {
    pub fn on_signal(signal: Arc<AtomicBool>) -> Self {
        Self { signal, ..default() }
    }
}

pub fn note_requests(
    mut shutdown: ResMut<Shutdown>,
    mut from_menu: MessageReader<QuitRequest>,
    mut from_desktop: MessageReader<WindowCloseRequested>,
) {
    let requests = from_menu.read().count() + from_desktop.read().count();
    if shutdown.signal.load(Ordering::Relaxed) {
        shutdown.pending = Some(Quit::Ordered);
    } else if requests > 0 {
        shutdown.pending.get_or_insert(Quit::Asked);
    }
}

pub fn save_and_exit(mut driver: Driver, mut exit: MessageWriter<AppExit>) {
    let Some(quit) = driver.shutdown.pending else { return };
    driver.stop_job();
    driver.end_clip();
    driver.commit_look();
    let (file, game) = driver.simulation.current.file_and_game();
    if file.is_catching_up(game) {
        return;
    }
    driver.shutdown.pending = None;
    match quit {
        Quit::Ordered if let Err(problem) = file.save(game) => _ = driver.shutdown.failure.set(problem),
        Quit::Asked if let Err(problem) = file.leave(game) => return driver.feedback.problem(problem),
        Quit::Ordered | Quit::Asked => {}
    }
    file.close();
    exit.write(AppExit::Success);
}
