//! Makes a small picture of what the player sees, by casting rays through the blocks. It needs no window.

use glam::{DVec3, Vec3};

use super::zlib::{deflated, inflated};
use crate::math::cubed;
use crate::player::Player;
use crate::world::{Appearance, World};

/// The width and the height of a thumbnail, in pixels.
pub const THUMBNAIL: [usize; 2] = [160, 90];
const BYTES: usize = 3 * THUMBNAIL[0] * THUMBNAIL[1];
/// The length of each ray, in metres.
const SIGHT: f64 = 96.0;
/// The tangent of half the vertical field of view.
const SPREAD: f64 = 0.7;
const HORIZON: Vec3 = Vec3::new(206.0, 228.0, 249.0);
const ZENITH: Vec3 = Vec3::new(101.0, 162.0, 240.0);

pub fn take(world: &World, player: &Player) -> Vec<u8> {
    let ahead = player.look().direction();
    let right = player.look().right();
    let mut blocks = world.reader();
    let [width, height] = THUMBNAIL;
    let pixel = |index: usize| {
        let [x, y] = [(index % width, width), (index / width, height)]
            .map(|(at, all)| (2 * at + 1) as f64 - all as f64);
        let way: DVec3 =
            (ahead + (right * x - right.cross(ahead) * y) * (SPREAD / height as f64)).normalize();
        let sky = HORIZON.lerp(ZENITH, way.y.max(0.0).sqrt() as f32);
        let hit = blocks.cast_ray(player.eye(), way, SIGHT, |block| {
            !matches!(block.appearance(), Appearance::Invisible | Appearance::Glassy | Appearance::Plant)
        });
        let colour = hit.map_or(sky, |hit| {
            let light = 0.8 + hit.normal.as_vec3().dot(Vec3::new(0.06, 0.2, 0.1));
            (Vec3::from(hit.block.colour().map(f32::from)) * light)
                .lerp(sky, cubed(hit.distance / SIGHT) as f32)
        });
        colour.to_array().map(|channel| channel as u8)
    };
    deflated(&(0..width * height).flat_map(pixel).collect::<Vec<u8>>())
}

pub fn unpack(blob: &[u8]) -> Option<Vec<u8>> {
    inflated(blob, BYTES as u64).filter(|pixels| pixels.len() == BYTES)
}
