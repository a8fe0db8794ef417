use std::collections::VecDeque;

use glam::{IVec3, Quat};

use super::*;
use crate::math::Random;
use crate::meshing::Part;
use crate::world::{Block, Finish, Landform, Light};

type Plain = Scenery<Vec<Quad>>;

fn looking_north(eye: DVec3) -> Frustum {
    Frustum::new(eye, Quat::IDENTITY, Vec2::ONE)
}

fn catch_up(scenery: &mut Plain, world: &World, eye: DVec3, view_distance: f64) {
    scenery.update(world, &looking_north(eye), view_distance);
    while !scenery.is_complete() {
        std::thread::yield_now();
        scenery.update(world, &looking_north(eye), view_distance);
    }
}

fn fresh(world: &World, eye: DVec3, view_distance: f64) -> Plain {
    let mut scenery = Scenery::new(1, Detail::FULL, <[Quad]>::to_vec);
    catch_up(&mut scenery, world, eye, view_distance);
    scenery
}

fn fill(world: &mut World, scenery: &mut Plain, region: BlockBox, block: Block) {
    let mut draft = world.draft();
    draft.fill(region, block);
    let mut patch = draft.finish();
    world.swap(&mut patch);
    patch.parts().for_each(|part| scenery.note_edit(world, part));
}

/// Slabs, shafts and single blocks, near the corner of four columns and at many heights.
fn edit_at_random(world: &mut World, scenery: &mut Plain, random: &mut Random) {
    let blocks = [
        Block::AIR,
        Block::AIR,
        Block::STONE,
        Block::LAMP,
        Block::EMBERS,
        Block::GLASS,
        Block::WATER,
        Block::LEAVES,
        Block::POPPY,
    ];
    let at = IVec3::from([40, 110, 40].map(|span| random.below(span) as i32)) - IVec3::new(24, 40, 24);
    let size = [[0, 0, 0], [30, 1, 30], [2, 50, 2], [9, 5, 9]][random.below(4) as usize]
        .map(|most| random.below(most + 1) as i32);
    fill(
        world,
        scenery,
        BlockBox::new(BlockPos(at), BlockPos(at + IVec3::from(size))),
        blocks[random.below(9) as usize],
    );
}

/// Light as the rules give it, cell by cell. It is right where a box is 15 cells clear of this one's sides.
fn plain_light(world: &World, region: BlockBox) -> impl Fn(BlockPos) -> Light {
    let index = move |pos: BlockPos| {
        (pos.0 - region.min().0).dot(IVec3::new(1, region.size().x * region.size().z, region.size().x))
            as usize
    };
    let mut reader = world.reader();
    let blocks: Vec<Block> = region.iter().map(|pos| reader.block(pos)).collect();
    let spread = |source: &dyn Fn(BlockPos) -> u8| {
        let mut levels: Vec<u8> = region.iter().map(source).collect();
        let mut queue: VecDeque<BlockPos> = region.iter().filter(|&pos| levels[index(pos)] > 0).collect();
        while let Some(pos) = queue.pop_front() {
            for next in IVec3::AXES.into_iter().flat_map(|way| [pos.offset(way), pos.offset(-way)]) {
                if region.contains(next)
                    && !blocks[index(next)].is_opaque()
                    && levels[index(next)] + 1 < levels[index(pos)]
                {
                    levels[index(next)] = levels[index(pos)] - 1;
                    queue.push_back(next);
                }
            }
        }
        levels
    };
    let mut in_beam = vec![true; blocks.len()];
    for cell in (0..blocks.len()).rev() {
        let above = in_beam.get(cell + (region.size().x * region.size().z) as usize).is_none_or(|&beam| beam);
        in_beam[cell] =
            above && matches!(blocks[cell].finish(), Finish::Invisible | Finish::Glassy | Finish::Plant);
    }
    let sun = spread(&|pos| 15 * u8::from(in_beam[index(pos)]));
    let lamp = spread(&|pos| match blocks[index(pos)] {
        Block::LAMP => 15,
        Block::EMBERS => 10,
        _ => 0,
    });
    move |pos| {
        if blocks[index(pos)].is_opaque() {
            Light::default()
        } else {
            Light { sun: sun[index(pos)], lamp: lamp[index(pos)] }
        }
    }
}

#[test]
fn light_and_meshes_that_follow_each_edit_equal_those_worked_out_afresh() {
    const SIGHT: f64 = 4.0;
    for (seed, landform) in (0..).zip([Landform::Wilds, Landform::Flat, Landform::Void]) {
        let (mut world, mut random) = (World::new(landform, seed), Random::new(seed));
        let mut kept = fresh(&world, DVec3::ZERO, SIGHT);
        for round in 0..25 {
            (0..1 + round % 3).for_each(|_| edit_at_random(&mut world, &mut kept, &mut random));
            catch_up(&mut kept, &world, DVec3::ZERO, SIGHT);
            for (place, column) in &fresh(&world, DVec3::ZERO, SIGHT).columns {
                let meshes = |column: &Column<Vec<Quad>>| {
                    column.pieces().map(|piece| piece.mesh.clone()).collect::<Vec<_>>()
                };
                assert!(
                    (-8..16).all(|y| column.light(y) == kept.columns[place].light(y)),
                    "{landform:?}, round {round}"
                );
                assert!(meshes(column) == meshes(&kept.columns[place]), "{landform:?}, round {round}");
            }
        }
        let inner = BlockBox::new(BlockPos::new(-32, -60, -32), BlockPos::new(31, 120, 31));
        let expected = plain_light(&world, inner.grown(15));
        for pos in inner.iter() {
            let light =
                kept.columns[&pos.chunk().0.xz()].light(pos.chunk().0.y).map(|light| light.at(pos.local()));
            assert_eq!(light, Some(expected(pos)), "{landform:?} at {pos}");
        }
    }
}

#[test]
fn an_edit_made_while_a_worker_has_its_column_is_not_lost() {
    let (mut world, mut scenery) =
        (World::new(Landform::Flat, 0), Scenery::new(1, Detail::FULL, <[Quad]>::to_vec));
    scenery.update(&world, &looking_north(DVec3::ZERO), 64.0);
    fill(&mut world, &mut scenery, BlockPos::new(3, 0, -3).into(), Block::LAMP);
    catch_up(&mut scenery, &world, DVec3::ZERO, 64.0);
    assert_eq!(scenery.light_at(DVec3::new(5.5, 0.5, -2.5)), Vec2::new(15.0, 13.0));
}

#[test]
fn only_what_can_be_seen_is_drawn_and_the_nearest_comes_first() {
    let (mut world, eye) = (World::new(Landform::Wilds, 0), DVec3::new(0.5, 11.0, 0.5));
    let mut scenery = fresh(&world, eye, 96.0);
    let drawn = |scenery: &Plain, part: Part| {
        let mut count = 0;
        for sighting in scenery.in_view(&looking_north(eye), 96.0) {
            let mut pieces = scenery.columns.values().flat_map(Column::pieces);
            let whole =
                pieces.find(|piece| std::ptr::eq(&piece.mesh, sighting.mesh())).unwrap().contents.whole(part);
            sighting.runs(|_, run| count += run.filter(|quad| whole.contains(quad)).count());
        }
        count
    };
    let all = |part: Part| {
        scenery
            .columns
            .values()
            .flat_map(Column::pieces)
            .map(|piece| piece.contents.whole(part).len())
            .sum::<usize>()
    };
    assert!(2 * drawn(&scenery, Part::Lit) < all(Part::Lit) && drawn(&scenery, Part::Lit) > 1000);
    assert!(10 * (drawn(&scenery, Part::Unlit) + drawn(&scenery, Part::Curtain)) < all(Part::Unlit));
    let depths: Vec<f32> = scenery
        .in_view(&looking_north(eye), 96.0)
        .iter()
        .map(|seen| (seen.offset + 16.0).length().round())
        .collect();
    assert!(depths.is_sorted());

    // The shadow of a great roof is dark, but the view goes on through it.
    fill(
        &mut world,
        &mut scenery,
        BlockBox::new(BlockPos::new(-96, 125, -128), BlockPos::new(95, 125, 31)),
        Block::STONE,
    );
    catch_up(&mut scenery, &world, eye, 96.0);
    assert_eq!(drawn(&scenery, Part::Curtain), 0);
}
