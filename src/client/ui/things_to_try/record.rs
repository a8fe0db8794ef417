//! Keeps what the player has tried from one run to the next, in a file that has a word on each line.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use bevy::prelude::*;

use crate::client::common::{FrameSet, Notice};
use crate::client::running::{Deed, Deeds};
use crate::storage::folders;

pub fn plugin(app: &mut App) {
    app.insert_resource(DeedsFile { path: folders::things_tried(), known: BTreeSet::new() })
        .add_systems(Startup, load)
        .add_systems(Last, save.before(FrameSet::Save));
}

#[derive(Resource)]
struct DeedsFile {
    path: PathBuf,
    /// The deeds as they were last read or written.
    known: BTreeSet<Deed>,
}

fn word(deed: Deed) -> &'static str {
    match deed {
        Deed::Build => "build",
        Deed::Merge => "merge",
        Deed::Loosen => "loosen",
        Deed::Squish => "squish",
        Deed::Drive => "drive",
        Deed::Rewind => "rewind",
    }
}

/// A file that is missing or cannot be read is a list with nothing ticked.
fn load(mut file: ResMut<DeedsFile>, mut deeds: ResMut<Deeds>) {
    let text = fs::read_to_string(&file.path).unwrap_or_default();
    deeds.done.extend(Deed::ALL.into_iter().filter(|&deed| text.lines().any(|line| line == word(deed))));
    file.known.clone_from(&deeds.done);
}

fn save(mut file: ResMut<DeedsFile>, deeds: Res<Deeds>, mut notices: MessageWriter<Notice>) {
    if file.known == deeds.done {
        return;
    }
    file.known.clone_from(&deeds.done);
    let text: String = deeds.done.iter().flat_map(|&deed| [word(deed), "\n"]).collect();
    if let Err(error) = fs::create_dir_all(folders::home()).and_then(|()| fs::write(&file.path, text)) {
        let problem = format!("what you have tried cannot be kept in {}: {error}", file.path.display());
        notices.write(Notice::Problem(problem));
    }
}
