//! A reservoir behind a dam, and a valley of fruit below it. Spouts keep the reservoir spilling into a river, which turns a
//! wheel. The player stands on a lookout, with the lever of the floodgates beside them and bombs at hand.

use glam::{DVec3, IVec3};

use super::{faced, fill, ready_prop, slope, toy};
use crate::game::{Command, Facing, Item, Slot};
use crate::math::{BlockBox, BlockPos, Look};
use crate::physics::JointKind;
use crate::toys::{Jelly, Joining, Plush, ReadyProp, Tier, Toy, ToyId};
use crate::world::Block;

/// The reservoir and the valley reach this many blocks to each side of the river.
const HALF_WIDTH: i32 = 10;
/// Along Z: the back of the reservoir, the dam, the wheel, and the drains at the foot of the valley.
const BACK: i32 = -32;
const DAM: i32 = -15;
const WHEEL: i32 = -5;
const DRAINS: i32 = 9;
/// The reservoir is this many blocks deep.
const DEPTH: i32 = 7;
const LOOKOUT: DVec3 = DVec3::new(5.5, 5.0, 13.5);
const CHANNEL: &str = "blue";

pub fn furnishings() -> Vec<Command> {
    let bomb = Item::Toy(Toy::Prop(ReadyProp::Bomb.into()));
    let blocks =
        [Block::WATER, Block::SPOUT, Block::DRAIN, Block::STONE_BRICKS, Block::PLANKS].map(Item::Block);
    let items = [bomb].into_iter().chain(blocks).chain([Item::Wand, Item::Hand]);
    let hotbar = Slot::all().zip(items).map(|(slot, item)| Command::Stock(slot, item));
    let start =
        [Command::Teleport(LOOKOUT), Command::SetHome, Command::Look(Look { yaw: 348.0, pitch: -4.0 })];
    let land = reservoir().chain(dam()).chain(valley()).chain(lookout());
    // The water flows from the first, so that it is awake from being put there.
    [Command::Flowing(true)]
        .into_iter()
        .chain(land)
        .chain(wheel())
        .chain(flotsam())
        .chain(hotbar)
        .chain(start)
        .collect()
}

/// Terraced rock on three sides, with the spouts in a cliff at the back.
fn reservoir() -> impl Iterator<Item = Command> {
    let terraces = (0..4).rev().flat_map(|step| {
        let (out, top) = (HALF_WIDTH + 2 + 2 * step, DEPTH + 1 - 2 * step);
        let [a, b] = [[-out, BACK - 2 - 2 * step], [out, DAM - 1 - step]];
        [
            fill([a[0], 0, a[1]], [b[0], top - 1, b[1]], Block::STONE),
            fill([a[0], top, a[1]], [b[0], top, b[1]], Block::GRASS),
        ]
    });
    terraces.chain([
        fill([-HALF_WIDTH, -1, BACK], [HALF_WIDTH, DEPTH + 1, DAM - 1], Block::SAND),
        fill([-HALF_WIDTH, 0, BACK], [HALF_WIDTH, DEPTH + 1, DAM - 1], Block::AIR),
        fill([-HALF_WIDTH, 0, BACK], [HALF_WIDTH, DEPTH - 1, DAM - 1], Block::WATER),
        fill([-4, DEPTH + 1, BACK - 3], [4, DEPTH + 5, BACK - 1], Block::MOSSY_STONE),
        fill([-2, DEPTH + 6, BACK - 3], [2, DEPTH + 7, BACK], Block::MOSSY_STONE),
        fill([-1, DEPTH + 6, BACK], [1, DEPTH + 6, BACK], Block::SPOUT),
    ])
}

/// A wall with a spillway in its crest, and a pair of floodgates on each side of that.
fn dam() -> impl Iterator<Item = Command> {
    let wall = [
        fill([-HALF_WIDTH - 2, 0, DAM], [HALF_WIDTH + 2, DEPTH, DAM], Block::STONE_BRICKS),
        fill(
            [-HALF_WIDTH - 2, DEPTH + 1, DAM],
            [HALF_WIDTH + 2, DEPTH + 1, DAM],
            Block::WOOD.preferring("shape", "fence"),
        ),
        fill([-1, DEPTH, DAM], [1, DEPTH + 1, DAM], Block::AIR),
    ];
    let buttresses = [-9, -3, 3, 9].into_iter().flat_map(|x| {
        [
            fill([x, 0, DAM + 1], [x, DEPTH - 2, DAM + 1], Block::COBBLESTONE),
            fill([x, 0, DAM + 2], [x, 2, DAM + 2], Block::COBBLESTONE),
        ]
    });
    let door = faced(Block::IRON.preferring("shape", "door"), Facing::South).preferring("channel", CHANNEL);
    let gates = [-7, 5]
        .into_iter()
        .flat_map(move |x| [0, 1].map(|y| fill([x, y, DAM], [x + 2, y, DAM], door.with_top(y == 1))));
    wall.into_iter().chain(buttresses).chain(gates)
}

/// A meadow between low walls, with the river down its middle and a grating of drains across its foot.
fn valley() -> impl Iterator<Item = Command> {
    let (side, foot) = (HALF_WIDTH + 1, DRAINS + 2);
    let walls = [-side, side].map(|x| fill([x, 0, DAM + 1], [x, 2, foot], Block::COBBLESTONE));
    walls.into_iter().chain([
        fill([-side, 0, foot], [side, 2, foot], Block::COBBLESTONE),
        fill([-2, -4, DAM + 1], [2, -1, DRAINS - 1], Block::GRAVEL),
        fill([-1, -2, DAM + 1], [1, -1, DRAINS - 1], Block::AIR),
        fill([-1, -2, DAM + 1], [1, -2, DRAINS - 1], Block::WATER),
        fill([-1, -3, WHEEL - 2], [1, -3, WHEEL + 2], Block::WATER),
        fill([-HALF_WIDTH, -1, DRAINS], [HALF_WIDTH, -1, DRAINS + 1], Block::DRAIN),
    ])
}

fn lookout() -> impl Iterator<Item = Command> {
    let lever = Block::LEVER.preferring("channel", CHANNEL);
    let tower = [
        fill([3, 0, 11], [7, 3, 15], Block::STONE_BRICKS),
        fill([3, 4, 11], [7, 4, 15], Block::PLANKS),
        fill([6, 5, 11], [6, 5, 11], Block::STONE_BRICKS),
        fill([6, 6, 11], [6, 6, 11], lever),
    ];
    tower.into_iter().chain(slope([4, 0, 20], [6, 0, 20], 5, Facing::South, Block::STONE_BRICKS))
}

/// The wheel is the world's first toy. It hangs in the river from an axle between two posts.
fn wheel() -> impl Iterator<Item = Command> {
    let hub = IVec3::new(0, 1, WHEEL);
    let quarter = [
        ([0, 0], [3, 0], Block::DARK_PLANKS),
        ([2, 1], [2, 2], Block::PLANKS),
        ([1, 2], [1, 2], Block::PLANKS),
    ];
    let blocks = (0..4).flat_map(move |turns| {
        let place = move |at: [i32; 2]| {
            let [y, z] = (0..turns).fold(at, |[y, z], _| [-z, y]);
            hub + IVec3::new(0, y, z)
        };
        quarter.map(|(a, b, block)| fill(place(a), place(b), block))
    });
    let [low, high] = [-3, 3].map(|out| BlockPos(hub + IVec3::new(0, out, out)));
    let axle =
        Joining::on(JointKind::Hinge, ToyId::new(1).expect("that is the first id"), hub.as_dvec3() + 0.5);
    let posts = [-1, 1].into_iter().flat_map(move |side| {
        let bearing = hub.with_x(side);
        [
            fill(hub.with_x(2 * side).with_y(0), hub.with_x(2 * side), Block::WOOD),
            fill(bearing, bearing, Block::IRON.preferring("shape", "fence")),
        ]
    });
    blocks
        .chain([Command::Loosen(BlockBox::new(low, high)), Command::Join(axle.along(DVec3::X))])
        .chain(posts)
}

/// Things to wash away, and a few that are afloat already.
fn flotsam() -> impl Iterator<Item = Command> {
    let tiers: Vec<Tier> = Tier::all().skip(3).take(6).collect();
    let orchard = [-8.5, -6.5, -4.5, 5.5, 7.5, 9.5].into_iter().enumerate().flat_map(move |(row, x)| {
        let fruit =
            |nth: usize| toy(Toy::Fruit(tiers[(row + nth) % tiers.len()]), [x, 0.0, 2.2 * nth as f64 - 10.0]);
        (0..6).map(fruit).collect::<Vec<Command>>()
    });
    let surface = f64::from(DEPTH) - 0.4;
    orchard.chain(super::demolition::crates([-8.0, 0.0, 4.5], 3)).chain([
        toy(Toy::Plush(Plush::default()), [6.5, 0.0, 4.5]),
        toy(Toy::Jelly(Jelly::default()), [8.5, 0.0, 5.5]),
        ready_prop(ReadyProp::Barrel, [-6.0, surface, -20.0]),
        ready_prop(ReadyProp::Crate, [6.0, surface, -22.0]),
    ])
}
