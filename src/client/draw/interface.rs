//! Lists egui's meshes as draw calls, and keeps its textures.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::egui::epaint::{ImageDelta, Primitive, WHITE_UV};
use bevy_egui::egui::{ImageData, TextureId};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiRenderOutput};
use bytemuck::{Pod, Zeroable};

use super::frame::{Buffers, DrawList, InterfacePaint};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;

pub fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        draw.after(EguiPostUpdateSet::ProcessOutput).before(EguiPostUpdateSet::PostProcessOutput),
    );
}

/// A vertex as `interface.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct InterfaceVertex {
    clip: Vec2,
    uv: Vec2,
    colour: [u8; 4],
}

#[derive(Default)]
struct Pictures(HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>);

impl Pictures {
    fn update(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta,
    ) {
        let size = wgpu::Extent3d {
            width: image.width() as u32,
            height: image.height() as u32,
            depth_or_array_layers: 1,
        };
        if pos.is_none() {
            self.0.insert(id, gpu.picture(size));
        }
        let ([x, y], Some((texture, _))) = (pos.unwrap_or_default().map(|at| at as u32), self.0.get(&id))
        else {
            return;
        };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            &image.pixels.iter().flat_map(|pixel| pixel.to_array()).collect::<Vec<u8>>(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..default() },
            size,
        );
    }
}

fn draw(
    egui: Single<(&mut EguiContext, &mut EguiRenderOutput)>,
    window: Single<&Window, With<PrimaryWindow>>,
    gpu: Res<Gpu>,
    mut frame: ResMut<DrawList>,
    (mut pictures, mut streams): (Local<Pictures>, Local<[StreamBuffer; 2]>),
) {
    let (mut context, mut output) = egui.into_inner();
    for (id, deltas) in output.textures_delta.set.drain() {
        deltas.iter().for_each(|delta| pictures.update(&gpu, id, delta));
    }
    let scale = context.get_mut().pixels_per_point();
    let to_clip = Vec2::new(2.0, -2.0) * scale / window.physical_size().max(UVec2::ONE).as_vec2();
    let (mut vertices, mut indices, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
    for job in output.paint_jobs.drain(..) {
        let Primitive::Mesh(mesh) = job.primitive else { continue };
        let Some((_, picture)) = pictures.0.get(&mesh.texture_id) else { continue };
        let mut first = indices.len() as u32;
        indices.extend(mesh.indices.iter().map(|index| vertices.len() as u32 + index));
        vertices.extend(mesh.vertices.iter().map(|vertex| InterfaceVertex {
            clip: Vec2::new(vertex.pos.x, vertex.pos.y) * to_clip + Vec2::new(-1.0, 1.0),
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            colour: vertex.color.to_array(),
        }));
        let [min, max] = [job.clip_rect.min, job.clip_rect.max]
            .map(|at| (Vec2::new(at.x, at.y) * scale).round().as_uvec2());
        // egui fills a shape from one white texel of its fonts, which there is no need to fetch.
        let is_fill = |triangle: &[u32; 3]| {
            mesh.texture_id == TextureId::default()
                && triangle.iter().all(|&corner| mesh.vertices[corner as usize].uv == WHITE_UV)
        };
        for run in mesh.indices.as_chunks().0.chunk_by(|a, b| is_fill(a) == is_fill(b)) {
            let layer = if is_fill(&run[0]) { Layer::InterfaceFill } else { Layer::Interface };
            let (paint, end) = (
                InterfacePaint { picture: picture.clone(), within: URect { min, max } },
                first + 3 * run.len() as u32,
            );
            pieces.push((layer, std::mem::replace(&mut first, end)..end, paint));
        }
    }
    let buffers = Buffers {
        vertices: streams[0].write(&gpu, &vertices),
        instances: None,
        indices: streams[1].write(&gpu, &indices),
    };
    pieces
        .into_iter()
        .for_each(|(layer, indices, paint)| frame.add_interface(layer, &buffers, indices, paint));
    output.textures_delta.free.drain().for_each(|id| drop(pictures.0.remove(&id)));
}
