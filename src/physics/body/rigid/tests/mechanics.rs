//! Mass, friction, momentum and buoyancy.

use super::*;
use crate::physics::GRAVITY;

fn angular_momentum(rigid: &Rigid) -> Vec3A {
    rigid.shape.inertia.momentum(rigid.orientation, rigid.spin)
}

fn kinetic_energy(rigid: &Rigid) -> f32 {
    (rigid.shape.mass * rigid.body.velocity.length_squared() + rigid.spin.dot(angular_momentum(rigid))) / 2.0
}

#[test]
fn mass_and_inertia_are_those_of_the_blocks() {
    let slab = cuboid([4, 1, 2], Block::STONE, 0.5);
    assert_near(slab.mass, 25.0, 1e-4);
    let moments = slab.inertia.momentum(Quat::IDENTITY, Vec3A::ONE);
    assert!(moments.abs_diff_eq(Vec3A::new(1.25, 5.0, 4.25) * 25.0 / 12.0, 1e-4), "{moments}");

    let mallet = shape(&[([0; 3], [0; 3], Block::STONE), ([1, 0, 0], [1, 0, 0], Block::PLANKS)], 1.0);
    assert_near(mallet.centre.x, (25.0 * 0.5 + 10.0 * 1.5) / 35.0, 1e-5);

    // Two cubes that meet at an edge have a product of inertia of -m/4.
    let pair = shape(&[([0; 3], [0; 3], Block::CRATE), ([1, 1, 0], [1, 1, 0], Block::CRATE)], 1.0);
    let column = pair.inertia.momentum(Quat::IDENTITY, Vec3A::X);
    assert!(column.abs_diff_eq(Vec3A::new(20.0 / 6.0 + 5.0, -5.0, 0.0), 1e-4), "{column}");

    let wedge = cuboid([1; 3], Block::RAMP, 1.0);
    assert_near(wedge.mass, 5.0, 1e-5);
    assert_near(wedge.centre.y, 1.0 / 3.0, 1e-5);
}

#[test]
fn a_body_falls_on_the_true_parabola() {
    let mut bed = TestBed::with(&[]);
    let id = bed.add(&cube(), [0.0, 50.0, 0.0]);
    bed.run(2.0);
    assert_near(bed.position(id).y, 50.0 - 2.0 * GRAVITY, 1e-3);
}

#[test]
fn a_body_slides_as_far_as_its_friction_says_and_keeps_its_line() {
    for (floor, material, friction) in [
        (Block::STONE, Block::PLANKS, 0.5),
        (Block::ICE, Block::PLANKS, 0.03),
        (Block::STONE, Block::ICE, 0.03),
    ] {
        let mut bed = TestBed::with(&[([-5, -1, -5], [60, -1, 60], floor)]);
        let id = bed.add(&cuboid([3, 1, 1], material, 1.0), [0.0, 0.5, 0.0]);
        bed.throw(id, [3.0, 0.0, 4.0], [0.0; 3]);
        bed.run(20.0);
        let expected = DVec3::new(0.6, 0.0, 0.8) * f64::from(25.0 / (2.0 * friction * GRAVITY));
        let missed = bed.position(id).with_y(0.0).distance(expected);
        assert!(missed < 0.01 * expected.length(), "{material} on {floor} is {missed} m from {expected}");
    }
}

#[test]
fn a_body_tips_once_its_centre_of_mass_is_past_an_edge() {
    let mallet = shape(&[([0; 3], [0; 3], Block::IRON), ([1, 0, 0], [3, 0, 0], Block::PLANKS)], 1.0);
    for (overhang, tips) in [(-0.03, false), (0.03, true)] {
        let mut bed = TestBed::with(&[([-4, 0, -4], [-1, 5, 4], Block::STONE)]);
        let id = bed.add(&mallet, [overhang, 6.5, 0.5]);
        bed.run(6.0);
        assert_eq!(bed.position(id).y < 6.0, tips, "with its centre at {overhang}");
    }
}

#[test]
fn a_collision_keeps_momentum_and_angular_momentum_and_adds_no_energy() {
    let mut bed = TestBed::with(&[]);
    let bullet = bed.add(&cuboid([1; 3], Block::STONE, 1.0), [-4.0, 101.2, 0.3]);
    let target = bed.add(&table(1.0), [0.0, 100.0, 0.0]);
    bed.throw(bullet, [8.0, 0.0, 1.0], [1.0, 0.0, 2.0]);
    // Everything is measured from a point that falls with the two.
    let totals = |bed: &TestBed, seconds: f32| {
        let (mut momentum, mut angular, mut energy) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
        for mut rigid in bed.rigids().cloned() {
            rigid.body.velocity.y += GRAVITY * seconds;
            let arm = rigid.body.position.as_vec3a() - Vec3A::Y * (100.0 - GRAVITY * seconds * seconds / 2.0);
            momentum += rigid.body.velocity * rigid.shape.mass;
            angular += angular_momentum(&rigid) + arm.cross(rigid.body.velocity * rigid.shape.mass);
            energy += kinetic_energy(&rigid);
        }
        (momentum, angular, energy)
    };
    let before = totals(&bed, 0.0);
    bed.run(1.0);
    let after = totals(&bed, 1.0);
    assert!(bed.velocity(target).x > 0.1 && after.2 < before.2);
    assert!(after.0.distance(before.0) < 1e-3 * before.0.length(), "{before:?} became {after:?}");
    assert!(after.1.distance(before.1) < 2e-2 * before.1.length(), "{before:?} became {after:?}");
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_its_energy() {
    let crooked = shape(&[([0; 3], [9, 0, 0], Block::PLANKS), ([0, 1, 0], [0, 2, 1], Block::STONE)], 0.3);
    for shape in [crooked, cuboid([30, 1, 1], Block::PLANKS, 0.1), cuboid([6, 1, 3], Block::PLANKS, 1.0)] {
        let mut bed = TestBed::with(&[]);
        let id = bed.add(&shape, [0.0, 600.0, 0.0]);
        bed.throw(id, [0.0; 3], [2.0, 1.0, 6.0]);
        let (momentum, spin) = (angular_momentum(bed.rigid(id)), bed.rigid(id).spin);
        bed.watch(10.0, |bed| {
            let rigid = bed.rigid(id);
            assert!(angular_momentum(rigid).distance(momentum) < 2e-3 * momentum.length());
            assert_near(rigid.spin.dot(angular_momentum(rigid)) / spin.dot(momentum), 1.0, 0.01);
        });
    }
}

#[test]
fn a_body_floats_as_deep_as_its_density_says_and_lies_flat() {
    for (material, under) in [(Block::PLANKS, 0.5), (Block::ICE, 0.9), (Block::WOOL, 0.2)] {
        let mut bed = TestBed::with(&[([-20, -6, -20], [20, -1, 20], Block::WATER)]);
        let id =
            bed.add_turned(&cuboid([4, 1, 4], material, 1.0), [0.0, 2.0, 0.0], Quat::from_rotation_x(0.6));
        bed.run(30.0);
        assert_near(bed.position(id).y, 0.5 - under, 0.02);
        assert_near(bed.uprightness(id), 1.0, 1e-3);
        assert_eq!(bed.awake(), 0);
    }
    let mut bed = TestBed::with(&[([-9, -6, -9], [9, -1, 9], Block::WATER)]);
    let stone = bed.add(&cuboid([1; 3], Block::STONE, 1.0), [0.0, 2.0, 0.0]);
    bed.run(20.0);
    assert_near(bed.position(stone).y, -5.5, 0.01);
}

#[test]
fn a_belt_carries_a_body_at_its_speed() {
    let mut bed = TestBed::with(&[
        ([-20, -1, -2], [20, -1, 2], Block::CONVEYOR),
        ([-2, -1, -20], [2, -1, 20], Block::CONVEYOR),
    ]);
    let id = bed.add(&cube(), [0.5, 0.5, 0.5]);
    bed.run(2.0);
    let speed = Block::CONVEYOR.surface_velocity().as_vec3a();
    assert!(speed.length() > 1.0 && bed.velocity(id).distance(speed) < 0.01, "{}", bed.velocity(id));
}

#[test]
fn a_ball_shares_its_momentum_with_a_crate() {
    let mut bed = TestBed::with(&[]);
    let (ball, target) = (bed.add_ball(0.3, 5.0, [-3.0, 100.0, 0.0]), bed.add(&cube(), [0.0, 100.0, 0.0]));
    bed.throw(ball, [30.0, 0.0, 0.0], [0.0; 3]);
    bed.run(0.5);
    assert_near(bed.velocity(ball).x, 10.0, 0.01);
    assert_near(bed.velocity(target).x, 10.0, 0.01);
}

#[test]
fn a_ball_that_slides_on_a_prop_rolls_on_at_five_sevenths_of_its_speed() {
    let mut bed = TestBed::with(&[]);
    let deck = shape(&[([0; 3], [9, 0, 3], Block::STONE), ([10, 0, 1], [19, 0, 2], Block::STONE)], 1.0);
    bed.add(&deck, [deck.centre.x.into(), 0.5, 2.0]);
    let ball = bed.add_ball(0.3, 1.0, [5.0, 1.3, 2.0]);
    bed.throw(ball, [7.0, 0.0, 0.0], [0.0; 3]);
    bed.watch(1.5, |bed| assert_near(bed.position(ball).y, 1.3, 0.006));
    // Rolling resistance takes 0.14 m/s in each second.
    assert_near(bed.velocity(ball).x, 5.0 - 0.21, 0.05);
}
