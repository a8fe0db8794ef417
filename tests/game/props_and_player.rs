//! The player on props, in them, and against them.

use squishbox::glam::{DVec3, Vec3Swizzles};

use crate::rig::{assert_near, play};

/// A raft of 9 × 9 blocks of ice under the player, on a rink.
const RAFT: &str =
    "fill -60 -1 -60 60 -1 60 ice; fill -4 0 -4 4 0 4 ice; tp 2.5 1 0.5; loosen -4 0 -4 4 0 4; wait 0.5;";

#[test]
fn the_player_keeps_standing_on_what_is_loosened_under_them() {
    for pause in ["off", "on"] {
        let mut rig =
            play(&format!("pause {pause}; fill -2 0 -2 2 1 2 planks; tp 0.5 2 0.5; loosen -2 0 -2 2 1 2"));
        assert!(
            rig.trace(2.0, |rig| rig.on_ground() && (rig.position().y - 2.0).abs() < 0.01)
                .iter()
                .all(|&stands| stands)
        );
        rig.run("tap jump; wait 0.2");
        assert!(rig.position().y > 2.7);
    }
}

#[test]
fn the_player_rides_a_prop_that_moves_and_lands_on_it_after_a_jump() {
    let mut rig = play(&format!("{RAFT} push 1 0 0 -5; wait 0.5"));
    let offset = |rig: &crate::rig::Rig| (rig.position() - rig.toy(0).position()).xz();
    let before = offset(&rig);
    rig.run("wait 2; tap jump; wait 2");
    assert!(
        rig.position().z < -20.0 && offset(&rig).distance(before) < 0.1,
        "{before} became {}",
        offset(&rig)
    );
    assert_near(rig.toy(0).velocity().z, -5.0, 0.1);
}

#[test]
fn the_player_goes_round_with_a_prop_that_turns() {
    let mut rig = play(&format!("{RAFT} push 1 0 0 0 0 1 0; wait 0.3"));
    let spot = |rig: &crate::rig::Rig| {
        rig.prop(0).rotation.inverse() * (rig.position() - rig.toy(0).position()).as_vec3()
    };
    let before = spot(&rig);
    rig.run("wait 3");
    assert!(rig.position().x < 0.0 && spot(&rig).distance(before) < 0.05, "{before} became {}", spot(&rig));
}

#[test]
fn walking_on_a_light_prop_does_not_drag_it_along() {
    let mut rig = play(&format!("{RAFT} look 270 0; hold forward; wait 1; release forward; wait 1"));
    assert!(rig.position().x < -1.0 && rig.toy(0).velocity().length() < 0.01);
    rig.run("hold sneak forward; wait 6");
    assert_near(rig.position().y, 1.0, 0.01);
    assert!(rig.position().x < -4.0);
}

#[test]
fn stairs_slopes_and_doorways_of_a_prop_are_walked_as_those_of_blocks_are() {
    for way_up in ["stone shape=stairs facing=south", "ramp facing=south"] {
        let steps: String =
            (0..3).map(|step| format!("fill -1 {} {} 1 {0} {1} {way_up};", step + 1, -3 - step)).collect();
        let house = format!("fill -2 0 -12 2 0 2 stone; fill -1 1 -12 1 3 -6 stone; fill -1 1 -5 1 2 -5 stone; set 0 1 -4 stone; {steps}
            fill 1 4 -12 1 6 -6 stone; fill -1 4 -8 1 6 -8 stone; fill 0 4 -8 0 5 -8 air; fill -1 4 -12 1 6 -12 stone; tp 0.5 1 0.5;");
        let ends = ["", "loosen -2 0 -12 2 6 2;"].map(|loosen| {
            let mut rig = play(&format!("{house} {loosen} wait 0.5; look 0 0; hold forward"));
            let airborne = rig.trace(2.0, |rig| !rig.on_ground()).into_iter().filter(|&is| is).count();
            let half_way = rig.position();
            rig.run("wait 2; look 180 0");
            let top = rig.position();
            let airborne =
                airborne + rig.trace(2.6, |rig| !rig.on_ground()).into_iter().filter(|&is| is).count();
            assert!(airborne <= 4, "{way_up}: {loosen} {airborne} ticks in the air");
            [half_way, top, rig.position()]
        });
        assert_near(ends[1][1].y, 4.0, 0.01);
        assert!((0..3).all(|nth| ends[0][nth].distance(ends[1][nth]) < 0.3), "{way_up}: {ends:?}");
    }
}

#[test]
fn the_player_shoves_a_crate_and_not_a_boulder() {
    for (block, size, moves) in [("crate", 0, true), ("stone", 3, false)] {
        let region = format!("0 0 -2 {size} {size} {}", -2 - size);
        let mut rig = play(&format!("fill {region} {block}; loosen {region}; look 0 0"));
        let start = rig.toy(0).position();
        rig.run("hold forward; wait 2");
        assert_eq!(rig.toy(0).position().distance(start) > 0.05, moves);
        assert!(rig.position().z > rig.prop(0).bounds.max.z + 0.25 && rig.position().y < 0.01);
    }
}

#[test]
fn no_prop_pushes_the_player_into_blocks() {
    for velocity in [DVec3::new(-30.0, 0.0, 0.0), DVec3::new(0.0, -40.0, 0.0), DVec3::new(-8.0, -8.0, 1.0)] {
        let DVec3 { x, y, z } = DVec3::new(2.1, 2.1, 0.5) - velocity / 4.0;
        let mut rig =
            play("breaking off; fill -1 0 -9 -1 9 9 stone; fill 30 0 0 33 3 3 iron; copy 30 0 0 33 3 3");
        rig.run(&format!("prop {x} {y} {z} {} {} {}", velocity.x, velocity.y, velocity.z));
        assert!(!rig.trace(3.0, |rig| rig.player_is_in_a_block()).contains(&true));
        assert!(rig.position().x > 0.0 && rig.position().y >= 0.0);
    }
}

#[test]
fn a_door_of_a_prop_opens() {
    let door = "set 0 0 -2 planks shape=door; set 0 1 -2 planks shape=door half=top";
    let mut rig = play(&format!(
        "fill -2 0 -3 2 3 -2 stone; fill 0 0 -3 0 1 -2 air; {door}; loosen -2 0 -3 2 3 -2; look 0 0; hold forward; wait 2"
    ));
    assert!(rig.position().z > -2.0);
    rig.run("tap place; wait 2");
    assert!(rig.position().z < -5.0);
}

#[test]
fn pushing_on_a_wall_moves_neither_the_prop_underfoot_nor_a_heavy_one() {
    for movement in ["standard", "classic"] {
        for build in [
            "fill -1 0 -1 1 0 1 planks; fill -1 1 -1 1 2 -1 planks shape=pane; tp 0.5 1 0.9",
            "fill -3 0 -9 3 4 -3 stone",
        ] {
            let mut rig = play(&format!("movement {movement}; {build}; loosen -3 0 -9 3 4 3; wait 1"));
            let start = rig.toy(0).position();
            rig.run("hold forward; wait 4");
            assert!(
                rig.toy(0).position().distance(start) < 0.05 && rig.position().z > -2.0,
                "{movement}: {build}"
            );
        }
    }
}

#[test]
fn a_player_who_is_inside_a_prop_is_moved_out() {
    for way_in in [
        "fill -3 3 -3 3 6 3 stone; loosen -3 3 -3 3 6 3",
        "fill 5 0 5 14 2 14 stone; loosen 5 0 5 14 2 14; tp 10 0 10",
    ] {
        let rig = play(&format!("{way_in}; wait 4"));
        let mut inside = rig.prop(0).bounds;
        (inside.min, inside.max) = (inside.min + 0.03, inside.max - 0.03);
        assert!(!inside.overlaps(rig.0.player().bounds()) && rig.on_ground(), "{way_in}: {}", rig.position());
    }
}

#[test]
fn a_prop_in_hand_does_not_push_its_holder() {
    let rig = play("fill -5 0 -16 5 8 -6 stone; loosen -5 0 -16 5 8 -6; grab 1; reach 1; wait 5");
    assert_eq!(rig.position(), DVec3::new(0.5, 0.0, 0.5));
}
