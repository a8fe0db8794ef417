use proptest::prelude::*;
use serde_json::json;
use squishbox::glam::DVec3;
use squishbox::{Block, BlockPos, Event, Input, Tier};

use crate::rig::{Rig, TICK, assert_near, play, seeded};

const WAYS: [(&str, [i32; 2], f64); 4] =
    [("north", [0, -1], 0.0), ("east", [1, 0], 90.0), ("south", [0, 1], 180.0), ("west", [-1, 0], 270.0)];

/// A slope five wide that comes down to the floor in the cell at the origin, with a landing at its top.
fn slope(facing: &str, [x, z]: [i32; 2], steps: i32) -> String {
    let row = |back: i32, bottom: i32, top: i32, block: &str| {
        format!(
            "fill {} {bottom} {} {} {top} {} {block};",
            -x * back - 2 * z,
            -z * back - 2 * x,
            -x * back + 2 * z,
            -z * back + 2 * x
        )
    };
    let ramps = (0..steps)
        .map(|step| row(step, 0, step, "stone") + &row(step, step, step, &format!("ramp facing={facing}")));
    ramps.chain((steps..steps + 12).map(|back| row(back, 0, steps - 1, "stone"))).collect()
}

impl Rig {
    /// How far a point is under the surface of the block that it is in.
    fn burial(&self, point: DVec3) -> f64 {
        let cell = BlockPos::containing(point);
        let top = self.0.world().floor_height(point.with_y(cell.bounds().max.y));
        top.map_or(0.0, |top| (top - point.y).max(0.0))
    }
}

#[test]
fn a_ball_rolls_down_a_ramp_at_five_sevenths_of_g_sin_theta_and_straight() {
    for (facing, [x, z], _) in WAYS {
        for tier in [1, 6, 11].into_iter().filter_map(Tier::new) {
            let (way, lift) =
                (DVec3::new(x.into(), 0.0, z.into()), f64::from(tier.radius()) * 2.0_f64.sqrt());
            let start = DVec3::new(0.5, 28.5 + lift, 0.5) - way * 28.0;
            let mut rig = play(&format!(
                "tp 9 0 9; {} fruit {} {} {} {}; wait 0.5",
                slope(facing, [x, z], 30),
                tier.number(),
                start.x,
                start.y,
                start.z
            ));
            let speeds = rig.trace(2.5, |rig| f64::from(rig.toy(0).velocity().length()));
            // Rolling resistance takes 2% of it.
            let expected = 5.0 / 7.0 * 9.8 * 45_f64.to_radians().sin() * 0.98;
            for half_second in speeds.chunks_exact(30) {
                assert_near((half_second[29] - half_second[0]) / (29.0 * TICK), expected, 0.02 * expected);
            }
            assert_near((rig.toy(0).position() - start).dot(way.cross(DVec3::Y)), 0.0, 1e-3);
        }
    }
}

#[test]
fn soft_toys_tumble_down_a_ramp_to_its_foot() {
    for toy in ["jelly", "plush"] {
        let rig = play(&format!("tp 9 0 9; {} {toy} -5.5 7.6 0.5; wait 5", slope("east", [1, 0], 8)));
        assert!(rig.toy(0).position().x > 1.0 && rig.toy(0).position().y < 0.7, "{toy}");
    }
}

#[test]
fn the_player_walks_up_and_down_a_ramp_without_slowing_or_leaving_the_ground() {
    for ((facing, [x, z], yaw), (movement, speed)) in
        WAYS.into_iter().zip([("standard", 4.317), ("classic", 10.0)].into_iter().cycle())
    {
        let start = format!("tp {} 0 {}", 0.5 + 3.0 * f64::from(x), 0.5 + 3.0 * f64::from(z));
        let mut rig = play(&format!(
            "{} movement {movement}; {start}; look {} 0; hold forward; wait 0.2",
            slope(facing, [x, z], 6),
            yaw + 180.0
        ));
        for (turn, height) in [(yaw, 6.0), (yaw + 180.0, 0.0)] {
            let steady = rig
                .trace(10.0 / speed, |rig| rig.on_ground() && (rig.velocity().length() - speed).abs() < 1e-6);
            assert!(!steady.contains(&false) && rig.position().y == height, "{facing} {}", rig.position());
            rig.run(&format!("look {turn} 0; wait 0.25"));
        }
    }
}

#[test]
fn the_player_stands_still_on_a_ramp_sneaks_down_it_and_is_stopped_by_its_back() {
    let mut rig = play(&format!("{} tp -1.5 9 0.5; wait 2", slope("east", [1, 0], 6)));
    assert!(rig.on_ground() && rig.position().abs_diff_eq(DVec3::new(-1.5, 2.8, 0.5), 1e-6));
    assert_near(rig.show("floor -1.25 9 0")["floor"].as_f64().unwrap(), 2.25, 1e-9);
    rig.run("look 90 0; hold sneak forward; wait 4");
    assert!(rig.position().x > 2.0 && rig.position().y == 0.0);
    assert_near(play("set 0 0 -3 ramp facing=north; hold forward; wait 2").position().z, -1.7, 1e-9);
}

#[test]
fn ice_is_slow_to_start_and_stop_on_and_a_ball_slides_over_it() {
    let mut rig = play("fill -40 -1 -40 40 -1 40 ice; fruit 5 3 0.4 0 0 0 -5; hold forward; wait 0.4");
    assert!((1.0..3.0).contains(&-rig.velocity().z));
    assert_near(rig.toy(0).velocity().z, -5.0 + 0.03 * 9.8 * 0.4, 0.03);
    rig.run("wait 2; release forward; wait 0.4");
    assert!(rig.velocity().z < -1.5);
}

#[test]
fn a_bounce_pad_throws_toys_and_the_player_four_blocks_up_unless_they_sneak() {
    for movement in ["standard", "classic"] {
        let mut rig = play(&format!("fill -9 -1 -9 9 -1 9 bounce-pad; movement {movement}"));
        assert_near(rig.peak(5.0, |rig| rig.position().y), 4.0, 0.01);
        rig.run("hold sneak; wait 3");
        assert_eq!(rig.peak(1.0, |rig| rig.position().y), 0.0);
    }
    for toy in ["fruit 1", "fruit 11", "jelly", "plush"] {
        let mut rig = play(&format!("fill 2 -1 -9 19 -1 9 bounce-pad; {toy} 10 1.5 0; wait 3"));
        assert_near(
            rig.peak(4.0, |rig| rig.toy(0).position().y - f64::from(rig.toy(0).toy().radius())),
            4.0,
            0.45,
        );
    }
}

#[test]
fn a_conveyor_carries_the_player_and_every_toy_at_its_speed() {
    for (facing, [x, z], _) in WAYS {
        let toys = "fruit 1 3 0.2 3; fruit 11 -4 1.2 -4; jelly 4 0.6 -4; plush -4 0.6 4";
        let rig = play(&format!("fill -30 -1 -30 30 -1 30 conveyor facing={facing}; {toys}; wait 3"));
        let belt = DVec3::new(x.into(), 0.0, z.into()) * 2.5;
        assert!(rig.velocity().abs_diff_eq(belt, 1e-6));
        assert!(rig.toys().iter().all(|toy| toy.velocity().as_dvec3().abs_diff_eq(belt, 0.05)), "{facing}");
    }
}

#[test]
fn a_fan_holds_things_up_at_half_its_reach_until_it_is_covered() {
    let mut rig = play("fruit 3 5.4 0.3 0.5; jelly 9.5 0.6 0.5; wait 3; fill 0 -1 0 9 -1 0 fan; wait 12");
    assert!(rig.toys().iter().all(|toy| (toy.position().y - 4.0).abs() < 0.05));
    assert_near(rig.position().y + 0.5, 4.0, 0.15);
    rig.run("fill -1 0 -1 10 0 1 glass; wait 3");
    assert!(rig.toys().iter().all(|toy| toy.position().y < 2.0) && rig.position().y == 1.0);
}

#[test]
fn a_fan_lifts_a_standing_player_in_either_movement() {
    for movement in ["standard", "classic"] {
        assert!(play(&format!("movement {movement}; set 0 -1 0 fan; wait 3")).position().y > 3.0);
    }
}

#[test]
fn a_fan_wakes_and_blows_along_what_lies_in_front_of_it_and_nothing_behind() {
    let rig = play(
        "tp 0.5 0 4.5; fruit 3 5.5 0.3 0.5; fruit 4 -3 0.4 0.5; wait 3; fill -1 0 0 -1 0 4 fan facing=east; wait 3",
    );
    assert!(rig.toy(0).position().x > 9.0 && rig.toy(1).is_asleep() && rig.position().x > 4.0);
}

#[test]
fn a_dispenser_drops_its_toy_at_its_rate_until_it_is_removed() {
    let mut rig = play("merging off; set 9 9 9 dispenser toy=grape every=0.50; wait 5");
    assert_eq!(rig.names(), ["grape"; 10]);
    assert_eq!(rig.show("block 9 9 9"), json!({"block": "dispenser", "toy": "grape", "every": "0.5"}));
    rig.run("set 9 9 9 air; wait 2; undo; wait 1");
    assert_eq!(rig.names().len(), 12);
    assert!(rig.refusal("set 0 0 0 dispenser every=7").contains("0.25, 0.5"));
    assert!(rig.refusal("set 0 0 0 ramp facing=up").contains("facing"));
}

#[test]
fn dispensers_hold_off_when_blocked_or_crowded() {
    assert_eq!(play("set 5 0 5 dispenser; set 9 1 9 dispenser toy=watermelon; wait 9").names().len(), 0);
    assert_eq!(play("merging off; fill 3 6 3 12 6 12 dispenser every=0.5; wait 9").names().len(), 300);
}

#[test]
fn a_block_placed_by_hand_is_turned_to_suit_and_a_paste_turns_it_too() {
    for (block, report) in [
        ("ramp", json!({"block": "ramp", "facing": "west"})),
        ("conveyor", json!({"block": "conveyor", "facing": "east", "speed": "2.5"})),
        ("fan", json!({"block": "fan", "facing": "up", "strength": "2"})),
    ] {
        let mut rig = play(&format!("select {block}; look 90 -40; tap place; wait 0.1"));
        assert_eq!(rig.show("block 2 0 0"), report);
    }
    let mut rig =
        play("set 5 0 5 ramp facing=east; copy 5 0 5 5 0 5; turn; paste 7 0 5; mirror z; paste 9 0 5");
    assert_eq!([7, 9].map(|x| rig.show(&format!("block {x} 0 5"))["facing"].clone()), ["south", "north"]);
}

#[test]
fn every_state_of_every_block_is_its_own_and_comes_back_from_its_text() {
    let mut all = std::collections::HashSet::new();
    for kind in Block::all() {
        let states = kind.choices().fold(vec![kind], |blocks, (property, _)| {
            blocks
                .iter()
                .flat_map(|block| {
                    property.choices.iter().map(|choice| block.with(property.name, choice).unwrap())
                })
                .collect()
        });
        for block in states {
            assert!(all.insert(block) && block.kind() == kind);
            assert_eq!(Block::try_from(block.to_string()), Ok(block));
        }
    }
    let toys: Vec<&str> = squishbox::Toy::all().map(|toy| toy.name()).collect();
    assert_eq!(Block::DISPENSER.choices().next().unwrap().0.choices, toys);
}

#[test]
fn the_factory_makes_watermelons_for_ten_minutes_and_never_fills_up() {
    let (mut rig, mut watermelons, mut most) = (play("scene factory"), Vec::new(), 0);
    for tick in 0..36_000 {
        let made = |event: &&Event| matches!(event, Event::Merged(merge) if merge.tier.number() == 10);
        watermelons.extend(rig.0.step(&Input::default()).iter().filter(made).map(|_| tick));
        most = most.max(rig.counts()[0]);
    }
    assert!(
        watermelons.len() >= 10 && watermelons.last() > Some(&30_000) && most < 80,
        "{watermelons:?} {most}"
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn nothing_gets_into_a_jumble_of_ramps_at_any_speed(
        cells in prop::collection::vec((-3..4, 0..3, -3..4, 0..5_usize), 50),
        velocity in [-110.0..110.0, -110.0..0.0, -110.0..110.0],
        yaw in 0.0..360.0,
    ) {
        let block = |kind: usize| WAYS.get(kind).map_or("stone".to_owned(), |way| format!("ramp facing={}", way.0));
        let blocks: String = cells.iter().map(|&(x, y, z, kind)| format!("set {x} {y} {z} {};", block(kind))).collect();
        let [x, y, z]: [f64; 3] = velocity;
        let toys = format!("fruit 1 2 4 2 {x} {y} {z}; fruit 7 -2 5 2 {z} {y} {x}; jelly 2 5 -2 {z} {y} {z}; plush -2 5 -2 {x} {y} {x}");
        let mut rig = play(&format!("hollow -4 -1 -4 4 8 4 stone; {blocks} {toys}; tp 0.5 4 0.5; look {yaw} 0; hold forward jump"));
        let deepest = rig.peak(3.0, |rig| {
            let corners = [(-0.299, -0.299), (-0.299, 0.299), (0.299, -0.299), (0.299, 0.299)].map(|(x, z)| rig.position() + DVec3::new(x, 1e-6, z));
            // The centre of a soft body that is crushed flat lies in the very surface.
 rig.0.toys().map(|toy| toy.position() + DVec3::Y * toy.spin().map_or(2e-3, |_| 0.0)).chain(corners).map(|point| rig.burial(point)).fold(0.0, f64::max)
        });
        prop_assert!(deepest < 1e-6, "{deepest}");
        prop_assert!(rig.toys().len() == 4 && rig.0.toys().all(|toy| toy.position().with_y(0.0).abs().max_element() < 4.0));
    }
}

#[test]
fn every_dispenser_of_a_crowd_gets_a_turn() {
    let mut rig = play("merging off; fill 0 9 5 9 9 14 dispenser every=0.5");
    let mut fed = std::collections::HashSet::new();
    rig.trace(2.2, |rig| {
        let new = rig.0.toys().filter(|toy| toy.position().y > 8.5);
        fed.extend(new.map(|toy| toy.position().floor().with_y(0.0).as_ivec3()));
    });
    assert_eq!(fed.len(), 100);
}

#[test]
fn a_block_placed_on_a_slope_under_a_ceiling_replaces_nothing() {
    for (over, after) in [("air", "stone"), ("gold", "gold")] {
        let rig = play(&format!(
            "set 0 0 -2 ramp facing=south; set 0 1 -2 {over}; look 0 -30; tap place; wait 0.1"
        ));
        assert_eq!(rig.block(0, 1, -2).name(), after);
    }
}

#[test]
fn a_dispenser_right_over_a_ramp_drops_what_fits() {
    for (toy, fruits) in [("cherry", 2), ("melon", 0)] {
        let rig = play(&format!("merging off; set 5 0 5 ramp; set 5 1 5 dispenser toy={toy}; wait 4.5"));
        assert_eq!(rig.counts(), [fruits, 0], "{toy}");
    }
}
