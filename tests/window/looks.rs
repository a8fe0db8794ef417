//! What high quality adds, and the render scale.

use crate::desktop::{Desktop, Window};
use crate::picture::{Picture, is_grass, is_red, is_sky};
use crate::scenery::pictures;

fn is_shaded_grass(colour: [i32; 3]) -> bool {
    is_grass(colour) && colour[1] < 138
}

#[test]
fn blocks_props_toys_and_the_player_cast_shadows_even_from_outside_the_picture() {
    // The sun is in the south at noon. The eye looks down from the north of all that casts.
    let [bare, player, toy, prop, blocks, low] = pictures([
        "scene flat; quality high; time noon; pause on; fly on; tp 0.5 12 0.5; look 180 -89",
        "fly off; tp 0.5 0 0.5; look 0 -60",
        "fly on; tp 0.5 12 0.5; look 180 -89; fruit 11 0.5 14 9",
        "fill 3 14 8 6 14 11 planks; loosen 3 14 8 6 14 11",
        "fill -6 14 8 -3 14 11 stone",
        "quality low",
    ]);
    // Each of the three is above the eye, so only its shadow shows. A metre of the ground is 31.5 pixels.
    let shade = |picture: &Picture| picture.share(150..500, is_shaded_grass) * 800.0 * 350.0 / 31.5 / 31.5;
    let gains =
        [(&bare, &toy), (&toy, &prop), (&prop, &blocks)].map(|(before, after)| shade(after) - shade(before));
    assert!(shade(&bare) < 0.2 && player.share(200..600, is_shaded_grass) > 0.02, "{}", shade(&bare));
    assert!((3.5..7.0).contains(&gains[0]), "{gains:?}");
    assert!(gains[1..].iter().all(|gain| (16.0..22.0).contains(gain)), "{gains:?}");
    assert!(shade(&low) < shade(&blocks) - 16.0, "low quality has no shadow maps");
}

#[test]
fn from_the_air_the_land_goes_on_past_the_view_distance_at_high_quality() {
    let [low, high, void] = pictures([
        "scene flat; fly on; tp 0 60 0; look 0 0",
        "quality high",
        "scene void; fly on; tp 0 60 0",
    ]);
    // The middles of these rows see the ground from 170 to 330 m away.
    assert_eq!([&low, &high, &void].map(|picture| picture.share(380..450, is_grass)), [0.0, 1.0, 0.0]);
    assert!(high.share(0..310, is_sky) > 0.99);
}

#[test]
fn water_mirrors_its_shore_at_high_quality() {
    let lake = "fill -40 -6 -30 40 -1 4 water; fill -40 0 -31 40 12 -31 paint colour=#f00";
    let [low, high] = pictures([&format!("scene flat; {lake}; fly on; tp 0 -0.6 3"), "quality high"]);
    let is_reddened = |[red, green, _]: [i32; 3]| red > green + 20;
    assert!(low.share(200..300, is_red) > 0.95 && low.share(325..380, is_reddened) == 0.0);
    assert!(high.share(325..380, is_reddened) > 0.9, "{}", high.share(325..380, is_reddened));
}

#[test]
fn a_lower_render_scale_coarsens_the_world_but_not_the_interface_or_a_screenshot() {
    let [(full, _), (quarter, saved)] = [100, 25].map(|percent| {
        let desktop = Desktop::new();
        let folder = desktop.folder.path().to_owned();
        std::fs::write(folder.join("settings.toml"), format!("render_scale = {percent}")).unwrap();
        let mut window =
            Window::on(desktop, "scene flat; view 32; look 0 -80; screenshot saved.png", "frames");
        window.until("frames are timed", |window| window.get("render_scale") == percent);
        (window.capture(), Picture::load(folder.join("saved.png")))
    });
    // The share of the changes of colour along some rows that fall within a square of 4 × 4 pixels.
    let fineness = |picture: &Picture, rows: std::ops::Range<usize>| {
        let pixels: Vec<[i32; 3]> = picture.pixels().collect();
        let changes: Vec<usize> =
            (800 * rows.start..800 * rows.end).filter(|&at| pixels[at] != pixels[at - 1]).collect();
        changes.iter().filter(|&at| at % 4 != 0).count() as f64 / changes.len() as f64
    };
    let (grass, hotbar) = (400..460, 540..580);
    assert_eq!(fineness(&quarter, grass.clone()), 0.0);
    assert!(
        fineness(&full, grass.clone()) > 0.6
            && fineness(&saved, grass) > 0.6
            && fineness(&quarter, hotbar) > 0.6
    );
}
