//! Soft props by themselves: how they sag, bounce, change their squish, and are saved.

use squishbox::bench::MeasuredLattice;
use squishbox::glam::{DVec3, Vec3};

use crate::rig::{Rig, assert_near, play};

/// A hollow house of 9 × 5 × 9, with a doorway in its north and south walls at x = 4.
pub const HOUSE: &str = "fill 0 0 0 8 4 8 planks; fill 1 0 1 7 3 7 air; fill 4 0 0 4 1 8 air;";

/// Commands for a soft cube of planks whose lowest corner is at a place.
pub fn soft_cube([x, y, z]: [i32; 3], side: i32, squish: f32) -> String {
    let corners = format!("{x} {y} {z} {} {} {}", x + side - 1, y + side - 1, z + side - 1);
    format!("fill {corners} planks; loosen {corners} squish={squish};")
}

/// A game that has played a script with the player out of the way.
pub fn apart(script: &str) -> Rig {
    play(&format!("tp -30 0 -30; {script}"))
}

impl Rig {
    pub fn height_of(&self, index: usize) -> f64 {
        let bounds = self.prop(index).bounds;
        bounds.max.y - bounds.min.y
    }
}

#[test]
fn a_soft_prop_is_reported_as_a_rigid_one_is_and_counts_as_a_soft_body_too() {
    let build = "fill 4 0 4 6 0 4 planks; set 6 1 4 stone shape=slab; set 4 1 4 gold shape=slope;";
    let [rigid, soft] =
        ["", "squish=0.5"].map(|squish| play(&format!("{build} loosen 0 0 0 9 9 9 {squish}")));
    let [ours, theirs] = [soft.prop(0), rigid.prop(0)];
    assert_eq!((ours.blocks, ours.mass, ours.squish, theirs.squish), (5, theirs.mass, 0.5, 0.0));
    assert_near(ours.volume, 4.0, 1e-4);
    assert!(
        ours.bounds.min.abs_diff_eq(theirs.bounds.min, 1e-4)
            && ours.bounds.max.abs_diff_eq(theirs.bounds.max, 1e-4)
    );
    assert_eq!(soft.toy(0).position(), rigid.toy(0).position());
    assert_eq!([soft.0.toy_counts().props, soft.0.toy_counts().soft_bodies], [1, 1]);
}

#[test]
fn a_cube_that_is_dropped_6_metres_squashes_bounces_wobbles_and_sleeps_with_its_volume() {
    let mut rig = apart(&soft_cube([0, 6, 0], 4, 0.5));
    let trace = rig.trace(4.0, |rig| (rig.prop(0).bounds.min.y, rig.height_of(0)));
    let landing = trace.iter().position(|&(bottom, _)| bottom < 0.01).unwrap();
    assert_near(landing as f64 / 60.0, (12.0_f64 / 9.8).sqrt(), 0.03);
    let after = &trace[landing..];
    assert!(after.iter().any(|&(_, height)| height < 3.3), "it squashes");
    assert!(after.iter().any(|&(bottom, _)| bottom > 1.0), "it bounces");
    assert!(after.windows(2).filter(|pair| pair[0].1 < 4.0 && pair[1].1 >= 4.0).count() >= 3, "it wobbles");
    rig.run("wait 5");
    assert!(rig.toy(0).is_asleep());
    assert_near(rig.prop(0).volume, 64.0, 0.64);
}

#[test]
fn a_beam_sags_more_as_its_squish_rises() {
    let sags = [0.01, 0.2, 0.4, 0.6].map(|squish| {
        let piers = "fill 0 0 0 2 4 2 stone; fill 9 0 0 11 4 2 stone; fill 0 5 1 11 5 1 planks;";
        5.0 - apart(&format!("{piers} loosen 0 5 1 11 5 1 squish={squish}; wait 8")).prop(0).bounds.min.y
    });
    assert!(
        sags.is_sorted_by(|less, more| 1.5 * less < *more) && sags[0] < 0.03 && sags[3] > 0.2,
        "{sags:?}"
    );
}

#[test]
fn a_cube_sags_by_the_same_share_of_its_height_at_every_size_and_scale() {
    let shares = [(4, 1.0), (16, 1.0), (40, 1.0), (16, 0.25), (10, 0.1), (20, 0.03)].map(|(side, scale)| {
        let (end, width) = (side - 1, f64::from(side) * scale);
        let copy = format!("fill 0 0 0 {end} {end} {end} planks; copy 0 0 0 {end} {end} {end}; undo;");
        let rig = apart(&format!("{copy} prop 0 {} 0 scale={scale} squish=0.7; wait 9", width / 2.0));
        1.0 - 2.0 * rig.toy(0).position().y / width
    });
    assert!(
        shares.iter().all(|share| (share / shares[0] - 1.0).abs() < 0.25) && shares[0] > 0.02,
        "{shares:?}"
    );
}

#[test]
fn a_hollow_house_stands_and_can_be_walked_through() {
    // The second house has so many blocks that its cells are wider than its doorway.
    let large = "fill -8 0 -16 16 11 8 planks; fill -7 0 -15 15 10 7 air; fill 4 0 -16 4 1 8 air;";
    for (house, height, north) in [(HOUSE, 5.0, 0.0), (large, 12.0, -16.0)] {
        let mut rig = apart(&format!("{house} loosen -20 0 -20 20 20 20 squish=0.2; wait 5"));
        assert_near(rig.height_of(0), height, 0.02 * height);
        let place = rig.toy(0).position();
        rig.run("tp 4.5 0 11; look 0 0; hold forward; wait 8");
        assert!(rig.position().z < north - 1.0 && rig.toy(0).position().distance(place) < 0.05);
        rig.run("tp 2.5 0 11; wait 3");
        assert_near(rig.position().z, 9.3, 0.15);
    }
}

#[test]
fn a_change_of_squish_keeps_the_place_the_velocity_and_the_spin() {
    let mut rig = apart(
        "fill 0 20 0 4 20 1 planks; set 0 21 0 gold shape=slab; loosen 0 20 0 4 21 1; push 1 1 9 2 0.3 1 0.5; wait 0.3",
    );
    for squish in [0.3, 0.9, 0.0, 1.0, 0.0] {
        let state = |rig: &Rig| {
            (rig.toy(0).position(), rig.toy(0).velocity(), rig.toy(0).spin().unwrap(), rig.prop(0).rotation)
        };
        let before = state(&rig);
        rig.run(&format!("tune 1 squish={squish}"));
        let after = state(&rig);
        assert!(
            after.0.distance(before.0) < 1e-5 && after.1.distance(before.1) < 1e-4,
            "{before:?} {after:?}"
        );
        assert!(
            after.2.distance(before.2) < 1e-3 && after.3.abs_diff_eq(before.3, 1e-3),
            "{before:?} {after:?}"
        );
        rig.run("wait 0.1");
        let parabola = before.0 + before.1.as_dvec3() * 0.1 - DVec3::Y * 0.049;
        assert!(rig.toy(0).position().distance(parabola) < 1e-3 && rig.prop(0).squish == squish);
    }
}

#[test]
fn a_soft_prop_in_flight_keeps_its_momentum_and_nearly_all_its_spin() {
    let rig = apart(&format!("{} push 1 3 40 0 1 2 1; wait 4", soft_cube([0, 1, 0], 4, 0.3)));
    assert!(rig.toy(0).velocity().distance(Vec3::new(3.0, 0.8, 0.0)) < 1e-2);
    assert!(rig.toy(0).spin().unwrap().distance(Vec3::new(1.0, 2.0, 1.0)) < 0.05);
}

#[test]
fn a_soft_prop_settles_into_the_very_blocks_that_it_was_made_of() {
    let mut rig = apart(&format!("{HOUSE} set 2 5 2 brick shape=stairs facing=east; set 3 5 3 torch"));
    let blocks =
        |rig: &Rig| (0..9 * 9 * 6).map(|at| rig.block(at % 9, at / 81, at / 9 % 9)).collect::<Vec<_>>();
    let before = blocks(&rig);
    rig.run("wand 0 0 0 squish=0.6; wait 3");
    assert_eq!((rig.built(), rig.prop(0).squish), (0, 0.6));
    rig.run("settle 1");
    assert!(blocks(&rig) == before && rig.toys().is_empty());
    rig.run("undo");
    assert_eq!((rig.built(), rig.prop(0).squish), (0, 0.6));
}

#[test]
fn an_arm_does_not_pass_through_its_own_body() {
    // A long, heavy arm reaches back over its base, two blocks above it.
    let clamp = "fill 0 0 0 13 1 2 planks; fill 0 2 0 0 4 2 planks; fill 0 4 0 12 4 2 stone;";
    let mut rig = apart(&format!("{clamp} loosen 0 0 0 13 4 2 squish=1"));
    let height = |rig: &Rig| {
        let lattice = MeasuredLattice::of(rig.toy(0)).unwrap();
        lattice.centre_of([12, 4, 1]).y - lattice.centre_of([12, 1, 1]).y
    };
    let least = -rig.peak(6.0, |rig| -height(rig));
    assert!(
        least > 0.5 && height(&rig) < 1.1,
        "its tip got within {least} of the base, and lies at {}",
        height(&rig)
    );
}

#[test]
fn blocks_that_hang_on_nothing_stay_part_of_a_soft_prop() {
    let face =
        "fill 0 0 0 3 3 3 planks; set 4 4 4 planks; set 1 6 1 planks; copy 0 0 0 4 6 4; undo; undo; undo;";
    let rig = apart(&format!("{face} prop 0 5 0 squish=0.2; wait 8"));
    assert!(rig.prop_sizes() == [66] && rig.height_of(0) > 6.3 && rig.toy(0).is_asleep());
}

#[test]
fn the_largest_prop_can_be_soft() {
    let mut rig = apart("fill 0 3 0 63 18 63 planks; loosen 0 3 0 63 18 63 squish=0.5");
    assert!(rig.prop(0).blocks == 65_536 && MeasuredLattice::of(rig.toy(0)).unwrap().cores.len() <= 512);
    rig.run("wait 12");
    assert!(rig.toy(0).is_asleep() && rig.prop(0).bounds.min.y > -0.05);
    assert_near(rig.prop(0).volume / 65_536.0, 1.0, 0.02);
}

#[test]
fn soft_wood_floats_half_under_and_belts_fans_and_pads_move_it() {
    let pond = apart(&format!(
        "fill -9 -6 -9 9 -1 9 water; fill 0 2 0 3 3 3 planks; loosen 0 2 0 3 3 3 squish={}; wait 15",
        0.4
    ));
    assert_near(pond.toy(0).position().y, 0.0, 0.05);
    assert!(pond.toy(0).is_asleep());

    let cube = soft_cube([0, 0, 0], 2, 0.4);
    let mut belt = apart(&format!("fill -2 -1 -2 30 -1 3 conveyor facing=east; {cube} wait 3"));
    let speed =
        belt.run("fruit 5 0 0.5 -1.5; wait 2; show toys")[0]["toys"][1]["velocity"][0].as_f64().unwrap();
    assert_near(belt.toy(0).velocity().x, speed, 0.15);
    for floor in ["bounce-pad", "fan"] {
        let mut rig = apart(&format!("fill -3 -1 -3 4 -1 4 {floor}; {cube}"));
        assert!(rig.peak(2.0, |rig| rig.toy(0).position().y) > 2.5, "{floor}");
    }
}

#[test]
fn a_sleeping_soft_prop_falls_when_its_support_goes_and_is_parked_when_far_away() {
    let mut rig = apart(&format!("fill 0 0 0 1 4 1 stone; {} wait 5", soft_cube([0, 5, 0], 2, 0.4)));
    assert!(rig.toy(0).is_asleep());
    rig.run("fill 0 0 0 1 4 1 air; wait 0.5; tp 400 0 0; wait 0.1");
    let parked = rig.toy(0).position();
    assert_eq!((rig.run("wait 2").len(), rig.toy(0).position()), (0, parked));
    rig.run("tp -9 0 0; wait 6");
    assert!(parked.y < 5.0 && rig.toy(0).position().y < 1.01);
}

#[test]
fn bad_settings_and_a_full_world_are_refused_by_name() {
    let mut rig = apart(&format!("set 9 0 9 stone; loosen 9 0 9 9 0 9; {}", soft_cube([0, 0, 0], 2, 0.5)));
    let hash = rig.show("hash");
    for (command, cause) in [
        ("tune 1 squish=1.5", "squish must be from 0 to 1"),
        ("tune 1 squish=0.5 scale=0.5", "keeps its scale"),
        ("tune 2 stiffness=1", "no setting 'stiffness'"),
        ("loosen 0 -1 0 1 -1 1 squish=-1", "squish must be from 0 to 1"),
        ("loosen 0 -1 0 1 -1 1 scale=0.5", "no setting 'scale'"),
        ("wand 5 -1 5", "select a box"),
    ] {
        assert!(rig.refusal(command).contains(cause), "{command}");
        assert_eq!(rig.show("hash"), hash);
    }
    rig.run(&"jelly 20 5 20 detail=1;".repeat(499));
    for command in
        ["tune 1 squish=0.5", "prop 0 9 0 model=pig", "loosen 0 -1 0 1 -1 1 squish=1", "cut 2 1 1 1 1 0 0"]
    {
        assert!(rig.refusal(command).contains("at most 500 soft bodies"), "{command}");
    }
}
