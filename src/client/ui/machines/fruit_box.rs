//! The panels round a fruit box in use: scores, the next fruit, the chart of tiers, and game over.

use bevy_egui::egui::{self, Align2, RichText, Sense, vec2};

use crate::client::input::Labels;
use crate::client::settings::Control;
use crate::client::ui::icons::Icons;
use crate::client::ui::theme::{self, ACCENT, ERROR, FAINT, GAP, PANEL, SHEER_PANEL, TEXT};
use crate::game::{BoxKind, Ending, FruitBox, Item};
use crate::toys::{Tier, Toy};

const WIDTH: f32 = 136.0;
/// A fruit that only brushes the line on its way down is not worth a warning.
const WORTH_WARNING: f32 = 0.2;

/// `best` is the best score in this kind of box.
pub fn show(context: &egui::Context, fruit_box: &FruitBox, best: u64, icons: &Icons, labels: &Labels) {
    theme::panel(context, "box score", Align2::LEFT_CENTER, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.vertical_centered(|ui| scores(ui, fruit_box, best, icons));
    });
    theme::panel(context, "box tiers", Align2::RIGHT_CENTER, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        tier_chart(ui, icons);
    });
    let Some(ending) = fruit_box.ending() else { return hints(context, fruit_box, labels) };
    // The panel is low down, so that the line and what crossed it stay in view.
    theme::panel(context, "game over", Align2::CENTER_BOTTOM, PANEL, |ui| {
        ui.set_width(280.0);
        ui.vertical_centered(|ui| game_over(ui, ending, fruit_box.score(), best, labels));
    });
}

fn fruit(tier: Tier) -> Item {
    Item::Toy(Toy::Fruit(tier))
}

fn scores(ui: &mut egui::Ui, fruit_box: &FruitBox, best: u64, icons: &Icons) {
    for (name, number, size, colour) in
        [("Score", fruit_box.score(), 38.0, ACCENT), ("Best", best, 24.0, TEXT)]
    {
        ui.colored_label(FAINT, name);
        ui.label(RichText::new(number.to_string()).size(size).color(colour));
        ui.add_space(6.0);
    }
    if fruit_box.has_been_rewound() {
        ui.label(RichText::new("Rewound: this game sets no new best").size(13.0).color(ACCENT));
        ui.add_space(6.0);
    }
    ui.colored_label(FAINT, "Next");
    let (rect, _) = ui.allocate_exact_size(vec2(84.0, 84.0), Sense::hover());
    let margin = 4.0 * (5.0 - f32::from(fruit_box.next().number()));
    icons.paint(ui.painter(), fruit(fruit_box.next()), rect.shrink(margin));
}

fn tier_chart(ui: &mut egui::Ui, icons: &Icons) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.colored_label(FAINT, "Two alike merge");
    let font = egui::FontId::proportional(13.0);
    for tier in Tier::all() {
        let height = 24.0 + 1.6 * f32::from(tier.number());
        let (row, _) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::hover());
        let (painter, left) = (ui.painter(), row.left_center());
        let icon = egui::Rect::from_center_size(left + vec2(20.0, 0.0), egui::Vec2::splat(row.height()));
        icons.paint(painter, fruit(tier), icon);
        painter.text(left + vec2(46.0, 0.0), Align2::LEFT_CENTER, tier.name(), font.clone(), TEXT);
        painter.text(row.right_center(), Align2::RIGHT_CENTER, tier.points(), font.clone(), ACCENT);
    }
}

/// Shows the controls, and a warning while a fruit is over the line.
fn hints(context: &egui::Context, fruit_box: &FruitBox, labels: &Labels) {
    let is_deep = fruit_box.layout().kind() == BoxKind::Deep;
    let (steering, dropping, turning) = (labels.steering(is_deep), labels.dropping(), turning(labels));
    let restart = labels.of(Control::Restart);
    let steps = [
        Some((&*steering, "aims")),
        Some((&dropping, "drops")),
        is_deep.then_some((&turning, "turns the box")),
        fruit_box.has_been_rewound().then_some((&restart, "starts again")),
        Some((labels.back(), "walks away")),
    ];
    theme::hint(context, &Vec::from_iter(steps.into_iter().flatten()));
    if fruit_box.danger() > WORTH_WARNING {
        let painter = context.layer_painter(egui::LayerId::background());
        let at = context.viewport_rect().center_top() + vec2(0.0, 3.0 * GAP);
        theme::caption(&painter, at, Align2::CENTER_TOP, "Over the line!", 28.0, ERROR);
    }
}

/// Names the controls that turn the 3D box.
fn turning(labels: &Labels) -> String {
    let [left, right] = [Control::PreviousShape, Control::NextShape].map(|control| labels.of(control));
    if labels.has_gamepad() {
        labels.scrolling()
    } else {
        format!("{} or {left} {right}", labels.scrolling())
    }
}

fn game_over(ui: &mut egui::Ui, ending: Ending, score: u64, best: u64, labels: &Labels) {
    let (cause, can_restart) = match ending {
        Ending::OverTheLine => ("A fruit stayed over the line.", true),
        Ending::Spilled => ("A fruit left the box.", true),
        Ending::Broken => ("The box is broken.", false),
    };
    ui.label(RichText::new("Game over").size(32.0));
    ui.colored_label(FAINT, cause);
    let praise = if score == best && score > 0 { ": your best!" } else { "" };
    ui.label(RichText::new(format!("{score} points{praise}")).size(24.0).color(ACCENT));
    ui.add_space(6.0);
    let steps = [(&*labels.of(Control::Restart), "starts again"), (labels.back(), "walks away")];
    ui.label(theme::in_a_row(&steps[usize::from(!can_restart)..]));
}
