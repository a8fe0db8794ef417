//! Tests the meshes of shapes against the table of parts, mostly by casting rays at both.

use glam::{DVec3, Vec3Swizzles};

use super::facets::Facet;
use super::shapes::ShapeVertex;
use super::tests::{fill, quads};
use super::textures::{TextureFace, TextureLayer, TextureLayout};
use super::*;
use crate::math::{BlockPos, Random};
use crate::world::{BlockShape, Hull, Landform, Part, World};

const ORIGIN: ChunkPos = ChunkPos(IVec3::ZERO);

fn block(text: &str) -> Block {
    Block::try_from(text.to_owned()).unwrap()
}

fn built(fills: &[([i32; 3], [i32; 3], &str)]) -> World {
    let mut world = World::new(Landform::Void, 0);
    for &(a, b, text) in fills {
        fill(&mut world, BlockBox::new(BlockPos(a.into()), BlockPos(b.into())), block(text));
    }
    world
}

/// A quad of either mesh, in the world's coordinates.
struct DrawnQuad {
    corners: [DVec3; 4],
    /// The greatest level of the sun at its corners, in any unit.
    sun: u32,
}

fn opaque_quads(world: &World, region: BlockBox) -> Vec<DrawnQuad> {
    let mut drawn = Vec::new();
    for (pos, _) in region.by_chunk() {
        let (mesh, origin) = (ChunkMesh::alone(world, pos), pos.origin());
        drawn.extend([MeshPart::Lit, MeshPart::Unlit].iter().flat_map(|&part| quads(&mesh, part)).map(
            |quad| DrawnQuad {
                corners: quad.map(|vertex| (origin.0 + position(vertex)).as_dvec3()),
                sun: quad.iter().map(|vertex| vertex[1] & 63).max().unwrap(),
            },
        ));
        drawn.extend(mesh.shapes.quads.iter().map(|quad| DrawnQuad {
            corners: quad.map(|vertex| Part::point_in(origin, shape_position(vertex))),
            sun: quad.iter().map(|&vertex| sun(vertex)).max().unwrap(),
        }));
    }
    drawn
}

fn sun(vertex: ShapeVertex) -> u32 {
    vertex[2] >> 16 & 255
}

/// The quads that a ray meets first from the front, and how far away they are.
fn first_seen(quads: &[DrawnQuad], origin: DVec3, way: DVec3) -> Option<(f64, Vec<&DrawnQuad>)> {
    let distance = |DrawnQuad { corners, .. }: &DrawnQuad| {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let distance = (corners[0] - origin).dot(normal) / way.dot(normal);
        let point = origin + way * distance;
        let is_within =
            |at: usize| (corners[(at + 1) % 4] - corners[at]).cross(point - corners[at]).dot(normal) >= 0.0;
        (way.dot(normal) < 0.0 && distance > 0.0 && (0..4).all(is_within)).then_some(distance)
    };
    let hits: Vec<(f64, &DrawnQuad)> =
        quads.iter().filter_map(|quad| Some((distance(quad)?, quad))).collect();
    let nearest = hits.iter().map(|hit| hit.0).reduce(f64::min)?;
    Some((nearest, hits.into_iter().filter(|hit| hit.0 < nearest + 1e-9).map(|hit| hit.1).collect()))
}

/// The distance at which a ray enters a part. It is negative if the ray starts inside.
fn entry(cell: BlockPos, part: Part, origin: DVec3, way: DVec3) -> Option<f64> {
    let sides = IVec3::AXES.into_iter().flat_map(|axis| [(axis, part.max), (-axis, part.min)]);
    let (mut enters, mut leaves) = (f64::MIN, f64::MAX);
    for (normal, point) in sides.chain(part.slope.map(|plane| (plane.normal, plane.middle))) {
        let closing = way.dot(normal.as_dvec3());
        let distance = (Part::point_in(cell, point) - origin).dot(normal.as_dvec3()) / closing;
        if closing < 0.0 { enters = enters.max(distance) } else { leaves = leaves.min(distance) }
    }
    (enters < leaves && leaves > 0.0).then_some(enters)
}

fn any_vector(random: &mut Random) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.between(-1.0, 1.0).into()))
}

#[test]
fn from_anywhere_among_shapes_where_eight_chunks_meet_each_surface_is_drawn_exactly_once() {
    let region = BlockBox::new(BlockPos::new(-2, -2, -2), BlockPos::new(1, 1, 1));
    let shapes: Vec<BlockShape> = BlockShape::all().chain([BlockShape::Stairs, BlockShape::Slope]).collect();
    for seed in 0..12 {
        let (mut world, mut random) = (World::new(Landform::Void, 0), Random::new(seed));
        for cell in region.iter() {
            let shaped = Block::BRICK.shaped(shapes[random.below(shapes.len() as u32) as usize]).unwrap();
            let others = [Block::AIR, Block::AIR, Block::LADDER, Block::TORCH, Block::LANTERN, Block::RAMP];
            let kind = others.get(random.below(24) as usize).copied().unwrap_or(shaped);
            let states: Vec<Block> = kind.states().filter(|block| block.channel().is_none()).collect();
            fill(&mut world, cell.into(), states[random.below(states.len() as u32) as usize]);
        }
        let (drawn, mut blocks) = (opaque_quads(&world, region), world.reader());
        let parts: Vec<(BlockPos, Part)> = (region.iter())
            .flat_map(|cell| blocks.parts(cell, Hull::Drawn).into_iter().map(move |part| (cell, part)))
            .collect();
        for _ in 0..400 {
            let (origin, way) = (any_vector(&mut random) * 2.5, any_vector(&mut random));
            let entries =
                parts.iter().filter_map(|&(cell, part)| Some((entry(cell, part, origin, way)?, part)));
            match (entries.min_by(|a, b| a.0.total_cmp(&b.0)), first_seen(&drawn, origin, way)) {
                (Some((..0.0, _)), _) | (None, None) => {}
                (Some((expected, _)), Some((distance, seen))) => {
                    assert!((distance - expected).abs() < 1e-9, "seed {seed}: a hole from {origin}");
                    // A handle may stand out into the same place as a part of the next block.
                    let point = origin + way * (distance + 1e-6);
                    let is_in =
                        |(cell, part): &&(BlockPos, Part)| part.bounds_in(*cell).nearest(point) == point;
                    assert!(
                        seen.len() <= parts.iter().filter(is_in).count(),
                        "seed {seed}: doubled at {point}"
                    );
                }
                (expected, _) => panic!("seed {seed}: from {origin}, the ray should meet {expected:?}"),
            }
        }
    }
}

#[test]
fn faces_between_shapes_and_against_cubes_are_left_out() {
    let count = |fills: &[([i32; 3], [i32; 3], &str)]| {
        let mesh = ChunkMesh::alone(&built(fills), ORIGIN);
        [mesh.quads.len(), mesh.shapes.quads.len()]
    };
    let (at, east, above) = ([4, 4, 4], [5, 4, 4], [4, 5, 4]);
    assert_eq!(count(&[(at, [6, 4, 6], "brick shape=slab")]), [0, 2 * 9 + 12]);
    assert_eq!(count(&[(at, at, "stone"), (above, above, "brick shape=slab")]), [5, 5]);
    assert_eq!(count(&[(at, at, "stone"), (above, above, "glass shape=slab")]), [6, 5]);
    assert_eq!(count(&[(at, at, "glass"), (above, above, "brick shape=slab")]), [5, 6]);
    assert_eq!(count(&[(at, at, "glass"), (above, above, "glass shape=slab")]), [5, 5]);
    assert_eq!(count(&[(at, east, "brick shape=slope")]), [0, 2 * 3 + 2]);
    assert_eq!(count(&[(at, at, "glass shape=stairs")]), [0, 11]);
    assert_eq!(count(&[(at, east, "glass shape=slab")]), [0, 10]);
    assert_eq!(count(&[(at, at, "water"), (east, east, "brick shape=stairs facing=east")]), [5, 11]);
    // Stained glass shows through clear glass, and through glass of another colour.
    assert_eq!(count(&[(at, at, "glass colour=#f00"), (east, east, "glass")]), [11, 0]);
    assert_eq!(count(&[(at, at, "glass colour=#f00"), (east, east, "glass colour=#00f")]), [12, 0]);
}

#[test]
fn shapes_in_a_lake_leave_no_hole_in_the_water_unless_they_hold_it_back() {
    let water = |extra: ([i32; 3], [i32; 3], &str)| {
        let mesh = ChunkMesh::alone(&built(&[([2, 2, 2], [8, 4, 8], "water"), extra]), ORIGIN);
        quads(&mesh, MeshPart::Water).iter().map(|quad| quad.map(position)).collect::<Vec<_>>()
    };
    let surface = |quads: Vec<[IVec3; 4]>| -> i32 {
        quads.iter().map(|[a, b, c, _]| (b - a).cross(c - b).abs().element_sum()).sum()
    };
    let whole = 2 * 7 * 7 + 4 * 7 * 3;
    assert_eq!(surface(water(([5, 3, 5], [5, 6, 5], "planks shape=fence"))), whole);
    assert_eq!(surface(water(([4, 4, 5], [6, 4, 5], "brick shape=stairs"))), whole);
    assert_eq!(surface(water(([9, 2, 2], [9, 4, 8], "planks shape=fence"))), whole);
    assert_eq!(surface(water(([9, 2, 2], [9, 4, 8], "glass shape=pane"))), whole);
}

#[test]
fn no_sunlight_shows_on_anything_under_a_roof_of_shapes() {
    let room = [([2, 1, 2], [9, 4, 8], "stone"), ([3, 2, 3], [8, 4, 7], "air")];
    let row = |z: i32, y: i32, text: &'static str| ([2, y, z], [9, y, z], text);
    let gables = [([2, 5, 3], [2, 6, 7], "stone"), ([9, 5, 3], [9, 6, 7], "stone")];
    let pitched = |north, south| [row(2, 5, north), row(3, 6, north), row(7, 6, south), row(8, 5, south)];
    let ridge = [([2, 7, 4], [9, 7, 6], "wool shape=carpet")];
    let stairs = pitched("brick shape=stairs", "brick shape=stairs facing=south");
    let slopes = pitched("brick shape=slope", "ramp facing=south");
    let stepped =
        [([2, 5, 2], [9, 5, 8], "brick shape=slab"), ([4, 5, 4], [7, 5, 6], "brick shape=slab half=top")];
    for roof in
        [stepped.to_vec(), [&gables[..], &stairs, &ridge].concat(), [&gables[..], &slopes, &ridge].concat()]
    {
        let (world, mut random) = (built(&[&room[..], &roof].concat()), Random::new(1));
        let drawn = opaque_quads(&world, ORIGIN.blocks());
        for _ in 0..1500 {
            let way = any_vector(&mut random);
            let (_, inside) = first_seen(&drawn, DVec3::new(6.1, 3.2, 5.3), way).unwrap();
            assert_eq!(inside[0].sun, 0, "{roof:?} at {:?}", inside[0].corners);
        }
        let outside = first_seen(&drawn, DVec3::new(5.5, 20.0, 3.3), DVec3::NEG_Y).unwrap().1;
        assert_eq!(outside[0].sun, 15 * 16, "{roof:?}");
    }
}

#[test]
fn probing_shades_cubes_as_the_fast_path_does() {
    let (mut world, mut random) = (built(&[([30, 30, 30], [30, 30, 30], "torch")]), Random::new(2));
    let region = BlockBox::new(BlockPos::new(2, 2, 2), BlockPos::new(9, 9, 9));
    for cell in region.iter().filter(|_| random.below(3) == 0) {
        fill(&mut world, cell.into(), if cell.0.x == 5 { Block::LAMP } else { Block::STONE });
    }
    let neighbourhood = Neighbourhood::new(&world, ORIGIN.0.xz());
    let light = &ChunkLight::new(&neighbourhood, 0);
    let prober = Prober { light, shapes: &NearbyShapes::find(&neighbourhood, 0).unwrap() };
    for (cell, side) in region.iter().flat_map(|cell| Side::all().map(|side| (cell.0, side))) {
        if light.passes(cell, side.normal()) {
            assert_eq!(prober.cube_corners(cell, side, true), shaded_corners(light, cell, side));
        }
    }
}

#[test]
fn a_slab_shades_the_floor_beside_it_as_a_cube_does_and_a_carpet_does_not() {
    let shaded = |text: &str| {
        let mesh = ChunkMesh::alone(
            &built(&[([2, 2, 2], [8, 2, 8], "stone"), ([5, 3, 5], [5, 3, 5], text)]),
            ORIGIN,
        );
        let tops = mesh.ranges.side(MeshPart::Lit, Side::facing(IVec3::Y));
        let corners = mesh.quads[tops.start as usize..tops.end as usize].as_flattened();
        corners.iter().filter(|vertex| vertex[1] >> 12 & 7 < 4).count()
    };
    assert_eq!(["stone", "stone shape=slab", "wool shape=carpet"].map(shaded), [12, 12, 0]);
}

#[test]
fn a_solid_fill_of_fences_draws_only_its_outside() {
    let mesh = ChunkMesh::alone(&built(&[([0; 3], [31; 3], "planks shape=fence")]), ORIGIN);
    assert!((5_000..MOST_QUADS).contains(&mesh.shapes.quads.len()), "{}", mesh.shapes.quads.len());
}

#[test]
fn textures_lie_on_shapes_as_on_cubes_and_belts_run_at_their_speed() {
    let lone = |text: &str, normal: IVec3| {
        Facet::of_lone(block(text), |_| Block::AIR)
            .into_iter()
            .find(|facet| facet.face.normal == normal)
            .unwrap()
    };
    let side = lone("brick shape=slab half=top", IVec3::Z);
    for (corner, uv) in side.face.corners.into_iter().zip(side.uvs) {
        assert_eq!(uv.to_array(), [corner.x, 16 - corner.y]);
    }
    // The picture runs towards its top, which is downhill, or uphill on a belt that runs backwards.
    for (speed, height_of_top) in [(4.0, 0), (-4.0, 16)] {
        let belt = lone(&format!("conveyor shape=slope facing=east speed={speed}"), IVec3::new(1, 1, 0));
        assert!((belt.scroll * std::f32::consts::SQRT_2 - 4.0).abs() < 1e-5);
        assert!(
            belt.face.corners.iter().zip(belt.uvs).all(|(at, uv)| (uv.y == 0) == (at.y == height_of_top))
        );
    }
    let log = |normal: IVec3| TextureLayout::of(block("wood axis=z"), normal).face;
    assert_eq!(IVec3::AXES.map(log), [TextureFace::Side, TextureFace::Side, TextureFace::Top]);
    assert!(TextureLayer::all().map(TextureLayer::index).eq(0..32 + 3 * (Block::KINDS as u32 + 6 * 8) + 4));
    for marked in ["lamp channel=red", "conveyor channel=blue", "dispenser channel=black"].map(block) {
        let layer = TextureLayer::of(marked, TextureFace::Side);
        assert!(
            matches!(layer, TextureLayer::Marked(..))
                && layer.index() == 26 + 3 * super::textures::texture_set(marked)
        );
    }
}

#[test]
fn a_window_of_panes_is_framed_only_round_its_outside() {
    let mesh = ChunkMesh::alone(
        &built(&[([1, 1, 1], [5, 2, 1], "stone"), ([2, 1, 1], [4, 2, 1], "glass shape=pane")]),
        ORIGIN,
    );
    let faces_south = |quad: &&[ShapeVertex; 4]| quad[0][1] & 511 == 2 | 2 << 3 | 3 << 6;
    let frames: Vec<u32> =
        mesh.shapes.quads.iter().filter(faces_south).map(|quad| quad[0][1] >> 16).collect();
    assert_eq!(frames, [9, 8, 10, 5, 4, 6]);
}
