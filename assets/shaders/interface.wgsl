// Draws egui's meshes. Their colours and textures are sRGB, with premultiplied alpha.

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
    let colour = in.colour * textureSample(picture, picture_sampler, in.uv);
    return vec4(linear(colour.rgb), colour.a);
}
