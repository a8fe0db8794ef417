//! Carries out what the player asks for in the list of worlds.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{CurrentGame, Scripts, Simulation};
use crate::client::common::{Mode, ModeSwitch, Notice};
use crate::game::{Command, Scene};
use crate::storage::{Library, WorldEntry};

/// The folder that holds the player's worlds.
#[derive(Resource, Deref)]
pub struct WorldLibrary(pub Library);

#[derive(Message)]
pub enum WorldRequest {
    /// Saves the current world, and enters a new one, in which water flows.
    Create { name: String, scene: Scene, seed: u64 },
    /// Does something to the world in a file.
    Act(PathBuf, WorldAction),
    /// Writes the world in a file as one file to share.
    Export(PathBuf),
}

pub enum WorldAction {
    Open,
    Rename(String),
    Duplicate(String),
    SetDeleted(bool),
    RestoreBackup(PathBuf),
}

/// A [`WorldRequest`] has been answered or an import has begun, so the list of worlds must be read again.
#[derive(Message)]
pub struct WorldListChanged;

impl WorldLibrary {
    /// Lists the worlds. The current one is saved first, so there is no list while a large save is under way.
    pub fn list(&self, current: &mut CurrentGame) -> Option<Vec<WorldEntry>> {
        let (file, game) = current.file_and_game();
        if file.is_catching_up(game) {
            return None;
        }
        if let Some(autosave) = file.autosave() {
            autosave.save_quietly(game);
        }
        Some(self.entries(file.autosave().map(|autosave| (autosave, game))))
    }

    /// Opening a world, or restoring a backup of the current one, replaces the game.
    fn act(&self, path: &Path, action: &WorldAction, current: &mut CurrentGame) -> Result<(), String> {
        let (file, game) = current.file_and_game();
        let is_current = file.is_at(path);
        let done = match action {
            WorldAction::Open if is_current => Ok(()),
            WorldAction::Open => {
                file.leave(game)?;
                file.open(self, path, game)
            }
            WorldAction::Rename(name) => {
                self.rename(path, name, file.autosave().map(|autosave| (autosave, game)))
            }
            WorldAction::Duplicate(name) => {
                self.duplicate(path, name, file.autosave().map(|autosave| (autosave, game)))
            }
            WorldAction::SetDeleted(deleted) => self.set_deleted(path, *deleted),
            WorldAction::RestoreBackup(backup) if is_current => {
                file.leave(game)?;
                file.close();
                let restored = self.restore_backup(path, backup);
                // Whether or not that worked, the game needs its file back.
                restored.and(file.open(self, path, game))
            }
            WorldAction::RestoreBackup(backup) => self.restore_backup(path, backup),
        };
        done.map_err(|error| error.fault.to_string())
    }
}

/// A scene's name as the player reads it. A world that is made from the scene is called this by default.
pub fn scene_title(scene: Scene) -> String {
    let mut title = scene.name().replace('-', " ").replace("3d", "3D");
    title[..1].make_ascii_uppercase();
    title
}

pub fn answer_requests(
    mut requests: MessageReader<WorldRequest>,
    (mut simulation, mut scripts, mut mode): (Simulation, ResMut<Scripts>, ModeSwitch),
    (mut notices, mut changes): (MessageWriter<Notice>, MessageWriter<WorldListChanged>),
) {
    for request in requests.read() {
        let outcome = match request {
            WorldRequest::Create { name, scene, seed } => {
                let created = simulation.create_world(name, *scene, *seed).map(|_| scripts.end_all());
                created.and_then(|()| simulation.start_with_flowing_water())
            }
            WorldRequest::Act(path, action) => act(path, action, &mut simulation, &mut scripts),
            WorldRequest::Export(path) => export(path, &mut simulation)
                .map(|file| _ = notices.write(Notice::News(format!("Exported to {}", file.display())))),
        };
        let resumes_play =
            matches!(request, WorldRequest::Create { .. } | WorldRequest::Act(_, WorldAction::Open));
        match outcome {
            Ok(()) if resumes_play => mode.set(Mode::Playing),
            Ok(()) => {}
            Err(problem) => _ = notices.write(Notice::Problem(problem)),
        }
        changes.write(WorldListChanged);
    }
}

fn export(path: &Path, simulation: &mut Simulation) -> Result<PathBuf, String> {
    simulation.commit_look();
    let (file, game) = simulation.current.file_and_game();
    let in_play = file.autosave().map(|autosave| (autosave, game));
    simulation.library.export_world(path, in_play).map_err(|error| format!("cannot export: {}", error.fault))
}

fn act(
    path: &Path,
    action: &WorldAction,
    simulation: &mut Simulation,
    scripts: &mut Scripts,
) -> Result<(), String> {
    simulation.commit_look();
    let was_current = simulation.current.file().is_at(path);
    let replaces_game = match action {
        WorldAction::Open => !was_current,
        WorldAction::RestoreBackup(_) => was_current,
        _ => false,
    };
    let clipboard = simulation.current.copied().cloned();
    let outcome = simulation.library.act(path, action, &mut simulation.current);
    // The outcome does not tell: a backup that cannot be restored still has the world opened afresh.
    if replaces_game && simulation.current.file().is_at(path) {
        // What is copied in one world can be pasted in the next.
        if let Some(blueprint) = clipboard {
            let (_, game) = simulation.current.file_and_game();
            game.apply(Command::SetBlueprint(blueprint)).ok();
        }
        scripts.end_all();
        simulation.note_opened_world();
    }
    outcome
}
