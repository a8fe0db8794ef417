//! Reads a frame back from the graphics card.

use bevy::prelude::*;
use image::RgbaImage;

use super::gpu::Gpu;
use crate::client::running::{Exposure, PictureResult};
use crate::storage::StorageFault;
use crate::storage::pictures::WindowPicture;

/// The channels on which this frame is sent once it has been drawn, at the full size of the window.
#[derive(Resource, Default)]
pub struct Exposures(pub Vec<Exposure>);

/// Waits for the drawing to finish, and copies a texture that has four bytes to a pixel.
pub fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> PictureResult {
    let size = UVec2::new(texture.width(), texture.height());
    let row = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("capture"),
        size: u64::from(row) * u64::from(size.y),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let (mut encoder, layout) = (
        gpu.device.create_command_encoder(&default()),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() },
    );
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);

    let (done, outcome) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = done.send(outcome));
    _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
    let failure = || StorageFault::Other("the graphics card gave no picture".to_owned());
    outcome.try_recv().ok().and_then(Result::ok).ok_or_else(failure)?;

    let bytes = buffer.get_mapped_range(..);
    let rows: Vec<&[u8]> = bytes.chunks(row as usize).map(|row| &row[..4 * size.x as usize]).collect();
    Ok(WindowPicture {
        pixels: RgbaImage::from_raw(size.x, size.y, rows.concat()).ok_or_else(failure)?,
        is_blue_first: texture.format() == wgpu::TextureFormat::Bgra8Unorm,
    })
}
