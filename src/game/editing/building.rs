//! The commands that edit blocks or fill the clipboard, and that may take long.
//!
//! Each has two halves. Its [`BuildWork`] may take minutes, but only reads a snapshot of the world, so it can run on
//! another thread and be given up at any point. The [`BuildResult`] then goes into the game at once.

use std::sync::Arc;

use glam::IVec3;

use super::{Blueprint, Loosening, UndoStep};
use crate::game::{Axis, Command, CommandError, Event, Game, PlayerState, Sandbox};
use crate::math::{BlockBox, BlockPos};
use crate::task::Task;
use crate::toys::{Kit, PropRoom};
use crate::world::{Edit, Model, Patch, Repeat, World};

/// The slow half of a command.
pub(crate) enum BuildWork {
    Edit(Edit),
    /// This and the next copy the box first, and leave the clipboard alone.
    Move(BlockBox, IVec3),
    Stack(BlockBox, Repeat),
    /// The toys of the box have been copied already.
    Copy(BlockBox, Kit),
    Paste(Blueprint, BlockPos),
    Turn(Blueprint, u8),
    Mirror(Blueprint, Axis),
    /// The props are to have this squish.
    Loosen(BlockBox, PropRoom, f32),
}

/// What the slow half of a command has made, ready to go into the game.
#[derive(Clone)]
pub(crate) enum BuildResult {
    Blocks(Patch),
    /// The blocks of a paste, and its toys with the corner of their box.
    Pasted(Patch, Arc<Kit>, BlockPos),
    Clipboard(Blueprint),
    Props(Loosening),
}

impl BuildResult {
    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Blocks(patch) => patch.bytes(),
            Self::Pasted(patch, kit, _) => patch.bytes() + kit.bytes(),
            Self::Clipboard(blueprint) => blueprint.bytes(),
            Self::Props(loosening) => loosening.bytes(),
        }
    }
}

impl BuildWork {
    /// The box round all that the work reads.
    pub fn extent(&self) -> BlockBox {
        match self {
            Self::Edit(edit) => edit.extent(),
            Self::Move(region, by) => region.union(region.moved(*by)),
            Self::Stack(region, repeat) => region.union(repeat.extent(*region)),
            Self::Paste(blueprint, corner) => blueprint.model.placed_at(*corner),
            Self::Copy(region, _) | Self::Loosen(region, ..) => *region,
            Self::Turn(blueprint, _) | Self::Mirror(blueprint, _) => blueprint.model.extent(),
        }
    }

    pub fn run(self, world: &World, task: &Task) -> Result<BuildResult, CommandError> {
        let copy = |region| Model::copy::<CommandError>(world, region, task);
        let draw = |edit: Edit| Ok(BuildResult::Blocks(edit.patch(world, task)?));
        match self {
            Self::Edit(edit) => draw(edit),
            Self::Move(region, by) => draw(Edit::Move(copy(region)?, by)),
            Self::Stack(region, repeat) => draw(Edit::Stack(copy(region)?, repeat)),
            Self::Copy(region, kit) => Ok(BuildResult::Clipboard(Blueprint::new(copy(region)?, kit))),
            Self::Paste(Blueprint { model, kit }, corner) => {
                Ok(BuildResult::Pasted(Edit::Place(model, corner).patch(world, task)?, kit, corner))
            }
            Self::Turn(blueprint, quarters) => blueprint.turned(quarters, task).map(BuildResult::Clipboard),
            Self::Loosen(region, room, squish) => {
                Loosening::of_box(world, region, room, squish, task).map(BuildResult::Props)
            }
            Self::Mirror(blueprint, axis) => blueprint.mirrored(axis, task).map(BuildResult::Clipboard),
        }
    }
}

impl Game {
    /// Checks a command, and returns its slow half if it has one.
    pub(crate) fn work_for(&self, command: &Command) -> Result<Option<BuildWork>, CommandError> {
        self.player.work_for(command, &self.sandbox)
    }

    /// Ends a command whose slow half ran elsewhere, and says what happened. If no block has changed meanwhile, the
    /// game is then exactly as [`Self::apply`] would have left it.
    pub(crate) fn adopt(&mut self, result: BuildResult) -> &[Event] {
        self.sandbox.events.clear();
        self.player.put_in(result, &mut self.sandbox);
        self.player.catch_up(&mut self.sandbox);
        &self.sandbox.events
    }
}

impl PlayerState {
    /// Does both halves of a command on the spot.
    pub(in crate::game) fn build(
        &mut self,
        command: &Command,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        if let Some(work) = self.work_for(command, sandbox)? {
            let result = work.run(&sandbox.world, &Task::default())?;
            self.put_in(result, sandbox);
        }
        Ok(())
    }

    fn work_for(&self, command: &Command, sandbox: &Sandbox) -> Result<Option<BuildWork>, CommandError> {
        command.check()?;
        let clipboard = || self.clipboard.clone().ok_or(CommandError::NothingCopied);
        Ok(Some(match *command {
            Command::Fill(region, block) => BuildWork::Edit(Edit::Fill(region, block)),
            Command::Draw(figure, block) => BuildWork::Edit(Edit::Draw(figure, block)),
            Command::Replace(region, old, new) => BuildWork::Edit(Edit::Replace(region, old, new)),
            Command::ReplaceMaterial(region, old, new) => {
                BuildWork::Edit(Edit::ReplaceMaterial(region, old, new))
            }
            Command::Move(region, by) => BuildWork::Move(region, by),
            Command::Stack(region, axis, count) => {
                BuildWork::Stack(region, Repeat { axis: axis as usize, count })
            }
            Command::Place(ref model, corner) => BuildWork::Edit(Edit::Place(model.clone(), corner)),
            Command::PlaceBlueprint(ref blueprint, corner) => {
                sandbox.toys.check_room_for_kit(&blueprint.kit)?;
                BuildWork::Paste(blueprint.clone(), corner)
            }
            Command::Paste(corner) => {
                return self.work_for(&Command::PlaceBlueprint(clipboard()?, corner), sandbox);
            }
            Command::Copy(region) => BuildWork::Copy(region, sandbox.toys.kit_in(region.bounds())),
            Command::Loosen(region) => return self.work_for(&Command::LoosenSoft(region, 0.0), sandbox),
            Command::LoosenSoft(region, squish) => {
                BuildWork::Loosen(region, sandbox.toys.room_for_props(squish), squish)
            }
            Command::Turn(quarters) => BuildWork::Turn(clipboard()?, quarters),
            Command::Mirror(axis) => BuildWork::Mirror(clipboard()?, axis),
            _ => return Ok(None),
        }))
    }

    fn put_in(&mut self, result: BuildResult, sandbox: &mut Sandbox) {
        match result {
            BuildResult::Blocks(patch) => self.commit_edit(UndoStep::swapping(patch), sandbox),
            BuildResult::Props(loosening) => self.commit_edit(loosening.into_step(sandbox), sandbox),
            BuildResult::Pasted(patch, kit, _) if kit.is_empty() => {
                self.put_in(BuildResult::Blocks(patch), sandbox)
            }
            BuildResult::Pasted(patch, kit, corner) => {
                let restore = sandbox.toys.unpack(&kit, corner.bounds().min, &sandbox.world.after(&patch));
                self.commit_edit(UndoStep { restore, ..UndoStep::swapping(patch) }, sandbox);
            }
            BuildResult::Clipboard(blueprint) => self.clipboard = Some(blueprint),
        }
    }
}
