//! The game being played: ticks paced by frames, and the scripts and console lines that are running in it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use glam::DVec3;

use super::Phase;
use super::mode::Mode;
use crate::game::{Command, CommandError, Controls, Event, Game, Pacer, Scene};
use crate::math::TICK;
use crate::script::{Cue, Playback, Script, ScriptError};

pub fn plugin(app: &mut App) {
    app.add_systems(First, forget_last_frame)
        .add_systems(Update, advance.in_set(Phase::Tick))
        .add_systems(Last, exit_when_asked);
}

/// Where a script came from, which decides where its errors go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// An error ends the program.
    File,
    /// An error is shown in the console.
    Console,
}

struct Running {
    playback: Playback,
    source: Source,
    state: State,
}

enum State {
    Ready,
    AwaitingTick,
    /// Time stands still until the picture has been saved.
    AwaitingScreenshot(PathBuf),
    Ended,
}

/// A line for the console.
pub enum Message {
    Typed(String),
    Report(String),
    Error(String),
}

#[derive(Resource)]
pub struct Session {
    pub game: Game,
    pub controls: Controls,
    /// What has happened since the last frame was drawn.
    pub events: Vec<Event>,
    /// For the console to take.
    pub messages: Vec<Message>,
    pub pacer: Pacer,
    /// How long a tick takes, lately.
    pub tick_time: Duration,
    /// The player's height after each tick of the last jump, relative to the take-off.
    pub jump: Jump,
    /// Why the program failed, for whoever started it.
    pub failure: Arc<OnceLock<ScriptError>>,
    pub quitting: bool,
    /// Whether soft bodies show their points, springs and contacts.
    pub xray: bool,
    /// How far the player came in the last tick.
    last_move: DVec3,
    scripts: Vec<Running>,
}

/// The record of a jump.
#[derive(Default)]
pub struct Jump {
    pub movement: crate::player::Movement,
    /// Above the take-off, after each tick.
    pub heights: Vec<f64>,
    /// The height of the take-off, while the player is still in the air.
    base: Option<f64>,
}

impl Session {
    pub fn new(script: Option<Script>) -> Self {
        let mut session = Self {
            game: Game::new(Scene::Playground, Scene::DEFAULT_SEED),
            controls: default(),
            events: default(),
            messages: default(),
            pacer: default(),
            tick_time: default(),
            jump: default(),
            failure: default(),
            quitting: false,
            xray: false,
            last_move: DVec3::ZERO,
            scripts: default(),
        };
        script.into_iter().for_each(|script| session.start(script, Source::File));
        session
    }

    pub fn start(&mut self, script: Script, source: Source) {
        self.scripts.push(Running { playback: Playback::new(script), source, state: State::Ready });
    }

    /// For commands from the controls and the menus, which are within the limits by construction.
    pub fn order(&mut self, command: Command) {
        if let Err(error) = self.apply(command) {
            self.events.push(Event::Refused(error));
        }
    }

    /// How far the picture is between the last two ticks, from 0 to 1.
    pub fn share(&self) -> f32 {
        if self.wanted_screenshot().is_some() { 1.0 } else { self.pacer.share() }
    }

    /// The game time that the picture shows.
    pub fn time(&self) -> f64 {
        self.game.time() + f64::from(self.share() - 1.0) * TICK
    }

    /// Where the player's eye is at that time.
    pub fn eye(&self) -> DVec3 {
        self.game.player().eye() + self.last_move * f64::from(self.share() - 1.0)
    }

    /// The file that a script is waiting to have a picture saved in.
    pub fn wanted_screenshot(&self) -> Option<&PathBuf> {
        self.scripts.iter().find_map(|script| match &script.state {
            State::AwaitingScreenshot(path) => Some(path),
            _ => None,
        })
    }

    /// Lets the script that wanted a screenshot go on, or fails it.
    pub fn screenshot_taken(&mut self, outcome: Result<(), String>) {
        if let Some(index) =
            self.scripts.iter().position(|script| matches!(script.state, State::AwaitingScreenshot(_)))
        {
            self.scripts[index].state = State::Ready;
            if let Err(problem) = outcome {
                self.fail(index, self.scripts[index].playback.fail(problem));
            }
        }
    }

    fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        let before = self.game.player().position();
        self.events.extend_from_slice(self.game.apply(command)?);
        if self.game.player().position() != before {
            (self.last_move, self.jump.base) = (DVec3::ZERO, None);
        }
        Ok(())
    }

    fn tick(&mut self) -> Duration {
        let (start, before) = (Instant::now(), self.game.player().position());
        let events = self.game.step(&self.controls.next_tick());
        let (jumped, teleported) = (events.contains(&Event::Jumped), events.contains(&Event::Teleported));
        self.events.extend_from_slice(events);
        let spent = start.elapsed();
        self.tick_time = self.tick_time.mul_f32(0.95) + spent.mul_f32(0.05);

        let player = self.game.player();
        self.last_move = if teleported { DVec3::ZERO } else { player.position() - before };
        if jumped {
            self.jump = Jump { movement: player.movement(), heights: vec![0.0], base: Some(before.y) };
        }
        self.jump.base = self.jump.base.filter(|_| !teleported && !player.is_flying());
        self.jump.heights.extend(self.jump.base.map(|base| player.position().y - base));
        self.jump.base = self.jump.base.filter(|&base| !player.on_ground() && player.position().y >= base);

        for script in self.scripts.iter_mut().filter(|script| matches!(script.state, State::AwaitingTick)) {
            script.state = State::Ready;
        }
        self.play_scripts();
        spent
    }

    /// Plays each script up to the next thing that it must wait for.
    fn play_scripts(&mut self) {
        for index in 0..self.scripts.len() {
            while matches!(self.scripts[index].state, State::Ready) && !self.quitting {
                if let Err(error) = self.follow_cue(index) {
                    self.fail(index, error);
                }
            }
        }
        self.scripts.retain(|script| !matches!(script.state, State::Ended));
    }

    fn follow_cue(&mut self, index: usize) -> Result<(), ScriptError> {
        let script = &mut self.scripts[index];
        match script.playback.next(&self.game)? {
            None => script.state = State::Ended,
            Some(Cue::Tick) => script.state = State::AwaitingTick,
            Some(Cue::Screenshot(path)) => script.state = State::AwaitingScreenshot(path),
            Some(Cue::XRay(on)) => self.xray = on,
            Some(Cue::Quit) => self.quitting = true,
            Some(Cue::Apply(command)) => {
                self.apply(command).map_err(|error| self.scripts[index].playback.fail(error))?
            }
            Some(Cue::Print(text)) => {
                // A game that was started with nowhere to print still plays.
                writeln!(std::io::stdout(), "{text}").ok();
                self.messages.push(Message::Report(text));
            }
        }
        Ok(())
    }

    fn fail(&mut self, index: usize, error: ScriptError) {
        self.scripts[index].state = State::Ended;
        match self.scripts[index].source {
            Source::Console => {
                self.messages.extend(error.problems().map(|problem| Message::Error(problem.to_owned())))
            }
            Source::File => {
                self.failure.get_or_init(|| error);
                self.quitting = true;
            }
        }
    }
}

fn forget_last_frame(mut session: ResMut<Session>) {
    session.events.clear();
}

fn advance(mut session: ResMut<Session>, mode: Res<Mode>, time: Res<Time<Real>>) {
    if *mode == Mode::Paused {
        return;
    }
    session.play_scripts();
    let mut pacer = std::mem::take(&mut session.pacer);
    pacer.frame(time.delta(), || {
        if session.wanted_screenshot().is_none() { session.tick() } else { Duration::ZERO }
    });
    session.pacer = pacer;
}

fn exit_when_asked(session: Res<Session>, mut exit: MessageWriter<AppExit>) {
    if session.quitting {
        exit.write(AppExit::Success);
    }
}
