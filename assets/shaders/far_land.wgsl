// Draws the simplified land beyond the view distance. It follows `mirror.wgsl`, and `src/meshing/far_land.rs` makes its vertices.

struct FarVertex {
    @location(0) place: vec4<i32>,
    @location(1) normal: vec4<f32>,
    @location(2) layers: vec2<u32>,
    @location(3) origin: vec4<f32>,
}

fn far_place(in: FarVertex) -> vec3<f32> {
    return in.origin.xyz + vec3<f32>(in.place.xyz) / FAR_UNITS;
}

fn mean_colour(layer: u32) -> vec3<f32> {
    return linear(textureLoad(block_textures, vec2(0), layer, textureNumLevels(block_textures) - 1u).rgb);
}

// A slope of blocks is a flight of steps. So its colour is that of their tops and of two of their sides, each by how much
// of the picture it would fill. The corners between the steps are shaded, more so on a steep slope.
@vertex
fn far_land(in: FarVertex) -> Tinted {
    let at = far_place(in);
    let shown = max(-in.normal.xyz * normalize(at), vec3(0.0)) + 0.02 * abs(in.normal.xyz);
    let way = sign(in.normal.xyz);
    let open = vec2(15.0, 0.0);
    let tops = light_on(vec3(0.0, 1.0, 0.0), open) * shown.y;
    let sides = light_on(vec3(way.x, 0.0, 0.0), open) * shown.x + light_on(vec3(0.0, 0.0, way.z), open) * shown.z;
    let steps = saturate(2.0 * length(in.normal.xz));
    let colour = mean_colour(in.layers.x) * tops * (1.0 - 0.2 * steps) + mean_colour(in.layers.y) * sides * 0.78;
    return Tinted(scene.to_clip * vec4(at, 1.0), encoded(mix(colour / dot(shown, vec3(1.0)), fog_colour(at), fog(at))));
}

@vertex
fn far_water(in: FarVertex) -> StillPixel {
    let at = far_place(in) - vec3(0.0, WATER_DIP, 0.0);
    return still_pixel(at, vec3(0.0, 1.0, 0.0), vec2(15.0, 0.0), 0.0, scene.to_clip * vec4(at, 1.0));
}
