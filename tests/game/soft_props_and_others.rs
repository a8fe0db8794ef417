//! Soft props against the other toys, the player, the hand and the knife.

use squishbox::glam::DVec3;

use crate::rig::{Rig, assert_near, play};
use crate::soft_props::{HOUSE, apart, soft_cube};

/// A soft slab of 6 × 2 × 6 on the ground, whose top is at y = 2.
const MATTRESS: &str = "fill 0 0 0 5 1 5 planks; loosen 0 0 0 5 1 5 squish=0.4;";
/// A soft bar of 8 × 1 × 1 that lies along x, at the height of the player's chest.
const BAR: &str = "fill 0 1 0 7 1 0 planks; loosen 0 1 0 7 1 0 squish=0.5;";

impl Rig {
    fn turn_to(&mut self, point: DVec3) {
        let way = (point - self.0.player().eye()).normalize();
        self.run(&format!("look {} {}", way.x.atan2(-way.z).to_degrees(), way.y.asin().to_degrees()));
    }

    /// Pins the west end of the bar, and takes hold of its east end.
    fn hold_the_bar(&mut self) {
        self.run("tp 4 0 4");
        self.turn_to(DVec3::new(0.3, 1.5, 1.0));
        self.run("pin");
        self.turn_to(DVec3::new(7.7, 1.5, 1.0));
        self.run("grab");
    }

    fn length_of(&self, index: usize) -> f64 {
        self.prop(index).bounds.max.x - self.prop(index).bounds.min.x
    }
}

#[test]
fn every_kind_of_toy_comes_to_rest_on_a_soft_prop() {
    let props =
        ["loose-crate", "plank", "heavy-ball", "die", "pig"].map(|model| format!("prop 3 4 3 model={model}"));
    let others = ["fruit 1 3 4 3", "fruit 11 3 4 3", "jelly 3 4 3", "plush 3 4 3"].map(str::to_owned);
    for toy in props.into_iter().chain(others) {
        let mut rig = apart(&format!("{MATTRESS} {toy}"));
        let lowest = -rig.peak(10.0, |rig| -rig.toy(1).position().y);
        assert!(lowest > 1.8 && rig.toy(1).position().y < 3.3, "{toy} got down to {lowest}");
        assert!(rig.toys().iter().all(|toy| toy.is_asleep()), "{toy}");
    }
}

#[test]
fn a_soft_prop_rests_on_a_rigid_one_on_a_post_and_on_another_that_is_flush_with_it() {
    let deck = "fill 0 0 0 3 2 3 planks; loosen 0 0 0 3 2 3;";
    for base in [deck, "fill 1 0 1 2 2 2 stone;", "fill 0 0 0 3 2 3 planks; loosen 0 0 0 3 2 3 squish=0.2;"] {
        let rig = apart(&format!("{base} {} wait 8", soft_cube([0, 3, 0], 4, 0.3)));
        let top = *rig.toys().last().unwrap();
        assert!(
            top.position().distance(DVec3::new(2.0, 5.0, 2.0)) < 0.2 && top.is_asleep(),
            "{base} {}",
            top.position()
        );
    }
}

#[test]
fn a_post_does_not_go_between_the_points_of_a_coarse_lattice() {
    let posts = "fill 2 0 2 2 2 2 stone; fill 27 0 2 27 2 2 stone; fill 2 0 27 2 2 27 stone; fill 27 0 27 27 2 27 stone;";
    let rig =
        apart(&format!("{posts} fill 0 3 0 29 14 29 planks; loosen 0 3 0 29 14 29 squish=0.05; wait 6"));
    assert!(rig.prop(0).bounds.min.y > 1.5, "{:?}", rig.prop(0).bounds);
}

#[test]
fn a_cherry_drops_through_a_soft_ring() {
    let ring = "fill 0 0 0 4 1 4 planks; fill 2 0 2 2 1 2 air; loosen 0 0 0 4 1 4 squish=0.4;";
    let rig = apart(&format!("{ring} fruit 1 2.5 4 2.5; wait 3"));
    assert!(rig.toy(1).position().y < 0.3);
}

#[test]
fn a_hit_between_a_soft_prop_and_another_prop_keeps_their_momentum_at_any_speed() {
    for speed in [8.0, 190.0] {
        for toy in
            ["prop X model=loose-crate", "prop X model=heavy-ball", "prop X model=loose-crate squish=0.7"]
        {
            let target = "fill 0 0 0 2 2 2 planks; copy 0 0 0 2 2 2; undo; prop 1.5 1001.5 1.5 squish=0.5";
            let shot = toy.replace('X', &format!("-6 1001.5 1.5 {speed} 0 0"));
            let rig = apart(&format!("breaking off; {target}; {shot}; wait {}", 7.5 / speed + 0.25));
            let momentum = |index| f64::from(rig.prop(index).mass * rig.toy(index).velocity().x);
            assert_near((momentum(0) + momentum(1)) / f64::from(rig.prop(1).mass), speed, 0.01 * speed);
            assert!(
                rig.toy(1).position().x < rig.toy(0).position().x && momentum(0) > 0.0,
                "{toy} at {speed}"
            );
        }
    }
}

#[test]
fn toys_that_start_inside_a_soft_prop_come_out() {
    for toy in [
        "fruit 3 2 2 2",
        "jelly 2 2 2",
        "prop 2 2 2 model=loose-crate",
        "prop 2 2 2 model=pig",
        "prop 2 2 2 squish=0.5",
    ] {
        let cube = "fill 0 0 0 3 3 3 planks; copy 0 0 0 3 3 3; loosen 0 0 0 3 3 3 squish=0.5;";
        let rig = apart(&format!("{cube} {toy}; wait 8"));
        let apart = (rig.toy(0).position() - rig.toy(1).position()).abs().max_element();
        assert!(apart > 2.0 && apart < 12.0 && rig.toy(1).position().y > 0.0, "{toy} is {apart} m away");
    }
}

#[test]
fn the_player_keeps_standing_in_and_on_a_house_that_turns_soft() {
    for (place, height) in [("2.5 0 2.5", 0.0), ("4.5 5 4.5", 5.0)] {
        let mut rig = play(&format!("{HOUSE} tp {place}; wait 0.5; wand 0 0 0 squish=0.3"));
        assert!(rig.peak(3.0, |rig| (rig.position().y - height).abs()) < 0.35 && rig.on_ground());
        rig.run("pause on; wait 1");
        assert_near(rig.position().y, height, 0.35);
    }
}

#[test]
fn a_light_animal_slips_out_from_under_the_player_and_comes_right() {
    let rig = play("prop 0.5 0.6 0.5 model=pig; tp 0.4 3 0.5; wait 4");
    assert!(rig.position().y < 0.01 && rig.toy(0).position().distance(rig.position()) > 0.7);
    assert_near(rig.prop(0).volume, 632.0 * 0.09_f64.powi(3), 0.02);
}

#[test]
fn the_player_bounces_on_a_thick_soft_prop_and_not_on_a_thin_one() {
    let rebound = |top: i32| {
        let mut rig = play(&format!(
            "fill 0 0 0 5 {0} 5 planks; loosen 0 0 0 5 {0} 5 squish=0.5; tp 3 {1} 3",
            top - 1,
            top + 5
        ));
        let heights = rig.trace(2.0, |rig| rig.position().y - f64::from(top));
        heights.into_iter().skip_while(|&height| height > 0.05).fold(0.0, f64::max)
    };
    assert!(rebound(3) > 2.0 && rebound(1) < 0.5, "{} and {}", rebound(3), rebound(1));
}

#[test]
fn the_player_walks_up_soft_stairs_and_rides_a_soft_raft() {
    let stairs = "fill 0 0 0 2 1 5 planks; fill 0 0 6 2 0 6 planks; fill 0 1 6 2 1 6 planks shape=stairs facing=south; fill 0 0 7 2 0 7 planks shape=stairs facing=south;";
    let rig = play(&format!(
        "{stairs} loosen 0 0 0 2 1 7 squish=0.2; tp 1.5 0 9; look 0 0; hold forward; wait 1.6"
    ));
    assert!(rig.position().z < 5.0 && rig.position().y > 1.9, "{}", rig.position());

    let raft = play(&format!("fill -9 -1 -9 40 -1 9 conveyor facing=east; {MATTRESS} tp 3 2 3; wait 5"));
    assert!(raft.toy(0).position().x > 8.0);
    assert_near(raft.position().x, raft.toy(0).position().x, 0.6);
}

#[test]
fn a_soft_prop_stays_pinned_while_another_part_is_pulled_and_snaps_back() {
    let mut rig = play(&format!("breaking off; {BAR}"));
    rig.hold_the_bar();
    rig.run("reach 14; wait 2");
    assert!(
        rig.length_of(0) > 13.0 && rig.0.is_pinned(rig.toy(0).id()) && rig.0.grip().is_some(),
        "{}",
        rig.length_of(0)
    );
    assert_near(rig.prop(0).bounds.min.x, 0.0, 0.8);
    rig.run("let-go");
    assert!(rig.peak(0.5, |rig| -f64::from(rig.toy(0).velocity().x)) > 8.0, "it is a slingshot");
    rig.run("wait 6");
    assert!(rig.toy(0).radius() < 4.5 && rig.0.is_pinned(rig.toy(0).id()) && rig.prop_sizes() == [8]);
    rig.run("unpin 1");
    assert!(!rig.0.is_pinned(rig.toy(0).id()));
}

#[test]
fn a_jelly_stays_pinned_while_its_other_side_is_pulled() {
    let mut rig = play("jelly 0 1.6 -3 radius=1; pause on; tp 0 0 0");
    rig.turn_to(DVec3::new(-0.9, 1.6, -3.0));
    rig.run("pin");
    rig.turn_to(DVec3::new(0.9, 1.6, -3.0));
    rig.run("grab; pause off; look 50 0; reach 4; wait 1.5");
    let bounds = rig.toy(0).skin().unwrap().bounds;
    assert!(
        rig.0.is_pinned(rig.toy(0).id()) && bounds.min.x < 0.0 && bounds.max.x - bounds.min.x > 2.6,
        "{bounds:?}"
    );
    rig.run("let-go");
    assert!(rig.peak(0.3, |rig| -f64::from(rig.toy(0).velocity().x)) > 3.0);
}

#[test]
fn a_soft_prop_tears_when_it_is_pulled_too_far_and_the_hand_keeps_its_piece() {
    let mut rig = play(BAR);
    rig.hold_the_bar();
    rig.run("reach 24; wait 3");
    assert_eq!((rig.prop_sizes().len(), rig.prop_sizes().iter().sum::<usize>()), (2, 8));
    let held = rig.0.grip().unwrap().toy;
    let other = rig.toys().into_iter().find(|toy| toy.id() != held).unwrap();
    assert!(rig.0.is_pinned(other.id()) && !rig.0.is_pinned(held));
    rig.run("undo");
    assert_eq!((rig.toys().len(), rig.built()), (0, 8));
}

#[test]
fn a_blast_rips_a_soft_prop_into_soft_pieces_and_one_undo_mends_it() {
    let mut rig = apart("fill 0 5 0 15 5 1 planks; loosen 0 5 0 15 5 1 squish=0.5; blast 8 5.5 1 4; wait 1");
    let halves = rig.toys().into_iter().filter_map(|toy| toy.prop()).filter(|prop| prop.blocks == 12);
    assert_eq!(halves.map(|prop| prop.squish).collect::<Vec<f32>>(), [0.5; 2]);
    rig.run("undo");
    assert_eq!(rig.prop_sizes(), [32]);
}

#[test]
fn the_knife_cuts_across_and_upright_and_the_pieces_live_on_with_all_their_blocks() {
    let mut rig = play(&format!("{} tp 1 0 7; select knife; wait 3", soft_cube([0, 0, 0], 4, 0.4)));
    let centre = rig.toy(0).position();
    rig.turn_to(DVec3::new(1.0, 1.0, 4.0));
    rig.run("tap place; wait 0.02");
    assert_eq!(rig.prop_sizes(), [48, 16]);
    assert!(((3.0 * rig.toy(0).position() + rig.toy(1).position()) / 4.0).distance(centre) < 0.02);
    rig.turn_to(DVec3::new(2.5, 3.0, 4.0));
    rig.run("wait 0.5; tap remove; wait 4");
    assert_eq!(rig.prop_sizes(), [36, 16, 12]);
    assert!(rig.prop(2).bounds.min.y > 2.8 && rig.prop(2).squish == 0.4, "the top slice lies on the rest");
    rig.run("undo; undo");
    assert_eq!(rig.prop_sizes(), [64]);
}

#[test]
fn a_cut_takes_off_one_leg_and_not_the_other_and_is_refused_where_it_parts_nothing() {
    let arch = "fill 0 0 0 4 4 0 planks; fill 1 0 0 3 3 0 air; loosen 0 0 0 4 4 0 squish=0.2;";
    let mut rig = apart(&format!("{arch} cut 1 0.5 2 0.5 0 1 0; cut 2 0.5 1 0.5 0.1 1 0"));
    assert_eq!(rig.prop_sizes(), [11, 1, 1]);
    assert!(rig.refusal("cut 2 0 0 0 0 1 0").contains("nothing to cut"));
    assert!(rig.refusal("cut 1 0 0 0 0 0 0").contains("direction"));
    assert!(rig.refusal("tune 1 squish=0; cut 1 0 0 0 0 1 0").contains("not a soft prop"));
}

#[test]
fn a_soft_prop_can_be_built_on_where_it_has_sagged_to() {
    let mut rig = play(&format!("{} tp 2 0 7; select planks; wait 9", soft_cube([0, 0, 0], 4, 1.0)));
    let height = rig.height_of(0);
    rig.turn_to(DVec3::new(1.5, 1.4, 4.0));
    rig.run("tap place; wait 0.02");
    assert!(
        rig.prop_sizes() == [65]
            && (rig.height_of(0) - height).abs() < 0.02
            && rig.prop(0).bounds.max.z > 5.0
    );
    rig.run("wait 0.3; tap remove; wait 0.02");
    assert_eq!(rig.prop_sizes(), [64]);
}
