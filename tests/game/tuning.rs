//! Presets, colours, and changing a soft body where it is.

use serde_json::json;
use squishbox::{Item, Jelly, Plush, Script, Toy};

use crate::rig::{Rig, assert_near, play};

fn height(rig: &Rig) -> f64 {
    let bounds = rig.toy(0).skin().unwrap().bounds;
    bounds.max.y - bounds.min.y
}

#[test]
fn every_preset_is_within_the_ranges_and_comes_to_rest() {
    for kind in [Toy::Jelly(Jelly::default()), Toy::Plush(Plush::default())] {
        assert_eq!(kind.with(&kind.presets()[0].1), Ok(kind), "the first is the default");
        for (name, changes) in kind.presets() {
            let rig = play(&format!("{} 9 3 9 preset={name}; wait 30", kind.kind()));
            assert_eq!(Ok(rig.toy(0).toy()), kind.with(&changes));
            assert!(rig.toy(0).is_asleep(), "{name}");
        }
    }
}

#[test]
fn settings_override_a_preset_and_are_reported() {
    let report = play("plush 5 1 5 colour=PINK radius=0.5 preset=beanbag").show("toys");
    assert_eq!(
        report["toys"][0]["settings"],
        json!({"radius": 0.5, "damping": 0.7, "spokes": 3.0, "rim": 1.0, "colour": "pink"})
    );
}

#[test]
fn a_sleeping_jelly_that_is_tuned_wakes_and_ends_like_one_made_so() {
    for settings in ["pressure=0", "radius=2 detail=1", "radius=0.3", "preset=beach-ball"] {
        let tuned = play(&format!("jelly 5 0.6 5; wait 6; tune 1 {settings}; wait 12"));
        let made = play(&format!("jelly 5 2 5 {settings}; wait 15"));
        assert_near(height(&tuned) / height(&made), 1.0, 0.03);
        assert_near(tuned.toy(0).skin().unwrap().bounds.min.y, 0.0, 0.005);
    }
}

#[test]
fn a_refused_tuning_says_why_and_changes_nothing() {
    let mut rig = play("jelly 5 1 5; fruit 1 9 1 9");
    let hash = rig.0.state_hash();
    for (line, problem) in [
        ("tune 1 damping=1 radius=4", "radius must be from 0.3 to 3, not 4"),
        ("tune 1 preset=beanbag", "this toy has no setting 'spokes'"),
        ("tune 2 damping=1", "no jelly or plush with the id 2"),
        ("tune 0 damping=1", "ID must be a toy's id"),
        ("tune 1", "a setting is missing"),
        ("tune 1 color=pink", "did you mean 'colour'"),
        ("tune 1 colour=pnik", "did you mean 'pink'"),
    ] {
        let error =
            Script::parse("test", line).and_then(|script| script.run(&mut rig.0, Vec::new())).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
    assert_eq!(rig.0.state_hash(), hash);
}

#[test]
fn the_toy_in_view_is_the_nearest_that_no_block_hides() {
    let mut rig = play("jelly 0.5 1.62 -4 preset=dumpling; fruit 9 0.5 1.62 -8; plush 0.5 1.62 4");
    let in_view = |rig: &Rig| rig.0.toy_in_view().map(|toy| toy.id().number());
    assert_eq!(in_view(&rig), Some(1));
    rig.run("pick");
    assert_eq!(rig.0.hotbar().held(), Item::Toy(rig.toy(0).toy()));
    rig.run("tp 1.1 0 0.5");
    assert_eq!(in_view(&rig), Some(2), "the line passes beside the jelly");
    rig.run("set 1 1 -6 glass");
    assert_eq!(in_view(&rig), None);
}
