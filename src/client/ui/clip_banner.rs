//! The banner along the top of the window while the player has a clip made. The clip leaves that strip out.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, vec2};

use super::theme::{ACCENT, FAINT, GAP, PANEL, TEXT};
use crate::client::common::Mode;
use crate::client::input::Labels;
use crate::client::running::{BANNER_SHARE, Recorder};
use crate::client::settings::Control;

const RECORDING_LIGHT: Color32 = Color32::from_rgb(240, 70, 70);
/// The texts at its two ends each fit in this width, in points.
const END_WIDTH: f32 = 212.0;

/// The place of the banner. It stops a point short of what the clip leaves out, since its edge is feathered.
fn strip(context: &egui::Context) -> egui::Rect {
    let screen = context.viewport_rect();
    screen.with_max_y(BANNER_SHARE * screen.height() - 1.0)
}

/// The room between the banner's texts.
pub fn middle(context: &egui::Context) -> egui::Rect {
    strip(context).shrink2(vec2(END_WIDTH, 4.0))
}

pub fn show(
    mut contexts: EguiContexts,
    (recorder, mode, labels): (Res<Recorder>, Res<State<Mode>>, Labels),
) -> Result {
    let Some(clip) = recorder.rolling().filter(|clip| clip.is_for_player()) else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let (strip, [done, length], font) = (strip(context), clip.seconds(), FontId::proportional(16.0));
    let painter = context.layer_painter(egui::LayerId::background());
    painter.rect_filled(strip, 0, PANEL);
    let progress = strip.with_min_y(strip.bottom() - 3.0).with_max_x(strip.width() * (done / length) as f32);
    painter.rect_filled(progress, 0, ACCENT);

    let (title, advice) = match **mode {
        _ if clip.is_replay() => ("Making a clip", format!("{} stops it", labels.back())),
        mode if mode.is_in_world() => ("Recording", format!("{} stops it", labels.of(Control::Menu))),
        _ => ("Recording", format!("{} goes back to the game", labels.back())),
    };
    let light = strip.left_center() + vec2(GAP + 6.0, 0.0);
    painter.circle_filled(light, 6.0, RECORDING_LIGHT);
    let title = format!("{title}   {done:.1} of {length:.1} s");
    painter.text(light + vec2(GAP + 2.0, 0.0), Align2::LEFT_CENTER, title, font.clone(), TEXT);
    painter.text(strip.right_center() - vec2(GAP, 0.0), Align2::RIGHT_CENTER, advice, font, FAINT);
    Ok(())
}
