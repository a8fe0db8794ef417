//! Reads and changes a block's settings, such as its facing, its half or a belt's speed.

use glam::IVec3;

use super::{Block, BlockShape, Property};

const WAYS: [(&str, IVec3); 6] = [
    ("up", IVec3::Y),
    ("down", IVec3::NEG_Y),
    ("north", IVec3::NEG_Z),
    ("east", IVec3::X),
    ("south", IVec3::Z),
    ("west", IVec3::NEG_X),
];
const AXES: [&str; 3] = ["x", "y", "z"];

/// Which part of a rise a slope is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlopePart {
    /// It rises by a whole block, at 45°.
    Whole,
    /// It is the lower half of a rise of 1 in 2.
    Low,
    /// It is the upper half of that rise.
    High,
}

/// Settings by name.
impl Block {
    /// Each of its properties, with what is chosen for it. Its shape and its colour are not among them.
    pub fn choices(self) -> impl Iterator<Item = (&'static Property, &'static str)> {
        self.properties().iter().scan(usize::from(self.state()), |state, property| {
            let choice = property.choices[*state % property.choices.len()];
            *state /= property.choices.len();
            Some((property, choice))
        })
    }

    /// The same block with another choice for a property or for `shape`, or none if it has no such property or choice.
    pub fn with(self, name: &str, choice: &str) -> Option<Self> {
        if name == "shape" {
            return self.shaped(BlockShape::named(choice)?);
        }
        let (mut state, mut unit) = (0, 1);
        for (property, old) in self.choices() {
            let wanted = if property.name == name { choice } else { old };
            state += unit * property.choices.iter().position(|&known| known == wanted)?;
            unit *= property.choices.len();
        }
        self.with_state(state as u16).filter(|_| self.choice(name).is_some())
    }

    /// What is chosen for a property, if it has that property.
    #[inline]
    pub fn choice(self, name: &str) -> Option<&'static str> {
        self.choices().find(|(property, _)| property.name == name).map(|(_, choice)| choice)
    }

    /// Like [`Self::with`], but a block that has no such property or choice is returned as it is.
    pub(crate) fn preferring(self, name: &str, choice: &str) -> Self {
        self.with(name, choice).unwrap_or(self)
    }

    /// The same block with each of another's settings that it can take.
    pub(crate) fn with_settings_of(self, other: Self) -> Self {
        other.choices().fold(self, |block, (property, choice)| block.preferring(property.name, choice))
    }

    /// The same shape and settings in another block's material, or none if that does not take the shape.
    pub fn made_of(self, other: Self) -> Option<Self> {
        let material = other.plain_material();
        let blank =
            if self.shape() == BlockShape::Cube { material } else { material.shaped(self.shape())? };
        Some(blank.with_settings_of(self))
    }

    /// Its material in every shape and state.
    pub fn variants(self) -> impl Iterator<Item = Self> {
        let material = self.plain_material();
        let shaped = self.shapes().iter().skip(1).filter_map(move |&shape| material.shaped(shape));
        [material].into_iter().chain(shaped).flat_map(Self::states)
    }
}

/// Settings by their meaning.
impl Block {
    /// The way that it faces. Ramps, slopes and stairs face downhill, belts the way that they run, fans the way
    /// that they blow, and spouts the way that they pour. A ladder, a torch, a closed door and an open trapdoor face away from the side that they are on.
    #[inline]
    pub(crate) fn facing(self) -> Option<IVec3> {
        self.way("facing")
    }

    /// The way that the handle of a lever on a floor or a ceiling leans while it is off.
    pub(crate) fn lean(self) -> Option<IVec3> {
        self.way("lean")
    }

    #[inline]
    fn way(self, property: &str) -> Option<IVec3> {
        let choice = self.choice(property)?;
        WAYS.iter().find(|(name, _)| *name == choice).map(|&(_, way)| way)
    }

    /// The same block facing another way. It is unchanged if it cannot face that way.
    pub(crate) fn faced(self, way: IVec3) -> Self {
        self.with_way("facing", way)
    }

    pub(crate) fn leaning(self, way: IVec3) -> Self {
        self.with_way("lean", way)
    }

    fn with_way(self, property: &str, way: IVec3) -> Self {
        WAYS.iter().find(|(_, known)| *known == way).map_or(self, |(name, _)| self.preferring(property, name))
    }

    /// Whether it is in the top half of its cell, is upside down, or is the top half of a door.
    #[inline]
    pub(crate) fn is_top(self) -> bool {
        self.choice("half") == Some("top")
    }

    pub(crate) fn with_top(self, is_top: bool) -> Self {
        self.preferring("half", if is_top { "top" } else { "bottom" })
    }

    /// Whether it is an open door, trapdoor or gate.
    #[inline]
    pub(crate) fn is_open(self) -> bool {
        self.choice("state") == Some("open")
    }

    pub(crate) fn with_open(self, is_open: bool) -> Self {
        self.preferring("state", if is_open { "open" } else { "closed" })
    }

    /// The side of its cell that a door's hinge is on. Left and right are as seen when looking the way that it faces.
    pub(crate) fn hinge_side(self) -> Option<IVec3> {
        let right = self.facing()?.cross(IVec3::Y);
        Some(if self.choice("hinge")? == "right" { right } else { -right })
    }

    pub(crate) fn hinged_at(self, side: IVec3) -> Self {
        let is_right = self.facing().is_some_and(|facing| facing.cross(IVec3::Y) == side);
        self.preferring("hinge", if is_right { "right" } else { "left" })
    }

    /// The index of the axis that a log lies along.
    #[inline]
    pub(crate) fn axis(self) -> Option<usize> {
        let choice = self.choice("axis")?;
        AXES.iter().position(|&name| name == choice)
    }

    /// The same log, lying along a direction.
    pub(crate) fn laid_along(self, way: IVec3) -> Self {
        self.preferring("axis", AXES[way.abs().max_position()])
    }

    pub(crate) fn slope_part(self) -> SlopePart {
        match self.choice("part") {
            Some("low") => SlopePart::Low,
            Some("high") => SlopePart::High,
            _ => SlopePart::Whole,
        }
    }

    /// The value of a property whose choices are numbers, such as `speed` or `strength`.
    pub(crate) fn number(self, name: &str) -> Option<f32> {
        self.choice(name)?.parse().ok()
    }

    /// A belt's `speed` or a fan's `strength` as it is now, which is 0 while it waits for its channel.
    pub(crate) fn output(self, name: &str) -> f32 {
        self.number(name).filter(|_| !self.is_idle()).unwrap_or(0.0)
    }

    /// Whether a player can change its settings where it stands. Those are the blocks that take a channel.
    pub(crate) fn is_adjustable(self) -> bool {
        self.choice("channel").is_some()
    }

    /// Whether it is a belt that runs against its facing.
    pub(crate) fn is_reversed(self) -> bool {
        self.choice("speed").is_some_and(|speed| speed.starts_with('-'))
    }

    /// The same belt at the same pace, running with or against its facing.
    pub(crate) fn with_reversed(self, is_reversed: bool) -> Self {
        let Some(pace) = self.choice("speed").map(|speed| speed.trim_start_matches('-')) else { return self };
        self.preferring("speed", &format!("{}{pace}", if is_reversed { "-" } else { "" }))
    }

    /// The block as the hotbar keeps it, without the settings that it gets from how it is placed.
    pub(crate) fn in_hand(self) -> Self {
        let by_placing = |name: &str| ["facing", "half", "hinge", "state", "axis", "lean"].contains(&name);
        (self.properties().iter().filter(|property| by_placing(property.name)))
            .fold(self.at_rest(), |block, property| block.preferring(property.name, property.choices[0]))
    }

    /// The block's image under a turn about the vertical, or under a mirror. `map` takes each direction to its image.
    pub(crate) fn transformed(self, map: impl Fn(IVec3) -> IVec3) -> Self {
        if self.properties().is_empty() {
            return self;
        }
        let block = self.facing().map_or(self, |way| self.faced(map(way)));
        let block = self.hinge_side().map_or(block, |side| block.hinged_at(map(side)));
        let block = self.lean().map_or(block, |way| block.leaning(map(way)));
        let block = self.axis().map_or(block, |axis| block.laid_along(map(IVec3::AXES[axis])));
        if map(IVec3::Y) == IVec3::Y { block } else { block.with_top(!self.is_top()) }
    }
}
