//! Water that flows: how it falls, spreads and levels, what holds it, and what spouts, drains and edits do to it.

use squishbox::{Block, BlockBox, BlockPos, Event, Input};

use crate::rig::{Rig, assert_near, play};
#[cfg(unix)]
use crate::saving::WorldFolder;

pub const EVERYWHERE: &str = "-90 -256 -90 90 60 90";

/// A flat world in which water flows, with the player out of the way, after a script.
pub fn flooded(script: &str) -> Rig {
    play(&format!("tp -40 0 -40; flowing on; {script}"))
}

impl Rig {
    #[track_caller]
    pub fn volume(&mut self, region: &str) -> f64 {
        self.show(&format!("water {region}"))["volume"].as_f64().unwrap()
    }

    #[track_caller]
    pub fn moving(&mut self, region: &str) -> u64 {
        self.show(&format!("water {region}"))["moving"].as_u64().unwrap()
    }

    /// The depth of the water in a column.
    pub fn depth(&mut self, x: i32, z: i32) -> f64 {
        self.volume(&format!("{x} -60 {z} {x} 60 {z}"))
    }

    /// Waits until no water in a box moves, which must be within some seconds.
    #[track_caller]
    pub fn settle_within(&mut self, seconds: u32, region: &str) {
        let has_settled =
            (0..seconds).any(|_| self.run(&format!("wait 1; show water {region}"))[0]["moving"] == 0);
        assert!(has_settled, "{} cells still move", self.moving(region));
    }
}

/// Two rooms of 5 × 5 on either side of x = 5, with a block in a doorway between them and 3 m of water in the first.
fn two_rooms(doorway: &str) -> Rig {
    flooded(&format!(
        "walls -1 0 -1 11 6 5 stone; fill 5 0 0 5 6 4 stone; fill 5 0 2 5 1 2 {doorway}; fill 0 0 0 4 2 4 water"
    ))
}
const SECOND_ROOM: &str = "6 0 0 10 6 4";

#[test]
fn water_stays_where_it_is_put_until_flowing_is_on_and_an_edit_wakes_it() {
    let mut rig = play("set 5 5 5 water; set 9 5 9 water; wait 1; flowing on; wait 1");
    assert_eq!([rig.block(5, 5, 5), rig.block(9, 5, 9)], [Block::WATER; 2]);
    assert_eq!(rig.moving(EVERYWHERE), 0);

    // An edit wakes what shares a face with it, and not what shares only an edge.
    rig.run("set 6 5 5 stone; set 10 5 10 stone; wait 1");
    assert_eq!(
        [rig.block(5, 5, 5), rig.block(5, 0, 5), rig.block(9, 5, 9)],
        [Block::AIR, Block::WATER, Block::WATER]
    );
    assert_eq!(rig.volume(EVERYWHERE), 2.0);
}

#[test]
fn a_bucket_makes_a_round_puddle_and_no_flood() {
    let mut rig = flooded("set 0 5 0 water");
    rig.settle_within(6, EVERYWHERE);
    assert_eq!(rig.volume("-3 0 -3 3 0 3"), 1.0);
    let round = [(2, 0), (-2, 0), (0, 2), (0, -2)].map(|(x, z)| rig.depth(x, z));
    round.into_iter().for_each(|depth| assert_near(depth, 1.0 / 13.0, 0.005));
}

#[test]
fn a_surge_crosses_a_basin_and_leaves_it_level() {
    let mut rig = flooded("walls -1 0 -1 20 8 10 stone; fill 0 0 0 4 5 9 water; wait 2");
    assert!(rig.depth(19, 5) > 1.5, "the wave runs up the far wall");
    rig.settle_within(20, EVERYWHERE);
    assert_eq!(rig.volume(EVERYWHERE), 300.0);
    [(0, 0), (19, 9), (7, 3)].into_iter().for_each(|(x, z)| assert_near(rig.depth(x, z), 1.5, 0.005));
    assert_eq!(rig.show("region 0 0 0 19 8 9")["count"], 400);
}

#[test]
fn water_finds_its_level_through_a_u_tube() {
    let mut rig = flooded(
        "fill -1 0 -1 7 12 1 stone; fill 0 1 0 6 1 0 air; fill 6 1 0 6 12 0 air; fill 0 1 0 0 12 0 water",
    );
    rig.settle_within(8, EVERYWHERE);
    assert_near(rig.depth(0, 0), 3.5, 0.005);
    assert_near(rig.depth(6, 0), 3.5, 0.005);
}

#[test]
fn two_tanks_level_through_a_long_pipe_even_if_one_is_sealed() {
    for lid in ["air", "stone"] {
        let mut rig = flooded(&format!(
            "fill -1 0 -1 20 10 5 stone; fill 0 1 2 19 1 2 air; fill 15 1 0 19 10 4 air; fill 0 10 0 4 10 4 {lid};
             fill 0 1 0 4 9 4 water"
        ));
        rig.settle_within(40, EVERYWHERE);
        assert_near(rig.depth(0, 0), 4.3, 0.005);
        assert_near(rig.depth(19, 4), 4.3, 0.005);
    }
}

#[test]
fn a_tank_empties_through_a_hole_in_its_floor() {
    let mut rig = flooded(
        "fill -1 0 -1 10 12 10 stone; fill 0 0 0 9 5 9 air; fill 0 8 0 9 12 9 air; fill 0 8 0 9 9 9 water;
         wait 1; fill 4 6 4 4 7 4 air; wait 2",
    );
    assert!(rig.0.world().wetness(BlockPos::new(4, 4, 4)).is_falling());
    rig.settle_within(60, EVERYWHERE);
    assert_eq!(rig.volume(EVERYWHERE), 200.0);
    assert_eq!(rig.show("region 0 8 0 9 12 9")["count"], 0, "no water is left to be seen");
}

#[test]
fn water_passes_what_has_gaps_and_is_held_by_the_rest() {
    for open in [
        "planks shape=fence",
        "planks shape=gate",
        "planks shape=door state=open",
        "ladder",
        "torch",
        "reeds",
    ] {
        let mut rig = two_rooms(open);
        rig.settle_within(40, EVERYWHERE);
        assert_near(rig.depth(10, 0), 75.0 / 51.0, 0.005);
        assert_ne!(rig.block(5, 0, 2), Block::WATER, "{open} is still there");
    }
    for shape in ["door", "trapdoor", "pane", "wall", "slab", "stairs", "slope", "cube"] {
        let mut rig = two_rooms(&format!("planks shape={shape}"));
        rig.settle_within(2, EVERYWHERE);
        assert_eq!(rig.volume("0 0 0 4 2 4"), 75.0, "{shape}");
    }
}

#[test]
fn a_switch_makes_a_floodgate_that_loses_no_drop() {
    let mut rig = two_rooms("iron shape=door channel=blue");
    rig.run("wait 2");
    assert_eq!(rig.volume(SECOND_ROOM), 0.0);
    rig.run("channel blue on; wait 1; channel blue off");
    rig.settle_within(20, EVERYWHERE);
    let passed = rig.volume(SECOND_ROOM);
    assert!((3.0..20.0).contains(&passed), "{passed}");
    assert_eq!(rig.volume(EVERYWHERE), 75.0);

    rig.run("channel blue on");
    rig.settle_within(40, EVERYWHERE);
    assert_near(rig.depth(10, 0), rig.depth(0, 0), 0.005);
    assert_eq!(rig.volume(EVERYWHERE), 75.0);
}

#[test]
fn a_door_that_is_swung_by_hand_or_by_an_undo_keeps_its_water() {
    let mut rig = flooded(
        "walls -1 0 -1 11 6 5 stone; fill 5 0 0 5 6 4 stone; fill 0 0 0 4 0 4 water;
         set 5 0 2 planks shape=door facing=east; set 5 1 2 planks shape=door facing=east half=top;
         tp 8 0 2.5; look 270 0; tap place; wait 3",
    );
    assert!(rig.volume(SECOND_ROOM) > 3.0);
    for swing in ["undo", "redo", "undo"] {
        rig.run(&format!("{swing}; wait 1"));
        assert_eq!(rig.volume(EVERYWHERE), 25.0);
    }
}

#[test]
fn a_spout_adds_a_block_a_second_wherever_it_is_and_while_its_channel_is_on() {
    for (place, settings) in [("2 6 2", ""), ("2 0 2", ""), ("2 -1 2", ""), ("-1 3 2", "facing=east")] {
        let mut rig =
            flooded(&format!("walls -1 0 -1 5 8 5 stone; set {place} spout {settings} channel=red; wait 2"));
        assert_eq!(rig.volume(EVERYWHERE), 0.0);
        rig.run("channel red on; wait 30; channel red off; wait 2");
        assert_eq!(rig.volume("0 0 0 4 8 4"), 30.0, "at {place}");
    }
    assert_eq!(play("set 2 6 2 spout; wait 2").volume(EVERYWHERE), 0.0, "nothing flows");
    assert_eq!(flooded("set 2 6 2 spout; wait 2; undo; wait 2").volume(EVERYWHERE), 2.0);
}

#[test]
fn a_drain_takes_a_block_a_second_until_the_floor_is_dry() {
    for place in ["2 -1 2", "-1 0 2"] {
        let mut rig = flooded(&format!(
            "walls -1 0 -1 5 8 5 stone; set {place} drain channel=red; fill 0 0 0 4 1 4 water; wait 2"
        ));
        assert_eq!(rig.volume(EVERYWHERE), 50.0);
        rig.run("channel red on; wait 30");
        assert_eq!(rig.volume(EVERYWHERE), 20.0);
        rig.settle_within(60, EVERYWHERE);
        assert_eq!(rig.show("region 0 0 0 4 8 4")["count"], 0);
    }
}

#[test]
fn too_many_spouts_are_named_as_such() {
    let mut rig = play("");
    let region = BlockBox::new(BlockPos::new(10, 5, 10), BlockPos::new(209, 5, 109));
    let events = rig.0.apply(squishbox::Command::Fill(region, Block::SPOUT)).unwrap();
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Refused(why) if why.to_string().contains("16384 spouts")))
    );
    rig.run("flowing on; wait 0.05");
    assert_near(rig.volume("0 0 0 220 9 120"), 16_384.0 / 20.0, 1e-9);
}

#[test]
fn water_that_falls_out_of_the_world_is_gone_and_leaves_nothing_behind() {
    let start = "scene void; fly on; flowing on; fill 3 0 3 7 4 7 water";
    let mut rig = play(&format!("{start}; wait 5"));
    assert_eq!(rig.volume(EVERYWHERE), 125.0);
    rig.run("wait 15; undo; wait 1");
    assert_eq!(rig.show("hash"), play("scene void; fly on; flowing on; wait 21").show("hash"));
}

#[test]
fn edits_see_water_where_it_has_flowed_to_and_an_undo_gives_it_back() {
    let mut rig = flooded("walls -1 0 -1 4 8 4 stone; fill 0 4 0 3 5 3 water; wait 4; pause on");
    assert_eq!([rig.block(0, 1, 0), rig.block(0, 4, 0)], [Block::WATER, Block::AIR]);
    let edits = [
        ("fill 0 0 0 3 1 3 air", 0.0),
        ("fill 0 0 0 1 0 3 stone", 24.0),
        ("replace 0 0 0 3 8 3 water ice", 0.0),
        ("fill 0 4 0 3 4 3 water", 48.0),
        ("copy 0 0 0 3 8 3; paste 20 0 20", 64.0),
        ("move -1 0 -1 4 8 4 20 0 0", 32.0),
    ];
    for (edit, left) in edits {
        rig.run(edit);
        assert_eq!(rig.volume(EVERYWHERE), left, "{edit}");
        rig.run("undo; redo");
        assert_eq!(rig.volume(EVERYWHERE), left, "{edit}");
        rig.run("undo");
        assert_eq!([rig.volume(EVERYWHERE), rig.volume("0 0 0 3 1 3")], [32.0; 2], "{edit}");
    }
}

#[test]
fn an_undo_mends_a_dam_and_leaves_the_water_that_has_got_out() {
    let mut rig = two_rooms("stone");
    rig.run("fill 5 0 0 5 6 4 air; wait 1");
    let in_the_breach = rig.volume("5 0 0 5 6 4");
    rig.run("undo");
    rig.settle_within(20, EVERYWHERE);
    assert_eq!(rig.block(5, 0, 2), Block::STONE);
    assert_near(rig.volume(EVERYWHERE), 75.0 - in_the_breach, 1e-9);
    assert!(rig.volume(SECOND_ROOM) > 5.0);
}

#[test]
fn water_keeps_the_toys_time_and_stands_while_flowing_is_off() {
    let after = |script: &str| flooded(&format!("fill 0 0 0 4 4 4 water; {script}")).volume("0 0 0 4 4 4");
    let plain = after("wait 1");
    assert!(plain < 60.0);
    for script in [
        "slow 4; wait 4",
        "wait 0.5; pause on; wait 3; pause off; wait 0.5",
        "wait 0.5; flowing off; wait 3; flowing on; wait 0.5",
    ] {
        assert_eq!(after(script), plain, "{script}");
    }
}

#[test]
fn a_flood_is_the_same_wherever_the_player_is() {
    let depths = |place: &str| {
        let mut rig = flooded(&format!("tp {place}; fill 26 0 26 37 4 37 water; set 30 9 30 spout; wait 5"));
        [20, 31, 32, 44].map(|at| rig.depth(at, 33))
    };
    assert_eq!(depths("0 0 0"), depths("5000 0 5000"));
}

#[test]
fn settled_water_changes_nothing() {
    let mut rig = flooded("walls -1 0 -1 7 8 7 stone; fill 0 0 0 3 5 3 water");
    rig.settle_within(20, EVERYWHERE);
    assert!((0..120).all(|_| rig.0.step(&Input::default()).is_empty()));
}

#[test]
fn bad_words_are_refused_by_name() {
    let mut rig = play("");
    assert!(rig.refusal("flowing maybe").contains("maybe"));
    assert!(rig.refusal("show water 0 0 0 1 1").contains("Z2"));
    assert!(rig.refusal("set 0 0 0 drain channel=pink").contains("pink"));
}

#[cfg(unix)]
#[test]
fn a_world_that_is_saved_in_a_flood_goes_on_as_if_it_had_stayed_open() {
    // The larger flood takes several ticks over a round, so it is saved in the middle of one.
    for flood in
        ["scene dam; channel blue on", "flowing on; fill 5 0 5 204 0 204 water; fill 5 1 5 99 3 99 water"]
    {
        for ticks in [31.0, 32.0] {
            let (start, rest) = (
                format!("{flood}; wait {}; show hash", ticks / 60.0),
                "set 9 0 9 stone; wait 0.5; show hash",
            );
            let folder = WorldFolder::new();
            let unbroken = play("").run(&format!("{start}; {rest}"));
            assert_eq!(folder.run(&start), unbroken[..1]);
            assert_eq!(folder.run(&format!("show hash; {rest}")), unbroken);
        }
    }
}

#[test]
fn a_flood_that_is_too_wide_is_named_once_and_loses_nothing() {
    let mut rig = play("flowing on; fill 8 40 8 1207 40 1207 water");
    let is_warning =
        |event: &Event| matches!(event, Event::Refused(why) if why.to_string().contains("40960"));
    let mut warns_within =
        |ticks: u32| (0..ticks).any(|_| rig.0.step(&Input::default()).iter().any(is_warning));
    assert_eq!([warns_within(900), warns_within(30)], [true, false]);
    assert_eq!(rig.volume("0 0 0 1220 40 1220"), 1200.0 * 1200.0);
}
