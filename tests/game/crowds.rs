//! Toys at their worst: on one spot, in a room that is too small, at top speed, and very deep.

use squishbox::bench::{MeasuredSkin, census};
use squishbox::glam::DVec3;
use squishbox::{BlockPos, ToyView};

use crate::rig::{Rig, pit, play};

/// Plays on, checking the bound in every tick, and gives the most contacts that there were for each toy.
fn most_contacts(rig: &mut Rig, seconds: f64) -> f64 {
    rig.peak(seconds, |rig| {
        let census = census(&rig.0);
        assert!(census.contacts <= census.bound, "{census:?}");
        census.contacts as f64 / rig.0.toys().count() as f64
    })
}

/// The deepest overlap of two fruits, over the smaller radius.
fn deepest_overlap(rig: &Rig) -> f64 {
    let fruits: Vec<(DVec3, f64)> = rig.0.toys().map(|toy| (toy.position(), toy.radius().into())).collect();
    let with_earlier = |(index, &(a, ours)): (usize, &(DVec3, f64))| {
        fruits[..index].iter().map(move |&(b, theirs)| (ours + theirs - a.distance(b)) / ours.min(theirs))
    };
    fruits.iter().enumerate().flat_map(with_earlier).fold(0.0, f64::max)
}

fn points_inside(rig: &Rig) -> usize {
    MeasuredSkin::points_inside(&MeasuredSkin::all_of(&rig.0))
}

fn all_asleep(rig: &Rig) -> bool {
    rig.toys().iter().all(ToyView::is_asleep)
}

/// A number from 0 to 1 that follows no pattern in `index`.
fn scatter(index: usize, seed: f64) -> f64 {
    ((index as f64 * seed).sin() * 1000.0).rem_euclid(1.0)
}

#[test]
fn a_fruit_has_no_more_contacts_in_a_heap_of_ten_times_the_size() {
    for fruits in ["fruit 1 9 2 9;", "fruit 11 9 2 9;", "fruit 1 9 2 9; fruit 5 9 2 9; fruit 11 9 2 9;"] {
        for count in [200, 2000] {
            let contacts = most_contacts(&mut play(&format!("merging off; {}", fruits.repeat(count))), 0.25);
            assert!((1.0..18.0).contains(&contacts), "{contacts} each for {count} times {fruits}");
        }
    }
}

#[test]
fn a_heap_of_fruits_parts_without_exploding_and_sleeps() {
    let fruits: String = (0..1000).map(|index| format!("fruit {} 6 1 6;", 1 + index % 5)).collect();
    let mut rig = play(&format!("{} merging off; {fruits}", pit(12)));
    // A fall from the top of the heap, some 3 m, gives this speed.
    assert!(rig.peak(8.0, Rig::fastest_toy) < 8.0);
    assert!(deepest_overlap(&rig) < 0.05, "{}", deepest_overlap(&rig));
    rig.run("wait 20");
    assert!(all_asleep(&rig));
}

#[test]
fn a_heap_of_equal_fruits_merges_with_none_lost() {
    let mut rig = play(&"fruit 1 9 1 9;".repeat(1000));
    most_contacts(&mut rig, 6.0);
    let cherries = |toy: &ToyView| match toy.toy() {
        squishbox::Toy::Fruit(tier) => 1 << (tier.number() - 1),
        _ => 0,
    };
    assert!(rig.counts()[0] < 100);
    assert_eq!(rig.toys().iter().map(cherries).sum::<u32>(), 1000);
}

#[test]
fn a_heap_of_soft_bodies_parts_without_exploding_and_sleeps() {
    for toys in ["jelly 9 1 9;", "plush 9 1 9;", "jelly 9 1 9 radius=1 detail=1; plush 9 1 9;"] {
        let mut rig = play(&toys.repeat(40));
        let fastest = rig.peak(10.0, Rig::fastest_toy);
        assert!(fastest < 7.0, "{toys} {fastest}");
        assert_eq!(points_inside(&rig), 0, "{toys}");
        rig.run("wait 20");
        assert!(all_asleep(&rig), "{toys}");
    }
}

#[test]
fn soft_bodies_in_a_shaft_end_up_on_top_of_each_other_and_sleep() {
    let at = |index: i32| {
        format!("plush {} {} {};", 0.5 + f64::from(index % 2), 1 + index / 4, 0.5 + f64::from(index / 2 % 2))
    };
    for plushes in ["plush 1 1 1;".repeat(100), (0..150).map(at).collect()] {
        let rig = play(&format!("{} {plushes} wait 45", pit(2)));
        assert!(rig.0.toys().any(|toy| toy.position().y > 5.0) && all_asleep(&rig));
        assert_eq!(points_inside(&rig), 0);
    }
}

#[test]
fn a_swarm_at_top_speed_has_few_contacts_and_stays_in_its_room() {
    let cherry = |index: usize| {
        let at = DVec3::from([1.1, 2.3, 3.7].map(|seed| 0.5 + 9.0 * scatter(index, seed)));
        let velocity =
            DVec3::from([4.3, 5.9, 6.1].map(|seed| scatter(index, seed) - 0.5)).normalize() * 199.0;
        format!("fruit 1 {} {} {} {} {} {};", at.x, at.y, at.z, velocity.x, velocity.y, velocity.z)
    };
    let cherries: String = (1..=2000).map(cherry).collect();
    let mut rig = play(&format!("tp -9 0 -9; merging off; hollow -1 -1 -1 10 10 10 glass; {cherries}"));
    assert!(most_contacts(&mut rig, 0.5) < 10.0);
    assert!(
        rig.0.toys().all(|toy| toy.position().min_element() > 0.0 && toy.position().max_element() < 10.0)
    );
}

#[test]
fn a_crowd_that_can_never_part_keeps_to_the_bound_and_to_its_room() {
    for toys in [
        "jelly 0 2 0 preset=trampoline;".repeat(24),
        "jelly 0 2 0 radius=0.3 detail=3;".repeat(16) + &"fruit 11 0 2 0;".repeat(200),
        "jelly 0 2 0 radius=3 detail=1; plush 0 2 0;".repeat(20) + &"fruit 1 0 2 0;".repeat(1000),
    ] {
        let mut rig = play(&format!("merging off; hollow -4 -1 -4 4 4 4 stone; {toys}"));
        most_contacts(&mut rig, 1.5);
        let is_inside = |at: DVec3| at.cmpgt(DVec3::new(-3.0, 0.0, -3.0)).all() && at.max_element() < 4.0;
        assert!(rig.0.toys().all(|toy| is_inside(toy.position())) && !rig.player_is_in_a_block());
    }
}

#[test]
fn a_large_jelly_that_is_fired_into_a_lattice_stays_out_of_its_blocks() {
    let cells = (0..9 * 9 * 5).map(|index| [index % 9, index / 81, index / 9 % 9].map(|step| 2 * step));
    let lattice: String = cells.map(|[x, y, z]| format!("set {x} {y} {z} stone;")).collect();
    let mut rig = play(&format!("tp -9 0 -9; {lattice} jelly 9.5 3.5 9.5 150 20 100 radius=3 detail=3"));
    rig.peak(0.5, |rig| {
        let cells = MeasuredSkin::all_of(&rig.0).remove(0).points.into_iter().map(BlockPos::containing);
        assert_eq!(cells.filter(|&cell| rig.0.world().block(cell).is_solid()).count(), 0);
        rig.fastest_toy()
    });
}

#[test]
fn a_world_that_is_saved_in_a_crowd_opens_and_plays_on_the_same() {
    let toys = "fruit 2 9 1 9;".repeat(1200) + &"jelly 9 1 9; plush 9 1 9;".repeat(8);
    let folder = tempfile::tempdir().unwrap();
    let mut rig = play("");
    for part in [&format!("merging off; {toys}"), "wait 0.1", "wait 1", "wait 2", "wait 0.5"] {
        let script = format!("{part}; show hash");
        std::fs::write(folder.path().join("part"), script.replace(';', "\n")).unwrap();
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_squishbox"));
        let output = program.args(["run", "part", "--world", "heap"]).current_dir(&folder).output().unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), rig.run(&script)[0]);
    }
}

#[test]
fn a_toy_that_is_enlarged_pushes_its_neighbours_aside() {
    for neighbour in ["plush", "jelly", "fruit 3", "fruit 9"] {
        let mut rig = play(&format!(
            "jelly 9 1.5 9; {neighbour} 7.7 0.9 9; {neighbour} 10.3 0.9 9.1; pin 1; wait 1; tune 1 radius=2.9"
        ));
        let skin = |rig: &Rig| {
            let size = |skin: &MeasuredSkin| MeasuredSkin::volume(std::slice::from_ref(skin));
            MeasuredSkin::all_of(&rig.0).into_iter().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap()
        };
        // A sliver is a point of the skin that has been drawn in towards the centre.
        let deepest_dent = rig.peak(4.0, |rig| {
            skin(rig)
                .points
                .iter()
                .map(|point| 2.9 - point.distance(rig.toy(0).position()))
                .fold(0.0, f64::max)
        });
        assert!(deepest_dent < 1.4, "{neighbour}: {deepest_dent}");
        assert_eq!(points_inside(&rig), 0, "{neighbour}");
        for toy in [rig.toy(1), rig.toy(2)] {
            assert!(!skin(&rig).holds(toy.position()), "{neighbour}");
            // A small fruit has room under the jelly.
            let aside = (toy.position() - rig.toy(0).position()).with_y(0.0).length();
            assert!(aside > 1.6 || neighbour == "fruit 3", "{neighbour}: {aside}");
        }
    }
}

#[test]
fn a_pile_forty_fruits_deep_stops_heaving_and_sleeps() {
    // Walls of ice bear little of its weight, so it sways as a far wider pile would.
    let fruit = |index: usize| {
        let [x, z] = [index % 7, index / 7 % 7].map(|cell| (cell as f64 + 0.5) * 6.0 / 7.0);
        let tier = 1 + (5.0 * scatter(index, 1.7)) as u8;
        format!("fruit {tier} {} {} {z};", x + 0.02 * scatter(index, 2.9), 0.5 + (index / 49) as f64 * 0.85)
    };
    let fruits: String = (0..4000).map(fruit).collect();
    let mut rig =
        play(&format!("tp -5 0 -5; fill -1 0 -1 6 80 6 ice; fill 0 0 0 5 80 5 air; merging off; {fruits}"));
    while !all_asleep(&rig) && rig.0.time() < 40.0 {
        rig.run("wait 1");
    }
    assert!(all_asleep(&rig) && rig.0.toys().any(|toy| toy.position().y > 20.0));
    assert!(deepest_overlap(&rig) < 0.04, "{}", deepest_overlap(&rig));
}

#[test]
fn an_edit_moves_only_the_toys_that_its_new_blocks_overlap() {
    let valley = "fill 0 0 0 0 0 6 ramp facing=east; fill 1 0 0 1 0 6 ramp facing=west; tp 9 0 9";
    for toy in ["jelly 1 1.5 3 stiffness=0.1", "plush 1 1.5 3", "fruit 6 1 1.5 3"] {
        let mut rig = play(&format!("{valley}; {toy}; wait 6"));
        let pose = |rig: &Rig| (rig.toy(0).position(), rig.toy(0).radius());
        let before = pose(&rig);
        rig.run("line -4 0 -4 -2 6 9 stone; line -4 0 9 9 0 20 stone; line -3 0 -3 5 9 9 glass");
        assert_eq!(pose(&rig), before, "{toy}");
        rig.run("fill 0 0 0 1 0 6 stone");
        assert!(rig.toy(0).position().y > 1.2, "{toy}");
    }
}
