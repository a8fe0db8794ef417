//! Fruits in a pit, beside rapier's rigid balls.

use rapier3d::prelude::*;
use squishbox::Toy;
use squishbox::bench::{BallPile, Pit, SECONDS, Sphere, time, time_game};

use crate::rapier::{self, FRICTION, from_rapier, to_rapier};

pub fn compare() -> Vec<(&'static str, f64)> {
    println!(
        "{:<11}{:<11}{:>10}{:>18}{:>15}{:>18}",
        "scene", "engine", "ms per s", "deepest overlap", "mean overlap", "mean speed, mm/s"
    );
    let compare = |(name, pit): (&'static str, Pit)| {
        let [ours, theirs] =
            [("squishbox", on_squishbox as fn(&Pit) -> _), ("rapier3d", on_rapier)].map(|(engine, run)| {
                let (time, BallPile { deepest_overlap, mean_overlap, mean_speed }) = run(&pit);
                let (deepest, mean, speed) =
                    (100.0 * deepest_overlap, 100.0 * mean_overlap, 1e3 * mean_speed);
                println!("{name:<11}{engine:<11}{time:>10.1}{deepest:>17.2}%{mean:>14.2}%{speed:>18.3}");
                time
            });
        (name, theirs / ours)
    };
    [("fruit-1k", Pit::fruits(1000, 6)), ("fruit-10k", Pit::fruits(10_000, 20))].map(compare).into()
}

fn on_squishbox(pit: &Pit) -> (f64, BallPile) {
    let mut game = pit.game();
    (time_game("squishbox", SECONDS, 1, &mut game), BallPile::of(&game, pit.width))
}

fn on_rapier(pit: &Pit) -> (f64, BallPile) {
    let mut world = rapier::pit(pit.width);
    // Half the default iterations, for speed, and twice the default stiffness, for shallower overlaps.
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
        Sphere {
            centre: from_rapier(body.translation()),
            radius: radius.into(),
            speed: body.linvel().length().into(),
        }
    };
    (time, BallPile::measure(balls.into_iter().map(sphere).collect(), pit.width))
}
