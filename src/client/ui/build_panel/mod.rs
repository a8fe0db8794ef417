//! The tools for a selected box.

mod export;
mod moving;
mod replace;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Sense};

use self::export::ExportRow;
use self::moving::MoveRows;
use self::replace::ReplaceList;
use super::icons::Icons;
use super::theme::{self, FAINT, PANEL};
use super::titles::{size_text, title};
use super::{block_options, channels, squish};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::{Builder, Labels};
use crate::client::running::{CurrentGame, Driver, GameEvent, WorldLibrary};
use crate::client::settings::Control;
use crate::game::{Command, Event, Game, Item, Slot};
use crate::math::{BlockBox, BlockPos};
use crate::script::counted;
use crate::world::{Block, Figure, Property, WORLD};

const WIDTH: f32 = 356.0;
const TILE: f32 = 32.0;
const SPACING: f32 = 4.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<BuildPanel>().init_resource::<Brush>().add_systems(OnEnter(Mode::Building), open);
}

/// The block that the tools draw with. The palette can change it too.
#[derive(Resource)]
pub struct Brush {
    pub block: Block,
    /// What was in hand when a box was last selected. The brush takes up a new block in hand, and otherwise stays.
    held: Option<Item>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { block: Block::STONE, held: None }
    }
}

#[derive(Resource, Default)]
pub struct BuildPanel {
    replace: ReplaceList,
    moving: MoveRows,
    export: ExportRow,
    /// The squish of the props that Loosen makes.
    squish: f32,
    /// Whether the panel has yet to be shown. The click that opened it is then still under way.
    is_new: bool,
}

fn open(game: Res<CurrentGame>, mut panel: ResMut<BuildPanel>, mut brush: ResMut<Brush>) {
    let held = game.hotbar().held();
    if brush.held.replace(held) != Some(held)
        && let Item::Block(block) = held
    {
        brush.block = block;
    }
    panel.is_new = true;
    panel.replace.forget();
    panel.export.withdraw_question();
}

pub fn notice_edits(mut events: MessageReader<GameEvent>, mut panel: ResMut<BuildPanel>) {
    for event in events.read() {
        if let Event::BlocksChanged(part) = event.0 {
            panel.replace.note_edit(part);
        }
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut builder, mut mode): (Driver, ResMut<Builder>, ModeSwitch),
    (icons, labels, library): (Res<Icons>, Labels, Res<WorldLibrary>),
    (mut panel, mut brush): (ResMut<BuildPanel>, ResMut<Brush>),
) -> Result {
    let Builder::Selected(corners) = &mut *builder else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let pressed_outside = !std::mem::take(&mut panel.is_new) && theme::pressed_outside(context);
    let mut is_loosened = false;
    let copied = theme::panel(context, "build panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACING);
        let region = corner_fields(ui, corners, &labels);

        ui.separator();
        if brush.show(ui, driver.game(), &icons, &labels) {
            mode.set(Mode::Palette);
        }
        let drawing = drawing_buttons(ui, *corners, brush.block);
        let replacing = panel.replace.show(ui, &icons, driver.game().world(), region, brush.block);
        drawing.or(replacing).into_iter().for_each(|command| driver.order(command));

        ui.separator();
        panel.moving.show(ui, corners, &mut driver);

        ui.separator();
        let copied = ui.horizontal(|ui| {
            let copied = clipboard_buttons(ui, region, &mut driver);
            if ui.button("Blueprints").clicked() {
                mode.set(Mode::Blueprints);
            }
            copied
        });
        ui.horizontal(|ui| panel.export.show(ui, &mut driver, &library, region));

        ui.separator();
        let loosen =
            egui::Button::new("Loosen: let these blocks fall and move").min_size(egui::vec2(WIDTH, 0.0));
        is_loosened = ui.add(loosen).clicked() && driver.attempt(Command::LoosenSoft(region, panel.squish));
        squish::named_slider(ui, WIDTH - 116.0, &mut panel.squish);
        copied.inner
    });
    if copied {
        *builder = Builder::NEW_PASTE;
    }
    if copied || is_loosened || pressed_outside {
        mode.set(Mode::Playing);
    }
    Ok(())
}

impl Brush {
    /// Shows the brush with its settings, and the hotbar's blocks. Says whether the player asks for the palette.
    fn show(&mut self, ui: &mut egui::Ui, game: &Game, icons: &Icons, labels: &Labels) -> bool {
        let wants_palette = ui.horizontal(|ui| {
            icons.tile(ui, Item::Block(self.block), TILE, true, Sense::hover());
            let name =
                |ui: &mut egui::Ui| ui.add(egui::Label::new(title(Item::Block(self.block))).truncate());
            let tip = format!("Any block, shape and colour ({})", labels.of(Control::Palette));
            let sides = egui::Sides::new().height(TILE).shrink_left();
            sides.show(ui, name, |ui| ui.button("Palette").on_hover_text(tip).clicked()).1
        });
        ui.horizontal(|ui| {
            for item in Slot::all().map(|slot| game.hotbar().item(slot)) {
                if let Item::Block(block) = item
                    && icons.tile(ui, item, TILE, false, Sense::CLICK).on_hover_text(title(item)).clicked()
                {
                    self.block = block;
                }
            }
        });
        let is_listed = |property: &Property| property.name != "channel";
        if self.block.choices().any(|(property, _)| is_listed(property)) {
            let lists = ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 4.0;
                block_options::setting_lists(ui, self.block, is_listed)
            });
            self.block = lists.inner.unwrap_or(self.block);
        }
        if self.block.is_adjustable() {
            self.block = channels::row(ui, self.block).unwrap_or(self.block);
        }
        wants_palette.inner
    }
}

/// Shows the box's size, and its corners as numbers to drag or type. Gives the box as it then is.
fn corner_fields(ui: &mut egui::Ui, corners: &mut [BlockPos; 2], labels: &Labels) -> BlockBox {
    let region = BlockBox::new(corners[0], corners[1]);
    let size = egui::RichText::new(format!(
        "{}  =  {}",
        size_text(region.size()),
        counted(region.volume(), "block")
    ))
    .size(20.0);
    egui::Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(egui::Label::new(size).truncate()),
        |ui| ui.colored_label(FAINT, format!("{} closes", labels.back())),
    );
    egui::Grid::new("corners").min_col_width(72.0).show(ui, |ui| {
        for (BlockPos(corner), name) in corners.iter_mut().zip(["From", "To"]) {
            ui.label(name);
            for (axis, prefix) in ["x ", "y ", "z "].into_iter().enumerate() {
                let range = WORLD.min().0[axis]..=WORLD.max().0[axis];
                ui.add(egui::DragValue::new(&mut corner[axis]).prefix(prefix).speed(0.1).range(range));
            }
            ui.end_row();
        }
    });
    BlockBox::new(corners[0], corners[1])
}

fn drawing_buttons(ui: &mut egui::Ui, [from, to]: [BlockPos; 2], block: Block) -> Option<Command> {
    let region = BlockBox::new(from, to);
    let tools = [
        ("Fill", Command::Fill(region, block)),
        ("Walls", Command::Draw(Figure::Walls(region), block)),
        ("Hollow", Command::Draw(Figure::Hollow(region), block)),
        ("Sphere", Command::Draw(Figure::Ball(region), block)),
        ("Line", Command::Draw(Figure::Line(from, to), block)),
        ("Clear", Command::Fill(region, Block::AIR)),
    ];
    ui.horizontal(|ui| buttons(ui, tools)).inner
}

/// Shows Copy, Cut, Undo and Redo. Says whether the box has been copied or cut.
fn clipboard_buttons(ui: &mut egui::Ui, region: BlockBox, driver: &mut Driver) -> bool {
    let [copy, cut] = ["Copy", "Cut"].map(|name| ui.button(name).clicked());
    if let Some(command) = buttons(ui, [("Undo", Command::Undo), ("Redo", Command::Redo)]) {
        driver.order(command);
    }
    (copy || cut)
        && driver.attempt(Command::Copy(region))
        && (copy || driver.attempt(Command::Fill(region, Block::AIR)))
}

fn buttons<const N: usize>(ui: &mut egui::Ui, tools: [(&str, Command); N]) -> Option<Command> {
    tools.map(|(name, command)| ui.button(name).clicked().then_some(command)).into_iter().flatten().next()
}
