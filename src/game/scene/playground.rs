//! The playground has something of everything, round a player who looks north along a road.
//!
//! Only a few things stand in that first view, and none hides another: the jelly house, the car, the crane, the fruit box
//! and the cottage. The rest lies to either side and behind.

use glam::{DVec3, IVec3};

use super::{cottage, crates, dispenser, faced, fill, garage, hotbar, ready_prop, slope, toy};
use crate::game::{BoxKind, BoxLayout, Command, Facing, Item, Stand};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Jelly, Plush, ReadyProp, Tier, Toy};
use crate::world::Block;

/// Where the dispenser of the marble run is.
pub const DISPENSER: [i32; 3] = [-16, 5, 11];
/// The x of the middle of the road.
const ROAD: i32 = -4;

pub fn furnishings() -> impl Iterator<Item = Command> {
    // The ground is mown first.
    [fill([-22, 0, -23], [25, 0, 26], Block::AIR)]
        .into_iter()
        .chain(garage::car(IVec3::new(ROAD, 0, 5), Block::AIR))
        .chain(road())
        .chain(machines())
        .chain(marble_run())
        .chain(pond())
        .chain(sprint())
        .chain(cottage::furnishings(IVec3::new(14, 0, -5)))
        .chain(toys())
        .chain(jelly_house())
        .chain(animals())
        .chain(hotbar(items()))
}

/// Three blocks to build with, three toys, and three ways to take things apart.
fn items() -> impl Iterator<Item = Item> {
    let blocks = [Block::PLANKS, Block::BRICK, Block::GLASS].map(Item::Block);
    let toys = [Toy::Fruit(first_fruit()), Toy::Jelly(Jelly::default()), Toy::Prop(ReadyProp::Pig.into())];
    let tools = [Item::Wand, Item::Knife, Item::Toy(Toy::Prop(ReadyProp::Bomb.into()))];
    blocks.into_iter().chain(toys.map(Item::Toy)).chain(tools)
}

/// The fruit in the hotbar, which is large enough to hit with a toss.
fn first_fruit() -> Tier {
    Tier::new(5).expect("that is the persimmon")
}

/// The road runs north to a stack of crates in an open field, and a path leaves it for the cottage's gate.
fn road() -> impl Iterator<Item = Command> {
    let paving = [
        fill([ROAD - 2, -1, -22], [ROAD + 2, -1, 8], Block::GRAVEL),
        fill([ROAD, -1, -5], [10, -1, -5], Block::GRAVEL),
    ];
    paving.into_iter().chain(crates([f64::from(ROAD) - 0.6, 0.0, -21.0], 3))
}

fn machines() -> [Command; 3] {
    [
        Command::BuildFruitBox(BoxLayout::new(BoxKind::Flat, BlockPos::new(10, 1, -21), Facing::South)),
        Command::BuildFruitBox(BoxLayout::new(BoxKind::Deep, BlockPos::new(21, 1, 12), Facing::West)),
        Command::BuildCrane(crane_stand()),
    ]
}

fn crane_stand() -> Stand {
    Stand::new(BlockPos::new(1, 2, -21), Facing::South)
}

/// One of each lands among the crane's plushes, and two more stand by the jelly house.
fn animals() -> impl Iterator<Item = Command> {
    use ReadyProp::{Bunny, Duck, Frog, Pig};
    let prizes = [(Pig, [1.6, 1.6]), (Duck, [3.0, 1.6]), (Frog, [4.3, 1.6]), (Bunny, [3.6, 3.0])];
    let prizes =
        prizes.map(|(animal, [x, z])| (animal, crane_stand().to_world(DVec3::new(x, 1.1, z)).into()));
    let pets = [(Pig, [-12.4, 0.0, 1.5]), (Duck, [-11.4, 0.0, -1.5])];
    prizes.into_iter().chain(pets).map(|(animal, foot)| ready_prop(animal, foot))
}

/// It stands across the road from the cottage, and its doorway faces the player.
fn jelly_house() -> [Command; 9] {
    let [pink, cream, mint] = [[0xff, 0x88, 0xaa], [0xff, 0xee, 0xcc], [0x77, 0xdd, 0xbb]].map(Block::paint);
    [
        fill([-20, 0, -8], [-14, 2, -2], pink),
        fill([-20, 1, -7], [-14, 1, -3], cream),
        fill([-19, 0, -7], [-15, 2, -3], Block::AIR),
        fill([-20, 1, -5], [-14, 1, -5], Block::AIR),
        fill([-17, 0, -2], [-16, 1, -2], Block::AIR),
        fill([-20, 3, -8], [-14, 3, -2], mint),
        fill([-19, 4, -7], [-15, 4, -3], mint),
        fill([-18, 5, -6], [-16, 5, -4], cream),
        Command::LoosenSoft(BlockBox::new(BlockPos::new(-20, 0, -8), BlockPos::new(-14, 5, -2)), 0.6),
    ]
}

/// Cherries go down a slope and along a belt, into a pit where they merge.
fn marble_run() -> impl Iterator<Item = Command> {
    slope([-14, 0, 11], [-14, 0, 11], 3, Facing::East, Block::PLANKS).chain([
        fill([-17, 0, 11], [-17, 5, 11], Block::WOOD),
        fill(DISPENSER, DISPENSER, dispenser("cherry", "3")),
        fill([-13, -1, 11], [-12, -1, 11], faced(Block::CONVEYOR, Facing::East)),
        fill([-12, -1, 11], [-12, -1, 11], faced(Block::CONVEYOR, Facing::South)),
        fill([-11, 0, 11], [-11, 0, 11], Block::GLASS),
        fill([-14, -3, 12], [-9, -1, 17], Block::STONE_BRICKS),
        fill([-13, -2, 13], [-10, -1, 16], Block::AIR),
        fill([-12, -1, 12], [-12, -1, 12], faced(Block::RAMP, Facing::South)),
        fill([-11, -2, 16], [-10, -2, 16], faced(Block::RAMP, Facing::North)),
        fill([-11, -1, 17], [-10, -1, 17], faced(Block::RAMP, Facing::North)),
    ])
}

fn pond() -> [Command; 7] {
    [
        fill([7, -3, 14], [13, -1, 20], Block::SAND),
        fill([8, -2, 15], [12, -1, 19], Block::WATER),
        toy(Toy::Fruit(Tier::CHERRY), [9.0, -0.2, 16.0]),
        toy(Toy::Jelly(Jelly::default()), [11.0, -0.6, 17.0]),
        fill([4, -1, 17], [5, -1, 18], Block::BOUNCE_PAD),
        fill([15, -1, 21], [15, -1, 21], Block::FAN),
        toy(Toy::Jelly(Jelly::default()), [15.5, 3.4, 21.5]),
    ]
}

/// A short timed run behind the player goes over ice and a hump, and under a bar that only a slack ball passes.
fn sprint() -> impl Iterator<Item = Command> {
    let lane = |x: i32, end: i32, block: Block| fill([x, -1, 22], [end, -1, 24], block);
    let hump = [(0, Facing::West), (1, Facing::East)]
        .map(|(x, facing)| fill([x, 0, 22], [x, 0, 24], faced(Block::RAMP, facing)));
    let bar = [fill([5, 0, 21], [5, 1, 25], Block::BRICK), fill([5, 0, 22], [5, 0, 24], Block::AIR)];
    [
        lane(-10, 10, Block::CONCRETE),
        lane(-10, -9, Block::START_LINE),
        lane(-7, -3, Block::ICE),
        lane(9, 10, Block::FINISH_LINE),
    ]
    .into_iter()
    .chain(hump)
    .chain(bar)
}

/// Some fruits wait in a row on the right, of which the first merges with the one in the hotbar. A plush and a jelly sit on
/// the left.
fn toys() -> impl Iterator<Item = Command> {
    let places = [2.0, 3.4, 5.1].map(|x| [x, 0.0, 12.3]);
    let fruits = std::iter::successors(Some(first_fruit()), |tier| tier.next()).zip(places);
    fruits.map(|(tier, place)| toy(Toy::Fruit(tier), place)).chain([
        toy(Toy::Plush(Plush::default()), [-2.7, 0.0, 12.9]),
        toy(Toy::Jelly(Jelly::default()), [-4.8, 0.0, 12.3]),
    ])
}
