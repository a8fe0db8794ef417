//! Building contraptions with the mouse and the keys, seeing them, and driving them.

#![allow(clippy::disallowed_methods, reason = "an aim need not have the same bits everywhere")]

use serde_json::json;

use crate::desktop::{Desktop, SIZE, Window};
use crate::picture::{Picture, is_red};

const DEGREES_PER_COUNT: f64 = 0.12;
const EYE_HEIGHT: f64 = 1.62;
/// The places of some tools in the palette.
const WAND: [usize; 2] = [560, 305];
const HINGE: [usize; 2] = [231, 338];
const WHEEL: [usize; 2] = [396, 338];
const SEAT: [usize; 2] = [429, 338];

impl Window {
    fn take_from_palette(&mut self, [x, y]: [usize; 2], name: &str) {
        self.send("key e");
        self.let_time_pass();
        self.click_at(x, y);
        self.until("the tool is in hand", |window| window.get("holding") == name);
        self.send("key e");
        self.let_time_pass();
    }

    /// Moves the mouse until the crosshair is on a point.
    fn aim_at(&mut self, [x, y, z]: [f64; 3]) {
        let [east, up, north] =
            [x - self.position(0), y - self.position(1) - EYE_HEIGHT, self.position(2) - z];
        let (yaw, pitch) = (east.atan2(north).to_degrees(), up.atan2(east.hypot(north)).to_degrees());
        let error = move |window: &Window| {
            [(yaw - window.number("yaw") + 180.0).rem_euclid(360.0) - 180.0, window.number("pitch") - pitch]
        };
        let [right, down] = error(self).map(|degrees| (degrees / DEGREES_PER_COUNT).round());
        self.send(&format!("mousemove_relative -- {} {}", right as i32, down as i32));
        self.until("the view has turned", |window| error(window).iter().all(|degrees| degrees.abs() < 0.2));
    }

    fn click_on(&mut self, button: u8, point: [f64; 3]) {
        self.aim_at(point);
        self.send(&format!("click {button}"));
        self.let_time_pass();
    }

    /// Walks along an axis until past a coordinate.
    fn walk_past(&mut self, axis: usize, goal: f64) {
        let mut target = [self.position(0), 1.0, self.position(2)];
        let way = (goal - std::mem::replace(&mut target[axis], goal)).signum();
        self.aim_at(target);
        self.send("keydown w");
        self.until("the player is there", |window| (window.position(axis) - goal) * way > 0.0);
        self.send("keyup w");
        self.until("the player stands still", |window| window.get("velocity") == &json!([0.0, 0.0, 0.0]));
    }

    fn joint_kinds(&self) -> Vec<&str> {
        self.get("joints").as_array().unwrap().iter().map(|joint| joint["kind"].as_str().unwrap()).collect()
    }
}

#[test]
fn a_player_builds_a_car_with_only_the_mouse_and_the_keys_and_drives_it() {
    let mut window = Window::open("scene flat; view 32", "show toys; show joints");
    window.send("key 3");
    for z in [-3.5, -2.5, -1.5] {
        [-0.5, 1.5, 0.5].into_iter().for_each(|x| window.click_on(3, [x, 0.0, z]));
    }
    window.take_from_palette(WAND, "wand");
    window.send("key k");
    window.click_on(3, [0.5, 1.0, -2.5]);
    assert_eq!(window.get("toys")[0]["blocks"], 9);

    window.take_from_palette(WHEEL, "wheel");
    for (stand, side) in [(5.0, 2.0), (-4.0, -1.0)] {
        window.walk_past(0, stand);
        [-3.5, -1.5].into_iter().for_each(|z| window.click_on(3, [side, 0.5, z]));
    }
    window.take_from_palette(SEAT, "seat");
    window.walk_past(0, -1.0);
    window.click_on(3, [0.5, 0.5, -1.0]);
    assert_eq!(window.joint_kinds(), ["wheel", "wheel", "wheel", "wheel", "seat"]);

    window.click_on(3, [0.5, 1.4, -1.5]);
    assert_eq!(window.get("seat"), 5);
    window.send("key k keydown w");
    window.until("the car drives north", |window| window.position(2) < -15.0);
    assert!((window.position(0) - 0.5).abs() < 0.5 && window.position(1) > 1.4);
    window.send("mousemove_relative -- -500 0");
    window.until("the driver looks to the left", |window| (290.0..320.0).contains(&window.number("yaw")));
    window.until("the view comes back to the road", |window| window.number("yaw").to_radians().cos() > 0.999);
    window.send("keydown d");
    window.until("it turns east, and the view with it", |window| {
        window.position(0) > 4.0 && (30.0..180.0).contains(&window.number("yaw"))
    });
    window.send("keyup d keyup w key Shift_L");
    window.until("the player is out", |window| window.position(1) == 0.0);
}

#[test]
fn a_see_saw_takes_two_clicks_and_its_hinge_is_given_a_motor_deleted_and_brought_back() {
    let setup =
        "scene flat; view 32; fill 0 0 -6 0 2 -6 stone; fill -1 0 -3 1 0 -3 planks; loosen -1 0 -3 1 0 -3";
    let mut window = Window::open(setup, "show toys; show joints");
    window.take_from_palette(HINGE, "hinge");
    window.click_on(3, [0.5, 0.5, -2.0]);
    window.click_on(1, [0.5, 2.5, -5.0]);
    assert!(window.joint_kinds() == ["hinge"] && window.get("toys")[0]["position"][1].as_f64() > Some(2.4));

    window.send("key c");
    window.let_time_pass();
    window.click_at(SIZE[0] - 260, 74);
    window.until("it has a motor", |window| window.get("joints")[0]["speed"] == 2.0);
    window.let_time_pass();
    window.click_at(SIZE[0] - 350, 219);
    window.until("that is on a channel", |window| window.get("joints")[0]["channel"] == "red");
    window.send("key c");
    window.let_time_pass();

    window.send("key k key Delete");
    window.until("the hinge is gone", |window| window.joint_kinds().is_empty());
    window.send("key ctrl+z");
    window.until("it is back as it was", |window| window.get("joints")[0]["channel"] == "red");
}

#[test]
fn the_picture_shows_a_slack_rope_below_a_taut_one_and_a_car_from_behind() {
    let desktop = Desktop::new();
    let script = "scene flat; view 32; hud off; pause on; fruit 1 3.5 4 -4; screenshot bare.png; \
        join rope 1 world 3.5 4 -4 -2.5 4 -4; screenshot taut.png; \
        unjoin 1; join rope 1 world 3.5 4 -4 -2.5 4 -4 length=7; screenshot slack.png; \
        scene garage; screenshot behind.png; camera first; look 0 30; screenshot seated.png; quit";
    assert!(desktop.squishbox(script).status().unwrap().success());
    let [bare, taut, slack, behind, seated] = ["bare", "taut", "slack", "behind", "seated"]
        .map(|name| Picture::load(desktop.folder.path().join(format!("{name}.png"))));

    // The row of the lowest pixel in the sky that a rope has changed.
    let lowest = |picture: &Picture| {
        let changes = picture.pixels().zip(bare.pixels()).take(290 * SIZE[0]).enumerate();
        changes.filter(|(_, (with, without))| with != without).last().unwrap().0 / SIZE[0]
    };
    // A catenary of 7 m across 6 m is 1.58 m deep. At 4.5 m from the eye, a metre is 95 pixels.
    let sag = (lowest(&slack) - lowest(&taut)) as f64 / 95.0;
    assert!((sag - 1.58).abs() < 0.15, "{sag}");
    let [behind, seated] = [behind, seated].map(|picture| picture.share(300..550, is_red));
    assert!(behind > 0.01 && seated == 0.0, "{behind} {seated}");
}
