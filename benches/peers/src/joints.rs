//! Chains on ball joints, beside rapier and Box3D at their usual settings and at those that hold them as taut.

use boxddd::{JointTuning, SphericalJointDef, Transform};
use rapier3d::prelude::*;
use squishbox::TICK_RATE;
use squishbox::bench::{Chains, SECONDS, time};
use squishbox::glam::{DVec3, Quat};

use crate::box3d::{Box3d, to_box3d};
use crate::rapier::{self, from_rapier, to_rapier};
use crate::scenes::{Contender, FRICTION, medians, ratio};

const CHAINS: Chains = Chains { count: 100 };
const CUBES: usize = CHAINS.count * Chains::LINKS;
/// A cube's joints are this far to each side of its centre.
const ARM: DVec3 = DVec3::new(Chains::PITCH / 2.0, 0.0, 0.0);
const DENSITY: f32 = 10.0;
/// A peer is valid if it stretches by no more than this many times as much as we do.
const ABOUT_AS_TAUT: f64 = 1.5;
/// Both peers take the first of these by default.
const SUBSTEPS: std::ops::RangeInclusive<usize> = 4..=32;
/// Each time is the median of this many runs.
const ROUNDS: usize = 5;

/// A scene in some engine.
trait Chained {
    fn step(&mut self);
    /// The centre and the orientation of each cube.
    fn cubes(&self) -> Vec<(DVec3, Quat)>;
}

pub fn compare() -> Vec<(&'static str, f64)> {
    let ours = CHAINS.greatest_stretch();
    let mut contenders: Vec<Contender<f64>> =
        vec![("squishbox".into(), Box::new(move || (CHAINS.yard().time("squishbox", SECONDS, 1), ours)))];
    let is_valid = |&stretch: &f64| stretch <= ABOUT_AS_TAUT * ours;
    contenders.extend(settings_of("rapier3d", InRapier::new, is_valid));
    contenders.extend(settings_of(
        "Box3D",
        |substeps| InBox3d::new(substeps).expect("the scene is valid"),
        is_valid,
    ));
    let runs = medians(ROUNDS, &contenders);
    println!(
        "{:<12}{:<22}{:>10}{:>22}{:>8}",
        "scene", "engine and substeps", "ms per s", "greatest stretch, %", "valid"
    );
    for ((engine, _), (time, stretch)) in contenders.iter().zip(&runs) {
        let valid = if is_valid(stretch) { "yes" } else { "no" };
        println!("{:<12}{engine:<22}{time:>10.1}{:>22.3}{valid:>8}", "chains-100", 100.0 * stretch);
    }
    vec![("chains-100", ratio(&runs, is_valid))]
}

/// A peer at its usual number of substeps, and at the fewest with which it is valid.
fn settings_of<S: Chained + 'static>(
    engine: &str,
    new: fn(usize) -> S,
    is_valid: impl Fn(&f64) -> bool,
) -> Vec<Contender<'static, f64>> {
    let mut tries = SUBSTEPS.map(|substeps| (substeps, greatest_stretch(new(substeps))));
    let usual = tries.next();
    let fewest = usual
        .filter(|(_, stretch)| !is_valid(stretch))
        .and_then(|_| tries.find(|(_, stretch)| is_valid(stretch)));
    let contender = |(substeps, stretch): (usize, f64)| -> Contender<f64> {
        let name = format!("{engine} {substeps}");
        let label = name.clone();
        let run = move || {
            let mut scene = new(substeps);
            (time(&label, SECONDS, || scene.step()), stretch)
        };
        (name, Box::new(run))
    };
    usual.into_iter().chain(fewest).map(contender).collect()
}

/// The stretch is measured in every tick of a run of its own, so that reading the bodies is not timed.
fn greatest_stretch(mut scene: impl Chained) -> f64 {
    let stretches = (0..SECONDS * TICK_RATE).map(|_| {
        scene.step();
        CHAINS.stretch(&scene.cubes())
    });
    stretches.fold(0.0, f64::max)
}

struct InRapier(PhysicsWorld, Vec<RigidBodyHandle>);

impl InRapier {
    fn new(substeps: usize) -> Self {
        let (mut world, mut bodies) = (rapier::ground(None), Vec::new());
        world.integration_parameters.num_solver_iterations = substeps;
        // It is off by default, and a chain stretches far less with it.
        world.integration_parameters.warmstart_joints = true;
        let fixed = world.insert_body(RigidBodyBuilder::fixed());
        for cube in 0..CUBES {
            let body = world.insert_body(
                RigidBodyBuilder::dynamic().translation(to_rapier(CHAINS.centre(cube))).can_sleep(false),
            );
            world.insert_collider(
                ColliderBuilder::cuboid(0.5, 0.5, 0.5).density(DENSITY).friction(FRICTION),
                Some(body),
            );
            let (above, anchor) =
                Chains::above(cube).map_or((fixed, CHAINS.pivot(cube)), |above| (bodies[above], ARM));
            let joint =
                SphericalJointBuilder::new().local_anchor1(to_rapier(anchor)).local_anchor2(to_rapier(-ARM));
            world.insert_impulse_joint(above, body, joint.contacts_enabled(false));
            bodies.push(body);
        }
        Self(world, bodies)
    }
}

impl Chained for InRapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn cubes(&self) -> Vec<(DVec3, Quat)> {
        let bodies = self.1.iter().map(|&handle| &self.0.bodies[handle]);
        bodies
            .map(|body| (from_rapier(body.translation()), Quat::from_array(body.rotation().to_array())))
            .collect()
    }
}

struct InBox3d {
    engine: Box3d,
    bodies: Vec<boxddd::BodyId>,
    substeps: usize,
}

impl InBox3d {
    fn new(substeps: usize) -> boxddd::Result<Self> {
        let (mut engine, mut bodies) = (Box3d::new(None)?, Vec::new());
        // Box3D holds a joint to a quarter of the rate of its substeps, so this is as stiff as one can be.
        let stiffest = JointTuning::new((substeps as u32 * TICK_RATE) as f32 / 4.0, 1.0);
        let at = |point: DVec3| Transform::new(to_box3d(point), boxddd::Quat::IDENTITY);
        for cube in 0..CUBES {
            let body = engine.add_body(CHAINS.centre(cube), Quat::IDENTITY)?;
            engine.add_box(body, DVec3::ZERO, DVec3::splat(0.5), DENSITY)?;
            let (above, anchor) =
                Chains::above(cube).map_or((engine.ground, CHAINS.pivot(cube)), |above| (bodies[above], ARM));
            let joint = SphericalJointDef::new(above, body).local_frame_a(at(anchor)).local_frame_b(at(-ARM));
            engine.world.create_spherical_joint(joint.constraint_tuning(stiffest))?;
            bodies.push(body);
        }
        Ok(Self { engine, bodies, substeps })
    }
}

impl Chained for InBox3d {
    fn step(&mut self) {
        self.engine.step(self.substeps);
    }

    fn cubes(&self) -> Vec<(DVec3, Quat)> {
        let states = self.bodies.iter().map(|&body| self.engine.state(body).expect("the body exists"));
        states.map(|(centre, orientation, _)| (centre, orientation)).collect()
    }
}
