//! The controls for how soft a prop is, which several panels share.

use bevy_egui::egui;

use super::theme;
use crate::toys::Prop;

/// Some values of the setting, by what they feel like.
const FEELS: [(&str, f32); 5] =
    [("Rigid", 0.0), ("Rubber", 0.2), ("Gummy", 0.5), ("Jelly", 0.75), ("Slack", 1.0)];

/// Shows a button for each named value.
pub fn presets(ui: &mut egui::Ui, squish: &mut f32) {
    for (name, value) in FEELS {
        if ui.add(egui::Button::new(name).selected(*squish == value)).clicked() {
            *squish = value;
        }
    }
}

pub fn slider(ui: &mut egui::Ui, width: f32, squish: &mut f32) {
    ui.spacing_mut().slider_width = width;
    let slider =
        egui::Slider::new(squish, Prop::squish_setting().range.clone()).trailing_fill(true).fixed_decimals(2);
    ui.add(slider.clamping(egui::SliderClamping::Edits)).on_hover_text(meaning());
}

/// Shows the slider after its name, in a row of its own.
pub fn named_slider(ui: &mut egui::Ui, width: f32, squish: &mut f32) {
    ui.horizontal(|ui| {
        ui.label(Prop::squish_setting().title).on_hover_text(meaning());
        slider(ui, width, squish);
    });
}

fn meaning() -> String {
    theme::capitalised(Prop::squish_setting().meaning)
}
