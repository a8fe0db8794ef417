//! Two lines that carry fruits to a vat, whose floor stirs them until they meet their equals.

use super::{dispenser, faced, fill, slope};
use crate::game::{Command, Facing};
use crate::math::Look;
use crate::world::Block;

/// The inside of the vat reaches this many blocks from the origin.
const VAT: i32 = 4;
/// Its walls are this many blocks high.
const RIM: i32 = 4;

pub fn furnishings() -> Vec<Command> {
    let wall = VAT + 1;
    let mut commands = vec![
        fill([-wall, 0, -wall], [wall, RIM - 1, wall], Block::GLASS),
        fill([-VAT, 0, -VAT], [VAT, RIM - 1, VAT], Block::AIR),
    ];
    // Each quarter of the floor runs into the next.
    let quarters = [
        ([-VAT, -VAT], [-1, 0], Facing::East),
        ([0, -VAT], [VAT, -1], Facing::South),
        ([1, 0], [VAT, VAT], Facing::West),
        ([-VAT, 1], [0, VAT], Facing::North),
    ];
    commands.extend(quarters.map(|([x, z], [far_x, far_z], facing)| {
        fill([x, -1, z], [far_x, -1, far_z], faced(Block::CONVEYOR, facing))
    }));
    commands.push(fill([0, -1, 0], [0, -1, 0], Block::BOUNCE_PAD));
    for [x, z] in [[-wall, -wall], [-wall, wall], [wall, -wall], [wall, wall]] {
        commands.extend([
            fill([x, 0, z], [x, RIM - 2, z], Block::IRON),
            fill([x, RIM - 1, z], [x, RIM - 1, z], Block::LAMP),
        ]);
    }
    commands.extend(line(-1, Facing::East, [dispenser("dekopon", "1"), dispenser("persimmon", "3")]));
    commands.extend(line(1, Facing::West, [dispenser("persimmon", "1.5"), dispenser("apple", "4")]));
    commands.push(Command::Look(Look { yaw: 0.0, pitch: 10.0 }));
    commands
}

/// Builds one line: dispensers over a high belt, a slope, and a lower belt that ends over the rim. `side` is the
/// sign of the line's x.
fn line(side: i32, facing: Facing, dispensers: [Block; 2]) -> Vec<Command> {
    let (at, belt) = (|out: i32, y: i32, z: i32| [side * out, y, z], faced(Block::CONVEYOR, facing));
    let mut commands =
        vec![fill(at(4, RIM, -1), at(10, RIM, 0), belt), fill(at(11, RIM + 2, -1), at(16, RIM + 2, 0), belt)];
    commands.extend(slope(at(9, RIM + 1, -1), at(9, RIM + 1, 0), 2, facing, Block::IRON));
    for z in [-2, 1] {
        let rails = [(4, 10, RIM + 1), (8, 10, RIM + 2), (8, 17, RIM + 3)];
        commands.extend(rails.map(|(from, to, y)| fill(at(from, y, z), at(to, y, z), Block::GLASS)));
    }
    for (out, top) in [(8, RIM - 1), (15, RIM + 1)] {
        commands.push(fill(at(out, 0, -1), at(out, top, 0), Block::IRON));
    }
    // The dispensers hang from an arm.
    commands.push(fill(at(17, 0, -1), at(17, RIM + 6, 0), Block::IRON));
    commands.push(fill(at(13, RIM + 6, -1), at(16, RIM + 6, 0), Block::IRON));
    for ((out, z), dispenser) in [(15, -1), (13, 0)].into_iter().zip(dispensers) {
        commands.push(fill(at(out, RIM + 5, z), at(out, RIM + 5, z), dispenser));
    }
    commands
}
