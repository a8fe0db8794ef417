//! The buffers, targets and bindings that stay on the graphics card.

use bevy::prelude::*;
use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType};

use super::art_textures::ArtTextures;
use super::scene::SceneUniform;
use super::sun_shadows;
use crate::client::common::Graphics;
use crate::client::view::Quality;
use crate::meshing::MOST_QUADS;
use crate::script::QualityLevel;

/// The textures hold sRGB, but the shaders decode it, which they do far more cheaply than a software driver.
const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The shaders also encode the picture, so the window must take its pixels as they are.
pub const WINDOW_FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Bgra8Unorm, PICTURE_FORMAT];
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const DRAWN_AND_READ: wgpu::TextureUsages =
    wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::TEXTURE_BINDING);

/// The graphics device and what all draw calls share. It holds only handles, so a clone is cheap.
#[derive(Resource, Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The level of quality that these were made for.
    pub level: QualityLevel,
    pub samples: u32,
    pub scene: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
    /// There is one for each shadow map, and none at low quality.
    pub shadow_targets: Vec<ShadowTarget>,
    /// Indices that split each four vertices into two triangles. There are enough for the largest mesh.
    pub quad_indices: wgpu::Buffer,
    pub layouts: Layouts,
}

/// A shadow map, and the shared bindings with the sun's view in place of the eye's.
#[derive(Clone)]
pub struct ShadowTarget {
    pub depth: wgpu::TextureView,
    pub scene: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
}

/// The layout of the bindings that all shaders share, and those of the bindings that some have besides.
#[derive(Clone)]
pub struct Layouts {
    pub shared: wgpu::BindGroupLayout,
    pub picture: wgpu::BindGroupLayout,
    pub lattices: wgpu::BindGroupLayout,
    pub backdrop: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        use wgpu::TextureViewDimension::{CubeArray, D2, D2Array};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let colours =
            |dimension| texture(wgpu::TextureSampleType::Float { filterable: true }, dimension, false);
        let depths =
            |dimension, multisampled| texture(wgpu::TextureSampleType::Depth, dimension, multisampled);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let shared = [
            buffer(wgpu::BufferBindingType::Uniform),
            colours(D2Array),
            sampler,
            colours(CubeArray),
            sampler,
            sampler,
            colours(D2),
            depths(D2Array, false),
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        Self {
            shared: layout(device, shared),
            picture: layout(device, [colours(D2), sampler]),
            lattices: layout(device, [buffer(wgpu::BufferBindingType::Storage { read_only: true })]),
            backdrop: layout(device, [colours(D2), depths(D2, true)]),
        }
    }
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        let (Graphics { device, queue, .. }, quality) =
            (world.resource::<Graphics>().clone(), world.resource::<Quality>());
        let (layouts, art) = (Layouts::new(&device), ArtTextures::new(&device, &queue, quality));
        let scene_and_bindings = |shadow_maps: &wgpu::Texture| {
            let scene = buffer(&device, wgpu::BufferUsages::UNIFORM, &[SceneUniform::default()]);
            let bindings = art.bind(&device, &layouts.shared, &scene, shadow_maps);
            (scene, bindings)
        };
        // A pass cannot read the map that it draws, and low quality has no maps, so both bind a blank one.
        let blank = shadow_maps(&device, 1);
        let maps = quality.is_high().then(|| shadow_maps(&device, sun_shadows::SIDE));
        let shadow_target = |maps: &wgpu::Texture, map: u32| {
            let (scene, bindings) = scene_and_bindings(&blank);
            let depth = maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: map,
                array_layer_count: Some(1),
                ..default()
            });
            ShadowTarget { depth, scene, bindings }
        };
        let (scene, bindings) = scene_and_bindings(maps.as_ref().unwrap_or(&blank));
        let quads: Vec<[u32; 6]> = (0..MOST_QUADS as u32).map(quad_corners).collect();
        Self {
            shadow_targets: (0..sun_shadows::MAPS as u32)
                .filter_map(|map| Some(shadow_target(maps.as_ref()?, map)))
                .collect(),
            quad_indices: buffer(&device, wgpu::BufferUsages::INDEX, &quads),
            level: quality.level,
            samples: quality.samples,
            layouts,
            device,
            queue,
            scene,
            bindings,
        }
    }
}

/// The indices that split a quad into two triangles.
pub fn quad_corners(quad: u32) -> [u32; 6] {
    [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)
}

impl Gpu {
    pub fn is_high(&self) -> bool {
        self.level == QualityLevel::High
    }

    /// Makes a blank texture for the interface.
    pub fn picture(&self, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = self.device.create_texture(&texture_descriptor(size, 1));
        let bindings = self.bind_picture(&texture.create_view(&default()));
        (texture, bindings)
    }

    /// Makes a texture to draw into.
    pub fn target(&self, size: UVec2, format: wgpu::TextureFormat, sample_count: u32) -> wgpu::Texture {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let copying =
            if sample_count == 1 { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
        let usage = DRAWN_AND_READ | copying;
        self.device.create_texture(&wgpu::TextureDescriptor {
            format,
            sample_count,
            usage,
            ..texture_descriptor(size, 1)
        })
    }

    pub fn bind_picture(&self, picture: &wgpu::TextureView) -> wgpu::BindGroup {
        let sampler = self.device.create_sampler(&smooth_sampler());
        let resources = [BindingResource::TextureView(picture), BindingResource::Sampler(&sampler)];
        group(&self.device, &self.layouts.picture, resources)
    }

    /// Binds a buffer of the points of lattices.
    pub fn bind_lattices(&self, points: &wgpu::Buffer) -> wgpu::BindGroup {
        group(&self.device, &self.layouts.lattices, [points.as_entire_binding()])
    }

    /// Binds the picture and the depth of what is behind the water.
    pub fn bind_backdrop(&self, picture: &wgpu::TextureView, depth: &wgpu::TextureView) -> wgpu::BindGroup {
        group(&self.device, &self.layouts.backdrop, [picture, depth].map(BindingResource::TextureView))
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

fn shadow_maps(device: &wgpu::Device, side: u32) -> wgpu::Texture {
    let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: sun_shadows::MAPS as u32 };
    device.create_texture(&wgpu::TextureDescriptor {
        format: DEPTH_FORMAT,
        usage: DRAWN_AND_READ,
        ..texture_descriptor(size, 1)
    })
}

pub fn smooth_sampler() -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..default()
    }
}

pub fn texture_descriptor(size: wgpu::Extent3d, mip_level_count: u32) -> wgpu::TextureDescriptor<'static> {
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

fn layout<const N: usize>(device: &wgpu::Device, slots: [BindingType; N]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &(0..).zip(slots).map(entry).collect::<Vec<_>>(),
    })
}

pub fn group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
    })
}
