// Fruits, jellies and plushes. Each is painted by direction from its centre, so a pattern has no seam and
// follows a soft body's skin as it bends. Its face is a second picture, laid over the first.

struct ToyVertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) direction: vec3<f32>,
    // Where this colour's alpha is 1, as on stems and leaves, it replaces the texture.
    @location(3) colour: vec4<f32>,
    @location(4) centre_and_scale: vec4<f32>,
    @location(5) turn: vec4<f32>,
    // The last number is laid out as `ToyPictures` in `solids.rs` says.
    @location(6) tint_and_pictures: vec4<f32>,
    @location(7) gloss_and_opacity: vec2<f32>,
    @location(8) levels: vec2<f32>,
}

struct ToyPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) at: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) direction: vec3<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) @interpolate(flat) tint_and_pictures: vec4<f32>,
    @location(5) @interpolate(flat) gloss_and_opacity: vec2<f32>,
    @location(6) light: vec3<f32>,
    @location(7) fog: vec4<f32>,
    // The light on a level surface where the toy is.
    @location(8) @interpolate(flat) glare: vec3<f32>,
    // What the sun adds to `light` where there is no shadow.
    @location(9) sun: vec3<f32>,
}

@vertex
fn vertex(in: ToyVertex) -> ToyPixel {
    return lit(in);
}

fn lit(in: ToyVertex) -> ToyPixel {
    let at = in.centre_and_scale.xyz + turned(in.turn, in.position) * in.centre_and_scale.w;
    let normal = turned(in.turn, in.normal);
    // Light wraps a little round a toy, which keeps its face bright.
    let glare = light_on(vec3(0.0, 1.0, 0.0), in.levels) + glimmer(at);
    let direct = shade_and_sun(at, normal, in.levels);
    let light = 0.75 * direct.shade + 0.26 * glare + glimmer(at);
    return ToyPixel(
        scene.to_clip * vec4(at, 1.0),
        at,
        normal,
        in.direction,
        in.colour,
        in.tint_and_pictures,
        in.gloss_and_opacity,
        light,
        vec4(fog_colour(at), fog(at)),
        glare,
        0.75 * direct.sun,
    );
}

const OUTLINE_PIXELS = 2.5;

@vertex
fn outline(in: ToyVertex) -> Tinted {
    return swollen(in);
}

fn swollen(in: ToyVertex) -> Tinted {
    let at = in.centre_and_scale.xyz + turned(in.turn, in.position) * in.centre_and_scale.w;
    let rim = at + turned(in.turn, in.normal) * (OUTLINE_PIXELS * scene.pixel * length(at));
    // The outline is white by day, and is dimmed so that it does not glare in the dark.
    let brightness = saturate(0.2 + 1.5 * light_on(vec3(0.0, 1.0, 0.0), in.levels).g);
    return Tinted(scene.to_clip * vec4(rim, 1.0), encoded(vec3(brightness)));
}

// These must equal `REACH` and `LIFT` in `art/toys/faces.rs`.
const FACE_REACH = 0.7;
const FACE_LIFT = 0.25;

// Gives the face's colour in a direction, premultiplied by how much of the skin it covers.
fn face_colour(direction: vec3<f32>, pictures: u32) -> vec4<f32> {
    let size = f32(pictures >> 16u) / 128.0;
    let lift = select(vec2(1.0, 0.0), vec2(cos(FACE_LIFT), sin(FACE_LIFT)), (pictures & 0x8000u) != 0u);
    let way = normalize(direction);
    let at = vec2(way.x, dot(way.yz, vec2(lift.x, -lift.y))) / (FACE_REACH * max(size, 0.5));
    // The level of detail is worked out here, because the pixels beside this one may not take the branch below.
    let across = dpdx(at);
    let down = dpdy(at);
    if size == 0.0 || dot(way.yz, lift.yx) < 0.0 || dot(at, at) > 1.0 {
        return vec4(0.0);
    }
    let half_side = 0.5 * f32(textureDimensions(toy_textures).x);
    let level = 0.5 * log2(max(dot(across, across), dot(down, down)) * half_side * half_side) - 0.5;
    // Each expression is on one side of a cube map, in the order +X, −X, +Y, −Y, +Z, −Z.
    let side = (pictures >> 12u) & 7u;
    let on_side = vec3(at, 1.0) * select(1.0, -1.0, (side & 1u) != 0u);
    let in_cube = select(select(on_side, on_side.yzx, side < 4u), on_side.zxy, side < 2u);
    return textureSampleLevel(toy_textures, toy_sampler, in_cube, (pictures >> 6u) & 63u, level);
}

@fragment
fn fragment(in: ToyPixel) -> @location(0) vec4<f32> {
    return painted(in);
}

// Half of the sun comes through a jelly. Every other texel of the map is left open, and its filter evens that out.
@fragment
fn half_shade(in: ToyPixel) {
    if ((u32(in.clip.x) + u32(in.clip.y)) & 1u) == 0u {
        discard;
    }
}

fn painted(in: ToyPixel) -> vec4<f32> {
    let pictures = u32(in.tint_and_pictures.w);
    // A texel's alpha is how much of the toy's own tint it takes.
    let texel = textureSample(toy_textures, toy_sampler, in.direction, pictures & 63u);
    let skin = linear(texel.rgb) * mix(vec3(1.0), in.tint_and_pictures.rgb, texel.a);
    let face = face_colour(in.direction, pictures);
    let paint = mix(skin * (1.0 - face.a) + linear(face.rgb), in.colour.rgb, in.colour.a);

    let normal = normalize(in.normal);
    let view = -normalize(in.at);
    let grazing = 1.0 - saturate(dot(normal, view));
    let rim = grazing * grazing * grazing;
    let gloss = in.gloss_and_opacity.x;
    let spot = saturate(dot(normal, normalize(scene.sun + view)) * 22.0 - 21.0);
    let sun = sunshine(in.at, normal);
    // The highlight is kept off the face, where it would wash out an eye.
    let shine = gloss * spot * spot * spot * spot * (1.0 - face.a) * (0.25 + 0.75 * sun);
    // A glossy toy reflects the sky at a grazing angle, whereas a plush's nap just catches more light there.
    let sheen = paint * (rim * 0.35 * (1.0 - gloss)) + vec3(0.28, 0.35, 0.43) * (rim * gloss) + shine;
    let colour = paint * (in.light + in.sun * sun) + sheen * in.glare;

    let opacity = in.gloss_and_opacity.y;
    let solid = max(max(1.0 - texel.a * (1.0 - face.a), shine), grazing);
    return vec4(encoded(mix(colour, in.fog.rgb, in.fog.a)), min(mix(opacity, 1.0, solid), 2.0 * opacity));
}
