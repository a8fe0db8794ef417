//! Figures, the clipboard, paint, and undo.

use std::f64::consts::PI;

use proptest::prelude::*;
use serde_json::json;
use squishbox::{Block, BlockBox, BlockPos, Script};

use crate::rig::{Rig, assert_near, play, seeded};

fn count(rig: &mut Rig) -> u64 {
    rig.show("region -150 0 -150 150 300 150")["count"].as_u64().unwrap()
}

fn blocks(rig: &Rig, region: BlockBox) -> Vec<Block> {
    region.iter().map(|pos| rig.0.world().block(pos)).collect()
}

#[test]
fn there_are_forty_blocks_and_paint_in_4096_colours() {
    assert!(Block::all().filter(|&block| block != Block::AIR && block != Block::PAINT).count() >= 40);
    let digits = |index: u16| [8, 4, 0].map(|shift| (index >> shift & 15) as u8 * 17);
    assert!((0..4096).map(digits).all(|colour| Block::paint(colour).colour() == colour));
    let mut rig =
        play("set 5 0 5 PAINT color=#FE8805; select paint colour=08f; look 0 -50; tap place; wait 0.1");
    assert_eq!(rig.show("block 5 0 5"), json!({"block": "paint", "colour": "#ff8800"}));
    assert_eq!(rig.block(0, 0, -1).colour(), [0, 136, 255]);
}

#[test]
fn figures_have_the_blocks_that_geometry_says() {
    assert_eq!(
        count(&mut play("fill 10 1 10 14 1 14 gold; hollow 10 0 10 14 3 15 stone")),
        5 * 4 * 6 - 3 * 2 * 4
    );
    assert_eq!(count(&mut play("hollow 10 0 10 14 1 15 stone")), 5 * 2 * 6);
    assert_eq!([0, 1].map(|radius| count(&mut play(&format!("sphere 9 9 9 {radius} stone")))), [1, 19]);
    let mut ball = play("sphere -40 50 -7 30 glass");
    assert_near(count(&mut ball) as f64 / (4.0 / 3.0 * PI * 30.5_f64.powi(3)), 1.0, 0.005);
    assert_eq!(ball.show("region -99 0 -99 99 99 99")["min"], json!([-70, 20, -37]));

    let mut line = play("line 40 20 -10 -40 0 30 brick");
    assert_eq!(
        (count(&mut line), line.block(40, 20, -10), line.block(0, 10, 10), line.block(-40, 0, 30)),
        (81, Block::BRICK, Block::BRICK, Block::BRICK)
    );
}

#[test]
fn replace_changes_only_its_block_and_only_in_its_box() {
    let rig = play(
        "set 5 0 5 paint colour=f00; set 6 0 5 paint colour=0f0; set 7 0 5 gold; replace 5 -1 5 6 0 5 paint colour=f00 lamp; replace 5 -1 5 7 0 5 paint colour=0f0 sand; replace 5 -1 5 5 -1 5 grass air",
    );
    assert_eq!(
        [(5, 0), (6, 0), (7, 0), (5, -1), (6, -1)].map(|(x, y)| rig.block(x, y, 5)),
        [Block::LAMP, Block::SAND, Block::GOLD, Block::AIR, Block::GRASS]
    );
}

#[test]
fn a_copy_is_pasted_turned_and_mirrored_without_its_air() {
    // Gold at the north-west corner of a box that is 3 wide and 2 deep, and brick at the north-east.
    let mut rig = play(
        "set -33 0 -33 gold; set -31 0 -33 brick; copy -33 0 -33 -31 0 -32; set 11 0 10 sand; paste 10 0 10",
    );
    assert_eq!([10, 11, 12].map(|x| rig.block(x, 0, 10)), [Block::GOLD, Block::SAND, Block::BRICK]);
    rig.run("turn 90; paste 20 0 20");
    assert_eq!(
        [20, 22].map(|z| rig.block(21, 0, z)),
        [Block::GOLD, Block::BRICK],
        "north-west turns to north-east"
    );
    rig.run("turn -90; mirror x; mirror z; paste 30 0 30");
    assert_eq!([30, 32].map(|x| rig.block(x, 0, 31)), [Block::BRICK, Block::GOLD]);
}

#[test]
fn an_edit_that_is_refused_says_why_and_changes_nothing() {
    let mut rig = play("");
    let hash = rig.0.state_hash();
    for (script, problem) in [
        ("paste 0 0 0", "nothing has been copied"),
        ("copy 0 -3 0 0 -1 0\npaste 0 510 0", "outside the world"),
        ("copy 0 0 0 256 255 255", "16777216"),
        ("sphere 0 500 0 20 stone", "outside the world"),
        ("sphere 0 0 0 128 stone", "0 to 127"),
        ("turn 45", "multiple of 90"),
        ("set 0 0 0 paint colour=reddish", "#f80"),
        ("set 0 0 0 damaged", "unknown block"),
        ("save", "--world"),
    ] {
        let error =
            Script::parse("test", script).and_then(|script| script.run(&mut rig.0, Vec::new())).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
    assert_eq!(rig.0.state_hash(), hash);
}

#[test]
fn undo_takes_back_spawns_merges_hand_edits_and_fruit_boxes() {
    let mut rig = play(
        "look 0 -50; tap remove; wait 0.1; fruit 1 9 1 9; fruit 1 9 2 9; jelly 5 1 5 radius=1; wait 2; build fruit-box 20 1 20",
    );
    rig.run("undo; undo");
    assert_eq!((rig.names(), rig.0.fruit_boxes().count(), count(&mut rig)), (vec!["strawberry"], 0, 0));
    rig.run("undo; undo; undo; undo");
    assert_eq!((rig.names().len(), rig.block(0, -1, -1)), (0, Block::GRASS));
    rig.run("redo; redo; redo; redo; redo");
    assert_eq!(
        (rig.names(), rig.toy(0).toy().radius(), rig.0.fruit_boxes().count()),
        (vec!["jelly", "strawberry"], 1.0, 1)
    );

    rig.run("clear; undo");
    assert_eq!(rig.names(), ["jelly", "strawberry"], "they come back under their own ids");
    rig.run("fill 19 0 19 30 9 30 air; undo");
    assert_eq!(rig.0.fruit_boxes().count(), 1, "a box that was broken works again");
    rig.run("undo; set 3 3 3 stone; redo");
    assert_eq!(count(&mut rig), 1, "a new edit ends what could be redone");
    assert_eq!(play("scene stairs; undo").0.state_hash(), play("scene stairs").0.state_hash());
}

#[test]
fn blocks_that_come_back_move_the_player_and_toys_out() {
    let rig = play("fill -3 -5 -3 3 -1 3 air; fruit 5 2 -3 2; jelly -1 -3 -1; wait 2; sphere 0 -4 0 4 stone");
    assert!(!rig.player_is_in_a_block());
    assert!(
        rig.toys().iter().all(|toy| !rig.0.world().block(BlockPos::containing(toy.position())).is_solid())
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn undo_and_redo_retrace_any_edits_one_at_a_time(edits in prop::collection::vec((0..6, prop::array::uniform6(-9..9), 0..4_usize), 1..12)) {
        let region = BlockBox::new(BlockPos::new(-15, -15, -15), BlockPos::new(30, 30, 30));
        let mut rig = play("tp 90 0 90; copy 0 -2 0 3 0 5");
        let mut states = vec![(blocks(&rig, region), rig.0.state_hash())];
        for (tool, [x, y, z, x2, y2, z2], block) in edits {
            let (corners, block) = (format!("{x} {y} {z} {x2} {y2} {z2}"), ["air", "gold", "water", "paint colour=123"][block]);
            rig.run(&match tool {
                0 => format!("fill {corners} {block}"),
                1 => format!("hollow {corners} {block}"),
                2 => format!("line {corners} {block}"),
                3 => format!("replace {corners} dirt {block}"),
                4 => format!("sphere {x} {y} {z} 4 {block}"),
                _ => format!("turn; paste {x} {y} {z}"),
            });
            states.push((blocks(&rig, region), rig.0.state_hash()));
        }
        states.dedup();
        let back = states.iter().rev().skip(1).map(|state| ("undo", state));
        for (command, state) in back.chain(states.iter().skip(1).map(|state| ("redo", state))) {
            rig.run(command);
            prop_assert!(*state == (blocks(&rig, region), rig.0.state_hash()));
        }
    }
}
