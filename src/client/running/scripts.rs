//! The scripts that are running, and what each is waiting for. The [`Driver`](super::Driver) plays them.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use crate::script::{JobResult, Playback, Script};
use crate::task::Worker;

/// Where a script came from, which decides where its errors go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptSource {
    /// It was named on the command line. An error ends the program.
    File,
    /// It was typed. An error is shown in the console.
    Console,
    /// It is a single cue from a key or a panel. An error is shown as a notice.
    Controls,
}

pub(super) struct RunningScript {
    pub playback: Playback,
    pub source: ScriptSource,
    pub state: ScriptState,
}

pub(super) enum ScriptState {
    Ready,
    AwaitingTick,
    /// Time stands still until a picture has been saved in this file.
    AwaitingScreenshot(PathBuf),
    /// Time passes until the clip that it has asked for has been saved.
    Recording,
    /// Its next cue must wait until another's clip has been saved.
    AwaitingRecorder,
    AwaitingJob(Worker<JobResult>),
    AwaitingSave,
    Ended,
    Failed,
}

/// The running scripts, oldest first.
#[derive(Resource, Default)]
pub struct Scripts {
    pub(super) list: Vec<RunningScript>,
}

impl Scripts {
    /// Adds a script, which begins when the scripts are next played.
    pub fn start(&mut self, script: Script, source: ScriptSource) {
        self.push(Playback::new(script), source);
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether something that the player has asked for with a key or a button is still under way.
    pub fn serve_player(&self) -> bool {
        self.list.iter().any(|script| script.source == ScriptSource::Controls)
    }

    /// The file in which a script is waiting to have a picture saved.
    pub fn wanted_screenshot(&self) -> Option<&Path> {
        self.list.iter().find_map(|script| match &script.state {
            ScriptState::AwaitingScreenshot(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Whether the wanted screenshot was asked for in the console.
    pub fn is_screenshot_typed(&self) -> bool {
        self.awaiting_screenshot().is_some_and(|index| self.list[index].source == ScriptSource::Console)
    }

    pub(super) fn push(&mut self, playback: Playback, source: ScriptSource) {
        self.list.push(RunningScript { playback, source, state: ScriptState::Ready });
    }

    pub(super) fn first_ready(&self) -> Option<usize> {
        self.list.iter().position(|script| matches!(script.state, ScriptState::Ready))
    }

    pub(super) fn awaiting_save(&self) -> Option<usize> {
        self.list.iter().position(|script| matches!(script.state, ScriptState::AwaitingSave))
    }

    pub(super) fn awaiting_screenshot(&self) -> Option<usize> {
        self.list.iter().position(|script| matches!(script.state, ScriptState::AwaitingScreenshot(_)))
    }

    /// The index of the script whose clip is under way.
    pub(super) fn recording(&self) -> Option<usize> {
        self.list.iter().position(|script| matches!(script.state, ScriptState::Recording))
    }

    /// The job that is under way, with the index of its script.
    pub(super) fn job(&self) -> Option<(usize, &Worker<JobResult>)> {
        self.list.iter().enumerate().find_map(|(index, script)| match &script.state {
            ScriptState::AwaitingJob(job) => Some((index, job)),
            _ => None,
        })
    }

    /// Whether a script forbids the next tick. Play goes on during a save, except that in a file only `wait` moves time.
    pub(super) fn hold_time(&self) -> bool {
        self.list.iter().any(|script| match script.state {
            ScriptState::Ready | ScriptState::AwaitingScreenshot(_) | ScriptState::AwaitingJob(_) => true,
            ScriptState::AwaitingSave => script.source == ScriptSource::File,
            ScriptState::Recording | ScriptState::AwaitingRecorder => false,
            ScriptState::AwaitingTick | ScriptState::Ended | ScriptState::Failed => false,
        })
    }

    pub(super) fn has_failed(&self, source: ScriptSource) -> bool {
        self.list.iter().any(|script| script.source == source && matches!(script.state, ScriptState::Failed))
    }

    pub(super) fn note_tick(&mut self) {
        for script in &mut self.list {
            if matches!(script.state, ScriptState::AwaitingTick) {
                script.state = ScriptState::Ready;
            }
        }
    }

    pub(super) fn note_free_recorder(&mut self) {
        for script in &mut self.list {
            if matches!(script.state, ScriptState::AwaitingRecorder) {
                script.state = ScriptState::Ready;
            }
        }
    }

    /// Ends the scripts from some sources that are queued behind a job. They may rest on its success, as the clearing
    /// half of a cut rests on its copy.
    pub(super) fn end_queued(&mut self, sources: &[ScriptSource]) {
        for script in &mut self.list {
            if matches!(script.state, ScriptState::Ready) && sources.contains(&script.source) {
                script.state = ScriptState::Ended;
            }
        }
    }

    /// Ends every script, since what one began in one world must not go on in another.
    pub(super) fn end_all(&mut self) {
        self.list.clear();
    }

    pub(super) fn remove_finished(&mut self) {
        self.list.retain(|script| !matches!(script.state, ScriptState::Ended | ScriptState::Failed));
    }
}
