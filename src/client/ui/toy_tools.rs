//! The part of the palette that acts on toys, and that sets up a dispenser.

use bevy_egui::egui::{self, Sense};

use super::hotbar::{Icons, title};
use super::theme::FAINT;
use crate::client::input::{Labels, SLOW_MOTION};
use crate::client::settings::Control;
use crate::game::{Command, Form, Game, Item};
use crate::toys::Toy;
use crate::world::Block;

/// Gives the command of any button that was clicked.
pub fn buttons(ui: &mut egui::Ui, game: &Game, labels: &Labels) -> Option<Command> {
    let tip = |control: Control, text: &str| format!("{} {text}", labels.of(control));
    let (clock, is_slow) = (game.toy_clock(), game.toy_clock().slowdown > 1);
    let rain = if let Item::Toy(toy) = game.hotbar().held() { Some(toy) } else { None };
    let form = if game.form() == Form::Ball { "Stand up" } else { "Be the ball" };
    let buttons = [
        (form, false, Command::Become(game.form().other()), tip(Control::Become, "does this too")),
        (
            "Shower",
            false,
            Command::Shower(rain),
            "A hundred of the toy in hand, or else of small fruits".to_owned(),
        ),
        ("Unpin all", false, Command::UnpinAll, tip(Control::Pin, "pins a toy")),
        ("Clear toys", false, Command::Clear, tip(Control::Undo, "brings them back")),
        (
            "Slow toys",
            is_slow,
            Command::Slow(if is_slow { 1 } else { SLOW_MOTION }),
            tip(Control::Slow, "does this too"),
        ),
        ("Pause toys", clock.paused, Command::Pause(!clock.paused), tip(Control::Pause, "does this too")),
        ("Step", false, Command::Step(1), tip(Control::Step, "also plays one tick of the toys")),
    ];
    let mut chosen = None;
    for (name, is_on, command, tip) in buttons {
        if ui
            .add(egui::Button::new(name).selected(is_on).min_size(egui::vec2(102.0, 28.0)))
            .on_hover_text(tip)
            .clicked()
        {
            chosen = Some(command);
        }
    }
    chosen
}

/// Gives the dispenser with any other toy or rate that was chosen.
pub fn set_up(ui: &mut egui::Ui, icons: &Icons, dispenser: Block) -> Option<Block> {
    let mut changed = None;
    ui.colored_label(FAINT, "This dispenser drops");
    ui.horizontal(|ui| {
        for item in Toy::all().map(Item::Toy) {
            if icons
                .tile(ui, item, 40.0, dispenser.choice("toy") == Some(item.name()), Sense::CLICK)
                .on_hover_text(title(item))
                .clicked()
            {
                changed = dispenser.with("toy", item.name());
            }
        }
    });
    ui.colored_label(FAINT, "Seconds between drops");
    let (property, chosen) = dispenser.choices().find(|(property, _)| property.name == "every")?;
    let mut periods = property.choices.to_vec();
    periods.sort_by_key(|period| period.parse::<f32>().map(f32::to_bits).ok());
    ui.horizontal(|ui| {
        for period in periods {
            if ui
                .add(egui::Button::new(period).selected(period == chosen).min_size(egui::vec2(40.0, 24.0)))
                .clicked()
            {
                changed = dispenser.with("every", period);
            }
        }
    });
    changed
}
