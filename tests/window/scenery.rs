use crate::desktop::Desktop;
use crate::picture::{Picture, is_grass, is_red, is_sky};

fn pictures<const N: usize>(views: [&str; N]) -> [Picture; N] {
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
    assert!(lit.share(400..600, is_dark) < 0.1 && lit.share(300..500, is_red) > 0.01);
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
