//! Plays a script without a window, as fast as it can.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Cue, Playback, Script, ScriptError};
use crate::game::{Command, Game, Timeline};
use crate::player::Input;
use crate::storage::Autosave;

/// The world file that a script is played in.
pub(crate) struct ScriptWorld<'a> {
    pub autosave: &'a mut Autosave,
    /// Whether the file existed before this run. If so, a new scene would wipe out somebody's work.
    pub is_old: bool,
    /// Whether the script has saved the file.
    pub saved: bool,
}

impl ScriptWorld<'_> {
    pub fn save(&mut self, game: &mut Game) -> Result<(), String> {
        self.autosave.save(game).map_err(|error| format!("cannot save {error}"))?;
        self.saved = true;
        Ok(())
    }
}

impl Script {
    /// Plays the script without a window, as fast as it can, writing each report as a line. Remarks, such as the
    /// names that an import had to guess, go to standard error. So does the progress of a long command, if that is a
    /// terminal. A `rewind` reaches back no farther than the start of this call.
    pub fn run(self, game: &mut Game, reports: impl Write) -> Result<(), ScriptError> {
        self.run_on(None, &AtomicBool::new(false), game, reports)
    }

    /// Like [`Self::run`], but drops the reports and the remarks.
    pub(crate) fn run_quietly(self, game: &mut Game) -> Result<(), ScriptError> {
        let mut timeline = self.timeline_for(game);
        self.run_recorded(&mut timeline, game)
    }

    /// Like [`Self::run_quietly`], for a game that has a timeline already.
    pub(crate) fn run_recorded(self, timeline: &mut Timeline, game: &mut Game) -> Result<(), ScriptError> {
        self.play(None, &AtomicBool::new(false), timeline, game, io::sink(), io::sink())
    }

    /// Like [`Self::run`], with a world file and a stop flag. Setting `stop` ends the script early, and stops any long
    /// command that is under way.
    pub(crate) fn run_on(
        self,
        file: Option<&mut ScriptWorld>,
        stop: &AtomicBool,
        game: &mut Game,
        reports: impl Write,
    ) -> Result<(), ScriptError> {
        let mut timeline = self.timeline_for(game);
        self.play(file, stop, &mut timeline, game, reports, io::stderr())
    }

    /// A script that never rewinds gets a timeline that records nothing.
    fn timeline_for(&self, game: &Game) -> Timeline {
        if self.rewinds { Timeline::of(game) } else { Timeline::default() }
    }

    fn play(
        self,
        mut file: Option<&mut ScriptWorld>,
        stop: &AtomicBool,
        timeline: &mut Timeline,
        game: &mut Game,
        mut reports: impl Write,
        mut remarks: impl Write,
    ) -> Result<(), ScriptError> {
        if let Some((line, picture)) = self.first_picture {
            let problem = format!("{picture} needs a window; use `squishbox play --script`");
            return Err(ScriptError::new(&self.name, Some(line), problem));
        }
        let mut playback = Playback::new(self);
        let must_stop = || stop.load(Ordering::Relaxed);
        while !must_stop() {
            let cue = playback.next(game)?;
            // This comes before the cue, which may be a report of blocks that could not be read.
            if let Some(damage) = game.world().damage() {
                return Err(playback.fail(damage));
            }
            let outcome = match cue {
                None | Some(Cue::Screenshot(_) | Cue::Clip(_) | Cue::Quit) => break,
                Some(Cue::Apply(Command::Scene(..))) if file.as_ref().is_some_and(|file| file.is_old) => {
                    Err("a new scene would replace the world in the --world file; name a new file".to_owned())
                }
                Some(Cue::Apply(command)) => timeline
                    .apply(game, command)
                    .map(|events| playback.note(events))
                    .map_err(|error| error.to_string()),
                Some(Cue::Work(job)) => match job.start(game).join_unless(must_stop) {
                    _ if must_stop() => break,
                    result => Ok(playback.resume(result)?),
                },
                Some(Cue::Adopt(change)) => {
                    playback.note(timeline.adopt(game, change));
                    Ok(())
                }
                Some(Cue::Tick) => {
                    timeline.step(game, &Input::default());
                    Ok(())
                }
                Some(Cue::Rewind(ticks)) => {
                    timeline.rewind(game, ticks).map(drop).map_err(|error| error.to_string())
                }
                Some(Cue::Print(text)) => match writeln!(reports, "{text}") {
                    // Once nobody reads the reports, the script goes on only if it is building a world file.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe && file.is_none() => break,
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                    written => written.map_err(|error| format!("cannot write the report: {error}")),
                },
                Some(Cue::Remark(text)) => {
                    writeln!(remarks, "{}", playback.fail(text)).ok();
                    Ok(())
                }
                Some(Cue::Save) => match &mut file {
                    Some(file) => file.save(game),
                    None => Err("there is no world file to save; start with --world FILE".to_owned()),
                },
                Some(Cue::Window(_) | Cue::Done(_)) => Ok(()),
            };
            outcome.map_err(|problem| playback.fail(problem))?;
        }
        Ok(())
    }
}
