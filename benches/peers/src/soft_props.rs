//! Soft cubes in a pit, beside rapier's cuboids of tetrahedra on the same points.

use rapier3d::prelude::*;
use squishbox::bench::{MeasuredSkin, SoftCubes, time, time_game};
use squishbox::glam::DVec3;

use crate::rapier::{self, to_rapier};
use crate::scenes::{Contender, FRICTION, medians, ratio};

const ROUNDS: usize = 3;
/// The mass of a cube of planks, in kg.
const MASS: f32 = 640.0;
/// The radius of rapier's points, in metres. Its cubes are that much smaller, so that they take the same room.
const THICKNESS: f32 = 0.05;
/// A run is valid if the cubes keep this share of their volume, and no point ends deeper than `DEPTH` in another cube.
/// That is 5% of a cube's side, and is measured between their true surfaces.
const LEAST_VOLUME: f64 = 0.9;
const DEPTH: f64 = 0.2;

/// The share of their volume that the cubes have kept, and how many of their points are deep in other cubes.
type Findings = (f64, usize);

pub fn compare() -> Vec<(&'static str, f64)> {
    let scene = &SoftCubes::twenty();
    let mut contenders: Vec<Contender<Findings>> =
        vec![("squishbox".to_owned(), Box::new(|| on_squishbox(scene)))];
    for substeps in [1, 2, 4] {
        contenders
            .push((format!("rapier3d, {substeps} substeps"), Box::new(move || on_rapier(scene, substeps))));
    }
    let runs = medians(ROUNDS, &contenders);
    let is_valid = |&(kept, inside): &Findings| kept > LEAST_VOLUME && inside == 0;
    println!(
        "{:<15}{:<22}{:>10}{:>14}{:>28}{:>7}",
        "scene", "engine", "ms per s", "volume kept", "points deep in other cubes", "valid"
    );
    for ((engine, _), (time, findings @ (kept, inside))) in contenders.iter().zip(&runs) {
        let valid = if is_valid(findings) { "yes" } else { "no" };
        println!(
            "{:<15}{engine:<22}{time:>10.1}{:>13.1}%{inside:>28}{valid:>7}",
            "soft-cubes-20",
            100.0 * kept
        );
    }
    vec![("soft-cubes-20", ratio(&runs, is_valid))]
}

/// Each surface is `thickness` outside its points.
fn findings([before, after]: [Vec<MeasuredSkin>; 2], thickness: f64) -> Findings {
    (
        MeasuredSkin::volume(&after) / MeasuredSkin::volume(&before),
        MeasuredSkin::points_deeper_than(DEPTH - 2.0 * thickness, &after),
    )
}

fn on_squishbox(scene: &SoftCubes) -> (f64, Findings) {
    let mut game = scene.game();
    let before = SoftCubes::skins(&game);
    (
        time_game("squishbox", SoftCubes::SECONDS, 1, &mut game),
        findings([before, SoftCubes::skins(&game)], 0.0),
    )
}

/// Rapier has its cheapest kind of cell, with no extra iterations, and its cubes do not collide with themselves.
fn on_rapier(scene: &SoftCubes, substeps: usize) -> (f64, Findings) {
    let mut world = rapier::ground(Some(scene.width));
    world.integration_parameters.num_solver_iterations = substeps;
    let (half, points) =
        (Vector::splat(SoftCubes::SIDE as f32 / 2.0 - THICKNESS), SoftCubes::SIDE as usize + 1);
    let insert = |&centre: &DVec3| {
        let cube = SoftBodyBuilder::cuboid(to_rapier(centre), half, points, points, points)
            .particle_radius(THICKNESS)
            .mass(MASS)
            .surface_collider(ColliderBuilder::ball(THICKNESS).friction(FRICTION))
            .additional_pgs_iterations(0)
            .can_sleep(false);
        world.insert_soft_body(cube)
    };
    let bodies: Vec<SoftBodyHandle> = scene.centres.iter().map(insert).collect();
    let before = rapier::skins(&world, &bodies);
    let time = time("rapier3d", SoftCubes::SECONDS, || world.step());
    (time, findings([before, rapier::skins(&world, &bodies)], THICKNESS.into()))
}
