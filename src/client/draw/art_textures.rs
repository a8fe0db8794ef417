//! Uploads the game's art, and binds it for the shaders.

use bevy::prelude::*;
use wgpu::BindingResource;
use wgpu::util::DeviceExt;

use super::gpu::{group, smooth_sampler, texture_descriptor};
use crate::client::art::{self, toys::ToyTexture};
use crate::client::view::Quality;

/// The textures that the game's art is painted in, and their samplers.
pub struct ArtTextures {
    blocks: wgpu::TextureView,
    toys: wgpu::TextureView,
    ripples: wgpu::TextureView,
    crisp: wgpu::Sampler,
    clamped: wgpu::Sampler,
    smooth: wgpu::Sampler,
}

impl ArtTextures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, quality: &Quality) -> Self {
        use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureViewDimension};
        let texture = |size: usize, layers: usize, dimension: TextureViewDimension, bytes: &[u8]| {
            let extent = wgpu::Extent3d {
                width: size as u32,
                height: size as u32,
                depth_or_array_layers: layers as u32,
            };
            let (descriptor, order) =
                (texture_descriptor(extent, size.ilog2() + 1), wgpu::util::TextureDataOrder::LayerMajor);
            let texture = device.create_texture_with_data(queue, &descriptor, order, bytes);
            texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..default() })
        };
        let (from_afar, mipmap_filter) = match quality.smooth_textures {
            true => (FilterMode::Linear, MipmapFilterMode::Linear),
            false => (FilterMode::Nearest, MipmapFilterMode::Nearest),
        };
        let sampler = |mag_filter: FilterMode, min_filter: FilterMode, address_mode: AddressMode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter,
                min_filter,
                mipmap_filter,
                ..default()
            })
        };
        let layers: Vec<Vec<u8>> = art::blocks::layers().map(|layer| layer.mipmaps(true)).collect();
        let toy_sides = 6 * ToyTexture::all().count();
        Self {
            blocks: texture(art::blocks::SIZE, layers.len(), TextureViewDimension::D2Array, &layers.concat()),
            toys: texture(
                art::toys::SIZE,
                toy_sides,
                TextureViewDimension::CubeArray,
                &art::toys::cube_maps(),
            ),
            ripples: texture(art::ripples::SIZE, 1, TextureViewDimension::D2, &art::ripples::texture()),
            crisp: sampler(FilterMode::Nearest, from_afar, AddressMode::Repeat),
            clamped: sampler(FilterMode::Nearest, from_afar, AddressMode::ClampToEdge),
            smooth: sampler(FilterMode::Linear, FilterMode::Linear, AddressMode::Repeat),
        }
    }

    /// Makes the bindings that `scene.wgsl` lists.
    pub fn bind(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        scene: &wgpu::Buffer,
        shadow_maps: &wgpu::Texture,
    ) -> wgpu::BindGroup {
        use BindingResource::{Sampler, TextureView};
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        let comparing = device.create_sampler(&wgpu::SamplerDescriptor { compare, ..smooth_sampler() });
        let shadow_maps = shadow_maps.create_view(&default());
        let resources = [
            scene.as_entire_binding(),
            TextureView(&self.blocks),
            Sampler(&self.crisp),
            TextureView(&self.toys),
            Sampler(&self.smooth),
            Sampler(&self.clamped),
            TextureView(&self.ripples),
            TextureView(&shadow_maps),
            Sampler(&comparing),
        ];
        group(device, layout, resources)
    }
}
