//! Detects a toy's impact as a sudden loss of speed, which spares the solver the cost of reporting its contacts.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::cues::SoundCue;
use super::mixer::EARSHOT;
use super::synth::{Sound, SoundMaterial};
use crate::game::Game;
use crate::physics::GRAVITY;
use crate::toys::{Toy, ToyId, ToyView};

/// An impact is heard from this speed upwards, m/s.
const FAINTEST: f32 = 1.2;
/// An impact is loudest from this speed upwards, m/s.
const LOUDEST: f32 = 14.0;
/// An impact slows a toy by at least this many times gravity. A climb, water and a fan all slow it less.
const SUDDEN: f32 = 3.0;
/// A soft body takes a while to stop, and is heard only once in this time, s.
const SPELL: f64 = 0.25;
/// A scrape is a run of faint steps, which are this far apart, s.
const SCRAPE_PERIOD: f64 = 0.07;
/// A prop is sliding if it moves along the level, and slows by at least this many times gravity.
const SLIDING: f32 = 0.2;
/// A soft prop with less squish than this thumps like rubber, and any other squelches.
const RUBBERY: f32 = 0.3;

/// The sound that a toy makes when it is struck, and its pitch.
pub fn voice(toy: ToyView) -> (Sound, f32) {
    let (sound, usual_radius) = match toy.toy() {
        _ if toy.lattice().is_some() => {
            let sound = if toy.squish() < RUBBERY { Sound::Thump } else { Sound::Squelch };
            return (sound, ((1.25 - 0.4 * toy.squish()) * toy.radius().powf(-0.25)).clamp(0.5, 2.0));
        }
        _ if let Some(model) = toy.model() => {
            return (
                Sound::Place(SoundMaterial::of(model.material)),
                toy.radius().powf(-0.3).clamp(0.5, 2.0),
            );
        }
        Toy::Jelly(_) => (Sound::Squish, 0.6),
        Toy::Plush(_) => (Sound::Thump, 0.55),
        _ => (Sound::Knock, 0.35),
    };
    (sound, (usual_radius / toy.rest_radius()).sqrt())
}

#[derive(Default)]
pub struct Knocks {
    /// Each moving toy's velocity when last seen, and when it was last heard to hit and to scrape.
    toys: FxHashMap<ToyId, (Vec3, [f64; 2])>,
    time: f64,
}

impl Knocks {
    pub fn listen(&mut self, game: &Game, cues: &mut Vec<SoundCue>) {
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
            let (old, [mut heard, mut scraped]) =
                before.get(&toy.id()).copied().unwrap_or((Vec3::ZERO, [f64::NEG_INFINITY; 2]));
            let lost = (old - toy.velocity()).dot(old.normalize_or_zero());
            if lost > SUDDEN * GRAVITY * passed && now - heard > SPELL {
                // A fruit or a rigid prop stops at once, so what it has lost tells a glancing blow from a square one.
                let speed = if toy.toy().is_soft() || toy.lattice().is_some() { old.length() } else { lost };
                if speed > FAINTEST {
                    let force = (speed / LOUDEST).min(1.0);
                    let (sound, pitch) = voice(toy);
                    let pitch = pitch * (0.9 + 0.3 * force);
                    cues.push(SoundCue { sound, place: Some(toy.position()), loudness: 0.9 * force, pitch });
                    heard = now;
                }
            } else if now - scraped > SCRAPE_PERIOD
                && let Some(cue) = scrape(toy, lost / passed)
            {
                cues.push(cue);
                scraped = now;
            }
            if toy.velocity().length() > FAINTEST || now - heard < SPELL {
                self.toys.insert(toy.id(), (toy.velocity(), [heard, scraped]));
            }
        }
    }
}

/// The next sound of a rigid prop that slows at some rate, if it is sliding.
fn scrape(toy: ToyView, slowing: f32) -> Option<SoundCue> {
    let (model, speed) = (toy.model().filter(|_| toy.lattice().is_none())?, toy.velocity().length());
    (slowing > SLIDING * GRAVITY && speed > FAINTEST && toy.velocity().y.abs() < 0.2 * speed).then(|| {
        SoundCue {
            sound: Sound::Step(SoundMaterial::of(model.material)),
            place: Some(toy.position()),
            loudness: (0.04 * speed).min(0.3),
            pitch: 0.7 * voice(toy).1,
        }
    })
}
