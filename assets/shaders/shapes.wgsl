
// Draws the meshes of shaped blocks. It follows `blocks.wgsl`, and uses its lighting and its fragment shaders.
// `src/meshing/shapes.rs` describes how a vertex is packed.

struct ShapeVertex {
    @location(0) packed: vec4<u32>,
    @location(1) origin_and_opacity: vec4<f32>,
}

// Unpacks three fields of the same width from the lowest bits of a word.
fn three(word: u32, bits: u32) -> vec3<f32> {
    return vec3<f32>((vec3(word) >> (vec3(0u, 1u, 2u) * bits)) & vec3((1u << bits) - 1u));
}

fn shape_tint(in: ShapeVertex) -> vec3<f32> {
    return linear(three(in.packed.w, 4u).zyx / 15.0);
}

// Gives the texture coordinates, and the levels of the sun and the lamps.
fn shape_bytes(in: ShapeVertex) -> vec4<f32> {
    return vec4<f32>((vec4(in.packed.z) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 16.0;
}

fn shape_glows(in: ShapeVertex) -> bool {
    return (in.packed.x & 0x40000000u) != 0u;
}

// A block that glows takes no light, but its trim is still darker.
fn shape_paint(in: ShapeVertex, corner: Corner) -> vec3<f32> {
    return shape_tint(in) * select(1.0, corner.shade, shape_glows(in));
}

// `growth` is 1 for a face that is grown to seal cracks, and 0 for glass.
fn of_shape(in: ShapeVertex, growth: f32) -> Corner {
    let scroll = fract(f32((in.packed.w >> 12u) & 1023u) / 64.0 * scene.time);
    return Corner(
        in.origin_and_opacity.xyz + three(in.packed.x, 10u) / 16.0 - 1.0,
        normalize(three(in.packed.y, 3u) - 2.0),
        shape_bytes(in).xy + vec2(-1.0, scroll - 1.0),
        (three(in.packed.y >> 9u, 2u) - 1.0) * growth,
        in.packed.y >> 16u,
        f32(in.packed.w >> 24u) / 255.0,
    );
}

fn lit_shape(in: ShapeVertex, growth: f32) -> BlockPixel {
    let corner = of_shape(in, growth);
    return lit_corner(corner, shape_bytes(in).zw, shape_paint(in, corner), shape_glows(in), in.origin_and_opacity.w);
}

@vertex
fn shape(in: ShapeVertex) -> BlockPixel {
    return lit_shape(in, 1.0);
}

@vertex
fn glass_shape(in: ShapeVertex) -> BlockPixel {
    return lit_shape(in, 0.0);
}
