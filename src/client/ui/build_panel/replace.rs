//! The list of every block in the box, in which a click replaces one. The blocks are counted on another thread.

use std::cmp::Reverse;
use std::collections::HashMap;

use bevy_egui::egui::{self, Sense};

use super::{SPACING, TILE};
use crate::client::ui::block_options::{choice_title, lead_in};
use crate::client::ui::icons::Icons;
use crate::client::ui::theme::FAINT;
use crate::client::ui::titles::title;
use crate::game::{Command, Item};
use crate::math::BlockBox;
use crate::task::Worker;
use crate::world::{Block, EDIT_LIMIT, World};

const COLUMNS: usize = 9;
/// The list shows two rows, and scrolls to the others.
const HEIGHT: f32 = 2.0 * TILE + SPACING;

#[derive(Default)]
pub struct ReplaceList {
    keeps_shapes: bool,
    /// The box that has been counted or is being counted, or none if it must be counted afresh.
    region: Option<BlockBox>,
    counting: Option<Worker<Contents>>,
    /// The last count stays on show during the next, so that the list does not flicker.
    contents: Contents,
}

/// What a box holds, with the commonest first and air last.
#[derive(Default)]
struct Contents {
    blocks: Vec<(Block, u64)>,
    materials: Vec<(Block, u64)>,
}

impl Contents {
    fn of(tally: &[(Block, u64)]) -> Self {
        let grouped = |group: fn(Block) -> Block| {
            let mut counts = HashMap::<Block, u64>::new();
            tally.iter().for_each(|&(block, count)| *counts.entry(group(block)).or_default() += count);
            let mut list: Vec<(Block, u64)> = counts.into_iter().collect();
            list.sort_by_key(|&(block, count)| (block == Block::AIR, Reverse(count), block.digest_words()));
            list
        };
        Self { blocks: grouped(|block| block), materials: grouped(Block::plain_material) }
    }
}

impl ReplaceList {
    pub fn forget(&mut self) {
        *self = Self { keeps_shapes: self.keeps_shapes, ..Self::default() };
    }

    pub fn note_edit(&mut self, part: BlockBox) {
        self.region.take_if(|region| region.intersection(part).is_some());
    }

    /// Shows the list, and gives the command that replaces the block that is clicked with `new`.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        icons: &Icons,
        world: &World,
        region: BlockBox,
        new: Block,
    ) -> Option<Command> {
        self.keep_count(world, region);
        let advice = match self.counting.as_ref().and_then(Worker::progress) {
            _ if region.volume() > EDIT_LIMIT => "The box is too large to edit.".to_owned(),
            Some(phase) => format!("Counting its blocks: {}%", phase.percent()),
            None => "Click a block to replace it:".to_owned(),
        };
        let tip = "Changes only the material, so that stairs stay stairs and face the same way";
        egui::Sides::new().show(
            ui,
            |ui| ui.colored_label(FAINT, advice),
            |ui| ui.checkbox(&mut self.keeps_shapes, "Keep shapes").on_hover_text(tip),
        );
        if self.keeps_shapes {
            Some(Command::ReplaceMaterial(region, tiles(ui, icons, &self.contents.materials)?, new))
        } else {
            Some(Command::Replace(region, tiles(ui, icons, &self.contents.blocks)?, new))
        }
    }

    fn keep_count(&mut self, world: &World, region: BlockBox) {
        if region.volume() > EDIT_LIMIT {
            self.forget();
        } else if self.region.replace(region) != Some(region) {
            let world = world.clone();
            self.counting =
                Some(Worker::start(move |task| Contents::of(&world.tally(task, region).unwrap_or_default())));
        }
        if let Some(worker) = self.counting.take_if(|worker| worker.has_ended()) {
            self.contents = worker.join();
        }
    }
}

/// Shows blocks in rows, and gives the one that is clicked.
fn tiles(ui: &mut egui::Ui, icons: &Icons, blocks: &[(Block, u64)]) -> Option<Block> {
    let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(HEIGHT).max_height(HEIGHT);
    let mut clicked = None;
    area.show_rows(ui, TILE, blocks.len().div_ceil(COLUMNS), |ui, rows| {
        for row in blocks.chunks(COLUMNS).take(rows.end).skip(rows.start) {
            ui.horizontal(|ui| {
                for &(block, count) in row {
                    let tile = icons.tile(ui, Item::Block(block), TILE, false, Sense::CLICK);
                    clicked =
                        clicked.or(tile.on_hover_text(description(block, count)).clicked().then_some(block));
                }
            });
        }
    });
    clicked
}

fn description(block: Block, count: u64) -> String {
    let settings = block
        .choices()
        .map(|(property, choice)| format!("\n{}{}", lead_in(property), choice_title(property, choice)));
    format!("{count} × {}{}", title(Item::Block(block)), settings.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};
    use crate::math::BlockPos;
    use crate::task::Task;
    use crate::world::BlockShape;

    #[test]
    fn a_lone_block_in_the_far_corner_of_a_large_box_is_listed() {
        let (mut game, far) = (Game::new(Scene::Void, 0), BlockPos::new(299, 9, 299));
        let slab = Block::BRICK.shaped(BlockShape::Slab).unwrap();
        game.apply(Command::Fill(
            BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(63, 0, 63)),
            Block::BRICK,
        ))
        .unwrap();
        game.apply(Command::Fill(far.into(), slab)).unwrap();
        let tally = game.world().tally(&Task::default(), BlockBox::new(BlockPos::new(0, 0, 0), far)).unwrap();
        let (contents, air) = (Contents::of(&tally), (Block::AIR, 300 * 10 * 300 - 4097));
        assert_eq!(contents.blocks, [(Block::BRICK, 4096), (slab, 1), air]);
        assert_eq!(contents.materials, [(Block::BRICK, 4097), air]);
    }
}
