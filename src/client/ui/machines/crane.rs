//! The panels round a crane in use, and the banner for a prize.

use bevy_egui::egui::{self, Align2, RichText};

use crate::client::input::Labels;
use crate::client::settings::Control;
use crate::client::ui::banner::Banner;
use crate::client::ui::theme::{self, ACCENT, FAINT, SHEER_PANEL, TEXT};
use crate::client::ui::titles;
use crate::game::{Crane, Game, Item};
use crate::script::counted;
use crate::toys::{Toy, ToyView};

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

pub fn prize_banner(prize: ToyView, game: &Game) -> Option<Banner> {
    let (crane, toy) = (game.crane_that_gave(prize.id())?, prize.toy());
    let name = if matches!(toy, Toy::Plush(_)) { "plush".to_owned() } else { titles::title(Item::Toy(toy)) };
    let [prizes, tries] = [counted(crane.prizes(), "prize"), counted(crane.tries(), "try")];
    let cleared = if crane.stock() == 0 { ", and that was the last one!" } else { "" };
    // A plush of any colour has its own from its id. The first choice of that setting is `any`.
    let coloured = toy.with(&[("colour", 1.0 + toy.colour(prize.id().number()) as f32)]);
    Some(Banner {
        title: format!("You won a {}!", name.to_lowercase()),
        detail: format!("{prizes} in {tries}{cleared}"),
        icon: Some(Item::Toy(coloured.unwrap_or(toy))),
    })
}
