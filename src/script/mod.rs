//! The command language of the console and of script files. `docs/commands.md` describes it.

mod arguments;
mod grammar;
mod headless;
mod nouns;
mod report;
mod source;

use std::fmt;
use std::io::Read;
use std::path::PathBuf;

#[cfg(feature = "client")]
pub(crate) use arguments::{choose, quoted};
use grammar::Statement;
pub(crate) use headless::Stage;
#[cfg(feature = "client")]
pub(crate) use source::decode;

use crate::game::{Command, Crane, FruitBox, Game};
use crate::storage::models;

/// The largest script, in bytes.
const SIZE_LIMIT: u64 = 16 << 20;
/// No more than this many faults of one script are listed.
const FAULT_LIMIT: usize = 10;

/// A list of commands, every line of which has been checked.
#[derive(Clone, Debug)]
pub struct Script {
    name: String,
    /// Lines stay text, and are read again as they are played, since `~` depends on where the player is.
    lines: Vec<Line>,
    first_screenshot: Option<usize>,
}

#[derive(Clone, Debug)]
struct Line {
    number: usize,
    text: Box<str>,
}

/// What went wrong with a script. It shows as one `FILE:LINE: what is wrong` for each fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError {
    name: String,
    /// Each with its line, unless it concerns the whole file.
    faults: Vec<(Option<usize>, String)>,
}

impl ScriptError {
    pub(crate) fn new(name: &str, line: Option<usize>, problem: impl fmt::Display) -> Self {
        Self { name: name.to_owned(), faults: vec![(line, problem.to_string())] }
    }

    /// What is wrong, without where.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.faults.iter().map(|(_, problem)| problem.as_str())
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.faults.iter().map(|(line, problem)| match line {
            Some(line) => format!("{}:{line}: {problem}", self.name),
            None => format!("{}: {problem}", self.name),
        });
        f.write_str(&lines.collect::<Vec<String>>().join("\n"))
    }
}

impl Script {
    /// Checks a script. `name` is what errors call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, ScriptError> {
        let mut script = Self { name: name.to_owned(), lines: Vec::new(), first_screenshot: None };
        let mut faults = Vec::new();
        for (number, text) in (1..).zip(source::lines(text)) {
            match grammar::parse(text, None) {
                Ok(None) => {}
                Ok(Some(statement)) => {
                    if matches!(statement, Statement::Screenshot(_)) {
                        script.first_screenshot.get_or_insert(number);
                    }
                    script.lines.push(Line { number, text: text.into() });
                }
                Err(_) if faults.len() == FAULT_LIMIT => break,
                Err(problem) => faults.push((Some(number), problem)),
            }
        }
        if faults.is_empty() { Ok(script) } else { Err(ScriptError { name: script.name, faults }) }
    }

    /// Reads and checks a script in UTF-8 or UTF-16.
    pub fn read(name: &str, from: impl Read) -> Result<Self, ScriptError> {
        let fail = |problem: String| ScriptError::new(name, None, problem);
        let mut bytes = Vec::new();
        from.take(SIZE_LIMIT + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| fail(format!("cannot be read: {error}")))?;
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(fail(format!("is too large: the limit for a script is {} MiB", SIZE_LIMIT >> 20)));
        }
        let text = source::decode(&bytes);
        match source::lines(&text).position(|line| line.contains('\0')) {
            Some(index) => Err(ScriptError::new(name, Some(index + 1), "this is not a text file")),
            None => Self::parse(name, &text),
        }
    }
}

/// What a script asks of whoever plays it.
#[derive(Debug)]
pub(crate) enum Cue {
    Apply(Command),
    /// Let one tick pass.
    Tick,
    Print(String),
    /// Something for the player to know, which is not a report.
    Remark(String),
    Save,
    Screenshot(PathBuf),
    Window(Display),
    Quit,
}

/// What concerns only a window. Without one it does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Display {
    XRay(bool),
    Hud(bool),
    ThirdPerson(bool),
    /// m.
    ViewDistance(f64),
    Quality(Grade),
    Frames,
}

/// How finely a window draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grade {
    Low,
    High,
}

/// A script being played.
#[derive(Debug)]
pub(crate) struct Playback {
    name: String,
    lines: std::vec::IntoIter<Line>,
    /// The number of the line that the last cue came from.
    line: usize,
    ticks_to_wait: u32,
    /// What is left of a `drop`.
    dropping: Option<Dropping>,
    /// What is still to be said of the last line.
    remark: Option<String>,
}

#[derive(Clone, Copy, Debug)]
enum Dropping {
    /// Once a claw has come back.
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
            remark: None,
        }
    }

    /// The next thing to do; `None` at the end.
    pub fn next(&mut self, game: &Game) -> Result<Option<Cue>, ScriptError> {
        if let Some(remark) = self.remark.take() {
            return Ok(Some(Cue::Remark(remark)));
        }
        if let Some(cue) = self.go_on_dropping(game)? {
            return Ok(Some(cue));
        }
        while self.ticks_to_wait == 0 {
            let Some(Line { number, text }) = self.lines.next() else { return Ok(None) };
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
                    self.dropping = Some(Dropping::Aim(x, z));
                    return self.go_on_dropping(game);
                }
                Some(Statement::Do(command)) => Cue::Apply(command),
                Some(Statement::Import(path, corner)) => {
                    let import = models::import(&path)
                        .map_err(|error| self.fail(format!("cannot import '{}': {error}", path.display())))?;
                    self.remark = import.remark();
                    Cue::Apply(match corner {
                        Some(corner) => Command::Place(import.model, corner),
                        None => Command::SetClipboard(import.model),
                    })
                }
                Some(Statement::Export { path, region, overwrite }) => {
                    models::export(game.world(), region, &path, overwrite)
                        .map_err(|error| self.fail(format!("cannot export '{}': {error}", path.display())))?;
                    continue;
                }
                Some(Statement::Save) => Cue::Save,
                Some(Statement::Show(query)) => Cue::Print(query.answer(game)),
                Some(Statement::Screenshot(path)) => Cue::Screenshot(path),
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
        let (is_busy, command, then) = match dropping {
            Dropping::Aim(x, z) => (
                game.crane().is_some_and(|crane| !crane.is_ready()),
                Command::Aim(x, z),
                Some(Dropping::LetGo),
            ),
            Dropping::LetGo => {
                let is_reloading =
                    |fruit_box: &FruitBox| !fruit_box.is_ready() && fruit_box.ending().is_none();
                let is_busy = game.fruit_box().is_some_and(is_reloading)
                    || game.crane().is_some_and(Crane::is_travelling);
                (is_busy, Command::Drop, None)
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

    /// An error at the line that the last cue came from.
    pub fn fail(&self, problem: impl fmt::Display) -> ScriptError {
        ScriptError::new(&self.name, Some(self.line), problem)
    }
}
