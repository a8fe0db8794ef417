//! How much to draw: as a command says, or else the settings, or else as suits the graphics adapter.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

use super::Phase;
use super::draw::{Gpu, Terrain};
use super::session::Session;
use super::settings::Settings;
use crate::scenery::Detail;
use crate::script::Grade;

pub fn plugin(app: &mut App) {
    // The graphics device is ready only once the app has started.
    app.add_systems(Startup, obey).add_systems(Update, (heed_settings, obey).chain().in_set(Phase::Follow));
}

/// The settings of quality and view distance.
type Wishes = (Option<Grade>, Option<u32>);

/// A setting that is changed takes over from a command.
fn heed_settings(settings: Res<Settings>, mut session: ResMut<Session>, mut last: Local<Option<Wishes>>) {
    if let Some((quality, view_distance)) = last.replace((settings.quality, settings.view_distance)) {
        session.display.grade.take_if(|_| quality != settings.quality);
        session.display.view_distance.take_if(|_| view_distance != settings.view_distance);
    }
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
    let (display, settings) = (&world.resource::<Session>().display, world.resource::<Settings>());
    let grade = display.grade.or(settings.quality).unwrap_or(usual_grade);
    let view_distance =
        display.view_distance.or(settings.view_distance.map(f64::from)).unwrap_or(usual_distance);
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
