//! Making props, and seeing them.

use serde_json::json;

use crate::desktop::{Window, eventually};
use crate::picture::is_red;

const SETUP: &str = "scene flat; view 32; fill -1 1 -5 1 2 -5 paint colour=#f00; look 0 0";

#[test]
fn the_wand_makes_a_wall_fall_in_sight_and_turns_it_back_into_blocks() {
    let mut window = Window::open(SETUP, "show toys; show region -9 0 -9 9 9 9");
    let is_red_at = |window: &Window, rows| window.capture().share(rows, is_red) > 0.05;
    assert!(is_red_at(&window, 210..240) && !is_red_at(&window, 400..430));
    window.console("select wand");
    window.send("click 3");
    window.until("the wall has landed", |window| window.get("toys")[0]["asleep"] == true);
    assert_eq!((window.number("count"), &window.get("toys")[0]["blocks"]), (0.0, &json!(6)));
    eventually("it is drawn where it is", || !is_red_at(&window, 210..240) && is_red_at(&window, 400..430));

    window.send("click 3");
    window.until("it has settled", |window| window.number("count") == 6.0);
    assert_eq!((window.get("toys"), &window.get("min")[1]), (&json!([]), &json!(0)));
}

#[test]
fn a_box_is_loosened_from_its_panel_and_a_paste_is_tossed_as_a_prop() {
    let mut window = Window::open(&format!("{SETUP}; copy -1 1 -5 1 2 -5"), "show toys");
    window.send("key b click 1 click 1");
    window.let_time_pass();
    window.click_at(600, 480);
    window.until("the block is loose", |window| window.get("toys")[0]["blocks"] == 1);

    window.console("look 180 0");
    window.send("key v key f");
    window.until("the paste is in hand", |window| window.get("holding") == "prop");
    window.send("click 3");
    window.until("it is tossed", |window| window.get("toys")[1]["blocks"] == 6);
}
