//! Worlds of older formats, and what each format can hold. These tests run the real program.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::rig::play;
use crate::saving::WorldFolder;

const FORMAT_1: &[u8] = include_bytes!("../worlds/format-1.squishbox");
/// Reports on all that `tests/worlds/make.txt` put in its world.
const SURVEY: &str = "show hash; show block 40 70 -40; show region 30 60 -50 50 90 -30; show toys;";
const STAIRS: &str = "set 0 99 0 wool colour=red shape=stairs facing=west half=top;";

fn holding(bytes: &[u8]) -> WorldFolder {
    let folder = WorldFolder::new();
    fs::write(folder.path(), bytes).unwrap();
    folder
}

fn beside(folder: &WorldFolder, suffix: &str) -> PathBuf {
    format!("{}{suffix}", folder.path().display()).into()
}

fn format_of(path: &Path) -> i32 {
    assert!(path.exists(), "{path:?}");
    Connection::open(path).unwrap().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// What a backup of format 1 holds.
fn survey_backup(folder: &WorldFolder, suffix: &str) -> Vec<Value> {
    assert_eq!(format_of(&beside(folder, suffix)), 1);
    holding(&fs::read(beside(folder, suffix)).unwrap()).run(SURVEY)
}

#[test]
fn a_world_of_format_1_is_backed_up_and_migrated_with_the_hash_that_it_had() {
    let folder = holding(FORMAT_1);
    folder.assert_refused("set 0 99 0 gold; paste 0 0 0", "nothing has been copied");
    assert!(!beside(&folder, ".format-1-backup").exists());

    let before = folder.run(SURVEY);
    // This is what the last version that wrote format 1 reports.
    assert_eq!(before[0]["hash"], "ce6eaa1cd50ef005");
    assert_eq!((format_of(&folder.path()), folder.run(SURVEY)), (2, before.clone()));
    folder.run(&format!("{STAIRS} set 40 71 -40 lantern"));
    assert_eq!(folder.run(SURVEY)[1..], before[1..]);
    assert_eq!(survey_backup(&folder, ".format-1-backup"), before);
}

#[test]
fn the_saves_in_a_leftover_log_are_migrated_and_backed_up_too() {
    let (crashed, folder) = (holding(FORMAT_1), WorldFolder::new());
    let sql = Connection::open(crashed.path()).unwrap();
    sql.execute_batch("PRAGMA journal_mode = WAL; UPDATE blocks SET name = 'torch' WHERE name = 'leaves'")
        .unwrap();
    sql.execute_batch("UPDATE blocks SET name = 'ladder' WHERE name = 'gold'").unwrap();
    for suffix in ["", "-wal"] {
        fs::copy(beside(&crashed, suffix), beside(&folder, suffix)).unwrap();
    }
    let count = "replace -30 -5 -30 30 20 30 ladder air; show region -30 -5 -30 30 20 30; undo";
    let (logged, plain) = (folder.run(count), holding(FORMAT_1).run(count));
    assert_ne!(logged, plain);
    assert_eq!(folder.run(count), logged);
    assert_eq!(holding(&fs::read(beside(&folder, ".format-1-backup")).unwrap()).run(count), logged);
}

#[test]
fn another_old_world_at_the_same_path_gets_a_backup_of_its_own() {
    let folder = holding(FORMAT_1);
    let first = folder.run(SURVEY);
    fs::write(folder.path(), include_bytes!("../worlds/format-1-machines.squishbox")).unwrap();
    let second = folder.run(SURVEY);
    assert_ne!(first, second);
    assert_eq!(survey_backup(&folder, ".format-1-backup"), first);
    assert_eq!(survey_backup(&folder, ".format-1-backup-2"), second);
}

#[test]
fn a_kill_during_a_migration_leaves_the_old_world_or_the_new_one_and_its_backup() {
    let before = holding(FORMAT_1).run(SURVEY);
    for round in 0..30 {
        let folder = holding(FORMAT_1);
        let mut child = folder.start_running(&format!("{STAIRS} show day; save; wait 86400"));
        std::thread::sleep(Duration::from_micros(round * round * 60));
        child.kill().and_then(|()| child.wait()).unwrap();

        let reports = folder.run(&format!("set 0 99 0 air; {SURVEY}"));
        assert_eq!((reports, survey_backup(&folder, ".format-1-backup")), (before.clone(), before.clone()));
        assert!(!beside(&folder, ".format-1-backup-2").exists());
    }
}

#[test]
fn a_world_that_cannot_be_backed_up_is_not_migrated() {
    let folder = holding(FORMAT_1);
    let error = folder.attempt("trap '' XFSZ; ulimit -f 16", STAIRS).unwrap_err();
    assert!(error.contains("cannot save") && error.contains("full"), "{error}");
    assert!(format_of(&folder.path()) == 1 && !beside(&folder, ".format-1-backup").exists());
    assert_eq!(folder.run(SURVEY), holding(FORMAT_1).run(SURVEY));
}

#[test]
fn a_world_with_a_block_of_a_later_version_is_refused_untouched() {
    let folder = WorldFolder::with(STAIRS);
    assert_eq!(
        folder.run("show block 0 99 0"),
        [json!({"block": "wool", "colour": "#aa2222", "shape": "stairs", "facing": "west", "half": "top"})]
    );
    folder.sql("UPDATE blocks SET name = name || ' glows=yes' WHERE name LIKE 'wool%'");
    folder.assert_refused("", "newer Squishbox");
}

#[test]
fn a_world_of_format_2_opens_with_its_shapes_colours_toys_and_home() {
    let folder = holding(include_bytes!("../worlds/format-2.squishbox"));
    let making = include_str!("../worlds/make-format-2.txt");
    let cells = (2..7).flat_map(|x| (0..3).map(move |y| format!("show block {x} {y} 2;")));
    let survey: String = cells.collect();
    assert_eq!(folder.run(&survey), play("").run(&format!("{making}; {survey}")));

    let reports = folder.run("show block 4 1 2; show toys; home; show player");
    assert_eq!(
        reports[0],
        json!({"block": "paint", "colour": "#ff8800", "shape": "slope", "facing": "east", "half": "top", "part": "high"})
    );
    assert_eq!(reports[1]["toys"].as_array().unwrap().len(), 2);
    assert_eq!(
        (&reports[2]["position"], &reports[2]["holding"]),
        (&json!([40.5, 0.0, -20.5]), &json!("wool"))
    );
    assert!(!beside(&folder, ".format-1-backup").exists());
}

#[test]
fn a_world_of_format_2_opens_with_its_props_and_a_lit_bomb() {
    let folder = holding(include_bytes!("../worlds/format-2-props.squishbox"));
    let reports =
        folder.run("show toys; show player; settle 1; show block 4 1 4; wait 2.1; show block 30 -1 30");
    let toys = reports[0]["toys"].as_array().unwrap().iter();
    let found: Vec<_> = toys.map(|toy| json!([toy["blocks"], toy["model"], toy["pinned"]])).collect();
    assert_eq!(found, [json!([4, null, false]), json!([343, "die", true]), json!([179, "bomb", false])]);
    assert_eq!(reports[1]["holding"], "domino");
    assert_eq!(
        [&reports[2]["colour"], &reports[2]["facing"], &reports[3]["block"]],
        ["#aa2222", "east", "air"]
    );
}

#[test]
fn a_world_of_format_2_opens_with_a_soft_prop_between_two_pins() {
    let folder = holding(include_bytes!("../worlds/format-2-soft-props.squishbox"));
    let reports = folder.run("show player; wait 3; show toys");
    let toys = reports[1]["toys"].as_array().unwrap();
    let found: Vec<_> = toys.iter().map(|toy| json!([toy["squish"], toy["model"], toy["pinned"]])).collect();
    assert_eq!(found, [json!([0.5, null, true]), json!([0.45, "frog", false])]);
    let [west, east] = ["min", "max"].map(|corner| toys[0][corner][0].as_f64().unwrap());
    assert!(toys[0]["min"][1].as_f64().unwrap() > 0.1 && east - west > 7.5, "it hangs by both ends");
    assert_eq!(reports[0]["holding"], "knife");
}

#[test]
fn a_world_of_format_2_opens_with_its_contraptions_and_the_player_in_a_seat() {
    let folder = holding(include_bytes!("../worlds/format-2-joints.squishbox"));
    let reports = folder.run("hold forward; wait 3; show joints; show player; show toys; show channels");
    let joints = reports[0]["joints"].as_array().unwrap();
    let kinds: Vec<&str> = joints.iter().filter_map(|joint| joint["kind"].as_str()).collect();
    assert_eq!(kinds, ["hinge", "rope", "wheel", "wheel", "wheel", "wheel", "seat"]);
    assert!(joints.iter().all(|joint| joint["error"].as_f64().unwrap() < 0.01));
    assert_eq!((&reports[1]["seat"], &reports[1]["holding"]), (&json!(7), &json!("spring")));
    assert!(reports[1]["position"][2].as_f64().unwrap() < -20.0);
    assert!((reports[2]["toys"][0]["spin"][2].as_f64().unwrap() - 0.7).abs() < 0.01);
    assert_eq!(reports[3]["on"], json!(["green"]));
}

#[test]
fn a_world_of_format_2_opens_in_the_middle_of_a_flood() {
    let folder = holding(include_bytes!("../worlds/format-2-water.squishbox"));
    let water = "show water 5 0 5 24 6 9";
    let reports = folder.run(&format!(
        "{water}; wait 4; channel blue off; wait 30; {water}; channel red on; wait 5; {water}"
    ));
    let volumes: Vec<f64> = reports.iter().map(|report| report["volume"].as_f64().unwrap()).collect();
    assert_eq!(volumes, [101.0, 105.0, 100.0]);
    assert!(reports[0]["moving"] != 0 && reports[1]["moving"] == 0);
}
