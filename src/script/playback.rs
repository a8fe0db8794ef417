//! Plays a script as a stream of cues, which the window and the headless runner both carry out.

use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;

use super::grammar::{self, Statement};
use super::job::{Job, JobResult, placing};
use super::{Script, ScriptError, ScriptLine, joints};
use crate::game::{BuildResult, Command, Event, Game};

/// An instruction from a script to the front end that plays it.
pub(crate) enum Cue {
    Apply(Command),
    /// Start a job, let no time pass until it ends, and give its result to [`Playback::resume`].
    Work(Job),
    /// Put what a job has worked out into the game.
    Adopt(BuildResult),
    /// Let one tick pass.
    Tick,
    /// Go back by this many ticks.
    Rewind(u32),
    Print(String),
    /// Tell the player something that is not a report.
    Remark(String),
    /// Tell the player of a success that nothing else in the window would show. Without a window it is ignored.
    Done(String),
    Save,
    Screenshot(PathBuf),
    Clip(ClipRequest),
    Window(WindowOption),
    Quit,
}

/// A request to record the next ticks as an animated picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClipRequest {
    pub path: PathBuf,
    pub ticks: u32,
    /// Whether the lines that follow play during the clip. Otherwise they wait until it has been saved.
    pub is_meanwhile: bool,
}

/// A request that concerns only the window. Without a window it does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WindowOption {
    XRay(bool),
    Hud(bool),
    ThirdPerson(bool),
    /// The view distance, in metres.
    ViewDistance(f64),
    Quality(QualityLevel),
    Frames,
}

/// How finely a window draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QualityLevel {
    Low,
    High,
}

/// A script that is being played.
pub(crate) struct Playback {
    name: String,
    lines: std::vec::IntoIter<ScriptLine>,
    /// The number of the line that the last cue came from.
    line: usize,
    ticks_to_wait: u32,
    /// The next step of a `drop` that is under way.
    dropping: Option<DropPhase>,
    /// The cues of the last line that have not been handed out yet.
    pending: VecDeque<Cue>,
}

#[derive(Clone, Copy, Debug)]
enum DropPhase {
    /// Aim at this place, once the machine has ended its last turn.
    Aim(f64, Option<f64>),
    LetGo,
}

impl Playback {
    pub fn new(script: Script) -> Self {
        Self {
            name: script.name,
            lines: script.lines.into_iter(),
            line: 0,
            ticks_to_wait: 0,
            dropping: None,
            pending: VecDeque::new(),
        }
    }

    /// A playback of a single cue, for something that the player has asked for with a key or a button.
    pub fn of(cue: Cue) -> Self {
        Self { pending: [cue].into(), ..Self::empty(String::new()) }
    }

    /// A playback with no cues, whose errors name the current line. It can wait for that line while this one goes on.
    pub fn branch(&self) -> Self {
        Self { line: self.line, ..Self::empty(self.name.clone()) }
    }

    fn empty(name: String) -> Self {
        Self::new(Script { name, lines: Vec::new(), first_picture: None, rewinds: false })
    }

    /// Returns the next cue, or none at the end. A command that may take long comes as a job.
    pub fn next(&mut self, game: &Game) -> Result<Option<Cue>, ScriptError> {
        loop {
            let job = match self.next_as_written(game)? {
                Some(Cue::Work(job)) => job,
                Some(Cue::Apply(command)) => match Job::for_command(game, &command) {
                    Ok(None) => return Ok(Some(Cue::Apply(command))),
                    Ok(Some(job)) => job,
                    Err(problem) => return Err(self.fail(problem)),
                },
                cue => return Ok(cue),
            };
            if !job.is_brief() {
                return Ok(Some(Cue::Work(job)));
            }
            self.resume(job.run(game))?;
        }
    }

    /// Takes a job's result. Its cues go before all others, and its error fails the line.
    pub fn resume(&mut self, result: JobResult) -> Result<(), ScriptError> {
        let cues = result.map_err(|problem| self.fail(problem))?;
        cues.into_iter().rev().for_each(|cue| self.pending.push_front(cue));
        Ok(())
    }

    /// Looks at the events of the last command, and queues a remark if they call for one.
    pub fn note(&mut self, events: &[Event]) {
        for event in events {
            if let Event::ShowerCutShort(count) = event {
                let remark = match count {
                    0 => "there was no room for any of the shower's hundred toys".to_owned(),
                    _ => format!("there was room for only {count} of the shower's hundred toys"),
                };
                self.pending.push_back(Cue::Remark(remark));
            }
        }
    }

    fn next_as_written(&mut self, game: &Game) -> Result<Option<Cue>, ScriptError> {
        if let Some(cue) = self.pending.pop_front() {
            return Ok(Some(cue));
        }
        if let Some(cue) = self.go_on_dropping(game)? {
            return Ok(Some(cue));
        }
        while self.ticks_to_wait == 0 {
            let Some(ScriptLine { number, text }) = self.lines.next() else { return Ok(None) };
            self.line = number;
            let statement = grammar::parse(&text, Some(game.player().position()))
                .map_err(|problem| self.fail(problem))?;
            let cue = match statement {
                None => continue,
                Some(Statement::Wait { ticks }) => {
                    self.ticks_to_wait = ticks;
                    continue;
                }
                Some(Statement::Drop { x, z }) => {
                    self.dropping = Some(DropPhase::Aim(x, z));
                    return self.go_on_dropping(game);
                }
                Some(Statement::Rewind { ticks }) => Cue::Rewind(ticks),
                Some(Statement::Do(command)) => Cue::Apply(command),
                Some(Statement::TuneJoint(id, changes)) => {
                    Cue::Apply(joints::tuning(game, id, &changes).map_err(|problem| self.fail(problem))?)
                }
                Some(Statement::Shipped(shipped, corner)) => Cue::Apply(placing(shipped.blueprint(), corner)),
                Some(Statement::Import(path, corner)) => Cue::Work(Job::import(path, corner)),
                Some(Statement::Export { path, region, overwrite }) => {
                    Cue::Work(Job::export(game, path, region, overwrite))
                }
                Some(Statement::Survey(surveyed, region)) => Cue::Work(Job::survey(surveyed, region)),
                Some(Statement::Save) => Cue::Save,
                Some(Statement::Show(query)) => Cue::Print(query.answer(game)),
                Some(Statement::Screenshot(path)) => Cue::Screenshot(path),
                Some(Statement::Clip(request)) => Cue::Clip(request),
                Some(Statement::Window(display)) => Cue::Window(display),
                Some(Statement::Help) => Cue::Print(grammar::help()),
                Some(Statement::Quit) => Cue::Quit,
            };
            return Ok(Some(cue));
        }
        self.ticks_to_wait -= 1;
        Ok(Some(Cue::Tick))
    }

    fn go_on_dropping(&mut self, game: &Game) -> Result<Option<Cue>, ScriptError> {
        let Some(dropping) = self.dropping else { return Ok(None) };
        let machine = game.machine();
        let (is_busy, command, then) = match dropping {
            DropPhase::Aim(x, z) => {
                (machine.is_some_and(|machine| machine.is_busy()), Command::Aim(x, z), Some(DropPhase::LetGo))
            }
            DropPhase::LetGo => {
                (machine.is_some_and(|machine| machine.is_getting_ready()), Command::Drop, None)
            }
        };
        if !is_busy {
            self.dropping = then;
            Ok(Some(Cue::Apply(command)))
        } else if game.toy_clock().paused {
            Err(self.fail("the machine is not ready, and its time stands still: `pause off` first"))
        } else {
            Ok(Some(Cue::Tick))
        }
    }

    /// Makes an error at the line that the last cue came from.
    pub fn fail(&self, problem: impl fmt::Display) -> ScriptError {
        ScriptError::new(&self.name, Some(self.line), problem)
    }
}
