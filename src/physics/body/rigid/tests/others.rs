//! Rigid bodies against the claw, and against the blocks that act.

use super::*;
use crate::physics::{GRAVITY, KinematicSphere};

#[test]
fn kinematic_spheres_lift_a_body_and_feel_its_weight() {
    let mut bed = TestBed::with(&[]);
    let id = bed.add(&cube(), [0.0, 5.0, 0.0]);
    let mut fingers = [(-0.3, -0.3), (0.3, -0.3), (0.0, 0.3)].map(|(x, z)| KinematicSphere {
        centre: DVec3::new(x, 4.4, z),
        radius: 0.1,
        velocity: Vec3A::Y,
        force: Vec3A::ZERO,
    });
    for _ in 0..ticks(2.0) {
        fingers.iter_mut().for_each(|finger| finger.force = Vec3A::ZERO);
        let character = &CharacterProxy::absent(DVec3::ZERO);
        bed.physics.step(StepInput {
            world: &bed.world,
            character,
            kinematics: &mut fingers,
            merging: false,
        });
        fingers.iter_mut().for_each(|finger| finger.centre.y += crate::math::TICK);
    }
    assert_near(bed.position(id).y, 7.0, 0.01);
    assert_near(fingers.iter().map(|finger| finger.force.y).sum::<f32>(), -10.0 * GRAVITY, 1.0);
}

#[test]
fn a_pad_throws_a_body_as_high_as_it_throws_a_ball() {
    let mut bed = TestBed::with(&[([-3, -1, -3], [3, -1, 3], block("bounce-pad"))]);
    let (id, ball) = (bed.add(&cube(), [0.0, 1.5, 0.0]), bed.add_ball(0.5, 1.0, [2.0, 1.5, 0.0]));
    let mut highest = DVec3::ZERO;
    bed.watch(4.0, |bed| highest = highest.max(DVec3::new(bed.position(id).y, bed.position(ball).y, 0.0)));
    assert!(highest.y > 4.0);
    assert_near(highest.x, highest.y, 0.2);
}

#[test]
fn a_fan_lifts_wood_and_not_iron() {
    for (material, rises) in [(Block::PLANKS, true), (Block::IRON, false)] {
        let mut bed = TestBed::with(&[([-3, -1, -3], [3, -1, 3], block("fan facing=up"))]);
        let id = bed.add(&cuboid([1; 3], material, 0.8), [0.5, 0.4, 0.5]);
        bed.run(6.0);
        assert_eq!(bed.position(id).y > 1.5, rises, "{material} is at {}", bed.position(id));
    }
}

#[test]
fn a_crate_under_a_load_is_hit_as_the_light_thing_that_it_is() {
    let mut bed = TestBed::with(&[([-9, -1, -9], [9, -1, 9], Block::ICE)]);
    let light = bed.add(&cube(), [0.0, 0.5, 0.0]);
    bed.add(&cuboid([2, 3, 2], Block::ICE, 1.0), [0.0, 2.5, 0.0]);
    bed.physics.set_sleeping(false);
    bed.run(1.0);
    assert!(bed.rigid(light).ballast > 5.0);
    let ball = bed.add_ball(0.3, 10.0, [-1.5, 0.5, 0.0]);
    bed.throw(ball, [20.0, 0.0, 0.0], [0.0; 3]);
    bed.run(0.05);
    assert_near(bed.velocity(light).x, 10.0, 1.0);
}

#[test]
fn bodies_that_are_locked_into_each_other_come_apart() {
    let (mut bed, table) = (TestBed::with(&[]), table(0.5));
    for nth in 0..12 {
        bed.add_turned(
            &table,
            [0.0, 2.0, 0.0],
            Quat::from_scaled_axis([0.7, 1.3, 0.4].map(|rate| rate * nth as f32).into()),
        );
    }
    bed.run(25.0);
    assert!(bed.deepest_overlap() < 0.015, "{}", bed.deepest_overlap());
    assert_eq!(bed.awake(), 0);
}

#[test]
fn a_ball_has_few_contacts_with_a_heap_of_bodies_and_comes_out_of_it() {
    let (mut bed, cube) = (TestBed::with(&[]), cube());
    let cubes: Vec<BodyId> = (0..60).map(|_| bed.add(&cube, [0.0, 0.5, 0.0])).collect();
    let mut without_the_ball = bed.clone();
    let ball = bed.add_ball(0.2, 0.1, [0.1, 0.6, 0.0]);
    bed.step();
    without_the_ball.step();
    assert_eq!(bed.physics.census().contacts - without_the_ball.physics.census().contacts, 11);
    bed.run(10.0);
    assert!(cubes.iter().all(|&id| !bed.rigid(id).is_within(0.18, bed.position(ball))));
}
