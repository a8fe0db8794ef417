use crate::desktop::Desktop;
use crate::picture::{Picture, is_grass, is_red, is_sky};

pub fn pictures<const N: usize>(views: [&str; N]) -> [Picture; N] {
    let desktop = Desktop::new();
    let script: String =
        views.iter().enumerate().map(|(index, view)| format!("{view}; screenshot {index}.png;")).collect();
    assert!(desktop.squishbox(&format!("hud off; view 64; {script} quit")).status().unwrap().success());
    std::array::from_fn(|index| Picture::load(desktop.folder.path().join(format!("{index}.png"))))
}

fn is_dark(colour: [i32; 3]) -> bool {
    colour.into_iter().all(|channel| channel < 65)
}

#[test]
fn a_hall_is_dark_to_the_edge_of_the_view_until_a_lamp_lights_it_and_a_toy() {
    let [dark, lit] = pictures([
        "scene flat; hollow -9 -30 -200 9 -20 5 stone; tp 0.5 -29 0.5; fruit 6 0.5 -28.5 -3",
        "set 2 -29 -1 lamp",
    ]);
    assert!(dark.share(0..600, is_dark) > 0.99);
    assert!(lit.share(400..600, is_dark) < 0.12 && lit.share(300..500, is_red) > 0.01);
}

#[test]
fn the_sky_follows_the_hour_and_water_tints_the_view() {
    let [day, dusk, night, wet] = pictures([
        "scene flat; look -90 0",
        "time dusk",
        "time midnight",
        "time day; fill -30 0 -30 30 5 30 water",
    ]);
    assert!(
        day.share(0..280, is_sky) > 0.99
            && dusk.share(240..290, is_red) > 0.5
            && night.share(0..100, is_dark) > 0.7
    );
    assert!(
        wet.share(320..400, |[red, _, blue]| blue > red + 20) > 0.9 && day.share(320..400, is_grass) > 0.99
    );
}

#[test]
fn the_land_has_no_holes_at_either_quality_and_fades_into_the_sky() {
    let [low, high, level] = pictures([
        "scene hills; fly on; tp -338 24 -305; look 0 -89",
        "quality high",
        "scene flat; fly on; tp 0 20 0",
    ]);
    assert!(
        [low, high].iter().all(|picture| picture
            .share(0..600, |colour| is_sky(colour) && colour[1] > 200 && colour[0] < 200)
            < 1e-4)
    );
    let column: Vec<[i32; 3]> = level.pixels().skip(400).step_by(800).skip(310).collect();
    assert!(
        column.windows(2).all(|pair| (pair[0][2] - pair[1][2]).abs() < 25)
            && is_sky(column[0])
            && is_grass(column[289])
    );
}

#[test]
fn glass_has_no_dotted_lines_between_its_frames_at_high_quality() {
    // The eye is just over the top of the lowest row of glass, whose frame is along its bottom.
    let walls = "fill -40 0 -3 40 20 -3 glass; fill -40 0 -4 40 20 -4 paint colour=000";
    let [picture] = pictures([&format!(
        "scene flat; quality high; {walls}; fill -2 -1 -2 2 -1 2 air; fly on; tp 0.5 -0.5 0.5; look 20 0"
    )]);
    // The frame is far brighter than the streaks that glass reflects.
    let is_bright = |colour: [i32; 3]| colour[1] > 110;
    assert_eq!(picture.share(0..345, is_bright), 0.0);
    assert!(picture.share(345..600, |colour| colour[2] > 180) > 0.01, "the frame itself is there");
}

#[test]
fn the_ball_is_seen_from_outside_as_it_oozes_through_the_gap() {
    let [picture] = pictures(["scene ball-course; tp 0.5 0 -42; hold sneak forward; wait 1.8"]);
    let is_amber = |[red, green, blue]: [i32; 3]| red > green + 15 && green > blue + 40;
    let share = picture.share(0..600, is_amber);
    assert!((0.01..0.1).contains(&share), "{share}");
}

#[test]
fn a_room_under_slabs_is_dark_until_a_torch_lights_it() {
    let room = "fill -4 0 -6 4 2 2 stone; fill -3 0 -5 3 2 1 air; fill -4 3 -6 4 3 2 planks shape=slab";
    let [dark, lit] =
        pictures([&format!("scene flat; {room}; tp 0.5 0 0.5; look 0 15"), "set 0 1 -5 torch facing=south"]);
    assert_eq!(dark.share(0..600, is_dark), 1.0);
    let is_flame = |[red, green, blue]: [i32; 3]| red > 240 && green > 130 && blue < 170;
    assert!(lit.share(0..600, is_dark) < 0.2 && lit.share(300..600, is_flame) > 1e-4);
}

#[test]
fn stained_glass_tints_what_is_behind_it_and_hides_nothing() {
    let wall = "scene flat; fill -9 0 -4 9 9 -4 checkers; look 0 10";
    let [cubes, panes] = pictures([
        &format!("{wall}; fill -9 0 -2 9 9 -2 glass colour=red"),
        "fill -9 0 -2 9 9 -2 glass colour=red shape=pane",
    ]);
    for picture in [cubes, panes] {
        let over_black = picture.share(0..400, |colour| is_red(colour) && colour[1] < 90);
        let over_white = picture.share(0..400, |[red, green, _]| red > green + 15 && green > 110);
        assert!(over_black > 0.35 && over_white > 0.35, "{over_black} {over_white}");
    }
}
