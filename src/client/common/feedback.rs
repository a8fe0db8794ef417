//! The messages that tell the player something. Any system may write them, and the interface shows them.

use std::io::Write;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// A text that is shown over the game for a moment. A later notice replaces an earlier one.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum Notice {
    News(String),
    Problem(String),
}

/// An entry in the console's log.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum ConsoleLine {
    Typed(String),
    Report(String),
    Error(String),
}

/// Writes notices, console lines and reports.
#[derive(SystemParam)]
pub struct Feedback<'w> {
    notices: MessageWriter<'w, Notice>,
    console: MessageWriter<'w, ConsoleLine>,
}

impl Feedback<'_> {
    pub fn news(&mut self, text: impl Into<String>) {
        self.notices.write(Notice::News(text.into()));
    }

    pub fn problem(&mut self, text: impl Into<String>) {
        self.notices.write(Notice::Problem(text.into()));
    }

    pub fn log(&mut self, line: ConsoleLine) {
        self.console.write(line);
    }

    /// Writes a report to standard output and to the console.
    pub fn print(&mut self, report: String) {
        // A game that was started with nowhere to print still plays.
        writeln!(std::io::stdout(), "{report}").ok();
        self.log(ConsoleLine::Report(report));
    }
}
