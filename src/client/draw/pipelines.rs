//! Makes the render pipeline of each layer.

use bevy::prelude::default;
use wgpu::vertex_attr_array as attributes;

use super::frame::Layer;
use super::gpu::Gpu;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The side of a slab may lie in a face of water and cover only half of it. This puts the water just behind.
const BEHIND: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: -64, slope_scale: -0.5, clamp: 0.0 };

/// A shader, with the attributes of a vertex and of an instance.
struct Shader(&'static str, &'static [&'static [wgpu::VertexAttribute]]);

macro_rules! shader {
    ($($name:literal)+ $(, $inputs:expr)*) => {
        Shader(
            concat!(include_str!("../../../assets/shaders/scene.wgsl"), $(include_str!(concat!("../../../assets/shaders/", $name))),+),
            &[$(&$inputs),*],
        )
    };
}

const BLOCKS: Shader = shader!("blocks.wgsl", attributes![0 => Uint32x2], attributes![1 => Float32x4]);
const SHAPES: Shader =
    shader!("blocks.wgsl" "shapes.wgsl", attributes![0 => Uint32x4], attributes![1 => Float32x4]);
const STILL_WATER: Shader =
    shader!("blocks.wgsl" "water.wgsl", attributes![0 => Uint32x2], attributes![1 => Float32x4]);
const FLOWED_WATER: Shader = shader!(
    "blocks.wgsl" "water.wgsl",
    attributes![0 => Sint16x4, 1 => Snorm8x4, 2 => Snorm8x4, 3 => Unorm8x4],
    attributes![4 => Float32x4]
);
const PROP_PLACE: [wgpu::VertexAttribute; 3] = attributes![1 => Float32x4, 2 => Float32x4, 3 => Float32x4];
const PROP_BLOCKS: Shader =
    shader!("blocks.wgsl" "shapes.wgsl" "props.wgsl", attributes![0 => Uint32x2], PROP_PLACE);
const PROP_SHAPES: Shader =
    shader!("blocks.wgsl" "shapes.wgsl" "props.wgsl", attributes![0 => Uint32x4], PROP_PLACE);
const SOFT_PROPS: Shader = shader!(
    "blocks.wgsl" "shapes.wgsl" "props.wgsl" "soft_props.wgsl",
    attributes![0 => Uint32x4, 1 => Uint32x4, 2 => Sint16x4, 3 => Uint16x4],
    attributes![4 => Float32x4, 5 => Float32x4, 6 => Float32x3, 7 => Uint32]
);
const TOY_VERTEX: [wgpu::VertexAttribute; 4] =
    attributes![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4];
const TOYS: Shader = shader!(
    "toys.wgsl",
    TOY_VERTEX,
    attributes![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2, 8 => Float32x2]
);
const JOINTS: Shader = shader!(
    "toys.wgsl" "joints.wgsl",
    TOY_VERTEX,
    attributes![
        4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2, 8 => Float32x2,
        9 => Float32x4, 10 => Float32, 11 => Float32, 12 => Float32
    ]
);
const INTERFACE: Shader =
    shader!("interface.wgsl", attributes![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4]);
const SKY: Shader = shader!("sky.wgsl");
const CLOUDS: Shader = shader!("clouds.wgsl", attributes![0 => Float32x3, 1 => Float32x4]);
const MARKS: Shader = shader!("marks.wgsl", attributes![0 => Float32x3, 1 => Float32x2, 2 => Float32x4]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blending {
    Opaque,
    /// The layer is blended and also writes depth, so it hides whatever is drawn behind it later.
    AlphaWithDepth,
    Alpha,
    Premultiplied,
}

pub fn pipeline(gpu: &Gpu, layer: Layer, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let Gpu { device, layouts, samples, .. } = gpu;
    let (one_side, both_sides) = (Some(wgpu::Face::Back), None);
    let usual = ["vertex", "fragment"];
    let (Shader(source, inputs), [vertex, fragment], blending, cull_mode) = match layer {
        Layer::Toys => (TOYS, usual, Blending::Opaque, one_side),
        Layer::Joints => (JOINTS, ["piece", "stranded"], Blending::Opaque, one_side),
        Layer::JointOutline => {
            (JOINTS, ["piece_outline", "tinted"], Blending::Opaque, Some(wgpu::Face::Front))
        }
        Layer::JointGhost => (JOINTS, ["piece", "stranded"], Blending::AlphaWithDepth, one_side),
        Layer::Props => (PROP_BLOCKS, ["prop_face", "opaque"], Blending::Opaque, one_side),
        Layer::PropShapes => (PROP_SHAPES, ["prop_shape", "cutout"], Blending::Opaque, one_side),
        Layer::PropLeaves => (PROP_BLOCKS, ["prop_face", "cutout"], Blending::Opaque, one_side),
        Layer::PropPlants => (PROP_BLOCKS, ["prop_sprig", "cutout"], Blending::Opaque, both_sides),
        Layer::PropGlass => (PROP_BLOCKS, ["prop_glass", "glass"], Blending::Alpha, one_side),
        Layer::PropGlassShapes => (PROP_SHAPES, ["prop_glass_shape", "glass"], Blending::Alpha, one_side),
        Layer::SoftProps => (SOFT_PROPS, ["soft_facet", "soft_opaque"], Blending::Opaque, one_side),
        Layer::SoftLeaves => (SOFT_PROPS, ["soft_facet", "soft_cutout"], Blending::Opaque, one_side),
        Layer::SoftPlants => (SOFT_PROPS, ["soft_sprig", "cutout"], Blending::Opaque, both_sides),
        Layer::SoftGlass => (SOFT_PROPS, ["soft_pane", "soft_glass"], Blending::Alpha, one_side),
        Layer::SoftXRay => (SOFT_PROPS, ["soft_facet", "soft_xray"], Blending::Alpha, one_side),
        Layer::Blocks => (BLOCKS, ["face", "opaque"], Blending::Opaque, one_side),
        Layer::Leaves => (BLOCKS, ["face", "cutout"], Blending::Opaque, one_side),
        Layer::Shapes => (SHAPES, ["shape", "opaque"], Blending::Opaque, one_side),
        Layer::LeafyShapes => (SHAPES, ["shape", "cutout"], Blending::Opaque, one_side),
        Layer::Plants => (BLOCKS, ["sprig", "cutout"], Blending::Opaque, both_sides),
        Layer::Distance => (BLOCKS, ["distant_face", "tinted"], Blending::Opaque, one_side),
        Layer::Clouds => (CLOUDS, ["vertex", "tinted"], Blending::Opaque, both_sides),
        Layer::Sky => (SKY, ["vertex", "tinted"], Blending::Opaque, one_side),
        Layer::Heavens | Layer::Marks => (MARKS, usual, Blending::Alpha, both_sides),
        Layer::XRay => (TOYS, usual, Blending::Alpha, one_side),
        Layer::Jellies => (TOYS, usual, Blending::AlphaWithDepth, one_side),
        Layer::Outline => (TOYS, ["outline", "tinted"], Blending::Opaque, Some(wgpu::Face::Front)),
        Layer::Water => (STILL_WATER, ["still_face", "still"], Blending::Alpha, both_sides),
        Layer::FlowedWater => (FLOWED_WATER, ["flowing_face", "flowing"], Blending::Alpha, both_sides),
        Layer::Falls => (FLOWED_WATER, ["fall_face", "fall"], Blending::Alpha, both_sides),
        Layer::Spray => (FLOWED_WATER, ["spray_drop", "spray"], Blending::Alpha, both_sides),
        Layer::Glass => (BLOCKS, ["glass_face", "glass"], Blending::Alpha, one_side),
        Layer::GlassShapes => (SHAPES, ["glass_shape", "glass"], Blending::Alpha, one_side),
        Layer::Preview => (BLOCKS, ["face", "clear"], Blending::AlphaWithDepth, one_side),
        Layer::PreviewShapes => (SHAPES, ["shape", "clear"], Blending::AlphaWithDepth, one_side),
        Layer::PreviewPlants => (BLOCKS, ["sprig", "clear_cutout"], Blending::AlphaWithDepth, both_sides),
        Layer::Interface => (INTERFACE, usual, Blending::Premultiplied, both_sides),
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
    let blend = match blending {
        Blending::Opaque => None,
        Blending::AlphaWithDepth | Blending::Alpha => Some(wgpu::BlendState::ALPHA_BLENDING),
        Blending::Premultiplied => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
    };
    let [shared, picture, lattices] = layouts.each_ref().map(Some);
    let groups: &[_] = match layer {
        Layer::Interface => &[shared, picture],
        _ if layer.is_skinned() => &[shared, lattices],
        _ => &[shared],
    };
    let layout = &device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..default() });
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
            depth_write_enabled: Some(
                matches!(blending, Blending::Opaque | Blending::AlphaWithDepth) && layer != Layer::Sky,
            ),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: default(),
            bias: if matches!(layer, Layer::Water | Layer::FlowedWater) { BEHIND } else { default() },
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
