//! A car at the start of a track, with the player in it. The track runs north, and comes back round to the east of the start.

use glam::{DVec3, IVec3};

use super::{fill, hotbar, ready_prop, slope};
use crate::game::{Command, Facing, Item};
use crate::math::{BlockBox, BlockPos};
use crate::physics::JointKind;
use crate::toys::{Joining, ReadyProp, ToyId};
use crate::world::Block;

/// The middles of the two straights along X, and of the two ends along Z.
const STRAIGHTS: [i32; 2] = [0, 48];
const ENDS: [i32; 2] = [-190, 26];
/// The road reaches this many blocks to each side of its middle.
const HALF_WIDTH: i32 = 6;

pub fn furnishings() -> Vec<Command> {
    let tools = {
        use JointKind::*;
        [Wheel, Seat, Thruster, Balloon, Hinge, Rope].map(|kind| Item::Joint(kind.into()))
    };
    let items = [Item::Block(Block::PLANKS), Item::Wand].into_iter().chain(tools).chain([Item::Hand]);
    let spoiler = Block::paint([0x33, 0x33, 0x44]).preferring("shape", "slab");
    car(IVec3::ZERO, spoiler)
        .chain(road())
        .chain(obstacles())
        .chain(hotbar(items))
        .chain([Command::Sit(None)])
        .collect()
}

/// A car that faces north, with its seat over a block. It must be the world's first toy. It is built at the height at
/// which its wheels bear it. `tail` is the row of blocks behind the seat.
pub fn car(at: IVec3, tail: Block) -> impl Iterator<Item = Command> {
    let part = |a: [i32; 3], b: [i32; 3]| {
        BlockBox::new(BlockPos(at).offset(a.into()), BlockPos(at).offset(b.into()))
    };
    let (body, car) = (Block::paint([0xdd, 0x33, 0x33]), ToyId::new(1).expect("that is the first id"));
    let shaped = |block: Block, shape: &str| block.preferring("shape", shape);
    let blocks = [
        Command::Fill(part([-1, 0, -1], [1, 0, 2]), shaped(body, "slab").with_top(true)),
        Command::Fill(
            part([-1, 0, -2], [1, 0, -2]),
            shaped(Block::paint([0xff, 0xff, 0xee]), "slab").with_top(true),
        ),
        Command::Fill(part([-1, 1, -1], [1, 1, -1]), shaped(body, "slope").preferring("part", "low")),
        Command::Fill(part([-1, 1, 2], [1, 1, 2]), tail),
        Command::Loosen(part([-1, 0, -2], [1, 1, 2])),
    ];
    let mount = |kind, [x, z]: [f64; 2]| Joining::on(kind, car, at.as_dvec3() + DVec3::new(x, 1.0, z));
    let corners = [[-1.0, -1.4], [2.0, -1.4], [-1.0, 2.3], [2.0, 2.3]];
    let wheels = corners.map(|corner| mount(JointKind::Wheel, corner).along(DVec3::X));
    let seat = mount(JointKind::Seat, [0.5, 0.9]);
    blocks.into_iter().chain(wheels.into_iter().chain([seat]).map(Command::Join))
}

/// A loop of road that is flush with the ground, with kerbs, a dashed line, a start and a finish.
fn road() -> impl Iterator<Item = Command> {
    let ([west, east], [north, south]) = (STRAIGHTS, ENDS);
    let ring = move |reach: i32, block: Block| {
        let sides = [
            [west, north, west, south],
            [east, north, east, south],
            [west, north, east, north],
            [west, south, east, south],
        ];
        sides.map(|[x, z, x2, z2]| fill([x - reach, -1, z - reach], [x2 + reach, -1, z2 + reach], block))
    };
    let white = Block::paint([0xee, 0xee, 0xee]);
    let dash = move |x: i32, z: i32| fill([x, -1, z], [x, -1, z + 2], white);
    let dashes = (north + 4..south - 4).step_by(8).flat_map(move |z| STRAIGHTS.map(|x| dash(x, z)));
    let line = |z: i32, block| fill([west - HALF_WIDTH, -1, z], [west + HALF_WIDTH, -1, z + 1], block);
    let lines = [line(-6, Block::START_LINE), line(8, Block::FINISH_LINE)];
    ring(HALF_WIDTH + 1, white).into_iter().chain(ring(HALF_WIDTH, Block::BASALT)).chain(dashes).chain(lines)
}

/// The way out is clear. The way back has a jump, steps to climb, and pins to scatter.
fn obstacles() -> impl Iterator<Item = Command> {
    let [left, right] = [STRAIGHTS[1] - 3, STRAIGHTS[1] + 3];
    let ramp = |part: &str| Block::PLANKS.preferring("shape", "slope").preferring("part", part);
    let jump = [
        fill([left, 0, -150], [right, 0, -150], ramp("low")),
        fill([left, 0, -149], [right, 0, -149], ramp("high")),
    ];
    let steps = [
        fill([left, 0, -100], [right, 0, -76], Block::SANDSTONE),
        fill([left, 1, -92], [right, 1, -84], Block::SANDSTONE),
    ];
    let bridge = slope([left, 0, -50], [right, 0, -50], 1, Facing::North, Block::PLANKS).chain([fill(
        [left, 0, -49],
        [right, 0, -44],
        Block::PLANKS,
    )]);
    let pin = |row: i32, nth: i32| {
        let across = f64::from(STRAIGHTS[1]) + 0.5 + 0.5 * f64::from(2 * nth - row);
        ready_prop(ReadyProp::BowlingPin, [across, 0.0, f64::from(row) - 12.0])
    };
    let pins = (0..4).flat_map(move |row| (0..=row).map(move |nth| pin(row, nth)));
    jump.into_iter().chain(steps).chain(bridge).chain(pins)
}
