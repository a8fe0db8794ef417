//! Keeps the scenery up with the game, and draws what of it is in view.

use bevy::prelude::*;

use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use crate::client::Phase;
use crate::client::quality::Quality;
use crate::client::session::Session;
use crate::client::view::View;
use crate::game::Event;
use crate::scenery::{Pass, Scenery};

/// More would gain nothing: one keeps ahead of the fastest flight.
const MOST_WORKERS: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (keep_up.in_set(Phase::Scenery), draw.in_set(Phase::Draw)));
}

#[derive(Resource)]
pub struct Terrain {
    pub scenery: Scenery<wgpu::Buffer>,
    /// In the last frame.
    pub chunks_drawn: usize,
    pub quads_drawn: usize,
}

impl FromWorld for Terrain {
    fn from_world(world: &mut World) -> Self {
        let (gpu, cores) =
            (world.resource::<Gpu>().clone(), std::thread::available_parallelism().map_or(1, usize::from));
        let scenery = Scenery::new(
            (cores / 2).clamp(1, MOST_WORKERS),
            world.resource::<Quality>().detail,
            move |quads| gpu.upload(quads),
        );
        Self { scenery, chunks_drawn: 0, quads_drawn: 0 }
    }
}

fn keep_up(session: Res<Session>, view: Res<View>, quality: Res<Quality>, mut terrain: ResMut<Terrain>) {
    let world = session.game.world();
    for event in &session.events {
        match *event {
            Event::NewWorld => terrain.scenery.clear(),
            Event::BlocksChanged(region) => terrain.scenery.note_edit(world, region),
            _ => {}
        }
    }
    terrain.scenery.update(world, &view.frustum, quality.view_distance);
}

fn draw(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut terrain: ResMut<Terrain>,
    mut frame: ResMut<Frame>,
    mut origins: Local<Stream>,
) {
    let sightings = terrain.scenery.in_view(&view.frustum, quality.view_distance);
    let offsets: Vec<Vec4> = sightings.iter().map(|sighting| sighting.offset.extend(1.0)).collect();
    let (instances, mut blended, mut drawn) = (origins.write(&gpu, &offsets), Vec::new(), 0);

    // Solid faces go near to far, so that hidden pixels are never shaded; clear ones far to near, to blend.
    for (index, sighting) in (0..).zip(&sightings) {
        let buffers = Buffers {
            vertices: sighting.mesh().clone(),
            instances: Some(instances.clone()),
            indices: gpu.quad_indices.clone(),
        };
        sighting.runs(|pass, quads| {
            drawn += quads.len();
            let (indices, instance) = (6 * quads.start..6 * quads.end, index..index + 1);
            match pass {
                Pass::Opaque => frame.add(Layer::Blocks, &buffers, indices, instance),
                Pass::Leaves => frame.add(Layer::Leaves, &buffers, indices, instance),
                Pass::Plants => frame.add(Layer::Plants, &buffers, indices, instance),
                Pass::Distance => frame.add(Layer::Distance, &buffers, indices, instance),
                Pass::Glass => blended.push((Layer::Glass, buffers.clone(), indices, instance)),
                Pass::Water => blended.push((Layer::Water, buffers.clone(), indices, instance)),
            }
        });
    }
    blended
        .into_iter()
        .rev()
        .for_each(|(layer, buffers, indices, instance)| frame.add(layer, &buffers, indices, instance));
    (terrain.chunks_drawn, terrain.quads_drawn) = (offsets.len(), drawn);
}
