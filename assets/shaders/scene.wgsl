// What every shader shares: the view, the textures, the light, the sky's colour and the fog.
// Positions are relative to the eye, so the picture is steady anywhere in the world.
// `src/client/draw/pipelines.rs` puts some constants before every shader. `IS_HIGH` says whether the quality is high.

struct Scene {
    to_clip: mat4x4<f32>,
    // The ray through the middle of the picture, and the steps from there to its right and top edges.
    ahead: vec3<f32>,
    // The time, in seconds. It wraps round after 64 s, so an animation must repeat a whole number of times in that.
    time: f32,
    right: vec3<f32>,
    // The width of a pixel, one metre from the eye.
    pixel: f32,
    up: vec3<f32>,
    // Plants shrink away before this distance.
    plant_sight: f32,
    // The fog is full where the dot product of this with a position's squared components reaches 1.
    fog_scale: vec3<f32>,
    // The thickness of the fog close to the eye.
    haze: f32,
    // The direction to the sun, or at night to the moon.
    sun: vec3<f32>,
    sunlight: vec3<f32>,
    skylight: vec3<f32>,
    lamplight: vec3<f32>,
    zenith: vec3<f32>,
    horizon: vec3<f32>,
    // The colour that a low sun adds to the sky round it, and the direction to that sun.
    glow: vec3<f32>,
    glow_way: vec3<f32>,
    // The place of the eye in the world, wrapped round so that it stays small.
    eye: vec3<f32>,
    // The time of the water that flows, which may be paused or slowed. It wraps round as `time` does.
    flow_time: f32,
    // How far each cascade of the sun's shadows reaches, and how far they have faded from the even maps to the odd ones.
    shadow_reaches: vec3<f32>,
    shadow_blend: f32,
    to_shadow: array<mat4x4<f32>, 5>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var block_textures: texture_2d_array<f32>;
@group(0) @binding(2) var block_sampler: sampler;
@group(0) @binding(3) var toy_textures: texture_cube_array<f32>;
@group(0) @binding(4) var toy_sampler: sampler;
// This sampler is like `block_sampler`, but it does not repeat.
@group(0) @binding(5) var glass_sampler: sampler;
@group(0) @binding(6) var ripple_texture: texture_2d<f32>;
@group(0) @binding(7) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(8) var shadow_sampler: sampler_comparison;

const TAU = 6.2831853;

// Rotates a vector by a quaternion.
fn turned(turn: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

// Converts sRGB to linear light, to within half a percent.
fn linear(colour: vec3<f32>) -> vec3<f32> {
    return colour * (colour * (colour * 0.305 + 0.682) + 0.013);
}

// Converts linear light to sRGB, to within half a percent. Every shader ends with this, since a software driver would do it
// for each pixel and at far greater cost. So blending is done in sRGB.
fn encoded(light: vec3<f32>) -> vec3<f32> {
    let within = saturate(light);
    return sqrt(within + 0.0018516) * (1.6738 + 1.4690 * within) - within * (1.5249 + 0.5488 * within) - 0.07202;
}

fn sky_colour(way: vec3<f32>) -> vec3<f32> {
    // The gradient is eased, so that there is no crease at the horizon.
    let rise = saturate(way.y + 0.05);
    let low = 1.0 - rise * rise / (rise + 0.07);
    let band = low * low * low;
    let sunward = 0.5 + 0.5 * dot(way, scene.glow_way);
    let near = sunward * sunward * sunward;
    // The glow dies away under the horizon, and leaves the one colour that the picture is cleared to.
    let glow = near * near * band * low * saturate((way.y + 0.2) / 0.15);
    return mix(scene.zenith, scene.horizon, band) + scene.glow * glow;
}

// Without a shadow map, only the very highest levels of sunlight get the sun's direct beam.
fn open_to_the_sun(levels: vec2<f32>) -> f32 {
    return saturate(levels.x * 0.62 - 8.3);
}

// Gives the light on a surface. `levels` are the light grid's levels of sun and lamps, from 0 to 15.
fn light_on(normal: vec3<f32>, levels: vec2<f32>) -> vec3<f32> {
    return light_with_beam(normal, levels, open_to_the_sun(levels));
}

fn light_with_beam(normal: vec3<f32>, levels: vec2<f32>, beam_share: f32) -> vec3<f32> {
    let share = levels / 15.0;
    let strength = share * share * vec2(share.x, 0.3 + 0.7 * share.y);
    let beam = beam_share * saturate(min(dot(normal, scene.sun) * 1.8, dot(normal, scene.sun) * 0.72 + 0.2));
    let day = scene.skylight * strength.x * (0.78 + 0.22 * normal.y + 0.1 * abs(normal.z)) + scene.sunlight * beam;
    return day + scene.lamplight * (strength.y * (0.85 + 0.15 * normal.y) * saturate(1.0 - day.g));
}

// Even without light, what is close can just be made out.
fn glimmer(at: vec3<f32>) -> f32 {
    let near = saturate(1.0 - dot(at, at) / 400.0);
    return 0.034 * near;
}

// The colour that something fades into.
fn fog_colour(at: vec3<f32>) -> vec3<f32> {
    return sky_colour(normalize(at + vec3(0.0, 1e-4, 0.0)));
}

// Gives the thickness of the fog. Everything fades into the sky behind it, so the edge of the loaded world never
// shows.
fn fog(at: vec3<f32>) -> f32 {
    let far = saturate(dot(at * at, scene.fog_scale));
    let farther = far * far;
    return far * (scene.haze + (1.0 - scene.haze) * select(farther * far, far, scene.haze > 1.0));
}

// The output of a vertex shader that works out the whole colour, in sRGB.
struct Tinted {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

@fragment
fn tinted(in: Tinted) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
