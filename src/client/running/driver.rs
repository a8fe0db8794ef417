//! Drives the game for the controls, the panels and the scripts.
//!
//! A command that may take long becomes a script of one cue, and its slow half runs as a job on another thread. One
//! job runs at a time. Until it ends no time passes and every other script waits, so the blocks that it reads stay as
//! they are, and a script gives the same result however long its jobs take.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::current::CurrentGame;
use super::deeds::Deed;
use super::recorder::Recorder;
use super::rewinding::Rewinder;
use super::scripts::{RunningScript, ScriptSource, ScriptState, Scripts};
use super::shutdown::{Quit, Shutdown};
use super::simulation::Simulation;
use super::switches::DisplayRequest;
use super::worlds::WorldListChanged;
use crate::client::common::{ConsoleLine, Feedback};
use crate::game::{Command, Controls, Event, Game};
use crate::math::Look;
use crate::script::{ClipRequest, Cue, Job, Playback, ScriptError};
use crate::task::{Stopped, TaskPhase};

/// A frame waits this long for a job that it has started, so that an ordinary edit shows at once.
const JOB_PATIENCE: Duration = Duration::from_millis(30);
/// Scripts with many lines and no `wait` let a frame be drawn this often.
const SCRIPT_TIME: Duration = Duration::from_millis(100);
/// A notice has room for this many bytes of a remark.
const LONGEST_NOTICE: usize = 80;

/// The way for a system to change the game. Each call acts at once, so the next key in a frame sees its result.
#[derive(SystemParam)]
pub struct Driver<'w> {
    pub feedback: Feedback<'w>,
    pub recorder: ResMut<'w, Recorder>,
    pub(super) simulation: Simulation<'w>,
    pub(super) shutdown: ResMut<'w, Shutdown>,
    scripts: ResMut<'w, Scripts>,
    display: MessageWriter<'w, DisplayRequest>,
    world_list: MessageWriter<'w, WorldListChanged>,
}

/// The calls for the controls and the panels.
impl Driver<'_> {
    pub fn game(&self) -> &Game {
        &self.simulation.current
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    pub fn current(&self) -> &CurrentGame {
        &self.simulation.current
    }

    pub fn rewinder(&mut self) -> &mut Rewinder {
        &mut self.simulation.rewinder
    }

    /// Ends any rewinding, and goes on from the moment on show. All that followed it is forgotten.
    pub fn play_on_from_here(&mut self) {
        self.simulation.play_on_from_here();
    }

    /// The input that is being gathered for the next tick.
    pub fn input(&mut self) -> &mut Controls {
        &mut self.simulation.input
    }

    /// The way that the player looks, including any turn since the last tick.
    pub fn look(&self) -> Look {
        self.simulation.input.look(self.game().player())
    }

    /// Turns the player's head to the right and up, in degrees. The game gets the turn with the next tick's input.
    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        if !self.rewinder().is_active() {
            self.simulation.input.turn(self.simulation.current.player(), yaw, pitch);
        }
    }

    /// Gives the game any turn since the last tick. Call it before asking the game what is in view.
    pub fn commit_look(&mut self) {
        self.simulation.commit_look();
    }

    /// Carries out a command, and shows a refusal as a notice.
    pub fn order(&mut self, command: Command) {
        self.attempt(command);
    }

    /// Does what [`Self::order`] does, and says whether the command was carried out or is still under way.
    pub fn attempt(&mut self, command: Command) -> bool {
        let deeds = Deed::of_command(&command);
        let is_accepted = match command.is_building() {
            true => self.perform(Cue::Apply(command)),
            false => self.simulation.apply(command).map_err(|problem| self.feedback.problem(problem)).is_ok(),
        };
        if is_accepted {
            self.simulation.deeds.done.extend(deeds);
            self.simulation.deeds.note_grip(&self.simulation.current);
        }
        is_accepted
    }

    /// Reads a model from a file onto the clipboard. Says whether it has been read or is still being read.
    pub fn import(&mut self, path: &Path) -> bool {
        self.perform(Cue::Work(Job::import(path.to_owned(), None)))
    }

    /// Does what [`Self::import`] does, and keeps a copy of a file that can be read among the player's blueprints.
    pub fn import_and_keep(&mut self, path: &Path) -> bool {
        let (library, file) = (self.simulation.library.0.clone(), path.to_owned());
        let keep = move || {
            let error = library.keep_blueprint(&file).err()?;
            Some(Cue::Remark(format!("it could not be kept among your blueprints: {error}")))
        };
        self.perform(Cue::Work(Job::import(path.to_owned(), None).and_then(keep)))
    }

    /// Adds a copy of a world's file to the list of worlds. Says whether it has been added or is still being checked.
    pub fn import_world(&mut self, path: &Path) -> bool {
        if self.simulation.current.file().is_at(path) {
            self.feedback.problem("That is the world that you are in. Duplicate makes a copy of it.");
            return false;
        }
        let (library, file) = (self.simulation.library.0.clone(), path.to_owned());
        self.world_list.write(WorldListChanged);
        self.perform(Cue::Work(Job::on_files(move |task| {
            let name = library.import_world(&file, task).map_err(|error| format!("cannot import {error}"))?;
            Ok(vec![Cue::Done(format!("Added “{name}” to your worlds"))])
        })))
    }

    /// Follows a cue that may take long, after any that are queued. Says whether it is done or still under way.
    pub fn perform(&mut self, cue: Cue) -> bool {
        self.scripts.push(Playback::of(cue), ScriptSource::Controls);
        self.follow_cues();
        let is_refused = self.scripts.has_failed(ScriptSource::Controls);
        self.scripts.remove_finished();
        !is_refused
    }

    /// How far a long job or a large save has come.
    pub fn progress(&self) -> Option<TaskPhase> {
        match self.scripts.job() {
            Some((_, job)) => job.progress(),
            None => self.simulation.current.file().progress(),
        }
    }

    /// Whether the player is being kept waiting by a job or a save, which they can stop.
    pub fn is_busy(&self) -> bool {
        let is_awaited = self.scripts.job().is_some()
            || self.scripts.awaiting_save().is_some()
            || self.shutdown.pending == Some(Quit::Asked);
        is_awaited && self.progress().is_some()
    }

    /// Stops the job or the save that keeps the player waiting, and ends the script that asked for it.
    pub fn stop_work(&mut self) {
        if let Some((_, job)) = self.scripts.job() {
            return job.task().stop();
        }
        let (file, _) = self.simulation.current.file_and_game();
        file.stop();
        self.shutdown.pending.take_if(|quit| *quit == Quit::Asked);
        while let Some(index) = self.scripts.awaiting_save() {
            self.note_stopped(index);
        }
    }

    /// Lets the script that wanted a screenshot go on, or fails it.
    pub fn screenshot_taken(&mut self, outcome: Result<(), String>) {
        if let Some(index) = self.scripts.awaiting_screenshot() {
            self.resume(index, outcome);
        }
    }
}

/// The playing of ticks and scripts.
impl Driver<'_> {
    /// Whether no tick may pass yet.
    pub(super) fn holds_time(&self) -> bool {
        self.shutdown.pending.is_some() || self.scripts.hold_time() || self.recorder.holds_time()
    }

    /// Plays a tick and then the scripts that were waiting for it. Says how long the tick itself took.
    pub(super) fn tick(&mut self) -> Duration {
        let spent = self.simulation.tick();
        self.recorder.note_tick();
        self.scripts.note_tick();
        self.play_scripts();
        spent
    }

    /// Plays each script up to the next thing that it must wait for.
    pub(super) fn play_scripts(&mut self) {
        self.follow_cues();
        self.scripts.remove_finished();
    }

    /// Stops any job, and waits the moment that this takes.
    pub(super) fn stop_job(&mut self) {
        if let Some((index, _)) = self.scripts.job() {
            self.note_stopped(index);
        }
    }

    /// Lets the script that wanted a clip go on, or fails it.
    pub(super) fn clip_saved(&mut self, outcome: Result<(), String>) {
        if let Some(index) = self.scripts.recording() {
            self.resume(index, outcome);
        }
        self.scripts.note_free_recorder();
    }

    /// Ends the script whose clip has been stopped. As with a job, that is no error.
    pub(super) fn clip_stopped(&mut self) {
        if let Some(index) = self.scripts.recording() {
            self.scripts.list[index].state = ScriptState::Ended;
        }
        self.scripts.note_free_recorder();
    }

    fn follow_cues(&mut self) {
        let start = Instant::now();
        self.collect_save();
        self.collect_job(Duration::ZERO);
        while self.shutdown.pending.is_none()
            && self.scripts.job().is_none()
            && start.elapsed() < SCRIPT_TIME
            && let Some(index) = self.scripts.first_ready()
        {
            self.follow_cue(index).unwrap_or_else(|error| self.fail(index, error));
            self.collect_job(JOB_PATIENCE);
        }
    }

    /// If the job ends in time, its script goes on at once, before any other can change the blocks.
    fn collect_job(&mut self, patience: Duration) {
        let Some((index, _)) = self.scripts.job() else { return };
        let script = &mut self.scripts.list[index];
        let ScriptState::AwaitingJob(mut job) = std::mem::replace(&mut script.state, ScriptState::Ready)
        else {
            return;
        };
        if !job.ends_within(patience) {
            script.state = ScriptState::AwaitingJob(job);
            return;
        }
        match (job.task().check(), job.join()) {
            (Err(Stopped), Err(_)) => self.note_stopped(index),
            (_, result) => {
                let resumed = script.playback.resume(result);
                resumed.and_then(|()| self.follow_cue(index)).unwrap_or_else(|error| self.fail(index, error));
            }
        }
    }

    fn collect_save(&mut self) {
        while let Some(index) = self.scripts.awaiting_save()
            && let Some(outcome) = self.simulation.current.file().outcome()
        {
            self.resume(index, outcome);
        }
    }

    /// Tells a script how the save or the picture that it was waiting for went.
    fn resume(&mut self, index: usize, outcome: Result<(), String>) {
        match outcome {
            Ok(()) => self.scripts.list[index].state = ScriptState::Ready,
            Err(problem) => self.fail(index, self.scripts.list[index].playback.fail(problem)),
        }
    }

    fn follow_cue(&mut self, index: usize) -> Result<(), ScriptError> {
        self.simulation.stop_rewinding();
        self.simulation.commit_look();
        let script = &mut self.scripts.list[index];
        let (file, game) = self.simulation.current.file_and_game();
        let Some(cue) = script.playback.next(game)? else {
            script.state = ScriptState::Ended;
            return Ok(());
        };
        match cue {
            Cue::Tick => script.state = ScriptState::AwaitingTick,
            Cue::Screenshot(path) => script.state = ScriptState::AwaitingScreenshot(path),
            // A file that quits must not cut its own clip short.
            Cue::Clip(_) | Cue::Quit
                if self.recorder.has_clip()
                    && (script.source == ScriptSource::File || matches!(cue, Cue::Clip(_))) =>
            {
                script.playback.resume(Ok(vec![cue]))?;
                script.state = ScriptState::AwaitingRecorder;
            }
            Cue::Clip(request) => self.start_clip(index, request),
            Cue::Work(job) => script.state = ScriptState::AwaitingJob(job.start(game)),
            Cue::Save => {
                file.request(game);
                script.state = ScriptState::AwaitingSave;
            }
            Cue::Window(display) => _ = self.display.write(DisplayRequest(display)),
            Cue::Quit if script.source == ScriptSource::File => self.shutdown.pending = Some(Quit::Ordered),
            Cue::Quit => self.shutdown.pending = Some(Quit::Asked),
            Cue::Apply(scene @ Command::Scene(..)) if file.is_catching_up(game) => {
                script.playback.resume(Ok(vec![Cue::Save, Cue::Apply(scene)]))?
            }
            // A file with no blocks must not cost the player what they had copied.
            Cue::Apply(Command::SetBlueprint(blueprint))
                if script.source == ScriptSource::Controls && blueprint.is_empty() => {}
            Cue::Apply(command) => report_to(&mut script.playback, self.simulation.apply(command))?,
            Cue::Adopt(change) => report_to(&mut script.playback, self.simulation.adopt(change))?,
            Cue::Rewind(ticks) => {
                self.simulation.rewind(ticks).map_err(|problem| script.playback.fail(problem))?
            }
            Cue::Print(text) => self.feedback.print(text),
            Cue::Remark(text) => self.remark(index, text),
            Cue::Done(text) if script.source == ScriptSource::Controls => self.feedback.news(text),
            Cue::Done(text) => self.feedback.log(ConsoleLine::Report(text)),
        }
        Ok(())
    }

    fn start_clip(&mut self, index: usize, ClipRequest { path, ticks, is_meanwhile }: ClipRequest) {
        let script = &mut self.scripts.list[index];
        self.recorder.record(path, ticks, script.source);
        if is_meanwhile {
            let (playback, source) = (script.playback.branch(), script.source);
            self.scripts.list.push(RunningScript { playback, source, state: ScriptState::Recording });
        } else {
            script.state = ScriptState::Recording;
        }
    }

    fn remark(&mut self, index: usize, text: String) {
        let script = &self.scripts.list[index];
        if script.source == ScriptSource::Controls {
            let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_NOTICE));
            let more = if rest.is_empty() { "" } else { "… The console has the rest." };
            self.feedback.news(format!("{start}{more}"));
        } else {
            writeln!(std::io::stderr(), "{}", script.playback.fail(&text)).ok();
        }
        self.feedback.log(ConsoleLine::Report(text));
    }

    /// Ends a script whose work the player has stopped. That is no error, so the game goes on even if it is a file.
    fn note_stopped(&mut self, index: usize) {
        self.scripts.list[index].state = ScriptState::Ended;
        self.scripts.end_queued(&[ScriptSource::Console, ScriptSource::Controls]);
        self.remark(index, Stopped.to_string());
        self.feedback.news(Stopped.to_string());
    }

    fn fail(&mut self, index: usize, error: ScriptError) {
        let script = &mut self.scripts.list[index];
        script.state = ScriptState::Failed;
        match script.source {
            ScriptSource::Controls => {
                self.feedback.problem(error.problems().collect::<String>());
                self.scripts.end_queued(&[ScriptSource::Controls]);
            }
            ScriptSource::Console => {
                for problem in error.problems() {
                    self.feedback.log(ConsoleLine::Error(problem.to_owned()));
                }
            }
            ScriptSource::File => {
                self.shutdown.failure.get_or_init(|| error.to_string());
                self.shutdown.pending = Some(Quit::Ordered);
                // A script that fails leaves the world as it was last saved.
                let (file, _) = self.simulation.current.file_and_game();
                file.close();
            }
        }
    }
}

/// Tells a script what came of the change that it asked for.
fn report_to(playback: &mut Playback, outcome: Result<Vec<Event>, String>) -> Result<(), ScriptError> {
    let events = outcome.map_err(|problem| playback.fail(problem))?;
    playback.note(&events);
    Ok(())
}
