//! Fruits in a pit, beside the rigid balls of rapier and Box3D.

use std::f32::consts::PI;

use rapier3d::prelude::*;
use squishbox::Toy;
use squishbox::bench::{BallPile, MeasuredBall, Pit, SECONDS, time, time_game};
use squishbox::glam::Quat;

use crate::box3d::Box3d;
use crate::rapier::{self, from_rapier, to_rapier};
use crate::scenes::{Contender, FRICTION, medians, ratio};

/// A run is valid if no overlap at its end is deeper than this share of the smaller radius.
const DEEPEST_OVERLAP: f64 = 0.05;

pub fn compare() -> Vec<(&'static str, f64)> {
    println!(
        "{:<11}{:<11}{:>10}{:>18}{:>15}{:>18}",
        "scene", "engine", "ms per s", "deepest overlap", "mean overlap", "mean speed, mm/s"
    );
    let compare = |(name, pit, rounds): (&'static str, Pit, usize)| {
        let contenders: [Contender<BallPile>; 3] = [
            ("squishbox".into(), Box::new(|| on_squishbox(&pit))),
            ("rapier3d".into(), Box::new(|| on_rapier(&pit))),
            ("Box3D".into(), Box::new(|| on_box3d(&pit).expect("the scene is valid"))),
        ];
        let runs = medians(rounds, &contenders);
        for ((engine, _), (time, BallPile { deepest_overlap, mean_overlap, mean_speed })) in
            contenders.iter().zip(&runs)
        {
            let (deepest, mean, speed) = (100.0 * deepest_overlap, 100.0 * mean_overlap, 1e3 * mean_speed);
            println!("{name:<11}{engine:<11}{time:>10.1}{deepest:>17.2}%{mean:>14.2}%{speed:>18.3}");
        }
        (name, ratio(&runs, |pile| pile.deepest_overlap < DEEPEST_OVERLAP))
    };
    [("fruit-1k", Pit::fruits(1000, 6), 9), ("fruit-10k", Pit::fruits(10_000, 20), 3)].map(compare).into()
}

fn on_squishbox(pit: &Pit) -> (f64, BallPile) {
    let mut game = pit.game();
    (time_game("squishbox", SECONDS, 1, &mut game), BallPile::of(&game, pit.width))
}

fn on_rapier(pit: &Pit) -> (f64, BallPile) {
    let mut world = rapier::ground(Some(pit.width));
    // It gets half the default iterations, for speed, and twice the default stiffness, for shallower overlaps.
    world.integration_parameters.num_solver_iterations = 2;
    world.integration_parameters.contact_softness.natural_frequency = 60.0;
    let mut balls = Vec::new();
    for &(toy, centre) in &pit.toys {
        let Toy::Fruit(tier) = toy else { continue };
        let body = RigidBodyBuilder::dynamic().translation(to_rapier(centre)).can_sleep(false);
        let collider =
            ColliderBuilder::ball(tier.radius()).mass(tier.mass()).friction(FRICTION).restitution(0.0);
        balls.push((world.insert(body, collider).0, tier.radius()));
    }
    let time = time("rapier3d", SECONDS, || world.step());
    let sphere = |(handle, radius): (RigidBodyHandle, f32)| {
        let body = &world.bodies[handle];
        MeasuredBall {
            centre: from_rapier(body.translation()),
            radius: radius.into(),
            speed: body.linvel().length().into(),
        }
    };
    (time, BallPile::measure(balls.into_iter().map(sphere).collect(), pit.width))
}

fn on_box3d(pit: &Pit) -> boxddd::Result<(f64, BallPile)> {
    let (mut engine, mut balls) = (Box3d::new(Some(pit.width))?, Vec::new());
    for &(toy, centre) in &pit.toys {
        let Toy::Fruit(tier) = toy else { continue };
        let (body, radius) = (engine.add_body(centre, Quat::IDENTITY)?, tier.radius());
        let material = engine.material(tier.mass() / (4.0 / 3.0 * PI * radius * radius * radius))?;
        engine.world.create_sphere_shape(body, &material, &boxddd::Sphere::new([0.0; 3], radius))?;
        balls.push((body, radius.into()));
    }
    // It gets half its usual substeps, as rapier does.
    let time = engine.time(2);
    let sphere =
        |(body, radius)| engine.state(body).map(|(centre, _, speed)| MeasuredBall { centre, radius, speed });
    Ok((time, BallPile::measure(balls.into_iter().map(sphere).collect::<boxddd::Result<_>>()?, pit.width)))
}
