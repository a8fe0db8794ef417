//! Channels join switches to the things that they work, with no wires. Each is a colour, and is on or off.

use std::ops::{BitAnd, BitOr, BitXor};

use serde::{Deserialize, Serialize};

/// One of the eight channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is just a colour")]
pub enum Channel {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Violet,
    White,
    Black,
}

impl Channel {
    /// Every channel, in the order of the rainbow.
    pub const ALL: [Self; 8] = [
        Self::Red,
        Self::Orange,
        Self::Yellow,
        Self::Green,
        Self::Blue,
        Self::Violet,
        Self::White,
        Self::Black,
    ];

    /// Its name in commands and reports.
    pub fn name(self) -> &'static str {
        ["red", "orange", "yellow", "green", "blue", "violet", "white", "black"][self as usize]
    }

    /// The channel that has a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|channel| channel.name() == name)
    }

    /// Its colour in sRGB, as three pairs of hex digits.
    pub fn colour(self) -> u32 {
        [0xe8403c, 0xf58a28, 0xf8d838, 0x50c048, 0x3c80f0, 0x9c58e0, 0xf4f4f0, 0x2c2c34][self as usize]
    }
}

/// A set of channels, such as those that are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channels(u8);

impl Channels {
    /// Whether a channel is in the set.
    pub fn contains(self, channel: Channel) -> bool {
        self.0 & (1 << channel as u8) != 0
    }

    /// The same set, with or without a channel.
    pub fn with(self, channel: Channel, is_on: bool) -> Self {
        Self(self.0 & !(1 << channel as u8) | u8::from(is_on) << channel as u8)
    }

    /// Whether a thing works while these channels are on. One that has no channel always does.
    pub fn powers(self, channel: Option<Channel>) -> bool {
        channel.is_none_or(|channel| self.contains(channel))
    }

    /// Whether the set has no channel.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its channels, in order.
    pub fn iter(self) -> impl Iterator<Item = Channel> {
        Channel::ALL.into_iter().filter(move |&channel| self.contains(channel))
    }
}

impl FromIterator<Channel> for Channels {
    fn from_iter<I: IntoIterator<Item = Channel>>(channels: I) -> Self {
        channels.into_iter().fold(Self::default(), |set, channel| set.with(channel, true))
    }
}

impl BitAnd for Channels {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Channels {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}
