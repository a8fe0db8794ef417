//! Props against fruits, jellies, plushes and the player's ball.

use crate::rig::{assert_near, play};

const TABLE: &str =
    "fill 3 0 3 7 2 7 planks; fill 4 0 3 6 1 7 air; fill 3 0 4 7 1 6 air; loosen 3 0 3 7 2 7;";

#[test]
fn every_toy_lies_on_a_prop_as_high_as_it_lies_on_the_ground_and_sleeps() {
    for toy in ["fruit 5", "jelly", "plush"] {
        let rig = play(&format!("{TABLE} {toy} 5.5 5 5.5; {toy} 15.5 2 5.5; wait 12"));
        assert_near(rig.toy(1).position().y - rig.toy(2).position().y, 3.0, 0.04);
        assert!(rig.toys().iter().all(|toy| toy.is_asleep()), "{toy}");
    }
}

#[test]
fn a_hit_keeps_its_momentum_and_does_not_go_through() {
    for (toy, speed) in [("fruit 11", 20), ("jelly", 8), ("jelly", 60), ("plush", 15)] {
        let mut rig = play(&format!(
            "fill 0 200 0 0 202 2 planks; loosen 0 200 0 0 202 2; breaking off; {toy} -3 201.5 1.5 {speed} 0 0; wait 1"
        ));
        let ([ours, theirs], mass) = ([0, 1].map(|nth| f64::from(rig.toy(nth).velocity().x)), 90.0);
        assert!(
            ours > 0.01 && theirs < ours + 0.05 && rig.toy(1).position().x < rig.toy(0).position().x,
            "{toy}: {ours} and {theirs}"
        );
        // The toy's mass follows from the first hit, so a second one against twice the mass must agree.
        let toy_mass = mass * ours / (f64::from(speed) - theirs);
        rig.run(&format!("clear; fill 0 200 0 1 202 2 planks; loosen 0 200 0 1 202 2; {toy} -3 201.5 1.5 {speed} 0 0; wait 1"));
        let [ours, theirs] = [0, 1].map(|nth| f64::from(rig.toy(nth).velocity().x));
        assert_near(2.0 * mass * ours / (f64::from(speed) - theirs), toy_mass, 0.02 * toy_mass);
    }
}

#[test]
fn a_thrown_watermelon_knocks_a_tower_of_crates_down() {
    let tower: String = (0..6).map(|y| format!("prop 10 {y}.5 10 model=loose-crate;")).collect();
    let rig = play(&format!("{tower} wait 2; fruit 11 4 4 10 20 0 0; wait 6"));
    assert!(rig.toy(5).position().y < 3.0);
}

#[test]
fn a_jelly_bears_a_crate_and_a_die_that_is_inside_one_comes_out() {
    let pen = "fill 3 0 3 6 5 6 glass; fill 4 0 4 5 5 5 air; jelly 5 1 5 radius=0.95; wait 3;";
    let rig =
        play(&format!("{pen} fill 20 0 0 27 0 7 planks; copy 20 0 0 27 0 7; prop 5 3 5 scale=0.24; wait 8"));
    assert!(rig.prop(1).bounds.min.y > 1.0 && rig.toy(1).velocity().length() < 0.05);

    let rig = play("jelly 5 1 5 radius=1; prop 5.1 1 5 model=die scale=0.04; wait 8");
    assert!(rig.toy(0).position().distance(rig.toy(1).position()) > 0.7);
    let rig = play("fill 3 0 3 6 3 6 stone; loosen 3 0 3 6 3 6; jelly 4.5 2 5; wait 6");
    assert!(
        rig.toy(1).position().distance(rig.toy(0).position()) > 2.3
            && rig.toy(1).skin().unwrap().volume > 0.5
    );
}

#[test]
fn the_players_ball_knocks_dominoes_over() {
    let rig = play("prop 0.5 0.53 -3 model=domino; become ball; look 0 0; hold forward; wait 4");
    assert!(rig.prop(0).bounds.max.y < 0.6);
}

#[test]
fn the_heavy_ball_rolls_straight_and_far() {
    let rig = play("prop 5 0.45 5 7 0 0 model=heavy-ball; wait 4");
    assert_near(rig.toy(0).velocity().x, 5.0 - 4.0 * 0.2, 0.3);
    assert_near(rig.toy(0).position().z, 5.0, 0.01);
}

#[test]
fn a_toy_that_a_heavy_prop_lands_on_is_not_left_inside_it() {
    for toy in ["fruit 5", "jelly", "plush"] {
        let rig =
            play(&format!("{toy} 10.7 0.6 10.5; fill 7 3 7 13 5 13 gold; loosen 7 3 7 13 5 13; wait 20"));
        let (prop, offset) = (rig.prop(1), rig.toy(0).position() - rig.toy(1).position());
        let inside =
            (prop.rotation.inverse() * offset.as_vec3()).abs() - squishbox::glam::Vec3::new(3.5, 1.5, 3.5);
        assert!(inside.max_element() > 0.0, "{toy} is at {offset}");
    }
}

#[test]
fn the_claw_lifts_a_round_prop_and_drives_none_through_the_cabinet() {
    for model in ["heavy-ball", "die", "barrel", "bowling-pin"] {
        let mut rig = play(&format!("scene crane; clear; prop 3.5 3 2.5 model={model}; wait 3"));
        let start = rig.toy(0).position();
        rig.run(&format!("drop {} {}", start.x, start.z));
        let path = rig.trace(8.0, |rig| rig.toy(0).position());
        assert!(path.iter().all(|at| (0.0..6.0).contains(&at.x) && at.z > 0.0 && at.y > 0.0), "{model}");
        assert!(path.iter().any(|at| at.distance(start) > 0.05), "the claw missed the {model}");
        assert!(model != "heavy-ball" || path.iter().any(|at| at.y > start.y + 2.0));
    }
}
