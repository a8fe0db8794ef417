// The surface of water at high quality. It follows `water.wgsl`, and reads the picture of all that was drawn before it.
// Looking down, the depth of that picture tells how much water lies over the bed. The reflection is found by following
// the mirrored ray across it; what is outside the picture is taken to be sky.

@group(1) @binding(0) var backdrop: texture_2d<f32>;
@group(1) @binding(1) var backdrop_depth: texture_depth_multisampled_2d;

// Each metre of water takes this share of each colour, and gives back the colour of its depths.
const ABSORPTION = vec3<f32>(0.36, 0.11, 0.075);
const DEPTHS = vec3<f32>(0.012, 0.13, 0.36);
// A mirrored ray is followed for this many steps, each longer than the last by this factor.
const RAY_STEPS = 30;
const RAY_GROWTH = 1.27;

fn backdrop_size() -> vec2<f32> {
    return vec2<f32>(textureDimensions(backdrop));
}

// Gives a point's place in the picture, from 0 to 1 each way, and its depth.
fn in_picture(at: vec3<f32>) -> vec3<f32> {
    let clip = scene.to_clip * vec4(at, 1.0);
    return vec3(clip.xy * vec2(0.5, -0.5), clip.z) / clip.w + vec3(0.5, 0.5, 0.0);
}

fn pixel_at(uv: vec2<f32>) -> vec2<i32> {
    return vec2<i32>(clamp(uv * backdrop_size(), vec2(0.0), backdrop_size() - 1.0));
}

// A depth is the inverse of a distance, so the sky's is 0.
fn depth_at(uv: vec2<f32>) -> f32 {
    return textureLoad(backdrop_depth, pixel_at(uv), 0);
}

// The colour is in sRGB.
fn colour_at(uv: vec2<f32>) -> vec3<f32> {
    return textureLoad(backdrop, pixel_at(uv), 0).rgb;
}

// Gives the colour that a ray meets in the picture, and how sure that is.
fn met_by(start: vec3<f32>, way: vec3<f32>) -> vec4<f32> {
    var clear = 0.0;
    var far = 0.25 + 0.004 * length(start);
    for (var step = 0; step < RAY_STEPS; step++) {
        let ahead = in_picture(start + way * far);
        if ahead.z <= 0.0 || any(ahead.xy != saturate(ahead.xy)) {
            break;
        }
        if depth_at(ahead.xy) > ahead.z {
            // The ray has gone behind something. Halving the step finds where.
            var span = vec2(clear, far);
            for (var halving = 0; halving < 5; halving++) {
                let middle = 0.5 * (span.x + span.y);
                let probe = in_picture(start + way * middle);
                span = select(vec2(middle, span.y), vec2(span.x, middle), depth_at(probe.xy) > probe.z);
            }
            let place = in_picture(start + way * span.y);
            // It may have passed far behind a thing that stands nearer to the eye.
            if depth_at(place.xy) < place.z * 1.12 {
                let margin = min(place.xy, 1.0 - place.xy) * vec2(30.0, 8.0);
                return vec4(linear(colour_at(place.xy)), saturate(min(margin.x, margin.y)));
            }
        }
        clear = far;
        far *= RAY_GROWTH;
    }
    return vec4(0.0);
}

// The net of light that ripples throw on a bed.
fn caustics(bed: vec3<f32>) -> f32 {
    let layers = in_layers((bed + scene.eye).xz) + vec4(0.0, 1.0, 1.0, 1.0) * (DRIFT * scene.time);
    let wave = textureSampleLevel(ripple_texture, toy_sampler, layers.xy, 1.5).g
        + textureSampleLevel(ripple_texture, toy_sampler, layers.zw, 1.5).g - 1.0;
    let ridge = saturate(1.0 - 9.0 * abs(wave));
    return (ridge * ridge - 0.25) * saturate(1.3 - length(bed) / 40.0);
}

// `noise` is that of the ripples, less its mean.
fn mirrored(in: StillPixel, level_normal: vec3<f32>, noise: vec3<f32>) -> vec4<f32> {
    let at = in.at_and_fog.xyz;
    let way = normalize(at);
    let open = in.gain_and_open.w;
    let tilt = noise.gr * in.sky_and_breeze.w;
    // Ripples seen from low down would tear the reflection to shreds.
    let normal = normalize(level_normal + vec3(tilt.x, 0.0, tilt.y) * (0.045 + 0.16 * abs(way.y)));
    let sun = sunshine(at, level_normal);

    // The ripples bend the sight of the bed, unless that would bring in something that stands before the water.
    let here = in_picture(at);
    let straight = length(at) * (here.z / max(depth_at(here.xy), 1e-7) - 1.0);
    var bent = here.xy + tilt * (0.09 * saturate(straight * 0.6) / (length(at) + 2.0));
    bent = select(here.xy, bent, depth_at(bent) < here.z);
    let thickness = clamp(length(at) * (here.z / max(depth_at(bent), 1e-7) - 1.0), 0.0, 100.0);
    let fall = thickness * abs(way.y);
    let through = exp(-ABSORPTION * (1.3 + 0.5 * thickness + 0.9 * fall));
    let dapple = 1.0 + 0.9 * caustics(at + way * thickness) * open * sun * scene.sunlight.g * saturate(2.0 * fall);
    let fogged = in.at_and_fog.w;
    let haze = in.sky_and_breeze.rgb * fogged;
    let depths = DEPTHS * in.gain_and_open.rgb * (0.72 + 0.28 * sun) * (1.0 + 0.5 * noise.r) + haze;
    let below = mix(depths, linear(colour_at(bent)) * dapple, through);

    var upwards = reflect(way, normal);
    upwards.y = abs(upwards.y);
    let met = met_by(at, upwards);
    let sky = mix(depths, mix(sky_colour(upwards), in.sky_and_breeze.rgb, fogged), open);
    let glint = smoothstep(0.996, 0.9992, dot(upwards, scene.sun)) * open * sun * (1.0 - fogged);
    let grazing = 1.0 - abs(dot(way, normal));
    // The side of a body of water is given no reflection, as `open` is 0 there.
    let mirror = (0.04 + 0.76 * grazing * grazing * grazing * grazing) * saturate(open * 8.0);
    let colour = mix(below, mix(sky, met.rgb, met.a), mirror) + scene.sunlight * (2.0 * glint * (1.0 - met.a));

    // Water may lie behind water, in any order. So it is still blended, with what makes up this colour over the backdrop.
    let clearness = 0.7 * (1.0 - mirror) * through.r;
    return vec4(max(encoded(colour) - colour_at(here.xy) * clearness, vec3(0.0)) / (1.0 - clearness), 1.0 - clearness);
}

// Only water that is seen from outside is a mirror. From within it is as at low quality, and from afar its inner sides do not show.
fn from_either_side(outside: vec4<f32>, inside: vec4<f32>, is_front: bool) -> vec4<f32> {
    let is_under_water = scene.fog_scale.y > 0.0;
    return select(outside * vec4(1.0, 1.0, 1.0, f32(is_front)), inside, is_under_water);
}

@fragment
fn still_mirror(in: StillPixel, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let noise = textureSample(ripple_texture, toy_sampler, in.layers.xy) + textureSample(ripple_texture, toy_sampler, in.layers.zw) - 1.0;
    let up = vec3(0.0, 1.0, 0.0);
    return from_either_side(mirrored(in, up, noise.rgb), rippled(in, up, noise.r), is_front);
}

@fragment
fn flowing_mirror(in: FlowPixel, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let noise = carried_noise(in, toy_sampler) * roughness(in);
    let normal = normalize(in.normal_and_phase.xyz);
    let water = from_either_side(mirrored(calmed(in), normal, noise), rippled(calmed(in), normal, noise.r), is_front);
    return frothed(in, water, carried_noise(in, block_sampler).y);
}
