//! The list of what to draw in a frame, and the one render pass that draws it.

use std::ops::Range;

use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{MainWorld, RenderApp};
use bytemuck::{Pod, Zeroable};

use super::gpu::{COLOUR_FORMAT, DEPTH_FORMAT, Gpu};
use crate::client::Phase;
use crate::client::quality::Quality;
use crate::client::session::Session;
use crate::client::view::View;

/// Clouds are made of squares of this side, which repeat after this many, at this height and speed.
const CLOUD_CELL: f64 = 14.0;
const CLOUD_PERIOD: f64 = 1024.0;
const CLOUD_HEIGHT: f64 = 170.0;
const CLOUD_DRIFT: f64 = 1.2;

pub fn plugin(app: &mut App) {
    app.init_resource::<Frame>().add_systems(Update, describe_scene.in_set(Phase::Draw));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, hand_over).add_systems(
        Core2d,
        draw.in_set(Core2dSystems::MainPass).after(bevy::core_pipeline::core_2d::main_transparent_pass_2d),
    );
}

/// A pipeline, in the order of drawing: opaque things, the sky in what they leave, and then blended things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Toys,
    Blocks,
    Sky,
    /// Skins that hide nothing, for the X-ray.
    Ghosts,
    Marks,
    Jellies,
    ClearBlocks,
    /// Blended, but hiding what is behind.
    Preview,
}

impl Layer {
    pub const ALL: [Self; 8] = [
        Self::Toys,
        Self::Blocks,
        Self::Sky,
        Self::Ghosts,
        Self::Marks,
        Self::Jellies,
        Self::ClearBlocks,
        Self::Preview,
    ];
}

/// The buffers of a draw call.
#[derive(Clone, PartialEq)]
pub struct Buffers {
    pub vertices: wgpu::Buffer,
    pub instances: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
}

struct Draw {
    layer: Layer,
    buffers: Option<Buffers>,
    indices: Range<u32>,
    instances: Range<u32>,
}

/// This frame's draw calls. Within a layer they are made in the order they were added.
#[derive(Resource, Default)]
pub struct Frame(Vec<Draw>);

impl Frame {
    pub fn add(&mut self, layer: Layer, buffers: &Buffers, indices: Range<u32>, instances: Range<u32>) {
        if indices.is_empty() || instances.is_empty() {
            return;
        }
        match self.0.last_mut() {
            Some(last)
                if (last.layer, last.buffers.as_ref(), last.indices.end, &last.instances)
                    == (layer, Some(buffers), indices.start, &instances) =>
            {
                last.indices.end = indices.end;
            }
            _ => self.0.push(Draw { layer, buffers: Some(buffers.clone()), indices, instances }),
        }
    }
}

/// `Scene` in `scene.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniform {
    to_clip: Mat4,
    ahead_and_fog_distance: Vec4,
    right_and_pixel: Vec4,
    up: Vec4,
    under_clouds: Vec4,
}

fn describe_scene(
    gpu: Res<Gpu>,
    view: Res<View>,
    quality: Res<Quality>,
    session: Res<Session>,
    mut frame: ResMut<Frame>,
) {
    let cells = (view.eye + glam::DVec3::X * session.time() * CLOUD_DRIFT) / CLOUD_CELL;
    let height = (CLOUD_HEIGHT - view.eye.y).max(CLOUD_HEIGHT / 2.0) / CLOUD_CELL;
    let scene = SceneUniform {
        to_clip: view.to_clip,
        ahead_and_fog_distance: (view.turn * Vec3::NEG_Z).extend(quality.view_distance as f32),
        right_and_pixel: (view.turn * Vec3::X * view.spread.x).extend(view.pixel()),
        up: (view.turn * Vec3::Y * view.spread.y).extend(0.0),
        under_clouds: (cells % CLOUD_PERIOD).with_y(height).as_vec3().extend(0.0),
    };
    gpu.queue.write_buffer(&gpu.scene, 0, bytemuck::bytes_of(&scene));
    frame.0.push(Draw { layer: Layer::Sky, buffers: None, indices: 0..3, instances: 0..1 });
}

fn hand_over(mut main: ResMut<MainWorld>, mut commands: Commands) {
    let mut frame = std::mem::take(&mut *main.resource_mut::<Frame>());
    frame.0.sort_by_key(|draw| draw.layer);
    commands.insert_resource(frame);
    commands.insert_resource(main.resource::<Gpu>().clone());
}

/// The depth buffer and, with multisampling, the picture before it is resolved.
struct Attachments {
    size: wgpu::Extent3d,
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    fn new(gpu: &Gpu, size: wgpu::Extent3d) -> Self {
        let attachment = |format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: gpu.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&default())
        };
        Self {
            size,
            depth: attachment(DEPTH_FORMAT),
            multisampled: (gpu.samples > 1).then(|| attachment(COLOUR_FORMAT)),
        }
    }
}

fn draw(
    target: ViewQuery<&ViewTarget>,
    gpu: Res<Gpu>,
    frame: Res<Frame>,
    mut attachments: Local<Option<Attachments>>,
    mut context: RenderContext,
) {
    let target = target.into_inner();
    let size = target.main_texture().size();
    attachments.take_if(|old| old.size != size);
    let attachments = attachments.get_or_insert_with(|| Attachments::new(&gpu, size));

    let mut colour = target.get_unsampled_color_attachment();
    if let Some(multisampled) = &attachments.multisampled {
        (colour.view, colour.resolve_target) = (multisampled, Some(colour.view));
        colour.ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard };
    }
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("world"),
        color_attachments: &[Some(colour)],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &attachments.depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..default()
    });
    pass.set_bind_group(0, &gpu.bindings, &[]);
    for alike in frame.0.chunk_by(|a, b| a.layer == b.layer && a.buffers == b.buffers) {
        pass.set_pipeline(gpu.pipeline(alike[0].layer));
        let Some(Buffers { vertices, instances, indices }) = &alike[0].buffers else {
            alike.iter().for_each(|draw| pass.draw(draw.indices.clone(), draw.instances.clone()));
            continue;
        };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, vertices.slice(..));
        instances.iter().for_each(|instances| pass.set_vertex_buffer(1, instances.slice(..)));
        alike.iter().for_each(|draw| pass.draw_indexed(draw.indices.clone(), 0, draw.instances.clone()));
    }
}
