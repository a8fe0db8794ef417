//! The see-through preview of a paste.

use std::ops::Range;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::terrain::ChunkBuffers;
use crate::client::art::likeness::likeness;
use crate::client::common::FrameSet;
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::View;
use crate::game::Blueprint;
use crate::math::ChunkPos;
use crate::meshing::{ChunkMesh, MeshPart};
use crate::world::World;

const OPACITY: f32 = 0.7;
/// Meshing may take this long in a frame, so a large model appears over several.
const MESHING_TIME: Duration = Duration::from_millis(6);
/// Only this many of a model's chunks are shown.
const MOST_CHUNKS: usize = 1024;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FrameSet::Draw));
}

struct Ghost {
    blueprint: Blueprint,
    /// The blocks that stand for it, and the corner of its box among them.
    world: World,
    corner: IVec3,
    to_mesh: Vec<ChunkPos>,
    pieces: Vec<GhostPiece>,
}

impl Ghost {
    fn of(blueprint: &Blueprint) -> Self {
        let plain = || (blueprint.model.clone(), blueprint.model.extent().min().0);
        let (model, corner) = likeness(blueprint, 1).map_or_else(plain, |model| (model, IVec3::ZERO));
        let to_mesh = model.chunks().take(MOST_CHUNKS).collect();
        Self { blueprint: blueprint.clone(), world: model.staged(), corner, to_mesh, pieces: Vec::new() }
    }
}

/// A chunk of the model that has been meshed.
struct GhostPiece {
    pos: ChunkPos,
    buffers: ChunkBuffers,
    /// The quads to draw in each layer.
    runs: [(Layer, Range<u32>); 5],
}

impl GhostPiece {
    fn new(gpu: &Gpu, world: &World, pos: ChunkPos) -> Self {
        let mesh = ChunkMesh::alone(world, pos);
        let span = |first, last| mesh.ranges.whole(first).start..mesh.ranges.whole(last).end;
        let runs = [
            (Layer::Preview, span(MeshPart::Lit, MeshPart::Unlit)),
            (Layer::Preview, mesh.ranges.whole(MeshPart::Leaves)),
            (Layer::Preview, span(MeshPart::Glass, MeshPart::Water)),
            (Layer::PreviewPlants, mesh.ranges.whole(MeshPart::Plants)),
            (Layer::PreviewShapes, 0..mesh.shapes.quads.len() as u32),
        ];
        Self { pos, buffers: ChunkBuffers::new(gpu, &mesh), runs }
    }
}

fn draw(
    (game, moment, builder): (Res<CurrentGame>, Res<Moment>, Res<Builder>),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    (mut ghost, mut origins): (Local<Option<Ghost>>, Local<StreamBuffer>),
) {
    let copied = game.copied().filter(|_| matches!(*builder, Builder::Pasting { .. }));
    ghost.take_if(|ghost| Some(&ghost.blueprint) != copied);
    let Some(blueprint) = copied.filter(|_| !moment.is_clean) else { return };
    let Some(place) = builder.region(&game, moment.eye, moment.look) else { return };
    let Ghost { world, corner, to_mesh, pieces, .. } = ghost.get_or_insert_with(|| Ghost::of(blueprint));
    let start = Instant::now();
    while let Some(pos) = to_mesh.pop_if(|_| start.elapsed() < MESHING_TIME) {
        pieces.push(GhostPiece::new(&gpu, world, pos));
    }

    // The preview is moved a little towards the eye, so that it does not z-fight with blocks that are already there.
    let nudge = (view.eye - place.bounds().centre()).signum() * 0.01;
    let origin =
        |pos: ChunkPos| view.offset_to((pos.origin().0 - *corner + place.min().0).as_dvec3() + nudge);
    // The preview is drawn twice. The first pass only writes depth, so that the second shows only the nearest faces.
    let passes =
        [0.0, OPACITY].into_iter().flat_map(|opacity| pieces.iter().map(move |piece| (piece, opacity)));
    let offsets: Vec<Vec4> =
        passes.clone().map(|(piece, opacity)| origin(piece.pos).extend(opacity)).collect();
    let instances = origins.write(&gpu, &offsets);
    for (index, (piece, _)) in (0..).zip(passes) {
        let [cubes, shapes] = piece.buffers.with_instances(&gpu, &instances);
        for (layer, quads) in &piece.runs {
            if let Some(buffers) = if *layer == Layer::PreviewShapes { &shapes } else { &cubes } {
                frame.add(*layer, buffers, 6 * quads.start..6 * quads.end, index..index + 1);
            }
        }
    }
}
