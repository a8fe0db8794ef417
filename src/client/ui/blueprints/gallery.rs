//! The pictures of blueprints. They are made one at a time on another thread, and only for the files that are on show.

use std::collections::HashMap;

use bevy_egui::egui;
use glam::IVec3;

use crate::client::art::blueprint;
use crate::game::Blueprint;
use crate::script::{ShippedBlueprint, counted};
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
        /// How many blocks, toys and joints it has, in words.
        contents: String,
    },
    TooLarge,
    /// It cannot be imported, for this reason.
    Faulty(String),
}

/// Where a blueprint in the list comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BlueprintSource {
    /// A file as it was when it was listed. Once it is written again, it gets a new picture.
    File(BlueprintFile),
    Shipped(ShippedBlueprint),
}

#[derive(Default)]
pub struct Gallery {
    previews: HashMap<BlueprintSource, Preview>,
    making: Option<(BlueprintSource, Worker<Preview<egui::ColorImage>>)>,
}

impl Gallery {
    pub fn preview(&self, source: &BlueprintSource) -> Option<&Preview> {
        self.previews.get(source)
    }

    /// Collects a picture that is ready, and starts on the first file on show that lacks one. It never waits.
    pub fn tend(&mut self, context: &egui::Context, on_show: &[&BlueprintSource]) {
        if let Some((file, worker)) = self.making.take_if(|(_, worker)| worker.has_ended())
            && worker.task().check().is_ok()
        {
            self.previews.insert(file, worker.join().uploaded(context));
        }
        if self.previews.len() > MOST_KEPT {
            self.previews.retain(|file, _| on_show.contains(&file));
        }
        match &self.making {
            Some((file, _)) if on_show.contains(&file) => {}
            Some(_) => self.stop(),
            None => {
                self.making = on_show.iter().find(|&&it| !self.previews.contains_key(it)).map(|&source| {
                    let own = source.clone();
                    (source.clone(), Worker::start(move |task| Preview::of(&own, task)))
                })
            }
        }
    }

    /// Gives up the picture that is being made.
    pub fn stop(&self) {
        self.making.iter().for_each(|(_, worker)| worker.task().stop());
    }
}

impl Preview<egui::ColorImage> {
    fn of(source: &BlueprintSource, task: &Task) -> Self {
        let draw = || {
            let all = match source {
                BlueprintSource::Shipped(shipped) => shipped.blueprint(),
                BlueprintSource::File(BlueprintFile { path, .. }) => {
                    if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
                        return Ok(Self::TooLarge);
                    }
                    models::import(path, task).map(|import| Blueprint::new(import.model, import.kit))?
                }
            };
            let bitmap = blueprint::picture_of_all::<ImportError>(&all, task)?;
            let picture = egui::ColorImage::from_rgba_unmultiplied([bitmap.size; 2], &bitmap.bytes());
            Ok(Self::Model { picture, size: all.model.size(), contents: contents_of(&all) })
        };
        draw().unwrap_or_else(|error: ImportError| Self::Faulty(error.to_string()))
    }

    fn uploaded(self, context: &egui::Context) -> Preview {
        match self {
            Self::Model { picture, size, contents } => {
                let picture = context.load_texture("blueprint", picture, egui::TextureOptions::LINEAR);
                Preview::Model { picture, size, contents }
            }
            Self::TooLarge => Preview::TooLarge,
            Self::Faulty(problem) => Preview::Faulty(problem),
        }
    }
}

fn contents_of(blueprint: &Blueprint) -> String {
    let counts = [
        (blueprint.model.count() as usize, "block"),
        (blueprint.toy_count(), "toy"),
        (blueprint.joint_count(), "joint"),
    ];
    let some = counts.into_iter().filter(|&(count, _)| count > 0);
    some.map(|(count, noun)| counted(count, noun)).collect::<Vec<String>>().join(", ")
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::game::{Game, Scene};
    use crate::math::{BlockBox, BlockPos};
    use crate::toys::Kit;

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
        models::export(
            Game::new(Scene::Flat, 0).world(),
            lawn,
            &Kit::default(),
            &files[2].path,
            false,
            &Task::default(),
        )
        .unwrap();

        let files = files.map(BlueprintSource::File);
        let (mut gallery, context) = (Gallery::default(), egui::Context::default());
        while gallery.preview(&files[2]).is_none() {
            gallery.tend(&context, &[&files[0], &files[1], &files[2]]);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert!(matches!(
            files.each_ref().map(|file| gallery.preview(file)),
            [Some(Preview::TooLarge), Some(Preview::Faulty(_)), Some(Preview::Model { contents, .. }), None] if contents == "6 blocks"
        ));
        assert!(gallery.making.is_none());
    }
}
