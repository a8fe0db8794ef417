//! Performs an [`UndoStep`] on the blocks, the toys, their joints and the machines.
//!
//! Each phase notes what it changes in `back`, the step that will take it all back.

use std::collections::BTreeSet;

use super::UndoStep;
use crate::game::machines::{Claim, Machine, MachineSite};
use crate::game::{CommandError, Event, Sandbox};
use crate::math::BlockBox;
use crate::physics::BlockOverlaps;
use crate::toys::{StoredToys, ToyId};
use crate::world::Patch;

/// Copies of the machines and toys that an edit may disturb, taken before the edit.
struct Exposed {
    machines: Vec<Machine>,
    claims: Vec<Claim>,
    toys: StoredToys,
}

impl Sandbox {
    /// Performs a step, and returns the step that takes it back. If the step breaks the machine `in_use`, its wreck
    /// may linger.
    pub(super) fn perform(&mut self, step: UndoStep, in_use: Option<MachineSite>) -> UndoStep {
        let mut back = UndoStep { newest_toy: self.toys.newest(), ..UndoStep::default() };
        let replaced = step.rejoin.iter().map(|joint| joint.id);
        back.rejoin = self.toys.take_joints(&step.unjoin.iter().copied().chain(replaced).collect());
        self.take_out(&step, &mut back);
        self.swap_blocks(step.blocks, &step.overlaps, &mut back);
        self.machines.discard_wrecks(in_use);
        for machine in step.machines.into_iter().filter_map(|(_, machine)| machine) {
            self.machines.add(machine);
        }
        self.move_back(step.displaced, &mut back);
        self.bring_back(step.restore, &mut back);
        let (rejoined, limit) = self.toys.add_joints(step.rejoin);
        back.unjoin.extend(rejoined);
        self.events.extend(limit.map(|limit| Event::Refused(limit.into())));
        self.machines.honour(&step.claims, &mut self.toys);
        back
    }

    /// Removes the toys and the machines that a step does away with or replaces.
    fn take_out(&mut self, step: &UndoStep, back: &mut UndoStep) {
        let is_replaced = |claim: &Claim| step.machines.iter().any(|&(site, _)| site == claim.site);
        let in_replaced_machines = self.machines.claims().filter(is_replaced).map(|claim| claim.toy());
        let made_since = in_replaced_machines.filter(|&toy| Some(toy) > step.newest_toy);
        let named = step.remove.iter().chain(step.restore.keys()).copied();
        let doomed: BTreeSet<ToyId> = named.chain(made_since).collect();

        for &(site, _) in &step.machines {
            back.machines.push((site, self.machines.get(site).map(Machine::without_toys)));
        }
        let is_lost = |claim: &Claim| is_replaced(claim) || doomed.contains(&claim.toy());
        back.claims.extend(self.machines.claims().filter(is_lost));

        if !doomed.is_empty() {
            back.restore = self.toys.store(|toy| doomed.contains(&toy.id()));
            // Whatever is joined to a toy goes back to where it was when that toy does.
            let joined = self.toys.contraptions_of(doomed.iter().copied());
            if joined.len() > doomed.len() {
                back.displaced =
                    self.toys.store(|toy| joined.contains(&toy.id()) && !doomed.contains(&toy.id()));
            }
            self.remove_toys(back.restore.keys().copied().collect());
        }
        for &(site, _) in &step.machines {
            self.machines.remove(site, &mut self.toys);
        }
    }

    /// Trades a patch's blocks for the world's, which pushes toys aside and may break machines.
    fn swap_blocks(&mut self, mut patch: Patch, overlaps: &BlockOverlaps, back: &mut UndoStep) {
        let Some(region) = patch.extent() else { return };
        let exposed = self.exposed_to(region);
        back.overlaps = self.toys.physics.block_overlaps(&self.world, region);

        let had_most_taps = self.world.has_most_taps();
        self.world.swap(&mut patch);
        if self.world.has_most_taps() && !had_most_taps {
            self.events.push(Event::Refused(CommandError::TooManyTaps));
        }
        self.toys.physics.blocks_changed(&self.world, region, [overlaps, &back.overlaps]);
        self.machines.inspect(region, &mut self.toys, &self.world);
        self.earlier_chunks.iter_mut().for_each(|earlier| earlier.note_edit(&patch));
        self.dispensers.note_edit(&patch);
        self.switchboard.note_edit(&patch, &self.world);
        self.events.extend(patch.parts().map(Event::BlocksChanged));

        back.blocks = patch;
        self.note_disturbed(exposed, back);
    }

    /// Copies the toys in a region, and each machine that is in it or has a toy in it, with all of that machine's toys.
    fn exposed_to(&self, region: BlockBox) -> Exposed {
        // An edit may also give a neighbour an arm that pushes a toy.
        let space = region.grown(1).bounds();
        let in_region = self.playthings().filter(|toy| toy.bounds().overlaps(space));
        let mut toys: BTreeSet<ToyId> = in_region.map(|toy| toy.id()).collect();

        let is_exposed = |machine: &&Machine| {
            machine.site().overlaps(region) || machine.toys_in_play().any(|entry| toys.contains(&entry.toy))
        };
        let machines: Vec<Machine> =
            self.machines.running().filter(is_exposed).map(Machine::without_toys).collect();
        let claims: Vec<Claim> = self.machines.claims().filter(|claim| claim.is_in_any(&machines)).collect();
        toys.extend(claims.iter().map(Claim::toy));

        let is_chosen = |id: ToyId| toys.contains(&id);
        let toys =
            if toys.is_empty() { StoredToys::new() } else { self.toys.store(|toy| is_chosen(toy.id())) };
        Exposed { machines, claims, toys }
    }

    /// Keeps the copies of those toys that an edit has moved, and of those machines that it has upset. A machine is
    /// upset if it has broken, or if any of its toys has moved.
    fn note_disturbed(&self, Exposed { mut machines, mut claims, mut toys }: Exposed, back: &mut UndoStep) {
        let moved = self.toys.moved_since(&toys);
        machines.retain(|machine| {
            let site = machine.site();
            let has_broken = self.machines.get(site).is_none_or(|now| now.is_broken());
            has_broken || claims.iter().any(|claim| claim.site == site && moved.contains(&claim.toy()))
        });
        claims.retain(|claim| claim.is_in_any(&machines));

        // An upset machine gets all of its toys back, in place of whatever becomes of them.
        back.restore.extend(claims.iter().filter_map(|claim| toys.remove_entry(&claim.toy())));
        back.remove.extend(claims.iter().map(Claim::toy));
        back.displaced.extend(toys.into_iter().filter(|(id, _)| moved.contains(id)));
        back.machines.extend(machines.into_iter().map(|machine| (machine.site(), Some(machine))));
        back.claims.extend(claims);
    }

    /// Returns toys to where blocks pushed them from. A toy that has since been tuned, pinned or put in play stays.
    fn move_back(&mut self, mut displaced: StoredToys, back: &mut UndoStep) {
        for claim in self.machines.claims() {
            displaced.remove(&claim.toy());
        }
        if displaced.is_empty() {
            return;
        }
        let mut present = self.toys.store(|toy| displaced.contains_key(&toy.id()));
        present.retain(|id, now| now.has_rules_of(&displaced[id]));
        displaced.retain(|id, _| present.contains_key(id));
        displaced
            .values_mut()
            .zip(present.values())
            .for_each(|(then, now)| then.joints.clone_from(&now.joints));
        self.toys.remove(present.keys().copied().collect());
        self.toys.put_back(displaced);
        // If this step's own blocks have just pushed a toy, its place before that push is the one to keep.
        present.append(&mut back.displaced);
        back.displaced = present;
    }

    /// Brings back as many of the toys as the world's limits allow.
    fn bring_back(&mut self, toys: StoredToys, back: &mut UndoStep) {
        let (ids, limit) = self.toys.put_back(toys);
        let were_gone = ids.iter().copied().filter(|id| !back.restore.contains_key(id));
        self.events.extend(were_gone.map(Event::Spawned));
        self.events.extend(limit.map(|limit| Event::Refused(limit.into())));
        back.remove.extend(ids);
    }
}
