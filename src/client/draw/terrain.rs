//! Keeps the scenery up to date with the game, and draws the part of it that is in view.

use bevy::prelude::*;

use super::frame::{Buffers, DrawList, Layer};
use super::gpu::{Gpu, StreamBuffer};
use super::water::WaterBuffers;
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, GameEvent};
use crate::client::view::{Quality, View};
use crate::game::Event;
use crate::meshing::ChunkMesh;
use crate::scenery::{BlockPass, Scenery};

/// More meshing threads would gain nothing, since even one keeps ahead of the fastest flight.
const MOST_WORKERS: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (keep_up.in_set(FrameSet::Scenery), draw.in_set(FrameSet::Draw)));
}

/// The vertices of a chunk's cubes and those of its shapes. Most chunks have only the first.
pub struct ChunkBuffers {
    cubes: Option<wgpu::Buffer>,
    shapes: Option<wgpu::Buffer>,
}

impl ChunkBuffers {
    pub fn new(gpu: &Gpu, ChunkMesh { quads, shapes, .. }: &ChunkMesh) -> Self {
        Self {
            cubes: (!quads.is_empty()).then(|| gpu.upload(quads)),
            shapes: (!shapes.quads.is_empty()).then(|| gpu.upload(&shapes.quads)),
        }
    }

    /// The buffers that draw the cubes, and those that draw the shapes.
    pub fn with_instances(&self, gpu: &Gpu, instances: &wgpu::Buffer) -> [Option<Buffers>; 2] {
        [&self.cubes, &self.shapes].map(|vertices| {
            let vertices = vertices.clone()?;
            Some(Buffers { vertices, instances: Some(instances.clone()), indices: gpu.quad_indices.clone() })
        })
    }
}

#[derive(Resource)]
pub struct TerrainMeshes {
    pub scenery: Scenery<ChunkBuffers>,
    pub(super) water: WaterBuffers,
    /// How many chunks and quads the last frame drew.
    pub chunks_drawn: usize,
    pub quads_drawn: usize,
}

impl FromWorld for TerrainMeshes {
    fn from_world(world: &mut World) -> Self {
        let (gpu, cores) =
            (world.resource::<Gpu>().clone(), std::thread::available_parallelism().map_or(1, usize::from));
        let scenery = Scenery::new(
            (cores / 2).clamp(1, MOST_WORKERS),
            world.resource::<Quality>().detail,
            move |mesh| ChunkBuffers::new(&gpu, mesh),
        );
        Self { scenery, water: default(), chunks_drawn: 0, quads_drawn: 0 }
    }
}

fn keep_up(
    mut events: MessageReader<GameEvent>,
    game: Res<CurrentGame>,
    view: Res<View>,
    quality: Res<Quality>,
    mut terrain: ResMut<TerrainMeshes>,
) {
    let world = game.world();
    for event in events.read() {
        match event.0 {
            Event::NewWorld => {
                terrain.scenery.clear();
                terrain.water = default();
            }
            Event::WaterMoved(region) => terrain.scenery.note_water(region),
            Event::BlocksChanged(region) => terrain.scenery.note_edit(world, region),
            _ => {}
        }
    }
    terrain.scenery.update(world, &view.frustum, quality.view_distance);
}

fn draw(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut terrain: ResMut<TerrainMeshes>,
    mut frame: ResMut<DrawList>,
    mut origins: Local<StreamBuffer>,
) {
    let sightings = terrain.scenery.in_view(&view.frustum, quality.view_distance);
    let offsets: Vec<Vec4> = sightings.iter().map(|sighting| sighting.offset.extend(1.0)).collect();
    let (instances, mut blended, mut drawn) = (origins.write(&gpu, &offsets), Vec::new(), 0);

    // Opaque faces go from near to far, so that hidden pixels are never shaded. Clear faces go from far to near, so
    // that they blend.
    for (index, sighting) in (0..).zip(&sightings) {
        let [cubes, shapes] = sighting.mesh().with_instances(&gpu, &instances);
        sighting.runs(|pass, quads| {
            let (layer, buffers) = match pass {
                BlockPass::Opaque => (Layer::Blocks, &cubes),
                BlockPass::Leaves => (Layer::Leaves, &cubes),
                BlockPass::Plants => (Layer::Plants, &cubes),
                BlockPass::Distance => (Layer::Distance, &cubes),
                BlockPass::Glass => (Layer::Glass, &cubes),
                BlockPass::Water => (Layer::Water, &cubes),
                BlockPass::Shapes => (Layer::Shapes, &shapes),
                BlockPass::LeafyShapes => (Layer::LeafyShapes, &shapes),
                BlockPass::GlassShapes => (Layer::GlassShapes, &shapes),
            };
            let Some(buffers) = buffers.as_ref().filter(|_| !quads.is_empty()) else { return };
            drawn += quads.len();
            let (indices, instance) = (6 * quads.start..6 * quads.end, index..index + 1);
            if matches!(layer.place(), Layer::Glass | Layer::Water) {
                blended.push((layer, buffers.clone(), indices, instance));
            } else {
                frame.add(layer, buffers, indices, instance);
            }
        });
    }
    for (layer, buffers, indices, instance) in blended.into_iter().rev() {
        frame.add(layer, &buffers, indices, instance);
    }
    (terrain.chunks_drawn, terrain.quads_drawn) = (offsets.len(), drawn);
}
