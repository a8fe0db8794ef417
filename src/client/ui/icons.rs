//! The textures of the items' icons, and the tile that shows one.
//!
//! There are millions of blocks, counting colours and shapes, so an icon is drawn when it is first shown.

use std::collections::HashMap;
use std::sync::Mutex;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use super::theme::{self, ACCENT, FAINT, TEXT, WELL};
use crate::client::art::icons::{colour, icon};
use crate::game::Item;
use crate::physics::JointKind;
use crate::task::locked;
use crate::world::{Block, BlockShape};

/// A frame draws at most this many icons, which is enough for a hotbar or for a row of shapes.
const DRAWN_IN_A_FRAME: usize = 13;
/// Beyond this many icons, those that are not on show are dropped.
const MOST_KEPT: usize = 1024;

/// The backing of a switch, and of a shape whose red, green and blue are all below `DARK`. On the usual one, its
/// outline would be lost.
const PALE_WELL: Color32 = Color32::from_rgb(132, 140, 160);
const DARK: u8 = 0x70;

/// The lock lets the panels share it, though showing an icon may draw it.
#[derive(Resource, Default)]
pub struct Icons(Mutex<IconCache>);

#[derive(Default)]
struct IconCache {
    /// Each texture, with the number of the last frame that showed it.
    textures: HashMap<IconKey, (egui::TextureHandle, u64)>,
    frame: u64,
    drawn_in_frame: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum IconKey {
    Block(Block),
    /// Any other item goes by its name and the number of its colour.
    Named(&'static str, usize),
}

impl IconKey {
    fn of(item: Item) -> Self {
        if let Item::Block(block) = item {
            Self::Block(block)
        } else {
            Self::Named(item.name(), colour(item))
        }
    }
}

impl IconCache {
    /// An item's texture, unless it has to wait for a later frame.
    fn texture(&mut self, context: &egui::Context, item: Item) -> Option<egui::TextureId> {
        let (frame, key) = (context.cumulative_frame_nr(), IconKey::of(item));
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.drawn_in_frame = 0;
            if self.textures.len() > MOST_KEPT {
                self.textures.retain(|_, (_, shown)| *shown + 1 >= frame);
            }
        }
        if !self.textures.contains_key(&key) && self.drawn_in_frame < DRAWN_IN_A_FRAME {
            self.drawn_in_frame += 1;
            self.draw(context, item);
        }
        let (texture, shown) = self.textures.get_mut(&key)?;
        *shown = frame;
        Some(texture.id())
    }

    fn draw(&mut self, context: &egui::Context, item: Item) {
        let picture = icon(item);
        let image = egui::ColorImage::from_rgba_unmultiplied([picture.size; 2], &picture.bytes());
        let texture = context.load_texture(item.name(), image, egui::TextureOptions::LINEAR);
        self.textures.insert(IconKey::of(item), (texture, self.frame));
    }
}

/// Draws the palette's own icons in advance, so that it opens whole.
pub fn load(mut contexts: EguiContexts, icons: Res<Icons>) -> Result {
    let context = contexts.ctx_mut()?;
    Item::all().for_each(|item| locked(&icons.0).draw(context, item));
    Ok(())
}

impl Icons {
    pub fn paint(&self, painter: &egui::Painter, item: Item, rect: egui::Rect) {
        if item == Item::Block(Block::AIR) {
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "air",
                egui::FontId::proportional(14.0),
                FAINT,
            );
        } else if let Some(texture) = locked(&self.0).texture(painter.ctx(), item) {
            let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture, rect, whole, Color32::WHITE);
        } else if let Item::Block(block) = item {
            painter.rect_filled(rect.shrink(rect.width() / 4.0), 3, theme::colour_of(block));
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
        if ui.is_rect_visible(rect) {
            ui.painter().rect(rect, 7, backing(item), stroke, egui::StrokeKind::Inside);
            self.paint(ui.painter(), item, rect.shrink(0.08 * side));
        }
        response
    }
}

fn backing(item: Item) -> Color32 {
    let is_dark_shape = |block: Block| {
        block.is_switch()
            || (block.shape() != BlockShape::Cube && block.colour().iter().all(|&channel| channel < DARK))
    };
    match item {
        Item::Block(block) if is_dark_shape(block) => PALE_WELL,
        Item::Joint(tool) if matches!(tool.kind(), JointKind::Wheel | JointKind::Seat) => PALE_WELL,
        _ => WELL,
    }
}
