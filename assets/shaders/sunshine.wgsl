// The sun's shadows. It follows `scene.wgsl`, and `src/client/draw/sun_shadows.rs` aims the maps.
//
// A vertex shader works out the light both in the shade and in the sun, and `sunshine` then mixes the two for each pixel.

// Each cascade gives way to the next over this last share of its reach.
const SHADOW_OVERLAP = 0.2;

struct ShadeAndSun {
    shade: vec3<f32>,
    // What the sun's beam adds, wherever the shadow maps let it through.
    sun: vec3<f32>,
}

// This is 1 well within a cascade's reach, and falls to 0 at it.
fn within_reach(distance: f32, reach: f32) -> f32 {
    return saturate((0.99 - distance / reach) / SHADOW_OVERLAP);
}

fn shade_and_sun(at: vec3<f32>, normal: vec3<f32>, levels: vec2<f32>) -> ShadeAndSun {
    if !IS_HIGH {
        return ShadeAndSun(light_on(normal, levels), vec3(0.0));
    }
    // The beam may fall through a window. It is kept out of the deep dark, whose walls are not in the maps.
    let is_mapped = within_reach(length(at), scene.shadow_reaches.z);
    let beam = mix(open_to_the_sun(levels), saturate(levels.x / 5.0 - 0.3), is_mapped);
    let shade = light_with_beam(normal, levels, 0.0);
    return ShadeAndSun(shade, light_with_beam(normal, levels, beam) - shade);
}

// Four filtered samples make a tent over three texels each way. The point is first moved clear of its own surface.
fn sunshine_in_map(map: u32, at: vec3<f32>, normal: vec3<f32>) -> f32 {
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    let clearance = (1.7 * normal + 0.5 * scene.sun) * (2.0 * scene.shadow_reaches[map / 2u] * texel);
    let place = scene.to_shadow[map] * vec4(at + clearance, 1.0);
    var sum = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let uv = place.xy * vec2(0.5, -0.5) + 0.5 + (vec2<f32>(vec2(corner & 1u, corner >> 1u)) - 0.5) * texel;
        sum += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, map, place.z);
    }
    return sum / 4.0;
}

// How much of the sun reaches a point on a surface, from 0 to 1.
fn sunshine(at: vec3<f32>, normal: vec3<f32>) -> f32 {
    if !IS_HIGH {
        return 1.0;
    }
    // From the nearest outwards, each cascade takes its share of what the ones before it have left.
    var left = 1.0;
    var sum = 0.0;
    for (var cascade = 0u; cascade < 3u && left > 0.0; cascade++) {
        let share = left * within_reach(length(at), scene.shadow_reaches[cascade]);
        let odd_share = select(share * scene.shadow_blend, 0.0, cascade == 2u);
        if share > odd_share {
            sum += (share - odd_share) * sunshine_in_map(2u * cascade, at, normal);
        }
        if odd_share > 0.0 {
            sum += odd_share * sunshine_in_map(2u * cascade + 1u, at, normal);
        }
        left -= share;
    }
    return sum + left;
}
