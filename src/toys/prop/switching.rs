//! The switches on props, and the blocks of props that follow channels.
//!
//! A prop's signals are part of its model, so a prop whose lamp lights or whose button is pressed trades its model for
//! another of the same blocks. Only a door that swings changes the body too.

use super::{LoosePiece, PropEntry, PropModel};
use crate::math::BlockPos;
use crate::toys::{ToyId, ToyView, Toys};
use crate::world::{Block, Cell, Channels, Role, Signals, Wiring};

/// What the blocks of a prop have to do with channels.
#[derive(Debug, Default)]
pub(crate) struct PropWiring {
    /// Whether any of them has a channel.
    pub is_wired: bool,
    /// The channels that its levers turn on.
    pub thrown: Channels,
    /// The channels that any of its blocks follow.
    pub followed: Channels,
    /// One of its doors for each channel that has any.
    doors: Vec<Cell>,
    pub plates: Vec<Cell>,
}

impl PropWiring {
    pub(super) fn of(cells: &[Cell]) -> Self {
        let blocks = || cells.chunk_by(|a, b| a.1 == b.1).map(|run| run[0].1);
        if blocks().all(|block| block.channel().is_none()) {
            return Self::default();
        }
        let wiring = Wiring::of(cells.iter().copied());
        let doors = || wiring.circuits().iter().filter(|circuit| circuit.role == Role::Door);
        // A prop needs something solid, so one that is all gates keeps them closed.
        let can_open =
            blocks().any(|block| block.is_solid() && (!block.is_idle() || block.activated().is_solid()));
        Self {
            is_wired: true,
            thrown: wiring.channels(|role| role == Role::ThrownLever),
            followed: wiring.channels(|role| role.follows_channel() && can_open),
            doors: cells
                .iter()
                .copied()
                .filter(|&(pos, _)| doors().any(|circuit| circuit.first == pos))
                .collect(),
            plates: cells.iter().copied().filter(|(_, block)| block.kind() == Block::PLATE).collect(),
        }
    }
}

impl PropModel {
    /// Whether other signals would open or close any of its doors.
    pub fn is_swung_by(&self, signals: &Signals) -> bool {
        self.doors_swung_by(signals).next().is_some()
    }

    /// A door for each channel on which other signals would swing any, as that door would then be.
    pub fn doors_swung_by(&self, signals: &Signals) -> impl Iterator<Item = Cell> {
        self.wiring.doors.iter().filter_map(|&(cell, door)| {
            let [was_open, is_open] = [self.blocks.signals(), signals].map(|it| it.on.powers(door.channel()));
            (was_open != is_open).then(|| (cell, door.with_open(is_open)))
        })
    }
}

impl Toys {
    /// The props that have blocks with a channel, oldest first.
    pub fn wired_props(&self) -> impl Iterator<Item = (ToyView<'_>, &PropModel)> {
        let props = self.props.wired.iter().filter_map(|&id| self.get(ToyId(id)));
        props.filter_map(|toy| Some((toy, toy.model()?)))
    }

    /// Lays other signals over a prop's blocks. It wakes only if they swing a door.
    pub fn set_signals(&mut self, id: ToyId, signals: Signals) {
        let Some(PropEntry { model, fate }) = self.props.get(id.0).cloned() else { return };
        let (is_swung, model) = (model.is_swung_by(&signals), model.under(signals));
        if is_swung {
            let swung = self.remade_of(id, &[(LoosePiece { model, corner: BlockPos::new(0, 0, 0) }, fate)]);
            self.remove(vec![id]);
            self.put_back(swung);
        } else {
            self.props.remove(id.0);
            self.props.insert(id.0, PropEntry { model, fate });
        }
    }
}
