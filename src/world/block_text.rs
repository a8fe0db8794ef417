//! Converts blocks and colours to and from text.

use std::fmt;

use super::{Block, BlockShape};

/// The sixteen colours that have names. They are those of Minecraft's dyed wool, to the nearest that a block can have.
pub(crate) const NAMED_COLOURS: [(&str, [u8; 3]); 16] = [
    ("white", [0xee, 0xee, 0xee]),
    ("light-grey", [0x88, 0x88, 0x88]),
    ("grey", [0x44, 0x44, 0x44]),
    ("black", [0x11, 0x11, 0x22]),
    ("brown", [0x77, 0x44, 0x22]),
    ("red", [0xaa, 0x22, 0x22]),
    ("orange", [0xee, 0x77, 0x11]),
    ("yellow", [0xff, 0xcc, 0x22]),
    ("lime", [0x77, 0xbb, 0x11]),
    ("green", [0x55, 0x66, 0x22]),
    ("cyan", [0x11, 0x88, 0x99]),
    ("light-blue", [0x33, 0xaa, 0xdd]),
    ("blue", [0x33, 0x33, 0x99]),
    ("purple", [0x77, 0x22, 0xaa]),
    ("magenta", [0xbb, 0x44, 0xbb]),
    ("pink", [0xee, 0x88, 0xaa]),
];

/// Reads a colour's name, or `#f80` or `#ff8800` with or without the `#`.
pub(crate) fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let name = text.to_ascii_lowercase().replace('_', "-").replace("gray", "grey");
    if let Some(&(_, colour)) = NAMED_COLOURS.iter().find(|(known, _)| *known == name) {
        return Some(colour);
    }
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

/// A block displays as commands write it: `stone`, `brick shape=slab half=top` or `paint colour=#f80`.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Some([red, green, blue]) = self.tint().map(|tint| tint.map(|channel| channel / 17)) {
            write!(f, " colour=#{red:x}{green:x}{blue:x}")?;
        }
        if self.shape() != BlockShape::Cube {
            write!(f, " shape={}", self.shape().name())?;
        }
        self.choices()
            .filter(|&(property, choice)| !(property.is_implied && choice == property.choices[0]))
            .try_for_each(|(property, choice)| write!(f, " {}={choice}", property.name))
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
        let mut words = text.split(' ');
        let kind = words.next().and_then(|name| Self::kinds().find(|kind| kind.name() == name));
        let with_setting = |block: Self, word: &str| match word.split_once('=')? {
            ("colour", colour) => block.tinted(parse_colour(colour)?),
            (name, choice) => block.with(name, choice),
        };
        kind.and_then(|kind| words.try_fold(kind, with_setting))
            .ok_or_else(|| format!("there is no block '{text}'"))
    }
}
