//! How much to draw, chosen from the graphics adapter.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

#[derive(Resource, Clone, Copy)]
pub struct Quality {
    /// m.
    pub view_distance: f64,
    /// Samples a pixel, against jagged edges.
    pub samples: u32,
    /// Whether distant textures are blended between texels and between mipmaps.
    pub smooth_textures: bool,
}

impl FromWorld for Quality {
    fn from_world(world: &mut World) -> Self {
        match world.resource::<RenderAdapterInfo>().device_type {
            wgpu::DeviceType::DiscreteGpu => Self { view_distance: 256.0, samples: 4, smooth_textures: true },
            wgpu::DeviceType::IntegratedGpu => {
                Self { view_distance: 192.0, samples: 4, smooth_textures: true }
            }
            _ => Self { view_distance: 128.0, samples: 1, smooth_textures: false },
        }
    }
}
