//! The list that leads a newcomer through the game. It ticks off what they have tried, and says how to do the next.

mod record;
mod steps;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, Align2, Color32, FontId, RichText, Sense, Stroke, TextFormat, vec2};

use self::steps::Instruction;
use super::theme::{self, ACCENT, FAINT, GAP, TEXT};
use crate::client::common::{FrameSet, Mode};
use crate::client::input::{Builder, Labels};
use crate::client::running::{CurrentGame, Deed, Deeds, Recorder, Scripts, Switches};
use crate::client::settings::Settings;

pub const TITLE: &str = "Things to try";
/// The width of the list, and the side of the mark before each step, in points.
const WIDTH: f32 = 232.0;
const MARK: f32 = 16.0;
/// The list has more to read than the rest of the HUD, so less of the world shows through it.
const FILL: Color32 = Color32::from_rgba_premultiplied(16, 19, 29, 244);
const DONE: Color32 = Color32::from_rgb(120, 214, 130);
/// A list that is complete stays for this long, s.
const FAREWELL_TIME: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Farewell>()
        .add_plugins(record::plugin)
        .add_systems(Update, leave_when_complete.in_set(FrameSet::Draw));
}

/// For how long the complete list has been on show, s.
#[derive(Resource, Default)]
pub struct Farewell(f32);

/// Puts a complete list away. It is wiped too, so that it starts afresh if the player brings it back.
fn leave_when_complete(
    mut settings: ResMut<Settings>,
    mut deeds: ResMut<Deeds>,
    mut shown: ResMut<Farewell>,
) {
    if deeds.done.len() == Deed::ALL.len() && (shown.0 > FAREWELL_TIME || !settings.things_to_try) {
        (settings.things_to_try, shown.0) = (false, 0.0);
        deeds.done.clear();
    }
}

/// Whether the list is wanted, the player is at the controls, and nothing else needs its corner.
pub fn is_shown(
    (settings, mode, game): (Res<Settings>, Res<State<Mode>>, Res<CurrentGame>),
    (switches, builder): (Res<Switches>, Res<Builder>),
    (scripts, recorder): (Res<Scripts>, Res<Recorder>),
) -> bool {
    let is_playing = matches!(**mode, Mode::Opening | Mode::Playing | Mode::Tuning);
    let has_room = !switches.figures && !builder.has_mouse() && !game.is_at_machine();
    let is_in_picture = scripts.wanted_screenshot().is_some() || recorder.rolling().is_some();
    settings.things_to_try && is_playing && has_room && !is_in_picture
}

pub fn show(
    mut contexts: EguiContexts,
    (game, deeds, labels): (Res<CurrentGame>, Res<Deeds>, Labels),
    (mode, time, mut farewell): (Res<State<Mode>>, Res<Time<Real>>, ResMut<Farewell>),
) -> Result {
    let next = steps::next(&deeds.done, &game);
    if next.is_none() {
        farewell.0 += time.delta_secs();
    }
    let area = egui::Area::new(egui::Id::new(TITLE)).interactable(false);
    area.anchor(Align2::LEFT_TOP, [GAP; 2]).show(contexts.ctx_mut()?, |ui| {
        theme::frame(FILL).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().interact_size.y = MARK;
            heading(ui, deeds.done.len());
            for deed in Deed::ALL {
                step(ui, deed, deeds.done.contains(&deed), next == Some(deed));
                if next == Some(deed) {
                    ui.horizontal(|ui| {
                        ui.add_space(MARK + ui.spacing().item_spacing.x);
                        ui.vertical(|ui| instructions(ui, &steps::how_to(deed, &game, &labels), TEXT));
                    });
                }
            }
            ui.add_space(6.0);
            match next {
                // The keys that these lines name do other things in a panel.
                _ if !mode.is_in_world() => {}
                Some(_) => instructions(ui, &steps::asides(deeds.done.is_empty(), &labels), FAINT),
                None => instructions(ui, &steps::farewell(&labels), TEXT),
            }
        })
    });
    Ok(())
}

fn heading(ui: &mut egui::Ui, count: usize) {
    let title = if count < Deed::ALL.len() { TITLE } else { "You have tried it all!" };
    egui::Sides::new().show(
        ui,
        |ui| ui.label(RichText::new(title).size(17.0)),
        |ui| ui.colored_label(FAINT, format!("{count} / {}", Deed::ALL.len())),
    );
}

/// Shows a step's title after its mark, which is a ring until it is ticked.
fn step(ui: &mut egui::Ui, deed: Deed, is_done: bool, is_next: bool) {
    ui.horizontal(|ui| {
        let middle = ui.allocate_exact_size(egui::Vec2::splat(MARK), Sense::hover()).0.center();
        let colour = if is_next { ACCENT } else { FAINT };
        if is_done {
            let tick = [vec2(-3.5, 0.0), vec2(-1.0, 3.0), vec2(3.8, -3.0)].map(|corner| middle + corner);
            ui.painter().circle_filled(middle, MARK / 2.0 - 1.0, DONE);
            ui.painter().line(tick.into(), Stroke::new(2.0, theme::PANEL));
        } else {
            ui.painter().circle_stroke(middle, MARK / 2.0 - 2.0, Stroke::new(1.5, colour));
        }
        ui.colored_label(if is_done { DONE } else { colour }, steps::title(deed));
    });
}

fn instructions(ui: &mut egui::Ui, lines: &[Instruction], colour: Color32) {
    for Instruction { keys, text } in lines {
        let mut line = LayoutJob::default();
        let space = if keys.is_empty() { "" } else { " " };
        for (words, colour) in [(keys.as_str(), ACCENT), (space, colour), (text, colour)] {
            line.append(words, 0.0, TextFormat::simple(FontId::proportional(14.0), colour));
        }
        ui.add(egui::Label::new(line).wrap());
    }
}
