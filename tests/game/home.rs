//! Home, which is the spawn point.

use squishbox::Form;
use squishbox::glam::DVec3;

use crate::rig::play;

#[test]
fn home_is_where_the_player_began_until_it_is_set_elsewhere() {
    let mut rig = play("tp 300 9 9; hold forward; wait 0.2; home");
    assert_eq!((rig.position(), rig.velocity()), (DVec3::new(0.5, 0.0, 0.5), DVec3::ZERO));
    rig.run("tp 40.25 7 -3; home set; tp 0 0 0; home");
    assert_eq!(rig.position(), DVec3::new(40.25, 7.0, -3.0));
    rig.run("release forward; tp 0 -400 0; wait 0.1");
    assert_eq!(rig.position(), DVec3::new(40.25, 0.0, -3.0), "a fall out of the world ends there too");
}

#[test]
#[cfg(unix)]
fn home_is_saved_and_is_in_the_hash() {
    let folder = crate::saving::WorldFolder::new();
    folder.run("tp 40 0 -3; home set; tp 0 0 0");
    assert_eq!(folder.run("show home"), [serde_json::json!({"home": [40.0, 0.0, -3.0]})]);
    assert_ne!(play("tp 40 0 -3; home set").0.state_hash(), play("tp 40 0 -3").0.state_hash());
}

#[test]
fn a_home_that_has_been_built_over_or_dug_out_leaves_the_player_standing_in_the_open() {
    for change in
        ["fill -6 -1 -6 6 9 6 brick", "fill -2 -256 -2 2 -1 2 air", "scene void; fill -1 -1 -1 1 30 1 brick"]
    {
        for form in ["walker", "ball"] {
            let mut rig = play(&format!("{change}; tp 50 0 50; become {form}; home; wait 0.3"));
            assert!(rig.on_ground() && rig.position().y > -1.0, "{change}, {form}: {}", rig.position());
            assert!(rig.position().with_y(0.0).length() < 10.0, "{change}, {form}");
            rig.run("become walker");
            assert!(!rig.player_is_in_a_block(), "{change}, {form}");
        }
    }
}

#[test]
fn going_home_keeps_the_form_and_leaves_a_machine_and_the_toy_in_hand() {
    let rig = play("tp 50 0 50; become ball; home");
    assert!(rig.0.form() == Form::Ball && rig.position().distance(rig.0.home()) < 0.1);
    assert!(!play("scene crane; home").0.is_at_machine());
    assert_eq!(play("jelly 0.5 1 -2; grab 1; home").0.grip(), None);
}

#[test]
fn home_cannot_be_set_outside_the_world() {
    let mut rig = play("");
    for place in ["0 -5000 0", "1000500 0 0"] {
        assert!(rig.refusal(&format!("tp {place}; home set")).contains("home must be inside the world"));
    }
    assert!(rig.refusal("home sat").contains("did you mean 'set'?"));
    assert_eq!(rig.0.home(), DVec3::new(0.5, 0.0, 0.5));
}
