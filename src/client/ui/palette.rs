//! Every block and toy, to fill the hotbar from.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::hotbar::{Icons, SPACING, TILE, title};
use super::theme::{self, FAINT, PANEL};
use super::toy_tools;
use crate::client::input::Labels;
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::game::{Command, Item};
use crate::world::Block;

const COLUMNS: usize = 17;
const SMALL_TILE: f32 = 40.0;
const WIDTH: f32 = COLUMNS as f32 * (SMALL_TILE + SPACING) - SPACING;

pub struct Palette {
    search: String,
    paint: Block,
}

impl Default for Palette {
    fn default() -> Self {
        Self { search: String::new(), paint: Block::paint([238, 68, 68]) }
    }
}

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    (icons, labels): (Res<Icons>, Labels),
    mut mode: ResMut<Mode>,
    mut palette: Local<Palette>,
) -> Result {
    let (context, Palette { search, paint }) = (contexts.ctx_mut()?, &mut *palette);
    let (held, chosen) = (session.game.hotbar().held(), session.game.hotbar().chosen());
    if mode.is_changed() {
        search.clear();
    }
    if let Item::Block(block) = held
        && block.kind() == Block::PAINT
    {
        *paint = block;
    }
    let wanted = search.trim().to_lowercase().replace('-', " ");
    let items =
        Item::all().map(|item| if item == Item::Block(Block::PAINT) { Item::Block(*paint) } else { item });
    let (blocks, toys): (Vec<Item>, Vec<Item>) = items
        .filter(|&item| title(item).to_lowercase().contains(&wanted))
        .partition(|item| matches!(item, Item::Block(_)));
    theme::panel(context, "palette", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACING);
        ui.add(
            egui::TextEdit::singleline(search)
                .hint_text("Click here to search")
                .desired_width(f32::INFINITY)
                .margin(6),
        );
        if blocks.is_empty() && toys.is_empty() {
            ui.label("Nothing has that in its name.");
        }
        for (heading, items) in [("Blocks", blocks), ("Toys, machines and the hand", toys)] {
            if !items.is_empty() {
                ui.colored_label(FAINT, heading);
            }
            for row in items.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for &item in row {
                        let tile = icons
                            .tile(ui, item, SMALL_TILE, item == held, Sense::CLICK | Sense::DRAG)
                            .on_hover_text(
                                purpose(item)
                                    .map_or(title(item), |purpose| format!("{}: {purpose}", title(item))),
                            );
                        tile.dnd_set_drag_payload(item);
                        if tile.clicked() {
                            session.order(Command::Stock(chosen, item));
                        }
                    }
                });
            }
        }
        if let Some(command) = ui.horizontal(|ui| toy_tools::buttons(ui, &session.game, &labels)).inner {
            let closes = matches!(command, Command::Become(_) | Command::Shower(_));
            if session.attempt(command) && closes {
                *mode = Mode::Playing;
            }
        }
        let picked = match held {
            Item::Block(block) if block.kind() == Block::DISPENSER => toy_tools::set_up(ui, &icons, block),
            _ => {
                ui.colored_label(FAINT, theme::capitalised(&paint.to_string().replace("colour=", "")));
                ui.horizontal(|ui| pick_paint(ui, *paint)).inner.inspect(|&picked| *paint = picked)
            }
        };
        if let Some(block) = picked {
            session.order(Command::Stock(chosen, Item::Block(block)));
        }
        ui.add_space(4.0);
        ui.colored_label(
            FAINT,
            format!(
                "Click to put it in slot {}, or drag it to any slot. {} closes.",
                chosen.number(),
                labels.back()
            ),
        );
    });

    if let (Some(item), Some(pointer)) =
        (egui::DragAndDrop::payload::<Item>(context), context.pointer_latest_pos())
    {
        let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "dragged".into()));
        icons.paint(&painter, *item, egui::Rect::from_center_size(pointer, egui::Vec2::splat(TILE)));
    }
    if theme::pressed_outside(context) {
        *mode = Mode::Playing;
    }
    Ok(())
}

/// A chart of hues and shades, and a slider for each channel to reach the colours between.
fn pick_paint(ui: &mut egui::Ui, paint: Block) -> Option<Block> {
    const CHART: [u8; 2] = [31, 5];
    const CELL: f32 = 15.0;
    let (rect, response) = ui
        .allocate_exact_size(egui::vec2(CHART[0].into(), CHART[1].into()) * CELL, Sense::CLICK | Sense::DRAG);
    let mut picked = None;
    for (x, y) in (0..CHART[0]).flat_map(|x| (0..CHART[1]).map(move |y| (x, y))) {
        let down = f32::from(y) / f32::from(CHART[1] - 1);
        let colour = match x.checked_sub(1) {
            None => Hsla::hsl(0.0, 0.0, 1.0 - down),
            Some(hue) => {
                Hsla::hsl(360.0 * f32::from(hue) / f32::from(CHART[0] - 1), 0.85, 0.84 - 0.66 * down)
            }
        };
        let block = Block::paint(Srgba::from(colour).to_u8_array_no_alpha());
        let cell = egui::Rect::from_min_size(
            rect.min + egui::vec2(x.into(), y.into()) * CELL,
            egui::Vec2::splat(CELL),
        );
        let ring = if block == paint { egui::Stroke::new(2.0, PANEL) } else { egui::Stroke::NONE };
        ui.painter().rect(cell, 0, theme::colour_of(block), ring, egui::StrokeKind::Inside);
        picked = picked.or(response.interact_pointer_pos().filter(|&at| cell.contains(at)).map(|_| block));
    }
    let mut digits = paint.colour().map(|channel| channel / 17);
    ui.add_space(8.0);
    ui.vertical(|ui| {
        ui.spacing_mut().slider_width = 150.0;
        for (digit, name) in digits.iter_mut().zip(["red", "green", "blue"]) {
            ui.add(egui::Slider::new(digit, 0..=15).text(name));
        }
    });
    picked.or(Some(Block::paint(digits.map(|digit| digit * 17))).filter(|&slid| slid != paint))
}

/// Of an item that is more than it looks.
fn purpose(item: Item) -> Option<&'static str> {
    Some(match item {
        Item::Block(block) => match block.kind() {
            Block::RAMP => "toys roll down it",
            Block::ICE => "slippery",
            Block::BOUNCE_PAD => "throws you and toys up",
            Block::CONVEYOR => "carries you and toys along",
            Block::FAN => "blows away from what it is put on",
            Block::DISPENSER => "drops toys from its underside",
            Block::START_LINE => "leaving it starts a clock",
            Block::FINISH_LINE => "stops the clock",
            Block::LAMP | Block::EMBERS => "gives light",
            _ => return None,
        },
        Item::Toy(_) => return None,
        Item::FruitBox(_) => "a game of merging fruits",
        Item::Crane => "a game of fishing for plushes",
        Item::Hand => "grabs or deletes toys with a click",
    })
}
