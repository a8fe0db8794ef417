//! Making props, turning them back into blocks, and their limits.

use serde_json::json;
use squishbox::glam::{DVec3, Quat, Vec3};
use squishbox::{Block, PropMeasures, Toy};

use crate::rig::{Rig, assert_near, play};

impl Rig {
    #[track_caller]
    pub fn prop(&self, index: usize) -> PropMeasures {
        self.toy(index).prop().unwrap()
    }

    /// The number of blocks in each prop, oldest first.
    pub fn prop_sizes(&self) -> Vec<usize> {
        self.toys().iter().filter_map(|toy| toy.prop()).map(|prop| prop.blocks).collect()
    }

    /// How many blocks there are above the ground, near the origin.
    pub fn built(&mut self) -> u64 {
        self.show("region -60 0 -60 60 60 60")["count"].as_u64().unwrap()
    }
}

#[test]
fn loosening_makes_a_prop_of_each_piece_in_place_and_at_rest() {
    let mut rig = play(
        "fill 4 0 4 5 0 4 planks; set 6 1 4 stone; set 4 3 4 water; set 8 0 4 torch; loosen 0 0 0 9 9 9",
    );
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![2, 1], 2), "water and a lone torch stay");
    let report = rig.show("toys")["toys"][0].clone();
    let expected = json!({
        "id": 1, "kind": "prop", "position": [5.0, 0.5, 4.5], "velocity": [0.0, 0.0, 0.0], "asleep": false, "pinned": false,
        "blocks": 2, "mass": 20.0, "scale": 1.0, "squish": 0.0, "rotation": [0.0, 0.0, 0.0, 1.0], "spin": [0.0, 0.0, 0.0],
        "min": [4.0, 0.0, 4.0], "max": [6.0, 1.0, 5.0], "volume": 2.0, "model": null, "debris": false,
    });
    assert_eq!(report, expected);
    assert_near(rig.prop(1).mass, 25.0, 1e-4);
}

#[test]
fn the_clipboard_becomes_one_prop_with_the_middle_of_its_box_at_the_place() {
    let mut rig = play("set 3 0 3 iron; set 6 0 3 planks; copy 3 0 3 6 0 3; prop 10 5 10 1 2 3 scale=0.5");
    let prop = rig.prop(0);
    assert!(
        prop.bounds.centre().distance(DVec3::new(10.0, 5.0, 10.0)) < 1e-5 && rig.toy(0).position().x < 9.5
    );
    assert_near(prop.mass, 85.0 / 8.0, 1e-4);
    assert_eq!((rig.toy(0).velocity(), rig.built()), (Vec3::new(1.0, 2.0, 3.0), 2));

    assert!(rig.refusal("prop 0 5 0 scale=2").contains("from 0.03 to 1"));
    assert!(rig.refusal("copy 0 9 0 1 9 1; prop 0 5 0").contains("solid block"));
    assert!(play("").refusal("prop 0 5 0").contains("nothing has been copied"));
}

#[test]
fn a_prop_settles_into_the_very_blocks_that_it_was_made_of() {
    let mut rig = play(
        "fill 4 0 4 6 0 5 brick; set 4 1 4 planks shape=stairs facing=east; set 6 1 4 glass colour=red; set 5 1 5 torch",
    );
    let before = [(4, 1, 4), (6, 1, 4), (5, 1, 5), (6, 0, 5)].map(|(x, y, z)| rig.block(x, y, z));
    rig.run("loosen 4 0 4 6 1 5; push 1 1 0 0; wait 2; settle 1");
    assert_eq!([(4, 1, 4), (6, 1, 4), (5, 1, 5), (6, 0, 5)].map(|(x, y, z)| rig.block(x, y, z)), before);
    assert_eq!((rig.toys().len(), rig.built()), (0, 9));
}

#[test]
fn a_turned_prop_settles_turned() {
    let mut rig =
        play("fill 4 20 4 6 20 4 planks; set 6 20 4 planks shape=stairs facing=east; loosen 4 20 4 6 20 4");
    rig.run("push 1 0 0 0 0 -6 0; wait 0.25; settle 1");
    let stairs = (19..21).map(|y| rig.block(5, y, 5)).find(|&block| block != Block::AIR).unwrap();
    assert_eq!((stairs.choice("facing"), rig.built()), (Some("south"), 3));
}

#[test]
fn settling_is_refused_with_nothing_changed() {
    let mut rig = play("set 4 0 4 stone; copy 4 0 4 4 0 4; prop 8 0.25 8 scale=0.5; fruit 1 9 1 9");
    rig.run("set 12 0 12 stone shape=carpet; prop 12.5 0.6 12.5; wait 1");
    let hash = rig.0.state_hash();
    for (id, reason) in [(1, "scaled to 0.5"), (2, "not a prop"), (3, "no room"), (4, "no toy")] {
        assert!(rig.refusal(&format!("settle {id}")).contains(reason), "{reason}");
    }
    assert_eq!(rig.0.state_hash(), hash);
}

#[test]
fn undo_and_redo_go_between_blocks_and_props() {
    let mut rig = play("fill 4 3 4 5 4 5 planks; loosen 4 3 4 5 4 5; wait 2; settle 1; undo");
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![8], 0));
    assert_near(rig.toy(0).position().y, 1.0, 0.01);
    rig.run("undo");
    assert_eq!((rig.prop_sizes(), rig.block(4, 3, 4)), (vec![], Block::PLANKS));
    rig.run("redo; delete 1; undo; clear; undo");
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![8], 0));
}

#[test]
fn each_limit_is_named_and_nothing_changes() {
    let lattice = |count: i32| {
        format!("set 0 0 5 crate; stack 0 0 5 1 0 6 {} east; stack 0 0 5 199 0 6 40 south", count - 1)
    };
    for (build, attempt, limit) in [
        ("fill 0 0 5 40 39 44 stone".to_owned(), "loosen 0 0 5 40 39 44", "65536"),
        ("fill 0 0 5 256 0 5 stone".to_owned(), "loosen 0 0 5 256 0 5", "256"),
        (lattice(100), "loosen 0 0 5 200 0 90", "4000"),
        (String::new(), "loosen 0 -120 0 99 -1 99", "1000000"),
        ("fill 0 0 5 9 9 14 stone; copy 0 0 5 9 9 14".to_owned(), "shower prop", "6 m"),
    ] {
        let mut rig = play(&build);
        let hash = rig.0.state_hash();
        assert!(rig.refusal(attempt).contains(limit), "{attempt}");
        assert_eq!(rig.0.state_hash(), hash);
    }
}

#[test]
fn any_toy_can_be_pushed() {
    let mut rig = play("fruit 3 0 50 0; jelly 5 50 0; prop 10 50 0 model=die");
    rig.run("push 1 1 2 3 0 4 0; push 2 1 2 3 0 4 0; push 3 1 2 3 0 4 0; push 3 1 2 3");
    for toy in rig.toys() {
        assert!(toy.velocity().distance(Vec3::new(1.0, 2.0, 3.0)) < 1e-3);
        assert!(toy.spin().is_none_or(|spin| spin == Vec3::Y * 4.0));
    }
    assert!(rig.refusal("push 1 201 0 0").contains("200") && rig.refusal("push 9 0 0 0").contains("no toy"));
}

#[test]
fn every_ready_made_prop_comes_to_rest_on_the_ground_and_showers() {
    for prop in squishbox::Prop::all().filter(|prop| !["prop", "bomb"].contains(&prop.name())) {
        let mut rig = play(&format!("prop 5 3 5 2 0 1 model={}; push 1 2 0 1 3 1 2; wait 20", prop.name()));
        assert_eq!(rig.toy(0).toy(), Toy::Prop(prop));
        assert!(rig.toy(0).is_asleep() && rig.prop(0).bounds.min.y.abs() < 0.01, "{prop:?}");
        rig.run(&format!("shower {}; wait 3", prop.name()));
        assert_eq!(rig.0.toy_counts().props, 101);
    }
}

#[test]
fn the_wand_takes_a_build_and_none_of_the_ground_and_puts_it_back() {
    let mut rig = play(
        "fill -1 0 -5 1 2 -4 brick; set 0 3 -5 lamp; set 3 0 -4 brick; fill 0 -1 -4 0 -1 2 sand; select wand; look 0 0; tap place; wait 1",
    );
    assert_eq!((rig.prop_sizes(), rig.built(), rig.block(0, -1, -4).is_solid()), (vec![19], 1, true));
    rig.run("tap place; wait 0.1");
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![], 20));
    rig.run("look 90 -40; tap place; wait 0.1");
    assert!(rig.toys().is_empty());
}

#[test]
fn blocks_are_placed_on_a_prop_and_one_cut_in_two_becomes_two() {
    let mut rig = play(
        "fill -3 0 -3 2 0 -3 planks; loosen -3 0 -3 2 0 -3; wait 1; select stone; look 0 -22; tap place; wait 1",
    );
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![7], 0));
    assert_near(rig.prop(0).mass, 85.0, 1e-3);
    assert_near(rig.prop(0).bounds.min.x, -3.0, 0.01);
    rig.run("tap remove; wait 0.5; tap remove; wait 0.5");
    assert_eq!(rig.prop_sizes(), [3, 2], "the larger piece keeps the id");
    assert_near(rig.toy(1).position().x, 2.0, 0.01);
    rig.run("undo");
    assert_eq!(rig.prop_sizes(), [6]);
}

#[test]
fn a_held_prop_keeps_the_spot_in_view_and_turns_in_the_hand() {
    let mut rig = play("fill 0 0 -4 3 2 -4 planks; loosen 0 0 -4 3 2 -4; look 0 0; grab; look 0 20; wait 2");
    let (centre, turned_by) =
        (rig.toy(0).position(), |rig: &Rig, turn: Quat| rig.prop(0).rotation.angle_between(turn));
    assert!(turned_by(&rig, Quat::IDENTITY) < 0.02, "it does not dangle");
    assert!((centre.x - 2.0).abs() < 0.02 && centre.y > 2.4, "{centre}");
    rig.run("look 90 20; wait 3");
    assert!(turned_by(&rig, Quat::from_rotation_y(-90_f32.to_radians())) < 0.02);
    rig.run("twist -30; wait 2; pin; wait 1");
    let pinned = rig.toy(0).position();
    rig.run(&format!("prop {} {} {} model=heavy-ball; wait 3", pinned.x, pinned.y + 4.0, pinned.z));
    assert!(
        turned_by(&rig, Quat::from_rotation_y(-60_f32.to_radians())) < 0.02
            && rig.toy(0).position().distance(pinned) < 0.01
    );
}

#[test]
fn holding_the_button_lays_a_row_of_dominoes_that_one_poke_fells() {
    let mut rig = play("select domino; look 0 -40; hold place right; wait 2; release place right; wait 1");
    let count = rig.toys().len();
    assert!(count > 12 && (0..count).all(|nth| rig.prop(nth).bounds.max.y > 1.0), "{count}");
    let second = rig.toy(1).position();
    rig.run(&format!(
        "delete 1; tp {} 0 {}; look 90 -25; select hand; select cherry; tap remove; wait 10",
        second.x - 1.6,
        second.z
    ));
    assert!((0..count - 1).all(|nth| rig.prop(nth).bounds.max.y < 0.8));
}

#[test]
#[cfg(unix)]
fn props_that_are_saved_in_mid_motion_go_on_exactly_and_still_split() {
    let start = "scene demolition; blast 0 2 -14 5; bomb 7 1 -8; fill 20 0 0 26 0 0 planks; loosen 20 0 0 26 0 0; breaking off; wait 0.7";
    let rest = "breaking on; wait 3; show hash; tp 23.5 0 3; select stone; look 0 -28; tap remove; wait 1; show hash";
    let folder = crate::saving::WorldFolder::new();
    folder.run(start);
    assert_eq!(folder.run(rest), play(start).run(rest));
}
