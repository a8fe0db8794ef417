//! The row of shapes that shows over the hotbar for a moment after the shape in hand has changed.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::hotbar;
use super::icons::Icons;
use super::theme::{self, FAINT, SHEER_PANEL};
use crate::client::common::Mode;
use crate::client::input::Labels;
use crate::client::running::CurrentGame;
use crate::client::settings::Control;
use crate::game::{Item, Slot};
use crate::world::Block;

/// The row shows for this long, in seconds.
const SHOWING_TIME: f32 = 2.0;
/// The side of a tile, in points.
const TILE: f32 = 34.0;

#[derive(Default)]
pub struct ShapeStrip {
    /// The slot and the block that were in hand in the last frame.
    last_held: Option<(Slot, Block)>,
    time_left: f32,
}

pub fn show(
    mut contexts: EguiContexts,
    (game, mode, time): (Res<CurrentGame>, Res<State<Mode>>, Res<Time<Real>>),
    (icons, labels): (Res<Icons>, Labels),
    mut strip: Local<ShapeStrip>,
) -> Result {
    let (slot, Item::Block(held)) = (game.hotbar().chosen(), game.hotbar().held()) else {
        *strip = ShapeStrip::default();
        return Ok(());
    };
    strip.time_left = match strip.last_held.replace((slot, held)) {
        Some(last) if last == (slot, held) => strip.time_left - time.delta_secs(),
        Some((last_slot, last)) if last_slot == slot && last.plain_material() == held.plain_material() => {
            SHOWING_TIME
        }
        _ => 0.0,
    };
    if strip.time_left <= 0.0 || !mode.is_in_world() || held.shapes().is_empty() {
        return Ok(());
    }

    let area = egui::Area::new("shape strip".into()).interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, [0.0, -hotbar::HEIGHT]).show(contexts.ctx_mut()?, |ui| {
        theme::frame(SHEER_PANEL).inner_margin(5).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = hotbar::SPACING;
            ui.horizontal(|ui| {
                ui.set_min_height(TILE);
                ui.colored_label(FAINT, labels.of(Control::PreviousShape));
                for choice in held.shape_choices() {
                    icons.tile(ui, Item::Block(choice), TILE, choice == held.in_hand(), Sense::hover());
                }
                ui.colored_label(FAINT, labels.of(Control::NextShape));
            });
        });
    });
    Ok(())
}
