//! Sound. `cues` works out what is heard, `synth` makes each sound from tones and noise, `mixer` places them and
//! keeps the sum in bounds, and `speaker` plays it. The game knows nothing of any of them.

mod cues;
mod knocks;
mod mixer;
mod speaker;
mod synth;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use super::Phase;
use super::session::Session;
use super::settings::Settings;
use super::view::View;
use cues::Listener;
use mixer::Ears;
use speaker::Speaker;

pub fn plugin(app: &mut App) {
    app.insert_resource(Speaker::start()).add_systems(Update, play.in_set(Phase::Draw));
}

fn play(
    (session, view, settings): (Res<Session>, Res<View>, Res<Settings>),
    speaker: Res<Speaker>,
    mut listener: Local<Listener>,
) {
    if settings.volume == 0 || speaker.mixer().is_none() {
        return;
    }
    let cues = listener.hear(&session.game, &session.events);
    if let Some(mixer) = &mut *speaker.mixer() {
        // Loudness is heard as about the root of the amplitude.
        (mixer.volume, mixer.muffled) = ((settings.volume as f32 / 100.0).powi(2), view.under_water);
        mixer.play(&cues, Ears { position: session.eye(), camera: view.eye, turn: view.turn });
    }
}
