//! The button that shows one of the game's folders in the desktop's file manager.

use std::path::Path;

use bevy_egui::egui;

use crate::client::common::Feedback;

pub fn open_button(ui: &mut egui::Ui, folder: &Path, feedback: &mut Feedback) {
    // A relative path could begin with a dash, and be taken for an option.
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    if ui.button("Open folder").on_hover_text(folder.display().to_string()).clicked()
        && let Err(error) = std::fs::create_dir_all(&folder).and_then(|()| open::that_detached(&folder))
    {
        feedback.problem(format!("cannot open {}: {error}", folder.display()));
    }
}
