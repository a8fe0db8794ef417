//! Making props soft, seeing them bend, and cutting them.

use crate::desktop::{Desktop, SIZE, Window, eventually};
use crate::picture::{Picture, is_red, is_sky};

fn pictures<const N: usize>(script: &str, names: [&str; N]) -> [Picture; N] {
    let desktop = Desktop::new();
    assert!(desktop.squishbox(&format!("view 32; hud off; {script}; quit")).status().unwrap().success());
    names.map(|name| Picture::load(desktop.folder.path().join(format!("{name}.png"))))
}

/// The share of the pixels that plainly differ between two pictures.
fn difference(first: &Picture, second: &Picture) -> f64 {
    let differs = |(a, b): &([i32; 3], [i32; 3])| (0..3).any(|channel| (a[channel] - b[channel]).abs() > 24);
    first.pixels().zip(second.pixels()).filter(differs).count() as f64 / first.pixels().count() as f64
}

#[test]
fn a_prop_that_has_just_turned_soft_looks_as_it_did_when_it_was_rigid() {
    let blocks =
        ["brick", "glass colour=#08f", "wood axis=x", "leaves", "planks shape=stairs", "lamp", "grass"];
    let rows = (-3..).zip(blocks).map(|(x, block)| format!("fill {x} 0 -6 {x} 2 -5 {block};"));
    let script = format!(
        "scene flat; pause on; look 0 0; screenshot bare.png; {} loosen -3 0 -6 3 2 -5; screenshot rigid.png; \
         tune 1 squish=0.001; screenshot soft.png",
        rows.collect::<String>()
    );
    let [bare, rigid, soft] = pictures(&script, ["bare", "rigid", "soft"]);
    let (whole, changed) = (difference(&bare, &rigid), difference(&rigid, &soft));
    assert!(whole > 0.1 && changed < whole / 100.0, "{changed} of {whole}");
}

#[test]
fn no_sky_shows_through_the_walls_of_a_room_that_sags_until_the_x_ray_is_on() {
    let script = "scene flat; hollow -5 0 -5 5 6 5 brick; fill -5 2 -5 5 2 -5 lamp; \
        fill -5 6 -2 5 6 -2 planks shape=slab; loosen -5 0 -5 5 6 5; \
        tp 0.5 1 0.5; look 20 35; pause on; tune 1 squish=0.7; screenshot straight.png; pause off; wait 1; \
        screenshot bent.png; xray on; screenshot xray.png";
    let [straight, bent, xray] = pictures(script, ["straight", "bent", "xray"]);
    assert!(difference(&straight, &bent) > 0.02, "the room has sagged");
    assert_eq!(bent.share(0..SIZE[1], is_sky), 0.0);
    assert!(xray.share(0..SIZE[1], is_sky) > 0.1);
}

#[test]
fn one_drag_of_the_slider_loosens_a_build_and_softens_it_and_the_knife_then_cuts_it() {
    let mut window = Window::open("scene flat; view 32; fill -1 0 -6 2 3 -3 paint colour=#f00", "show toys");
    let squish = |window: &Window| window.get("toys")[0]["squish"].as_f64().unwrap_or_default();
    window.send("key c");
    window.let_time_pass();
    window.point_at(SIZE[0] - 270, 92);
    window.send("mousedown 1");
    window.until("the build is soft", |window| squish(window) > 0.0);
    window.let_time_pass();
    let first = squish(&window);
    window.point_at(SIZE[0] - 230, 92);
    window.until("the same drag makes it softer", |window| squish(window) > first + 0.1);
    window.send("mouseup 1 key c");
    window.let_time_pass();

    let is_cyan = |[red, green, blue]: [i32; 3]| red < 130 && (215..235).contains(&green) && blue > 245;
    window.console("select knife");
    eventually("the upright cut is marked on the prop", || {
        let picture = window.capture();
        picture.share(200..280, is_cyan) > 0.001 && picture.share(200..280, is_red) > 0.2
    });
    window.send("click 3");
    window.until("it is in two", |window| window.get("toys").as_array().unwrap().len() == 2);
}
