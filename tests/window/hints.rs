//! Hints and notices keep out of the way.

use crate::desktop::{Window, eventually};
use crate::picture::{Picture, is_accent, is_grass, is_red};

#[test]
fn the_hint_for_a_toy_in_hand_is_at_the_foot_of_the_picture_and_not_over_the_toy() {
    let window =
        Window::open("scene flat; view 32; look 0 -20; fruit cherry 0.5 0.6 -2; grab 1; wait 1", "show day");
    let picture = window.capture();
    let is_world = |pixel| is_grass(pixel) || is_red(pixel);
    assert!(picture.share(360..540, is_world) > 0.99 && picture.share(560..570, is_world) < 0.6);
}

#[test]
fn a_notice_goes_under_the_console_and_not_over_its_line() {
    let window = Window::open("scene flat; view 32", "show day");
    let has_notice = |picture: &Picture| picture.share(560..596, is_accent) > 0.01;
    window.desktop.send(&["type", "t"]);
    window.send("key F2");
    eventually("the notice shows", || has_notice(&window.capture()));
}
