//! Every block and toy, to fill the hotbar from.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::hotbar::{Icons, SPACING, TILE, title};
use super::theme::{self, FAINT, PANEL};
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::game::{Command, Item};

const COLUMNS: usize = 9;

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    icons: Res<Icons>,
    mut mode: ResMut<Mode>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (held, chosen) = (session.game.hotbar().held(), session.game.hotbar().chosen());
    let (blocks, toys): (Vec<Item>, Vec<Item>) = Item::all().partition(|item| matches!(item, Item::Block(_)));
    theme::panel(context, "palette", Align2::CENTER_CENTER, PANEL, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACING);
        for (heading, items) in [("Blocks", blocks), ("Toys and machines", toys)] {
            ui.heading(heading);
            for row in items.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for &item in row {
                        let tile = icons
                            .tile(ui, item, item == held, Sense::CLICK | Sense::DRAG)
                            .on_hover_text(title(item));
                        tile.dnd_set_drag_payload(item);
                        if tile.clicked() {
                            session.order(Command::Stock(chosen, item));
                        }
                    }
                });
            }
            ui.add_space(6.0);
        }
        ui.colored_label(
            FAINT,
            format!("Click to put it in slot {}, or drag it to any slot. E closes.", chosen.number()),
        );
    });

    if let (Some(item), Some(pointer)) =
        (egui::DragAndDrop::payload::<Item>(context), context.pointer_latest_pos())
    {
        let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "dragged".into()));
        icons.paint(&painter, *item, egui::Rect::from_center_size(pointer, egui::Vec2::splat(TILE)));
    }
    if theme::clicked_outside(context) {
        *mode = Mode::Playing;
    }
    Ok(())
}
