use crate::rig::{assert_near, play};

#[test]
fn the_playgrounds_cottage_is_entered_by_its_gate_and_its_door_and_has_a_loft_up_a_ladder() {
    for seed in [0, 5] {
        let mut rig = play(&format!("scene playground {seed}; tp 14.3 0 16.5; look 90 -45"));
        rig.run("hold forward; wait 1");
        assert!(rig.position().x < 15.5, "the gate is shut");
        rig.run("look 90 -60; tap place; wait 2");
        assert!((17.0..18.0).contains(&rig.position().x), "the door is shut: {}", rig.position());
        rig.run("look 90 0; tap place; wait 2");
        assert!(rig.position().x > 23.0 && rig.position().y < 0.1, "at the hearth: {}", rig.position());
        rig.run("tp 19.5 0 18.5; wait 4");
        assert_near(rig.position().y, 4.0, 1e-6);
    }
}
