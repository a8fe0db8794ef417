//! The window's surface, whose pictures the driver shows.

use bevy::prelude::*;
use wgpu::CurrentSurfaceTexture;

use super::gpu::WINDOW_FORMATS;
use crate::client::common::Graphics;

pub struct Swapchain {
    /// The picture that is being painted.
    picture: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    /// How the surface is set up, unless that has to be done again.
    setup: Option<wgpu::SurfaceConfiguration>,
    /// Whether the desktop has taken the surface away.
    pub is_lost: bool,
}

impl Swapchain {
    pub fn new(surface: wgpu::Surface<'static>) -> Self {
        Self { picture: None, surface, setup: None, is_lost: false }
    }

    /// Waits for the texture to paint the next picture in, unless the window cannot take one now.
    pub fn texture(&mut self, graphics: &Graphics, size: UVec2, vsync: bool) -> Option<wgpu::Texture> {
        // `AutoVsync` would prefer relaxed FIFO, which tears whenever a frame is late.
        let present_mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        self.setup.take_if(|old| (old.width, old.height, old.present_mode) != (size.x, size.y, present_mode));
        if self.setup.is_none() {
            let formats = self.surface.get_capabilities(&graphics.adapter).formats;
            let format = formats.into_iter().find(|format| WINDOW_FORMATS.contains(format));
            let Some((usual, format)) =
                self.surface.get_default_config(&graphics.adapter, size.x, size.y).zip(format)
            else {
                _ = graphics.fault.set(format!("{} cannot draw in this window", graphics.info.name));
                return None;
            };
            let setup = self.setup.insert(wgpu::SurfaceConfiguration { format, present_mode, ..usual });
            self.surface.configure(&graphics.device, setup);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => {
                return Some(self.picture.insert(picture).texture.clone());
            }
            CurrentSurfaceTexture::Outdated => self.setup = None,
            CurrentSurfaceTexture::Lost => self.is_lost = true,
            _ => {}
        }
        None
    }

    /// Shows any picture that has been painted.
    pub fn show(&mut self) {
        if let Some(picture) = self.picture.take() {
            picture.present();
        }
    }
}
