//! The hotbar, and the items that it holds.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::game::{BoxKind, MachineKind};
use crate::physics::{JointKind, JointSettings};
use crate::toys::{Jelly, Plush, Prop, Tier, Toy};
use crate::world::Block;

/// Something to place or toss.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Item {
    /// A block, which is placed against the block in view.
    Block(Block),
    /// A toy, which is tossed where the player looks.
    Toy(Toy),
    /// A fruit box, which is built on the ground in view, facing the player.
    FruitBox(BoxKind),
    /// A crane, which is built on the ground in view, facing the player.
    Crane,
    /// The bare hand, which grabs the toy in view or deletes it.
    Hand,
    /// The wand, which loosens the build or the tree in view, and settles the prop in view.
    Wand,
    /// The knife, which cuts the soft prop in view.
    Knife,
    /// The tool that makes a kind of joint or attachment.
    Joint(JointSettings),
}

impl Item {
    /// Every block but air, then every toy, then the machines and the hand, and then the props, the wand, the knife
    /// and the tools for joints.
    pub fn all() -> impl Iterator<Item = Self> {
        Block::all()
            .filter(|&block| block != Block::AIR)
            .map(Self::Block)
            .chain(Toy::all().map(Self::Toy))
            .chain(MachineKind::all().map(|kind| kind.item()))
            .chain([Self::Hand])
            .chain(Prop::all().map(|prop| Self::Toy(Toy::Prop(prop))))
            .chain([Self::Wand, Self::Knife])
            .chain(JointKind::all().map(|kind| Self::Joint(kind.into())))
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Block(block) => block.name(),
            Self::Toy(toy) => toy.name(),
            Self::Hand => "hand",
            Self::Wand => "wand",
            Self::Knife => "knife",
            Self::Joint(settings) if settings.kind() == JointKind::Ball => "ball-joint",
            Self::Joint(settings) => settings.kind().name(),
            machine => machine.machine().expect("every other item builds a machine").name(),
        }
    }

    /// The kind of machine that the item builds, if any.
    pub(crate) fn machine(self) -> Option<MachineKind> {
        MachineKind::all().find(|kind| kind.item() == self)
    }
}

/// One of the hotbar's nine places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(#[serde(deserialize_with = "read_index")] u8);

fn read_index<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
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

    /// The slot's number, from 1 to 9.
    pub fn number(self) -> u8 {
        self.0 + 1
    }

    /// The slot some steps to the right, going round at the ends.
    pub fn shifted(self, steps: i32) -> Self {
        Self((self.0 + steps.rem_euclid(Self::COUNT.into()) as u8) % Self::COUNT)
    }
}

/// Nine items, of which one is in hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotbar {
    items: [Item; Slot::COUNT as usize],
    chosen: Slot,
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
    /// The item in a slot.
    pub fn item(&self, slot: Slot) -> Item {
        self.items[usize::from(slot.0)]
    }

    /// The slot that is in hand.
    pub fn chosen(&self) -> Slot {
        self.chosen
    }

    /// The item in hand.
    pub fn held(&self) -> Item {
        self.item(self.chosen)
    }

    pub(in crate::game) fn choose(&mut self, slot: Slot) {
        self.chosen = slot;
    }

    pub(in crate::game) fn put(&mut self, slot: Slot, item: Item) {
        self.items[usize::from(slot.0)] = item;
    }

    /// Turns to a slot that has the item, or else puts the item in the chosen slot.
    pub(in crate::game) fn take_up(&mut self, item: Item) {
        match Slot::all().find(|&slot| self.item(slot) == item) {
            Some(slot) if self.held() != item => self.chosen = slot,
            _ => self.put(self.chosen, item),
        }
    }
}
