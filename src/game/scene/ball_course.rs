//! A course for the ball, running north from the origin.

use super::{faced, fill, slope, toy};
use crate::game::{Command, Facing, Form};
use crate::math::Look;
use crate::toys::{Plush, Tier, Toy};
use crate::world::Block;

/// The lane reaches this many blocks to either side of x = 0.
const SIDE: i32 = 2;
/// It runs between these two values of z, from behind the start to past the finish.
const ENDS: [i32; 2] = [4, -96];

pub fn furnishings() -> Vec<Command> {
    let across =
        |[y, z]: [i32; 2], [top, end]: [i32; 2], block: Block| fill([-SIDE, y, z], [SIDE, top, end], block);
    let hill =
        |z: i32, steps: i32, facing: Facing| slope([-SIDE, 0, z], [SIDE, 0, z], steps, facing, Block::PLANKS);
    let [teal, coral] = [[51, 170, 187], [255, 119, 102]].map(Block::paint);
    let mut commands = vec![
        across([-1, ENDS[0]], [-1, ENDS[1]], Block::CONCRETE),
        across([-1, 2], [-1, -1], Block::START_LINE),
    ];
    for x in [-SIDE - 1, SIDE + 1] {
        commands.push(fill([x, 0, ENDS[0]], [x, 0, ENDS[1]], teal));
        commands.extend([-2, -89].map(|z| fill([x, 0, z], [x, 4, z], Block::MARBLE)));
        commands.extend((0..8).map(|post| fill([x, 0, -8 - 11 * post], [x, 0, -8 - 11 * post], Block::LAMP)));
        // Glass keeps the ball in where it is high up or slides.
        for [from, to] in [[-8, -36], [-52, -66]] {
            commands.push(fill([x, 1, from], [x, 4, to], Block::GLASS));
        }
    }
    commands.push(fill([-SIDE - 1, 5, -2], [SIDE + 1, 5, -2], Block::START_LINE));

    // The lane goes over a hill, and across ice with fruit on it.
    commands.extend(hill(-9, 3, Facing::South));
    commands.push(across([0, -12], [2, -16], Block::PLANKS));
    commands.extend(hill(-19, 3, Facing::North));
    commands.push(across([-1, -22], [-1, -34], Block::ICE));
    let fruits = Tier::all().skip(3).zip([[-0.9, -25.0], [1.7, -26.5], [0.2, -29.0], [-1.0, -32.0]]);
    commands.extend(fruits.map(|(tier, [x, z])| toy(Toy::Fruit(tier), [x, 0.0, z])));
    // The ball gets under a wall by going slack.
    commands.push(fill([-SIDE - 1, 1, -44], [SIDE + 1, 5, -45], coral));
    // Bounce pads take it over another wall.
    commands.push(across([-1, -55], [-1, -59], Block::BOUNCE_PAD));
    commands.push(across([0, -60], [2, -62], Block::BRICK));
    // A belt leads to a jump over water.
    commands.push(across([-1, -67], [-1, -73], faced(Block::CONVEYOR, Facing::North)));
    commands.extend(hill(-74, 1, Facing::South).chain([across([-3, -75], [-1, -79], Block::WATER)]));
    commands.extend([-1.2, 0.5, 2.2].map(|x| toy(Toy::Plush(Plush::default()), [x, 0.0, -86.0])));
    commands.extend([
        across([-1, -88], [-1, -90], Block::FINISH_LINE),
        fill([-SIDE - 1, 5, -89], [SIDE + 1, 5, -89], Block::FINISH_LINE),
        Command::Look(Look { yaw: 0.0, pitch: -14.0 }),
        Command::Become(Form::Ball),
    ]);
    commands
}
