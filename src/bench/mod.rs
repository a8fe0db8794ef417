//! The benchmarks behind `squishbox bench`. Their scenes and measures are shared with `benches/peers`, and
//! are not part of the library's stable interface.

mod building;
mod chains;
mod crowds;
mod flight;
mod meshing;
mod ordeals;
mod pit;
mod props;
mod quality;
mod rewind;
mod soak;
mod soft_props;
mod tick_times;
mod water;
mod water_meshing;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

pub use crate::physics::{ContactCensus, InstructionSet};
pub use chains::Chains;
pub use meshing::SurfaceChunk;
pub use ordeals::{MeasuredLattice, SoftOrdeal};
pub use pit::Pit;
pub use props::{MeasuredProp, PropPile, PropScene, PropYard};
pub use quality::{BallPile, MeasuredBall, MeasuredSkin};
// These two were released under shorter names.
pub use quality::{MeasuredBall as Sphere, MeasuredSkin as Shell};
pub(crate) use soak::soak;
pub use soft_props::SoftCubes;

use crate::game::{Command, Game};
use crate::math::TICK_RATE;
use crate::player::Input;

/// The simulated length of a run, in seconds.
pub const SECONDS: u32 = 10;

/// A benchmark's name, and how to get its time in ms for each simulated second and its other findings.
type Benchmark = (&'static str, fn(&str) -> (f64, String));

/// The memory benchmark comes first, while the process has no freed memory to reuse.
const BENCHMARKS: [Benchmark; 10] = [
    ("fruit-memory", fruit_memory),
    ("fruit-1k", |name| fruits(name, &Pit::fruits(1000, 6), 1)),
    ("fruit-10k", |name| fruits(name, &Pit::fruits(10_000, 20), 1)),
    ("fruit-10k-threads", |name| fruits(name, &Pit::fruits(10_000, 20), 0)),
    ("fruit-10k-asleep", sleepers),
    ("jelly", |name| soft_bodies(name, &Pit::jellies(100, 6), 1)),
    ("jelly-400", |name| soft_bodies(name, &Pit::jellies(400, 12), 1)),
    ("jelly-400-threads", |name| soft_bodies(name, &Pit::jellies(400, 12), 0)),
    ("plush", |name| soft_bodies(name, &Pit::plushes(), 1)),
    ("mixed", |name| soft_bodies(name, &Pit::mixed(), 1)),
];

/// The benchmarks that give a time for each simulated second, and those that give a plain time.
const SIMULATED: [&[Benchmark]; 8] = [
    &BENCHMARKS,
    &crowds::BENCHMARKS,
    &props::BENCHMARKS,
    &soft_props::BENCHMARKS,
    &chains::BENCHMARKS,
    &water::BENCHMARKS,
    &water_meshing::BENCHMARKS,
    &rewind::BENCHMARKS,
];
const IN_PLAIN_TIME: [&[Benchmark]; 2] = [&building::BENCHMARKS, &flight::BENCHMARKS];
/// Each of these names all the benchmarks that start with it.
const FAMILIES: [&str; 9] = ["fruit", "heap", "swarm", "deep", "props", "soft", "chains", "water", "rewind"];

/// The name of each family and of each benchmark.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FAMILIES.into_iter().chain(SIMULATED.into_iter().chain(IN_PLAIN_TIME).flatten().map(|&(name, _)| name))
}

/// Runs the benchmarks that go by a name, or all of them, and prints a table.
pub(crate) fn run(chosen: Option<&str>, mut table: impl Write) -> io::Result<()> {
    let is_chosen = |name: &str| {
        chosen.is_none_or(|chosen| chosen == name || (FAMILIES.contains(&chosen) && name.starts_with(chosen)))
    };
    for (unit, benchmarks) in
        [("ms per simulated second", SIMULATED.concat()), ("ms", IN_PLAIN_TIME.concat())]
    {
        for (row, (name, benchmark)) in benchmarks.iter().filter(|(name, _)| is_chosen(name)).enumerate() {
            if row == 0 {
                writeln!(table, "{:<19}{unit:>24}  findings", "benchmark")?;
            }
            let (time, findings) = benchmark(name);
            writeln!(table, "{name:<19}{time:>24.2}  {findings}")?;
        }
    }
    Ok(())
}

/// The contacts between a game's toys in its last tick.
pub fn census(game: &Game) -> ContactCensus {
    game.census()
}

fn progress_bar(label: &str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:<18} {wide_bar} {percent:>3}%").expect("the template is valid");
    ProgressBar::new(steps).with_style(style).with_message(label.to_owned())
}

/// Calls `step` for some simulated seconds with a progress bar, and gives the ms that each second took.
pub fn time(label: &str, seconds: u32, mut step: impl FnMut()) -> f64 {
    let bar = progress_bar(label, (seconds * TICK_RATE).into());
    let mut spent = Duration::ZERO;
    for _ in 0..seconds * TICK_RATE {
        let start = Instant::now();
        step();
        spent += start.elapsed();
        bar.inc(1);
    }
    bar.finish_and_clear();
    spent.as_secs_f64() * 1e3 / f64::from(seconds)
}

/// Times the whole of [`Game::step`] on a number of threads; 0 is one for each core.
pub fn time_game(label: &str, seconds: u32, threads: usize, game: &mut Game) -> f64 {
    on_threads(threads, || time(label, seconds, || _ = game.step(&Input::default())))
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can be started")
        .install(work)
}

fn fruits(name: &str, pit: &Pit, threads: usize) -> (f64, String) {
    let mut game = pit.game();
    let time = time_game(name, SECONDS, threads, &mut game);
    let BallPile { deepest_overlap, mean_speed, .. } = BallPile::of(&game, pit.width);
    let threads =
        if threads == 0 { format!(", {} threads", rayon::current_num_threads()) } else { String::new() };
    (
        time,
        format!(
            "deepest overlap {:.1}%, mean speed {:.3} mm/s{threads}",
            100.0 * deepest_overlap,
            1e3 * mean_speed
        ),
    )
}

fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}

fn fruit_memory(name: &str) -> (f64, String) {
    let pit = Pit::fruits(10_000, 20);
    let before = resident_bytes();
    let mut game = pit.game();
    let time = time_game(name, SECONDS, 1, &mut game);
    let each =
        resident_bytes().zip(before).map(|(after, before)| after.saturating_sub(before) / pit.toys.len());
    (
        time,
        each.map_or("memory cannot be measured here".to_owned(), |bytes| {
            format!("{bytes} bytes a fruit, resident")
        }),
    )
}

fn sleepers(name: &str) -> (f64, String) {
    const PATIENCE: u32 = 60;
    let mut game = Pit::fruits(10_000, 20).game();
    game.apply(Command::Sleeping(true)).expect("a switch is never refused");
    let awake = |game: &Game| game.toys().filter(|toy| !toy.is_asleep()).count();
    while awake(&game) > 0 && game.time() < PATIENCE.into() {
        time_game("falling asleep", 1, 0, &mut game);
    }
    let findings = format!("{} awake after {} s", awake(&game), game.time());
    (time_game(name, SECONDS, 1, &mut game), findings)
}

fn soft_bodies(name: &str, pit: &Pit, threads: usize) -> (f64, String) {
    let mut game = pit.game();
    let full = MeasuredSkin::volume(&MeasuredSkin::all_of(&game));
    let time = time_game(name, SECONDS, threads, &mut game);
    let shells = MeasuredSkin::all_of(&game);
    (
        time,
        format!(
            "volume kept {:.1}%, {} points inside other bodies",
            100.0 * MeasuredSkin::volume(&shells) / full,
            MeasuredSkin::points_inside(&shells)
        ),
    )
}
