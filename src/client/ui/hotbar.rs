//! The row of nine slots.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::icons::Icons;
use super::theme::{self, FAINT, SHEER_PANEL, TEXT};
use super::titles::title;
use crate::client::common::Mode;
use crate::client::running::Driver;
use crate::game::{Command, Item, Slot};

/// The side of a tile, in points.
pub const TILE: f32 = 50.0;
/// The space between two tiles, in points.
pub const SPACING: f32 = 4.0;
/// The height of the hotbar with the held item's name above it, in points.
pub const HEIGHT: f32 = 108.0;

pub fn show(
    mut contexts: EguiContexts,
    mut driver: Driver,
    icons: Res<Icons>,
    mode: Res<State<Mode>>,
) -> Result {
    let hotbar = driver.game().hotbar().clone();
    let sense = if *mode == Mode::Palette { Sense::CLICK } else { Sense::hover() };
    egui::Area::new("hotbar".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -theme::GAP]).show(
        contexts.ctx_mut()?,
        |ui| {
            let bar = egui::Frame::new().fill(SHEER_PANEL).corner_radius(10).inner_margin(5).show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = SPACING;
                ui.horizontal(|ui| {
                    for slot in Slot::all() {
                        let tile = icons.tile(ui, hotbar.item(slot), TILE, slot == hotbar.chosen(), sense);
                        let corner = tile.rect.left_top() + egui::vec2(4.0, 2.0);
                        theme::caption(
                            ui.painter(),
                            corner,
                            Align2::LEFT_TOP,
                            &slot.number().to_string(),
                            11.0,
                            FAINT,
                        );
                        if let Some(item) = tile.dnd_release_payload::<Item>() {
                            driver.order(Command::Stock(slot, *item));
                        } else if tile.clicked() {
                            driver.order(Command::Slot(slot));
                        }
                    }
                });
            });
            let above = bar.response.rect.center_top() - egui::vec2(0.0, 6.0);
            theme::caption(
                &ui.ctx().layer_painter(ui.layer_id()),
                above,
                Align2::CENTER_BOTTOM,
                &title(hotbar.held()),
                18.0,
                TEXT,
            );
        },
    );
    Ok(())
}
