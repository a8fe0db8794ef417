//! One soft body on level ground.

use std::f64::consts::PI;

use squishbox::ToyView;

use crate::rig::{assert_near, play};

fn height(toy: ToyView) -> f64 {
    let bounds = toy.skin().unwrap().bounds;
    bounds.max.y - bounds.min.y
}

fn volume(toy: ToyView) -> f64 {
    toy.skin().unwrap().volume.into()
}

#[test]
fn a_new_jelly_is_a_sphere_of_its_radius_at_every_detail() {
    for (detail, shortfall) in [(1, 0.13), (2, 0.04), (3, 0.01)] {
        let rig = play(&format!("jelly 5 5 5 radius=1.5 detail={detail}"));
        assert_near(volume(rig.toy(0)) / (4.5 * PI), 1.0 - shortfall / 2.0, shortfall / 2.0);
    }
}

#[test]
fn a_dropped_jelly_dents_bounces_and_rests_at_its_volume() {
    let mut rig = play("jelly 5 4.6 5");
    let full = volume(rig.toy(0));
    assert!(-rig.peak(1.2, |rig| -height(rig.toy(0))) < 0.8, "it dents");
    assert!(rig.peak(1.0, |rig| rig.toy(0).skin().unwrap().bounds.min.y) > 0.3, "it bounces");
    rig.run("wait 8");
    assert!(rig.toy(0).is_asleep());
    assert_near(volume(rig.toy(0)) / full, 1.0, 0.05);
    assert_near(rig.toy(0).skin().unwrap().bounds.min.y, 0.0, 0.005);
}

#[test]
fn a_plush_sags_to_about_four_fifths_of_its_height() {
    let mut rig = play("plush 5 0.6 5");
    let full = height(rig.toy(0));
    rig.run("wait 6");
    assert_near(height(rig.toy(0)) / full, 0.8, 0.06);
    assert_near(rig.toy(0).skin().unwrap().bounds.min.y, 0.0, 0.02);
    assert!(rig.toy(0).is_asleep());
}

/// A jelly's drop from 4 m: its least height and its height at rest, as shares of the full one, and how high it bounces.
#[derive(Debug)]
struct Landing {
    dented: f64,
    resting: f64,
    bounce: f64,
}

fn land(settings: &str) -> Landing {
    let mut rig = play(&format!("jelly 5 4.6 5 {settings}"));
    let full = height(rig.toy(0));
    let dented = -rig.peak(1.3, |rig| -height(rig.toy(0))) / full;
    let bounce = rig.peak(1.0, |rig| rig.toy(0).skin().unwrap().bounds.min.y);
    rig.run("wait 10");
    Landing { dented, bounce, resting: height(rig.toy(0)) / full }
}

#[test]
fn a_stiffer_or_tauter_jelly_dents_less_and_stands_taller() {
    for setting in ["stiffness", "pressure"] {
        let landings = [0.0, 0.25, 0.5, 0.75, 1.0].map(|value| land(&format!("{setting}={value}")));
        assert!(landings.is_sorted_by(|a, b| a.dented < b.dented && a.resting < b.resting), "{landings:?}");
        assert!(landings[0].resting < 0.75 && landings[4].resting > 0.95, "{landings:?}");
    }
}

#[test]
fn a_more_damped_jelly_bounces_less_and_rests_the_same() {
    let landings = [0.0, 0.2, 0.5, 1.0].map(|value| land(&format!("damping={value}")));
    assert!(landings.is_sorted_by(|a, b| a.bounce > 1.3 * b.bounce), "{landings:?}");
    assert_near(landings[3].resting, landings[1].resting, 0.01);
}

#[test]
fn a_jelly_feels_alike_at_every_detail() {
    for settings in
        ["", "stiffness=0", "stiffness=0.75", "stiffness=1", "pressure=0", "pressure=1", "damping=1"]
    {
        let [coarse, middle, fine] = [1, 2, 3].map(|detail| land(&format!("{settings} detail={detail}")));
        for other in [coarse, fine] {
            assert_near(other.dented, middle.dented, 0.08);
            assert_near(other.resting, middle.resting, 0.03);
            assert_near(other.bounce, middle.bounce, 0.3);
        }
    }
}

#[test]
fn a_jelly_wobbles_in_the_air_after_a_bounce() {
    let mut rig = play("jelly 5 4.6 5; wait 1.05");
    let heights = rig.trace(0.6, |rig| height(rig.toy(0)));
    let turns =
        heights.windows(3).filter(|three| (three[1] - three[0]) * (three[2] - three[1]) < 0.0).count();
    assert!(turns >= 4 && heights.iter().any(|&height| height > 1.25), "{heights:.2?}");
}

#[test]
fn a_slack_plush_is_a_slumped_beanbag() {
    let mut rig = play("plush 5 2 5 spokes=3 rim=1");
    let full = height(rig.toy(0));
    rig.run("wait 8");
    assert!(
        (0.45..0.72).contains(&(height(rig.toy(0)) / full)) && rig.toy(0).is_asleep(),
        "{}",
        height(rig.toy(0)) / full
    );
}

#[test]
fn a_tossed_soft_body_comes_to_rest_and_does_not_creep() {
    let toys = [
        "jelly @",
        "jelly @ detail=1",
        "jelly @ detail=3",
        "jelly @ pressure=0",
        "jelly @ stiffness=1 pressure=1",
        "jelly @ damping=0",
        "jelly @ radius=3",
        "plush @",
        "plush @ spokes=3 rim=1",
        "plush @ spokes=30 rim=30",
        "plush @ damping=0",
    ];
    for toy in toys {
        let mut rig = play(&format!("sleeping off; {}; wait 25", toy.replace('@', "9 3.2 9 1.5 0 0.7")));
        let place = rig.toy(0).position();
        assert!(rig.peak(10.0, |rig| rig.toy(0).position().distance(place)) < 0.002, "{toy}");
        rig.run("sleeping on; wait 1");
        assert!(rig.toy(0).is_asleep(), "{toy}");
    }
}

#[test]
fn every_corner_of_the_settings_survives_a_drop() {
    let corners = |names: &[(&str, f32, f32)]| -> Vec<String> {
        let setting = |corner: usize, (bit, &(name, low, high)): (usize, &(&str, f32, f32))| {
            format!(" {name}={}", if corner >> bit & 1 == 0 { low } else { high })
        };
        (0..1 << names.len())
            .map(|corner| names.iter().enumerate().map(|named| setting(corner, named)).collect())
            .collect()
    };
    let jellies = corners(&[
        ("radius", 0.3, 3.0),
        ("damping", 0.0, 1.0),
        ("stiffness", 0.0, 1.0),
        ("pressure", 0.0, 1.0),
        ("detail", 1.0, 3.0),
    ]);
    let plushes =
        corners(&[("radius", 0.3, 1.0), ("damping", 0.0, 1.0), ("spokes", 1.0, 30.0), ("rim", 1.0, 30.0)]);
    for (toy, settings) in jellies
        .iter()
        .map(|settings| ("jelly", settings))
        .chain(plushes.iter().map(|settings| ("plush", settings)))
    {
        let mut rig = play(&format!("{toy} 9 7 9 {settings}"));
        let full = volume(rig.toy(0));
        assert!(rig.peak(5.0, |rig| rig.toy(0).position().y) <= 7.0, "{toy}{settings} gained energy");
        assert!(
            (0.2..1.15).contains(&(volume(rig.toy(0)) / full)),
            "{toy}{settings}: {}",
            volume(rig.toy(0)) / full
        );
    }
}

#[test]
fn a_stiff_plush_does_not_stay_crumpled() {
    for (x, speed) in [(8.0, 60), (8.2, 20), (8.1, 100)] {
        let mut rig = play("plush 8 0.55 8 spokes=30 rim=30 damping=0; wait 1");
        let full = volume(rig.toy(0));
        rig.run(&format!("fruit 11 {x} 4.1 8 0 -{speed} 0; wait 3"));
        let [x, y, z] = rig.toy(1).position().to_array();
        rig.run(&format!("fruit 11 {x} {y} {z}; wait 8"));
        assert_near(volume(rig.toy(0)) / full, 1.0, 0.05);
    }
}

#[test]
fn a_jelly_is_neither_inside_out_nor_blown_up_at_any_moment_of_a_hard_hit() {
    for settings in
        ["", "stiffness=1 pressure=0", "stiffness=0 pressure=1", "stiffness=0 pressure=0 damping=0 detail=3"]
    {
        let mut rig = play(&format!("fill 10 0 10 10 3 10 stone; jelly 10.5 12 10.5 0 -100 0 {settings}"));
        let volumes = rig.trace(2.0, |rig| volume(rig.toy(0)));
        assert!(volumes.iter().all(|&volume| volume > 0.0), "{settings}: {volumes:.2?}");
    }
    let mut rig = play("jelly 0 0.6 5 30 0 0");
    let full = volume(rig.toy(0));
    assert!(rig.peak(4.0, |rig| volume(rig.toy(0))) < 1.15 * full, "it keeps its volume as it spins");
}

#[test]
fn a_soft_body_in_a_tight_place_is_squeezed_where_it_is() {
    let room = |side: i32| {
        format!(
            "fill 4 0 4 {0} {1} {0} stone; fill 5 0 5 {2} {3} {2} air;",
            5 + side,
            side,
            4 + side,
            side - 1
        )
    };
    for (script, middle) in [
        (room(1) + "jelly 5.5 0.6 5.5", 5.5),
        (room(1) + "plush 5.5 0.5 5.5", 5.5),
        (room(3) + "jelly 6.5 1 6.5; tune 1 radius=1.7", 6.5),
    ] {
        let rig = play(&format!("{script}; wait 4"));
        assert!(
            rig.toy(0).position().distance([middle, middle - 5.0, middle].into()) < 0.3
                && rig.fastest_toy() < 0.05,
            "{script}"
        );
    }
}
