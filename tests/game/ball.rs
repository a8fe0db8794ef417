use squishbox::Form;

use crate::rig::{Rig, assert_near, play};

/// A wall with a gap one block high under it, from z = −4 to −6.
const GAP: &str = "fill -30 1 -6 30 6 -5 stone;";

impl Rig {
    fn ball_height(&self) -> f64 {
        let bounds = self.0.ball().unwrap().skin().unwrap().bounds;
        bounds.max.y - bounds.min.y
    }
}

#[test]
fn the_player_turns_into_a_ball_and_back_on_the_spot() {
    let mut rig = play("become ball; become ball; wait 3; fruit 1 9 1 9; clear");
    assert!(rig.0.form() == Form::Ball && rig.on_ground() && rig.toys().is_empty());
    assert!(rig.position().distance([0.5, 0.0, 0.5].into()) < 0.1 && rig.velocity().length() < 0.05);
    rig.run("become walker; wait 0.5");
    assert!(rig.0.ball().is_none() && rig.on_ground() && rig.position().y == 0.0);
}

#[test]
fn the_ball_rolls_relative_to_the_camera_and_stops() {
    for (keys, way) in [("forward", [1.0, 0.0, 0.0]), ("left", [0.0, 0.0, -1.0])] {
        let mut rig = play(&format!("become ball; look 90 0; hold {keys}; wait 3"));
        assert_near(rig.velocity().dot(way.into()), 6.0, 0.4);
        rig.run(&format!("release {keys}; wait 4"));
        assert!(rig.velocity().length() < 0.2);
    }
}

#[test]
fn a_jump_squashes_the_ball_and_springs_it_well_over_a_block_once() {
    let mut rig = play("become ball; wait 2");
    let standing = rig.ball_height();
    rig.run("tap jump");
    assert!(-rig.peak(0.1, |rig| -rig.ball_height()) < 0.85 * standing);
    rig.run("wait 0.3; tap jump");
    assert_near(rig.peak(0.9, |rig| rig.position().y), 2.1, 0.25);
    assert!(-rig.peak(0.5, |rig| -rig.ball_height()) < 0.8 * standing, "it dents on landing");
}

#[test]
fn only_a_slack_ball_oozes_through_a_low_gap() {
    let mut rig = play(&format!("{GAP} become ball; wait 1; hold forward sprint"));
    assert!(rig.ball_height() > 1.3 && rig.peak(8.0, |rig| -rig.position().z) < 4.5);
    rig.run("hold sneak; wait 6; release sneak forward; wait 3");
    assert!(rig.position().z < -7.0 && rig.ball_height() > 1.3);
}

#[test]
fn standing_up_under_a_low_roof_is_refused_with_a_hint() {
    let mut rig =
        play("fill -9 1 -20 9 3 -3 stone; become ball; hold forward sneak; wait 5; release forward; wait 1");
    assert!(rig.refusal("become walker").contains("no room to stand") && rig.0.form() == Form::Ball);
    rig.run("release sneak; wait 2; hold back sneak; wait 8; become walker");
    assert!(rig.position().y.abs() < 0.01 && !rig.player_is_in_a_block());
}

#[test]
fn the_ball_shoves_toys_climbs_ramps_and_has_no_hands() {
    let mut rig =
        play("fruit 9 0.5 0.9 -4; wait 1; become ball; look 0 -40; hold forward place remove; wait 2");
    assert!(rig.toy(0).position().z < -6.0 && rig.show("region -9 -1 -20 9 3 9")["count"] == 19 * 30);
    let mut rig = play(
        "fill -3 0 -30 3 1 -5 stone; fill -3 0 -3 3 0 -3 ramp facing=south; fill -3 0 -4 3 0 -4 stone; fill -3 1 -4 3 1 -4 ramp facing=south",
    );
    rig.run("tp 0.5 0 -1; become ball; hold forward; wait 4");
    assert!(rig.position().y > 1.9);
}

#[test]
fn the_ball_is_teleported_dug_out_and_respawned_like_the_walker() {
    let mut rig = play("become ball; tp 40 3 40; wait 4");
    assert!(rig.position().distance([40.0, 0.0, 40.0].into()) < 0.2);
    rig.run("fill 36 0 36 44 1 44 stone; wait 3");
    assert_near(rig.position().y, 2.0, 0.05);
    rig.run("tp 0 -270 0; wait 5");
    assert!(rig.0.form() == Form::Ball && rig.position().distance([0.5, 0.0, 0.5].into()) < 0.3);
}

#[test]
fn the_course_can_be_rolled_to_its_finish_against_the_clock() {
    let mut rig = play("scene ball-course; wait 2");
    assert_eq!((rig.0.form(), rig.0.race().running()), (Form::Ball, Some(0.0)));
    rig.run("hold forward");
    while rig.0.race().last().is_none() && rig.0.time() < 90.0 {
        let (at, is_stuck) = (rig.position(), rig.velocity().z > -1.0);
        let slack = if (-46.5..-41.0).contains(&at.z) { "hold" } else { "release" };
        let jump = if is_stuck && at.z < -74.0 { "tap jump" } else { "" };
        rig.run(&format!("look {} 0; {slack} sneak; {jump}; wait 0.1", (0.5 - at.x) * 15.0));
    }
    let race = rig.0.race();
    assert!(race.running().is_none() && race.best() == race.last(), "{race:?} at {}", rig.position());
    assert_near(race.last().unwrap(), rig.0.time() - 2.6, 0.4);
}
