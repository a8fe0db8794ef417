use squishbox::{Block, Slot};

use crate::rig::{TICK, play};

#[test]
fn a_block_goes_against_the_face_in_view_and_comes_off_again() {
    let mut rig = play("set 0 1 -4 stone; select brick; tap place; wait 0.1");
    assert_eq!(rig.block(0, 1, -3), Block::BRICK);
    rig.run("tap remove; wait 0.1");
    assert_eq!((rig.block(0, 1, -3), rig.block(0, 1, -4)), (Block::AIR, Block::STONE));
}

#[test]
fn the_player_reaches_six_metres() {
    for (z, left) in [(0.99, Block::AIR), (1.01, Block::STONE)] {
        assert_eq!(
            play(&format!("set 0 1 -6 stone; tp 0.5 0 {z}; tap remove; wait 0.1")).block(0, 1, -6),
            left
        );
    }
}

#[test]
fn held_place_repeats_every_fifth_of_a_second_and_remove_every_quarter() {
    for (script, period) in
        [("set 0 1 -6 stone; hold place", 12), ("fill 0 1 -6 0 1 -1 stone; hold remove", 15)]
    {
        let mut rig = play(script);
        let row = |rig: &crate::rig::Rig| (-6..0).filter(|&z| rig.block(0, 1, z) != Block::AIR).count();
        let counts = [vec![row(&rig)], rig.trace(46.0 * TICK, row)].concat();
        let changes: Vec<usize> = (0..46).filter(|&tick| counts[tick] != counts[tick + 1]).collect();
        assert_eq!(changes, [0, period, 2 * period, 3 * period]);
    }
}

#[test]
fn holding_an_action_twice_does_nothing_more() {
    let mut rig = play(
        "fill 0 1 -6 0 1 -1 stone; hold remove; wait 0.05; hold remove; wait 0.05; release remove; release remove; wait 1",
    );
    assert_eq!(rig.show("region 0 1 -6 0 1 -1")["count"], 5);
}

#[test]
fn a_block_is_refused_inside_the_player_but_fits_under_the_top_of_a_jump() {
    assert_eq!(play("look 0 -90; hold place; wait 1").block(0, 0, 0), Block::AIR);
    assert_eq!(play("look 0 -90; tap jump; wait 0.28; tap place; wait 1").position().y, 1.0);
    assert!(play("look 0 -90; hold jump place; wait 3").position().y >= 5.0);
}

#[test]
fn a_block_is_refused_inside_a_toy_but_fits_beside_one() {
    for toy in ["fruit 3", "jelly", "plush"] {
        let aim = "wait 2; look 0 -28.4; tap place; wait 0.1";
        assert_eq!(play(&format!("{toy} 0.5 0.6 -2.5; {aim}")).block(0, 0, -3), Block::AIR, "{toy}");
        assert_eq!(play(&format!("{toy} 1.7 0.6 -2.5; {aim}")).block(0, 0, -3), Block::STONE, "{toy}");
    }
}

#[test]
fn picking_turns_to_the_slot_that_has_the_block_or_else_fills_the_chosen_one() {
    let held = |script: &str| {
        let rig = play(script);
        (rig.0.hotbar().chosen().number(), rig.0.hotbar().held().name())
    };
    assert_eq!(held("set 0 1 -2 brick; pick"), (4, "brick"));
    assert_eq!(held("set 0 1 -2 gold; slot 2; pick"), (2, "gold"));
    assert_eq!(held("pick"), (1, "stone"));
    assert_eq!(Slot::new(1).unwrap().shifted(-1), Slot::new(9).unwrap());
}

#[test]
fn a_toy_is_tossed_where_the_player_looks_and_never_through_a_wall() {
    for name in ["cherry", "watermelon", "jelly", "plush"] {
        let rig = play(&format!("select {name}; look 90 20; tap place; wait 0.5"));
        assert_eq!(rig.names(), [name]);
        assert!(rig.toy(0).position().x > 3.0 && (rig.toy(0).position().z - 0.5).abs() < 0.01);
        assert_eq!(rig.position().x, 0.5, "it does not start inside the player");

        let walled = play(&format!("fill 1 0 -9 1 9 9 stone; select {name}; look 90 0; tap place; wait 2"));
        assert!(walled.toy(0).position().x < 1.0, "{name}");
    }
}

#[test]
fn water_is_passed_through_and_built_into() {
    let mut rig = play("fill -2 0 -4 2 2 -2 water; tap place; wait 0.1");
    assert_eq!(rig.block(0, 1, -2), Block::STONE);
    rig.run("tp 1.5 0 0.5; hold forward; wait 2");
    assert!(rig.position().z < -5.0);
}

#[test]
fn a_plant_goes_with_its_block_in_any_edit_and_comes_back_with_undo() {
    // At 31 the block and the plant are in different chunks.
    for y in [-1, 5, 31] {
        let (at, patch) = (format!("0 {y} -3"), format!("-1 {y} -4 1 {y} -2"));
        for edit in [
            format!("set {at} air"),
            format!("fill {patch} air"),
            format!("fill -999 {y} -3 999 {y} -3 water"),
            format!("replace {patch} dirt air"),
            format!("line {patch} air"),
            format!("hollow {patch} air"),
            format!("sphere {at} 0 air"),
            format!("set 9 9 9 water; copy 9 9 9 9 9 9; paste {at}"),
        ] {
            let mut rig = play(&format!("set {at} dirt; set 0 {} -3 poppy; {edit}", y + 1));
            assert_eq!(rig.block(0, y + 1, -3), Block::AIR, "{edit}");
            rig.run("undo");
            assert_eq!([y, y + 1].map(|y| rig.block(0, y, -3)), [Block::DIRT, Block::POPPY], "{edit}");
        }
    }
}

#[test]
fn a_stack_of_plants_goes_whole_but_one_that_keeps_a_footing_or_never_had_one_stays() {
    let plants = |script: &str| play(script).show("region 0 0 -3 0 99 -3")["count"].clone();
    assert_eq!(plants("fill 0 0 -3 0 70 -3 reeds; set 0 -1 -3 air"), 0);
    assert_eq!(plants("fill 0 0 -3 0 70 -3 reeds; set 0 2 -3 air"), 2);
    assert_eq!(plants("set 0 0 -3 fern; fill -1 -1 -4 1 -1 -2 sand"), 1);
    assert_eq!(plants("set 0 5 -3 fern; fill -1 -1 -4 1 4 -2 air"), 1);
}
