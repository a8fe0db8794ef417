//! Turns a driver's view back to the road, once they have stopped looking round. It also mends the view after a car has
//! tumbled, since the look does not turn with a seat that is flipped.

use bevy::prelude::*;

use super::ride::Ride;
use crate::client::running::{CurrentGame, PendingInput};
use crate::math::wrapped_degrees;

/// The view is left alone for this long after the player has turned it, s.
const PATIENCE: f64 = 1.5;
/// It then comes round at this rate, 1/s, as long as the vehicle is driven forwards at more than this speed, m/s.
const RATE: f64 = 2.5;
const UNDER_WAY: f32 = 3.0;
/// A turn of less than this is rounding, degrees.
const STILL: f64 = 0.05;

#[derive(Default)]
pub struct Recentring {
    /// How far the view was to the right of the seat's heading after the last frame, degrees.
    aside: f64,
    /// How long it has been since the player turned it, s.
    idle: f64,
}

pub fn recentre(
    (game, ride, time): (Res<CurrentGame>, Res<Ride>, Res<Time<Real>>),
    mut input: ResMut<PendingInput>,
    mut last: Local<Recentring>,
) {
    let (aside, seconds) =
        (wrapped_degrees(input.look(game.player()).yaw - ride.heading), time.delta_secs_f64());
    last.idle = if (aside - last.aside).abs() < STILL { last.idle + seconds } else { 0.0 };
    last.aside = aside;

    let is_driven = game.seat().and_then(|seat| seat.steering()).is_some_and(|steering| steering.way.y > 0.0);
    let is_under_way = is_driven && ride.speed > UNDER_WAY && !ride.is_flipped() && !ride.vehicle.is_anchored;
    if is_under_way && last.idle > PATIENCE && aside.abs() > STILL {
        last.aside *= (-RATE * seconds).exp();
        input.turn(game.player(), last.aside - aside, 0.0);
    }
}
