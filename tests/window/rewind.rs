//! The key that rewinds, and the timeline.

use crate::desktop::{Window, eventually};
use crate::picture::{Picture, is_accent, is_grass, is_red};

/// The rows of the picture that the sign is in, and those that a wall in front of the player fills.
const SIGN: std::ops::Range<usize> = 24..50;
const AHEAD: std::ops::Range<usize> = 250..300;
/// A point near the left end of the timeline's bar.
const LONG_AGO: [usize; 2] = [40, 523];

/// A game in which a red wall was built in front of the player a moment ago.
fn with_a_new_wall() -> Window {
    let mut window = Window::open("scene flat; view 32; wait 0.5", "show block 0 1 -4");
    window.console("fill -9 0 -4 9 5 -4 wool colour=red");
    eventually("the wall is drawn", || shows_wall(&window.capture()));
    window
}

/// Whether the grass at the foot of the picture is under the blue glow of a rewind.
fn glows(picture: &Picture) -> bool {
    picture.share(595..600, is_grass) < 0.1
}

fn shows_handle(picture: &Picture) -> bool {
    picture.share(LONG_AGO[1]..LONG_AGO[1] + 8, is_accent) > 0.01
}

fn shows_wall(picture: &Picture) -> bool {
    picture.share(AHEAD, is_red) > 0.5
}

#[test]
fn holding_the_key_takes_a_wall_away_and_play_goes_on_without_it() {
    let mut window = with_a_new_wall();
    window.send("keydown h");
    eventually("the sign shows, and the wall has gone", || {
        let picture = window.capture();
        picture.share(SIGN, is_accent) > 0.01 && glows(&picture) && !shows_wall(&picture)
    });
    window.send("keyup h");
    window.until("play goes on", |window| window.get("block") == "air");
    eventually("the glow has gone", || !glows(&window.capture()));
}

#[test]
fn the_timeline_scrubs_both_ways_and_its_camera_flies_without_the_player() {
    let mut window = with_a_new_wall();
    let go_back = |window: &Window| {
        window.click_at(LONG_AGO[0], LONG_AGO[1]);
        eventually("the wall has gone", || !shows_wall(&window.capture()))
    };
    window.send("key u");
    eventually("the timeline is open", || shows_handle(&window.capture()));
    go_back(&window);
    window.send("keydown Right");
    eventually("the wall is back", || shows_wall(&window.capture()));
    window.send("keyup Right keydown space");
    eventually("the camera is over the wall", || !shows_wall(&window.capture()));
    window.send("keyup space key u");
    window.let_time_pass();
    assert_eq!((window.get("block").as_str(), window.position(1)), (Some("wool"), 0.0));

    window.send("key u");
    eventually("the timeline is open", || shows_handle(&window.capture()));
    go_back(&window);
    window.send("key Return");
    window.until("play goes on without the wall", |window| window.get("block") == "air");
}
