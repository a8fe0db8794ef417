//! Sets full screen and the frame cap, and idles the window while nobody can see it.

use std::time::Duration;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode, WindowOccluded};
use bevy::winit::{UpdateMode, WINIT_WINDOWS, WinitSettings};
use bevy_camera::Camera;

use crate::client::common::{FrameSet, Mode, ModeSwitch};
use crate::client::running::{Recorder, Scripts, Switches};
use crate::client::settings::Settings;

/// The frames a second while the window is hidden.
const HIDDEN_RATE: u32 = 4;
/// The frames a second while another window has the keyboard, in a menu and in play.
const UNFOCUSED_MENU_RATE: u32 = 10;
const UNFOCUSED_PLAY_RATE: u32 = 60;

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (follow_settings, limit_frame_rate).after(FrameSet::Input));
}

pub fn window_mode(full_screen: bool) -> WindowMode {
    if full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    }
}

fn follow_settings(
    settings: Res<Settings>,
    mut switches: ResMut<Switches>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    switches.windowed &= settings.full_screen;
    let mode = window_mode(settings.full_screen && !switches.windowed);
    if window.mode != mode {
        window.mode = mode;
    }
}

fn limit_frame_rate(
    (settings, mut mode): (Res<Settings>, ModeSwitch),
    (scripts, recorder): (Res<Scripts>, Res<Recorder>),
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
    // A running script goes on even when nobody can see the window, unless a menu has stopped it. So does a replay.
    let is_at_work = recorder.is_replaying() || !(mode.get().is_menu() || scripts.is_empty());
    let is_hidden = !window.focused && !is_at_work && (*is_covered || is_minimised());
    if is_hidden && !mode.get().is_menu() && mode.get() != Mode::Opening {
        mode.set(Mode::Paused);
    }
    if camera.is_active == is_hidden {
        camera.is_active = !is_hidden;
    }

    // No event may bring a frame early. The interface's own requests for a redraw count as events, so the window
    // would never rest.
    let at_most = |rate: u32| UpdateMode::Reactive {
        wait: Duration::from_secs(1) / rate.min(settings.frame_cap.unwrap_or(rate)),
        react_to_window_events: false,
        react_to_device_events: false,
        react_to_user_events: false,
    };
    let unfocused_rate = match (is_hidden, mode.get().is_menu() && !is_at_work) {
        (true, _) => HIDDEN_RATE,
        (false, true) => UNFOCUSED_MENU_RATE,
        (false, false) => UNFOCUSED_PLAY_RATE,
    };
    *winit = WinitSettings {
        focused_mode: settings.frame_cap.map_or(UpdateMode::Continuous, at_most),
        unfocused_mode: at_most(unfocused_rate),
    };
}
