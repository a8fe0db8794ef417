//! Tests of the `rewind` command. A script can only go back within itself, so each test is one script.

use serde_json::{Value, json};

use crate::rig::play;

const EVERYTHING: &str = "show hash; show player; show toys; show joints; show score; show race; show crane; \
    show channels; show day; show water -40 -9 -40 40 20 40; show region -40 -9 -40 40 20 40;";

fn reports(script: &str) -> Vec<Value> {
    play("").run(script)
}

/// Plays a start and then some seconds more, goes back by those, and plays them again. Both ends must be as they were.
#[track_caller]
fn assert_goes_back(start: &str, seconds: f64, more: &str) {
    let lap = format!("{EVERYTHING} {more}; {EVERYTHING}");
    let all = reports(&format!("{start}; {lap} rewind {seconds}; {lap}"));
    let (first, second) = all.split_at(all.len() / 2);
    assert_ne!(first[0], first[first.len() / 2], "nothing happens in: {more}");
    assert_eq!(first, second, "{more}");
}

#[test]
fn every_scene_goes_back_and_plays_on_the_same() {
    assert_goes_back(
        "scene playground 3; wait 1",
        3.0,
        "hold forward jump; shower; wait 2; blast 0 1 -6 5; wait 1",
    );
    assert_goes_back("scene factory; wait 5", 4.0, "wait 2; clear; wait 2");
    assert_goes_back("scene garage; hold forward; wait 1", 3.0, "hold left; wait 2; leave; wait 1");
    assert_goes_back("scene ball-course; hold forward; wait 2", 2.5, "tap jump; wait 2.5");
    assert_goes_back("scene crane 2; wait 1", 6.0, "hold remove; wait 6");
    assert_goes_back("scene fruit-box 5; drop 2; wait 1", 2.0, "drop 2; wait 1; drop 2.2; wait 1");
    assert_goes_back("scene demolition; wait 0.5", 4.0, "bomb 0 2 -14; wait 4");
}

#[test]
fn soft_props_joints_and_switches_go_back() {
    let start = "fill 2 0 -6 5 3 -4 wool; loosen 2 0 -6 5 3 -4 squish=0.5; blueprint windmill -12 0 -12; \
        set 0 0 -3 planks shape=door channel=red; jelly 0 3 3; join rope 1 world 3 3 -5 3 8 -5; wait 1";
    assert_goes_back(start, 2.0, "cut 1 4 2 -5 1 0 0; channel red on; wait 1; unjoin 1; time dusk; wait 1");
}

#[test]
fn a_flood_goes_back_into_its_reservoir() {
    assert_goes_back("scene dam; wait 1", 4.0, "blast 0 3 -15 5; wait 3; set 3 9 0 spout; undo; wait 1");
    assert_goes_back("scene dam; channel blue on; wait 1.52", 1.0, "flowing off; wait 1");
}

#[test]
fn parked_toys_and_dropped_chunks_go_back() {
    let start = "scene hills 4; fill 2 60 2 6 60 6 gold; fruit 4 4 90 4; wait 0.5";
    assert_goes_back(
        start,
        6.0,
        "tp 5000 200 0; set 5000 90 0 brick; wait 5; fill 2 60 2 6 60 6 air; wait 1",
    );
}

#[test]
fn time_goes_back_by_the_players_clock_while_toys_are_paused_or_slowed() {
    assert_goes_back("fruit 3 2 30 2; pause on; wait 1", 2.0, "hold forward; wait 1; step 9; wait 1");
    assert_goes_back("fruit 3 2 30 2; slow 7; wait 0.35", 1.25, "wait 1; pause on; wait 0.25");
}

#[test]
fn a_rewind_takes_back_the_commands_that_followed_its_tick() {
    let all = reports(
        "wait 1; set 0 5 0 gold; wait 1; set 1 5 0 gold; rewind 0; show region 0 5 0 1 5 0; rewind 1; show region 0 5 0 1 5 0",
    );
    assert_eq!([&all[0]["count"], &all[1]["count"]], [1, 0]);
    assert_goes_back("scene stairs", 1.0, "set 0 9 0 gold; wait 1");
}

#[test]
fn the_manuals_example_shows_one_hash_twice() {
    let example = include_str!("../../docs/rewind.md").split("```").nth(1).unwrap();
    let hashes = reports(example.trim_start_matches("squishbox"));
    assert!(hashes.len() == 2 && hashes[0] == hashes[1], "{hashes:?}");
}

#[test]
fn two_rewinds_add_up_and_fractions_round_as_waits_do() {
    let all = reports(
        "fruit 2 3 9 3; wait 0.3; show hash; wait 0.51; show hash; wait 0.02; rewind 0.02; show hash; rewind 0.51; show hash",
    );
    assert_eq!([&all[3], &all[2]], [&all[0], &all[1]]);
    assert_ne!(all[0], all[1]);
}

#[test]
fn a_whole_minute_is_held_and_no_more() {
    assert_goes_back("fruit 2 3 9 3; hold forward; wait 41.3", 60.0, "wait 30; set 0 0 0 gold; wait 30");
    let refusal = play("").refusal("wait 100; rewind 45; rewind 15.02");
    assert_eq!(
        refusal,
        "test:3: cannot rewind by 15.02 s: that moment is not held, and the timeline reaches back 15.00 s"
    );
}

#[test]
fn a_refused_rewind_changes_nothing() {
    for (line, words) in [
        ("rewind", "SECONDS"),
        ("rewind soon", "'soon'"),
        ("rewind -1", "from 0 to 60 for a rewind, not -1"),
        ("rewind 60.5", "not 60.5"),
        ("rewind nan", "SECONDS"),
        ("rewind 1 2", "'2'"),
    ] {
        let refusal = play("").refusal(line);
        assert!(refusal.contains(words), "{refusal}");
    }
    let mut rig = play("");
    assert!(
        rig.refusal("wait 9; scene stairs; wait 2; set 0 9 0 gold; rewind 3").contains("reaches back 2.00 s")
    );
    assert_eq!(rig.show("hash"), play("scene stairs; wait 2; set 0 9 0 gold").show("hash"));
}

#[test]
fn the_undo_history_and_the_clipboard_go_back() {
    let all = reports(
        "set 0 5 0 gold; copy 0 5 0 0 5 0; set 1 5 0 iron; set 2 5 0 coal; undo; wait 1; \
         undo; undo; set 3 5 0 hay; copy 3 5 0 3 5 0; wait 1; rewind 1; \
         redo; show block 2 5 0; undo; undo; show region 0 5 0 9 5 0; paste 9 5 0; show block 9 5 0",
    );
    assert_eq!(
        [&all[0]["block"], &all[1]["count"], &all[2]["block"]],
        [&json!("coal"), &json!(1), &json!("gold")]
    );
}

#[test]
fn a_million_blocks_go_back() {
    assert_goes_back("scene hills; wait 0.2", 1.0, "fill 3 -21 -47 102 78 52 brick; wait 1");
}

/// Drops some fruits on one spot, where many of them merge.
pub fn drops(count: usize) -> String {
    "drop 2; wait 1;".repeat(count)
}

#[test]
fn a_rewound_game_in_a_box_wins_back_its_best_score_but_no_more() {
    let (start, more) = (format!("scene fruit-box 7; {}", drops(8)), format!("{} show score;", drops(8)));
    let all = reports(&format!(
        "{start} show score; {more} rewind 8; show score; {more} {more} show hash; restart; {} show score",
        drops(24)
    ));
    let [early, late, back, again, beyond, _, fresh] =
        std::array::from_fn(|nth| ["score", "best"].map(|field| all[nth][field].as_u64().unwrap_or(0)));
    assert!(0 < early[0] && early[0] < late[0] && late[0] < beyond[0] && late[0] < fresh[0], "{all:?}");
    assert_eq!([back, again, beyond], [early, late, [beyond[0], late[0]]]);
    assert_eq!(fresh[1], fresh[0]);
    assert_eq!(reports(&format!("{start} {more} {more} show hash"))[2], all[5]);
}

/// A start line under the player, and a finish line to the north.
pub const TRACK: &str = "set 0 -1 0 start-line; set 0 -1 -12 finish-line;";

#[test]
fn a_rewound_run_sets_no_best_time_and_the_next_run_does() {
    let (run, finish) = ("tp 0.5 0 0.5; hold forward; wait 1;", "wait 3; show race; show hash;");
    let all = reports(&format!("{TRACK} {run} wait 0.5; rewind 0.5; {finish} {run} {finish}"));
    let fair = reports(&format!("{TRACK} {run} {finish}"));
    assert!(fair[0]["best"].is_number() && all[2]["best"] == all[2]["last"], "{all:?}");
    assert_eq!([&all[0]["last"], &all[0]["best"], &all[1]], [&fair[0]["last"], &Value::Null, &fair[1]]);
}
