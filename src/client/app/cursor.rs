//! Grabs and hides the cursor during play. Nothing else touches it.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use crate::client::common::{FrameSet, Mode, ModeSwitch, Platform};
use crate::client::input::Labels;
use crate::client::settings::Settings;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, hold_cursor.after(FrameSet::Requests));
}

/// How the cursor is kept in the window during play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CursorHold {
    grab_mode: CursorGrabMode,
    visible: bool,
    /// Whether the cursor must first be moved to the middle of the window.
    centred: bool,
}

impl CursorHold {
    /// Windows and macOS lock a cursor wherever it is, even over another program, which then gets the clicks.
    fn on(platform: Platform, pointer_look: bool) -> Self {
        use CursorGrabMode::{Confined, Locked};
        let hidden = |grab_mode| Self { grab_mode, visible: false, centred: false };
        match (platform, pointer_look) {
            // Windows fixes a confined cursor in the middle of the window, unless it is visible.
            (Platform::Windows, _) => Self { visible: pointer_look, ..hidden(Confined) },
            // macOS cannot confine a cursor.
            (Platform::MacOs, false) => Self { centred: true, ..hidden(Locked) },
            (Platform::MacOs, true) => Self { centred: true, ..hidden(CursorGrabMode::None) },
            // X11 cannot lock a cursor.
            (Platform::X11, _) | (Platform::Wayland, true) => hidden(Confined),
            (Platform::Wayland, false) => hidden(Locked),
        }
    }
}

fn hold_cursor(
    (mode, platform, settings): (ModeSwitch, Res<Platform>, Res<Settings>),
    labels: Labels,
    window: Single<(&mut Window, &mut CursorOptions), With<PrimaryWindow>>,
) {
    let (mut window, mut cursor) = window.into_inner();
    let CursorHold { grab_mode, visible, centred } = if mode.get() == Mode::Playing && window.focused {
        CursorHold::on(*platform, settings.pointer_look)
    } else {
        // A gamepad has a pointer of its own.
        let visible = !(window.focused && labels.has_gamepad());
        CursorHold { grab_mode: CursorGrabMode::None, visible, centred: false }
    };
    // Bevy undoes a grab that fails, so this tries it again in the next frame.
    if cursor.grab_mode != grab_mode || cursor.visible != visible {
        // Bevy moves the cursor before it grabs it, as it must: on macOS a move ends a lock.
        if centred {
            let middle = window.size() / 2.0;
            window.set_cursor_position(Some(middle));
        }
        (cursor.grab_mode, cursor.visible) = (grab_mode, visible);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_is_never_locked_outside_the_window_nor_fixed_while_the_view_follows_it() {
        for platform in Platform::ALL {
            let [mouse, pointer] = [false, true].map(|pointer_look| CursorHold::on(platform, pointer_look));
            assert!(mouse.grab_mode != CursorGrabMode::None && !mouse.visible, "{platform:?}");
            // Only Wayland waits with a lock until the cursor is over the window, and it refuses to move one.
            let locks_blindly = mouse.grab_mode == CursorGrabMode::Locked && platform != Platform::Wayland;
            assert_eq!(mouse.centred, locks_blindly, "{platform:?}");
            assert_ne!(pointer.grab_mode, CursorGrabMode::Locked, "{platform:?}");
        }
        assert!(CursorHold::on(Platform::Windows, true).visible);
    }
}
