//! Works out what there is to hear, from the game's events and from how the player moves.

use glam::DVec3;

use super::contraptions::JointSounds;
use super::hums::HumCue;
use super::knocks::{Knocks, voice};
use super::synth::{Sound, SoundMaterial};
use super::water::WaterSounds;
use crate::game::{Event, Form, Game};
use crate::math::BlockPos;
use crate::physics::JointKind;
use crate::toys::Tier;
use crate::world::Block;

/// The player's steps are this far apart, m.
const STRIDE: f64 = 1.7;
/// On a ladder they are this far apart, m.
const CLIMBING_STRIDE: f64 = 0.75;
/// The player is heard to land from this speed upwards, m/s.
const LANDING: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundCue {
    pub sound: Sound,
    /// Where the sound comes from. A sound with no place is the player's own.
    pub place: Option<DVec3>,
    /// The loudness from close by, from 0 to 1.
    pub loudness: f32,
    /// The pitch, as a multiple of the sound's natural one.
    pub pitch: f32,
}

impl SoundCue {
    fn own(sound: Sound, loudness: f32) -> Self {
        Self { sound, place: None, loudness, pitch: 1.0 }
    }

    fn at(place: DVec3, sound: Sound, loudness: f32, pitch: f32) -> Self {
        Self { sound, place: Some(place), loudness, pitch }
    }
}

/// Turns each frame's events and motion into cues.
#[derive(Default)]
pub struct Listener {
    knocks: Knocks,
    joints: JointSounds,
    water: WaterSounds,
    feet: Option<DVec3>,
    /// The share of a stride that the player has gone since their last step.
    since_step: f64,
    /// The player's downward speed while they are in the air, m/s.
    falling: f64,
    /// Whether the game at the machine was over in the last frame, if a machine was in use.
    was_over: Option<bool>,
}

impl Listener {
    pub fn hear(&mut self, game: &Game, events: &[Event]) -> Vec<SoundCue> {
        if events.iter().any(|event| matches!(event, Event::NewWorld | Event::Teleported)) {
            *self = Self::default();
        }
        let mut cues: Vec<SoundCue> = events.iter().filter_map(|event| of_event(event, game)).collect();
        let is_over = game.machine().map(|machine| machine.is_over());
        if [std::mem::replace(&mut self.was_over, is_over), is_over] == [Some(false), Some(true)] {
            cues.push(SoundCue::own(Sound::GameOver, 0.5));
        }
        cues.extend(self.footstep(game));
        self.knocks.listen(game, &mut cues);
        self.joints.listen(game, &mut cues);
        self.water.listen(game, events);
        cues
    }

    /// What was running when the game was last heard. It is `None` if the toys' time had stood still.
    pub fn hums(&self) -> Option<Vec<HumCue>> {
        Some([self.joints.hums.as_deref()?, &self.water.hums].concat())
    }

    fn footstep(&mut self, game: &Game) -> Option<SoundCue> {
        let player = game.player();
        let (feet, floor) = (player.position(), player.floor(&mut game.world().reader()));
        let moved = feet - self.feet.replace(feet).unwrap_or(feet);
        let is_climbing =
            !player.on_ground() && game.world().block(BlockPos::containing(feet)).kind() == Block::LADDER;
        let material = match floor {
            _ if game.form() == Form::Ball || player.is_flying() || game.seat().is_some() => None,
            _ if player.is_swimming() || player.is_wading() => Some(SoundMaterial::Water),
            _ if is_climbing => Some(SoundMaterial::of(Block::LADDER)),
            floor => floor.is_solid().then(|| SoundMaterial::of(floor)),
        };
        let is_falling = material.is_none() && !player.on_ground() && !player.is_flying();
        let fell = std::mem::replace(&mut self.falling, if is_falling { -player.velocity().y } else { 0.0 });
        // Being carried by a belt takes no steps.
        let (pace, strides) = if is_climbing {
            (2.0 * player.velocity().y.abs(), moved.y.abs() / CLIMBING_STRIDE)
        } else {
            (
                (player.velocity() - floor.surface_velocity()).with_y(0.0).length(),
                moved.with_y(0.0).length() / STRIDE,
            )
        };
        let material = material?;
        let step = |loudness: f64| SoundCue::own(Sound::Step(material), loudness as f32);
        self.since_step += if pace > 0.5 { strides } else { 0.0 };
        if fell > LANDING && material != SoundMaterial::Water {
            self.since_step = 0.0;
            Some(SoundCue { pitch: 0.85, ..step((0.15 + fell / 40.0).min(0.7)) })
        } else if self.since_step > 1.0 {
            self.since_step %= 1.0;
            Some(step((0.05 * pace).min(0.3)))
        } else {
            None
        }
    }
}

fn of_event(event: &Event, game: &Game) -> Option<SoundCue> {
    Some(match *event {
        Event::Placed(pos, block) => {
            SoundCue::at(pos.bounds().centre(), Sound::Place(SoundMaterial::of(block)), 0.7, 1.0)
        }
        Event::Broke(pos, block) => {
            SoundCue::at(pos.bounds().centre(), Sound::Break(SoundMaterial::of(block)), 0.7, 1.0)
        }
        Event::Swung(pos, block) => {
            let sound = if block.is_open() { Sound::Open } else { Sound::Shut };
            SoundCue::at(pos.bounds().centre(), sound(SoundMaterial::of(block)), 0.6, 1.0)
        }
        Event::Switched(pos, is_on) => {
            SoundCue::at(pos.bounds().centre(), Sound::Click, 0.5, if is_on { 1.0 } else { 0.8 })
        }
        Event::Splashed(splash) => {
            let loudness = (0.08 * splash.speed * splash.size.sqrt()).min(0.9);
            SoundCue::at(splash.position, Sound::Splash, loudness, (0.5 / splash.size).powf(0.3))
        }
        Event::Merged(merge) => SoundCue::at(
            merge.position,
            Sound::Pop,
            0.55 + 0.035 * f32::from(merge.tier.number()),
            pop_pitch(merge.tier),
        ),
        Event::Poked(id) => {
            let toy = game.toy(id)?;
            let (sound, pitch) = voice(toy);
            SoundCue::at(toy.position(), sound, 0.5, pitch)
        }
        Event::Chipped(place, block, size) => {
            SoundCue::at(place, Sound::Break(SoundMaterial::of(block)), 0.7 * size.sqrt(), 1.0)
        }
        Event::Blasted(blast) => {
            SoundCue::at(blast.centre, Sound::Blast, 1.0, (4.0 / blast.radius as f32).powf(0.25))
        }
        Event::Cut(place) => SoundCue::at(place, Sound::Slice, 0.7, 1.0),
        Event::Torn(place) => SoundCue::at(place, Sound::Rip, 0.8, 1.0),
        Event::Joined(id) => {
            let joint = game.joint(id)?;
            let sound = if joint.kind() == JointKind::Balloon { Sound::Inflate } else { Sound::Ratchet };
            SoundCue::at(joint.points()[0], sound, 0.6, 1.0)
        }
        Event::Unjoined(JointKind::Balloon, place) => SoundCue::at(place, Sound::Burst, 0.8, 1.0),
        Event::Unjoined(_, place) => SoundCue::at(place, Sound::Break(SoundMaterial::Metal), 0.5, 1.2),
        Event::Marked(place) => SoundCue::at(place, Sound::Step(SoundMaterial::Metal), 0.45, 1.8),
        Event::Seated(is_sitting) => {
            SoundCue { pitch: if is_sitting { 0.9 } else { 1.3 }, ..SoundCue::own(Sound::Thump, 0.4) }
        }
        Event::Wanded(..) => SoundCue::own(Sound::Shimmer, 0.3),
        Event::Tossed => SoundCue::own(Sound::Toss, 0.2),
        Event::Checkpoint(_) => SoundCue::own(Sound::Chime, 0.4),
        Event::Fell => SoundCue::own(Sound::Twang, 0.4),
        Event::Won(_) | Event::Finished => SoundCue::own(Sound::Fanfare, 0.6),
        _ => return None,
    })
}

/// The pitch goes down a pentatonic scale with the tier, so that a chain of merges is a tune.
fn pop_pitch(tier: Tier) -> f32 {
    const SEMITONES: [f32; 11] = [9.0, 7.0, 4.0, 2.0, 0.0, -3.0, -5.0, -8.0, -10.0, -12.0, -15.0];
    (SEMITONES[usize::from(tier.number()) - 1] / 12.0).exp2()
}
