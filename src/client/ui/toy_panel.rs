//! The panel of presets and sliders for a soft body or a prop. It changes the toy in hand or in view, or the next one
//! that the player tosses, or it loosens the build in view as a soft prop.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use super::squish;
use super::theme::{self, ACCENT, FAINT, PANEL, WELL};
use crate::client::art::toys::ToyTexture;
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Driver, GameEvent, Switches};
use crate::client::settings::Control;
use crate::client::view::{OfferedBuild, WandCatch, build_in_view};
use crate::game::{Command, Event, Game, Item, Slot};
use crate::math::BlockPos;
use crate::toys::{BLOCKS_IN_A_PROP, Changes, Prop, Setting, Toy, ToyId};

const WIDTH: f32 = 330.0;
const SLIDER_WIDTH: f32 = 176.0;
const SWATCH: f32 = 24.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::Tuning), open)
        .add_systems(OnExit(Mode::Tuning), |mut offered: ResMut<OfferedBuild>| offered.0 = None);
}

/// What the panel acts on.
#[derive(Clone, Copy, PartialEq)]
enum TuningSubject {
    Live(ToyId),
    /// The build or the tree that this block is part of. It becomes a prop as soon as it is given any squish.
    Build(BlockPos),
    /// The next toy of this kind. It is one of [`Toy::soft_bodies`].
    Next(Toy),
}

#[derive(Resource)]
pub struct ToyPanel {
    /// The toy or the build that was in hand or in view when the panel opened. A toy stays chosen if it rolls away.
    at_hand: Option<TuningSubject>,
    subject: TuningSubject,
    /// Whether the build has been told to come loose, and its prop has yet to be reported.
    is_loosening: bool,
}

impl ToyPanel {
    fn new(game: &Game) -> Self {
        let live = game.toy_at_hand().filter(|toy| !toy.is_fruit()).map(|toy| TuningSubject::Live(toy.id()));
        let build = build_in_view(game).map(TuningSubject::Build);
        let [jelly, plush] = Toy::soft_bodies();
        let in_hand = [jelly, plush].into_iter().find(|toy| toy.name() == game.hotbar().held().name());
        let subject = live.or(in_hand.map(TuningSubject::Next)).or(build);
        Self {
            at_hand: live.or(build),
            subject: subject.unwrap_or(TuningSubject::Next(jelly)),
            is_loosening: false,
        }
    }

    fn tabs(&mut self, ui: &mut egui::Ui, game: &Game) {
        if let Some(at_hand) = self.at_hand {
            let title = match at_hand {
                TuningSubject::Live(id) if game.grip().is_some_and(|grip| grip.toy == id) => {
                    "The one in hand"
                }
                TuningSubject::Live(_) => "The one in view",
                _ => "The build in view",
            };
            ui.selectable_value(&mut self.subject, at_hand, title);
        }
        for kind in Toy::soft_bodies() {
            ui.selectable_value(
                &mut self.subject,
                TuningSubject::Next(kind),
                format!("Next {}", kind.kind()),
            );
        }
    }

    fn apply(&mut self, toy: Toy, changes: Changes, driver: &mut Driver) {
        match (self.subject, toy.with(&changes)) {
            (TuningSubject::Live(id), _) => driver.order(Command::Tune(id, changes)),
            (TuningSubject::Build(pos), Ok(Toy::Prop(prop))) if !self.is_loosening => {
                self.is_loosening = driver.attempt(Command::LoosenBuild(pos, prop.squish()));
            }
            (TuningSubject::Build(_), _) => {}
            (TuningSubject::Next(kind), toy) => {
                let slot = stocked(driver.game(), kind).0;
                if let Ok(toy) = toy {
                    driver.order(Command::Stock(slot, Item::Toy(toy)));
                }
                driver.order(Command::Slot(slot));
            }
        }
    }
}

impl TuningSubject {
    fn toy(self, game: &Game) -> Option<Toy> {
        match self {
            Self::Live(id) => game.toy(id).map(|toy| toy.toy()),
            Self::Build(_) => Some(Toy::Prop(Prop::default())),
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

/// Goes on with the prop that the build has become.
pub fn follow_loosening(
    mut events: MessageReader<GameEvent>,
    game: Res<CurrentGame>,
    mut panel: ResMut<ToyPanel>,
) {
    for event in events.read() {
        if let Event::Spawned(id) = event.0
            && panel.is_loosening
            && game.toys().any(|toy| toy.id() == id && toy.is_built())
        {
            let live = TuningSubject::Live(id);
            *panel = ToyPanel { at_hand: Some(live), subject: live, is_loosening: false };
        }
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode, mut switches): (Driver, ModeSwitch, ResMut<Switches>),
    (labels, catch): (Labels, Res<WandCatch>),
    (mut panel, mut offered): (ResMut<ToyPanel>, ResMut<OfferedBuild>),
) -> Result {
    if panel.subject.toy(driver.game()).is_none() {
        *panel = ToyPanel::new(driver.game());
    }
    let context = contexts.ctx_mut()?;
    theme::panel(context, "toy panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.style_mut().override_text_style = Some(egui::TextStyle::Body);
        ui.horizontal(|ui| panel.tabs(ui, driver.game()));
        ui.separator();
        let Some(toy) = panel.subject.toy(driver.game()) else { return };
        let changes = if let Toy::Prop(prop) = toy { prop_controls(ui, prop) } else { controls(ui, toy) };
        if !changes.is_empty() {
            panel.apply(toy, changes, &mut driver);
        }
        let can_settle = toy.as_prop().is_some_and(|prop| prop.ready().is_none() && prop.scale() == 1.0);
        if let TuningSubject::Build(_) = panel.subject {
            ui.colored_label(ACCENT, offer(&catch));
        } else if let TuningSubject::Live(id) = panel.subject
            && can_settle
            && ui.button("Turn it back into blocks").clicked()
            && driver.attempt(Command::Settle(Some(id)))
        {
            mode.set(Mode::Playing);
        }
        ui.separator();
        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
        ui.checkbox(&mut switches.xray, "X-ray: see inside soft toys");
        let hint = if panel.at_hand.is_some() {
            format!("{} closes.", labels.back())
        } else {
            format!("To change a toy or a build, look at it and press {}.", labels.of(Control::Tune))
        };
        ui.colored_label(FAINT, hint);
    });
    offered.0 = if let TuningSubject::Build(pos) = panel.subject { Some(pos) } else { None };
    if theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

/// Says what the slider would do to a build.
fn offer(catch: &WandCatch) -> String {
    match catch.count() {
        _ if catch.is_too_large() => format!("Too large: one prop has at most {BLOCKS_IN_A_PROP} blocks."),
        0 | 1 => "Any squish makes it come loose.".to_owned(),
        count => format!("Any squish makes these {count} blocks come loose."),
    }
}

/// Shows a prop's squish, which is all that can be changed of it, and gives the change. A build has the same widgets in
/// the same places, so a drag of the slider goes on when the build becomes a prop.
fn prop_controls(ui: &mut egui::Ui, prop: Prop) -> Changes {
    let mut value = prop.squish();
    ui.horizontal(|ui| squish::presets(ui, &mut value));
    ui.add_space(6.0);
    squish::named_slider(ui, SLIDER_WIDTH + 30.0, &mut value);
    ui.add_space(6.0);
    (value != prop.squish()).then_some((Prop::squish_setting().name, value)).into_iter().collect()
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
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    egui::Grid::new("settings").spacing([12.0, 8.0]).show(ui, |ui| {
        for (setting, old) in toy.settings() {
            let mut value = old;
            let meaning = theme::capitalised(setting.meaning);
            ui.label(setting.title).on_hover_text(&meaning);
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
