use crate::rig::{pit, play};

const BUSY: &str = "scene playground 7; select watermelon; look -30 10; hold forward place jump; wait 2; select jelly; wait 1;
    release place; plush ~ ~4 ~; hold remove; look 100 -50; wait 3";

fn hash(script: &str) -> u64 {
    play(script).0.state_hash()
}

#[test]
fn two_runs_of_one_script_give_one_hash() {
    assert_eq!(hash(BUSY), hash(BUSY));
}

#[test]
fn the_hash_follows_all_that_decides_what_happens_next() {
    let changes = [
        "",
        "scene void",
        "scene hills 1",
        "scene hills 2",
        "set 9 9 9 stone",
        "set 9 9 9 gold",
        "look 1 0",
        "tp 1 0 1",
        "hold left",
        "tap left",
        "fly on",
        "movement classic",
        "select gold",
        "merging off",
        "sleeping off",
        "fruit 1 5 5 5",
        "fruit 1 5 5 5 0 0 1",
        "jelly 5 5 5",
        "jelly 5 5 5 damping=0.3",
        "fruit 1 5 5 5; clear",
    ];
    let hashes: std::collections::BTreeSet<u64> = changes.map(hash).into();
    assert_eq!(hashes.len(), changes.len());
}

#[test]
fn the_hash_ignores_which_chunks_are_loaded_and_how_they_came_to_be() {
    assert_eq!(
        hash("scene hills; show region -99 0 -99 99 9 99; show toys; wait 1"),
        hash("scene hills; wait 1")
    );
    assert_eq!(hash("set 40 9 9 gold; set 40 9 9 air"), hash(""));
    assert_eq!(
        hash("set 9 9 9 gold; set 99 9 9 lamp; set 8 9 9 sand"),
        hash("set 8 9 9 sand; set 99 9 9 lamp; set 9 9 9 gold")
    );
}

#[test]
fn a_large_scene_ends_the_same_on_any_number_of_threads() {
    let fruit = |index: i32| {
        format!(
            "fruit {} {} {} {};",
            1 + index * 7 % 5,
            0.4 + 0.61 * f64::from(index % 22),
            0.4 + 0.7 * f64::from(index / 484),
            0.4 + 0.6 * f64::from(index / 22 % 22)
        )
    };
    let script = format!(
        "{} merging off; {} jelly 5 9 5; plush 8 9 8; wait 1; merging on; wait 0.5",
        pit(14),
        (0..3500).map(fruit).collect::<String>()
    );
    let hashes = [1, 2, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| hash(&script))
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
