//! What sets blocks of one kind apart: a facing, a dispenser's settings or a paint's colour. And blocks as text.

use std::fmt;

use glam::IVec3;

use super::Block;

/// Something that can be chosen for a kind of block. The first choice is the default. World files hold a choice by
/// its place, so no list may change.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Property {
    /// As commands write it.
    pub name: &'static str,
    /// What it can be.
    pub choices: &'static [&'static str],
}

/// The last four are those of [`LEVEL`].
const WAYS: [IVec3; 6] = [IVec3::Y, IVec3::NEG_Y, IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X];
const FACING: &str = "facing";

pub(super) const FIXED: &[Property] = &[];
pub(super) const LEVEL: &[Property] =
    &[Property { name: FACING, choices: &["north", "east", "south", "west"] }];
pub(super) const ANY_WAY: &[Property] =
    &[Property { name: FACING, choices: &["up", "down", "north", "east", "south", "west"] }];
pub(super) const STOCKED: &[Property] = &[
    Property {
        name: "toy",
        choices: &[
            "cherry",
            "strawberry",
            "grape",
            "dekopon",
            "persimmon",
            "apple",
            "pear",
            "peach",
            "pineapple",
            "melon",
            "watermelon",
            "jelly",
            "plush",
        ],
    },
    // Seconds.
    Property {
        name: "every",
        choices: &["2", "0.25", "0.5", "0.75", "1", "1.5", "3", "4", "5", "10", "15", "20", "30", "60"],
    },
];

impl Block {
    /// Each of its properties, with what is chosen for it. Paint has a colour instead.
    pub fn choices(self) -> impl Iterator<Item = (&'static Property, &'static str)> {
        self.properties().iter().scan(usize::from(self.state()), |state, property| {
            let choice = property.choices[*state % property.choices.len()];
            *state /= property.choices.len();
            Some((property, choice))
        })
    }

    /// The same block with another choice for a property, if it has both.
    pub fn with(self, name: &str, choice: &str) -> Option<Self> {
        let (mut state, mut unit) = (0, 1);
        for (property, old) in self.choices() {
            let wanted = if property.name == name { choice } else { old };
            state += unit * property.choices.iter().position(|&known| known == wanted)?;
            unit *= property.choices.len();
        }
        self.with_state(state as u16).filter(|_| self.choice(name).is_some())
    }

    pub(crate) fn choice(self, name: &str) -> Option<&'static str> {
        self.choices().find(|(property, _)| property.name == name).map(|(_, choice)| choice)
    }

    /// The way that a ramp slopes down, a conveyor runs or a fan blows.
    #[inline]
    pub(crate) fn facing(self) -> Option<IVec3> {
        self.ways().get(usize::from(self.state())).copied()
    }

    /// It is unchanged if it cannot face that way.
    pub(crate) fn faced(self, way: IVec3) -> Self {
        self.ways()
            .iter()
            .position(|&known| known == way)
            .and_then(|state| self.with_state(state as u16))
            .unwrap_or(self)
    }

    /// As it is kept in the hotbar. It gets its facing when it is placed.
    pub(crate) fn in_hand(self) -> Self {
        if self.facing().is_some() { self.kind() } else { self }
    }

    #[inline]
    fn ways(self) -> &'static [IVec3] {
        match self.properties() {
            [Property { name: FACING, choices }] => &WAYS[WAYS.len() - choices.len()..],
            _ => &[],
        }
    }
}

/// Reads `#f80` or `#ff8800`, with or without the `#`.
pub(crate) fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let digits: Vec<u8> = text
        .strip_prefix('#')
        .unwrap_or(text)
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect::<Option<_>>()?;
    match digits[..] {
        [red, green, blue] => Some([red, green, blue].map(|digit| digit * 17)),
        [r1, r2, g1, g2, b1, b2] => Some([r1 << 4 | r2, g1 << 4 | g2, b1 << 4 | b2]),
        _ => None,
    }
}

/// As commands write it: `stone`, `ramp facing=east` or `paint colour=#f80`.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if self.kind() == Self::PAINT {
            let [red, green, blue] = self.colour().map(|channel| channel / 17);
            write!(f, " colour=#{red:x}{green:x}{blue:x}")?;
        }
        self.choices().try_for_each(|(property, choice)| write!(f, " {}={choice}", property.name))
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Block> for String {
    fn from(block: Block) -> Self {
        block.to_string()
    }
}

impl TryFrom<String> for Block {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let paint = text.strip_prefix("paint colour=").and_then(parse_colour).map(Self::paint);
        let chosen = || {
            let mut words = text.split(' ');
            let name = words.next()?;
            let kind = Self::kinds().find(|kind| kind.name() == name)?;
            words.try_fold(kind, |block, word| {
                word.split_once('=').and_then(|(name, choice)| block.with(name, choice))
            })
        };
        paint.or_else(chosen).ok_or_else(|| format!("there is no block '{text}'"))
    }
}
