//! The panels round a fruit box in use: scores, the next fruit, the chart of tiers, and game over.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, Sense, vec2};

use super::hotbar::Icons;
use super::theme::{self, ACCENT, ERROR, FAINT, GAP, PANEL, SHEER_PANEL, TEXT};
use crate::client::input::Labels;
use crate::client::session::Session;
use crate::client::settings::Control;
use crate::game::{BoxKind, Ending, Item};
use crate::toys::{Tier, Toy};

const WIDTH: f32 = 136.0;
/// A fruit that only brushes the line on its way down is not worth a warning.
const WORTH_WARNING: f32 = 0.2;

pub fn show(mut contexts: EguiContexts, session: Res<Session>, icons: Res<Icons>, labels: Labels) -> Result {
    let Some(fruit_box) = session.game.fruit_box() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let (kind, score) = (fruit_box.layout().kind(), fruit_box.score());
    let best = session.game.best_score(kind);
    let fruit = |tier: Tier| Item::Toy(Toy::Fruit(tier));

    theme::panel(context, "box score", Align2::LEFT_CENTER, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.vertical_centered(|ui| {
            for (name, number, size, colour) in [("Score", score, 38.0, ACCENT), ("Best", best, 24.0, TEXT)] {
                ui.colored_label(FAINT, name);
                ui.label(RichText::new(number.to_string()).size(size).color(colour));
                ui.add_space(6.0);
            }
            ui.colored_label(FAINT, "Next");
            let (rect, _) = ui.allocate_exact_size(vec2(84.0, 84.0), Sense::hover());
            icons.paint(
                ui.painter(),
                fruit(fruit_box.next()),
                rect.shrink(4.0 * (5.0 - f32::from(fruit_box.next().number()))),
            );
        });
    });

    theme::panel(context, "box tiers", Align2::RIGHT_CENTER, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.colored_label(FAINT, "Two make the next");
        for tier in Tier::all() {
            let (row, _) =
                ui.allocate_exact_size(vec2(WIDTH, 24.0 + 1.6 * f32::from(tier.number())), Sense::hover());
            icons.paint(
                ui.painter(),
                fruit(tier),
                egui::Rect::from_center_size(
                    row.left_center() + vec2(20.0, 0.0),
                    egui::Vec2::splat(row.height()),
                ),
            );
            let font = egui::FontId::proportional(13.0);
            ui.painter().text(
                row.left_center() + vec2(46.0, 0.0),
                Align2::LEFT_CENTER,
                tier.name(),
                font.clone(),
                TEXT,
            );
            ui.painter().text(row.right_center(), Align2::RIGHT_CENTER, tier.points(), font, ACCENT);
        }
    });

    let (screen, painter) = (context.viewport_rect(), context.layer_painter(egui::LayerId::background()));
    let leaving = (labels.back(), "walks away");
    let Some(ending) = fruit_box.ending() else {
        theme::hint(
            context,
            &[(&labels.steering(kind != BoxKind::Flat), "aims"), (&labels.dropping(), "drops"), leaving],
        );
        if fruit_box.danger() > WORTH_WARNING {
            theme::caption(
                &painter,
                screen.center_top() + vec2(0.0, 3.0 * GAP),
                Align2::CENTER_TOP,
                "Over the line!",
                28.0,
                ERROR,
            );
        }
        return Ok(());
    };
    let (cause, again) = match ending {
        Ending::OverTheLine => ("A fruit stayed over the line.", true),
        Ending::Spilled => ("A fruit left the box.", true),
        Ending::Broken => ("The box is broken.", false),
    };
    // Low down, so that the line and what crossed it stay in view.
    theme::panel(context, "game over", Align2::CENTER_BOTTOM, PANEL, |ui| {
        ui.set_width(280.0);
        ui.vertical_centered(|ui| {
            ui.label(RichText::new("Game over").size(32.0));
            ui.colored_label(FAINT, cause);
            let praise = if score == best && score > 0 { ": your best!" } else { "" };
            ui.label(RichText::new(format!("{score} points{praise}")).size(24.0).color(ACCENT));
            ui.add_space(6.0);
            let steps = [(&*labels.of(Control::Restart), "starts again"), leaving];
            ui.label(theme::in_a_row(&steps[usize::from(!again)..]));
        });
    });
    Ok(())
}
