//! Who has the keyboard and the mouse. This is the only place that touches the cursor.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use super::input::Labels;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, hold_cursor);
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The window has not had the keyboard yet. The cursor is taken when it does.
    Opening,
    /// Keys and mouse move the player, and the cursor is held.
    Playing,
    /// A script is playing. The cursor is free until a click.
    Watching,
    /// Time stands still under the menu.
    Paused,
    /// So it does under the list of worlds, and under the settings.
    Worlds,
    Settings,
    /// A box is selected, and its tools are shown.
    Building,
    Palette,
    /// The toy panel is open.
    Tuning,
    Console,
}

impl Mode {
    /// Whether time stands still.
    pub fn is_menu(self) -> bool {
        matches!(self, Self::Paused | Self::Worlds | Self::Settings)
    }

    /// Whether no panel is in the way of the world.
    pub fn is_in_world(self) -> bool {
        matches!(self, Self::Opening | Self::Playing | Self::Watching)
    }
}

fn hold_cursor(
    mode: Res<Mode>,
    labels: Labels,
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
) {
    let (window, mut cursor) = window.into_inner();
    let held = *mode == Mode::Playing && window.focused;
    let grab_mode = if held { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // A gamepad has a pointer of its own.
    let visible = !(held || (window.focused && labels.has_gamepad()));
    // A grab that fails is undone by Bevy, and so is tried again here.
    if cursor.grab_mode != grab_mode || cursor.visible != visible {
        (cursor.grab_mode, cursor.visible) = (grab_mode, visible);
    }
}
