//! Places sounds between the ears and adds them up. However much happens, only a few of each kind sound at once.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_4, TAU};
use std::mem::discriminant;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3};

use super::cues::SoundCue;
use super::hums::{Hum, HumCue, HumVoice};
use super::synth::{RATE, Sound};
use crate::math::Random;

/// Nothing is heard beyond this distance, m.
pub const EARSHOT: f32 = 48.0;
/// A sound is about half as strong at this distance, m.
const HALVING: f32 = 9.0;
/// This many sounds of one kind can play at once, each quieter than the one before.
const MOST_ALIKE: usize = 4;
/// Any number of things that hum alike are at most this many times as strong as the loudest of them.
const CHORUS: f32 = 1.5;
/// Sounds of one kind start at least this far apart, s.
const SPACING: f32 = 0.05;
/// Each sound is synthesised in this many variations.
const TAKES: u32 = 3;
/// A limiter turns the sum down at once to keep it under this amplitude.
const CEILING: f32 = 0.9;
/// The limiter recovers over this time, s.
const RECOVERY: f32 = 0.3;
/// Under water, little is heard above this, Hz.
const MUFFLING: f32 = 500.0;

/// Where sounds are heard from. Distance counts from the player, and direction from the camera, which may be well
/// behind them.
#[derive(Clone, Copy, Default)]
pub struct ListenerPose {
    pub position: DVec3,
    pub camera: DVec3,
    pub turn: Quat,
}

impl ListenerPose {
    /// Gives a sound's gain in the left and the right ear.
    fn gains(self, place: Option<DVec3>, loudness: f32) -> Vec2 {
        let (distance, way) = place.map_or((0.0, Vec3::ZERO), |place| {
            let offset = self.turn.inverse() * (place - self.camera).as_vec3();
            (place.distance(self.position) as f32, offset / offset.length().max(1.0))
        });
        let fading = (1.0 - distance / EARSHOT).max(0.0).sqrt() / (1.0 + distance / HALVING);
        Vec2::from_angle(FRAC_PI_4 * (1.0 + 0.8 * way.x)) * loudness * fading * (1.0 - 0.25 * way.z.max(0.0))
    }
}

struct Voice {
    sound: Sound,
    samples: Arc<[f32]>,
    /// The position in `samples`.
    at: f32,
    /// How far the position moves on for each sample of output.
    step: f32,
    gains: Vec2,
}

pub struct Mixer {
    pub volume: f32,
    pub muffled: bool,
    /// The device's sample rate, Hz.
    rate: f32,
    bank: HashMap<Sound, Vec<Arc<[f32]>>>,
    voices: Vec<Voice>,
    hums: [HumVoice; Hum::ALL.len()],
    random: Random,
    /// The sum's recent peak.
    level: f32,
    /// The last frame of output, which is the state of the muffling filter.
    last: Vec2,
}

impl Mixer {
    pub fn new(rate: u32) -> Self {
        let takes = |sound: Sound| (0..TAKES).map(|take| sound.render(take.into()).into()).collect();
        Self {
            volume: 1.0,
            muffled: false,
            rate: rate as f32,
            bank: Sound::all().map(|sound| (sound, takes(sound))).collect(),
            voices: Vec::new(),
            hums: Hum::ALL.map(HumVoice::new),
            random: Random::new(0),
            level: 0.0,
            last: Vec2::ZERO,
        }
    }

    /// Starts a voice for each cue that there is room for. The loudest cues have the first claim.
    pub fn play(&mut self, cues: &[SoundCue], ears: ListenerPose) {
        let mut heard: Vec<(&SoundCue, Vec2)> =
            cues.iter().map(|cue| (cue, ears.gains(cue.place, cue.loudness))).collect();
        heard.sort_by(|a, b| b.1.length().total_cmp(&a.1.length()));
        for (&SoundCue { sound, pitch, .. }, gains) in
            heard.into_iter().filter(|(_, gains)| gains.length() > 1e-3)
        {
            let alike =
                || self.voices.iter().filter(|voice| discriminant(&voice.sound) == discriminant(&sound));
            let (count, is_early) =
                (alike().count(), alike().any(|voice| voice.at / voice.step < SPACING * self.rate));
            // A much louder sound is let in all the same, so that a crowd far away masks nothing close by.
            if (count < MOST_ALIKE && !is_early)
                || alike().all(|voice| 2.0 * voice.gains.length() < gains.length())
            {
                let samples = self.bank[&sound][self.random.below(TAKES) as usize].clone();
                let gains = gains / (1.0 + count as f32).sqrt();
                self.voices.push(Voice { sound, samples, at: 0.0, step: pitch * RATE / self.rate, gains });
            }
        }
    }

    /// Sets each kind of hum to all that makes it. The loudest of those gives the pitch.
    pub fn keep_humming(&mut self, cues: &[HumCue], ears: ListenerPose) {
        for (hum, voice) in Hum::ALL.into_iter().zip(&mut self.hums) {
            let alike = cues.iter().filter(|cue| cue.hum == hum);
            let heard = alike.map(|cue| (ears.gains(Some(cue.place), cue.loudness), cue.pitch));
            let power: Vec2 = heard.clone().map(|(gains, _)| gains * gains).sum();
            let loudest = heard.max_by(|a, b| a.0.length().total_cmp(&b.0.length()));
            let limit = loudest.map_or(0.0, |(gains, _)| CHORUS * gains.length());
            voice.keep_up(power.map(f32::sqrt).clamp_length_max(limit), loudest.map(|(_, pitch)| pitch));
        }
    }

    /// The next sample, left and right.
    pub fn next_frame(&mut self) -> Vec2 {
        let mut sum: Vec2 = self.hums.iter_mut().map(|hum| hum.next_frame(self.rate)).sum();
        self.voices.retain_mut(|voice| {
            let index = voice.at as usize;
            let Some(&[before, after]) = voice.samples.get(index..index + 2) else { return false };
            sum += voice.gains * (before + (after - before) * voice.at.fract());
            voice.at += voice.step;
            true
        });
        self.level =
            sum.abs().max_element().max(self.level * (1.0 - 1.0 / (RECOVERY * self.rate))).max(CEILING);
        let passed = if self.muffled { (TAU * MUFFLING / self.rate).min(1.0) } else { 1.0 };
        self.last = self.last.lerp(sum * (self.volume * CEILING / self.level), passed);
        self.last
    }
}
