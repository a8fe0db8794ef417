//! Times the window's frames, for the `frames` command.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use serde::Serialize;

use crate::client::common::Feedback;
use crate::client::draw::TerrainMeshes;
use crate::client::running::{CurrentGame, DisplayRequest};
use crate::client::view::RenderScale;
use crate::math::Timings;
use crate::script::WindowOption;

/// A record stops growing here, which is over four hours at 60 frames a second.
const MOST_FRAMES: u32 = 1 << 20;

pub fn plugin(app: &mut App) {
    let is_recording = resource_exists::<FrameRecord>;
    app.add_systems(First, begin_frame.run_if(is_recording))
        .add_systems(Last, (end_frame.run_if(is_recording), report_and_restart).chain());
}

/// The timings since the last `frames` command. The resource does not exist before the first.
#[derive(Resource)]
struct FrameRecord {
    began: Instant,
    frame_began: (Instant, Duration),
    frames: u32,
    /// The time that the main thread spent on each frame, without the rendering itself.
    work: Timings,
    /// The same times, less the thread's waits for a free core.
    running: Timings,
    /// The least distance from the eye at which scenery was missing, m.
    nearest_gap: f64,
}

/// The report of `frames`. Each list of times holds the median, the 99th percentile and the maximum.
#[derive(Serialize)]
struct FrameReport {
    frames: u32,
    per_second: f64,
    work_ms: [f64; 3],
    running_ms: [f64; 3],
    /// The least distance at which scenery was missing, m. It prints as null if nothing was ever missing.
    ready_within: f64,
    quads: usize,
    /// The percentage of the window's width and height that the world was last drawn with.
    render_scale: u32,
    mebibytes: usize,
}

/// How long this thread has waited for a free core in all. It is zero on systems other than Linux.
fn time_kept_waiting() -> Duration {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|figure| figure.parse().ok()).unwrap_or(0))
}

fn begin_frame(mut record: ResMut<FrameRecord>) {
    record.frame_began = (Instant::now(), time_kept_waiting());
}

fn end_frame(mut record: ResMut<FrameRecord>, terrain: Res<TerrainMeshes>) {
    if record.frames >= MOST_FRAMES {
        return;
    }
    let (began, waited_before) = record.frame_began;
    let waited = time_kept_waiting().saturating_sub(waited_before);
    let spent = began.elapsed();
    record.work.note(spent);
    record.running.note(spent.saturating_sub(waited));
    record.frames += 1;
    record.nearest_gap = record.nearest_gap.min(terrain.scenery.ready_within());
}

/// Each `frames` command reports the frames since the one before, and starts a new record.
fn report_and_restart(
    mut requests: MessageReader<DisplayRequest>,
    (record, game, terrain): (Option<Res<FrameRecord>>, Res<CurrentGame>, Res<TerrainMeshes>),
    scale: Res<RenderScale>,
    mut feedback: Feedback,
    mut commands: Commands,
) {
    if requests.read().filter(|request| matches!(request.0, WindowOption::Frames)).count() == 0 {
        return;
    }
    if let Some(record) = record {
        let spread = |timings: &Timings| [50, 99, 100].map(|percent| timings.percentile(percent));
        let report = FrameReport {
            frames: record.frames,
            per_second: f64::from(record.frames) / record.began.elapsed().as_secs_f64(),
            work_ms: spread(&record.work),
            running_ms: spread(&record.running),
            ready_within: record.nearest_gap,
            quads: terrain.quads_drawn,
            render_scale: scale.percent(),
            mebibytes: (game.world().bytes() + terrain.scenery.bytes()) >> 20,
        };
        feedback.print(serde_json::to_string(&report).expect("a report is plain data"));
    }
    commands.insert_resource(FrameRecord {
        began: Instant::now(),
        frame_began: (Instant::now(), Duration::ZERO),
        frames: 0,
        work: default(),
        running: default(),
        nearest_gap: f64::INFINITY,
    });
}
