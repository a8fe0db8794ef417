//! What the player gets from whatever is under their feet, be it a belt or a toy.

use crate::rig::{Rig, TICK, assert_near, play};

const BELT: &str = "fill -1 -1 9 1 -1 -40 conveyor facing=north";
const MOVEMENTS: [&str; 2] = ["standard", "classic"];

impl Rig {
    /// How far north the player goes in some seconds.
    fn headway(&mut self, seconds: f64) -> f64 {
        let before = self.position().z;
        self.run(&format!("wait {seconds}"));
        before - self.position().z
    }

    /// How deep the first toy, a fruit, is in the player's box.
    fn overlap(&self) -> f64 {
        let (bounds, at) = (self.0.player().bounds(), self.toy(0).position());
        f64::from(self.toy(0).radius()) - at.distance(at.clamp(bounds.min, bounds.max))
    }
}

#[test]
fn a_jump_keeps_the_speed_of_the_belt_as_well_as_the_players_own() {
    for (movement, walk) in MOVEMENTS.into_iter().zip([4.317, 10.0]) {
        for (keys, own) in [("", 0.0), ("hold forward", walk)] {
            let mut rig = play(&format!("{BELT}; movement {movement}; {keys}; wait 1; tap jump"));
            assert_near(rig.headway(0.5), 0.5 * (2.5 + own), 1e-6);
        }
    }
}

#[test]
fn the_player_flies_off_the_end_of_a_belt_at_its_speed_and_stops_on_landing() {
    let mut rig = play("fill 0 19 0 0 19 -2 conveyor facing=north; tp 0.5 20 0.5; wait 1.3");
    assert!(!rig.on_ground());
    assert_near(rig.headway(0.5), 1.25, 1e-6);
    rig.run("wait 1");
    assert_eq!(rig.headway(0.5), 0.0);
}

#[test]
fn a_wall_a_teleport_and_a_flight_each_take_a_belts_speed_away() {
    for then in ["tp 9 30 9", "fly on; hold jump; wait 0.3; fly off", "set 0 0 -3 stone"] {
        let mut rig = play(&format!("{BELT}; wait 0.8; tap jump; wait 0.02; {then}; wait 0.2"));
        assert!(!rig.on_ground() && rig.headway(0.1) == 0.0, "{then}");
    }
}

#[test]
fn the_ball_keeps_a_belts_speed_in_a_jump() {
    let mut rig = play(&format!("{BELT}; become ball; wait 3; tap jump; wait 0.2"));
    assert_near(rig.headway(0.5), 1.25, 0.1);
    assert!(rig.position().y > 1.0);
}

#[test]
fn the_player_rides_a_toy_along_a_belt_and_lands_on_it_again_after_a_jump() {
    let mut rig = play(
        "fruit 11 5.5 1.19 0.5; tp 5.5 2.4 0.5; wait 1; fill 2 -1 9 9 -1 -40 conveyor facing=north; wait 2",
    );
    assert_near(rig.headway(2.0), 5.0, 0.1);
    rig.run("tap jump; wait 1.5");
    assert!(rig.on_ground() && rig.position().y > 2.3, "{}", rig.position());
    rig.run("pause on; wait 0.2");
    assert_eq!(rig.headway(0.5), 0.0);
}

#[test]
fn the_player_stands_on_a_fruit_that_shares_a_hole_with_them_and_can_jump_out() {
    for (fruit, height) in
        ["strawberry", "grape", "dekopon", "apple"].into_iter().flat_map(|it| [(it, 10), (it, -1)])
    {
        let mut rig = play(&format!(
            "set 5 -1 0 air; fruit {fruit} 5.5 -0.45 0.5; wait 3; tp 5.5 {height} 0.5; wait 5"
        ));
        let deepest = rig.peak(1.0, Rig::overlap);
        assert!(deepest < 0.02 && rig.on_ground(), "{fruit} from {height}: {deepest} at {}", rig.position());
        rig.run("tap jump");
        assert!(rig.peak(0.5, |rig| rig.position().y) > 0.2, "{fruit} from {height}");
    }
}

#[test]
fn pushing_a_fruit_against_a_wall_does_not_lift_the_player() {
    for (fruit, movement) in
        ["grape", "apple"].into_iter().flat_map(|it| MOVEMENTS.map(|movement| (it, movement)))
    {
        let mut rig = play(&format!(
            "movement {movement}; fill -3 0 -4 3 4 -4 stone; fruit {fruit} 0.5 0.5 -1.8; wait 1; hold forward"
        ));
        assert_eq!(rig.peak(3.0, |rig| rig.position().y), 0.0, "{fruit} {movement}");
    }
}

#[test]
fn sneaking_holds_on_any_toy_that_is_paused_or_pinned() {
    let toys = [
        ("fruit watermelon 5.5 6 0.5; pause on", 7.3),
        ("fruit watermelon 5.5 6 0.5; pin 1", 7.3),
        ("fruit cherry 5.5 6 0.5; pin 1; wait 2", 6.3),
        ("jelly 5.5 6 0.5 radius=2; pause on", 8.1),
        ("plush 5.5 6 0.5; pause on", 6.7),
    ];
    for ((toy, top), movement) in toys.into_iter().flat_map(|toy| MOVEMENTS.map(|movement| (toy, movement))) {
        for yaw in [0, 45, 200] {
            let mut rig =
                play(&format!("movement {movement}; {toy}; tp 5.5 {top} 0.5; look {yaw} 0; wait 0.5"));
            let start = rig.position();
            rig.run("hold sneak forward; wait 4");
            let moved = rig.position() - start;
            assert!(
                rig.on_ground() && moved.y > -0.2 && moved.length() > 0.15,
                "{toy} {movement} {yaw}: {moved}"
            );
            rig.run("release sneak; wait 3");
            assert!(rig.position().y < 5.0, "{toy}: it is sneaking that holds");
        }
    }
}

#[test]
fn sneaking_holds_on_a_toy_that_was_asleep() {
    for (toy, top) in [("fruit watermelon 5.5 1.2 0.5", 2.4), ("jelly 5.5 2 0.5 radius=2 damping=0.6", 3.8)] {
        let mut rig = play(&format!("{toy}; wait 10"));
        assert!(rig.toy(0).is_asleep());
        rig.run(&format!("tp 5.5 {top} 0.5; hold sneak; wait 2; hold forward"));
        let lowest = -rig.peak(6.0, |rig| -rig.position().y);
        assert!(lowest > 2.0, "{toy}: {lowest}");
    }
}

#[test]
fn sneaking_holds_on_a_pinned_jelly_at_its_pin() {
    let mut rig =
        play("jelly 5.5 6 0.5 radius=1.5; pin 1; wait 5; tp 5.5 7.6 0.5; wait 0.5; hold sneak forward");
    assert!(-rig.peak(6.0, |rig| -rig.position().y) > 7.2);
}

#[test]
fn a_sneaking_player_crosses_a_floor_of_pinned_fruits_and_stops_at_its_end() {
    let row: String =
        (0..8).map(|n| format!("fruit grape 5.5 6 {}; pin {};", -0.56 * f64::from(n), n + 1)).collect();
    let rig = play(&format!("{row} tp 5.5 6.3 0; wait 0.5; hold sneak forward; wait 6"));
    assert!(rig.position().y > 6.2 && rig.position().z < -3.9, "{}", rig.position());
}

#[test]
fn a_jump_at_any_moment_of_a_bounce_never_makes_it_lower() {
    let trampoline = "jelly 9.5 2 0.5 preset=trampoline; wait 3; tp 9.5 14 0.5; wait 0.7";
    let pad = "fill 8 -1 -1 11 -1 2 bounce-pad; tp 9.5 1 0.5; wait 0.1";
    for (floor, rise) in [(trampoline, 1.0), (pad, 0.0)] {
        let apex = |press: Option<u32>| {
            let wait = f64::from(press.unwrap_or(0)) * TICK;
            let mut rig = play(&format!("{floor}; wait {wait}; {}", press.map_or("", |_| "tap jump")));
            rig.run(&format!("wait {}", 0.45 - wait));
            rig.peak(0.8, |rig| rig.position().y)
        };
        let (unaided, jumps) = (apex(None), (0..26).map(Some).map(apex).collect::<Vec<f64>>());
        assert!(unaided > 3.9 && jumps.iter().all(|&apex| apex >= unaided), "{unaided}: {jumps:.2?}");
        assert!(jumps[7..=15].iter().all(|&apex| apex >= unaided + rise), "{unaided}: {jumps:.2?}");
    }
}
