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

#[test]
fn a_roof_of_shapes_keeps_a_room_dark_unless_it_can_be_seen_through() {
    let sun_under = |roof: &str| {
        let mut rig = play(&format!("fill 3 -3 3 6 -1 6 air; fill 2 0 2 7 0 7 {roof}"));
        rig.show("light 4 -1 4")["sun"].clone()
    };
    for shape in ["slab", "stairs", "slope", "slope part=low", "carpet"] {
        assert_eq!(sun_under(&format!("brick shape={shape}")), 0, "{shape}");
        assert_eq!(sun_under(&format!("glass shape={shape}")), 15, "{shape}");
    }
    assert_eq!(sun_under("ramp"), 0);
    for shape in ["fence", "wall", "pane", "gate", "trapdoor"] {
        assert_eq!(sun_under(&format!("brick shape={shape}")), 15, "{shape}");
    }
}

#[test]
fn a_slab_has_the_sun_on_top_of_it_and_none_under_it() {
    let mut rig = play("set 3 -1 3 brick shape=slab; set 5 -1 3 brick shape=slab half=top");
    assert_eq!([3, 5].map(|x| rig.show(&format!("light {x} -1 3"))["sun"].clone()), [15, 0]);
}

#[test]
fn torches_lanterns_and_shaped_lamps_shine_every_way() {
    for (source, level) in
        [("torch", 14), ("lantern half=top", 14), ("lamp shape=slab", 14), ("embers shape=stairs", 10)]
    {
        let mut rig = play(&format!("fill -4 -12 -4 4 -4 4 air; set 0 -8 0 {source}"));
        for cell in ["3 -8 0", "0 -11 0", "0 -5 0", "0 -8 3"] {
            assert_eq!(rig.show(&format!("light {cell}")), json!({"sun": 0, "lamp": level - 3}), "{source}");
        }
    }
    assert_eq!(play("set 3 0 3 lantern").show("light 3 0 3"), json!({"sun": 15, "lamp": 14}));
}
