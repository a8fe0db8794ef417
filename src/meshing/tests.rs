use std::collections::HashSet;

use super::*;
use crate::math::{BlockPos, Random};
use crate::world::Landform;

const ORIGIN: ChunkPos = ChunkPos(IVec3::ZERO);

fn corner([packed, _]: Vertex) -> IVec3 {
    glam::UVec3::new(packed & 63, packed >> 6 & 63, packed >> 12 & 63).as_ivec3()
}

fn openness([packed, _]: Vertex) -> u32 {
    packed >> 21 & 3
}

fn scatter_blocks(world: &mut World, random: &mut Random, span: std::ops::Range<i32>) -> BlockBox {
    let blocks = [Block::AIR, Block::STONE, Block::BRICK, Block::GLASS, Block::WATER];
    let at = BlockPos(IVec3::from([(); 3].map(|()| span.start + random.below(span.len() as u32) as i32)));
    let region = BlockBox::new(at, at.offset([(); 3].map(|()| random.below(3) as i32).into()));
    fill(world, region, blocks[random.below(5) as usize]);
    region
}

#[test]
fn level_ground_is_one_rectangle_a_chunk() {
    let world = World::new(Landform::Flat, 0);
    assert_eq!(mesh_chunk(&world, ChunkPos(IVec3::NEG_Y)).vertices.len(), 4);
    assert_eq!(mesh_chunk(&world, ORIGIN).vertices.len(), 0);
    assert_eq!(mesh_chunk(&world, ChunkPos(IVec3::NEG_Y * 2)).vertices.len(), 0);
}

#[test]
fn the_rectangles_cover_each_visible_face_once_and_face_outwards() {
    let (mut world, mut random) = (World::new(Landform::Hills, 3), Random::new(3));
    for _ in 0..1500 {
        scatter_blocks(&mut world, &mut random, -2..33);
    }
    let mut expected = HashSet::new();
    for (pos, side) in ORIGIN.blocks().iter().flat_map(|pos| Side::all().map(|side| (pos, side))) {
        let (block, front) = (world.block(pos), world.block(pos.offset(side.normal())));
        if block != Block::AIR && !front.is_opaque() && front != block {
            expected.insert((pos, side.0, block.index()));
        }
    }

    for quad in mesh_chunk(&world, ORIGIN).vertices.as_chunks::<4>().0 {
        let ([a, b, c, _], side) = (quad.map(corner), Side((quad[0][0] >> 18 & 7) as u8));
        assert_eq!((b - a).cross(c - a).signum(), side.normal());
        let behind = side.normal().max(IVec3::ZERO);
        let cells =
            BlockBox::new(BlockPos(a.min(c) - behind), BlockPos(a.max(c) - behind - 1 + side.normal().abs()));
        for pos in cells.iter() {
            assert!(expected.remove(&(pos, side.0, quad[0][1] as u16)), "a hidden or doubled face at {pos}");
        }
    }
    assert_eq!(expected.len(), 0, "faces are missing");
}

#[test]
fn a_block_across_the_border_shades_the_corners_it_stands_on() {
    let mut world = World::new(Landform::Flat, 0);
    fill(&mut world, BlockPos::new(32, 0, 5).into(), Block::STONE);
    let ground = mesh_chunk(&world, ChunkPos(IVec3::NEG_Y));
    let shaded: HashSet<(IVec3, u32)> = ground
        .vertices
        .into_iter()
        .map(|vertex| (corner(vertex), openness(vertex)))
        .filter(|&(_, open)| open < 3)
        .collect();
    assert_eq!(shaded, HashSet::from([(IVec3::new(32, 32, 5), 2), (IVec3::new(32, 32, 6), 2)]));
}

#[test]
fn remeshing_only_the_chunks_that_show_an_edit_equals_a_fresh_rebuild() {
    let (mut world, mut random) = (World::new(Landform::Flat, 0), Random::new(5));
    let chunks: Vec<ChunkPos> =
        BlockBox::from(BlockPos::new(0, 0, 0)).grown(1).by_chunk().map(|(pos, _)| pos).collect();
    let rebuild =
        |world: &World| chunks.iter().map(|&pos| mesh_chunk(world, pos)).collect::<Vec<ChunkMesh>>();
    let mut kept = rebuild(&world);
    for _ in 0..60 {
        let region = scatter_blocks(&mut world, &mut random, -4..3);
        for (mesh, pos) in
            kept.iter_mut().zip(&chunks).filter(|(_, pos)| chunks_showing(region).any(|stale| stale == **pos))
        {
            *mesh = mesh_chunk(&world.excerpt(pos.blocks()), *pos);
        }
        assert_eq!(kept, rebuild(&world));
    }
}

#[test]
fn a_sheet_of_glass_is_framed_only_round_its_outside() {
    let mut world = World::new(Landform::Void, 0);
    fill(&mut world, BlockBox::new(BlockPos::new(1, 1, 1), BlockPos::new(9, 6, 1)), Block::GLASS);
    let mesh = mesh_chunk(&world, ORIGIN);
    let south = mesh.vertices.iter().step_by(4).filter(|vertex| vertex[0] >> 18 & 7 == 4);
    // In rows from the bottom, and from the left: 1 is the left edge, 2 the right, 4 the top, 8 the bottom.
    assert_eq!(south.map(|vertex| vertex[1] >> 21).collect::<Vec<u32>>(), [9, 8, 10, 1, 0, 2, 5, 4, 6]);
}

fn fill(world: &mut World, region: BlockBox, block: Block) {
    let mut draft = world.draft();
    draft.fill(region, block);
    world.swap(&mut draft.finish());
}
