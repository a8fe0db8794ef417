//! What flowing water does to toys and to the player.

use squishbox::Event;

use crate::flowing::{EVERYWHERE, flooded};
use crate::rig::{Rig, assert_near, play};

/// A river that is 5 m wide and a little over 2 m deep, and runs east from x = 0 to 40 at about a metre a second.
fn river() -> Rig {
    flooded(
        "walls -1 0 -1 40 4 5 stone; fill 0 0 0 39 1 4 water; fill -1 0 0 -1 1 4 spout facing=east;
         fill 40 2 0 40 4 4 air; fill 41 1 -1 43 1 5 drain; wait 60",
    )
}

#[test]
fn a_current_is_as_fast_as_its_flow_says() {
    let mut rig = river();
    // A river has small waves, so the current is taken over five seconds.
    let currents = rig.trace(5.0, |rig| rig.0.world().wetness(squishbox::BlockPos::new(20, 1, 2)).current);
    let mean = currents.iter().sum::<squishbox::glam::Vec3>() / currents.len() as f32;
    assert_near(mean.x, 10.0 / (5.0 * rig.depth(20, 2)), 0.07);
    assert_near(mean.y.abs() + mean.z.abs(), 0.0, 0.01);
}

#[test]
fn a_river_carries_every_kind_of_toy() {
    let raft = "fill 4 9 1 6 9 3 planks; copy 4 9 1 6 9 3; undo; prop 5 2.5 2.5";
    for toy in [
        "fruit cherry 5 2.5 2.5",
        "fruit melon 5 2.5 2.5",
        "jelly 5 2.5 2.5",
        "plush 5 2.5 2.5",
        raft,
        &format!("{raft} squish=0.4"),
    ] {
        let mut rig = river();
        rig.run(&format!("{toy}; wait 10"));
        assert!((11.0..16.0).contains(&rig.toy(0).position().x), "{toy}: {}", rig.toy(0).position());
    }
}

#[test]
fn a_river_carries_a_swimmer_and_a_ball_and_not_a_flier() {
    for (script, least, most) in
        [("hold jump", 11.0, 16.0), ("", 11.0, 16.0), ("become ball", 11.0, 16.0), ("fly on", 5.0, 5.0)]
    {
        let mut rig = river();
        rig.run(&format!("tp 5 1 2.5; {script}; wait 10"));
        assert!((least..=most).contains(&rig.position().x), "{script}: {}", rig.position());
    }
}

#[test]
fn a_raft_takes_its_rider_along() {
    let mut rig = river();
    rig.run("fill 3 2 1 8 2 3 planks; loosen 3 2 1 8 2 3; tp 6 3.1 2.5; wait 10");
    assert!(rig.position().x > 10.0 && !rig.0.player().is_swimming(), "{}", rig.position());
    assert_near(rig.position().x, rig.toy(0).position().x, 1.0);
}

#[test]
fn a_river_turns_a_paddle_wheel_and_still_water_does_not() {
    let wheel = "fill 17 4 1 23 4 3 planks; fill 20 1 1 20 7 3 planks; loosen 17 1 1 23 7 3; join hinge 1 world 20.5 4.5 2.5 axis=z";
    let turn = |mut rig: Rig| {
        rig.run(&format!("{wheel}; wait 10"));
        rig.trace(20.0, |rig| f64::from(rig.toy(0).spin().unwrap().z) / 60.0).into_iter().sum::<f64>()
    };
    let driven = turn(river());
    assert!(driven > 3.0, "{driven}");
    assert_near(turn(flooded("walls -1 0 -1 40 4 5 stone; fill 0 0 0 39 1 4 water")), 0.0, 0.8);
}

#[test]
fn a_flood_wakes_toys_and_they_sleep_again_when_it_is_over() {
    let mut rig =
        flooded("walls -1 0 -1 20 8 6 stone; fruit apple 12 0.5 3; prop 15 0.5 3 model=loose-crate; wait 4");
    assert!(rig.toys().iter().all(|toy| toy.is_asleep()));
    rig.run("fill 0 0 0 4 7 5 water; wait 3");
    assert!(rig.toy(0).position().x > 14.0, "{}", rig.toy(0).position());
    rig.settle_within(30, EVERYWHERE);
    rig.run("wait 15");
    assert!(rig.toys().iter().all(|toy| toy.is_asleep() && toy.position().y > 1.5));
}

#[test]
fn a_float_rises_and_sinks_with_the_level_however_slowly() {
    let mut rig =
        flooded("walls -1 0 -1 20 8 20 stone; fill 0 0 0 19 1 19 water; fruit apple 15 2 15; wait 10");
    let start = rig.toy(0).position().y;
    rig.run("set 0 -1 0 drain; wait 40");
    assert_near(rig.toy(0).position().y, start - 0.1, 0.02);
}

#[test]
fn the_player_wades_by_the_true_depth_and_does_not_swim_up_a_trickle() {
    for (extra, swims) in [(0, false), (7, true)] {
        let mut rig = flooded(&format!(
            "walls -1 0 -1 8 8 8 stone; fill 0 0 0 7 0 7 water; fill 0 1 0 {extra} 1 0 water"
        ));
        rig.run("wait 8; tp 4 0 4");
        assert_eq!(rig.0.player().is_swimming(), swims, "in {} m", rig.depth(4, 4));
    }
    let mut rig = flooded("set 0 9 0 spout; wait 2; tp 0.5 0 0.5; hold jump");
    assert!(rig.peak(3.0, |rig| rig.position().y) < 1.5);
}

#[test]
fn a_splash_is_at_the_surface_of_flowed_water() {
    let mut rig = flooded("walls -1 0 -1 4 8 4 stone; fill 0 0 0 3 2 1 water; wait 15; fruit apple 2 6 2");
    let is_splash =
        |event: &Event| if let Event::Splashed(splash) = event { Some(splash.position.y) } else { None };
    let heights: Vec<f64> =
        (0..90).filter_map(|_| rig.0.step(&Default::default()).iter().find_map(is_splash)).collect();
    assert_eq!(heights.len(), 1);
    assert_near(heights[0], 1.5, 0.01);
}

#[test]
fn the_dam_turns_its_wheel_and_its_gates_wash_the_fruit_away() {
    let mut rig = play("scene dam; merging off; wait 40");
    assert!(rig.toy(0).spin().unwrap().x.abs() > 0.1, "{:?}", rig.toy(0).spin());
    let downhill = |rig: &Rig| {
        rig.0.toys().filter(|toy| toy.toy().kind() == "fruit").map(|toy| toy.position().z).sum::<f64>()
            / rig.counts()[0] as f64
    };
    let before = downhill(&rig);
    rig.run("channel blue on; wait 10");
    assert!(downhill(&rig) > before + 5.0, "{before} to {}", downhill(&rig));
}
