//! Plays a script without a window, as fast as it can.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Cue, Playback, Script, ScriptError};
use crate::game::{Command, Game};
use crate::player::Input;
use crate::storage::Keeper;

/// The world file that a script is played in.
pub(crate) struct Stage<'a> {
    pub keeper: &'a mut Keeper,
    /// Whether the file was there before, so that a new scene would wipe out somebody's work.
    pub is_old: bool,
    /// Whether the script has saved it.
    pub saved: bool,
    /// Set to end the script early.
    pub stop: &'a AtomicBool,
}

impl Script {
    /// Plays the script without a window, as fast as it can, writing each report as a line. Remarks, such as the
    /// names that an import had to guess, go to standard error.
    pub fn run(self, game: &mut Game, reports: impl Write) -> Result<(), ScriptError> {
        self.run_on(None, game, reports)
    }

    pub(crate) fn run_on(
        self,
        mut stage: Option<&mut Stage>,
        game: &mut Game,
        mut reports: impl Write,
    ) -> Result<(), ScriptError> {
        if let Some(line) = self.first_screenshot {
            let problem = "a screenshot needs a window; use `squishbox play --script`";
            return Err(ScriptError::new(&self.name, Some(line), problem));
        }
        let mut playback = Playback::new(self);
        while !stage.as_ref().is_some_and(|stage| stage.stop.load(Ordering::Relaxed)) {
            let cue = playback.next(game)?;
            // Checked before a report is printed, as it may be of blocks that could not be read.
            if let Some(damage) = game.world().damage() {
                return Err(playback.fail(damage));
            }
            let outcome = match cue {
                None | Some(Cue::Screenshot(_) | Cue::Quit) => break,
                Some(Cue::Apply(Command::Scene(..))) if stage.as_ref().is_some_and(|stage| stage.is_old) => {
                    Err("a new scene would replace the world in the --world file; name a new file".to_owned())
                }
                Some(Cue::Apply(command)) => game.apply(command).map(drop).map_err(|error| error.to_string()),
                Some(Cue::Tick) => {
                    game.step(&Input::default());
                    Ok(())
                }
                Some(Cue::Print(text)) => match writeln!(reports, "{text}") {
                    // Whoever was reading has seen enough, but a world is still to be built.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                        if stage.is_some() {
                            Ok(())
                        } else {
                            break;
                        }
                    }
                    written => written.map_err(|error| format!("cannot write the report: {error}")),
                },
                Some(Cue::Remark(text)) => {
                    writeln!(io::stderr(), "{}", playback.fail(text)).ok();
                    Ok(())
                }
                Some(Cue::Save) => match &mut stage {
                    Some(stage) => stage
                        .keeper
                        .save(game)
                        .map(|()| stage.saved = true)
                        .map_err(|error| format!("cannot save {error}")),
                    None => Err("there is no world file to save; start with --world FILE".to_owned()),
                },
                Some(Cue::Window(_)) => Ok(()),
            };
            outcome.map_err(|problem| playback.fail(problem))?;
        }
        Ok(())
    }
}
