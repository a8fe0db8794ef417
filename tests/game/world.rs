use proptest::prelude::*;
use serde_json::json;
use squishbox::glam::DVec3;
use squishbox::{Block, BlockPos};

use crate::rig::{assert_near, play, seeded};

#[test]
fn the_floor_is_the_highest_top_at_or_below_the_point() {
    let rig = play("set -1 5 -1 stone; set -1 300 -1 glass; set -1 8 -1 water");
    let floor = |y: f64| rig.0.world().floor_height(DVec3::new(-0.5, y, -0.001));
    let expected = [
        (1e300, 301.0),
        (300.9, 6.0),
        (9.5, 6.0),
        (6.0, 6.0),
        (5.99, 0.0),
        (0.0, 0.0),
        (-3.5, -4.0),
        (-255.0, -255.0),
    ];
    for (y, height) in expected {
        assert_eq!(floor(y), Some(height), "at {y}");
    }
    assert_eq!(floor(-255.5), None);
    assert_eq!(rig.0.world().floor_height(DVec3::new(0.0, 7.0, -0.5)), Some(0.0));
    assert_eq!(play("scene void").show("floor 0 100 0"), json!({"floor": null}));
}

#[test]
fn blocks_exist_over_the_whole_range_and_no_farther() {
    let mut rig = play("set 1000000 511 -1000000 gold");
    assert_eq!(rig.block(1_000_000, 511, -1_000_000), Block::GOLD);
    assert_eq!(
        [rig.block(-1_000_000, -256, 1_000_000), rig.block(-1_000_000, -1, 1_000_000)],
        [Block::STONE, Block::GRASS]
    );
    for (x, y, z) in [(1_000_001, -9, 0), (0, -9, -1_000_001), (0, -257, 0), (i32::MAX, i32::MIN, i32::MAX)] {
        assert_eq!(rig.block(x, y, z), Block::AIR);
    }
    assert_eq!(
        rig.show("region 999999 -300 0 1000040 -255 0"),
        json!({"count": 4, "min": [999_999, -256, 0], "max": [1_000_000, -255, 0]})
    );
}

#[test]
fn a_fill_takes_its_corners_in_any_order_in_all_eight_octants() {
    let mut rig = play("scene void; fill 40 -3 -33 -35 70 2 brick");
    assert_eq!(
        rig.show("region -99 -99 -99 99 99 99"),
        json!({"count": 76 * 74 * 36, "min": [-35, -3, -33], "max": [40, 70, 2]})
    );
    assert_eq!(rig.show("region 41 0 0 99 9 9"), json!({"count": 0, "min": null, "max": null}));
    assert_eq!(rig.show("block -35.5 0 0")["block"], "air");
}

#[test]
fn the_stairs_go_down_one_block_a_step_on_all_four_sides() {
    let mut rig = play("scene stairs");
    assert_eq!(rig.position(), DVec3::new(0.5, 0.0, 10.5));
    assert_eq!(
        rig.show("region -20 0 -20 20 20 20"),
        json!({"count": 125, "min": [-7, 0, -7], "max": [7, 5, 7]})
    );
    for way in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
        let floors = (0..9).map(|out| {
            rig.0
                .world()
                .floor_height(way * f64::from(out) + way.cross(DVec3::Y) * 2.0 + DVec3::new(0.5, 50.0, 0.5))
        });
        assert_eq!(floors.flatten().collect::<Vec<f64>>(), [6.0, 6.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
    }
    rig.run("hold forward jump");
    assert!(
        rig.trace(6.0, |rig| rig.on_ground() && rig.position().y == 6.0).contains(&true),
        "they can be climbed"
    );
}

#[test]
fn chunks_are_dropped_behind_the_player_and_edits_are_kept() {
    let mut rig = play("scene hills; set 3 70 3 gold; set 3 -5 3 air; fly on");
    let mut most = 0;
    for _ in 0..30 {
        rig.run("tp ~500 100 ~; show region ~-64 0 ~-64 ~64 0 ~64; wait 2");
        most = most.max(rig.0.world().loaded_chunks());
    }
    assert!((100..400).contains(&most), "{most}");
    assert_eq!([rig.block(3, 70, 3), rig.block(3, -5, 3)], [Block::GOLD, Block::AIR]);
}

#[test]
fn a_ray_with_no_end_or_no_direction_still_returns() {
    let rig = play("");
    assert_eq!(rig.0.world().cast_ray(DVec3::ONE, DVec3::Y, f64::INFINITY), None);
    assert_eq!(rig.0.world().cast_ray(DVec3::ONE, DVec3::ZERO, 5.0), None);
    assert_eq!(rig.0.world().cast_ray(DVec3::NAN, DVec3::NEG_Y, 5.0), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_ray_stops_at_the_nearest_of_all_the_blocks_in_its_way(
        blocks in prop::collection::vec([-4..4, -4..4, -4..4], 60),
        origin in [-4.0..4.0, -4.0..4.0, -4.0..4.0],
        direction in [-1.0..1.0, -1.0..1.0, -1.0..1.0],
    ) {
        let rig = play(&format!("scene void; {}", blocks.iter().map(|[x, y, z]| format!("set {x} {y} {z} stone;")).collect::<String>()));
        let (origin, direction) = (DVec3::from(origin), DVec3::from(direction).normalize());
        let entry = |pos: BlockPos| {
            let (a, b) = ((pos.bounds().min - origin) / direction, (pos.bounds().max - origin) / direction);
            Some((a.min(b).max_element(), pos)).filter(|&(enters, _)| (0.0..6.0).contains(&enters) && enters < a.max(b).min_element())
        };
        let nearest = blocks.iter().filter_map(|&at| entry(BlockPos(at.into()))).min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = rig.0.world().cast_ray(origin, direction, 6.0);
        prop_assert_eq!(hit.map(|hit| hit.pos), nearest.map(|(_, pos)| pos));
        if let Some((hit, (distance, _))) = hit.zip(nearest) {
            assert_near(hit.distance, distance, 1e-9);
            prop_assert_eq!(BlockPos::containing(origin + direction * (distance - 1e-7)).0, hit.pos.0 + hit.normal);
        }
    }
}

#[test]
fn a_vast_survey_does_not_keep_every_chunk_that_it_reads() {
    let rig = play("");
    let row = squishbox::BlockBox::new(BlockPos::new(0, -1, 0), BlockPos::new(639_999, -1, 0));
    assert_eq!(rig.0.world().survey(row).count, 640_000);
    assert!(rig.0.world().loaded_chunks() < 17_000, "of 20,000");
}

#[test]
fn a_ray_whose_reach_is_not_a_number_hits_nothing() {
    assert_eq!(play("").0.world().cast_ray(DVec3::Y, DVec3::NEG_Y, f64::NAN), None);
}
