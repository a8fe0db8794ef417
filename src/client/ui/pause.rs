//! The menu that Esc opens.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2};

use super::theme::{self, PANEL};
use crate::client::input::Labels;
use crate::client::mode::Mode;
use crate::client::session::{Quit, Session};
use crate::game::{Command, Day};

const WIDTH: f32 = 680.0;

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut mode: ResMut<Mode>,
    labels: Labels,
) -> Result {
    let context = contexts.ctx_mut()?;
    let resume = theme::panel(context, "pause", Align2::CENTER_CENTER, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.vertical_centered(|ui| ui.heading("Paused"));
        ui.add_space(6.0);
        let controls = labels.summary();
        ui.columns(2, |columns| {
            for (ui, rows) in columns.iter_mut().zip(controls.chunks(controls.len().div_ceil(2))) {
                ui.push_id(rows[0].1, |ui| theme::controls(ui, rows));
            }
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| time_of_day(ui, &mut session));
        ui.add_space(6.0);
        let resume = ui.add_sized([WIDTH, 38.0], egui::Button::new("Back to the game")).clicked();
        ui.add_space(4.0);
        let [settings, worlds, quit] = ui.columns(3, |columns| {
            [(0, "Settings"), (1, "Worlds"), (2, "Save and quit")].map(|(index, text)| {
                let ui = &mut columns[index];
                ui.add_sized([ui.available_width(), 38.0], egui::Button::new(text)).clicked()
            })
        });
        if settings || worlds {
            *mode = if settings { Mode::Settings } else { Mode::Worlds };
        }
        if quit {
            session.quitting = Some(Quit::Asked);
        }
        resume
    });
    if resume || theme::pressed_outside(context) {
        *mode = Mode::Playing;
    }
    Ok(())
}

fn time_of_day(ui: &mut egui::Ui, session: &mut Session) {
    let mut day = session.game.day();
    let minutes = (day.hour * 60.0) as u32;
    ui.monospace(format!("{:02}:{:02}", minutes / 60, minutes % 60));
    ui.spacing_mut().slider_width = 490.0;
    if ui
        .add(egui::Slider::new(&mut day.hour, 0.0..=Day::HOURS - 0.01).show_value(false))
        .on_hover_text("The time of day")
        .changed()
    {
        session.order(Command::Time(day.hour));
    }
    if ui.checkbox(&mut day.cycle, "Days pass").changed() {
        session.order(Command::Cycle(day.cycle));
    }
}
