//! Minecraft's block states, such as `oak_stairs[facing=east,half=top]`, and what they mean for our blocks.

use glam::IVec3;

use crate::world::{Block, BlockShape};

/// The sides of a cell. The first four are in the order in which a sign's `rotation` goes round.
pub const SIDES: [(&str, IVec3); 6] = [
    ("south", IVec3::Z),
    ("west", IVec3::NEG_X),
    ("north", IVec3::NEG_Z),
    ("east", IVec3::X),
    ("up", IVec3::Y),
    ("down", IVec3::NEG_Y),
];

const SWITCH: &[&str] = &["true", "false"];
/// The properties that are carried over, with the values that Minecraft gives them.
const VALUES: [(&str, &[&str]); 9] = [
    ("facing", &["north", "east", "south", "west", "up", "down"]),
    ("half", &["bottom", "top", "lower", "upper"]),
    ("type", &["bottom", "top", "double", "single", "left", "right", "normal", "sticky"]),
    ("axis", &["x", "y", "z"]),
    ("hinge", &["left", "right"]),
    ("face", &["floor", "wall", "ceiling"]),
    ("open", SWITCH),
    ("hanging", SWITCH),
    ("waterlogged", SWITCH),
];

pub struct BlockState<'a> {
    /// The name, with any mod.
    pub name: &'a str,
    pub properties: Vec<(&'a str, &'a str)>,
}

impl<'a> BlockState<'a> {
    /// Reads as much as makes sense. A property that lacks a value is given an empty one.
    pub fn parse(text: &'a str) -> Self {
        let (name, rest) = text.split_once('[').unwrap_or((text, ""));
        let words = rest.split(']').next().unwrap_or_default().split(',').filter(|word| !word.is_empty());
        let pairs = words.map(|word| word.split_once('=').unwrap_or((word, "")));
        Self { name, properties: pairs.map(|(property, value)| (property.trim(), value.trim())).collect() }
    }

    /// Fails if a property has no value, or has one that Minecraft never gives it.
    pub fn check(&self) -> Result<(), String> {
        for &(property, value) in &self.properties {
            match VALUES.iter().find(|(known, _)| *known == property) {
                Some((_, values)) if !values.contains(&value) => {
                    return Err(format!("its {property} must be one of {}", values.join(", ")));
                }
                None if value.is_empty() => return Err("a state is written like [facing=east]".to_owned()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives one of our blocks each of the properties that it can take.
    pub fn apply_to(&self, block: Block) -> Block {
        // No block of ours holds water. One that stops nothing gives way to it, so that a pond has no holes.
        if self.is("waterlogged", "true")
            && !block.is_solid()
            && block != Block::AIR
            && !block.shape().opens()
        {
            return Block::WATER;
        }
        if self.is("type", "double") {
            return block.plain_material();
        }
        let is_top = matches!(self.get("half"), Some("top" | "upper"))
            || self.is("type", "top")
            || self.is("hanging", "true");
        let block = block.with_top(is_top).with_open(self.is("open", "true"));
        let block = ["hinge", "axis"].into_iter().fold(block, |block, property| {
            self.get(property).map_or(block, |value| block.preferring(property, value))
        });
        self.facing_of(block).map_or(block, |way| block.faced(way))
    }

    fn facing_of(&self, block: Block) -> Option<IVec3> {
        let facing = SIDES.iter().find(|(side, _)| self.is("facing", side)).map(|&(_, way)| way);
        match block.shape() {
            // Minecraft's stairs face uphill, and ours downhill.
            BlockShape::Stairs => Some(-facing.unwrap_or(IVec3::NEG_Z)),
            // A thing that lies flat, such as a tripwire, means something else by its directions.
            BlockShape::Plaque if block.facing()?.y != 0 => None,
            BlockShape::Plaque => match self.get("face") {
                Some("floor") => Some(IVec3::Y),
                Some("ceiling") => Some(IVec3::NEG_Y),
                _ => facing.or_else(|| self.rotation()).or_else(|| self.side_clung_to().map(|side| -side)),
            },
            _ => facing,
        }
    }

    /// The nearest of four ways to that of a standing sign or banner, which has sixteen.
    fn rotation(&self) -> Option<IVec3> {
        let sixteenths: u8 = self.get("rotation")?.parse().ok()?;
        Some(SIDES[(usize::from(sixteenths) + 2) / 4 % 4].1)
    }

    /// One of the sides of its cell that a vine or a lichen covers.
    fn side_clung_to(&self) -> Option<IVec3> {
        SIDES.iter().find(|(side, _)| self.is(side, "true")).map(|&(_, way)| way)
    }

    fn get(&self, property: &str) -> Option<&'a str> {
        self.properties.iter().find(|(known, _)| *known == property).map(|&(_, value)| value)
    }

    fn is(&self, property: &str, value: &str) -> bool {
        self.get(property) == Some(value)
    }
}
