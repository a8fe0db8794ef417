//! Saves the picture that a script asks for, once the view is fully drawn.

use std::error::Error;
use std::path::Path;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::capture::{SETTLING_FRAMES, take_picture};
use crate::client::common::{ConsoleLine, FrameSet, Mode};
use crate::client::draw::TerrainMeshes;
use crate::client::running::{Driver, NO_PICTURE};

/// A picture that has not come back after this many frames never will: the window is hidden.
const PATIENCE_FRAMES: u32 = 240;

pub fn plugin(app: &mut App) {
    app.init_resource::<SettledFrames>().add_systems(Update, capture_when_complete.after(FrameSet::Draw));
}

/// The number of frames for which the view has been complete while a screenshot is wanted.
#[derive(Resource, Default)]
struct SettledFrames(u32);

fn capture_when_complete(
    mut commands: Commands,
    mut driver: Driver,
    terrain: Res<TerrainMeshes>,
    mut frames: ResMut<SettledFrames>,
) {
    let ready = terrain.scenery.is_complete() || frames.0 >= SETTLING_FRAMES;
    frames.0 = if driver.scripts().wanted_screenshot().is_some() && ready { frames.0 + 1 } else { 0 };
    match frames.0 {
        SETTLING_FRAMES => drop(commands.spawn(Screenshot::primary_window()).observe(save)),
        PATIENCE_FRAMES => {
            driver.screenshot_taken(Err(NO_PICTURE.to_owned()));
            frames.0 = 0;
        }
        _ => {}
    }
}

fn save(
    mut captured: On<ScreenshotCaptured>,
    mode: Res<State<Mode>>,
    mut driver: Driver,
    mut frames: ResMut<SettledFrames>,
) {
    let Some(path) = driver.scripts().wanted_screenshot() else { return };
    let outcome = write_png(&mut captured.image, path)
        .map_err(|error| format!("cannot save '{}': {error}", path.display()));
    if outcome.is_ok() && driver.scripts().is_screenshot_typed() {
        let whole_path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let news = format!("Saved the picture as {}", whole_path.display());
        if *mode != Mode::Console {
            driver.feedback.news(&news);
        }
        driver.feedback.log(ConsoleLine::Report(news));
    }
    driver.screenshot_taken(outcome);
    frames.0 = 0;
}

fn write_png(image: &mut Image, path: &Path) -> Result<(), Box<dyn Error>> {
    Ok(std::fs::write(path, take_picture(image)?.to_png()?)?)
}
