//! Makes the render pipeline of each layer.

use bevy::prelude::default;
use rustc_hash::FxHashMap;
use wgpu::vertex_attr_array as attributes;

use super::gpu::{DEPTH_FORMAT, Gpu};
use super::layer::{Layer, LayerStage};
use super::scene::WORLD_PERIOD;
use super::sky::{SKY_BANDS, SKY_SECTORS};
use crate::meshing::{FAR_UNITS, WATER_DIP, Weed};

/// This stands for the entry point of a fragment shader where there is none.
const DEPTH_ONLY: &str = "";
/// The side of a slab may lie in a face of water and cover only half of it. This puts the water just behind. It also
/// keeps a face from shading itself.
const BEHIND: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: -64, slope_scale: -0.5, clamp: 0.0 };

/// A shader, with the attributes of a vertex and of an instance.
struct Shader(&'static str, &'static [&'static [wgpu::VertexAttribute]]);

macro_rules! shader {
    ($($name:literal)+ $(, $inputs:expr)*) => {
        Shader(
            concat!(
                include_str!("../../../assets/shaders/scene.wgsl"),
                include_str!("../../../assets/shaders/sunshine.wgsl"),
                $(include_str!(concat!("../../../assets/shaders/", $name))),+
            ),
            &[$(&$inputs),*],
        )
    };
}

const BLOCKS: Shader = shader!("blocks.wgsl", attributes![0 => Uint32x2], attributes![1 => Float32x4]);
const SHAPES: Shader =
    shader!("blocks.wgsl" "shapes.wgsl", attributes![0 => Uint32x4], attributes![1 => Float32x4]);
const STILL_WATER: Shader = shader!("blocks.wgsl" "water.wgsl" "mirror.wgsl", attributes![0 => Uint32x2], attributes![1 => Float32x4]);
const FLOWED_WATER: Shader = shader!(
    "blocks.wgsl" "water.wgsl" "mirror.wgsl",
    attributes![0 => Sint16x4, 1 => Snorm8x4, 2 => Snorm8x4, 3 => Unorm8x4],
    attributes![4 => Float32x4]
);
const FAR_LAND: Shader = shader!(
    "blocks.wgsl" "water.wgsl" "mirror.wgsl" "far_land.wgsl",
    attributes![0 => Sint16x4, 1 => Snorm8x4, 2 => Uint16x2],
    attributes![3 => Float32x4]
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
const STRETCH: Shader = shader!("interface.wgsl");
const SKY: Shader = shader!("sky.wgsl");
const CLOUDS: Shader = shader!("clouds.wgsl", attributes![0 => Float32x3, 1 => Float32x4]);
const MARKS: Shader = shader!("marks.wgsl", attributes![0 => Float32x3, 1 => Float32x2, 2 => Float32x4]);

/// Declares the numbers that the shaders share with the code. This is put before every shader.
fn constants(is_high: bool) -> String {
    format!(
        "const IS_HIGH = {is_high};
        const WATER_DIP = {WATER_DIP:?};
        const WORLD_PERIOD = {WORLD_PERIOD:?};
        const FAR_UNITS = {FAR_UNITS:?};
        const WEEDS = {}u;
        const SKY_SECTORS = {SKY_SECTORS}u;
        const SKY_BANDS = {SKY_BANDS}u;
        ",
        Weed::ALL.len()
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blending {
    Opaque,
    /// The layer is blended and also writes depth, so it hides whatever is drawn behind it later.
    AlphaWithDepth,
    Alpha,
    Premultiplied,
}

/// A shader, its entry points for vertices and fragments, its blending, and the side of a face that is not drawn.
type Recipe = (Shader, [&'static str; 2], Blending, Option<wgpu::Face>);

fn recipe(layer: Layer, is_high: bool) -> Recipe {
    let (one_side, both_sides) = (Some(wgpu::Face::Back), None);
    let usual = ["vertex", "fragment"];
    let [still, flowing] = if is_high { ["still_mirror", "flowing_mirror"] } else { ["still", "flowing"] };
    match layer {
        Layer::Toys | Layer::Unseen => (TOYS, usual, Blending::Opaque, one_side),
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
        Layer::Weeds => (BLOCKS, ["weed", "cutout"], Blending::Opaque, both_sides),
        Layer::FarLand => (FAR_LAND, ["far_land", "tinted"], Blending::Opaque, one_side),
        Layer::FarWater => (FAR_LAND, ["far_water", still], Blending::Alpha, one_side),
        Layer::Distance => (BLOCKS, ["distant_face", "tinted"], Blending::Opaque, one_side),
        Layer::Clouds => (CLOUDS, ["vertex", "tinted"], Blending::Opaque, both_sides),
        Layer::Sky => (SKY, ["vertex", "tinted"], Blending::Opaque, both_sides),
        Layer::Heavens | Layer::Marks => (MARKS, usual, Blending::Alpha, both_sides),
        Layer::XRay => (TOYS, usual, Blending::Alpha, one_side),
        Layer::Jellies => (TOYS, usual, Blending::AlphaWithDepth, one_side),
        Layer::Outline => (TOYS, ["outline", "tinted"], Blending::Opaque, Some(wgpu::Face::Front)),
        Layer::Water => (STILL_WATER, ["still_face", still], Blending::Alpha, both_sides),
        Layer::FlowedWater => (FLOWED_WATER, ["flowing_face", flowing], Blending::Alpha, both_sides),
        Layer::Falls => (FLOWED_WATER, ["fall_face", "fall"], Blending::Alpha, both_sides),
        Layer::Spray => (FLOWED_WATER, ["spray_drop", "spray"], Blending::Alpha, both_sides),
        Layer::Glass => (BLOCKS, ["glass_face", "glass"], Blending::Alpha, one_side),
        Layer::GlassShapes => (SHAPES, ["glass_shape", "glass"], Blending::Alpha, one_side),
        Layer::Preview => (BLOCKS, ["face", "clear"], Blending::AlphaWithDepth, one_side),
        Layer::PreviewShapes => (SHAPES, ["shape", "clear"], Blending::AlphaWithDepth, one_side),
        Layer::PreviewPlants => (BLOCKS, ["sprig", "clear_cutout"], Blending::AlphaWithDepth, both_sides),
        Layer::InterfaceFill => (INTERFACE, ["vertex", "fill"], Blending::Premultiplied, both_sides),
        Layer::Interface => (INTERFACE, usual, Blending::Premultiplied, both_sides),
    }
}

/// What a pipeline draws into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PassKind {
    World,
    /// The window, with no depth and one sample for each pixel.
    Flat,
    ShadowMap,
}

/// Every pipeline, for one level of quality and one format of the window's pixels.
pub struct Pipelines {
    made_for: (wgpu::BindGroupLayout, wgpu::TextureFormat),
    layers: [Option<wgpu::RenderPipeline>; Layer::ALL.len()],
    flat: [Option<wgpu::RenderPipeline>; Layer::ALL.len()],
    shadows: [Option<wgpu::RenderPipeline>; Layer::ALL.len()],
    /// It stretches a picture over the window.
    pub stretch: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let mut maker = PipelineMaker { gpu, format, modules: default() };
        let stretch = (STRETCH, ["cover", "stretched"], Blending::Opaque, None);
        Self {
            made_for: (gpu.layouts.shared.clone(), format),
            layers: Layer::ALL.map(|layer| maker.of_layer(layer)),
            flat: Layer::ALL.map(|layer| {
                (layer.stage() == LayerStage::Interface)
                    .then(|| maker.make(layer, recipe(layer, false), PassKind::Flat))
            }),
            shadows: Layer::ALL.map(|layer| maker.of_shadow(layer)),
            stretch: maker.make(Layer::Interface, stretch, PassKind::Flat),
        }
    }

    pub fn suit(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> bool {
        (&self.made_for.0, self.made_for.1) == (&gpu.layouts.shared, format)
    }

    /// The pipeline that draws a layer in the picture, if it shows there.
    pub fn of(&self, layer: Layer) -> Option<&wgpu::RenderPipeline> {
        self.layers[layer as usize].as_ref()
    }

    /// The pipeline that draws a layer of the interface in a pass of its own.
    pub fn of_flat(&self, layer: Layer) -> Option<&wgpu::RenderPipeline> {
        self.flat[layer as usize].as_ref()
    }

    /// The pipeline that draws a layer in a shadow map, if it casts a shadow.
    pub fn of_shadow(&self, layer: Layer) -> Option<&wgpu::RenderPipeline> {
        self.shadows[layer as usize].as_ref()
    }
}

struct PipelineMaker<'a> {
    gpu: &'a Gpu,
    format: wgpu::TextureFormat,
    /// The shaders that have been compiled, by their source.
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
}

impl PipelineMaker<'_> {
    fn of_layer(&mut self, layer: Layer) -> Option<wgpu::RenderPipeline> {
        let is_drawn = match layer {
            Layer::Unseen => false,
            Layer::FarLand | Layer::FarWater => self.gpu.is_high(),
            Layer::Interface | Layer::InterfaceFill => !self.gpu.is_high(),
            _ => true,
        };
        is_drawn.then(|| self.make(layer, recipe(layer, self.gpu.is_high()), PassKind::World))
    }

    fn of_shadow(&mut self, layer: Layer) -> Option<wgpu::RenderPipeline> {
        let (shader, [vertex, _], _, cull_mode) = recipe(layer, true);
        let fragment = match layer {
            _ if !self.gpu.is_high() => return None,
            Layer::Leaves | Layer::LeafyShapes | Layer::PropLeaves | Layer::PropShapes => "dappled_shade",
            Layer::SoftLeaves => "soft_dappled_shade",
            Layer::Jellies => "half_shade",
            Layer::Blocks | Layer::Shapes => DEPTH_ONLY,
            _ if layer.is_prop() || layer.is_small_body() => DEPTH_ONLY,
            _ => return None,
        };
        Some(self.make(layer, (shader, [vertex, fragment], Blending::Opaque, cull_mode), PassKind::ShadowMap))
    }

    fn make(&mut self, layer: Layer, recipe: Recipe, pass: PassKind) -> wgpu::RenderPipeline {
        let (Shader(source, inputs), [vertex, fragment], blending, cull_mode) = recipe;
        let (Gpu { device, layouts, samples, .. }, is_high) = (self.gpu, self.gpu.is_high());
        let module = &*self.modules.entry(source).or_insert_with(|| {
            let source = constants(is_high) + source;
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        });
        let buffers: Vec<wgpu::VertexBufferLayout> =
            (inputs.iter().zip([wgpu::VertexStepMode::Vertex, wgpu::VertexStepMode::Instance]))
                .map(|(attributes, step_mode)| {
                    let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
                    wgpu::VertexBufferLayout { array_stride, step_mode, attributes }
                })
                .collect();

        let blend = match blending {
            Blending::Opaque => None,
            Blending::AlphaWithDepth | Blending::Alpha => Some(wgpu::BlendState::ALPHA_BLENDING),
            Blending::Premultiplied => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let own_bindings = match layer.stage() {
            LayerStage::Interface => Some(&layouts.picture),
            LayerStage::Water if is_high => Some(&layouts.backdrop),
            _ => layer.is_skinned().then_some(&layouts.lattices),
        };
        let groups: Vec<_> = [&layouts.shared].into_iter().chain(own_bindings).map(Some).collect();
        let layout = &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..default()
        });
        let target =
            [Some(wgpu::ColorTargetState { format: self.format, blend, write_mask: wgpu::ColorWrites::ALL })];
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
            depth_stencil: (pass != PassKind::Flat).then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(
                    matches!(blending, Blending::Opaque | Blending::AlphaWithDepth) && layer != Layer::Sky,
                ),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: default(),
                bias: if layer.stage() == LayerStage::Water || pass == PassKind::ShadowMap {
                    BEHIND
                } else {
                    default()
                },
            }),
            multisample: wgpu::MultisampleState {
                count: if pass == PassKind::World { *samples } else { 1 },
                ..default()
            },
            fragment: (fragment != DEPTH_ONLY).then(|| wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: default(),
                targets: if pass == PassKind::ShadowMap { &[] } else { &target },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
