//! Applies commands and ticks to the current game, and publishes its events as messages.

use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::current::CurrentGame;
use super::trail::Trail;
use super::worlds::{WorldLibrary, scene_title};
use crate::client::settings::Settings;
use crate::game::{BuildResult, Command, CommandError, Controls, Event, Game, Scene};
use crate::player::Movement;

/// Something that happened in the game, in a tick or through a command.
#[derive(Message, Deref)]
pub struct GameEvent(pub Event);

/// A model has been put on the clipboard from a file.
#[derive(Message)]
pub struct ModelImported;

/// The presses, the stick and the look that the next tick is to get.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct PendingInput(Controls);

/// The way of moving that the settings ask for. It is applied to each world that is entered.
#[derive(Resource, Default)]
pub struct PreferredMovement(Option<Movement>);

/// Changes the game at once. It knows nothing of scripts or long commands, which the [`Driver`](super::Driver) adds.
#[derive(SystemParam)]
pub struct Simulation<'w> {
    pub(super) current: ResMut<'w, CurrentGame>,
    pub(super) input: ResMut<'w, PendingInput>,
    pub(super) library: Res<'w, WorldLibrary>,
    movement: ResMut<'w, PreferredMovement>,
    trail: ResMut<'w, Trail>,
    events: MessageWriter<'w, GameEvent>,
    imports: MessageWriter<'w, ModelImported>,
}

impl Simulation<'_> {
    /// Plays one tick with the pending input, and says how long it took.
    pub fn tick(&mut self) -> Duration {
        let start = Instant::now();
        let before = self.current.player().position();
        let events = self.current.edit().step(&self.input.next_tick()).to_vec();
        let spent = start.elapsed();
        self.trail.note_tick(before, self.current.player(), &events);
        self.events.write_batch(events.into_iter().map(GameEvent));
        spent
    }

    /// Gives the game a look that no tick has had yet. The look normally travels in the next tick's input, but a
    /// command, a report or a save that comes before that tick must see what the player sees.
    pub(super) fn commit_look(&mut self) {
        if let Some(look) = self.input.take_look() {
            self.current.edit().apply(Command::Look(look)).ok();
        }
    }

    /// Carries out a command, and gives its events or the reason for refusing it. A scene gets a world of its own.
    pub(super) fn apply(&mut self, command: Command) -> Result<Vec<Event>, String> {
        if let Command::Scene(scene, seed) = command {
            return self.create_world(&scene_title(scene), scene, seed);
        }
        if matches!(command, Command::SetBlueprint(_)) {
            self.imports.write(ModelImported);
        }
        self.change(|game| game.apply(command))
    }

    /// Puts the result of a long command into the game.
    pub(super) fn adopt(&mut self, change: BuildResult) -> Result<Vec<Event>, String> {
        self.change(|game| Ok(game.adopt(change)))
    }

    /// Saves this world, and starts another from a scene.
    pub(super) fn create_world(&mut self, name: &str, scene: Scene, seed: u64) -> Result<Vec<Event>, String> {
        self.commit_look();
        let (file, game) = self.current.file_and_game();
        file.make_way(&self.library, name, game)?;
        let events = self.change(|game| game.apply(Command::Scene(scene, seed)))?;
        self.apply_preferred_movement();
        Ok(events)
    }

    /// Announces that the game has been replaced by one from a file.
    pub(super) fn note_opened_world(&mut self) {
        self.events.write(GameEvent(Event::NewWorld));
        *self.trail = Trail::default();
        self.apply_preferred_movement();
    }

    /// Asks for a save in the background.
    pub(super) fn request_save(&mut self) {
        self.commit_look();
        let (file, game) = self.current.file_and_game();
        file.request(game);
    }

    fn apply_preferred_movement(&mut self) {
        if let Some(movement) = self.movement.0
            && movement != self.current.player().movement()
        {
            self.apply(Command::Movement(movement)).ok();
        }
    }

    fn change(
        &mut self,
        change: impl FnOnce(&mut Game) -> Result<&[Event], CommandError>,
    ) -> Result<Vec<Event>, String> {
        self.commit_look();
        let before = self.current.player().position();
        let events = change(self.current.edit()).map_err(|error| error.to_string())?.to_vec();
        if self.current.player().position() != before {
            self.trail.interrupt();
        }
        self.events.write_batch(events.iter().cloned().map(GameEvent));
        Ok(events)
    }
}

/// Applies the setting only when it changes, so that a `movement` command can override it.
pub fn follow_movement_setting(settings: Res<Settings>, mut simulation: Simulation) {
    if simulation.movement.0 != settings.movement {
        simulation.movement.0 = settings.movement;
        simulation.apply_preferred_movement();
    }
}
