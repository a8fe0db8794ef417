//! Jobs for the lines that may take long. A job only reads a snapshot of the world, and it returns cues that are quick
//! to carry out. So the window can draw frames meanwhile, and a job that is stopped has changed nothing.

use std::path::PathBuf;

use super::Cue;
use super::report::Surveyed;
use super::wording::counted;
use crate::game::{Blueprint, Command, Game};
use crate::math::{BlockBox, BlockPos};
use crate::storage::models;
use crate::task::{Task, Worker};
use crate::world::{WORLD, World};

/// A job over at most this many columns of chunks ends before its progress could be shown, so it gets no thread.
const FEW_COLUMNS: usize = 16;

/// The cues that follow a job, or else what went wrong.
pub(crate) type JobResult = Result<Vec<Cue>, String>;

type JobFn = dyn FnOnce(&World, &Task) -> JobResult + Send + Sync;

pub(crate) struct Job {
    run: Box<JobFn>,
    is_brief: bool,
}

impl Job {
    /// The job that a command needs, or none for a command that is always quick.
    pub(super) fn for_command(game: &Game, command: &Command) -> Result<Option<Self>, String> {
        let work = game.work_for(command).map_err(|error| error.to_string())?;
        Ok(work.map(|work| {
            Self::over(work.extent(), |world, task| {
                Ok(vec![Cue::Adopt(work.run(world, task).map_err(|error| error.to_string())?)])
            })
        }))
    }

    pub(super) fn survey(surveyed: Surveyed, region: BlockBox) -> Self {
        Self::over(region, move |world, task| {
            world.check_land(region).map_err(|error| error.to_string())?;
            Ok(vec![Cue::Print(surveyed.report(world, region, task).map_err(|error| error.to_string())?)])
        })
    }

    /// A job that imports a model. It puts the model's lowest corner at `corner`, or without one on the clipboard.
    pub fn import(path: PathBuf, corner: Option<BlockPos>) -> Self {
        let run = move |_: &World, task: &Task| {
            let import = models::import(&path, task)
                .map_err(|error| format!("cannot import '{}': {error}", path.display()))?;
            let remark = import.remark().map(Cue::Remark);
            let command = placing(Blueprint::new(import.model, import.kit), corner);
            Ok([Cue::Apply(command)].into_iter().chain(remark).collect())
        };
        Self { run: Box::new(run), is_brief: false }
    }

    pub fn export(game: &Game, path: PathBuf, region: BlockBox, overwrite: bool) -> Self {
        let kit = region.intersection(WORLD).map(|inside| game.kit_in(inside)).unwrap_or_default();
        let run = move |world: &World, task: &Task| {
            let count = models::export(world, region, &kit, &path, overwrite, task)
                .map_err(|error| format!("cannot export '{}': {error}", path.display()))?;
            let toys = match (
                kit.toys.len(),
                path.extension().is_some_and(|it| it.eq_ignore_ascii_case("squish")),
            ) {
                (0, _) => String::new(),
                (toys, true) => format!(" and {}", counted(toys, "toy")),
                (_, false) => ", but not the toys, which only a .squish holds,".to_owned(),
            };
            Ok(vec![Cue::Done(format!("Exported {}{toys} to {}", counted(count, "block"), path.display()))])
        };
        Self { run: Box::new(run), is_brief: false }
    }

    /// A job that has no use for the game's world.
    pub fn on_files(run: impl FnOnce(&Task) -> JobResult + Send + Sync + 'static) -> Self {
        Self { run: Box::new(|_, task| run(task)), is_brief: false }
    }

    /// The same job with one more step, which is taken if the job succeeds. The step may add a cue.
    pub fn and_then(self, step: impl FnOnce() -> Option<Cue> + Send + Sync + 'static) -> Self {
        let run =
            |world: &World, task: &Task| Ok((self.run)(world, task)?.into_iter().chain(step()).collect());
        Self { run: Box::new(run), is_brief: false }
    }

    /// Starts the job on a thread. No block of the game may change until the job's cues have been carried out.
    pub fn start(self, game: &Game) -> Worker<JobResult> {
        let world = game.world().clone();
        Worker::start(move |task| (self.run)(&world, task))
    }

    pub(super) fn is_brief(&self) -> bool {
        self.is_brief
    }

    /// Runs the job on this thread, with no progress shown.
    pub(super) fn run(self, game: &Game) -> JobResult {
        (self.run)(game.world(), &Task::default())
    }

    fn over(extent: BlockBox, run: impl FnOnce(&World, &Task) -> JobResult + Send + Sync + 'static) -> Self {
        Self { run: Box::new(run), is_brief: extent.columns().nth(FEW_COLUMNS).is_none() }
    }
}

/// The command that puts a blueprint's lowest corner at a place, or without one puts it on the clipboard.
pub(super) fn placing(blueprint: Blueprint, corner: Option<BlockPos>) -> Command {
    match corner {
        Some(corner) => Command::PlaceBlueprint(blueprint, corner),
        None => Command::SetBlueprint(blueprint),
    }
}
