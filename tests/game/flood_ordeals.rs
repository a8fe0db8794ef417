//! Water among random blocks, with random edits and doors, keeps its volume exactly, comes to rest, and lies level.

use proptest::prelude::*;
use squishbox::{Block, BlockBox, BlockPos, Channel, Command, Wetness};

use crate::flowing::flooded;
use crate::rig::{Rig, ordeal_count, seeded};

/// The inside of a closed tank that straddles the corner of eight chunks.
const INSIDE: BlockBox = BlockBox::new(BlockPos::new(25, 27, 25), BlockPos::new(38, 37, 38));
/// Volumes are whole numbers of these parts of a block.
const PARTS: f64 = 61_440.0;

#[derive(Clone, Debug)]
enum Move {
    Fill(BlockBox, Block),
    Doors(bool),
    Undo,
    Redo,
}

fn region() -> impl Strategy<Value = BlockBox> {
    ([25..39, 27..38, 25..39], [0..7, 0..5, 0..7]).prop_map(|(corner, size)| {
        let corner = BlockPos(corner.into());
        BlockBox::new(corner, BlockPos((corner.0 + squishbox::glam::IVec3::from(size)).min(INSIDE.max().0)))
    })
}

fn block() -> impl Strategy<Value = Block> {
    let shaped = |shape: &str| Block::PLANKS.with("shape", shape).unwrap();
    let gate = shaped("door").with("channel", "red").unwrap();
    let blocks = [Block::WATER, Block::WATER, Block::WATER, Block::STONE, Block::STONE, Block::AIR];
    prop::sample::select([&blocks[..], &[shaped("fence"), shaped("slab"), gate]].concat())
}

fn any_move() -> impl Strategy<Value = Move> {
    prop_oneof![
        10 => (region(), block()).prop_map(|(region, block)| Move::Fill(region, block)),
        1 => any::<bool>().prop_map(Move::Doors),
        1 => Just(Move::Undo),
        1 => Just(Move::Redo),
    ]
}

fn parts_in(rig: &Rig, region: BlockBox) -> i64 {
    (rig.0.world().survey_water(region).volume * PARTS).round() as i64
}

/// Checks that no water hangs in the air, and that no surface stands above a wet neighbour's.
fn check_rest(rig: &Rig) -> Result<(), TestCaseError> {
    let world = rig.0.world();
    let is_plain = |pos: BlockPos| matches!(world.block(pos), Block::AIR | Block::WATER);
    for pos in INSIDE.iter().filter(|&pos| world.block(pos) == Block::WATER) {
        let Wetness { depth, current, .. } = world.wetness(pos);
        prop_assert_eq!(current.length(), 0.0, "at {}", pos);
        let under = BlockPos(pos.0.with_y(pos.0.y - 1));
        prop_assert!(!is_plain(under) || world.wetness(under).depth == 1.0, "water hangs at {pos}");
        for next in
            [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[x, z]| BlockPos::new(pos.0.x + x, pos.0.y, pos.0.z + z))
        {
            let theirs = world.wetness(next).depth;
            let most = if theirs == 0.0 { 0.126 } else { 0.005 };
            prop_assert!(
                !is_plain(next) || depth - theirs <= most,
                "{depth} at {pos} and {theirs} at {next}"
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(ordeal_count(40)))]

    #[test]
    fn water_keeps_its_volume_and_comes_to_rest(moves in prop::collection::vec((any_move(), 0..40_u32), 10..50)) {
        let mut rig = flooded("hollow 24 26 24 39 38 39 stone");
        let (mut volume, mut undoable, mut redoable) = (0, 0, 0);
        for (step, ticks) in moves {
            match step {
                Move::Fill(region, block) => {
                    let outside = volume - parts_in(&rig, region);
                    if !rig.0.apply(Command::Fill(region, block)).unwrap().is_empty() {
                        (undoable, redoable) = (undoable + 1, 0);
                    }
                    volume = outside + parts_in(&rig, region);
                    if block == Block::WATER || block == Block::AIR {
                        let full = if block == Block::WATER { region.volume() as f64 * PARTS } else { 0.0 };
                        prop_assert_eq!(parts_in(&rig, region), full as i64);
                    }
                }
                Move::Doors(open) => _ = rig.0.apply(Command::Channel(Channel::Red, open)).unwrap(),
                Move::Undo if undoable > 0 => {
                    rig.run("undo; redo");
                    prop_assert_eq!(parts_in(&rig, INSIDE), volume, "a redo takes an undo back");
                    rig.run("undo");
                    (volume, undoable, redoable) = (parts_in(&rig, INSIDE), undoable - 1, redoable + 1);
                }
                Move::Redo if redoable > 0 => {
                    rig.run("redo");
                    (volume, undoable, redoable) = (parts_in(&rig, INSIDE), undoable + 1, redoable - 1);
                }
                Move::Undo | Move::Redo => {}
            }
            rig.trace(f64::from(ticks) / 60.0, |_| ());
            prop_assert_eq!(parts_in(&rig, INSIDE), volume);
        }
        let has_settled = (0..90).any(|_| {
            rig.run("wait 1");
            rig.0.world().survey_water(INSIDE).moving == 0
        });
        prop_assert!(has_settled, "{:?}", rig.0.world().survey_water(INSIDE));
        prop_assert_eq!(parts_in(&rig, INSIDE), volume);
        check_rest(&rig)?;
    }
}
