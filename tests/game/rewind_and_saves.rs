//! Tests of rewinding in a world file, which run the real program.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::Value;

use crate::rewind::{TRACK, drops};
use crate::saving::WorldFolder;

#[test]
fn blocks_that_were_saved_meanwhile_go_back_in_the_world_and_in_its_file() {
    let survey = "show hash; show region -99 -9 -99 99 9 99; show region 900 -9 0 900 9 0;";
    let folder = WorldFolder::with("fill 0 0 -9 40 3 -5 gold; set 900 0 0 iron");
    let all = folder.run(&format!(
        "wait 1; {survey} fill 20 -2 -9 70 2 -5 air; set 900 0 0 air; save; tp 3000 0 0; wait 3; \
         set 0 5 0 brick; save; wait 1; rewind 4; {survey}"
    ));
    assert_eq!(all[..3], all[3..]);
    assert_eq!(folder.run(survey), all[..3]);
}

#[test]
fn a_rewind_does_not_reach_back_before_the_world_was_opened() {
    let error = WorldFolder::with("wait 9").attempt("", "wait 1; rewind 2").unwrap_err();
    assert!(error.contains("reaches back 1.00 s"), "{error}");
}

#[test]
fn a_rewound_game_or_run_is_still_marked_when_its_world_is_opened_again() {
    let folder = WorldFolder::new();
    let before = &folder.run(&format!("scene fruit-box 7; {} wait 1; show score; rewind 1", drops(8)))[0];
    let after = &folder.run(&format!("{} show score", drops(12)))[0];
    assert!(after["score"].as_u64() > before["score"].as_u64() && after["best"] == before["best"], "{after}");
    assert_eq!(folder.run("restart; wait 1; show score")[0]["best"], before["best"]);

    let folder = WorldFolder::with(&format!("{TRACK} hold forward; wait 1.5; rewind 0.5"));
    for script in ["wait 3; show race", "show race"] {
        let race = &folder.run(script)[0];
        assert!(race["last"].is_number() && race["best"] == Value::Null, "{race}");
    }
}

#[test]
fn killed_while_it_rewinds_and_saves_a_world_opens_as_one_whole_moment() {
    // Each moment has one height in four far-apart chunks and in the player's position, so a mix would show.
    let corners = [0, 100, 200, 300];
    let moment = |height: i32| {
        let towers = corners.map(|x| format!("fill {x} 0 0 {x} 99 0 air; fill {x} 0 0 {x} {height} 0 gold;"));
        format!("{} tp {height} 0 50; wait 1; save;", towers.concat())
    };
    let round =
        |nth: i32| format!("{} {} rewind 1; save; show day;", moment(nth % 40), moment(nth % 40 + 45));
    let (folder, script) = (WorldFolder::with(&moment(0)), (0..200).map(round).collect::<String>());
    let survey = corners.map(|x| format!("show floor {x} 200 0;")).concat();
    for kill in 0..30_u64 {
        let mut child = folder.start("", &script);
        let rounds = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert_eq!(rounds.take(1 + kill as usize % 3).count(), 1 + kill as usize % 3);
        std::thread::sleep(Duration::from_micros(kill * 7919 % 30_000));
        child.kill().and_then(|()| child.wait()).unwrap();
        let reports = folder.run(&format!("show player; {survey}"));
        let height = reports[0]["position"][0].as_f64().unwrap();
        assert!(reports[1..].iter().all(|tower| tower["floor"] == height + 1.0), "{reports:?}");
    }
}
