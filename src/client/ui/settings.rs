//! The menu of settings.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Slider};

use super::bindings;
use super::theme::{self, ERROR, FAINT, PANEL};
use crate::client::input::{Attention, Layout};
use crate::client::mode::Mode;
use crate::client::quality::Quality;
use crate::client::settings::{Field, Page, Scale, Settings, SettingsFile, Value};

const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 430.0;

pub fn show(
    mut contexts: EguiContexts,
    (mut settings, file, quality): (ResMut<Settings>, Res<SettingsFile>, Res<Quality>),
    (mut attention, layout): (ResMut<Attention>, Res<Layout>),
    mut mode: ResMut<Mode>,
    mut page: Local<Page>,
) -> Result {
    let context = contexts.ctx_mut()?;
    theme::panel(context, "settings", Align2::CENTER_CENTER, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Settings").size(22.0));
            ui.add_space(16.0);
            for (each, title) in [
                (Page::Playing, "Playing"),
                (Page::Picture, "Picture and sound"),
                (Page::Controls, "Controls"),
            ] {
                ui.selectable_value(&mut *page, each, title);
            }
        });
        ui.separator();
        let area = egui::ScrollArea::vertical().id_salt(*page as u8).auto_shrink(false);
        area.min_scrolled_height(HEIGHT).max_height(HEIGHT).show(ui, |ui| {
            file.faults.iter().for_each(|fault| drop(ui.colored_label(ERROR, file.brief(fault))));
            if *page == Page::Controls {
                return bindings::table(ui, &mut settings.bindings, &layout, &mut attention);
            }
            for field in settings.page(*page) {
                row(ui, field, quality.view_distance as u32);
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Back").clicked() {
                *mode = Mode::Paused;
            }
            if ui.button("Reset this page").clicked() {
                settings.reset(*page);
            }
            if *page == Page::Controls {
                bindings::status(ui, &settings.bindings, &layout, attention.device);
            } else {
                ui.add(
                    egui::Label::new(egui::RichText::new(file.path().display().to_string()).color(FAINT))
                        .truncate(),
                );
            }
        });
    });
    bindings::prompt(context, &settings.bindings, &mut attention);
    Ok(())
}

fn row(ui: &mut egui::Ui, Field { title, meaning, value, .. }: Field, view_distance: u32) {
    egui::Grid::new(title).min_col_width(140.0).min_row_height(0.0).spacing([12.0, 2.0]).show(ui, |ui| {
        ui.label(title);
        ui.horizontal(|ui| edit(ui, value, view_distance));
        ui.end_row();
        ui.allocate_space(egui::Vec2::ZERO);
        ui.label(egui::RichText::new(meaning).size(13.0).color(FAINT));
    });
    ui.add_space(7.0);
}

/// A number that is left to the game shows as `meanwhile`.
fn edit(ui: &mut egui::Ui, value: Value, meanwhile: u32) {
    let slider = |ui: &mut egui::Ui, number: &mut u32, Scale { range, unit }| {
        ui.spacing_mut().slider_width = 250.0;
        ui.add(Slider::new(number, range).suffix(unit).trailing_fill(true)).changed()
    };
    match value {
        Value::Switch(on) => [(false, "Off"), (true, "On")].into_iter().for_each(|(each, name)| {
            *on = if theme::option(ui, name, *on == each) { each } else { *on };
        }),
        Value::Number(number, scale) => _ = slider(ui, number, scale),
        Value::NumberOr(number, scale, otherwise) => {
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
        Value::Choice(choice) => {
            for name in choice.names() {
                if theme::option(ui, &theme::capitalised(name), name == choice.name()) {
                    choice.choose(name);
                }
            }
        }
    }
}
