//! Shows notices for a moment, and a warning for as long as the player's work is not being saved.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32};

use super::hotbar;
use super::pause::FLOWING_SWITCH;
use super::theme::{self, ACCENT, ERROR, GAP, PANEL};
use crate::client::common::{FrameSet, Mode, Notice};
use crate::client::running::{CurrentGame, GameEvent, Recorder, Scripts};
use crate::game::{Event, Game};

/// A notice stays for at least this long, s.
const LEAST_TIME: f32 = 2.0;
/// It stays this much longer for each letter, s.
const READING_TIME: f32 = 0.06;

/// During play, a notice of one line reaches this far up from the bottom of the window, in points.
pub const REACH: f32 = hotbar::HEIGHT + 38.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<ShownNotice>().add_systems(Update, collect.in_set(FrameSet::Draw));
}

#[derive(Resource, Default)]
pub struct ShownNotice {
    text: String,
    colour: Color32,
    seconds_left: f32,
}

/// Takes up the latest notice. A `Notice` message wins over a notice about an event in the game.
fn collect(
    (mut notices, mut events): (MessageReader<Notice>, MessageReader<GameEvent>),
    (game, scripts, time): (Res<CurrentGame>, Res<Scripts>, Res<Time<Real>>),
    recorder: Res<Recorder>,
    mut shown: ResMut<ShownNotice>,
) {
    // A notice stays out of a clip, and has its time afterwards.
    if recorder.rolling().is_none() {
        shown.seconds_left -= time.delta_secs().min(0.1);
    }
    let from_game = events.read().filter_map(|event| of_event(event, &game)).last();
    if let Some(notice) = notices.read().last().cloned().or(from_game) {
        let (text, colour) = match notice {
            Notice::News(text) => (text, ACCENT),
            Notice::Problem(text) => (text, ERROR),
        };
        let seconds_left = LEAST_TIME + READING_TIME * text.len() as f32;
        *shown = ShownNotice { text: theme::capitalised(&text), colour, seconds_left };
    }
    // The player wants a picture of the world, and not of the news of their last picture.
    if scripts.is_screenshot_typed() {
        shown.seconds_left = 0.0;
    }
}

fn of_event(event: &Event, game: &Game) -> Option<Notice> {
    match event {
        Event::Refused(error) => Some(Notice::Problem(error.to_string())),
        Event::NothingToUndo => Some(Notice::News("Nothing to undo".to_owned())),
        Event::NothingToRedo => Some(Notice::News("Nothing to redo".to_owned())),
        Event::Placed(_, block) if block.is_tap() && !game.world().is_flowing() => {
            Some(Notice::News(format!(
                "A {} does nothing until you turn on \"{FLOWING_SWITCH}\" in the pause menu",
                block.name()
            )))
        }
        &Event::ShowerCutShort(count) => Some(short_shower(count)),
        _ => None,
    }
}

pub fn show(
    mut contexts: EguiContexts,
    shown: Res<ShownNotice>,
    game: Res<CurrentGame>,
    mode: Res<State<Mode>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let lasting = game.file().warning(&game).map(|warning| (warning, ERROR));
    let passing = (shown.seconds_left > 0.0).then(|| (shown.text.clone(), shown.colour));
    let lowest = clearance(**mode, &game);
    let width = context.viewport_rect().width() - 6.0 * GAP;
    let frame = egui::Frame::new().fill(PANEL).corner_radius(8).inner_margin(8);
    for (index, (text, colour)) in lasting.into_iter().chain(passing).enumerate() {
        egui::Area::new(egui::Id::new(("notice", &text)))
            .order(egui::Order::Tooltip)
            .interactable(false)
            .default_width(width)
            .anchor(Align2::CENTER_BOTTOM, [0.0, -lowest - 56.0 * index as f32])
            .show(context, |ui| frame.show(ui, |ui| ui.colored_label(colour, &text)));
    }
    Ok(())
}

/// How far a notice is above the bottom of the window, in points.
fn clearance(mode: Mode, game: &Game) -> f32 {
    const EDGE: f32 = 4.0;
    const OVER_HINT_LINE: f32 = 60.0;
    const OVER_TIMELINE: f32 = 136.0;
    match mode {
        // These panels reach down to the hotbar, and a notice must not hide their buttons or the console's line.
        Mode::Building | Mode::Blueprints | Mode::Console => EDGE,
        _ if mode.is_menu() => EDGE,
        Mode::Timeline => OVER_TIMELINE,
        _ if mode.is_in_world() && game.grip().is_some() => OVER_HINT_LINE,
        _ => hotbar::HEIGHT,
    }
}

fn short_shower(count: usize) -> Notice {
    match count {
        0 => Notice::Problem("There is no room for a shower here".to_owned()),
        1 => Notice::News("There was room for only one toy of the shower".to_owned()),
        _ => Notice::News(format!("There was room for only {count} toys of the shower")),
    }
}
