//! The sounds that go on for as long as something runs. Each kind is one loop, however many things make it.

use std::f32::consts::TAU;

use glam::{DVec3, Vec2};

use super::synth::RATE;
use crate::math::Random;

/// A loop lasts one second, so a tone of any whole number of hertz joins up with itself.
const LOOP: usize = RATE as usize;
/// The loops of water last this many times as long, since the ear soon learns a short run of bubbles.
const WATER_LOOPS: usize = 6;
/// A hum follows a change of loudness or pitch in about this time, s.
const GLIDE: f32 = 0.06;
/// A hum that is not kept up fades after this long, s. So it stops when time does.
const PATIENCE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hum {
    /// The engine of the car that the player drives.
    Engine,
    /// The motor of a hinge or a slider.
    Motor,
    Thruster,
    /// Water that runs, and water that falls.
    Stream,
    Waterfall,
}

#[derive(Clone, Copy, Debug)]
pub struct HumCue {
    pub hum: Hum,
    pub place: DVec3,
    /// The loudness from close by, from 0 to 1.
    pub loudness: f32,
    /// The pitch, as a multiple of the hum's natural one.
    pub pitch: f32,
}

impl Hum {
    pub const ALL: [Self; 5] = [Self::Engine, Self::Motor, Self::Thruster, Self::Stream, Self::Waterfall];

    /// Gives the samples of its loop, which peak at 1.
    pub(super) fn render(self) -> Vec<f32> {
        let samples: Vec<f32> = match self {
            // An engine fires 44 times a second. Its cylinders differ a little, which adds the undertone.
            Self::Engine => tones(&[
                (22, 0.3),
                (44, 1.0),
                (66, 0.35),
                (88, 0.8),
                (132, 0.6),
                (176, 0.4),
                (220, 0.3),
                (308, 0.15),
            ])
            .zip(rumble(500.0, LOOP))
            .map(|(tone, noise)| tone * (1.0 + 0.6 * noise))
            .collect(),
            Self::Motor => {
                tones(&[(110, 0.6), (220, 1.0), (223, 0.3), (440, 0.35), (880, 0.2), (1320, 0.08)]).collect()
            }
            Self::Thruster => {
                rumble(160.0, LOOP).zip(rumble(1400.0, LOOP)).map(|(low, high)| low + 0.35 * high).collect()
            }
            Self::Stream => water(110, [(700.0, 0.07), (3200.0, 0.05)]),
            Self::Waterfall => water(260, [(220.0, 0.5), (1100.0, 0.55), (4200.0, 0.4)]),
        };
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        samples.into_iter().map(|sample| sample / peak).collect()
    }
}

/// A loop of some tones, each of which is a frequency and a gain.
fn tones(parts: &[(usize, f32)]) -> impl Iterator<Item = f32> {
    let wave = |index: usize, hertz: usize| (TAU * (index * hertz % LOOP) as f32 / RATE).sin();
    (0..LOOP).map(move |index| parts.iter().map(|&(hertz, gain)| gain * wave(index, hertz)).sum())
}

/// A loop of noise that has little above a frequency, and is about as loud as a tone. The filter goes round the loop once
/// beforehand, so that the end joins up with the start.
fn rumble(cutoff: f32, length: usize) -> impl Iterator<Item = f32> {
    let (mut random, passed) = (Random::new(cutoff as u64), TAU * cutoff / RATE);
    let white: Vec<f32> = (0..length).map(|_| random.between(-1.0, 1.0)).collect();
    let filtered = white.into_iter().cycle().scan([0.0; 2], move |[first, second], sample| {
        *first += (sample - *first) * passed;
        *second += (*first - *second) * passed;
        Some(*second * 2.0 / passed.sqrt())
    });
    filtered.skip(length).take(length)
}

/// A loop of bubbles, so many to a second, over some bands of noise that surge. Each band is a cutoff and a gain.
fn water<const N: usize>(bubbles: usize, bands: [(f32, f32); N]) -> Vec<f32> {
    let length = WATER_LOOPS * LOOP;
    let (mut samples, mut random) = (vec![0.0; length], Random::new(bubbles as u64));
    for (nth, (cutoff, gain)) in (0..).zip(bands) {
        let surges = rumble(3.0 + nth as f32, length).map(|surge| gain * (1.0 + 0.25 * surge));
        let band = rumble(cutoff, length).zip(surges);
        samples.iter_mut().zip(band).for_each(|(sample, (noise, gain))| *sample += noise * gain);
    }
    for _ in 0..bubbles * WATER_LOOPS {
        // A small bubble rings higher, and for a shorter time. Its note rises as it nears the surface.
        let (start, note) = (random.below(length as u32) as usize, 380.0 * random.between(0.0, 2.9).exp2());
        let (count, gain) =
            ((26.0 * RATE / note) as usize, random.between(0.2, 1.0).powi(3) * (500.0 / note).sqrt());
        for index in 0..count {
            let share = index as f32 / count as f32;
            let wave = (TAU * note * index as f32 / RATE * (1.0 + 0.25 * share)).sin();
            samples[(start + index) % length] +=
                gain * wave * (20.0 * share).min(1.0) * (1.0 - share).powi(3);
        }
    }
    samples
}

/// Plays the loop of one kind of hum.
pub struct HumVoice {
    samples: Vec<f32>,
    /// The position in `samples`.
    at: f64,
    /// The gain in each ear and the pitch, as they are and as they are wanted.
    gains: [Vec2; 2],
    pitch: [f32; 2],
    /// How much longer the wanted gains hold, s.
    patience: f32,
}

impl HumVoice {
    pub fn new(hum: Hum) -> Self {
        Self { samples: hum.render(), at: 0.0, gains: [Vec2::ZERO; 2], pitch: [1.0; 2], patience: 0.0 }
    }

    pub fn keep_up(&mut self, gains: Vec2, pitch: Option<f32>) {
        (self.gains[1], self.pitch[1], self.patience) = (gains, pitch.unwrap_or(self.pitch[1]), PATIENCE);
    }

    /// The next sample, left and right, on a device with a sample rate.
    pub fn next_frame(&mut self, rate: f32) -> Vec2 {
        self.patience = (self.patience - rate.recip()).max(0.0);
        let wanted = if self.patience > 0.0 { self.gains[1] } else { Vec2::ZERO };
        if self.gains[0].max(wanted).max_element() < 1e-4 {
            return Vec2::ZERO;
        }
        let glide = (GLIDE * rate).recip();
        self.gains[0] = self.gains[0].lerp(wanted, glide);
        self.pitch[0] += (self.pitch[1] - self.pitch[0]) * glide;
        self.at = (self.at + f64::from(self.pitch[0] * RATE / rate)) % self.samples.len() as f64;
        let [before, after] = [0, 1].map(|step| self.samples[(self.at as usize + step) % self.samples.len()]);
        self.gains[0] * (before + (after - before) * self.at.fract() as f32)
    }
}
