//! A reservoir behind a dam, and a valley of fruit below it. A waterfall keeps the reservoir spilling into a river, which
//! turns a wheel. The player stands on a lookout, with the lever of the floodgates beside them and bombs at hand.

use glam::{DVec3, IVec2, IVec3, Vec2};

use super::{crates, faced, fill, hotbar, ready_prop, slope, toy};
use crate::game::{Command, Facing, Item};
use crate::math::{BlockBox, BlockPos, Look, Random, smoothstep};
use crate::physics::JointKind;
use crate::toys::{Jelly, Joining, Plush, ReadyProp, Tier, Toy, ToyId};
use crate::world::{Block, Model};

/// The reservoir and the valley reach this many blocks to each side of the river.
const HALF_WIDTH: i32 = 10;
/// Along Z: the back of the reservoir, the dam, the wheel, and the drains at the foot of the valley.
const BACK: i32 = -32;
const DAM: i32 = -15;
const WHEEL: i32 = -5;
const DRAINS: i32 = 9;
/// The reservoir is this many blocks deep.
const DEPTH: i32 = 7;
const LOOKOUT: DVec3 = DVec3::new(12.7, 9.0, 4.6);
/// The hills are level on top this far from the floor of the valley, and none reaches farther than `FOOTHILLS`.
const RIDGE: f32 = 8.0;
const FOOTHILLS: i32 = 36;
const CHANNEL: &str = "blue";

pub fn furnishings() -> Vec<Command> {
    let bomb = Item::Toy(Toy::Prop(ReadyProp::Bomb.into()));
    let blocks =
        [Block::WATER, Block::SPOUT, Block::DRAIN, Block::STONE_BRICKS, Block::PLANKS].map(Item::Block);
    let items = [bomb].into_iter().chain(blocks).chain([Item::Wand, Item::Hand]);
    let start =
        [Command::Teleport(LOOKOUT), Command::SetHome, Command::Look(Look { yaw: 320.0, pitch: -14.0 })];
    let land = [hills()].into_iter().chain(waterfall()).chain(dam()).chain(valley()).chain(lookout());
    // The water flows from the first, so that it is awake from being put there.
    [Command::Flowing(true)]
        .into_iter()
        .chain(land)
        .chain(wheel())
        .chain(flotsam())
        .chain(hotbar(items))
        .chain(start)
        .collect()
}

/// How far a column is outside the floor that the reservoir and the valley share. Its edge wanders a little.
fn distance_from_floor(column: IVec2) -> f32 {
    const CORNER: f32 = 3.0;
    let (low, high) = (IVec2::new(-HALF_WIDTH, BACK).as_vec2(), IVec2::new(HALF_WIDTH, DRAINS + 1).as_vec2());
    let at @ Vec2 { x, y: z } = column.as_vec2();
    let distance = at.distance(at.clamp(low + CORNER, high - CORNER)) - CORNER;
    let wander = 0.7 * libm::sinf(0.55 * z + 0.3 * x) + 0.5 * libm::sinf(0.23 * z - 0.47 * x + 1.0);
    distance + wander * smoothstep(0.0, 3.0, distance)
}

/// The number of blocks in a column of the hills. They sink towards the foot of the valley, and peak behind the waterfall.
fn hill_height(column: IVec2) -> i32 {
    let (at, distance) = (column.as_vec2(), distance_from_floor(column));
    let peak = 8.0 * smoothstep(15.0, 4.0, at.distance(IVec2::new(0, BACK - 7).as_vec2()));
    let ridge = DEPTH as f32 + 2.5 + peak - 5.0 * smoothstep(DAM as f32, DRAINS as f32, at.y);
    let steepness = if column.y < DAM { 2.0 + peak / 4.0 } else { 1.5 };
    (steepness * distance).min(ridge - 0.7 * (distance - RIDGE).max(0.0)) as i32
}

/// The hills on all sides, with their trees and the water of the reservoir.
fn hills() -> Command {
    let reach = IVec3::new(HALF_WIDTH + FOOTHILLS, 0, FOOTHILLS);
    let land = BlockBox::new(BlockPos(IVec3::Z * BACK - reach), BlockPos(IVec3::Z * DRAINS + reach));
    let columns = || land.iter().map(|BlockPos(foot)| IVec2::new(foot.x, foot.z));
    let mut blocks = columns().flat_map(column_of_hills).chain(columns().flat_map(tree));
    let model = Model::build(|model| blocks.try_for_each(|(pos, block)| model.put(pos, block)));
    let model = model.expect("it is within the limits");
    let corner = model.extent().min();
    Command::Place(model, corner)
}

fn column_of_hills(column: IVec2) -> impl Iterator<Item = (BlockPos, Block)> {
    let height = hill_height(column);
    let is_flooded = column.y < DAM && height <= DEPTH && distance_from_floor(column) < RIDGE;
    // A third of a layer more is about what the spillway holds back, so that runs from the start.
    let water = if is_flooded { DEPTH + i32::from((column.x + column.y) % 3 == 0) } else { 0 };
    let block = move |y: i32| match height - 1 - y {
        ..0 => Block::WATER,
        0 if is_flooded => Block::SAND,
        0 => Block::GRASS,
        _ => Block::STONE,
    };
    (-i32::from(is_flooded)..height.max(water)).map(move |y| (BlockPos::new(column.x, y, column.y), block(y)))
}

/// The blocks of the tree that stands on a column, if one does. They grow beyond the ridge, clear of the view.
fn tree(column: IVec2) -> impl Iterator<Item = (BlockPos, Block)> {
    const SPACING: i32 = 7;
    let plot = column.div_euclid(IVec2::splat(SPACING));
    let mut random = Random::at(0, plot.x, plot.y);
    let spot = plot * SPACING + IVec2::from([(); 2].map(|()| random.below(4) as i32));
    let leaves =
        [Block::LEAVES, Block::LEAVES, Block::BLOSSOM, Block::MAPLE_LEAVES][random.below(4) as usize];
    let stands = column == spot && (RIDGE - 1.0..2.5 * RIDGE).contains(&distance_from_floor(column));
    let root = stands.then(|| BlockPos::new(column.x, hill_height(column), column.y));
    root.into_iter().flat_map(move |root| {
        let top = root.offset(IVec3::Y * 4);
        let crown = BlockBox::from(top).grown(2).iter().filter(move |pos| pos.0.distance_squared(top.0) <= 6);
        crown
            .map(move |pos| (pos, leaves))
            .chain(BlockBox::new(root, top).iter().map(|pos| (pos, Block::WOOD)))
    })
}

/// A row of spouts in a cave, whose water runs over a ledge into the reservoir.
fn waterfall() -> impl Iterator<Item = Command> {
    let (ledge, front, back) = (DEPTH + 7, BACK - 2, BACK - 6);
    [
        fill([-3, 0, back - 1], [3, ledge, front], Block::MOSSY_STONE),
        fill([-3, ledge + 1, back - 1], [3, ledge + 2, back + 2], Block::MOSSY_STONE),
        fill([-2, ledge, back + 1], [2, ledge + 1, front], Block::AIR),
        fill([-2, ledge, back], [2, ledge, back], faced(Block::SPOUT, Facing::South)),
    ]
    .into_iter()
}

/// A wall with a spillway in its crest, and a pair of floodgates on each side of that.
fn dam() -> impl Iterator<Item = Command> {
    let end = HALF_WIDTH + 6;
    let wall = [
        fill([-end, 0, DAM], [end, DEPTH, DAM], Block::STONE_BRICKS),
        fill([-end, DEPTH + 1, DAM], [end, DEPTH + 1, DAM], Block::WOOD.preferring("shape", "fence")),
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

/// The river down the middle of the meadow, and a grating of drains across its foot.
fn valley() -> impl Iterator<Item = Command> {
    let side = HALF_WIDTH - 2;
    // A flood would otherwise wedge a fruit in the wheel.
    let fences =
        [-2, 2].map(|x| fill([x, 0, DAM + 1], [x, 0, WHEEL - 1], Block::WOOD.preferring("shape", "fence")));
    [
        fill([-2, -4, DAM + 1], [2, -1, DRAINS - 1], Block::GRAVEL),
        fill([-side, -1, DRAINS - 2], [side, -1, DRAINS], Block::DRAIN),
        fill([-1, -2, DAM + 1], [1, -1, DRAINS - 1], Block::AIR),
        fill([-1, -2, DAM + 1], [1, -2, DRAINS - 1], Block::WATER),
        fill([-1, -3, WHEEL - 2], [1, -3, WHEEL + 2], Block::WATER),
    ]
    .into_iter()
    .chain(fences)
}

/// A tower on the east side of the valley, with a ramp down to the hill behind it.
fn lookout() -> impl Iterator<Item = Command> {
    let lever = Block::LEVER.preferring("channel", CHANNEL);
    let tower = [
        fill([12, 0, 2], [15, 7, 6], Block::STONE_BRICKS),
        fill([12, 8, 2], [15, 8, 6], Block::PLANKS),
        fill([12, 9, 2], [12, 9, 2], lever),
        fill([14, 0, 7], [15, 3, 11], Block::STONE_BRICKS),
    ];
    tower.into_iter().chain(slope([14, 4, 11], [15, 4, 11], 5, Facing::South, Block::STONE_BRICKS))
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
    orchard.chain(crates([-8.0, 0.0, 4.5], 3)).chain([
        toy(Toy::Plush(Plush::default()), [6.5, 0.0, 4.5]),
        toy(Toy::Jelly(Jelly::default()), [8.5, 0.0, 5.5]),
        ready_prop(ReadyProp::Barrel, [-6.0, surface, -20.0]),
        ready_prop(ReadyProp::Crate, [6.0, surface, -22.0]),
    ])
}
