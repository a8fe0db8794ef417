//! The tools that make joints, and pointing at a joint.

use squishbox::glam::{DVec3, Vec3};
use squishbox::{JointKind, JointSetting};

use crate::rig::{Rig, assert_near, play};

/// A plank of 5 × 1 × 1 that lies on the ground north of the player, as the first toy.
const PLANK: &str = "pause on; fill -2 0 -3 2 0 -3 planks; loosen -2 0 -3 2 0 -3";

impl Rig {
    fn aim_at(&mut self, point: [f64; 3]) {
        let way = DVec3::from(point) - self.0.player().eye();
        let (yaw, pitch) = (way.x.atan2(-way.z), way.normalize().y.asin());
        self.run(&format!("look {} {}", yaw.to_degrees(), pitch.to_degrees()));
    }

    fn click(&mut self, button: &str, point: [f64; 3]) {
        self.aim_at(point);
        self.run(&format!("tap {button}; wait 0.1"));
    }

    fn kind_in_view(&mut self, point: [f64; 3]) -> Option<JointKind> {
        self.aim_at(point);
        self.0.joint_in_view().map(|joint| joint.kind())
    }
}

#[test]
fn a_plank_is_brought_to_its_post_the_right_way_up_and_undo_takes_it_back() {
    let mut rig = play(&format!("{PLANK}; fill 0 0 -6 0 2 -6 stone; select hinge"));
    rig.click("place", [0.4, 0.6, -2.0]);
    rig.click("remove", [0.6, 2.4, -5.0]);
    assert!(rig.toy(0).position().distance(DVec3::new(0.5, 2.5, -4.48)) < 1e-3, "{}", rig.toy(0).position());
    assert_near((rig.toy(0).prop().unwrap().rotation * Vec3::Y).y, 1.0, 1e-5);
    // The pivot is hidden behind the plank, but the pin comes through it.
    rig.run("select stone");
    assert_eq!(rig.kind_in_view([0.5, 2.5, -4.0]), Some(JointKind::Hinge));
    assert_eq!(rig.kind_in_view([1.5, 2.5, -4.0]), None);
    rig.run("undo");
    assert_eq!((rig.0.joints().len(), rig.toy(0).position()), (0, DVec3::new(0.5, 0.5, -2.5)));
}

#[test]
fn a_second_click_on_the_first_thing_moves_the_first_point_or_drops_it() {
    let mut rig = play(&format!("{PLANK}; select rope"));
    [[-1.5, 0.5, -2.0], [2.5, 0.5, -2.0], [2.5, 0.0, 0.5]].into_iter().for_each(|at| rig.click("place", at));
    assert_near(rig.0.joints().next().unwrap().points()[0].x, 2.5, 1e-5);
    rig.click("place", [-1.5, 0.5, -2.0]);
    rig.click("remove", [-0.5, 0.5, -2.0]);
    rig.click("place", [-1.5, 0.0, 0.5]);
    assert_eq!(rig.0.joints().len(), 1);
}

#[test]
fn a_rope_that_is_tied_shorter_hoists_a_swing() {
    let mut rig = play(&format!("{PLANK}; set 0 5 -3 stone; select rope"));
    rig.click("place", [0.5, 1.0, -2.5]);
    rig.click("remove", [0.5, 5.0, -2.5]);
    assert_near(rig.0.joints().next().unwrap().settings().get(JointSetting::Length).unwrap(), 3.0, 1e-4);
    rig.run("pause off; wait 5");
    assert_near(rig.toy(0).position().y, 1.5, 0.02);
}

#[test]
fn a_seat_goes_on_top_and_faces_the_way_that_the_wheels_roll_and_no_wheel_is_fitted_twice() {
    let mut rig = play(&format!("{PLANK}; select wheel"));
    [[2.5, 0.5, -2.0], [2.4, 0.7, -2.0]].into_iter().for_each(|at| rig.click("place", at));
    assert_eq!(rig.0.joints().len(), 1);
    rig.run("select seat");
    rig.click("place", [-0.5, 0.5, -2.0]);
    rig.run("sit");
    assert!(rig.position().distance(DVec3::new(-0.5, 1.0, -2.5)) < 1e-4, "{}", rig.position());
    assert_near(rig.0.player().look().direction().x, -1.0, 0.02);
}

#[test]
fn jellies_that_are_brought_to_a_plank_bear_it_clear_of_the_ground_and_drive() {
    let mut rig = play(
        "pause on; fill -1 0 -5 1 0 -2 planks; loosen -1 0 -5 1 0 -2; attach seat 1 0.5 1 -3; select hinge",
    );
    for ([stand, side], z) in [[6.0, 2.0], [-5.0, -1.0]].into_iter().flat_map(|x| [(x, -4.5), (x, -1.5)]) {
        rig.run(&format!("tp {stand} 0 {z}; jelly {stand} 1 {}", z + 3.0));
        rig.click("place", [stand, 1.0, z + 3.0]);
        rig.click("remove", [side, rig.toy(0).position().y, z]);
    }
    rig.run("pause off; wait 2; sit");
    assert!(rig.toy(0).position().y > 0.8, "{}", rig.toy(0).position());
    rig.run("hold forward; wait 4");
    assert!(rig.position().z < -15.0, "{}", rig.position());
}

#[test]
fn a_slack_rope_is_pointed_at_where_it_hangs_or_lies() {
    // A rope of 5 m across 4 m hangs in a catenary that is 1.33 m deep.
    for (height, lowest) in [(3.0, 1.67), (0.5, 0.0)] {
        let rope = format!("join rope 1 world 2.5 {height} -1 -1.5 {height} -1 length=5");
        let mut rig = play(&format!("{PLANK}; {rope}"));
        assert_eq!(rig.kind_in_view([0.5, lowest, -1.0]), Some(JointKind::Rope), "{height}");
        assert_eq!(rig.kind_in_view([0.5, height, -1.0]), None, "{height}");
    }
}
