//! Importing and exporting, on small files that are made here.

use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::prelude::*;
use serde_json::json;
use squishbox::{Block, Script};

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

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

fn tag(kind: u8, name: &str, payload: &[u8]) -> Vec<u8> {
    [&[kind], &text(name)[..], payload].concat()
}

fn compound(name: &str, fields: &[Vec<u8>]) -> Vec<u8> {
    tag(10, name, &[fields.concat(), vec![0]].concat())
}

/// Not yet packed. It is 2 wide, 1 high and 2 long: gold, air, then wool and an unknown block.
fn schem(version: i32) -> Vec<u8> {
    schem_of(version, [2, 1, 2], &[0, 1, 2, 0xac, 0x02])
}

/// In its cells, 0 is gold and 1 is air.
pub fn schem_of(version: i32, [width, height, length]: [u16; 3], cells: &[u8]) -> Vec<u8> {
    let names = [
        ("minecraft:gold_block", 0),
        ("minecraft:cave_air", 1),
        ("minecraft:red_wool", 2),
        ("mod:oak_gizmo[on=true]", 300),
    ];
    let palette = compound("Palette", &names.map(|(name, number)| tag(3, name, &i32::to_be_bytes(number))));
    let data = |name| tag(7, name, &[&(cells.len() as u32).to_be_bytes(), cells].concat());
    let mut fields = vec![
        tag(3, "Version", &version.to_be_bytes()),
        tag(2, "Width", &width.to_be_bytes()),
        tag(2, "Height", &height.to_be_bytes()),
        tag(2, "Length", &length.to_be_bytes()),
    ];
    if version == 2 {
        fields.extend([palette, data("BlockData")]);
        return compound("Schematic", &fields);
    }
    fields.push(compound("Blocks", &[palette, data("Data")]));
    compound("", &[compound("Schematic", &fields)])
}

/// 1 wide, 1 high and 3 deep: gold, ignore, brick.
fn mts() -> Vec<u8> {
    let mut nodes = ZlibEncoder::new(Vec::new(), Compression::fast());
    nodes.write_all(&[0, 0, 0, 1, 0, 2, 127, 0, 20, 0, 0, 0]).unwrap();
    let names = ["default:goldblock", "ignore", "default:brick"].map(text).concat();
    [&b"MTSM\0\x04\0\x01\0\x01\0\x03\x7f\0\x03"[..], &names, &nodes.finish().unwrap()].concat()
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

/// One model, 3 long in X, that is red at its start and green at its end. Node 9 shows it.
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

/// The model as it is, stood on end 5 along Y, and hidden.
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
fn schematics_are_read_by_content_and_no_block_is_dropped() {
    for version in [2, 3] {
        let rig = import(&gzip(&schem(version))).unwrap();
        assert_eq!(
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| rig.block(x, 0, z).name()),
            ["gold", "air", "paint", "planks"]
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
        (gzip(&compound("", &[tag(3, "Version", &[0, 0, 0, 6]), compound("Regions", &[])])), ".litematic"),
        (gzip(&compound("Schematic", &[tag(7, "Blocks", &[0; 4])])), "old MCEdit .schematic"),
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
    for file in [vox_scene(), gzip(&schem(2)), schem(3), mts()] {
        for length in (4..file.len()).step_by(3) {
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
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_change_to_a_file_makes_an_import_panic(kind in 0..4_usize, changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), Just(0xff), 0..12_u8]), 1..4)) {
        let mut file = [vox_scene(), schem(2), schem(3), mts()][kind].clone();
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        if let Err(error) = import(&file) {
            prop_assert!(error.contains("cannot import") || error.contains("outside the world"), "{error}");
        }
    }
}
