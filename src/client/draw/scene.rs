//! Tells the shaders the view, the light and the fog.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::TerrainMeshes;
use super::daylight::{Colours, Daylight};
use super::gpu::Gpu;
use super::sun_shadows::{self, SunShadows};
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Quality, View};
use crate::game::Game;
use crate::math::TICK;
use crate::scenery::HORIZON;

/// How far one can see under water, m.
const WATER_SIGHT: f32 = 30.0;
/// The slope of the fog near the eye: in air, in air that is clear to the horizon, and in water.
const HAZE: [f32; 3] = [0.1, 1.35, 2.0];
/// The shaders' time repeats after this long, s.
const TIME_PERIOD: f64 = 64.0;
/// The patterns on water repeat after this far, m. The shaders' eye wraps round there.
pub const WORLD_PERIOD: f64 = 4096.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, describe_scene.in_set(FrameSet::Draw));
}

/// The uniform that every shader reads. Its layout must match `Scene` in `scene.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniform {
    to_clip: Mat4,
    ahead_and_time: Vec4,
    right_and_pixel: Vec4,
    up_and_plant_sight: Vec4,
    fog_scale_and_haze: Vec4,
    sun: Vec4,
    /// Sunlight, skylight, lamplight, zenith, horizon and glow.
    colours: [Vec4; 6],
    glow_way: Vec4,
    eye_and_flow_time: Vec4,
    shadow_reaches_and_blend: Vec4,
    to_shadow: [Mat4; sun_shadows::MAPS],
}

/// The time that currents and falls are drawn by, s. It is the toys' time, and stands still while water does not flow.
fn flow_time(game: &Game, moment: &Moment) -> f64 {
    let ticks = game.toy_clock().ticks as f64 + f64::from(moment.toy_share);
    if game.world().is_flowing() { ticks * TICK } else { 0.0 }
}

fn describe_scene(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    (game, moment, daylight): (Res<CurrentGame>, Res<Moment>, Res<Daylight>),
    (terrain, shadows): (Res<TerrainMeshes>, Res<SunShadows>),
) {
    let Colours { sunlight, skylight, zenith, horizon, glow } = daylight.colours;
    let (view_distance, clearness) = (quality.view_distance as f32, terrain.clearness);
    let (fog_scale, haze) = if view.under_water {
        (Vec3::splat(WATER_SIGHT.min(view_distance).powi(-2)), HAZE[2])
    } else {
        let sight = view_distance.lerp(HORIZON as f32, clearness);
        (Vec3::new(1.0, 0.0, 1.0) / sight.powi(2), HAZE[0].lerp(HAZE[1], clearness))
    };
    let eye = view.eye.rem_euclid(glam::DVec3::splat(WORLD_PERIOD));
    let scene = SceneUniform {
        to_clip: view.to_clip,
        ahead_and_time: (view.turn * Vec3::NEG_Z).extend(moment.time.rem_euclid(TIME_PERIOD) as f32),
        right_and_pixel: (view.turn * Vec3::X * view.spread.x).extend(view.pixel()),
        up_and_plant_sight: (view.turn * Vec3::Y * view.spread.y).extend(quality.detail.plants as f32),
        fog_scale_and_haze: fog_scale.extend(haze),
        sun: daylight.source.extend(0.0),
        colours: [sunlight, skylight, daylight.lamplight, zenith, horizon, glow]
            .map(|colour| colour.extend(0.0)),
        glow_way: (daylight.heavens * Vec3::X).extend(0.0),
        eye_and_flow_time: eye.as_vec3().extend(flow_time(&game, &moment).rem_euclid(TIME_PERIOD) as f32),
        shadow_reaches_and_blend: Vec3::from(sun_shadows::REACHES).extend(shadows.blend),
        to_shadow: shadows.maps.map(|map| map.to_clip),
    };
    gpu.queue.write_buffer(&gpu.scene, 0, bytemuck::bytes_of(&scene));
    for (target, map) in gpu.shadow_targets.iter().zip(&shadows.maps) {
        let from_the_sun = SceneUniform { to_clip: map.to_clip, ..scene };
        gpu.queue.write_buffer(&target.scene, 0, bytemuck::bytes_of(&from_the_sun));
    }
}
