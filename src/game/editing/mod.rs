//! The operations that can be undone: edits of the blocks, building machines, and adding and removing toys.
//!
//! Each records an [`UndoStep`] in its player's [`History`]. An edit, its undo and its redo all go through
//! [`PlayerState::perform`], which returns the step that takes back what it did.

mod blasting;
mod blueprint;
mod building;
mod history;
mod joining;
mod loosening;
mod settling;
mod undo;

use glam::{DVec3, Quat, Vec3};

pub(super) use blasting::{BLAST_RADII, BOMB_RADIUS};
pub use blueprint::Blueprint;
pub(crate) use building::BuildResult;
pub(super) use history::{History, HistoryDirection, UndoStep};
pub(super) use joining::check_span;
pub(super) use loosening::Loosening;

use super::machines::MachineSite;
use super::{CommandError, Event, Form, Game, PlayerState, Sandbox};
use crate::math::BlockPos;
use crate::toys::Toy;
use crate::world::Block;

impl Game {
    /// Empties the undo history, so that what has been done so far cannot be undone.
    pub(crate) fn forget_history(&mut self) {
        self.player.history = History::default();
    }

    /// Lets go of what a world file does not hold, which is the undo history and the clipboard.
    pub(crate) fn forget_unsaved(&mut self) {
        self.forget_history();
        self.player.clipboard = None;
    }
}

impl PlayerState {
    /// Sets a few cells on the spot, as one step.
    pub(super) fn set_cells(&mut self, cells: &[(BlockPos, Block)], sandbox: &mut Sandbox) {
        self.commit_edit(UndoStep::swapping(sandbox.world.patch_setting(cells.iter().copied())), sandbox);
    }

    /// Builds a machine's blocks and starts the machine, as one step.
    pub(super) fn build_machine(
        &mut self,
        site: MachineSite,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        sandbox.machines.check_site(site, &sandbox.toys)?;
        let mut back = self.perform(UndoStep::swapping(site.patch(&sandbox.world)), sandbox);
        let started = sandbox.machines.start(site, &mut sandbox.toys, &sandbox.world);
        sandbox.report(started);

        // An undo removes the toys that the machine came with, even those that have since been won.
        let own_toys = sandbox.machines.claims().filter(|claim| claim.site == site).map(|claim| claim.toy());
        back.remove.extend(own_toys.filter(|&toy| Some(toy) > back.newest_toy));
        back.machines.push((site, None));
        self.history.record(back);
        Ok(())
    }

    pub(super) fn spawn(
        &mut self,
        toy: Toy,
        at: DVec3,
        velocity: Vec3,
        turn: Quat,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let id = sandbox.toys.spawn(self.mould(toy)?, at, velocity.into(), turn, &sandbox.world)?;
        self.history.record(UndoStep::removing([id]));
        sandbox.events.push(Event::Spawned(id));
        Ok(())
    }

    /// Drops a shower of a toy, or else of small fruits, where the player looks.
    pub(super) fn shower(&mut self, toy: Option<Toy>, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let dropped = sandbox.shower(toy.map(|toy| self.mould(toy)).transpose()?, &self.body)?;
        self.history.record(UndoStep::removing(dropped));
        Ok(())
    }

    /// Removes all toys, and starts every machine over.
    pub(super) fn clear_toys(&mut self, Sandbox { toys, machines, .. }: &mut Sandbox) {
        self.history.record(UndoStep {
            machines: machines.running().map(|it| (it.site(), Some(it.without_toys()))).collect(),
            newest_toy: toys.newest(),
            restore: toys.store(|_| true),
            claims: machines.claims().collect(),
            ..UndoStep::default()
        });
        toys.clear();
        machines.clear();
    }

    /// Performs a step, and records the step that undoes it.
    pub(super) fn commit(&mut self, step: UndoStep, sandbox: &mut Sandbox) {
        let back = self.perform(step, sandbox);
        self.history.record(back);
    }

    /// Undoes or redoes one step. Steps that have nothing left to do, because their toys are gone, are passed over.
    pub(super) fn retrace(&mut self, direction: HistoryDirection, sandbox: &mut Sandbox) {
        while let Some(step) = self.history.pop(direction) {
            let restores_toys = !step.restore.is_empty() || !step.rejoin.is_empty();
            let opposite = self.perform(step, sandbox);
            if !opposite.is_empty() {
                return self.history.push(direction.opposite(), opposite);
            }
            // A step whose toys a limit keeps out is not passed over, or one undo would reach farther back than meant.
            if restores_toys {
                return;
            }
        }
        sandbox.events.push(match direction {
            HistoryDirection::Back => Event::NothingToUndo,
            HistoryDirection::Forward => Event::NothingToRedo,
        });
    }

    /// Performs a step on the sandbox, and mends what that does to the player: their footing, their hold on a toy
    /// and their place at a machine. Returns the step that takes it back.
    pub(super) fn perform(&mut self, step: UndoStep, sandbox: &mut Sandbox) -> UndoStep {
        let (edited, return_to) = (step.blocks.extent(), step.machine_left);
        let hold = self.grip.and_then(|grip| sandbox.toys.hold_on(grip.toy));
        let was_at = self.machine;

        let mut back = sandbox.perform(step, was_at);

        let is_walker = self.form() == Form::Walker && self.seat.is_none();
        if is_walker && edited.is_some_and(|region| region.bounds().grown(1.0).overlaps(self.body.bounds())) {
            self.body.settle(&mut sandbox.world.reader());
        }
        if let Some(hold) = hold {
            sandbox.toys.renew(hold);
        }
        let can_return = is_walker && self.grip.is_none();
        self.attend(was_at.or(return_to.filter(|_| can_return)), sandbox);
        back.machine_left = was_at.filter(|_| self.machine.is_none());
        back
    }
}
