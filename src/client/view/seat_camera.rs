//! The camera of a player in a seat. It rides behind the whole contraption, or at the driver's eyes.

use glam::DVec3;

use super::chase::eased;
use super::ride::Ride;
use crate::client::running::EYE_CLEARANCE;
use crate::math::{Aabb, Look, wrapped_degrees};
use crate::world::{Block, Hull, Reader};

/// The boom is this long, plus this many times the contraption's reach, up to a limit, m.
const SHORTEST_BOOM: f64 = 3.2;
const BOOM_PER_REACH: f64 = 1.4;
const LONGEST_BOOM: f64 = 60.0;
/// The boom turns about a point above the driver's eyes, by this share of its length. That keeps the road in sight.
const LIFT: f64 = 0.15;
/// From behind, the camera looks down by this much more than the player does, degrees. That shows all of the vehicle.
const DIP: f64 = 7.0;
/// The boom follows the player's pitch up to this, degrees. Any higher, it would run into the ground.
const HIGHEST_PITCH: f64 = 8.0;
/// The boom is tried in steps of this, m.
const STEP: f64 = 0.1;
/// A roof is low if it is within this share of the boom above the driver's eyes.
const LOW_ROOF: f64 = 0.35;
/// One is looked for at points this far apart, and to this far past the end of the boom, m.
const ROOF_SPACING: f64 = 1.0;
/// The camera ducks under a roof only to gain more than this much boom, m.
const DUCKING_COST: f64 = 1.0;
/// The boom eases to its length, the camera ducks, and its height follows a bump at these rates, 1/s.
const BOOM_RATE: f64 = 4.0;
const DUCKING_RATE: f64 = 5.0;
const RISING_RATE: f64 = 7.0;
/// The height lags by no more than this share of the boom, so that a fall stays in the picture.
const MOST_LAG: f64 = 0.2;
/// The view catches up with a turn of the seat at these rates, 1/s. From behind it swings out and shows the car's side. From
/// the seat, the lag only smooths the steps between ticks.
const CHASE_TURN_RATE: f64 = 5.0;
const SEAT_TURN_RATE: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct SeatCamera {
    /// The length of the boom, m.
    pub boom: f64,
    /// How far the camera has ducked, from 0 when upright to 1 when level with the driver.
    duck: f64,
    /// The height of the driver's eyes, with its bumps smoothed out.
    height: f64,
    /// The seat's heading after the last tick, and how far the view is behind its turn, degrees.
    heading: f64,
    turn_lag: f64,
}

/// What the camera is told in each frame.
#[derive(Clone, Copy)]
pub struct SeatShot<'r> {
    pub ride: &'r Ride,
    pub look: Look,
    pub is_from_behind: bool,
    /// Whether the view may swing out in a turn, which is a motion effect.
    pub swings: bool,
}

impl SeatCamera {
    /// Takes over from the walker's camera, whose boom has this length.
    pub fn new(boom: f64, shot: SeatShot) -> Self {
        Self { boom, duck: 0.0, height: shot.ride.eye.y, heading: shot.ride.heading, turn_lag: 0.0 }
    }

    /// Eases the camera for some seconds, and gives its place and direction.
    pub fn follow(&mut self, blocks: &mut Reader, shot: SeatShot, seconds: f64) -> (DVec3, Look) {
        let look = self.lagging_look(shot, seconds);
        let full = (SHORTEST_BOOM + BOOM_PER_REACH * shot.ride.vehicle.reach).min(LONGEST_BOOM);
        let boom = eased(self.boom, if shot.is_from_behind { full } else { 0.0 }, BOOM_RATE * seconds);
        let (seat, eye) = (shot.ride.seat.place, shot.ride.eye);
        let pivot = seat.move_towards(eye, room(blocks, seat, eye - seat));
        let lag =
            eased(self.height - pivot.y, 0.0, RISING_RATE * seconds).clamp(-MOST_LAG * boom, MOST_LAG * boom);
        self.height = pivot.y + lag;

        // The camera ducks before it gets to a roof, and stays down until it is out from under it.
        let ahead = look.forward() * (boom + ROOF_SPACING);
        let is_roofed =
            is_roof_low(blocks, pivot, ahead) || (self.duck > 0.5 && is_roof_low(blocks, pivot, -ahead));
        let offset = |duck: f64| {
            let pitch = look.pitch.min(HIGHEST_PITCH) * (1.0 - duck);
            DVec3::Y * ((LIFT * boom + lag) * (1.0 - duck)) - Look { pitch, ..look }.direction() * boom
        };
        let mut boom_at =
            |duck: f64| boom * room(blocks, pivot, offset(duck)) / offset(duck).length().max(STEP);
        let would_gain = boom_at(1.0) > boom_at(0.0) + DUCKING_COST;
        self.duck = eased(self.duck, f64::from(would_gain || is_roofed), DUCKING_RATE * seconds);
        self.boom = boom_at(self.duck).min(boom);
        let pitch = (look.pitch - DIP * (1.0 - self.duck) * (self.boom / full).min(1.0)).max(-90.0);
        (pivot + offset(self.duck) * (self.boom / boom.max(f64::EPSILON)), Look { pitch, ..look })
    }

    /// The player's look, less the part of the seat's turn that the view has yet to follow.
    fn lagging_look(&mut self, shot: SeatShot, seconds: f64) -> Look {
        let last = std::mem::replace(&mut self.heading, shot.ride.heading);
        let turned = if shot.ride.is_flipped() { 0.0 } else { wrapped_degrees(self.heading - last) };
        let rate = if shot.is_from_behind && shot.swings { CHASE_TURN_RATE } else { SEAT_TURN_RATE };
        self.turn_lag = eased(self.turn_lag + turned, 0.0, rate * seconds);
        Look { yaw: shot.look.yaw - self.turn_lag, ..shot.look }
    }
}

/// Whether there is a roof that a boom would meet, anywhere over a level offset from its pivot that is about as long as that boom.
fn is_roof_low(blocks: &mut Reader, pivot: DVec3, offset: DVec3) -> bool {
    let (reach, height) = (room(blocks, pivot, offset), LOW_ROOF * offset.length());
    let distances = (0..).map(|step| ROOF_SPACING * f64::from(step)).take_while(|&distance| distance < reach);
    let mut points = distances.chain([reach]).map(|distance| pivot.move_towards(pivot + offset, distance));
    points.any(|point| blocks.cast_ray(point, DVec3::Y, height, Block::is_solid).is_some())
}

/// How far the camera can go from a point along an offset, and stay in sight of that point and clear of blocks.
fn room(blocks: &mut Reader, from: DVec3, offset: DVec3) -> f64 {
    let (way, length) = (offset.normalize_or_zero(), offset.length());
    let wall = blocks.cast_ray(from, way, length + EYE_CLEARANCE, Block::is_solid);
    let farthest = wall.map_or(length, |wall| wall.distance - EYE_CLEARANCE);
    let mut tries =
        (0..).map(|step| farthest - STEP * f64::from(step)).take_while(|&distance| distance > 0.0);
    tries
        .find(|&distance| !blocks.overlaps(Aabb::around(from + way * distance, EYE_CLEARANCE), Hull::Toy))
        .unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};
    use crate::math::{TICK, ticks};
    use crate::player::Input;
    use crate::script::Script;

    /// Plays a script in the garage and then some seconds, and gives the seat, the camera and its look after each tick.
    fn film(script: &str, seconds: f64) -> Vec<(DVec3, DVec3, Look)> {
        let (mut game, mut camera) = (Game::new(Scene::Garage, 0), None);
        Script::parse("test", &script.replace(';', "\n")).unwrap().run_quietly(&mut game).unwrap();
        let frame = |_| {
            game.step(&Input::default());
            let (ride, mut blocks) =
                (Ride::new(game.seat().unwrap(), &game, 1.0, None), game.world().reader());
            let shot =
                SeatShot { ride: &ride, look: game.player().look(), is_from_behind: true, swings: true };
            let (eye, look) =
                camera.get_or_insert(SeatCamera::new(0.0, shot)).follow(&mut blocks, shot, TICK);
            assert!(
                !blocks.overlaps(Aabb::around(eye, EYE_CLEARANCE), Hull::Toy),
                "the camera is in a block at {eye}"
            );
            (ride.seat.place, eye, look)
        };
        (0..ticks(seconds)).map(frame).collect()
    }

    #[test]
    fn the_camera_keeps_a_car_in_the_picture_through_a_turn_and_a_tunnel_without_a_jump() {
        for script in ["hold forward right", "fill -5 3 -60 5 3 -20 stone; hold forward"] {
            let film = film(script, 7.0).split_off(ticks(1.0) as usize);
            for &(seat, eye, look) in &film {
                let off_centre = look.direction().angle_between(seat - eye).to_degrees();
                assert!(
                    seat.distance(eye) > 2.0 && off_centre < 30.0,
                    "{script}: {seat} from {eye}, {look:?}"
                );
            }
            let offsets: Vec<DVec3> = film.iter().map(|&(seat, eye, _)| eye - seat).collect();
            let longest_move = offsets.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
            assert!(longest_move < 0.5, "{script}: {longest_move}");
        }
    }

    #[test]
    fn the_camera_stays_on_the_drivers_side_of_a_wall_and_above_the_ground() {
        for script in ["fill -9 0 4 9 9 4 stone", "look 0 89; fill -9 0 4 9 9 4 stone"] {
            let (_, eye, _) = *film(script, 2.0).last().unwrap();
            assert!((3.0..4.0).contains(&eye.z) && eye.y > 1.0, "{script}: {eye}");
        }
    }
}
