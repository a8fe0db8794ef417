//! Hands new signals to the world and to the props, and deals with what that disturbs.

use glam::DVec3;
use rustc_hash::FxHashSet;

use crate::game::{Event, Sandbox};
use crate::math::{BlockBox, BlockPos, ChunkPos};
use crate::physics::BlockOverlaps;
use crate::toys::{BLOCKS_IN_A_PROP, ToyId};
use crate::world::{Circuit, Role, Signals, WIND_REACH, Wiring};

/// The doors that swing are reported within this distance of the listener, in metres.
const EARSHOT: f64 = 48.0;
/// With more changes than this, it is quicker to find out first which chunks have any toy near them.
const FEW_CHANGES: usize = 8;

impl Sandbox {
    /// Gives the world the switchboard's signals, and says where doors have swung. The work is in step with the number
    /// of wired chunks, and reads only those that are near a toy or the listener.
    pub(super) fn signal_world(&mut self, listener: DVec3) -> Vec<BlockBox> {
        let signals = self.switchboard.signals();
        if signals == *self.world.signals() {
            return Vec::new();
        }
        let flipped = signals.on ^ self.channels();
        let wirings = self.switchboard.chunks.0.values().take_while(|_| !flipped.is_empty());
        let circuits: Vec<Circuit> = (wirings.flat_map(Wiring::circuits).copied())
            .filter(|circuit| circuit.role.follows_channel() && flipped.contains(circuit.channel))
            .collect();
        let clicks: Vec<(BlockPos, bool)> = signals.presses_since(self.world.signals()).collect();
        let pressed = clicks.iter().map(|&(pos, _)| BlockBox::from(pos));
        let changed: Vec<BlockBox> = circuits.iter().map(|circuit| circuit.extent).chain(pressed).collect();

        let disturbed = self.toys_disturbed_by(&circuits);
        self.world.set_signals(signals, &changed);
        for (region, overlaps) in disturbed {
            self.toys.physics.blocks_changed(&self.world, region, [&overlaps; 2]);
        }

        let doors = || circuits.iter().filter(|circuit| circuit.role == Role::Door);
        let heard = doors().filter(|door| door.first.bounds().centre().distance(listener) < EARSHOT);
        self.events.extend(changed.into_iter().map(Event::BlocksChanged));
        self.events.extend(clicks.into_iter().map(|(pos, is_on)| Event::Switched(pos, is_on)));
        self.events.extend(heard.map(|door| Event::Swung(door.first, self.world.block(door.first))));
        let swung: Vec<BlockBox> = doors().map(|door| door.extent).collect();
        self.world.note_swings(&swung);
        swung
    }

    /// The boxes in which some circuits may wake or push a toy, each with the overlaps that it has before they do.
    fn toys_disturbed_by(&self, circuits: &[Circuit]) -> Vec<(BlockBox, BlockOverlaps)> {
        let moving = circuits.iter().filter(|circuit| matches!(circuit.role, Role::Door | Role::Mover));
        let mut regions: Vec<BlockBox> = moving.map(|circuit| circuit.extent).collect();
        if regions.len() > FEW_CHANGES {
            let reaches = self.toys.iter().map(|toy| toy.bounds().blocks().grown(WIND_REACH + 1));
            let near: FxHashSet<ChunkPos> =
                reaches.flat_map(BlockBox::by_chunk).map(|(pos, _)| pos).collect();
            regions.retain(|region| near.contains(&region.min().chunk()));
        }
        regions
            .into_iter()
            .map(|region| (region, self.toys.physics.block_overlaps(&self.world, region)))
            .collect()
    }

    /// Gives each prop the signals that it lacks. Swinging a prop's doors takes time in step with its blocks, so there
    /// is a budget of them, and the props that it does not reach wait for a later tick.
    pub(super) fn signal_props(&mut self) {
        let (mut budget, mut due) = (BLOCKS_IN_A_PROP, Vec::<(ToyId, Signals)>::new());
        for (prop, model) in self.toys.wired_props() {
            let pressed = self.switchboard.presses.cells_of(Some(prop.id()));
            let signals = Signals::new(self.world.signals().on & model.wiring.followed, pressed);
            let cost = if model.is_swung_by(&signals) { model.count() } else { 0 };
            if signals == *model.blocks.signals() || cost > budget {
                continue;
            }
            budget -= cost;
            let place = |cell: BlockPos| Some(BlockPos::containing(prop.frame_at(cell)?.centre_of(cell)));
            let clicks = signals.presses_since(model.blocks.signals());
            self.events.extend(clicks.filter_map(|(cell, is_on)| Some(Event::Switched(place(cell)?, is_on))));
            let doors = model.doors_swung_by(&signals);
            self.events.extend(doors.filter_map(|(cell, door)| Some(Event::Swung(place(cell)?, door))));
            due.push((prop.id(), signals));
        }
        due.into_iter().for_each(|(prop, signals)| self.toys.set_signals(prop, signals));
    }
}
