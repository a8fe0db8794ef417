//! A player's use of a machine, which is the same for every kind.

use glam::DVec2;

use super::{Form, PlayerState};
use crate::game::machines::{Machine, MachineSite, Machines};
use crate::game::{Command, CommandError, Event, Sandbox};
use crate::math::TICK;
use crate::player::{Action, Input};

/// A machine can be used from this far away, in metres.
const USE_DISTANCE: f64 = 10.0;
/// A player who gets farther than this from the machine in use leaves it, in metres.
const LEAVE_DISTANCE: f64 = 2.0 * USE_DISTANCE;
/// The controls move a machine's aim at this speed, in m/s.
const STEER_SPEED: f64 = 3.0;
/// They move it at this speed while sneak is down, in m/s.
const FINE_STEER_SPEED: f64 = 0.8;

impl PlayerState {
    /// Starts using the machine in view, or else the nearest.
    pub(in crate::game) fn use_machine(&mut self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        if self.form() == Form::Ball {
            return Err(CommandError::NoHands);
        }
        let site = self.machine_in_view(sandbox).or_else(|| self.nearest_machine(sandbox));
        self.attend(Some(site.ok_or(CommandError::NoMachine)?), sandbox);
        self.let_go(sandbox);
        self.leave_seat(sandbox);
        let refilled = self.machine_in(&mut sandbox.machines)?.refill(&mut sandbox.toys, &sandbox.world);
        sandbox.report(refilled);
        Ok(())
    }

    pub(in crate::game) fn leave_machine(&mut self, sandbox: &mut Sandbox) {
        self.attend(None, sandbox);
    }

    /// Puts the player at the machine on a site, or at none if there is no machine there.
    pub(in crate::game) fn attend(&mut self, site: Option<MachineSite>, sandbox: &mut Sandbox) {
        self.machine = site.filter(|&site| sandbox.machines.get(site).is_some());
        sandbox.machines.discard_wrecks(self.machine);
    }

    /// Aims the machine in use. With no `z`, that part of its aim stays as it is.
    pub(in crate::game) fn aim_machine(
        &self,
        x: f64,
        z: Option<f64>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let machine = self.machine_in(&mut sandbox.machines)?;
        let aim = DVec2::new(x, z.unwrap_or(machine.aim().y));
        machine.steer(aim);
        Ok(())
    }

    pub(in crate::game) fn drop_in_machine(&self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let dropped = self.machine_in(&mut sandbox.machines)?.take_turn(&mut sandbox.toys, &sandbox.world)?;
        sandbox.events.extend(dropped.map(Event::Spawned));
        Ok(())
    }

    pub(in crate::game) fn restart_machine(&self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let leftovers = self.machine_in(&mut sandbox.machines)?.restart(&mut sandbox.toys, &sandbox.world)?;
        sandbox.remove_toys(leftovers);
        Ok(())
    }

    pub(super) fn leave_distant_machine(&mut self, sandbox: &mut Sandbox) {
        if self.machine.is_some_and(|site| site.distance_to(self.body.eye()) > LEAVE_DISTANCE) {
            self.leave_machine(sandbox);
        }
    }

    /// Steers and drops with a tick's input, if a machine is in use.
    pub(super) fn work_machine(&mut self, input: &Input, sandbox: &mut Sandbox) {
        let Ok(machine) = self.machine_in(&mut sandbox.machines) else { return };
        // A machine's Z runs towards its front, where the player is, so forward on the controls is −Z.
        let way = input.way() * DVec2::new(1.0, -1.0);
        if way != DVec2::ZERO {
            let speed = if input.is_down(Action::Sneak) { FINE_STEER_SPEED } else { STEER_SPEED };
            let aim = machine.aim() + way * TICK * speed;
            self.attempt(Command::Aim(aim.x, Some(aim.y)), sandbox);
        }
        // The button that places is also the one that starts the use of a machine, so holding it drops nothing.
        if input.is_down(Action::Remove)
            || input.is_down(Action::Jump)
            || input.pressed.contains(Action::Place)
        {
            self.attempt(Command::Drop, sandbox);
        }
    }

    /// Finds the machine in use in the list.
    fn machine_in<'m>(&self, machines: &'m mut Machines) -> Result<&'m mut Machine, CommandError> {
        self.machine.and_then(|site| machines.get_mut(site)).ok_or(CommandError::NoMachine)
    }

    fn machine_in_view(&self, sandbox: &Sandbox) -> Option<MachineSite> {
        let target = self.target(sandbox)?;
        sandbox.machines.sites().find(|site| site.blocks().contains(target.pos))
    }

    fn nearest_machine(&self, sandbox: &Sandbox) -> Option<MachineSite> {
        let distance = |site: &MachineSite| site.distance_to(self.body.eye());
        let near = sandbox.machines.sites().filter(|site| distance(site) < USE_DISTANCE);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
