use proptest::prelude::*;
use squishbox::glam::DVec3;
use squishbox::{Action, Block, Controls};

use crate::rig::{Rig, TICK, assert_near, play, seeded};
use crate::shape_oracle::any_shape;

fn level_speed(rig: &Rig) -> f64 {
    rig.velocity().with_y(0.0).length()
}

#[test]
fn each_gait_reaches_its_speed_and_stops_within_its_time() {
    let gaits = [
        ("hold forward", 4.317, 0.25),
        ("hold forward right", 4.317, 0.25),
        ("hold forward sprint", 5.612, 0.25),
        ("hold back left sneak", 1.295, 0.25),
        ("tp 0 9 0; fly on; hold forward left", 10.9, 0.25),
        ("tp 0 9 0; fly on; hold forward sprint", 21.6, 0.25),
        ("movement classic; hold forward", 10.0, TICK),
        ("movement classic; hold forward right sprint", 10.0, TICK),
    ];
    for (start, speed, time) in gaits {
        let mut rig = play(&format!("{start}; wait {time}"));
        assert_near(level_speed(&rig), speed, 1e-9);
        let before = rig.position();
        rig.run("wait 1");
        assert_near(rig.position().distance(before), speed, 1e-9);
        rig.run(&format!("release forward back left right; wait {time}"));
        assert_eq!(rig.velocity(), DVec3::ZERO, "{start}");
    }
}

#[test]
fn yaw_zero_is_north_and_ninety_is_east() {
    for (look, action, way) in [
        (0, "forward", DVec3::NEG_Z),
        (90, "forward", DVec3::X),
        (0, "right", DVec3::X),
        (-90, "left", DVec3::Z),
    ] {
        assert_eq!(play(&format!("look {look} -40; hold {action}; wait 1")).velocity().normalize(), way);
    }
}

#[test]
fn the_classic_jump_is_on_its_parabola_at_every_tick() {
    let mut rig = play("movement classic; tap jump");
    let heights = rig.trace(122.0 * TICK, |rig| (rig.position().y, rig.on_ground()));
    for (tick, (height, on_ground)) in (1..).zip(heights) {
        let time = f64::from(tick) * TICK;
        assert_near(height, 10.0 * time - 4.9 * time * time, 1e-9);
        assert!(!on_ground);
    }
    // 2.041 s in the air ends within the 123rd tick.
    assert_eq!(rig.trace(TICK, |rig| (rig.position().y, rig.on_ground())), [(0.0, true)]);
}

#[test]
fn the_standard_jump_peaks_at_a_block_and_a_quarter() {
    assert_near(play("tap jump").peak(1.0, |rig| rig.position().y), 1.25, 0.001);
    assert_eq!(
        play("fill -3 0 -30 3 0 -2 stone; hold forward jump; wait 1.5; release jump; wait 1").position().y,
        1.0
    );
    assert_eq!(
        play("fill -3 0 -30 3 1 -2 stone; hold forward jump; wait 1.5; release jump; wait 1").position().y,
        0.0
    );
}

#[test]
fn only_standard_movement_steers_in_the_air() {
    assert!(play("tap jump; wait 0.1; hold right; wait 0.3").position().x > 1.0);
    let classic = play("movement classic; tap forward jump; wait 0.1; hold right back; wait 1");
    assert_eq!(classic.velocity().with_y(0.0), DVec3::NEG_Z * 10.0);
}

#[test]
fn the_classic_take_off_carries_up_a_wall_and_onto_it() {
    let rig = play("movement classic; fill -3 0 -40 3 2 -1 stone; tap forward jump; wait 3");
    assert_eq!(rig.position().y, 3.0);
}

#[test]
fn the_classic_box_fits_a_one_by_two_gap_exactly() {
    let rig =
        play("movement classic; fill -3 0 -5 3 4 -3 stone; fill 0 0 -5 0 1 -3 air; hold forward; wait 1");
    assert_near(rig.position().z, -9.5, 1e-9);
    let offset = play(
        "movement classic; fill -3 0 -5 3 4 -3 stone; fill 0 0 -5 0 1 -3 air; tp 0.51 0 0.5; hold forward; wait 1",
    );
    assert_near(offset.position().z, -1.5, 1e-9);
}

#[test]
fn each_table_has_its_box_eye_and_pitch_limit() {
    for (movement, size, eye, pitch) in
        [("standard", [0.6, 1.8, 0.6], 1.62, 89.9), ("classic", [1.0, 2.0, 1.0], 1.6, 60.0)]
    {
        let rig = play(&format!("look 0 -500; movement {movement}"));
        let player = rig.0.player();
        assert!((player.bounds().max - player.bounds().min).abs_diff_eq(size.into(), 1e-12));
        assert_eq!((player.eye().y, player.look().pitch), (eye, -pitch));
    }
}

#[test]
fn a_jump_is_forgiven_for_a_tenth_of_a_second_after_an_edge() {
    for (movement, ticks_late, jumps) in
        [("standard", 0, true), ("standard", 5, true), ("standard", 6, false), ("classic", 0, false)]
    {
        let mut rig = play(&format!("scene void; movement {movement}; set 0 -1 0 stone; hold forward"));
        while rig.on_ground() {
            rig.run("wait 0.017");
        }
        rig.run(&format!("wait {}; tap jump; wait 0.017", f64::from(ticks_late) * TICK));
        assert_eq!(rig.velocity().y > 0.0, jumps, "{movement}, {ticks_late} ticks late");
    }
}

#[test]
fn a_jump_is_forgiven_for_a_tenth_of_a_second_before_landing() {
    for (movement, ticks_early, jumps) in
        [("standard", 1, true), ("standard", 6, true), ("standard", 7, false), ("classic", 1, false)]
    {
        let start = format!("movement {movement}; tp 0 3 0");
        let fall = 1 + play(&start).trace(2.0, Rig::on_ground).iter().position(|&landed| landed).unwrap();
        let rig = play(&format!("{start}; wait {}; tap jump; wait 0.2", (fall - ticks_early) as f64 * TICK));
        assert_eq!(rig.position().y > 0.0, jumps, "{movement}, {ticks_early} ticks early");
    }
}

#[test]
fn there_is_no_second_jump_in_the_air() {
    let mut rig = play("tap jump; wait 0.05; tap jump; wait 0.2; tap jump");
    assert_near(rig.peak(2.0, |rig| rig.position().y), 1.25, 0.001);
    assert!(!rig.0.player().is_flying(), "scripted jumps never start a flight");
    assert!(play("tp 0 9 0; tap jump; wait 0.05").velocity().y < 0.0);
}

#[test]
fn a_head_bump_ends_the_rise() {
    let mut rig = play("set 0 2 0 stone; tap jump");
    let trace = rig.trace(0.2, |rig| (rig.position().y, rig.velocity().y));
    let bump = trace.iter().position(|&(_, upward)| upward <= 0.0).unwrap();
    assert_near(trace[bump].0, 0.2, 1e-9);
    assert!(trace[bump + 1].0 < 0.2);
}

#[test]
fn the_fastest_fall_still_lands_on_one_block_far_from_any_loaded_ground() {
    let mut rig = play("scene void; set 900000 -200 -900000 stone; tp 900000.5 500 -899999.5");
    assert_eq!(rig.peak(12.0, |rig| -rig.velocity().y), 78.4);
    assert_eq!((rig.position().y, rig.on_ground()), (-199.0, true));

    let hills = play("scene hills 5; tp -700000.5 400 300000.5; wait 9");
    assert!(hills.on_ground() && hills.position().y > -30.0);
}

#[test]
fn sliding_along_a_wall_never_snags_on_a_seam() {
    for x in [0, -1_000_000, 999_990] {
        let mut rig = play(&format!(
            "fill {0} 0 -200 {0} 2 9 stone; tp {x}.0 0 0; look 30 0; hold forward; wait 1",
            x + 1
        ));
        for speed in rig.trace(30.0, |rig| -rig.velocity().z) {
            assert_near(speed, 4.317 * 30_f64.to_radians().cos(), 1e-6);
        }
        assert_near(rig.position().x, f64::from(x) + 0.7, 1e-6);
    }
}

#[test]
fn sneaking_never_drops_off_an_edge_or_an_outer_corner() {
    for movement in ["standard", "classic"] {
        for yaw in (0..360).step_by(15) {
            let mut rig = play(&format!(
                "set 0 3 0 stone; movement {movement}; tp 0.5 4 0.5; look {yaw} 0; hold sneak forward"
            ));
            assert!(
                rig.trace(3.0, |rig| rig.on_ground() && rig.position().y == 4.0).iter().all(|&stays| stays),
                "{movement} {yaw}"
            );
            assert!(
                (rig.position() - 0.5).with_y(0.0).abs().max_element() > 0.75,
                "the player can lean over the edge"
            );
        }
    }
}

#[test]
fn any_part_of_the_footprint_is_enough_to_stand_on() {
    assert!(play("set 0 3 0 stone; tp 1.29 4 1.29; wait 1").position().y == 4.0);
    assert!(play("set 0 3 0 stone; tp 1.31 4 0.5; wait 1").position().y == 0.0);
}

#[test]
fn a_box_inside_blocks_leaves_by_the_shortest_free_way() {
    let cases = [
        ("tp 0.5 -0.4 0.5", [0.5, 0.0, 0.5]),
        ("tp 0.5 -200 0.5", [0.5, 0.0, 0.5]),
        ("fill 3 0 -9 9 9 9 stone; tp 3.1 0 0.5", [2.7, 0.0, 0.5]),
        ("fill 3 0 -9 9 9 9 stone; tp 2.8 -0.1 0.5", [2.7, 0.0, 0.5]),
        ("fill -9 3 -9 9 9 9 stone; tp 0.5 1.5 0.5", [0.5, 1.2, 0.5]),
        ("fill -9 0 -9 9 0 9 stone", [0.5, 1.0, 0.5]),
    ];
    for (script, expected) in cases {
        let position = play(script).position();
        assert!(position.abs_diff_eq(expected.into(), 1e-9), "{script}: {position}");
    }
}

#[test]
fn a_double_tap_of_jump_starts_and_ends_a_flight() {
    let (mut rig, mut controls) = (play(""), Controls::default());
    let mut tap_and_wait = |rig: &mut Rig, ticks: u32| {
        controls.press(Action::Jump);
        controls.release(Action::Jump);
        (0..ticks).for_each(|_| _ = rig.0.step(&controls.next_tick()));
        rig.0.player().is_flying()
    };
    assert!(!tap_and_wait(&mut rig, 40) && !tap_and_wait(&mut rig, 10));
    assert!(tap_and_wait(&mut rig, 120) && rig.position().y > 1.0 && rig.velocity() == DVec3::ZERO);
    assert!(tap_and_wait(&mut rig, 10) && !tap_and_wait(&mut rig, 60) && rig.on_ground());
}

#[test]
fn falling_out_of_the_world_leads_back_to_the_spawn() {
    assert_eq!(play("tp 1000005 0 0; wait 8").position(), DVec3::new(0.5, 0.0, 0.5));
    let dug_through = play("fill 0 -256 0 0 -1 0 air; wait 8");
    assert!(dug_through.on_ground() && dug_through.position().distance(DVec3::new(0.5, 0.0, 0.5)) == 1.0);
}

#[test]
fn motion_is_the_same_in_every_octant_and_at_the_edge_of_the_world() {
    let route = |[x, y, z]: [i32; 3]| {
        let mut rig = play(&format!(
            "scene void; tp {x} {y} {z}; fill ~-20 ~-1 ~-20 ~20 ~-1 ~20 stone; fill ~2 ~ ~-9 ~9 ~ ~-2 stone"
        ));
        rig.run("look 37 0; hold forward sprint jump; wait 1.7; look 200 0; release jump; wait 1");
        rig.position() - DVec3::new(x.into(), y.into(), z.into())
    };
    let expected = route([0; 3]);
    for octant in 0..8 {
        let origin = [(1, 999_970), (2, 203), (4, 999_961)]
            .map(|(bit, far)| if octant & bit == 0 { far } else { -far });
        assert!(route(origin).abs_diff_eq(expected, 1e-6), "{origin:?}");
    }
}

fn any_block() -> impl Strategy<Value = Block> {
    prop_oneof![1 => Just(Block::STONE), 2 => any_shape()]
}

fn any_command() -> impl Strategy<Value = String> {
    let action = || prop::sample::select(Action::all().map(Action::name).collect::<Vec<_>>());
    prop_oneof![
        6 => action().prop_map(|action| format!("hold {action}")),
        3 => action().prop_map(|action| format!("release {action}")),
        2 => action().prop_map(|action| format!("tap {action}")),
        4 => (0..24, -90..90).prop_map(|(yaw, pitch)| format!("look {} {pitch}", yaw * 15)),
        2 => [-4.0..4.0, 0.0..6.0, -4.0..4.0].prop_map(|[x, y, z]| format!("tp {x} {y} {z}")),
        3 => ([-1..2, -1..3, -1..2], any_block()).prop_map(|([x, y, z], block)| format!("set ~{x} ~{y} ~{z} {block}")),
        3 => prop::sample::select(vec!["movement classic", "movement standard", "fly on", "fly off"]).prop_map(String::from),
        1 => prop::sample::select(vec!["fruit 11 ~ ~4 ~ 0 -60 0", "fruit 8 ~2 ~1 ~ -90 0 0", "jelly ~ ~1 ~", "plush ~ ~ ~"]).prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn after_any_inputs_in_any_blocks_the_player_overlaps_no_block(
        blocks in prop::collection::vec(([-6..6, 0..7, -6..6], any_block()), 0..600),
        commands in prop::collection::vec((any_command(), 0..15), 40),
    ) {
        let mut rig = play(&blocks.iter().map(|([x, y, z], block)| format!("set {x} {y} {z} {block};")).collect::<String>());
        for (command, ticks) in commands {
            rig.run(&command);
            prop_assert!(!rig.player_is_in_a_block(), "after {}", command);
            let trace = rig.trace(f64::from(ticks) * TICK, |rig| rig.position().is_finite() && !rig.player_is_in_a_block());
            prop_assert!(!trace.contains(&false), "in the ticks after {}", command);
        }
    }
}
