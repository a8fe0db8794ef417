//! Presets and sliders for a soft body: the one in view, live, or the next that the player tosses.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use super::theme::{self, ACCENT, FAINT, PANEL, WELL};
use crate::client::art::toys::Coat;
use crate::client::input::Labels;
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::client::settings::Control;
use crate::game::{Command, Game, Item, Slot};
use crate::toys::{Changes, Setting, Toy, ToyId};

const WIDTH: f32 = 330.0;
const SWATCH: f32 = 24.0;

/// What the panel acts on.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    InView(ToyId),
    /// The next toy of this kind. It is one of [`Toy::soft_bodies`].
    Next(Toy),
}

/// It lasts while the panel is open.
pub struct Panel {
    /// The soft body that was in view when the panel opened. It stays chosen if it rolls away.
    in_view: Option<ToyId>,
    subject: Subject,
}

impl Panel {
    fn open(game: &Game) -> Self {
        let in_view = game.toy_in_view().filter(|toy| toy.spin().is_none()).map(|toy| toy.id());
        let [jelly, plush] = Toy::soft_bodies();
        let in_hand = if game.hotbar().held().name() == plush.name() { plush } else { jelly };
        Self { in_view, subject: in_view.map_or(Subject::Next(in_hand), Subject::InView) }
    }
}

impl Subject {
    fn toy(self, game: &Game) -> Option<Toy> {
        match self {
            Self::InView(id) => game.toys().find(|toy| toy.id() == id).map(|toy| toy.toy()),
            Self::Next(kind) => Some(stocked(game, kind).1),
        }
    }
}

/// The slot for the next toy of a kind, and that toy: the one in hand, or else the first in the hotbar.
fn stocked(game: &Game, kind: Toy) -> (Slot, Toy) {
    let hotbar = game.hotbar();
    let of_kind = |slot| match hotbar.item(slot) {
        Item::Toy(toy) if toy.kind() == kind.kind() => Some((slot, toy)),
        _ => None,
    };
    [hotbar.chosen()].into_iter().chain(Slot::all()).find_map(of_kind).unwrap_or((hotbar.chosen(), kind))
}

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut mode: ResMut<Mode>,
    labels: Labels,
    mut panel: Local<Option<Panel>>,
) -> Result {
    panel.take_if(|panel| *mode != Mode::Tuning || panel.subject.toy(&session.game).is_none());
    if *mode != Mode::Tuning {
        return Ok(());
    }
    let (context, panel) = (contexts.ctx_mut()?, panel.get_or_insert_with(|| Panel::open(&session.game)));
    theme::panel(context, "toy panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.style_mut().override_text_style = Some(egui::TextStyle::Body);
        ui.horizontal(|ui| {
            if let Some(id) = panel.in_view {
                ui.selectable_value(&mut panel.subject, Subject::InView(id), "The one in view");
            }
            for kind in Toy::soft_bodies() {
                ui.selectable_value(&mut panel.subject, Subject::Next(kind), format!("Next {}", kind.kind()));
            }
        });
        ui.separator();
        let Some(toy) = panel.subject.toy(&session.game) else { return };
        let changes = controls(ui, toy);
        match (panel.subject, toy.with(&changes)) {
            _ if changes.is_empty() => {}
            (Subject::InView(id), _) => session.order(Command::Tune(id, changes)),
            (Subject::Next(kind), toy) => {
                let slot = stocked(&session.game, kind).0;
                toy.into_iter().for_each(|toy| session.order(Command::Stock(slot, Item::Toy(toy))));
                session.order(Command::Slot(slot));
            }
        }
        ui.separator();
        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
        ui.checkbox(&mut session.display.xray, "X-ray: points, springs and contacts");
        let hint = if panel.in_view.is_some() {
            format!("{} closes.", labels.back())
        } else {
            format!("To change a toy live, look at it and press {}.", labels.of(Control::Tune))
        };
        ui.colored_label(FAINT, hint);
    });
    if theme::pressed_outside(context) {
        *mode = Mode::Playing;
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
            let tint = Coat::of(toy).tint(colour);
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
