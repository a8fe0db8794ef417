//! The pictures of blueprints. They are made one at a time on another thread, and only for the files that are on show.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy_egui::egui;
use glam::IVec3;

use crate::client::art::blueprint;
use crate::storage::BlueprintFile;
use crate::storage::models::{self, ImportError};
use crate::task::{Task, Worker};

/// A file that is larger than this, in bytes, is not read just for a picture.
const LARGEST_FILE: u64 = 32 << 20;
/// Beyond this many pictures, those that are not on show are dropped.
const MOST_KEPT: usize = 256;

/// What is known of a file once it has been looked at.
pub enum Preview<Picture = egui::TextureHandle> {
    Model {
        picture: Picture,
        size: IVec3,
        count: u64,
    },
    TooLarge,
    /// It cannot be imported, for this reason.
    Faulty(String),
}

/// A file as it was when it was listed. Once it is written again, it gets a new picture.
type FileVersion = (PathBuf, SystemTime);

#[derive(Default)]
pub struct Gallery {
    previews: HashMap<FileVersion, Preview>,
    making: Option<(FileVersion, Worker<Preview<egui::ColorImage>>)>,
}

impl Gallery {
    pub fn preview(&self, file: &BlueprintFile) -> Option<&Preview> {
        self.previews.get(&version(file))
    }

    /// Collects a picture that is ready, and starts on the first file on show that lacks one. It never waits.
    pub fn tend(&mut self, context: &egui::Context, on_show: &[&BlueprintFile]) {
        let on_show: Vec<FileVersion> = on_show.iter().map(|file| version(file)).collect();
        if let Some((file, worker)) = self.making.take_if(|(_, worker)| worker.has_ended())
            && worker.task().check().is_ok()
        {
            self.previews.insert(file, worker.join().uploaded(context));
        }
        if self.previews.len() > MOST_KEPT {
            self.previews.retain(|file, _| on_show.contains(file));
        }
        match &self.making {
            Some((file, _)) if on_show.contains(file) => {}
            Some(_) => self.stop(),
            None => {
                self.making = on_show.into_iter().find(|file| !self.previews.contains_key(file)).map(|file| {
                    let path = file.0.clone();
                    (file, Worker::start(move |task| Preview::of(&path, task)))
                })
            }
        }
    }

    /// Gives up the picture that is being made.
    pub fn stop(&self) {
        self.making.iter().for_each(|(_, worker)| worker.task().stop());
    }
}

fn version(file: &BlueprintFile) -> FileVersion {
    (file.path.clone(), file.modified)
}

impl Preview<egui::ColorImage> {
    fn of(path: &Path, task: &Task) -> Self {
        if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Self::TooLarge;
        }
        let draw = || {
            let model = models::import(path, task)?.model;
            let bitmap = blueprint::picture::<ImportError>(&model, task)?;
            let picture = egui::ColorImage::from_rgba_unmultiplied([bitmap.size; 2], &bitmap.bytes());
            Ok(Self::Model { picture, size: model.size(), count: model.count() })
        };
        draw().unwrap_or_else(|error: ImportError| Self::Faulty(error.to_string()))
    }

    fn uploaded(self, context: &egui::Context) -> Preview {
        match self {
            Self::Model { picture, size, count } => {
                let picture = context.load_texture("blueprint", picture, egui::TextureOptions::LINEAR);
                Preview::Model { picture, size, count }
            }
            Self::TooLarge => Preview::TooLarge,
            Self::Faulty(problem) => Preview::Faulty(problem),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};
    use crate::math::{BlockBox, BlockPos};

    #[test]
    fn only_the_files_on_show_are_read_and_a_huge_or_damaged_one_holds_up_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let files = ["huge.vox", "torn.vox", "lawn.vox", "unseen.vox"].map(|name| BlueprintFile {
            path: folder.path().join(name),
            name: name.to_owned(),
            modified: SystemTime::UNIX_EPOCH,
        });
        std::fs::File::create(&files[0].path).unwrap().set_len(LARGEST_FILE + 1).unwrap();
        std::fs::write(&files[1].path, "VOX ").unwrap();
        let lawn = BlockBox::new(BlockPos::new(0, -1, 0), BlockPos::new(2, -1, 1));
        models::export(Game::new(Scene::Flat, 0).world(), lawn, &files[2].path, false, &Task::default())
            .unwrap();

        let (mut gallery, context) = (Gallery::default(), egui::Context::default());
        while gallery.preview(&files[2]).is_none() {
            gallery.tend(&context, &[&files[0], &files[1], &files[2]]);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert!(matches!(
            files.each_ref().map(|file| gallery.preview(file)),
            [Some(Preview::TooLarge), Some(Preview::Faulty(_)), Some(Preview::Model { count: 6, .. }), None]
        ));
        assert!(gallery.making.is_none());
    }
}
