//! Plays the game's sounds. `cues` works out what is heard, `synth` makes each sound from tones and noise, `mixer`
//! places them and keeps the sum in bounds, and `speaker` plays it. The game knows nothing of any of them.

mod contraptions;
mod cues;
mod hums;
mod knocks;
mod mixer;
mod speaker;
mod synth;
#[cfg(test)]
mod tests;
mod water;

use bevy::prelude::*;

use super::common::FrameSet;
use super::running::{CurrentGame, GameEvent, Moment};
use super::settings::Settings;
use super::view::View;
use crate::game::Event;
use cues::Listener;
use mixer::ListenerPose;
use speaker::Speaker;

pub fn plugin(app: &mut App) {
    app.insert_resource(Speaker::start()).add_systems(Update, play.in_set(FrameSet::Draw));
}

fn play(
    mut events: MessageReader<GameEvent>,
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (view, settings): (Res<View>, Res<Settings>),
    speaker: Res<Speaker>,
    mut listener: Local<Listener>,
) {
    // The events are read even in silence, so that they are not heard late.
    let events: Vec<Event> = events.read().map(|event| event.0.clone()).collect();
    if settings.volume == 0 || speaker.mixer().is_none() {
        return;
    }
    let cues = listener.hear(&game, &events);
    if let Some(mixer) = &mut *speaker.mixer() {
        // Loudness is heard as about the root of the amplitude.
        (mixer.volume, mixer.muffled) = ((settings.volume as f32 / 100.0).powi(2), view.under_water);
        let ears = ListenerPose { position: moment.eye, camera: view.eye, turn: view.turn };
        mixer.play(&cues, ears);
        listener.hums().into_iter().for_each(|hums| mixer.keep_humming(&hums, ears));
    }
}
