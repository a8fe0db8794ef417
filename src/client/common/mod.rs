//! What all the other folders share: the order of a frame, the mode, the messages for the player, and the platform.

mod feedback;
mod graphics;
mod mode;
mod platform;
mod schedule;
mod view_way;

use bevy::prelude::*;

pub use feedback::{ConsoleLine, Feedback, Notice};
pub use graphics::Graphics;
pub use mode::{InMenu, Mode, ModeSwitch};
pub use platform::Platform;
pub use schedule::{FrameSet, Present};
pub use view_way::ViewWay;

/// The app must insert the first [`Mode`] itself.
pub fn plugin(app: &mut App) {
    app.add_message::<Notice>()
        .add_message::<ConsoleLine>()
        .add_computed_state::<InMenu>()
        .add_plugins((schedule::plugin, platform::plugin));
}
