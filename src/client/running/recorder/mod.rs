//! Takes the player's screenshots, and records clips.
//!
//! A clip's frames are pictures of the window, taken at even steps of game time. In a clip of what comes next, no tick
//! passes while a frame is due. A clip of the past is replayed, with the present left as it is. So a slow machine takes
//! longer, and makes the same clip.

mod darkroom;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use bevy::prelude::*;

use darkroom::Darkroom;
pub use darkroom::{Exposure, PictureResult};

use super::Driver;
use super::scripts::ScriptSource;
use crate::client::common::ConsoleLine;
use crate::math::{TICK, TICK_RATE, ticks};
use crate::storage::pictures::{ClipPlan, PicturePlace, save_clip};
use crate::storage::{StorageFault, folders};

/// The key saves this much of the past, s.
pub const RECENT_SECONDS: f64 = 10.0;
/// While the player has a clip made, a banner covers this share of the window's height. The clip leaves it out.
pub const BANNER_SHARE: f32 = 0.055;
/// A clip has a frame for every so many ticks. That is 20 a second, which a GIF can time exactly.
const TICKS_A_FRAME: u32 = 3;

#[derive(Resource)]
pub struct Recorder {
    /// The folder for the pictures that the player takes with a key.
    album: PathBuf,
    is_screenshot_asked_for: bool,
    /// The screenshot that is being saved. The next one waits for it.
    screenshot: Option<Darkroom>,
    clip: Option<Clip>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self { album: folders::pictures(), is_screenshot_asked_for: false, screenshot: None, clip: None }
    }
}

/// A clip that is being recorded or saved.
pub struct Clip {
    source: ScriptSource,
    footage: Footage,
    frames: u32,
    /// How many of them have been taken.
    taken: u32,
    darkroom: Darkroom,
}

#[derive(Clone, Copy)]
enum Footage {
    /// The clip is of the ticks that follow its start, of which some have been played.
    Live { ticks: u32, played: u32 },
    /// The clip is of the past. Its last frame is this many ticks before the present.
    Past { end: u64 },
}

impl Clip {
    fn new(place: PicturePlace, source: ScriptSource, footage: Footage, frames: u32) -> Self {
        let top_margin = if source == ScriptSource::File { 0.0 } else { BANNER_SHARE };
        let plan = ClipPlan { frames, rate: (TICK_RATE / TICKS_A_FRAME) as u16, top_margin };
        let darkroom =
            Darkroom::start(place, frames, move |place, pictures| save_clip(place, plan, pictures));
        Self { source, footage, frames, taken: 0, darkroom }
    }

    /// Whether the player asked for it, and not a script's file. It then has a banner, and no HUD.
    pub fn is_for_player(&self) -> bool {
        self.source != ScriptSource::File
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.footage, Footage::Past { .. })
    }

    pub fn is_at_first_frame(&self) -> bool {
        self.taken == 0
    }

    /// How much of it has been taken, and its whole length, s.
    pub fn seconds(&self) -> [f64; 2] {
        [self.taken, self.frames].map(|frames| f64::from(frames * TICKS_A_FRAME) * TICK)
    }

    /// Whether it has frames to take, or ticks to wait for.
    fn is_rolling(&self) -> bool {
        self.taken < self.frames || matches!(self.footage, Footage::Live { ticks, played } if played < ticks)
    }

    /// Whether the present is the moment of its next frame.
    fn awaits_live_frame(&self) -> bool {
        self.taken < self.frames
            && matches!(self.footage, Footage::Live { played, .. } if played >= self.taken * TICKS_A_FRAME)
    }

    /// How many ticks before the present its next frame is, if that is in the past.
    fn next_past_frame(&self) -> Option<u64> {
        let Footage::Past { end } = self.footage else { return None };
        Some(end + u64::from(self.frames.checked_sub(self.taken + 1)? * TICKS_A_FRAME))
    }
}

impl Recorder {
    /// The clip whose frames are being taken.
    pub fn rolling(&self) -> Option<&Clip> {
        self.clip.as_ref().filter(|clip| clip.is_rolling())
    }

    /// Whether the window is given over to replaying the past for a clip.
    pub fn is_replaying(&self) -> bool {
        self.rolling().is_some_and(Clip::is_replay)
    }

    pub fn ask_for_screenshot(&mut self) {
        self.is_screenshot_asked_for = true;
    }

    /// Whether the player's screenshot is to be taken of this frame.
    pub fn wants_screenshot(&self) -> bool {
        self.is_screenshot_asked_for && self.screenshot.is_none()
    }

    /// Starts to save the player's screenshot, and says where to send its picture.
    pub fn take_screenshot(&mut self) -> Option<Exposure> {
        self.is_screenshot_asked_for = false;
        let place = PicturePlace::Numbered(self.album.join("screenshot.png"));
        self.screenshot.insert(Darkroom::start(place, 1, |place, picture| picture()?.save(place))).expose()
    }

    /// Counts this frame as the clip's next, and says where to send its picture. It does neither while the encoder
    /// is behind.
    pub fn take_clip_frame(&mut self) -> Option<Exposure> {
        let clip = self.clip.as_mut()?;
        clip.darkroom.expose().inspect(|_| clip.taken += 1)
    }

    /// Whether a clip is being recorded or saved. There is only one at a time.
    pub(super) fn has_clip(&self) -> bool {
        self.clip.is_some()
    }

    /// Starts a clip of the next ticks.
    pub(super) fn record(&mut self, path: PathBuf, ticks: u32, source: ScriptSource) {
        let (footage, frames) = (Footage::Live { ticks, played: 0 }, ticks.div_ceil(TICKS_A_FRAME).max(1));
        self.clip = Some(Clip::new(PicturePlace::Named(path), source, footage, frames));
    }

    /// Whether a clip forbids the next tick. Play goes on while one is saved, except that in a file a clip takes
    /// exactly its own ticks.
    pub(super) fn holds_time(&self) -> bool {
        let holds = |clip: &Clip| clip.awaits_live_frame() || !(clip.is_rolling() || clip.is_for_player());
        self.clip.as_ref().is_some_and(holds)
    }

    pub(super) fn note_tick(&mut self) {
        if let Some(Clip { footage: Footage::Live { played, .. }, .. }) = &mut self.clip {
            *played += 1;
        }
    }
}

impl Driver<'_> {
    /// Saves a clip of the last seconds. In the timeline, those are the seconds up to its cursor.
    pub fn save_recent_clip(&mut self) {
        if self.recorder.has_clip() || self.holds_time() || self.rewinder().is_held() {
            return self.feedback.problem("The game is busy. Ask for the clip again in a moment.");
        }
        let held = self.current().ticks_held();
        let end = (self.rewinder().cursor().round() as u64).min(held);
        let frames = ((held - end) as u32 + TICKS_A_FRAME).min(ticks(RECENT_SECONDS)) / TICKS_A_FRAME;
        if frames < 2 {
            return self.feedback.problem("There is no past to make a clip of yet.");
        }
        let place = PicturePlace::Numbered(self.recorder.album.join("clip.gif"));
        self.recorder.clip = Some(Clip::new(place, ScriptSource::Controls, Footage::Past { end }, frames));
        self.simulation.begin_replay(end);
    }

    /// Whether this frame shows the moment of the clip's next frame, with all of a script's lines for it carried out.
    pub fn is_clip_frame_due(&self) -> bool {
        let rewinder = &self.simulation.rewinder;
        self.recorder.rolling().is_some_and(|clip| match clip.next_past_frame() {
            Some(ticks_ago) => rewinder.shows_for_clip(ticks_ago),
            None => clip.awaits_live_frame() && !rewinder.is_active() && !self.scripts().hold_time(),
        })
    }

    /// Ends any clip, and tells whoever asked for it how it went. One that is not complete leaves no file.
    pub fn end_clip(&mut self) {
        let Some(clip) = self.recorder.clip.take() else { return };
        let ([_, seconds], source, place) = (clip.seconds(), clip.source, clip.darkroom.place.clone());
        match clip.darkroom.finish() {
            Ok(path) => {
                if source != ScriptSource::File {
                    self.announce(format!("Saved {seconds:.1} s as {}", path.display()));
                }
                self.clip_saved(Ok(()));
            }
            Err(StorageFault::Stopped(_)) => {
                self.announce("The clip was stopped, and nothing was saved".to_owned());
                self.clip_stopped();
            }
            Err(fault) => {
                if source != ScriptSource::File {
                    self.feedback.problem(place.refusal(&fault));
                }
                self.clip_saved(Err(place.refusal(&fault)));
            }
        }
    }

    fn collect_screenshot(&mut self) {
        let Some(darkroom) = self.recorder.screenshot.take_if(|darkroom| darkroom.has_ended()) else {
            return;
        };
        let place = darkroom.place.clone();
        match darkroom.finish() {
            Ok(path) => self.announce(format!("Saved the picture as {}", path.display())),
            Err(fault) => self.feedback.problem(place.refusal(&fault)),
        }
    }

    /// Whether the clip has been saved or has failed, or else has lost what it was to be made of.
    fn is_clip_over(&self) -> bool {
        self.recorder.clip.as_ref().is_some_and(|clip| {
            let is_cut_off = match clip.footage {
                Footage::Live { .. } => self.scripts().recording().is_none(),
                Footage::Past { .. } => clip.is_rolling() && !self.simulation.rewinder.is_for_clip(),
            };
            // The last frame comes before the last ticks, which a script must still wait for.
            let has_last_ticks_left = clip.taken == clip.frames && clip.is_rolling();
            is_cut_off || (clip.darkroom.has_ended() && !has_last_ticks_left)
        })
    }

    /// Shows a notice, and keeps it in the console, where a long path can be read at leisure.
    fn announce(&mut self, news: String) {
        self.feedback.news(&news);
        self.feedback.log(ConsoleLine::Report(news));
    }
}

/// Reports the pictures that have been saved, and takes a replay on to its next frame.
pub fn advance(mut driver: Driver, time: Res<Time<Real>>) {
    driver.collect_screenshot();
    if driver.is_clip_over() {
        driver.end_clip();
    }
    match driver.recorder.rolling().and_then(Clip::next_past_frame) {
        Some(ticks_ago) => driver.simulation.replay_to(ticks_ago, time.delta()),
        None => driver.simulation.end_replay(),
    }
}
