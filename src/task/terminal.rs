//! Shows a task's progress as one line on a terminal.

use std::io::{IsTerminal, Write, stderr};

use super::TaskPhase;

/// The bar has this many characters, which keeps the line within the narrowest terminal.
const BAR: usize = 20;

/// A progress bar on standard error, which is shown only if that is a terminal and is wiped when dropped. It is redrawn
/// with nothing but a carriage return, so any kind of terminal can show it.
#[derive(Default)]
pub struct ProgressLine(String);

impl ProgressLine {
    pub fn show(&mut self, phase: TaskPhase) {
        let bar = "#".repeat((phase.share() * BAR as f32) as usize);
        self.replace(format!("{:<10} [{bar:.<BAR$}] {:>3}%", phase.name, phase.percent()));
    }

    fn replace(&mut self, text: String) {
        if text != self.0 && stderr().is_terminal() {
            stderr().write_all(format!("\r{text:<0$}\r", self.0.len()).as_bytes()).ok();
            self.0 = text;
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.replace(String::new());
    }
}
