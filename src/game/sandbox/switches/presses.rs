//! The buttons and the plates that are down, and for how much longer.

use serde::{Deserialize, Serialize};

use crate::game::Sandbox;
use crate::math::{BlockPos, ticks};
use crate::toys::{ToyId, Toys};
use crate::world::{Block, Channels, Patch, World};

/// A button stays down for a second after the tick in which it is pressed.
const BUTTON_TICKS: u32 = ticks(1.0) + 1;
/// A plate stays down for this many ticks after it was last touched. With fewer, a toy that rattles on it or merges
/// there makes its channel flicker. With more, the delay can be felt.
const PLATE_TICKS: u32 = 5;

/// Where a switch is: in a cell of the world, or of a prop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::game) struct SwitchSpot {
    pub prop: Option<ToyId>,
    pub cell: BlockPos,
}

/// One thing's hold on one switch. A plate has a press for each toy on it, so that those that sleep need not be found
/// again when another leaves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Press {
    spot: SwitchSpot,
    switch: Block,
    /// It is none for a player.
    toy: Option<ToyId>,
    ticks_left: u32,
}

impl Press {
    pub fn new(spot: SwitchSpot, switch: Block, toy: Option<ToyId>) -> Self {
        let ticks_left = if switch.kind() == Block::BUTTON { BUTTON_TICKS } else { PLATE_TICKS };
        Self { spot, switch: switch.at_rest(), toy, ticks_left }
    }

    fn order(&self) -> (Option<ToyId>, [i32; 3], Option<ToyId>) {
        (self.spot.prop, self.spot.cell.0.to_array(), self.toy)
    }
}

/// The presses in their [order](Press::order), which keeps those of one prop together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Presses(Vec<Press>);

impl Presses {
    /// Adds presses. Each takes the place of any earlier one by the same thing on the same switch.
    pub fn renew(&mut self, fresh: Vec<Press>) {
        if !fresh.is_empty() {
            self.0.splice(..0, fresh);
            self.0.sort_by_key(Press::order);
            self.0.dedup_by_key(|press| press.order());
        }
    }

    /// Counts a tick. The press of a toy that is asleep or parked does not run out, since that toy cannot have left.
    pub fn age(&mut self, toys: &Toys) {
        self.0.retain_mut(|press| {
            let is_held = press.toy.is_some_and(|toy| toys.is_stopped(toy));
            press.ticks_left = press.ticks_left.saturating_sub((!is_held).into());
            press.ticks_left > 0
        });
    }

    /// Ends the presses of the switches that a patch has just removed or changed.
    pub fn forget_removed_from_world(&mut self, patch: &Patch, world: &World) {
        let Some(edited) = patch.extent() else { return };
        let mut blocks = world.reader();
        self.0.retain(|&Press { spot: SwitchSpot { prop, cell }, switch, .. }| {
            prop.is_some() || !edited.contains(cell) || blocks.block(cell).at_rest() == switch
        });
    }

    /// Ends the presses of the switches that their props have lost, and of those whose props are gone.
    pub fn forget_removed_from_props(&mut self, toys: &Toys) {
        self.0.retain(|&Press { spot: SwitchSpot { prop, cell }, switch, .. }| {
            prop.is_none_or(|prop| {
                let model = toys.get(prop).and_then(|toy| toy.model());
                model.is_some_and(|model| model.blocks.blocks_in(cell.into()).eq([(cell, switch)]))
            })
        });
    }

    pub fn channels(&self) -> Channels {
        let runs = self.0.chunk_by(|a, b| a.switch == b.switch);
        runs.filter_map(|run| run[0].switch.channel()).collect()
    }

    /// The pressed cells of a prop, or else of the world.
    pub fn cells_of(&self, prop: Option<ToyId>) -> impl Iterator<Item = BlockPos> {
        let onwards = self.0[self.0.partition_point(|press| press.spot.prop < prop)..].iter();
        onwards.take_while(move |press| press.spot.prop == prop).map(|press| press.spot.cell)
    }
}

impl Sandbox {
    /// Holds a button down for a second from now.
    pub fn press_button(&mut self, spot: SwitchSpot, button: Block) {
        self.switchboard.presses.renew(vec![Press::new(spot, button, None)]);
    }
}
