//! The rows that change a block's colour and its settings. Each gives the changed block once the player
//! chooses something.

use bevy::color::{ColorToPacked, Hsla, Srgba};
use bevy_egui::egui::{self, Color32, Rect, Sense, Stroke, StrokeKind, Vec2, vec2};

use super::icons::Icons;
use super::theme::{self, ACCENT, FAINT, PANEL};
use super::titles::title;
use crate::game::Item;
use crate::toys::Toy;
use crate::world::{Block, NAMED_COLOURS, Property};

/// The height of the row of colours.
const COLOURS_HEIGHT: f32 = 60.0;
/// The chart has a column of greys and thirty of hues, each in five shades.
const CHART: [u8; 2] = [31, 5];

/// Shows a dispenser's toy and rate, and gives the changed dispenser if the player chooses another.
pub fn dispenser_rows(ui: &mut egui::Ui, icons: &Icons, dispenser: Block) -> Option<Block> {
    let mut changed = None;
    ui.colored_label(FAINT, "This dispenser drops");
    ui.horizontal_wrapped(|ui| {
        for item in Toy::all().map(Item::Toy) {
            if icons
                .tile(ui, item, 30.0, dispenser.choice("toy") == Some(item.name()), Sense::CLICK)
                .on_hover_text(title(item))
                .clicked()
            {
                changed = dispenser.with("toy", item.name());
            }
        }
    });
    let period = choice_row(ui, "Seconds between drops", dispenser, "every");
    period.and_then(|period| dispenser.with("every", period)).or(changed)
}

/// Shows a button for each choice of a property, and gives the one that was clicked. Numbers are in rising order, and
/// negative ones are left out.
pub fn choice_row(ui: &mut egui::Ui, heading: &str, block: Block, name: &str) -> Option<&'static str> {
    let (property, chosen) = block.choices().find(|(property, _)| property.name == name)?;
    let mut choices: Vec<&str> = in_order(property);
    choices.retain(|choice| !choice.starts_with('-'));

    ui.colored_label(FAINT, heading);
    let button = |choice: &str| {
        egui::Button::new(theme::capitalised(choice))
            .selected(choice == chosen)
            .min_size(egui::vec2(40.0, 24.0))
    };
    ui.horizontal_wrapped(|ui| choices.into_iter().filter(|choice| ui.add(button(choice)).clicked()).last())
        .inner
}

/// Shows the named colours, a chart of hues and shades, and a slider for each channel to reach the colours between.
pub fn colour_row(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let named = swatches(ui, block);
    ui.add_space(4.0);
    let charted = chart(ui, block);
    ui.add_space(4.0);
    named.or(charted).or(sliders(ui, block))
}

fn swatches(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let dyed = NAMED_COLOURS.into_iter().filter_map(|(name, colour)| Some((name, block.tinted(colour)?)));
    let swatches: Vec<(&str, Block)> =
        block.made_of(block.kind()).map(|plain| ("plain", plain)).into_iter().chain(dyed).collect();
    let mut picked = None;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for row in swatches.chunks(swatches.len().div_ceil(2)) {
            ui.horizontal(|ui| {
                for &(name, swatch) in row {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(20.0, COLOURS_HEIGHT / 2.0 - 1.0), Sense::CLICK);
                    let edge = if swatch == block {
                        Stroke::new(2.0, ACCENT)
                    } else {
                        Stroke::new(1.0, Color32::from_white_alpha(30))
                    };
                    ui.painter().rect(rect, 4, theme::colour_of(swatch), edge, StrokeKind::Inside);
                    if response.on_hover_text(theme::capitalised(&name.replace('-', " "))).clicked() {
                        picked = Some(swatch);
                    }
                }
            });
        }
    });
    picked
}

fn chart(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let (cells, cell) =
        (vec2(CHART[0].into(), CHART[1].into()), vec2(9.0, COLOURS_HEIGHT / f32::from(CHART[1])));
    let (rect, response) = ui.allocate_exact_size(cells * cell, Sense::CLICK | Sense::DRAG);
    let mut picked = None;
    for (x, y) in (0..CHART[0]).flat_map(|x| (0..CHART[1]).map(move |y| (x, y))) {
        let down = f32::from(y) / (cells.y - 1.0);
        let colour = match x.checked_sub(1) {
            None => Hsla::hsl(0.0, 0.0, 1.0 - down),
            Some(hue) => Hsla::hsl(360.0 * f32::from(hue) / (cells.x - 1.0), 0.85, 0.84 - 0.66 * down),
        };
        let tinted = block.tinted(Srgba::from(colour).to_u8_array_no_alpha())?;
        let place = Rect::from_min_size(rect.min + vec2(x.into(), y.into()) * cell, cell);
        let ring = if tinted == block { Stroke::new(2.0, PANEL) } else { Stroke::NONE };
        ui.painter().rect(place, 0, theme::colour_of(tinted), ring, StrokeKind::Inside);
        picked = picked.or(response.interact_pointer_pos().filter(|&at| place.contains(at)).map(|_| tinted));
    }
    picked
}

fn sliders(ui: &mut egui::Ui, block: Block) -> Option<Block> {
    let mut digits = block.colour().map(|channel| channel / 17);
    let mut is_slid = false;
    ui.vertical(|ui| {
        (ui.spacing_mut().slider_width, ui.spacing_mut().item_spacing.y) = (90.0, 1.0);
        ui.spacing_mut().interact_size.x = 28.0;
        for (digit, name) in digits.iter_mut().zip(["red", "green", "blue"]) {
            is_slid |=
                ui.add(egui::Slider::new(digit, 0..=15).text(egui::RichText::new(name).small())).changed();
        }
    });
    block.tinted(digits.map(|digit| digit * 17)).filter(|_| is_slid)
}

/// Shows a list to choose from for each of the block's settings that `is_shown`.
pub fn setting_lists(ui: &mut egui::Ui, block: Block, is_shown: impl Fn(&Property) -> bool) -> Option<Block> {
    let mut changed = None;
    for (property, chosen) in block.choices().filter(|(property, _)| is_shown(property)) {
        let mut text = egui::text::LayoutJob::default();
        for (words, colour) in [(lead_in(property), FAINT), (&choice_title(property, chosen), theme::TEXT)] {
            text.append(words, 0.0, egui::TextFormat::simple(egui::FontId::proportional(14.0), colour));
        }
        let list = egui::ComboBox::from_id_salt(property.name).width(0.0).height(300.0).selected_text(text);
        list.show_ui(ui, |ui| {
            theme::compact(ui);
            for choice in in_order(property) {
                if ui.selectable_label(choice == chosen, choice_title(property, choice)).clicked() {
                    changed = block.with(property.name, choice);
                }
            }
        });
    }
    changed
}

/// The word that a player reads before a property's choice, with its space. Some choices need none, and so a door's
/// four lists fit on one line.
pub fn lead_in(property: &Property) -> &'static str {
    match property.name {
        "facing" => "facing ",
        "hinge" => "hinge ",
        "lean" => "leaning ",
        "toy" => "drops ",
        "every" => "every ",
        "speed" => "speed ",
        "strength" => "strength ",
        "channel" => "channel ",
        _ => "",
    }
}

/// A property's choice in a player's words, where those differ from the words of commands.
pub fn choice_title(property: &Property, choice: &str) -> String {
    match (property.name, choice) {
        ("axis", "y") => "upright".to_owned(),
        ("axis", "x") => "lying east to west".to_owned(),
        ("axis", _) => "lying north to south".to_owned(),
        ("part", "whole") => "steep".to_owned(),
        ("part", _) => format!("gentle, {choice}"),
        ("size", "whole") => "large".to_owned(),
        ("every", _) => format!("{choice} s"),
        ("speed", _) if let Some(pace) = choice.strip_prefix('-') => format!("{pace} m/s back"),
        ("speed", _) => format!("{choice} m/s"),
        _ => choice.to_owned(),
    }
}

/// A property's choices, with numbers sorted by their values. The property itself lists its default first.
fn in_order(property: &Property) -> Vec<&'static str> {
    let mut choices = property.choices.to_vec();
    let value = |choice: &str| choice.parse::<f32>().unwrap_or_default();
    choices.sort_by(|a, b| value(a).total_cmp(&value(b)));
    choices
}
