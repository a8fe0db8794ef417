//! How each layer is drawn.

use bevy::prelude::default;
use wgpu::vertex_attr_array as attributes;

use super::frame::Layer;
use super::gpu::Gpu;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A shader, with the attributes of a vertex and of an instance.
struct Shader(&'static str, &'static [&'static [wgpu::VertexAttribute]]);

macro_rules! shader {
    ($name:literal $(, $inputs:expr)*) => {
        Shader(
            concat!(include_str!("../../../assets/shaders/scene.wgsl"), include_str!(concat!("../../../assets/shaders/", $name))),
            &[$(&$inputs),*],
        )
    };
}

const BLOCKS: Shader = shader!("blocks.wgsl", attributes![0 => Uint32x2], attributes![1 => Float32x4]);
const TOYS: Shader = shader!(
    "toys.wgsl",
    attributes![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4],
    attributes![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2, 8 => Float32x2]
);
const INTERFACE: Shader =
    shader!("interface.wgsl", attributes![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4]);
const SKY: Shader = shader!("sky.wgsl");
const CLOUDS: Shader = shader!("clouds.wgsl", attributes![0 => Float32x3, 1 => Float32x4]);
const MARKS: Shader = shader!("marks.wgsl", attributes![0 => Float32x3, 1 => Float32x2, 2 => Float32x4]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cover {
    Solid,
    /// Blended, but hiding what is drawn behind it later.
    Veil,
    Sheer,
    Premultiplied,
}

pub fn pipeline(gpu: &Gpu, layer: Layer, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let Gpu { device, layouts, samples, .. } = gpu;
    let (one_side, both_sides) = (Some(wgpu::Face::Back), None);
    let usual = ["vertex", "fragment"];
    let (Shader(source, inputs), [vertex, fragment], cover, cull_mode) = match layer {
        Layer::Toys => (TOYS, usual, Cover::Solid, one_side),
        Layer::Blocks => (BLOCKS, ["face", "opaque"], Cover::Solid, one_side),
        Layer::Leaves => (BLOCKS, ["face", "cutout"], Cover::Solid, one_side),
        Layer::Plants => (BLOCKS, ["sprig", "cutout"], Cover::Solid, both_sides),
        Layer::Distance => (BLOCKS, ["distant_face", "tinted"], Cover::Solid, one_side),
        Layer::Clouds => (CLOUDS, ["vertex", "tinted"], Cover::Solid, both_sides),
        Layer::Sky => (SKY, ["vertex", "tinted"], Cover::Solid, one_side),
        Layer::Heavens | Layer::Marks => (MARKS, usual, Cover::Sheer, both_sides),
        Layer::XRay => (TOYS, usual, Cover::Sheer, one_side),
        Layer::Jellies => (TOYS, usual, Cover::Veil, one_side),
        Layer::Water => (BLOCKS, ["water_face", "water"], Cover::Sheer, both_sides),
        Layer::Glass => (BLOCKS, ["face", "clear"], Cover::Sheer, one_side),
        Layer::Preview => (BLOCKS, ["face", "clear"], Cover::Veil, one_side),
        Layer::Interface => (INTERFACE, usual, Cover::Premultiplied, both_sides),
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
    let blend = match cover {
        Cover::Solid => None,
        Cover::Veil | Cover::Sheer => Some(wgpu::BlendState::ALPHA_BLENDING),
        Cover::Premultiplied => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
    };
    let groups = layouts.each_ref().map(Some);
    let layout = &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups[..if layer == Layer::Interface { 2 } else { 1 }],
        ..default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("{layer:?}")),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState { cull_mode, ..default() },
        // Depth is reversed: 1 at the near plane and 0 at infinity.
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(matches!(cover, Cover::Solid | Cover::Veil) && layer != Layer::Sky),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: default(),
            bias: default(),
        }),
        multisample: wgpu::MultisampleState { count: *samples, ..default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
