//! Slides a jelly's face round its skin, so that it is upright and looks at the viewer. The body does not turn.

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::client::art::toys::faces::LIFT;

/// While a jelly spins faster than this, in rad/s, its face stays on one spot of its skin and shows that it rolls.
const ROLLING: f32 = 1.2;
/// A face sets off when it is this far from where it should be, in radians. In between it is still, so a sleeping
/// jelly keeps its mesh while the viewer moves a little.
const SLACK: f32 = 0.3;
/// A dozing jelly lets the viewer go farther round before it turns over.
const DOZING_SLACK: f32 = 0.9;
/// A face has arrived when it is this near, in radians.
const NEAR: f32 = 0.02;
/// A face closes the gap at this rate, in 1/s, but never faster than the top speed, in rad/s.
const EASING: f32 = 5.0;
const TOP_SPEED: f32 = 3.5;
/// A face takes this long to reach its top speed, in seconds.
const START_TIME: f32 = 0.35;
/// A face looks up by at least the first of these and at most the second, in radians.
const TILT: [f32; 2] = [0.25, 0.95];

/// How a jelly lies, and where it is seen from.
#[derive(Clone, Copy)]
pub struct JellyPose {
    pub orientation: Quat,
    /// How fast it spins, in rad/s.
    pub spin: f32,
    pub to_viewer: Vec3,
    pub is_dozing: bool,
}

impl JellyPose {
    /// The turn on the skin that makes the face upright, and points it at the viewer and a little above.
    fn best_turn(self) -> Quat {
        let elevation = self.to_viewer.y.atan2(self.to_viewer.xz().length());
        let tilt = (TILT[0] + 0.6 * elevation).clamp(TILT[0], TILT[1]);
        let heading = Quat::from_rotation_y(self.to_viewer.x.atan2(self.to_viewer.z));
        (self.orientation.inverse() * heading * Quat::from_rotation_x(LIFT - tilt)).normalize()
    }
}

#[derive(Default)]
pub struct Gaze {
    /// How the face is turned on the skin from where it was made.
    pub turn: Quat,
    /// How fast the face is sliding, in rad/s.
    speed: f32,
}

impl Gaze {
    /// The gaze of a jelly that has lain like this for long.
    pub fn settled(pose: JellyPose) -> Self {
        Self { turn: pose.best_turn(), speed: 0.0 }
    }

    pub fn is_sliding(&self) -> bool {
        self.speed > 0.0
    }

    /// Lets some seconds pass.
    pub fn update(&mut self, pose: JellyPose, passed: f32) {
        let best = pose.best_turn();
        let gap = self.turn.angle_between(best);
        let slack = if pose.is_dozing { DOZING_SLACK } else { SLACK };
        if pose.spin > ROLLING || gap < if self.is_sliding() { NEAR } else { slack } {
            self.speed = 0.0;
        } else if passed > 0.0 {
            self.speed = (self.speed + TOP_SPEED / START_TIME * passed).min(TOP_SPEED).min(EASING * gap);
            self.turn = self.turn.slerp(best, (self.speed * passed / gap).min(1.0)).normalize();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: f32 = 1.0 / 60.0;

    /// A jelly that lies on its face, askew, and is seen from the east.
    fn face_down() -> JellyPose {
        let orientation = Quat::from_rotation_x(1.7) * Quat::from_rotation_z(2.0);
        JellyPose { orientation, spin: 0.0, to_viewer: Vec3::X * 4.0, is_dozing: false }
    }

    #[test]
    fn a_jelly_on_its_face_slides_it_smoothly_round_until_it_is_upright_and_looks_at_the_viewer() {
        let (mut gaze, pose) = (Gaze::default(), face_down());
        for _ in 0..150 {
            let before = gaze.turn;
            gaze.update(pose, TICK);
            assert!(gaze.turn.angle_between(before) < 4.0_f32.to_radians());
        }
        let face = pose.orientation * gaze.turn * Quat::from_rotation_x(-LIFT);
        let (ahead, across) = (face * Vec3::Z, face * Vec3::X);
        assert!(ahead.x > 0.9 && ahead.y > 0.2, "{ahead}");
        assert!(across.abs_diff_eq(Vec3::NEG_Z, 0.03), "{across}");
        assert!(!gaze.is_sliding());
    }

    #[test]
    fn the_face_of_a_rolling_jelly_rolls_with_it() {
        let mut gaze = Gaze::default();
        gaze.update(JellyPose { spin: 3.0, ..face_down() }, 1.0);
        assert_eq!(gaze.turn, Quat::IDENTITY);
    }

    #[test]
    fn a_face_ignores_a_small_step_aside_and_a_dozing_one_ignores_a_larger() {
        let follows = |aside: f32, is_dozing: bool| {
            let mut gaze = Gaze::settled(face_down());
            gaze.update(JellyPose { to_viewer: Vec3::new(4.0, 0.0, aside), is_dozing, ..face_down() }, TICK);
            gaze.is_sliding()
        };
        assert_eq!([0.5, 3.0, 9.0].map(|aside| follows(aside, false)), [false, true, true]);
        assert_eq!([0.5, 3.0, 9.0].map(|aside| follows(aside, true)), [false, false, true]);
    }
}
