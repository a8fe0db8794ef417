//! The panel of presets and sliders for a soft body. It changes the toy in hand or in view, or the next one that the
//! player tosses.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use super::theme::{self, ACCENT, FAINT, PANEL, WELL};
use crate::client::art::toys::ToyTexture;
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Driver, Switches};
use crate::client::settings::Control;
use crate::game::{Command, Game, Item, Slot};
use crate::toys::{Changes, Setting, Toy, ToyId};

const WIDTH: f32 = 330.0;
const SWATCH: f32 = 24.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::Tuning), open);
}

/// What the panel acts on.
#[derive(Clone, Copy, PartialEq)]
enum TuningSubject {
    Live(ToyId),
    /// The next toy of this kind. It is one of [`Toy::soft_bodies`].
    Next(Toy),
}

#[derive(Resource)]
pub struct ToyPanel {
    /// The soft body that was in hand or in view when the panel opened. It stays chosen if it rolls away.
    live: Option<ToyId>,
    subject: TuningSubject,
}

impl ToyPanel {
    fn new(game: &Game) -> Self {
        let live = game.toy_at_hand().filter(|toy| toy.toy().is_soft()).map(|toy| toy.id());
        let [jelly, plush] = Toy::soft_bodies();
        let in_hand = if game.hotbar().held().name() == plush.name() { plush } else { jelly };
        Self { live, subject: live.map_or(TuningSubject::Next(in_hand), TuningSubject::Live) }
    }
}

impl TuningSubject {
    fn toy(self, game: &Game) -> Option<Toy> {
        match self {
            Self::Live(id) => game.toys().find(|toy| toy.id() == id).map(|toy| toy.toy()),
            Self::Next(kind) => Some(stocked(game, kind).1),
        }
    }
}

/// Gives the next toy of a kind, and its slot. That is the toy in hand, or else the first of its kind in the hotbar.
fn stocked(game: &Game, kind: Toy) -> (Slot, Toy) {
    let hotbar = game.hotbar();
    let of_kind = |slot| match hotbar.item(slot) {
        Item::Toy(toy) if toy.kind() == kind.kind() => Some((slot, toy)),
        _ => None,
    };
    [hotbar.chosen()].into_iter().chain(Slot::all()).find_map(of_kind).unwrap_or((hotbar.chosen(), kind))
}

fn open(game: Res<CurrentGame>, mut commands: Commands) {
    commands.insert_resource(ToyPanel::new(&game));
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode, mut switches): (Driver, ModeSwitch, ResMut<Switches>),
    labels: Labels,
    mut panel: ResMut<ToyPanel>,
) -> Result {
    if panel.subject.toy(driver.game()).is_none() {
        *panel = ToyPanel::new(driver.game());
    }
    let context = contexts.ctx_mut()?;
    theme::panel(context, "toy panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.style_mut().override_text_style = Some(egui::TextStyle::Body);
        ui.horizontal(|ui| {
            if let Some(id) = panel.live {
                let is_held = driver.game().grip().is_some_and(|grip| grip.toy == id);
                let title = if is_held { "The one in hand" } else { "The one in view" };
                ui.selectable_value(&mut panel.subject, TuningSubject::Live(id), title);
            }
            for kind in Toy::soft_bodies() {
                ui.selectable_value(
                    &mut panel.subject,
                    TuningSubject::Next(kind),
                    format!("Next {}", kind.kind()),
                );
            }
        });
        ui.separator();
        let Some(toy) = panel.subject.toy(driver.game()) else { return };
        let changes = controls(ui, toy);
        match (panel.subject, toy.with(&changes)) {
            _ if changes.is_empty() => {}
            (TuningSubject::Live(id), _) => driver.order(Command::Tune(id, changes)),
            (TuningSubject::Next(kind), toy) => {
                let slot = stocked(driver.game(), kind).0;
                if let Ok(toy) = toy {
                    driver.order(Command::Stock(slot, Item::Toy(toy)));
                }
                driver.order(Command::Slot(slot));
            }
        }
        ui.separator();
        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
        ui.checkbox(&mut switches.xray, "X-ray: points, springs and contacts");
        let hint = if panel.live.is_some() {
            format!("{} closes.", labels.back())
        } else {
            format!("To change a toy live, look at it and press {}.", labels.of(Control::Tune))
        };
        ui.colored_label(FAINT, hint);
    });
    if theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

/// Shows a toy's settings, and gives what the player has changed.
fn controls(ui: &mut egui::Ui, toy: Toy) -> Changes {
    let mut changes = Changes::new();
    ui.horizontal_wrapped(|ui| {
        for (name, preset) in toy.presets() {
            let button = egui::Button::new(theme::capitalised(&name.replace('-', " ")));
            if ui.add(button.selected(toy.preset() == Some(name))).clicked() {
                changes = preset;
            }
        }
    });
    ui.add_space(6.0);
    ui.spacing_mut().slider_width = 180.0;
    egui::Grid::new("settings").spacing([12.0, 8.0]).show(ui, |ui| {
        for (setting, old) in toy.settings() {
            let mut value = old;
            let meaning = theme::capitalised(setting.meaning);
            ui.label(theme::capitalised(setting.name)).on_hover_text(&meaning);
            if setting.choices.is_empty() {
                let slider = egui::Slider::new(&mut value, setting.range.clone()).trailing_fill(true);
                let slider = if setting.whole { slider.integer() } else { slider.fixed_decimals(2) };
                ui.add(slider.clamping(egui::SliderClamping::Edits)).on_hover_text(&meaning);
            } else {
                ui.horizontal(|ui| swatches(ui, toy, setting, &mut value));
            }
            changes.extend((value != old).then_some((setting.name, value)));
            ui.end_row();
        }
    });
    changes
}

fn swatches(ui: &mut egui::Ui, toy: Toy, setting: &Setting, value: &mut f32) {
    for (index, name) in setting.choices.iter().enumerate() {
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(SWATCH), Sense::CLICK);
        let fill = index.checked_sub(1).map_or(WELL, |colour| {
            let tint = ToyTexture::of(toy).tint(colour);
            Color32::from(egui::Rgba::from_rgb(tint.x, tint.y, tint.z))
        });
        let ring = if *value == index as f32 { Stroke::new(2.5, ACCENT) } else { Stroke::NONE };
        ui.painter().circle(rect.center(), SWATCH / 2.0 - 1.0, fill, ring);
        if index == 0 {
            theme::caption(ui.painter(), rect.center(), Align2::CENTER_CENTER, "?", 15.0, FAINT);
        }
        if response.on_hover_text(theme::capitalised(name)).clicked() {
            *value = index as f32;
        }
    }
}
