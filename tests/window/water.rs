use crate::desktop::{Desktop, Window};
use crate::picture::{Picture, is_grass};
use crate::scenery::pictures;

/// The box for flowing water in the pause menu.
const FLOWING: [usize; 2] = [462, 455];

fn is_foam(colour: [i32; 3]) -> bool {
    colour.into_iter().all(|channel| channel > 190)
}

#[test]
fn a_spout_that_is_placed_by_hand_pours_once_the_pause_menu_lets_water_flow() {
    let setup = "scene flat; view 32; fill -2 0 -4 2 6 -4 coal; look 0 8; select spout";
    let mut window = Window::open(setup, "show water -20 0 -20 20 9 20; show block 0 2 -3");
    window.send("click 3");
    window.until("the spout faces out of the wall", |window| window.get("facing") == "south");
    assert_eq!(window.number("volume"), 0.0);

    window.pause();
    window.choose(FLOWING);
    window.send("key Escape");
    window.until("it pours", |window| window.number("volume") > 3.0);
    window.console("hud off");
    let foam = window.screenshot().share(400..600, is_foam);
    assert!(foam > 0.005, "{foam}");
}

#[test]
fn water_flows_in_the_first_playground_and_not_in_a_scene_of_a_script() {
    let report = "show water 0 0 0 0 0 0";
    let output = Desktop::new().squishbox(&format!("{report}; scene flat; {report}; quit")).output().unwrap();
    let flowing = |line: &str| line.contains("\"flowing\":true");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).lines().map(flowing).collect::<Vec<bool>>(),
        [true, false]
    );
}

#[test]
fn the_view_is_tinted_under_the_surface_of_a_flood_and_not_just_over_it() {
    // The water settles 2.4 m deep, so both places of the eye are in the cell that holds its surface.
    let tank = "walls -3 0 -5 3 4 6 glass; fill -2 0 -4 2 2 3 water; wait 10";
    let [over, under] = pictures([
        &format!("scene flat; flowing on; fly on; tp 9 0 0; {tank}; tp 0.5 0.9 0.5; look 0 30"),
        "tp 0.5 0.5 0.5",
    ]);
    let is_pale = |picture: &Picture| picture.share(0..200, |[red, ..]| red > 90);
    assert!(is_pale(&over) > 0.5 && is_pale(&under) < 0.1, "{} {}", is_pale(&over), is_pale(&under));
}

#[test]
fn no_block_of_a_lake_looks_like_its_neighbour() {
    let [lake] = pictures(["scene flat; fill -40 -1 -40 40 -1 40 water; fly on; tp 0 6.85 0; look 0 -89.9"]);
    let row: Vec<i32> =
        lake.pixels().skip(300 * lake.size[0]).take(lake.size[0]).map(|[red, ..]| red).collect();
    let alike =
        |shift: usize| row.iter().zip(&row[shift..]).take(400).filter(|(a, b)| (*a - *b).abs() < 3).count();
    let most = (20..400).map(alike).max().unwrap();
    assert!(most < 320 && lake.share(0..600, is_grass) == 0.0, "{most} of 400 pixels repeat");
}
