//! The see-through preview of a paste.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use crate::client::Phase;
use crate::client::builder::Builder;
use crate::client::session::Session;
use crate::client::view::View;
use crate::math::ChunkPos;
use crate::meshing::{ChunkMesh, Part};
use crate::world::{ChunkLight, Model, Vicinity};

const OPACITY: f32 = 0.7;
/// A large model appears over several frames, and only this many of its chunks do.
const MESHING_TIME: Duration = Duration::from_millis(6);
const MOST_CHUNKS: usize = 1024;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Phase::Draw));
}

struct Ghost {
    model: Model,
    to_mesh: Vec<ChunkPos>,
    /// Each with its vertices, and how many rectangles those are.
    pieces: Vec<(ChunkPos, wgpu::Buffer, u32)>,
}

fn draw(
    (session, builder): (Res<Session>, Res<Builder>),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<Frame>,
    (mut ghost, mut origins): (Local<Option<Ghost>>, Local<Stream>),
) {
    let model = session.game.clipboard().filter(|_| matches!(*builder, Builder::Pasting { .. }));
    ghost.take_if(|ghost| Some(&ghost.model) != model);
    let Some((model, place)) = model.and_then(|model| Some((model, builder.region(&session)?))) else {
        return;
    };
    let (world, extent) = model.staged();
    let Ghost { to_mesh, pieces, .. } = ghost.get_or_insert_with(|| Ghost {
        model: model.clone(),
        to_mesh: world.unsaved().map(|(pos, _)| pos).take(MOST_CHUNKS).collect(),
        pieces: Vec::new(),
    });
    let start = Instant::now();
    while let Some(pos) = to_mesh.pop_if(|_| start.elapsed() < MESHING_TIME) {
        let vicinity = Vicinity::new(world, pos.0.xz());
        let ChunkMesh { mut quads, contents } =
            ChunkMesh::new(&vicinity, pos.0.y, &ChunkLight::new(&vicinity, pos.0.y));
        for part in [Part::Plants, Part::Curtain].map(|part| contents.whole(part)) {
            quads.drain(part.start as usize..part.end as usize);
        }
        pieces.extend((!quads.is_empty()).then(|| (pos, gpu.upload(&quads), quads.len() as u32)));
    }

    // A hair towards the eye, so that it does not fight with blocks that are already there.
    let nudge = (view.eye - place.bounds().centre()).signum() * 0.01;
    let origin =
        |pos: ChunkPos| view.offset_to((pos.origin().0 - extent.min().0 + place.min().0).as_dvec3() + nudge);
    // Drawn twice: first unseen, so that then only its nearest faces show.
    let passes =
        [0.0, OPACITY].into_iter().flat_map(|opacity| pieces.iter().map(move |piece| (piece, opacity)));
    let offsets: Vec<Vec4> = passes.clone().map(|(piece, opacity)| origin(piece.0).extend(opacity)).collect();
    let instances = Some(origins.write(&gpu, &offsets));
    for (index, ((_, vertices, quads), _)) in (0..).zip(passes) {
        let buffers = Buffers {
            vertices: vertices.clone(),
            instances: instances.clone(),
            indices: gpu.quad_indices.clone(),
        };
        frame.add(Layer::Preview, &buffers, 0..6 * quads, index..index + 1);
    }
}
