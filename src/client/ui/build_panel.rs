//! The tools for a selected box.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use super::hotbar::{Icons, title};
use super::theme::{self, FAINT, PANEL};
use crate::client::builder::{Builder, size_text};
use crate::client::input::Labels;
use crate::client::mode::Mode;
use crate::client::session::{Notice, Session};
use crate::game::{Command, Event, Game, Item, Slot};
use crate::math::{BlockBox, BlockPos};
use crate::storage::models::{self, ExportError};
use crate::world::{Block, Figure, WORLD};

const WIDTH: f32 = 340.0;
const TILE: f32 = 34.0;
/// What a box holds is judged from this many of its blocks at most, and of its chunks, which may need generating.
const SURVEYED: usize = 200_000;
const SURVEYED_CHUNKS: usize = 32;

pub struct Panel {
    block: Block,
    /// The box that `contents` is of, and its commonest blocks.
    contents: Option<(BlockBox, Vec<Block>)>,
    file: String,
    /// Whether the file is there, and the player has been asked about it.
    asked_to_overwrite: bool,
}

pub fn show(
    mut contexts: EguiContexts,
    (mut session, mut builder, mut mode): (ResMut<Session>, ResMut<Builder>, ResMut<Mode>),
    (icons, labels): (Res<Icons>, Labels),
    mut panel: Local<Option<Panel>>,
) -> Result {
    let (Builder::Selected(corners), Mode::Building) = (&mut *builder, *mode) else {
        *panel = None;
        return Ok(());
    };
    let (context, at_hand) = (contexts.ctx_mut()?, at_hand(&session.game));
    // The click that chose the second corner is still under way when the panel opens.
    let pressed_outside = panel.is_some() && theme::pressed_outside(context);
    let panel = panel.get_or_insert_with(|| Panel {
        block: if let Item::Block(block) = session.game.hotbar().held() { block } else { at_hand[0] },
        contents: None,
        file: "model.vox".to_owned(),
        asked_to_overwrite: false,
    });
    let edited = session.events.iter().any(|event| matches!(event, Event::BlocksChanged(_)));
    let copied = theme::panel(context, "build panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 6.0);
        let region = corner_fields(ui, corners);
        panel.contents.take_if(|(of, _)| *of != region || edited);

        ui.separator();
        panel.block = block_row(ui, &icons, &at_hand, Some(panel.block)).unwrap_or(panel.block);
        let tools = [
            ("Fill", Command::Fill(region, panel.block)),
            ("Hollow", Command::Draw(Figure::Hollow(region), panel.block)),
            ("Sphere", Command::Draw(Figure::Ball(region), panel.block)),
            ("Line", Command::Draw(Figure::Line(corners[0], corners[1]), panel.block)),
            ("Clear", Command::Fill(region, Block::AIR)),
        ];
        let mut chosen = ui.horizontal(|ui| buttons(ui, tools)).inner;
        ui.colored_label(FAINT, "Click a block in the box to replace it:");
        let contents = &panel.contents.get_or_insert_with(|| (region, commonest(&session.game, region))).1;
        chosen = chosen
            .or(block_row(ui, &icons, contents, None).map(|old| Command::Replace(region, old, panel.block)));

        ui.separator();
        let copied = ui.horizontal(|ui| {
            let [copy, cut] = ["Copy", "Cut"].map(|name| ui.button(name).clicked());
            chosen = buttons(ui, [("Undo", Command::Undo), ("Redo", Command::Redo)]).or(chosen.take());
            (copy || cut)
                && session.attempt(Command::Copy(region))
                && (copy || session.attempt(Command::Fill(region, Block::AIR)))
        });
        chosen.into_iter().for_each(|command| session.order(command));
        ui.horizontal(|ui| panel.export_row(ui, &mut session, region));
        ui.colored_label(FAINT, format!("{} closes.", labels.back()));
        copied.inner
    });
    if copied {
        (*builder, *mode) = (Builder::Pasting { lift: 0 }, Mode::Playing);
    } else if pressed_outside {
        *mode = Mode::Playing;
    }
    Ok(())
}

impl Panel {
    fn export_row(&mut self, ui: &mut egui::Ui, session: &mut Session, region: BlockBox) {
        self.asked_to_overwrite &=
            !ui.add(egui::TextEdit::singleline(&mut self.file).desired_width(200.0).margin(4)).changed();
        let button = egui::Button::new(if self.asked_to_overwrite { "Overwrite it" } else { "Export" });
        if !ui.add_enabled(Path::new(self.file.trim()).file_name().is_some(), button).clicked() {
            return;
        }
        let folder = session.saves.library().exports();
        let mut path = folder.join(self.file.trim());
        if path.extension().is_none() {
            path.set_extension("vox");
        }
        let exported = std::fs::create_dir_all(folder)
            .map_err(Into::into)
            .and_then(|()| models::export(session.game.world(), region, &path, self.asked_to_overwrite));
        self.asked_to_overwrite = matches!(exported, Err(ExportError::Exists));
        session.notice = Some(match exported {
            Ok(count) => Notice::News(format!("Exported {count} blocks to {}", path.display())),
            Err(ExportError::Exists) => Notice::Problem(
                "That file is already there. Choose another name, or overwrite it.".to_owned(),
            ),
            Err(error) => Notice::Problem(format!("cannot export: {error}")),
        });
    }
}

/// The box's size, and its corners as numbers to drag or type.
fn corner_fields(ui: &mut egui::Ui, corners: &mut [BlockPos; 2]) -> BlockBox {
    let region = BlockBox::new(corners[0], corners[1]);
    ui.label(egui::RichText::new(format!("{}  =  {} blocks", size_text(region), region.volume())).size(20.0));
    egui::Grid::new("corners").min_col_width(72.0).show(ui, |ui| {
        for (BlockPos(corner), name) in corners.iter_mut().zip(["From", "To"]) {
            ui.label(name);
            for (axis, prefix) in ["x ", "y ", "z "].into_iter().enumerate() {
                ui.add(
                    egui::DragValue::new(&mut corner[axis])
                        .prefix(prefix)
                        .speed(0.1)
                        .range(WORLD.min().0[axis]..=WORLD.max().0[axis]),
                );
            }
            ui.end_row();
        }
    });
    BlockBox::new(corners[0], corners[1])
}

fn buttons<const N: usize>(ui: &mut egui::Ui, tools: [(&str, Command); N]) -> Option<Command> {
    tools.map(|(name, command)| ui.button(name).clicked().then_some(command)).into_iter().flatten().next()
}

/// Gives the block that is clicked.
fn block_row(ui: &mut egui::Ui, icons: &Icons, blocks: &[Block], chosen: Option<Block>) -> Option<Block> {
    let row = ui.horizontal(|ui| {
        ui.set_min_height(TILE);
        let tile = |&block: &Block| {
            icons
                .tile(ui, Item::Block(block), TILE, chosen == Some(block), Sense::CLICK)
                .on_hover_text(title(Item::Block(block)))
                .clicked()
                .then_some(block)
        };
        blocks.iter().map(tile).fold(None, Option::or)
    });
    row.inner
}

/// The blocks in the hotbar. There is always one.
fn at_hand(game: &Game) -> Vec<Block> {
    let blocks: Vec<Block> = Slot::all()
        .filter_map(|slot| if let Item::Block(block) = game.hotbar().item(slot) { Some(block) } else { None })
        .collect();
    if blocks.is_empty() { vec![Block::STONE] } else { blocks }
}

fn commonest(game: &Game, region: BlockBox) -> Vec<Block> {
    let (mut counts, mut blocks) = (HashMap::<Block, usize>::new(), game.world().reader());
    let cells = region.by_chunk().take(SURVEYED_CHUNKS).flat_map(|(_, part)| part.iter()).take(SURVEYED);
    cells
        .map(|pos| blocks.block(pos))
        .filter(|&block| block != Block::AIR)
        .for_each(|block| *counts.entry(block).or_default() += 1);
    let mut blocks: Vec<Block> = counts.keys().copied().collect();
    blocks.sort_by_key(|block| (Reverse(counts[block]), block.index()));
    blocks.truncate(Slot::all().count());
    blocks
}
