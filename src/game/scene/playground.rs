//! The playground has something of everything, round a player who stands south of the stairs and looks north.

use glam::DVec3;

use super::{cottage, demolition, dispenser, faced, fill, ready_prop, slope, stairs, toy};
use crate::game::{BoxKind, BoxLayout, Command, Facing, Stand};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Jelly, Plush, ReadyProp, Tier, Toy};
use crate::world::Block;

/// Where the dispenser of the marble run is.
pub const DISPENSER: [i32; 3] = [-16, 5, 11];

pub fn furnishings() -> impl Iterator<Item = Command> {
    // The ground is mown first.
    [fill([-18, 0, -8], [20, 0, 26], Block::AIR)]
        .into_iter()
        .chain(stairs())
        .chain(lamp_posts())
        .chain(machines())
        .chain(marble_run())
        .chain(pond())
        .chain(sprint())
        .chain(cottage::furnishings())
        .chain(toys())
        .chain(demolition::crates([-10.9, 0.0, 6.5], 3))
        .chain(jelly_house())
        .chain(animals())
}

fn lamp_posts() -> impl Iterator<Item = Command> {
    [(-5, -5), (-5, 5), (5, -5), (5, 5)]
        .into_iter()
        .flat_map(|(x, z)| [fill([x, 0, z], [x, 1, z], Block::WOOD), fill([x, 2, z], [x, 2, z], Block::LAMP)])
}

fn machines() -> [Command; 3] {
    [
        Command::BuildFruitBox(BoxLayout::new(BoxKind::Flat, BlockPos::new(10, 1, 0), Facing::South)),
        Command::BuildFruitBox(BoxLayout::new(BoxKind::Deep, BlockPos::new(17, 1, 0), Facing::South)),
        Command::BuildCrane(crane_stand()),
    ]
}

fn crane_stand() -> Stand {
    Stand::new(BlockPos::new(-15, 2, -4), Facing::South)
}

/// One of each lands among the crane's plushes, and two more stand by the jelly house.
fn animals() -> impl Iterator<Item = Command> {
    use ReadyProp::{Bunny, Duck, Frog, Pig};
    let prizes = [(Pig, [1.6, 1.6]), (Duck, [3.0, 1.6]), (Frog, [4.3, 1.6]), (Bunny, [3.6, 3.0])];
    let prizes =
        prizes.map(|(animal, [x, z])| (animal, crane_stand().to_world(DVec3::new(x, 1.1, z)).into()));
    let pets = [(Pig, [-10.4, 0.0, 19.3]), (Duck, [-8.8, 0.0, 19.6])];
    prizes.into_iter().chain(pets).map(|(animal, foot)| ready_prop(animal, foot))
}

/// It stands west of the player, and its doorway faces them.
fn jelly_house() -> [Command; 9] {
    let [pink, cream, mint] = [[0xff, 0x88, 0xaa], [0xff, 0xee, 0xcc], [0x77, 0xdd, 0xbb]].map(Block::paint);
    [
        fill([-18, 0, 19], [-12, 2, 25], pink),
        fill([-17, 1, 19], [-13, 1, 25], cream),
        fill([-17, 0, 20], [-13, 2, 24], Block::AIR),
        fill([-15, 1, 19], [-15, 1, 25], Block::AIR),
        fill([-12, 0, 21], [-12, 1, 22], Block::AIR),
        fill([-18, 3, 19], [-12, 3, 25], mint),
        fill([-17, 4, 20], [-13, 4, 24], mint),
        fill([-16, 5, 21], [-14, 5, 23], cream),
        Command::LoosenSoft(BlockBox::new(BlockPos::new(-18, 0, 19), BlockPos::new(-12, 5, 25)), 0.6),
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
        fill([4, -1, 15], [5, -1, 16], Block::BOUNCE_PAD),
        fill([8, -1, 10], [8, -1, 10], Block::FAN),
        toy(Toy::Jelly(Jelly::default()), [8.5, 3.4, 10.5]),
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

fn toys() -> impl Iterator<Item = Command> {
    // There is one of every fruit, in a row that leads away to the left.
    let fruits = Tier::all().scan(0.0, move |along: &mut f64, tier| {
        let room = f64::from(tier.radius()) + 0.08;
        *along += 2.0 * room;
        Some(toy(Toy::Fruit(tier), [1.0 - 0.74 * (*along - room), 0.0, 14.4 - 0.68 * (*along - room)]))
    });
    let (jelly, plush) = (Toy::Jelly(Jelly::default()), Toy::Plush(Plush::default()));
    fruits.chain([
        toy(plush, [2.0, 0.0, 13.2]),
        toy(plush, [4.9, 0.0, 12.6]),
        toy(jelly, [3.6, 0.0, 10.6]),
        toy(jelly, [0.5, 6.0, 1.5]),
    ])
}
