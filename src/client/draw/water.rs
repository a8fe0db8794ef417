//! Draws the water that has flowed. Its meshes change many times a second, so each chunk keeps one buffer, and only those
//! in view are uploaded.

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::TerrainMeshes;
use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use crate::client::common::FrameSet;
use crate::client::running::Moment;
use crate::client::view::{Quality, View};
use crate::math::ChunkPos;
use crate::meshing::WaterPart;

/// Spray is drawn in the chunks that are within this distance, m. `water.wgsl` has shrunk it away by then.
const SPRAY_SIGHT: f64 = 48.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// The vertices of the chunks in view.
#[derive(Default)]
pub struct WaterBuffers(FxHashMap<ChunkPos, UploadedWater>);

#[derive(Default)]
struct UploadedWater {
    stream: StreamBuffer,
    /// The sweep whose mesh has been written, and the buffer that holds it.
    written: Option<(u64, wgpu::Buffer)>,
}

fn draw(
    (view, quality, gpu, moment): (Res<View>, Res<Quality>, Res<Gpu>, Res<Moment>),
    mut terrain: ResMut<TerrainMeshes>,
    mut frame: ResMut<DrawList>,
    mut origins: Local<StreamBuffer>,
) {
    let TerrainMeshes { scenery, water: WaterBuffers(uploads), .. } = &mut *terrain;
    let (sightings, mut last) =
        (scenery.water_in_view(&view.frustum, quality.view_distance), std::mem::take(uploads));
    if sightings.is_empty() {
        return;
    }
    let offsets: Vec<Vec4> = sightings
        .iter()
        .map(|water| water.offset.extend(if moment.is_cut { 0.0 } else { water.lag }))
        .collect();
    let instances = origins.write(&gpu, &offsets);
    for (index, water) in (0..).zip(&sightings) {
        let UploadedWater { stream, written } =
            uploads.entry(water.pos).or_insert(last.remove(&water.pos).unwrap_or_default());
        written.take_if(|(sweep, _)| *sweep != water.sweep);
        let (_, vertices) =
            written.get_or_insert_with(|| (water.sweep, stream.write(&gpu, &water.mesh.quads)));
        let buffers = Buffers {
            vertices: vertices.clone(),
            instances: Some(instances.clone()),
            indices: gpu.quad_indices.clone(),
        };
        let is_near = water.pos.blocks().bounds().nearest(view.eye).distance(view.eye) < SPRAY_SIGHT;
        let parts = [(WaterPart::Surface, Layer::FlowedWater), (WaterPart::Falls, Layer::Falls)];
        for (part, layer) in parts.into_iter().chain(is_near.then_some((WaterPart::Spray, Layer::Spray))) {
            let quads = water.mesh.range(part);
            frame.add(layer, &buffers, 6 * quads.start..6 * quads.end, index..index + 1);
        }
    }
}
