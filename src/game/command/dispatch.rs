//! Carries out a command for a player.

use glam::Quat;

use super::{Command, CommandError};
use crate::game::editing::HistoryDirection;

use crate::game::{Blast, Event, Game, MachineKind, PlayerState, Sandbox, Scene};

impl PlayerState {
    /// Checks a command and carries it out. A command that is refused changes nothing.
    pub(in crate::game) fn carry_out(
        &mut self,
        command: Command,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        command.check()?;
        self.dispatch(command, sandbox)?;
        self.catch_up(sandbox);
        Ok(())
    }

    /// Carries out a command that the controls give within a tick. A refusal becomes an event.
    pub(in crate::game) fn attempt(&mut self, command: Command, sandbox: &mut Sandbox) {
        let outcome = self.carry_out(command, sandbox);
        sandbox.report(outcome);
    }

    fn dispatch(&mut self, command: Command, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        match command {
            // The world.
            Command::Scene(scene, seed) => self.start_scene(scene, seed, sandbox),
            Command::Time(hour) => sandbox.day.set_hour(hour),
            Command::Cycle(cycle) => sandbox.day.cycle = cycle,
            Command::Flowing(flowing) => sandbox.world.set_flowing(flowing),
            Command::Channel(channel, is_on) => sandbox.switchboard.command(channel, is_on),

            // Building.
            Command::Fill(..)
            | Command::Draw(..)
            | Command::Replace(..)
            | Command::ReplaceMaterial(..)
            | Command::Move(..)
            | Command::Stack(..)
            | Command::Copy(_)
            | Command::Turn(_)
            | Command::Mirror(_)
            | Command::Paste(_)
            | Command::Loosen(_)
            | Command::LoosenSoft(..)
            | Command::PlaceBlueprint(..)
            | Command::Place(..) => self.build(&command, sandbox)?,
            Command::SetClipboard(model) => self.clipboard = Some(model.into()),
            Command::SetBlueprint(blueprint) => self.clipboard = Some(blueprint),
            Command::Undo => self.retrace(HistoryDirection::Back, sandbox),
            Command::Redo => self.retrace(HistoryDirection::Forward, sandbox),

            // The player's body and controls.
            Command::Movement(movement) => self.body.set_movement(movement, &mut sandbox.world.reader()),
            Command::Teleport(position) => self.teleport(position, sandbox),
            Command::Home => self.go_home(sandbox),
            Command::SetHome => self.set_home(sandbox)?,
            Command::Fly(flying) => self.fly(flying),
            Command::Look(look) => self.body.set_look(look),
            Command::Become(form) => self.take_form(form, sandbox)?,
            Command::Hold(actions) => self.scripted.hold(actions),
            Command::Release(actions) => self.scripted.release(actions),
            Command::Tap(actions) => self.scripted.tap(actions),

            // The hotbar.
            Command::Select(item) => self.hotbar.take_up(item),
            Command::Slot(slot) => self.hotbar.choose(slot),
            Command::Stock(slot, item) => self.hotbar.put(slot, item),
            Command::Pick => self.pick(sandbox),

            // Toys.
            Command::Spawn(toy, at, velocity) => self.spawn(toy, at, velocity, Quat::IDENTITY, sandbox)?,
            Command::Shower(toy) => self.shower(toy, sandbox)?,
            Command::Tune(id, changes) => sandbox.tune(id, &changes)?,
            Command::Push(id, velocity, spin) => sandbox.push(id, velocity, spin)?,
            Command::Delete(toy) => self.delete(toy, sandbox)?,
            Command::Clear => self.clear_toys(sandbox),
            Command::Merging(merging) => sandbox.toys.set_merging(merging),
            Command::Sleeping(sleeping) => sandbox.toys.physics.set_sleeping(sleeping),

            // Props.
            Command::LoosenBuild(pos, squish) => self.loosen_build(pos, squish, sandbox)?,
            Command::Cut(id, point, normal) => self.cut(id, [point, normal], sandbox)?,
            Command::Settle(toy) => self.settle(toy, sandbox)?,
            Command::Blast(centre, radius) => self.set_off(Blast { centre, radius }, sandbox),
            Command::Breaking(breaking) => sandbox.toys.props.breaking = breaking,
            Command::Collapse(collapse) => sandbox.toys.props.collapse = collapse,

            // Joints and seats.
            Command::Join(joining) => self.join(&joining, sandbox)?,
            Command::Unjoin(joint) => self.unjoin(joint, sandbox)?,
            Command::TuneJoint(joint, settings) => sandbox.tune_joint(joint, settings)?,
            Command::Sit(seat) => self.sit(seat, sandbox)?,

            // Holding and pinning toys.
            Command::Twist(right, away) => self.twist(right, away, sandbox)?,
            Command::Grab(toy) => self.grab(toy, sandbox)?,
            Command::LetGo => self.let_go(sandbox),
            Command::Reach(distance) => self.reach(distance, sandbox)?,
            Command::Throw(speed) => self.throw(speed, sandbox)?,
            Command::Pin(toy) => self.pin(toy, sandbox)?,
            Command::Unpin(toy) => self.unpin(toy, sandbox)?,
            Command::UnpinAll => sandbox.toys.physics.unpin_all(),

            // The toys' time.
            Command::Pause(paused) => sandbox.toy_clock.pause(paused),
            Command::Step(ticks) => sandbox.toy_clock.pause_after(ticks),
            Command::Slow(slowdown) => sandbox.toy_clock.slowdown = slowdown,

            // Machines.
            Command::BuildFruitBox(layout) => self.build_machine(layout.site(), sandbox)?,
            Command::BuildCrane(stand) => self.build_machine(MachineKind::Crane.at(stand), sandbox)?,
            Command::Use => self.use_machine(sandbox)?,
            Command::Leave => {
                self.leave_seat(sandbox);
                self.leave_machine(sandbox);
            }
            Command::Aim(x, z) => self.aim_machine(x, z, sandbox)?,
            Command::Drop => self.drop_in_machine(sandbox)?,
            Command::Restart if self.machine.is_some() => self.restart_machine(sandbox)?,
            Command::Restart => self.restart_course(sandbox)?,
        }
        Ok(())
    }

    /// Replaces the whole game with a new one. Only the clipboard is kept.
    fn start_scene(&mut self, scene: Scene, seed: u64, sandbox: &mut Sandbox) {
        let new = Game::new(scene, seed);
        *self = Self { clipboard: self.clipboard.take(), ..new.player };
        *sandbox = Sandbox { events: vec![Event::NewWorld], ..new.sandbox };
    }
}
