//! Commands over very many chunks: their progress, stopping them, their limit and their memory.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use proptest::prelude::*;
use serde_json::json;
use squishbox::{BlockBox, BlockPos};

use crate::rig::{play, seeded};
use crate::saving::WorldFolder;

/// A box over two rows of 62,501 columns, which take minutes to generate in hills.
const STRIP: &str = "-1000000 31 31 1000000 32 32";

/// Plays a script on a terminal, and presses Ctrl-C once a phase shows its progress. Returns all that was shown.
fn interrupt(folder: &WorldFolder, arguments: &str, script: &str, phase: &str) -> String {
    std::fs::write(folder.0.path().join("script.txt"), script.replace(';', "\n")).unwrap();
    let line = format!("exec env --default-signal \"$GAME\" run script.txt {arguments}");
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]).current_dir(&folder.0);
    terminal.env("SHELL", "/bin/sh").env("GAME", env!("CARGO_BIN_EXE_squishbox"));
    let mut terminal = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, mut screen) = (terminal.stdin.take().unwrap(), terminal.stdout.take().unwrap());
    let (mut shown, mut piece) = (String::new(), [0; 256]);
    while !shown.split('\r').any(|line| line.starts_with(phase) && line.contains('%')) {
        let count = screen.read(&mut piece).unwrap();
        assert!(count > 0, "no progress was shown: {shown}");
        shown += &String::from_utf8_lossy(&piece[..count]);
    }
    keyboard.write_all(b"\x03").unwrap();
    screen.read_to_string(&mut shown).unwrap();
    assert_eq!(terminal.wait().unwrap().code(), Some(1), "{shown}");
    assert!(shown.contains("stopped before its end"), "{shown}");
    shown
}

#[test]
fn a_long_command_shows_its_progress_on_a_terminal_and_ctrl_c_stops_it_with_nothing_changed() {
    let cases = [
        ("", "fill 0 0 0 4095 0 4095 gold".to_owned(), "Building"),
        ("", format!("hollow {STRIP} gold"), "Building"),
        ("", format!("replace {STRIP} air gold"), "Building"),
        ("", format!("walls {STRIP} gold"), "Building"),
        ("", format!("replace-material {STRIP} air gold"), "Building"),
        ("", format!("move {STRIP} 0 1 0"), "Copying"),
        ("", "stack 0 -9 0 0 -9 0 999999 east".to_owned(), "Building"),
        ("", format!("line {STRIP} gold"), "Building"),
        ("copy 0 -1 0 600000 -1 0", "paste 0 0 0".to_owned(), "Building"),
        ("export row.vox 0 -1 0 600000 -1 0", "import row.vox 0 0 0".to_owned(), "Building"),
        ("", format!("copy {STRIP}"), "Copying"),
        ("", format!("export a.vox {STRIP}"), "Copying"),
        ("", format!("show region {STRIP}"), "Counting"),
    ];
    for (setup, command, phase) in cases {
        let (folder, script) =
            (WorldFolder::new(), format!("{setup}; scene hills; show hash; {command}; time 3"));
        let shown = interrupt(&folder, &format!("--world '{}'", folder.path().display()), &script, phase);
        assert!(shown.contains(&folder.run("show hash")[0].to_string()), "{command}: {shown}");
        assert!(!shown.contains("count") && !folder.0.path().join("a.vox").exists(), "{command}: {shown}");
    }
}

#[test]
fn with_no_world_file_a_stopped_export_leaves_no_file_either() {
    let folder = WorldFolder::new();
    interrupt(&folder, "", &format!("scene hills; export a.vox {STRIP}"), "Copying");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1, "only the script is there");
}

#[test]
fn one_command_generates_250000_columns_of_land() {
    let mut rig = play("");
    assert_eq!(rig.show("region 0 -1 0 15999 -1 15999")["count"], 16_000 * 16_000);
    assert!(rig.0.world().loaded_chunks() < 100, "none of them is kept");
    for (scene, command) in [
        ("flat", "show region 0 -1 0 15999 -1 16000"),
        ("flat", "export a.vox 0 -1 0 15999 -1 16000"),
        ("hills", "show region -32768 -1 -32768 32767 -1 32767"),
    ] {
        let refusal = rig.refusal(&format!("scene {scene}; {command}"));
        assert!(refusal.contains("columns of land") && refusal.contains("250000"), "{refusal}");
    }
    assert_eq!(rig.show("region 0 200 0 19999 200 19999")["count"], 0, "the sky is not generated");
}

#[test]
fn a_fill_of_250000_chunks_is_made_saved_undone_and_redone_in_300_megabytes() {
    let script =
        format!("fill {STRIP} stone; save; undo; redo; show hash; sleeping off; jelly 9 1 9; wait 86400");
    let folder = WorldFolder::new();
    let mut game = folder.start_running(&script);
    let status = std::fs::read_to_string(format!("/proc/{}/status", game.id())).unwrap();
    game.kill().and_then(|()| game.wait()).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    assert!(peak.unwrap().parse::<u64>().unwrap() * 1024 < 300_000_000, "{peak:?} kB");
    assert_eq!(
        folder.run("show region 999000 1 0 1000000 99 99")[0],
        json!({"count": 4004, "min": [999_000, 31, 31], "max": [1_000_000, 32, 32]})
    );
}

#[test]
fn a_wide_edit_is_undone_and_redone_across_saves_as_if_there_had_been_none() {
    let steps =
        ["scene hills; set 70 9 9 brick", "fill 60 9 0 9999 9 9 gold", "undo", "redo", "undo", "undo"];
    let script = |save: &str| {
        steps.map(|step| format!("{step}; {save}; wait 2; show block 70 9 9; show hash;")).concat()
    };
    let reports = WorldFolder::new().run(&script("save"));
    assert_eq!(reports, play("").run(&script("")));
    let blocks: Vec<&str> = reports.iter().filter_map(|report| report["block"].as_str()).collect();
    assert_eq!(blocks[..5], ["brick", "gold", "brick", "gold", "brick"]);
    assert_eq!(reports[11], play("scene hills; wait 12").show("hash"));
}

proptest! {
    #![proptest_config(seeded(40))]

    /// An edit is drawn one column of chunks at a time.
    #[test]
    fn an_edit_is_the_same_wherever_the_borders_of_chunks_fall(
        size in [-70..70_i32, -40..40, -70..70],
        shift in [-32..32, -32..32, -32..32],
        kind in 0..8_usize,
    ) {
        let blocks = |[x, y, z]: [i32; 3]| {
            let far = BlockPos::new(x + size[0], y + size[1], z + size[2]);
            let (near, both) = (format!("{x} {y} {z}"), format!("{x} {y} {z} {far}"));
            let edits = [
                format!("line {both} gold"),
                format!("hollow {both} gold"),
                format!("sphere {near} {} gold", size[1].abs()),
                format!("line {both} brick; replace {both} air gold"),
                format!("walls {both} gold"),
                format!("line {both} gold; move {both} 5 -3 40"),
                format!("line {both} gold; stack {both} 1 north"),
                format!("line {both} gold; copy {both}; turn; paste {near}"),
            ];
            let rig = play(&format!("scene void; tp 0 400 0; {}", edits[kind]));
            let all = BlockBox::new(BlockPos::new(-200, -200, -200), BlockPos::new(200, 200, 200));
            let found = rig.0.world().survey(all);
            let cells = found.extent.unwrap().iter().map(|pos| rig.0.world().block(pos));
            (found.extent.unwrap().min().0 - BlockPos::new(x, y, z).0, cells.collect::<Vec<_>>())
        };
        prop_assert!(blocks([0; 3]) == blocks(shift));
    }
}
