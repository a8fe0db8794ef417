//! The parts of levers, buttons and plates. They are written for a switch on the floor, with a lever's handle leaning
//! north, and then turned. Nothing collides with a switch, so that even a cherry rolls onto a plate.

use glam::IVec3;

use super::{Finish, Hull, Part, Parts};
use crate::world::Block;

const fn iron(min: [i32; 3], max: [i32; 3]) -> Part {
    Part::cuboid(min, max).finished(Finish::Iron)
}

const fn coloured(min: [i32; 3], max: [i32; 3]) -> Part {
    Part::cuboid(min, max).finished(Finish::Channel)
}

const LEVER: [Part; 6] = [
    iron([4, 0, 3], [12, 2, 13]),
    iron([6, 2, 6], [10, 4, 10]),
    Part::cuboid([7, 4, 6], [9, 6, 8]),
    Part::cuboid([7, 6, 5], [9, 8, 7]),
    Part::cuboid([7, 8, 4], [9, 9, 6]),
    coloured([6, 9, 2], [10, 13, 6]),
];
/// On a floor or a ceiling, a button is on a post of this height.
const POST: i32 = 7;
const PLATE_RIM: [Part; 4] = [
    iron([1, 0, 1], [15, 1, 2]),
    iron([1, 0, 14], [15, 1, 15]),
    iron([1, 0, 2], [2, 1, 14]),
    iron([14, 0, 2], [15, 1, 14]),
];

pub(super) fn parts(switch: Block, hull: Hull) -> Parts {
    let out = switch.facing().unwrap_or(IVec3::Y);
    let post = if out.y == 0 { 0 } else { POST };
    let upright = match (hull, switch.kind()) {
        (Hull::Walker | Hull::Toy, _) => Parts::new(),
        (Hull::Aim, Block::LEVER) => Parts::from_iter([Part::cuboid([4, 0, 2], [12, 13, 14])]),
        (Hull::Aim, Block::BUTTON) => Parts::from_iter([Part::cuboid([4, 0, 4], [12, post + 5, 12])]),
        (Hull::Aim, _) => Parts::from_iter([Part::cuboid([1, 0, 1], [15, 2, 15])]),
        (Hull::Drawn, Block::LEVER) => Parts::from_iter(LEVER),
        (Hull::Drawn, Block::BUTTON) => button(post, switch.is_active()),
        (Hull::Drawn, _) => plate(switch.is_active()),
    };
    let at_rest = if out.y == 0 { IVec3::Y } else { switch.lean().unwrap_or(IVec3::NEG_Z) };
    let lean = if switch.is_thrown() { -at_rest } else { at_rest };
    let mounted = |at: IVec3| lean.cross(out) * at.x + out * at.y - lean * at.z;
    upright.into_iter().map(|part| part.transformed(mounted)).collect()
}

fn button(post: i32, is_pressed: bool) -> Parts {
    let top = post + if is_pressed { 3 } else { 5 };
    let head = [iron([4, post, 4], [12, post + 2, 12]), coloured([5, post + 2, 5], [11, top, 11])];
    let stand = [iron([4, 0, 4], [12, 1, 12]), Part::cuboid([6, 1, 6], [10, post, 10])];
    head.into_iter().chain(stand.into_iter().filter(|_| post > 0)).collect()
}

fn plate(is_pressed: bool) -> Parts {
    PLATE_RIM.into_iter().chain([coloured([2, 0, 2], [14, if is_pressed { 1 } else { 2 }, 14])]).collect()
}
