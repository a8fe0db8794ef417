// Flat marks on the world and in the sky, such as shadows, outlines, guides and stars.

struct MarkPixel {
    @builtin(position) clip: vec4<f32>,
    // The mark fades out as this nears the unit circle.
    @location(0) spot: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn vertex(@location(0) at: vec3<f32>, @location(1) spot: vec2<f32>, @location(2) colour: vec4<f32>) -> MarkPixel {
    // A mark is drawn a little nearer along the line of sight, so that it never z-fights with the face that it lies
    // on.
    return MarkPixel(scene.to_clip * vec4(at * 0.996, 1.0), spot, vec4(encoded(colour.rgb), colour.a));
}

@fragment
fn fragment(in: MarkPixel) -> @location(0) vec4<f32> {
    return vec4(in.colour.rgb, in.colour.a * (1.0 - smoothstep(0.2, 1.0, dot(in.spot, in.spot))));
}
