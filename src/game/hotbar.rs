//! What the player has at hand.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::BoxKind;
use crate::toys::{Jelly, Plush, Tier, Toy};
use crate::world::Block;

/// Something to place or toss.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Item {
    /// Placed against the block in view.
    Block(Block),
    /// Tossed where the player looks.
    Toy(Toy),
    /// Built on the ground in view, facing the player.
    FruitBox(BoxKind),
    /// Built in the same way.
    Crane,
    /// Grabs the toy in view, or deletes it.
    Hand,
}

impl Item {
    /// Every block but air, then every toy, then the machines and the hand.
    pub fn all() -> impl Iterator<Item = Self> {
        Block::all()
            .filter(|&block| block != Block::AIR)
            .map(Self::Block)
            .chain(Toy::all().map(Self::Toy))
            .chain(BoxKind::all().map(Self::FruitBox))
            .chain([Self::Crane, Self::Hand])
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Block(block) => block.name(),
            Self::Toy(toy) => toy.name(),
            Self::FruitBox(kind) => kind.name(),
            Self::Crane => "crane",
            Self::Hand => "hand",
        }
    }
}

/// One of the hotbar's nine places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(#[serde(deserialize_with = "index")] u8);

fn index<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let index = u8::deserialize(from)?;
    if index < Slot::COUNT { Ok(index) } else { Err(de::Error::custom("there are nine slots")) }
}

impl Slot {
    const COUNT: u8 = 9;

    /// The slot with a number from 1 to 9.
    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::COUNT).contains(&number).then(|| Self(number - 1))
    }

    /// Every slot, from the left.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    /// From 1 to 9.
    pub fn number(self) -> u8 {
        self.0 + 1
    }

    /// The slot some steps to the right, going round at the ends.
    pub fn shifted(self, steps: i32) -> Self {
        Self((self.0 + steps.rem_euclid(Self::COUNT.into()) as u8) % Self::COUNT)
    }
}

/// Nine items, one of them in hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotbar {
    items: [Item; Slot::COUNT as usize],
    pub(super) chosen: Slot,
}

impl Default for Hotbar {
    fn default() -> Self {
        let items = [
            Item::Block(Block::STONE),
            Item::Block(Block::GRASS),
            Item::Block(Block::PLANKS),
            Item::Block(Block::BRICK),
            Item::Block(Block::GLASS),
            Item::Block(Block::LAMP),
            Item::Toy(Toy::Fruit(Tier::CHERRY)),
            Item::Toy(Toy::Jelly(Jelly::default())),
            Item::Toy(Toy::Plush(Plush::default())),
        ];
        Self { items, chosen: Slot::default() }
    }
}

impl Hotbar {
    /// What is in a slot.
    pub fn item(&self, slot: Slot) -> Item {
        self.items[usize::from(slot.0)]
    }

    /// The slot that is in hand.
    pub fn chosen(&self) -> Slot {
        self.chosen
    }

    /// What is in hand.
    pub fn held(&self) -> Item {
        self.item(self.chosen)
    }

    pub(super) fn put(&mut self, slot: Slot, item: Item) {
        self.items[usize::from(slot.0)] = item;
    }

    /// Turns to the item's slot, or else puts it in the chosen one.
    pub(super) fn take_up(&mut self, item: Item) {
        match Slot::all().find(|&slot| self.item(slot) == item) {
            Some(slot) if self.held() != item => self.chosen = slot,
            _ => self.put(self.chosen, item),
        }
    }
}
