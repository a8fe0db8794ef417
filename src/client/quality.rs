//! How much to draw. It starts as what suits the graphics adapter.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

use super::Phase;
use super::draw::{Gpu, Terrain};
use super::session::Session;
use crate::scenery::Detail;
use crate::script::Grade;

pub fn plugin(app: &mut App) {
    // The graphics device is ready only once the app has started.
    app.add_systems(Startup, obey).add_systems(Update, obey.in_set(Phase::Follow));
}

#[derive(Resource, Clone, Copy)]
pub struct Quality {
    grade: Grade,
    /// m.
    pub view_distance: f64,
    pub detail: Detail,
    /// Samples a pixel, against jagged edges.
    pub samples: u32,
    /// Whether distant textures are blended between texels and between mipmaps.
    pub smooth_textures: bool,
}

fn obey(world: &mut World) {
    let (usual_grade, usual_distance) = match world.resource::<RenderAdapterInfo>().device_type {
        wgpu::DeviceType::DiscreteGpu => (Grade::High, 256.0),
        wgpu::DeviceType::IntegratedGpu => (Grade::High, 192.0),
        _ => (Grade::Low, 128.0),
    };
    let display = &world.resource::<Session>().display;
    let (grade, view_distance) =
        (display.grade.unwrap_or(usual_grade), display.view_distance.unwrap_or(usual_distance));
    let is_new = world.get_resource::<Quality>().is_none_or(|old| old.grade != grade);
    world.insert_resource(match grade {
        Grade::Low => {
            Quality { grade, view_distance, detail: Detail::SPARE, samples: 1, smooth_textures: false }
        }
        Grade::High => {
            Quality { grade, view_distance, detail: Detail::FULL, samples: 4, smooth_textures: true }
        }
    });
    if is_new {
        let gpu = Gpu::from_world(world);
        world.insert_resource(gpu);
        let terrain = Terrain::from_world(world);
        world.insert_resource(terrain);
    }
}
