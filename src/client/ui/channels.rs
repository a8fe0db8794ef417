//! Chooses a block's channel, and shows which channels are on.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke, Vec2};

use super::block_options::setting_lists;
use super::theme::{self, ACCENT, FAINT, SHEER_PANEL};
use crate::client::running::CurrentGame;
use crate::world::{Block, Channel};

const SWATCH: f32 = 28.0;
const LIST_SIZE: Vec2 = Vec2::new(134.0, 28.0);
const PIP: f32 = 14.0;

fn colour_of(channel: Channel) -> Color32 {
    let [_, red, green, blue] = channel.colour().to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Shows a swatch for each channel that a block can have, and gives the changed block if the player chooses one.
pub fn row(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let mut picked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for channel in Channel::ALL.map(Some).into_iter().chain([None]) {
            let Some(choice) = block.with("channel", channel.map_or("none", Channel::name)) else { continue };
            if swatch(ui, channel, channel == block.channel()).clicked() {
                picked = Some(choice);
            }
        }
        ui.add_space(4.0);
        ui.colored_label(FAINT, theme::capitalised(block.channel().map_or("none", Channel::name)));
    });
    picked
}

/// Does what [`row`] does where there is no room for a row: it shows a list in the top right corner, and takes no space.
pub fn corner_list(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let free = ui.available_rect_before_wrap();
    let corner = egui::Rect::from_min_size(free.right_top() - Vec2::X * LIST_SIZE.x, LIST_SIZE);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(corner));
    theme::compact(ui);
    setting_lists(ui, block, |property| property.name == "channel")
}

/// A disc of a channel's colour, or one that is struck through for none.
pub fn swatch(ui: &mut egui::Ui, channel: Option<Channel>, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH), Sense::CLICK);
    let (painter, middle, rim) = (ui.painter(), rect.center(), Stroke::new(1.0, FAINT));
    painter.circle(middle, SWATCH / 2.0 - 4.0, channel.map_or(Color32::TRANSPARENT, colour_of), rim);
    if channel.is_none() {
        painter.line_segment([middle + Vec2::new(-7.0, 7.0), middle + Vec2::new(7.0, -7.0)], rim);
    }
    if is_chosen {
        painter.circle_stroke(middle, SWATCH / 2.0 - 1.0, Stroke::new(2.0, ACCENT));
    }
    response.on_hover_text(theme::capitalised(channel.map_or("no channel", Channel::name)))
}

/// Says what a block has to do with its channel, whether or not it has one yet.
pub fn heading(block: Block) -> &'static str {
    match block.kind() {
        Block::LEVER => "The channel that it turns on while it is thrown",
        Block::BUTTON => "The channel that it turns on for a second",
        Block::PLATE => "The channel that it turns on while it is pressed",
        _ if block.shape().opens() => "Open only while this channel is on",
        _ => "Works only while this channel is on",
    }
}

/// Lists the channels that are on, in the bottom right corner.
pub fn show_those_on(mut contexts: EguiContexts, game: Res<CurrentGame>) -> Result {
    if game.channels().is_empty() {
        return Ok(());
    }
    let area = egui::Area::new(egui::Id::new("channels")).interactable(false);
    area.anchor(Align2::RIGHT_BOTTOM, Vec2::splat(-theme::GAP)).show(contexts.ctx_mut()?, |ui| {
        theme::frame(SHEER_PANEL).inner_margin(8).show(ui, |ui| {
            for channel in game.channels().iter() {
                ui.horizontal(|ui| {
                    let (pip, _) = ui.allocate_exact_size(Vec2::splat(PIP), Sense::hover());
                    ui.painter().circle(pip.center(), PIP / 2.0, colour_of(channel), Stroke::new(1.0, FAINT));
                    ui.add(egui::Label::new(format!("{} on", theme::capitalised(channel.name()))).extend());
                });
            }
        })
    });
    Ok(())
}
