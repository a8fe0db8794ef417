//! Every limit, at its value and just past it.

use crate::models::{gzip, import, schem_of};
use crate::rig::{Rig, play};

/// Checks that `past` is refused with `limit` in its message and changes nothing, and that `at` is then carried out.
#[track_caller]
fn try_limit(rig: &mut Rig, at: &str, past: &str, limit: &str) {
    let hash = rig.0.state_hash();
    let refusal = rig.refusal(past);
    assert!(refusal.contains(limit) && rig.0.state_hash() == hash, "{past}: {refusal}");
    rig.run(at);
}

#[test]
fn a_world_holds_20000_fruits_and_500_soft_bodies_however_they_come() {
    let mut rig = play(&("plush 0 400 0;".repeat(499) + &"fruit 1 0 400 0;".repeat(19_999)));
    try_limit(&mut rig, "fruit 2 0 400 0", "shower", "20000 fruits");
    try_limit(&mut rig, "jelly 0 400 0", "shower jelly", "500 soft bodies");
    try_limit(&mut rig, "", "fruit 1 0 9 0", "20000 fruits");
    try_limit(&mut rig, "", "plush 0 9 0", "500 soft bodies");
    try_limit(&mut rig, "", "build crane 9 2 9", "500 soft bodies");
    rig.run("pause on; select cherry; tap place; wait 0.02; select jelly; tap place; wait 0.02");
    assert_eq!(rig.counts(), [20_000, 500]);
}

#[test]
fn a_toy_goes_at_200_metres_a_second_and_no_faster() {
    for toy in ["fruit 1", "jelly", "plush"] {
        let mut rig = play("scene void; fly on; tp 0 500 0");
        try_limit(
            &mut rig,
            &format!("{toy} 0 490 0 0 -200 0"),
            &format!("{toy} 0 490 0 120 160.01 0"),
            "is 200",
        );
        try_limit(&mut rig, "", "throw 200.01", "is 200");
        let fastest = rig.peak(1.0, Rig::fastest_toy);
        assert!((199.0..=200.001).contains(&fastest), "{toy}: {fastest}");
    }
}

#[test]
fn one_fill_or_paste_takes_16777216_blocks() {
    let mut rig = play("scene void; tp 0 400 0");
    try_limit(&mut rig, "fill 0 0 0 255 255 255 stone", "fill 0 0 0 24928 0 672 stone", "16777216");
    try_limit(&mut rig, "copy 0 0 0 255 255 255; paste 256 0 0", "copy 0 0 0 24928 0 672", "16777216");
    assert_eq!(rig.show("region 0 0 0 600 300 300")["count"], 2 << 24);
}

#[test]
fn one_import_takes_16777216_blocks() {
    let file = |blocks: usize| {
        let mut cells = vec![0; blocks];
        cells.resize(256 * 257 * 256, 1);
        gzip(&schem_of(3, [256, 257, 256], &cells))
    };
    assert_eq!(import(&file(1 << 24)).unwrap().show("region 0 0 0 300 300 300")["count"], 1 << 24);
    assert!(import(&file((1 << 24) + 1)).err().unwrap().contains("16777216"));
}

#[test]
fn an_imported_file_unpacks_to_256_mebibytes() {
    let padded = |size: usize| {
        let mut bytes = schem_of(3, [1; 3], &[0]);
        bytes.resize(size, 0);
        gzip(&bytes)
    };
    assert_eq!(import(&padded(256 << 20)).unwrap().block(0, 0, 0).name(), "gold");
    assert!(import(&padded((256 << 20) + 1)).err().unwrap().contains("256 MiB"));
}

#[test]
fn one_wait_lasts_a_day() {
    let mut rig = play("");
    try_limit(&mut rig, "wait 86400", "wait 86400.01", "86400");
    assert_eq!(rig.0.time(), 86_400.0);
}

#[test]
fn blocks_reach_the_last_cell_on_every_side() {
    let mut rig = play("scene void");
    for (at, past) in [
        ("1000000 511 1000000", ["1000001 0 0", "0 512 0", "0 0 1000001"]),
        ("-1000000 -256 -1000000", ["-1000001 0 0", "0 -257 0", "0 0 -1000001"]),
    ] {
        for past in past {
            try_limit(&mut rig, &format!("set {at} gold"), &format!("set {past} gold"), "outside the world");
        }
        assert_eq!(rig.show(&format!("block {at}"))["block"], "gold");
    }
}

#[test]
fn each_setting_of_a_soft_body_is_taken_at_both_ends_of_its_range() {
    let ranges = [
        ("jelly radius", 0.3, 3.0),
        ("jelly damping", 0.0, 1.0),
        ("jelly stiffness", 0.0, 1.0),
        ("jelly pressure", 0.0, 1.0),
        ("jelly detail", 1.0, 3.0),
        ("plush radius", 0.3, 1.0),
        ("plush damping", 0.0, 1.0),
        ("plush spokes", 1.0, 30.0),
        ("plush rim", 1.0, 30.0),
    ];
    for (setting, low, high) in ranges {
        let (mut rig, (kind, name)) = (play(""), setting.split_once(' ').unwrap());
        for (index, (at, past)) in [(low, low - 0.001), (high, high + 0.001)].into_iter().enumerate() {
            let spawn = |value: f32| format!("{kind} 9 9 9 {name}={value}");
            try_limit(&mut rig, &spawn(at), &spawn(past), &format!("from {low} to {high}"));
            assert!(
                rig.toy(index).toy().settings().any(|(setting, value)| (setting.name, value) == (name, at))
            );
        }
    }
}

#[test]
fn a_world_holds_32_fruit_boxes_and_16_cranes() {
    for (machine, limit) in [("fruit-box", 32), ("crane", 16)] {
        let (mut rig, build) = (play(""), |index: i32| format!("build {machine} {} 2 9;", 12 * index));
        rig.run(&(0..limit).map(build).collect::<String>());
        try_limit(&mut rig, "", &build(limit), &format!("at most {limit}"));
    }
}
