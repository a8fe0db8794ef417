//! The drawn parts of the shapes that have more detail than anything collides with. Like the rest of the table, they
//! are written for a block that faces north.

use super::{Finish, Part, Parts};

/// The stiles and rails round a door or a trapdoor.
const FRAME: [Part; 4] = [
    Part::cuboid([0, 0, 13], [3, 16, 16]).finished(Finish::Trim),
    Part::cuboid([13, 0, 13], [16, 16, 16]).finished(Finish::Trim),
    Part::cuboid([3, 0, 13], [13, 3, 16]).finished(Finish::Trim),
    Part::cuboid([3, 13, 13], [13, 16, 16]).finished(Finish::Trim),
];
/// The bars of a window with four lights.
const WINDOW: [Part; 3] = [
    Part::cuboid([7, 3, 14], [9, 13, 15]).finished(Finish::Channel),
    Part::cuboid([3, 7, 14], [7, 9, 15]).finished(Finish::Channel),
    Part::cuboid([9, 7, 14], [13, 9, 15]).finished(Finish::Channel),
];
const FIELD: Part = Part::cuboid([3, 3, 14], [13, 13, 15]);

/// One half of a door whose latch is on the east.
pub(super) fn door(is_top: bool) -> Parts {
    if is_top {
        FRAME.into_iter().chain(WINDOW).collect()
    } else {
        FRAME.into_iter().chain([FIELD]).chain(handles([11, 14], [15, 16])).collect()
    }
}

/// A trapdoor's hinges are at its foot when it is open.
pub(super) fn trapdoor(is_open: bool) -> Parts {
    let upright = FRAME.into_iter().chain(WINDOW).chain(handles([6, 14], [10, 15]));
    let laid = |part: Part| part.transformed(|at| glam::IVec3::new(at.x, -at.z, -at.y));
    upright.map(|part| if is_open { part } else { laid(part) }).collect()
}

/// A handle on each face of the frame.
fn handles([left, bottom]: [i32; 2], [right, top]: [i32; 2]) -> [Part; 2] {
    [12, 16].map(|z| Part::cuboid([left, bottom, z], [right, top, z + 1]).finished(Finish::Handle))
}

pub(super) fn torch(is_on_wall: bool) -> Parts {
    let (y, z) = if is_on_wall { (3, 12) } else { (0, 7) };
    let torch = [
        Part::cuboid([7, y, z], [9, y + 8, z + 2]),
        Part::cuboid([6, y + 8, z - 1], [10, y + 11, z + 3]).finished(Finish::Flame),
        Part::cuboid([7, y + 11, z], [9, y + 13, z + 2]).finished(Finish::Flame),
    ];
    let bracket = [Part::cuboid([7, 5, 14], [9, 7, 15]), Part::cuboid([6, 3, 15], [10, 9, 16])];
    let bracket = bracket.into_iter().filter(|_| is_on_wall).map(|part| part.finished(Finish::Iron));
    torch.into_iter().chain(bracket).collect()
}

/// A flame in a cage of four posts, with its base at a height. It has a knob on top, or else a rod to hang by.
pub(super) fn lantern(base: i32, hangs: bool) -> Parts {
    let layer = |inset: i32, bottom: i32, top: i32| {
        Part::cuboid([inset, base + bottom, inset], [16 - inset, base + top, 16 - inset])
    };
    let posts = [(5, 5), (5, 10), (10, 5), (10, 10)]
        .map(|(x, z)| Part::cuboid([x, base + 1, z], [x + 1, base + 6, z + 1]));
    let cage =
        [layer(5, 0, 1), layer(5, 6, 7), layer(6, 7, 8), layer(7, 8, if hangs { 16 - base } else { 9 })];
    cage.into_iter().chain(posts).chain([layer(6, 1, 6).finished(Finish::Flame)]).collect()
}
