//! The part of the palette that acts on toys.

use bevy_egui::egui;

use super::squish;
use super::theme;
use crate::client::input::{Labels, slow_toggle};
use crate::client::settings::Control;
use crate::game::{Command, Form, Game, Item};
use crate::toys::Prop;

/// Shows the buttons that act on toys, and gives the command of any that was clicked.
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
        ("Slow toys", is_slow, slow_toggle(game), tip(Control::Slow, "does this too")),
        ("Pause toys", clock.paused, Command::Pause(!clock.paused), tip(Control::Pause, "does this too")),
        ("Step", false, Command::Step(1), tip(Control::Step, "also moves paused toys on by an instant")),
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

/// Shows the scale of a prop, and gives the changed prop if the player slides it.
pub fn size_slider(ui: &mut egui::Ui, prop: Prop) -> Option<Prop> {
    let (setting, mut scale) =
        (Prop::settings().iter().find(|setting| setting.name == "scale")?, prop.scale());
    theme::compact(ui);
    ui.spacing_mut().slider_width = 380.0;
    let slider = egui::Slider::new(&mut scale, setting.range.clone())
        .logarithmic(true)
        .max_decimals(3)
        .text("metres for each block");
    ui.add(slider).changed().then(|| prop.with(setting.name, scale).ok())?
}

/// Shows the squish of a prop, and gives the changed prop if the player chooses another.
pub fn squish_row(ui: &mut egui::Ui, prop: Prop) -> Option<Prop> {
    let mut value = prop.squish();
    theme::compact(ui);
    squish::slider(ui, 240.0, &mut value);
    ui.add_space(8.0);
    squish::presets(ui, &mut value);
    (value != prop.squish()).then(|| prop.squished(value).ok())?
}
