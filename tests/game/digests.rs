//! The exact behaviour of some rich scenes, pinned as digests of their reports.
//!
//! Every system, instruction set and number of threads must give these digests. A change that only moves code must
//! keep them. A change that means to alter behaviour pins the new ones, and says why in its commit.

use squishbox::bench::InstructionSet;
use squishbox::{Game, Scene, Script};
use xxhash_rust::xxh3::xxh3_64;

use crate::rig::pit;

/// These follow each `wait`. `show hash` is left out, because it also depends on how the state is laid out.
const REPORTS: &str = "show player\nshow toys\nshow score\nshow crane\nshow race\nshow day";

fn digest(script: Script) -> String {
    let mut reports = Vec::new();
    script.run(&mut Game::new(Scene::Flat, 0), &mut reports).unwrap();
    format!("{:016x}", xxh3_64(&reports))
}

#[track_caller]
fn assert_pinned(scene: &str, pinned: &str) {
    let lines = scene.lines().flat_map(|line| [line, if line.starts_with("wait") { REPORTS } else { "" }]);
    let script = Script::parse("scene", &lines.collect::<Vec<&str>>().join("\n")).unwrap();
    for instructions in InstructionSet::all() {
        for threads in [1, 4] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .start_handler(move |_| instructions.use_on_this_thread())
                .build()
                .unwrap();
            assert_eq!(
                pool.install(|| digest(script.clone())),
                pinned,
                "{threads} threads, {instructions:?}"
            );
        }
    }
}

#[test]
fn a_walk_on_the_land_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/walk.txt"), "d3491b3807f286dc");
}

#[test]
fn play_with_every_toy_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/toys.txt"), "9f5b607755bd37cd");
}

#[test]
fn a_game_in_each_machine_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/machines.txt"), "1364f48b6c493c00");
}

#[test]
fn the_ball_course_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/ball.txt"), "0d2f4c9f97be5855");
}

#[test]
fn the_factory_has_its_pinned_digest() {
    assert_pinned("scene factory\nwait 10\nwait 10", "266ff3c29f3e03cc");
}

/// It has enough fruits to be solved in several regions at once.
#[test]
fn a_large_pile_has_its_pinned_digest() {
    let fruit = |index: i32| {
        let [x, y, z] = [index % 22, index / 484, index / 22 % 22].map(f64::from);
        format!("fruit {} {} {} {};", 1 + index * 7 % 5, 0.4 + 0.61 * x, 0.4 + 0.7 * y, 0.4 + 0.6 * z)
    };
    let fruits: String = (0..3500).map(fruit).collect();
    let scene = format!("{}merging off;{fruits}jelly 5 7 5;plush 8 7 8;wait 1;merging on;wait 0.5", pit(14));
    assert_pinned(&scene.replace(';', "\n"), "c4e83e30b072e859");
}

#[test]
fn heaps_on_one_spot_have_their_pinned_digest() {
    let heaps = [("fruit 3 2 1 2;", 300), ("jelly 5 2 5;", 12), ("plush 2 2 5;", 12), ("fruit 9 5 2 4;", 3)];
    let toys = heaps.map(|(toy, count)| toy.repeat(count)).concat();
    let scene = format!("{}merging off;{toys}wait 0.1;wait 1;set 3 0 3 stone;wait 1", pit(8));
    assert_pinned(&scene.replace(';', "\n"), "52541bc171c43711");
}

#[test]
fn play_with_soft_props_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/soft-props.txt"), "1fe1766f442aa829");
}

#[test]
fn play_with_contraptions_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/contraptions.txt"), "bb2fb69c39580fc1");
}

#[test]
fn a_flood_has_its_pinned_digest() {
    assert_pinned(include_str!("../scenes/water.txt"), "eb95dfe93df9d51d");
}

/// It has enough shells to be solved in several regions at once, and some of them are on a belt.
#[test]
fn a_pile_of_jellies_has_its_pinned_digest() {
    let shell = |index: i32| {
        let [x, y, z] = [index % 9, index / 45, index / 9 % 5].map(|step| 0.7 + 1.3 * f64::from(step));
        format!("{} {} {y} {z};", if index % 7 == 0 { "plush" } else { "jelly" }, x + 0.1 * y)
    };
    let shells: String = (0..100).map(shell).collect();
    let scene = format!("{}fill 5 -1 0 6 -1 3 conveyor;{shells}fruit 7 4 6 3;wait 1.2", pit(13));
    assert_pinned(&scene.replace(';', "\n"), "dc0fd36df2e703a3");
}
