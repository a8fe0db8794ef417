//! The page of the settings on which controls are bound.

use bevy_egui::egui::{self, RichText};

use super::theme::{self, ACCENT, ERROR, FAINT, PANEL, TEXT};
use crate::client::input::{InputState, KeyboardLayout};
use crate::client::settings::{Binding, Bindings, Device, GROUPS};

const SPOT: egui::Vec2 = egui::vec2(126.0, 26.0);
/// Every button of a gamepad can be bound, so its prompt is cancelled by waiting this long, s.
const PAD_PATIENCE: f64 = 5.0;

pub fn table(
    ui: &mut egui::Ui,
    bindings: &mut Bindings,
    layout: &KeyboardLayout,
    input_state: &mut InputState,
) {
    let is_offered = |binding: &Binding| binding.device == Device::Keyboard || cfg!(feature = "gamepad");
    egui::Grid::new("bindings").spacing([8.0, 4.0]).show(ui, |ui| {
        for (heading, rows) in GROUPS {
            ui.colored_label(ACCENT, heading);
            let columns = ["Key", "Or", if cfg!(feature = "gamepad") { "Gamepad" } else { "" }];
            columns.into_iter().for_each(|column| drop(ui.colored_label(FAINT, column)));
            ui.end_row();
            for row in rows {
                ui.label(row.title);
                for index in 0..bindings.0.len() {
                    if bindings.0[index].control == row.control && is_offered(&bindings.0[index]) {
                        spot(ui, index, bindings, layout, input_state);
                    }
                }
                ui.end_row();
            }
        }
    });
}

fn spot(
    ui: &mut egui::Ui,
    index: usize,
    bindings: &mut Bindings,
    layout: &KeyboardLayout,
    input_state: &mut InputState,
) {
    let (binding, rivals) = (bindings.0[index], layout.rivals(bindings.0[index], bindings));
    let label = binding.trigger.map_or(String::new(), |trigger| layout.label(trigger, bindings));
    let mut button =
        egui::Button::new(RichText::new(label).color(if rivals.is_empty() { TEXT } else { ERROR }));
    if !rivals.is_empty() {
        button = button.stroke(egui::Stroke::new(1.5, ERROR));
    }
    let mut response = ui.add_sized(SPOT, button.selected(input_state.rebinding == Some(index)));
    for rival in rivals {
        response = response.on_hover_text(format!("Also: {}", rival.row().title));
    }
    if response.clicked() {
        response.surrender_focus();
        input_state.rebinding = Some(index);
    } else if response.secondary_clicked() {
        bindings.0[index].trigger = None;
    }
}

/// Names the first conflict, which may be scrolled out of sight.
pub fn status(ui: &mut egui::Ui, bindings: &Bindings, layout: &KeyboardLayout, device: Device) {
    let conflict = bindings
        .0
        .iter()
        .find_map(|&binding| Some([binding.control, *layout.rivals(binding, bindings).first()?]));
    let text = match conflict.map(|both| both.map(|control| control.row().title)) {
        Some([one, other]) => RichText::new(format!("“{one}” clashes with “{other}”")).color(ERROR).small(),
        None if device == Device::Gamepad => {
            RichText::new("A changes a button, and X clears it.").color(FAINT)
        }
        None => RichText::new("Click a key to change it, or right click to clear it.").color(FAINT),
    };
    ui.add(egui::Label::new(text).wrap());
}

/// Asks for the new key. The prompt covers all else, so that a click that is being bound presses no button.
pub fn prompt(context: &egui::Context, bindings: &Bindings, input_state: &mut InputState) {
    let (id, now) = (egui::Id::new("rebinding"), context.time());
    let Some(Binding { control, device, .. }) = input_state.rebinding.map(|index| bindings.0[index]) else {
        return context.data_mut(|data| data.remove::<f64>(id));
    };
    let left = context.data_mut(|data| *data.get_temp_mut_or(id, now + PAD_PATIENCE)) - now;
    input_state.rebinding.take_if(|_| device == Device::Gamepad && left < 0.0);
    egui::Modal::new(id).frame(theme::frame(PANEL).inner_margin(20).stroke((1.5, ACCENT))).show(
        context,
        |ui| {
            ui.set_width(420.0);
            ui.vertical_centered(|ui| {
                ui.heading(RichText::new(control.row().title).color(ACCENT));
                ui.label(match device {
                    Device::Keyboard => "Press a key or a mouse button, or turn the wheel.",
                    Device::Gamepad => "Press a button on the gamepad.",
                });
                ui.colored_label(
                    FAINT,
                    match device {
                        Device::Keyboard => "Esc leaves it as it is.".to_owned(),
                        Device::Gamepad => {
                            format!("Or wait {:.0} s to leave it as it is.", left.ceil().max(1.0))
                        }
                    },
                );
            });
        },
    );
}
