//! The panels round the machine in use. Each kind of machine has a file.

mod crane;
mod fruit_box;

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::icons::Icons;
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Moment};
use crate::client::settings::Settings;
use crate::client::view::Prize;
use crate::game::Machine;

pub fn show(
    mut contexts: EguiContexts,
    (game, moment, prize): (Res<CurrentGame>, Res<Moment>, Option<Res<Prize>>),
    (icons, labels, settings): (Res<Icons>, Labels, Res<Settings>),
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(prize) = prize
        && let Some(banner) = prize.toy(&game).and_then(|toy| crane::prize_banner(toy, &game))
    {
        banner.show(context, &icons, prize.times(moment.time), settings.motion_effects);
    }
    let Some(machine) = game.machine() else { return Ok(()) };
    match machine {
        Machine::FruitBox(fruit_box) => {
            let best = game.best_score(fruit_box.layout().kind());
            fruit_box::show(context, fruit_box, best, &icons, &labels);
        }
        Machine::Crane(crane) => crane::show(context, crane, &labels),
    }
    Ok(())
}
