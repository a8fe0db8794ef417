//! Keeps the scenery up to date with the game, and draws the part of it that is in view.

use std::ops::Range;

use bevy::prelude::*;

use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer, quad_corners};
use super::layer::Layer;
use super::water::WaterBuffers;
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, GameEvent};
use crate::client::view::{Quality, View};
use crate::game::Event;
use crate::meshing::ChunkMesh;
use crate::scenery::{BlockPass, Horizon, Scenery};

/// More meshing threads would gain nothing, since even one keeps ahead of the fastest flight.
const MOST_WORKERS: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (keep_up.in_set(FrameSet::Scenery), draw.in_set(FrameSet::Draw)));
}

/// The vertices of a chunk's cubes and those of its shapes. Most chunks have only the first.
pub struct ChunkBuffers([Option<wgpu::Buffer>; 2]);

const CUBES: usize = 0;
const SHAPES: usize = 1;

impl ChunkBuffers {
    pub fn new(gpu: &Gpu, ChunkMesh { quads, shapes, .. }: &ChunkMesh) -> Self {
        Self([
            (!quads.is_empty()).then(|| gpu.upload(quads)),
            (!shapes.quads.is_empty()).then(|| gpu.upload(&shapes.quads)),
        ])
    }

    /// The buffers that draw the cubes, and those that draw the shapes.
    pub fn with_instances(&self, gpu: &Gpu, instances: &wgpu::Buffer) -> [Option<Buffers>; 2] {
        self.0.each_ref().map(|vertices| {
            let vertices = vertices.clone()?;
            Some(Buffers { vertices, instances: Some(instances.clone()), indices: gpu.quad_indices.clone() })
        })
    }
}

#[derive(Resource)]
pub struct TerrainMeshes {
    pub scenery: Scenery<ChunkBuffers>,
    pub(super) water: WaterBuffers,
    /// There is none at low quality.
    pub(super) horizon: Option<Horizon<wgpu::Buffer>>,
    /// How far the fog has rolled back, from 0 at the view distance to 1 at the horizon.
    pub(super) clearness: f32,
    /// How many chunks and quads the last frame drew.
    pub chunks_drawn: usize,
    pub quads_drawn: usize,
}

impl TerrainMeshes {
    /// Whether all the land that is wanted has been meshed, although edits may not show yet.
    pub fn is_loaded(&self) -> bool {
        let horizon = self.horizon.as_ref().map_or(f64::INFINITY, Horizon::ready_within);
        self.scenery.ready_within().min(horizon).is_infinite()
    }

    /// Whether it is also up to date.
    pub fn is_complete(&self) -> bool {
        self.is_loaded() && self.scenery.is_complete()
    }
}

impl FromWorld for TerrainMeshes {
    fn from_world(world: &mut World) -> Self {
        let (gpu, cores) =
            (world.resource::<Gpu>().clone(), std::thread::available_parallelism().map_or(1, usize::from));
        let (quality, workers) = (world.resource::<Quality>(), (cores / 2).clamp(1, MOST_WORKERS));
        let horizon = quality.is_high().then(|| {
            let gpu = gpu.clone();
            Horizon::new(workers, move |mesh| gpu.upload(&mesh.quads))
        });
        let scenery = Scenery::new(workers, quality.detail, move |mesh| ChunkBuffers::new(&gpu, mesh));
        Self { scenery, horizon, clearness: 0.0, water: default(), chunks_drawn: 0, quads_drawn: 0 }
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
                terrain.horizon.iter_mut().for_each(Horizon::clear);
                terrain.water = default();
            }
            Event::WaterMoved(region) => terrain.scenery.note_water(region),
            Event::BlocksChanged(region) => terrain.scenery.note_edit(world, region),
            _ => {}
        }
    }
    terrain.scenery.update(world, &view.frustum, quality.view_distance);
    // The land nearby comes first.
    let may_work = terrain.scenery.ready_within() >= quality.view_distance;
    terrain.horizon.iter_mut().for_each(|horizon| horizon.update(world, view.eye, may_work));
}

/// The layer of a pass, and which of the buffers from [`ChunkBuffers::with_instances`] it draws.
pub fn layer_of(pass: BlockPass) -> (Layer, usize) {
    match pass {
        BlockPass::Opaque => (Layer::Blocks, CUBES),
        BlockPass::Leaves => (Layer::Leaves, CUBES),
        BlockPass::Plants => (Layer::Plants, CUBES),
        BlockPass::Weeds => (Layer::Weeds, CUBES),
        BlockPass::Distance => (Layer::Distance, CUBES),
        BlockPass::Glass => (Layer::Glass, CUBES),
        BlockPass::Water => (Layer::Water, CUBES),
        BlockPass::Shapes => (Layer::Shapes, SHAPES),
        BlockPass::LeafyShapes => (Layer::LeafyShapes, SHAPES),
        BlockPass::GlassShapes => (Layer::GlassShapes, SHAPES),
    }
}

/// Some of a chunk's quads in one layer. Those that were sifted have indices that are gathered afresh in each frame.
struct ChunkRun {
    chunk: u32,
    layer: Layer,
    mesh: usize,
    quads: Range<u32>,
    is_gathered: bool,
}

fn draw(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut terrain: ResMut<TerrainMeshes>,
    mut frame: ResMut<DrawList>,
    (mut streams, mut gathered): (Local<[StreamBuffer; 2]>, Local<Vec<[u32; 6]>>),
) {
    let sightings = terrain.scenery.in_view(&view.frustum, quality.view_distance);
    let mut runs: Vec<ChunkRun> = Vec::new();
    gathered.clear();
    for (chunk, sighting) in (0..).zip(&sightings) {
        sighting.runs(|pass, mut quads| {
            let (layer, mesh) = layer_of(pass);
            let is_gathered = sighting.is_sifted() && mesh == CUBES;
            if is_gathered {
                let first = gathered.len() as u32;
                gathered.extend(quads.map(quad_corners));
                quads = first..gathered.len() as u32;
            }
            match runs.last_mut() {
                Some(last) if (last.chunk, last.layer, last.quads.end) == (chunk, layer, quads.start) => {
                    last.quads.end = quads.end
                }
                _ if quads.is_empty() => {}
                _ => runs.push(ChunkRun { chunk, layer, mesh, quads, is_gathered }),
            }
        });
    }
    let offsets: Vec<Vec4> = sightings.iter().map(|sighting| sighting.offset.extend(1.0)).collect();
    let (instances, indices) = (streams[0].write(&gpu, &offsets), streams[1].write(&gpu, &gathered));

    // Opaque faces go from near to far, so that hidden pixels are never shaded. Clear faces go from far to near, so
    // that they blend.
    let is_blended = |run: &&ChunkRun| matches!(run.layer.place(), Layer::Glass | Layer::Water);
    for run in runs.iter().filter(|run| !is_blended(run)).chain(runs.iter().rev().filter(is_blended)) {
        let ChunkRun { chunk, layer, mesh, ref quads, is_gathered } = *run;
        let Some(vertices) = sightings[chunk as usize].mesh().0[mesh].clone() else { continue };
        let indices = if is_gathered { &indices } else { &gpu.quad_indices };
        let buffers = Buffers { vertices, instances: Some(instances.clone()), indices: indices.clone() };
        frame.add(layer, &buffers, 6 * quads.start..6 * quads.end, chunk..chunk + 1);
    }
    terrain.quads_drawn = runs.iter().map(|run| run.quads.len()).sum();
    terrain.chunks_drawn = offsets.len();
}
