//! A banner across the top of the window, for good news that the player must not miss.

use bevy_egui::egui::{self, Align2, FontId, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::icons::Icons;
use super::theme::{self, ACCENT, PANEL, TEXT};
use crate::game::Item;

/// A banner drops into place in this time, and fades out in this time, s.
const DROP_TIME: f32 = 0.35;
const FADE_TIME: f32 = 0.4;
/// The sizes of its two lines, its icon, and the margin round them, in points.
const TITLE: f32 = 44.0;
const DETAIL: f32 = 20.0;
const ICON: f32 = 84.0;
const MARGIN: Vec2 = vec2(28.0, 14.0);
/// Its top is this far down, which is under the race clock, in points.
const TOP: f32 = 40.0;

pub struct Banner {
    pub title: String,
    pub detail: String,
    pub icon: Option<Item>,
}

impl Banner {
    /// It has been up for `age` seconds, and stays for `left` more. With `bounces` off it is simply there.
    pub fn show(&self, context: &egui::Context, icons: &Icons, [age, left]: [f32; 2], bounces: bool) {
        let mut painter = context.layer_painter(egui::LayerId::background());
        painter.set_opacity((left / FADE_TIME).clamp(0.0, 1.0));
        let width_of = |text: &str, size| {
            painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), TEXT).size().x
        };
        let text = vec2(width_of(&self.title, TITLE).max(width_of(&self.detail, DETAIL)), ICON);
        let icon_room = if self.icon.is_some() { ICON + MARGIN.y } else { 0.0 };
        let size = text + vec2(icon_room, 0.0) + 2.0 * MARGIN;

        let dropped = if bounces { egui::emath::easing::back_out((age / DROP_TIME).min(1.0)) } else { 1.0 };
        let top = egui::lerp(-size.y..=TOP, dropped);
        let plate =
            Rect::from_min_size(context.viewport_rect().center_top() + vec2(-size.x / 2.0, top), size);
        painter.rect(plate, 18, PANEL, Stroke::new(3.0, ACCENT), StrokeKind::Inside);

        let inside = plate.shrink2(MARGIN);
        if let Some(item) = self.icon {
            icons.paint(&painter, item, Rect::from_min_size(inside.min, Vec2::splat(ICON)));
        }
        let words = inside.with_min_x(inside.min.x + icon_room);
        theme::caption(&painter, words.center_top(), Align2::CENTER_TOP, &self.title, TITLE, ACCENT);
        theme::caption(&painter, words.center_bottom(), Align2::CENTER_BOTTOM, &self.detail, DETAIL, TEXT);
    }
}
