//! The panel that adjusts a belt, a fan or a dispenser where it stands.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Stroke};

use super::block_options::in_order;
use super::hotbar::title;
use super::icons::Icons;
use super::theme::{self, FAINT, PANEL};
use super::toy_tools;
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Driver};
use crate::game::{Command, Item};
use crate::math::BlockPos;
use crate::world::{Block, BlockShape, Model, ModelLimit, World};

const WIDTH: f32 = 340.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::Adjusting), open);
}

#[derive(Resource)]
pub struct BlockPanel {
    /// The block that was in view when the panel opened.
    pos: Option<BlockPos>,
    /// The conveyors that are joined to it, itself included.
    belt: Vec<BlockPos>,
    /// Whether a new speed goes to all of those.
    is_for_whole_belt: bool,
}

fn open(game: Res<CurrentGame>, mut commands: Commands) {
    let pos = game.block_to_adjust();
    let belt = pos.map_or(Vec::new(), |pos| game.world().belt_through(pos));
    commands.insert_resource(BlockPanel { pos, belt, is_for_whole_belt: true });
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    (labels, icons): (Labels, Res<Icons>),
    mut panel: ResMut<BlockPanel>,
) -> Result {
    let subject = panel.pos.map(|pos| (pos, driver.game().world().block(pos)));
    let Some((pos, block)) = subject.filter(|(_, block)| block.is_adjustable()) else {
        mode.set(Mode::Playing);
        return Ok(());
    };
    let context = contexts.ctx_mut()?;
    let mut changed = None;
    theme::panel(context, "block panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.heading(title(Item::Block(block)));
        changed = match block.kind() {
            Block::CONVEYOR => belt_controls(ui, block, &mut panel),
            Block::FAN => fan_controls(ui, block),
            _ => toy_tools::set_up(ui, &icons, block),
        };
        ui.separator();
        ui.colored_label(FAINT, format!("{} closes.", labels.back()));
    });

    match changed {
        Some(new) if panel.is_for_whole_belt && pace(new) != pace(block) => {
            let belt = repaced(driver.game().world(), &panel.belt, pace(new).unwrap_or_default())?;
            let corner = belt.extent().min();
            driver.order(Command::Place(belt, corner));
        }
        Some(new) if new != block => driver.order(Command::Fill(pos.into(), new)),
        _ => {}
    }
    if theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

/// A belt's speed, without its direction.
fn pace(block: Block) -> Option<&'static str> {
    block.with_reversed(false).choice("speed")
}

fn with_pace(belt: Block, pace: &str) -> Block {
    belt.preferring("speed", pace).with_reversed(belt.is_reversed())
}

/// The conveyors in some cells at a new pace, each in its own direction.
fn repaced(world: &World, cells: &[BlockPos], pace: &str) -> Result<Model, ModelLimit> {
    Model::build(|model| cells.iter().try_for_each(|&pos| model.put(pos, with_pace(world.block(pos), pace))))
}

fn belt_controls(ui: &mut egui::Ui, belt: Block, panel: &mut BlockPanel) -> Option<Block> {
    let repaced = choice_row(ui, "Speed, in metres a second", belt.with_reversed(false), "speed");
    if panel.belt.len() > 1 {
        ui.scope(|ui| {
            ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
            ui.checkbox(
                &mut panel.is_for_whole_belt,
                format!("For all {} joined conveyors", panel.belt.len()),
            );
        });
    }
    let changed = repaced.map(|pace| with_pace(belt, pace));
    if belt.shape() != BlockShape::Slope {
        let way = belt.facing()? * if belt.is_reversed() { -1 } else { 1 };
        let forwards = belt.with_reversed(false).faced(way);
        return choice_row(ui, "It runs", forwards, "facing")
            .and_then(|way| forwards.with("facing", way))
            .or(changed);
    }
    ui.colored_label(FAINT, "It runs");
    let ways = [("Uphill", true), ("Downhill", false)];
    let uphill = ui.horizontal(|ui| {
        ways.into_iter()
            .filter(|&(name, uphill)| theme::option(ui, name, belt.is_reversed() == uphill))
            .last()
    });
    uphill.inner.map(|(_, uphill)| belt.with_reversed(uphill)).or(changed)
}

fn fan_controls(ui: &mut egui::Ui, fan: Block) -> Option<Block> {
    let strength = choice_row(ui, "Strength; 1 just holds a thing up", fan, "strength");
    let facing = choice_row(ui, "It blows", fan, "facing");
    strength
        .and_then(|choice| fan.with("strength", choice))
        .or(facing.and_then(|choice| fan.with("facing", choice)))
}

/// Shows a button for each choice of a property, and gives the one that was clicked. Numbers are in rising order, and
/// negative ones are left out.
pub fn choice_row(ui: &mut egui::Ui, heading: &str, block: Block, name: &str) -> Option<&'static str> {
    let (property, chosen) = block.choices().find(|(property, _)| property.name == name)?;
    let mut choices: Vec<&str> = in_order(property);
    choices.retain(|choice| !choice.starts_with('-'));

    ui.colored_label(FAINT, heading);
    let button = |choice: &str| {
        egui::Button::new(theme::capitalised(choice))
            .selected(choice == chosen)
            .min_size(egui::vec2(40.0, 24.0))
    };
    ui.horizontal_wrapped(|ui| choices.into_iter().filter(|choice| ui.add(button(choice)).clicked()).last())
        .inner
}
