//! Saves the picture that a script asks for, once the view is fully drawn.

use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::capture::SETTLING_FRAMES;
use crate::client::common::{ConsoleLine, FrameSet, Mode};
use crate::client::draw::{Exposures, TerrainMeshes};
use crate::client::running::{Driver, PictureResult};

pub fn plugin(app: &mut App) {
    app.init_resource::<Development>()
        .add_systems(Update, (save, capture_when_complete).chain().after(FrameSet::Draw));
}

/// Where the last frame's picture arrives, if a script wanted it.
#[derive(Resource, Default)]
struct Development(Option<SyncCell<Receiver<PictureResult>>>);

fn capture_when_complete(
    (driver, terrain): (Driver, Res<TerrainMeshes>),
    (mut exposures, mut development): (ResMut<Exposures>, ResMut<Development>),
    mut complete_frames: Local<u32>,
) {
    let is_ready = driver.scripts().wanted_screenshot().is_some() && terrain.is_complete();
    *complete_frames = if is_ready { *complete_frames + 1 } else { 0 };
    if *complete_frames == SETTLING_FRAMES {
        let (exposure, picture) = sync_channel(1);
        exposures.0.push(exposure);
        (development.0, *complete_frames) = (Some(SyncCell::new(picture)), 0);
    }
}

fn save(mut development: ResMut<Development>, mode: Res<State<Mode>>, mut driver: Driver) {
    let picture = development.0.take().and_then(|mut picture| picture.get().try_recv().ok());
    let Some((picture, path)) = picture.zip(driver.scripts().wanted_screenshot()) else { return };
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
}

fn write_png(picture: PictureResult, path: &Path) -> Result<(), Box<dyn Error>> {
    Ok(std::fs::write(path, picture?.to_png()?)?)
}
