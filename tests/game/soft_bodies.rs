use std::f64::consts::PI;

use squishbox::ToyView;

use crate::rig::{Rig, assert_near, pit, play};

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

#[test]
fn each_pair_of_kinds_collides_and_keeps_its_momentum() {
    let kinds = [("fruit 5", 1.2_f32.powi(8)), ("jelly", 10.0), ("plush", 3.0)];
    for ((first, first_mass), (second, second_mass)) in kinds.into_iter().flat_map(|a| kinds.map(|b| (a, b)))
    {
        let rig = play(&format!("merging off; {first} 0 400 9 8 0 0; {second} 2 400 9; wait 1"));
        let [a, b] = [0, 1].map(|index| rig.toy(index).velocity().x);
        assert!(b > 1.5 && rig.toy(0).position().x < rig.toy(1).position().x, "{first} on {second}");
        assert_near((a * first_mass + b * second_mass) / first_mass, 8.0, 0.02);
    }
}

#[test]
fn soft_bodies_stack_and_carry_a_fruit() {
    let rig = play(&format!(
        "{} jelly 0.5 0.5 0.5 radius=0.48; jelly 0.5 1.6 0.5 radius=0.48; plush 0.5 2.8 0.5 radius=0.48; fruit 5 0.5 4 0.5; wait 6",
        pit(1)
    ));
    let heights: Vec<f64> = rig.toys().iter().map(|toy| toy.position().y).collect();
    assert!(heights.windows(2).all(|pair| pair[1] - pair[0] > 0.4), "{heights:?}");
    assert!(rig.fastest_toy() < 0.05);
}

#[test]
fn toys_spawned_on_one_spot_part() {
    for (first, second) in [
        ("jelly", "jelly"),
        ("plush", "plush"),
        ("jelly", "plush"),
        ("jelly", "fruit 1"),
        ("plush", "fruit 3"),
        ("jelly", "fruit 11"),
    ] {
        let mut rig = play(&format!("{first} 5 1.2 5; {second} 5 1.2 5"));
        assert!(rig.peak(6.0, Rig::fastest_toy) < 7.0, "{first} and {second}");
        let reach = rig.toys().iter().map(|toy| f64::from(toy.toy().radius())).sum::<f64>();
        assert!(rig.toy(0).position().distance(rig.toy(1).position()) > 0.7 * reach, "{first} and {second}");
    }
}

#[test]
fn a_soft_body_stops_at_a_thin_wall_at_top_speed_and_regains_its_shape() {
    for toy in ["jelly", "plush"] {
        let mut rig = play(&format!("fill 10 0 -9 10 30 19 glass; {toy} 3 5 5 200 0 0"));
        let full = volume(rig.toy(0));
        assert!(rig.peak(6.0, |rig| rig.toy(0).position().x) < 10.0);
        assert_near(volume(rig.toy(0)) / full, 0.9, 0.15);
    }
}

#[test]
fn a_post_does_not_poke_through_a_coarse_skin() {
    let mut rig = play("fill 5 0 5 5 5 5 stone; jelly 5.5 9.2 5.5 radius=3 detail=1 stiffness=1");
    assert!(-rig.peak(1.5, |rig| -rig.toy(0).position().y) > 7.5);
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
fn plushes_crushed_by_an_avalanche_do_not_blow_up() {
    let at = |index: i32, across: i32, base: f64| {
        let step = 6.0 / f64::from(across);
        let [x, z] = [index % across, index / across % across].map(|cell| (f64::from(cell) + 0.5) * step);
        format!(
            "{} {} {z};",
            x + 0.02 * f64::from(index).sin(),
            base + f64::from(index / (across * across)) * step
        )
    };
    let plushes: String = (0..16).map(|index| format!("plush {}", at(index, 4, 0.6))).collect();
    let fruits: String =
        (0..500).map(|index| format!("fruit {} {}", 1 + index * 7 % 11 % 5, at(index, 7, 9.0))).collect();
    let mut rig = play(&format!("{} merging off; {plushes} {fruits}", pit(6)));
    assert!(rig.peak(5.0, |rig| rig.0.toys().map(|toy| f64::from(toy.radius())).fold(0.0, f64::max)) < 1.2);
    assert!((0..16).all(|index| volume(rig.toy(index)) > 0.05));
}
