//! Long commands and large saves in a window.

use std::process::Command;

use crate::desktop::{SIZE, Window, eventually};
use crate::picture::is_sky;

/// Two rows of 62,501 columns, which take minutes to generate in hills.
const STRIP: &str = "-1000000 99 31 1000000 99 32";

impl Window {
    /// Whether the panel of a long command is at the top of the window.
    fn shows_progress(&self) -> bool {
        let is_panel = |pixel: [i32; 3]| pixel.iter().zip([23, 27, 42]).all(|(a, b)| (a - b).abs() < 3);
        self.capture().share(50..58, is_panel) > 0.3
    }

    /// Types a line, and closes the console again.
    fn begin(&self, line: &str) {
        self.desktop.send(&["type", &format!("t{line}\r\r")]);
        eventually("the progress shows", || self.shows_progress());
    }

    /// Runs a script on a copy of the world's file, without its write-ahead log, and gives the reports.
    fn ask_a_copy(&self, script: &str) -> String {
        let folder = self.desktop.folder.path();
        let files = folder.join("worlds").read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let Some(world) = files.filter(|path| path.extension() == Some("squishbox".as_ref())).max() else {
            return String::new();
        };
        std::fs::copy(world, folder.join("copy")).unwrap();
        std::fs::write(folder.join("question.txt"), script).unwrap();
        let mut game = Command::new(env!("CARGO_BIN_EXE_squishbox"));
        let output = game.args(["run", "question.txt", "--world", "copy"]).current_dir(folder).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }
}

#[test]
fn frames_go_on_during_a_long_command_and_escape_stops_it_with_nothing_changed() {
    let mut window = Window::open("scene hills; view 32; look 0 -89", "show block 0 99 31");
    window.begin(&format!("fill {STRIP} gold"));
    eventually("the view turns to the sky", || {
        window.send("mousemove_relative 0 -400");
        window.capture().share(200..280, is_sky) > 0.5
    });
    assert!(window.shows_progress());
    window.send("key Escape");
    eventually("the progress has gone", || !window.shows_progress());
    window.let_time_pass();
    assert_eq!(window.get("block"), "air");

    window.begin(&format!("show region {STRIP}"));
    window.terminate();
    assert_eq!(window.exit_status(), Some(0));
    assert!(window.ask_a_copy("show block 0 99 31").contains("air"));
}

#[test]
fn a_paste_by_hand_is_stopped_along_with_the_undo_that_waits_behind_it() {
    let setup = "scene flat; copy 0 -1 0 600000 -1 0; scene hills; view 32; set 0 99 0 gold; look 0 60";
    let mut window = Window::open(setup, "show region -9 0 -9 9 120 9");
    let count = window.number("count");
    window.send("key v");
    window.let_time_pass();
    window.click_at(SIZE[0] / 2, SIZE[1] / 2);
    eventually("the progress shows", || window.shows_progress());
    window.send("key ctrl+z key Escape");
    eventually("the progress has gone", || !window.shows_progress());
    window.let_time_pass();
    assert_eq!(window.number("count"), count);
    window.send("key ctrl+z");
    window.until("the edit before it is undone", |window| window.number("count") == count - 1.0);
}

#[test]
fn pausing_puts_the_last_edit_in_the_file_itself_and_quitting_waits_for_a_large_one() {
    let mut window = Window::open("scene flat; view 32; save", "show day");
    window.console("set 9 9 9 gold");
    window.send("key Escape");
    eventually("a copy has the edit", || window.ask_a_copy("show block 9 9 9").contains("gold"));

    window.send("key Escape");
    window.let_time_pass();
    window.desktop.send(&["type", &format!("tfill {STRIP} brick\rquit\r")]);
    assert_eq!(window.exit_status(), Some(0));
    assert!(window.ask_a_copy("show block 1000000 99 32").contains("brick"));
}
