//! Filling a million blocks, and opening a world that has as many.

use super::{Benchmark, milliseconds};
use crate::game::{Command, Game, Scene};
use crate::math::{BlockBox, BlockPos, Random};
use crate::player::Input;
use crate::storage::{Autosave, StorageError};
use crate::world::{Block, Model, ModelLimit};

pub(super) const BENCHMARKS: [Benchmark; 2] = [("fill", |_| fill()), ("open", |_| open())];

/// A million blocks that line up with no chunk, partly in the ground and right beside the player.
const REGION: BlockBox = BlockBox::new(BlockPos::new(3, -21, -47), BlockPos::new(102, 78, 52));
const TRIES: usize = 21;

fn median(mut time: impl FnMut() -> f64) -> f64 {
    let mut times = [(); TRIES].map(|()| time());
    times.sort_by(f64::total_cmp);
    times[TRIES / 2]
}

fn fill() -> (f64, String) {
    let time = median(|| {
        let mut game = Game::new(Scene::Hills, 0);
        milliseconds(|| {
            game.apply(Command::Fill(REGION, Block::BRICK)).expect("it is within the limits");
            game.step(&Input::default());
        })
    });
    (time, "a million blocks in hills that are not generated yet, and the next tick".to_owned())
}

fn open() -> (f64, String) {
    let mut random = Random::new(1);
    let mut paint = || Block::paint([(); 3].map(|()| random.below(4) as u8 * 85));
    let noise: Result<Model, ModelLimit> =
        Model::build(|model| REGION.iter().try_for_each(|pos| model.put(pos, paint())));
    let edits = [None, noise.ok().map(|noise| Command::Place(noise, REGION.min()))];
    match edits.map(time_to_open) {
        [Ok(empty), Ok(built)] => (
            built,
            format!(
                "a million blocks of random paint, to the end of the first tick; {:.2} × an empty world",
                built / empty
            ),
        ),
        [Err(error), _] | [_, Err(error)] => (f64::NAN, error.to_string()),
    }
}

fn time_to_open(edit: Option<Command>) -> Result<f64, Box<dyn std::error::Error>> {
    let (folder, mut game) = (tempfile::tempdir()?, Game::new(Scene::Hills, 0));
    let path = folder.path().join("world");
    edit.map(|edit| game.apply(edit).map(drop)).transpose()?;
    Autosave::new(&path, "world").save(&mut game)?;
    let mut outcome: Result<(), StorageError> = Ok(());
    let time = median(|| {
        milliseconds(|| match Autosave::open(&path) {
            Ok((_autosave, mut game)) => _ = game.step(&Input::default()),
            Err(error) => outcome = Err(error),
        })
    });
    Ok(outcome.map(|()| time)?)
}
