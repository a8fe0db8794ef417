//! Reads a frame back from the graphics card.

use bevy::prelude::*;

use super::gpu::Gpu;

/// Set this before a frame is presented, and a [`Captured`] message follows it.
#[derive(Resource, Default)]
pub struct CaptureRequest(pub bool);

/// A frame, at the full size of the window.
#[derive(Message, Clone)]
pub struct Captured {
    pub size: UVec2,
    /// Its pixels in sRGB, in rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// Waits for the drawing to finish, and copies a texture that has four bytes to a pixel.
pub fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Captured {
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
    // This fails only if the device is lost, and that ends the program.
    let Ok(Ok(())) = outcome.try_recv() else { return Captured { size: UVec2::ZERO, pixels: Vec::new() } };

    let is_bgr = texture.format() == wgpu::TextureFormat::Bgra8Unorm;
    let bytes = buffer.get_mapped_range(..);
    let pixels = bytes.chunks(row as usize).flat_map(|row| &row.as_chunks().0[..size.x as usize]);
    let rgb = |&[first, green, third, _]: &[u8; 4]| {
        if is_bgr { [third, green, first] } else { [first, green, third] }
    };
    Captured { size, pixels: pixels.map(rgb).collect() }
}
