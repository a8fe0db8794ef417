//! The panels round a crane in use.

use bevy_egui::egui::{self, Align2, RichText};

use crate::client::input::Labels;
use crate::client::settings::Control;
use crate::client::ui::theme::{self, ACCENT, FAINT, SHEER_PANEL, TEXT};
use crate::game::Crane;

const WIDTH: f32 = 96.0;

pub fn show(context: &egui::Context, crane: &Crane, labels: &Labels) {
    theme::panel(context, "crane score", Align2::LEFT_CENTER, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.vertical_centered(|ui| {
            let rows = [
                ("Prizes", crane.prizes(), 38.0, ACCENT),
                ("Tries", crane.tries(), 24.0, TEXT),
                ("Plushes", crane.stock() as u32, 24.0, TEXT),
            ];
            for (name, number, size, colour) in rows {
                ui.colored_label(FAINT, name);
                ui.label(RichText::new(number.to_string()).size(size).color(colour));
            }
        });
    });
    theme::hint(
        context,
        &[
            (&labels.steering(true), "steers"),
            (&labels.dropping(), "drops"),
            (&labels.of(Control::Restart), "refills"),
            (labels.back(), "walks away"),
        ],
    );
}
