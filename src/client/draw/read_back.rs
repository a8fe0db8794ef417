//! Reads a frame back from the graphics card.

use std::sync::mpsc::{Receiver, channel};

use bevy::prelude::*;
use image::RgbaImage;

use super::gpu::Gpu;
use crate::client::running::{Exposure, PictureResult};
use crate::storage::StorageFault;
use crate::storage::pictures::WindowPicture;

/// The channels on which this frame is sent once it has been drawn, at the full size of the window.
#[derive(Resource, Default)]
pub struct Exposures(pub Vec<Exposure>);

/// A copy of a texture that has four bytes to a pixel. It is made once the drawing before it is done.
pub struct ReadBack {
    pub size: UVec2,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl ReadBack {
    /// Asks for the copy. An earlier copy's buffer is used again if it fits.
    pub fn start(gpu: &Gpu, texture: &wgpu::Texture, spare: Option<wgpu::Buffer>) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        let row = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(row) * u64::from(size.y);
        let buffer = spare.filter(|spare| spare.size() == bytes).unwrap_or_else(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read back"),
                size: bytes,
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let (mut encoder, layout) = (
            gpu.device.create_command_encoder(&default()),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() },
        );
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let (done, mapped) = channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| _ = done.send(outcome));
        Self { size, buffer, submission: gpu.queue.submit([encoder.finish()]), mapped }
    }

    /// Waits for the copy, and writes it into `pixels`. It gives back its buffer, unless the card has failed.
    pub fn finish(self, gpu: &Gpu, pixels: &mut [u8]) -> Option<wgpu::Buffer> {
        _ = gpu.device.poll(wgpu::PollType::Wait { submission_index: Some(self.submission), timeout: None });
        self.mapped.try_recv().ok()?.ok()?;
        let bytes = self.buffer.get_mapped_range(..);
        let padded_rows = bytes.chunks(bytes.len() / self.size.y as usize);
        for (row, padded) in pixels.chunks_mut(4 * self.size.x as usize).zip(padded_rows) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        drop(bytes);
        self.buffer.unmap();
        Some(self.buffer)
    }
}

/// Waits for the drawing to finish, and gives the picture in a texture.
pub fn picture_in(gpu: &Gpu, texture: &wgpu::Texture) -> PictureResult {
    let mut pixels = RgbaImage::new(texture.width(), texture.height());
    (ReadBack::start(gpu, texture, None).finish(gpu, &mut pixels))
        .ok_or_else(|| StorageFault::Other("the graphics card gave no picture".to_owned()))?;
    Ok(WindowPicture { pixels, is_blue_first: texture.format() == wgpu::TextureFormat::Bgra8Unorm })
}
