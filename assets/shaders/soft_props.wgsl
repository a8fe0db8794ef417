
// Draws soft props. It follows `props.wgsl`: each vertex is bent by the eight points of its cell in the prop's lattice,
// and is then lit as a rigid prop's is, with gloss on top. `src/client/draw/soft_props` makes the vertices and the points.

// Each column of a point is the step that one block makes along an axis of the model, followed by that coordinate of
// the point's position.
@group(1) @binding(0) var<storage, read> lattice_points: array<mat3x4<f32>>;

struct SoftVertex {
    @location(0) packed: vec4<u32>,
    // The indices of the points at the corners of its cell, two in each word.
    @location(1) corners: vec4<u32>,
    // The lowest corner of its chunk as measured from that of its cell, and the size of that cell, in blocks.
    @location(2) origin: vec4<i32>,
    @location(3) size: vec4<u32>,
    @location(4) centre_and_presence: vec4<f32>,
    // This is as in `PropPlace`.
    @location(5) light: vec4<f32>,
    @location(6) radius_gloss_and_divisions: vec3<f32>,
    @location(7) first_point: u32,
}

// It starts as a `BlockPixel` does.
struct SoftPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) gain: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) fog: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) @interpolate(flat) layer_and_opacity: vec2<f32>,
    @location(4) @interpolate(perspective, centroid) sun_gain: vec3<f32>,
    @location(5) @interpolate(perspective, centroid) at: vec3<f32>,
    @location(6) @interpolate(perspective, centroid) normal: vec3<f32>,
    // The direction in which the line of sight is reflected, and how nearly it grazes the surface.
    @location(7) @interpolate(perspective, centroid) mirrored_and_grazing: vec4<f32>,
    // The light that there is to reflect, times the gloss, and how much of the sun's own beam falls here.
    @location(8) @interpolate(perspective, centroid) glare_and_beam: vec4<f32>,
}

// A flat face reflects as if it were domed, by this slope at the prop's outer radius. It would otherwise be all
// highlight or none.
const DOMING = 0.6;
const XRAY_OPACITY = 0.2;

// The share that one corner of a cell has in a bent point. Its columns are as in `lattice_points`.
fn pull(index: u32, is_high: vec3<bool>, share: vec3<f32>, bow: vec3<f32>) -> mat3x4<f32> {
    let point = lattice_points[index];
    let near = select(1.0 - share, share, is_high);
    let bowed = point * (select(bow, -bow, is_high) * near.yzx * near.zxy);
    let weighed = point * (near.x * near.y * near.z);
    return weighed + mat3x4(vec4(0.0, 0.0, 0.0, bowed.x), vec4(0.0, 0.0, 0.0, bowed.y), vec4(0.0, 0.0, 0.0, bowed.z));
}

// Moves a corner of the model to where the lattice has carried it.
fn bent(in: SoftVertex, in_chunk: Corner) -> Corner {
    let size = vec3<f32>(in.size.xyz);
    let share = (in_chunk.at + vec3<f32>(in.origin.xyz)) / size;
    // An edge bows along a parabola, which is made straight between the divisions at which the mesh is cut.
    let divisions = in.radius_gloss_and_divisions.z;
    let inside = saturate(share);
    let within = fract(inside * divisions);
    let bow = (inside * (1.0 - inside) - within * (1.0 - within) / (divisions * divisions)) * size * 0.5;

    let low = in.first_point + (in.corners & vec4(0xffffu));
    let high = in.first_point + (in.corners >> vec4(16u));
    let point = pull(low.x, vec3(false, false, false), share, bow) + pull(high.x, vec3(true, false, false), share, bow)
        + pull(low.y, vec3(false, true, false), share, bow) + pull(high.y, vec3(true, true, false), share, bow)
        + pull(low.z, vec3(false, false, true), share, bow) + pull(high.z, vec3(true, false, true), share, bow)
        + pull(low.w, vec3(false, true, true), share, bow) + pull(high.w, vec3(true, true, true), share, bow);

    let x = point[0].xyz;
    let y = point[1].xyz;
    let z = point[2].xyz;
    var corner = in_chunk;
    corner.at = in.centre_and_presence.xyz + vec3(point[0].w, point[1].w, point[2].w) * in.centre_and_presence.w;
    corner.normal = unit(mat3x3(cross(y, z), cross(z, x), cross(x, y)) * corner.normal);
    corner.outwards = mat3x3(unit(x), unit(y), unit(z)) * corner.outwards;
    return corner;
}

// A cell that is crushed flat has no direction along some axis, and `normalize` would give no number at all.
fn unit(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}

fn glossy(in: SoftVertex, corner: Corner, own_levels: vec2<f32>, pixel: BlockPixel) -> SoftPixel {
    let from_centre = (corner.at - in.centre_and_presence.xyz) / in.radius_gloss_and_divisions.x;
    let normal = unit(corner.normal + DOMING * (from_centre - corner.normal * dot(from_centre, corner.normal)));
    let sight = unit(corner.at);
    let levels = prop_levels(in.light, own_levels);
    let glare = light_on(vec3(0.0, 1.0, 0.0), levels) + glimmer(corner.at);
    let gloss = in.radius_gloss_and_divisions.y * corner.shade * (1.0 - fog(corner.at));
    let beam = open_to_the_sun(levels) * saturate(4.0 * dot(corner.normal, scene.sun) + 0.5);
    return SoftPixel(
        pixel.clip,
        pixel.gain,
        pixel.fog,
        pixel.uv,
        pixel.layer_and_opacity,
        pixel.sun_gain,
        pixel.at,
        pixel.normal,
        vec4(reflect(sight, normal), 1.0 - abs(dot(sight, normal))),
        vec4(glare * gloss, beam),
    );
}

fn bent_facet(in: SoftVertex, is_glass: bool) -> SoftPixel {
    let facet = ShapeVertex(in.packed, vec4(0.0));
    let corner = bent(in, of_shape(facet, f32(!is_glass)));
    let levels = shape_bytes(facet).zw;
    let pixel = lit_prop(in.light, corner, levels, shape_paint(facet, corner), shape_glows(facet));
    return glossy(in, corner, levels, pixel);
}

@vertex
fn soft_facet(in: SoftVertex) -> SoftPixel {
    return bent_facet(in, false);
}

@vertex
fn soft_pane(in: SoftVertex) -> SoftPixel {
    return bent_facet(in, true);
}

@vertex
fn soft_sprig(in: SoftVertex) -> BlockPixel {
    let sprig = in_cells(in.packed.xy);
    return lit_prop(in.light, bent(in, of_sprig(sprig, 0.0)), levels_of(sprig), tint_of(sprig), glows(sprig));
}

// The light that a wet surface reflects: the sky at a grazing angle, the sun, and a lamp over the
// player's shoulder, which shows from every side.
fn reflection(in: SoftPixel) -> vec3<f32> {
    let mirrored = unit(in.mirrored_and_grazing.xyz);
    let grazing = in.mirrored_and_grazing.w;
    let sun = smoothstep(0.975, 0.998, dot(mirrored, scene.sun)) * in.glare_and_beam.w * sunshine(in.at, in.normal);
    let over_shoulder = unit(0.55 * unit(scene.up) - 0.45 * unit(scene.right) - 0.7 * scene.ahead);
    let aim = dot(mirrored, over_shoulder);
    let halo = saturate(aim * 5.0 - 4.0);
    let lamp = 0.1 * halo * halo * halo + 0.3 * smoothstep(0.986, 0.999, aim);
    let sky = vec3(0.2, 0.26, 0.33) * (grazing * grazing * grazing * saturate(0.7 + mirrored.y));
    return (sky + 0.4 * sun + lamp) * in.glare_and_beam.rgb;
}

fn dry(in: SoftPixel) -> BlockPixel {
    return BlockPixel(in.clip, in.gain, in.fog, in.uv, in.layer_and_opacity, in.sun_gain, in.at, in.normal);
}

fn wet(in: SoftPixel, colour: vec4<f32>) -> vec4<f32> {
    return vec4(encoded(linear(colour.rgb) + reflection(in)), colour.a);
}

fn wet_paint(in: SoftPixel) -> vec4<f32> {
    return wet(in, painted(dry(in)));
}

@fragment
fn soft_dappled_shade(in: SoftPixel) {
    if texel_of(dry(in)).a < HOLE {
        discard;
    }
}

@fragment
fn soft_opaque(in: SoftPixel) -> @location(0) vec4<f32> {
    return vec4(wet_paint(in).rgb, 1.0);
}

@fragment
fn soft_cutout(in: SoftPixel) -> @location(0) vec4<f32> {
    let colour = wet_paint(in);
    if colour.a < HOLE {
        discard;
    }
    return vec4(colour.rgb, 1.0);
}

// A highlight hides what is behind the glass.
@fragment
fn soft_glass(in: SoftPixel) -> @location(0) vec4<f32> {
    let pane = wet(in, glazed(dry(in)));
    return vec4(pane.rgb, mix(pane.a, 1.0, saturate(reflection(in).g)));
}

@fragment
fn soft_xray(in: SoftPixel) -> @location(0) vec4<f32> {
    return wet_paint(in) * vec4(1.0, 1.0, 1.0, XRAY_OPACITY);
}
