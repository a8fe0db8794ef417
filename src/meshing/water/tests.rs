use std::collections::HashMap;

use glam::{DVec3, IVec3, Vec3, Vec3Swizzles};

use super::lattice::water_surface_at;
use super::vertex::WaterVertex;
use super::*;
use crate::math::{BlockPos, ticks};
use crate::meshing::tests::fill;
use crate::world::{Block, Landform, Neighbourhood};

/// Level ground with some boxes filled, after its water has flowed for some seconds.
fn flooded(fills: &[([i32; 3], [i32; 3], &str)], seconds: f64) -> World {
    let mut world = World::new(Landform::Flat, 0);
    world.set_flowing(true);
    for &(a, b, text) in fills {
        let block = Block::try_from(text.to_owned()).unwrap();
        fill(&mut world, BlockBox::new(BlockPos(a.into()), BlockPos(b.into())), block);
    }
    flow(&mut world, seconds);
    world
}

fn flow(world: &mut World, seconds: f64) {
    (0..ticks(seconds)).for_each(|tick| drop(world.flow(tick.into())));
}

fn mesh(world: &World, pos: ChunkPos, last: Option<&WaterMesh>) -> WaterMesh {
    let light = ChunkLight::new(&Neighbourhood::new(&world.before_flowing(), pos.0.xz()), pos.0.y);
    WaterMesh::new(world, pos, &light, last)
}

/// The corners of one part's quads in the eight chunks round the origin.
fn quads(world: &World, part: WaterPart) -> Vec<[Vec3; 4]> {
    let chunks = BlockBox::from(BlockPos(IVec3::ZERO)).grown(1).by_chunk();
    let of_chunk = |(pos, _): (ChunkPos, BlockBox)| {
        let mesh = mesh(world, pos, None);
        let placed = move |vertex: WaterVertex| vertex.position() + pos.origin().0.as_vec3();
        mesh.range(part).map(move |quad| mesh.quads[quad as usize].map(placed))
    };
    chunks.flat_map(of_chunk).collect()
}

fn heights(quads: &[[Vec3; 4]]) -> [f32; 2] {
    let heights = || quads.as_flattened().iter().map(|at| at.y);
    [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)]
}

/// The area of a quad as it is seen from above.
fn plan_area([a, b, c, d]: &[Vec3; 4]) -> f32 {
    (c - a).xz().perp_dot((d - b).xz()).abs() / 2.0
}

#[test]
fn a_collapsing_tower_of_water_has_no_edge_but_its_shore_across_four_chunks() {
    let mut world = flooded(&[([-3, 0, -3], [3, 11, 3], "water")], 0.0);
    for _ in 0..4 {
        flow(&mut world, 0.3);
        let mut edges: HashMap<[[i32; 3]; 2], u32> = HashMap::new();
        let surface = quads(&world, WaterPart::Surface);
        for quad in &surface {
            for side in 0..4 {
                let mut ends =
                    [side, (side + 1) % 4].map(|end| (quad[end] * 640.0).round().as_ivec3().to_array());
                ends.sort_unstable();
                *edges.entry(ends).or_default() += 1;
            }
        }
        let is_aloft = |[from, to]: &[[i32; 3]; 2]| from != to && from[1].max(to[1]) > 640 / 20;
        let cracks: Vec<_> = edges.iter().filter(|&(ends, count)| is_aloft(ends) && count % 2 == 1).collect();
        assert!(heights(&surface)[1] > 0.2 && cracks.is_empty(), "{cracks:?}");
    }
}

#[test]
fn a_pool_that_has_settled_is_flat_and_merged_and_covers_its_fences_and_steps_once() {
    let basin = [([-9, 0, -9], [8, 2, 8], "stone"), ([-8, 0, -8], [7, 2, 7], "air")];
    let things = [([1, 0, 1], [1, 0, 1], "wood shape=fence"), ([-8, 0, 7], [7, 0, 7], "brick shape=slab")];
    let world = flooded(&[&basin[..], &things, &[([-8, 0, -8], [7, 1, -3], "water")]].concat(), 30.0);
    let surface = quads(&world, WaterPart::Surface);
    // The slabs hold none, so 192 blocks lie on 240 square metres. Water is drawn 0.1 m below its level.
    let [low, high] = heights(&surface);
    assert!((low - 0.7).abs() < 0.007 && (high - 0.7).abs() < 0.007, "{low} {high}");
    assert!(
        (surface.iter().map(plan_area).sum::<f32>() - 256.0).abs() < 0.01 && surface.len() < 64,
        "{}",
        surface.len()
    );
    let drawn = water_surface_at(&world, DVec3::new(3.3, 0.2, -0.6)).unwrap();
    assert!((drawn - 0.7).abs() < 0.007, "{drawn}");
}

#[test]
fn water_that_has_not_moved_keeps_the_shape_of_still_water() {
    let world = flooded(&[([2, 0, 2], [4, 1, 4], "water")], 0.0);
    let surface = quads(&world, WaterPart::Surface);
    assert_eq!((heights(&surface), surface.iter().map(plan_area).sum::<f32>()), ([0.0, 1.9], 9.0));
    assert_eq!(water_surface_at(&world, DVec3::new(3.5, 1.5, 3.5)), None);
}

#[test]
fn a_jet_reaches_from_its_spout_into_its_pool_and_throws_up_spray() {
    let world = flooded(&[([3, 6, 3], [3, 6, 3], "spout")], 2.0);
    let (falls, surface) = (quads(&world, WaterPart::Falls), quads(&world, WaterPart::Surface));
    let [foot, head] = heights(&falls);
    assert!(head == 6.0 && foot < heights(&surface)[1], "{foot} {head}");
    assert!(falls.as_flattened().iter().all(|at| (at.xz() - 3.5).abs().max_element() < 0.2));
    let spray = quads(&world, WaterPart::Spray);
    assert!(
        !spray.is_empty()
            && spray.as_flattened().iter().all(|at| at.distance(Vec3::new(3.5, 0.0, 3.5)) < 0.3)
    );
}

#[test]
fn a_spout_just_over_the_ground_has_a_jet_unless_its_channel_is_off() {
    let world = flooded(&[([3, 1, 3], [3, 1, 3], "spout"), ([4, 1, 3], [4, 1, 3], "spout channel=red")], 2.0);
    let falls = quads(&world, WaterPart::Falls);
    assert!(heights(&falls)[1] == 1.0 && falls.as_flattened().iter().all(|at| at.x < 4.0), "{falls:?}");
}

#[test]
fn a_sheet_starts_at_the_corners_of_its_lip_and_is_thicker_the_more_runs_over() {
    let thickness = |spouts: i32| {
        let chute = [
            ([-2, 0, -9], [1, 7, -1], "stone"),
            ([-1, 6, -8], [0, 7, -1], "air"),
            ([-1, 7, -8], [0, 7, spouts - 9], "spout"),
            ([-4, -1, 0], [4, -1, 4], "drain"),
        ];
        let world = flooded(&chute, 6.0);
        let (falls, surface) = (quads(&world, WaterPart::Falls), quads(&world, WaterPart::Surface));
        let lip: Vec<&Vec3> = surface.as_flattened().iter().filter(|at| at.z == 0.0 && at.y > 6.0).collect();
        assert!(lip.len() >= 3 && lip.iter().all(|corner| falls.as_flattened().contains(corner)), "{lip:?}");
        let halfway = || falls.as_flattened().iter().filter(|at| at.y == 3.0).map(|at| at.z);
        halfway().fold(0.0, f32::max) - halfway().fold(1.0, f32::min)
    };
    let [thin, thick] = [1, 4].map(thickness);
    assert!((thick / thin - 2.0).abs() < 0.2, "four times the water, twice as thick: {thin} {thick}");
}

#[test]
fn a_surface_says_how_far_it_has_risen_since_the_last_mesh() {
    let tank =
        [([1, 0, 1], [4, 3, 4], "stone"), ([2, 0, 2], [3, 3, 3], "air"), ([2, 3, 2], [2, 3, 2], "spout")];
    let mut world = flooded(&tank, 2.0);
    let before = mesh(&world, ChunkPos(IVec3::ZERO), None);
    flow(&mut world, 1.0);
    let after = mesh(&world, ChunkPos(IVec3::ZERO), Some(&before));
    let rises =
        after.range(WaterPart::Surface).flat_map(|quad| after.quads[quad as usize]).map(|at| at.place[3]);
    // A block of water has spread over four square metres.
    let rises: Vec<f32> = rises.map(|steps| f32::from(steps) / 640.0).collect();
    assert!(!rises.is_empty() && rises.iter().all(|rise| (rise - 0.25).abs() < 0.03), "{rises:?}");
}
