//! The render passes, which make a frame's draw calls.
//!
//! At low quality and full scale, one pass draws everything. Otherwise the interface has a pass of its own. At high quality
//! the shadow maps come first, and the world's pass is split in three round the water, which reads what is behind it.

use bevy::prelude::*;

use super::frame::{Buffers, DrawCall, DrawList, InterfacePaint};
use super::gpu::{DEPTH_FORMAT, Gpu, WINDOW_FORMATS};
use super::layer::{Layer, LayerStage};
use super::pipelines::Pipelines;
use super::sun_shadows::FAR_MAP;

/// What the passes keep from frame to frame.
#[derive(Default)]
pub struct Painter {
    pipelines: Option<Pipelines>,
    targets: Option<WorldTargets>,
}

/// The textures that the world is drawn into.
struct WorldTargets {
    size: UVec2,
    depth: wgpu::TextureView,
    /// The picture before its samples are resolved, if a pixel has several.
    multisampled: Option<wgpu::TextureView>,
    /// The picture of what is behind the water, and the bindings through which water reads it and the depth.
    backdrop: Option<(wgpu::TextureView, wgpu::BindGroup)>,
    /// The world's picture while it is smaller than the window, and its bindings.
    reduced: Option<(wgpu::TextureView, wgpu::BindGroup)>,
}

impl WorldTargets {
    fn new(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        let target = |format, samples| gpu.target(size, format, samples).create_view(&default());
        let depth = target(DEPTH_FORMAT, gpu.samples);
        let backdrop = gpu.is_high().then(|| target(format, 1));
        Self {
            size,
            multisampled: (gpu.samples > 1).then(|| target(format, gpu.samples)),
            backdrop: backdrop.map(|picture| (picture.clone(), gpu.bind_backdrop(&picture, &depth))),
            reduced: None,
            depth,
        }
    }
}

impl Painter {
    /// Paints a frame. The world's picture has a share of the texture's width and height, and is stretched over it.
    pub fn paint(&mut self, gpu: &Gpu, frame: &mut DrawList, texture: &wgpu::Texture, share: f32) {
        let (format, full_size) = (texture.format(), UVec2::new(texture.width(), texture.height()));
        let size = (full_size.as_vec2() * share).ceil().as_uvec2();
        if self.pipelines.as_ref().is_none_or(|old| !old.suit(gpu, format)) {
            *self = default();
        }
        self.targets.take_if(|old| old.size != size);
        let pipelines = self.pipelines.get_or_insert_with(|| Pipelines::new(gpu, format));
        let targets = self.targets.get_or_insert_with(|| WorldTargets::new(gpu, size, format));
        if size != full_size && targets.reduced.is_none() {
            let picture = gpu.target(size, format, 1).create_view(&default());
            targets.reduced = Some((picture.clone(), gpu.bind_picture(&picture)));
        }
        frame.draws.sort_by_key(|draw| draw.layer.place());
        // The window may have shrunk since the interface was laid out.
        for paint in frame.draws.iter_mut().filter_map(|draw| draw.paint.as_mut()) {
            paint.within = paint.within.intersect(URect::from_corners(UVec2::ZERO, full_size));
        }

        let (window, reduced) =
            (texture.create_view(&default()), targets.reduced.as_ref().filter(|_| size != full_size));
        let mut passes =
            Passes { encoder: gpu.device.create_command_encoder(&default()), gpu, pipelines, frame };
        passes.draw_shadow_maps();
        if reduced.is_none() && !gpu.is_high() {
            passes.draw_world(targets, &window, LayerStage::Interface);
        } else {
            passes.draw_world(
                targets,
                reduced.map_or(&window, |(picture, _)| picture),
                LayerStage::OverWater,
            );
            let interface = frame.stages(LayerStage::Interface..=LayerStage::Interface);
            passes.draw_flat(&window, reduced.map(|(_, picture)| picture), interface);
        }
        gpu.queue.submit([passes.encoder.finish()]);
    }

    /// Paints a frame into a new texture, at full size. It also shows it in the window, if that is on view.
    pub fn capture(
        &mut self,
        gpu: &Gpu,
        frame: &mut DrawList,
        size: UVec2,
        window: Option<&wgpu::Texture>,
    ) -> wgpu::Texture {
        let format = window.map_or(WINDOW_FORMATS[0], wgpu::Texture::format);
        let texture = gpu.target(size, format, 1);
        self.paint(gpu, frame, &texture, 1.0);
        if let Some((window, pipelines)) = window.zip(self.pipelines.as_ref()) {
            let mut passes =
                Passes { encoder: gpu.device.create_command_encoder(&default()), gpu, pipelines, frame };
            let picture = gpu.bind_picture(&texture.create_view(&default()));
            passes.draw_flat(&window.create_view(&default()), Some(&picture), &[]);
            gpu.queue.submit([passes.encoder.finish()]);
        }
        texture
    }
}

/// Records the passes of one frame.
struct Passes<'a> {
    encoder: wgpu::CommandEncoder,
    gpu: &'a Gpu,
    pipelines: &'a Pipelines,
    frame: &'a DrawList,
}

impl Passes<'_> {
    fn draw_shadow_maps(&mut self) {
        let Self { gpu, pipelines, frame, .. } = *self;
        for (map, terrain) in &frame.shadow_casters {
            let target = &gpu.shadow_targets[*map];
            let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadow map"),
                depth_stencil_attachment: depth_attachment(&target.depth, Some(operations(0.0, true, true))),
                ..default()
            });
            pass.set_bind_group(0, &target.bindings, &[]);
            // A texel of the far map is as large as a toy.
            let casts = |layer: Layer| layer.is_prop() || layer.is_small_body() && *map != FAR_MAP;
            let bodies = frame.draws.iter().filter(|draw| casts(draw.layer));
            make_calls(&mut pass, terrain.draws.iter().chain(bodies), frame, |layer| {
                pipelines.of_shadow(layer)
            });
        }
    }

    fn draw_world(&mut self, targets: &WorldTargets, picture: &wgpu::TextureView, last: LayerStage) {
        let Self { gpu, pipelines, frame, .. } = *self;
        let backdrop = targets
            .backdrop
            .as_ref()
            .filter(|_| !frame.stages(LayerStage::Water..=LayerStage::Water).is_empty());
        let splits = match backdrop {
            Some((backdrop, _)) => &[
                (LayerStage::BehindWater..=LayerStage::BehindWater, Some(backdrop)),
                (LayerStage::Water..=LayerStage::Water, None),
                (LayerStage::OverWater..=last, Some(picture)),
            ][..],
            None => &[(LayerStage::BehindWater..=last, Some(picture))],
        };
        let [r, g, b] = frame.background.to_f32_array_no_alpha().map(f64::from);
        for (stages, resolved) in splits {
            let (is_first, is_last) =
                (stages.contains(&LayerStage::BehindWater), stages.contains(&LayerStage::OverWater));
            // The water's pass may only read the depth, since its shaders do too.
            let depth = (is_first || is_last).then(|| operations(0.0, is_first, !is_last));
            let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("world"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: targets.multisampled.as_ref().unwrap_or(picture),
                    resolve_target: resolved.filter(|_| targets.multisampled.is_some()),
                    ops: operations(
                        wgpu::Color { r, g, b, a: 1.0 },
                        is_first,
                        !is_last || targets.multisampled.is_none(),
                    ),
                    depth_slice: None,
                })],
                depth_stencil_attachment: depth_attachment(&targets.depth, depth),
                ..default()
            });
            pass.set_bind_group(0, &gpu.bindings, &[]);
            if let (Some((_, bindings)), None) = (backdrop, depth) {
                pass.set_bind_group(1, bindings, &[]);
            }
            make_calls(&mut pass, frame.stages(stages.clone()), frame, |layer| pipelines.of(layer));
        }
    }

    /// Draws pieces of the interface on a texture, after stretching any picture over it.
    fn draw_flat(
        &mut self,
        texture: &wgpu::TextureView,
        picture: Option<&wgpu::BindGroup>,
        draws: &[DrawCall],
    ) {
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: texture,
                resolve_target: None,
                ops: operations(wgpu::Color::BLACK, picture.is_some(), true),
                depth_slice: None,
            })],
            ..default()
        });
        pass.set_bind_group(0, &self.gpu.bindings, &[]);
        if let Some(picture) = picture {
            pass.set_pipeline(&self.pipelines.stretch);
            pass.set_bind_group(1, picture, &[]);
            pass.draw(0..3, 0..1);
        }
        make_calls(&mut pass, draws, self.frame, |layer| self.pipelines.of_flat(layer));
    }
}

fn operations<V>(blank: V, clears: bool, keeps: bool) -> wgpu::Operations<V> {
    wgpu::Operations {
        load: if clears { wgpu::LoadOp::Clear(blank) } else { wgpu::LoadOp::Load },
        store: if keeps { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
    }
}

fn depth_attachment(
    view: &wgpu::TextureView,
    depth_ops: Option<wgpu::Operations<f32>>,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

/// Makes draw calls in order, and leaves out those whose layer has no pipeline.
fn make_calls<'a>(
    pass: &mut wgpu::RenderPass,
    draws: impl IntoIterator<Item = &'a DrawCall>,
    frame: &DrawList,
    pipeline_of: impl Fn(Layer) -> Option<&'a wgpu::RenderPipeline>,
) {
    let mut last: Option<&DrawCall> = None;
    for draw in draws {
        let Some(pipeline) = pipeline_of(draw.layer) else { continue };
        if last.is_none_or(|last| last.layer != draw.layer) {
            pass.set_pipeline(pipeline);
            if draw.layer.is_skinned() {
                pass.set_bind_group(1, frame.lattices.as_ref(), &[]);
            }
        }
        if let Some(InterfacePaint { picture, within }) = &draw.paint {
            pass.set_scissor_rect(within.min.x, within.min.y, within.width(), within.height());
            pass.set_bind_group(1, picture, &[]);
        }
        let has_new_buffers = last.replace(draw).is_none_or(|last| last.buffers != draw.buffers);
        let Some(Buffers { vertices, instances, indices }) = &draw.buffers else {
            pass.draw(draw.indices.clone(), draw.instances.clone());
            continue;
        };
        if has_new_buffers {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(0, vertices.slice(..));
            instances.iter().for_each(|instances| pass.set_vertex_buffer(1, instances.slice(..)));
        }
        pass.draw_indexed(draw.indices.clone(), 0, draw.instances.clone());
    }
}
