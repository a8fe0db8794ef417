// What every shader shares: the view, the textures, the sky's colour and the fog.
// Positions are relative to the eye, so the picture is steady anywhere in the world.

struct Scene {
    to_clip: mat4x4<f32>,
    // The ray through the middle of the picture, and the steps from there to its right and top edges.
    ahead: vec3<f32>,
    fog_distance: f32,
    right: vec3<f32>,
    // The width of a pixel, one metre from the eye.
    pixel: f32,
    up: vec3<f32>,
    // The eye's place under the pattern of clouds.
    under_clouds: vec3<f32>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var block_textures: texture_2d_array<f32>;
@group(0) @binding(2) var block_sampler: sampler;
@group(0) @binding(3) var toy_textures: texture_cube_array<f32>;
@group(0) @binding(4) var toy_sampler: sampler;

const SUN = vec3<f32>(0.4511, 0.7518, 0.4811);
const HORIZON = vec3<f32>(0.62, 0.78, 0.95);
const ZENITH = vec3<f32>(0.13, 0.36, 0.87);

// `rise` is the sine of the angle above the horizon.
fn sky_colour(rise: f32) -> vec3<f32> {
    let low = 1.0 - saturate(rise);
    return mix(ZENITH, HORIZON, low * low * low);
}

// Fades into the sky behind, so that the edge of the loaded world never shows.
fn fogged(colour: vec3<f32>, at: vec3<f32>) -> vec3<f32> {
    let level = dot(at.xz, at.xz);
    let far = saturate(level / (scene.fog_distance * scene.fog_distance));
    return mix(colour, sky_colour(at.y * inverseSqrt(level + at.y * at.y)), far * (0.15 + 0.85 * far * far));
}
