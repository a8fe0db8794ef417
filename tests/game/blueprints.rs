//! Exports as `.squish` and `.schem`, and what comes back from them.

use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use squishbox::{Block, BlockBox, BlockPos, BlockShape, Command};

use crate::models::{gzip, import};
use crate::rig::{Rig, play, seeded};

/// `tests/blueprints/make.txt` made this file.
pub const VERSION_1: &[u8] = include_bytes!("../blueprints/version-1.squish");

/// Exports a box, which is given as a command gives it, and returns the file's bytes.
pub fn exported(rig: &mut Rig, extension: &str, region: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("a.{extension}"));
    rig.run(&format!("export \"{}\" {region}", file.display()));
    fs::read(file).unwrap()
}

fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// The sections of a blueprint, unpacked.
pub fn body_of(blueprint: &[u8]) -> Vec<u8> {
    gunzip(&blueprint[8..])
}

pub fn with_body(body: &[u8]) -> Vec<u8> {
    [b"SQUISH\0\x01", &gzip(body)[..]].concat()
}

pub fn section(name: &str, content: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(content.len() as u32).to_be_bytes(), content].concat()
}

pub fn body(size: [i32; 3], palette: &str, runs: &[u8]) -> Vec<u8> {
    let size = size.map(i32::to_be_bytes);
    [section("SIZE", size.as_flattened()), section("PLTE", palette.as_bytes()), section("RUNS", runs)]
        .concat()
}

/// Each name in the palette of a `.schem`, without its `minecraft:`.
fn names_in(schem: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(&gunzip(schem)).into_owned();
    text.split("minecraft:").skip(1).map(|rest| rest.split('\0').next().unwrap().to_owned()).collect()
}

fn any_block() -> impl Strategy<Value = Block> {
    (any::<Index>(), any::<Option<[u8; 3]>>(), any::<Index>()).prop_map(|(kind, colour, variant)| {
        let kinds: Vec<Block> =
            Block::all().chain([Block::PAINT, Block::GLASS, Block::WOOL].repeat(5)).collect();
        let kind = *kind.get(&kinds);
        let material = colour.and_then(|colour| kind.tinted(colour)).unwrap_or(kind);
        *variant.get(&material.variants().collect::<Vec<Block>>())
    })
}

/// Rows of blocks in a box of 12 × 5 × 7 that lies across the borders of chunks.
fn any_build() -> impl Strategy<Value = Vec<(BlockBox, Block)>> {
    let row = (-4..8, 30..35, 60..67, 0..9).prop_map(|(x, y, z, length): (i32, i32, i32, i32)| {
        BlockBox::new(BlockPos::new(x, y, z), BlockPos::new((x + length).min(7), y, z))
    });
    prop::collection::vec((row, any_block()), 0..30)
}

fn built(build: &[(BlockBox, Block)]) -> Rig {
    let mut rig = play("scene void");
    for &(row, block) in build {
        rig.0.apply(Command::Fill(row, block)).unwrap();
    }
    rig
}

/// Each block of such a build, with the one in its place in a copy whose lowest corner is the origin.
fn pairs<'a>(original: &'a Rig, copy: &'a Rig) -> impl Iterator<Item = (Block, Block)> {
    let cells = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(11, 4, 6)).iter();
    cells.map(|BlockPos(at)| (original.block(at.x - 4, at.y + 30, at.z + 60), copy.block(at.x, at.y, at.z)))
}

const BUILD: &str = "-4 30 60 7 34 66";

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_blueprint_loses_nothing(build in any_build()) {
        let mut rig = built(&build);
        let file = exported(&mut rig, "SQUISH", BUILD);
        let mut copy = import(&file).unwrap();
        for (old, new) in pairs(&rig, &copy) {
            prop_assert_eq!(old, new);
        }
        prop_assert!(exported(&mut copy, "squish", "0 0 0 11 4 6") == file);
    }

    #[test]
    fn a_schem_keeps_every_block_in_place_and_each_shape_that_minecraft_has(mut build in any_build()) {
        // Minecraft has no channels, so it gets each block as it is while they are off.
        build.iter_mut().for_each(|(_, block)| *block = block.with("state", "off").unwrap_or(*block));
        build.push((BlockPos::new(-4, 30, 60).into(), Block::STONE));
        let mut rig = built(&build);
        let copy = import(&exported(&mut rig, "schem", BUILD)).unwrap();
        for (old, new) in pairs(&rig, &copy) {
            prop_assert_eq!((old == Block::AIR, old.is_solid()), (new == Block::AIR, new.is_solid()), "{}", old);
            if !matches!(old.shape(), BlockShape::Cube | BlockShape::Slope | BlockShape::Plaque) {
                prop_assert_eq!(old.with("channel", "none").unwrap_or(old).made_of(new), Some(new));
            } else if matches!(old.kind(), Block::TORCH | Block::LADDER | Block::LANTERN) || old.choice("axis").is_some() {
                prop_assert_eq!(old, new);
            }
        }
    }
}

#[test]
fn a_blueprint_of_version_1_is_read_with_its_margins() {
    let mut rig = import(VERSION_1).unwrap();
    assert_eq!(rig.show("region -9 -9 -9 9 9 9"), json!({"count": 12, "min": [1, 1, 1], "max": [4, 2, 2]}));
    assert_eq!(
        [1, 2, 3, 4].map(|x| rig.block(x, 2, 1).to_string()),
        [
            "wool colour=#f80 shape=stairs facing=east half=top",
            "conveyor shape=slope facing=south part=low speed=-4",
            "dispenser toy=jelly every=5",
            "glass colour=#fff shape=door facing=west hinge=right half=bottom state=open",
        ]
    );
    assert_eq!(body_of(&exported(&mut rig, "squish", "0 0 0 5 3 2")), body_of(VERSION_1));
}

#[test]
fn a_blueprint_from_a_later_version_is_read_as_far_as_it_says_it_may_be() {
    let gold = body([2, 1, 1], "air\ngold\n", &[1, 0, 1, 1]);
    let with_hats = with_body(&[section("hats", b"?"), gold.clone()].concat());
    assert_eq!(import(&with_hats).unwrap().block(1, 0, 0), Block::GOLD);
    for (file, cause) in [
        (with_body(&[gold.clone(), section("GEAR", b"?")].concat()), "section GEAR, which needs a newer"),
        ([b"SQUISH\0\x02", &gzip(&gold)[..]].concat(), "version 2, which needs a newer"),
        (
            with_body(&body([1; 3], "gold shape=spiral\n", &[1, 0])),
            "'gold shape=spiral', which needs a newer",
        ),
        (with_body(&body([1; 3], "damaged\n", &[1, 0])), "damaged"),
        (with_body(&body([1; 3], "gold\n", &[1, 1])), "not in its palette"),
        (with_body(&body([3, 1, 1], "gold\n", &[2, 0])), "fewer blocks"),
        (with_body(&body([3, 1, 1], "gold\n", &[4, 0])), "more blocks"),
        (with_body(&body([1, 769, 1], "air\n", &[0x81, 6, 0])), "size"),
        (
            with_body(&body([1 << 14, 1, 1 << 14], "gold\n", &[0x80, 0x80, 0x80, 0x80, 1, 0])),
            "67108864 blocks",
        ),
    ] {
        let error = import(&file).err().expect(cause);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_schem_has_minecrafts_names_with_arms_and_corners() {
    for (script, names) in [
        (
            "set 0 0 0 planks shape=stairs facing=south; set 0 0 -1 planks shape=stairs facing=east; \
            set 0 1 0 brick shape=stairs facing=south half=top; set 0 1 1 brick shape=stairs facing=west half=top",
            &[
                "brick_stairs[facing=east,half=top,shape=straight,waterlogged=false]",
                "brick_stairs[facing=north,half=top,shape=inner_right,waterlogged=false]",
                "oak_stairs[facing=north,half=bottom,shape=outer_left,waterlogged=false]",
                "oak_stairs[facing=west,half=bottom,shape=straight,waterlogged=false]",
            ][..],
        ),
        (
            "set 2 0 0 birch-planks shape=fence; set 3 0 0 stone; set 1 0 0 cobblestone shape=wall; \
            set 1 0 1 glass colour=red shape=pane",
            &[
                "birch_fence[east=false,north=false,south=false,waterlogged=false,west=true]",
                "cobblestone_wall[east=low,north=none,south=low,up=true,waterlogged=false,west=none]",
                "red_stained_glass_pane[east=false,north=true,south=false,waterlogged=false,west=false]",
            ],
        ),
        (
            "set 0 0 0 paint colour=#fff shape=slab; set 1 0 0 wool colour=#b22; set 2 0 0 paint colour=#339; \
            set 0 1 0 leaves; set 1 1 0 ramp facing=east; set 2 1 0 torch facing=east; set 0 2 0 wood axis=z",
            &[
                "blue_concrete",
                "oak_leaves[distance=7,persistent=true,waterlogged=false]",
                "oak_log[axis=z]",
                "oak_stairs[facing=west,half=bottom,shape=straight,waterlogged=false]",
                "quartz_slab[type=bottom,waterlogged=false]",
                "red_wool",
                "wall_torch[facing=east]",
            ],
        ),
    ] {
        let written =
            names_in(&exported(&mut play(&format!("scene void; {script}")), "schem", "-2 0 -2 2 2 2"));
        assert_eq!(written, [&["air"], names].concat());
    }
}

#[test]
fn an_export_past_its_formats_limits_is_refused_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    for (name, region, limit) in [
        ("a.schem", "0 0 0 65535 0 0", "65535 on a side"),
        ("a.schem", "0 0 0 1023 128 1023", "134217728 cells"),
        ("a.schem", "0 -256 0 256 -1 255", "16777216 blocks"),
        ("a.squish", "0 -256 0 512 -1 511", "67108864 blocks"),
        ("a.squish", "0 -1 0 640000 -1 0", "20000 chunks"),
        ("a.litematic", "0 0 0 1 1 1", "only .vox, .schem and .squish"),
    ] {
        let refusal = play("").refusal(&format!("export \"{}\" {region}", file(name)));
        assert!(refusal.contains(limit), "{refusal}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_tilde_is_the_home_folder() {
    let home = tempfile::tempdir().unwrap();
    let script = home.path().join("script");
    fs::write(&script, "export ~/a.vox 0 -1 0 0 -1 0\nimport ~\\a.vox 0 9 0\nshow floor 0 20 0").unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_squishbox"))
        .args([Path::new("run"), &script])
        .envs(["HOME", "USERPROFILE"].map(|name| (name, home.path())))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "{\"floor\":10.0}\n");
    assert!(home.path().join("a.vox").is_file());
}
