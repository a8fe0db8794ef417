use serde_json::json;

use crate::rig::{assert_near, play};

#[test]
fn a_cave_is_dark_until_a_lamp_or_a_shaft_lights_it() {
    let mut rig = play("fill -20 -9 -2 20 -7 2 air");
    assert_eq!(rig.show("light 0 0 0"), json!({"sun": 15, "lamp": 0}));
    assert_eq!(rig.show("light -3 -8 0"), json!({"sun": 0, "lamp": 0}));
    rig.run("set 2 -9 1 lamp");
    assert_eq!(rig.show("light -3 -8 0"), json!({"sun": 0, "lamp": 15 - 5 - 1 - 1}));
    rig.run("fill -9 -6 0 -9 -1 0 glass");
    assert_eq!(rig.show("light -3 -8 0")["sun"], 15 - 6);
    rig.run("fill -1 -9 -2 -1 -7 2 stone; set -9 400 0 stone");
    assert_eq!(rig.show("light -3 -8 0"), json!({"sun": 0, "lamp": 0}));
}

#[test]
fn sunlight_fades_with_the_depth_of_water() {
    let mut rig = play("fill -30 -9 -30 30 -1 30 water");
    assert_eq!([-1, -4].map(|y| rig.show(&format!("light 0 {y} 0"))["sun"].clone()), [14, 11]);
}

#[test]
fn there_is_light_to_report_anywhere() {
    assert_eq!(play("").show("light 2000000000 -2000000000 0")["sun"], 15);
}

#[test]
fn the_time_of_day_stands_still_unless_its_cycle_is_on() {
    let mut rig = play("time 23.5; wait 5");
    assert_eq!(rig.show("day"), json!({"hour": 23.5, "cycle": false}));
    rig.run("cycle on; wait 100");
    assert_near(rig.0.day().hour, 1.5, 1e-6);
    assert_eq!(play("time Noon").0.day().hour, 12.0);
    let refusal = squishbox::Script::parse("test", "time 25").unwrap_err().to_string();
    assert!(refusal.contains("from 0 to 24"), "{refusal}");
}
