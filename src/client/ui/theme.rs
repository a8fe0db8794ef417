//! The colours and shapes that every panel shares.

use bevy::prelude::Result;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Stroke, TextStyle, Vec2};

use crate::world::Block;

pub const TEXT: Color32 = Color32::from_rgb(240, 240, 235);
pub const FAINT: Color32 = Color32::from_rgb(178, 186, 200);
pub const ACCENT: Color32 = Color32::from_rgb(255, 209, 84);
pub const ERROR: Color32 = Color32::from_rgb(255, 138, 128);
pub const PANEL: Color32 = Color32::from_rgb(24, 28, 42);
/// The see-through fill of the panels that stay on screen during play.
pub const SHEER_PANEL: Color32 = Color32::from_rgba_premultiplied(18, 22, 33, 206);
pub const WELL: Color32 = Color32::from_rgba_premultiplied(40, 46, 62, 190);
/// The fill behind whatever is chosen, and along a slider.
const CHOSEN: Color32 = Color32::from_rgb(58, 104, 178);
/// The gap between a panel and the edge of the window.
pub const GAP: f32 = 12.0;

pub fn apply(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    // Ctrl is sprint, and Ctrl with 0, + or − would zoom.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, 15.0),
            (TextStyle::Button, 18.0),
            (TextStyle::Heading, 22.0),
            (TextStyle::Small, 12.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.0));
        style.drag_value_text_style = TextStyle::Body;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.0;
        style.visuals.override_text_color = Some(TEXT);
        style.visuals.window_fill = PANEL;
        style.visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        style.visuals.selection.bg_fill = CHOSEN;
        style.visuals.extreme_bg_color = Color32::from_rgb(14, 17, 27);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        let widgets = &mut style.visuals.widgets;
        for (look, fill) in [
            (&mut widgets.inactive, [52, 60, 84]),
            (&mut widgets.hovered, [72, 84, 116]),
            (&mut widgets.open, [72, 84, 116]),
            (&mut widgets.active, [92, 106, 144]),
        ] {
            look.weak_bg_fill = Color32::from_rgb(fill[0], fill[1], fill[2]);
            look.bg_fill = look.weak_bg_fill;
            look.corner_radius = 6.into();
        }
    });
    Ok(())
}

/// The window's rectangle, and a painter that draws behind all panels.
pub fn backdrop(context: &egui::Context) -> (egui::Rect, egui::Painter) {
    (context.viewport_rect(), context.layer_painter(egui::LayerId::background()))
}

/// Dims the world behind a menu.
pub fn shade(mut contexts: EguiContexts) -> Result {
    let (screen, painter) = backdrop(contexts.ctx_mut()?);
    painter.rect_filled(screen, 0, Color32::from_black_alpha(80));
    Ok(())
}

/// Shows a rounded panel, fixed to a side, a corner or the middle of the window.
pub fn panel<R>(
    context: &egui::Context,
    name: &str,
    anchor: Align2,
    fill: Color32,
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> R {
    let area = egui::Area::new(egui::Id::new(name)).anchor(anchor, -anchor.to_sign() * GAP);
    area.show(context, |ui| frame(fill).show(ui, contents).inner).inner
}

pub fn frame(fill: Color32) -> egui::Frame {
    egui::Frame::new().fill(fill).corner_radius(10).inner_margin(12)
}

/// Makes the text and the buttons smaller, for a panel that has many.
pub fn compact(ui: &mut egui::Ui) {
    ui.style_mut().override_text_style = Some(TextStyle::Body);
    ui.spacing_mut().button_padding = Vec2::new(8.0, 4.0);
    ui.spacing_mut().interact_size.y = 25.0;
}

/// Shows one button of a group in which one is chosen. Says whether it was clicked.
pub fn option(ui: &mut egui::Ui, name: &str, chosen: bool) -> bool {
    ui.add(egui::Button::new(name).selected(chosen).min_size(Vec2::new(64.0, 0.0))).clicked()
}

/// Joins keys and what they do into one line.
pub fn in_a_row(steps: &[(&str, &str)]) -> String {
    steps.iter().map(|(key, effect)| format!("{key} {effect}")).collect::<Vec<String>>().join("   ·   ")
}

/// Shows keys and what they do, in one line along the bottom of the window.
pub fn hint(context: &egui::Context, steps: &[(&str, &str)]) {
    panel(context, "hint line", Align2::CENTER_BOTTOM, SHEER_PANEL, |ui| {
        ui.set_max_width(context.viewport_rect().width() - 4.0 * GAP);
        ui.add(egui::Label::new(in_a_row(steps)).wrap())
    });
}

/// Paints text with a dark edge, which can be read over sky and grass alike.
pub fn caption(painter: &egui::Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
    let shade = Color32::from_black_alpha((f32::from(colour.a()) * 0.75) as u8);
    for (x, y) in [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0), (1.0, 1.5)] {
        painter.text(at + Vec2::new(x, y), anchor, text, FontId::proportional(size), shade);
    }
    // The font has no bold, so the text is painted twice, half a point apart.
    for x in [-0.25, 0.25] {
        painter.text(at + Vec2::new(x, 0.0), anchor, text, FontId::proportional(size), colour);
    }
}

/// Shows keys and what they do, in two columns.
pub fn controls(ui: &mut egui::Ui, rows: &[(String, &str)]) {
    egui::Grid::new("controls").spacing([14.0, 2.0]).show(ui, |ui| {
        for (keys, effect) in rows {
            ui.colored_label(ACCENT, keys);
            ui.label(*effect);
            ui.end_row();
        }
    });
}

/// Whether a click has just begun on the world behind all panels.
pub fn pressed_outside(context: &egui::Context) -> bool {
    let click =
        context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
    click.is_some_and(|at| context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background))
}

pub fn colour_of(block: Block) -> Color32 {
    let [red, green, blue] = block.colour();
    Color32::from_rgb(red, green, blue)
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
