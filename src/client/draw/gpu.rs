//! The textures and the shared bindings that stay on the graphics card.

use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::frame::SceneUniform;
use crate::client::art::{self, toys::ToyTexture};
use crate::client::view::Quality;
use crate::meshing::MOST_QUADS;
use crate::script::QualityLevel;

/// The textures hold sRGB, but the shaders decode it, which they do far more cheaply than a software driver.
const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The graphics device and what all draw calls share. It holds only handles, so a clone is cheap.
#[derive(Resource, Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: RenderQueue,
    /// The level of quality that these were made for.
    pub level: QualityLevel,
    pub samples: u32,
    pub scene: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
    /// Indices that split each four vertices into two triangles. There are enough for the largest mesh.
    pub quad_indices: wgpu::Buffer,
    /// The layouts of the shared bindings, of a texture in the interface, and of the points of lattices.
    pub layouts: [wgpu::BindGroupLayout; 3],
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        let (device, queue) =
            (world.resource::<RenderDevice>().wgpu_device().clone(), world.resource::<RenderQueue>().clone());
        let quality = world.resource::<Quality>();
        let scene = buffer(&device, wgpu::BufferUsages::UNIFORM, &[SceneUniform::default()]);
        let (layout, bindings) = bindings(&device, &queue, &scene, quality);
        let quads: Vec<[u32; 6]> =
            (0..MOST_QUADS as u32).map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            layouts: [
                layout,
                self::layout(&device, [texture_slot(wgpu::TextureViewDimension::D2), SAMPLER_SLOT]),
                self::layout(&device, [STORAGE_SLOT]),
            ],
            quad_indices: buffer(&device, wgpu::BufferUsages::INDEX, &quads),
            level: quality.level,
            samples: quality.samples,
            device,
            queue,
            scene,
            bindings,
        }
    }
}

impl Gpu {
    /// Makes a blank texture for the interface.
    pub fn picture(&self, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = self.device.create_texture(&texture_descriptor(size, 1));
        let (view, smooth) = (texture.create_view(&default()), wgpu::FilterMode::Linear);
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            ..default()
        });
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        (texture, group(&self.device, &self.layouts[1], resources))
    }

    /// Binds a buffer of the points of lattices.
    pub fn bind_lattices(&self, points: &wgpu::Buffer) -> wgpu::BindGroup {
        group(&self.device, &self.layouts[2], [points.as_entire_binding()])
    }

    /// Makes a buffer of vertices, instances or indices.
    pub fn upload<T: Pod>(&self, data: &[T]) -> wgpu::Buffer {
        buffer(&self.device, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX, data)
    }
}

/// A buffer whose contents are replaced often.
#[derive(Default)]
pub struct StreamBuffer(Option<wgpu::Buffer>);

impl StreamBuffer {
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, data: &[T]) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        self.0.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::STORAGE;
        let blank = || buffer(&gpu.device, usage, &vec![0_u8; bytes.len().max(1024).next_power_of_two()]);
        let buffer = self.0.get_or_insert_with(blank);
        gpu.queue.write_buffer(buffer, 0, bytes);
        buffer.clone()
    }
}

fn buffer<T: Pod>(device: &wgpu::Device, usage: wgpu::BufferUsages, data: &[T]) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(data),
        usage,
    })
}

fn bindings(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    scene: &wgpu::Buffer,
    quality: &Quality,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    use wgpu::{AddressMode, BindingResource, BindingType, FilterMode, TextureViewDimension};
    let texture = |size: usize, layers: usize, dimension: TextureViewDimension, bytes: &[u8]| {
        let extent =
            wgpu::Extent3d { width: size as u32, height: size as u32, depth_or_array_layers: layers as u32 };
        let descriptor = texture_descriptor(extent, size.ilog2() + 1);
        let texture = device.create_texture_with_data(
            queue,
            &descriptor,
            wgpu::util::TextureDataOrder::LayerMajor,
            bytes,
        );
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..default() });
        (texture_slot(dimension), view)
    };
    let sampler = |mag_filter: FilterMode, min_filter: FilterMode, address_mode: AddressMode| {
        device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            mag_filter,
            min_filter,
            mipmap_filter: if quality.smooth_textures {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            ..default()
        })
    };

    let layers: Vec<Vec<u8>> = art::blocks::layers().map(|layer| layer.mipmaps(true)).collect();
    let blocks = texture(art::blocks::SIZE, layers.len(), TextureViewDimension::D2Array, &layers.concat());
    let toys = texture(
        art::toys::SIZE,
        6 * ToyTexture::all().count(),
        TextureViewDimension::CubeArray,
        &art::toys::cube_maps(),
    );
    let ripples = texture(art::ripples::SIZE, 1, TextureViewDimension::D2, &art::ripples::texture());
    let from_afar = if quality.smooth_textures { FilterMode::Linear } else { FilterMode::Nearest };
    let crisp = sampler(FilterMode::Nearest, from_afar, AddressMode::Repeat);
    let clamped = sampler(FilterMode::Nearest, from_afar, AddressMode::ClampToEdge);
    let smooth = sampler(FilterMode::Linear, FilterMode::Linear, AddressMode::Repeat);
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let slots = [
        (uniform, scene.as_entire_binding()),
        (blocks.0, BindingResource::TextureView(&blocks.1)),
        (SAMPLER_SLOT, BindingResource::Sampler(&crisp)),
        (toys.0, BindingResource::TextureView(&toys.1)),
        (SAMPLER_SLOT, BindingResource::Sampler(&smooth)),
        (SAMPLER_SLOT, BindingResource::Sampler(&clamped)),
        (ripples.0, BindingResource::TextureView(&ripples.1)),
    ];
    let layout = layout(device, slots.each_ref().map(|slot| slot.0));
    let group = group(device, &layout, slots.map(|slot| slot.1));
    (layout, group)
}

const SAMPLER_SLOT: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
const STORAGE_SLOT: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Storage { read_only: true },
    has_dynamic_offset: false,
    min_binding_size: None,
};

fn texture_slot(view_dimension: wgpu::TextureViewDimension) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable: true };
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn texture_descriptor(size: wgpu::Extent3d, mip_level_count: u32) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: PICTURE_FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

fn layout<const N: usize>(device: &wgpu::Device, slots: [wgpu::BindingType; N]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &(0..).zip(slots).map(entry).collect::<Vec<_>>(),
    })
}

fn group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
    })
}
