// Draws the sky as a grid across the picture, behind everything. The sky is smooth enough to be coloured only at the
// grid's corners.

// The cells along each side of the grid. `Layer::Sky` is drawn with six vertices for each cell.
const GRID = 32u;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Tinted {
    let cell = index / 6u;
    let step = (vec2(0x16u, 0x34u) >> vec2(index % 6u)) & vec2(1u);
    let corner = vec2<f32>(vec2(cell % GRID, cell / GRID) + step) * (2.0 / f32(GRID)) - 1.0;
    return Tinted(vec4(corner, 0.0, 1.0), sky_colour(normalize(scene.ahead + scene.right * corner.x + scene.up * corner.y)));
}
