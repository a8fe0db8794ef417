//! The camera that follows the ball. It rides above and behind, and ducks to keep the ball in sight under a roof.

use glam::DVec3;

use crate::client::running::EYE_CLEARANCE;
use crate::math::{Aabb, Look};
use crate::world::{Block, Hull, Reader};

/// The boom is the camera's distance behind the player. This is its full length, m.
pub const BOOM: f64 = 4.2;
/// The boom eases to its length at this rate, 1/s.
pub const BOOM_RATE: f64 = 7.0;
/// The boom is tried in steps of this, m.
pub const BOOM_STEP: f64 = 0.02;
/// The boom turns about a point this far above the middle of the ball, m. The first height is for an upright camera,
/// and keeps the ball low in the picture. The second is for a fully ducked one.
const LIFTS: [f64; 2] = [1.2, -0.2];
/// The boom follows the player's pitch up to this, degrees. Any higher, the ground would push the camera into the ball.
const HIGHEST_PITCH: f64 = 15.0;
/// The camera ducks all the way only to gain more than this much boom, m.
const DUCKING_COST: f64 = 1.0;
/// This many depths of ducking are tried on each side of the present one, most of them close to it.
const DEPTHS: u32 = 24;
/// A roof counts as low within this height of the middle of the ball, m.
const LOW_ROOF: f64 = 0.9;
/// The camera looks for a low roof this far ahead of the ball, m.
const FORESIGHT: f64 = 1.5;
/// Under a low roof the camera ducks this far even if it need not, which shows the whole squeeze.
const LOW_DUCK: f64 = 0.85;
/// The camera ducks and rises at this rate, 1/s.
const DUCKING_RATE: f64 = 4.0;
/// The camera starts at least this far back, which is clear of the ball, m.
const FIRST_BOOM: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct Chase {
    /// How far the camera has ducked, from 0 when upright to 1 when level with the ball.
    duck: f64,
    /// The length of the boom, m.
    pub boom: f64,
}

/// A value that has eased towards another for a number of time constants.
pub fn eased(from: f64, to: f64, time: f64) -> f64 {
    to + (from - to) * (-time).exp()
}

impl Chase {
    /// Takes over from the walker's camera, whose boom has this length.
    pub fn new(boom: f64) -> Self {
        Self { duck: 0.0, boom: boom.max(FIRST_BOOM) }
    }

    /// Eases the camera towards its usual place for some seconds, as far as that leaves the ball in sight. Gives the
    /// camera's place and direction.
    pub fn follow(&mut self, blocks: &mut Reader, ball: DVec3, look: Look, seconds: f64) -> (DVec3, Look) {
        let wanted_duck = if self.is_roof_low(blocks, ball, look) { LOW_DUCK } else { 0.0 };
        let wanted = Self {
            duck: eased(self.duck, wanted_duck, DUCKING_RATE * seconds),
            boom: eased(self.boom, BOOM, BOOM_RATE * seconds),
        };
        let Some(best) = Self::best_near(wanted.duck, blocks, ball, look) else { return (ball, look) };
        let unhurried = Self { boom: best.boom.min(wanted.boom), ..best };
        *self = unhurried.drawn_in(0.0, blocks, ball, look).unwrap_or(best);
        (ball + self.offset(look), Look { pitch: look.pitch - self.duck * boom_pitch(look), ..look })
    }

    /// Finds the place in sight of the ball that has the longest boom for the least change of duck.
    fn best_near(duck: f64, blocks: &mut Reader, ball: DVec3, look: Look) -> Option<Self> {
        let changes = (0..=DEPTHS).map(|step| (f64::from(step) / f64::from(DEPTHS)).powi(2));
        let (mut best, mut best_worth) = (None, f64::NEG_INFINITY);
        for change in changes.flat_map(|change| [change, -change]) {
            let (outermost, cost) = (Self { duck: duck + change, boom: BOOM }, DUCKING_COST * change.abs());
            if (0.0..=1.0).contains(&outermost.duck)
                && let Some(better) = outermost.drawn_in(best_worth + cost, blocks, ball, look)
            {
                (best, best_worth) = (Some(better), better.boom - cost);
            }
        }
        best
    }

    /// Whether there is a low roof over the ball or just ahead of it. Once the camera has ducked, a roof between the
    /// camera and the ball counts too.
    fn is_roof_low(self, blocks: &mut Reader, ball: DVec3, look: Look) -> bool {
        let distances = (0..).map(|step| FORESIGHT - 0.5 * f64::from(step));
        distances.take_while(|&ahead| ahead >= -self.boom * self.duck).any(|ahead| {
            let point = ball + look.forward() * ahead;
            blocks.cast_ray(ball, point - ball, ahead.abs(), Block::is_solid).is_none()
                && blocks.cast_ray(point, DVec3::Y, LOW_ROOF, Block::is_solid).is_some()
        })
    }

    /// Shortens the boom until the camera sees the ball. It gives up at `shortest`.
    fn drawn_in(self, shortest: f64, blocks: &mut Reader, ball: DVec3, look: Look) -> Option<Self> {
        let booms = (0..).map(|step| self.boom - BOOM_STEP * f64::from(step));
        let mut tries = booms.take_while(|&boom| boom > shortest.max(0.0)).map(|boom| Self { boom, ..self });
        tries.find(|chase| {
            let offset = chase.offset(look);
            blocks.cast_ray(ball, offset, offset.length(), Block::is_solid).is_none()
                && !blocks.overlaps(Aabb::around(ball + offset, EYE_CLEARANCE), Hull::Toy)
        })
    }

    /// The camera's offset from the middle of the ball.
    fn offset(self, look: Look) -> DVec3 {
        let lift = LIFTS[0] + (LIFTS[1] - LIFTS[0]) * self.duck;
        DVec3::Y * lift - Look { pitch: boom_pitch(look) * (1.0 - self.duck), ..look }.direction() * self.boom
    }
}

fn boom_pitch(look: Look) -> f64 {
    look.pitch.min(HIGHEST_PITCH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};
    use crate::math::{TICK, ticks};
    use crate::player::Input;
    use crate::script::Script;

    /// Plays a script and then some seconds, and gives the ball, the camera and its look after each tick.
    fn film(script: &str, seconds: f64) -> Vec<(DVec3, DVec3, Look)> {
        let (mut game, mut chase) = (Game::new(Scene::Flat, 0), Chase::new(BOOM));
        Script::parse("test", &script.replace(';', "\n")).unwrap().run(&mut game, std::io::sink()).unwrap();
        let frame = |_| {
            game.step(&Input::default());
            let (ball, mut blocks) = (game.ball().unwrap().position(), game.world().reader());
            let (eye, look) = chase.follow(&mut blocks, ball, game.player().look(), TICK);
            assert!(
                !blocks.overlaps(Aabb::around(eye, EYE_CLEARANCE), Hull::Toy),
                "the camera is in a block at {eye}"
            );
            (ball, eye, look)
        };
        (0..ticks(seconds)).map(frame).collect()
    }

    #[test]
    fn the_squeeze_through_the_gap_of_the_course_is_watched_from_well_behind_without_a_jump() {
        for pitch in [-40, -14, 10] {
            let film =
                film(&format!("scene ball-course; tp 0.5 0 -41; look 0 {pitch}; hold sneak forward"), 9.0);
            for &(ball, eye, look) in &film {
                let off_centre = look.direction().angle_between(ball - eye).to_degrees();
                assert!(
                    ball.distance(eye) > 3.5 && off_centre < 20.0,
                    "at {pitch}: {ball} from {eye}, {look:?}"
                );
            }
            let mut squeeze = film.iter().filter(|(ball, ..)| (-45.0..-44.0).contains(&ball.z)).peekable();
            assert!(
                squeeze.peek().is_some() && squeeze.all(|(_, eye, _)| eye.y < 1.0),
                "at {pitch}: from under the wall"
            );
            let longest_move = film.windows(2).map(|pair| pair[0].1.distance(pair[1].1)).fold(0.0, f64::max);
            assert!(longest_move < 0.5, "at {pitch}: {longest_move}");
            let (_, eye, look) = film[film.len() - 1];
            assert!(
                eye.z < -46.0 && (look.pitch - f64::from(pitch)).abs() < 1.0,
                "at {pitch}: {eye} {look:?}"
            );
        }
    }

    #[test]
    fn the_camera_stays_out_of_the_ball_when_looking_up_or_backed_against_a_wall() {
        for script in
            ["look 0 89", "look 0 45", "look 0 -89", "fill -9 0 2 9 9 2 stone", "fill -9 2 -9 9 2 9 stone"]
        {
            for (ball, eye, _) in film(&format!("become ball; {script}"), 1.0) {
                assert!(ball.distance(eye) > 1.2, "{script}: {ball} from {eye}");
            }
        }
    }
}
