//! Keeps meshes of the chunks round the player, and draws those in view.
//!
//! Workers generate and mesh whole columns of chunks, nearest and in view first. An edit is meshed on the
//! spot, so that it shows in the frame that made it.

use std::ops::Range;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use glam::{DVec3, IVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use crate::client::Phase;
use crate::client::quality::Quality;
use crate::client::session::Session;
use crate::client::view::View;
use crate::game::Event;
use crate::math::{Aabb, BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};
use crate::meshing::{ChunkMesh, Side, chunks_showing, mesh_chunk};
use crate::world::{WORLD, World};

/// Columns being meshed at once. Few enough that a turn of the head soon changes what comes next.
const JOBS: usize = 24;
/// A column is dropped this far beyond the view distance, m.
const SLACK: f64 = 24.0;
/// In each frame this many edited chunks are remeshed, which is all that one block can touch, and then
/// more until this time is up.
const REMESH_AT_LEAST: usize = 8;
const REMESH_TIME: Duration = Duration::from_millis(6);

pub fn plugin(app: &mut App) {
    app.init_resource::<Terrain>()
        .add_systems(Update, (note_edits, stream, remesh, draw).chain().in_set(Phase::Draw));
}

/// A column of chunks, by its x and z.
type Column = IVec2;

#[derive(Resource, Default)]
pub struct Terrain {
    /// The chunks that have any faces, in each column that is ready.
    columns: FxHashMap<Column, Vec<Piece>>,
    jobs: FxHashMap<Column, Task<Vec<(ChunkPos, ChunkMesh)>>>,
    /// Chunks edited since their column's job began.
    stale: FxHashSet<ChunkPos>,
    /// Whether every column within the view distance is ready.
    filled: bool,
    pub drawn: usize,
}

/// A chunk's mesh on the graphics card.
struct Piece {
    pos: ChunkPos,
    vertices: wgpu::Buffer,
    opaque: [Range<u32>; 6],
    clear: Range<u32>,
}

impl Terrain {
    /// Whether the picture shows all there is to see.
    pub fn is_complete(&self) -> bool {
        self.filled && self.stale.is_empty()
    }

    pub fn meshed(&self) -> usize {
        self.columns.values().map(Vec::len).sum()
    }
}

impl Piece {
    fn new(gpu: &Gpu, pos: ChunkPos, ChunkMesh { vertices, opaque, clear }: ChunkMesh) -> Option<Self> {
        (!vertices.is_empty()).then(|| Self { pos, vertices: gpu.upload(&vertices), opaque, clear })
    }
}

fn blocks_of(column: Column) -> BlockBox {
    let chunk = ChunkPos(column.extend(0).xzy()).blocks();
    BlockBox::new(
        BlockPos(chunk.min().0.with_y(WORLD.min().0.y)),
        BlockPos(chunk.max().0.with_y(WORLD.max().0.y)),
    )
}

fn level_distance(bounds: Aabb, eye: DVec3) -> f64 {
    bounds.nearest(eye).xz().distance(eye.xz())
}

fn note_edits(session: Res<Session>, mut terrain: ResMut<Terrain>) {
    for event in &session.events {
        match *event {
            Event::NewWorld => *terrain = Terrain::default(),
            Event::BlocksChanged(region) => terrain.stale.extend(chunks_showing(region)),
            _ => {}
        }
    }
}

fn stream(
    session: Res<Session>,
    view: Res<View>,
    quality: Res<Quality>,
    gpu: Res<Gpu>,
    mut terrain: ResMut<Terrain>,
) {
    let Terrain { columns, jobs, stale, filled, .. } = &mut *terrain;
    let distance = |column: Column| level_distance(blocks_of(column).bounds(), view.eye);
    columns.retain(|&column, _| distance(column) < quality.view_distance + SLACK);
    jobs.retain(|&column, job| match check_ready(job) {
        Some(meshes) => {
            columns.insert(
                column,
                meshes.into_iter().filter_map(|(pos, mesh)| Piece::new(&gpu, pos, mesh)).collect(),
            );
            false
        }
        None => distance(column) < quality.view_distance + SLACK,
    });
    stale.retain(|pos| columns.contains_key(&pos.0.xz()) || jobs.contains_key(&pos.0.xz()));

    let (middle, span) =
        (BlockPos::containing(view.eye).chunk().0.xz(), quality.view_distance as i32 / CHUNK_SIZE + 1);
    let mut missing: Vec<Column> = (-span..=span)
        .flat_map(|x| (-span..=span).map(move |z| middle + IVec2::new(x, z)))
        .filter(|column| !columns.contains_key(column) && distance(*column) < quality.view_distance)
        .collect();
    *filled = missing.is_empty();
    missing.retain(|column| !jobs.contains_key(column));
    missing.sort_by_cached_key(|&column| {
        distance(column) as u32 * if view.sees(blocks_of(column).bounds()) { 1 } else { 3 }
    });
    for column in missing.into_iter().take(JOBS.saturating_sub(jobs.len())) {
        let world = session.game.world().excerpt(blocks_of(column));
        jobs.insert(column, AsyncComputeTaskPool::get().spawn(async move { mesh_column(&world, column) }));
    }
}

fn mesh_column(world: &World, column: Column) -> Vec<(ChunkPos, ChunkMesh)> {
    blocks_of(column).by_chunk().map(|(pos, _)| (pos, mesh_chunk(world, pos))).collect()
}

fn remesh(session: Res<Session>, view: Res<View>, gpu: Res<Gpu>, mut terrain: ResMut<Terrain>) {
    let Terrain { columns, stale, .. } = &mut *terrain;
    let mut due: Vec<ChunkPos> =
        stale.iter().copied().filter(|pos| columns.contains_key(&pos.0.xz())).collect();
    due.sort_by_cached_key(|pos| pos.blocks().bounds().nearest(view.eye).distance(view.eye) as u32);
    let start = Instant::now();
    for (_, pos) in due
        .into_iter()
        .enumerate()
        .take_while(|&(done, _)| done < REMESH_AT_LEAST || start.elapsed() < REMESH_TIME)
    {
        let pieces = columns.entry(pos.0.xz()).or_default();
        pieces.retain(|piece| piece.pos != pos);
        pieces.extend(Piece::new(&gpu, pos, mesh_chunk(session.game.world(), pos)));
        stale.remove(&pos);
    }
}

fn draw(
    view: Res<View>,
    quality: Res<Quality>,
    gpu: Res<Gpu>,
    mut terrain: ResMut<Terrain>,
    mut frame: ResMut<Frame>,
    mut origins: Local<Stream>,
) {
    let bounds = |piece: &Piece| piece.pos.blocks().bounds();
    let in_view = |piece: &&Piece| {
        level_distance(bounds(piece), view.eye) < quality.view_distance && view.sees(bounds(piece))
    };
    let mut pieces: Vec<&Piece> = terrain.columns.values().flatten().filter(in_view).collect();
    pieces.sort_by_cached_key(|piece| {
        (bounds(piece).centre().distance_squared(view.eye) as u64, piece.pos.0.to_array())
    });
    let offsets: Vec<Vec4> =
        pieces.iter().map(|piece| view.offset_to(bounds(piece).min).extend(1.0)).collect();
    let instances = origins.write(&gpu, &offsets);
    let mut add = |layer: Layer, index: usize, quads: &Range<u32>| {
        let buffers = Buffers {
            vertices: pieces[index].vertices.clone(),
            instances: Some(instances.clone()),
            indices: gpu.quad_indices.clone(),
        };
        frame.add(layer, &buffers, 6 * quads.start..6 * quads.end, index as u32..index as u32 + 1);
    };

    // Opaque faces go near to far, so that hidden pixels are never shaded; clear ones far to near, to blend.
    for (index, (piece, low)) in pieces.iter().zip(&offsets).enumerate() {
        for (side, quads) in Side::all().into_iter().zip(&piece.opaque) {
            let (axis, outward) = (side.axis(), side.normal().element_sum() > 0);
            if if outward { low[axis] < 0.0 } else { low[axis] + CHUNK_SIZE as f32 > 0.0 } {
                add(Layer::Blocks, index, quads);
            }
        }
    }
    pieces.iter().enumerate().rev().for_each(|(index, piece)| add(Layer::ClearBlocks, index, &piece.clear));
    terrain.drawn = pieces.len();
}
