//! The command language of the console and of script files. `docs/commands.md` describes it.

mod arguments;
mod grammar;
mod headless;
mod job;
mod joints;
mod nouns;
mod playback;
mod report;
mod shipped;
mod source;
mod wording;

use std::fmt;
use std::io::Read;
#[cfg(feature = "client")]
pub(crate) use wording::counted;

#[cfg(feature = "client")]
pub(crate) use arguments::{choose, quoted};
use grammar::Statement;
pub(crate) use headless::ScriptWorld;
#[cfg(feature = "client")]
pub(crate) use job::{Job, JobResult};
pub(crate) use playback::{ClipRequest, Cue, Playback, QualityLevel, WindowOption};
pub(crate) use shipped::ShippedBlueprint;
#[cfg(feature = "client")]
pub(crate) use source::decode;

/// The size of the largest script, in bytes.
const SIZE_LIMIT: u64 = 16 << 20;
/// No more than this many faults of one script are listed.
const FAULT_LIMIT: usize = 10;

/// A list of commands, every line of which has been checked.
#[derive(Clone, Debug)]
pub struct Script {
    name: String,
    /// Lines stay as text and are parsed again as they are played, since `~` depends on where the player is by then.
    lines: Vec<ScriptLine>,
    /// The first line that needs a window, and what it would make there.
    first_picture: Option<(usize, &'static str)>,
    /// Whether any line rewinds. Without a window, a script is recorded only if one does.
    rewinds: bool,
}

#[derive(Clone, Debug)]
struct ScriptLine {
    number: usize,
    text: Box<str>,
}

/// What went wrong with a script. It shows as one `FILE:LINE: what is wrong` for each fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError {
    name: String,
    /// Each fault, with its line unless it concerns the whole file.
    faults: Vec<(Option<usize>, String)>,
}

impl ScriptError {
    pub(crate) fn new(name: &str, line: Option<usize>, problem: impl fmt::Display) -> Self {
        Self { name: name.to_owned(), faults: vec![(line, problem.to_string())] }
    }

    /// The message of each fault, without its file and line.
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
        let mut script =
            Self { name: name.to_owned(), lines: Vec::new(), first_picture: None, rewinds: false };
        let mut faults = Vec::new();
        for (number, text) in (1..).zip(source::lines(text)) {
            match grammar::parse(text, None) {
                Ok(None) => {}
                Ok(Some(statement)) => {
                    script.first_picture = script.first_picture.or(match statement {
                        Statement::Screenshot(_) => Some((number, "a screenshot")),
                        Statement::Clip(_) => Some((number, "a clip")),
                        _ => None,
                    });
                    script.rewinds |= matches!(statement, Statement::Rewind { .. });
                    script.lines.push(ScriptLine { number, text: text.into() });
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
        let (text, _) = source::decode(&bytes);
        match source::lines(&text).position(|line| line.contains('\0')) {
            Some(index) => Err(ScriptError::new(name, Some(index + 1), "this is not a text file")),
            None => Self::parse(name, &text),
        }
    }
}
