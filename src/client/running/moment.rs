//! The instant that a frame shows, which lies between the last two ticks.

use bevy::prelude::*;
use glam::DVec3;

use super::{Clock, CurrentGame, GameEvent, PendingInput, Recorder, Rewinder, Scripts, Trail};
use crate::game::Event;
use crate::math::{Aabb, Look, TICK};

/// The near plane's corners are within this of the eye, so every camera keeps this far from the blocks, m.
pub const EYE_CLEARANCE: f64 = 0.16;
/// All easing is over in this time, s, so the picture cuts by pretending that it has passed.
pub const AGES: f32 = 10.0;

/// The time and the player as this frame shows them. It is worked out once a frame, after the ticks.
#[derive(Resource, Default)]
pub struct Moment {
    /// The game time, s.
    pub time: f64,
    /// How far the picture is between the toys' last two ticks, from 0 to 1.
    pub toy_share: f32,
    pub feet: DVec3,
    pub eye: DVec3,
    /// The way that the player looks. It includes any turn since the last tick, so the view never lags the mouse.
    pub look: Look,
    /// Whether the picture jumps to how things are, with no easing. It does for a screenshot, and in a new place.
    pub is_cut: bool,
    /// The time for which the camera eases, s. It is the length of the frame, but in a clip it is the game time that
    /// has passed, so that the clip is the same however fast it is drawn.
    pub elapsed: f32,
    /// Whether the player is taking a picture, which has no HUD, outlines or previews.
    pub is_clean: bool,
}

impl Moment {
    /// The time for which the picture eases towards how things are, s.
    pub fn easing_time(&self) -> f32 {
        if self.is_cut { AGES } else { self.elapsed }
    }
}

pub fn capture(
    (game, input, trail): (Res<CurrentGame>, Res<PendingInput>, Res<Trail>),
    (clock, rewinder, scripts): (Res<Clock>, Res<Rewinder>, Res<Scripts>),
    (recorder, real_time): (Res<Recorder>, Res<Time<Real>>),
    mut events: MessageReader<GameEvent>,
    mut moment: ResMut<Moment>,
) {
    let (is_screenshot, clip) = (scripts.wanted_screenshot().is_some(), recorder.rolling());
    // Counting reads every event, whereas `any` would leave the rest for the next frame.
    let relocations =
        events.read().filter(|event| matches!(event.0, Event::NewWorld | Event::Teleported)).count();
    let (ticks_ago, motion) = (game.ticks_ago(), trail.motion(game.ticks_ago()));
    let share = match rewinder.is_active() {
        _ if is_screenshot => 1.0,
        true => rewinder.share(ticks_ago),
        false if clip.is_some() => 1.0,
        false => clock.pacer.share(),
    };
    let ticks_behind = f64::from(1.0 - share);
    let player = game.player();
    let feet = player.position() - motion.moved * ticks_behind;
    let eye = feet + player.eye() - player.position();
    let lag = if is_screenshot || game.ball().is_some() { 0.0 } else { motion.step_lag(share.into()) };
    // On the way downstairs the camera lags above the eye, where there may be a ceiling.
    let lag = DVec3::Y * game.world().reader().sweep(Aabb::around(eye, EYE_CLEARANCE), 1, lag);
    let time = game.time() - TICK * ticks_behind;
    *moment = Moment {
        time,
        toy_share: game.toy_clock().share(share),
        feet,
        eye: eye + lag,
        look: match rewinder.is_active() {
            true => trail.past_look(ticks_ago, player.look(), share.into()),
            false => input.look(player),
        },
        is_cut: is_screenshot
            || clip.is_some_and(|clip| clip.is_at_first_frame())
            || (relocations > 0 && !rewinder.is_active()),
        elapsed: if clip.is_some() { (time - moment.time).abs() as f32 } else { real_time.delta_secs() },
        is_clean: clip.is_some_and(|clip| clip.is_for_player())
            || (recorder.wants_screenshot() && !is_screenshot),
    };
}
