//! The fruit boxes that stand in a world, and the player's use of a machine.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::fruit_box::{BoxKind, Ending, FruitBox, Layout};
use super::{Command, CommandError, Crane, Event, Form, Game};
use crate::math::{BlockBox, BlockPos, Random, TICK};
use crate::player::{Action, Input};
use crate::toys::Merge;

/// The most fruit boxes in a world.
pub(super) const BOX_LIMIT: usize = 32;
/// A box can be used from this far away, m.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Machines {
    boxes: Vec<FruitBox>,
    in_use: Option<usize>,
    best: BTreeMap<BoxKind, u64>,
    /// Seeds each new machine.
    pub random: Random,
}

impl Machines {
    pub fn new(seed: u64) -> Self {
        Self { boxes: Vec::new(), in_use: None, best: BTreeMap::new(), random: Random::new(seed) }
    }

    fn used(&mut self) -> Result<&mut FruitBox, CommandError> {
        self.in_use.map(|index| &mut self.boxes[index]).ok_or(CommandError::NoFruitBox)
    }

    /// A broken box stays only while the player is at it, to say what happened.
    fn discard_broken(&mut self) {
        let is_kept = |index: usize, fruit_box: &FruitBox| {
            fruit_box.ending() != Some(Ending::Broken) || self.in_use == Some(index)
        };
        let kept: Vec<(usize, FruitBox)> = self
            .boxes
            .drain(..)
            .enumerate()
            .filter(|(index, fruit_box)| is_kept(*index, fruit_box))
            .collect();
        self.in_use = kept.iter().position(|&(index, _)| self.in_use == Some(index));
        self.boxes.extend(kept.into_iter().map(|(_, fruit_box)| fruit_box));
    }
}

impl Game {
    /// Every fruit box in the world.
    pub fn fruit_boxes(&self) -> impl Iterator<Item = &FruitBox> {
        self.machines.boxes.iter()
    }

    /// The fruit box that the player is using. While there is one, their controls steer its dropper.
    pub fn fruit_box(&self) -> Option<&FruitBox> {
        self.machines.in_use.map(|index| &self.machines.boxes[index])
    }

    /// The highest score so far in any box of a kind.
    pub fn best_score(&self, kind: BoxKind) -> u64 {
        self.machines.best.get(&kind).copied().unwrap_or(0)
    }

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

    pub(super) fn build_box(&mut self, layout: Layout) -> Result<(), CommandError> {
        if self.machines.boxes.len() >= BOX_LIMIT {
            return Err(CommandError::TooManyBoxes);
        }
        if self.meets_machine(layout.blocks()) {
            return Err(CommandError::NoRoom(layout.kind()));
        }
        self.edit(|draft, _| layout.parts().into_iter().for_each(|(part, block)| draft.fill(part, block)));
        self.restore_box(layout);
        Ok(())
    }

    /// Where each box stands that is not broken.
    pub(super) fn whole_boxes(&self) -> Vec<Layout> {
        self.fruit_boxes()
            .filter(|fruit_box| fruit_box.ending() != Some(Ending::Broken))
            .map(|fruit_box| *fruit_box.layout())
            .collect()
    }

    /// Starts a game in a box whose blocks are in place, unless it has one.
    pub(super) fn restore_box(&mut self, layout: Layout) {
        let Machines { boxes, random, .. } = &mut self.machines;
        match boxes.iter_mut().find(|fruit_box| *fruit_box.layout() == layout) {
            Some(broken) if broken.ending() == Some(Ending::Broken) => broken.restart(&mut self.toys),
            Some(_) => {}
            None => boxes.push(FruitBox::new(layout, Random::new(random.bits()))),
        }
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
        (self.machines.in_use, self.play.cranes.in_use) =
            match in_view.or(nearest).ok_or(CommandError::NoFruitBox)?.0 {
                Machine::FruitBox(index) => (Some(index), None),
                Machine::Crane(index) => (None, Some(index)),
            };
        self.machines.discard_broken();
        self.let_go();
        if self.crane().is_some_and(|crane| crane.stock() == 0) {
            let restocked = self.restock_crane();
            self.events.extend(restocked.err().map(Event::Refused));
        }
        Ok(())
    }

    pub(super) fn leave_machine(&mut self) {
        (self.machines.in_use, self.play.cranes.in_use) = (None, None);
        self.machines.discard_broken();
    }

    /// An axis that is not given stays as it is.
    pub(super) fn aim_dropper(&mut self, x: f64, z: Option<f64>) -> Result<(), CommandError> {
        let fruit_box = self.machines.used()?;
        if fruit_box.ending().is_none() {
            fruit_box.aim_at(DVec2::new(x, z.unwrap_or(fruit_box.dropper().z)));
        }
        Ok(())
    }

    pub(super) fn drop_fruit(&mut self) -> Result<(), CommandError> {
        let dropped = self.machines.used()?.release(&mut self.toys, &self.world)?;
        self.events.extend(dropped.map(Event::Spawned));
        Ok(())
    }

    pub(super) fn restart_box(&mut self) -> Result<(), CommandError> {
        let fruit_box = self.machines.used()?;
        if !fruit_box.is_whole(&self.world) {
            return Err(CommandError::BoxBroken);
        }
        fruit_box.restart(&mut self.toys);
        Ok(())
    }

    /// Starts every game again, once all toys are gone.
    pub(super) fn reset_boxes(&mut self) {
        for fruit_box in
            self.machines.boxes.iter_mut().filter(|fruit_box| fruit_box.ending() != Some(Ending::Broken))
        {
            fruit_box.restart(&mut self.toys);
        }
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

    /// Scores this tick's merges, each for the box it was in or else for the world, and applies the rules.
    pub(super) fn keep_score(&mut self, merges: &[Merge]) {
        let Machines { boxes, best, .. } = &mut self.machines;
        for merge in merges {
            if !boxes.iter_mut().any(|fruit_box| fruit_box.claims(merge, &mut self.toys)) {
                self.score += u64::from(merge.tier.points());
            }
        }
        let here = self.player.position().xz();
        for fruit_box in boxes.iter_mut().filter(|fruit_box| {
            fruit_box.layout().blocks().bounds().centre().xz().distance(here) < LIVE_DISTANCE
        }) {
            fruit_box.judge(&mut self.toys);
            let best = best.entry(fruit_box.layout().kind()).or_default();
            *best = fruit_box.score().max(*best);
        }
    }

    /// Ends the game in each box that an edit has broken.
    pub(super) fn inspect_boxes(&mut self, edited: BlockBox) {
        for fruit_box in self
            .machines
            .boxes
            .iter_mut()
            .filter(|fruit_box| fruit_box.layout().blocks().intersection(edited).is_some())
        {
            fruit_box.inspect(&self.world, &mut self.toys);
        }
        self.machines.discard_broken();
    }

    fn distance_to(&self, blocks: BlockBox) -> f64 {
        blocks.bounds().nearest(self.player.eye()).distance(self.player.eye())
    }
}
