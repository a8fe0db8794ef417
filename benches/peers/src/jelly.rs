//! Jellies in a pit, beside rapier's soft spheres.

use rapier3d::prelude::*;
use squishbox::bench::{Pit, Shell, time, time_game};

use crate::rapier::{self, FRICTION, from_rapier, to_rapier};

/// Rapier is too slow for the whole run, so both are compared over its start, s.
const SECONDS: u32 = 3;
/// As the default jelly: 162 points and 10 kg.
const SUBDIVISIONS: usize = 2;
const MASS: f32 = 10.0;

/// The time in ms for each simulated second, and the skins before and after.
type Run = (f64, [Vec<Shell>; 2]);

pub fn compare() -> Vec<(&'static str, f64)> {
    println!("{:<11}{:<11}{:>10}{:>14}{:>28}", "scene", "engine", "ms per s", "volume kept", "points inside other bodies");
    let pit = Pit::jellies();
    let [ours, theirs] = [("squishbox", on_squishbox as fn(&Pit) -> Run), ("rapier3d", on_rapier)].map(|(engine, run)| {
        let (time, [before, after]) = run(&pit);
        let (kept, inside) = (100.0 * Shell::volume(&after) / Shell::volume(&before), Shell::points_inside(&after));
        println!("{:<11}{engine:<11}{time:>10.1}{kept:>13.1}%{inside:>28}", "jelly");
        time
    });
    vec![("jelly", theirs / ours)]
}

fn on_squishbox(pit: &Pit) -> Run {
    let mut game = pit.game();
    let before = Shell::all_of(&game);
    (time_game("squishbox", SECONDS, 1, &mut game), [before, Shell::all_of(&game)])
}

fn on_rapier(pit: &Pit) -> Run {
    let var = |n: &str, d: f32| std::env::var(n).map_or(d, |v| v.parse().unwrap());
    let mut world = rapier::pit(pit.width);
    world.integration_parameters.num_solver_iterations = var("IT", 4.0) as usize;
    let insert = |&(toy, centre): &(squishbox::Toy, _)| {
        let thickness = var("TH", 0.078);
        let sphere = SoftBodyBuilder::sphere(to_rapier(centre), toy.radius() - thickness, SUBDIVISIONS)
            .particle_radius(thickness)
            .mass(MASS)
            .surface_collider(ColliderBuilder::ball(thickness).friction(FRICTION))
            .can_sleep(false);
        let sphere = if var("PGS", -1.0) >= 0.0 { sphere.additional_pgs_iterations(var("PGS", 0.0) as usize) } else { sphere };
        world.insert_soft_body(sphere)
    };
    let bodies: Vec<SoftBodyHandle> = pit.toys.iter().map(insert).collect();
    let shells = |world: &PhysicsWorld| {
        let shell = |body: &SoftBody| Shell {
            points: body.particle_positions().map(from_rapier).collect(),
            triangles: body.boundary().iter().map(|triangle| triangle.map(|corner| corner as usize)).collect(),
        };
        bodies.iter().map(|&handle| shell(&world.soft_bodies[handle])).collect()
    };
    let before = shells(&world);
    (time("rapier3d", SECONDS, || world.step()), [before, shells(&world)])
}
