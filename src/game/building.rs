//! Edits and spawns, each as one step that can be undone, and the clipboard.

use glam::{DVec3, Quat, Vec3};

use super::history::{History, Step, Way};
use super::{Command, CommandError, Crane, Event, Form, Game};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Toy, ToyId, ToyView};
use crate::world::{Block, Draft, Model, ModelLimit, Patch, World};

impl Game {
    /// What was last copied. It is not saved with the world.
    pub fn clipboard(&self) -> Option<&Model> {
        self.clipboard.as_ref()
    }

    pub(super) fn fill(&mut self, region: BlockBox, block: Block) {
        self.edit(|draft, _| draft.fill(region, block));
    }

    /// `draw` is given the world as it was.
    pub(super) fn edit(&mut self, draw: impl FnOnce(&mut Draft, &World)) {
        let mut draft = self.world.draft();
        draw(&mut draft, &self.world);
        let patch = draft.finish();
        if patch.extent().is_some() {
            let step = self.swap(patch);
            self.history.record(step);
        }
    }

    pub(super) fn replace(&mut self, region: BlockBox, old: Block, new: Block) {
        self.edit(|draft, world| {
            let mut blocks = world.reader();
            for pos in region.by_chunk().flat_map(|(_, part)| part.iter()) {
                if blocks.block(pos) == old {
                    draft.set(pos, new);
                }
            }
        });
    }

    pub(super) fn place(&mut self, model: &Model, corner: BlockPos) {
        self.edit(|draft, _| model.blocks().for_each(|(at, block)| draft.set(corner.offset(at), block)));
    }

    pub(super) fn paste(&mut self, corner: BlockPos) -> Result<(), CommandError> {
        let model = self.clipboard.clone().ok_or(CommandError::NothingCopied)?;
        Command::Place(model.clone(), corner).check()?;
        self.place(&model, corner);
        Ok(())
    }

    pub(super) fn rework_clipboard(
        &mut self,
        rework: impl FnOnce(&Model) -> Result<Model, ModelLimit>,
    ) -> Result<(), CommandError> {
        self.clipboard = Some(rework(self.clipboard().ok_or(CommandError::NothingCopied)?)?);
        Ok(())
    }

    pub(super) fn spawn(
        &mut self,
        toy: Toy,
        at: DVec3,
        velocity: Vec3,
        turn: Quat,
    ) -> Result<(), CommandError> {
        let id = self.toys.spawn(toy, at, velocity.into(), turn, &self.world)?;
        self.history.record(Step::Remove(vec![id]));
        self.events.push(Event::Spawned(id));
        Ok(())
    }

    pub(crate) fn forget_history(&mut self) {
        self.history = History::default();
    }

    /// Undoes or redoes one step, passing over those whose toy is gone.
    pub(super) fn retrace(&mut self, way: Way) {
        while let Some(step) = self.history.pop(way) {
            let opposite = match step {
                Step::Swap(patch, boxes, cranes) => {
                    let opposite = self.swap(patch);
                    boxes.into_iter().for_each(|layout| self.restore_box(layout));
                    cranes.into_iter().for_each(|stand| self.restore_crane(stand));
                    opposite
                }
                Step::Remove(ids) => {
                    let Some(opposite) = self.step_to_restore(|id| ids.binary_search(&id).is_ok()) else {
                        continue;
                    };
                    self.toys.remove(ids);
                    opposite
                }
                Step::Spawn(toys) => {
                    let (spawned, refused): (Vec<_>, Vec<_>) =
                        toys.into_iter().map(|toy| self.toys.put_back(toy)).partition(Result::is_ok);
                    let ids: Vec<ToyId> = spawned.into_iter().flatten().collect();
                    self.events.extend(ids.iter().copied().map(Event::Spawned));
                    self.events.extend(
                        refused.into_iter().find_map(Result::err).map(|limit| Event::Refused(limit.into())),
                    );
                    Step::Remove(ids)
                }
            };
            self.history.push(if way == Way::Back { Way::Forward } else { Way::Back }, opposite);
            return;
        }
        self.events.push(if way == Way::Back { Event::NothingToUndo } else { Event::NothingToRedo });
    }

    pub(super) fn clear_toys(&mut self) {
        self.step_to_restore(|_| true).into_iter().for_each(|step| self.history.record(step));
        self.toys.clear();
        self.reset_boxes();
        self.play.cranes.forget_stock();
    }

    /// The step that brings the chosen toys back as they are now, if there are any.
    pub(super) fn step_to_restore(&self, is_chosen: impl Fn(ToyId) -> bool) -> Option<Step> {
        let mut toys: Vec<ToyView> = self.toys().filter(|toy| is_chosen(toy.id())).collect();
        toys.sort_unstable_by_key(ToyView::id);
        (!toys.is_empty()).then(|| Step::Spawn(toys.into_iter().map(|toy| self.toys.keepsake(toy)).collect()))
    }

    /// Changes the blocks, moves the player and toys out of their way, and gives the step that takes it back.
    fn swap(&mut self, mut patch: Patch) -> Step {
        let (boxes, cranes) = (self.whole_boxes(), self.cranes().map(Crane::stand).collect());
        self.world.swap(&mut patch);
        if let Some(region) = patch.extent() {
            if self.form() == Form::Walker && region.bounds().grown(1.0).overlaps(self.player.bounds()) {
                self.player.settle(&mut self.world.reader());
            }
            self.toys.physics.blocks_changed(&self.world, region);
            self.inspect_boxes(region);
            self.inspect_cranes(region);
        }
        patch.parts().for_each(|part| self.play.dispensers.note_edit(&self.world, part.min().chunk()));
        self.events.extend(patch.parts().map(Event::BlocksChanged));
        Step::Swap(patch, boxes, cranes)
    }
}
