use squishbox::CranePhase;
use squishbox::glam::{DVec2, DVec3, Vec3Swizzles};

use crate::rig::{Rig, play};

/// Tries for one plush of a fresh machine, so far off its centre.
fn try_for(seed: usize, plush: usize, miss: f64) -> Rig {
    let mut rig = play(&format!("scene crane {seed}; wait 1.5"));
    let centre = rig.toy(plush).position().xz();
    // Towards the middle, so that no wall puts the aim right.
    let aim =
        centre + DVec2::from_angle(plush as f64 % 3.0 * 0.5 - 0.5).rotate((3.0 - centre).normalize()) * miss;
    rig.run(&format!("drop {} {}", aim.x, aim.y));
    rig
}

fn wins(miss: f64) -> usize {
    let is_won = |attempt: &usize| {
        let mut rig = try_for(*attempt, attempt % 12, miss);
        rig.run("wait 13");
        rig.0.crane().unwrap().prizes() > 0
    };
    (0..24).filter(is_won).count()
}

#[test]
fn a_well_aimed_grab_usually_wins_and_sometimes_slips() {
    assert!((17..24).contains(&wins(0.0)), "{}", wins(0.0));
}

#[test]
fn a_poorly_aimed_grab_does_not_win() {
    assert!(wins(0.65) <= 2, "{}", wins(0.65));
}

#[test]
fn a_prize_hangs_in_the_claw_counts_once_and_comes_out_at_the_front() {
    let mut rig = try_for(1, 6, 0.0);
    let rest = rig.toy(6).skin().unwrap().volume;
    let carried = rig.trace(14.0, |rig| {
        let crane = rig.0.crane().unwrap();
        (crane.phase() == CranePhase::Carrying).then(|| {
            (crane.stand().to_world(crane.claw()) - rig.toy(6).position(), rig.toy(6).skin().unwrap().volume)
        })
    });
    assert!(carried.iter().flatten().count() > 60);
    assert!(
        carried
            .iter()
            .flatten()
            .all(|&(offset, volume)| offset.distance(DVec3::Y * 0.65) < 0.3 && volume != rest)
    );
    let report = rig.show("crane")["crane"].clone();
    assert_eq!(
        (&report["prizes"], &report["stock"], &report["phase"]),
        (&1.into(), &11.into(), &"ready".into())
    );
    assert!(
        rig.toy(6).position().z > 7.0 && rig.toy(6).position().y < 0.6 && rig.show("score")["score"] == 1
    );
}

#[test]
fn keys_steer_the_claw_within_the_walls_and_not_while_it_is_down() {
    let mut rig = play("scene crane; hold right forward; wait 3");
    assert_eq!(rig.0.crane().unwrap().claw().xz(), DVec2::new(5.1, 0.9));
    rig.run("release right forward; tap jump; wait 0.5; hold left; wait 1");
    assert_eq!((rig.0.crane().unwrap().claw().x, rig.0.crane().unwrap().tries()), (5.1, 1));
    assert_eq!(rig.position().x, 3.0, "the player stays put");
}

#[test]
fn a_crane_is_placed_by_hand_facing_any_way_and_used_with_a_click() {
    for yaw in [0, 90, 180, 270] {
        let mut rig = play(&format!(
            "select crane; look {yaw} -20; tap place; wait 2; look {yaw} 5; tap place; wait 0.1"
        ));
        assert_eq!(rig.0.crane().map(|crane| crane.stock()), Some(12), "{yaw}");
        rig.run("drop 3.75 2.3; drop 2.35 2.2; drop 5.1 2.2; wait 14");
        assert!(rig.0.crane().is_some_and(|crane| crane.tries() == 3 && crane.prizes() >= 2), "{yaw}");
    }
}

#[test]
fn breaking_a_crane_frees_its_plushes_and_undo_mends_it() {
    let mut rig = play("build crane 5 2 5; wait 1; set 4 3 7 air");
    assert_eq!((rig.0.cranes().count(), rig.toys().len()), (0, 12));
    rig.run("undo");
    assert_eq!((rig.0.cranes().count(), rig.toys().len()), (1, 12));
    rig.run("undo");
    assert_eq!((rig.0.cranes().count(), rig.toys().len()), (0, 0));
    rig.run("redo; clear; use");
    assert_eq!(rig.0.crane().map(|crane| crane.stock()), Some(12));
}

#[test]
fn a_drop_does_not_wait_for_ever_while_time_stands_still() {
    for scene in ["crane", "fruit-box"] {
        let mut rig = play(&format!("scene {scene}; drop 1 1; wait 0.1; pause on"));
        assert!(rig.refusal("drop 2 2").contains("`pause off` first"));
    }
}

#[test]
fn the_claw_reaches_the_floor_along_every_wall() {
    for (x, z) in [(0, 0), (3, 0), (6, 0), (6, 3), (6, 6), (0, 2)] {
        let mut rig = play(&format!("scene crane; clear; drop {x} {z}"));
        assert!(-rig.peak(4.0, |rig| -rig.0.crane().unwrap().claw().y) < 1.1, "{x} {z}");
    }
}

#[test]
fn plushes_that_undo_brings_back_can_be_won() {
    assert_eq!(play("scene crane; wait 1; clear; undo; wait 0.1").0.crane().unwrap().stock(), 12);
}

#[test]
fn undoing_a_crane_takes_its_plushes_away_even_if_it_was_sunk_in_the_ground() {
    for height in [0, 2] {
        let mut rig = play(&format!("build crane 10 {height} 10; undo"));
        assert_eq!(rig.counts(), [0, 0]);
        rig.run("redo");
        assert_eq!(rig.counts(), [0, 12]);
    }
}

#[test]
fn the_soft_animals_are_prizes_and_stay_in_a_crane_that_is_refilled() {
    for model in ["pig", "duck", "frog", "bunny"] {
        let mut rig = play(&format!("scene crane; clear; prop 3.5 3 2.5 model={model}; wait 3"));
        assert_eq!(rig.0.crane().unwrap().stock(), 1);
        for _ in 0..4 {
            let place = rig.toy(0).position();
            if rig.0.crane().unwrap().prizes() == 0 {
                rig.run(&format!("drop {} {}; wait 14", place.x, place.z));
            }
        }
        assert_eq!(rig.0.crane().unwrap().prizes(), 1, "{model}");
    }
    let rig = play("scene crane; prop 3 4 3 model=duck; wait 2; restart; wait 1");
    assert_eq!((rig.0.crane().unwrap().stock(), rig.prop_sizes().len()), (12, 1));
}
