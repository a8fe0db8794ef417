//! A dam of 100,000 blocks of water that bursts, and the same water at rest.

use super::tick_times::TickTimes;
use super::{Benchmark, SECONDS, time_game};
use crate::game::{Command, Game, Scene};
use crate::math::{BlockBox, BlockPos};
use crate::player::Input;
use crate::world::{Block, Figure};

pub(super) const BENCHMARKS: [Benchmark; 3] = [
    ("water-dam", |name| burst(name, true)),
    ("water-dam-open", |name| burst(name, false)),
    ("water-settled", settled),
];

/// The water is 100 × 50 blocks across, and 20 deep. The dam is its whole south side.
const RESERVOIR: BlockBox = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(99, 19, 49));
const DAM: BlockBox = BlockBox::new(BlockPos::new(0, 0, 50), BlockPos::new(99, 19, 50));
/// A valley leaves the water four times the floor that it had.
const VALLEY: BlockBox = BlockBox::new(BlockPos::new(-1, 0, -1), BlockPos::new(100, 24, 200));
const EVERYWHERE: BlockBox = BlockBox::new(BlockPos::new(-600, 0, -600), BlockPos::new(600, 31, 600));
/// A burst is timed for this many seconds.
const FLOOD: u32 = 60;

/// The game just after the dam has gone. Without a valley the water has a level plain to spread over.
pub(super) fn burst_dam(has_valley: bool) -> Game {
    let walls = if has_valley { VALLEY } else { BlockBox::new(VALLEY.min(), BlockPos::new(100, 19, 50)) };
    let mut game = Game::new(Scene::Flat, 0);
    for command in [
        Command::Teleport([-20.0, 0.0, 60.0].into()),
        Command::Draw(Figure::Walls(walls), Block::STONE),
        Command::Fill(DAM, Block::STONE),
        Command::Fill(RESERVOIR, Block::WATER),
        Command::Flowing(true),
        Command::Fill(DAM, Block::AIR),
    ] {
        game.apply(command).expect("it is within the limits");
    }
    game
}

fn burst(name: &str, has_valley: bool) -> (f64, String) {
    let step = |game: &mut Game| _ = game.step(&Input::default());
    let (times, game) = TickTimes::of(name, FLOOD, || burst_dam(has_valley), step, |_| ());
    let water = game.world().survey_water(EVERYWHERE);
    let findings = format!(
        "worst tick {:.1} ms; after {FLOOD} s {} blocks, {} cells moving, {:.1} MiB; the water ran at {:.0}% of its speed",
        times.worst(),
        water.volume,
        water.moving,
        game.world().bytes() as f64 / f64::from(1 << 20),
        100.0 * game.world().water().seconds_in_motion() / game.time(),
    );
    (times.time(), findings)
}

fn settled(name: &str) -> (f64, String) {
    const PATIENCE: f64 = 600.0;
    let mut game = burst_dam(true);
    let moving = |game: &Game| game.world().survey_water(VALLEY).moving;
    while moving(&game) > 0 && game.time() < PATIENCE {
        time_game("settling", 1, 1, &mut game);
    }
    let findings = format!("{} cells moving after {} s", moving(&game), game.time());
    (time_game(name, SECONDS, 1, &mut game), findings)
}
