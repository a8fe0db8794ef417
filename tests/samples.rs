//! Real files from other tools. They are not part of the project: `scripts/test` runs these tests when there is a
//! folder of them, named by `SQUISHBOX_SAMPLES`, and otherwise they are reported as ignored.

use std::path::PathBuf;
use std::process::Command;

use squishbox::bench::SoftOrdeal;
use squishbox::glam::{DVec3, IVec3};
use squishbox::{Block, BlockBox, BlockPos, Game, Scene, Script};

const AROUND: BlockBox = BlockBox::new(BlockPos::new(-9, -9, -9), BlockPos::new(140, 60, 210));

fn folder() -> PathBuf {
    std::env::var_os("SQUISHBOX_SAMPLES").expect("SQUISHBOX_SAMPLES names the folder").into()
}

/// Reads a table of the samples. Each row gives a file, three numbers, and the column after them.
fn table(name: &str) -> Vec<(PathBuf, IVec3, String)> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        (
            folder().join(name).with_file_name(cells[0]),
            [1, 2, 3].map(|cell| cells[cell].parse().unwrap()).into(),
            cells[4].to_owned(),
        )
    };
    let rows: Vec<_> =
        std::fs::read_to_string(folder().join(name)).unwrap().lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

fn samples() -> Vec<(PathBuf, IVec3, String)> {
    [table("expected.tsv"), table("minecraft/expected.tsv")].concat()
}

fn play(script: String) -> Game {
    let mut game = Game::new(Scene::Void, 0);
    Script::parse("test", &script).unwrap().run(&mut game, Vec::new()).unwrap();
    game
}

#[test]
#[ignore = "needs the folder of samples"]
fn each_sample_has_its_size_and_count_and_survives_export_and_import() {
    let scratch = tempfile::tempdir().unwrap();
    for (file, size, count) in samples() {
        let copy = scratch.path().join("copy.vox");
        let game = play(format!(
            "import \"{}\" 0 0 0\nexport \"{}\" -9 -9 -9 140 60 210 overwrite",
            file.display(),
            copy.display()
        ));
        let survey = game.world().survey(AROUND);
        let extent =
            survey.extent.map_or((IVec3::ZERO, IVec3::ZERO), |extent| (extent.min().0, extent.size()));
        assert_eq!((extent, survey.count.to_string()), ((IVec3::ZERO, size), count), "{file:?}");

        let again = play(format!("import \"{}\" 0 0 0", copy.display()));
        let as_paint = |block: Block| if block == Block::AIR { block } else { Block::paint(block.colour()) };
        assert_eq!(again.world().survey(AROUND), survey, "{file:?}");
        let mut cells = survey.extent.into_iter().flat_map(BlockBox::iter);
        assert!(cells.all(|pos| as_paint(game.world().block(pos)) == again.world().block(pos)), "{file:?}");
    }
}

#[test]
#[ignore = "needs the folder of samples"]
fn no_sample_is_mirrored_or_turned() {
    for (file, cell, expected) in table("probes.tsv") {
        let block = play(format!("import \"{}\" 0 0 0", file.display())).world().block(BlockPos(cell));
        assert_eq!(if block == Block::AIR { "empty" } else { "filled" }, expected, "{file:?} at {cell}");
    }
}

#[test]
#[ignore = "needs the folder of samples"]
fn minecrafts_blocks_keep_their_shapes_through_import_and_export() {
    let scratch = tempfile::tempdir().unwrap();
    let rows = table("minecraft/shapes.tsv");
    for cells in rows.chunk_by(|a, b| a.0 == b.0) {
        let mut file = cells[0].0.clone();
        for copy in ["a.schem", "b.squish", "c.vox"].map(|name| scratch.path().join(name)) {
            let game = play(format!(
                "import \"{}\" 0 0 0\nexport \"{}\" 0 0 0 40 30 210 overwrite",
                file.display(),
                copy.display()
            ));
            for (source, cell, settings) in cells {
                let block = game.world().block(BlockPos(*cell)).to_string();
                let has = |setting: &str| block.split(' ').any(|word| word == setting);
                assert!(settings.split(' ').all(has), "{source:?} as {file:?} has {block} at {cell}");
            }
            file = copy;
        }
    }
}

#[test]
#[ignore = "needs the folder of samples"]
fn no_name_in_a_sample_is_guessed() {
    let script = tempfile::NamedTempFile::new().unwrap();
    let lines: String =
        samples().iter().map(|(file, ..)| format!("import \"{}\"\n", file.display())).collect();
    std::fs::write(&script, lines).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_squishbox")).arg("run").arg(script.path()).output().unwrap();
    let remarks = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !remarks.contains("guessed"), "{remarks}");
}

#[test]
#[ignore = "needs the folder of samples"]
fn each_sample_that_can_be_a_prop_survives_the_ordeals_as_a_soft_one() {
    let fits = |(_, _, count): &(PathBuf, IVec3, String)| (1..=65_536).contains(&count.parse().unwrap());
    let models: Vec<_> = samples().into_iter().filter(fits).collect();
    assert!(models.len() > 9);
    let mut faults = Vec::new();
    // Each has two of the ordeals, at up to 6 m wide.
    let ordeals = SoftOrdeal::ALL.into_iter().cycle().zip([0.1, 0.5, 1.0, 0.3, 0.7].into_iter().cycle());
    for ((file, size, _), (ordeal, squish)) in models.iter().flat_map(|model| [model; 2]).zip(ordeals) {
        let (copying, scale) = (
            format!("import \"{}\"", file.display()),
            (6.0 / f64::from(size.max_element())).clamp(0.03, 1.0),
        );
        let fault = ordeal.undergo(&copying, scale, squish, DVec3::new(0.7, -0.3, 0.4)).err();
        faults.extend(fault.map(|fault| format!("{file:?}, {ordeal:?} at {squish}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
