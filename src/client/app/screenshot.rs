//! Saves the picture that a script asks for, once the view is fully drawn.

use std::error::Error;
use std::path::Path;

use bevy::prelude::*;

use crate::client::common::{ConsoleLine, FrameSet, Mode};
use crate::client::draw::{CaptureRequest, Captured, TerrainMeshes};
use crate::client::running::Driver;

/// The interface takes a few frames to lay itself out.
const SETTLING_FRAMES: u32 = 4;

pub fn plugin(app: &mut App) {
    app.init_resource::<SettledFrames>()
        .add_systems(Update, (save, capture_when_complete).chain().after(FrameSet::Draw));
}

/// The number of frames for which the view has been complete while a screenshot is wanted.
#[derive(Resource, Default)]
struct SettledFrames(u32);

fn capture_when_complete(
    mut request: ResMut<CaptureRequest>,
    driver: Driver,
    terrain: Res<TerrainMeshes>,
    mut frames: ResMut<SettledFrames>,
) {
    let ready = terrain.is_complete();
    frames.0 = if driver.scripts().wanted_screenshot().is_some() && ready { frames.0 + 1 } else { 0 };
    request.0 |= frames.0 == SETTLING_FRAMES;
}

fn save(
    mut captures: MessageReader<Captured>,
    mode: Res<State<Mode>>,
    mut driver: Driver,
    mut frames: ResMut<SettledFrames>,
) {
    let Some((picture, path)) = captures.read().last().zip(driver.scripts().wanted_screenshot()) else {
        return;
    };
    let outcome =
        write_png(picture, path).map_err(|error| format!("cannot save '{}': {error}", path.display()));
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

fn write_png(picture: &Captured, path: &Path) -> Result<(), Box<dyn Error>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.size.x, picture.size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.as_flattened())?;
    writer.finish()?;
    Ok(std::fs::write(path, file)?)
}
