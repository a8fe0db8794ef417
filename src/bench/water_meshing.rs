//! The meshing of the dam of 100,000 blocks as it bursts. It is all that the window does for water but the drawing itself.

use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::{DVec3, Quat, Vec2};

use super::water::burst_dam;
use super::{Benchmark, progress_bar};
use crate::game::{Event, Game};
use crate::math::{Frustum, TICK_RATE};
use crate::meshing::WaterPart;
use crate::player::Input;
use crate::scenery::{DetailDistances, Scenery};

pub(super) const BENCHMARKS: [Benchmark; 1] = [("water-meshing", meshing)];

/// The flood is at its wildest for about this many seconds.
const FLOOD: u32 = 20;
/// The eye is over the foot of the valley, and has all of it in view.
const EYE: DVec3 = DVec3::new(50.0, 40.0, 210.0);
const VIEW_DISTANCE: f64 = 256.0;

/// Each frame plays a tick, which is not timed, and then brings the scenery up to date.
fn meshing(name: &str) -> (f64, String) {
    let view = Frustum::new(EYE, Quat::from_rotation_x(-0.4), Vec2::new(1.41, 0.8));
    let (mut game, mut scenery) = (burst_dam(true), Scenery::new(1, DetailDistances::FULL, |_| ()));
    while !scenery.is_complete() {
        std::thread::sleep(Duration::from_millis(1));
        scenery.update(game.world(), &view, VIEW_DISTANCE);
    }
    let (first_sweep, bar) = (scenery.water_sweeps(), progress_bar(name, (FLOOD * TICK_RATE).into()));
    let frames = bar.wrap_iter(0..FLOOD * TICK_RATE).map(|_| frame(&mut game, &mut scenery, &view));
    let (mut times, quads): (Vec<f64>, Vec<usize>) = frames.unzip();
    bar.finish_and_clear();
    times.sort_by(f64::total_cmp);
    let findings = format!(
        "99% of frames within {:.1} ms, worst {:.1} ms; {:.1} new meshes a second, at most {} quads",
        times[times.len() * 99 / 100],
        times[times.len() - 1],
        (scenery.water_sweeps() - first_sweep) as f64 / f64::from(FLOOD),
        quads.into_iter().max().unwrap_or_default(),
    );
    (times.iter().sum::<f64>() / f64::from(FLOOD), findings)
}

/// Gives the time that the scenery took in ms, and the number of quads of flowed water in view.
fn frame(game: &mut Game, scenery: &mut Scenery<()>, view: &Frustum) -> (f64, usize) {
    let events = game.step(&Input::default());
    let start = Instant::now();
    for event in events {
        if let Event::WaterMoved(region) = *event {
            scenery.note_water(region);
        }
    }
    scenery.update(game.world(), view, VIEW_DISTANCE);
    let mut quads = 0;
    for water in scenery.water_in_view(view, VIEW_DISTANCE) {
        quads += WaterPart::ALL.into_iter().map(|part| water.mesh.range(part).len()).sum::<usize>();
        black_box((water.sweep, water.offset, water.lag));
    }
    (start.elapsed().as_secs_f64() * 1e3, quads)
}
