// Chunk meshes. The packing of a vertex is described at `meshing::Vertex`.

struct BlockPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) at: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) light: vec3<f32>,
    @location(3) @interpolate(flat) layer: u32,
    @location(4) @interpolate(flat) opacity: f32,
}

@vertex
fn vertex(@location(0) packed: vec2<u32>, @location(1) origin_and_opacity: vec4<f32>) -> BlockPixel {
    let local = vec3<f32>((vec3(packed.x) >> vec3(0u, 6u, 12u)) & vec3(63u));
    let side = (packed.x >> 18u) & 7u;
    let openness = f32((packed.x >> 21u) & 3u) / 3.0;
    let outwards = vec2<f32>((vec2(packed.x) >> vec2(23u, 24u)) & vec2(1u)) * 2.0 - 1.0;
    let facing = 1.0 - 2.0 * f32(side & 1u);

    // The texture has 16 layers for glass in its frames, then three for each block: sides, top and bottom.
    var out: BlockPixel;
    var spread: vec3<f32>;
    var light: f32;
    out.layer = 16u + (packed.y & 0xffu) * 3u;
    if side < 2u {
        out.uv = vec2(-facing * local.z, -local.y);
        light = 0.56 + 0.10 * facing;
        spread = vec3(0.0, outwards.y, outwards.x);
    } else if side < 4u {
        out.uv = local.xz;
        light = 0.69 + 0.31 * facing;
        out.layer += side - 1u;
        spread = vec3(outwards.x, 0.0, outwards.y);
    } else {
        out.uv = vec2(facing * local.x, -local.y);
        light = 0.66 + 0.13 * facing;
        spread = vec3(outwards, 0.0);
    }
    // Paint's state counts down from white, and every other block's is zero.
    let tint = 1.0 - vec3<f32>((vec3(packed.y) >> vec3(16u, 12u, 8u)) & vec3(15u)) / 15.0;
    out.light = pow(tint, vec3(2.2)) * select(light * mix(0.36, 1.0, openness), 1.1, (packed.y & 0x100000u) != 0u);
    out.layer = select(out.layer, packed.y >> 21u, packed.y >= 0x200000u);

    // Merged faces meet in T-junctions. Growing each by a sliver of a pixel seals the cracks there.
    out.at = origin_and_opacity.xyz + local;
    out.opacity = origin_and_opacity.w;
    out.clip = scene.to_clip * vec4(out.at + spread * (0.04 * scene.pixel * length(out.at)), 1.0);
    return out;
}

@fragment
fn fragment(in: BlockPixel) -> @location(0) vec4<f32> {
    let texel = textureSample(block_textures, block_sampler, in.uv, in.layer);
    return vec4(fogged(texel.rgb * in.light, in.at), texel.a * in.opacity);
}
