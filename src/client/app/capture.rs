//! Chooses the frames that are captured for the recorder: the player's screenshots, and the frames of clips.

use bevy::prelude::*;
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet};

use crate::client::common::{FrameSet, Mode};
use crate::client::draw::{Exposures, TerrainMeshes};
use crate::client::running::{Driver, Moment, Recorder, Scripts};

/// The interface takes a few frames to lay itself out.
pub const SETTLING_FRAMES: u32 = 4;
/// A clip's frame waits for this many more while chunks are meshed again. Flowing water is never quite up to date, so
/// to wait until all is would take a second for each.
const MESHING_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    // These follow the panels, which would otherwise come back in time for the last frame of a clip.
    let captures = (take_clip_frame, take_screenshot).chain().after(EguiPostUpdateSet::EndPass);
    app.add_systems(PostUpdate, captures.before(EguiPostUpdateSet::ProcessOutput).before(FrameSet::Requests));
}

/// Throws away what the panels have painted, and captures the frame. They still run, so none loses a key or a drag.
fn take_screenshot(
    (mut recorder, scripts, moment): (ResMut<Recorder>, Res<Scripts>, Res<Moment>),
    mut interface: Single<&mut EguiFullOutput>,
    mut exposures: ResMut<Exposures>,
) {
    if recorder.wants_screenshot()
        && moment.is_clean
        && scripts.wanted_screenshot().is_none()
        && let Some(exposure) = recorder.take_screenshot()
    {
        interface.0.iter_mut().for_each(|output| output.shapes.clear());
        exposures.0.push(exposure);
    }
}

fn take_clip_frame(
    mut driver: Driver,
    (terrain, mode): (Res<TerrainMeshes>, Res<State<Mode>>),
    mut frames_waited: Local<u32>,
    mut exposures: ResMut<Exposures>,
) {
    let Some(clip) = driver.recorder.rolling().filter(|_| driver.is_clip_frame_due()) else {
        return *frames_waited = 0;
    };
    let is_played_live = clip.is_for_player() && !clip.is_replay();
    let is_drawn = match *frames_waited {
        waited if clip.is_at_first_frame() && waited < SETTLING_FRAMES => false,
        // The player is at the controls, and must not be kept waiting for distant land.
        _ if is_played_live => true,
        waited => terrain.is_complete() || (waited >= MESHING_FRAMES && terrain.is_loaded()),
    };
    // A frame can be captured only once, and a menu would be in the picture unless this is a replay.
    let is_free = !driver.recorder.wants_screenshot() && (clip.is_replay() || !mode.is_menu());
    *frames_waited += 1;
    if is_drawn
        && is_free
        && let Some(exposure) = driver.recorder.take_clip_frame()
    {
        exposures.0.push(exposure);
        *frames_waited = 0;
    }
}
