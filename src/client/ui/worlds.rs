//! The list of worlds.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Atom, RichText, TextEdit};

use super::folders;
use super::theme::{self, ACCENT, ERROR, FAINT, PANEL, WELL};
use crate::client::common::{Feedback, Mode, ModeSwitch};
use crate::client::running::{
    CurrentGame, Scripts, WorldAction, WorldLibrary, WorldListChanged, WorldRequest, scene_title,
};
use crate::game::{BoxKind, Scene};
use crate::script::counted;
use crate::storage::{StorageFault, THUMBNAIL, WorldEntry};

const WIDTH: f32 = 620.0;
const PICTURE: egui::Vec2 = egui::vec2(128.0, 72.0);
const LONGEST_NAME: usize = 200;
/// The scenes that a new world can start from. `void` is left to scripts, as it has nothing to stand on or to build
/// against.
const SCENES: [(Scene, &str); 13] = [
    (Scene::Playground, "a bit of everything, in the hills"),
    (Scene::Hills, "endless, untouched land"),
    (Scene::Flat, "an endless lawn to build on"),
    (Scene::FruitBox(BoxKind::Flat), "drop fruits and merge them"),
    (Scene::FruitBox(BoxKind::Deep), "the same, in depth"),
    (Scene::Crane, "fish for plushes"),
    (Scene::SkyCourse, "roll, jump and squeeze against the clock"),
    (Scene::BallCourse, "a short, easy run for the ball"),
    (Scene::Demolition, "a castle, dominoes and bombs"),
    (Scene::Garage, "a car, a track and the tools to build more"),
    (Scene::Dam, "a reservoir to let loose on a valley of fruit"),
    (Scene::Factory, "belts and ramps that make melons"),
    (Scene::Stairs, "a gold pyramid on a lawn"),
];

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::Worlds), open).add_systems(
        Update,
        read_again.run_if(on_message::<WorldListChanged>.and_then(in_state(Mode::Worlds))),
    );
}

#[derive(Resource)]
pub struct WorldList {
    /// The worlds with their thumbnails, or none if the list must be read again.
    worlds: Option<Vec<(WorldEntry, Option<egui::TextureHandle>)>>,
    /// The question that is being asked about one of the worlds.
    question: Option<(PathBuf, Question)>,
    name: String,
    scene: Scene,
    seed: String,
}

enum Question {
    Name(String),
    Delete,
    RestoreBackup,
}

fn open(mut commands: Commands) {
    commands.insert_resource(WorldList {
        worlds: None,
        question: None,
        name: String::new(),
        scene: Scene::Playground,
        seed: String::new(),
    });
}

fn read_again(mut list: ResMut<WorldList>) {
    list.worlds = None;
    list.question = None;
}

pub fn show(
    mut contexts: EguiContexts,
    (mut current, library, scripts): (ResMut<CurrentGame>, Res<WorldLibrary>, Res<Scripts>),
    (mut requests, mut mode, mut feedback): (MessageWriter<WorldRequest>, ModeSwitch, Feedback),
    mut list: ResMut<WorldList>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let read = || {
        // A world that is being imported is not in the folder yet.
        let entries = (!scripts.serve_player()).then(|| library.list(&mut current))??;
        Some(entries.into_iter().map(|entry| with_picture(context, entry)).collect())
    };
    let Some(worlds) = list.worlds.take().or_else(read) else { return Ok(()) };
    let mut request = None;
    theme::panel(context, "worlds", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        // The button is at the top, since notices show at the bottom and would cover it there.
        let heading = |ui: &mut egui::Ui| ui.label(RichText::new("Worlds").heading());
        egui::Sides::new().show(ui, heading, |ui| {
            if ui.button("Back").clicked() {
                mode.set(Mode::Paused);
            }
            folders::open_button(ui, &library.exported_worlds(), &mut feedback);
            if ui.button("Import").on_hover_text("Adds a world from its file").clicked() {
                mode.set(Mode::ImportingWorld);
            }
        });
        if ui.horizontal(|ui| list.new_world_row(ui)).inner {
            request = Some(list.creation(&worlds));
        }
        ui.separator();
        let height = context.viewport_rect().height() - 200.0;
        let mut rows = |ui: &mut egui::Ui, deleted: bool| {
            for (entry, picture) in worlds.iter().filter(|(entry, _)| entry.deleted == deleted) {
                let is_current = current.file().is_at(&entry.path);
                let asked = list.row(ui, entry, picture.as_ref(), is_current);
                request = request.take().or(asked);
            }
        };
        let area = egui::ScrollArea::vertical().auto_shrink([false, true]);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            rows(ui, false);
            if worlds.iter().any(|(entry, _)| entry.deleted) {
                ui.collapsing("Deleted worlds", |ui| rows(ui, true));
            }
        });
    });
    list.worlds = Some(worlds);
    requests.write_batch(request);
    Ok(())
}

impl WorldList {
    /// The request for the new world that the fields describe.
    fn creation(&self, worlds: &[(WorldEntry, Option<egui::TextureHandle>)]) -> WorldRequest {
        let name = match self.name.trim() {
            "" => unused_name(&scene_title(self.scene), worlds),
            name => name.to_owned(),
        };
        WorldRequest::Create { name, scene: self.scene, seed: seed_of(&self.seed) }
    }

    /// Shows the fields for a new world, and says whether Create was clicked.
    fn new_world_row(&mut self, ui: &mut egui::Ui) -> bool {
        ui.add(
            TextEdit::singleline(&mut self.name)
                .hint_text("Name of a new world")
                .char_limit(LONGEST_NAME)
                .desired_width(230.0)
                .margin(4),
        );
        egui::ComboBox::from_id_salt("scene")
            .width(130.0)
            .height(400.0)
            .selected_text(scene_title(self.scene))
            .show_ui(ui, |ui| {
                for (scene, about) in SCENES {
                    let choice = (scene_title(scene), Atom::grow(), RichText::new(about).color(FAINT));
                    ui.add(
                        egui::Button::selectable(self.scene == scene, choice)
                            .min_size(egui::vec2(400.0, 0.0)),
                    )
                    .clicked()
                    .then(|| self.scene = scene);
                }
            });
        ui.add(
            TextEdit::singleline(&mut self.seed).hint_text("Seed, or random").desired_width(140.0).margin(4),
        );
        ui.button("Create").clicked()
    }

    fn row(
        &mut self,
        ui: &mut egui::Ui,
        entry: &WorldEntry,
        picture: Option<&egui::TextureHandle>,
        in_play: bool,
    ) -> Option<WorldRequest> {
        let row = ui.horizontal(|ui| {
            let rect = ui.allocate_exact_size(PICTURE, egui::Sense::hover()).0;
            ui.painter().rect_filled(rect, 6, WELL);
            picture
                .into_iter()
                .for_each(|picture| egui::Image::new(picture).corner_radius(6).paint_at(ui, rect));
            let details = ui.vertical(|ui| {
                ui.add(egui::Label::new(RichText::new(&entry.name).size(19.0)).truncate());
                match &entry.fault {
                    Some(fault) => ui.colored_label(ERROR, theme::capitalised(&fault.to_string())),
                    None if in_play => ui.colored_label(ACCENT, "You are in this world"),
                    None => ui.colored_label(FAINT, format!("Saved {}", ago(entry.saved_at))),
                };
                let buttons = ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 5.0;
                    match self.answer(ui, entry) {
                        Some(agreed) => agreed.map(|action| WorldRequest::Act(entry.path.clone(), action)),
                        None => self.offer(ui, entry, in_play),
                    }
                });
                buttons.inner
            });
            details.inner
        });
        ui.add_space(6.0);
        row.inner
    }

    fn offer(&mut self, ui: &mut egui::Ui, entry: &WorldEntry, in_play: bool) -> Option<WorldRequest> {
        let act = |action| WorldRequest::Act(entry.path.clone(), action);
        let mut button =
            |name: &str, enabled: bool| ui.add_enabled(enabled, egui::Button::new(name)).clicked();
        if entry.deleted {
            return button("Bring back", true).then(|| act(WorldAction::SetDeleted(false)));
        }
        let (is_whole, is_free) =
            (entry.fault.is_none(), !matches!(entry.fault, Some(StorageFault::InUse | StorageFault::Newer)));
        let [open, rename, duplicate, export] =
            ["Play", "Rename", "Duplicate", "Export"].map(|name| button(name, is_whole));
        let questions = [
            (rename, Question::Name(entry.name.clone())),
            (button("Restore backup", is_free && !entry.backups.is_empty()), Question::RestoreBackup),
            (
                button("Delete", !in_play && !matches!(entry.fault, Some(StorageFault::InUse))),
                Question::Delete,
            ),
        ];
        if let Some((_, question)) = questions.into_iter().find(|(clicked, _)| *clicked) {
            self.question = Some((entry.path.clone(), question));
        }
        open.then(|| act(WorldAction::Open))
            .or_else(|| duplicate.then(|| act(WorldAction::Duplicate(format!("{} (copy)", entry.name)))))
            .or_else(|| export.then(|| WorldRequest::Export(entry.path.clone())))
    }

    /// Shows the question about a world, if there is one, and gives the action once the player agrees to it.
    fn answer(&mut self, ui: &mut egui::Ui, entry: &WorldEntry) -> Option<Option<WorldAction>> {
        let (_, question) = self.question.as_mut().filter(|(path, _)| *path == entry.path)?;
        let (agreed, action) = match question {
            Question::Name(name) => {
                let field = ui
                    .add(TextEdit::singleline(name).char_limit(LONGEST_NAME).desired_width(260.0).margin(4));
                let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
                ui.memory(|memory| memory.focused().is_none()).then(|| field.request_focus());
                let agreed = ui.button("Rename").clicked() || entered;
                (agreed && !name.trim().is_empty(), WorldAction::Rename(name.trim().to_owned()))
            }
            Question::Delete => {
                ui.label("Move it to the deleted worlds?");
                (ui.button("Delete").clicked(), WorldAction::SetDeleted(true))
            }
            Question::RestoreBackup => {
                ui.label("Go back to")
                    .on_hover_text("The world as it is now is kept among the deleted worlds.");
                let clicked = entry
                    .backups
                    .iter()
                    .map(|(backup, saved_at)| ui.button(ago(*saved_at)).clicked().then_some(backup));
                let chosen = clicked.fold(None, Option::or);
                (chosen.is_some(), WorldAction::RestoreBackup(chosen.cloned().unwrap_or_default()))
            }
        };
        if ui.button("Cancel").clicked() {
            self.question = None;
        }
        Some(agreed.then_some(action))
    }
}

fn with_picture(context: &egui::Context, mut entry: WorldEntry) -> (WorldEntry, Option<egui::TextureHandle>) {
    let image = entry.thumbnail.take().map(|pixels| egui::ColorImage::from_rgb(THUMBNAIL, &pixels));
    (entry, image.map(|image| context.load_texture("thumbnail", image, egui::TextureOptions::LINEAR)))
}

/// Gives the name, with a number after it if a world has it already.
fn unused_name(name: &str, worlds: &[(WorldEntry, Option<egui::TextureHandle>)]) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2_u64..).map(|number| format!("{name} {number}")));
    names.find(|name| worlds.iter().all(|(entry, _)| entry.name != *name)).unwrap_or_default()
}

/// Turns the seed's field into a seed. A number is used as it is, other text is hashed, and an empty field gives a
/// random seed.
fn seed_of(text: &str) -> u64 {
    match text.trim() {
        "" => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64,
        text => (text.parse().or_else(|_| text.parse().map(i64::cast_unsigned)))
            .unwrap_or_else(|_| xxhash_rust::xxh3::xxh3_64(text.as_bytes())),
    }
}

fn ago(time: u64) -> String {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().saturating_sub(time);
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units
        .into_iter()
        .find(|&(length, _)| seconds >= length)
        .map(|(length, unit)| (seconds / length, unit))
    {
        None => "a moment ago".to_owned(),
        Some((count, unit)) => format!("{} ago", counted(count, unit)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scene_but_the_void_can_be_started_without_the_console() {
        let is_offered = |scene: &Scene| SCENES.iter().any(|(offered, _)| offered == scene);
        assert_eq!(Scene::all().filter(|scene| !is_offered(scene)).collect::<Vec<Scene>>(), [Scene::Void]);
    }
}
