//! The row of nine slots, and the names of items.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::icons::Icons;
use super::theme::{self, FAINT, SHEER_PANEL, TEXT};
use crate::client::common::Mode;
use crate::client::running::Driver;
use crate::game::{BoxKind, Command, Item, Slot};
use crate::toys::Toy;
use crate::world::{Block, BlockShape, NAMED_COLOURS};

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

/// An item's name, as a player reads it.
pub fn title(item: Item) -> String {
    match item {
        Item::FruitBox(BoxKind::Flat) => "Fruit box".to_owned(),
        Item::FruitBox(BoxKind::Deep) => "3D fruit box".to_owned(),
        Item::Toy(toy @ (Toy::Jelly(_) | Toy::Plush(_))) => match toy.preset() {
            Some(preset) => theme::capitalised(&preset.replace('-', " ")),
            None => format!("Custom {}", toy.kind()),
        },
        Item::Toy(Toy::Prop(prop)) => {
            let name = if prop.ready().is_none() { "copied blocks" } else { prop.name() };
            theme::capitalised(&format!(
                "{}{}",
                if prop.is_softened() { "soft " } else { "" },
                name.replace('-', " ")
            ))
        }
        Item::Joint(tool) => theme::capitalised(super::joints::name(tool)),
        Item::Block(block) => theme::capitalised(&block_title(block).replace('-', " ")),
        _ => theme::capitalised(&item.name().replace('-', " ")),
    }
}

/// A block's colour, material and shape in words, such as "red wool carpet" or "paint low slope #f80".
fn block_title(block: Block) -> String {
    let tint = block.tint().filter(|_| block.plain_material() != block.kind());
    let colour = NAMED_COLOURS.into_iter().find(|&(_, colour)| Some(colour) == tint).map(|(name, _)| name);
    let digits = tint.filter(|_| colour.is_none()).map(|tint| tint.map(|channel| channel / 17));
    let code = digits.map(|[red, green, blue]| format!("#{red:x}{green:x}{blue:x}"));
    let part = block.choice("part").filter(|&part| part != "whole");
    let shape = (block.shape() != BlockShape::Cube).then(|| block.shape().name());
    let is_sloped_belt = block.kind() == Block::CONVEYOR && block.shape() == BlockShape::Slope;
    let way = is_sloped_belt.then(|| if block.is_reversed() { "uphill" } else { "downhill" });
    let channel = block.channel().map(|channel| format!("({} channel)", channel.name()));
    [way, colour, Some(block.name()), part, shape, code.as_deref(), channel.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<&str>>()
        .join(" ")
}
