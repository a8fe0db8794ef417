//! The banner that guides the player through a selection or a paste.

use bevy_egui::egui::{self, Align2};

use super::theme::{self, ACCENT, FAINT, SHEER_PANEL};
use super::titles::size_text;
use crate::client::common::ViewWay;
use crate::client::input::{Builder, Labels};
use crate::client::settings::Control;
use crate::math::BlockBox;
use crate::player::Action;

const WIDTH: f32 = 600.0;

/// Shows the size and the place of the box that is being selected or pasted, and what to do next.
pub fn show(context: &egui::Context, builder: &Builder, region: BlockBox, labels: &Labels) {
    let [first, second] = [Action::Remove, Action::Place].map(|action| labels.of(action));
    let (wheel, stop) = (labels.scrolling(), labels.back());
    let advice = match builder {
        Builder::Idle | Builder::Selected(_) => return,
        Builder::Selecting { first: None, .. } => {
            format!("First corner: {first} a block, or {second} for the air next to it. {stop} stops.")
        }
        Builder::Selecting { .. } => {
            format!("Opposite corner: {first} sets it. {wheel} raises it. {stop} stops.")
        }
        Builder::Pasting { .. } => {
            let [turn, mirror] = [Control::Turn, Control::Mirror].map(|control| labels.of(control));
            let moving = moving_advice(builder, labels);
            let grab = labels.of(Control::Grab);
            format!(
                "{first} pastes. {turn} turns, {mirror} mirrors, {second} or {stop} stops.\n{moving}\n{grab} takes it in hand, to toss as a prop."
            )
        }
    };
    theme::panel(context, "builder", Align2::CENTER_TOP, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.vertical_centered(|ui| {
            ui.heading(egui::RichText::new(size_text(region.size())).color(ACCENT));
            let state = if builder.is_parked() { "Parked from" } else { "From" };
            let [from, to] = [region.min(), region.max()].map(|corner| corner.to_string().replace(' ', ", "));
            ui.label(format!("{state}   {from}   to   {to}"));
            ui.colored_label(FAINT, advice);
        });
    });
}

fn moving_advice(builder: &Builder, labels: &Labels) -> String {
    let (park, wheel) = (labels.of(Control::Park), labels.scrolling());
    if !builder.is_parked() {
        return format!("{wheel} raises it. {park} parks it, so that you can walk round it.");
    }
    let raising = match [ViewWay::Up, ViewWay::Down].map(|way| labels.of(Control::Nudge(way))) {
        _ if labels.has_gamepad() => wheel,
        [up, down] => format!("{wheel}, {up}, {down}"),
    };
    format!("{} nudge it. {raising} raise it. {park} picks it up.", labels.nudging())
}
