//! Towers, piles and heavy loads.

use super::*;
use crate::math::Random;

fn tower(bed: &mut TestBed, height: u32, jitter: f32) -> BodyId {
    let (cube, mut random) = (cube(), Random::new(10));
    let mut add = |level: u32| {
        let [x, z, yaw] = [(); 3].map(|()| random.between(-jitter, jitter));
        bed.add_turned(&cube, [x.into(), f64::from(level) + 0.5, z.into()], Quat::from_rotation_y(yaw))
    };
    (0..height).map(&mut add).last().unwrap()
}

#[test]
fn a_tower_of_twenty_stands_for_a_minute_and_then_sleeps() {
    for jitter in [0.0, 0.05] {
        let mut bed = TestBed::with(&[]);
        bed.physics.set_sleeping(false);
        let top = tower(&mut bed, 20, jitter);
        let start = bed.position(top);
        bed.watch(60.0, |bed| assert!(bed.position(top).distance(start) < 0.1, "{}", bed.position(top)));
        bed.physics.set_sleeping(true);
        bed.run(2.0);
        assert_eq!(bed.awake(), 0);
    }
}

#[test]
fn a_pyramid_of_fifty_stands_and_sleeps() {
    let (mut bed, cube) = (TestBed::with(&[]), cube());
    let places =
        (0..50).flat_map(|y| (0..50 - y).map(move |x| [f64::from(2 * x + y) / 2.0, f64::from(y) + 0.5, 0.0]));
    let crates: Vec<(BodyId, [f64; 3])> = places.map(|at| (bed.add(&cube, at), at)).collect();
    bed.run(10.0);
    assert_eq!(bed.awake(), 0);
    for (id, start) in crates {
        assert!(bed.position(id).distance(start.into()) < 0.16, "{start:?} became {}", bed.position(id));
    }
}

#[test]
fn three_hundred_times_its_weight_does_not_crush_a_crate() {
    for drop in [0.0, 1.0] {
        let mut bed = TestBed::with(&[]);
        let (light, load) = (bed.add(&cube(), [0.0, 0.5, 0.0]), cuboid([5, 4, 6], Block::STONE, 1.0));
        let heavy = bed.add(&load, [0.0, 3.0 + drop, 0.0]);
        assert_near(load.mass, 3000.0, 0.1);
        bed.watch(6.0, |bed| assert_near(bed.position(light).y, 0.5, 0.01));
        assert_near(bed.position(heavy).y, 3.0, 0.015);
        assert_eq!(bed.awake(), 0);
    }
}

#[test]
fn a_thousand_dominoes_all_fall() {
    let (mut bed, domino) = (TestBed::with(&[]), cuboid([1, 8, 4], Block::PLANKS, 0.125));
    for row in 0..20 {
        let first = bed.add(&domino, [0.0, 0.5, f64::from(row) * 2.0]);
        (1..50).for_each(|nth| {
            _ = bed.add(&domino, [f64::from(nth) * (0.4 + f64::from(row) * 0.02), 0.5, f64::from(row) * 2.0])
        });
        bed.throw(first, [0.8, 0.0, 0.0], [0.0, 0.0, -1.6]);
    }
    bed.run(30.0);
    assert_eq!(bed.rigids().filter(|rigid| bed.uprightness(rigid.body.id) < 0.7).count(), 1000);
    assert_eq!(bed.awake(), 0);
}

#[test]
fn a_pile_of_all_sorts_comes_to_rest_with_no_deep_overlap() {
    let mut bed =
        TestBed::with(&[([-4, 0, -4], [3, 60, 3], Block::GLASS), ([-3, 0, -3], [2, 60, 2], Block::AIR)]);
    let stairs = cuboid([1; 3], block("stone shape=stairs"), 1.0);
    let shapes = [
        cube(),
        table(0.25),
        cuboid([8, 1, 2], Block::PLANKS, 0.2),
        cuboid([1; 3], Block::RAMP, 1.0),
        stairs,
    ];
    let mut random = Random::new(11);
    for nth in 0..180 {
        let at = [nth % 3 * 2 - 2, nth / 9 * 2 + 2, nth / 3 % 3 * 2 - 2].map(f64::from);
        match shapes.get(random.below(6) as usize) {
            Some(shape) => bed.add_turned(
                shape,
                at,
                Quat::from_scaled_axis([(); 3].map(|()| random.between(-3.0, 3.0)).into()),
            ),
            None => bed.add_ball(0.4, 3.0, at),
        };
    }
    bed.run(20.0);
    assert_eq!(bed.awake(), 0);
    assert!(bed.deepest_overlap() < 0.015, "{}", bed.deepest_overlap());
}

#[test]
fn a_heap_on_one_spot_parts_and_does_not_explode() {
    let (mut bed, cube) = (TestBed::with(&[]), cube());
    (0..200).for_each(|_| _ = bed.add(&cube, [0.0, 1.0, 0.0]));
    bed.watch(25.0, |bed| {
        assert!(bed.rigids().all(|rigid| rigid.body.velocity.length() < 15.0 && rigid.body.position.y > 0.2));
    });
    assert!(bed.deepest_overlap() < 0.015, "{}", bed.deepest_overlap());
    assert_eq!(bed.awake(), 0);
}

#[test]
fn heaps_of_any_shape_part_in_a_yard_and_stay_in_it() {
    let yard =
        TestBed::with(&[([-5, 0, -5], [4, 19, 4], Block::STONE), ([-4, 0, -4], [3, 19, 3], Block::AIR)]);
    let shapes = [(cube(), 120), (table(0.25), 40), (cuboid([14, 1, 3], Block::PLANKS, 0.2), 60)];
    for (case, (shape, count)) in shapes.into_iter().enumerate() {
        let mut bed = yard.clone();
        (0..count).for_each(|_| _ = bed.add(&shape, [1.0, 1.0, 1.0]));
        bed.watch(15.0, |bed| {
            let is_in_yard =
                |at: DVec3| at.with_y(0.0).abs().max_element() < 4.0 && (0.0..12.0).contains(&at.y);
            assert!(bed.rigids().all(|rigid| is_in_yard(rigid.body.position)), "case {case}");
        });
        assert!(bed.deepest_overlap() < 0.03, "case {case} is {} deep", bed.deepest_overlap());
    }
}

#[test]
fn a_large_body_does_not_slide_away_with_a_heap_that_is_in_it() {
    let mut bed = TestBed::with(&[]);
    let wall = bed.add(&cuboid([8, 3, 3], Block::STONE, 1.0), [0.0, 1.5, 0.0]);
    (0..12).for_each(|_| _ = bed.add(&cube(), [0.3, 1.4, 0.2]));
    bed.run(6.0);
    assert!(bed.position(wall).with_y(0.0).length() < 0.5, "{}", bed.position(wall));
    assert!(bed.deepest_overlap() < 0.015, "{}", bed.deepest_overlap());
}

#[test]
fn a_sleeper_falls_when_its_support_goes_and_wakes_when_it_is_hit() {
    let mut bed = TestBed::with(&[([-1, 0, -1], [0, 0, 0], Block::STONE)]);
    let [low, high] = [1.5, 2.5].map(|y| bed.add(&cube(), [0.0, y, 0.0]));
    let ball = bed.add_ball(0.2, 1.0, [0.0, 3.2, 0.0]);
    let settle = |bed: &mut TestBed, id, height: f64| {
        bed.run(4.0);
        assert_eq!(bed.awake(), 0);
        assert_near(bed.position(id).y, height, 0.02);
    };
    settle(&mut bed, ball, 3.2);
    bed.fill(([-1, 0, -1], [0, 0, 0], Block::AIR));
    settle(&mut bed, high, 1.5);
    bed.physics.remove(vec![low, ball]);
    settle(&mut bed, high, 0.5);
    bed.fill(([-3, 0, -3], [3, 0, 3], Block::STONE));
    settle(&mut bed, high, 1.5);

    let bowl = bed.add_ball(0.5, 50.0, [-2.0, 1.5, 0.0]);
    bed.throw(bowl, [5.0, 0.0, 0.0], [0.0; 3]);
    bed.run(1.0);
    assert!(bed.position(high).x > 0.5);
}

#[test]
fn tables_that_fall_into_each_other_from_a_height_end_clear_of_each_other() {
    let mut worst = Vec::new();
    for seed in 0..6 {
        let mut bed = TestBed::with(&[
            ([-1, 0, -1], [24, 40, 24], Block::STONE),
            ([0, 0, 0], [23, 40, 23], Block::AIR),
        ]);
        let (table, mut random) = (table(1.0), Random::new(seed));
        for nth in 0..96 {
            let cell = [nth % 4, nth / 16, nth / 4 % 4];
            bed.add(
                &table,
                cell.map(|step| f64::from(6 * step) + 3.3 + f64::from(random.between(-0.6, 0.0))),
            );
        }
        bed.run(12.0);
        worst.push(bed.deepest_overlap());
    }
    assert!(worst.iter().all(|&depth| depth < 0.015), "{worst:?}");
}

#[test]
fn a_hoop_that_swings_on_an_edge_comes_to_rest() {
    let mut bed = TestBed::with(&[([0, 10, 0], [0, 10, 0], block("ramp facing=north"))]);
    let sides =
        [([0, 0, 0], [0, 0, 8]), ([0, 8, 0], [0, 8, 8]), ([0, 1, 0], [0, 7, 0]), ([0, 1, 8], [0, 7, 8])];
    let hoop = bed.add(&shape(&sides.map(|(a, b)| (a, b, Block::PLANKS)), 0.5), [0.5, 9.25, 1.0]);
    bed.throw(hoop, [0.0, 0.0, -0.12], [0.07, 0.0, 0.0]);
    bed.run(10.0);
    assert_near(bed.position(hoop).y, 9.25, 0.02);
    assert_eq!(bed.awake(), 0);
}
