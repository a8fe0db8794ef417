//! The palette of every block and toy. It fills the hotbar, or chooses the block for a selected box's tools.

mod catalogue;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, Sense};

use self::catalogue::{Findings, HEADINGS};
use super::build_panel::Brush;
use super::hotbar::TILE;
use super::icons::Icons;
use super::theme::{self, ACCENT, FAINT, PANEL};
use super::titles::title;
use super::{block_options, channels, joints, toy_tools};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::{Builder, InputState, Labels};
use crate::client::running::Driver;
use crate::game::{Command, Item};
use crate::toys::{ReadyProp, Toy};
use crate::world::Block;

const WIDTH: f32 = 748.0;
const HEADING_WIDTH: f32 = 88.0;
const SMALL_TILE: f32 = 30.0;
const SPACING: f32 = 3.0;
/// The list keeps the height of its headings during a search, so that the rows under it stay where they are.
const LIST_HEIGHT: f32 = HEADINGS.len() as f32 * (SMALL_TILE + SPACING) - SPACING;
/// The rows that change the chosen block keep this height for the same reason.
const OPTIONS_HEIGHT: f32 = 99.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Palette>()
        .add_systems(OnEnter(Mode::Palette), |mut palette: ResMut<Palette>| palette.search.clear())
        .add_systems(OnExit(Mode::Palette), |mut input: ResMut<InputState>| input.pointed_item = None);
}

#[derive(Resource)]
pub struct Palette {
    search: String,
    findings: Findings,
    /// The list shows paint in the colour that it last had.
    paint: Block,
}

impl Default for Palette {
    fn default() -> Self {
        Self { search: String::new(), findings: Findings::default(), paint: Block::paint([238, 68, 68]) }
    }
}

/// Shows items as tiles, and notes what the player does with them in one frame.
struct Tiles<'a> {
    icons: &'a Icons,
    /// The item in hand, or the block for the box.
    chosen: Item,
    pointed_at: Option<Item>,
    taken: Option<Item>,
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    (icons, builder): (Res<Icons>, Res<Builder>),
    (mut palette, mut brush): (ResMut<Palette>, ResMut<Brush>),
    mut input: ParamSet<(Labels, ResMut<InputState>)>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if std::mem::take(&mut input.p1().took_key) {
        context.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
    }
    let (hotbar, labels) = (driver.game().hotbar().clone(), input.p0());
    let mode_under = builder.mode_under_palette();
    let is_for_box = mode_under == Mode::Building;
    let is_offered = |item: Item| !is_for_box || matches!(item, Item::Block(_));
    let chosen = if is_for_box { Item::Block(brush.block) } else { hotbar.held() };
    let mut tiles = Tiles { icons: &icons, chosen, pointed_at: None, taken: None };

    theme::panel(context, "palette", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACING);
        ui.horizontal(|ui| {
            tiles.taken = palette.search_field(ui, is_offered);
            let (name, next) = if is_for_box {
                ("Back to the box", Mode::Building)
            } else {
                ("Blueprints", Mode::Blueprints)
            };
            if ui.add_sized(ui.available_size(), egui::Button::new(name)).clicked() {
                mode.set(next);
            }
        });
        ui.add_space(2.0);
        palette.list(ui, &mut tiles, is_offered);
        ui.separator();
        ui.vertical(|ui| {
            ui.set_min_height(OPTIONS_HEIGHT);
            palette.options(ui, &mut tiles);
        });
        let back = labels.back();
        if is_for_box {
            return hint(ui, &format!("Click a block for the box's tools. {back} goes back to the box."));
        }
        ui.add_space(2.0);
        if let Some(command) = ui.horizontal(|ui| toy_tools::buttons(ui, driver.game(), &labels)).inner {
            let closes = matches!(command, Command::Become(_) | Command::Shower(_));
            if driver.attempt(command) && closes {
                mode.set(Mode::Playing);
            }
        }
        let slot = hotbar.chosen().number();
        hint(
            ui,
            &format!(
                "Click to put it in slot {slot}. For another slot, press its number or drag it there. {back} closes."
            ),
        );
    });

    input.p1().pointed_item = tiles.pointed_at;
    match tiles.taken {
        Some(Item::Block(block)) if is_for_box => brush.block = block,
        Some(item) => driver.order(Command::Stock(hotbar.chosen(), item)),
        None => {}
    }
    paint_dragged_item(context, &icons);
    if theme::pressed_outside(context) {
        mode.set(mode_under);
    }
    Ok(())
}

impl Palette {
    /// Shows the search field, and gives the item that Enter takes.
    fn search_field(&mut self, ui: &mut egui::Ui, is_offered: impl Fn(Item) -> bool) -> Option<Item> {
        let field = egui::TextEdit::singleline(&mut self.search)
            .hint_text("Click here to search: slate, door, red wool, oak stairs")
            .char_limit(80)
            .desired_width(WIDTH - 150.0)
            .margin(6);
        let field = ui.add(field);
        if field.changed() {
            self.findings = catalogue::search(&self.search, is_offered);
        }
        let is_entered = self.is_searching() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        self.findings.favourite.filter(|_| is_entered)
    }

    fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// Shows every item under its heading, or else what the search has found.
    fn list(&self, ui: &mut egui::Ui, tiles: &mut Tiles, is_offered: impl Fn(Item) -> bool) {
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT).show(ui, |ui| {
            if self.is_searching() {
                return self.found(ui, tiles);
            }
            let painted =
                |item| if item == Item::Block(Block::PAINT) { Item::Block(self.paint) } else { item };
            for (index, heading) in HEADINGS.into_iter().enumerate() {
                let items =
                    Item::all().filter(|&item| is_offered(item) && catalogue::heading_of(item) == index);
                tiles.row(ui, heading, items.map(painted).collect());
            }
        });
    }

    fn found(&self, ui: &mut egui::Ui, tiles: &mut Tiles) {
        match self.findings.favourite {
            Some(item) => _ = ui.colored_label(ACCENT, format!("Enter takes: {}", title(item))),
            None if self.findings.items.is_empty() => _ = ui.label("Nothing has that in its name."),
            None => _ = ui.colored_label(FAINT, "Click one, or type more."),
        }
        tiles.row(ui, "Found", self.findings.items.clone());
    }

    /// Shows the rows that change the chosen block. Unless that takes a colour, the colours are those of paint.
    fn options(&mut self, ui: &mut egui::Ui, tiles: &mut Tiles) {
        if let Item::Toy(Toy::Prop(prop)) = tiles.chosen {
            let resized = headed(ui, "Size", |ui| toy_tools::size_slider(ui, prop));
            let softened = headed(ui, "Squish", |ui| toy_tools::squish_row(ui, prop));
            return tiles.taken = tiles.taken.or(resized.or(softened).map(|prop| Item::Toy(Toy::Prop(prop))));
        }
        let block = if let Item::Block(block) = tiles.chosen { block } else { Block::AIR };
        if block.kind() == Block::PAINT {
            self.paint = block.plain_material();
        }
        let has_full_rows = block.kind() == Block::DISPENSER || block.takes_colour();
        let rewired = (has_full_rows && block.is_adjustable()).then(|| channels::corner_list(ui, block));
        let changed = match block.kind() {
            Block::DISPENSER => block_options::dispenser_rows(ui, tiles.icons, block),
            _ if block.is_switch() => headed(ui, "Channel", |ui| channels::row(ui, block)),
            _ => {
                let material = if block.shapes().is_empty() { Block::PLANKS } else { block };
                tiles.row(ui, "Shapes", material.shape_choices().into_iter().map(Item::Block).collect());
                self.row_under_shapes(ui, block)
            }
        };
        tiles.taken = tiles.taken.or(changed.or(rewired.flatten()).map(Item::Block));
    }

    fn row_under_shapes(&self, ui: &mut egui::Ui, block: Block) -> Option<Block> {
        let is_kept = |name: &str| ["speed", "strength"].contains(&name);
        if block.choices().any(|(property, _)| is_kept(property.name)) {
            headed(ui, "Settings", |ui| {
                theme::compact(ui);
                let listed = block_options::setting_lists(ui, block, |property| is_kept(property.name));
                ui.add_space(24.0);
                headed(ui, "Channel", |ui| channels::row(ui, block)).or(listed)
            })
        } else if block.takes_colour() {
            headed(ui, "Colour", |ui| block_options::colour_row(ui, block))
        } else if block.is_adjustable() {
            headed(ui, "Channel", |ui| channels::row(ui, block))
        } else {
            headed(ui, "Paint", |ui| block_options::colour_row(ui, self.paint))
        }
    }
}

impl Tiles<'_> {
    /// Shows items beside a heading, in as many lines as they need.
    fn row(&mut self, ui: &mut egui::Ui, heading: &str, items: Vec<Item>) {
        if !items.is_empty() {
            headed(ui, heading, |ui| {
                ui.horizontal_wrapped(|ui| items.into_iter().for_each(|item| self.tile(ui, item)))
            });
        }
    }

    fn tile(&mut self, ui: &mut egui::Ui, item: Item) {
        let tile = self.icons.tile(ui, item, SMALL_TILE, item == self.chosen, Sense::CLICK | Sense::DRAG);
        tile.dnd_set_drag_payload(item);
        self.pointed_at = self.pointed_at.or(tile.contains_pointer().then_some(item));
        self.taken = self.taken.or(tile.clicked().then_some(item));
        tile.on_hover_ui(|ui| {
            let text = purpose(item).map_or(title(item), |purpose| format!("{}: {purpose}", title(item)));
            ui.add(egui::Label::new(text).extend());
        });
    }
}

/// Shows something to the right of its heading.
fn headed<R>(ui: &mut egui::Ui, heading: &str, contents: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(HEADING_WIDTH, SMALL_TILE), Sense::hover());
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            heading,
            egui::FontId::proportional(15.0),
            FAINT,
        );
        contents(ui)
    });
    row.inner
}

fn hint(ui: &mut egui::Ui, text: &str) {
    ui.label(RichText::new(text).size(14.0).color(FAINT));
}

fn paint_dragged_item(context: &egui::Context, icons: &Icons) {
    if let (Some(item), Some(pointer)) =
        (egui::DragAndDrop::payload::<Item>(context), context.pointer_latest_pos())
    {
        let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "dragged".into()));
        icons.paint(&painter, *item, egui::Rect::from_center_size(pointer, egui::Vec2::splat(TILE)));
    }
}

/// Says what an item does, if that is not plain from its looks.
fn purpose(item: Item) -> Option<&'static str> {
    Some(match item {
        Item::Block(block) => match block.kind() {
            Block::RAMP => "toys roll down it",
            Block::ICE => "slippery",
            Block::BOUNCE_PAD => "throws you and toys up",
            Block::CONVEYOR => "carries you and toys along",
            Block::FAN => "blows away from what it is put on",
            Block::DISPENSER => "drops toys from its underside",
            Block::SPOUT => "pours water away from what it is put on",
            Block::DRAIN => "takes away the water that touches it",
            Block::LEVER => "a click turns its channel on or off",
            Block::BUTTON => "a click turns its channel on for a second",
            Block::PLATE => "turns its channel on under you or a toy",
            Block::START_LINE => "leaving it starts a clock",
            Block::FINISH_LINE => "stops the clock",
            Block::LADDER => "walk into it to climb",
            Block::LAMP | Block::EMBERS | Block::TORCH | Block::LANTERN => "gives light",
            _ => return None,
        },
        Item::Toy(Toy::Prop(prop)) => match prop.ready() {
            None => "tosses what you last copied",
            Some(ReadyProp::Domino) => "hold the button and walk to lay a row",
            Some(ReadyProp::Bomb) => "goes off after 3 seconds",
            Some(_) => return None,
        },
        Item::Toy(_) => return None,
        Item::Wand => "makes a build or a tree come loose, and turns it back into blocks",
        Item::Joint(tool) => joints::purpose(tool.kind()),
        Item::Knife => "cuts a soft prop in two",
        Item::FruitBox(_) => "a game of merging fruits",
        Item::Crane => "a game of fishing for plushes",
        Item::Hand => "grabs or deletes toys with a click",
    })
}
