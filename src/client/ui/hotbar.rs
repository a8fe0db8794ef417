//! The row of nine slots, and the tile that shows an item there and in the palette.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use super::theme::{self, ACCENT, FAINT, SHEER_PANEL, TEXT, WELL};
use crate::client::art::icons::{colour, icon};
use crate::client::art::toys::COLOURS;
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::game::{BoxKind, Command, Item, Slot};
use crate::toys::Toy;
use crate::world::Block;

/// The side of a tile, and the space between two, in points.
pub const TILE: f32 = 50.0;
pub const SPACING: f32 = 4.0;
/// From the bottom of the window to above the held item's name, in points.
pub const HEIGHT: f32 = 108.0;

/// A picture of each item, by its name and colour.
#[derive(Resource, Default)]
pub struct Icons(HashMap<(&'static str, usize), egui::TextureHandle>);

impl Icons {
    pub fn paint(&self, painter: &egui::Painter, item: Item, rect: egui::Rect) {
        if let Some(texture) = self.0.get(&(item.name(), colour(item))) {
            painter.image(
                texture.id(),
                rect,
                egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
                match item {
                    Item::Block(block) if block.kind() == Block::PAINT => theme::colour_of(block),
                    _ => Color32::WHITE,
                },
            );
        }
    }

    pub fn tile(
        &self,
        ui: &mut egui::Ui,
        item: Item,
        side: f32,
        chosen: bool,
        sense: Sense,
    ) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), sense);
        let stroke = match (chosen, response.contains_pointer() && sense.senses_click()) {
            (true, _) => Stroke::new(2.5, ACCENT),
            (false, true) => Stroke::new(1.5, TEXT),
            (false, false) => Stroke::NONE,
        };
        ui.painter().rect(rect, 7, WELL, stroke, egui::StrokeKind::Middle);
        self.paint(ui.painter(), item, rect.shrink(4.0));
        response
    }
}

pub fn load_icons(mut contexts: EguiContexts, mut icons: ResMut<Icons>) -> Result {
    let context = contexts.ctx_mut()?;
    let dyed = Toy::soft_bodies()
        .into_iter()
        .flat_map(|toy| (1..=COLOURS).flat_map(move |colour| toy.with(&[("colour", colour as f32)])));
    for item in Item::all().chain(dyed.map(Item::Toy)) {
        icons.0.entry((item.name(), colour(item))).or_insert_with(|| {
            let picture = icon(item);
            let image = egui::ColorImage::from_rgba_unmultiplied([picture.size; 2], &picture.bytes());
            context.load_texture(item.name(), image, egui::TextureOptions::LINEAR)
        });
    }
    Ok(())
}

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    icons: Res<Icons>,
    mode: Res<Mode>,
) -> Result {
    let hotbar = session.game.hotbar().clone();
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
                            session.order(Command::Stock(slot, *item));
                        } else if tile.clicked() {
                            session.order(Command::Slot(slot));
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
        _ => theme::capitalised(&item.name().replace('-', " ")),
    }
}
