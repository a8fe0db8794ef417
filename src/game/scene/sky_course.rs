//! A course for the ball that winds over a lake, clockwise, and ends in the middle. Each leg asks for something else.

use glam::{DVec3, IVec3};

use super::{faced, fill, toy};
use crate::game::{Command, Course, Facing, Stage};
use crate::toys::{Plush, Toy};
use crate::world::Block;

/// The middle block of each stage's floor, and the way on from it. The first is the start, and the last the finish.
const STAGES: [([i32; 3], Facing); 7] = [
    ([-18, 5, 18], Facing::North),
    ([-18, 5, -18], Facing::East),
    ([18, 7, -18], Facing::South),
    ([18, 7, -2], Facing::South),
    ([18, 5, 18], Facing::West),
    ([0, 5, 18], Facing::North),
    ([0, 9, -4], Facing::North),
];
/// A stage's floor reaches this many blocks from its middle.
const STAGE: i32 = 3;
/// The lake has this radius, which with its beach is that of the clearing, and its bed is at this height.
const LAKE: i32 = 28;
const LAKE_BED: i32 = -4;

const WHITE: [u8; 3] = [0xff, 0xff, 0xee];
const RAINBOW: [[u8; 3]; 6] = [
    [0xff, 0x66, 0x66],
    [0xff, 0x99, 0x44],
    [0xff, 0xdd, 0x55],
    [0x77, 0xdd, 0x77],
    [0x55, 0xbb, 0xee],
    [0xaa, 0x88, 0xee],
];

pub fn course() -> Course {
    let [start, checkpoints @ .., finish] = STAGES.map(|(floor, onward)| Stage {
        middle: IVec3::from(floor).as_dvec3() + DVec3::new(0.5, 1.0, 0.5),
        onward,
    });
    Course { start, checkpoints: checkpoints.into(), finish, lowest: start.middle.y - 1.5 }
}

pub fn furnishings() -> Vec<Command> {
    lake()
        .chain((0..STAGES.len()).flat_map(stage))
        .chain(ribbon())
        .chain(island())
        .chain(press())
        .chain(ice_run())
        .chain(belts())
        .chain(bounce_pads())
        .chain(start_and_finish())
        .chain([Command::Restart, Command::SetHome])
        .collect()
}

/// A round lake with a beach. The air over it is cleared of plants and of any tree that leans in.
fn lake() -> impl Iterator<Item = Command> {
    let disc = |radius: i32, [bottom, top]: [i32; 2], block: Block| {
        (-radius..=radius).map(move |z| {
            let half = (radius * radius + radius - z * z).isqrt();
            fill([-half, bottom, z], [half, top, z], block)
        })
    };
    disc(LAKE + 3, [0, 20], Block::AIR).chain(disc(LAKE + 2, [LAKE_BED, -1], Block::SAND)).chain(disc(
        LAKE,
        [LAKE_BED + 1, -1],
        Block::WATER,
    ))
}

/// The column that bears a block of the track, from the bed of the lake.
fn pier(under: IVec3) -> [Command; 2] {
    let (capital, half) = (under - IVec3::Y, IVec3::new(1, 0, 1));
    [
        fill(capital - half, capital + half, Block::MARBLE),
        fill(under.with_y(LAKE_BED), capital, Block::MARBLE),
    ]
}

/// A platform with a lantern at each corner, and a rail on each side that the track does not use.
fn stage(nth: usize) -> impl Iterator<Item = Command> {
    let (middle, colour) = (IVec3::from(STAGES[nth].0), Block::paint(RAINBOW[(nth + 4) % RAINBOW.len()]));
    let square = move |reach: i32, block| {
        fill(middle - IVec3::new(reach, 0, reach), middle + IVec3::new(reach, 0, reach), block)
    };
    let floor = [
        square(STAGE, Block::paint(WHITE)),
        square(2, colour),
        square(1, Block::paint(WHITE)),
        square(0, colour),
    ];

    let way_in = nth.checked_sub(1).map(|before| -STAGES[before].1.step());
    let way_on = (nth + 1 < STAGES.len()).then(|| STAGES[nth].1.step());
    let sides = Facing::all().map(Facing::step);
    let rails = sides.filter(move |&side| ![way_in, way_on].contains(&Some(side))).flat_map(move |side| {
        let (centre, along) = (middle + side * (STAGE + 1), side.cross(IVec3::Y) * (STAGE + 1));
        let ends = [centre - along, centre + along];
        let lanterns = ends.map(|end| fill(end + 2 * IVec3::Y, end + 2 * IVec3::Y, Block::LANTERN));
        [fill(ends[0], ends[1] + IVec3::Y, colour)].into_iter().chain(lanterns)
    });
    floor.into_iter().chain(rails).chain(pier(middle))
}

/// The first leg is for steering: a striped ribbon that swings right and left, and has no rails.
fn ribbon() -> impl Iterator<Item = Command> {
    const SWINGS: [i32; 29] =
        [0, 0, 1, 2, 3, 3, 4, 4, 4, 4, 3, 3, 2, 1, 0, -1, -2, -3, -3, -4, -4, -4, -4, -3, -3, -2, -1, 0, 0];
    let colours = RAINBOW.into_iter().cycle().map(Block::paint);
    let rows = (-14..=14).rev().zip(SWINGS).zip(colours);
    let stripes = rows.map(|((z, swing), colour)| fill([swing - 20, 5, z], [swing - 16, 5, z], colour));
    stripes.chain([[-14, 5, 7], [-22, 5, -7]].into_iter().map(IVec3::from).flat_map(pier))
}

/// The second is for jumping, onto an island and off it. Each landing is a step up, so that no speed rolls a ball across.
/// The island is long enough for a ball to stop bouncing before it has to jump again.
fn island() -> impl Iterator<Item = Command> {
    let decks = [
        ([-14, -12], 5, RAINBOW[5]),
        ([-8, 5], 6, WHITE),
        ([-7, -3], 6, RAINBOW[3]),
        ([0, 4], 6, RAINBOW[2]),
        ([9, 14], 7, RAINBOW[0]),
    ];
    let decks =
        decks.map(|([west, east], y, colour)| fill([west, y, -20], [east, y, -16], Block::paint(colour)));
    decks.into_iter().chain([-5, 2].into_iter().flat_map(|x| pier(IVec3::new(x, 6, -18))))
}

/// The third is for squeezing. Its checkpoint is in a glass pen with a slot at each end. The pen has a roof, because a
/// ball that spins and jumps against a wall can climb it.
fn press() -> impl Iterator<Item = Command> {
    let jelly = Block::GLASS.tinted([0xff, 0x77, 0xaa]).expect("glass takes a colour");
    let ends = [[-7, -6], [2, 3]].into_iter().flat_map(move |[north, south]| {
        [
            fill([14, 7, north], [22, 9, south], Block::paint(RAINBOW[1])),
            fill([14, 10, north], [22, 12, south], jelly),
            fill([15, 7, north], [21, 7, south], Block::paint(WHITE)),
            fill([15, 8, north], [21, 8, south], Block::AIR),
        ]
    });
    let sides = [14, 22].map(|x| fill([x, 9, -5], [x, 12, 1], jelly));
    let roof = fill([14, 13, -7], [22, 13, 3], jelly);
    // Stripes lead up to the slot.
    let approach = (-14..=-8).zip([WHITE, RAINBOW[1]].into_iter().cycle());
    approach
        .map(|(z, colour)| fill([16, 7, z], [20, 7, z], Block::paint(colour)))
        .chain(ends)
        .chain(sides)
        .chain([roof])
}

/// The fourth slides down a narrow slope of ice.
fn ice_run() -> impl Iterator<Item = Command> {
    let slope = |part| faced(Block::ICE.preferring("shape", "slope"), Facing::South).preferring("part", part);
    let rows = [(6, 7, "high"), (7, 7, "low"), (8, 6, "high"), (9, 6, "low")];
    let slopes = rows.map(|(z, y, part)| fill([17, y, z], [19, y, z], slope(part)));
    let decks = [
        fill([16, 7, 4], [20, 7, 5], Block::paint(WHITE)),
        fill([17, 6, 5], [19, 6, 7], Block::ICE),
        fill([17, 5, 8], [19, 5, 14], Block::ICE),
    ];
    decks.into_iter().chain(slopes)
}

/// The fifth crosses belts that pull to one side, and then to the other.
fn belts() -> impl Iterator<Item = Command> {
    let deck = |[west, east]: [i32; 2], block| fill([west, 5, 16], [east, 5, 20], block);
    let belt = |facing| faced(Block::CONVEYOR, facing).preferring("speed", "5");
    [
        deck([4, 14], Block::paint(WHITE)),
        deck([10, 13], belt(Facing::South)),
        deck([5, 8], belt(Facing::North)),
    ]
    .into_iter()
}

/// The last bounces up to the finish.
fn bounce_pads() -> impl Iterator<Item = Command> {
    let pads =
        [fill([-2, 5, 12], [2, 5, 14], Block::BOUNCE_PAD), fill([-2, 7, 2], [2, 7, 8], Block::BOUNCE_PAD)];
    pads.into_iter().chain(pier(IVec3::new(0, 7, 5)))
}

/// An arch over the start line, and a chequered floor with a backstop and some onlookers at the finish.
fn start_and_finish() -> impl Iterator<Item = Command> {
    let start = [
        fill([-21, 5, 15], [-15, 5, 15], Block::START_LINE),
        fill([-22, 7, 14], [-22, 12, 14], Block::MARBLE),
        fill([-14, 7, 14], [-14, 12, 14], Block::MARBLE),
        fill([-22, 13, 14], [-14, 13, 14], Block::START_LINE),
    ];
    let finish = [
        fill([-3, 9, -7], [3, 9, -1], Block::FINISH_LINE),
        fill([-4, 11, -8], [4, 14, -8], Block::GOLD),
        fill([-3, 11, -8], [3, 14, -8], Block::GLASS),
        fill([-4, 15, -8], [4, 15, -8], Block::FINISH_LINE),
    ];
    let onlookers = [-1.7, 0.5, 2.7].map(|x| toy(Toy::Plush(Plush::default()), [x, 10.0, -6.0]));
    start.into_iter().chain(finish).chain(onlookers)
}
