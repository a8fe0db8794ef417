use std::collections::HashSet;

use super::vertex::BlockVertex;
use super::*;
use crate::math::{BlockPos, Random};
use crate::world::{Appearance, Landform, World};

const ORIGIN: ChunkPos = ChunkPos(IVec3::ZERO);

fn side(quad: &Quad) -> Side {
    Side((quad[0][0] >> 18 & 7) as u8)
}

/// The sums of the sun's and the lamps' levels, and the number of open cells.
fn light([_, packed]: BlockVertex) -> [u32; 3] {
    [packed & 63, packed >> 6 & 63, packed >> 12 & 7]
}

pub fn quads(mesh: &ChunkMesh, part: MeshPart) -> &[Quad] {
    let range = mesh.ranges.whole(part);
    &mesh.quads[range.start as usize..range.end as usize]
}

fn scatter_blocks(world: &mut World, random: &mut Random, span: std::ops::Range<i32>) {
    let blocks = [Block::AIR, Block::STONE, Block::LEAVES, Block::GLASS, Block::WATER];
    let at = BlockPos(IVec3::from([(); 3].map(|()| span.start + random.below(span.len() as u32) as i32)));
    let region = BlockBox::new(at, at.offset([(); 3].map(|()| random.below(3) as i32).into()));
    fill(world, region, blocks[random.below(5) as usize]);
}

#[test]
fn level_ground_is_merged_into_the_longest_rectangles() {
    let world = World::new(Landform::Flat, 0);
    assert_eq!(ChunkMesh::alone(&world, ChunkPos(IVec3::NEG_Y)).quads.len(), 4 * 4);
    assert_eq!(ChunkMesh::alone(&world, ORIGIN).quads.len(), 0);
    assert_eq!(ChunkMesh::alone(&world, ChunkPos(IVec3::NEG_Y * 2)).quads.len(), 0);
}

#[test]
fn the_rectangles_cover_each_visible_face_once_and_face_outwards() {
    let (mut world, mut random) = (World::new(Landform::Wilds, 3), Random::new(3));
    for _ in 0..1500 {
        scatter_blocks(&mut world, &mut random, -2..33);
    }
    let mut expected = HashSet::new();
    for (pos, side) in ORIGIN.blocks().iter().flat_map(|pos| Side::all().map(|side| (pos, side))) {
        let block = world.block(pos);
        let front = world.block(pos.offset(side.normal()));
        if !matches!(block.appearance(), Appearance::Invisible | Appearance::Plant)
            && !front.is_opaque()
            && front.appearance() != block.appearance()
        {
            expected.insert((pos, side.0, textures::texture_set(block)));
        }
    }

    let mesh = ChunkMesh::alone(&world, ORIGIN);
    for quad in [MeshPart::Lit, MeshPart::Unlit, MeshPart::Leaves, MeshPart::Glass, MeshPart::Water]
        .into_iter()
        .flat_map(|part| quads(&mesh, part))
    {
        let ([a, b, c, _], side) = (quad.map(position), side(quad));
        assert_eq!((b - a).cross(c - a).signum(), side.normal());
        let behind = side.normal().max(IVec3::ZERO);
        let cells =
            BlockBox::new(BlockPos(a.min(c) - behind), BlockPos(a.max(c) - behind - 1 + side.normal().abs()));
        for pos in cells.iter() {
            assert!(
                expected.remove(&(pos, side.0, quad[0][0] >> 24 & 127)),
                "a hidden or doubled face at {pos}"
            );
        }
    }
    assert_eq!(expected.len(), 0, "faces are missing");
}

#[test]
fn a_block_across_the_border_shades_the_corners_it_stands_on() {
    let mut world = World::new(Landform::Flat, 0);
    fill(&mut world, BlockPos::new(32, 0, 5).into(), Block::STONE);
    let ground = ChunkMesh::alone(&world, ChunkPos(IVec3::NEG_Y));
    let corners = ground.quads.as_flattened().iter().map(|&vertex| (position(vertex), light(vertex)[2]));
    let shaded: HashSet<(IVec3, u32)> = corners.filter(|&(_, open)| open < 4).collect();
    assert_eq!(shaded, HashSet::from([(IVec3::new(32, 32, 5), 3), (IVec3::new(32, 32, 6), 3)]));
}

#[test]
fn faces_that_share_a_corner_agree_on_its_light() {
    let mut world = World::new(Landform::Flat, 0);
    fill(&mut world, BlockPos::new(9, 3, 9).into(), Block::LAMP);
    let mut corners = std::collections::HashMap::new();
    for &vertex in ChunkMesh::alone(&world, ChunkPos(IVec3::NEG_Y)).quads.as_flattened() {
        assert_eq!(*corners.entry(position(vertex)).or_insert(light(vertex)), light(vertex));
    }
    // One of the four cells is under the lamp, three steps from it, and the others are one, one and two steps more.
    assert_eq!(corners[&IVec3::new(9, 32, 9)], [14 + 3 * 15, 12 + 11 + 11 + 10, 4]);
}

#[test]
fn a_curtain_hangs_where_the_light_ends_in_a_tunnel_and_where_that_leaves_the_chunk() {
    let mut world = World::new(Landform::Flat, 0);
    fill(&mut world, BlockBox::new(BlockPos::new(2, -9, 5), BlockPos::new(2, -1, 5)), Block::AIR);
    fill(&mut world, BlockBox::new(BlockPos::new(2, -9, 5), BlockPos::new(50, -9, 5)), Block::AIR);
    let mesh = ChunkMesh::alone(&world, ChunkPos(IVec3::NEG_Y));
    assert_eq!(
        quads(&mesh, MeshPart::Curtain).iter().map(|quad| position(quad[0]).x).collect::<Vec<i32>>(),
        [32, 17]
    );
    assert!(quads(&mesh, MeshPart::Unlit).as_flattened().iter().all(|&vertex| position(vertex).x >= 17));
}

#[test]
fn a_sheet_of_glass_is_framed_only_round_its_outside() {
    let mut world = World::new(Landform::Void, 0);
    fill(&mut world, BlockBox::new(BlockPos::new(1, 1, 1), BlockPos::new(9, 6, 1)), Block::GLASS);
    let mesh = ChunkMesh::alone(&world, ORIGIN);
    let south = mesh.quads.iter().filter(|quad| side(quad) == Side(4));
    // In rows from the bottom, and from the left: 1 is the left edge, 2 the right, 4 the top, 8 the bottom.
    assert_eq!(south.map(|quad| quad[0][1] >> 28).collect::<Vec<u32>>(), [9, 8, 10, 1, 0, 2, 5, 4, 6]);
}

pub fn fill(world: &mut World, region: BlockBox, block: Block) {
    let mut draft = world.draft();
    draft.fill(region, block);
    world.swap(&mut draft.finish());
}
