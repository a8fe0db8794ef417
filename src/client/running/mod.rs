//! The running game: its ticks, its scripts, its saves and its recordings.
//!
//! Systems read the game as [`CurrentGame`], learn what happened in it from [`GameEvent`] messages, and change it
//! through the [`Driver`].

mod clock;
mod current;
mod deeds;
mod driver;
mod moment;
mod recorder;
mod rewinding;
mod save_file;
mod scripts;
mod shutdown;
mod simulation;
mod switches;
#[cfg(test)]
pub(super) mod tests;
mod trail;
mod worlds;

use bevy::prelude::*;

pub use clock::Clock;
pub use current::CurrentGame;
pub use deeds::{Deed, Deeds};
pub use driver::Driver;
pub use moment::{AGES, EYE_CLEARANCE, Moment};
pub use recorder::{BANNER_SHARE, Exposure, PictureResult, RECENT_SECONDS, Recorder};
pub use rewinding::Rewinder;
pub use scripts::{ScriptSource, Scripts};
pub use shutdown::{QuitRequest, Shutdown};
pub use simulation::{GameEvent, ModelImported, PendingInput, Simulation};
pub use switches::{DisplayRequest, Switches};
pub use trail::{JumpRecord, Trail};
pub use worlds::{WorldAction, WorldLibrary, WorldListChanged, WorldRequest, scene_title};

use super::common::{FrameSet, InMenu};

/// The app must insert [`CurrentGame`] and [`WorldLibrary`] itself, since opening a world can fail.
pub fn plugin(app: &mut App) {
    app.init_resource::<Clock>()
        .init_resource::<Deeds>()
        .init_resource::<Moment>()
        .init_resource::<PendingInput>()
        .init_resource::<simulation::PreferredMovement>()
        .init_resource::<Recorder>()
        .init_resource::<Rewinder>()
        .init_resource::<Scripts>()
        .init_resource::<Shutdown>()
        .init_resource::<Switches>()
        .init_resource::<Trail>();
    app.add_message::<DisplayRequest>()
        .add_message::<GameEvent>()
        .add_message::<ModelImported>()
        .add_message::<QuitRequest>()
        .add_message::<WorldListChanged>()
        .add_message::<WorldRequest>();

    let play = (
        simulation::follow_movement_setting,
        recorder::advance,
        rewinding::advance,
        clock::advance,
        switches::obey_scripts,
        moment::capture,
    );
    let save = (current::tend_saves, shutdown::note_requests, shutdown::save_and_exit);
    app.add_systems(Update, play.chain().in_set(FrameSet::Tick))
        .add_systems(PostUpdate, worlds::answer_requests.in_set(FrameSet::Requests))
        .add_systems(Last, save.chain().in_set(FrameSet::Save))
        .add_systems(OnEnter(InMenu), save_on_pause);
}

/// Pausing saves into the world file itself, and not only its log, since that is when a player may go and copy it.
fn save_on_pause(mut simulation: Simulation) {
    simulation.request_save();
}
