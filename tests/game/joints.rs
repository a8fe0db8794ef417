//! Joints against the laws of mechanics.

use std::f64::consts::TAU;

use proptest::prelude::*;
use serde_json::json;
use squishbox::glam::{DVec3, Vec3};

use crate::rig::{Rig, TICK, assert_near, ordeal_count, play, seeded};

pub const GRAVITY: f64 = 9.8;

/// The command for a crate of 1 m and 10 kg.
pub fn cube(x: f64, y: f64, z: f64) -> String {
    format!("prop {x} {y} {z} model=loose-crate;")
}

/// Commands that put a box of planks on the clipboard.
pub fn planks(size: [i32; 3]) -> String {
    let [x, y, z] = size.map(|side| side - 1);
    format!("fill 0 200 0 {x} {0} {z} planks; copy 0 200 0 {x} {0} {z}; undo;", 200 + y)
}

/// A game that has played a script with the player out of the way.
pub fn aside(script: &str) -> Rig {
    play(&format!("tp -20 0 20; breaking off; {script}"))
}

impl Rig {
    pub fn worst_error(&self) -> f64 {
        self.0.joints().map(|joint| joint.error()).fold(0.0, f64::max)
    }

    pub fn spin(&self, index: usize) -> Vec3 {
        self.toy(index).spin().unwrap()
    }

    /// The numbers of the two toys of each joint, with 0 for the world.
    pub fn joined(&self) -> Vec<[u64; 2]> {
        self.0.joints().map(|joint| joint.toys().map(|toy| toy.map_or(0, |toy| toy.number()))).collect()
    }
}

/// The mean time between the moments at which a trace rises through zero.
fn period(trace: &[f64]) -> f64 {
    let rises = trace.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> =
        rises.map(|(tick, pair)| (tick as f64 + pair[0] / (pair[0] - pair[1])) * TICK).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

#[test]
fn a_pendulum_has_its_period_whatever_swings_and_however_it_is_hung() {
    let (length, (x, y)) = (4.0, (4.0 * 0.1_f64.sin(), 20.0 - 4.0 * 0.1_f64.cos()));
    let (rope, apple) = (format!("join rope 1 world {x} {y} 0 0 20 0"), 0.16 * 1.2_f64.powi(6));
    // Each has its moment of inertia about its centre, for a mass of 1, if it turns with the swing.
    for (toy, joint, inertia) in [
        (cube(x, y, 0.0), rope.as_str(), 0.0),
        (cube(x, y, 0.0), "join ball 1 world 0 20 0", 1.0 / 6.0),
        (cube(x, y, 0.0), "join hinge world 1 0 20 0 axis=z", 1.0 / 6.0),
        (format!("fruit apple {x} {y} 0;"), &rope, 0.0),
        (format!("fruit apple {x} {y} 0;"), "join ball 1 world 0 20 0", 0.4 * apple * apple),
        (format!("jelly {x} {y} 0;"), &rope, 0.0),
        (format!("plush {x} {y} 0;"), &rope, 0.0),
    ] {
        let trace = aside(&format!("{toy} {joint}")).trace(14.0, |rig| rig.toy(0).position().x);
        let expected = TAU * ((length * length + inertia) / (GRAVITY * length)).sqrt();
        assert!((period(&trace) / expected - 1.0).abs() < 0.005, "{toy} {joint}: {}", period(&trace));
    }
}

#[test]
fn a_swing_from_level_keeps_nearly_all_its_energy_and_gains_none() {
    let mut rig = aside(&format!("{} join ball 1 world 0 20 0", cube(4.0, 20.0, 0.0)));
    rig.run("wait 1");
    let rise = rig.peak(3.0, |rig| rig.toy(0).position().y) - 16.0;
    assert!((3.6..4.0).contains(&rise), "{rise}");
}

#[test]
fn a_spring_has_its_period_its_sag_and_its_damping() {
    for stiffness in [40.0, 400.0, 4000.0] {
        let hung = |damping| {
            aside(&format!(
                "{} join spring 1 world 0 20 0 0 26 0 stiffness={stiffness} damping={damping}",
                cube(0.0, 20.0, 0.0)
            ))
        };
        let sag = 10.0 * GRAVITY / stiffness;
        let height = |rig: &Rig| (rig.toy(0).position().y - 20.0) / sag + 1.0;
        assert_near(period(&hung(0.0).trace(8.0, height)) / (TAU * (10.0 / stiffness).sqrt()), 1.0, 0.005);
        // The first overshoot of a damped spring is exp(−πζ / √(1 − ζ²)).
        assert_near(hung(0.3).peak(4.0, |rig| -height(rig)), 0.372, 0.025);
        assert!(hung(1.0).peak(4.0, |rig| -height(rig)) < 0.01);
    }
}

#[test]
fn the_stiffest_spring_on_the_lightest_toy_is_steady() {
    let mut rig = aside(
        "prop 0 20 0 model=loose-crate scale=0.03; join spring 1 world 0.01 20 0 0 22 0 stiffness=1e9 damping=0",
    );
    assert!(rig.peak(3.0, |rig| rig.toy(0).position().distance(DVec3::Y * 20.0)) < 0.05);
}

#[test]
fn a_see_saw_balances_by_moments() {
    let tilt = |arm: f64| {
        let plank = format!("{} prop 0 3 0; join hinge 1 world 0 3.5 0 axis=z;", planks([11, 1, 1]));
        let mut rig =
            aside(&format!("{plank} {} prop -2 4.5 0; {} wait 2", planks([1, 2, 1]), cube(arm, 4.0, 0.0)));
        assert!(rig.peak(0.1, Rig::worst_error) < 0.002);
        rig.toy(0).prop().unwrap().rotation.to_scaled_axis().z
    };
    assert!(tilt(4.0).abs() < 0.01 && tilt(3.0) > 0.1 && tilt(5.0) < -0.1, "{:?}", [3.0, 4.0, 5.0].map(tilt));
}

#[test]
fn a_motor_drives_the_first_toy_right_handed_and_stalls_at_its_strength() {
    let arm = |strength: f64| {
        aside(&format!(
            "{} join hinge 1 world 0 20 0 axis=z speed=0.5 strength={strength}",
            cube(0.0, 18.0, 0.0)
        ))
    };
    let mut strong = arm(200.0);
    assert!(strong.trace(14.0, |rig| rig.spin(0).z)[30..].iter().all(|spin| (spin - 0.5).abs() < 0.005));
    // The crate weighs 98 N at 2 m, so half of that torque holds it at 30°.
    let mut weak = arm(98.0);
    weak.run("wait 5");
    let reaches = weak.trace(12.0, |rig| rig.toy(0).position().x);
    assert_near(reaches.iter().sum::<f64>() / reaches.len() as f64, 1.0, 0.04);

    let lifted = |strength: f64| {
        let rig = aside(&format!(
            "{} join slider 1 world 0 20 0 speed=2 strength={strength}; wait 1",
            cube(0.0, 20.0, 0.0)
        ));
        rig.toy(0).velocity().y
    };
    assert_near(lifted(500.0), 2.0, 0.01);
    assert_near(lifted(108.0), 1.0, 0.04);
    assert_near(lifted(88.0), -1.0, 0.04);
}

#[test]
fn a_motor_between_two_free_toys_turns_them_opposite_ways() {
    let rig = aside(&format!(
        "{} {} join hinge 1 2 0 90.5 0 speed=4; wait 1",
        cube(0.0, 90.0, 0.0),
        cube(0.0, 91.0, 0.0)
    ));
    assert_near(rig.spin(0).y, 2.0, 0.02);
    assert_near(rig.spin(1).y, -2.0, 0.02);
}

#[test]
fn the_slowest_motor_does_not_fall_asleep() {
    let rig = aside(&format!("{} join hinge 1 world 0 9 0 speed=0.005; wait 10", cube(0.0, 9.0, 0.0)));
    assert_near(rig.toy(0).prop().unwrap().rotation.to_scaled_axis().y, 0.05, 0.002);
}

#[test]
fn a_slider_keeps_to_its_axis_and_stops_at_its_length() {
    let mut rig = aside(&format!(
        "{} join slider 1 world 0 9 1 axis=x length=3; push 1 5 5 5 1 2 3",
        cube(0.0, 9.0, 0.0)
    ));
    assert_near(rig.peak(2.0, |rig| rig.toy(0).position().x), 3.0, 0.01);
    assert!(rig.toy(0).position().with_x(0.0).distance(DVec3::Y * 9.0) < 0.002, "{}", rig.toy(0).position());
    assert!(rig.toy(0).prop().unwrap().rotation.to_scaled_axis().length() < 0.002);
}

/// Fifteen links of some size, with a hundred times the mass of one at their end. They start along a direction.
fn loaded_chain(kind: &str, size: f64, way: DVec3) -> Rig {
    let at = |links: f64| {
        let DVec3 { x, y, z } = DVec3::Y * 60.0 + way * (size * links);
        format!("{x} {y} {z}")
    };
    let mut script = planks([1, 1, 1]);
    (0..15).for_each(|link| script += &format!("prop {} scale={size};", at(1.2 * f64::from(link) + 0.6)));
    script += &format!("{} prop {} scale={size};", planks([5, 4, 5]), at(20.7));
    for joint in 0..16 {
        let (above, place) =
            (if joint == 0 { "world".to_owned() } else { joint.to_string() }, 1.2 * f64::from(joint));
        let ends =
            if kind == "rope" { format!("{} {}", at(place + 0.1), at(place - 0.1)) } else { at(place) };
        script += &format!("join {kind} {} {above} {ends};", joint + 1);
    }
    aside(&script)
}

#[test]
fn a_chain_of_fifteen_stretches_under_one_percent_with_a_hundred_links_of_mass_on_it() {
    for (kind, size) in [("ball", 1.0), ("ball", 0.2), ("rope", 1.0), ("rope", 0.2)] {
        for way in [DVec3::NEG_Y, DVec3::X] {
            let stretch =
                loaded_chain(kind, size, way).peak(10.0, |rig| rig.0.joints().map(|it| it.error()).sum());
            assert!(stretch < 0.01 * 18.0 * size, "{kind} of {size} along {way}: {stretch}");
        }
    }
    let mut rig = loaded_chain("ball", 1.0, DVec3::NEG_Y);
    rig.run("wait 3");
    assert!(rig.0.toys().all(|toy| toy.is_asleep()));
}

#[test]
fn a_rope_is_slack_within_its_length_and_winds_in_what_is_beyond_it() {
    let mut rig =
        aside(&format!("{} join rope 1 world 0 20 0 0 21 0 length=6; wait 0.5", cube(0.0, 20.0, 0.0)));
    assert_near(rig.toy(0).position().y, 20.0 - GRAVITY / 8.0, 0.03);
    assert!(rig.peak(2.0, |rig| 15.0 - rig.toy(0).position().y) < 0.01);
    rig.run("tune-joint 1 length=2");
    assert_near(rig.worst_error(), 4.0, 0.01);
    assert!(rig.peak(4.0, Rig::fastest_toy) < 4.5);
    assert_near(rig.toy(0).position().y, 19.0, 0.01);
}

#[test]
fn a_welded_beam_holds_level_and_a_light_foot_bears_a_heavy_body() {
    let beam: String = (1..=10).map(|x| cube(x.into(), 9.0, 0.0)).collect();
    let welds: String = (1..10).map(|x| format!("join weld {x} {} {x}.5 9 0;", x + 1)).collect();
    let rig = aside(&format!("{beam} {welds} join weld 1 world 0.5 9 0; wait 2"));
    assert_near(rig.toy(9).position().y, 9.0, 0.01);

    let rig = aside(&format!(
        "{} {} prop 0 3 0; join weld 1 2 0 1 0; wait 4",
        cube(0.0, 0.5, 0.0),
        planks([5, 4, 5])
    ));
    assert_near(rig.toy(1).position().y, 3.0, 0.02);
    assert!(rig.toy(1).is_asleep());
}

#[test]
fn a_free_contraption_keeps_its_momentum() {
    for joint in
        ["ball 1 2 1 900 0", "weld 1 2 1 900 0", "rope 1 2 0 900 0 2 900 0", "spring 1 2 0 900 0 2 900 0"]
    {
        let rig = aside(&format!(
            "{} {} join {joint}; push 1 -3 0 6; wait 3",
            cube(0.0, 900.0, 0.0),
            cube(2.0, 900.0, 0.0)
        ));
        let momentum = rig.toy(0).velocity() + rig.toy(1).velocity();
        assert!(momentum.distance(Vec3::new(-3.0, -6.0 * GRAVITY as f32, 6.0)) < 0.02, "{joint}: {momentum}");
    }
}

#[test]
fn toys_pass_through_each_other_if_they_are_held_close_but_not_on_a_rope() {
    let toys =
        ["prop X 50 0 model=loose-crate", "fruit cherry X 50 0", "jelly X 50 0", "prop X 50 0 model=pig"];
    for (a, b) in toys.iter().flat_map(|a| toys.map(|b| (a.replace('X', "0"), b.replace('X', "0.1")))) {
        let gap = |joint: &str| {
            let rig = aside(&format!("{a}; {b}; join {joint}; wait 1"));
            rig.toy(0).position().distance(rig.toys().last().unwrap().position())
        };
        assert!((gap("slider 1 2 0 50 0 axis=x") - 0.1).abs() < 0.02, "{a}; {b}");
        assert!(
            a.starts_with("fruit") && b.starts_with("fruit") || gap("rope 1 2 0 50 0 0 50 0 length=9") > 0.3,
            "{a}; {b}"
        );
    }
}

#[test]
fn a_heavy_load_comes_to_rest_under_every_soft_toy() {
    for toy in
        ["jelly 0 20 0", "plush 0 20 0", "prop 0 20 0 model=pig", "prop 0 20 0 model=loose-crate squish=0.4"]
    {
        let ropes = "join rope 1 world 0 20.4 0 0 23 0; join rope 2 1 0 17.5 0 0 19.6 0";
        let rig = aside(&format!("{toy}; {} {ropes}; wait 50", cube(0.0, 17.0, 0.0)));
        assert!(rig.toy(0).is_asleep() && rig.worst_error() < 0.01, "{toy}: {}", rig.fastest_toy());
        assert!(rig.toy(1).position().y > 16.5, "{toy}: {}", rig.toy(1).position());
    }
}

#[test]
fn a_balloon_lifts_and_a_thruster_pushes_with_its_force() {
    let after = |attachment: &str| {
        aside(&format!("{} attach {attachment}; wait 1", cube(0.0, 50.0, 0.0))).toy(0).velocity()
    };
    assert!(after("balloon 1 0 50.5 0 force=196").distance(Vec3::Y * 9.8) < 0.1);
    assert!(after("balloon 1 0 50.5 0 force=49").distance(Vec3::Y * -4.9) < 0.1);
    assert!(after("thruster 1 0 50 0.5 0 0 -2 force=30").distance(Vec3::new(0.0, -9.8, -3.0)) < 0.05);

    let turning = format!(
        "{} join hinge 1 world 0 9 0; attach thruster 1 0.5 9 0 0 0 -1 force=10; wait 2",
        cube(0.0, 9.0, 0.0)
    );
    assert_near(aside(&turning).spin(0).y, 2.0 * 5.0 / (10.0 / 6.0), 0.3);
}

#[test]
fn a_balloon_with_no_force_lifts_any_toy_gently_and_stops_under_the_top_of_the_world() {
    for toy in ["plush 0 1 0", "fruit cherry 0 1 0", "prop 0 1 0 model=heavy-ball", "prop 0 1 0 model=duck"] {
        let mut rig = aside(&format!("{toy}; attach balloon 1 0 1.3 0; wait 6"));
        assert!((8.0..20.0).contains(&rig.toy(0).position().y), "{toy}: {}", rig.toy(0).position());
        assert!(rig.peak(200.0, |rig| rig.toy(0).position().y) < 512.0);
    }
}

#[test]
fn a_channel_works_motors_balloons_and_thrusters_even_when_they_sleep() {
    for joint in
        ["join hinge 1 world 0 0.6 0 speed=2", "attach balloon 1 0 1 0", "attach thruster 1 0 0.6 0 1 0 0"]
    {
        let mut rig =
            aside(&format!("{} {joint} channel=blue; wait 3; channel red on; wait 1", cube(0.0, 0.6, 0.0)));
        assert!(rig.toy(0).is_asleep(), "{joint}");
        rig.run("channel blue on; wait 1");
        assert!(rig.toy(0).velocity().length() + rig.spin(0).length() > 1.0, "{joint}");
    }
}

#[test]
fn joints_are_reported_and_bad_ones_are_refused_by_name() {
    let mut rig = aside(&format!(
        "{} {} join rope 1 world 0 1 0 0 4 0; attach seat 2 3 1 0",
        cube(0.0, 0.5, 0.0),
        cube(3.0, 0.5, 0.0)
    ));
    let rope = json!({"id": 1, "kind": "rope", "a": 1, "b": null, "error": 0.0, "length": 3.0, "points": [[0.0, 1.0, 0.0], [0.0, 4.0, 0.0]]});
    assert_eq!(rig.show("joints")["joints"][0], rope);
    let hash = rig.show("hash");
    for (line, cause) in [
        ("join chain 1 2 0 0 0", "unknown joint 'chain'"),
        ("join ball 1 1 0 0 0", "two different things"),
        ("join ball world world 0 0 0", "two different things"),
        ("join ball 1 9 0 0 0", "no toy with the id 9"),
        ("join ball 1 wrld 0 0 0", "B must be a toy's id"),
        ("join ball 1 2 0 0 0 speed=1", "a ball has no settings"),
        ("join ball 1 2 900 0 0", "at most 256 m"),
        ("join rope 1 2 0 0 0", "X is missing"),
        ("join rope 1 2 0 0 0 3 0 0 length=-1", "length must be from 0 to 256"),
        ("join spring 1 2 0 0 0 3 0 0 damping=2", "damping must be from 0 to 1"),
        ("join hinge 1 2 0 0 0 axis=w", "unknown axis 'w'"),
        ("join hinge 1 2 0 0 0 channel=pink", "unknown channel 'pink'"),
        ("join hinge 1 2 0 0 0 speed=nan", "speed must be a finite number"),
        ("attach thruster 1 0 0 0 0 0 0", "direction cannot be 0 0 0"),
        ("attach wheel world 0 0 0", "ID must be"),
        ("unjoin 7", "no joint with the id 7"),
        ("tune-joint 1 force=3", "a rope has no setting 'force'"),
        ("sit 1", "no seat"),
    ] {
        assert!(rig.refusal(line).contains(cause), "{line}: {}", rig.refusal(line));
    }
    assert_eq!(rig.show("hash"), hash);
}

#[test]
fn a_world_holds_ten_thousand_joints_even_on_one_toy() {
    let mut rig = aside(&cube(0.0, 9.0, 0.0));
    rig.run(
        &(0..10_000)
            .map(|nth| format!("join rope 1 world 0 9.5 0 {} 30 {};", nth % 100 - 50, nth / 100 - 50))
            .collect::<String>(),
    );
    assert!(rig.refusal("attach balloon 1 0 9 0").contains("at most 10000 joints"));
    assert!(rig.peak(0.5, Rig::fastest_toy) < 0.5);
}

#[test]
fn impossible_joints_strain_but_stay_where_they_are() {
    for toy in ["prop 0 9 0 model=loose-crate", "fruit cherry 0 9 0", "jelly 0 9 0", "prop 0 9 0 model=pig"] {
        for joints in [
            "join rope 1 world 0.2 9 0 9 9 0 length=1; join rope 1 world -0.2 9 0 -9 9.5 0 length=1",
            "join weld 1 world 0 9 0; join hinge 1 world 0 9 0 speed=40 strength=1e9",
            "join slider 1 world 0 9 0 speed=50 strength=1e9; join slider 1 world 0 9 0 speed=-50 strength=1e9",
            "join ball 1 world 0 9 0; attach thruster 1 0 9 0 1 0 0 force=1e9",
            "join rope 1 world 0 9 0 0 -9 0 length=0",
        ] {
            let mut rig = aside(&format!("{toy}; {joints}"));
            let farthest = rig.peak(5.0, |rig| rig.toy(0).position().distance(DVec3::Y * 9.0));
            assert!(farthest < 12.0 && rig.toy(0).position().y > -0.01, "{toy}; {joints}: {farthest}");
        }
    }
}

/// Up to eight toys of any kind, with joints of any kind between them.
fn any_tangle() -> impl Strategy<Value = String> {
    let point =
        || (-2.0..2.0, 1.0..5.0, -2.0..2.0).prop_map(|(x, y, z): (f64, f64, f64)| format!("{x} {y} {z}"));
    let toys = [
        "prop @ model=loose-crate",
        "prop @ model=plank",
        "prop @ model=heavy-ball",
        "prop @ model=die scale=0.03",
        "fruit grape @",
        "jelly @",
        "plush @",
        "prop @ model=frog",
    ];
    let joints = ["ball", "weld", "hinge", "slider", "rope", "spring"];
    let joint = (prop::sample::select(joints.to_vec()), 0..9_u32, 1..9_u32, point(), point(), 0.0..3.0)
        .prop_map(|(kind, a, step, from, to, amount): (_, u32, u32, _, _, f64)| {
            let [a, b] =
                [a, (a + step) % 9].map(|id| if id == 0 { "world".to_owned() } else { id.to_string() });
            match kind {
                "rope" | "spring" => format!("join {kind} {a} {b} {from} {to} length={amount};"),
                "hinge" if amount > 2.0 => format!("join hinge {a} {b} {from} axis=x speed={amount};"),
                _ => format!("join {kind} {a} {b} {from};"),
            }
        });
    let toy =
        (prop::sample::select(toys.to_vec()), point()).prop_map(|(toy, at)| toy.replace('@', &at) + ";");
    (prop::collection::vec(toy, 8), prop::collection::vec(joint, 4..24))
        .prop_map(|(toys, joints)| toys.concat() + &joints.concat())
}

proptest! {
    #![proptest_config(seeded(ordeal_count(40)))]

    #[test]
    fn no_tangle_of_joints_explodes(tangle in any_tangle()) {
        let mut rig = aside(&format!("merging off; {tangle}"));
        let fastest = rig.peak(5.0, Rig::fastest_toy);
        prop_assert!(fastest < 40.0, "{fastest} m/s");
        prop_assert!(rig.0.toys().all(|toy| toy.position().y > -0.1 && toy.position().length() < 60.0));
    }
}
