use squishbox::{Block, Event, Input};

use crate::rig::{assert_near, play};

/// Its surface is at y = 0, level with the ground.
const POOL: &str = "fill -12 -12 -12 12 -1 12 water;";

#[test]
fn a_swimmer_sinks_slowly_and_holds_their_head_up_with_jump() {
    for movement in ["standard", "classic"] {
        let mut rig = play(&format!("{POOL} movement {movement}; tp 0.5 -3 0.5; wait 2"));
        assert!(rig.0.player().is_swimming() && !rig.on_ground());
        assert_near(rig.velocity().y, -0.6, 0.01);
        rig.run("hold jump; wait 5");
        let eyes = rig.trace(2.0, |rig| rig.0.player().eye().y);
        assert!(eyes.iter().all(|&eye| eye > 0.15 && (eye - eyes[0]).abs() < 0.01), "{movement}: {eyes:?}");
        rig.run("release jump; hold sneak; wait 6");
        assert!(rig.on_ground() && rig.position().y == -12.0);
    }
}

#[test]
fn water_breaks_a_fall_and_slows_a_walk() {
    let mut rig = play(&format!("{POOL} tp 0.5 20 0.5; hold jump"));
    assert!(rig.peak(4.0, |rig| -rig.position().y) < 9.0);
    rig.run("hold forward; wait 1.5");
    assert_near(rig.velocity().z, -0.6 * 4.317, 0.01);

    let wader = play("fill -9 0 -20 9 0 9 water; hold forward; wait 2");
    assert!(wader.on_ground() && !wader.0.player().is_swimming());
    assert_near(wader.velocity().z, -0.6 * 4.317, 0.01);
}

#[test]
fn a_sprinting_swimmer_goes_where_they_look() {
    let rig = play(&format!("{POOL} tp 0.5 -3 0.5; look 0 -45; hold forward sprint; wait 1.5"));
    assert_near(rig.velocity().y, rig.velocity().z, 0.01);
    assert!(rig.velocity().y < -2.5);
}

#[test]
fn a_swimmer_climbs_onto_a_low_bank_but_not_a_high_one() {
    for movement in ["standard", "classic"] {
        for (bank, climbs) in [(-1, true), (0, true), (1, true), (2, false)] {
            let shore = format!(
                "fill -12 -9 -40 12 2 -4 air; fill -12 -9 -40 12 -1 -4 water; fill -12 -9 -40 12 {} -4 stone",
                bank - 1
            );
            let mut rig =
                play(&format!("{POOL} {shore}; movement {movement}; tp 0.5 -2 0.5; hold forward jump"));
            let landed =
                rig.trace(6.0, |rig| rig.on_ground() && rig.position().y == f64::from(bank)).contains(&true);
            assert_eq!(landed, climbs, "{movement}, a bank at {bank}");
        }
    }
}

#[test]
fn a_wader_climbs_onto_a_bank_one_block_above_the_water() {
    let mut rig =
        play("fill -3 -1 -3 3 -1 3 water; fill -9 0 -60 9 0 -4 stone; tp 0.5 -1 0.5; hold forward jump");
    assert!(rig.trace(4.0, |rig| rig.on_ground() && rig.position().y == 1.0).contains(&true));
}

#[test]
fn every_toy_bobs_up_and_comes_to_rest_half_under() {
    let toys = ["fruit 1", "fruit 6", "fruit 11", "jelly", "plush"].map(|toy| (toy, ""));
    for (toy, settings) in toys.into_iter().chain([
        ("jelly", "preset=trampoline"),
        ("jelly", "preset=water-balloon"),
        ("plush", "preset=beanbag"),
    ]) {
        let mut rig = play(&format!("{POOL} tp 20 0 0; {toy} 0.3 5 0.4 1 0 0 {settings}"));
        let heights = rig.trace(25.0, |rig| rig.toy(0).position().y);
        let crossings = heights.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        assert!(crossings >= 4 && rig.toy(0).is_asleep(), "{toy} {settings}: {crossings}");
        assert_near(rig.toy(0).position().y, 0.0, 0.06 * f64::from(rig.toy(0).radius()));

        rig.run("fill -12 -2 -12 12 -1 12 air; wait 5");
        assert!(rig.toy(0).position().y < -1.5, "{toy} {settings} follows the water down");
    }
}

#[test]
fn a_toy_rises_from_the_bed_and_the_fastest_is_stopped_by_a_few_metres() {
    let mut rig =
        play(&format!("{POOL} tp 20 0 0; fruit 3 0 -11.5 0; jelly 5 -11 0; fruit 1 -5 1 0 0 -200 0"));
    assert!(rig.peak(15.0, |rig| -rig.toy(2).position().y) < 9.0);
    assert!(rig.toys().iter().all(|toy| toy.position().y.abs() < 0.1));
}

#[test]
fn a_floating_crowd_comes_to_rest() {
    let fruits: String = (0..150)
        .map(|n| {
            format!(
                "fruit {} {} {} {};",
                1 + n % 5,
                0.7 + f64::from(n % 5) * 0.81,
                1 + n / 25,
                0.6 + f64::from(n / 5 % 5) * 0.9 + f64::from(n) * 1e-3
            )
        })
        .collect();
    let rig = play(&format!(
        "merging off; fill -1 0 -1 5 4 5 glass; fill 0 0 0 4 4 4 air; fill 0 -6 0 4 -1 4 water; tp 9 0 9; {fruits} wait 60"
    ));
    assert!(rig.toys().iter().all(|toy| toy.is_asleep()));
    assert_near(rig.toys().iter().map(|toy| toy.position().y).sum::<f64>() / 150.0, 0.0, 0.4);
}

#[test]
fn a_fall_into_water_makes_one_splash_on_its_surface() {
    let mut rig = play(&format!("{POOL} tp 20 0 0; fruit 4 1 3 2"));
    let events: Vec<Event> = (0..600).flat_map(|_| rig.0.step(&Input::default()).to_vec()).collect();
    let [Event::Splashed(splash)] = events[..] else { panic!("{events:?}") };
    assert_eq!(splash.position.to_array(), [1.0, 0.0, 2.0]);
}

#[test]
fn the_player_builds_through_water_and_digs_no_bubble_in_it() {
    let mut rig = play("fill -3 -2 -6 3 -1 -1 water; look 0 -55; tap remove; wait 0.1");
    assert_eq!([rig.block(0, -3, -3), rig.block(0, -1, -1)], [Block::WATER; 2]);
    rig.run("select water; tap remove; wait 0.1");
    assert_eq!(rig.block(0, -1, -1), Block::AIR);
}
