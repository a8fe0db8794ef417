// The pieces of joints. Each is stretched along its X and bent into a parabola, and is then lit as a toy is.

// The X of a vertex's direction is how far along its piece it is, from 0 to 1.
struct Bend {
    @location(9) sag_and_stretch: vec4<f32>,
    // The piece lies flat at this height.
    @location(10) floor: f32,
    // How many times its strands go round it.
    @location(11) twists: f32,
    // At 1 it shines with a light of its own.
    @location(12) glow: f32,
}

// Gives a vertex as that of a toy which is centred on the piece's spine, and turned along it.
fn bent(in: ToyVertex, bend: Bend) -> ToyVertex {
    let along = in.direction.x;
    let axis = turned(in.turn, vec3(1.0, 0.0, 0.0));
    let chord = axis * bend.sag_and_stretch.w;
    let sag = bend.sag_and_stretch.xyz;
    var spine = in.centre_and_scale.xyz + chord * along + sag * (4.0 * along * (1.0 - along));
    var tangent = chord + sag * (4.0 - 8.0 * along);
    if spine.y < bend.floor {
        spine.y = bend.floor;
        tangent.y = 0.0;
    }
    let way = normalize(tangent + axis * 1e-4);

    var out = in;
    out.position = turned(in.turn, in.position);
    out.normal = turned(in.turn, in.normal);
    out.centre_and_scale = vec4(spine, in.centre_and_scale.w);
    out.turn = normalize(vec4(cross(axis, way), 1.0001 + dot(axis, way)));
    // The fragment shader finds the strands from their phase here, and from the way round the piece.
    out.direction = select(vec3(0.0, 1.0, 0.0), vec3(TAU * bend.twists * along, in.normal.yz), bend.twists > 0.0);
    return out;
}

@vertex
fn piece(in: ToyVertex, bend: Bend) -> ToyPixel {
    var out = lit(bent(in, bend));
    out.light = mix(out.light, vec3(1.2), bend.glow);
    out.sun *= 1.0 - bend.glow;
    return out;
}

@vertex
fn piece_outline(in: ToyVertex, bend: Bend) -> Tinted {
    return swollen(bent(in, bend));
}

@fragment
fn stranded(in: ToyPixel) -> @location(0) vec4<f32> {
    let phase = in.direction.x;
    let ridge = abs(dot(vec2(cos(phase), sin(phase)), normalize(in.direction.yz)));
    // Strands that are too fine to see fade to their mean.
    let groove = mix(0.4 + 0.6 * sqrt(ridge), 0.85, saturate(fwidth(phase) - 0.3));
    var pixel = in;
    pixel.light *= groove;
    pixel.sun *= groove;
    return painted(pixel);
}
