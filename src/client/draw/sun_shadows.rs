//! Aims the cascaded shadow maps of the sun or the moon, and lists the terrain that casts into each.
//!
//! A shadow's edge would crawl if its map's texels slid over the ground. So each map is centred on the eye, whichever way
//! that looks, and moves only by whole texels. The sun moves in steps: each of the two near cascades has a map for the step
//! before and one for the step after, and the shaders fade from the one to the other.

use bevy::prelude::*;
use glam::{DQuat, DVec3};

use super::TerrainMeshes;
use super::daylight::light_source;
use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::terrain::layer_of;
use crate::client::common::FrameSet;
use crate::client::running::CurrentGame;
use crate::client::view::{Quality, View};
use crate::math::Frustum;

/// The texels along a side of each map.
pub const SIDE: u32 = 2048;
/// How far each cascade reaches from the eye, m.
pub const REACHES: [f32; 3] = [14.0, 56.0, 224.0];
/// The maps are those of the even and the odd step for each near cascade, and then the far one. `sunshine.wgsl` agrees.
pub const MAPS: usize = 5;
pub const FAR_MAP: usize = MAPS - 1;
/// The sun's steps in an hour. Each is a quarter of a degree.
const STEPS: f64 = 60.0;
/// A map takes in what is this far from the eye along the light, m.
const DEPTH: f32 = 700.0;
/// Shadows are cast as if the sun were never lower than this sine, at which they are already very long.
const LOWEST_SUN: f32 = 0.06;

pub fn plugin(app: &mut App) {
    app.init_resource::<SunShadows>()
        .add_systems(Update, (aim.in_set(FrameSet::Light), list_casters.in_set(FrameSet::Draw)));
}

#[derive(Resource, Default)]
pub struct SunShadows {
    pub maps: [ShadowMap; MAPS],
    /// How far the shadows have faded from the maps of the even step to those of the odd one.
    pub blend: f32,
    /// It holds all that may cast a shadow into the view. There is none at low quality.
    pub casting: Option<Frustum>,
}

#[derive(Clone, Copy, Default)]
pub struct ShadowMap {
    /// A place near the eye that is at a corner of a texel.
    anchor: DVec3,
    /// The direction to the sun.
    sun: Vec3,
    /// It takes a position, relative to the eye, into the map. Depth is reversed, as in the picture.
    pub to_clip: Mat4,
}

impl ShadowMap {
    fn aim(&mut self, eye: DVec3, sun: Vec3, reach: f32) {
        let into_map = DQuat::look_to_rh(-sun.as_dvec3().normalize(), DVec3::Y);
        let texel = f64::from(2.0 * reach) / f64::from(SIDE);
        self.anchor += into_map.inverse() * ((into_map * (eye - self.anchor) / texel).round() * texel);
        self.sun = sun;
        self.to_clip = Mat4::orthographic_rh(-reach, reach, -reach, reach, DEPTH, -DEPTH)
            * Mat4::from_quat(into_map.as_quat())
            * Mat4::from_translation((eye - self.anchor).as_vec3());
    }

    /// Whether it holds any of a box, whose corners are relative to the eye.
    fn holds(&self, [low, high]: [Vec3; 2]) -> bool {
        let reach = Mat3::from_mat4(self.to_clip).abs() * (high - low) / 2.0;
        (self.to_clip.transform_point3(low.midpoint(high)).abs() - reach).xy().max_element() < 1.0
    }
}

impl SunShadows {
    fn aim(&mut self, eye: DVec3, hour: f64) {
        let sun_at = |hour: f64| light_source(hour).max(Vec3::new(-1.0, LOWEST_SUN, -1.0)).normalize();
        let steps = hour * STEPS;
        let [even, odd] = [2.0 * (steps / 2.0).round(), 2.0 * (steps / 2.0).floor() + 1.0];
        self.blend = (steps - even).abs() as f32;
        let hours = [even / STEPS, odd / STEPS, even / STEPS, odd / STEPS, hour];
        for (index, (map, hour)) in self.maps.iter_mut().zip(hours).enumerate() {
            map.aim(eye, sun_at(hour), REACHES[index / 2]);
        }
    }

    /// Whether the shaders read a map in this frame.
    fn is_read(&self, map: usize) -> bool {
        map == FAR_MAP || self.blend != [1.0, 0.0][map % 2]
    }
}

fn aim(game: Res<CurrentGame>, view: Res<View>, quality: Res<Quality>, mut shadows: ResMut<SunShadows>) {
    shadows.aim(view.eye, game.day().hour);
    shadows.casting = quality.is_high().then(|| view.frustum.swept_towards(shadows.maps[FAR_MAP].sun));
}

fn list_casters(
    (shadows, terrain): (Res<SunShadows>, Res<TerrainMeshes>),
    (quality, gpu): (Res<Quality>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut origins: Local<StreamBuffer>,
) {
    let Some(casting) = &shadows.casting else { return };
    let chunks = terrain.scenery.in_view(casting, quality.view_distance);
    let offsets: Vec<Vec4> = chunks.iter().map(|chunk| chunk.offset.extend(1.0)).collect();
    let instances = origins.write(&gpu, &offsets);
    for (index, map) in shadows.maps.iter().enumerate().filter(|&(index, _)| shadows.is_read(index)) {
        let mut casters = DrawList::default();
        for (instance, chunk) in (0..).zip(&chunks).filter(|(_, chunk)| map.holds(chunk.span)) {
            let meshes = chunk.mesh().with_instances(&gpu, &instances);
            chunk.shadow_runs(map.sun, |pass, quads| {
                let (layer, mesh) = layer_of(pass);
                if let Some(buffers) = &meshes[mesh] {
                    casters.add(layer, buffers, 6 * quads.start..6 * quads.end, instance..instance + 1);
                }
            });
        }
        casters.draws.sort_by_key(|draw| draw.layer);
        frame.shadow_casters.push((index, casters));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_ground_keeps_its_place_within_a_texel_while_the_eye_and_the_sun_move() {
        let (mut shadows, mut random) = (SunShadows::default(), Random::new(1));
        let ground = DVec3::new(812_345.25, 3.0, -77.5);
        let mut last: Option<[(f32, Vec3, Vec2); 2]> = None;
        for frame in 0..600 {
            let eye = ground + DVec3::from([(); 3].map(|()| random.between(-5.0, 5.0).into()));
            shadows.aim(eye, 15.0 + f64::from(frame) * 24.0 / 1200.0 / 60.0);
            let now = [(0, 1.0 - shadows.blend), (1, shadows.blend)].map(|(map, weight)| {
                let ShadowMap { to_clip, sun, .. } = shadows.maps[map];
                (weight, sun, to_clip.transform_point3((ground - eye).as_vec3()).xy() * SIDE as f32 / 2.0)
            });
            for ((weight, sun, texels), (old_weight, old_sun, old_texels)) in
                now.into_iter().zip(last.unwrap_or(now))
            {
                let moved = texels - old_texels;
                assert!((weight - old_weight).abs() < 0.03);
                // A map turns to the next step only while it has all but no share in the picture.
                assert!(if sun == old_sun { moved.distance(moved.round()) < 0.01 } else { weight < 0.03 });
            }
            last = Some(now);
        }
    }
}
