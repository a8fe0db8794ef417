//! The panels round the machine in use. Each kind of machine has a file.

mod crane;
mod fruit_box;

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::icons::Icons;
use crate::client::input::Labels;
use crate::client::running::CurrentGame;
use crate::game::Machine;

pub fn show(mut contexts: EguiContexts, game: Res<CurrentGame>, icons: Res<Icons>, labels: Labels) -> Result {
    let Some(machine) = game.machine() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    match machine {
        Machine::FruitBox(fruit_box) => {
            let best = game.best_score(fruit_box.layout().kind());
            fruit_box::show(context, fruit_box, best, &icons, &labels);
        }
        Machine::Crane(crane) => crane::show(context, crane, &labels),
    }
    Ok(())
}
