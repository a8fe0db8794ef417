//! Tests the real binary in a real window, under Xvfb with Mesa's software Vulkan.

#![cfg(target_os = "linux")]

mod building;
mod contraptions;
mod desktop;
mod hints;
mod long_commands;
mod looks;
mod menus;
mod picture;
mod pictures;
mod props;
mod rewind;
mod scenery;
mod shapes;
mod soft_props;
mod switches;
mod things_to_try;
mod toys;
mod water;
mod windowing;

use desktop::{Desktop, SIZE, Window};
use picture::{Picture, is_grass, is_red, is_sky};
use serde_json::json;

#[test]
fn a_player_walks_jumps_builds_and_tosses_each_toy() {
    let mut window = Window::open(
        "scene flat; fill -9 0 -12 9 0 -3 planks; fill -9 1 -12 9 3 -12 planks",
        "show toys; show region -9 0 -12 9 9 9",
    );
    let count = window.number("count");

    window.send("keydown w");
    window.until("the step stops the player", |window| (window.position(2) + 1.7).abs() < 1e-6);
    window.send("key space");
    window.until("the player is on the step, at the wall", |window| {
        window.position(1) == 1.0 && window.position(2) < -10.69
    });
    window.send("keyup w keydown s");
    window.until("the player backs away", |window| window.position(2) > -10.0);
    window.send("keyup s");
    window.until("the player stands still", |window| {
        window.get("velocity") == &json!([0.0, 0.0, 0.0]) && window.get("on_ground") == true
    });

    window.console("tp 0.5 1 -6.5");
    let before = window.number("pitch");
    window.send("mousemove_relative 0 120");
    window.until("the mouse turns the view down", |window| window.number("pitch") < -10.0);
    assert!((window.number("pitch") - before + 14.4).abs() < 0.01, "0.12° a count, as on any other system");
    window.send("click 2");
    window.until("the block is picked", |window| window.get("holding") == "planks");
    window.send("click 1");
    window.until("a block is removed", |window| window.number("count") == count - 1.0);
    window.console("look 0 0");
    window.send("click 5");
    window.until("the wheel turns the hotbar", |window| window.get("holding") != "planks");
    window.send("key 4 click 3");
    window.until("a brick is placed", |window| {
        window.number("count") == count && window.get("holding") == "brick"
    });

    window.console("tp 0.5 0 5.5");
    window.console("look 180 0");
    for (index, (key, kind)) in [("7", "fruit"), ("8", "jelly"), ("9", "plush")].into_iter().enumerate() {
        window.send(&format!("key {key} click 3"));
        window.until("the toy is tossed", |window| window.get("toys")[index]["kind"] == kind);
    }
    window.until("the toys have landed", |window| {
        (0..3).all(|toy| window.get("toys")[toy]["position"][1].as_f64() < Some(0.7))
    });
    let picture = window.screenshot();
    let (sky, grass) = (picture.share(0..100, is_sky), picture.share(590..600, is_grass));
    assert!(sky > 0.9 && grass > 0.4, "sky {sky}, grass {grass}");
    assert_eq!(
        (window.get("toys").as_array().unwrap().len(), window.number("count")),
        (3, count),
        "each click acted once"
    );

    window.send("key space key space");
    window.until("a double tap starts a flight", |window| window.get("flying") == true);
}

#[test]
fn clicks_and_typing_in_panels_do_not_reach_the_world() {
    let mut window = Window::open("scene flat; look 0 -80", "show region -9 -9 -9 9 9 9");
    let count = window.number("count");
    assert_eq!(count, 19.0 * 19.0 * 9.0, "the click that took the cursor broke nothing");

    window.send("key e");
    window.let_time_pass();
    window.click_at(SIZE[0] / 2, 38);
    window.let_time_pass();
    window.desktop.send(&["type", "slate"]);
    window.let_time_pass();
    window.click_at(134, 95);
    window.until("the palette fills the slot", |window| window.get("holding") == "slate");
    window.send("click 3 key e");
    window.console("# wasd e 5");

    // Up twice recalls the line before the helper's own `show hash`.
    window.console("tp ~1 ~ ~");
    window.send("key t");
    window.let_time_pass();
    window.send("key Up key Up key Return");
    window.until("the history repeats a command", |window| window.position(0) == 2.5);
    window.send("key Escape");
    window.let_time_pass();
    assert_eq!(
        (window.number("count"), window.position(2), window.get("holding")),
        (count, 0.5, &json!("slate"))
    );

    window.desktop.send(&["type", "/quit\r"]);
    assert_eq!(window.exit_status(), Some(0));
}

#[test]
fn the_picture_shows_blocks_and_toys_and_is_the_same_at_the_edge_of_the_world() {
    let desktop = Desktop::new();
    let view = |x: i32, name: &str| {
        format!(
            "scene flat; tp {x}.0 0 {x}.0; home set; screenshot {name}-bare.png; set ~-2 1 ~-4 brick; fruit 6 ~1 1 ~-3; screenshot \".\\{name} full.png\";"
        )
    };
    assert!(
        desktop.squishbox(&(view(0, "near") + &view(-999_008, "far") + "quit")).status().unwrap().success()
    );
    let [bare, near, far] = ["near-bare.png", "near full.png", "far full.png"]
        .map(|name| Picture::load(desktop.folder.path().join(name)));

    assert!(bare.share(0..290, is_sky) > 0.99 && bare.share(320..480, is_grass) > 0.99);
    assert!(bare.share(0..480, is_red) == 0.0 && near.share(0..480, is_red) > 0.04);
    // Only the ground is compared, since the clouds differ.
    let ground = near.pixels().zip(far.pixels()).skip(310 * SIZE[0]);
    assert!(ground.filter(|(a, b)| a != b).count() < 200);
}

#[test]
fn a_screenshot_typed_in_the_console_leaves_the_console_out_and_is_answered_there() {
    let mut window = Window::open("scene flat; view 32", "show day");
    let mut height_after = |typing: &str| {
        window.desktop.send(&["type", typing]);
        window.let_time_pass();
        window.let_time_pass();
        let [_, [top, bottom]] = window.capture().panel().unwrap();
        bottom - top
    };
    let [_, one, two, four] = ["t", "#\r", "#\r", "screenshot a.png\r"].map(&mut height_after);
    assert_eq!(four - two, 2 * (two - one), "the line and its answer");
    assert_eq!(Picture::load(window.desktop.folder.path().join("a.png")).panel(), None);

    window.desktop.send(&["type", "screenshot b.png\rlook 90 0\r"]);
    window.until("what is typed during a screenshot is not lost", |window| window.number("yaw") == 90.0);
}

#[test]
fn a_script_that_fails_in_a_window_ends_the_game_with_its_line() {
    let desktop = Desktop::new();
    let output = desktop.squishbox("scene void; screenshot nowhere/shot.png").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("script.txt:2: cannot save 'nowhere/shot.png'"));
}

#[test]
fn with_no_graphics_driver_the_game_says_what_to_do() {
    let desktop = Desktop::new();
    let mut command = desktop.squishbox("quit");
    let output =
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), errors.lines().count()), (Some(1), 1), "{errors}");
    assert!(errors.contains("no graphics driver") && errors.contains("mesa-vulkan-drivers"));
}

#[test]
fn a_player_walks_up_to_a_fruit_box_plays_it_and_walks_away() {
    let mut window = Window::open("scene fruit-box; leave", "show toys; show score");
    window.send("click 3");
    window.until("the box is in use", |window| !window.get("next").is_null());
    window.send("mousemove_relative 400 0");
    window.let_time_pass();
    window.send("click 1");
    window.until("a fruit drops on the right", |window| {
        window.get("toys")[0]["position"][0].as_f64() > Some(3.0)
    });

    window.console("fruit 1 3 4 1.5 2 9 0");
    window.until("the game is over", |window| window.get("over") == true);
    window.send("key Return");
    window.until("a new game starts", |window| window.get("over") == false);
    window.send("key Escape");
    window.until("the player has left the box", |window| window.get("next").is_null());
    window.send("keydown s");
    window.until("the player walks again", |window| window.position(2) > 9.0);
}

#[test]
fn the_toy_panel_changes_the_jelly_in_view_and_the_next_plush() {
    let mut window = Window::open("scene flat; look 0 -15; jelly 0.5 0.6 -3 colour=blue", "show toys");
    let radius = |window: &Window, toy: usize| window.get("toys")[toy]["settings"]["radius"].as_f64();
    window.send("key c");
    window.let_time_pass();
    window.click_at(SIZE[0] - 240, 66);
    window.until("the jelly is a dumpling", |window| radius(window, 0) == Some(0.5));
    window.click_at(SIZE[0] - 120, 34);
    window.let_time_pass();
    window.click_at(SIZE[0] - 280, 66);
    window.until("a plush is in hand", |window| window.get("holding") == "plush");
    window.send("key c");
    window.let_time_pass();
    window.send("click 3");
    window.until("a beanbag is tossed", |window| radius(window, 1) == Some(0.8));
}

#[test]
fn the_x_ray_shows_contacts_and_a_sleepers_picture_follows_a_change() {
    let desktop = Desktop::new();
    let script = "scene flat; look 0 10; jelly 0.5 2 -4 radius=2 stiffness=0.2 colour=blue; wait 0.8; screenshot plain.png; xray on; screenshot xray.png; xray off; \
        clear; jelly 0.5 0.6 -4 colour=pink damping=1; wait 2.5; screenshot small.png; tune 2 radius=1.2; wait 3.5; screenshot large.png; quit";
    assert!(desktop.squishbox(script).status().unwrap().success());
    let [plain, xray, small, large] = ["plain.png", "xray.png", "small.png", "large.png"]
        .map(|name| Picture::load(desktop.folder.path().join(name)).share(0..520, is_red));
    assert!(xray > plain + 0.001 && small > 0.003 && large > 3.0 * small, "{plain} {xray} {small} {large}");
}

#[test]
fn a_box_is_selected_filled_copied_pasted_and_undone_by_mouse() {
    let mut window = Window::open("scene flat; look 0 -20", "show region -50 0 -50 50 50 50");
    window.send("key b click 3 click 4 click 4 click 1");
    window.let_time_pass();
    window.click_at(437, 205);
    window.until("a pillar is filled", |window| window.number("count") > 1.0);
    let pillar = window.number("count");
    window.click_at(444, 413);
    window.let_time_pass();
    window.send("mousemove_relative 300 0");
    window.until("the view turns", |window| window.number("yaw") > 20.0);
    window.send("click 1");
    window.until("its copy is pasted", |window| window.number("count") == 2.0 * pillar);
    window.send("key ctrl+z key ctrl+z");
    window.until("both are undone", |window| window.number("count") == 0.0);
    window.send("key ctrl+y");
    window.until("one is redone", |window| window.number("count") == pillar);
}

#[test]
fn the_last_world_is_saved_on_sigterm_and_opens_the_next_time() {
    let mut window = Window::open("scene stairs", "show block 9 9 9");
    window.console("set 9 9 9 gold");
    window.terminate();
    assert_eq!(window.exit_status(), Some(0));
    let output =
        window.desktop.squishbox("show block 9 9 9; scene void; show block 9 9 9; quit").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "{\"block\":\"gold\"}\n{\"block\":\"air\"}\n");
    let files = window.desktop.folder.path().join("worlds").read_dir().unwrap().flatten();
    assert_eq!(
        files.filter(|file| file.path().extension().unwrap() == "squishbox").count(),
        2,
        "a scene makes another world"
    );
}
