//! Draws the simplified land between the view distance and the horizon, and rolls the fog back over it.

use bevy::prelude::*;

use super::TerrainMeshes;
use super::daylight::Daylight;
use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Quality, View};
use crate::meshing::FarPart;
use crate::scenery::HORIZON;

/// The fog rolls back at the first rate, and closes in at the second, 1/s.
const CLEARING: [f32; 2] = [2.0, 8.0];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (clear_the_air.in_set(FrameSet::Light), draw.in_set(FrameSet::Draw)));
}

/// The air is clear as far as there is land to see. In a cave it is not, or the far land would show through the rock that
/// is beyond the view distance.
fn clear_the_air(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (quality, daylight): (Res<Quality>, Res<Daylight>),
    mut terrain: ResMut<TerrainMeshes>,
) {
    let horizon = terrain.horizon.as_ref().filter(|_| game.world().terrain().has_land());
    let ready = horizon.map_or(0.0, |horizon| horizon.ready_within());
    let share = ((ready - quality.view_distance) / (HORIZON - quality.view_distance)).clamp(0.0, 1.0);
    let wanted = share as f32 * daylight.outdoors;
    let rate = CLEARING[usize::from(wanted < terrain.clearness)];
    terrain.clearness.smooth_nudge(&wanted, rate, moment.easing_time());
}

fn draw(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    terrain: Res<TerrainMeshes>,
    mut frame: ResMut<DrawList>,
    mut origins: Local<StreamBuffer>,
) {
    let Some(horizon) = terrain.horizon.as_ref().filter(|_| terrain.clearness > 1e-3 && !view.under_water)
    else {
        return;
    };
    let is_in_blocks = |column| terrain.scenery.shows_column(column, view.eye, quality.view_distance);
    let tiles = horizon.in_view(&view.frustum, is_in_blocks);
    let offsets: Vec<Vec4> = tiles.iter().map(|tile| tile.offset.extend(1.0)).collect();
    let instances = Some(origins.write(&gpu, &offsets));
    for (index, tile) in (0..).zip(tiles) {
        let (vertices, indices) = (tile.mesh.clone(), gpu.quad_indices.clone());
        let buffers = Buffers { vertices, instances: instances.clone(), indices };
        for (part, quads) in tile.runs {
            let layer = if part == FarPart::Water { Layer::FarWater } else { Layer::FarLand };
            frame.add(layer, &buffers, 6 * quads.start..6 * quads.end, index..index + 1);
        }
    }
}
