use proptest::prelude::*;
use squishbox::glam::{DVec3, Vec3};
use squishbox::{Tier, Toy, ToyView};

use crate::rig::{Rig, assert_near, pit, play, seeded};

fn radius(tier: i32) -> f64 {
    0.16 * 1.2_f64.powi(tier)
}

fn tier(toy: &ToyView) -> Tier {
    let Toy::Fruit(tier) = toy.toy() else { panic!("not a fruit") };
    tier
}

fn momentum(rig: &Rig) -> Vec3 {
    rig.toys().iter().map(|toy| toy.velocity() * tier(toy).mass()).sum()
}

/// Of level motion and spin, which gravity does not feed.
fn energy(rig: &Rig) -> f32 {
    let falling = rig.toys().iter().map(|toy| toy.velocity().y * tier(toy).mass()).sum::<f32>()
        / rig.toys().iter().map(|toy| tier(toy).mass()).sum::<f32>();
    let of = |toy: &ToyView| {
        let rim = toy.spin().unwrap() * toy.radius();
        tier(toy).mass()
            * ((toy.velocity() - Vec3::Y * falling).length_squared() + 0.4 * rim.length_squared())
            / 2.0
    };
    rig.toys().iter().map(of).sum()
}

/// The deepest overlap of two fruits, or of a fruit and a pit's floor or wall, over the smaller radius.
fn deepest_overlap(rig: &Rig, width: i32) -> f64 {
    let toys = rig.toys();
    let mut deepest: f64 = 0.0;
    for (index, a) in toys.iter().enumerate() {
        let (at, size) = (a.position(), f64::from(a.radius()));
        deepest = deepest.max(1.0 - at.min_element().min(f64::from(width) - at.x.max(at.z)) / size);
        for b in &toys[..index] {
            deepest = deepest.max(
                (size + f64::from(b.radius()) - at.distance(b.position())) / size.min(b.radius().into()),
            );
        }
    }
    deepest
}

/// Commands that drop layers of fruits into a pit, each a little off the lattice.
fn layers(width: i32, across: i32, count: i32, from: f64, tier: impl Fn(i32) -> i32) -> String {
    let spacing = f64::from(width) / f64::from(across);
    let fruit = |index: i32| {
        let jitter = |turns: f64| 0.02 * (f64::from(index) * turns).sin();
        let [x, z] = [index % across, index / across % across].map(|cell| (f64::from(cell) + 0.5) * spacing);
        format!(
            "fruit {} {} {} {};",
            tier(index),
            x + jitter(2.4),
            from + f64::from(index / (across * across)) * spacing,
            z + jitter(1.3)
        )
    };
    (0..count).map(fruit).collect()
}

#[test]
fn each_tier_has_its_size_mass_and_points() {
    assert_eq!(
        Tier::all().map(Tier::points).collect::<Vec<u32>>(),
        [1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66]
    );
    for (tier, size, mass) in [(Tier::CHERRY, 0.192, 1.0), (Tier::WATERMELON, 1.189, 38.3)] {
        assert_near(tier.radius(), size, 0.0005);
        assert_near(tier.mass(), mass, 0.05);
    }
    assert_eq!((Tier::new(0), Tier::new(12), Tier::WATERMELON.next()), (None, None, None));
}

#[test]
fn a_thrown_fruit_follows_the_parabola() {
    let rig = play("fruit 3 5 100 5 2 7 0; wait 3");
    assert!(rig.toy(0).position().abs_diff_eq(DVec3::new(11.0, 100.0 + 21.0 - 44.1, 5.0), 1e-3));
    assert_near(rig.toy(0).velocity().y, 7.0 - 29.4, 1e-3);
}

#[test]
fn a_dropped_fruit_does_not_bounce() {
    let mut rig = play("fruit 4 5 10 5; wait 1.45");
    assert_near(rig.peak(2.0, |rig| rig.toy(0).position().y), radius(4), 0.002);
}

#[test]
fn a_sliding_fruit_rolls_at_five_sevenths_of_its_speed() {
    for tier in [1, 6, 11] {
        // Friction of 0.5 ends the slide after 2 × 7 / (7 × 4.9) = 0.41 s.
        let mut rig = play(&format!("fruit {tier} 5 {} 5 7 0 0; wait 0.2", radius(tier)));
        assert_near(rig.toy(0).velocity().x, 7.0 - 4.9 * 0.2, 0.05);
        rig.run("wait 0.23");
        assert_near(rig.toy(0).velocity().x, 5.0, 0.08);
        assert_near(
            -f64::from(rig.toy(0).spin().unwrap().z) * radius(tier),
            rig.toy(0).velocity().x.into(),
            0.001,
        );
    }
}

#[test]
fn a_fruit_rolls_straight_over_seams_and_chunk_borders_and_comes_to_rest() {
    for origin in [0.0, -999_000.0] {
        let mut rig = play(&format!("tp {origin} 0 {origin}; fruit 2 ~-20 {} ~-10 4 0 3; wait 1", radius(2)));
        let speeds = rig.trace(20.0, |rig| {
            let (at, velocity) =
                (rig.toy(0).position() - DVec3::new(origin, 0.0, origin), rig.toy(0).velocity());
            assert_near(at.y, radius(2), 0.001);
            assert_near((at.x + 20.0) * 0.75, at.z + 10.0, 0.002);
            f64::from(velocity.length())
        });
        // Rolling resistance slows it by 5/7 × 0.02 g.
        speeds.windows(2).for_each(|pair| assert_near((pair[0] - pair[1]) * 60.0, 0.14, 0.02));
        rig.run("wait 7");
        assert!(rig.toy(0).is_asleep());
    }
}

#[test]
fn a_fruit_rolls_round_an_edge_and_a_corner() {
    for (x, z) in [(0.5, 0.0), (0.4, 0.4)] {
        let mut rig = play(&format!("set 5 4 5 stone; fruit 5 5.8 {} 5.8 {x} 0 {z}", 5.0 + radius(5)));
        let gaps = rig.trace(1.8, |rig| {
            let at = rig.toy(0).position();
            (at.distance(at.clamp(DVec3::new(5.0, 4.0, 5.0), DVec3::new(6.0, 5.0, 6.0))) - radius(5), at.y)
        });
        assert!(gaps.iter().all(|&(gap, _)| gap > -0.003));
        // A slowly rolling ball stays on an edge until it has turned some 40° round it.
        assert!(gaps.iter().any(|&(gap, y)| gap < 0.005 && y < 5.0 + 0.85 * radius(5)));
        assert!(rig.toy(0).position().y < 4.0);
    }
}

#[test]
fn a_fast_fruit_passes_close_by_a_block_or_a_fruit_untouched() {
    let rig = play("set 9 50 0 stone; fruit 2 12 50.5 1.68; fruit 1 0 50.5 1.22 150 0 0; wait 0.2");
    assert_eq!(
        (rig.toy(1).velocity().x, rig.toy(1).velocity().z, rig.toy(0).velocity().x),
        (150.0, 0.0, 0.0)
    );
}

#[test]
fn no_fruit_passes_a_one_block_wall_at_any_speed() {
    for (tier, speed, offset) in [1, 5, 11]
        .into_iter()
        .flat_map(|tier| (1..=8).map(move |step| (tier, 25 * step, 0.37 * f64::from(step))))
    {
        let (x, z) = (0.8 * f64::from(speed), 0.6 * f64::from(speed) - 0.01);
        let mut rig =
            play(&format!("fill 10 0 -9 10 20 200 glass; fruit {tier} {} 9 5 {x} 0 {z}", 3.0 + offset));
        assert_near(rig.peak(0.5, |rig| rig.toy(0).position().x), 10.0 - radius(tier), 0.01);
    }
}

#[test]
fn a_cherry_hammered_by_watermelons_stays_on_its_side_of_a_thin_floor() {
    let hammers: String =
        (0..6).map(|index| format!("fruit 11 1.5 {} 1.5 0 -199 0;", 14 + 3 * index)).collect();
    let mut rig =
        play(&format!("{} merging off; fill 0 9 0 2 9 2 stone; fruit 1 1.5 10.2 1.5; {hammers}", pit(3)));
    assert!(rig.peak(3.0, |rig| -rig.toy(0).position().y) < -10.0);
    assert!(rig.toys().iter().all(|toy| toy.position().y > 10.0 + 0.9 * f64::from(toy.radius())));
}

#[test]
fn a_deep_pile_rests_without_sinking_or_jitter() {
    let mixed = layers(4, 4, 520, 0.5, |index| 1 + index * 7 % 11 % 5);
    let melons_on_cherries = layers(5, 12, 432, 0.3, |_| 1) + &layers(5, 2, 12, 3.0, |_| 11);
    for (width, fruits) in [(4, mixed), (5, melons_on_cherries)] {
        let rig = play(&format!("{} merging off; sleeping off; {fruits} wait 12", pit(width)));
        let toys = rig.toys();
        assert!(toys.iter().any(|toy| toy.position().y > 5.0), "ten deep");
        assert!(deepest_overlap(&rig, width) < 0.05, "{}", deepest_overlap(&rig, width));
        assert!(toys.iter().map(|toy| toy.velocity().length()).sum::<f32>() / (toys.len() as f32) < 0.01);
        assert!(!toys.iter().any(ToyView::is_asleep));
    }
}

#[test]
fn a_pile_falls_asleep_and_wakes_when_touched_or_undermined() {
    let pile = format!("{} merging off; {} wait 8", pit(3), layers(3, 3, 60, 0.5, |index| 1 + index % 5));
    let asleep = |rig: &Rig| rig.toys().iter().filter(|toy| toy.is_asleep()).count();
    assert_eq!(asleep(&play(&format!("{pile}; set 30 0 30 stone; fruit 1 -3 1 1; wait 0.1"))), 60);
    assert!(asleep(&play(&format!("{pile}; fruit 6 1.5 5 1.5 0 -20 0; wait 0.3"))) < 10);

    let undermined = play(&format!("{pile}; fill 0 -9 0 2 -1 2 air; wait 9"));
    assert!(undermined.toys().iter().all(|toy| toy.position().y < -4.0));
    assert_eq!(asleep(&undermined), 60);
}

#[test]
fn a_sleeper_falls_when_its_support_merges_away() {
    let mut rig = play(&format!(
        "{} merging off; fruit 11 1.5 1.19 1.5; fruit 11 1.5 3.57 1.5; fruit 10 1.5 5.75 1.5; wait 3",
        pit(3)
    ));
    assert!(rig.toys().iter().all(ToyView::is_asleep) && rig.toy(2).position().y > 5.0);
    rig.run("merging on; wait 3");
    assert_eq!((rig.names(), rig.0.score()), (vec!["melon"], 66));
    assert_near(rig.toy(0).position().y, radius(10), 0.01);
}

#[test]
fn two_equal_fruits_become_the_next_at_their_contact_with_their_mean_velocity() {
    for tier in 1..=10 {
        let mut rig = play(&format!(
            "fruit {tier} {} 50 9 3 0 1; fruit {tier} {} 50 9 -1 0 1; wait 0.017",
            -radius(tier),
            radius(tier)
        ));
        assert_eq!(rig.show("score")["score"], tier * (tier + 1) / 2);
        assert!(rig.toy(0).position().abs_diff_eq(DVec3::new(0.017, 50.0, 9.017), 0.005));
        assert!(rig.toy(0).velocity().with_y(0.0).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0), 1e-4));
        assert!(f64::from(rig.toy(0).radius()) < radius(tier));
        rig.run("wait 0.17");
        assert_eq!(rig.show("toys")["toys"][0]["tier"], tier + 1);
        assert_near(rig.toy(0).radius(), radius(tier + 1), 1e-6);
    }
}

#[test]
fn three_that_touch_at_once_make_one_new_fruit_and_leave_one() {
    let rig = play("fruit 1 5 0.192 5; fruit 1 5.38 0.192 5; fruit 1 5.19 0.192 5.33; wait 1");
    assert_eq!((rig.names(), rig.0.score()), (vec!["cherry", "strawberry"], 1));
}

#[test]
fn fruits_merge_only_when_equal_and_touching() {
    assert_eq!(play("fruit 1 5 0.192 5; fruit 2 5.4 0.23 5; wait 1").names().len(), 2);
    assert_eq!(play("fruit 1 5 0.192 5; fruit 1 5.41 0.192 5; wait 1").names().len(), 2);
    assert_eq!(play("fruit 1 5 0.192 5; wait 3; fruit 1 5.385 0.192 5; wait 1").names(), ["strawberry"]);
    assert_eq!(
        play("fill 6 0 0 6 3 9 glass; fruit 1 7.2 0.192 5; fruit 1 5 0.192 5 200 0 0; wait 1").names().len(),
        2
    );
}

#[test]
fn a_merge_nudges_its_neighbours_and_never_launches_them() {
    let cherries = layers(4, 8, 192, 2.4, |_| 1);
    let mut rig =
        play(&format!("{} merging off; fruit 9 1.18 0.83 2; fruit 9 2.82 0.83 2; {cherries} wait 8", pit(4)));
    let top = |rig: &Rig| rig.toys().iter().map(|toy| toy.position().y).fold(0.0, f64::max);
    let before = top(&rig);
    rig.run("merging on");
    assert!(rig.peak(3.0, top) < before + 0.5);
    assert!(rig.names().contains(&"melon"));
}

#[test]
fn a_merged_fruit_stays_small_until_the_blocks_give_it_room() {
    let mut rig = play(&format!("{} fruit 6 0.5 3 0.5; fruit 6 0.5 3.95 0.5; wait 3", pit(1)));
    assert_eq!(rig.names(), ["pear"]);
    assert!((0.44..0.5).contains(&rig.toy(0).radius()) && rig.toy(0).position().y < 0.5, "it falls freely");
    rig.run("fill -1 0 -1 1 3 1 air; wait 1");
    assert_near(rig.toy(0).radius(), radius(7), 1e-6);
}

#[test]
fn fruits_spawned_on_one_spot_part_gently() {
    let mut rig = play(&format!("merging off; {}", "fruit 5 5 0.4 5;".repeat(2)));
    assert!(rig.peak(3.0, Rig::fastest_toy) < 1.5);
    assert!(rig.toy(0).position().distance(rig.toy(1).position()) > 1.98 * radius(5));
}

#[test]
fn a_fruit_in_blocks_is_pushed_out() {
    for script in ["fruit 6 5 -30 5", "fruit 6 5 0.1 5", "fruit 6 5 0.5 5; wait 2; fill 0 0 0 9 0 9 stone"] {
        let rig = play(&format!("{script}; wait 1"));
        let at = rig.toy(0).position();
        assert_near(at.y - rig.0.world().floor_height(at).unwrap(), radius(6), 0.002);
    }
}

#[test]
fn a_fruit_that_falls_out_of_the_world_is_removed() {
    assert_eq!(
        play("fill 4 -256 4 6 -1 6 air; fruit 1 5.5 1 5.5; plush 5.5 3 5.5; wait 10").names(),
        [""; 0]
    );
}

#[test]
fn far_toys_are_parked_as_they_are_and_carry_on_when_the_player_returns() {
    let toys = "fruit 3 9 30 9 1 2 0; jelly 12 30 9; wait 0.5";
    let mut parked = play(&format!("{toys}; tp 5000 0 0; wait 5; tp 0.5 0 0.5; wait 0.5"));
    assert_eq!(parked.show("toys"), play(&format!("{toys}; wait 0.5")).show("toys"));
    assert!(
        play("fly on; tp 0 500 0; fruit 1 127 5 0; wait 2").toy(0).position().y < 1.0,
        "only level distance counts"
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn collisions_keep_momentum_and_never_add_energy(
        tiers in [1..12, 1..12],
        speeds in [0.5..60.0_f64, 0.0..60.0],
        miss in [-0.6..0.6, -0.6..0.6],
    ) {
        let reach = radius(tiers[0]) + radius(tiers[1]);
        let mut rig = play(&format!(
            "merging off; fruit {} 0 400 9 {} 0 0; fruit {} {} {} {} {} 0 0",
            tiers[0], speeds[0], tiers[1], reach + 0.1, 400.0 + miss[0] * reach, 9.0 + miss[1] * reach, -speeds[1]
        ));
        let (before, mut last) = (momentum(&rig), energy(&rig));
        let first = last;
        for now in rig.trace(1.5, energy) {
            prop_assert!(now <= last + 1e-3 * first, "{} after {}", now, last);
            last = now;
        }
        prop_assert!(last < first, "they met");
        prop_assert!((momentum(&rig) - before).with_y(0.0).length() < 1e-3 * first.sqrt() + 1e-3);
    }

    #[test]
    fn merging_conserves_the_sum_of_two_to_the_tier(fruits in prop::collection::vec((1..7, [0.5..3.5, 0.5..20.0, 0.5..3.5]), 20..90)) {
        let drops: String = fruits.iter().map(|(tier, [x, y, z])| format!("fruit {tier} {x} {y} {z};")).collect();
        let rig = play(&format!("{} {drops} wait 6", pit(4)));
        let toys = rig.toys();
        prop_assert!(toys.len() < fruits.len());
        prop_assert_eq!(toys.iter().map(|toy| 1 << tier(toy).number()).sum::<i32>(), fruits.iter().map(|(tier, _)| 1 << tier).sum::<i32>());
        for (a, b) in toys.iter().flat_map(|a| toys.iter().map(move |b| (a, b))).filter(|(a, b)| a.id() < b.id() && a.toy() == b.toy()) {
            prop_assert!(!a.is_asleep() || a.position().distance(b.position()) > f64::from(a.radius() + b.radius()), "unmerged");
        }
    }
}
