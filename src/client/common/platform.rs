//! Says which desktop the game is on. Code that differs between desktops takes a [`Platform`], so that all its cases
//! can be tested on any of them.

use bevy::prelude::*;
use bevy::window::RawHandleWrapper;
use wgpu::rwh::RawWindowHandle;

pub fn plugin(app: &mut App) {
    app.init_resource::<Platform>().add_systems(First, notice_wayland);
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Windows,
    MacOs,
    X11,
    Wayland,
}

/// The default is the platform that the game was built for. Wayland is told from X11 only once there is a window.
impl Default for Platform {
    fn default() -> Self {
        if cfg!(windows) {
            Self::Windows
        } else if cfg!(target_os = "macos") {
            Self::MacOs
        } else {
            Self::X11
        }
    }
}

impl Platform {
    #[cfg(test)]
    pub const ALL: [Self; 4] = [Self::Windows, Self::MacOs, Self::X11, Self::Wayland];

    /// Whether winit tells of a file that is dropped on the window.
    pub fn takes_dropped_files(self) -> bool {
        self != Self::Wayland
    }

    /// Whether the desktop keeps the Super key for itself. On macOS it is Command, which makes a program's shortcuts.
    pub fn keeps_super_key(self) -> bool {
        self != Self::MacOs
    }
}

fn notice_wayland(
    window: Single<&RawHandleWrapper, Added<RawHandleWrapper>>,
    mut platform: ResMut<Platform>,
) {
    if matches!(window.get_window_handle(), RawWindowHandle::Wayland(_)) {
        *platform = Platform::Wayland;
    }
}
