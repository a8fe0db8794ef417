// Draws water. It follows `blocks.wgsl`, since still water is part of a chunk's mesh. Water that has flowed has vertices of
// its own, which `src/meshing/water/vertex.rs` describes.
//
// Every pattern is the sum of two layers of one noise, which lie at different scales and move in different ways. They are
// fixed to the world and not to a block or a chunk, and they line up again only after `WORLD_PERIOD`.

// Each layer repeats a whole number of times in that distance, and drifts by whole repeats before the time wraps round.
const LAYER_SCALES = vec2<f32>(256.0, 181.0) / WORLD_PERIOD;
const DRIFT = 1.0 / 64.0;
// A layer is carried along by the current for this long, s, and then starts again while the other one hides it.
const FLOW_PERIOD = 1.0;

const DEEP = vec3<f32>(0.016, 0.175, 0.56);
const CREST = vec3<f32>(0.075, 0.35, 0.76);
const FOAM = vec3<f32>(0.86, 0.93, 0.97);

struct StillPixel {
    @builtin(position) clip: vec4<f32>,
    // The light that the fog leaves, and how far the face is a mirror for the sky.
    @location(0) gain_and_open: vec4<f32>,
    // The colour of the fog, and the height of the ripples.
    @location(1) sky_and_breeze: vec4<f32>,
    @location(2) at_and_fog: vec4<f32>,
    @location(3) layers: vec4<f32>,
}

fn noise_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSample(ripple_texture, block_sampler, uv);
}

// Gives the texture coordinates of both layers, for a place or for a step on the surface.
fn in_layers(place: vec2<f32>) -> vec4<f32> {
    return vec4(place * LAYER_SCALES.x, -place * LAYER_SCALES.y);
}

// A broad swell that is fixed to the world. It is from -1 to 1.
fn swell(place: vec2<f32>, waves: vec2<f32>) -> f32 {
    let turns = place * (TAU / WORLD_PERIOD);
    return sin(dot(turns, waves) + 1.7 * sin(dot(turns, vec2(-waves.y, waves.x) + 23.0)));
}

// `side` is 1 on an upright face, where the pattern is folded down from the top.
fn still_pixel(at: vec3<f32>, normal: vec3<f32>, levels: vec2<f32>, side: f32, clip: vec4<f32>) -> StillPixel {
    let world = at + scene.eye;
    let place = world.xz + abs(normal.xz) * (world.y * side);
    let fogged = fog(at);
    let light = light_on(normal, levels) + glimmer(at);
    // Only a face that looks up at the open sky reflects it.
    let open = abs(normal.y) * saturate(levels.x / 12.0);
    return StillPixel(
        clip,
        vec4(light * (1.0 - fogged), open),
        vec4(fog_colour(at), 1.0 + 0.3 * swell(place, vec2(61.0, 37.0))),
        vec4(at, fogged),
        in_layers(place) + vec4(0.0, 1.0, 1.0, 1.0) * (DRIFT * scene.time),
    );
}

// Water is clear from above, and reflects the sky and the sun at a grazing angle. `wave` is the sum of the layers of
// ripples, less its mean.
fn rippled(in: StillPixel, normal: vec3<f32>, wave: f32) -> vec4<f32> {
    // The ripples have a few flat tones, as the blocks' textures do.
    let ripple = saturate(floor(wave * in.sky_and_breeze.w * 7.0 + 1.2) / 3.0);
    let way = normalize(in.at_and_fog.xyz);
    let facing = dot(way, normal);
    let grazing = (1.0 - abs(facing)) * in.gain_and_open.w;
    let mirror = 0.42 * grazing * grazing * grazing * grazing;
    let aim = dot(way - 2.0 * facing * normal, scene.sun);
    let glint = in.gain_and_open.w * saturate((aim - 0.985) * 66.0 + ripple - 0.9) * saturate((aim - 0.94) * 20.0);
    let fogged = in.at_and_fog.w;
    let sky = in.sky_and_breeze.rgb * mix(mirror * (0.88 + 0.24 * ripple) + scene.sunlight * (1.5 * glint), vec3(1.0), fogged);
    let colour = mix(DEEP, CREST, ripple) * in.gain_and_open.rgb * (1.0 - mirror) + sky;
    return vec4(encoded(colour), max(0.6 + 0.34 * grazing * grazing, fogged));
}

@vertex
fn still_face(in: BlockVertex) -> StillPixel {
    let corner = of_face(in);
    return still_pixel(corner.at, corner.normal, levels_of(in), 1.0 - abs(corner.normal.y), sealed(corner));
}

@fragment
fn still(in: StillPixel) -> @location(0) vec4<f32> {
    return rippled(in, vec3(0.0, 1.0, 0.0), noise_at(in.layers.xy).r + noise_at(in.layers.zw).r - 1.0);
}

struct WaterVertex {
    @location(0) place: vec4<i32>,
    @location(1) normal_and_side: vec4<f32>,
    @location(2) motion: vec4<f32>,
    @location(3) shade: vec4<f32>,
    // The lag is the share of its last rise that the surface has still to glide.
    @location(4) origin_and_lag: vec4<f32>,
}

fn water_place(in: WaterVertex) -> vec3<f32> {
    let place = vec4<f32>(in.place) / 640.0;
    return in.origin_and_lag.xyz + place.xyz - vec3(0.0, place.w * in.origin_and_lag.w, 0.0);
}

fn water_levels(in: WaterVertex) -> vec2<f32> {
    return in.shade.xy * (255.0 / 16.0);
}

struct FlowPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) gain_and_open: vec4<f32>,
    @location(1) sky_and_breeze: vec4<f32>,
    @location(2) at_and_fog: vec4<f32>,
    @location(3) layers: vec4<f32>,
    // The phase is that of the layers' restarts. It differs from place to place, so that no pulse shows.
    @location(4) normal_and_phase: vec4<f32>,
    @location(5) current_depth_and_foam: vec4<f32>,
}

@vertex
fn flowing_face(in: WaterVertex) -> FlowPixel {
    let at = water_place(in);
    let normal = normalize(in.normal_and_side.xyz);
    let pixel = still_pixel(at, normal, water_levels(in), in.normal_and_side.w, scene.to_clip * vec4(at, 1.0));
    let phase = scene.flow_time / FLOW_PERIOD + 0.3 * swell((at + scene.eye).xz, vec2(263.0, 197.0));
    let current = in.motion.xy * (127.0 / 16.0);
    return FlowPixel(
        pixel.clip,
        pixel.gain_and_open,
        pixel.sky_and_breeze,
        pixel.at_and_fog,
        pixel.layers,
        vec4(normal, phase),
        vec4(current, in.shade.zw),
    );
}

// This is a flow map. It gives the first three channels of the noise, less their mean. With no current it is the same as
// still water's, so the two meet without a seam.
fn carried_noise(in: FlowPixel, filtering: sampler) -> vec3<f32> {
    let current = in.current_depth_and_foam.xy;
    let speed = length(current);
    let ages = fract(in.normal_and_phase.w + vec2(0.0, 0.5)) - 0.5;
    // Too fast a current would tear the pattern where it meets a slow one.
    let layers = in.layers - in_layers(current * (FLOW_PERIOD / (1.0 + 0.12 * speed))) * ages.xxyy;
    let weights = mix(vec2(0.5), 1.0 - 2.0 * abs(ages), saturate(speed * 6.0));
    // The blend is scaled so that its contrast stays the same.
    let blend = (textureSample(ripple_texture, filtering, layers.xy).rgb - 0.5) * weights.x
        + (textureSample(ripple_texture, filtering, layers.zw).rgb - 0.5) * weights.y;
    return blend * (1.414 * inverseSqrt(dot(weights, weights)));
}

fn calmed(in: FlowPixel) -> StillPixel {
    return StillPixel(in.clip, in.gain_and_open, in.sky_and_breeze, in.at_and_fog, in.layers);
}

// Ripples are higher in a current.
fn roughness(in: FlowPixel) -> f32 {
    return 1.0 + 0.5 * saturate(length(in.current_depth_and_foam.xy));
}

// Lays foam over the colour of flowing water, and fades its shore.
fn frothed(in: FlowPixel, water: vec4<f32>, noise: f32) -> vec4<f32> {
    let depth = in.current_depth_and_foam.z;
    let foam = in.current_depth_and_foam.w;
    let froth = saturate(floor((noise + 0.95 * foam - 0.5) * 7.0 + 1.0) / 3.0) * saturate(foam * 10.0);
    let white = encoded(FOAM * in.gain_and_open.rgb + in.sky_and_breeze.rgb * in.at_and_fog.w);
    // Shallow water is clearer, and a shore fades out along a ragged line.
    let body = mix(0.62, 1.0, saturate(depth * 1.5)) * saturate(depth * 40.0 + noise * 0.6 - 0.1);
    return vec4(mix(water.rgb, white, froth), mix(water.a, 0.95, froth) * mix(body, saturate(body * 2.0), froth));
}

@fragment
fn flowing(in: FlowPixel) -> @location(0) vec4<f32> {
    let noise = carried_noise(in, block_sampler);
    return frothed(in, rippled(calmed(in), normalize(in.normal_and_phase.xyz), noise.x * roughness(in)), noise.y);
}

struct FallPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) gain_and_thickness: vec4<f32>,
    @location(1) fog_and_foam: vec4<f32>,
    @location(2) layers: vec4<f32>,
}

// White water scatters the light, so it is lit much alike from any side.
fn scattered_light(at: vec3<f32>, normal: vec3<f32>, levels: vec2<f32>) -> vec3<f32> {
    let either_side = normal * select(-1.0, 1.0, dot(normal, at) < 0.0);
    return mix(light_on(either_side, levels), light_on(vec3(0.0, 1.0, 0.0), levels), 0.65) + glimmer(at);
}

@vertex
fn fall_face(in: WaterVertex) -> FallPixel {
    let at = water_place(in);
    let world = at + scene.eye;
    let fogged = fog(at);
    // The layers are drawn out along the way that the water goes, and run down it at 6 and 8.5 m/s.
    let layers = in_layers(vec2(mix(world.x, world.z, in.motion.y), (world.y - in.motion.x) / 4.0));
    return FallPixel(
        scene.to_clip * vec4(at, 1.0),
        vec4(scattered_light(at, in.normal_and_side.xyz, water_levels(in)) * (1.0 - fogged), in.shade.z),
        vec4(fog_colour(at) * fogged, in.shade.w),
        layers + vec4(0.0, 6.0, 0.0, -6.0) * (DRIFT * scene.flow_time),
    );
}

@fragment
fn fall(in: FallPixel) -> @location(0) vec4<f32> {
    let streak = noise_at(in.layers.xy).b + noise_at(in.layers.zw).b - 1.0;
    let white = saturate(floor((streak + 0.42 * in.fog_and_foam.w - 0.16) * 8.0 + 0.5) / 4.0);
    let colour = mix(mix(DEEP, CREST, 0.8), FOAM, white) * in.gain_and_thickness.rgb + in.fog_and_foam.rgb;
    // A thin fall breaks up into strands.
    let body = saturate((streak + in.gain_and_thickness.w * 2.4 - 0.2) * 6.0);
    return vec4(encoded(colour), (0.66 + 0.28 * white) * body);
}

struct SprayPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    // A puff of mist fades out as this nears the unit circle. It is zero all over a drop, which is square.
    @location(1) spot: vec2<f32>,
}

// Each quad is a drop that is thrown up from the foot of a fall again and again, or else a puff of mist that rises there.
@vertex
fn spray_drop(in: WaterVertex) -> SprayPixel {
    let is_mist = in.motion.w > 0.45;
    let lives = scene.flow_time * select(1.5, 0.75, is_mist) + in.motion.z * 3.7;
    let age = fract(lives);
    let luck = fract(sin(vec3(12.99, 78.23, 37.72) * (in.motion.z * 5.3 + in.motion.w * 9.1 + floor(lives) % 48.0)) * 437.585);
    let force = (0.45 + 0.9 * sqrt(in.shade.z)) * (0.25 + 0.75 * in.shade.w);
    let away = vec2(cos(TAU * luck.x), sin(TAU * luck.x)) * (age * (0.4 + luck.y));
    let height = select(4.0 * age * (1.0 - age) * (0.3 + luck.z), 0.15 + 0.8 * age, is_mist);
    let foot = water_place(in) + in.normal_and_side.xyz * (fract(luck.y * 17.0) - 0.5);
    let middle = foot + vec3(away.x, height, away.y) * force;

    let seen = saturate((48.0 - length(middle)) / 16.0) * saturate(length(middle) - 0.5);
    let size = select(0.025 + 0.03 * luck.y, (0.4 + 0.6 * age) * force, is_mist) * seen;
    let at = middle + (normalize(scene.right) * in.motion.x + normalize(scene.up) * in.motion.y) * size;
    let light = scattered_light(at, vec3(0.0, 1.0, 0.0), water_levels(in));
    let opacity = select(0.9, 1.3 * age * (1.0 - age) * in.shade.w, is_mist) * saturate(in.shade.z * 8.0);
    let colour = encoded(mix(FOAM * light, fog_colour(at), fog(at)));
    return SprayPixel(scene.to_clip * vec4(at, 1.0), vec4(colour, opacity), in.motion.xy * f32(is_mist));
}

@fragment
fn spray(in: SprayPixel) -> @location(0) vec4<f32> {
    let left = saturate(1.0 - dot(in.spot, in.spot));
    return vec4(in.colour.rgb, in.colour.a * left * left);
}
