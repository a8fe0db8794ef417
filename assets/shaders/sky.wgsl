// Draws the sky as a dome behind everything. The sky is smooth enough to be coloured only at the dome's vertices.

// The heights at which the bands meet. They are closest where the colour changes fastest.
const HEIGHTS = array<f32, SKY_BANDS + 1>(-0.2, -0.05, 0.0, 0.06, 0.14, 0.24, 0.36, 0.5, 0.68, 0.88, 1.0);

// It is drawn with six vertices for each sector of each band.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Tinted {
    let cell = index / 6u;
    let step = (vec2(0x16u, 0x34u) >> vec2(index % 6u)) & vec2(1u);
    let angle = f32((cell + step.x) % SKY_SECTORS) * (TAU / f32(SKY_SECTORS));
    let height = HEIGHTS[cell / SKY_SECTORS + step.y];
    let way = vec3(vec2(cos(angle), sin(angle)) * sqrt(1.0 - height * height), height).xzy;
    return Tinted(scene.to_clip * vec4(way, 0.0), encoded(sky_colour(way)));
}
