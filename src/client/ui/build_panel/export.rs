//! The row that writes the box to a file among the player's blueprints.

use std::path::{Path, PathBuf};

use bevy_egui::egui;

use crate::client::running::{Driver, WorldLibrary};
use crate::client::ui::theme;
use crate::math::BlockBox;
use crate::script::{Cue, Job};
use crate::storage::models::EXPORT_EXTENSIONS;

pub struct ExportRow {
    name: String,
    extension: &'static str,
    /// The file that the player has been told exists, so that the next click overwrites it.
    warned_of: Option<PathBuf>,
}

impl Default for ExportRow {
    fn default() -> Self {
        Self { name: "build".to_owned(), extension: EXPORT_EXTENSIONS[0], warned_of: None }
    }
}

impl ExportRow {
    pub fn withdraw_question(&mut self) {
        self.warned_of = None;
    }

    pub fn show(&mut self, ui: &mut egui::Ui, driver: &mut Driver, library: &WorldLibrary, region: BlockBox) {
        ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(160.0).margin(4));
        let list = egui::ComboBox::from_id_salt("format").width(84.0);
        list.selected_text(format!(".{}", self.extension)).show_ui(ui, |ui| {
            theme::compact(ui);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for &extension in EXPORT_EXTENSIONS {
                ui.selectable_value(
                    &mut self.extension,
                    extension,
                    format!(".{extension}  {}", purpose(extension)),
                );
            }
        });
        let folder = library.exports();
        let path = folder.join(file_name(self.name.trim(), self.extension));
        let overwrite = self.warned_of.as_ref() == Some(&path);
        let button = egui::Button::new(if overwrite { "Overwrite" } else { "Export" });
        if !ui.add_enabled(Path::new(self.name.trim()).file_name().is_some(), button).clicked() {
            return;
        }
        self.withdraw_question();
        if !overwrite && path.exists() {
            driver.feedback.problem("That file is already there. Choose another name, or overwrite it.");
            self.warned_of = Some(path);
        } else if let Err(error) = std::fs::create_dir_all(folder) {
            driver.feedback.problem(format!("cannot export: {error}"));
        } else {
            driver.perform(Cue::Work(Job::export(driver.game(), path, region, overwrite)));
        }
    }
}

/// The name with the chosen extension added, unless the player has typed the extension of some format.
fn file_name(name: &str, chosen: &str) -> String {
    let typed = Path::new(name).extension();
    let has_format =
        typed.is_some_and(|typed| EXPORT_EXTENSIONS.iter().any(|known| typed.eq_ignore_ascii_case(known)));
    if has_format { name.to_owned() } else { format!("{name}.{chosen}") }
}

fn purpose(extension: &str) -> &'static str {
    match extension {
        "squish" => "for Squishbox; loses nothing",
        "schem" => "for Minecraft's WorldEdit",
        "vox" => "for MagicaVoxel; colours only",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gets_the_chosen_extension_unless_it_ends_in_a_format() {
        let names = ["barn", "barn v1.2", "barn.VOX"].map(|name| file_name(name, "schem"));
        assert_eq!(names, ["barn.schem", "barn v1.2.schem", "barn.VOX"]);
    }
}
