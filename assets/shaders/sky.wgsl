// One triangle behind everything: a gradient, the sun and a layer of square clouds.

struct SkyPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> SkyPixel {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return SkyPixel(vec4(corner, 0.0, 1.0), scene.ahead + scene.right * corner.x + scene.up * corner.y);
}

// From 0 to 1. It repeats every 256 cells.
fn chance(cell: vec2<i32>) -> f32 {
    var bits = u32((cell.x & 255) + (cell.y & 255) * 256) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca77u;
    return f32(bits >> 16u) / 65536.0;
}

@fragment
fn fragment(in: SkyPixel) -> @location(0) vec4<f32> {
    let ray = normalize(in.ray);
    let sunward = saturate(dot(ray, SUN) * 25.0 - 24.0);
    let glow = 0.35 * sunward * sunward * sunward + saturate(sunward * 200.0 - 194.0);
    let clear = sky_colour(ray.y) + vec3(1.0, 0.9, 0.6) * glow;

    // `under_clouds` is in cells, with the height of the layer above the eye as its y.
    let cell = vec2<i32>(floor(scene.under_clouds.xz + ray.xz * (scene.under_clouds.y / max(ray.y, 0.01))));
    let bank = chance(cell >> vec2(2u)) + chance((cell + vec2(130, 66)) >> vec2(2u)) + 0.6 * chance((cell + 1) >> vec2(1u));
    let cover = step(1.78, bank) * saturate(ray.y * 5.0 - 0.45) * 0.8;
    return vec4(mix(clear, vec3(0.97, 0.98, 1.0), cover), 1.0);
}
