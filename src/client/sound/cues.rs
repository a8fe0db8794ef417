//! What there is to hear, from the game's events and from how the player moves.

use glam::DVec3;

use super::knocks::Knocks;
use super::synth::{Sound, Stuff};
use crate::game::{Event, Form, Game};
use crate::toys::Tier;

/// The player's steps are this far apart, m.
const STRIDE: f64 = 1.7;
/// They are heard to land from this speed, m/s.
const LANDING: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub sound: Sound,
    /// With none, it is the player's own.
    pub place: Option<DVec3>,
    /// From close by, up to 1.
    pub loudness: f32,
    /// Times its own.
    pub pitch: f32,
}

impl Cue {
    fn own(sound: Sound, loudness: f32) -> Self {
        Self { sound, place: None, loudness, pitch: 1.0 }
    }

    fn at(place: DVec3, sound: Sound, loudness: f32, pitch: f32) -> Self {
        Self { sound, place: Some(place), loudness, pitch }
    }
}

/// What it remembers from one frame to the next.
#[derive(Default)]
pub struct Listener {
    knocks: Knocks,
    feet: Option<DVec3>,
    since_step: f64,
    /// Downwards, while the player is in the air, m/s.
    falling: f64,
    /// The game in the fruit box, while one is in use.
    was_over: Option<bool>,
}

impl Listener {
    pub fn hear(&mut self, game: &Game, events: &[Event]) -> Vec<Cue> {
        if events.iter().any(|event| matches!(event, Event::NewWorld | Event::Teleported)) {
            *self = Self::default();
        }
        let mut cues: Vec<Cue> = events.iter().filter_map(of_event).collect();
        let is_over = game.fruit_box().map(|fruit_box| fruit_box.ending().is_some());
        if [std::mem::replace(&mut self.was_over, is_over), is_over] == [Some(false), Some(true)] {
            cues.push(Cue::own(Sound::GameOver, 0.5));
        }
        cues.extend(self.footstep(game));
        self.knocks.listen(game, &mut cues);
        cues
    }

    fn footstep(&mut self, game: &Game) -> Option<Cue> {
        let player = game.player();
        let (feet, floor) = (player.position(), player.floor(&mut game.world().reader()));
        let moved = feet - self.feet.replace(feet).unwrap_or(feet);
        let stuff = match floor {
            _ if game.form() == Form::Ball || player.is_flying() => None,
            _ if player.is_swimming() || player.is_wading() => Some(Stuff::Water),
            floor => floor.is_solid().then(|| Stuff::of(floor)),
        };
        let is_falling = stuff.is_none() && !player.on_ground() && !player.is_flying();
        let fell = std::mem::replace(&mut self.falling, if is_falling { -player.velocity().y } else { 0.0 });
        // Being carried by a belt takes no steps.
        let pace = (player.velocity() - floor.surface_velocity()).with_y(0.0).length();
        let stuff = stuff?;
        let step = |loudness: f64| Cue::own(Sound::Step(stuff), loudness as f32);
        self.since_step += if pace > 0.5 { moved.with_y(0.0).length() } else { 0.0 };
        if fell > LANDING && stuff != Stuff::Water {
            self.since_step = 0.0;
            Some(Cue { pitch: 0.85, ..step((0.15 + fell / 40.0).min(0.7)) })
        } else if self.since_step > STRIDE {
            self.since_step %= STRIDE;
            Some(step((0.05 * pace).min(0.3)))
        } else {
            None
        }
    }
}

fn of_event(event: &Event) -> Option<Cue> {
    Some(match *event {
        Event::Placed(pos, block) => Cue::at(pos.bounds().centre(), Sound::Place(Stuff::of(block)), 0.7, 1.0),
        Event::Broke(pos, block) => Cue::at(pos.bounds().centre(), Sound::Break(Stuff::of(block)), 0.7, 1.0),
        Event::Splashed(splash) => {
            let loudness = (0.08 * splash.speed * splash.size.sqrt()).min(0.9);
            Cue::at(splash.position, Sound::Splash, loudness, (0.5 / splash.size).powf(0.3))
        }
        Event::Merged(merge) => Cue::at(
            merge.position,
            Sound::Pop,
            0.55 + 0.035 * f32::from(merge.tier.number()),
            pop_pitch(merge.tier),
        ),
        Event::Tossed => Cue::own(Sound::Toss, 0.2),
        Event::Won(_) | Event::Finished => Cue::own(Sound::Chime, 0.5),
        _ => return None,
    })
}

/// Down a pentatonic scale, so that a chain of merges is a tune.
fn pop_pitch(tier: Tier) -> f32 {
    const SEMITONES: [f32; 11] = [9.0, 7.0, 4.0, 2.0, 0.0, -3.0, -5.0, -8.0, -10.0, -12.0, -15.0];
    (SEMITONES[usize::from(tier.number()) - 1] / 12.0).exp2()
}
