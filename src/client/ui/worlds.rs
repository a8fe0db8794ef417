//! The list of worlds.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Atom, RichText, TextEdit};

use super::theme::{self, ACCENT, ERROR, FAINT, PANEL, WELL};
use crate::client::mode::Mode;
use crate::client::saves::Errand;
use crate::client::session::{Notice, Session};
use crate::game::{BoxKind, Scene};
use crate::storage::{Entry, Fault, THUMBNAIL};

const WIDTH: f32 = 620.0;
const PICTURE: egui::Vec2 = egui::vec2(128.0, 72.0);
const LONGEST_NAME: usize = 200;
/// `void` is for scripts: it has nothing to stand on or to build against.
const SCENES: [(Scene, &str); 9] = [
    (Scene::Playground, "a bit of everything, in the hills"),
    (Scene::Hills, "endless, untouched land"),
    (Scene::Flat, "an endless lawn to build on"),
    (Scene::FruitBox(BoxKind::Flat), "drop fruits and merge them"),
    (Scene::FruitBox(BoxKind::Deep), "the same, in depth"),
    (Scene::Crane, "fish for plushes"),
    (Scene::BallCourse, "roll against the clock"),
    (Scene::Factory, "belts and ramps that make melons"),
    (Scene::Stairs, "a gold pyramid on a lawn"),
];

/// It lasts while the list is shown.
pub struct List {
    /// None when they must be read again.
    worlds: Option<Vec<(Entry, Option<egui::TextureHandle>)>>,
    /// What is being asked about one of them.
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

pub fn show(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut mode: ResMut<Mode>,
    mut list: Local<Option<List>>,
) -> Result {
    if *mode != Mode::Worlds {
        *list = None;
        return Ok(());
    }
    let (context, session) = (contexts.ctx_mut()?, &mut *session);
    let list = list.get_or_insert_with(|| List {
        worlds: None,
        question: None,
        name: String::new(),
        scene: Scene::Playground,
        seed: String::new(),
    });
    let worlds = list.worlds.take().unwrap_or_else(|| {
        session
            .saves
            .entries(&mut session.game)
            .into_iter()
            .map(|entry| with_picture(context, entry))
            .collect()
    });
    let (mut errand, mut create) = (None, false);
    theme::panel(context, "worlds", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        // Notices show at the bottom, and would cover a button there.
        let heading = |ui: &mut egui::Ui| ui.label(RichText::new("Worlds").heading());
        if egui::Sides::new().show(ui, heading, |ui| ui.button("Back")).1.clicked() {
            *mode = Mode::Paused;
        }
        create = ui.horizontal(|ui| list.new_world_row(ui)).inner;
        ui.separator();
        let height = context.viewport_rect().height() - 200.0;
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, |ui| {
                let mut rows = |ui: &mut egui::Ui, deleted: bool| {
                    for (entry, picture) in worlds.iter().filter(|(entry, _)| entry.deleted == deleted) {
                        let asked =
                            list.row(ui, entry, picture.as_ref(), session.saves.is_in_play(&entry.path));
                        errand = errand.take().or(asked.map(|asked| (asked, entry.path.clone())));
                    }
                };
                rows(ui, false);
                if worlds.iter().any(|(entry, _)| entry.deleted) {
                    ui.collapsing("Deleted worlds", |ui| rows(ui, true));
                }
            });
    });

    let (outcome, enters) = match errand {
        Some((errand, path)) => {
            let enters = matches!(errand, Errand::Open);
            (session.run(errand, &path), enters)
        }
        None if create => {
            let name = Some(list.name.trim())
                .filter(|name| !name.is_empty())
                .map_or_else(|| unused_name(&scene_title(list.scene), &worlds), str::to_owned);
            (session.create_world(&name, list.scene, seed_of(&list.seed)), true)
        }
        None => {
            list.worlds = Some(worlds);
            return Ok(());
        }
    };
    list.question = None;
    match outcome {
        Ok(()) if enters => *mode = Mode::Playing,
        Ok(()) => {}
        Err(problem) => session.notice = Some(Notice::Problem(problem)),
    }
    Ok(())
}

impl List {
    /// Says whether to make it.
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
        entry: &Entry,
        picture: Option<&egui::TextureHandle>,
        in_play: bool,
    ) -> Option<Errand> {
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
                ui.horizontal(|ui| self.answer(ui, entry).unwrap_or_else(|| self.offer(ui, entry, in_play)))
                    .inner
            });
            details.inner
        });
        ui.add_space(6.0);
        row.inner
    }

    fn offer(&mut self, ui: &mut egui::Ui, entry: &Entry, in_play: bool) -> Option<Errand> {
        let mut button =
            |name: &str, enabled: bool| ui.add_enabled(enabled, egui::Button::new(name)).clicked();
        if entry.deleted {
            return button("Bring back", true).then_some(Errand::SetDeleted(false));
        }
        let (is_whole, is_free) =
            (entry.fault.is_none(), !matches!(entry.fault, Some(Fault::InUse | Fault::Newer)));
        let [open, rename, duplicate] = ["Play", "Rename", "Duplicate"].map(|name| button(name, is_whole));
        let questions = [
            (rename, Question::Name(entry.name.clone())),
            (button("Restore backup", is_free && !entry.backups.is_empty()), Question::RestoreBackup),
            (button("Delete", !in_play && !matches!(entry.fault, Some(Fault::InUse))), Question::Delete),
        ];
        if let Some((_, question)) = questions.into_iter().find(|(clicked, _)| *clicked) {
            self.question = Some((entry.path.clone(), question));
        }
        open.then_some(Errand::Open)
            .or_else(|| duplicate.then(|| Errand::Duplicate(format!("{} (copy)", entry.name))))
    }

    /// Shows the question about a world, if there is one, and gives the errand once it is agreed to.
    fn answer(&mut self, ui: &mut egui::Ui, entry: &Entry) -> Option<Option<Errand>> {
        let (_, question) = self.question.as_mut().filter(|(path, _)| *path == entry.path)?;
        let (agreed, errand) = match question {
            Question::Name(name) => {
                let field = ui
                    .add(TextEdit::singleline(name).char_limit(LONGEST_NAME).desired_width(260.0).margin(4));
                let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
                ui.memory(|memory| memory.focused().is_none()).then(|| field.request_focus());
                let agreed = ui.button("Rename").clicked() || entered;
                (agreed && !name.trim().is_empty(), Errand::Rename(name.trim().to_owned()))
            }
            Question::Delete => {
                ui.label("Move it to the deleted worlds?");
                (ui.button("Delete").clicked(), Errand::SetDeleted(true))
            }
            Question::RestoreBackup => {
                ui.label("Go back to")
                    .on_hover_text("The world as it is now is kept among the deleted worlds.");
                let clicked = entry
                    .backups
                    .iter()
                    .map(|(backup, saved_at)| ui.button(ago(*saved_at)).clicked().then_some(backup));
                let chosen = clicked.fold(None, Option::or);
                (chosen.is_some(), Errand::RestoreBackup(chosen.cloned().unwrap_or_default()))
            }
        };
        if ui.button("Cancel").clicked() {
            self.question = None;
        }
        Some(agreed.then_some(errand))
    }
}

fn with_picture(context: &egui::Context, mut entry: Entry) -> (Entry, Option<egui::TextureHandle>) {
    let image = entry.thumbnail.take().map(|pixels| egui::ColorImage::from_rgb(THUMBNAIL, &pixels));
    (entry, image.map(|image| context.load_texture("thumbnail", image, egui::TextureOptions::LINEAR)))
}

/// With a number after it, if a world has it already.
fn unused_name(name: &str, worlds: &[(Entry, Option<egui::TextureHandle>)]) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2_u64..).map(|number| format!("{name} {number}")));
    names.find(|name| worlds.iter().all(|(entry, _)| entry.name != *name)).unwrap_or_default()
}

pub fn scene_title(scene: Scene) -> String {
    theme::capitalised(&scene.name().replace('-', " ").replace("3d", "3D"))
}

/// A number is itself, any other text stands for one, and nothing is left to chance.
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
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
    }
}
