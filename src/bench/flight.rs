//! A sprinting flight over the land at a view distance of 256 m, with one worker. It is all that the window does
//! for the world but the drawing itself.

use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::{DVec3, IVec2, Quat, Vec2};

use super::{Benchmark, resident_bytes};
use crate::game::{Command, Game, Scene};
use crate::math::{ChunkPos, Frustum, Look, TICK, Timings, ticks};
use crate::meshing::ChunkMesh;
use crate::player::{Action, Input};
use crate::scenery::{DetailDistances, Scenery};
use crate::world::{ChunkLight, Neighbourhood, column_blocks};

pub(super) const BENCHMARKS: [Benchmark; 3] =
    [("column", |_| column()), ("flight", |_| in_real_time()), ("flight-20km", |_| far())];

const VIEW_DISTANCE: f64 = 256.0;
/// The heading in degrees, which is neither along an axis nor on a diagonal.
const YAW: f64 = 30.0;

struct Flight {
    game: Game,
    scenery: Scenery<ChunkMesh>,
}

impl Flight {
    fn new() -> Self {
        let mut game = Game::new(Scene::Hills, 0);
        let look = Look { yaw: YAW, pitch: 0.0 };
        for command in [Command::Fly(true), Command::Teleport(DVec3::Y * 130.0), Command::Look(look)] {
            game.apply(command).expect("it is within the limits");
        }
        Self { game, scenery: Scenery::new(1, DetailDistances::FULL, ChunkMesh::clone) }
    }

    /// Does the main thread's work of one frame.
    fn frame(&mut self, moving: bool) {
        if moving {
            self.game.step(&Input {
                held: [Action::Forward, Action::Sprint].into_iter().collect(),
                ..Input::default()
            });
        }
        let turn = Quat::from_rotation_y(-YAW.to_radians() as f32) * Quat::from_rotation_x(-0.5);
        let view = Frustum::new(self.game.player().eye(), turn, Vec2::new(1.41, 0.8));
        self.scenery.update(self.game.world(), &view, VIEW_DISTANCE);
        for sighting in self.scenery.in_view(&view, VIEW_DISTANCE) {
            sighting.runs(|pass, quads| _ = black_box((pass, quads)));
        }
    }

    fn hover_until_ready(&mut self, distance: f64) {
        while self.scenery.ready_within() < distance {
            std::thread::sleep(Duration::from_secs_f64(TICK));
            self.frame(false);
        }
    }
}

fn column() -> (f64, String) {
    const COLUMNS: i32 = 24;
    let game = Game::new(Scene::Hills, 0);
    let square = |from: i32, to: i32| (from..to).flat_map(move |x| (from..to).map(move |z| IVec2::new(x, z)));
    let start = Instant::now();
    square(-1, COLUMNS + 1).for_each(|column| drop(game.world().chunk(ChunkPos::in_column(column, 0))));
    let generating = start.elapsed() / (COLUMNS as u32 + 2).pow(2);

    let (mut lighting, mut meshing) = (Duration::ZERO, Duration::ZERO);
    for column in square(0, COLUMNS) {
        let neighbourhood = Neighbourhood::new(game.world(), column);
        for (pos, _) in column_blocks(column).by_chunk() {
            let start = Instant::now();
            let light = ChunkLight::new(&neighbourhood, pos.0.y);
            let lit = Instant::now();
            black_box(ChunkMesh::new(&neighbourhood, pos.0.y, &light));
            (lighting, meshing) = (lighting + (lit - start), meshing + lit.elapsed());
        }
    }
    let [generating, lighting, meshing] =
        [generating, lighting / (COLUMNS as u32).pow(2), meshing / (COLUMNS as u32).pow(2)]
            .map(|time| 1e3 * time.as_secs_f64());
    (
        generating + lighting + meshing,
        format!(
            "a column of chunks: {generating:.2} to generate, {lighting:.2} to light, {meshing:.2} to mesh"
        ),
    )
}

fn in_real_time() -> (f64, String) {
    const SECONDS: f64 = 40.0;
    let (start, mut flight) = (Instant::now(), Flight::new());
    let [near, whole] = [16.0, f64::INFINITY].map(|distance| {
        flight.hover_until_ready(distance);
        start.elapsed().as_secs_f64()
    });
    let (start, mut work, mut nearest_gap) = (Instant::now(), Timings::default(), f64::INFINITY);
    for frame in 1..=ticks(SECONDS) {
        let began = Instant::now();
        flight.frame(true);
        work.note(began.elapsed());
        nearest_gap = nearest_gap.min(flight.scenery.ready_within());
        std::thread::sleep(Duration::from_secs_f64(TICK * f64::from(frame)).saturating_sub(start.elapsed()));
    }
    let findings = format!(
        "the main thread, in 99% of frames; at most {:.2}; always ready to {nearest_gap:.0} m; from cold, 16 m in {near:.2} s and all in {whole:.2} s",
        work.percentile(100),
    );
    (work.percentile(99), findings)
}

/// Flies as fast as the worker allows.
fn far() -> (f64, String) {
    const KILOMETRES: usize = 20;
    let (start, mut flight) = (Instant::now(), Flight::new());
    let mut peaks = [[0; 2]; KILOMETRES];
    for frame in 0_u32.. {
        let Some(peak) = peaks.get_mut((flight.game.player().position().with_y(0.0).length() / 1e3) as usize)
        else {
            break;
        };
        flight.frame(true);
        flight.hover_until_ready(VIEW_DISTANCE);
        if frame.is_multiple_of(30) {
            let now =
                [flight.game.world().bytes() + flight.scenery.bytes(), resident_bytes().unwrap_or_default()];
            *peak = [0, 1].map(|kind| peak[kind].max(now[kind] >> 20));
        }
    }
    let by_quarter = |kind: usize| {
        let most = peaks.chunks(KILOMETRES / 4).filter_map(|part| part.iter().map(|peak| peak[kind]).max());
        most.map(|most| most.to_string()).collect::<Vec<String>>().join(", ")
    };
    let findings =
        format!("a kilometre; the most MiB in each 5 km: data {}; process {}", by_quarter(0), by_quarter(1));
    (1e3 * start.elapsed().as_secs_f64() / KILOMETRES as f64, findings)
}
