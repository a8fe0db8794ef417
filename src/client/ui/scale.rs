//! Scales the interface. It grows with the window, but never so far that a panel would not fit.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContexts;

use crate::client::settings::Settings;

/// Every panel fits in a window of this size, in points.
const ROOM: Vec2 = Vec2::new(800.0, 600.0);
/// In a window higher than this, the interface keeps its share of the height.
const USUAL_HEIGHT: f32 = 864.0;

pub fn fit(
    mut contexts: EguiContexts,
    settings: Res<Settings>,
    window: Single<&Window, With<PrimaryWindow>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    // The scale waits while a button is down, or its own slider would move under the pointer.
    if !context.input(|input| input.pointer.any_down()) {
        context.set_zoom_factor(zoom(window.size(), settings.interface_scale));
    }
    Ok(())
}

fn zoom(window: Vec2, percent: u32) -> f32 {
    let wanted = (window.y / USUAL_HEIGHT).max(1.0) * percent as f32 / 100.0;
    // The zoom goes in steps of 5%, since each new size draws the fonts afresh.
    ((wanted.min((window / ROOM).min_element()) * 20.0 + 1e-3).floor() / 20.0).max(0.25)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_grows_with_the_window_and_always_fits() {
        for (window, percent, expected) in [
            ([800.0, 600.0], 200, 1.0),
            ([640.0, 480.0], 100, 0.8),
            ([1280.0, 720.0], 100, 1.0),
            ([1280.0, 720.0], 200, 1.2),
            ([1920.0, 1080.0], 100, 1.25),
            ([3840.0, 2160.0], 100, 2.5),
            ([3840.0, 2160.0], 50, 1.25),
        ] {
            assert_eq!(zoom(window.into(), percent), expected, "{window:?} at {percent}%");
        }
    }
}
