//! The walker among slabs, stairs, slopes, fences, doors and ladders, and the queries that find those shapes.

use proptest::prelude::*;
use squishbox::glam::{DVec3, IVec3};

use crate::rig::{Rig, TICK, assert_near, play, seeded};
use crate::shape_oracle::{any_shape, point_depth};

const WALK: f64 = 4.317;

/// Commands for a way three blocks wide that leads north from z = −2. Each step is a height and a block, on stone.
fn path(steps: &[(i32, &str)]) -> String {
    let row = |(z, &(y, block)): (i32, &(i32, &str))| {
        format!("fill -1 -1 -{z} 1 {y} -{z} stone; fill -1 {y} -{z} 1 {y} -{z} {block};")
    };
    (2..).zip(steps).map(row).collect()
}

const SLAB: &str = "brick shape=slab";
const STAIRS: &str = "brick shape=stairs facing=south";
const LOW: &str = "brick shape=slope facing=south part=low";
const HIGH: &str = "brick shape=slope facing=south part=high";
const WHOLE: &str = "brick shape=slope facing=south";

impl Rig {
    /// Whether the player keeps to the ground and to a level speed for some seconds.
    fn keeps_pace(&mut self, seconds: f64, speed: f64) -> bool {
        let mut before = self.position();
        let steady = self.trace(seconds, |rig| {
            let moved = rig.position() - std::mem::replace(&mut before, rig.position());
            rig.on_ground() && (moved.with_y(0.0).length() / TICK - speed).abs() < 1e-6
        });
        !steady.contains(&false)
    }
}

#[test]
fn the_floor_is_where_a_walker_stands() {
    for (block, x, height) in [
        ("brick shape=slab", 0.5, 0.5),
        ("brick shape=slab half=top", 0.5, 1.0),
        ("brick shape=stairs facing=east", 0.25, 1.0),
        ("brick shape=stairs facing=east", 0.85, 0.5),
        ("brick shape=slope facing=east half=top", 0.9, 1.0),
        ("wool shape=carpet", 0.5, 0.0625),
        ("planks shape=trapdoor", 0.5, 0.1875),
        ("planks shape=fence", 0.5, 1.5),
        ("planks shape=fence", 0.05, 0.0),
        ("stone shape=wall", 0.5, 1.5),
        ("planks shape=gate", 0.5, 1.5),
        ("planks shape=gate state=open", 0.5, 0.0),
        ("glass shape=pane", 0.5, 1.0),
        ("lantern", 0.5, 0.5625),
        ("torch", 0.5, 0.0),
    ] {
        let mut rig = play(&format!("set 0 0 5 {block}; tp {x} 3 5.5; wait 1"));
        assert_eq!(rig.show(&format!("floor {x} 9 5.5"))["floor"], height, "{block}");
        assert!(rig.on_ground() && rig.position().y == height, "{block}: {}", rig.position());
    }
    for (part, height) in [("whole", 0.75), ("low", 0.375), ("high", 0.875)] {
        let mut rig = play(&format!("set 0 0 5 brick shape=slope facing=east part={part}"));
        assert_eq!(rig.show("floor 0.25 0.9 5.5")["floor"], height, "{part}");
    }
    let mut rig = play("set 0 0 5 planks shape=fence; set 0 1 5 wool shape=carpet");
    assert_eq!([0.5, 0.1].map(|x| rig.show(&format!("floor {x} 9 5.5"))["floor"].clone()), [1.5, 1.0625]);
}

#[test]
fn a_ray_meets_each_shape_where_it_is_and_with_its_normal() {
    let (east, down) = (DVec3::X, DVec3::NEG_Y);
    for (block, origin, way, met) in [
        ("brick shape=slab", [0.5, 0.9, 0.5], down, Some((0.4, [0, 1, 0]))),
        ("brick shape=slab", [-1.0, 0.7, 0.5], east, None),
        ("brick shape=slab", [0.5, 0.2, 0.5], east, None),
        ("brick shape=stairs facing=west", [-1.0, 0.7, 0.5], east, Some((1.5, [-1, 0, 0]))),
        ("brick shape=slope facing=west part=low", [-1.0, 0.25, 0.5], east, Some((1.5, [-1, 2, 0]))),
        ("brick shape=slope facing=west part=high", [-1.0, 0.25, 0.5], east, Some((1.0, [-1, 0, 0]))),
        ("brick shape=slope facing=west half=top", [-1.0, 0.25, 0.5], east, Some((1.75, [-1, -1, 0]))),
        ("planks shape=door facing=west", [0.1, 0.5, 0.5], east, Some((0.7125, [-1, 0, 0]))),
        ("planks shape=gate facing=east state=open", [-1.0, 0.5, 0.5], east, Some((1.4375, [-1, 0, 0]))),
        ("torch", [0.1, 0.5, 0.5], east, Some((0.275, [-1, 0, 0]))),
        ("torch", [-1.0, 0.5, 0.2], east, None),
        ("planks shape=fence", [-1.0, 1.2, 0.5], east, None),
    ] {
        let rig = play(&format!("tp 9 0 9; set 0 0 0 {block}"));
        let hit = rig.0.world().cast_ray(origin.into(), way, 5.0);
        assert_eq!(hit.is_some(), met.is_some(), "{block}");
        if let Some((hit, (distance, normal))) = hit.zip(met) {
            assert!(hit.point.abs_diff_eq(DVec3::from(origin) + way * distance, 1e-12), "{block}: {hit:?}");
            assert!(hit.outward().abs_diff_eq(IVec3::from(normal).as_dvec3().normalize(), 1e-12), "{block}");
        }
    }
}

#[test]
fn the_walker_goes_up_and_down_any_mixture_of_steps_and_slopes_as_over_one_piece() {
    let landing = [(2, "stone"); 6];
    let climbs: [&[(i32, &str)]; 5] = [
        &[(0, STAIRS), (1, STAIRS), (2, STAIRS)],
        &[(0, SLAB), (0, "stone"), (1, SLAB), (1, "brick shape=slab half=top"), (2, SLAB)],
        &[(0, LOW), (0, HIGH), (1, LOW), (1, HIGH), (2, LOW), (2, HIGH)],
        &[(0, "wool shape=carpet"), (0, SLAB), (0, HIGH), (1, WHOLE), (2, LOW), (2, SLAB)],
        &[(0, WHOLE), (1, STAIRS), (2, HIGH)],
    ];
    for (climb, yaw) in climbs.into_iter().flat_map(|climb| [(climb, 0), (climb, 4)]) {
        for (gait, speed) in [("", WALK), ("sprint", 5.612), ("sneak", 1.295)] {
            let blocks = path(&[climb, &landing].concat());
            let mut rig = play(&format!("{blocks} tp 0.5 0 2; look {yaw} 0; hold forward {gait}; wait 0.2"));
            for (turn, height) in [(yaw + 180, 3.0), (yaw, 0.0)] {
                assert!(rig.keeps_pace(10.0 / speed, speed), "{climb:?} {gait} {}", rig.position());
                assert_eq!(rig.position().y, height, "{climb:?} {gait}");
                rig.run(&format!("look {turn} 0; wait 0.3"));
            }
        }
    }
}

#[test]
fn the_classic_walker_takes_slopes_and_carpets_but_no_steps() {
    let gentle =
        path(&[(0, "wool shape=carpet"), (0, LOW), (0, HIGH), (0, "stone"), (0, "stone"), (0, "stone")]);
    let mut rig = play(&format!("{gentle} movement classic; hold forward"));
    assert!(rig.keeps_pace(0.6, 10.0) && rig.position().y == 1.0);
    let rig = play(&format!("{} movement classic; hold forward; wait 1", path(&[(0, SLAB)])));
    assert!(rig.position().abs_diff_eq(DVec3::new(0.5, 0.0, -0.5), 1e-9));
}

#[test]
fn a_step_is_taken_only_from_the_ground_and_only_where_the_box_fits() {
    let stop = |blocks: &str| play(&format!("{blocks}; hold forward; wait 1")).position();
    let slab = "fill 0 0 -2 0 0 -9 brick shape=slab";
    for lintel in ["set 0 2 -2 stone", "set 0 2 -1 stone"] {
        assert!(stop(&format!("{slab}; {lintel}")).abs_diff_eq(DVec3::new(0.5, 0.0, -0.7), 1e-9), "{lintel}");
    }
    assert_eq!(stop(&format!("{slab}; fill 0 2 0 0 2 -9 brick shape=slab half=top")).y, 0.5);
    assert_eq!(stop("fill 0 0 -2 0 0 -9 wool shape=carpet; fill 0 2 -2 0 2 -9 stone").y, 0.0625);

    // The top of a jump is 0.25 m short of this ledge.
    let mut rig = play("set 0 0 -2 stone; set 0 1 -2 brick shape=slab; hold forward jump");
    assert_near(rig.peak(3.0, |rig| rig.position().y), 1.25, 0.01);
}

#[test]
fn a_jump_clears_no_fence_wall_or_closed_gate_and_the_walker_slides_along_them() {
    for barrier in ["planks shape=fence", "stone shape=wall", "planks shape=gate"] {
        let mut rig = play(&format!("fill -30 0 -3 30 0 -3 {barrier}; hold forward jump sprint"));
        assert!(rig.peak(3.0, |rig| -rig.position().z) < 2.1, "{barrier}");
        rig.run("release jump sprint; look 60 0; wait 1");
        assert!(rig.keeps_pace(2.0, WALK * 60_f64.to_radians().sin()), "{barrier}");
    }
}

#[test]
fn torches_plants_open_doors_and_open_gates_let_a_walker_through() {
    for (block, passes) in [
        ("torch", true),
        ("poppy", true),
        ("planks shape=door state=open", true),
        ("planks shape=door state=open hinge=right facing=south", true),
        ("planks shape=gate state=open", true),
        ("planks shape=door", false),
        ("glass shape=pane", false),
    ] {
        let rig =
            play(&format!("fill -2 0 -3 2 2 -3 stone; fill 0 0 -3 0 1 -3 {block}; hold forward; wait 2"));
        assert_eq!(rig.position().z < -7.0, passes, "{block}");
    }
}

#[test]
fn the_walker_pushes_a_fruit_ahead_and_still_takes_a_step() {
    let steps =
        path(&[(0, "wool shape=carpet"), (0, LOW), (0, SLAB), (0, "stone"), (0, "stone"), (0, "stone")]);
    let mut rig = play(&format!("{steps} fruit 11 0.5 2.2 -5.3; tp 0.5 0.5 -3.4; wait 1; hold forward"));
    assert_eq!(rig.peak(2.0, |rig| rig.position().y), 1.0);
}

#[test]
fn an_upside_down_slope_stops_the_head() {
    let rig = play("set 0 1 -3 brick shape=slope half=top facing=south; hold forward; wait 2");
    assert!(rig.position().abs_diff_eq(DVec3::new(0.5, 0.0, -1.9), 1e-9), "{}", rig.position());
}

#[test]
fn a_sneaking_player_stops_at_the_true_edge_of_a_shape() {
    for (block, top, edge) in [
        ("planks shape=fence", 5.5, 0.375),
        ("glass shape=pane", 5.0, 0.4375),
        ("brick shape=slab", 4.5, 0.0),
        ("brick shape=slope facing=south", 5.0, 0.0),
    ] {
        let rig = play(&format!("set 0 4 0 {block}; tp 0.5 {top} 0.5; wait 0.5; hold sneak forward; wait 3"));
        assert!(
            rig.position().abs_diff_eq(DVec3::new(0.5, top, edge - 0.29), 1e-6),
            "{block}: {}",
            rig.position()
        );
    }
}

const TOWER: &str = "fill -1 0 -9 1 7 -3 stone; fill 0 0 -2 0 7 -2 ladder facing=south";

#[test]
fn the_player_climbs_a_ladder_holds_on_and_slides_down() {
    for (movement, keys) in [("standard", "forward"), ("standard", "jump"), ("classic", "forward")] {
        let mut rig = play(&format!("{TOWER}; movement {movement}; tp 0.5 0 -1.3; hold {keys}; wait 2"));
        assert_eq!(rig.velocity().y, 2.35);
        let height = rig.position().y;
        rig.run(&format!("release {keys}; hold sneak; wait 1"));
        assert!(height > 4.0 && rig.position().y == height, "{movement} {keys}");
        rig.run("release sneak; wait 1");
        assert_near(rig.position().y, height - 3.0, 1e-9);
        rig.run("wait 1; look 180 0; hold forward; wait 1");
        assert!(rig.position().y == 0.0 && rig.position().z > 2.0, "{movement} {keys}");
    }
}

#[test]
fn the_player_gets_off_at_the_top_of_a_ladder_and_through_an_open_trapdoor() {
    let hatch = "fill -1 7 -2 1 7 0 stone; set 0 7 -2 planks shape=trapdoor half=top";
    for (roof, gets_out) in [
        (String::new(), true),
        (format!("{hatch} facing=south state=open"), true),
        (format!("{hatch} facing=east state=open"), true),
        (format!("{hatch} facing=south"), false),
    ] {
        let rig = play(&format!("{TOWER}; {roof}; hold forward; wait 4.8"));
        let is_on_top = rig.on_ground() && rig.position().y == 8.0 && rig.position().z < -3.0;
        assert_eq!(is_on_top, gets_out, "{roof}: {}", rig.position());
    }
}

#[test]
fn a_toy_that_touches_the_player_does_not_move_them_along_their_ladder() {
    let mut rig =
        play(&format!("{TOWER}; tp 0.5 4 -1.4; hold sneak; fruit 8 0.5 5 -0.42; pin 1; wait 0.1; hold back"));
    assert!(rig.peak(2.0, |rig| (rig.position().y - 4.0).abs()) < 0.05, "{}", rig.position());
}

#[test]
fn the_classic_box_fits_an_open_doorway_and_a_hatch() {
    let door = "fill -2 0 -3 2 2 -3 stone; fill 0 0 -3 0 1 -3 planks shape=door state=open";
    assert!(play(&format!("{door}; movement classic; hold forward; wait 1")).position().z < -7.0);
    let hatch = "fill -1 7 -2 1 7 0 stone; set 0 7 -2 planks shape=trapdoor half=top facing=south state=open";
    let mut rig = play(&format!("{TOWER}; {hatch}; movement classic; hold forward"));
    assert!(rig.trace(4.8, |rig| rig.on_ground() && rig.position().y == 8.0).contains(&true));
}

#[test]
fn pushing_against_any_wall_of_a_shaft_climbs_ladders_that_go_round_it() {
    let ladder = |y: usize| format!("set 0 {y} 0 ladder facing={};", ["north", "south"][y % 2]);
    let shaft = format!("fill -1 0 -1 1 9 1 stone; {}", (0..10).map(ladder).collect::<String>());
    for yaw in [0, 90, 180, 270] {
        let rig = play(&format!("{shaft} tp 0.5 0 0.5; look {yaw} 0; hold forward; wait 3"));
        assert!(rig.position().y > 6.5, "{yaw}: {}", rig.position());
    }
}

#[test]
fn a_trapdoor_stays_open_if_it_would_crush_the_player_or_a_toy() {
    let cell =
        "hollow -1 -1 -1 1 2 1 stone; set 0 1 0 planks shape=trapdoor state=open; tp 0.5 0 0.4; look 180 0";
    let mut rig = play(&format!("{cell}; tap place; wait 0.5"));
    assert!(rig.show("block 0 1 0")["state"] == "open" && rig.position() == DVec3::new(0.5, 0.0, 0.4));

    // A fruit lies in a hole in a wall, under the trapdoor that the player sees through a slit.
    let hole = "fill -1 0 -3 1 2 -1 stone; set 0 1 -1 brick shape=slab; set 0 0 -2 wool shape=carpet; \
                set 0 1 -2 planks shape=trapdoor state=open facing=south; look 0 5";
    for (toy, state) in [("fruit 1", "closed"), ("fruit 6", "open")] {
        let mut rig = play(&format!("{hole}; {toy} 0.5 0.55 -1.5; wait 1; tap place; wait 0.1"));
        assert_eq!(rig.show("block 0 1 -2")["state"], state, "{toy}");
    }
}

#[test]
fn shapes_and_plants_under_water_are_wet_but_a_room_under_a_lid_is_dry() {
    for block in ["torch", "planks shape=gate state=open", "reeds"] {
        let pool = format!("fill 3 -6 3 7 -1 7 water; fill 5 -6 5 5 -3 5 {block}");
        let rig = play(&format!("{pool}; fruit 3 5.5 -5 5.5; wait 10; tp 5.5 -6 5.5; wait 0.1"));
        assert!(rig.toy(0).position().y > -0.1 && rig.0.player().is_swimming(), "{block}");
    }
    let rig = play(
        "set 0 0 0 torch; set 0 1 0 brick shape=slab half=top; set 0 2 0 water; set 0 -1 0 torch; tp 0.5 -1 0.5; wait 1",
    );
    assert!(rig.position().y == -1.0 && !rig.0.player().is_swimming());
}

#[test]
fn a_ladder_catches_a_fall_and_does_not_hinder_walking_past() {
    let mut rig = play(&format!("{TOWER}; tp 0.5 30 -1.4; wait 1.5"));
    assert_eq!(rig.velocity().y, -3.0);
    rig.run("tp -3 0 -1.4; look 90 0; hold forward; wait 0.2");
    assert!(rig.keeps_pace(2.0, WALK));
}

#[test]
fn ice_is_slippery_in_any_shape_and_a_carpet_covers_it() {
    for (floor, slides) in
        [("ice shape=slab", true), ("ice shape=carpet", true), ("wool shape=carpet", false)]
    {
        let rig = play(&format!(
            "fill -2 -1 2 2 -1 -30 ice; fill -2 0 2 2 0 -30 {floor}; hold forward; wait 2; release forward; wait 0.3"
        ));
        assert_eq!(rig.velocity().length() > 2.0, slides, "{floor}");
    }
}

#[test]
fn a_door_that_closes_on_the_player_moves_them_the_short_way_and_through_no_wall() {
    let close = "fill 0 0 0 0 1 0 planks shape=door facing=north";
    for (z, after) in [(0.7, 0.5125), (1.1, 1.3)] {
        assert!(
            play(&format!("tp 0.5 0 {z}; {close}")).position().abs_diff_eq(DVec3::new(0.5, 0.0, after), 1e-9)
        );
    }
    // The pane leaves no room on the near side of the door, and it is a shorter way out than the door is.
    let rig = play(
        "fill -3 0 1 3 2 1 glass shape=pane; fill -3 2 0 3 2 0 stone; movement classic; tp 0.5 0 0.9; \
         fill -3 0 0 3 1 0 planks shape=door facing=north",
    );
    assert!(rig.position().abs_diff_eq(DVec3::new(0.5, 0.0, 0.3125), 1e-9), "{}", rig.position());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_sneaking_player_never_leaves_the_ground_of_a_raft_of_shapes(
        raft in prop::collection::vec(any_shape().prop_filter("it would be climbed", |it| it.name() != "ladder"), 9),
        slopes in prop::collection::vec(prop::sample::select(&["north", "east", "south", "west"]), 16),
        yaws in prop::collection::vec(0.0..360.0, 20),
    ) {
        let cells = || (-2..3_i32).flat_map(|x| (-2..3_i32).map(move |z| (x, z)));
        let is_rim = |&(x, z): &(i32, i32)| x.abs().max(z.abs()) == 2;
        let inner = cells().filter(|cell| !is_rim(cell)).zip(raft.iter().map(ToString::to_string));
        let rim = cells().filter(is_rim).zip(slopes.iter().map(|way| format!("brick shape=slope facing={way}")));
        let blocks: String = inner.chain(rim).map(|((x, z), block)| format!("set {x} 5 {z} {block};")).collect();
        for movement in ["standard", "classic"] {
            let mut rig = play(&format!("{blocks} set 0 5 0 stone; movement {movement}; tp 0.5 6.5 0.5; wait 0.5; hold sneak forward"));
            for yaw in &yaws {
                rig.run(&format!("look {yaw} 0"));
                prop_assert!(!rig.trace(1.0, Rig::on_ground).contains(&false), "{movement} at {}", rig.position());
            }
        }
    }

    #[test]
    fn a_ray_passes_through_no_shape(
        cells in prop::collection::vec(([-3..3, 0..4, -3..3], any_shape()), 60),
        rays in prop::collection::vec(([-3.0..3.0, 0.0..4.0, -3.0..3.0], [-1.0..1.0, -1.0..1.0, -1.0..1.0]), 30),
    ) {
        let rig = play(&cells.iter().map(|([x, y, z], block)| format!("set {x} {y} {z} {block};")).collect::<String>());
        let world = rig.0.world();
        for (origin, way) in rays.into_iter().map(|(origin, way)| (DVec3::from(origin), DVec3::from(way).normalize())) {
            let clear = world.cast_ray(origin, way, 4.0).map_or(4.0, |hit| hit.distance);
            let mut points = (0..100).map(|step| origin + way * clear * f64::from(step) / 100.0);
            // The part that a ray starts inside does not count, so its first cell is left out.
            let is_free = |point: DVec3| point.floor() == origin.floor() || point_depth(world, point) == 0.0;
            prop_assert!(points.all(is_free), "{origin} {way}");
        }
    }
}
