//! Works out what there is to hear of the joints: engines, motors and thrusters that run, and ropes, hinges and springs that
//! take a strain.

use rustc_hash::FxHashMap;

use super::cues::SoundCue;
use super::hums::{Hum, HumCue};
use super::mixer::EARSHOT;
use super::synth::Sound;
use crate::game::Game;
use crate::physics::{JointId, JointKind, JointSetting};
use crate::toys::JointView;

/// A joint creaks or twangs only once in this time, s.
const SPELL: f64 = 0.45;
/// A rope creaks when it is pulled this many times as hard as it has been of late.
const JERK: f32 = 1.2;
/// It gets used to a pull at this rate, 1/s.
const HABIT_RATE: f32 = 2.5;
/// A rope is heard if its load is faster than this, and a spring or a hinge if it has been, in m/s or rad/s.
const FAINTEST: f32 = 0.6;
/// An engine's pitch doubles from idling at this speed, m/s.
const ENGINE_OCTAVE: f32 = 9.0;

/// What one joint has been doing.
#[derive(Clone, Copy)]
struct Strain {
    /// A rope's recent pull, or the greatest rate of a spring or a hinge since it last turned back.
    level: f32,
    /// The greatest recent speed of a rope's load, m/s.
    speed: f32,
    /// When it was last heard.
    heard: f64,
}

#[derive(Default)]
pub struct JointSounds {
    strains: FxHashMap<JointId, Strain>,
    time: f64,
    /// What has been running since the last frame. It is `None` if no tick has passed.
    pub hums: Option<Vec<HumCue>>,
}

impl JointSounds {
    pub fn listen(&mut self, game: &Game, cues: &mut Vec<SoundCue>) {
        let (now, eye) = (game.time(), game.player().eye());
        let passed = (now - std::mem::replace(&mut self.time, now)) as f32;
        self.hums = None;
        if passed <= 0.0 || game.toy_clock().paused {
            return;
        }
        let (before, mut hums) = (std::mem::take(&mut self.strains), Vec::from_iter(engine(game)));
        let is_audible = |joint: &JointView| {
            let (centre, radius) = joint.rough_bounds();
            let is_awake = |side: usize| joint.toy(side).is_some_and(|toy| !toy.is_asleep());
            centre.distance(eye) - radius < EARSHOT.into() && (is_awake(0) || is_awake(1))
        };
        for joint in game.joints().filter(is_audible) {
            if let Some(hum) = hum_of(joint) {
                hums.push(hum);
            } else if matches!(joint.kind(), JointKind::Rope | JointKind::Spring | JointKind::Hinge) {
                let mut strain = before.get(&joint.id()).copied().unwrap_or_else(|| Strain::new(joint, now));
                cues.extend(strain.follow(joint, now, passed));
                self.strains.insert(joint.id(), strain);
            }
        }
        self.hums = Some(hums);
    }
}

impl Strain {
    /// A joint that has just woken or come within earshot is taken to be used to its load.
    fn new(joint: JointView, now: f64) -> Self {
        let level = if joint.kind() == JointKind::Rope { pull_of(joint) } else { 0.0 };
        Self { level, speed: 0.0, heard: now - SPELL }
    }

    fn follow(&mut self, joint: JointView, now: f64, passed: f32) -> Option<SoundCue> {
        let (sound, speed, pitch) = match joint.kind() {
            JointKind::Rope => (Sound::Creak, self.jerk(joint, passed)?, 0.6),
            JointKind::Hinge => (Sound::Creak, self.turning_back(joint.state().rate)?, 1.3),
            _ => (Sound::Twang, self.turning_back(joint.state().rate)?, 1.0),
        };
        (speed > FAINTEST && now - self.heard >= SPELL).then(|| {
            self.heard = now;
            let [from, to] = joint.points();
            SoundCue { sound, place: Some(from.midpoint(to)), loudness: (0.08 * speed).min(0.45), pitch }
        })
    }

    /// How fast a rope's load was going, if the rope has just been pulled harder. The jerk itself may fall between two
    /// frames, and have stopped the load dead.
    fn jerk(&mut self, rope: JointView, passed: f32) -> Option<f32> {
        let (pull, usual) = (pull_of(rope), self.level);
        let forgotten = (HABIT_RATE * passed).min(1.0);
        self.level += (pull - usual) * forgotten;
        let speeds = [0, 1].into_iter().filter_map(|side| rope.toy(side)).map(|toy| toy.velocity().length());
        self.speed = speeds.fold(self.speed * (1.0 - forgotten), f32::max);
        (pull > JERK * usual).then_some(self.speed)
    }

    /// How fast it had been going, if it has just turned back.
    fn turning_back(&mut self, rate: f32) -> Option<f32> {
        let peak = self.level;
        let has_turned = rate * peak < 0.0;
        self.level = if has_turned || rate.abs() > peak.abs() { rate } else { peak };
        has_turned.then_some(peak.abs())
    }
}

/// How hard a rope is pulled, as an impulse in one substep.
fn pull_of(rope: JointView) -> f32 {
    rope.state().impulses.iter().map(|impulse| impulse.abs()).sum()
}

fn hum_of(joint: JointView) -> Option<HumCue> {
    let (state, has_motor) = (joint.state(), joint.settings().get(JointSetting::Speed).is_some());
    let (hum, loudness, pitch) = match joint.kind() {
        JointKind::Thruster if state.effort > 0.0 => {
            (Hum::Thruster, 0.55 * state.effort, 0.8 + 0.3 * state.effort)
        }
        JointKind::Hinge | JointKind::Slider if has_motor && joint.is_powered() => {
            let pace = state.rate.abs().sqrt();
            (Hum::Motor, (0.06 * pace + 0.1 * state.effort).min(0.2), (0.5 + 0.35 * pace).min(2.5))
        }
        _ => return None,
    };
    Some(HumCue { hum, place: joint.points()[0], loudness, pitch })
}

/// The engine runs while the player's seat is on a toy that has wheels, or axles that the seat drives.
fn engine(game: &Game) -> Option<HumCue> {
    let seat = game.seat()?;
    let (steering, chassis) = (seat.steering()?, seat.toys()[0]);
    let on_chassis = game.joints().filter(|joint| joint.toys().contains(&chassis));
    let rim_speeds = on_chassis.filter_map(|joint| match joint.kind() {
        JointKind::Wheel => Some(joint.state().rate.abs() * joint.settings().radius()),
        JointKind::Hinge
            if joint.state().effort > 0.0 && joint.settings().get(JointSetting::Speed).is_none() =>
        {
            Some(game.player().velocity().length() as f32)
        }
        _ => None,
    });
    let (speed, throttle) = (rim_speeds.reduce(f32::max)?, steering.way.y.abs());
    let pitch = 1.0 + speed.min(45.0) / ENGINE_OCTAVE + 0.25 * throttle;
    Some(HumCue { hum: Hum::Engine, place: seat.points()[0], loudness: 0.14 + 0.18 * throttle, pitch })
}
