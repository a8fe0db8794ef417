use squishbox::{Item, Slot, Toy};

use crate::rig::{assert_near, play};

#[test]
fn the_cottage_is_entered_by_its_gate_and_its_door_and_has_a_loft_up_a_ladder() {
    for seed in [0, 5] {
        let mut rig = play(&format!("scene playground {seed}; tp 10.3 0 -4.5; look 90 -45"));
        rig.run("hold forward; wait 1");
        assert!(rig.position().x < 11.5, "the gate is shut");
        rig.run("look 90 -60; tap place; wait 2");
        assert!((13.0..14.0).contains(&rig.position().x), "the door is shut: {}", rig.position());
        rig.run("look 90 0; tap place; wait 2");
        assert!(rig.position().x > 19.0 && rig.position().y < 0.1, "at the hearth: {}", rig.position());
        rig.run("tp 15.5 0 -2.5; wait 4");
        assert_near(rig.position().y, 4.0, 1e-6);
    }
}

#[test]
fn from_the_start_the_wand_loosens_the_whole_cottage_and_it_stays_standing() {
    for seed in [0, 5] {
        let mut rig = play(&format!("scene playground {seed}; wait 1"));
        let (blocks, props) =
            (rig.show("region 10 0 -12 23 12 2")["count"].clone(), rig.0.toy_counts().props);
        rig.run("slot 7; look 36.5 1; tap place; wait 3");
        let report = rig.show("toys");
        let cottage = report["toys"].as_array().unwrap().iter().rfind(|toy| toy["kind"] == "prop").unwrap();
        assert_eq!((&cottage["blocks"], rig.0.toy_counts().props), (&blocks, props + 1));
        assert_near(cottage["min"][1].as_f64().unwrap(), 0.0, 0.05);
    }
}

#[test]
fn the_car_is_ahead_of_the_start_and_has_a_clear_road() {
    for seed in [0, 5] {
        let mut rig = play(&format!("scene playground {seed}; wait 1; look -21 -4"));
        assert_eq!(rig.0.toy_in_view().map(|toy| toy.id().number()), Some(1), "nothing hides it");
        rig.run("hold forward; wait 1.2; release forward; sit; hold forward; wait 2.5");
        assert!(rig.0.seat().is_some() && rig.position().z < -8.0, "{}", rig.position());
    }
}

#[test]
fn the_hotbar_has_blocks_a_fruit_and_the_wand_and_other_scenes_keep_theirs() {
    let items = |scene: &str| {
        let rig = play(&format!("scene {scene}"));
        Slot::all().map(|slot| rig.0.hotbar().item(slot)).collect::<Vec<Item>>()
    };
    let own = items("playground");
    assert!(matches!(own[..], [Item::Block(_), _, _, Item::Toy(Toy::Fruit(_)), _, _, Item::Wand, ..]));
    let usual = ["stone", "grass", "planks", "brick", "glass", "lamp", "cherry", "jelly", "plush"];
    assert!(items("hills").into_iter().map(Item::name).eq(usual));
}

#[test]
fn the_fruit_in_the_hotbar_merges_with_the_nearest_on_the_lawn() {
    let rig = play("scene playground; wait 1; slot 4; look 16 -8; tap place; wait 3");
    assert!(rig.0.score() >= 15, "{}", rig.0.score());
}
