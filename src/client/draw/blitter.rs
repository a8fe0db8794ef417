//! Shows a software driver's pictures on X11, through memory that is shared with the X server.
//!
//! The driver's own swapchain may send each picture down a socket, and lets nothing else be drawn meanwhile. Here a
//! picture is shown while the next is being drawn, as a graphics card's is.

use std::num::NonZero;

use bevy::prelude::*;
use bevy::window::ThreadLockedRawWindowHandleWrapper as WindowHandle;
use softbuffer::SoftBufferError;

use super::gpu::Gpu;
use super::read_back::ReadBack;

pub struct Blitter {
    surface: softbuffer::Surface<WindowHandle, WindowHandle>,
    texture: Option<wgpu::Texture>,
    /// The picture that is being drawn, and the buffer of the one before it.
    drawing: Option<ReadBack>,
    spare: Option<wgpu::Buffer>,
}

impl Blitter {
    pub fn new([display, window]: [WindowHandle; 2]) -> Result<Self, SoftBufferError> {
        let surface = softbuffer::Surface::new(&softbuffer::Context::new(display)?, window)?;
        Ok(Self { surface, texture: None, drawing: None, spare: None })
    }

    /// The texture to paint the next picture in.
    pub fn texture(&mut self, gpu: &Gpu, size: UVec2) -> wgpu::Texture {
        self.texture.take_if(|old| UVec2::new(old.width(), old.height()) != size);
        self.texture.get_or_insert_with(|| gpu.target(size, wgpu::TextureFormat::Bgra8Unorm, 1)).clone()
    }

    /// Waits for the last picture and shows it. Any texture that has been painted since then is next.
    pub fn show(&mut self, gpu: &Gpu, next: Option<&wgpu::Texture>) -> Result<(), SoftBufferError> {
        let next = next.map(|texture| ReadBack::start(gpu, texture, self.spare.take()));
        let Some(last) = std::mem::replace(&mut self.drawing, next) else { return Ok(()) };
        let [width, height] =
            last.size.to_array().map(|side| NonZero::new(side).unwrap_or(NonZero::<u32>::MIN));
        self.surface.resize(width, height)?;
        let mut pixels = self.surface.buffer_mut()?;
        self.spare = last.finish(gpu, bytemuck::cast_slice_mut(&mut pixels));
        pixels.present()
    }
}
