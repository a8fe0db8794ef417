//! The panel that lists the player's blueprints and the game's own with pictures, and starts a paste of one.

mod gallery;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, FontId, Rect, Sense, Stroke, vec2};

use self::gallery::{BlueprintSource, Gallery, Preview};
use super::theme::{self, ACCENT, ERROR, FAINT, PANEL, TEXT, WELL};
use super::{folders, hotbar, titles};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{Driver, WorldLibrary};
use crate::game::Command;
use crate::script::ShippedBlueprint;

const COLUMNS: usize = 5;
const CARD: egui::Vec2 = vec2(140.0, 170.0);
const PICTURE: f32 = 128.0;
const SPACING: f32 = 6.0;
/// The cards leave room for a scroll bar.
const WIDTH: f32 = COLUMNS as f32 * (CARD.x + SPACING) + 10.0;
/// The height of the panel without its cards, and with the gaps round it.
const TRIM_HEIGHT: f32 = 116.0;
/// The folder is read again this often, since the player may be adding files to it.
const READ_PERIOD: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    app.init_resource::<Blueprints>()
        .add_systems(OnEnter(Mode::Blueprints), (open, read_folder))
        .add_systems(
            Update,
            read_folder.run_if(in_state(Mode::Blueprints).and_then(on_real_timer(READ_PERIOD))),
        )
        .add_systems(OnExit(Mode::Blueprints), |panel: Res<Blueprints>| panel.gallery.stop());
}

#[derive(Resource, Default)]
pub struct Blueprints {
    files: Vec<BlueprintSource>,
    search: String,
    selected: Option<BlueprintSource>,
    gallery: Gallery,
}

fn open(mut panel: ResMut<Blueprints>) {
    (panel.search, panel.selected) = default();
}

fn read_folder(library: Res<WorldLibrary>, mut panel: ResMut<Blueprints>) {
    let own = library.blueprints().into_iter().map(BlueprintSource::File);
    panel.files = own.chain(ShippedBlueprint::ALL.map(BlueprintSource::Shipped)).collect();
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    (library, labels): (Res<WorldLibrary>, Labels),
    mut panel: ResMut<Blueprints>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let height = context.viewport_rect().height() - TRIM_HEIGHT - hotbar::HEIGHT;
    let chosen = theme::panel(context, "blueprints", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACING);
        theme::compact(ui);
        let heading = |ui: &mut egui::Ui| ui.label(egui::RichText::new("Blueprints").heading());
        egui::Sides::new().show(ui, heading, |ui| {
            folders::open_button(ui, &library.exports(), &mut driver.feedback);
            if ui.button("Import").on_hover_text("Adds a file from anywhere to this list").clicked() {
                mode.set(Mode::Importing);
            }
            ui.add(
                egui::TextEdit::singleline(&mut panel.search)
                    .hint_text("Search")
                    .desired_width(220.0)
                    .margin(4),
            );
        });
        let opened = panel.cards(ui, height);
        let hint = |ui: &mut egui::Ui| {
            ui.colored_label(FAINT, format!("Double-click one to paste it. {} closes.", labels.back()))
        };
        let paste = |ui: &mut egui::Ui| ui.add_enabled(panel.selected.is_some(), egui::Button::new("Paste"));
        let is_pasted = egui::Sides::new().show(ui, hint, paste).1.clicked();
        panel.selected.clone().filter(|_| opened || is_pasted)
    });
    let start_paste = |source| match source {
        BlueprintSource::File(file) => driver.import(&file.path),
        BlueprintSource::Shipped(shipped) => {
            driver.order(Command::SetBlueprint(shipped.blueprint()));
            true
        }
    };
    if chosen.is_some_and(start_paste) || theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

impl Blueprints {
    /// Shows a card for each file, and says whether the selected one is opened. One click selects and a second opens.
    /// If the first click opened a file, the second half of a double click would paste it.
    fn cards(&mut self, ui: &mut egui::Ui, height: f32) -> bool {
        let wanted = self.search.trim().to_lowercase();
        let files: Vec<&BlueprintSource> =
            self.files.iter().filter(|file| title(file).to_lowercase().contains(&wanted)).collect();
        self.selected.take_if(|selected| !files.contains(&&*selected));
        let (mut on_show, mut is_opened) = (Vec::new(), false);
        let area =
            egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show_rows(ui, CARD.y, files.len().div_ceil(COLUMNS), |ui, rows| {
            if files.is_empty() {
                ui.label("No blueprint has that in its name.");
            }
            for row in files.chunks(COLUMNS).take(rows.end).skip(rows.start) {
                on_show.extend(row);
                ui.horizontal(|ui| {
                    for file in row {
                        let is_selected = self.selected.as_ref() == Some(file);
                        if card(ui, file, self.gallery.preview(file), is_selected).clicked() {
                            (is_opened, self.selected) = (is_selected, Some((*file).clone()));
                        }
                    }
                });
            }
        });
        self.gallery.tend(ui.ctx(), &on_show);
        is_opened
    }
}

fn card(
    ui: &mut egui::Ui,
    file: &BlueprintSource,
    preview: Option<&Preview>,
    is_selected: bool,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::CLICK);
    let stroke = match (is_selected, response.hovered()) {
        (true, _) => Stroke::new(2.5, ACCENT),
        (false, true) => Stroke::new(1.5, TEXT),
        (false, false) => Stroke::NONE,
    };
    let painter = ui.painter();
    painter.rect(rect, 8, WELL, stroke, egui::StrokeKind::Inside);
    let frame = Rect::from_center_size(
        rect.center_top() + vec2(0.0, 4.0 + PICTURE / 2.0),
        egui::Vec2::splat(PICTURE),
    );
    let in_frame = |text: &str, colour| {
        painter.text(frame.center(), Align2::CENTER_CENTER, text, FontId::proportional(15.0), colour);
    };
    let (name, format) = match file {
        BlueprintSource::File(file) => {
            (file.name.clone(), format!(".{}", file.path.extension().unwrap_or_default().display()))
        }
        BlueprintSource::Shipped(shipped) => (shipped.name.to_owned(), String::new()),
    };
    let (caption, remark) = match preview {
        Some(Preview::Model { picture, size, contents }) => {
            egui::Image::new(picture).paint_at(ui, frame);
            (format!("{}  {format}", titles::size_text(*size)), contents.clone())
        }
        Some(Preview::TooLarge) => {
            in_frame("No picture", FAINT);
            (format, "It is too large for a picture, but may still be pasted.".to_owned())
        }
        Some(Preview::Faulty(problem)) => {
            in_frame("Cannot be read", ERROR);
            (format, theme::capitalised(problem))
        }
        None => {
            in_frame("…", FAINT);
            (format, "Its picture is being drawn.".to_owned())
        }
    };
    for (text, size, colour, down) in [(name, 15.0, TEXT, 0.0), (caption, 12.0, FAINT, 18.0)] {
        let mut job = egui::text::LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(PICTURE);
        let line = painter.layout_job(job);
        painter.galley(frame.center_bottom() + vec2(-line.size().x / 2.0, down), line, colour);
    }
    response.on_hover_text(format!("{}\n{remark}", title(file)))
}

/// The name of a file, or what one of the game's own blueprints is.
fn title(source: &BlueprintSource) -> String {
    match source {
        BlueprintSource::File(file) => file.path.file_name().unwrap_or_default().display().to_string(),
        BlueprintSource::Shipped(shipped) => shipped.description().to_owned(),
    }
}
