//! The panel that adjusts a block where it stands: a belt, a fan, a dispenser, a spout, or anything else that takes a channel.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Stroke};

use super::block_options::{choice_row, dispenser_rows};
use super::icons::Icons;
use super::theme::{self, FAINT, PANEL};
use super::titles::title;
use super::{channels, pause};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Driver};
use crate::game::{Command, Game, Item};
use crate::math::BlockPos;
use crate::world::{Block, BlockShape, Channel, Model, ModelLimit, World};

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
    /// Whether a new speed or channel goes to all of those.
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
    let subject = panel.pos.map(|pos| (pos, driver.game().world().block(pos).at_rest()));
    let Some((pos, block)) = subject.filter(|(_, block)| block.is_adjustable()) else {
        mode.set(Mode::Playing);
        return Ok(());
    };
    let context = contexts.ctx_mut()?;
    let (mut changed, mut command) = (None, None);
    theme::panel(context, "block panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.heading(title(Item::Block(block)));
        changed = match block.kind() {
            Block::CONVEYOR => belt_controls(ui, block, &mut panel),
            Block::FAN => fan_controls(ui, block),
            Block::SPOUT => {
                choice_row(ui, "It pours", block, "facing").and_then(|way| block.with("facing", way))
            }
            Block::DISPENSER => dispenser_rows(ui, &icons, block),
            _ => None,
        };
        ui.colored_label(FAINT, channels::heading(block));
        changed = channels::row(ui, block).or(changed);
        command = block.channel().and_then(|channel| keep_on_box(ui, channel, driver.game()));
        if block.is_tap() {
            command = pause::flowing_switch(ui, driver.game()).or(command.take());
        }
        ui.separator();
        ui.colored_label(FAINT, format!("{} closes.", labels.back()));
    });

    if let Some(new) = changed.filter(|&new| new != block) {
        let model = panel.changed_blocks(driver.game().world(), pos, [block, new])?;
        let corner = model.extent().min();
        command = Some(Command::Place(model, corner));
    }
    if let Some(command) = command {
        driver.order(command);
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

impl BlockPanel {
    /// The blocks that change when the one at a place does. A new pace or channel may go to the whole belt, where each
    /// conveyor keeps its direction, and a new channel goes to both halves of a door.
    fn changed_blocks(
        &self,
        world: &World,
        pos: BlockPos,
        [old, new]: [Block; 2],
    ) -> Result<Model, ModelLimit> {
        let channel = new.choice("channel").filter(|_| new.channel() != old.channel());
        let pace = pace(new).filter(|_| pace(new) != pace(old));
        let cells = match self.belt[..] {
            [_, ..] if self.is_for_whole_belt => self.belt.clone(),
            _ => world.whole_block(pos).iter().map(|&(pos, _)| pos).collect(),
        };
        let changed = |cell: BlockPos| match (world.block(cell).at_rest(), channel, pace) {
            _ if cell == pos => Some(new),
            (other, Some(channel), _) => other.with("channel", channel),
            (other, None, pace) => Some(with_pace(other, pace?)),
        };
        let mut cells = cells.into_iter().filter_map(|cell| Some((cell, changed(cell)?)));
        Model::build(|model| cells.try_for_each(|(cell, block)| model.put(cell, block)))
    }
}

/// Shows the box that keeps a channel on without a switch, and gives the command if the player clicks it.
fn keep_on_box(ui: &mut egui::Ui, channel: Channel, game: &Game) -> Option<Command> {
    let mut is_on = game.commanded_channels().contains(channel);
    ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
    let is_clicked =
        ui.checkbox(&mut is_on, format!("Keep {} on without a switch", channel.name())).changed();
    is_clicked.then_some(Command::Channel(channel, is_on))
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
    let strength = choice_row(ui, "Strength: at 1, things just hover", fan, "strength");
    let facing = choice_row(ui, "It blows", fan, "facing");
    strength
        .and_then(|choice| fan.with("strength", choice))
        .or(facing.and_then(|choice| fan.with("facing", choice)))
}
