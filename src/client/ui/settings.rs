//! The menu of settings.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Slider};

use super::bindings;
use super::theme::{self, ACCENT, ERROR, FAINT, PANEL};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::{InputState, KeyboardLayout};
use crate::client::settings::{Field, FieldValue, NumberRange, Settings, SettingsFile, SettingsPage};
use crate::client::view::{Quality, RenderScale};

const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 430.0;

pub fn show(
    mut contexts: EguiContexts,
    (mut settings, file): (ResMut<Settings>, Res<SettingsFile>),
    (quality, scale): (Res<Quality>, Res<RenderScale>),
    (mut input_state, layout): (ResMut<InputState>, Res<KeyboardLayout>),
    mut mode: ModeSwitch,
    (mut page, mut page_to_reset): (Local<SettingsPage>, Local<Option<SettingsPage>>),
) -> Result {
    let context = contexts.ctx_mut()?;
    theme::panel(context, "settings", Align2::CENTER_CENTER, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Settings").size(22.0));
            ui.add_space(16.0);
            for (each, title) in [
                (SettingsPage::Playing, "Playing"),
                (SettingsPage::Picture, "Picture and sound"),
                (SettingsPage::Controls, "Controls"),
            ] {
                ui.selectable_value(&mut *page, each, title);
            }
        });
        ui.separator();
        let area = egui::ScrollArea::vertical().id_salt(*page as u8).auto_shrink(false);
        area.min_scrolled_height(HEIGHT).max_height(HEIGHT).show(ui, |ui| {
            file.faults.iter().for_each(|fault| drop(ui.colored_label(ERROR, file.brief(fault))));
            if *page == SettingsPage::Controls {
                return bindings::table(ui, &mut settings.bindings, &layout, &mut input_state);
            }
            for field in settings.page(*page) {
                let is_scale = field.name == "render_scale";
                row(ui, field, if is_scale { scale.percent() } else { quality.view_distance as u32 });
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Back").clicked() {
                mode.set(Mode::Paused);
            }
            // It asks first, since a double click on the pause menu's Settings lands on this button.
            let is_asking = *page_to_reset == Some(*page);
            page_to_reset.take_if(|_| ui.input(|input| input.pointer.any_click()));
            if ui.add(egui::Button::new("Reset this page").selected(is_asking)).clicked() && !is_asking {
                *page_to_reset = Some(*page);
            }
            if is_asking {
                ui.colored_label(ACCENT, "Lose your changes on this page?");
                if ui.button("Yes, reset it").clicked() {
                    settings.reset(*page);
                }
            } else if *page == SettingsPage::Controls {
                bindings::status(ui, &settings.bindings, &layout, input_state.device);
            } else {
                ui.add(
                    egui::Label::new(egui::RichText::new(file.path().display().to_string()).color(FAINT))
                        .truncate(),
                );
            }
        });
    });
    bindings::prompt(context, &settings.bindings, &mut input_state);
    Ok(())
}

fn row(ui: &mut egui::Ui, Field { title, meaning, value, .. }: Field, meanwhile: u32) {
    egui::Grid::new(title).min_col_width(140.0).min_row_height(0.0).spacing([12.0, 2.0]).show(ui, |ui| {
        ui.label(title);
        ui.horizontal(|ui| edit(ui, value, meanwhile));
        ui.end_row();
        ui.allocate_space(egui::Vec2::ZERO);
        ui.label(egui::RichText::new(meaning).size(13.0).color(FAINT));
    });
    ui.add_space(7.0);
}

/// Shows the widgets for one setting. A number that is set to `auto` shows as `meanwhile`.
fn edit(ui: &mut egui::Ui, value: FieldValue, meanwhile: u32) {
    let slider = |ui: &mut egui::Ui, number: &mut u32, NumberRange { range, unit }| {
        ui.spacing_mut().slider_width = 250.0;
        ui.add(Slider::new(number, range).suffix(unit).trailing_fill(true)).changed()
    };
    match value {
        FieldValue::Switch(on) => [(false, "Off"), (true, "On")].into_iter().for_each(|(each, name)| {
            *on = if theme::option(ui, name, *on == each) { each } else { *on };
        }),
        FieldValue::Number(number, scale) => _ = slider(ui, number, scale),
        FieldValue::NumberOr(number, scale, otherwise) => {
            let mut shown =
                number.unwrap_or(if otherwise == "auto" { meanwhile } else { *scale.range.end() });
            if theme::option(ui, &theme::capitalised(otherwise), number.is_none()) {
                *number = number.xor(Some(shown));
            }
            ui.set_opacity(if number.is_some() { 1.0 } else { 0.5 });
            if slider(ui, &mut shown, scale) {
                *number = Some(shown);
            }
        }
        FieldValue::Choice(choice) => {
            for name in choice.names() {
                if theme::option(ui, &theme::capitalised(name), name == choice.name()) {
                    choice.choose(name);
                }
            }
        }
    }
}
