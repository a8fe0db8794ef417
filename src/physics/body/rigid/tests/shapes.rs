//! Seams, holes, slopes and walls.

use super::*;
use crate::math::Random;
use crate::physics::GRAVITY;

#[test]
fn blocks_merge_into_few_pieces() {
    assert_eq!(table(1.0).piece_count(), 5);
    let striped = shape(&[([0; 3], [9, 0, 9], Block::STONE), ([0, 1, 0], [9, 1, 9], Block::PLANKS)], 1.0);
    assert_eq!(striped.piece_count(), 1);
    let ramps = [[5, 1, 1], [1, 1, 5]].map(|size| cuboid(size, Block::RAMP, 1.0).piece_count());
    assert_eq!(ramps.iter().sum::<usize>(), 6, "slopes join side by side, and not end to end");
    let Ok(pond) = Model::build(|builder| builder.put(BlockPos::new(0, 0, 0), Block::WATER)) else {
        panic!()
    };
    assert!(RigidShape::of(&pond, 1.0).is_none());
}

/// A floor at y = 1 that is full of seams, because its underside is ragged and some of it is slabs.
fn patchwork() -> Vec<Filling> {
    let (mut random, slab) = (Random::new(6), block("stone shape=slab half=top"));
    let cells = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(39, 0, 11)).iter();
    cells
        .map(|BlockPos(cell)| (cell.into(), cell.into(), [Block::STONE, slab][random.below(2) as usize]))
        .collect()
}

#[test]
fn nothing_catches_on_the_seams_of_a_floor_or_of_another_body() {
    for (shape, is_prop) in [(cube(), false), (cube(), true), (table(0.3), false), (table(0.3), true)] {
        let mut bed = TestBed::with(&if is_prop { Vec::new() } else { patchwork() });
        if is_prop {
            let floor = super::shape(&patchwork(), 1.0);
            bed.add(&floor, floor.centre.as_dvec3().into());
        }
        let height = 1.0 + f64::from(shape.centre.y);
        let id = bed.add_turned(&shape, [2.0, height - 0.003, 4.0], Quat::from_rotation_y(0.3));
        bed.throw(id, [15.0, 0.0, 2.0], [0.0; 3]);
        bed.watch(4.0, |bed| assert_near(bed.position(id).y, height, 0.01));
        let expected =
            DVec3::new(2.0, height, 4.0) + DVec3::new(15.0, 0.0, 2.0) * 229_f64.sqrt() / f64::from(GRAVITY);
        assert!(bed.position(id).distance(expected) < 0.2, "{} is not {expected}", bed.position(id));
    }
}

#[test]
fn a_step_stops_a_sliding_body_however_low_it_is() {
    let mut bed = TestBed::with(&[([3, 0, -3], [9, 0, 3], block("stone shape=carpet"))]);
    let id = bed.add(&cuboid([3, 1, 3], Block::PLANKS, 0.5), [1.5, 0.25, 0.0]);
    bed.throw(id, [3.0, 0.0, 0.0], [0.0; 3]);
    bed.run(2.0);
    assert_near(bed.position(id).x, 2.25, 0.02);
}

#[test]
fn a_body_slides_down_a_steep_slope_at_the_right_rate() {
    let ramps: Vec<Filling> =
        (0..12).map(|step| ([-2, step, step], [2, step, step], block("ramp facing=north"))).collect();
    let mut bed = TestBed::with(&ramps);
    let (turn, lift) = (Quat::from_rotation_x(-std::f32::consts::FRAC_PI_4), 0.25 * 0.5_f64.sqrt());
    let id = bed.add_turned(&cuboid([2, 1, 3], Block::PLANKS, 0.5), [0.0, 10.0 + lift, 10.0 - lift], turn);
    bed.run(2.0);
    assert_near(bed.velocity(id).length(), 2.0 * GRAVITY * 0.5_f32.sqrt() * (1.0 - 0.5), 0.1);
    assert!(bed.rigid(id).spin.length() < 0.05);
}

#[test]
fn a_wedge_comes_to_rest_on_one_of_its_faces() {
    let mut random = Random::new(7);
    for _ in 0..30 {
        let mut bed = TestBed::with(&[]);
        let turn = Quat::from_scaled_axis([(); 3].map(|()| random.between(-3.0, 3.0)).into());
        let id = bed.add_turned(&cuboid([1; 3], Block::RAMP, 1.0), [0.0, 2.0, 0.0], turn);
        bed.run(6.0);
        let height = bed.position(id).y;
        let is_on_face =
            [1.0 / 3.0, 0.5, 2_f64.sqrt() / 6.0].iter().any(|face| (height - face).abs() < 0.007);
        assert!(is_on_face && bed.awake() == 0, "it lies at {height}");
    }
}

#[test]
fn a_small_body_with_many_bumps_comes_to_rest_however_it_lands() {
    let mut random = Random::new(13);
    let columns = (0..400_i32).map(|nth| {
        (
            [nth % 20, 0, nth / 20],
            [nth % 20, 6 + random.below(3) as i32 - (nth % 20 - 9).abs() / 2, nth / 20],
            Block::PLANKS,
        )
    });
    let shape = shape(&columns.collect::<Vec<Filling>>(), 0.03);
    for case in 0..20 {
        let mut bed = TestBed::with(&[]);
        bed.add_turned(
            &shape,
            [0.0, 1.0, 0.0],
            Quat::from_scaled_axis([(); 3].map(|()| random.between(-3.0, 3.0)).into()),
        );
        bed.run(12.0);
        assert_eq!(bed.awake(), 0, "case {case}");
    }
}

#[test]
fn a_hole_in_a_body_is_a_hole() {
    let rim =
        [([0, 0, 0], [2, 0, 0]), ([0, 0, 2], [2, 0, 2]), ([0, 0, 1], [0, 0, 1]), ([2, 0, 1], [2, 0, 1])];
    let mut bed = TestBed::with(&[]);
    bed.add(&shape(&rim.map(|(a, b)| (a, b, Block::PLANKS)), 1.0), [0.0, 0.5, 0.0]);
    let (inside, on_rim) =
        (bed.add_ball(0.2, 1.0, [0.25, 3.0, 0.25]), bed.add_ball(0.2, 1.0, [1.0, 3.0, 0.0]));
    let die = bed.add(&cuboid([1; 3], Block::PLANKS, 0.4), [-0.25, 5.0, -0.25]);
    bed.run(3.0);
    for (id, height) in [(inside, 0.2), (on_rim, 1.2), (die, 0.2)] {
        assert_near(bed.position(id).y, height, 0.01);
    }
    assert_eq!(bed.awake(), 0);
}

#[test]
fn a_body_falls_down_a_shaft_that_it_exactly_fits() {
    let mut bed =
        TestBed::with(&[([-1, 0, -1], [1, 19, 1], Block::STONE), ([0, 0, 0], [0, 19, 0], Block::AIR)]);
    let id = bed.add(&cube(), [0.5, 21.0, 0.5]);
    bed.run(4.0);
    assert_near(bed.position(id).y, 0.5, 0.01);
}

#[test]
fn a_fast_body_that_only_passes_an_edge_is_left_alone() {
    let mut bed = TestBed::with(&[([10, 0, 1], [10, 30, 5], Block::STONE)]);
    let id = bed.add(&cube(), [0.0, 20.0, 0.45]);
    bed.throw(id, [150.0, 0.0, 0.0], [0.0; 3]);
    bed.run(0.2);
    assert_near(bed.velocity(id).x, 150.0, 1e-3);
}

#[test]
fn nothing_leaves_a_room_however_thin_fast_or_spinning() {
    let shapes = [
        cube(),
        cuboid([1; 3], Block::IRON, 0.03),
        cuboid([40, 1, 2], Block::PLANKS, 0.1),
        table(0.5),
        cuboid([1; 3], Block::RAMP, 0.5),
    ];
    let room =
        TestBed::with(&[([-6, 9, -6], [5, 20, 5], Block::GLASS), ([-5, 10, -5], [4, 19, 4], Block::AIR)]);
    let mut random = Random::new(8);
    for case in 0..150 {
        let (mut bed, mut any) = (room.clone(), |size: f32| [(); 3].map(|()| random.between(-size, size)));
        let id = bed.add_turned(
            &shapes[case % shapes.len()],
            [0.0, 15.0, 0.0],
            Quat::from_scaled_axis(any(3.0).into()),
        );
        // A heavy ball comes after it, and may crush it against the wall.
        let velocity = crate::math::unit(any(1.0).into()) * 200.0;
        if case % 2 == 0 {
            let ball = bed.add_ball(0.5, 500.0, (DVec3::Y * 15.0 - velocity.as_dvec3() / 60.0).into());
            bed.throw(ball, velocity.into(), [0.0; 3]);
        }
        bed.throw(id, velocity.into(), any(40.0));
        bed.watch(1.5, |bed| {
            let offset = bed.position(id) - DVec3::Y * 15.0;
            assert!(offset.abs().max_element() < 5.3, "case {case} is at {offset}");
        });
    }
}

#[test]
fn nothing_passes_a_pane() {
    let wall = TestBed::with(&[([5, 0, -30], [5, 40, 30], block("glass shape=pane"))]);
    let mut random = Random::new(9);
    for case in 0..60 {
        let (mut bed, mut any) = (wall.clone(), |size: f32| [(); 3].map(|()| random.between(-size, size)));
        let shape = cuboid([[1; 3], [30, 1, 1], [8, 1, 8]][case % 3], Block::PLANKS, 0.05);
        let id = bed.add_turned(&shape, [0.0, 20.0, 0.0], Quat::from_scaled_axis(any(3.0).into()));
        bed.throw(id, [200.0, 0.0, 0.0], any(40.0));
        bed.watch(0.3, |bed| assert!(bed.position(id).x < 5.5, "case {case} is at {}", bed.position(id)));
    }
}

/// A rod with a knob at each end, along z.
fn dumbbell() -> Arc<RigidShape> {
    let knob = |z| ([-2, -2, z], [2, 2, z + 2], Block::PLANKS);
    shape(&[knob(0), ([0, 0, 3], [0, 0, 5], Block::PLANKS), knob(6)], 0.07)
}

#[test]
fn a_body_that_has_pieces_on_both_sides_of_a_thin_wall_is_freed() {
    let wall = TestBed::with(&[([-9, 0, 0], [9, 5, 0], block("glass shape=pane"))]);
    let mut random = Random::new(10);
    for case in 0..20 {
        let (mut bed, mut any) = (wall.clone(), |size: f32| [(); 3].map(|()| random.between(-size, size)));
        let place = DVec3::new(0.0, 2.0, 0.5) + Vec3A::from(any(0.04)).as_dvec3();
        let id = bed.add_turned(&dumbbell(), place.into(), Quat::from_scaled_axis(any(0.2).into()));
        bed.run(3.0);
        let at = bed.position(id);
        assert!(at.y < 0.4 && (0.2..1.5).contains(&(at.z - 0.5).abs()), "case {case} is at {at}");
    }
}

#[test]
fn a_body_that_is_too_long_for_its_room_stays_in_it() {
    let mut bed =
        TestBed::with(&[([-2, 0, -1], [2, 1, 1], Block::STONE), ([-1, 0, 0], [1, 0, 0], Block::AIR)]);
    let id = bed.add(&cuboid([34, 2, 2], Block::PLANKS, 0.1), [0.5, 0.5, 0.5]);
    bed.watch(2.0, |bed| assert!(bed.position(id).distance(DVec3::splat(0.5)) < 0.6));
}
