//! Jellies in a pit, beside rapier's soft spheres.

use rapier3d::prelude::*;
use squishbox::Toy;
use squishbox::bench::{MeasuredSkin, Pit, time, time_game};

use crate::rapier::{self, to_rapier};
use crate::scenes::FRICTION;

/// Rapier is too slow for the whole run, so both engines are compared over this many seconds at its start.
const SECONDS: u32 = 3;
/// These match the default jelly, which has 162 points and 10 kg.
const SUBDIVISIONS: usize = 2;
const MASS: f32 = 10.0;
/// The radius of rapier's points, in metres. It is no faster with more or less.
const THICKNESS: f32 = 0.04;

/// The time in ms for each simulated second, and the skins before and after.
type TickCosts = (f64, [Vec<MeasuredSkin>; 2]);

pub fn compare() -> Vec<(&'static str, f64)> {
    println!(
        "{:<11}{:<11}{:>10}{:>14}{:>28}",
        "scene", "engine", "ms per s", "volume kept", "points inside other bodies"
    );
    let pit = Pit::jellies(100, 6);
    let [ours, theirs] = [("squishbox", on_squishbox as fn(&Pit) -> TickCosts), ("rapier3d", on_rapier)].map(
        |(engine, run)| {
            let (time, [before, after]) = run(&pit);
            let (kept, inside) = (
                100.0 * MeasuredSkin::volume(&after) / MeasuredSkin::volume(&before),
                MeasuredSkin::points_inside(&after),
            );
            println!("{:<11}{engine:<11}{time:>10.1}{kept:>13.1}%{inside:>28}", "jelly");
            time
        },
    );
    vec![("jelly", theirs / ours)]
}

fn on_squishbox(pit: &Pit) -> TickCosts {
    let mut game = pit.game();
    let before = MeasuredSkin::all_of(&game);
    (time_game("squishbox", SECONDS, 1, &mut game), [before, MeasuredSkin::all_of(&game)])
}

fn on_rapier(pit: &Pit) -> TickCosts {
    let mut world = rapier::ground(Some(pit.width));
    // It gets half the default iterations and no extra ones. These are its fastest settings that keep the bodies
    // out of each other.
    world.integration_parameters.num_solver_iterations = 2;
    let insert = |&(toy, centre): &(Toy, _)| {
        let sphere = SoftBodyBuilder::sphere(to_rapier(centre), toy.radius() - THICKNESS, SUBDIVISIONS)
            .particle_radius(THICKNESS)
            .mass(MASS)
            .surface_collider(ColliderBuilder::ball(THICKNESS).friction(FRICTION))
            .additional_pgs_iterations(0)
            .can_sleep(false);
        world.insert_soft_body(sphere)
    };
    let bodies: Vec<SoftBodyHandle> = pit.toys.iter().map(insert).collect();
    let before = rapier::skins(&world, &bodies);
    (time("rapier3d", SECONDS, || world.step()), [before, rapier::skins(&world, &bodies)])
}
