//! The menu that Esc opens.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Align2, Layout};

use super::theme::{self, GAP, PANEL};
use super::{things_to_try, timeline};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{Driver, QuitRequest, RECENT_SECONDS};
use crate::client::settings::Settings;
use crate::game::{Command, Day, Game};

const WIDTH: f32 = 680.0;
/// The size of the buttons on either side of the heading, in points.
const HEADING_BUTTON: egui::Vec2 = egui::vec2(130.0, 26.0);
pub const FLOWING_SWITCH: &str = "Flowing water";

pub fn show(
    mut contexts: EguiContexts,
    mut driver: Driver,
    mut quit_requests: MessageWriter<QuitRequest>,
    mut mode: ModeSwitch,
    mut shared: ParamSet<(Labels, ResMut<Settings>)>,
) -> Result {
    let controls = shared.p0().summary();
    let context = contexts.ctx_mut()?;
    let resume = theme::panel(context, "pause", Align2::CENTER_CENTER, PANEL, |ui| {
        ui.set_width(WIDTH);
        let heading = ui.vertical_centered(|ui| ui.heading("Paused")).response.rect;
        beside_heading(ui, heading, Layout::left_to_right(Align::Center), |ui| {
            picture_buttons(ui, &mut driver)
        });
        beside_heading(ui, heading, Layout::right_to_left(Align::Center), |ui| {
            if timeline::button(ui, HEADING_BUTTON, driver.current()) {
                mode.set(Mode::Timeline);
            }
            ui.add_space(GAP);
            ui.checkbox(&mut shared.p1().things_to_try, things_to_try::TITLE);
        });
        ui.add_space(6.0);
        ui.columns(2, |columns| {
            for (ui, rows) in columns.iter_mut().zip(controls.chunks(controls.len().div_ceil(2))) {
                ui.push_id(rows[0].1, |ui| theme::controls(ui, rows));
            }
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| time_of_day(ui, &mut driver));
        ui.horizontal(|ui| rules_of_the_world(ui, &mut driver));
        ui.add_space(6.0);
        let [go_home, resume, set_home] = button_row(ui, ["Go home", "Back to the game", "Set home here"]);
        ui.add_space(4.0);
        let [settings, worlds, quit] = button_row(ui, ["Settings", "Worlds", "Save and quit"]);
        if set_home && driver.attempt(Command::SetHome) {
            driver.feedback.news("This is home now");
        }
        if settings || worlds {
            mode.set(if settings { Mode::Settings } else { Mode::Worlds });
        }
        if quit {
            quit_requests.write(QuitRequest);
        }
        resume || (go_home && driver.attempt(Command::Home))
    });
    if resume || theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

/// Shows some buttons at one end of the heading's row. They take no room of their own.
fn beside_heading(ui: &mut egui::Ui, row: egui::Rect, layout: Layout, buttons: impl FnOnce(&mut egui::Ui)) {
    buttons(&mut ui.new_child(egui::UiBuilder::new().max_rect(row).layout(layout)));
}

fn picture_buttons(ui: &mut egui::Ui, driver: &mut Driver) {
    let mut button = |name, tip| ui.add(egui::Button::new(name).min_size(HEADING_BUTTON)).on_hover_text(tip);
    if button("Screenshot", "Save a picture of the world behind this menu".to_owned()).clicked() {
        driver.recorder.ask_for_screenshot();
    }
    if button("Save a clip", format!("Save the last {RECENT_SECONDS} seconds as a GIF")).clicked() {
        driver.save_recent_clip();
    }
}

/// Shows buttons of equal widths, and says of each whether it was clicked.
fn button_row<const N: usize>(ui: &mut egui::Ui, names: [&str; N]) -> [bool; N] {
    ui.columns(N, |columns| {
        std::array::from_fn(|index| {
            let ui = &mut columns[index];
            ui.add_sized([ui.available_width(), 38.0], egui::Button::new(names[index])).clicked()
        })
    })
}

fn time_of_day(ui: &mut egui::Ui, driver: &mut Driver) {
    let mut day = driver.game().day();
    let minutes = (day.hour * 60.0) as u32;
    ui.monospace(format!("{:02}:{:02}", minutes / 60, minutes % 60));
    ui.spacing_mut().slider_width = 490.0;
    if ui
        .add(egui::Slider::new(&mut day.hour, 0.0..=Day::HOURS - 0.01).show_value(false))
        .on_hover_text("The time of day")
        .changed()
    {
        driver.order(Command::Time(day.hour));
    }
    if ui.checkbox(&mut day.cycle, "Days pass").changed() {
        driver.order(Command::Cycle(day.cycle));
    }
}

fn rules_of_the_world(ui: &mut egui::Ui, driver: &mut Driver) {
    let (mut breaking, mut collapse) = (driver.game().is_breaking_on(), driver.game().is_collapse_on());
    if ui.checkbox(&mut breaking, "Hard hits break props").changed() {
        driver.order(Command::Breaking(breaking));
    }
    ui.add_space(12.0);
    if ui.checkbox(&mut collapse, "Unsupported blocks fall").changed() {
        driver.order(Command::Collapse(collapse));
    }
    ui.add_space(12.0);
    if let Some(command) = flowing_switch(ui, driver.game()) {
        driver.order(command);
    }
}

/// Shows the box that lets water flow, and gives the command if the player clicks it.
pub fn flowing_switch(ui: &mut egui::Ui, game: &Game) -> Option<Command> {
    let mut is_flowing = game.world().is_flowing();
    ui.checkbox(&mut is_flowing, FLOWING_SWITCH).changed().then_some(Command::Flowing(is_flowing))
}
