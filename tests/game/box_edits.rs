//! The edits that rework what a box already holds: `walls`, `move`, `stack` and `replace-material`.

use proptest::prelude::*;
use serde_json::json;
use squishbox::glam::IVec3;
use squishbox::{Block, BlockBox, BlockPos};

use crate::rig::{Rig, play, seeded};

/// A small build with no symmetry, across the borders of chunks, with air in its box.
const BUILD: &str =
    "scene void; tp 0 400 0; line -2 -1 -1 1 1 1 gold; set 1 -1 -1 brick shape=stairs facing=east;
    set -2 1 0 wool colour=#f00; set -2 -1 1 dirt; set -2 0 1 poppy";
const BOX: &str = "-2 -1 -1 1 1 1";
const SIZE: IVec3 = IVec3::new(4, 3, 3);
const LOWEST: IVec3 = IVec3::new(-2, -1, -1);

impl Rig {
    fn blocks_near_origin(&self) -> Vec<Block> {
        let region = BlockBox::new(BlockPos::new(-20, -16, -16), BlockPos::new(20, 16, 16));
        region.iter().map(|pos| self.0.world().block(pos)).collect()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_move_is_a_cut_and_a_paste_in_one_step(by in [-5..6, -4..5, -4..5]) {
        let [x, y, z] = by;
        let setup = format!("{BUILD}; fill 2 -3 -3 4 3 3 stone");
        let mut moved = play(&format!("{setup}; move {BOX} {x} {y} {z}"));
        let pasted = play(&format!("{setup}; copy {BOX}; fill {BOX} air; paste {}", BlockPos(LOWEST + IVec3::from(by))));
        prop_assert!(moved.blocks_near_origin() == pasted.blocks_near_origin());
        prop_assert!(moved.0.clipboard().is_none());
        if by != [0; 3] {
            moved.run("undo");
            prop_assert_eq!(moved.0.state_hash(), play(&setup).0.state_hash());
        }
    }
}

#[test]
fn a_stack_is_a_row_of_pastes_in_one_step() {
    let ways = ["east", "up", "south", "west", "down", "north"];
    for (way, step) in ways.into_iter().zip(IVec3::AXES.into_iter().chain(IVec3::AXES.map(|axis| -axis))) {
        let pastes =
            [1, 2, 3].map(|place| format!("paste {};", BlockPos(LOWEST + step * SIZE * place))).concat();
        let mut stacked = play(&format!("{BUILD}; stack {BOX} 3 {way}"));
        let pasted = play(&format!("{BUILD}; copy {BOX}; {pastes}"));
        assert!(stacked.blocks_near_origin() == pasted.blocks_near_origin(), "{way}");
        stacked.run("undo");
        assert_eq!(stacked.0.state_hash(), play(BUILD).0.state_hash(), "{way}");
    }
}

#[test]
fn a_move_across_the_world_touches_only_its_two_ends() {
    let mut rig = play(
        "fill -999999 5 -999999 -999998 5 -999999 gold; move -999999 5 -999999 -999998 5 -999999 1999998 1 1999998",
    );
    assert_eq!(
        [rig.block(-999_999, 5, -999_999), rig.block(1_000_000, 6, 999_999)],
        [Block::AIR, Block::GOLD]
    );
    rig.run("undo");
    assert_eq!(rig.block(-999_999, 5, -999_999), Block::GOLD);
}

#[test]
fn walls_have_no_floor_or_roof_and_leave_the_inside_alone() {
    let mut rig = play("set 12 1 12 gold; walls 10 0 10 14 2 15 brick");
    assert_eq!(rig.show("region 0 0 0 30 9 30")["count"], 3 * (5 * 6 - 3 * 4) + 1);
    assert_eq!([0, 1, 2].map(|y| rig.block(12, y, 12)), [Block::AIR, Block::GOLD, Block::AIR]);
    assert_eq!(play("walls 5 0 5 5 1 8 brick").show("region 0 0 0 9 9 9")["count"], 8);
}

#[test]
fn replacing_a_material_keeps_shapes_and_facings_and_spares_other_colours() {
    let row = "set 5 0 0 planks; set 6 0 0 planks shape=stairs facing=west half=top; set 7 0 0 wool colour=#f00 shape=slab;
        set 8 0 0 wool shape=slab";
    let mut rig = play(&format!("{row}; replace-material 5 0 0 8 0 0 planks paint colour=#00f"));
    assert_eq!(rig.block(5, 0, 0), Block::paint([0, 0, 255]));
    let stairs =
        json!({"block": "paint", "colour": "#0000ff", "shape": "stairs", "facing": "west", "half": "top"});
    assert_eq!(rig.show("block 6 0 0"), stairs);
    rig.run("replace-material 5 0 0 8 0 0 wool colour=#f00 stone");
    assert_eq!(rig.show("block 7 0 0"), json!({"block": "stone", "shape": "slab", "half": "bottom"}));
    assert_eq!(rig.show("block 8 0 0")["block"], "wool");

    let mut rig = play(&format!("{row}; replace-material 5 0 0 8 0 0 planks air"));
    assert_eq!(rig.show("region 5 0 0 8 0 0")["count"], 2);
    let mut rig = play(&format!("{row}; replace 5 0 0 8 0 0 planks air"));
    assert_eq!(rig.show("region 5 0 0 8 0 0")["count"], 3, "a plain replace matches the settings too");
}

#[test]
fn an_edit_past_a_limit_or_with_a_bad_word_is_refused_by_name() {
    let mut rig = play("set 0 0 -3 gold");
    let before = rig.0.state_hash();
    for (command, problem) in [
        ("move 0 0 -3 0 0 -3 0 512 0", "block 0 512 -3 is outside the world"),
        ("move 0 0 -3 0 0 -3 0.5 0 0", "DX must be a whole number"),
        ("move 0 0 -3 0 0 -3 0 0 1e30", "DZ must be a whole number"),
        ("move 0 0 0 4096 0 4096 1 0 0", "the limit for one edit is 16777216"),
        ("stack 0 0 -3 0 0 -3 257 down", "block 0 -257 -3 is outside the world"),
        ("stack 0 0 0 999999 0 0 2000000 east", "outside the world"),
        ("stack 0 0 0 255 0 255 257 up", "that is 16842752 blocks"),
        ("stack 0 0 -3 0 0 -3 0 up", "COUNT must be a whole number from 1"),
        ("stack 0 0 -3 0 0 -3 2 upp", "did you mean 'up'?"),
        ("walls 0 0 0 4096 0 4096 gold", "the limit for one edit"),
        ("replace-material 0 0 0 4096 0 4096 gold iron", "the limit for one edit"),
    ] {
        let refusal = rig.refusal(command);
        assert!(refusal.contains(problem), "{command}: {refusal}");
    }
    assert_eq!(rig.0.state_hash(), before);
}

#[test]
fn a_floor_that_is_raised_lifts_the_player_and_a_moved_dispenser_works_where_it_is() {
    let mut rig = play("set 3 3 3 dispenser every=0.25; move -9 -1 -9 9 5 9 0 1 0; wait 0.4");
    assert_eq!(rig.position().y, 1.0);
    rig.run("clear; move 3 4 3 3 4 3 4 0 0; wait 0.4");
    assert!(!rig.toys().is_empty() && rig.toys().iter().all(|toy| toy.position().x > 7.0));
}
