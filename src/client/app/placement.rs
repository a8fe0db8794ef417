//! Fits a new window on its monitor, clear of the desktop's own bars.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use bevy::winit::WINIT_WINDOWS;

/// The size of the picture where there is room for it. All sizes here are in points, which the desktop scales.
pub const USUAL_SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// No desktop tells winit how much of a monitor its own bars take, so room is left for a menu bar above and a task
/// bar below.
const BAR_ABOVE: f32 = 32.0;
const BAR_BELOW: f32 = 56.0;
const TITLE_BAR: f32 = 32.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, fit_once);
}

/// Fits the window as soon as it has a monitor, which is once it is shown. A window that starts in full screen is
/// fitted when it leaves full screen.
fn fit_once(
    window: Single<(Entity, &mut Window), With<PrimaryWindow>>,
    mut is_done: Local<bool>,
    _main_thread: NonSendMarker,
) {
    let (entity, mut window) = window.into_inner();
    if *is_done || window.mode != WindowMode::Windowed {
        return;
    }
    WINIT_WINDOWS.with_borrow(|all| {
        let Some(native) = all.get_window(entity).filter(|native| native.fullscreen().is_none()) else {
            return;
        };
        let Some(monitor) = native.current_monitor() else { return };
        let scale = native.scale_factor() as f32;
        let in_points = |x: i32, y: i32| IVec2::new(x, y).as_vec2() / scale;
        let origin = in_points(monitor.position().x, monitor.position().y);
        let extent = in_points(monitor.size().width as i32, monitor.size().height as i32);
        // Wayland neither says where a window is nor lets it move.
        let corner = native.outer_position().map_or(origin, |corner| in_points(corner.x, corner.y));

        let (new_corner, size) = fitted(Rect::from_corners(origin, origin + extent), corner);
        if size != USUAL_SIZE {
            window.resolution.set(size.x, size.y);
        }
        if new_corner != corner {
            window.position = WindowPosition::At((new_corner * scale).as_ivec2());
        }
        *is_done = true;
    });
}

/// Gives the corner of the title bar and the size of the picture. They stay as near to the corner that the desktop
/// chose, and to the usual size, as the monitor allows.
fn fitted(monitor: Rect, corner: Vec2) -> (Vec2, Vec2) {
    let least = monitor.min + Vec2::Y * BAR_ABOVE;
    let room = monitor.max - least - Vec2::Y * (TITLE_BAR + BAR_BELOW);
    // A monitor that reports no size is left to the desktop.
    if room.min_element() < 1.0 {
        return (corner, USUAL_SIZE);
    }
    let size = (USUAL_SIZE * (room / USUAL_SIZE).min_element().min(1.0)).round();
    (corner.min(least + room - size).max(least), size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_shrinks_and_moves_only_as_far_as_its_monitor_needs() {
        for (name, monitor, corner, expected) in [
            ("1080p", [0.0, 0.0, 1920.0, 1080.0], [200.0, 200.0], [[200.0, 200.0], [1280.0, 720.0]]),
            ("1080p at 125%", [0.0, 0.0, 1536.0, 864.0], [200.0, 200.0], [[200.0, 56.0], [1280.0, 720.0]]),
            ("1080p at 150%", [0.0, 0.0, 1280.0, 720.0], [100.0, 100.0], [[100.0, 32.0], [1067.0, 600.0]]),
            ("a small laptop", [0.0, 0.0, 1366.0, 768.0], [0.0, 0.0], [[0.0, 32.0], [1152.0, 648.0]]),
            (
                "upright, on the left",
                [-1080.0, 0.0, 0.0, 1920.0],
                [-900.0, 90.0],
                [[-1080.0, 90.0], [1080.0, 608.0]],
            ),
            ("of no size", [0.0; 4], [5.0, 5.0], [[5.0, 5.0], [1280.0, 720.0]]),
        ] {
            let [left, top, right, bottom] = monitor;
            let (corner, size) = fitted(Rect::new(left, top, right, bottom), corner.into());
            assert_eq!([corner.to_array(), size.to_array()], expected, "{name}");
        }
    }
}
