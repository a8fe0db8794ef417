//! The palette, the box's panel, blueprints, home, and sharing worlds.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::desktop::{Desktop, Window, eventually};
use crate::menus::WORLDS;
use crate::picture::{is_accent, is_red};

/// This empties a text field. Ctrl+A would be missed if it came and went within one frame.
const CLEAR_FIELD: &str = "key End key --delay 2 --repeat 200 BackSpace";

impl Window {
    /// Clicks in a panel, and waits until the click has been acted on.
    fn press(&mut self, [x, y]: [usize; 2]) {
        self.click_at(x, y);
        self.let_time_pass();
    }

    fn keys(&mut self, words: &str) {
        self.send(words);
        self.let_time_pass();
    }

    fn write(&mut self, text: &str) {
        self.desktop.send(&["type", text]);
        self.let_time_pass();
    }

    fn has_file(&self, path: &str) -> bool {
        self.desktop.folder.path().join(path).exists()
    }
}

#[test]
fn the_palette_finds_another_games_name_and_a_number_stocks_a_slot() {
    let mut window = Window::open("scene flat; view 32", "show day");
    window.keys("key e");
    window.press([300, 38]);
    window.write("glowstone");
    window.point_at(134, 95);
    window.let_time_pass();
    window.keys("key 2");
    assert_eq!(window.get("holding"), "stone");
    window.keys("key Return");
    assert_eq!(window.get("holding"), "lamp", "the number was not typed into the search");
    window.keys("key Escape key 3 key 2");
    assert_eq!(window.get("holding"), "lamp");
}

#[test]
fn a_box_is_filled_with_facing_stairs_from_the_palette_and_stacked_moved_remade_and_exported() {
    let reports = "show region -9 0 -9 9 9 9; show block 0 2 -4";
    let mut window = Window::open("scene flat; view 32; look 0 -20", reports);
    window.keys("key b click 3 click 3");
    let (palette, brick, stairs) = ([743, 137], [165, 205], [198, 380]);
    [palette, brick, stairs].into_iter().for_each(|place| window.press(place));
    window.keys("key Escape");
    let (facing, east, fill, stack, shift) = ([460, 205], [450, 265], [437, 234], [586, 404], [446, 404]);
    [facing, east, fill, stack, shift, shift].into_iter().for_each(|place| window.press(place));
    // The selection is the lower of the two blocks. It has been moved up over the other, and then beyond it.
    assert_eq!((window.number("count"), window.get("block").as_str()), (1.0, Some("brick")));

    let (planks, keep_shapes, first_listed) = ([508, 173], [730, 235], [436, 267]);
    [planks, keep_shapes, first_listed].into_iter().for_each(|place| window.press(place));
    window.until("the material has changed", |window| window.get("block") == "planks");
    assert_eq!([window.get("shape"), window.get("facing")], ["stairs", "east"]);

    for (row, file) in [(476, "build.squish"), (505, "build.schem"), (534, "build.vox")] {
        [[625, 442], [625, row], [702, 442]].into_iter().for_each(|place| window.press(place));
        eventually(file, || window.has_file(&format!("models/{file}")));
    }
}

#[test]
fn a_file_is_imported_as_a_blueprint_with_a_picture_and_its_paste_is_parked_and_nudged() {
    let setup = "scene flat; view 32; fill 0 70 0 1 72 1 paint colour=#f00; export tower.squish 0 70 0 1 72 1; look 0 -20";
    let mut window = Window::open(setup, "show region -50 0 -50 50 50 50");
    window.keys("key n");
    window.press([635, 37]);
    window.press([300, 93]);
    window.send(CLEAR_FIELD);
    window.write(&format!("{}\r", window.desktop.folder.path().join("tower.squish").display()));
    eventually("it is kept", || window.has_file("models/tower.squish"));
    window.let_time_pass();
    window.keys("key Escape key n");
    eventually("it has a picture", || window.capture().share(60..190, is_red) > 0.02);

    window.press([100, 120]);
    window.press([100, 120]);
    window.keys("key p key Up key Up key Right mousemove_relative 900 0");
    window.send("click 1");
    window.until("the tower is pasted", |window| window.number("count") == 12.0);
    assert_eq!(*window.get("min"), serde_json::json!([0, 0, -7]));
}

#[test]
fn the_marker_points_home_and_the_pause_menu_goes_there_and_moves_it() {
    let mut window = Window::open("scene flat; view 32; tp 0.5 0 90.5", "show home");
    let has_marker = |window: &Window| window.capture().share(285..315, is_accent) > 0.002;
    eventually("the marker shows", || has_marker(&window));
    window.pause();
    window.click_at(630, 482);
    window.keys("key Escape");
    assert_eq!(window.get("home")[2], 90.5);
    eventually("the marker has gone", || !has_marker(&window));

    window.console("tp 40 0 40");
    window.pause();
    window.click_at(170, 482);
    window.until("the player is home", |window| window.position(2) == 90.5);
}

#[test]
fn a_world_is_exported_shown_in_its_folder_and_imported() {
    let desktop = Desktop::new();
    let home = desktop.folder.path().to_owned();
    fs::write(home.join("xdg-open"), "#!/bin/sh\necho \"$1\" > opened\n").unwrap();
    fs::set_permissions(home.join("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    let window = Window::on(desktop, "scene flat; view 32", "show day");
    let exports = home.join("exported-worlds");
    window.pause();
    window.choose(WORLDS);
    window.choose([465, 147]);
    assert!(exports.join("Flat.squishbox").exists());
    window.choose([607, 37]);
    let opened = || fs::read_to_string(home.join("opened")).unwrap_or_default();
    eventually("the folder is opened", || opened().trim() == exports.to_str().unwrap());

    window.choose([519, 37]);
    window.choose([300, 93]);
    window.send(CLEAR_FIELD);
    window.desktop.send(&["type", &format!("{}\r", exports.join("Flat.squishbox").display())]);
    eventually("the list has two rows", || {
        window.capture().panel().is_some_and(|[_, [_, bottom]]| (240..300).contains(&bottom))
    });
    let worlds = home.join("worlds").read_dir().unwrap().flatten();
    assert_eq!(
        worlds.filter(|file| file.path().extension().is_some_and(|kind| kind == "squishbox")).count(),
        2
    );
}
