//! The fruit boxes that stand in a world.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{BoxKind, BoxLayout, Ending, FruitBox};
use crate::game::machines::LIVE_DISTANCE;
use crate::game::{CommandError, Event, Game};
use crate::math::{BlockBox, Random};
use crate::toys::Merge;

/// The most fruit boxes in a world.
pub const BOX_LIMIT: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FruitBoxes {
    boxes: Vec<FruitBox>,
    pub in_use: Option<usize>,
    best: BTreeMap<BoxKind, u64>,
    /// Seeds each new machine, cranes too.
    pub random: Random,
}

impl FruitBoxes {
    pub fn new(seed: u64) -> Self {
        Self { boxes: Vec::new(), in_use: None, best: BTreeMap::new(), random: Random::new(seed) }
    }

    fn used(&mut self) -> Result<&mut FruitBox, CommandError> {
        self.in_use.map(|index| &mut self.boxes[index]).ok_or(CommandError::NoMachine)
    }

    /// A broken box stays only while the player is at it, to say what happened.
    pub fn discard_broken(&mut self) {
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
        self.fruit_boxes.boxes.iter()
    }

    /// The fruit box that the player is using. While there is one, their controls steer its dropper.
    pub fn fruit_box(&self) -> Option<&FruitBox> {
        self.fruit_boxes.in_use.map(|index| &self.fruit_boxes.boxes[index])
    }

    /// The highest score so far in any box of a kind.
    pub fn best_score(&self, kind: BoxKind) -> u64 {
        self.fruit_boxes.best.get(&kind).copied().unwrap_or(0)
    }

    pub(in crate::game) fn build_box(&mut self, layout: BoxLayout) -> Result<(), CommandError> {
        if self.fruit_boxes.boxes.len() >= BOX_LIMIT {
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
    pub(in crate::game) fn whole_boxes(&self) -> Vec<BoxLayout> {
        self.fruit_boxes()
            .filter(|fruit_box| fruit_box.ending() != Some(Ending::Broken))
            .map(|fruit_box| *fruit_box.layout())
            .collect()
    }

    /// Starts a game in a box whose blocks are in place, unless it has one.
    pub(in crate::game) fn restore_box(&mut self, layout: BoxLayout) {
        let FruitBoxes { boxes, random, .. } = &mut self.fruit_boxes;
        match boxes.iter_mut().find(|fruit_box| *fruit_box.layout() == layout) {
            Some(broken) if broken.ending() == Some(Ending::Broken) => {
                *broken = FruitBox::new(layout, Random::new(random.bits()))
            }
            Some(_) => {}
            None => boxes.push(FruitBox::new(layout, Random::new(random.bits()))),
        }
    }

    /// An axis that is not given stays as it is.
    pub(in crate::game) fn aim_dropper(&mut self, x: f64, z: Option<f64>) -> Result<(), CommandError> {
        let fruit_box = self.fruit_boxes.used()?;
        if fruit_box.ending().is_none() {
            fruit_box.aim_at(DVec2::new(x, z.unwrap_or(fruit_box.dropper().z)));
        }
        Ok(())
    }

    pub(in crate::game) fn drop_fruit(&mut self) -> Result<(), CommandError> {
        let dropped = self.fruit_boxes.used()?.release(&mut self.toys, &self.world)?;
        self.events.extend(dropped.map(Event::Spawned));
        Ok(())
    }

    pub(in crate::game) fn restart_box(&mut self) -> Result<(), CommandError> {
        let fruit_box = self.fruit_boxes.used()?;
        if !fruit_box.is_whole(&self.world) {
            return Err(CommandError::BoxBroken);
        }
        fruit_box.restart(&mut self.toys);
        Ok(())
    }

    /// Starts every game again, once all toys are gone.
    pub(in crate::game) fn reset_boxes(&mut self) {
        for fruit_box in
            self.fruit_boxes.boxes.iter_mut().filter(|fruit_box| fruit_box.ending() != Some(Ending::Broken))
        {
            fruit_box.restart(&mut self.toys);
        }
    }

    /// Scores this tick's merges, each for the box it was in or else for the world, and applies the rules.
    pub(in crate::game) fn keep_score(&mut self, merges: &[Merge]) {
        let FruitBoxes { boxes, best, .. } = &mut self.fruit_boxes;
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
    pub(in crate::game) fn inspect_boxes(&mut self, edited: BlockBox) {
        for fruit_box in self
            .fruit_boxes
            .boxes
            .iter_mut()
            .filter(|fruit_box| fruit_box.layout().blocks().intersection(edited).is_some())
        {
            fruit_box.inspect(&self.world, &mut self.toys);
        }
        self.fruit_boxes.discard_broken();
    }
}
