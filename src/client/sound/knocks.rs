//! Hears toys hit things, as a sudden loss of speed. The solver is spared the cost of reporting its contacts.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::cues::Cue;
use super::mixer::EARSHOT;
use super::synth::Sound;
use crate::game::Game;
use crate::physics::GRAVITY;
use crate::toys::{Toy, ToyId};

/// A toy is heard to stop from this speed, and is loudest from that one, m/s.
const FAINTEST: f32 = 1.2;
const LOUDEST: f32 = 14.0;
/// It must slow down by this many times gravity, which neither a climb, nor water, nor a fan does.
const SUDDEN: f32 = 3.0;
/// A soft body takes a while to stop, and is heard only once in this time, s.
const SPELL: f64 = 0.25;

#[derive(Default)]
pub struct Knocks {
    /// Each moving toy's velocity when last seen, and when it was last heard.
    toys: FxHashMap<ToyId, (Vec3, f64)>,
    time: f64,
}

impl Knocks {
    pub fn listen(&mut self, game: &Game, cues: &mut Vec<Cue>) {
        let (now, eye, in_hand) = (game.time(), game.player().eye(), game.grip().map(|grip| grip.toy));
        let passed = (now - std::mem::replace(&mut self.time, now)) as f32;
        if passed <= 0.0 {
            return;
        }
        let before = std::mem::take(&mut self.toys);
        let audible = game.toys().chain(game.ball()).filter(|toy| {
            !toy.is_asleep() && Some(toy.id()) != in_hand && toy.position().distance(eye) < EARSHOT.into()
        });
        for toy in audible {
            let (old, mut heard) = before.get(&toy.id()).copied().unwrap_or((Vec3::ZERO, f64::NEG_INFINITY));
            let lost = (old - toy.velocity()).dot(old.normalize_or_zero());
            if lost > SUDDEN * GRAVITY * passed && now - heard > SPELL {
                // A fruit stops at once, so what it has lost tells a glancing blow from a square one.
                let (sound, speed, usual_radius) = match toy.toy() {
                    Toy::Jelly(_) => (Sound::Squish, old.length(), 0.6),
                    Toy::Plush(_) => (Sound::Thump, old.length(), 0.55),
                    _ => (Sound::Knock, lost, 0.35),
                };
                if speed > FAINTEST {
                    let force = (speed / LOUDEST).min(1.0);
                    let pitch = (usual_radius / toy.toy().radius()).sqrt() * (0.9 + 0.3 * force);
                    cues.push(Cue { sound, place: Some(toy.position()), loudness: 0.9 * force, pitch });
                    heard = now;
                }
            }
            if toy.velocity().length() > FAINTEST || now - heard < SPELL {
                self.toys.insert(toy.id(), (toy.velocity(), heard));
            }
        }
    }
}
