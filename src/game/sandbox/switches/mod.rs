//! Works out which channels are on. A channel is on while a command, a lever, a button or a plate keeps it so.
//!
//! After every tick and every command, [`Sandbox::update_signals`] hands the result to the world and to the props. It
//! does so once, so a contraption that works its own switch takes at least a tick to go round.

mod followers;
mod plates;
mod presses;

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(in crate::game) use presses::SwitchSpot;

use super::Sandbox;
use crate::math::{BlockBox, ChunkPos};
use crate::world::{Channel, Channels, Patch, Role, Signals, Wiring, World};
use presses::Presses;

/// All that is known of the switches, apart from the blocks themselves. World files hold it by these names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct Switchboard {
    /// The channels that a command has turned on.
    commanded: Channels,
    /// The channels that the levers of the world keep on, wherever those are.
    thrown: Channels,
    /// The bounding box of the world's plates.
    plates: Option<BlockBox>,
    presses: Presses,
    /// Each channel that is on, with the first of the toys' ticks that it was on for.
    on_since: BTreeMap<Channel, u64>,
    chunks: WiredChunks,
}

/// The wiring of each chunk that has any. It is saved as a list, since the keys of a JSON object must be text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<([i32; 3], Wiring)>", into = "Vec<([i32; 3], Wiring)>")]
struct WiredChunks(BTreeMap<[i32; 3], Wiring>);

impl From<Vec<([i32; 3], Wiring)>> for WiredChunks {
    fn from(list: Vec<([i32; 3], Wiring)>) -> Self {
        Self(list.into_iter().collect())
    }
}

impl From<WiredChunks> for Vec<([i32; 3], Wiring)> {
    fn from(chunks: WiredChunks) -> Self {
        chunks.0.into_iter().collect()
    }
}

impl Switchboard {
    /// Whether it is as in a new world. It is then left out of the world's file and of the state's hash.
    pub fn is_unused(&self) -> bool {
        self.on_since.is_empty() && self.chunks.0.is_empty()
    }

    /// Turns a channel on as one more lever would, or takes that back.
    pub fn command(&mut self, channel: Channel, is_on: bool) {
        self.commanded = self.commanded.with(channel, is_on);
    }

    pub fn commanded(&self) -> Channels {
        self.commanded
    }

    /// Takes note of a patch that has just been swapped into the world.
    pub fn note_edit(&mut self, patch: &Patch, world: &World) {
        let mut is_rewired = false;
        for (ChunkPos(pos), wiring) in patch.wirings() {
            is_rewired |= self.chunks.0.remove(&pos.to_array()).is_some() || wiring.is_some();
            self.chunks.0.extend(wiring.map(|wiring| (pos.to_array(), wiring.clone())));
        }
        if is_rewired {
            let thrown =
                self.chunks.0.values().map(|wiring| wiring.channels(|role| role == Role::ThrownLever));
            self.thrown = thrown.flat_map(Channels::iter).collect();
            self.plates = self.chunks.0.values().filter_map(Wiring::plates).reduce(BlockBox::union);
        }
        self.presses.forget_removed_from_world(patch, world);
    }

    /// The signals that it has last given the world.
    pub fn signals(&self) -> Signals {
        Signals::new(self.on_since.keys().copied().collect(), self.presses.cells_of(None))
    }

    /// How many of the toys' ticks a channel was on for before this one, or none if it is off.
    pub fn ticks_on(&self, channel: Channel, now: u64) -> Option<u64> {
        now.checked_sub(*self.on_since.get(&channel)?)
    }
}

impl Sandbox {
    /// The channels that are on.
    pub fn channels(&self) -> Channels {
        self.world.signals().on
    }

    /// Brings the channels up to date with the switches, and all that follows a channel up to date with that. It says
    /// where the doors of the world have swung. Those near the `listener` are also reported as events.
    pub fn update_signals(&mut self, listener: DVec3) -> Vec<BlockBox> {
        let Self { switchboard, toys, toy_clock, .. } = self;
        switchboard.presses.forget_removed_from_props(toys);
        let on_props = toys.wired_props().flat_map(|(_, model)| model.wiring.thrown.iter()).collect();
        let on = switchboard.commanded | switchboard.thrown | on_props | switchboard.presses.channels();

        switchboard.on_since.retain(|&channel, _| on.contains(channel));
        for channel in on.iter() {
            switchboard.on_since.entry(channel).or_insert(toy_clock.ticks + 1);
        }
        let swung = self.signal_world(listener);
        self.signal_props();
        swung
    }
}
