//! Wheels, seats, and the player as a driver.

use squishbox::glam::{DVec3, Vec3};

use crate::joints::{cube, planks};
use crate::rig::{Rig, assert_near, play};

/// Four wheels and a seat on a plank of 3 × 5 that lies on the ground, with the player in the seat.
fn plank_car(land: &str) -> Rig {
    let wheels: String = [[-1.5, -2.0], [1.5, -2.0], [-1.5, 2.0], [1.5, 2.0]]
        .map(|[x, z]| format!("attach wheel 1 {x} 0.5 {z};"))
        .concat();
    play(&format!(
        "tp 4 0 0; {land}; {} prop 0 0.5 0; {wheels} attach seat 1 0 1 0; sit; wait 2",
        planks([3, 1, 5])
    ))
}

impl Rig {
    fn car_axis(&self, own: Vec3) -> Vec3 {
        self.toy(0).prop().unwrap().rotation * own
    }
}

#[test]
fn the_garage_has_the_player_in_a_car_that_drives_north_and_is_timed() {
    let mut rig = play("scene garage; hold forward; wait 5");
    assert!(rig.position().z < -45.0 && (rig.position().x - 0.5).abs() < 0.5, "{}", rig.position());
    assert!(rig.0.race().running().is_some_and(|time| time > 3.0));
    assert!(rig.position().distance(rig.toy(0).position()) < 1.5);
    rig.run("release forward; hold jump; wait 2; release jump; leave; wait 1");
    assert!(rig.0.seat().is_none() && rig.on_ground() && rig.position().y == 0.0, "{}", rig.position());
    assert!(rig.position().distance(rig.toy(0).position()) < 4.0);
}

#[test]
fn four_wheels_and_a_seat_on_a_plank_just_drive() {
    let mut rig = plank_car("");
    assert_near(rig.toy(0).position().y, 1.12, 0.02);
    assert!(rig.toy(0).is_asleep());
    rig.run("hold forward; wait 3");
    assert!(rig.toy(0).velocity().distance(Vec3::NEG_Z * 12.0) < 0.1, "{}", rig.toy(0).velocity());
    rig.run("hold right sprint");
    assert!(rig.peak(1.5, |rig| -f64::from(rig.car_axis(Vec3::Y).y)) < -0.97);
    let (ahead, look) = (rig.car_axis(Vec3::NEG_Z), rig.0.player().look().direction().as_vec3());
    assert!(
        ahead.x > 0.5 && look.dot(ahead) > 0.97 && rig.toy(0).velocity().normalize().dot(ahead) > 0.95,
        "{ahead} {look}"
    );
    rig.run("release forward right sprint; hold back; wait 4");
    assert_near(rig.toy(0).velocity().dot(rig.car_axis(Vec3::Z)), 6.0, 0.1);
    rig.run("release back; wait 5");
    assert!(rig.toy(0).is_asleep());
}

#[test]
fn wheels_feel_no_seam_between_blocks_slabs_or_props() {
    let slabs = "fill -4 -1 -30 4 -1 -10 brick shape=slab half=top; fill -4 -1 -34 4 -1 -32 glass";
    let mut rig = plank_car(slabs);
    rig.run("fill -4 -1 -50 4 -1 -45 iron; loosen -4 -1 -50 4 -1 -45; hold forward; wait 2");
    assert!(rig.peak(4.0, |rig| rig.toy(0).velocity().y.abs().into()) < 0.1);
    assert!(rig.position().z < -55.0);
}

#[test]
fn a_car_climbs_steps_stairs_and_slopes_but_not_a_wall() {
    let rises = |gap: i32, block: &str| -> String {
        (0..4)
            .map(|y| {
                format!(
                    "fill -9 {y} -300 9 {y} {0} stone; fill -9 {y} {0} 9 {y} {0} stone {block};",
                    -6 - gap * y
                )
            })
            .collect()
    };
    for land in [
        rises(6, ""),
        rises(3, ""),
        rises(2, ""),
        rises(1, "shape=slope facing=south"),
        rises(1, "shape=stairs facing=south"),
    ] {
        let mut rig = plank_car(&land);
        rig.run("hold forward; wait 9");
        assert!(rig.position().z < -40.0 && rig.car_axis(Vec3::Y).y > 0.95, "{land}: {}", rig.position());
        assert_near(rig.toy(0).position().y, 5.12, 0.1);
    }
    let mut rig = plank_car("fill -9 0 -9 9 2 -8 stone");
    rig.run("breaking off; hold forward; wait 6");
    assert!(rig.position().z > -7.0 && rig.toy(0).position().y < 1.5, "{}", rig.position());
}

#[test]
fn jump_rights_a_flipped_car() {
    let mut rig = plank_car("");
    rig.run("push 1 0 9 0 0 0 1.6; leave; wait 4; sit 5");
    assert!(rig.car_axis(Vec3::Y).y < -0.9 && rig.0.player().look().direction().z < -0.9);
    rig.run("tap jump; wait 3");
    assert!(rig.car_axis(Vec3::Y).y > 0.99 && rig.0.seat().is_some());
}

#[test]
fn a_car_with_jelly_wheels_drives_and_steers() {
    for wheel in ["jelly @ radius=0.9 stiffness=0.7", "fruit melon @", "prop @ model=heavy-ball"] {
        let corners = [[-2.5, -2.0], [2.5, -2.0], [-2.5, 2.0], [2.5, 2.0]];
        let axle = |(id, [x, z]): (u32, [f64; 2])| {
            format!("{}; join hinge {id} 1 {x} 1 {z} axis=x;", wheel.replace('@', &format!("{x} 1 {z}")))
        };
        let wheels: String = (2..).zip(corners).map(axle).collect();
        let slab = "fill 0 9 0 2 9 4 planks shape=slab; copy 0 9 0 2 9 4; undo; prop 0 1.4 0";
        let mut rig =
            play(&format!("tp 6 0 0; {slab}; {wheels} attach seat 1 0 1.4 0; sit; hold forward; wait 4"));
        assert!(rig.position().z < -15.0 && rig.position().x.abs() < 2.0, "{wheel}: {}", rig.position());
        rig.run("hold left; wait 1.5");
        assert!(rig.car_axis(Vec3::NEG_Z).x < -0.5, "{wheel}: {}", rig.car_axis(Vec3::NEG_Z));
    }
}

#[test]
fn a_thruster_beside_a_seat_fires_only_for_the_key_that_it_helps() {
    let sled = "fill -9 -1 -99 9 -1 9 ice; attach thruster 1 0 0.5 0.5 0 0 -1 force=50; attach seat 1 0 1 0";
    let mut rig = play(&format!("tp 3 0 0; {} {sled}; wait 1; sit; wait 1", cube(0.0, 0.5, 0.0)));
    assert!(rig.fastest_toy() < 0.01);
    rig.run("hold forward; wait 1");
    assert!(rig.toy(0).velocity().z < -4.5);
}

#[test]
fn a_rider_gets_out_where_there_is_room_and_when_the_seat_goes() {
    let mut rig = plank_car("");
    rig.run("fill -3 0 -9 -3 5 9 stone; fill 2 0 -9 2 5 9 stone; tap sneak; wait 1");
    assert!(rig.0.seat().is_none() && !rig.player_is_in_a_block() && (-2.0..2.0).contains(&rig.position().x));
    for ending in ["unjoin 5", "delete 1", "tp 9 0 9", "become ball", "clear"] {
        let mut rig = plank_car("");
        rig.run(&format!("{ending}; wait 1"));
        assert!(rig.0.seat().is_none() && rig.on_ground() && rig.position().y > -0.05, "{ending}");
    }
}

#[test]
fn a_click_on_a_seat_sits_and_a_parked_car_holds_on_a_slope() {
    let mut rig = plank_car("");
    rig.run("leave; tp 0 0 4; look 0 4; tap place; wait 0.1");
    assert!(rig.0.seat().is_some());
    let ramp: String = (0..9)
        .map(|y| format!("fill -4 {y} {0} 4 {y} {0} stone shape=slope facing=south;", -5 - y))
        .collect();
    rig.run(&format!("{ramp} hold forward; wait 1.4; release forward; leave; wait 3"));
    let parked: DVec3 = rig.toy(0).position();
    rig.run("wait 3");
    assert!(parked.y > 2.5 && rig.toy(0).position().distance(parked) < 0.02, "{parked}");
}

#[test]
fn a_driver_throws_a_lever_on_the_car_and_stays_seated_while_its_door_swings() {
    let body = "fill 0 0 0 2 0 4 planks; set 1 1 0 planks shape=door channel=red; set 1 1 1 lever channel=red; wand 1 0 2;";
    let wheels = ["0 0.5 0.5", "3 0.5 0.5", "0 0.5 4.5", "3 0.5 4.5"]
        .map(|at| format!("attach wheel 1 {at};"))
        .concat();
    let mut rig = play(&format!(
        "tp 5 0 2; {body} {wheels} attach seat 1 1.5 1 2.5; select wand; sit; hold forward; wait 2"
    ));
    rig.run("look 0 -45; tap place; wait 1");
    assert_eq!(rig.show("channels")["on"][0], "red");
    assert!(rig.0.seat().is_some() && rig.joined().len() == 5 && rig.toy(0).velocity().z < -11.0);
}
