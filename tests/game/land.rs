use std::collections::BTreeSet;

use squishbox::glam::{DVec3, IVec3};
use squishbox::{Block, BlockBox, BlockPos};

use crate::rig::{Rig, play};

const SIDES: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];
const LEAVES: [Block; 4] = [Block::LEAVES, Block::PINE_NEEDLES, Block::BLOSSOM, Block::MAPLE_LEAVES];

fn region(min: [i32; 3], max: [i32; 3]) -> BlockBox {
    BlockBox::new(BlockPos(min.into()), BlockPos(max.into()))
}

impl Rig {
    fn at(&self, pos: IVec3) -> Block {
        self.0.world().block(BlockPos(pos))
    }

    /// The highest solid block of a column.
    fn top(&self, x: i32, z: i32) -> IVec3 {
        IVec3::new(
            x,
            self.0.world().floor_height(DVec3::new(x.into(), 600.0, z.into())).unwrap() as i32 - 1,
            z,
        )
    }
}

#[test]
fn every_seed_gives_its_own_land_and_a_spawn_on_dry_open_ground_with_a_view() {
    let extremes =
        ["4294967295", "4294967296", "18446744073709551615", "-9223372036854775808"].map(str::to_owned);
    let mut skylines = BTreeSet::new();
    for seed in (0..26).map(|seed| seed.to_string()).chain(extremes) {
        let rig = play(&format!("scene hills {seed}; wait 0.5"));
        let (feet, eye) = (BlockPos::containing(rig.position()).0, rig.0.player().eye());
        assert!(rig.on_ground() && rig.top(0, 0) == feet - IVec3::Y, "{seed}");
        assert_eq!(
            [rig.at(feet - IVec3::Y), rig.at(feet), rig.at(feet + IVec3::Y)],
            [Block::GRASS, Block::AIR, Block::AIR],
            "{seed}"
        );
        for aside in [-0.3, 0.0, 0.3] {
            assert_eq!(rig.0.world().cast_ray(eye, DVec3::new(aside, 0.15, -1.0), 40.0), None, "{seed}");
        }
        assert!(skylines.insert((-4..4).map(|x| rig.top(8 * x, -60).y).collect::<Vec<i32>>()), "{seed}");
    }
}

#[test]
fn every_biome_lies_within_a_short_flight() {
    let rig = play("scene hills 1");
    let mut seen = BTreeSet::new();
    for (x, z) in (-8..8).flat_map(|x| (-8..8).map(move |z| (96 * x, 96 * z))) {
        for top in region([x, 0, z], [x + 15, 0, z + 15]).iter().map(|BlockPos(at)| rig.top(at.x, at.z)) {
            seen.extend([rig.at(top).name(), rig.at(top + IVec3::Y).name()]);
        }
    }
    for name in [
        "grass",
        "leaves",
        "pine-needles",
        "snow",
        "stone",
        "sand",
        "red-sand",
        "cactus",
        "water",
        "tuft",
        "poppy",
    ] {
        assert!(seen.contains(name), "no {name} among {seen:?}");
    }
}

#[test]
fn the_land_has_caves_and_overhangs_and_no_bare_wall_of_water() {
    let rig = play("scene hills");
    let (mut caves, mut overhangs, mut water) = (0, 0, 0);
    for BlockPos(pos) in region([-110, -50, -150], [60, 100, -10]).iter() {
        let block = rig.at(pos);
        caves += usize::from(block == Block::AIR && pos.y < -20);
        let is_ground = |block| matches!(block, Block::GRASS | Block::SNOW);
        overhangs += usize::from(
            is_ground(block)
                && !rig.at(pos + IVec3::Y).is_solid()
                && (2..9).any(|up| rig.at(pos + IVec3::Y * up) == Block::STONE),
        );
        if block == Block::WATER {
            water += 1;
            assert!(
                SIDES.into_iter().chain([IVec3::NEG_Y]).all(|way| rig.at(pos + way) != Block::AIR),
                "{pos}"
            );
        } else if block != Block::AIR && !block.is_solid() {
            assert!(rig.at(pos - IVec3::Y).is_solid(), "a plant floats at {pos}");
        }
    }
    assert!(caves > 5000 && overhangs > 10 && water > 1000, "{caves} {overhangs} {water}");
}

#[test]
fn the_blocks_are_the_same_in_any_order_of_generation() {
    let cells: Vec<BlockPos> = region([-70, -30, -130], [70, 90, 10]).iter().step_by(13).collect();
    let (forwards, backwards) = (play("scene hills 9"), play("scene hills 9; tp 900 200 0; wait 2.1"));
    let mut reversed: Vec<Block> = cells.iter().rev().map(|pos| backwards.at(pos.0)).collect();
    reversed.reverse();
    assert!(cells.iter().map(|pos| forwards.at(pos.0)).eq(reversed));
}

#[test]
fn trees_are_whole_across_chunk_borders() {
    let rig = play("scene hills");
    let is_top =
        |pos: &IVec3| rig.at(*pos) == Block::BIRCH_WOOD && rig.at(*pos + IVec3::Y) != Block::BIRCH_WOOD;
    let on_borders = region([-450, 0, -100], [450, 16, 450])
        .iter()
        .map(|pos| pos.0)
        .filter(|pos| matches!(pos.x & 31, 0 | 31) || matches!(pos.z & 31, 0 | 31));
    let tops: Vec<IVec3> = on_borders.filter(is_top).collect();
    assert!(tops.len() > 5, "{}", tops.len());
    for top in tops {
        assert!(SIDES.iter().all(|&way| rig.at(top + way * 2 - IVec3::Y).is_solid()), "{top}");
        assert!(LEAVES.contains(&rig.at(top + IVec3::Y)), "{top}");
    }
}

#[test]
fn the_land_ends_at_the_edge_of_the_world() {
    let rig = play("scene hills");
    assert!(rig.block(1_000_000, -64, -1_000_000).is_solid());
    assert!((-70..130).all(|y| rig.block(1_000_001, y, -1_000_000) == Block::AIR
        && rig.block(1_000_000, y, -1_000_001) == Block::AIR));
}

#[test]
fn a_plant_goes_with_the_block_under_it_and_needs_one_to_stand_on() {
    let mut rig = play("set 0 0 -2 dirt; set 0 1 -2 poppy; look 0 -35; tap remove; wait 0.1");
    assert_eq!([rig.block(0, 0, -2), rig.block(0, 1, -2)], [Block::AIR; 2]);
    rig.run("undo; look 0 0; select stone; tap place; wait 0.1");
    assert_eq!(rig.block(0, 1, -2), Block::STONE, "a block takes a plant's place");
    rig.run("select daisy; tap place; wait 0.1");
    assert_eq!(rig.block(0, 1, -1), Block::AIR);
}
