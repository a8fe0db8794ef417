//! Times the window's frames, for the `frames` command.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use serde::Serialize;

use super::draw::Terrain;
use super::session::Session;
use crate::math::Timings;

/// A record stops growing here, which is over four hours at 60 frames a second.
const MOST_FRAMES: u32 = 1 << 20;

pub fn plugin(app: &mut App) {
    app.add_systems(First, begin_frame.run_if(resource_exists::<Record>)).add_systems(Last, end_frame);
}

/// There is none until the first `frames`.
#[derive(Resource)]
struct Record {
    began: Instant,
    frame_began: (Instant, Duration),
    frames: u32,
    /// All of the main thread's frame but the drawing itself, and the same less its waits for a core.
    work: Timings,
    running: Timings,
    nearest_gap: f64,
}

/// Times are those that half of the frames are within, 99% and all.
#[derive(Serialize)]
struct Report {
    frames: u32,
    per_second: f64,
    work_ms: [f64; 3],
    running_ms: [f64; 3],
    /// Null if nothing was ever missing.
    ready_within: f64,
    quads: usize,
    mebibytes: usize,
}

/// How long this thread has been ready to run with no core free, where the system tells.
fn time_kept_waiting() -> Duration {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|figure| figure.parse().ok()).unwrap_or(0))
}

fn begin_frame(mut record: ResMut<Record>) {
    record.frame_began = (Instant::now(), time_kept_waiting());
}

fn end_frame(
    mut record: Option<ResMut<Record>>,
    mut session: ResMut<Session>,
    terrain: Res<Terrain>,
    mut commands: Commands,
) {
    if let Some(record) = record.as_deref_mut().filter(|record| record.frames < MOST_FRAMES) {
        let (waited, spent) =
            (time_kept_waiting().saturating_sub(record.frame_began.1), record.frame_began.0.elapsed());
        record.work.note(spent);
        record.running.note(spent.saturating_sub(waited));
        (record.frames, record.nearest_gap) =
            (record.frames + 1, record.nearest_gap.min(terrain.scenery.ready_within()));
    }
    if !std::mem::take(&mut session.display.wants_frames) {
        return;
    }
    if let Some(record) = record {
        let spread = |timings: &Timings| [50, 99, 100].map(|percent| timings.percentile(percent));
        let report = Report {
            frames: record.frames,
            per_second: f64::from(record.frames) / record.began.elapsed().as_secs_f64(),
            work_ms: spread(&record.work),
            running_ms: spread(&record.running),
            ready_within: record.nearest_gap,
            quads: terrain.quads_drawn,
            mebibytes: (session.game.world().bytes() + terrain.scenery.bytes()) >> 20,
        };
        session.print(serde_json::to_string(&report).expect("a report is plain data"));
    }
    commands.insert_resource(Record {
        began: Instant::now(),
        frame_began: (Instant::now(), Duration::ZERO),
        frames: 0,
        work: default(),
        running: default(),
        nearest_gap: f64::INFINITY,
    });
}
