//! The playground's cottage, which has something of every shape. It stands east of the pond, and its door faces west.

use super::fill;
use crate::game::Command;
use crate::world::Block;

/// Two opposite corners, and the block that fills the box between them.
type Course = ([i32; 3], [i32; 3], &'static str);

/// The cottage is symmetrical about this z, apart from its furniture and its chimney.
const MIDDLE: i32 = 16;
const PLASTER: &str = "paint colour=#fed";

#[rustfmt::skip]
const SHELL: &[Course] = &[
    // The site is levelled, since the clearing ends about here.
    ([15, 0, 10], [26, 12, 16], "air"),
    ([15, -3, 10], [26, -2, 16], "dirt"),
    ([15, -1, 10], [26, -1, 16], "grass"),
    ([18, -1, 12], [24, 0, 16], "cobblestone"),
    ([18, 1, 12], [24, 2, 16], PLASTER),
    ([18, 3, 12], [24, 3, 12], "dark-wood axis=x"),
    ([18, 3, 13], [18, 3, 16], "dark-wood axis=z"),
    ([24, 3, 13], [24, 3, 16], "dark-wood axis=z"),
    ([18, 0, 12], [18, 2, 12], "dark-wood"),
    ([24, 0, 12], [24, 2, 12], "dark-wood"),
    ([19, 0, 13], [23, 2, 16], "air"),
    ([19, -1, 13], [23, -1, 16], "planks"),
    ([17, 7, 16], [25, 7, 16], "dark-wood axis=x"),
    ([17, 8, 16], [25, 8, 16], "dark-planks shape=slab"),
];

#[rustfmt::skip]
const OPENINGS: &[Course] = &[
    ([18, 0, 16], [18, 0, 16], "red-planks shape=door facing=east"),
    ([18, 1, 16], [18, 1, 16], "red-planks shape=door facing=east half=top"),
    ([17, 2, 16], [17, 2, 16], "roof-tiles shape=slope facing=west part=low"),
    ([18, 1, 14], [18, 2, 14], "glass shape=pane"),
    ([17, 1, 13], [17, 2, 13], "paint colour=#476 shape=trapdoor facing=west state=open"),
    ([17, 1, 15], [17, 2, 15], "paint colour=#476 shape=trapdoor facing=west state=open"),
    ([20, 1, 12], [22, 2, 12], "glass shape=pane"),
    ([20, 0, 11], [22, 0, 11], "stone-bricks shape=stairs facing=north half=top"),
    ([18, 4, 15], [18, 4, 15], "glass colour=#48f shape=pane"),
    ([18, 4, 16], [18, 4, 16], "glass colour=#fc3 shape=pane"),
    ([18, 5, 16], [18, 5, 16], "glass colour=#e33 shape=pane"),
    ([17, 6, 16], [17, 6, 16], "lantern half=top"),
];

#[rustfmt::skip]
const GARDEN: &[Course] = &[
    ([14, -1, 16], [17, -1, 16], "gravel"),
    ([15, 0, 12], [17, 0, 12], "planks shape=fence"),
    ([15, 0, 13], [15, 0, 14], "planks shape=fence"),
    ([15, 0, 15], [15, 0, 15], "cobblestone shape=wall"),
    ([15, 1, 15], [15, 1, 15], "lantern"),
    ([15, 0, 16], [15, 0, 16], "planks shape=gate facing=east"),
    ([17, 0, 13], [17, 0, 13], "poppy"),
    ([17, 0, 14], [17, 0, 14], "cornflower"),
    ([16, 0, 14], [16, 0, 14], "daisy"),
];

#[rustfmt::skip]
const FURNITURE: &[Course] = &[
    ([24, 0, 15], [25, 2, 17], "brick"),
    ([25, 3, 16], [25, 9, 16], "brick"),
    ([25, 3, 15], [25, 3, 15], "brick shape=stairs facing=north"),
    ([25, 3, 17], [25, 3, 17], "brick shape=stairs facing=south"),
    ([25, 10, 16], [25, 10, 16], "brick shape=wall"),
    ([24, -1, 16], [24, -1, 16], "embers"),
    ([24, 0, 16], [24, 0, 16], "iron shape=fence"),
    ([24, 1, 16], [24, 1, 16], "brick shape=stairs facing=west half=top"),
    ([23, 1, 15], [23, 1, 15], "torch facing=west"),
    ([23, 1, 17], [23, 1, 17], "torch facing=west"),
    ([20, 0, 15], [22, 0, 17], "wool colour=#b33 shape=carpet"),
    ([21, 0, 16], [21, 0, 16], "wool colour=#ec6 shape=carpet"),
    ([23, 0, 13], [23, 2, 13], "bookshelf"),
    ([21, 0, 13], [21, 0, 13], "dark-planks shape=fence"),
    ([21, 1, 13], [21, 1, 13], "wool shape=carpet"),
    ([20, 0, 13], [20, 0, 13], "birch-planks shape=stairs facing=east"),
    ([22, 0, 13], [22, 0, 13], "birch-planks shape=stairs facing=west"),
    // A ladder leads to a loft, which has a bed.
    ([21, 3, 13], [23, 3, 19], "planks shape=slab half=top"),
    ([21, 4, 14], [21, 4, 17], "dark-planks shape=fence"),
    ([21, 0, 18], [21, 3, 18], "dark-wood"),
    ([20, 0, 18], [20, 3, 18], "ladder facing=west"),
    ([21, 5, 16], [21, 5, 16], "lantern"),
    ([23, 4, 15], [23, 4, 15], "wool shape=slab"),
    ([23, 4, 16], [23, 4, 16], "wool colour=#47c shape=slab"),
];

pub fn furnishings() -> impl Iterator<Item = Command> {
    let mirrored = |(a, b, block): ([i32; 3], [i32; 3], Block)| {
        let across = |[x, y, z]: [i32; 3]| [x, y, 2 * MIDDLE - z];
        [fill(across(a), across(b), block.transformed(|way| way.with_z(-way.z))), fill(a, b, block)]
    };
    let built = |(a, b, text): Course| (a, b, Block::try_from(text.to_owned()).expect("that is a block"));
    let northern = SHELL.iter().copied().chain(roof()).chain(OPENINGS.iter().chain(GARDEN).copied());
    let furniture = FURNITURE.iter().copied().map(built).map(|(a, b, block)| fill(a, b, block));
    northern.map(built).flat_map(mirrored).chain(furniture)
}

/// The northern side of the roof, with its gables, and a trim of stairs along each verge.
fn roof() -> impl Iterator<Item = Course> {
    (0..5).flat_map(|step| {
        let (y, z) = (3 + step, 11 + step);
        let tiles = ([18, y, z], [24, y, z], "roof-tiles shape=slope facing=north");
        let ends = [(17, 18), (25, 24)].into_iter().flat_map(move |(verge, gable)| {
            let trim = ([verge, y, z], [verge, y, z], "dark-planks shape=stairs facing=north");
            let under =
                ([verge, y, z + 1], [verge, y, z + 1], "dark-planks shape=stairs facing=south half=top");
            let wall = ([gable, y, z + 1], [gable, y, MIDDLE], PLASTER);
            [Some(trim), (step < 4).then_some(under), (1..4).contains(&step).then_some(wall)]
        });
        ends.flatten().chain([tiles])
    })
}
