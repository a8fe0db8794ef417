//! The menu of settings.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Slider};

use super::bindings;
use super::theme::{self, ERROR, FAINT, PANEL};
use crate::client::input::{Attention, Layout};
use crate::client::mode::Mode;
use crate::client::quality::Quality;
use crate::client::settings::{Field, Scale, Settings, SettingsFile, Value};

const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 410.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Playing,
    Picture,
    Controls,
}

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
            let [playing, picture] = settings.pages();
            egui::Grid::new("fields").min_col_width(170.0).min_row_height(32.0).spacing([12.0, 8.0]).show(
                ui,
                |ui| {
                    for field in if *page == Page::Playing { playing } else { picture } {
                        row(ui, field, quality.view_distance as u32);
                    }
                },
            );
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Back").clicked() {
                *mode = Mode::Paused;
            }
            if ui.button("Reset this page").clicked() {
                reset(&mut settings, *page);
            }
            if *page == Page::Controls {
                bindings::status(ui, &settings.bindings);
            } else {
                ui.add(
                    egui::Label::new(egui::RichText::new(file.path().display().to_string()).color(FAINT))
                        .truncate(),
                );
            }
        });
    });
    bindings::prompt(context, &settings.bindings, &attention);
    Ok(())
}

/// A number that is left to the game shows as `meanwhile`.
fn row(ui: &mut egui::Ui, Field { title, meaning, value, .. }: Field, meanwhile: u32) {
    let slider = |ui: &mut egui::Ui, number: &mut u32, Scale { range, unit }| {
        ui.spacing_mut().slider_width = 250.0;
        ui.add(Slider::new(number, range).suffix(unit).trailing_fill(true)).changed()
    };
    ui.label(title).on_hover_text(meaning);
    let controls = ui.horizontal(|ui| match value {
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
    });
    controls.response.on_hover_text(meaning);
    ui.end_row();
}

fn reset(settings: &mut Settings, page: Page) {
    let mut usual = Settings::default();
    if page == Page::Controls {
        return settings.bindings = usual.bindings;
    }
    let (ours, theirs) =
        (settings.pages().into_iter().nth(page as usize), usual.pages().into_iter().nth(page as usize));
    for (field, usual) in ours.into_iter().flatten().zip(theirs.into_iter().flatten()) {
        match (field.value, usual.value) {
            (Value::Switch(value), Value::Switch(usual)) => *value = *usual,
            (Value::Number(value, _), Value::Number(usual, _)) => *value = *usual,
            (Value::NumberOr(value, ..), Value::NumberOr(usual, ..)) => *value = *usual,
            (Value::Choice(value), Value::Choice(usual)) => value.choose(usual.name()),
            _ => {}
        }
    }
}
