use crate::desktop::{SIZE, Window, eventually};
use crate::picture::{is_accent, is_red};
use crate::scenery::pictures;

#[test]
fn a_toy_is_grabbed_moved_pinned_thrown_and_deleted_by_keys_and_mouse() {
    let mut window =
        Window::open("scene flat; pause on; fruit 8 0.5 1.62 -3; fruit 9 9.5 1.62 0.5; pin 2", "show toys");
    let depth = |window: &Window| window.get("toys")[0]["position"][2].as_f64().unwrap();
    window.send("key f key k click 4 click 4");
    window.until("the wheel moves it away", |window| depth(window) < -3.8);
    window.send("key p");
    window.until("it is pinned", |window| window.get("toys")[0]["pinned"] == true);
    window.send("key f");
    window.let_time_pass();
    window.send("click 1");
    window.until("it is thrown", |window| depth(window) < -15.0);
    window.console("look 90 0");
    window.send("key Delete");
    window.until("the other is deleted", |window| window.get("toys").as_array().unwrap().len() == 1);
    window.send("key j key l");
    window.until("time is slow and paused", |window| window.get("slow") == 5 && window.get("paused") == true);
}

#[test]
fn one_key_makes_the_player_a_ball_that_rolls_and_one_makes_them_stand() {
    let mut window = Window::open("scene flat", "show race");
    window.send("key g keydown w");
    window.until("the ball rolls north", |window| window.get("form") == "ball" && window.position(2) < -3.0);
    window.send("keyup w key g");
    window.until("the walker is back", |window| window.get("form") == "walker");
}

#[test]
fn the_palette_showers_toys_and_clears_them() {
    let mut window = Window::open("scene flat; merging off", "show toys");
    for (x, count) in [(190, 100), (402, 0)] {
        window.send("key e");
        window.let_time_pass();
        window.click_at(x, 481);
        window.until("the button acts", |window| window.get("toys").as_array().unwrap().len() == count);
    }
}

#[test]
fn a_player_walks_up_to_the_crane_steers_it_drops_and_walks_away() {
    let mut window = Window::open("scene crane; leave", "show crane");
    window.send("click 3");
    window.until("the crane is in use", |window| window.get("crane")["phase"] == "ready");
    window.send("mousemove_relative 400 0");
    window.until("the claw goes right", |window| window.get("crane")["claw"][0].as_f64() > Some(5.0));
    window.send("key space");
    window.until("it goes down", |window| window.get("crane")["tries"] == 1);
    window.send("key Escape");
    window.until("the player has left", |window| window.get("crane").is_null());
}

#[test]
fn the_toy_in_view_is_outlined_and_a_click_pokes_it_and_digs_nothing() {
    let mut window =
        Window::open("scene flat; view 32; look 0 -20", "show toys; show region -9 -1 -9 9 -1 9");
    for toy in ["jelly", "plush", "fruit 7"] {
        let white = |window: &Window| window.capture().share(320..440, |colour| colour == [255; 3]);
        window.console(&format!("{toy} 0.5 0.6 -2.5"));
        eventually("it is outlined", || white(&window) > 0.002);
        window.send("mousemove_relative 200 0");
        eventually("the outline is gone", || white(&window) < 0.0005);
        window.send("mousemove_relative -- -200 0");
        window.let_time_pass();
        window.send("click 1");
        window
            .until("it is knocked away", |window| window.get("toys")[0]["position"][2].as_f64() < Some(-2.8));
        assert_eq!(window.number("count"), 19.0 * 19.0, "{toy}");
        window.console("clear");
    }
}

#[test]
fn the_toy_panel_changes_the_plush_that_hangs_from_the_hand() {
    let mut window =
        Window::open("scene flat; view 32; plush 0.5 1.62 -3; grab; look 0 20; wait 3", "show toys");
    window.send("key c");
    window.let_time_pass();
    window.click_at(SIZE[0] - 280, 66);
    window
        .until("it is a beanbag", |window| window.get("toys")[0]["settings"]["radius"].as_f64() == Some(0.8));
}

#[test]
fn a_shower_that_is_cut_short_says_so() {
    let mut window = Window::open("scene flat; view 32; pause on; hollow -2 -1 -2 2 2 2 slate", "show day");
    let has_notice = |window: &Window| window.capture().share(440..500, is_accent) > 0.001;
    assert!(!has_notice(&window));
    window.console("shower jelly");
    eventually("the notice shows", || has_notice(&window));
}

#[test]
fn one_key_starts_the_sky_course_again_for_a_ball_and_for_a_walker() {
    let mut window = Window::open("scene sky-course; view 32", "show race");
    let is_at_start = |window: &Window| window.get("form") == "ball" && window.position(2) > 18.0;
    window.send("keydown w");
    window.until("the clock runs", |window| window.get("running").as_f64() > Some(0.0));
    window.send("keyup w key Return");
    window.until("the ball is back", |window| is_at_start(window) && window.get("running") == 0.0);
    window.send("key g");
    window.until("the run is called off", |window| window.get("running").is_null());
    window.send("key Return");
    window.until("the walker is a ball again", is_at_start);
}

#[test]
fn a_prize_is_announced_by_a_banner_for_some_seconds() {
    let [before, during, after] =
        pictures(["scene crane 1; hud on; drop 3.75 2.3; wait 7", "wait 4.2", "wait 4"])
            .map(|picture| picture.share(30..160, is_accent));
    assert!(during > before + 0.02 && after < before + 0.005, "{before} {during} {after}");
}

#[test]
fn the_frame_of_the_flat_fruit_box_touches_a_fruit_that_lies_against_the_wall() {
    let [picture] = pictures(["scene fruit-box; fruit apple 0.39 0.4 1.5; wait 1"]);
    let is_frame = |[red, green, blue]: [i32; 3]| red > 180 && green > 140 && red > blue + 60;
    let pixels: Vec<[i32; 3]> = picture.pixels().collect();
    let gaps = pixels.chunks(SIZE[0]).skip(SIZE[1] / 2).filter_map(|row| {
        let fruit = row.iter().position(|&colour| is_red(colour) && colour[1] < 90)?;
        row[..fruit].iter().rev().position(|&colour| is_frame(colour))
    });
    let narrowest = gaps.min();
    assert!(narrowest.is_some_and(|gap| gap <= 2), "{narrowest:?}");
}
