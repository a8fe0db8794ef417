//! The `progress` record of stored worlds: the player, the machines and the clocks.

use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::saving::WorldFolder;

/// The player is at a fruit box. `tests/worlds/make.txt` says what else is in it.
const AT_A_BOX: &[u8] = include_bytes!("../worlds/format-1.squishbox");
/// The player is at the second of two cranes. `tests/worlds/make-machines.txt` says what else is in it.
const AT_A_CRANE: &[u8] = include_bytes!("../worlds/format-1-machines.squishbox");

fn copy_of(world: &[u8]) -> WorldFolder {
    let folder = WorldFolder::new();
    fs::write(folder.path(), world).unwrap();
    folder
}

fn progress(folder: &WorldFolder) -> Value {
    let file = Connection::open(folder.path()).unwrap();
    let data: Vec<u8> =
        file.query_row("SELECT data FROM records WHERE name = 'progress'", [], |row| row.get(0)).unwrap();
    serde_json::from_slice(&data).unwrap()
}

/// Asserts that a record has every field of an older one, with the same value. It may have more.
fn assert_keeps(new: &Value, old: &Value, path: &str) {
    match old {
        Value::Object(fields) => {
            for (name, old) in fields {
                let path = format!("{path}.{name}");
                assert_keeps(new.get(name).unwrap_or_else(|| panic!("{path} is lost")), old, &path);
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, old) in items.iter().enumerate() {
                assert_keeps(&new[index], old, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn a_stored_world_that_is_opened_and_saved_keeps_every_field() {
    for world in [AT_A_BOX, AT_A_CRANE] {
        let folder = copy_of(world);
        let mut expected = progress(&folder);
        // This one change shows that the record has been written again.
        folder.run("slot 4");
        expected["hotbar"]["chosen"] = json!(3);
        assert_keeps(&progress(&folder), &expected, "progress");
    }
}

#[test]
fn a_try_that_was_saved_half_way_goes_on_in_the_same_crane() {
    let reports = copy_of(AT_A_CRANE).run("show crane; wait 12; show crane; tp 2 0 -2; use; show score");
    let [before, after] = [0, 1].map(|index| &reports[index]["crane"]);
    assert_eq!((&before["phase"], &before["claw"]), (&json!("closing"), &json!([2.35, 1.05, 2.2])));
    assert_eq!((&after["phase"], &after["tries"]), (&json!("ready"), &json!(1)));
    assert_eq!(after["prizes"].as_u64().unwrap() + after["stock"].as_u64().unwrap(), 12);
    assert_eq!((&reports[2]["held"], &reports[2]["next"]), (&json!(5), &json!(2)));
}

#[test]
fn machines_built_in_mixed_order_go_on_exactly_once_reopened() {
    let parts = [
        "build crane -14 2 -10; build fruit-box 0 1 -8; build crane 24 2 -10; build fruit-box-3d 10 1 -8;
        tp 11 0 -2; use; drop 1 1; show hash;",
        "drop 1 1; tp 27 0 -1; use; drop 2.35 2.2; wait 2; build fruit-box 34 1 -8; show hash;",
        "wait 1; show crane; tp 35 0 -2; use; drop 1; wait 0.2; show hash;",
    ];
    let folder = WorldFolder::new();
    let reopened: Vec<Value> = parts.iter().flat_map(|part| folder.run(part)).collect();
    assert_eq!(reopened, WorldFolder::new().run(&parts.concat()));
}
