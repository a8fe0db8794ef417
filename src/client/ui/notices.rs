//! What the game has to tell the player: for a moment, or for as long as their work is not being saved.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32};

use super::hotbar;
use super::theme::{self, ACCENT, ERROR, GAP, PANEL};
use crate::client::mode::Mode;
use crate::client::session::{Notice, Session};
use crate::game::Event;

/// A notice stays for the first time, and the second for each letter, s.
const LEAST_TIME: f32 = 2.0;
const READING_TIME: f32 = 0.06;

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    (mode, time): (Res<Mode>, Res<Time<Real>>),
    mut shown: Local<(String, Color32, f32)>,
) -> Result {
    let from_game = session.events.iter().rev().find_map(|event| match event {
        Event::Refused(error) => Some(Notice::Problem(error.to_string())),
        Event::NothingToUndo => Some(Notice::News("Nothing to undo".to_owned())),
        Event::NothingToRedo => Some(Notice::News("Nothing to redo".to_owned())),
        Event::Won(_) => Some(Notice::News("A prize!".to_owned())),
        _ => None,
    });
    shown.2 -= time.delta_secs().min(0.1);
    if let Some(notice) = session.notice.take().or(from_game) {
        let (text, colour) = match notice {
            Notice::News(text) => (text, ACCENT),
            Notice::Problem(text) => (text, ERROR),
        };
        *shown = (theme::capitalised(&text), colour, LEAST_TIME + READING_TIME * text.len() as f32);
    }

    let context = contexts.ctx_mut()?;
    let lasting = session.saves.warning(&session.game).map(|warning| (warning, ERROR));
    let lines: Vec<(String, Color32)> =
        lasting.into_iter().chain((shown.2 > 0.0).then(|| (shown.0.clone(), shown.1))).collect();
    let lowest = if mode.is_menu() { 4.0 } else { hotbar::HEIGHT };
    for (index, (text, colour)) in lines.iter().enumerate() {
        let area =
            egui::Area::new(egui::Id::new(("notice", text))).order(egui::Order::Tooltip).interactable(false);
        let width = context.viewport_rect().width() - 6.0 * GAP;
        area.default_width(width).anchor(Align2::CENTER_BOTTOM, [0.0, -lowest - 56.0 * index as f32]).show(
            context,
            |ui| {
                egui::Frame::new()
                    .fill(PANEL)
                    .corner_radius(8)
                    .inner_margin(8)
                    .show(ui, |ui| ui.colored_label(*colour, text));
            },
        );
    }
    Ok(())
}
