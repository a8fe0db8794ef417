// Draws the meshes of chunks. `src/meshing/vertex.rs` describes how a vertex is packed.
//
// Light and fog are worked out for each vertex, which is close enough as no face is longer than 8 m. That leaves a
// pixel one texel to fetch, and a software driver little to do.

struct BlockVertex {
    @location(0) packed: vec2<u32>,
    @location(1) origin_and_opacity: vec4<f32>,
}

// A pixel's colour is its texel times `gain`, plus `fog`. At high quality that is in linear light, and at low quality in sRGB.
// With multisampling, a face may cover part of a pixel but not its centre. The values are sampled at the centroid,
// since they extrapolate wildly beyond a face that is seen
// edge-on.
struct BlockPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) gain: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) fog: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) @interpolate(flat) layer_and_opacity: vec2<f32>,
    // What the sun adds to `gain` where there is no shadow.
    @location(4) @interpolate(perspective, centroid) sun_gain: vec3<f32>,
    @location(5) @interpolate(perspective, centroid) at: vec3<f32>,
    @location(6) @interpolate(perspective, centroid) normal: vec3<f32>,
}

struct Corner {
    at: vec3<f32>,
    normal: vec3<f32>,
    uv: vec2<f32>,
    // The direction from the middle of the face towards this corner.
    outwards: vec3<f32>,
    layer: u32,
    shade: f32,
}

fn cell_of(in: BlockVertex) -> vec3<f32> {
    return vec3<f32>((vec3(in.packed.x) >> vec3(0u, 6u, 12u)) & vec3(63u));
}

// Says whether a vertex is at the far end of its face along the rows, and across them, as 0 or 1.
fn ends_of(in: BlockVertex) -> vec2<f32> {
    return vec2<f32>((vec2(in.packed.x) >> vec2(21u, 22u)) & vec2(1u));
}

fn has_layout(in: BlockVertex) -> bool {
    return in.packed.x >= 0x80000000u;
}

fn open_cells(in: BlockVertex) -> f32 {
    return f32((in.packed.y >> 12u) & 7u);
}

// The texture has 16 layers for clear glass in its frames and 16 for stained glass, and then three for each kind of
// block: sides, top and bottom. Three follow for each marked kind on each channel. It ends with the weeds.
const GLASS_LAYERS = 32u;

fn first_layer(in: BlockVertex) -> u32 {
    let number = (in.packed.x >> 24u) & 127u;
    return min(16u * number, GLASS_LAYERS - 6u + 3u * number);
}

fn of_face(in: BlockVertex) -> Corner {
    let cell = cell_of(in);
    let side = (in.packed.x >> 18u) & 7u;
    let facing = 1.0 - 2.0 * f32(side & 1u);
    let outwards = ends_of(in) * 2.0 - 1.0;
    let at = in.origin_and_opacity.xyz + cell - vec3(0.0, WATER_DIP * f32((in.packed.x >> 23u) & 1u), 0.0);
    let shade = 0.16 + 0.21 * open_cells(in);
    var corner = Corner(at, vec3(0.0, 0.0, facing), vec2(facing * cell.x, -cell.y), vec3(outwards, 0.0), first_layer(in), shade);
    if side < 2u {
        corner.normal = vec3(facing, 0.0, 0.0);
        corner.uv.x = -facing * cell.z;
        corner.outwards = vec3(0.0, outwards.yx);
    } else if side < 4u {
        corner.normal = vec3(0.0, facing, 0.0);
        corner.uv = cell.xz;
        corner.outwards = vec3(outwards.x, 0.0, outwards.y);
        corner.layer += side - 1u;
    }
    if has_layout(in) {
        let dressing = in.packed.y >> 16u;
        let quarters = (dressing >> 2u) + ((dressing >> 4u) & 1u) * u32(scene.time * 14.0);
        let right = vec2(1.0, 0.0) - vec2(1.0, -1.0) * f32(quarters & 1u);
        let turn = right * (1.0 - f32(quarters & 2u));
        let ahead = vec2(turn.y, -turn.x);
        corner.layer = first_layer(in) + (dressing & 3u);
        corner.uv = vec2(dot(corner.uv, turn), fract(f32(dressing >> 5u) * 0.25 * scene.time) - dot(corner.uv, ahead));
    }
    corner.layer = select(corner.layer, first_layer(in) + (in.packed.y >> 28u), first_layer(in) < GLASS_LAYERS);
    return corner;
}

// Gives a corner of one of a plant's two crossed quads. Each plant stands a little differently, and sways. It
// shrinks away as its distance nears the limit of sight.
fn of_sprig(in: BlockVertex, distance: f32) -> Corner {
    let cell = cell_of(in);
    let ends = ends_of(in);
    let foot = in.origin_and_opacity.xyz + cell;
    let luck = fract(fract(vec3(0.618, 0.754, 0.569) * dot(cell, vec3(7.0, 3.0, 17.0))) * (cell.x + 2.0 * cell.z + 11.0));
    let size = (0.8 + 0.3 * luck.y) * saturate((scene.plant_sight - distance) / 8.0);
    let way = normalize(vec2(1.0, 0.4 + 1.5 * luck.x));
    let across = select(way, vec2(-way.y, way.x), (in.packed.x & 0x40000u) != 0u) * (ends.x - 0.5);
    let gust = sin(TAU * (scene.time * 0.3125 + (3.0 * cell.x + 2.0 * cell.z) / 32.0));
    let level = 0.32 + 0.36 * luck.xz + (across + vec2(0.06, 0.04) * gust * ends.y) * size;
    // The coordinates are inset, so that the texture's far edge does not wrap round.
    let uv = vec2(0.03 + 0.94 * ends.x, 0.98 - 0.93 * ends.y);
    return Corner(foot + vec3(level.x, ends.y * size, level.y), vec3(0.0, 1.0, 0.0), uv, vec3(0.0), first_layer(in), 0.7 + 0.35 * ends.y);
}

// The code of a tint counts down from white, so a block that has none is left as it is.
fn tint_of(in: BlockVertex) -> vec3<f32> {
    return linear(1.0 - vec3<f32>((vec3(select(in.packed.y, 0u, has_layout(in))) >> vec3(24u, 20u, 16u)) & vec3(15u)) / 15.0);
}

fn levels_of(in: BlockVertex) -> vec2<f32> {
    return vec2<f32>((vec2(in.packed.y) >> vec2(0u, 6u)) & vec2(63u)) / max(open_cells(in), 1.0);
}

fn glows(in: BlockVertex) -> bool {
    return (in.packed.y & 0x8000u) != 0u;
}

fn lit(in: BlockVertex, corner: Corner) -> BlockPixel {
    return lit_corner(corner, levels_of(in), tint_of(in), glows(in), in.origin_and_opacity.w);
}

// Merged faces meet in T-junctions. Growing each by a sliver of a pixel seals the cracks there.
fn sealed(corner: Corner) -> vec4<f32> {
    return scene.to_clip * vec4(corner.at + corner.outwards * (0.04 * scene.pixel * length(corner.at)), 1.0);
}

// The light on a block that glows.
const GLOWING = 1.1;
const DARK_TEXEL = 0.3;
const PALE_TEXEL = 0.62;

fn lit_corner(corner: Corner, levels: vec2<f32>, tint: vec3<f32>, is_glowing: bool, opacity: f32) -> BlockPixel {
    let faint = glimmer(corner.at) * (0.75 + 0.25 * corner.normal.y + 0.1 * abs(corner.normal.z));
    let lighting = shade_and_sun(corner.at, corner.normal, levels);
    let light = select((lighting.shade + faint) * corner.shade, vec3(GLOWING), is_glowing);
    let fogged = fog(corner.at);
    var gain = tint * light * (1.0 - fogged);
    var mist = fog_colour(corner.at) * fogged;
    if !IS_HIGH {
        // A texel's colour in the picture is taken to lie on the line through those of a dark texel and of a pale one.
        let dark = encoded(linear(vec3(DARK_TEXEL)) * gain + mist);
        gain = (encoded(linear(vec3(PALE_TEXEL)) * gain + mist) - dark) / (PALE_TEXEL - DARK_TEXEL);
        mist = dark - gain * DARK_TEXEL;
    }
    return BlockPixel(
        sealed(corner),
        gain,
        mist,
        corner.uv,
        vec2(f32(corner.layer), opacity),
        tint * lighting.sun * select(corner.shade * (1.0 - fogged), 0.0, is_glowing),
        corner.at,
        corner.normal,
    );
}

// Gives the colour of a texel in the picture, in sRGB.
fn shaded(in: BlockPixel, texel: vec4<f32>) -> vec4<f32> {
    if !IS_HIGH {
        return vec4(texel.rgb * in.gain + in.fog, texel.a);
    }
    let gain = in.gain + in.sun_gain * sunshine(in.at, in.normal);
    return vec4(encoded(linear(texel.rgb) * gain + in.fog), texel.a);
}

fn texel_of(in: BlockPixel) -> vec4<f32> {
    return textureSample(block_textures, block_sampler, in.uv, u32(in.layer_and_opacity.x));
}

fn painted(in: BlockPixel) -> vec4<f32> {
    return shaded(in, texel_of(in));
}

@vertex
fn face(in: BlockVertex) -> BlockPixel {
    return lit(in, of_face(in));
}

@vertex
fn sprig(in: BlockVertex) -> BlockPixel {
    return lit(in, of_sprig(in, length(in.origin_and_opacity.xyz + cell_of(in) + 0.5)));
}

// The first kind of weed is twice as tall as a plant.
@vertex
fn weed(in: BlockVertex) -> BlockPixel {
    let foot = in.origin_and_opacity.xyz + cell_of(in);
    let number = (in.packed.x >> 24u) & 127u;
    var corner = of_sprig(in, length(foot + 0.5));
    corner.at.y += (corner.at.y - foot.y) * f32(number == 0u);
    corner.layer = textureNumLayers(block_textures) - WEEDS + number;
    return lit(in, corner);
}

// A texel that is less opaque than this is a hole.
const HOLE = 0.35;

// The sun comes through the holes in leaves.
@fragment
fn dappled_shade(in: BlockPixel) {
    if texel_of(in).a < HOLE {
        discard;
    }
}

@fragment
fn opaque(in: BlockPixel) -> @location(0) vec4<f32> {
    return vec4(painted(in).rgb, 1.0);
}

@fragment
fn cutout(in: BlockPixel) -> @location(0) vec4<f32> {
    let colour = painted(in);
    if colour.a < HOLE {
        discard;
    }
    return vec4(colour.rgb, 1.0);
}

@fragment
fn clear(in: BlockPixel) -> @location(0) vec4<f32> {
    return painted(in) * vec4(1.0, 1.0, 1.0, in.layer_and_opacity.y);
}

@fragment
fn clear_cutout(in: BlockPixel) -> @location(0) vec4<f32> {
    let colour = painted(in);
    if colour.a < HOLE {
        discard;
    }
    return vec4(colour.rgb, in.layer_and_opacity.y);
}

// Glass faces are merged only in directions in which the texture does not change, so one copy is stretched over the
// face. If it repeated, the frame on one edge would show as a dotted line on the opposite one.
fn of_glass(in: BlockVertex) -> Corner {
    var corner = of_face(in);
    let right = vec3(corner.normal.z, 0.0, -corner.normal.x);
    let upright = vec2(dot(corner.outwards, right), -corner.outwards.y);
    corner.uv = 0.5 + 0.5 * select(upright, corner.outwards.xz, corner.normal.y != 0.0);
    // Glass is not grown, since the overlaps would show as dotted lines.
    corner.outwards = vec3(0.0);
    return corner;
}

@vertex
fn glass_face(in: BlockVertex) -> BlockPixel {
    return lit(in, of_glass(in));
}

// How much glass reflects at a point. It is more at a grazing angle, and in slanting streaks that slide as the eye moves.
fn sheen_of_glass(at: vec3<f32>, normal: vec3<f32>) -> f32 {
    let grazing = 1.0 - abs(dot(normalize(at), normal));
    let across = dot(at + 0.75 * scene.eye, vec3(0.375, 0.375, 0.375));
    let band = fract(across) - 0.5;
    let streaks = saturate(vec2(0.075, 0.022) - abs(band - vec2(0.0, 0.15))) / max(fwidth(across), 1e-4);
    let streak = saturate(streaks.x + streaks.y) * saturate(1.5 - 12.0 * fwidth(across));
    return 0.03 + 0.11 * streak + 0.6 * grazing * grazing * grazing;
}

fn glazed(in: BlockPixel) -> vec4<f32> {
    let pane = shaded(in, textureSample(block_textures, glass_sampler, in.uv, u32(in.layer_and_opacity.x)));
    // It reflects a pale sky, which is as bright as the glass itself.
    let sky = vec3(0.86, 1.0, 1.1) * max(pane.r, max(pane.g, pane.b));
    let sheen = sheen_of_glass(in.at, in.normal);
    let opacity = mix(pane.a, 1.0, sheen);
    return vec4(mix(pane.rgb * pane.a, sky, sheen) / opacity, opacity);
}

@fragment
fn glass(in: BlockPixel) -> @location(0) vec4<f32> {
    return glazed(in);
}

// A distant face takes only the average colours of its texture's upper and lower halves.
@vertex
fn distant_face(in: BlockVertex) -> Tinted {
    var corner = of_face(in);
    // The foot of a side is darkened, in place of shaded corners.
    corner.shade -= 0.34 * f32(corner.outwards.y < 0.0);
    let texel = textureLoad(block_textures, vec2(0, i32(corner.outwards.y < 0.0)), corner.layer, 3);
    let light = select(light_on(corner.normal, levels_of(in)) * corner.shade, vec3(GLOWING), glows(in));
    return Tinted(sealed(corner), encoded(mix(linear(texel.rgb) * tint_of(in) * light, fog_colour(corner.at), fog(corner.at))));
}
