//! The playground's cottage, which has something of every shape. Its door faces west.

use glam::IVec3;

use super::fill;
use crate::game::Command;
use crate::world::Block;

/// Two opposite corners, and the block that fills the box between them. They are measured from the foot of the door, and
/// the cottage is symmetrical about that z, apart from its furniture and its chimney.
type Piece = ([i32; 3], [i32; 3], &'static str);

const PLASTER: &str = "paint colour=#fed";

#[rustfmt::skip]
const SHELL: &[Piece] = &[
    ([0, -1, -4], [6, 0, 0], "cobblestone"),
    ([0, 1, -4], [6, 2, 0], PLASTER),
    ([0, 3, -4], [6, 3, -4], "dark-wood axis=x"),
    ([0, 3, -3], [0, 3, 0], "dark-wood axis=z"),
    ([6, 3, -3], [6, 3, 0], "dark-wood axis=z"),
    ([0, 0, -4], [0, 2, -4], "dark-wood"),
    ([6, 0, -4], [6, 2, -4], "dark-wood"),
    ([1, 0, -3], [5, 2, 0], "air"),
    ([1, -1, -3], [5, -1, 0], "planks"),
    ([-1, 7, 0], [7, 7, 0], "dark-wood axis=x"),
    ([-1, 8, 0], [7, 8, 0], "dark-planks shape=slab"),
];

#[rustfmt::skip]
const OPENINGS: &[Piece] = &[
    ([0, 0, 0], [0, 0, 0], "red-planks shape=door facing=east"),
    ([0, 1, 0], [0, 1, 0], "red-planks shape=door facing=east half=top"),
    ([-1, 2, 0], [-1, 2, 0], "roof-tiles shape=slope facing=west part=low"),
    ([0, 1, -2], [0, 2, -2], "glass shape=pane"),
    ([-1, 1, -3], [-1, 2, -3], "paint colour=#476 shape=trapdoor facing=west state=open"),
    ([-1, 1, -1], [-1, 2, -1], "paint colour=#476 shape=trapdoor facing=west state=open"),
    ([2, 1, -4], [4, 2, -4], "glass shape=pane"),
    ([2, 0, -5], [4, 0, -5], "stone-bricks shape=stairs facing=north half=top"),
    ([0, 4, -1], [0, 4, -1], "glass colour=#48f shape=pane"),
    ([0, 4, 0], [0, 4, 0], "glass colour=#fc3 shape=pane"),
    ([0, 5, 0], [0, 5, 0], "glass colour=#e33 shape=pane"),
    ([-1, 6, 0], [-1, 6, 0], "lantern half=top"),
];

#[rustfmt::skip]
const GARDEN: &[Piece] = &[
    ([-4, -1, 0], [-1, -1, 0], "gravel"),
    ([-3, 0, -4], [-1, 0, -4], "planks shape=fence"),
    ([-3, 0, -3], [-3, 0, -2], "planks shape=fence"),
    ([-3, 0, -1], [-3, 0, -1], "cobblestone shape=wall"),
    ([-3, 1, -1], [-3, 1, -1], "lantern"),
    ([-3, 0, 0], [-3, 0, 0], "planks shape=gate facing=east"),
    ([-1, 0, -3], [-1, 0, -3], "poppy"),
    ([-1, 0, -2], [-1, 0, -2], "cornflower"),
    ([-2, 0, -2], [-2, 0, -2], "daisy"),
];

#[rustfmt::skip]
const FURNITURE: &[Piece] = &[
    ([6, 0, -1], [7, 2, 1], "brick"),
    ([7, 3, 0], [7, 9, 0], "brick"),
    ([7, 3, -1], [7, 3, -1], "brick shape=stairs facing=north"),
    ([7, 3, 1], [7, 3, 1], "brick shape=stairs facing=south"),
    ([7, 10, 0], [7, 10, 0], "brick shape=wall"),
    ([6, -1, 0], [6, -1, 0], "embers"),
    ([6, 0, 0], [6, 0, 0], "iron shape=fence"),
    ([6, 1, 0], [6, 1, 0], "brick shape=stairs facing=west half=top"),
    ([5, 1, -1], [5, 1, -1], "torch facing=west"),
    ([5, 1, 1], [5, 1, 1], "torch facing=west"),
    ([2, 0, -1], [4, 0, 1], "wool colour=#b33 shape=carpet"),
    ([3, 0, 0], [3, 0, 0], "wool colour=#ec6 shape=carpet"),
    ([5, 0, -3], [5, 2, -3], "bookshelf"),
    ([3, 0, -3], [3, 0, -3], "dark-planks shape=fence"),
    ([3, 1, -3], [3, 1, -3], "wool shape=carpet"),
    ([2, 0, -3], [2, 0, -3], "birch-planks shape=stairs facing=east"),
    ([4, 0, -3], [4, 0, -3], "birch-planks shape=stairs facing=west"),
    // A ladder leads to a loft, which has a bed.
    ([3, 3, -3], [5, 3, 3], "planks shape=slab half=top"),
    ([3, 4, -2], [3, 4, 1], "dark-planks shape=fence"),
    ([3, 0, 2], [3, 3, 2], "dark-wood"),
    ([2, 0, 2], [2, 3, 2], "ladder facing=west"),
    ([3, 5, 0], [3, 5, 0], "lantern"),
    ([5, 4, -1], [5, 4, -1], "wool shape=slab"),
    ([5, 4, 0], [5, 4, 0], "wool colour=#47c shape=slab"),
];

pub fn furnishings(door: IVec3) -> impl Iterator<Item = Command> {
    let fill =
        move |a: [i32; 3], b: [i32; 3], block| fill(door + IVec3::from(a), door + IVec3::from(b), block);
    let mirrored = move |(a, b, block): ([i32; 3], [i32; 3], Block)| {
        let across = |[x, y, z]: [i32; 3]| [x, y, -z];
        [fill(across(a), across(b), block.transformed(|way| way.with_z(-way.z))), fill(a, b, block)]
    };
    let built = |(a, b, text): Piece| (a, b, Block::try_from(text.to_owned()).expect("that is a block"));
    let northern = SHELL.iter().copied().chain(roof()).chain(OPENINGS.iter().chain(GARDEN).copied());
    let furniture = FURNITURE.iter().copied().map(built).map(move |(a, b, block)| fill(a, b, block));
    northern.map(built).flat_map(mirrored).chain(furniture)
}

/// The northern side of the roof, with its gables, and a trim of stairs along each verge.
fn roof() -> impl Iterator<Item = Piece> {
    (0..5).flat_map(|step| {
        let (y, z) = (3 + step, step - 5);
        let tiles = ([0, y, z], [6, y, z], "roof-tiles shape=slope facing=north");
        let ends = [(-1, 0), (7, 6)].into_iter().flat_map(move |(verge, gable)| {
            let trim = ([verge, y, z], [verge, y, z], "dark-planks shape=stairs facing=north");
            let under =
                ([verge, y, z + 1], [verge, y, z + 1], "dark-planks shape=stairs facing=south half=top");
            let wall = ([gable, y, z + 1], [gable, y, 0], PLASTER);
            [Some(trim), (step < 4).then_some(under), (1..4).contains(&step).then_some(wall)]
        });
        ends.flatten().chain([tiles])
    })
}
