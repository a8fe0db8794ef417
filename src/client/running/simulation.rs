//! Applies commands and ticks to the current game, and publishes its events as messages.

use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::current::CurrentGame;
use super::deeds::Deeds;
use super::rewinding::Rewinder;
use super::trail::Trail;
use super::worlds::{WorldLibrary, scene_title};
use crate::client::settings::Settings;
use crate::game::{BuildResult, Command, CommandError, Controls, Event, Game, Scene, Timeline};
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
pub struct PreferredMovement {
    movement: Option<Movement>,
    /// The tick after which it was given to this world. A rewind to there takes it back, so it is then given again.
    applied_after: Option<u64>,
}

/// Changes the game at once. It knows nothing of scripts or long commands, which the [`Driver`](super::Driver) adds.
#[derive(SystemParam)]
pub struct Simulation<'w> {
    pub(super) current: ResMut<'w, CurrentGame>,
    pub(super) input: ResMut<'w, PendingInput>,
    pub(super) library: Res<'w, WorldLibrary>,
    movement: ResMut<'w, PreferredMovement>,
    pub(super) rewinder: ResMut<'w, Rewinder>,
    trail: ResMut<'w, Trail>,
    pub(super) deeds: ResMut<'w, Deeds>,
    events: MessageWriter<'w, GameEvent>,
    imports: MessageWriter<'w, ModelImported>,
}

impl Simulation<'_> {
    /// Plays one tick with the pending input, and says how long it took.
    pub fn tick(&mut self) -> Duration {
        self.stop_rewinding();
        let start = Instant::now();
        let before = self.current.player().position();
        let (input, (timeline, game)) = (self.input.next_tick(), self.current.edit());
        let events = timeline.step(game, &input).to_vec();
        let spent = start.elapsed();
        self.trail.note_tick(before, self.current.player(), &events);
        self.deeds.note_tick(input, &events, &self.current);
        self.events.write_batch(events.into_iter().map(GameEvent));
        spent
    }

    /// Gives the game a look that no tick has had yet. The look normally travels in the next tick's input, but a
    /// command, a report or a save that comes before that tick must see what the player sees.
    pub(super) fn commit_look(&mut self) {
        if let Some(look) = self.input.take_look() {
            let (timeline, game) = self.current.edit();
            timeline.apply(game, Command::Look(look)).ok();
        }
    }

    /// Goes back by some ticks at once, or gives the reason why it cannot.
    pub(super) fn rewind(&mut self, ticks: u32) -> Result<(), String> {
        let (timeline, game) = self.current.edit();
        let events = timeline.rewind(game, ticks).map_err(|error| error.to_string())?;
        self.announce_rewind(events);
        self.note_rewound(ticks.into());
        Ok(())
    }

    /// Tells the rest of the window that it shows another moment.
    pub(super) fn announce_rewind(&mut self, events: Vec<Event>) {
        // Whatever follows the player from frame to frame, as the sounds do, must start afresh.
        let moved = (!events.is_empty()).then_some(Event::Teleported);
        self.events.write_batch(events.into_iter().chain(moved).map(GameEvent));
    }

    /// Takes note that the present has gone back by some ticks.
    pub(super) fn note_rewound(&mut self, ticks: u64) {
        self.trail.go_back(ticks);
        if self.movement.applied_after >= Some(self.current.ticks()) {
            self.apply_preferred_movement();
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
        self.change(|timeline, game| timeline.apply(game, command))
    }

    /// Puts the result of a long command into the game.
    pub(super) fn adopt(&mut self, change: BuildResult) -> Result<Vec<Event>, String> {
        self.change(|timeline, game| Ok(timeline.adopt(game, change)))
    }

    /// Saves this world, and starts another from a scene.
    pub(super) fn create_world(&mut self, name: &str, scene: Scene, seed: u64) -> Result<Vec<Event>, String> {
        self.commit_look();
        let (file, game) = self.current.file_and_game();
        file.make_way(&self.library, name, game)?;
        let events = self.change(|timeline, game| timeline.apply(game, Command::Scene(scene, seed)))?;
        self.note_new_world();
        Ok(events)
    }

    /// Makes water flow in a world that has just been created. The timeline starts after that, so no rewind stops it.
    pub(super) fn start_with_flowing_water(&mut self) -> Result<(), String> {
        self.apply(Command::Flowing(true))?;
        self.current.restart_timeline();
        Ok(())
    }

    /// Announces that the game has been replaced by one from a file.
    pub(super) fn note_opened_world(&mut self) {
        self.current.restart_timeline();
        self.events.write(GameEvent(Event::NewWorld));
        self.note_new_world();
    }

    /// Asks for a save in the background.
    pub(super) fn request_save(&mut self) {
        self.commit_look();
        let (file, game) = self.current.file_and_game();
        file.request(game);
    }

    fn note_new_world(&mut self) {
        *self.trail = Trail::default();
        self.deeds.note_new_world();
        self.apply_preferred_movement();
    }

    fn apply_preferred_movement(&mut self) {
        let wanted = self.movement.movement.filter(|&movement| movement != self.current.player().movement());
        let applied = wanted.and_then(|movement| self.apply(Command::Movement(movement)).ok());
        self.movement.applied_after = applied.map(|_| self.current.ticks());
    }

    fn change(
        &mut self,
        change: impl for<'g> FnOnce(&mut Timeline, &'g mut Game) -> Result<&'g [Event], CommandError>,
    ) -> Result<Vec<Event>, String> {
        self.stop_rewinding();
        self.commit_look();
        let before = self.current.player().position();
        let (timeline, game) = self.current.edit();
        let events = change(timeline, game).map_err(|error| error.to_string())?.to_vec();
        if self.current.player().position() != before {
            self.trail.interrupt();
        }
        self.events.write_batch(events.iter().cloned().map(GameEvent));
        Ok(events)
    }
}

/// Applies the setting only when it changes, so that a `movement` command can override it.
pub fn follow_movement_setting(settings: Res<Settings>, mut simulation: Simulation) {
    if simulation.movement.movement != settings.movement {
        simulation.movement.movement = settings.movement;
        simulation.apply_preferred_movement();
    }
}
