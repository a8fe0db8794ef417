//! What it costs to record a game, and to go back in it.

use std::collections::BTreeSet;
use std::time::Instant;

use super::{Benchmark, Pit, SECONDS, milliseconds, on_threads, progress_bar, resident_bytes};
use crate::game::{Command, Game, REWIND_SECONDS, Scene, Scrubber, Timeline};
use crate::math::{Look, Random, TICK, ticks};
use crate::player::{Action, Input};

/// The memory benchmark comes first, while the process has little freed memory to reuse.
pub(super) const BENCHMARKS: [Benchmark; 5] = [
    ("rewind-memory", |name| memory(name, Pit::fruits(10_000, 20).game())),
    ("rewind-memory-20k", |name| memory(name, Pit::fruits(20_000, 28).game())),
    ("rewind-record", record),
    ("rewind-scrub", |name| scrub(name, playground(name))),
    ("rewind-scrub-10k", |name| scrub(name, recorded(name, Pit::fruits(10_000, 20).game(), 15.0, stand_by))),
];

/// The jumps that are timed in each scene.
const JUMPS: u32 = 40;

fn mebibytes(bytes: usize) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

fn stand_by(timeline: &mut Timeline, game: &mut Game) {
    timeline.step(game, &Input::default());
}

/// Records some seconds of a game. `play` plays one tick.
fn recorded(
    name: &str,
    mut game: Game,
    seconds: f64,
    play: fn(&mut Timeline, &mut Game),
) -> (Timeline, Game) {
    let (mut timeline, bar) = (Timeline::of(&game), progress_bar(name, ticks(seconds).into()));
    bar.wrap_iter(0..ticks(seconds)).for_each(|_| play(&mut timeline, &mut game));
    bar.finish_and_clear();
    (timeline, game)
}

/// A minute in the playground, in which the player walks round in a circle and drops a shower of fruits every 20 s.
fn playground(name: &str) -> (Timeline, Game) {
    recorded(name, Game::new(Scene::Playground, 0), REWIND_SECONDS, |timeline, game| {
        if game.ticks().is_multiple_of(ticks(20.0).into()) {
            timeline.apply(game, Command::Shower(None)).expect("the playground has room");
        }
        let look = Some(Look { yaw: game.ticks() as f64, pitch: -20.0 });
        timeline.step(game, &Input { held: Action::Forward.into(), look, ..Input::default() });
    })
}

/// Plays `fruit-10k` with and without recording. The two take turns, so that other work on the machine slows both alike.
fn record(name: &str) -> (f64, String) {
    let [plain, recorded] = [(); 2].map(|()| Pit::fruits(10_000, 20).game());
    let mut runs = [(Timeline::default(), plain, 0.0), (Timeline::of(&recorded), recorded, 0.0)];
    let bar = progress_bar(name, SECONDS.into());
    on_threads(1, || {
        for _ in bar.wrap_iter(0..SECONDS) {
            for (timeline, game, time) in &mut runs {
                *time += milliseconds(|| (0..ticks(1.0)).for_each(|_| stand_by(timeline, game)));
            }
        }
    });
    bar.finish_and_clear();
    let [plain, recorded] = runs.map(|(.., time)| time / f64::from(SECONDS));
    (recorded, format!("recording adds {:.1}% to fruit-10k", 100.0 * (recorded / plain - 1.0)))
}

/// Records a little over a minute, and then plays the last seconds backwards, on all threads.
fn memory(name: &str, mut game: Game) -> (f64, String) {
    const LENGTH: f64 = REWIND_SECONDS + 2.0;
    const BACKWARDS: f64 = 5.0;
    // The game's own buffers have their full size by then.
    (0..ticks(3.0)).for_each(|_| _ = game.step(&Input::default()));
    let (before, start) = (resident_bytes(), Instant::now());
    let (timeline, game) = recorded(name, game, LENGTH, stand_by);
    let time = start.elapsed().as_secs_f64() * 1e3 / LENGTH;

    let (mut scrubber, mut most_frames, mut most_resident) = (Scrubber::new(&timeline), 0, None);
    let mut shown = BTreeSet::new();
    for tick in (game.ticks() - u64::from(ticks(BACKWARDS))..game.ticks()).rev() {
        while scrubber.work(tick, &timeline, &game) {}
        scrubber.show(tick, &timeline, &game);
        shown.extend(scrubber.shown().map(Game::ticks));
        (most_frames, most_resident) =
            (most_frames.max(scrubber.bytes()), most_resident.max(resident_bytes()));
    }
    let resident = most_resident.zip(before).map(|(most, before)| most.saturating_sub(before));
    let findings = format!(
        "holds {:.1} s in {:.0} MiB, and {:.0} MiB more to scrub at {:.0} pictures a second{}",
        timeline.held(&game) as f64 * TICK,
        mebibytes(timeline.bytes()),
        mebibytes(most_frames),
        shown.len() as f64 / BACKWARDS,
        resident
            .map_or(String::new(), |bytes| format!("; resident memory grows by {:.0} MiB", mebibytes(bytes)))
    );
    (time, findings)
}

/// Plays all of a recording backwards, and then jumps about in it, on one thread.
fn scrub(name: &str, (timeline, game): (Timeline, Game)) -> (f64, String) {
    let (held, mut scrubber, mut random) = (timeline.held(&game), Scrubber::new(&timeline), Random::new(1));
    let bar = progress_bar(name, held);
    let (backwards, mut jumps) = on_threads(1, || {
        let backwards = milliseconds(|| {
            for tick in bar.wrap_iter(1..=held).map(|ago| game.ticks() - ago) {
                while scrubber.work(tick, &timeline, &game) {}
                scrubber.show(tick, &timeline, &game);
            }
        });
        let jump = |_| {
            let tick = game.ticks() - u64::from(random.below(held as u32));
            milliseconds(|| {
                while scrubber.show(tick, &timeline, &game).is_none() && scrubber.work(tick, &timeline, &game)
                {
                }
            })
        };
        (backwards, (0..JUMPS).map(jump).collect::<Vec<f64>>())
    });
    bar.finish_and_clear();
    jumps.sort_by(f64::total_cmp);
    let findings = format!(
        "played backwards; a jump takes {:.1} ms, and at worst {:.1}; {:.0} s take {:.0} MiB",
        jumps[jumps.len() / 2],
        jumps[jumps.len() - 1],
        held as f64 * TICK,
        mebibytes(timeline.bytes())
    );
    (backwards / (held as f64 * TICK), findings)
}
