//! The blocks that have a channel: switches, which turn it on, and followers, such as lamps and doors, which work only
//! while it is on. A [`Wiring`] sums up those of a chunk or a prop, so that a channel can change without a search.

use serde::{Deserialize, Serialize};

use super::block::NaturalShape;
use super::{Block, Cell, Channel, Channels, Chunk};
use crate::math::{BlockBox, BlockPos, ChunkPos};

impl Block {
    /// The channel that it turns on, if it is a switch, or else the one that it follows.
    pub fn channel(self) -> Option<Channel> {
        Channel::named(self.choice("channel")?)
    }

    /// Whether it is a lever, a button or a plate.
    #[inline]
    pub(crate) fn is_switch(self) -> bool {
        self.natural_shape() == NaturalShape::Switch
    }

    /// Whether it is a lever that is on. Unlike a press of a button or a plate, that is stored in the block.
    pub(crate) fn is_thrown(self) -> bool {
        self.choice("state") == Some("on")
    }

    pub(crate) fn with_thrown(self, is_thrown: bool) -> Self {
        self.preferring("state", if is_thrown { "on" } else { "off" })
    }

    /// The channel that it works by, unless it is a switch.
    #[inline]
    pub(crate) fn followed_channel(self) -> Option<Channel> {
        (self.state() != 0 && !self.is_switch()).then(|| self.channel())?
    }

    /// Whether it follows a channel that is off.
    #[inline]
    pub(crate) fn is_idle(self) -> bool {
        !self.is_active() && self.followed_channel().is_some()
    }

    /// The block as it is while its channel is on, or while it is pressed.
    pub(crate) fn activated(self) -> Self {
        self.with_open(true).with_active(true)
    }

    /// The block as it is while its channel is off and nothing presses it. Worlds and models store only such blocks.
    #[inline]
    pub(crate) fn at_rest(self) -> Self {
        let is_wired_door = self.shape().opens() && self.channel().is_some();
        if is_wired_door { self.with_open(false) } else { self }.with_active(false)
    }

    /// Its channel and what it does with that, if that matters to anything but the block itself.
    fn role(self) -> Option<(Channel, Role)> {
        let channel = self.channel()?;
        let role = match self.kind() {
            Self::LEVER => self.is_thrown().then_some(Role::ThrownLever)?,
            Self::BUTTON => return None,
            Self::PLATE => Role::Plate,
            Self::CONVEYOR | Self::FAN => Role::Mover,
            _ if self.shape().opens() => Role::Door,
            _ => Role::Fixture,
        };
        Some((channel, role))
    }
}

/// What a block does with its channel. World files hold it by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    ThrownLever,
    Plate,
    /// It is a door, a trapdoor or a gate, whose shape follows the channel.
    Door,
    /// It is a belt or a fan, which moves the toys near it.
    Mover,
    /// It is a lamp, a dispenser, a spout or a drain, which disturbs no toy when it starts or stops.
    Fixture,
}

impl Role {
    pub fn follows_channel(self) -> bool {
        matches!(self, Self::Door | Self::Mover | Self::Fixture)
    }
}

/// The blocks of a chunk or a prop that have one role on one channel.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Circuit {
    pub channel: Channel,
    pub role: Role,
    /// The bounding box of the blocks.
    pub extent: BlockBox,
    /// The place of one of them.
    pub first: BlockPos,
}

/// The circuits of a chunk or a prop. Most have none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wiring(Vec<Circuit>);

impl Wiring {
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        // Working out a role is slow, and equal blocks come in runs.
        let (mut wiring, mut last) = (Self::default(), (Block::AIR, None));
        for (pos, block) in cells {
            if block != last.0 {
                last = (block, block.role());
            }
            if let Some((channel, role)) = last.1 {
                wiring.add(pos, channel, role);
            }
        }
        wiring
    }

    pub(super) fn of_chunk(pos: ChunkPos, chunk: &Chunk) -> Self {
        let is_wired = chunk.may_hold(|block| block.role().is_some());
        if is_wired { Self::of(chunk.blocks_in(pos.blocks())) } else { Self::default() }
    }

    fn add(&mut self, pos: BlockPos, channel: Channel, role: Role) {
        match self.0.iter_mut().find(|circuit| (circuit.channel, circuit.role) == (channel, role)) {
            Some(circuit) => circuit.extent = circuit.extent.union(pos.into()),
            None => self.0.push(Circuit { channel, role, extent: pos.into(), first: pos }),
        }
    }

    pub fn circuits(&self) -> &[Circuit] {
        &self.0
    }

    /// The channels on which some block has one of the roles that `is_wanted` accepts.
    pub fn channels(&self, is_wanted: impl Fn(Role) -> bool) -> Channels {
        self.0.iter().filter(|circuit| is_wanted(circuit.role)).map(|circuit| circuit.channel).collect()
    }

    /// The bounding box of the plates, if there are any.
    pub fn plates(&self) -> Option<BlockBox> {
        let plates = self.0.iter().filter(|circuit| circuit.role == Role::Plate);
        plates.map(|circuit| circuit.extent).reduce(BlockBox::union)
    }
}
