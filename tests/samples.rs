//! Real files from other tools. They are not part of the project: `scripts/test` runs these tests when there is a
//! folder of them, named by `SQUISHBOX_SAMPLES`, and otherwise they are reported as ignored.

use std::path::PathBuf;

use squishbox::glam::IVec3;
use squishbox::{Block, BlockBox, BlockPos, Game, Scene, Script};

const AROUND: BlockBox = BlockBox::new(BlockPos::new(-9, -9, -9), BlockPos::new(140, 60, 140));

fn folder() -> PathBuf {
    std::env::var_os("SQUISHBOX_SAMPLES").expect("SQUISHBOX_SAMPLES names the folder").into()
}

/// Each row's file, its three numbers, and the column after them.
fn table(name: &str) -> Vec<(PathBuf, IVec3, String)> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        (
            folder().join(cells[0]),
            [1, 2, 3].map(|cell| cells[cell].parse().unwrap()).into(),
            cells[4].to_owned(),
        )
    };
    let rows: Vec<_> =
        std::fs::read_to_string(folder().join(name)).unwrap().lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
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
    for (file, size, count) in table("expected.tsv") {
        let copy = scratch.path().join("copy.vox");
        let game = play(format!(
            "import \"{}\" 0 0 0\nexport \"{}\" -9 -9 -9 140 60 140 overwrite",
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
