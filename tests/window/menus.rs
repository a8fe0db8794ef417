//! The menus and the settings file.

use std::fs;
use std::process::{Command, Stdio};

use crate::desktop::{Desktop, SIZE, Window, eventually};
use crate::picture::{Picture, is_accent, is_red};

/// Places in the pause menu and in the settings.
const SETTINGS: [usize; 2] = [170, 527];
pub const WORLDS: [usize; 2] = [400, 527];
const QUIT: [usize; 2] = [630, 527];
const PICTURE: [usize; 2] = [325, 60];
const CONTROLS: [usize; 2] = [450, 60];

impl Window {
    /// Captures a menu once all input so far has been acted on. Under a menu no script reports, so the frames are
    /// counted by showing and hiding the figures.
    fn menu(&self) -> Picture {
        let has_figures = || self.capture().pixels().nth(30 * SIZE[0] + 16).unwrap()[2] < 130;
        eventually("a menu is open", || self.capture().panel().is_some() && !has_figures());
        for shown in [true, false, true, false] {
            self.send("key F3");
            eventually("F3 acts", || has_figures() == shown);
        }
        self.capture()
    }

    pub fn choose(&self, [x, y]: [usize; 2]) -> Picture {
        self.click_at(x, y);
        self.menu()
    }

    pub fn pause(&self) -> Picture {
        self.send("key Escape");
        self.menu()
    }

    /// Binds the first key of the first control.
    fn bind(&self, key: &str) -> Picture {
        self.click_at(347, 129);
        eventually("it asks for a key", || self.capture().share(240..360, is_accent) > 0.003);
        self.send(&format!("key {key}"));
        self.menu()
    }

    fn settings(&self) -> String {
        fs::read_to_string(self.desktop.folder.path().join("settings.toml")).unwrap()
    }
}

#[test]
fn settings_and_bindings_changed_in_the_menu_apply_at_once_and_are_kept() {
    let mut window = Window::open("scene flat", "show day");
    window.pause();
    window.choose(SETTINGS);
    window.choose([335, 203]);
    window.choose(CONTROLS);
    let conflict =
        |picture: Picture| picture.share(520..560, |colour| is_red(colour) && colour[0] > 200) > 0.001;
    assert!(conflict(window.bind("f")), "F also grabs");
    assert!(!conflict(window.bind("i")));

    window.send("key Escape key Escape keydown i");
    window.until("the new key walks", |window| window.position(2) < -1.0);
    window.send("keyup i mousemove_relative 0 100");
    window.until("the mouse is inverted", |window| window.number("pitch") > 5.0);
    window.pause();
    window.click_at(QUIT[0], QUIT[1]);
    assert_eq!(window.exit_status(), Some(0));
    assert!(
        window.settings().contains("invert_y = true")
            && window.settings().contains("forward = [\"I\", \"Up\"]")
    );
}

#[test]
fn a_page_is_reset_only_once_that_has_been_confirmed() {
    let desktop = Desktop::new();
    fs::write(desktop.folder.path().join("settings.toml"), "invert_y = true").unwrap();
    let mut window = Window::on(desktop, "scene flat; view 32", "show day");
    let [back, reset, yes] = [[105, 540], [190, 540], [530, 540]];
    let mut looks_up_after = |places: &[[usize; 2]]| {
        window.pause();
        places.iter().for_each(|&place| _ = window.choose(place));
        window.send("key Escape");
        window.let_time_pass();
        let before = window.number("pitch");
        window.send("mousemove_relative 0 100");
        window.until("the view turns", |window| window.number("pitch") != before);
        window.number("pitch") > before
    };
    assert!(looks_up_after(&[SETTINGS, reset, back]));
    assert!(!looks_up_after(&[SETTINGS, reset, yes, back]));
}

#[test]
fn a_number_that_is_taken_off_auto_keeps_the_value_that_it_had() {
    let window = Window::open("scene flat; view 48", "show day");
    window.pause();
    let [view_distance, render_scale] = [[263, 202], [263, 305]];
    for place in [SETTINGS, PICTURE, view_distance, render_scale] {
        window.choose(place);
    }
    eventually("both are saved", || {
        ["view_distance = 48 ", "render_scale = 100 "].iter().all(|line| window.settings().contains(line))
    });
}

#[test]
fn a_file_edited_by_hand_applies_at_the_start_and_during_play_and_keeps_its_mistakes() {
    let (desktop, text) = (
        Desktop::new(),
        "\u{feff}# mine\r\nmovement = \"classic\"\r\nfield_of_view = 300\r\nframe_cap = 10\r\n",
    );
    let path = desktop.folder.path().join("settings.toml");
    fs::write(&path, text).unwrap();
    let output = desktop
        .squishbox("scene void; view 32; wait 0.5; frames; wait 2; frames; wait 0.5; quit")
        .output()
        .unwrap();
    let frames: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(frames["per_second"].as_f64().unwrap() < 11.0, "{frames}");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        errors.trim(),
        format!("{}:3: field_of_view: it must be a whole number from 30 to 110°, not '300'", path.display())
    );

    let mut window = Window::on(desktop, "scene flat; hold forward", "show day");
    window.until("it is classic", |window| window.get("velocity")[2] == -10.0);
    assert_eq!(window.settings(), text);
    fs::write(&path, text.replace("classic", "standard")).unwrap();
    window.until("it is standard", |window| window.get("velocity")[2] == -4.317);
}

#[test]
fn names_in_the_list_show_in_a_system_font_and_a_world_is_made_there() {
    let desktop = Desktop::new();
    let folder = desktop.folder.path().join("worlds");
    fs::create_dir(&folder).unwrap();
    for file in ["日本の山.squishbox", "青い海辺.squishbox"] {
        let mut maker = Command::new(env!("CARGO_BIN_EXE_squishbox"));
        maker.args(["run", "-", "--world", file]).current_dir(&folder).stdin(Stdio::null());
        assert!(maker.status().unwrap().success());
        fs::write(desktop.folder.path().join("last-world"), file).unwrap();
    }
    let window = Window::on(desktop, "view 32", "show day");
    window.pause();
    window.choose(WORLDS);
    // The font's mark for a missing letter is a thin box, and the same for all.
    eventually("the names are written in letters", || {
        let picture = window.capture();
        let ink = |top: usize| {
            let name = (top..top + 24).flat_map(|row| picture.pixels().skip(row * SIZE[0] + 225).take(90));
            name.filter(|pixel| pixel[0] > 128).count()
        };
        ink(88) > 100 && ink(88).abs_diff(ink(169)) > 20
    });

    window.click_at(645, 65);
    eventually("the new world is saved", || {
        folder
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|kind| kind == "squishbox"))
            .count()
            == 3
    });
}

#[test]
fn a_french_keyboard_walks_on_the_same_keys_under_other_labels() {
    let mut window = Window::open("scene flat; view 32", "show day");
    let first_row = |picture: Picture| picture.rgb[3 * 800 * 77..3 * 800 * 97].to_vec();
    let american = first_row(window.pause());
    window.desktop.run("setxkbmap", &["fr"]);
    window.unfocus();
    window.focus();
    assert!(first_row(window.menu()) != american);
    window.send("key Escape keydown z");
    window.until("Z walks forward", |window| window.position(2) < -1.0);
}
