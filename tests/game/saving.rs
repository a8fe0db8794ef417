//! Tests of world files, which run the real program.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rusqlite::Connection;
use serde_json::{Value, json};

/// A temporary folder, and the world file that is or will be in it.
pub struct WorldFolder(pub tempfile::TempDir);

const NAME: &str = "file:my wörld?.squishbox";

impl WorldFolder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(script: &str) -> Self {
        let folder = Self::new();
        folder.run(script);
        folder
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join(NAME)
    }

    /// Starts the program from a shell, which first runs the commands in `shell`.
    pub fn start(&self, shell: &str, script: &str) -> Child {
        let file = tempfile::NamedTempFile::new_in(&self.0).unwrap().keep().unwrap().1;
        fs::write(&file, script.replace(';', "\n")).unwrap();
        // The tests themselves may have been started with signals ignored.
        let mut command = Command::new("env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal")).arg("sh");
        command.args(["-c", &format!("{shell}\nexec \"$@\""), "sh", env!("CARGO_BIN_EXE_squishbox"), "run"]);
        command
            .arg(file)
            .args(["--world", NAME])
            .current_dir(&self.0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Starts a script, and waits for its first report.
    pub fn start_running(&self, script: &str) -> Child {
        self.start_running_after("", script)
    }

    fn start_running_after(&self, shell: &str, script: &str) -> Child {
        let mut child = self.start(shell, script);
        assert!(BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap() > 0);
        child
    }

    pub fn attempt(&self, shell: &str, script: &str) -> Result<Vec<Value>, String> {
        let output = self.start(shell, script).wait_with_output().unwrap();
        match output.status.code() {
            Some(0) => Ok(serde_json::Deserializer::from_slice(&output.stdout)
                .into_iter()
                .map(Result::unwrap)
                .collect()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{output:?}"),
        }
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> Vec<Value> {
        self.attempt("", script).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, script: &str, problem: &str) {
        let before = fs::read(self.path()).unwrap();
        let error = self.attempt("", script).unwrap_err();
        assert!(error.contains(problem), "{error}");
        assert!(fs::read(self.path()).unwrap() == before, "the file is untouched");
    }

    pub fn sql(&self, statement: &str) {
        Connection::open(self.path()).unwrap().execute_batch(statement).unwrap();
    }
}

fn shower(count: i32) -> String {
    (0..count)
        .map(|index| {
            format!(
                "fruit {} {} {} {};",
                1 + index * 7 % 5,
                20.0 + f64::from(index % 6) * 0.8,
                1 + index / 36,
                20.0 + f64::from(index / 6 % 6) * 0.81
            )
        })
        .collect()
}

#[test]
fn a_reopened_world_goes_on_exactly_as_one_never_closed() {
    let pile = format!("merging off; hollow 19 -1 19 25 60 25 glass; {} wait 1.5", shower(1300));
    let stories: [&[&str]; 8] = [
        &[
            &format!(
                "scene playground 5; {} jelly 22 9 22 detail=3; plush 21 11 22; select paint colour=f80; hold forward jump; wait 0.9",
                shower(150)
            ),
            "wait 0.6; tap place; tune 186 radius=1",
            "wait 0.3; release forward jump; fill 18 -2 18 22 -1 22 air; wait 6",
            "tp 900 40 0; wait 1",
            "tp 5 1 20; sleeping off; wait 1",
        ],
        &[&pile, "wait 0.05", "wait 2", "merging on; wait 0.2"],
        &[
            "scene fruit-box-3d 9; drop 1 1; drop 1.1 1",
            "drop 2 1; drop 1 2; hold left; wait 0.1",
            "drop 1 1; wait 3; show score",
        ],
        &[
            "jelly 0.5 1.6 -3; grab; plush 4 4 4; pin 2; fruit 3 6 6 6; pin 3; look 40 20; wait 0.3",
            "wait 0.2; slow 3; wait 0.12",
            "pause on; step 2; wait 0.05",
            "pause off; throw; wait 1",
        ],
        &[
            "scene ball-course; hold forward; wait 1.3; tap jump; wait 0.05",
            "wait 0.1; hold sneak; wait 1",
            "wait 4; show race",
        ],
        &["scene crane 2; drop 3.75 2.3; wait 2.9", "wait 1", "wait 3", "wait 6; show crane"],
        &[
            "scene factory; cycle on; fill -2 -3 11 2 -1 15 water; jelly 0 1 13; wait 9.1",
            "set 9 3 9 fan; wait 6",
        ],
        &["movement classic; jelly 9 2 9 radius=2; tp 9 9 9; wait 1.1", "wait 0.1", "wait 2"],
    ];
    for parts in stories {
        let (folder, parts) =
            (WorldFolder::new(), parts.iter().map(|part| format!("show hash; {part}; show hash;")));
        let reopened: Vec<Value> = parts.clone().flat_map(|part| folder.run(&part)).collect();
        assert_eq!(reopened, WorldFolder::new().run(&parts.collect::<String>()));
    }
}

#[test]
fn killed_at_any_moment_a_world_opens_as_one_whole_save() {
    // Each save writes one height into eight far-apart chunks and into the player's position, so a mix would show.
    let corners = (0..8).map(|corner| 100 * corner);
    let save = |height: i32| {
        let towers: String = corners
            .clone()
            .map(|x| format!("fill {x} 0 0 {x} 99 0 air; fill {x} 0 0 {x} {height} 0 gold;"))
            .collect();
        format!("{towers} tp {height} 0 50; save; show day;")
    };
    let report: String = corners.clone().map(|x| format!("show floor {x} 200 0;")).collect();
    let (folder, mut heights) = (WorldFolder::with(&save(0)), Vec::new());
    let script = (0..300).map(|round| save(round % 90)).collect::<String>();
    for round in 0..100_u64 {
        let mut child = folder.start("", &script);
        let saves = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert_eq!(saves.take(round as usize % 10).count(), round as usize % 10);
        std::thread::sleep(Duration::from_micros(round * 7919 % 20_000));
        child.kill().unwrap();
        child.wait().unwrap();
        let reports = folder.run(&format!("show player; {report}"));
        let height = reports[0]["position"][0].as_f64().unwrap();
        assert!(reports[1..].iter().all(|tower| tower["floor"] == height + 1.0), "{reports:?}");
        heights.push(height);
    }
    heights.dedup();
    assert!(heights.len() > 5, "the kills came at different saves");
}

#[test]
fn ctrl_c_and_sigterm_save_the_world() {
    for signal in ["-INT", "-TERM", "-HUP"] {
        let folder = WorldFolder::new();
        let mut child =
            folder.start_running("set 5 5 5 gold; sleeping off; jelly 9 1 9; show hash; wait 86400");
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_eq!(folder.run("show block 5 5 5")[0]["block"], "gold");
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    for signal in ["HUP", "INT"] {
        // The reports fill the pipe, so the script cannot end before the signal comes.
        let (folder, script) = (WorldFolder::new(), "show player;".repeat(5000) + "set 5 5 5 gold");
        let child = folder.start_running_after(&format!("trap '' {signal}"), &script);
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(0));
        assert_eq!(folder.run("show block 5 5 5")[0]["block"], "gold");
    }
}

#[test]
fn a_copy_of_an_open_worlds_file_has_the_last_save() {
    let (folder, copy) = (WorldFolder::with("set 5 5 5 brick"), WorldFolder::new());
    let mut child =
        folder.start_running("set 5 5 5 gold; save; sleeping off; jelly 9 1 9; show hash; wait 86400");
    fs::copy(folder.path(), copy.path()).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(copy.run("show block 5 5 5")[0]["block"], "gold");
}

#[test]
fn a_damaged_solver_record_is_told_of_once_and_one_of_another_layout_never() {
    let open = |folder: &WorldFolder| {
        let output = folder.start("", "show toys").wait_with_output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("fruit"));
        String::from_utf8(output.stderr).unwrap()
    };
    let folder = WorldFolder::with("fruit 3 5 5 5");
    folder.sql("UPDATE records SET data = x'00' WHERE name = 'solver'");
    assert!(open(&folder).contains("'solver' is damaged"));
    assert_eq!(open(&folder), "", "the save has mended it");

    let (data, sql) = (1_u32.to_le_bytes(), Connection::open(folder.path()).unwrap());
    let checksum = xxhash_rust::xxh3::xxh3_64(&data).cast_signed();
    sql.execute("UPDATE records SET checksum = ?, data = ? WHERE name = 'solver'", (checksum, data)).unwrap();
    drop(sql);
    assert_eq!(open(&folder), "");
    fs::write(folder.path(), include_bytes!("../worlds/format-1.squishbox")).unwrap();
    assert_eq!(open(&folder), "");
}

#[test]
fn a_world_that_is_deleted_while_open_is_written_again_whole() {
    let folder = WorldFolder::with("set 900 5 5 brick");
    let mut child = folder.start_running("set 5 5 5 gold; sleeping off; jelly 9 1 9; show hash; wait 86400");
    fs::remove_file(folder.path()).unwrap();
    Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    child.wait().unwrap();
    assert_eq!(
        folder.run("show block 5 5 5; show block 900 5 5"),
        [json!({"block": "gold"}), json!({"block": "brick"})]
    );
}

#[test]
fn a_full_disk_is_reported_and_the_last_save_stays_good() {
    let folder = WorldFolder::with("set 5 5 5 gold");
    let error = folder
        .attempt("trap '' XFSZ; ulimit -f 128", "set 5 5 5 air; fill -900 9 -900 900 9 900 brick")
        .unwrap_err();
    assert!(error.contains("cannot save") && error.contains("full"), "{error}");
    assert_eq!(
        folder.run("show block 5 5 5; show block 0 9 0"),
        [json!({"block": "gold"}), json!({"block": "air"})]
    );
}

#[test]
fn a_read_only_world_opens_and_says_that_it_cannot_be_saved() {
    // Root must first give up its right to write anywhere.
    const PLAIN_USER: &str = r#"[ "$(id -u)" != 0 ] || set -- setpriv --bounding-set=-dac_override "$@""#;
    let folder = WorldFolder::with("set 5 5 5 gold");
    let before = fs::read(folder.path()).unwrap();
    for what in [format!("'{NAME}'"), ".".to_owned()] {
        let output = folder
            .start(&format!("chmod a-w {what}\n{PLAIN_USER}"), "show block 5 5 5; set 5 5 5 air")
            .wait_with_output()
            .unwrap();
        Command::new("sh")
            .args(["-c", &format!("chmod u+w {what}")])
            .current_dir(&folder.0)
            .status()
            .unwrap();
        let [report, error] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(
            report.contains("gold") && error.contains("cannot save") && error.contains("read-only"),
            "{report}{error}"
        );
        assert!(fs::read(folder.path()).unwrap() == before);
    }
}

#[test]
fn a_script_that_fails_leaves_the_world_as_last_saved() {
    let folder = WorldFolder::new();
    assert!(folder.attempt("", "scene void; paste 0 0 0").is_err() && !folder.path().exists());
    assert!(
        folder
            .attempt("", "set 1 1 1 gold; save; scene void; set 2 2 2 gold; save; set 3 3 3 gold; drop 1")
            .is_err()
    );
    assert_eq!(
        folder.run("show region -9 -9 -9 9 9 9")[0],
        json!({"count": 1, "min": [2, 2, 2], "max": [2, 2, 2]})
    );
    folder.assert_refused("scene hills", "would replace the world");
}

#[test]
fn a_world_in_use_a_newer_one_and_other_files_are_refused_untouched() {
    let folder = WorldFolder::with("set 5 5 5 gold");
    let mut first = folder.start_running("sleeping off; jelly 9 1 9; show hash; wait 86400");
    folder.assert_refused("set 5 5 5 air", "open in another Squishbox");
    first.kill().and_then(|()| first.wait()).unwrap();

    folder.sql("PRAGMA user_version = 3");
    folder.assert_refused("", "newer Squishbox");
    folder.sql("PRAGMA application_id = 0");
    folder.assert_refused("", "not a Squishbox world");
    for text in ["x", &"Dear diary, ".repeat(999)] {
        fs::write(folder.path(), text).unwrap();
        folder.assert_refused("", "not a Squishbox world");
    }
}

#[test]
fn damage_is_reported_and_never_made_up_for() {
    let folder = WorldFolder::with("set 5 5 5 gold; set 500 5 5 gold");
    folder.sql("UPDATE chunks SET data = (SELECT data FROM chunks WHERE x = 0) WHERE x = 15");
    assert_eq!(folder.run("show block 5 5 5")[0]["block"], "gold");
    folder.assert_refused("show block 500 5 5", "the saved blocks from 480 0 0 to 511 31 31 are damaged");
    folder.assert_refused("export a.vox 500 0 0 501 9 9", "damaged");
    assert!(!folder.0.path().join("a.vox").exists());
    let strayed = WorldFolder::with("set 5 5 5 gold");
    strayed.sql("UPDATE chunks SET x = 1");
    strayed.assert_refused("", "some of its blocks are missing");
    folder.sql("UPDATE records SET data = CAST('{}' AS BLOB) WHERE name = 'progress'");
    folder.assert_refused("", "this world is damaged");
}

#[test]
fn only_chunks_that_differ_from_the_terrain_are_stored() {
    let folder =
        WorldFolder::with("scene hills; set 5 200 5 gold; set 99 200 5 gold; set 299 200 5 gold; undo");
    folder.run("set 99 200 5 air");
    let rows = Connection::open(folder.path())
        .unwrap()
        .query_row("SELECT count(*) FROM chunks", [], |row| row.get(0));
    assert_eq!(rows, Ok(1));
}

/// `tests/worlds/make.txt` is the script that made this world.
#[test]
fn a_world_of_each_format_opens_whole_with_or_without_the_solvers_state() {
    for without_solver in [false, true] {
        let folder = WorldFolder::new();
        fs::write(folder.path(), include_bytes!("../worlds/format-1.squishbox")).unwrap();
        if without_solver {
            folder.sql("DELETE FROM records WHERE name = 'solver'");
        }
        let reports = folder.run("show block 40 70 -40; show region 30 60 -50 50 90 -30; show player; show score; show toys; wait 2; drop 1; show toys");
        assert_eq!(reports[0], json!({"block": "paint", "colour": "#ff8800"}));
        assert_eq!(
            (&reports[1]["count"], &reports[2]["holding"], &reports[3]["score"]),
            (&json!(179), &json!("plush"), &json!(3))
        );
        let toys = reports[4]["toys"].as_array().unwrap();
        let last = toys.last().unwrap();
        assert_eq!(
            (toys.len(), &last["settings"]["colour"], last["velocity"][0].as_f64().map(f64::round)),
            (22, &json!("pink"), Some(3.0))
        );
        assert!(
            reports[5]["toys"].as_array().unwrap().iter().all(|toy| toy["position"][1].as_f64() > Some(0.0))
        );
    }
}

#[test]
fn soft_props_are_saved_in_mid_wobble_and_go_on_as_if_they_never_were() {
    let making =
        format!("{}; tp 4 0 0; look 0 -9; grab; wait 0.1", include_str!("../worlds/make-soft-props.txt"));
    let going_on = "show hash; look 0 20; wait 1.5; show hash; show toys";
    let unbroken = crate::rig::play("").run(&format!("{making}; {going_on}"));
    assert_eq!(WorldFolder::with(&making).run(going_on), unbroken);
    assert!(unbroken[0] != unbroken[1] && unbroken[2]["toys"][0]["pinned"] == true);
}
