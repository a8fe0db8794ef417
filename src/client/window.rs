//! The window's state and pace: full screen, vsync, the frame cap, and idling while nobody can see it.

use std::time::Duration;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::{PresentMode, PrimaryWindow, WindowMode, WindowOccluded};
use bevy::winit::{UpdateMode, WINIT_WINDOWS, WinitSettings};

use super::Phase;
use super::mode::Mode;
use super::session::Session;
use super::settings::Settings;

/// Frames a second while it is hidden, and while another window has the keyboard: in a menu, and otherwise.
const HIDDEN_RATE: u32 = 4;
const UNFOCUSED_RATES: [u32; 2] = [10, 60];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (obey, pace).after(Phase::Input).before(Phase::Tick));
}

pub fn window_mode(full_screen: bool) -> WindowMode {
    if full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    }
}

pub fn present_mode(vsync: bool) -> PresentMode {
    if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync }
}

fn obey(
    settings: Res<Settings>,
    mut session: ResMut<Session>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    session.display.windowed &= settings.full_screen;
    let mode = window_mode(settings.full_screen && !session.display.windowed);
    if window.mode != mode {
        window.mode = mode;
    }
    if window.present_mode != present_mode(settings.vsync) {
        window.present_mode = present_mode(settings.vsync);
    }
}

fn pace(
    (settings, session, mut mode): (Res<Settings>, Res<Session>, ResMut<Mode>),
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut camera: Single<&mut Camera>,
    (mut coverings, mut is_covered): (MessageReader<WindowOccluded>, Local<bool>),
    mut winit: ResMut<WinitSettings>,
    _main_thread: NonSendMarker,
) {
    let (entity, window) = *window;
    *is_covered = coverings.read().last().map_or(*is_covered, |covering| covering.occluded);
    let is_minimised = || {
        WINIT_WINDOWS
            .with_borrow(|all| all.get_window(entity).and_then(|window| window.is_minimized()) == Some(true))
    };
    // A script is not held up for want of an audience.
    let is_hidden =
        !window.focused && (mode.is_menu() || !session.has_script()) && (*is_covered || is_minimised());
    if is_hidden && !mode.is_menu() && *mode != Mode::Opening {
        *mode = Mode::Paused;
    }
    if camera.is_active == is_hidden {
        camera.is_active = !is_hidden;
    }

    // No event brings a frame early, since the interface's own requests for one would count, and never let it rest.
    let at_most = |rate: u32| UpdateMode::Reactive {
        wait: Duration::from_secs(1) / rate.min(settings.frame_cap.unwrap_or(rate)),
        react_to_window_events: false,
        react_to_device_events: false,
        react_to_user_events: false,
    };
    *winit = WinitSettings {
        focused_mode: settings.frame_cap.map_or(UpdateMode::Continuous, at_most),
        unfocused_mode: at_most(if is_hidden {
            HIDDEN_RATE
        } else {
            UNFOCUSED_RATES[usize::from(!mode.is_menu())]
        }),
    };
}
