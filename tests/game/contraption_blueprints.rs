//! Toys and joints in copies and blueprints, and the contraptions that come with the game.

use serde_json::{Value, json};
use squishbox::glam::{DVec3, Mat3, Vec3};

use crate::blueprints::{body, body_of, exported, section, with_body};
use crate::joints::{aside, cube};
use crate::models::import;
use crate::rig::{Rig, assert_near, play};

/// `tests/blueprints/make-with-toys.txt` made this file.
const WITH_TOYS: &[u8] = include_bytes!("../blueprints/version-1-toys.squish");
const MAKING: &str = include_str!("../blueprints/make-with-toys.txt");
const BOX: &str = "0 0 0 9 7 5";

/// What that script builds, before it is exported.
fn original() -> Rig {
    play(MAKING.split("\nexport").next().unwrap())
}

/// All that is reported of the toys and the joints, to a millimetre.
fn survey(rig: &mut Rig) -> Value {
    fn round(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(fields) => fields.values_mut().for_each(round),
            Value::Number(number) => *value = json!((number.as_f64().unwrap() * 1000.0).round() + 0.0),
            _ => {}
        }
    }
    let mut reports = json!([rig.show("toys")["toys"], rig.show("joints")]);
    round(&mut reports);
    reports
}

#[test]
fn a_blueprint_holds_its_toys_with_their_joints_pins_and_settings() {
    let mut rig = original();
    assert_eq!((rig.toys().len(), rig.joined().len()), (5, 8));
    for file in [WITH_TOYS, &exported(&mut rig, "squish", BOX)] {
        assert_eq!(survey(&mut import(file).unwrap()), survey(&mut rig));
    }
}

#[test]
fn a_paste_makes_new_toys_and_joints_in_one_step() {
    let mut rig = original();
    let places = |rig: &Rig| rig.0.joints().flat_map(|joint| joint.points()).collect::<Vec<DVec3>>();
    let (before, joined) = (places(&rig), rig.joined());
    rig.run(&format!("copy {BOX}; paste 20 0 0"));
    let renumbered = joined.iter().map(|toys| toys.map(|toy| if toy == 0 { 0 } else { toy + 5 }));
    assert!(rig.joined()[8..].iter().copied().eq(renumbered));
    assert!(
        places(&rig)[16..].iter().zip(&before).all(|(new, old)| new.distance(old + DVec3::X * 20.0) < 1e-4)
    );
    rig.run("undo");
    assert_eq!((rig.toys().len(), rig.joined()), (5, joined));
    rig.run("redo");
    assert_eq!((rig.toys().len(), rig.joined().len()), (10, 16));
}

#[test]
fn a_joint_to_a_toy_outside_the_box_is_left_out() {
    let pair = format!("{} {} join rope 1 2 0.5 1 0.5 9 1 0", cube(0.5, 0.5, 0.5), cube(9.0, 0.5, 0.0));
    let rig = aside(&format!("{pair}; copy 0 0 0 1 1 1; paste 0 0 9"));
    assert_eq!((rig.toys().len(), rig.joined()), (3, vec![[1, 2]]));
}

#[test]
fn a_turned_or_mirrored_contraption_moves_as_the_image_of_its_original() {
    let after = |change: &str| {
        let mut rig = original();
        rig.run(&format!("copy {BOX}; clear; {change}; paste 40 0 0; pause off; channel blue on; wait 0.6"));
        rig.toys().iter().map(|toy| toy.velocity()).collect::<Vec<Vec3>>()
    };
    let plain = after("wait 0");
    assert!(plain[1].length() > 1.0 && plain[4].with_y(0.0).length() > 1.0, "{plain:?}");
    let images = [
        ("turn", Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X)),
        ("mirror x", Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::Z)),
        ("mirror z", Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::NEG_Z)),
    ];
    for (change, image) in images {
        for (new, old) in after(change).into_iter().zip(&plain) {
            assert!(new.distance(image * *old) < 0.15, "{change}: {new} from {old}");
        }
    }
}

#[test]
fn toys_that_make_no_sense_are_refused_with_the_cause() {
    let good = body_of(WITH_TOYS);
    let start = good.windows(4).position(|name| name == b"toys").unwrap() + 8;
    let kit: Value = serde_json::from_slice(&good[start..]).unwrap();
    for (path, value, cause) in [
        ("/toys/0/model", json!(9), "no proper model"),
        ("/toys/0/centre/0", json!(1e30), "no proper model or place"),
        ("/toys/0/turn", json!([0, 0, 0, 0]), "no proper model or place"),
        ("/joints/0/ends/0/body", json!(77), "no proper toys"),
        ("/joints/0/ends/0/spot/1", json!(1e6), "no proper toys or place"),
        ("/joints", json!(vec![&kit["joints"][0]; 10_001]), "at most 10000 joints"),
        ("/toys", json!("?"), "invalid type"),
    ] {
        let mut bad = kit.clone();
        *bad.pointer_mut(path).unwrap() = value;
        let sections = [body([1; 3], "gold\n", &[1, 0]), section("toys", bad.to_string().as_bytes())];
        let error = import(&with_body(&sections.concat())).err().expect(path);
        assert!(error.contains(cause), "{path}: {error}");
    }
}

fn shipped(name: &str) -> Rig {
    play(&format!("tp 20 0 20; blueprint {name} 0 0 0; wait 3"))
}

#[test]
fn the_shipped_car_drives_and_the_basket_rises_and_sinks() {
    let mut car = shipped("car");
    car.run("sit 5; hold forward; wait 3");
    assert!(car.position().z < -20.0);

    let mut basket = shipped("balloon-basket");
    assert!(basket.toy(0).position().y < 1.0);
    basket.run("sit 5; hold jump; wait 4");
    assert!(basket.position().y > 9.0);
    basket.run("release jump; wait 15");
    assert!(basket.position().y < 2.0);
}

#[test]
fn the_shipped_catapult_throws_at_a_click_on_its_button_and_falls_back() {
    let mut rig = shipped("catapult");
    let cocked = rig.toy(0).position();
    rig.run("tp 4.5 3 9.5; fly on; look 0 -90; tap place; wait 3");
    assert!(rig.toy(1).position().z < -25.0, "{}", rig.toy(1).position());
    rig.run("wait 3");
    assert!(rig.toy(0).position().distance(cocked) < 0.1);
}

#[test]
fn the_shipped_swing_is_pumped_higher_and_the_windmill_turns() {
    let mut swing = shipped("swing");
    swing.run("sit 5");
    swing.run(&"hold forward; wait 2.2; release forward; hold back; wait 2.2; release back;".repeat(2));
    assert!(swing.peak(4.0, |rig| rig.toy(0).position().y) > 3.0);
    assert_near(shipped("windmill").spin(0).z, 0.7, 0.01);
}

#[test]
fn a_jump_onto_the_shipped_see_saw_throws_its_pig() {
    let mut rig = shipped("see-saw");
    rig.run("tp 10.5 5 1.5");
    let height = rig.peak(3.0, |rig| rig.toy(1).position().y);
    assert!(height > 3.0, "{height}");
}
