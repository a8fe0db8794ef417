//! The simulation. [`Game::step`] plays a tick, [`Game::apply`] carries out a command, and both answer with
//! [`Event`]s.
//!
//! A game is a [`Sandbox`], which is all that players would share, and a [`PlayerState`], which is all that belongs
//! to one of them. It has no window and reads no clock, and no command names a file. In a world that was opened
//! from a file, though, the [`World`](crate::world::World) reads each saved chunk from that file when a tick or a
//! command first needs it.

mod command;
mod controls;
mod editing;
mod event;
mod machines;
mod pacing;
mod player_state;
mod queries;
mod record;
mod rewind;
mod sandbox;
mod scene;
mod snapshot;
mod tick;

pub use command::{Axis, Command, CommandError};
pub use controls::Controls;
pub use editing::Blueprint;
pub(crate) use editing::BuildResult;
pub use event::{Blast, Event, Splash};
#[cfg(feature = "client")]
pub(crate) use machines::crane::{CABINET, FINGER, FINGER_RADIUS, HUB_RADIUS, OUTLET};
pub use machines::crane::{Crane, CranePhase};
pub use machines::fruit_box::{BoxKind, BoxLayout, Ending, FruitBox};
pub use machines::{Facing, Stand};
pub(crate) use machines::{Machine, MachineKind};
pub use pacing::Pacer;
use player_state::PlayerState;
pub(crate) use player_state::{Aim, JointPreview, PropTarget, THROW_SPEED};
#[cfg(feature = "client")]
pub(crate) use player_state::{FLIPPED, LONGEST_REACH, SEAT_REACH};
pub use player_state::{Form, Grip, Hotbar, Item, Race, Slot};
pub(crate) use rewind::{REWIND_SECONDS, Scrubber, Timeline};
use sandbox::Sandbox;
pub(crate) use sandbox::{Course, Stage};
pub use sandbox::{Day, ToyClock};
pub use scene::Scene;
pub(crate) use snapshot::Snapshot;

/// A world with a player and toys in it.
///
/// The same calls always give the same state, bit for bit. So a scene, a seed and a log of the [`Input`](crate::Input)s
/// and [`Command`]s that followed are enough to play a game again, and all of those can be serialised.
pub struct Game {
    sandbox: Sandbox,
    player: PlayerState,
}

impl Game {
    /// Starts a new game.
    pub fn new(scene: Scene, seed: u64) -> Self {
        let sandbox = Sandbox::new(scene, seed);
        let mut game = Self { player: PlayerState::at_spawn(&sandbox), sandbox };
        for command in scene.furnishings() {
            game.apply(command).expect("scenes keep within the limits");
        }
        game.forget_history();
        game
    }

    /// Carries out a command, and says what happened.
    pub fn apply(&mut self, command: Command) -> Result<&[Event], CommandError> {
        self.sandbox.events.clear();
        self.player.carry_out(command, &mut self.sandbox)?;
        Ok(&self.sandbox.events)
    }
}
