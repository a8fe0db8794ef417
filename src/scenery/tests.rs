use std::collections::VecDeque;

use glam::{IVec3, Quat};

use super::*;
use crate::math::Random;
use crate::meshing::MeshPart;
use crate::world::{Appearance, Block, BlockShape, DIRECTIONS, Hull, Landform, Light, Part};

type TestScenery = Scenery<ChunkMesh>;

fn looking_north(eye: DVec3) -> Frustum {
    Frustum::new(eye, Quat::IDENTITY, Vec2::ONE)
}

fn catch_up(scenery: &mut TestScenery, world: &World, eye: DVec3, view_distance: f64) {
    scenery.update(world, &looking_north(eye), view_distance);
    while !scenery.is_complete() {
        std::thread::yield_now();
        scenery.update(world, &looking_north(eye), view_distance);
    }
}

fn fresh(world: &World, eye: DVec3, view_distance: f64) -> TestScenery {
    let mut scenery = Scenery::new(1, DetailDistances::FULL, ChunkMesh::clone);
    catch_up(&mut scenery, world, eye, view_distance);
    scenery
}

fn fill(world: &mut World, scenery: &mut TestScenery, region: BlockBox, block: Block) {
    let mut draft = world.draft();
    draft.fill(region, block);
    let mut patch = draft.finish();
    world.swap(&mut patch);
    patch.parts().for_each(|part| scenery.note_edit(world, part));
}

/// Fills a slab, a shaft, a box or one block, at any of many heights near the corner where four columns meet.
fn edit_at_random(world: &mut World, scenery: &mut TestScenery, random: &mut Random) {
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
    let mut block = blocks[random.below(9) as usize];
    if random.below(2) == 0 {
        block = any_shape(random);
    }
    let at = IVec3::from([40, 110, 40].map(|span| random.below(span) as i32)) - IVec3::new(24, 40, 24);
    let size = [[0, 0, 0], [30, 1, 30], [2, 50, 2], [9, 5, 9]][random.below(4) as usize]
        .map(|most| random.below(most + 1) as i32);
    fill(world, scenery, BlockBox::new(BlockPos(at), BlockPos(at + IVec3::from(size))), block);
}

fn any_shape(random: &mut Random) -> Block {
    use BlockShape::{Carpet, Door, Fence, Slab, Slope, Stairs};
    let materials = [Block::BRICK, Block::GLASS, Block::LEAVES, Block::LAMP, Block::TORCH];
    let material = materials.get(random.below(24) as usize).copied().unwrap_or(Block::BRICK);
    let shape =
        [Slab, Slab, Stairs, Stairs, Stairs, Slope, Slope, Carpet, Fence, Door][random.below(10) as usize];
    let states = material.shaped(shape).unwrap_or(material).states();
    let states: Vec<Block> = states.filter(|block| block.channel().is_none()).collect();
    states[random.below(states.len() as u32) as usize]
}

/// Whether the opaque roofing in a cell and in the next one covers the whole face between them, by a grid of samples.
fn is_closed(parts: [&[Part]; 2], way: IVec3) -> bool {
    let (axis, samples) = (way.abs().max_position(), [[0.01, 0.4, 0.6, 0.99], [0.03, 0.3, 0.7, 0.97]]);
    let holds = |part: &Part, at: DVec3| {
        part.bounds_in(BlockPos(IVec3::ZERO)).nearest(at) == at
            && part
                .slope
                .is_none_or(|plane| (at * 16.0 - plane.middle.as_dvec3()).dot(plane.normal.as_dvec3()) < 0.0)
    };
    samples[0].into_iter().flat_map(|u| samples[1].map(|v| (u, v))).all(|(u, v)| {
        let mut at = way.max(IVec3::ZERO).as_dvec3();
        (at[(axis + 1) % 3], at[(axis + 2) % 3]) = (u, v);
        parts[0].iter().any(|part| holds(part, at))
            || parts[1].iter().any(|part| holds(part, at - way.as_dvec3()))
    })
}

/// Works out light by a plain flood fill, cell by cell. It is right for cells that are at least 15 from the region's
/// sides.
fn plain_light(world: &World, region: BlockBox) -> impl Fn(BlockPos) -> Light {
    let index = move |pos: BlockPos| {
        (pos.0 - region.min().0).dot(IVec3::new(1, region.size().x * region.size().z, region.size().x))
            as usize
    };
    let mut reader = world.reader();
    let blocks: Vec<Block> = region.iter().map(|pos| reader.block(pos)).collect();
    let mut parts = |pos: BlockPos| reader.parts(pos, Hull::Drawn).to_vec();
    let roofing: FxHashMap<BlockPos, Vec<Part>> =
        region.iter().filter(|&pos| blocks[index(pos)].stops_light()).map(|pos| (pos, parts(pos))).collect();
    let is_barred = |from: BlockPos, to: BlockPos| {
        (blocks[index(from)].stops_light() || blocks[index(to)].stops_light())
            && is_closed(
                [from, to].map(|pos| roofing.get(&pos).map_or(&[][..], Vec::as_slice)),
                to.0 - from.0,
            )
    };
    // Glowing roofing shines from its closed faces too.
    let shines =
        |from: BlockPos, to: BlockPos| blocks[index(from)].glow() > 0 && !blocks[index(to)].stops_light();
    let spread = |is_lamp: bool, source: &dyn Fn(BlockPos) -> u8| {
        let mut levels: Vec<u8> = region.iter().map(source).collect();
        let mut queue: VecDeque<BlockPos> = region.iter().filter(|&pos| levels[index(pos)] > 0).collect();
        while let Some(pos) = queue.pop_front() {
            for next in DIRECTIONS.map(|way| pos.offset(way)) {
                if region.contains(next)
                    && !blocks[index(next)].is_opaque()
                    && levels[index(next)] + 1 < levels[index(pos)]
                    && (!is_barred(pos, next)
                        || (is_lamp && blocks[index(pos)].stops_light() && shines(pos, next)))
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
        in_beam[cell] = above
            && match blocks[cell].appearance() {
                Appearance::Glassy => true,
                Appearance::Liquid => false,
                _ => !blocks[cell].is_cube() && !blocks[cell].is_roofing(),
            };
    }
    let sun = spread(false, &|pos| {
        let above = pos.offset(IVec3::Y);
        let is_struck = blocks[index(pos)].is_roofing()
            && (!region.contains(above) || (in_beam[index(above)] && !is_barred(above, pos)));
        15 * u8::from(in_beam[index(pos)] || is_struck)
    });
    let lamp = spread(true, &|pos| match (blocks[index(pos)], blocks[index(pos)].kind()) {
        (Block::LAMP, _) => 15,
        (_, Block::LAMP | Block::TORCH) => 14,
        (_, Block::EMBERS) => 10,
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
                let meshes = |column: &MeshedColumn<ChunkMesh>| {
                    column.meshes().map(|uploaded| uploaded.mesh.clone()).collect::<Vec<_>>()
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
fn light_through_a_jumble_of_shapes_follows_each_edit_and_equals_a_plain_flood_fill() {
    let (mut world, mut random) = (World::new(Landform::Void, 0), Random::new(8));
    let jumble = BlockBox::new(BlockPos::new(-7, -7, -7), BlockPos::new(6, 6, 6));
    let mut draft = world.draft();
    jumble.iter().for_each(|pos| draft.fill(pos.into(), any_shape(&mut random)));
    world.swap(&mut draft.finish());
    let mut kept = fresh(&world, DVec3::ZERO, 4.0);
    for _ in 0..12 {
        let pos = BlockPos([(); 3].map(|()| random.below(6) as i32 - 3).into());
        fill(&mut world, &mut kept, pos.into(), any_shape(&mut random));
        catch_up(&mut kept, &world, DVec3::ZERO, 4.0);
    }
    for (place, column) in &fresh(&world, DVec3::ZERO, 4.0).columns {
        assert!(column.meshes().map(|new| &new.mesh).eq(kept.columns[place].meshes().map(|old| &old.mesh)));
    }
    let expected = plain_light(&world, jumble.grown(17));
    for pos in jumble.grown(2).iter() {
        let light = kept.columns[&pos.chunk().0.xz()].light(pos.chunk().0.y).unwrap();
        assert_eq!(light.at(pos.local()), expected(pos), "{} at {pos}", world.block(pos));
    }
}

#[test]
fn a_toy_under_a_roof_of_slabs_takes_no_light_from_above_it() {
    let mut world = World::new(Landform::Flat, 0);
    let mut scenery = fresh(&world, DVec3::ZERO, 4.0);
    fill(&mut world, &mut scenery, BlockPos::new(3, -1, 3).into(), Block::AIR);
    fill(
        &mut world,
        &mut scenery,
        BlockPos::new(3, 0, 3).into(),
        Block::BRICK.shaped(BlockShape::Slab).unwrap(),
    );
    catch_up(&mut scenery, &world, DVec3::ZERO, 4.0);
    assert_eq!([-0.1, 0.6].map(|y| scenery.light_at(DVec3::new(3.4, y, 3.6)).x.round()), [0.0, 15.0]);
}

#[test]
fn an_edit_made_while_a_worker_has_its_column_is_not_lost() {
    let mut world = World::new(Landform::Flat, 0);
    let mut scenery = Scenery::new(1, DetailDistances::FULL, ChunkMesh::clone);
    scenery.update(&world, &looking_north(DVec3::ZERO), 64.0);
    fill(&mut world, &mut scenery, BlockPos::new(3, 0, -3).into(), Block::LAMP);
    catch_up(&mut scenery, &world, DVec3::ZERO, 64.0);
    assert_eq!(scenery.light_at(DVec3::new(5.5, 0.5, -2.5)), Vec2::new(15.0, 13.0));
}

/// Plays some ticks of the water, with a frame after each.
fn flow(world: &mut World, scenery: &mut TestScenery, ticks: std::ops::Range<u64>) {
    for tick in ticks {
        world.flow(tick).parts().for_each(|part| scenery.note_water(part));
        scenery.update(world, &looking_north(DVec3::ZERO), 4.0);
    }
    catch_up(scenery, world, DVec3::ZERO, 4.0);
}

#[test]
fn a_flood_remeshes_no_chunk_and_is_drawn_once_and_as_it_would_be_afresh() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static UPLOADS: AtomicUsize = AtomicUsize::new(0);
    let mut world = World::new(Landform::Flat, 0);
    let mut scenery = Scenery::new(1, DetailDistances::FULL, |mesh: &ChunkMesh| {
        UPLOADS.fetch_add(1, Relaxed);
        mesh.clone()
    });
    world.set_flowing(true);
    fill(&mut world, &mut scenery, BlockPos::new(0, 3, -3).into(), Block::SPOUT);
    fill(
        &mut world,
        &mut scenery,
        BlockBox::new(BlockPos::new(1, -1, -4), BlockPos::new(2, -1, -3)),
        Block::WATER,
    );
    catch_up(&mut scenery, &world, DVec3::ZERO, 4.0);
    let before = UPLOADS.load(Relaxed);
    flow(&mut world, &mut scenery, 0..200);
    assert_eq!(UPLOADS.load(Relaxed), before);

    let view = looking_north(DVec3::Z * 3.0);
    let drawn = |scenery: &TestScenery| -> Vec<(ChunkPos, u32)> {
        let falls = |water: &VisibleWater| water.mesh.range(crate::meshing::WaterPart::Falls).len() as u32;
        scenery.water_in_view(&view, 32.0).iter().map(|water| (water.pos, falls(water))).collect()
    };
    assert!(drawn(&scenery).iter().any(|&(_, falls)| falls > 0));
    assert_eq!(drawn(&scenery), drawn(&fresh(&world, DVec3::ZERO, 4.0)));
    for chunk in scenery.in_view(&view, 32.0) {
        chunk.runs(|pass, quads| assert!(pass != culling::BlockPass::Water || quads.is_empty()));
    }
}

#[test]
fn the_sun_reaches_the_bed_of_a_pool_once_that_has_drained() {
    let mut world = World::new(Landform::Flat, 0);
    let mut scenery = fresh(&world, DVec3::ZERO, 4.0);
    let layers = |low, high| BlockBox::new(BlockPos::new(2, low, 2), BlockPos::new(5, high, 5));
    fill(&mut world, &mut scenery, layers(-6, -1), Block::WATER);
    fill(&mut world, &mut scenery, layers(-7, -7), Block::DRAIN);
    catch_up(&mut scenery, &world, DVec3::ZERO, 4.0);
    let bed = DVec3::new(3.5, -5.5, 3.5);
    assert_eq!(scenery.light_at(bed).x, 15.0 - 6.0);
    world.set_flowing(true);
    flow(&mut world, &mut scenery, 0..450);
    assert_eq!(scenery.light_at(bed).x, 15.0);
}

#[test]
fn only_what_can_be_seen_is_drawn_and_the_nearest_comes_first() {
    let mut world = World::new(Landform::Wilds, 0);
    let eye = DVec3::new(0.5, 11.0, 0.5);
    let mut scenery = fresh(&world, eye, 96.0);
    let drawn = |scenery: &TestScenery, part: MeshPart| {
        let mut count = 0;
        for chunk in scenery.in_view(&looking_north(eye), 96.0) {
            let mut meshes = scenery.columns.values().flat_map(MeshedColumn::meshes);
            let whole = meshes
                .find(|uploaded| std::ptr::eq(&uploaded.mesh, chunk.mesh()))
                .unwrap()
                .ranges
                .whole(part);
            chunk.runs(|_, run| count += run.filter(|quad| whole.contains(quad)).count());
        }
        count
    };
    let all = |part: MeshPart| {
        scenery
            .columns
            .values()
            .flat_map(MeshedColumn::meshes)
            .map(|uploaded| uploaded.ranges.whole(part).len())
            .sum::<usize>()
    };
    assert!(2 * drawn(&scenery, MeshPart::Lit) < all(MeshPart::Lit) && drawn(&scenery, MeshPart::Lit) > 1000);
    assert!(
        10 * (drawn(&scenery, MeshPart::Unlit) + drawn(&scenery, MeshPart::Curtain)) < all(MeshPart::Unlit)
    );
    let depths: Vec<f32> = scenery
        .in_view(&looking_north(eye), 96.0)
        .iter()
        .map(|seen| (seen.offset + 16.0).length().round())
        .collect();
    assert!(depths.is_sorted());

    // It is dark under a large roof, but the player can see out on the far side, so no curtain may be drawn.
    fill(
        &mut world,
        &mut scenery,
        BlockBox::new(BlockPos::new(-96, 125, -128), BlockPos::new(95, 125, 31)),
        Block::STONE,
    );
    catch_up(&mut scenery, &world, eye, 96.0);
    assert_eq!(drawn(&scenery, MeshPart::Curtain), 0);
}

#[test]
fn the_viewshed_culls_much_of_the_land_but_never_a_face_that_a_ray_from_the_eye_meets() {
    let (mut world, mut random) = (World::new(Landform::Wilds, 0), Random::new(5));
    let mut scenery = Scenery::new(1, DetailDistances::SPARE, ChunkMesh::clone);
    // A bridge and a tunnel are seen under and through.
    for (low, high, block) in
        [([-20, 12, -14], [20, 20, -9], Block::STONE), ([-2, 2, -110], [2, 8, -16], Block::AIR)]
    {
        let region = BlockBox::new(BlockPos(low.into()), BlockPos(high.into()));
        fill(&mut world, &mut scenery, region, block);
    }
    let (mut drawn, mut whole, mut rays) = (0, 0, 0);
    let is_solid = |pass| matches!(pass, culling::BlockPass::Opaque | culling::BlockPass::Distance);
    for _ in 0..24 {
        let place = DVec3::new(random.between(-30.0, 30.0).into(), 127.0, random.between(-40.0, 10.0).into());
        let rise = [1.6, 1.6, 25.0][random.below(3) as usize];
        let eye = place.with_y(world.floor_height(place).unwrap() + rise);
        let turn = Quat::from_rotation_y(random.between(0.0, 7.0))
            * Quat::from_rotation_x(random.between(-1.0, 0.4));
        catch_up(&mut scenery, &world, eye, 96.0);

        let mut faces: Vec<Aabb> = Vec::new();
        for mut chunk in scenery.in_view(&Frustum::new(eye, turn, Vec2::ONE), 96.0) {
            let corner =
                |vertex| eye + (chunk.offset + crate::meshing::position(vertex).as_vec3()).as_dvec3();
            let quads = &chunk.mesh().quads;
            chunk.runs(|pass, run| {
                if is_solid(pass) {
                    let ends = run.map(|quad| [0, 2].map(|at| corner(quads[quad as usize][at])));
                    faces.extend(ends.map(|[a, b]| Aabb { min: a.min(b), max: a.max(b) }));
                }
            });
            chunk.sieve = None;
            chunk.runs(|pass, run| whole += if is_solid(pass) { run.len() } else { 0 });
        }
        drawn += faces.len();
        for _ in 0..150 {
            let spot = Vec2::from([(); 2].map(|()| random.between(-1.0, 1.0)));
            let way = (turn * spot.extend(-1.0)).normalize().as_dvec3();
            let is_wall = |block: Block| block.is_opaque() || block.appearance() == Appearance::Leafy;
            let Some(hit) = world.reader().cast_ray(eye, way, 96.0, is_wall) else { continue };
            // A ray that enters a dark cave meets its curtain first.
            let is_dark = |length: i32| scenery.light_at(eye + way * f64::from(length)).max_element() < 1.0;
            if hit.block.is_opaque() && !(0..hit.distance as i32).any(is_dark) {
                let point = eye + way * hit.distance;
                assert!(
                    faces.iter().any(|face| face.nearest(point).distance(point) < 1e-3),
                    "{eye} to {point}"
                );
                rays += 1;
            }
        }
    }
    assert!(rays > 1500 && 3 * drawn < 2 * whole, "{rays} rays; {drawn} of {whole}");
}

#[test]
fn weeds_grow_only_under_water_on_a_soft_bed_and_go_when_it_drains() {
    let mut world = World::new(Landform::Flat, 0);
    let mut scenery = fresh(&world, DVec3::ZERO, 4.0);
    let layers = |low, high| BlockBox::new(BlockPos::new(1, low, 1), BlockPos::new(30, high, 30));
    let mut weeds_after = |region: BlockBox, block: Block| {
        fill(&mut world, &mut scenery, region, block);
        catch_up(&mut scenery, &world, DVec3::ZERO, 4.0);
        let meshes = scenery.columns.values().flat_map(MeshedColumn::meshes);
        meshes.map(|uploaded| uploaded.ranges.whole(MeshPart::Weeds).len() / 2).sum::<usize>()
    };
    assert_eq!(weeds_after(layers(-4, -1), Block::WATER), 0);
    assert!((60..300).contains(&weeds_after(layers(-5, -5), Block::SAND)));
    assert_eq!(weeds_after(layers(-4, -1), Block::AIR), 0);
}
