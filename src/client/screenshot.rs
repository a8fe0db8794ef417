//! Saves the picture that a script asks for, once the view is fully drawn.

use std::error::Error;
use std::path::Path;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::Phase;
use super::draw::Terrain;
use super::session::Session;

/// The interface takes a few frames to lay itself out.
const SETTLING_FRAMES: u32 = 4;
/// A picture that has not come back after this many frames never will: the window is hidden.
const PATIENCE_FRAMES: u32 = 240;

pub fn plugin(app: &mut App) {
    app.init_resource::<SettledFrames>().add_systems(Update, capture_when_complete.after(Phase::Draw));
}

/// Frames for which the view has been complete, while a picture is wanted.
#[derive(Resource, Default)]
struct SettledFrames(u32);

fn capture_when_complete(
    mut commands: Commands,
    mut session: ResMut<Session>,
    terrain: Res<Terrain>,
    mut frames: ResMut<SettledFrames>,
) {
    let ready = terrain.scenery.is_complete() || frames.0 >= SETTLING_FRAMES;
    frames.0 = if session.wanted_screenshot().is_some() && ready { frames.0 + 1 } else { 0 };
    match frames.0 {
        SETTLING_FRAMES => drop(commands.spawn(Screenshot::primary_window()).observe(save)),
        PATIENCE_FRAMES => {
            session.screenshot_taken(Err("the window gave no picture; is it minimised?".to_owned()));
            frames.0 = 0;
        }
        _ => {}
    }
}

fn save(captured: On<ScreenshotCaptured>, mut session: ResMut<Session>, mut frames: ResMut<SettledFrames>) {
    if let Some(path) = session.wanted_screenshot() {
        let outcome = write_png(&captured.image, path)
            .map_err(|error| format!("cannot save '{}': {error}", path.display()));
        session.screenshot_taken(outcome);
        frames.0 = 0;
    }
}

fn write_png(image: &Image, path: &Path) -> Result<(), Box<dyn Error>> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let channels = match image.texture_descriptor.format.remove_srgb_suffix() {
        Rgba8Unorm => [0, 1, 2],
        Bgra8Unorm => [2, 1, 0],
        other => return Err(format!("the window's pixels are {other:?}, not 8 bits a channel").into()),
    };
    let pixels = image.data.as_deref().unwrap_or_default().as_chunks::<4>().0;
    let rgb: Vec<u8> = pixels.iter().flat_map(|pixel| channels.map(|channel| pixel[channel])).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(std::fs::write(path, file)?)
}
