//! Joints beside all else: what becomes of them as their toys change, and how they sleep, park, are undone and are saved.

use squishbox::glam::DVec3;

use crate::joints::{aside, cube, planks};
use crate::rig::{Rig, assert_near, play};
#[cfg(unix)]
use crate::saving::WorldFolder;

/// Three crates in a row in the air, on ropes from each to the next and from the first to the world.
fn string_of_crates() -> String {
    let crates: String = [18.0, 15.0, 12.0].map(|y| cube(0.0, y, 0.0)).concat();
    crates
        + "join rope 1 world 0 18.5 0 0 20 0; join rope 2 1 0 15.5 0 0 17.5 0; join rope 3 2 0 12.5 0 0 14.5 0;"
}

fn sleepers(rig: &Rig) -> usize {
    rig.0.toys().filter(|toy| toy.is_asleep()).count()
}

#[test]
fn a_contraption_sleeps_and_wakes_as_one() {
    let mut rig = aside(&format!("{} wait 2", string_of_crates()));
    assert_eq!(sleepers(&rig), 3);
    rig.run("push 3 1 0 0");
    assert!(rig.trace(90.0, sleepers).iter().all(|&count| count == 0 || count == 3));
    assert_eq!(sleepers(&rig), 3);
    rig.run("unjoin 1; wait 0.5");
    assert!(rig.0.toys().all(|toy| toy.velocity().y < -4.0));
}

#[test]
fn a_contraption_is_parked_only_when_all_of_it_is_far() {
    let rope =
        format!("{} {} join rope 1 2 100 300 0 200 300 0;", cube(100.0, 300.0, 0.0), cube(200.0, 300.0, 0.0));
    let mut rig = aside(&format!("{rope} wait 1; tp -200 0 0; wait 1"));
    assert_near(rig.toy(0).position().y, 295.1, 0.1);
    assert_near(rig.toy(1).position().y, 295.1, 0.1);
    rig.run("tp 0 0 0; wait 1");
    assert_near(rig.toy(1).position().y, 280.4, 0.2);
}

#[cfg(unix)]
#[test]
fn contraptions_go_on_exactly_once_reopened_whether_they_move_sleep_or_are_parked() {
    let parts = [
        include_str!("../scenes/contraptions.txt"),
        "; show hash; hold forward; wait 0.7; release forward; show hash; show joints;",
        "wait 0.5; leave; select rope; look 0 -80; tap place; wait 0.1; show hash;",
        "tp 900 0 0; wait 1; show hash;",
        "tp 0 0 9; channel red on; wait 1; show hash; show joints;",
    ];
    let folder = WorldFolder::new();
    let reopened: Vec<_> = parts.iter().flat_map(|part| folder.run(part)).collect();
    assert_eq!(reopened, WorldFolder::new().run(&parts.concat()));
}

#[test]
fn a_joint_goes_with_its_toy_and_comes_back_with_it() {
    let mut rig = aside(&format!("{} delete 2", string_of_crates()));
    assert_eq!(rig.joined(), [[1, 0]]);
    rig.run("wait 1; undo; wait 1");
    assert_eq!(rig.joined(), [[1, 0], [2, 1], [3, 2]]);
    assert_near(rig.toy(2).position().y, 12.0, 0.01);
    rig.run("clear");
    assert_eq!(rig.joined().len(), 0);
    rig.run("undo; unjoin 2; undo; undo");
    assert_eq!(rig.joined(), [[1, 0], [2, 1]]);
    rig.run("redo; redo; join ball 1 3 0 15 0");
    assert_eq!(rig.0.joints().map(|joint| joint.id().number()).collect::<Vec<u64>>(), [1, 3, 4]);

    let rig = aside(&format!("scene void; fly on; {} attach seat 1 0 0 0; wait 10", cube(5.0, 0.0, 0.0)));
    assert_eq!((rig.toys().len(), rig.joined().len()), (0, 0));
}

#[test]
fn a_joint_follows_a_fruit_into_what_it_merges_into() {
    let mut rig = aside("fruit apple 0 5 0; join rope 1 world 0 5.47 0 0 9 0; fruit apple 0.2 6.5 0; wait 8");
    assert_eq!((rig.names(), rig.joined()), (vec!["pear"], vec![[3, 0]]));
    assert!(rig.toy(0).position().y > 4.5 && rig.peak(1.0, Rig::worst_error) < 0.01);

    let rig = aside("fruit apple 0 1 0; fruit apple 3 1 0; join rope 1 2 0 1 0 3 1 0 length=0; wait 2");
    assert_eq!((rig.names(), rig.joined().len()), (vec!["pear"], 0));
}

#[test]
fn a_joint_follows_the_piece_that_it_is_on() {
    let hung = "join rope 1 world -4.5 20.5 0 -4.5 24 0; join rope 1 world 0.5 20.5 0 0.5 24 0; join rope 1 world 4.5 20.5 0 4.5 24 0;";
    let mut rig = play(&format!("{} prop 0 20 0; {hung} pause on; blast 0.5 20 0 1", planks([10, 1, 1])));
    assert_eq!(rig.joined(), [[1, 0], [3, 0], [2, 0]]);
    assert!(
        rig.0.joints().all(|joint| joint.points()[0].distance(joint.points()[1] - DVec3::Y * 3.5) < 1e-5)
    );
    rig.run("undo");
    assert_eq!(rig.joined(), [[1, 0]; 3]);
    rig.run("tune 1 squish=0.3; cut 1 -2 20 0 1 0 0");
    let piece = rig.toy(1).id().number();
    assert_eq!(rig.joined(), [[piece, 0], [1, 0], [1, 0]]);
    rig.run("tune 1 squish=0");
    assert!(rig.worst_error() < 1e-4);
}

#[test]
fn a_joint_passes_from_blocks_to_their_prop_and_back() {
    let gallows = format!(
        "fill 0 0 0 0 5 0 wood; fill 0 5 0 3 5 0 wood; fill -3 0 -3 3 0 3 iron; {}",
        cube(3.5, 2.5, 0.5)
    );
    let mut rig = aside(&format!("{gallows} join rope 1 world 3.5 3 0.5 3.5 5 0.5; wand 0 3 0; wait 1"));
    assert_eq!(rig.joined(), [[1, 2]]);
    assert_near(rig.toy(0).position().y, 2.5, 0.02);
    rig.run("settle 2");
    assert_eq!(rig.joined(), [[1, 0]]);
    assert!(rig.0.joints().all(|joint| joint.points()[1].distance(DVec3::new(3.5, 5.0, 0.5)) < 1e-4));
    rig.run("undo");
    assert_eq!(rig.joined(), [[1, 2]]);
    rig.run("undo");
    assert_eq!(rig.joined(), [[1, 0]]);
}

#[test]
fn the_wand_settles_a_whole_contraption_in_one_step() {
    let pair =
        "set 0 1 -3 brick; set 2 1 -3 gold; pause on; loosen 0 1 -3 2 1 -3; join weld 1 2 1.5 1.5 -2.5";
    let mut rig = play(&format!("{pair}; select wand; tap place; wait 0.1"));
    assert_eq!((rig.toys().len(), rig.block(2, 1, -3).name()), (0, "gold"));
    rig.run("undo");
    assert_eq!(rig.joined(), [[1, 2]]);
}

#[test]
fn the_hand_lifts_and_throws_a_whole_contraption_by_its_lightest_part() {
    let (handle, load) = (cube(0.5, 2.5, -4.0), format!("{} prop 0.5 1 -4;", planks([3, 2, 3])));
    for handle in [handle.as_str(), "fruit melon 0.5 3 -4;"] {
        let mut rig =
            play(&format!("{handle} {load} join weld 1 2 0.5 2 -4; grab 1; reach 8; look 0 50; wait 3"));
        assert!(
            rig.toy(1).position().y > 4.0 && rig.fastest_toy() < 0.5,
            "{handle} {}",
            rig.toy(1).position()
        );
        rig.run("throw 10; wait 0.1");
        assert!(rig.toy(1).velocity().length() > 8.0);
    }
}

#[test]
fn a_contraption_floats_rides_a_belt_and_bears_the_player() {
    let pair = format!("{} {} join weld 1 2 1 1 0.5;", cube(0.5, 1.0, 0.5), cube(1.5, 1.0, 0.5));
    assert_near(aside(&format!("fill -4 -4 -4 5 -1 4 water; {pair} wait 8")).toy(1).position().y, 0.0, 0.05);
    assert_near(
        aside(&format!("fill -1 -1 -20 3 -1 2 conveyor; {pair} wait 3")).toy(1).velocity().z,
        -2.5,
        0.05,
    );

    let ropes: String = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
        .map(|[x, z]| format!("join rope 1 world {x} 5.5 {z} {x} 12 {z};"))
        .concat();
    let rig = play(&format!("{} prop 0 5 0; {ropes} tp 0.3 6 0.3; wait 3", planks([3, 1, 3])));
    assert!(rig.on_ground() && (rig.position().y - 5.5).abs() < 0.02, "{}", rig.position());
}

#[test]
fn a_tool_joins_what_two_clicks_point_at() {
    let mut rig = play(&format!(
        "pause on; {} tp 0.5 0 0.5; select rope; look 0 0; tap place; wait 0.1",
        cube(0.3, 1.5, -4.0)
    ));
    assert_eq!(rig.joined().len(), 0);
    rig.run("look 180 -60; tap place; wait 0.1");
    let points = rig.0.joints().next().unwrap().points();
    assert!(
        points[0].distance(DVec3::new(0.3, 1.5, -3.5)) < 1e-5
            && points[1].distance(DVec3::new(0.5, 0.0, 1.5)) < 1e-5,
        "{points:?}"
    );
}
