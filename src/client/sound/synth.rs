//! Synthesises every sound from a few gliding tones and bands of noise, which each strike and die away.

use std::f32::consts::{PI, TAU};

use crate::math::Random;
use crate::world::{Appearance, Block};

/// The sample rate of the synthesised sounds, Hz.
pub const RATE: f32 = 44_100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    Step(SoundMaterial),
    Place(SoundMaterial),
    Break(SoundMaterial),
    /// A door, a trapdoor or a gate swings open, or shuts.
    Open(SoundMaterial),
    Shut(SoundMaterial),
    /// A lever, a button or a plate goes on or off.
    Click,
    Splash,
    /// A jelly, a plush or a fruit hits something.
    Squish,
    Thump,
    Knock,
    /// A soft prop lands, is cut, or tears.
    Squelch,
    Slice,
    Rip,
    Blast,
    /// The wand loosens or settles something.
    Shimmer,
    /// A joint is made.
    Ratchet,
    /// A balloon is blown up, or bursts.
    Inflate,
    Burst,
    /// A rope or a hinge takes a strain, or a spring turns back.
    Creak,
    Twang,
    /// Two fruits merge.
    Pop,
    Toss,
    /// The player reaches a checkpoint.
    Chime,
    /// The player wins a prize or finishes a race.
    Fanfare,
    GameOver,
}

/// What a block sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SoundMaterial {
    Stone,
    Wood,
    Soil,
    Sand,
    Snow,
    Leaves,
    Cloth,
    Metal,
    Glass,
    Water,
}

impl SoundMaterial {
    const ALL: [Self; 10] = {
        use SoundMaterial::*;
        [Stone, Wood, Soil, Sand, Snow, Leaves, Cloth, Metal, Glass, Water]
    };

    pub fn of(block: Block) -> Self {
        match block.kind() {
            Block::WOOD
            | Block::BIRCH_WOOD
            | Block::DARK_WOOD
            | Block::CRATE
            | Block::BOOKSHELF
            | Block::LADDER
            | Block::TORCH
            | Block::RAMP => Self::Wood,
            Block::PLANKS | Block::BIRCH_PLANKS | Block::DARK_PLANKS | Block::RED_PLANKS => Self::Wood,
            Block::TEAK_PLANKS | Block::BLACK_PLANKS => Self::Wood,
            Block::DIRT | Block::GRASS | Block::MOSS | Block::MUD | Block::CLAY => Self::Soil,
            Block::SAND | Block::RED_SAND | Block::GRAVEL | Block::EMBERS => Self::Sand,
            Block::SNOW => Self::Snow,
            Block::WOOL | Block::HAY | Block::CACTUS | Block::BOUNCE_PAD => Self::Cloth,
            Block::IRON
            | Block::COPPER
            | Block::GOLD
            | Block::LANTERN
            | Block::CONVEYOR
            | Block::FAN
            | Block::LEVER
            | Block::BUTTON
            | Block::PLATE
            | Block::SPOUT
            | Block::DRAIN
            | Block::DISPENSER => Self::Metal,
            Block::GLASS | Block::ICE | Block::CRYSTAL | Block::LAMP => Self::Glass,
            Block::WATER => Self::Water,
            _ if matches!(block.appearance(), Appearance::Leafy | Appearance::Plant) => Self::Leaves,
            _ => Self::Stone,
        }
    }

    /// Makes the parts of one blow on the material. `pitch` and `length` are 1 for a footstep.
    fn blow(self, at: f32, pitch: f32, length: f32, random: &mut Random) -> Vec<SoundPart> {
        // The body rings with a note (Hz) for a time (s) at a strength. The surface adds a band of noise (Hz) with a
        // sharpness, for a time (s), in a number of grains.
        let ((note, ring, strength), (band, sharpness, time), grains) = match self {
            Self::Stone => ((190.0, 0.06, 0.6), (1700.0, 1.4, 0.07), 1),
            Self::Wood => ((250.0, 0.15, 1.0), (850.0, 2.0, 0.06), 1),
            Self::Soil => ((110.0, 0.09, 0.6), (1200.0, 0.7, 0.11), 3),
            Self::Sand => ((90.0, 0.05, 0.25), (2600.0, 0.6, 0.12), 5),
            Self::Snow => ((120.0, 0.06, 0.3), (1300.0, 2.6, 0.05), 8),
            Self::Leaves => ((100.0, 0.03, 0.1), (4200.0, 0.9, 0.12), 6),
            Self::Cloth => ((105.0, 0.12, 0.7), (420.0, 0.6, 0.13), 1),
            Self::Metal => ((540.0, 0.3, 0.6), (3000.0, 2.0, 0.04), 1),
            Self::Glass => ((1500.0, 0.13, 0.5), (4800.0, 2.5, 0.03), 1),
            Self::Water => {
                return bubbles(at, 4, 0.16, random)
                    .chain([noise(at, 0.28, 0.5, [900.0, 1700.0], 0.8)])
                    .collect();
            }
        };
        let (note, band) = (note * pitch * random.between(0.92, 1.08), band * pitch);
        // The overtone at 2.76 times the note is the second mode of a struck bar.
        let body = [
            tone(at, ring * length, strength, [note, 0.94 * note]),
            tone(at, ring * length / 2.0, strength / 3.0, [2.76 * note; 2]),
        ];
        let surface = (0..grains).map(|grain| {
            let (late, band) =
                (grain as f32 * random.between(0.012, 0.02) * length, band * random.between(0.8, 1.25));
            noise(at + late, time * length, 0.9 / (1.0 + 0.5 * grain as f32), [band, 0.8 * band], sharpness)
        });
        body.into_iter().chain(surface).collect()
    }
}

impl Sound {
    pub fn all() -> impl Iterator<Item = Self> {
        use Sound::*;
        let of_blocks = SoundMaterial::ALL.into_iter().flat_map(|material| {
            [Step(material), Place(material), Break(material), Open(material), Shut(material)]
        });
        of_blocks.chain([Ratchet, Inflate, Burst, Creak, Twang]).chain([
            Splash, Squish, Thump, Knock, Squelch, Slice, Rip, Blast, Shimmer, Pop, Toss, Chime, GameOver,
            Click, Fanfare,
        ])
    }

    /// Gives the sound's samples, which peak at 1. Each take is a little different.
    pub fn render(self, take: u64) -> Vec<f32> {
        let random = &mut Random::new(take);
        let parts = self.parts(random);
        let end = parts.iter().map(|part| part.at + part.length).fold(0.0, f32::max);
        let mut samples = vec![0.0; (end * RATE) as usize + 2];
        parts.iter().for_each(|part| part.add_to(&mut samples, random));
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        samples.into_iter().map(|sample| sample / peak).collect()
    }

    fn parts(self, random: &mut Random) -> Vec<SoundPart> {
        let tune = |notes: &[f32], beat: f32, ring: f32| -> Vec<SoundPart> {
            let timed = (0..).map(|count| count as f32 * beat).zip(notes);
            timed
                .flat_map(|(at, &note)| {
                    [tone(at, ring, 1.0, [note; 2]), tone(at, ring / 2.0, 0.25, [2.0 * note; 2])]
                })
                .collect()
        };
        match self {
            Self::Step(material) => material.blow(0.0, 1.0, 1.0, random),
            Self::Place(material) => {
                [material.blow(0.0, 0.85, 1.2, random), vec![tone(0.0, 0.12, 0.8, [170.0, 85.0])]].concat()
            }
            Self::Break(material) => (0..6)
                .flat_map(|bit| {
                    let (at, pitch) = (bit as f32 * random.between(0.025, 0.04), random.between(0.75, 1.5));
                    let fading =
                        move |part: SoundPart| SoundPart { gain: part.gain * 0.75f32.powi(bit), ..part };
                    material.blow(at, pitch, 1.1, random).into_iter().map(fading)
                })
                .collect(),
            // The latch lifts, and the hinge creaks. A creak is a run of tiny slips that come ever faster.
            Self::Open(material) => {
                let slip = |count: f32| {
                    let band = 700.0 + 22.0 * count;
                    noise(0.06 + 0.02 * count - 0.0003 * count * count, 0.02, 0.4, [band; 2], 9.0)
                };
                let blow = material.blow(0.01, 1.25, 0.7, random);
                [latch(0.0), blow, (0..20u8).map(|count| slip(count.into())).collect()].concat()
            }
            Self::Shut(material) => {
                let slam = vec![tone(0.0, 0.16, 1.0, [130.0, 70.0])];
                [material.blow(0.0, 0.7, 1.3, random), slam, latch(0.055)].concat()
            }
            // A spring goes over its dead point, and the contact snaps home.
            Self::Click => [latch(0.0), latch(0.03), vec![tone(0.03, 0.07, 0.7, [620.0, 480.0])]].concat(),
            Self::Splash => [noise(0.0, 0.7, 1.0, [2400.0, 900.0], 0.6), tone(0.0, 0.22, 0.7, [210.0, 80.0])]
                .into_iter()
                .chain(bubbles(0.05, 9, 0.4, random))
                .collect(),
            Self::Squish => vec![
                tone(0.0, 0.16, 1.0, [260.0, 110.0]),
                SoundPart { attack: 0.03, ..tone(0.05, 0.3, 0.6, [130.0, random.between(300.0, 380.0)]) },
                SoundPart { attack: 0.012, ..noise(0.0, 0.2, 0.55, [1900.0, 500.0], 5.0) },
            ],
            Self::Thump => vec![
                tone(0.0, 0.16, 1.0, [150.0, 80.0]),
                SoundPart { attack: 0.008, ..noise(0.0, 0.18, 0.7, [600.0, 250.0], 0.6) },
            ],
            Self::Knock => {
                vec![tone(0.0, 0.09, 1.0, [330.0, 230.0]), noise(0.0, 0.03, 0.4, [1300.0, 900.0], 1.2)]
            }
            // A wet slap is followed by the sucking of air pockets, and by a wobble that dies away.
            Self::Squelch => {
                let slap = [tone(0.0, 0.2, 1.0, [180.0, 70.0]), noise(0.0, 0.09, 0.6, [1500.0, 600.0], 1.2)];
                let suck = SoundPart { attack: 0.04, ..noise(0.03, 0.3, 0.5, [450.0, 1700.0], 7.0) };
                let wobble = (1..4_u8).map(f32::from).map(|swing| SoundPart {
                    attack: 0.03,
                    ..tone(0.11 * swing, 0.17, 0.55 / swing, [105.0, 190.0])
                });
                slap.into_iter().chain([suck]).chain(wobble).chain(bubbles(0.02, 3, 0.15, random)).collect()
            }
            Self::Slice => vec![
                SoundPart { attack: 0.03, ..noise(0.0, 0.16, 0.9, [6500.0, 2600.0], 2.5) },
                SoundPart { attack: 0.015, ..noise(0.05, 0.2, 0.7, [2000.0, 600.0], 6.0) },
                tone(0.11, 0.12, 0.6, [220.0, 420.0]),
            ],
            // Fibres part one after another, ever faster, and then the rest snaps back.
            Self::Rip => {
                let fibre = |count: f32| {
                    let band = (900.0 + 60.0 * count) * random.between(0.7, 1.4);
                    noise(
                        0.016 * count - 0.00022 * count * count,
                        0.025,
                        random.between(0.4, 0.9),
                        [band; 2],
                        2.0,
                    )
                };
                (0..26_u8).map(f32::from).map(fibre).chain([tone(0.26, 0.16, 0.9, [300.0, 110.0])]).collect()
            }
            Self::Blast => vec![
                noise(0.0, 0.12, 1.0, [2600.0, 700.0], 0.5),
                tone(0.0, 0.7, 1.0, [110.0, 36.0]),
                SoundPart { attack: 0.02, ..noise(0.0, 1.5, 1.0, [420.0, 70.0], 0.7) },
            ],
            Self::Shimmer => tune(&[1046.5, 1318.5, 1568.0, 2093.0], 0.035, 0.3),
            Self::Ratchet => {
                let home = SoundMaterial::Metal.blow(0.15, 0.8, 0.8, random);
                [latch(0.0), latch(0.045), latch(0.09), home].concat()
            }
            Self::Inflate => vec![
                SoundPart { attack: 0.1, ..noise(0.0, 0.45, 1.0, [700.0, 2600.0], 3.0) },
                SoundPart { attack: 0.02, ..tone(0.24, 0.14, 0.35, [800.0, 1500.0]) },
            ],
            Self::Burst => {
                vec![noise(0.0, 0.07, 1.0, [2400.0, 900.0], 0.5), tone(0.0, 0.08, 0.7, [320.0, 120.0])]
            }
            // The slips of a strain come ever more slowly.
            Self::Creak => {
                let slip = |count: f32| {
                    let band = (900.0 - 14.0 * count) * random.between(0.95, 1.05);
                    noise(0.011 * count + 0.0005 * count * count, 0.025, 1.0 - 0.04 * count, [band; 2], 10.0)
                };
                (0..18_u8).map(f32::from).map(slip).collect()
            }
            // Two close notes beat against each other as they rise.
            Self::Twang => vec![
                tone(0.0, 0.5, 1.0, [150.0, 230.0]),
                tone(0.0, 0.5, 0.8, [163.0, 246.0]),
                tone(0.0, 0.25, 0.3, [620.0, 900.0]),
            ],
            Self::Pop => vec![
                tone(0.0, 0.05, 1.0, [300.0, 600.0]),
                tone(0.012, 0.22, 0.9, [523.0; 2]),
                tone(0.012, 0.1, 0.25, [1046.0; 2]),
                noise(0.0, 0.02, 0.4, [2200.0; 2], 1.0),
            ],
            Self::Toss => vec![SoundPart { attack: 0.06, ..noise(0.0, 0.3, 1.0, [500.0, 1800.0], 1.8) }],
            Self::Chime => tune(&[523.3, 659.3, 784.0, 1046.5], 0.09, 0.8),
            // A party popper goes off. A run climbs to a dominant chord, which resolves and rings on under a sparkle.
            Self::Fanfare => {
                let from = |start: f32, parts: Vec<SoundPart>| {
                    parts.into_iter().map(move |part| SoundPart { at: start + part.at, ..part })
                };
                let sparkle = from(0.95, tune(&[2093.0, 2637.0, 3136.0, 4186.0], 0.07, 0.4));
                from(0.0, Self::Burst.parts(random))
                    .chain(from(0.08, tune(&[392.0, 523.3, 659.3, 784.0], 0.1, 0.3)))
                    .chain([0.52, 0.66].into_iter().flat_map(|at| from(at, tune(&[587.3, 987.8], 0.0, 0.2))))
                    .chain(from(0.82, tune(&[261.6, 659.3, 784.0, 1046.5], 0.0, 1.4)))
                    .chain(sparkle.map(|part| SoundPart { gain: 0.3 * part.gain, ..part }))
                    .collect()
            }
            Self::GameOver => tune(&[392.0, 349.2, 311.1, 261.6], 0.17, 0.7),
        }
    }
}

/// One tone or band of noise in a sound. Its times are in seconds.
#[derive(Clone, Copy)]
struct SoundPart {
    at: f32,
    attack: f32,
    length: f32,
    gain: f32,
    /// The frequency at the start and at the end, Hz.
    pitch: [f32; 2],
    /// A band of noise has this quality factor, which is its frequency over its width. A tone has none.
    sharpness: Option<f32>,
}

fn tone(at: f32, length: f32, gain: f32, pitch: [f32; 2]) -> SoundPart {
    SoundPart { at, attack: 0.002, length, gain, pitch, sharpness: None }
}

fn noise(at: f32, length: f32, gain: f32, pitch: [f32; 2], sharpness: f32) -> SoundPart {
    SoundPart { sharpness: Some(sharpness), ..tone(at, length, gain, pitch) }
}

fn latch(at: f32) -> Vec<SoundPart> {
    vec![noise(at, 0.02, 0.6, [3200.0; 2], 3.0), tone(at, 0.04, 0.25, [1900.0; 2])]
}

/// A bubble's note rises as it nears the surface.
fn bubbles(at: f32, count: u32, within: f32, random: &mut Random) -> impl Iterator<Item = SoundPart> {
    (0..count).map(move |_| {
        let note = random.between(380.0, 1100.0);
        tone(at + random.between(0.0, within), 0.09, 0.3, [note, 1.7 * note])
    })
}

impl SoundPart {
    fn add_to(&self, samples: &mut [f32], random: &mut Random) {
        let (count, [from, to]) = ((self.length * RATE) as usize, self.pitch);
        let (mut phase, mut low, mut band) = (0.0, 0.0, 0.0);
        for (index, sample) in samples[(self.at * RATE) as usize..].iter_mut().take(count).enumerate() {
            let share = index as f32 / count as f32;
            let cycles = (from + (to - from) * share) / RATE;
            let wave = match self.sharpness {
                None => {
                    phase += cycles;
                    (TAU * phase).sin()
                }
                // This is a state-variable filter in Simper's form, scaled so that any band is about as loud as a
                // tone.
                Some(sharpness) => {
                    let step = (PI * cycles).tan();
                    let passed = (band + step * (random.between(-1.0, 1.0) - low))
                        / (1.0 + step * (step + 1.0 / sharpness));
                    (band, low) = (2.0 * passed - band, low + 2.0 * step * passed);
                    passed * 0.5 / (sharpness * step).sqrt()
                }
            };
            let swell = (share * self.length / self.attack).min(1.0);
            *sample += self.gain * swell * (1.0 - share) * (-4.0 * share).exp() * wave;
        }
    }
}
