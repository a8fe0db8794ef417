//! The game being played: ticks paced by frames, and the scripts and console lines that are running in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use glam::DVec3;

use super::Phase;
use super::display::Switches;
use super::mode::Mode;
use super::saves::{Errand, Saves};
use super::ui::scene_title;
use crate::game::{Command, Controls, Event, Game, Pacer, Scene};
use crate::math::TICK;
use crate::player::Movement;
use crate::script::{Cue, Playback, Script, ScriptError};

pub fn plugin(app: &mut App) {
    app.add_systems(First, forget_last_frame)
        .add_systems(Update, (advance.in_set(Phase::Tick), note_drawn.after(Phase::Draw)))
        .add_systems(Last, save_and_exit);
}

/// Set by Ctrl-C and SIGTERM.
#[derive(Resource)]
pub struct StopSignal(pub Arc<AtomicBool>);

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

pub enum Notice {
    News(String),
    Problem(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quit {
    /// If the world cannot be saved, the player is told and may stay.
    Asked,
    /// By a script or a signal, with nobody there to tell.
    Ordered,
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
    pub saves: Saves,
    /// Whether the game has changed since the saves were last tended.
    changed: bool,
    pub controls: Controls,
    /// What has happened since the last frame was drawn.
    pub events: Vec<Event>,
    /// How many of those the picture has shown. The rest came from a panel, and are for the next frame.
    drawn: usize,
    /// For the console to take.
    pub messages: Vec<Message>,
    /// For the interface to show for a moment.
    pub notice: Option<Notice>,
    /// Set when a model has been put on the clipboard from a file, for the builder to take up.
    pub imported: bool,
    pub pacer: Pacer,
    /// How long a tick takes, lately.
    pub tick_time: Duration,
    /// The player's height after each tick of the last jump, relative to the take-off.
    pub jump: Jump,
    /// Why the program failed, for whoever started it.
    pub failure: Arc<OnceLock<String>>,
    pub quitting: Option<Quit>,
    pub display: Switches,
    /// How far the player came in the last tick.
    last_move: DVec3,
    /// For each world that is entered.
    movement: Option<Movement>,
    scripts: Vec<Running>,
}

/// The record of a jump.
#[derive(Default)]
pub struct Jump {
    pub movement: Movement,
    /// Above the take-off, after each tick.
    pub heights: Vec<f64>,
    /// The height of the take-off, while the player is still in the air.
    base: Option<f64>,
}

impl Session {
    pub fn new(game: Game, saves: Saves, script: Option<Script>) -> Self {
        let mut session = Self {
            game,
            saves,
            changed: true,
            notice: None,
            imported: false,
            controls: default(),
            events: default(),
            drawn: 0,
            messages: default(),
            pacer: default(),
            tick_time: default(),
            jump: default(),
            failure: default(),
            quitting: None,
            display: default(),
            last_move: DVec3::ZERO,
            movement: None,
            scripts: default(),
        };
        script.into_iter().for_each(|script| session.start(script, Source::File));
        session
    }

    pub fn start(&mut self, script: Script, source: Source) {
        self.scripts.push(Running { playback: Playback::new(script), source, state: State::Ready });
    }

    pub fn has_script(&self) -> bool {
        !self.scripts.is_empty()
    }

    /// For commands from the controls and the menus. Says whether it was carried out.
    pub fn attempt(&mut self, command: Command) -> bool {
        self.apply(command).map_err(|problem| self.notice = Some(Notice::Problem(problem))).is_ok()
    }

    pub fn order(&mut self, command: Command) {
        self.attempt(command);
    }

    /// From the menu: saves this world, and starts another.
    pub fn create_world(&mut self, name: &str, scene: Scene, seed: u64) -> Result<(), String> {
        self.new_world(name, scene, seed).map(|()| self.end_scripts())
    }

    /// What they began in one world must not go on in another.
    fn end_scripts(&mut self) {
        self.scripts.clear();
    }

    fn new_world(&mut self, name: &str, scene: Scene, seed: u64) -> Result<(), String> {
        self.saves.make_way(&mut self.game, name)?;
        self.carry_out(Command::Scene(scene, seed))?;
        self.apply_movement();
        Ok(())
    }

    /// A way of moving for this world and any that follow.
    pub fn prefer(&mut self, movement: Option<Movement>) {
        if std::mem::replace(&mut self.movement, movement) != movement {
            self.apply_movement();
        }
    }

    fn apply_movement(&mut self) {
        if let Some(movement) = self.movement.filter(|&movement| movement != self.game.player().movement()) {
            self.order(Command::Movement(movement));
        }
    }

    /// Does something to a world in the list.
    pub fn run(&mut self, errand: Errand, path: &Path) -> Result<(), String> {
        let enters = matches!(
            (&errand, self.saves.is_in_play(path)),
            (Errand::Open, false) | (Errand::RestoreBackup(_), true)
        );
        let clipboard = self.game.clipboard().cloned();
        let outcome = self.saves.run(errand, path, &mut self.game);
        // What is copied in one world can be pasted in the next.
        clipboard.map(|model| self.game.apply(Command::SetClipboard(model)));
        // A backup that cannot be restored still has the world opened afresh.
        if enters && self.saves.is_in_play(path) {
            self.events.push(Event::NewWorld);
            (self.last_move, self.jump) = default();
            self.end_scripts();
            self.apply_movement();
        }
        outcome
    }

    /// How far the picture is between the last two ticks, from 0 to 1.
    pub fn share(&self) -> f32 {
        if self.wanted_screenshot().is_some() { 1.0 } else { self.pacer.share() }
    }

    /// The same for the toys' last two ticks.
    pub fn toy_share(&self) -> f32 {
        self.game.toy_clock().share(self.share())
    }

    /// The game time that the picture shows.
    pub fn time(&self) -> f64 {
        self.game.time() + f64::from(self.share() - 1.0) * TICK
    }

    /// Where the player's eye is at that time.
    pub fn eye(&self) -> DVec3 {
        self.feet() + self.game.player().eye() - self.game.player().position()
    }

    pub fn feet(&self) -> DVec3 {
        self.game.player().position() + self.last_move * f64::from(self.share() - 1.0)
    }

    /// Whether the picture is to jump to how things are now, with no easing: for a screenshot, or in a new place.
    pub fn is_cut(&self) -> bool {
        self.wanted_screenshot().is_some()
            || self.events.iter().any(|event| matches!(event, Event::NewWorld | Event::Teleported))
    }

    pub fn print(&mut self, report: String) {
        // A game that was started with nowhere to print still plays.
        writeln!(std::io::stdout(), "{report}").ok();
        self.messages.push(Message::Report(report));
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

    fn apply(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Scene(scene, seed) => self.new_world(&scene_title(scene), scene, seed),
            command => self.carry_out(command),
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<(), String> {
        let before = self.game.player().position();
        self.changed = true;
        self.imported |= matches!(command, Command::SetClipboard(_));
        self.events.extend_from_slice(self.game.apply(command).map_err(|error| error.to_string())?);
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
        self.changed = true;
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
            while matches!(self.scripts[index].state, State::Ready) && self.quitting.is_none() {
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
            Some(Cue::Window(display)) => self.display.set(display),
            Some(Cue::Quit) => {
                self.quitting = Some(if script.source == Source::File { Quit::Ordered } else { Quit::Asked })
            }
            Some(Cue::Save) => {
                self.saves.save(&mut self.game).map_err(|problem| script.playback.fail(problem))?
            }
            Some(Cue::Remark(text)) => {
                writeln!(std::io::stderr(), "{}", script.playback.fail(&text)).ok();
                self.messages.push(Message::Report(text));
            }
            Some(Cue::Apply(command)) => {
                self.apply(command).map_err(|error| self.scripts[index].playback.fail(error))?
            }
            Some(Cue::Print(text)) => self.print(text),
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
                self.failure.get_or_init(|| error.to_string());
                // A script that fails leaves the world as it was last saved.
                self.saves.close();
                self.quitting = Some(Quit::Ordered);
            }
        }
    }
}

/// The system can end the game with no request to close its window, as Cmd+Q does on macOS.
impl Drop for Session {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.saves.save(&mut self.game).ok();
        }
    }
}

fn forget_last_frame(mut session: ResMut<Session>) {
    let drawn = session.drawn;
    session.events.drain(..drawn);
}

fn note_drawn(mut session: ResMut<Session>) {
    session.drawn = session.events.len();
}

fn advance(mut session: ResMut<Session>, mode: Res<Mode>, time: Res<Time<Real>>) {
    if mode.is_menu() {
        return;
    }
    session.play_scripts();
    let mut pacer = std::mem::take(&mut session.pacer);
    pacer.frame(time.delta(), || {
        if session.wanted_screenshot().is_none() { session.tick() } else { Duration::ZERO }
    });
    session.pacer = pacer;
}

pub fn save_and_exit(
    mut session: ResMut<Session>,
    stop: Res<StopSignal>,
    mut closing: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) {
    let session = &mut *session;
    session.saves.tend(&mut session.game, std::mem::take(&mut session.changed));
    let outside = if stop.0.load(Ordering::Relaxed) {
        Some(Quit::Ordered)
    } else {
        closing.read().last().map(|_| Quit::Asked)
    };
    let Some(quit) = session.quitting.take().or(outside) else { return };
    if quit == Quit::Ordered {
        session.saves.save(&mut session.game).unwrap_or_else(|problem| drop(session.failure.set(problem)));
    } else if let Err(problem) = session.saves.leave(&mut session.game) {
        session.notice = Some(Notice::Problem(problem));
        return;
    }
    session.saves.close();
    exit.write(AppExit::Success);
}
