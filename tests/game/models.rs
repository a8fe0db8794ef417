//! Importing and exporting, on small files that are made here.

use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::prelude::*;
use serde_json::json;
use squishbox::{Block, Script};

use crate::blueprints::{VERSION_1, body_of, with_body};
use crate::minecraft_files::{compound, litematic, mcedit, region, sponge, structure, tag, text};
use crate::rig::{Rig, play, seeded};

/// Imports a file into an empty world. If it is refused, that must change nothing.
pub fn import(bytes: &[u8]) -> Result<Rig, String> {
    let (file, mut rig) =
        (tempfile::Builder::new().suffix(" model.TXT").tempfile().unwrap(), play("scene void; tp 0 400 0"));
    std::fs::write(&file, bytes).unwrap();
    let hash = rig.0.state_hash();
    match Script::parse("test", &format!("import \"{}\" 0 0 0", file.path().display()))
        .unwrap()
        .run(&mut rig.0, Vec::new())
    {
        Ok(()) => Ok(rig),
        Err(error) => {
            assert_eq!(rig.0.state_hash(), hash);
            Err(error.to_string())
        }
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// A Sponge schematic before it is gzipped. It is 2 wide, 1 high and 2 long: gold, air, wool and an unknown block.
fn schem(version: i32) -> Vec<u8> {
    schem_of(version, [2, 1, 2], &[0, 1, 2, 0xac, 0x02])
}

/// A Sponge schematic of any size. In its cells, 0 is gold and 1 is air.
pub fn schem_of(version: i32, size: [u16; 3], cells: &[u8]) -> Vec<u8> {
    let names = [
        ("minecraft:gold_block", 0),
        ("minecraft:cave_air", 1),
        ("minecraft:red_wool", 2),
        ("mod:oak_gizmo[on=true]", 300),
    ];
    sponge(version, size, &names, cells)
}

/// A Luanti schematic that is 1 wide, 1 high and 3 deep: gold, `ignore` and brick.
fn mts() -> Vec<u8> {
    mts_of([1, 1, 3], &[("default:goldblock", 0), ("ignore", 0), ("default:brick", 0)])
}

/// A Luanti schematic, from each node's name and `param2`. No node is certain to be placed.
pub fn mts_of(size: [u16; 3], nodes: &[(&str, u8)]) -> Vec<u8> {
    let count = nodes.len() as u16;
    let numbers = (0..count).flat_map(u16::to_be_bytes);
    let data: Vec<u8> =
        numbers.chain(nodes.iter().map(|_| 20)).chain(nodes.iter().map(|node| node.1)).collect();
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&data).unwrap();
    let header =
        [b"MTSM\0\x04", size.map(u16::to_be_bytes).as_flattened(), &vec![127; size[1].into()]].concat();
    let names = nodes.iter().flat_map(|node| text(node.0)).collect();
    [header, count.to_be_bytes().into(), names, packed.finish().unwrap()].concat()
}

/// A small file of each format, before any is gzipped.
fn one_of_each() -> [Vec<u8>; 8] {
    let names = ["air", "oak_stairs[facing=east]", "gold_block", "torch", "lantern"];
    [
        vox_scene(),
        schem(2),
        schem(3),
        mts(),
        litematic(&[region([1, 2, 3], [-5, 1, 5], &names, 3, &[1, 4, 0, 2, 3].repeat(5))]),
        structure([2, 1, 1], &names, &[([0, 0, 0], 1), ([1, 0, 0], 4)]),
        mcedit([1, 2, 2], &[(64, 1), (175, 8), (64, 9), (300, 0)]),
        VERSION_1.into(),
    ]
}

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn part(name: &str, content: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &words(&[content.len() as i32, 0]), content].concat()
}

fn dict(pairs: &[(&str, &str)]) -> Vec<u8> {
    let texts = pairs
        .iter()
        .flat_map(|&(key, value)| [key, value])
        .flat_map(|text| [words(&[text.len() as i32]), text.into()].concat());
    words(&[pairs.len() as i32]).into_iter().chain(texts).collect()
}

fn transform(id: i32, child: i32, own: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    part("nTRN", &[words(&[id]), dict(own), words(&[child, -1, -1, 1]), dict(frame)].concat())
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    part("nGRP", &[words(&[id, 0, children.len() as i32]), words(children)].concat())
}

/// A `.vox` file with one model, 3 long in X, that is red at its start and green at its end. Node 9 shows it.
fn vox(nodes: &[Vec<u8>]) -> Vec<u8> {
    let palette = [vec![255, 0, 0, 255, 0, 255, 0, 255], vec![0; 1016]].concat();
    let own = [
        part("SIZE", &words(&[3, 1, 1])),
        part("XYZI", &[2, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 2]),
        part("RGBA", &palette),
        part("nSHP", &words(&[9, 0, 1, 0, 0])),
    ];
    let parts = [own.concat(), nodes.concat()].concat();
    [&b"VOX \x96\0\0\0MAIN"[..], &words(&[0, parts.len() as i32]), &parts].concat()
}

/// A scene that shows the model three times: as it is, stood on end and moved 5 along Y, and hidden.
fn vox_scene() -> Vec<u8> {
    vox(&[
        transform(0, 1, &[], &[]),
        group(1, &[2, 3, 4]),
        transform(2, 9, &[], &[]),
        transform(3, 9, &[], &[("_r", "22"), ("_t", "0 5 1")]),
        transform(4, 9, &[("_hidden", "1")], &[("_t", "50 0 0")]),
    ])
}

#[test]
fn a_vox_scene_is_followed_through_turns_moves_and_hidden_nodes() {
    let mut rig = import(&vox_scene()).unwrap();
    assert_eq!(
        rig.show("region -99 -99 -99 99 99 99"),
        json!({"count": 4, "min": [0, 0, 0], "max": [2, 2, 5]})
    );
    let (red, green) = (Block::paint([255, 0, 0]), Block::paint([0, 255, 0]));
    assert_eq!(
        [rig.block(0, 0, 5), rig.block(2, 0, 5), rig.block(0, 0, 0), rig.block(0, 2, 0)],
        [red, green, red, green]
    );
}

#[test]
fn a_vox_keeps_its_glass_and_its_lights_whatever_its_objects_are_called() {
    let material = |id: i32, kind: &str| part("MATL", &[words(&[id]), dict(&[("_type", kind)])].concat());
    let mut named = transform(0, 9, &[("_name", "caf?")], &[]);
    *named.iter_mut().find(|byte| **byte == b'?').unwrap() = 0xe9;
    let old = [1, 2].map(|id| part("MATT", &words(&[id, id + 1, 0, 0])));
    for [glass, light] in [[material(1, "_glass"), material(2, "_emit")], old] {
        let rig = import(&vox(&[named.clone(), glass, light])).unwrap();
        assert_eq!([0, 2].map(|x| rig.block(x, 0, 0).to_string()), ["glass colour=#f00", "lamp"]);
    }
}

#[test]
fn schematics_are_read_by_content_and_no_block_is_dropped() {
    for version in [1, 2, 3] {
        let rig = import(&gzip(&schem(version))).unwrap();
        assert_eq!(
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| rig.block(x, 0, z).name()),
            ["gold", "air", "wool", "planks"]
        );
    }
    let rig = import(&mts()).unwrap();
    assert_eq!([0, 1, 2].map(|z| rig.block(0, 0, z).name()), ["brick", "air", "gold"]);
}

#[test]
fn an_import_says_which_names_it_guessed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), gzip(&schem(3))).unwrap();
    std::fs::write(folder.path().join("script"), "import a\npaste 5 5 5\nshow block 5 5 5").unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_squishbox"))
        .args(["run", "script"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap()),
        ["{\"block\":\"gold\"}\n", "script:1: guessed mod:oak_gizmo as planks\n"]
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let doubling: Vec<Vec<u8>> = (10..70)
        .map(|id| group(id, &[id + 1; 2]))
        .chain([transform(0, 10, &[], &[]), group(70, &[9])])
        .collect();
    let deep = [tag(10, "", &[]), tag(9, "a", &[9, 0, 0, 0, 1].repeat(100_000))].concat();
    let wide = [&b"MTSM\0\x04\xff\xff\0\x01\xff\xff\x7f\0\0"[..]].concat();
    for (file, cause) in [
        (Vec::new(), "not a MagicaVoxel"),
        (b"\x89PNG".to_vec(), "not a MagicaVoxel"),
        (gzip(&compound("", &[compound("Data", &[])])), "not a MagicaVoxel"),
        (b"\x0a\0\0\x03\x0e\0format_version\x01\0\0\0\0".to_vec(), ".mcstructure"),
        (b"PK\x03\x04".to_vec(), "zip archive"),
        (include_bytes!("../worlds/format-1.squishbox").to_vec(), "a whole world"),
        (vox(&[part("TDCZ", &[0; 20])]), "Teardown"),
        (litematic(&[region([0; 3], [9, 9, 9], &["air"], 2, &[0])]), "fewer blocks"),
        (litematic(&[region([0; 3], [1; 3], &["air"], 2, &[3])]), "not in its palette"),
        (litematic(&[region([i32::MAX; 3], [2; 3], &["stone"], 2, &[0; 8])]), "no place"),
        (litematic(&[region([0; 3], [1; 3], &vec!["air"; (1 << 17) + 1], 18, &[0])]), "131072 different"),
        (structure([1; 3], &["stone"], &[([0, 1, 0], 0)]), "outside its box"),
        (structure([1; 3], &["stone"], &[([0; 3], -1)]), "not in its palette"),
        (mcedit([60000; 3], &[(1, 0)]), "fewer blocks"),
        (mcedit([1; 3], &[(1, 0); 2]), "more blocks"),
        (gzip(&schem(4)), "version 4"),
        (gzip(&deep), "nested too deeply"),
        (wide, "256 MiB"),
        (vox(&[transform(0, 1, &[], &[]), group(1, &[9, 0])]), "cycle"),
        (vox(&[transform(0, 5, &[], &[])]), "missing"),
        (vox(&[transform(0, 9, &[], &[("_r", "15")])]), "a turn"),
        (vox(&doubling), "beyond any limit"),
    ] {
        let error = import(&file).err().expect(cause);
        assert!(error.contains(cause), "{error}");
    }
    for file in one_of_each().into_iter().chain([gzip(&schem(2))]) {
        for length in (6..file.len()).step_by(3) {
            assert!(
                import(&file[..length]).err().is_some_and(|error| error.contains("cut short")),
                "{length} of {}",
                file.len()
            );
        }
    }
}

#[test]
fn a_large_and_colourful_export_comes_back_in_place_and_overwrites_only_when_told() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("big one.VOX");
    let place = |index: i32| (index - 300, index * 7 % 290 - 20, index * 13 % 531);
    let sets: String = (0..600)
        .map(|index| (place(index), index * 6))
        .map(|((x, y, z), colour)| format!("set {x} {y} {z} paint colour={colour:03x};"))
        .collect();
    let export = format!("export \"{}\" -300 -20 0 299 269 530", file.display());
    let mut rig = play(&format!("scene void; {sets} {export}"));
    let copy = import(&std::fs::read(&file).unwrap()).unwrap();
    for (x, y, z) in (0..600).map(place) {
        let (old, new) = (rig.block(x, y, z), copy.block(x + 300, y + 20, z));
        assert!(
            new.is_solid() && old.colour().into_iter().zip(new.colour()).all(|(a, b)| a.abs_diff(b) <= 34),
            "{old} and {new}"
        );
    }

    let mut refusal = |line: &str| {
        Script::parse("test", line).unwrap().run(&mut rig.0, Vec::new()).unwrap_err().to_string()
    };
    assert!(
        refusal(&export).contains("already there")
            && refusal(&export.replace(".VOX", ".obj")).contains("only .vox")
    );
    rig.run(&format!("export \"{}\" 0 400 0 1 401 1 overwrite", file.display()));
    assert_eq!(import(&std::fs::read(&file).unwrap()).unwrap().show("region 0 0 0 9 9 9")["count"], 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_change_to_a_file_makes_an_import_panic(kind in 0..9_usize, changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), Just(0xff), 0..12_u8]), 1..4)) {
        let mut file = one_of_each().get(kind).cloned().unwrap_or_else(|| body_of(VERSION_1));
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        // A blueprint's checksum would catch any change, so the last kind is packed only after it has been changed.
        if let Err(error) = import(&if kind == 8 { with_body(&file) } else { file }) {
            prop_assert!(error.contains("cannot import") || error.contains("outside the world"), "{error}");
        }
    }
}

#[test]
fn an_export_of_more_blocks_than_one_edit_takes_is_imported_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.vox").display().to_string();
    let mut rig =
        play(&format!("export \"{file}\" 0 -256 0 256 -1 255; scene void; import \"{file}\" 9 0 9"));
    assert_eq!(
        rig.show("region 0 0 0 300 300 300"),
        json!({"count": 257 << 16, "min": [9, 0, 9], "max": [265, 255, 264]})
    );
}

#[test]
fn an_export_that_is_too_scattered_to_import_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let export =
        |corner: &str| format!("export \"{}\" 0 -1 0 {corner}", folder.path().join("a.vox").display());
    // The second lies in 10,001 chunks here, but an import puts its two rows on either side of a border.
    for corner in ["640000 -1 0", "320000 -1 1"] {
        assert!(play("").refusal(&export(corner)).contains("20000 chunks"), "{corner}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let mut rig = play(&export("639999 -1 0"));
    rig.run(&format!("import \"{}\"", folder.path().join("a.vox").display()));
    assert_eq!(rig.0.clipboard().unwrap().count(), 640_000);
}
