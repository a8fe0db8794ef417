//! The list that leads a newcomer through the game.

use std::fs;

use crate::desktop::{Desktop, Window, eventually};
use crate::picture::{Picture, is_sky};

/// The box in the pause menu that shows or hides the list.
const BOX: [usize; 2] = [546, 57];

/// Whether the top left corner has a panel in it, and not the sky.
fn has_list(picture: &Picture) -> bool {
    picture.share(16..20, is_sky) < 0.8
}

impl Window {
    fn own_file(&self, name: &str) -> String {
        fs::read_to_string(self.desktop.folder.path().join(name)).unwrap_or_default()
    }
}

#[test]
fn the_list_is_hidden_by_its_key_comes_back_from_the_menu_and_stays_out_of_a_scripts_picture() {
    let mut window = Window::open("scene flat; view 32; look 0 20", "show day");
    eventually("the list shows", || has_list(&window.capture()));
    assert!(!has_list(&window.screenshot()));

    window.send("key o");
    window.until("that is kept", |window| window.own_file("settings.toml").contains("things_to_try = false"));
    assert!(!has_list(&window.capture()), "and no other hint takes its place");
    window.pause();
    window.choose(BOX);
    window.send("key Escape");
    window.let_time_pass();
    assert!(has_list(&window.capture()));
}

#[test]
fn the_list_goes_on_from_the_last_run_and_leaves_once_it_is_complete() {
    let desktop = Desktop::new();
    fs::write(desktop.folder.path().join("things-tried"), "merge\nloosen\nsquish\ndrive\n").unwrap();
    let mut window =
        Window::on(desktop, "scene flat; view 32; look 0 -30; select brick; wait 1; rewind 0.5", "show day");
    window.send("click 3");
    window
        .until("building is ticked", |window| window.own_file("things-tried").starts_with("build\nmerge\n"));
    assert!(!window.own_file("things-tried").contains("rewind"), "the script's rewind is not the player's");

    window.send("keydown h sleep 1 keyup h");
    window.until("the list leaves", |window| {
        window.own_file("settings.toml").contains("things_to_try = false")
    });
    assert_eq!(window.own_file("things-tried"), "", "it would start afresh");
}
