//! Fruits and soft bodies among shapes, and belts and fans with settings.

use proptest::prelude::*;
use squishbox::bench::MeasuredSkin;
use squishbox::glam::DVec3;

use crate::rig::{Rig, TICK, assert_near, play, seeded};
use crate::shape_oracle::{any_shape, point_depth};

const TOYS: [&str; 5] = ["fruit 1", "fruit 6", "fruit 11", "jelly", "plush"];

impl Rig {
    /// The centres of the fruits, and every point of every skin.
    fn toy_points(&self) -> Vec<DVec3> {
        let centres = self.0.toys().filter(|toy| toy.spin().is_some()).map(|toy| toy.position());
        centres.chain(MeasuredSkin::all_of(&self.0).into_iter().flat_map(|skin| skin.points)).collect()
    }
}

#[test]
fn every_toy_rests_on_a_floor_of_shapes_as_it_does_on_cubes() {
    for toy in TOYS {
        let rest = |floor: &str, top: f64| {
            let rig = play(&format!("fill 3 0 3 12 0 12 {floor}; {toy} 8 {} 8; wait 6", top + 1.3));
            assert!(rig.toy(0).is_asleep(), "{toy} on {floor}");
            rig.toy(0).position().y - top
        };
        let on_cubes = rest("brick", 1.0);
        for (floor, top) in [
            ("brick shape=slab", 0.5),
            ("brick shape=stairs half=top", 1.0),
            ("brick shape=slope half=top part=low", 1.0),
            ("wool shape=carpet", 0.0625),
            ("planks shape=trapdoor", 0.1875),
        ] {
            assert_near(rest(floor, top), on_cubes, 0.003);
        }
    }
}

#[test]
fn soft_bodies_come_to_rest_on_stairs_on_railings_and_against_thin_things() {
    let railings = "fill 3 0 3 8 0 8 planks shape=fence";
    let pen = "hollow 4 -1 4 6 1 6 glass shape=pane; fill 4 -1 4 6 -1 6 stone; set 5 1 5 air";
    let carpet = "fill 5 0 3 8 0 8 wool shape=carpet; set 4 0 5 planks shape=trapdoor";
    for blocks in [railings, pen, carpet, "fill 3 0 3 8 0 8 brick shape=stairs"] {
        for toy in ["jelly", "jelly preset=water-balloon", "jelly preset=trampoline", "plush"] {
            let (kind, settings) = toy.split_once(' ').unwrap_or((toy, ""));
            let mut rig = play(&format!("tp -9 0 -9; {blocks}; {kind} 5.2 4 5.4 {settings} damping=0.6"));
            assert!(
                (0..20).any(|_| rig.run("wait 1").is_empty() && rig.toy(0).is_asleep()),
                "{toy} on {blocks}"
            );
        }
    }
}

#[test]
fn a_fruit_rolls_and_bounces_over_seams_as_over_one_piece() {
    let tops = [
        "brick shape=slab half=top",
        "stone",
        "brick shape=stairs half=top",
        "brick shape=slope half=top",
        "planks shape=trapdoor half=top",
    ];
    let cells = (0..40).flat_map(|x| (3..9).map(move |z| (x, z)));
    let patchwork: String = cells.map(|(x, z)| format!("set {x} 0 {z} {};", tops[(x + 2 * z) % 5])).collect();
    for (tier, radius) in [(1, 0.192), (6, 0.478), (11, 1.189)] {
        for (lift, velocity) in [(0.0, "3 0 0.2"), (0.0, "30 0 0"), (0.7, "9 -9 1"), (1.5, "25 -150 0")] {
            let path = |floor: &str| {
                play(&format!("{floor} fruit {tier} 1.3 {} 6 {velocity}", 1.0 + radius + lift))
                    .trace(1.0, |rig| rig.toy(0).position())
            };
            let pairs = path(&patchwork).into_iter().zip(path("fill 0 0 3 39 0 8 stone;"));
            let apart = pairs.map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
            assert!(apart < 0.01, "tier {tier} at {velocity}: {apart}");
        }
    }
}

/// Commands for a slope five blocks wide that rises from x = 0 towards the west by some blocks.
fn hill(block: &str, parts: &[&str], rise: usize) -> String {
    let row = |back: usize| {
        let (y, part) = (back / parts.len(), parts[back % parts.len()]);
        format!(
            "fill -{0} -1 3 -{0} {y} 7 stone; fill -{0} {y} 3 -{0} {y} 7 {block} shape=slope facing=east part={part};",
            back + 1
        )
    };
    (0..rise * parts.len()).map(row).collect()
}

#[test]
fn a_fruit_rolls_down_a_gentle_slope_at_five_sevenths_of_g_sin_theta() {
    let (sine, cosine) = 0.5_f64.atan().sin_cos();
    for (tier, radius) in [(1, 0.192), (11, 1.189)] {
        let blocks = hill("brick", &["low", "high"], 15);
        let mut rig = play(&format!("{blocks} fruit {tier} -28 {} 5; wait 0.5", 14.0 + radius / cosine));
        let speeds = rig.trace(3.0, |rig| f64::from(rig.toy(0).velocity().length()));
        let expected = 5.0 / 7.0 * 9.8 * (sine - 0.02 * cosine);
        for half_second in speeds.chunks_exact(30) {
            assert_near((half_second[29] - half_second[0]) / (29.0 * TICK), expected, 0.02 * expected);
        }
        assert_near(rig.toy(0).position().z, 5.0, 1e-3);
    }
}

#[test]
fn no_toy_passes_a_pane_a_door_or_a_carpet_at_top_speed() {
    let sheets = [
        ("fill 9 0 -12 9 24 12 glass shape=pane", DVec3::X, 9.4375),
        ("fill 9 0 -12 9 24 12 planks shape=door facing=east", DVec3::X, 9.0),
        ("fill 9 0 -12 9 24 12 planks shape=fence", DVec3::X, 9.4375),
        ("fill -9 6 -12 15 6 12 wool shape=carpet", DVec3::NEG_Y, -6.0625),
    ];
    for ((sheet, way, face), toy) in sheets.into_iter().flat_map(|sheet| TOYS.map(|toy| (sheet, toy))) {
        for (offset, slant) in [(0.0, 0.0), (0.5, 0.0), (0.83, 0.1)] {
            let [x, y, z] = ((way + DVec3::Z * slant).normalize() * 199.9).to_array();
            let mut rig =
                play(&format!("{sheet}; {toy} {} {} {offset} {x} {y} {z}", 3.0 + offset, 12.0 + offset));
            let farthest =
                |rig: &Rig| rig.toy_points().iter().map(|point| point.dot(way)).fold(f64::MIN, f64::max);
            let reach = rig.peak(0.3, farthest);
            assert!((face - 1.5..face).contains(&reach), "{toy} got to {reach} in {sheet}");
        }
    }
}

#[test]
fn a_toy_is_pushed_out_of_a_shape_that_is_set_on_it() {
    let shapes = [
        "slab",
        "slab half=top",
        "stairs",
        "slope part=high half=top",
        "carpet",
        "fence",
        "wall",
        "pane",
        "door",
    ];
    for (shape, toy) in shapes.into_iter().flat_map(|shape| TOYS.map(|toy| (shape, toy))) {
        let mut rig = play(&format!("{toy} 5.5 1.2 5.55; wait 3; set 5 0 5 brick shape={shape}"));
        let deepest = |rig: &Rig| {
            rig.toy_points().into_iter().map(|point| point_depth(rig.0.world(), point)).fold(0.0, f64::max)
        };
        assert_eq!(rig.peak(1.0, deepest), 0.0, "{toy} in {shape}");
        assert!(
            rig.fastest_toy() < 6.0 && rig.toy(0).position().distance(DVec3::new(5.5, 0.5, 5.5)) < 5.0,
            "{toy} in {shape}"
        );
    }
}

#[test]
fn a_door_that_closes_on_a_toy_pushes_it_through_no_wall() {
    let corridor = "fill 4 0 0 4 3 12 glass shape=pane; fill 6 0 0 6 3 12 glass shape=pane; fill 5 2 0 5 2 12 wool shape=carpet";
    for toy in ["fruit 1", "fruit 6", "fruit 9", "jelly radius=0.9", "plush"] {
        for z in [5.6, 5.9, 6.1] {
            let (kind, settings) = toy
                .split_once(" radius")
                .map_or((toy, String::new()), |(kind, radius)| (kind, format!("radius{radius}")));
            let mut rig = play(&format!(
                "{corridor}; {kind} 5.5 0.9 {z} {settings}; wait 2; fill 5 0 5 5 1 5 planks shape=door facing=north"
            ));
            assert!((rig.toy(0).position().z - 5.9).abs() < 1.0, "{toy} at {z}");
            rig.run("wait 1");
            let is_astray = |point: &DVec3| !(4.5..6.5).contains(&point.x) || point.y > 2.0;
            assert!(!rig.toy_points().iter().any(is_astray), "{toy} at {z}: {}", rig.toy(0).position());
        }
    }
}

#[test]
fn a_sleeping_toy_wakes_when_a_trapdoor_opens_or_a_neighbour_changes_the_shape_under_it() {
    let fence = "set 5 3 5 stone shape=wall; set 6 3 5 stone shape=wall; set 4 3 5 stone shape=wall";
    let corner = "set 5 3 5 brick shape=stairs facing=east";
    for (blocks, at, edit, after) in [
        ("set 5 3 5 planks shape=trapdoor", "5.5 3.4 5.3", "set 5 3 5 planks shape=trapdoor state=open", 0.0),
        (fence, "5.5 4.1 5.5", "set 6 3 5 air", 4.0),
        (corner, "5.27 4.2 5.72", "set 4 3 5 brick shape=stairs facing=south", 3.5),
    ] {
        let mut rig = play(&format!("{blocks}; fruit 1 {at}; wait 2"));
        assert!(rig.toy(0).is_asleep(), "{edit}");
        rig.run(&format!("{edit}; wait 2"));
        assert_near(rig.toy(0).position().y - 0.192, after, 0.01);
    }
    // A new post gives the fence an arm, just where the cherry lies.
    let rig = play(
        "set 5 0 5 planks shape=fence; fruit 1 5.83 0.2 5.6; wait 2; set 6 0 5 planks shape=fence; wait 1",
    );
    assert!(rig.toy(0).position().z > 5.5625 + 0.18);
}

#[test]
fn the_ball_rolls_over_a_carpet_and_up_a_gentle_slope_and_is_stopped_by_a_door() {
    let blocks = hill("brick", &["low", "high"], 2);
    let rig = play(&format!(
        "{blocks} fill 0 0 3 3 0 7 wool shape=carpet; fill -5 0 3 -12 1 7 stone; fill -9 2 3 -9 5 7 planks shape=door facing=east; \
         tp 7 0 5.5; look 270 0; become ball; hold forward; wait 5; release forward; wait 1"
    ));
    assert!((-8.8..-6.0).contains(&rig.position().x), "{}", rig.position());
    assert_near(rig.position().y, 2.0, 0.05);
}

#[test]
fn a_belt_runs_at_its_speed_either_way() {
    for speed in [0.0, 0.5, 6.0, -4.0] {
        let toys = "fruit 1 3 0.2 3; fruit 11 -4 1.2 -4; jelly 4 0.6 -4; plush -4 0.6 4";
        let rig = play(&format!("fill -30 -1 -9 30 -1 9 conveyor facing=east speed={speed}; {toys}; wait 3"));
        let belt = DVec3::X * speed;
        assert!(rig.velocity().abs_diff_eq(belt, 1e-6));
        assert!(rig.toys().iter().all(|toy| toy.velocity().as_dvec3().abs_diff_eq(belt, 0.05)), "{speed}");
    }
}

#[test]
fn a_sloped_belt_carries_the_player_and_every_toy_up_to_its_top() {
    for (parts, speed) in [(&["whole"][..], 2.5), (&["whole"], 1.0), (&["low", "high"], 2.5)] {
        let run = 6 * parts.len();
        let belts = hill("conveyor", parts, 6).replace(" part=", &format!(" speed=-{speed} part="));
        let level = format!("conveyor facing=west speed={speed}");
        let line = format!("{belts} fill 0 -1 3 4 -1 7 {level}; fill -{} 5 3 -40 5 7 {level}", run + 1);
        let uphill = DVec3::new(-(parts.len() as f64), 1.0, 0.0).normalize() * speed;
        let halfway = (2.5 + 3.0 / uphill.y * speed) / speed;
        for toy in TOYS {
            let mut rig = play(&format!("{line}; {toy} 2.5 1.2 5.5; wait {halfway}"));
            let before = rig.toy(0).position();
            rig.run("wait 0.5");
            let velocity = (rig.toy(0).position() - before) / 0.5;
            assert!(velocity.abs_diff_eq(uphill, 0.1 * speed), "{toy} {parts:?} {speed}: {velocity}");
            rig.run(&format!("wait {halfway}"));
            assert!(
                rig.toy(0).position().y > 6.0 && rig.toy(0).position().x < -(run as f64),
                "{toy} {parts:?} {speed}"
            );
        }
        let mut rig = play(&format!("{line}; tp 2.5 0 5.5; wait {halfway}"));
        assert!(rig.velocity().abs_diff_eq(uphill.with_y(0.0), 1e-6), "{parts:?} {speed}");
        rig.run(&format!("wait {}", halfway + 0.5));
        assert!(rig.position().y == 6.0 && rig.velocity().abs_diff_eq(DVec3::NEG_X * speed, 1e-6));
    }
}

#[test]
fn a_fan_holds_a_fruit_where_its_strength_has_faded_to_the_fruits_weight() {
    for (strength, height) in [(0.0, 0.192), (0.5, 0.192), (1.5, 8.0 / 3.0), (4.0, 6.0)] {
        let rig = play(&format!("set 5 -1 5 fan strength={strength}; fruit 1 5.5 0.2 5.5; wait 14"));
        assert_near(rig.toy(0).position().y, height, 0.05);
    }
}

#[test]
fn wind_passes_open_shapes_and_is_stopped_by_closed_ones() {
    for (shape, passes) in [
        ("planks shape=fence", true),
        ("planks shape=gate facing=east", true),
        ("ladder facing=east", true),
        ("planks shape=door facing=east state=open", true),
        ("wool shape=carpet", true),
        ("planks shape=door facing=east", false),
        ("glass shape=pane", false),
        ("stone shape=wall", false),
    ] {
        let rig = play(&format!(
            "fill 5 0 4 5 0 6 {shape}; set 4 0 5 fan facing=east; fruit 1 6.5 0.2 5.5; wait 1"
        ));
        assert_eq!(rig.toy(0).position().x > 7.0, passes, "{shape}");
    }
    let mut rig = play("set 5 -1 5 fan; set 5 0 5 planks shape=trapdoor; fruit 1 5.5 0.4 5.3; wait 2");
    assert!(rig.toy(0).is_asleep());
    rig.run("set 5 0 5 planks shape=trapdoor state=open; wait 2");
    assert!(rig.toy(0).position().y > 2.0);
}

#[test]
fn a_dispenser_over_a_shape_drops_what_fits() {
    for (under, toy, count) in [
        ("brick shape=slab", "cherry", 1),
        ("brick shape=slab", "apple", 0),
        ("wool shape=carpet", "dekopon", 1),
        ("brick shape=slab half=top", "cherry", 0),
        ("planks shape=trapdoor half=top state=open", "cherry", 1),
    ] {
        let rig = play(&format!("set 5 0 5 {under}; set 5 1 5 dispenser toy={toy}; wait 2.5"));
        assert_eq!(rig.counts(), [count, 0], "{toy} over {under}");
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_toy_gets_into_a_jumble_of_shapes_or_out_of_its_thin_walls(
        cells in prop::collection::vec(([-3..4, 1..4, -3..4], any_shape()), 60),
        [x, y, z] in [-110.0..110.0_f64, -110.0..0.0, -110.0..110.0],
    ) {
        let blocks: String = cells.iter().map(|([x, y, z], block)| format!("set {x} {y} {z} {block};")).collect();
        let room = "hollow -4 0 -4 4 9 4 glass shape=pane; fill -3 0 -3 3 0 3 air; fill -4 9 -4 4 9 4 wool shape=carpet";
        let toys = format!("fruit 1 2 5 2 {x} {y} {z}; fruit 7 -2 6 2 {z} {y} {x}; jelly 2 6 -2 {z} {y} {z}; plush -2 6 -2 {x} {y} {x}");
        let mut rig = play(&format!("tp 9 0 9; {room}; {blocks} {toys}"));
        let is_astray = |rig: &Rig, point: DVec3| {
            point_depth(rig.0.world(), point) > 1e-5 || point.y > 9.0 || (point - 0.5).with_y(0.0).abs().max_element() > 4.0
        };
        let strays = rig.trace(1.5, |rig| rig.toy_points().into_iter().find(|&point| is_astray(rig, point)));
        prop_assert_eq!(strays.into_iter().flatten().next(), None);
    }
}
