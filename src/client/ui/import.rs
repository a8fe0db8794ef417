//! The panel for choosing a model's file or a world's to import. It is not the system's dialog, so it works on every desktop and
//! with a gamepad.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2};
use directories::UserDirs;

use super::theme::{self, ACCENT, ERROR, FAINT, PANEL, TEXT};
use crate::client::common::{Mode, ModeSwitch, Platform};
use crate::client::input::Labels;
use crate::client::running::{Driver, WorldLibrary};
use crate::storage::WORLD_EXTENSION;
use crate::storage::models::IMPORT_EXTENSIONS;

const WIDTH: f32 = 620.0;
const LIST_HEIGHT: f32 = 280.0;
const ROW_HEIGHT: f32 = 25.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::Importing), open).add_systems(OnEnter(Mode::ImportingWorld), open);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Model,
    World,
}

impl FileKind {
    fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::World => "world",
        }
    }

    /// Files with these extensions are listed. Any other can be typed, since a format is recognised by its content.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Model => IMPORT_EXTENSIONS,
            Self::World => &[WORLD_EXTENSION],
        }
    }

    /// The mode of the list that such a file is added to.
    fn list(self) -> Mode {
        match self {
            Self::Model => Mode::Blueprints,
            Self::World => Mode::Worlds,
        }
    }
}

/// The panel's state. It keeps its folder from one import to the next.
#[derive(Resource)]
pub struct FileBrowser {
    kind: FileKind,
    /// The folders that have a button.
    places: Vec<(&'static str, PathBuf)>,
    folder: PathBuf,
    /// The text in the path field.
    typed: String,
    entries: io::Result<Vec<FolderEntry>>,
}

/// A folder or a file in the list. The order of the fields sorts folders first, and then by name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FolderEntry {
    is_file: bool,
    sorting_name: String,
    path: PathBuf,
}

/// Reads the folder afresh each time that the panel opens.
fn open(
    browser: Option<ResMut<FileBrowser>>,
    (mode, library): (Res<State<Mode>>, Res<WorldLibrary>),
    mut commands: Commands,
) {
    let (kind, exports) = match **mode {
        Mode::ImportingWorld => (FileKind::World, library.exported_worlds()),
        _ => (FileKind::Model, library.exports()),
    };
    match browser.filter(|browser| browser.kind == kind) {
        Some(mut browser) => browser.refresh(),
        None => commands.insert_resource(FileBrowser::new(kind, exports)),
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    (platform, labels): (Res<Platform>, Labels),
    mut browser: ResMut<FileBrowser>,
) -> Result {
    let (context, kind) = (contexts.ctx_mut()?, browser.kind);
    let chosen = theme::panel(context, "import", Align2::CENTER_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        let heading =
            |ui: &mut egui::Ui| ui.label(egui::RichText::new(format!("Import a {}", kind.name())).heading());
        if egui::Sides::new().show(ui, heading, |ui| ui.button("Back")).1.clicked() {
            mode.set(kind.list());
        }
        let chosen = [browser.place_row(ui), browser.path_field(ui), browser.list(ui)];
        ui.colored_label(FAINT, format!("{} {} goes back.", hint(*platform), labels.back()));
        chosen.into_iter().flatten().next()
    });
    match chosen {
        Some(path) if path.is_dir() || browser.places.iter().any(|place| place.1 == path) => {
            browser.enter(path)
        }
        Some(path) if kind == FileKind::Model && driver.import_and_keep(&path) => mode.set(Mode::Playing),
        Some(path) if kind == FileKind::World && driver.import_world(&path) => mode.set(Mode::Worlds),
        None if kind == FileKind::Model && theme::pressed_outside(context) => mode.set(Mode::Playing),
        _ => {}
    }
    Ok(())
}

fn hint(platform: Platform) -> &'static str {
    if platform.takes_dropped_files() {
        "Double-click a file, type its path, or drop it on the window."
    } else {
        "Double-click a file, or type its path."
    }
}

impl FileBrowser {
    /// The browser starts in the first of the usual folders that exists, which is where downloads go.
    fn new(kind: FileKind, exports: PathBuf) -> Self {
        let user = UserDirs::new();
        let user = user.as_ref();
        let usual = [
            ("Downloads", user.and_then(UserDirs::download_dir)),
            ("Desktop", user.and_then(UserDirs::desktop_dir)),
            ("Home", user.map(UserDirs::home_dir)),
        ];
        let usual = usual.into_iter().filter_map(|(name, folder)| Some((name, folder?.to_owned())));
        let places: Vec<_> = usual.chain([("Exports", exports)]).collect();
        let folder = places.iter().find(|place| place.1.is_dir()).unwrap_or(&places[0]).1.clone();
        let mut browser = Self { kind, places, folder, typed: String::new(), entries: Ok(Vec::new()) };
        browser.refresh();
        browser
    }

    fn refresh(&mut self) {
        self.enter(self.folder.clone());
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = std::path::absolute(&folder).unwrap_or(folder);
        (self.typed, self.entries) = (self.folder.display().to_string(), entries(&self.folder, self.kind));
    }

    /// Shows the buttons for the usual folders, and gives the one that is chosen.
    fn place_row(&self, ui: &mut egui::Ui) -> Option<PathBuf> {
        let row = ui.horizontal(|ui| {
            let parent = self.folder.parent();
            let goes_up = ui.add_enabled(parent.is_some(), egui::Button::new("Up")).clicked();
            let mut chosen = parent.filter(|_| goes_up);
            for (name, folder) in &self.places {
                if theme::option(ui, name, *folder == self.folder) {
                    chosen = Some(folder);
                }
            }
            chosen
        });
        row.inner.map(Path::to_owned)
    }

    fn path_field(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        let row = ui.horizontal(|ui| {
            let field =
                ui.add(egui::TextEdit::singleline(&mut self.typed).desired_width(WIDTH - 80.0).margin(4));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            theme::option(ui, "Open", false) || is_entered
        });
        row.inner.then(|| typed_path(&self.typed, &self.folder, std::env::home_dir().as_deref()))
    }

    /// Shows the folder's entries, and gives the one that is opened. One click selects and a second opens. If the
    /// first click opened a file, the second half of a double click would paste it.
    fn list(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        let entries = self.entries.as_deref().unwrap_or_default();
        let area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        let area = area.min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT);
        let mut chosen = None;
        area.show_rows(ui, ROW_HEIGHT, entries.len(), |ui, rows| {
            if let Err(error) = &self.entries {
                ui.colored_label(ERROR, format!("This folder cannot be read: {error}"));
            } else if entries.is_empty() {
                ui.label(format!(
                    "There is no {} here (.{}).",
                    self.kind.name(),
                    self.kind.extensions().join(", .")
                ));
            }
            for entry in &entries[rows] {
                let is_selected = self.typed == entry.path.to_string_lossy();
                let row = entry.show(ui, is_selected);
                if row.clicked() && is_selected {
                    chosen = Some(entry.path.clone());
                } else if row.clicked() {
                    self.typed = entry.path.display().to_string();
                }
            }
        });
        chosen
    }
}

impl FolderEntry {
    fn show(&self, ui: &mut egui::Ui, is_selected: bool) -> egui::Response {
        let (colour, mark) = if self.is_file { (ACCENT, "") } else { (TEXT, std::path::MAIN_SEPARATOR_STR) };
        let name = format!("{}{mark}", self.path.file_name().unwrap_or_default().display());
        let button = egui::Button::selectable(is_selected, egui::RichText::new(name).color(colour));
        ui.add(button.right_text("").truncate().min_size(egui::vec2(ui.available_width(), ROW_HEIGHT)))
    }
}

/// Lists the folders and the files of a kind in a folder, without the hidden ones. A missing folder counts as empty, since the
/// folder of exports is made only by the first export.
fn entries(folder: &Path, kind: FileKind) -> io::Result<Vec<FolderEntry>> {
    let listing = match folder.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let entry = |found: std::fs::DirEntry| {
        let (path, sorting_name) = (found.path(), found.file_name().to_string_lossy().to_lowercase());
        let is_wanted =
            sorting_name.rsplit_once('.').is_some_and(|(_, ending)| kind.extensions().contains(&ending));
        let is_file = !path.is_dir();
        (!sorting_name.starts_with('.') && (is_wanted || !is_file)).then_some(FolderEntry {
            is_file,
            sorting_name,
            path,
        })
    };
    let mut entries: Vec<FolderEntry> = listing.flatten().filter_map(entry).collect();
    entries.sort();
    Ok(entries)
}

/// A path may be pasted with the quotes that Windows puts round it, and may start at `~` or in the folder shown.
fn typed_path(typed: &str, folder: &Path, home: Option<&Path>) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches('"'));
    home.zip(path.strip_prefix("~").ok()).map_or_else(|| folder.join(path), |(home, rest)| home.join(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_lists_its_folders_and_then_its_models() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["b.VOX", "A.schem", "notes.txt", ".hidden.vox", "vox"] {
            std::fs::write(folder.path().join(file), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("trees")).unwrap();
        let listed: Vec<PathBuf> =
            entries(folder.path(), FileKind::Model).unwrap().into_iter().map(|entry| entry.path).collect();
        assert_eq!(listed, ["trees", "A.schem", "b.VOX"].map(|name| folder.path().join(name)));
        assert_eq!(entries(&folder.path().join("none yet"), FileKind::Model).unwrap(), []);
    }

    #[test]
    fn a_typed_path_may_be_quoted_relative_or_under_the_home_folder() {
        for (typed, path) in
            [(" \"/a b.vox\" ", "/a b.vox"), ("a.vox", "/shown/a.vox"), ("~/a.vox", "/me/a.vox")]
        {
            assert_eq!(typed_path(typed, Path::new("/shown"), Some(Path::new("/me"))), Path::new(path));
        }
    }

    #[test]
    fn dropping_a_file_is_offered_everywhere_but_on_wayland() {
        assert_eq!(Platform::ALL.map(|platform| hint(platform).contains("drop")), [true, true, true, false]);
    }
}
