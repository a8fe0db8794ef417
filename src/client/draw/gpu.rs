//! What lives on the graphics card for the whole game: pipelines, textures and the shared bindings.

use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::frame::{Layer, SceneUniform};
use crate::client::art::{self, toys::Coat};
use crate::client::quality::Quality;

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Handles only, so a clone is cheap.
#[derive(Resource, Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: RenderQueue,
    pub samples: u32,
    pub scene: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
    /// Splits each four vertices into two triangles, for as many as any mesh has.
    pub quad_indices: wgpu::Buffer,
    pipelines: [wgpu::RenderPipeline; Layer::ALL.len()],
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        /// Every face of every block of a chunk.
        const MOST_QUADS: u32 = 6 * (crate::math::CHUNK_SIZE as u32).pow(3);
        let (device, queue) =
            (world.resource::<RenderDevice>().wgpu_device().clone(), world.resource::<RenderQueue>().clone());
        let quality = world.resource::<Quality>();
        let scene = buffer(&device, wgpu::BufferUsages::UNIFORM, &[SceneUniform::default()]);
        let (layout, bindings) = bindings(&device, &queue, &scene, quality);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..default()
        });
        let quads: Vec<[u32; 6]> =
            (0..MOST_QUADS).map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            pipelines: Layer::ALL.map(|layer| pipeline(&device, &layout, layer, quality.samples)),
            quad_indices: buffer(&device, wgpu::BufferUsages::INDEX, &quads),
            samples: quality.samples,
            device,
            queue,
            scene,
            bindings,
        }
    }
}

impl Gpu {
    pub fn pipeline(&self, layer: Layer) -> &wgpu::RenderPipeline {
        &self.pipelines[layer as usize]
    }

    /// A buffer for vertices, instances or indices.
    pub fn upload<T: Pod>(&self, data: &[T]) -> wgpu::Buffer {
        buffer(&self.device, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX, data)
    }
}

/// A buffer whose contents are replaced often.
#[derive(Default)]
pub struct Stream(Option<wgpu::Buffer>);

impl Stream {
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, data: &[T]) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        self.0.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer =
            self.0.get_or_insert_with(|| gpu.upload(&vec![0_u8; bytes.len().max(1024).next_power_of_two()]));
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
    use wgpu::{BindingResource, BindingType, FilterMode, TextureViewDimension};
    let texture = |size: usize, layers: usize, dimension: TextureViewDimension, bytes: &[u8]| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: size as u32,
                height: size as u32,
                depth_or_array_layers: layers as u32,
            },
            mip_level_count: size.ilog2() + 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: COLOUR_FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = device.create_texture_with_data(
            queue,
            &descriptor,
            wgpu::util::TextureDataOrder::LayerMajor,
            bytes,
        );
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..default() });
        (BindingType::Texture { sample_type, view_dimension: dimension, multisampled: false }, view)
    };
    let sampler = |mag_filter: FilterMode, min_filter: FilterMode| {
        device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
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
        6 * Coat::all().count(),
        TextureViewDimension::CubeArray,
        &art::toys::cube_maps(),
    );
    let crisp = sampler(
        FilterMode::Nearest,
        if quality.smooth_textures { FilterMode::Linear } else { FilterMode::Nearest },
    );
    let smooth = sampler(FilterMode::Linear, FilterMode::Linear);
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let filtering = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let slots = [
        (uniform, scene.as_entire_binding()),
        (blocks.0, BindingResource::TextureView(&blocks.1)),
        (filtering, BindingResource::Sampler(&crisp)),
        (toys.0, BindingResource::TextureView(&toys.1)),
        (filtering, BindingResource::Sampler(&smooth)),
    ];
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let (kinds, entries): (Vec<_>, Vec<_>) = ((0..).zip(slots))
        .map(|(binding, (ty, resource))| {
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    (layout, group)
}

fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    layer: Layer,
    samples: u32,
) -> wgpu::RenderPipeline {
    use wgpu::vertex_attr_array as attributes;
    macro_rules! shader {
        ($name:literal) => {
            concat!(
                include_str!("../../../assets/shaders/scene.wgsl"),
                include_str!(concat!("../../../assets/shaders/", $name))
            )
        };
    }
    // The attributes of a vertex, and of an instance.
    let (source, inputs): (&str, &[&[wgpu::VertexAttribute]]) = match layer {
        Layer::Blocks | Layer::ClearBlocks | Layer::Preview => {
            (shader!("blocks.wgsl"), &[&attributes![0 => Uint32x2], &attributes![1 => Float32x4]])
        }
        Layer::Toys | Layer::Ghosts | Layer::Jellies => (
            shader!("toys.wgsl"),
            &[
                &attributes![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4],
                &attributes![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2],
            ],
        ),
        Layer::Sky => (shader!("sky.wgsl"), &[]),
        Layer::Marks => {
            (shader!("marks.wgsl"), &[&attributes![0 => Float32x3, 1 => Float32x2, 2 => Float32x4]])
        }
    };
    let buffers: Vec<wgpu::VertexBufferLayout> =
        (inputs.iter().zip([wgpu::VertexStepMode::Vertex, wgpu::VertexStepMode::Instance]))
            .map(|(attributes, step_mode)| {
                let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
                wgpu::VertexBufferLayout { array_stride, step_mode, attributes }
            })
            .collect();

    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let blend =
        matches!(layer, Layer::Ghosts | Layer::Marks | Layer::Jellies | Layer::ClearBlocks | Layer::Preview)
            .then_some(wgpu::BlendState::ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("{layer:?}")),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState {
            cull_mode: (layer != Layer::Marks).then_some(wgpu::Face::Back),
            ..default()
        },
        // Depth is reversed: 1 at the near plane and 0 at infinity.
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(matches!(
                layer,
                Layer::Blocks | Layer::Toys | Layer::Jellies | Layer::Preview
            )),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: default(),
            bias: default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: COLOUR_FORMAT,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
