//! Times the window's frames, for the `frames` command.

use std::time::Instant;

use bevy::prelude::*;
use serde::Serialize;

use super::draw::Terrain;
use super::session::Session;
use crate::math::Timings;

/// A record stops growing here, which is over four hours at 60 frames a second.
const MOST_FRAMES: u32 = 1 << 20;

pub fn plugin(app: &mut App) {
    app.init_resource::<Record>()
        .add_systems(First, |mut record: ResMut<Record>| record.frame_began = Instant::now())
        .add_systems(Last, end_frame);
}

#[derive(Resource)]
struct Record {
    began: Instant,
    frame_began: Instant,
    frames: u32,
    /// All of the main thread's frame but the drawing itself.
    work: Timings,
    nearest_gap: f64,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            frame_began: Instant::now(),
            frames: 0,
            work: Timings::default(),
            nearest_gap: f64::INFINITY,
        }
    }
}

#[derive(Serialize)]
struct Report {
    frames: u32,
    per_second: f64,
    /// In half of the frames, in 99% and in all.
    work_ms: [f64; 3],
    /// Null if nothing was ever missing.
    ready_within: f64,
    quads: usize,
    mebibytes: usize,
}

fn end_frame(mut record: ResMut<Record>, mut session: ResMut<Session>, terrain: Res<Terrain>) {
    let Record { began, frame_began, frames, work, nearest_gap } = &mut *record;
    if *frames < MOST_FRAMES {
        work.note(frame_began.elapsed());
    }
    (*frames, *nearest_gap) = (frames.saturating_add(1), nearest_gap.min(terrain.scenery.ready_within()));
    if std::mem::take(&mut session.display.wants_frames) {
        let report = Report {
            frames: *frames,
            per_second: f64::from(*frames) / began.elapsed().as_secs_f64(),
            work_ms: [50, 99, 100].map(|percent| work.percentile(percent)),
            ready_within: *nearest_gap,
            quads: terrain.quads_drawn,
            mebibytes: (session.game.world().bytes() + terrain.scenery.bytes()) >> 20,
        };
        session.print(serde_json::to_string(&report).expect("a report is plain data"));
        *record = Record::default();
    }
}
