//! The eleven fruits.

use serde::{Deserialize, Serialize};

use crate::physics::Sphere;

/// The name and sRGB colour of each fruit, from the smallest up.
const FRUITS: [(&str, u32); 11] = [
    ("cherry", 0xdc143c),
    ("strawberry", 0xfa8072),
    ("grape", 0xba55d3),
    ("dekopon", 0xffb200),
    ("persimmon", 0xff8c00),
    ("apple", 0xff0000),
    ("pear", 0xf0e68c),
    ("peach", 0xffc0cb),
    ("pineapple", 0xffff00),
    ("melon", 0xadff2f),
    ("watermelon", 0x008000),
];

/// A fruit's radius in metres is `BASE_RADIUS` × `GROWTH` to the power of its tier.
const BASE_RADIUS: f64 = 0.16;
const GROWTH: f64 = 1.2;

/// One of the eleven fruits, numbered from 1 for the cherry to 11 for the watermelon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Tier(u8);

impl TryFrom<u8> for Tier {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::new(number).ok_or("a tier is from 1 to 11")
    }
}

impl Tier {
    /// The smallest fruit.
    pub const CHERRY: Self = Self(1);
    /// The largest fruit.
    pub const WATERMELON: Self = Self(FRUITS.len() as u8);

    /// The tier with a number from 1 to 11.
    pub fn new(number: u8) -> Option<Self> {
        (Self::CHERRY.0..=Self::WATERMELON.0).contains(&number).then_some(Self(number))
    }

    /// Every tier, smallest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::CHERRY.0..=Self::WATERMELON.0).map(Self)
    }

    /// The tier's number, from 1 to 11.
    pub fn number(self) -> u8 {
        self.0
    }

    /// What two of these merge into. Two watermelons leave nothing.
    pub fn next(self) -> Option<Self> {
        Self::new(self.0 + 1)
    }

    /// The fruit's name.
    pub fn name(self) -> &'static str {
        FRUITS[usize::from(self.0 - 1)].0
    }

    /// Its colour, as sRGB.
    pub fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = FRUITS[usize::from(self.0 - 1)].1.to_be_bytes();
        [red, green, blue]
    }

    /// The fruit's radius at full size, in metres.
    pub fn radius(self) -> f32 {
        (0..self.0).fold(BASE_RADIUS, |radius, _| radius * GROWTH) as f32
    }

    /// The fruit's mass, in kg. A cherry has 1, and the others are in proportion to their surfaces.
    pub fn mass(self) -> f32 {
        let size = self.radius() / Self::CHERRY.radius();
        size * size
    }

    /// The score for merging two of these.
    pub fn points(self) -> u32 {
        u32::from(self.0) * u32::from(self.0 + 1) / 2
    }

    /// The physics merges spheres of one family, so each tier is a family.
    pub(super) fn family(self) -> u32 {
        self.0.into()
    }

    #[inline]
    pub(super) fn of(sphere: &Sphere) -> Self {
        Self::new(sphere.family as u8).expect("every sphere is a fruit")
    }
}
