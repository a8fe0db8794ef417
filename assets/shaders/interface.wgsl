// Draws egui's meshes. Their colours and textures are sRGB, with premultiplied alpha. It also stretches a smaller
// picture of the world over the window.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct InterfacePixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn vertex(@location(0) clip: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> InterfacePixel {
    return InterfacePixel(vec4(clip, 1.0, 1.0), uv, colour);
}

@fragment
fn fragment(in: InterfacePixel) -> @location(0) vec4<f32> {
    return in.colour * textureSample(picture, picture_sampler, in.uv);
}

@fragment
fn fill(in: InterfacePixel) -> @location(0) vec4<f32> {
    return in.colour;
}

struct StretchedPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(linear) uv: vec2<f32>,
}

// One triangle covers the whole window.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> StretchedPixel {
    let uv = 2.0 * vec2<f32>(vec2(index & 1u, index >> 1u));
    return StretchedPixel(vec4(vec2(2.0, -2.0) * (uv - 0.5), 0.0, 1.0), uv);
}

// Low quality leaves the pixels square, since smoothing them would cost a software driver most of what it has saved.
@fragment
fn stretched(in: StretchedPixel) -> @location(0) vec4<f32> {
    if !IS_HIGH {
        return vec4(textureLoad(picture, vec2<i32>(in.uv * vec2<f32>(textureDimensions(picture))), 0).rgb, 1.0);
    }
    return vec4(textureSampleLevel(picture, picture_sampler, in.uv, 0.0).rgb, 1.0);
}
