//! The only render pass, which draws everything straight into the window.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{MainWorld, RenderApp};

use super::frame::{Buffers, DrawList, InterfacePaint, Layer};
use super::gpu::Gpu;
use super::pipelines::{DEPTH_FORMAT, pipeline};

pub fn plugin(app: &mut App) {
    // Bevy's camera is only a way to the window. The pass has its own multisampling.
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn((Camera2d, Msaa::Off, CameraRenderGraph::new(MainPass)))
    });
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, hand_over).add_systems(MainPass, draw);
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct MainPass;

fn hand_over(mut main: ResMut<MainWorld>, mut commands: Commands) {
    let mut frame = std::mem::take(&mut *main.resource_mut::<DrawList>());
    frame.draws.sort_by_key(|draw| draw.layer.place());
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
    fn new(gpu: &Gpu, size: wgpu::Extent3d, colour_format: wgpu::TextureFormat) -> Self {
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
            multisampled: (gpu.samples > 1).then(|| attachment(colour_format)),
        }
    }
}

fn draw(
    target: ViewQuery<&ViewTarget>,
    (gpu, frame): (Res<Gpu>, Res<DrawList>),
    mut attachments: Local<Option<Attachments>>,
    mut pipelines: Local<Option<[wgpu::RenderPipeline; Layer::ALL.len()]>>,
    mut samples: Local<u32>,
    mut context: RenderContext,
) {
    let target = target.into_inner();
    let Some(mut colour) = target.out_texture_color_attachment(None) else { return };
    let (size, format) = (colour.view.texture().size(), colour.view.texture().format().add_srgb_suffix());
    if std::mem::replace(&mut *samples, gpu.samples) != gpu.samples {
        (*attachments, *pipelines) = (None, None);
    }
    attachments.take_if(|old| old.size != size);
    let attachments = attachments.get_or_insert_with(|| Attachments::new(&gpu, size, format));
    let pipelines = pipelines.get_or_insert_with(|| Layer::ALL.map(|layer| pipeline(&gpu, layer, format)));

    colour.ops.load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
    if let Some(multisampled) = &attachments.multisampled {
        (colour.view, colour.resolve_target, colour.ops.store) =
            (multisampled, Some(colour.view), wgpu::StoreOp::Discard);
    }
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("picture"),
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
    for alike in frame.draws.chunk_by(|a, b| a.layer == b.layer && a.buffers == b.buffers) {
        pass.set_pipeline(&pipelines[alike[0].layer as usize]);
        if alike[0].layer.is_skinned() {
            pass.set_bind_group(1, frame.lattices.as_ref(), &[]);
        }
        let Some(Buffers { vertices, instances, indices }) = &alike[0].buffers else {
            alike.iter().for_each(|draw| pass.draw(draw.indices.clone(), draw.instances.clone()));
            continue;
        };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, vertices.slice(..));
        instances.iter().for_each(|instances| pass.set_vertex_buffer(1, instances.slice(..)));
        for draw in alike {
            if let Some(InterfacePaint { picture, within }) = &draw.paint {
                let within = within.intersect(URect::new(0, 0, size.width, size.height));
                pass.set_scissor_rect(within.min.x, within.min.y, within.width(), within.height());
                pass.set_bind_group(1, picture, &[]);
            }
            pass.draw_indexed(draw.indices.clone(), 0, draw.instances.clone());
        }
    }
}
