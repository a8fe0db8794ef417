// The faces of clouds. They are opaque, and fade by taking on the colour of the sky behind them.

@vertex
fn vertex(@location(0) at: vec3<f32>, @location(1) normal_and_cover: vec4<f32>) -> Tinted {
    let way = normalize(at);
    let normal = normal_and_cover.xyz;
    // Light goes through a cloud, so even its underside gets some sun, and more of it when the sun is low.
    let sunlit = 0.55 + 0.4 * dot(normal, scene.sun);
    let white = scene.skylight * 0.95 + scene.sunlight * sunlit + scene.glow * (0.2 + 0.2 * dot(way, scene.glow_way)) + scene.horizon * 0.22;
    return Tinted(scene.to_clip * vec4(at, 1.0), encoded(mix(sky_colour(way), white, normal_and_cover.w)));
}
