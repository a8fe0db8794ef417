//! The same bits on every machine, and after saving.

use rayon::ThreadPoolBuilder;
use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::math::Random;
use crate::physics::InstructionSet;

/// Enough bodies for several threads, falling onto slopes, slabs and water.
fn shower() -> TestBed {
    let mut bed = TestBed::with(&[
        ([0, 0, 0], [9, 0, 3], Block::RAMP),
        ([0, 0, 4], [9, 0, 7], block("stone shape=slab")),
        ([10, -2, 0], [19, -1, 19], Block::WATER),
    ]);
    let (shapes, mut random) = ([cube(), table(0.25), cuboid([1; 3], Block::RAMP, 1.0)], Random::new(12));
    for nth in 0..400 {
        let at = [nth % 8 * 2, nth / 64 * 2 + 3, nth / 8 % 8 * 2].map(f64::from);
        let id = match shapes.get(nth as usize % 4) {
            Some(shape) => bed.add(shape, at),
            None => bed.add_ball(0.4, 3.0, at),
        };
        let [velocity, spin] = [(); 2].map(|()| [(); 3].map(|()| random.between(-3.0, 3.0)));
        bed.throw(id, velocity, spin);
    }
    bed
}

fn saved(bed: &TestBed) -> Vec<u8> {
    rmp_serde::to_vec(&bed.physics).unwrap()
}

#[test]
fn every_instruction_set_and_number_of_threads_gives_the_same_bits() {
    let digest = |set: InstructionSet, threads| {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| set.use_on_this_thread());
        let mut bed = shower();
        pool.build().unwrap().install(|| bed.run(2.5));
        xxh3_64(&saved(&bed))
    };
    let sets = InstructionSet::all();
    let expected = digest(sets[0], 1);
    sets.into_iter().for_each(|set| assert_eq!(digest(set, 4), expected, "{set:?}"));
}

#[test]
fn a_state_that_is_saved_in_mid_motion_goes_on_exactly() {
    let mut bed = shower();
    for _ in 0..3 {
        bed.run(1.5);
        let physics: Physics = rmp_serde::from_slice(&saved(&bed)).unwrap();
        let physics = physics.revived(|id| bed.defs.get(id.0.get() as usize - 1).cloned()).unwrap();
        let mut reopened = TestBed { physics, ..bed.clone() };
        bed.run(0.5);
        reopened.run(0.5);
        assert!(saved(&bed) == saved(&reopened));
    }
}

#[test]
fn a_distant_body_is_parked_in_mid_air() {
    let mut bed = TestBed::with(&[]);
    let (near, far) = (bed.add(&cube(), [100.0, 9.0, 0.0]), bed.add(&cube(), [300.0, 9.0, 0.0]));
    bed.run(3.0);
    assert_near(bed.position(near).y, 0.5, 0.01);
    assert_eq!((bed.position(far).y, bed.physics.get(far).unwrap().1), (9.0, Activity::Parked));
}
