
// Draws props. It follows `blocks.wgsl` and `shapes.wgsl`: a prop has the mesh that its blocks would have in a chunk, and
// each instance scales it, turns it and lights it.

struct PropPlace {
    // The lowest corner of the chunk, and the size of one block.
    @location(1) origin_and_scale: vec4<f32>,
    @location(2) turn: vec4<f32>,
    // The levels of sunlight and lamplight at the prop, how many levels of its own shade it loses, and its brightness.
    @location(3) light: vec4<f32>,
}

fn in_cells(packed: vec2<u32>) -> BlockVertex {
    return BlockVertex(packed, vec4(0.0));
}

// The mesh was lit as the prop stood when it was made. Only its deeper shade is kept, such as that of a room, since the
// prop may since have turned over.
fn prop_levels(light: vec4<f32>, own_levels: vec2<f32>) -> vec2<f32> {
    return vec2(min(light.x, own_levels.x + light.z), max(light.y, own_levels.y));
}

fn lit_prop(light: vec4<f32>, corner: Corner, own_levels: vec2<f32>, tint: vec3<f32>, is_glowing: bool) -> BlockPixel {
    return lit_corner(corner, prop_levels(light, own_levels), tint * light.w, is_glowing, 1.0);
}

fn placed(prop: PropPlace, in_model: Corner, own_levels: vec2<f32>, tint: vec3<f32>, is_glowing: bool) -> BlockPixel {
    var corner = in_model;
    corner.at = prop.origin_and_scale.xyz + turned(prop.turn, corner.at) * prop.origin_and_scale.w;
    corner.normal = turned(prop.turn, corner.normal);
    corner.outwards = turned(prop.turn, corner.outwards);
    return lit_prop(prop.light, corner, own_levels, tint, is_glowing);
}

fn placed_cube(prop: PropPlace, in: BlockVertex, corner: Corner) -> BlockPixel {
    return placed(prop, corner, levels_of(in), tint_of(in), glows(in));
}

fn placed_shape(prop: PropPlace, packed: vec4<u32>, growth: f32) -> BlockPixel {
    let in = ShapeVertex(packed, vec4(0.0));
    let corner = of_shape(in, growth);
    return placed(prop, corner, shape_bytes(in).zw, shape_paint(in, corner), shape_glows(in));
}

@vertex
fn prop_face(@location(0) packed: vec2<u32>, prop: PropPlace) -> BlockPixel {
    return placed_cube(prop, in_cells(packed), of_face(in_cells(packed)));
}

@vertex
fn prop_sprig(@location(0) packed: vec2<u32>, prop: PropPlace) -> BlockPixel {
    return placed_cube(prop, in_cells(packed), of_sprig(in_cells(packed), 0.0));
}

@vertex
fn prop_glass(@location(0) packed: vec2<u32>, prop: PropPlace) -> BlockPixel {
    return placed_cube(prop, in_cells(packed), of_glass(in_cells(packed)));
}

@vertex
fn prop_shape(@location(0) packed: vec4<u32>, prop: PropPlace) -> BlockPixel {
    return placed_shape(prop, packed, 1.0);
}

@vertex
fn prop_glass_shape(@location(0) packed: vec4<u32>, prop: PropPlace) -> BlockPixel {
    return placed_shape(prop, packed, 0.0);
}
