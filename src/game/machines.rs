//! The player's use of a machine, be it a fruit box or a crane.

use glam::{DVec2, Vec3Swizzles};

use super::{Command, CommandError, Crane, Event, Form, Game};
use crate::math::{BlockBox, BlockPos, TICK};
use crate::player::{Action, Input};

/// A machine can be used from this far away, m.
const USE_DISTANCE: f64 = 10.0;
/// Its clocks run only within this level distance of the player, where no toy is parked, m.
pub(super) const LIVE_DISTANCE: f64 = 120.0;
/// Keys move the dropper at this speed, and at the second with sneak, m/s.
const STEER: f64 = 3.0;
const STEER_FINELY: f64 = 0.8;

/// By its place in its list.
#[derive(Clone, Copy)]
enum Machine {
    FruitBox(usize),
    Crane(usize),
}

impl Game {
    /// Whether the player is using a fruit box or a crane.
    pub fn is_at_machine(&self) -> bool {
        self.machine_in_use().is_some()
    }

    /// Whether a block is part of a machine.
    pub(crate) fn is_machine(&self, pos: BlockPos) -> bool {
        self.all_machines().any(|(_, blocks)| blocks.contains(pos))
    }

    pub(crate) fn has_no_hands(&self) -> bool {
        self.is_at_machine() || self.form() == Form::Ball
    }

    pub(super) fn meets_machine(&self, region: BlockBox) -> bool {
        self.all_machines().any(|(_, blocks)| blocks.intersection(region).is_some())
    }

    fn all_machines(&self) -> impl Iterator<Item = (Machine, BlockBox)> {
        let boxes = self
            .fruit_boxes()
            .enumerate()
            .map(|(index, fruit_box)| (Machine::FruitBox(index), fruit_box.layout().blocks()));
        boxes.chain(self.cranes().enumerate().map(|(index, crane)| (Machine::Crane(index), crane.blocks())))
    }

    fn machine_in_use(&self) -> Option<BlockBox> {
        self.fruit_box().map(|fruit_box| fruit_box.layout().blocks()).or(self.crane().map(Crane::blocks))
    }

    /// Starts using the machine in view, or else the nearest.
    pub(super) fn use_machine(&mut self) -> Result<(), CommandError> {
        if self.form() == Form::Ball {
            return Err(CommandError::NoHands);
        }
        let target = self.target();
        let in_view =
            self.all_machines().find(|(_, blocks)| target.is_some_and(|hit| blocks.contains(hit.pos)));
        let near = self.all_machines().filter(|&(_, blocks)| self.distance_to(blocks) < USE_DISTANCE);
        let nearest = near.min_by(|a, b| self.distance_to(a.1).total_cmp(&self.distance_to(b.1)));
        (self.fruit_boxes.in_use, self.play.cranes.in_use) =
            match in_view.or(nearest).ok_or(CommandError::NoMachine)?.0 {
                Machine::FruitBox(index) => (Some(index), None),
                Machine::Crane(index) => (None, Some(index)),
            };
        self.fruit_boxes.discard_broken();
        self.let_go();
        if self.crane().is_some_and(|crane| crane.stock() == 0) {
            let restocked = self.restock_crane();
            self.events.extend(restocked.err().map(Event::Refused));
        }
        Ok(())
    }

    pub(super) fn leave_machine(&mut self) {
        (self.fruit_boxes.in_use, self.play.cranes.in_use) = (None, None);
        self.fruit_boxes.discard_broken();
    }

    /// Gives a tick's input to the machine in use. Says whether there is one.
    pub(super) fn work_machine(&mut self, input: &Input) -> bool {
        if self.machine_in_use().is_some_and(|blocks| self.distance_to(blocks) > 2.0 * USE_DISTANCE) {
            self.leave_machine();
        }
        let aim = match (self.fruit_box(), self.crane()) {
            (Some(fruit_box), _) => fruit_box.dropper().xz(),
            (_, Some(crane)) => crane.aim(),
            _ => return false,
        };
        let way = input.way() * DVec2::new(1.0, -1.0);
        let aim = aim + way * TICK * if input.is_down(Action::Sneak) { STEER_FINELY } else { STEER };
        // The button that starts the use of a machine is the one that places, so holding that drops nothing.
        let drops = input.is_down(Action::Remove)
            || input.is_down(Action::Jump)
            || input.pressed.contains(Action::Place);
        for command in
            [(way != DVec2::ZERO).then_some(Command::Aim(aim.x, Some(aim.y))), drops.then_some(Command::Drop)]
                .into_iter()
                .flatten()
        {
            self.attempt(command);
        }
        true
    }

    fn distance_to(&self, blocks: BlockBox) -> f64 {
        blocks.bounds().nearest(self.player.eye()).distance(self.player.eye())
    }
}
