//! Soft bodies against each other, fruits and the edges of blocks.

use squishbox::ToyView;
use squishbox::bench::MeasuredSkin;
use squishbox::glam::DVec3;

use crate::rig::{Rig, assert_near, pit, play};

fn volume(toy: ToyView) -> f64 {
    toy.skin().unwrap().volume.into()
}

fn points_inside(rig: &Rig) -> f64 {
    MeasuredSkin::points_inside(&MeasuredSkin::all_of(&rig.0)) as f64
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
    assert!(heights.windows(2).all(|pair| pair[1] - pair[0] > 0.5), "{heights:?}");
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
        let (soft, other) = (rig.toy(0), rig.toy(1));
        let are_side_by_side = soft.position().distance(other.position()) > 0.8 * reach;
        // A plush slumps to half its height, so the centre of a fruit that lies on top of it is nearer than that.
        let underside = other.position().y - f64::from(other.radius());
        let is_on_top = underside > soft.skin().unwrap().bounds.max.y - 0.01;
        assert!(are_side_by_side || is_on_top, "{first} and {second}");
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

#[test]
fn no_point_of_a_falling_pile_gets_inside_another_body() {
    let toy = |index: i32| {
        let [x, z] = [index % 2, index / 2 % 2]
            .map(|cell| 0.75 + 1.5 * f64::from(cell) + 0.1 * f64::from(index).sin());
        let kind = if index % 5 == 4 { "plush" } else { "jelly" };
        format!("{kind} {x} {} {z};", 0.7 + 1.3 * f64::from(index / 4))
    };
    let mut rig = play(&(pit(3) + &(0..24).map(toy).collect::<String>()));
    assert_eq!(rig.peak(4.0, points_inside), 0.0);
    rig.run("wait 12");
    assert!(rig.0.toys().all(|toy| toy.is_asleep()));
}

#[test]
fn soft_bodies_that_are_fired_into_each_other_part() {
    let kinds = [
        "jelly @",
        "plush @",
        "jelly @ stiffness=0 pressure=0",
        "jelly @ radius=2 detail=1",
        "jelly @ radius=0.3 detail=3",
    ];
    for (index, first) in kinds.into_iter().enumerate() {
        for (second, speed) in kinds[index..].iter().flat_map(|second| [(second, 15), (second, 100)]) {
            let toys = [
                first.replace('@', &format!("0 500 9 {speed} 0 0")),
                second.replace('@', &format!("6 500.02 9.01 -{speed} 0 0")),
            ];
            let rig = play(&format!("{}; wait 3", toys.join(";")));
            let case = format!("{first} and {second} at {speed}");
            assert!(
                rig.toy(0).velocity().x - rig.toy(1).velocity().x < 0.5 * speed as f32,
                "{case} passed through"
            );
            assert_eq!(points_inside(&rig), 0.0, "{case}");
        }
    }
}

#[test]
fn a_heap_spawned_on_one_spot_comes_apart() {
    let rig =
        play(&format!("{} wait 8", "jelly 5 1 5; plush 5 1 5; jelly 5 1 5 radius=1 detail=1;".repeat(4)));
    assert_eq!(points_inside(&rig), 0.0);
    assert!(rig.0.toys().all(|toy| volume(toy) > 0.4 * f64::from(toy.toy().radius()).powi(3) * 4.0));
}

#[test]
fn the_smallest_fruit_stays_out_of_the_largest_coarsest_jelly() {
    for (settings, speed) in ["", "stiffness=0 pressure=0", "stiffness=1"]
        .into_iter()
        .flat_map(|settings| [3.0, 30.0, 100.0, 199.0].map(|speed| (settings, speed)))
    {
        for shot in 0..8 {
            let mut rig = play(&format!("jelly 20 3 20 radius=3 detail=1 {settings}; wait 0.5"));
            let way =
                DVec3::new(f64::from(shot * 2).cos(), 0.3 + 0.3 * f64::from(shot), f64::from(shot * 2).sin())
                    .normalize();
            let ([x, y, z], [vx, vy, vz]) =
                ((rig.toy(0).position() + way * 4.2).to_array(), (way * -speed).to_array());
            rig.run(&format!("fruit 1 {x} {y} {z} {vx} {vy} {vz}"));
            let inside = rig.trace(2.0, |rig| MeasuredSkin::all_of(&rig.0)[0].holds(rig.toy(1).position()));
            // At top speed it may be a tick before the skin has given way.
            let allowed = usize::from(speed > 100.0);
            assert!(
                inside.iter().filter(|&&inside| inside).count() <= allowed,
                "{settings} at {speed}, shot {shot}"
            );
        }
    }
}

#[test]
fn nothing_lodges_between_a_plushs_beads() {
    for shot in 0..12 {
        let way =
            DVec3::new(f64::from(shot).cos(), 0.25 * f64::from(shot), f64::from(shot).sin()).normalize();
        let ([x, y, z], [vx, vy, vz]) =
            ((DVec3::new(9.0, 0.7, 9.0) + way * 2.0).to_array(), (way * -30.0).to_array());
        let rig = play(&format!("plush 9 1 9 radius=1; wait 2; fruit 1 {x} {y} {z} {vx} {vy} {vz}; wait 4"));
        assert!(!MeasuredSkin::all_of(&rig.0)[0].holds(rig.toy(1).position()), "shot {shot}");
    }
}

#[test]
fn a_blocks_corner_does_not_poke_through_a_skin() {
    /// How far in from the corner, along each axis, a point must still be outside the skin, m.
    const ALLOWED: f64 = 0.03;
    for toy in
        ["jelly @", "jelly @ detail=1", "jelly @ radius=3 detail=1", "jelly @ radius=2", "plush @ radius=1"]
    {
        for off in [0.0, 0.13, 0.3] {
            let mut rig = play(&format!(
                "fill 5 0 5 5 3 5 stone; {}",
                toy.replace('@', &format!("{} 8 5.9", 6.0 - off))
            ));
            let corners = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
                .map(|(x, z)| DVec3::new(5.5, 3.5, 5.5) + DVec3::new(x, 1.0, z) * (0.5 - ALLOWED));
            let poked = rig.trace(3.0, |rig| {
                corners.iter().any(|&corner| MeasuredSkin::all_of(&rig.0)[0].holds(corner))
            });
            assert!(!poked.contains(&true), "{toy}, {off} off");
        }
    }
}

#[test]
fn a_jelly_bears_a_watermelon_and_both_fall_asleep() {
    let rig = play(&format!("{} jelly 1.5 1.2 1.5 radius=1.2; fruit 11 1.5 3.8 1.5; wait 12", pit(3)));
    assert!(rig.toy(1).position().y > 2.7 && rig.0.toys().all(|toy| toy.is_asleep()));
}
