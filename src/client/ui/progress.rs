//! Shows how far a long command or a large save has come.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText};

use super::theme::{self, ACCENT, FAINT, GAP, PANEL, SHEER_PANEL};
use crate::client::input::Labels;
use crate::client::running::{Driver, Switches};
use crate::task::TaskPhase;

/// The width of the panel for work that holds the player up.
const WIDTH: f32 = 300.0;
/// The width of the panel for a save in the background.
const NARROW: f32 = 130.0;
const BAR_HEIGHT: f32 = 10.0;

pub fn show(
    mut contexts: EguiContexts,
    mut driver: Driver,
    switches: Res<Switches>,
    labels: Labels,
) -> Result {
    let Some(phase) = driver.progress() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let area = |name: &str| egui::Area::new(egui::Id::new(name)).order(egui::Order::Tooltip);
    if driver.is_busy() {
        area("progress").anchor(Align2::CENTER_TOP, [0.0, 4.0 * GAP]).show(context, |ui| {
            theme::frame(PANEL).show(ui, |ui| {
                bar(ui, phase, WIDTH, 20.0);
                theme::compact(ui);
                let advice = |ui: &mut egui::Ui| {
                    ui.colored_label(FAINT, format!("{} stops it, with nothing changed.", labels.back()))
                };
                if egui::Sides::new().show(ui, advice, |ui| ui.button("Stop")).1.clicked() {
                    driver.stop_work();
                }
            })
        });
    } else if !switches.bare
        && driver.scripts().wanted_screenshot().is_none()
        && driver.recorder.rolling().is_none()
    {
        area("saving")
            .anchor(Align2::CENTER_TOP, [0.0, GAP])
            .interactable(false)
            .show(context, |ui| theme::frame(SHEER_PANEL).show(ui, |ui| bar(ui, phase, NARROW, 15.0)));
    }
    Ok(())
}

fn bar(ui: &mut egui::Ui, phase: TaskPhase, width: f32, text_size: f32) {
    ui.set_width(width);
    let [name, share] = [phase.name.to_owned(), format!("{}%", phase.percent())]
        .map(|text| RichText::new(text).size(text_size));
    egui::Sides::new().show(ui, |ui| ui.label(name), |ui| ui.label(share));
    ui.add(egui::ProgressBar::new(phase.share()).desired_height(BAR_HEIGHT).fill(ACCENT));
}
