//! Things to knock down: a castle ahead of the player, a run of dominoes to the left, and a bowling lane to the right.

use super::{crates, fill, hotbar, ready_prop};
use crate::game::{Command, Item};
use crate::math::{BlockBox, BlockPos, Look};
use crate::toys::{ReadyProp, Toy};
use crate::world::{Block, Figure};

pub fn furnishings() -> Vec<Command> {
    let toys =
        [ReadyProp::Bomb, ReadyProp::HeavyBall, ReadyProp::Domino, ReadyProp::Crate, ReadyProp::Barrel];
    let items =
        toys.map(|ready| Item::Toy(Toy::Prop(ready.into()))).into_iter().chain([Item::Wand, Item::Hand]);
    let start = [Command::Collapse(true), Command::Look(Look { yaw: 0.0, pitch: 4.0 })];
    castle()
        .chain(dominoes())
        .chain(bowling_lane())
        .chain(crates([-11.5, 0.0, -4.5], 4))
        .chain(hotbar(items))
        .chain(start)
        .collect()
}

fn walls(a: [i32; 3], b: [i32; 3], block: Block) -> Command {
    Command::Draw(Figure::Walls(BlockBox::new(BlockPos(a.into()), BlockPos(b.into()))), block)
}

/// A curtain wall with a gate, a tower at each corner, and a wooden lookout on stilts in the yard.
fn castle() -> impl Iterator<Item = Command> {
    let towers = [(-7, -10), (7, -10), (-7, -22), (7, -22)].into_iter().flat_map(|(x, z)| {
        let shaft = [
            walls([x - 1, 0, z - 1], [x + 1, 9, z + 1], Block::STONE_BRICKS),
            fill([x, 6, z + 1], [x, 7, z + 1], Block::GLASS),
            fill([x - 2, 10, z - 2], [x + 2, 10, z + 2], Block::COBBLESTONE),
            fill([x, 11, z], [x, 13, z], Block::WOOD),
            fill(
                [x + 1, 13, z],
                [x + 2, 13, z],
                Block::WOOL.tinted([0xdd, 0x22, 0x33]).unwrap_or(Block::WOOL),
            ),
        ];
        shaft.into_iter().chain(battlements([x - 2, z - 2], [x + 2, z + 2], 11))
    });
    let stilts =
        [(-2, -18), (2, -18), (-2, -14), (2, -14)].map(|(x, z)| fill([x, 0, z], [x, 7, z], Block::WOOD));
    let lookout = [
        fill([-3, 8, -19], [3, 8, -13], Block::PLANKS),
        walls([-2, 9, -18], [2, 11, -14], Block::BIRCH_PLANKS),
        fill([-1, 10, -14], [1, 10, -14], Block::GLASS),
    ];
    let roof = (0..4).map(|step| {
        fill([step - 3, 12 + step, step - 19], [3 - step, 12 + step, -13 - step], Block::ROOF_TILES)
    });
    let gate = [fill([-1, 0, -10], [1, 2, -10], Block::AIR), fill([-1, -1, -10], [1, -1, 6], Block::GRAVEL)];
    let curtain = [walls([-7, 0, -22], [7, 4, -10], Block::STONE_BRICKS)].into_iter().chain(battlements(
        [-7, -22],
        [7, -10],
        5,
    ));
    curtain.chain(towers).chain(gate).chain(stilts).chain(lookout).chain(roof)
}

/// Every other block of a rectangle's outline.
fn battlements([west, north]: [i32; 2], [east, south]: [i32; 2], y: i32) -> impl Iterator<Item = Command> {
    let cells =
        (west..=east).step_by(2).flat_map(move |x| (north..=south).step_by(2).map(move |z| [x, y, z]));
    let outline = cells.filter(move |[x, _, z]| [west, east].contains(x) || [north, south].contains(z));
    outline.map(|cell| fill(cell, cell, Block::STONE_BRICKS))
}

/// A run that starts beside the player, and widens until five rows fall abreast.
fn dominoes() -> impl Iterator<Item = Command> {
    (0..26).flat_map(|step| {
        let abreast = 1 + (step - 8).clamp(0, 12) / 3;
        let across = move |nth: i32| 0.56 * (f64::from(nth) - f64::from(abreast - 1) / 2.0);
        (0..abreast).map(move |nth| {
            ready_prop(ReadyProp::Domino, [across(nth) - 4.5, 0.0, 7.5 - 0.55 * f64::from(step)])
        })
    })
}

fn bowling_lane() -> impl Iterator<Item = Command> {
    let lane = [
        fill([4, -1, -6], [8, -1, 8], Block::DARK_PLANKS),
        fill([5, -1, -5], [7, -1, 8], Block::BIRCH_PLANKS),
        fill([4, 0, -6], [8, 1, -6], Block::DARK_PLANKS),
        ready_prop(ReadyProp::HeavyBall, [6.5, 0.0, 6.5]),
    ];
    let pin = |row: i32, nth: i32| {
        ready_prop(
            ReadyProp::BowlingPin,
            [6.5 + 0.66 * f64::from(2 * nth - row) / 2.0, 0.0, -1.5 - 0.57 * f64::from(row)],
        )
    };
    lane.into_iter().chain((0..4).flat_map(move |row| (0..=row).map(move |nth| pin(row, nth))))
}
