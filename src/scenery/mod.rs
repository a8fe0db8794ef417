//! Streams the light and the meshes of the chunks round the eye, and keeps them up to date with edits. It uses no
//! graphics API.
//!
//! Workers generate, light and mesh whole columns of chunks, starting with those that are nearest and in view. An edit
//! is lit and meshed on the calling thread, so that it shows in the frame that made it. Water that flows has meshes
//! of its own, which are made there too.

mod column;
mod culling;
mod drainage;
mod horizon;
mod viewshed;
mod water;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::math::{Aabb, BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, Frustum};
use crate::meshing::{ChunkMesh, chunks_showing};
use crate::task::locked;
use crate::world::{WORLD, World, chunks_lit_by, column_blocks};
use column::{MeshOptions, MeshedColumn};
#[cfg(feature = "client")]
pub(crate) use culling::BlockPass;
pub(crate) use culling::DetailDistances;
use drainage::{Drainage, DrainedLand};
#[cfg(feature = "client")]
pub(crate) use horizon::{HORIZON, Horizon};
use water::{FlowedWater, VisibleWater};

/// The least and the greatest view distance, in metres. The world keeps chunks loaded a little farther out than that.
pub(crate) const VIEW_DISTANCES: std::ops::RangeInclusive<f64> = 32.0..=320.0;
/// The most columns that are queued for each worker. With more, the queue would be slow to follow a turn of the head.
const JOBS: usize = 24;
/// Columns are fetched this many metres beyond the view distance, so that they are ready in time. They are dropped at
/// `SLACK` beyond it.
const AHEAD: f64 = 12.0;
const SLACK: f64 = 28.0;
/// One block shows in at most this many chunks, which are always remeshed in the frame of its edit. Any others wait for
/// a later frame once `REMESH_TIME` has passed.
const AT_ONCE: usize = 8;
const REMESH_TIME: Duration = Duration::from_micros(2500);
/// Water is meshed for an eighth of the time that the last frame took, within these limits. So it keeps its pace where the
/// drawing is slow.
const WATER_TIMES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(8)];

/// Why a chunk is out of date. The more urgent reason comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StaleReason {
    Blocks,
    Light,
}

/// The lit and meshed columns round the eye. `M` is the renderer's handle for a mesh.
pub(crate) struct Scenery<M> {
    columns: FxHashMap<IVec2, MeshedColumn<M>>,
    /// For each queued column, the slot that its worker fills. A worker skips a job whose slot has been dropped.
    jobs: FxHashMap<IVec2, Arc<Mutex<Option<MeshedColumn<M>>>>>,
    /// The chunks that an edit has affected since their column's job began.
    stale: FxHashMap<ChunkPos, StaleReason>,
    water: FlowedWater,
    drainage: Drainage,
    last_update: Instant,
    /// The distance to the nearest column that is wanted and not ready, in metres.
    gap: f64,
    workers: rayon::ThreadPool,
    detail: DetailDistances,
    options: Arc<MeshOptions<M>>,
}

impl<M: Send + 'static> Scenery<M> {
    pub fn new(
        workers: usize,
        detail: DetailDistances,
        upload: impl Fn(&ChunkMesh) -> M + Send + Sync + 'static,
    ) -> Self {
        Self {
            columns: FxHashMap::default(),
            jobs: FxHashMap::default(),
            stale: FxHashMap::default(),
            water: FlowedWater::default(),
            drainage: Drainage::default(),
            last_update: Instant::now(),
            gap: 0.0,
            workers: worker_pool(workers, "scenery"),
            detail,
            options: Arc::new(MeshOptions { is_spare: detail.textures.is_some(), upload: Box::new(upload) }),
        }
    }

    /// Forgets every column, so that another world can be shown.
    pub fn clear(&mut self) {
        (self.columns, self.jobs, self.stale, self.water, self.drainage, self.gap) = Default::default();
    }

    pub fn note_edit(&mut self, world: &World, region: BlockBox) {
        // Most of a vast edit is out of sight. Following its light there would load every chunk, so that is skipped.
        let is_shown = |column: IVec2| self.columns.contains_key(&column) || self.jobs.contains_key(&column);
        if !region.grown(CHUNK_SIZE / 2).columns().any(is_shown) {
            return;
        }
        for pos in chunks_lit_by(region, DrainedLand::new(world).chunks()) {
            self.stale.entry(pos).or_insert(StaleReason::Light);
        }
        self.stale.extend(chunks_showing(region).map(|pos| (pos, StaleReason::Blocks)));
    }

    /// Takes note that levels or currents have changed in a box.
    pub fn note_water(&mut self, region: BlockBox) {
        self.water.note_move(region);
        self.drainage.note_move(region);
    }

    /// Brings the scenery up to date with the view and with edits. Call it once a frame.
    pub fn update(&mut self, world: &World, view: &Frustum, view_distance: f64) {
        self.collect_finished(world);
        self.drop_beyond(view.eye, view_distance + SLACK);
        self.queue_missing(world, view, view_distance + AHEAD);
        self.follow_drainage(world);
        self.remesh_stale(world, view.eye);
        self.remesh_water(world, view);
    }

    /// The meshes of flowed water that are in view, from far to near.
    pub fn water_in_view(&self, view: &Frustum, view_distance: f64) -> Vec<VisibleWater<'_>> {
        self.water.in_view(view, view_distance)
    }

    /// How many times new meshes of water have been shown.
    pub fn water_sweeps(&self) -> u64 {
        self.water.sweeps()
    }

    /// The distance from the eye within which every column is ready, in metres.
    pub fn ready_within(&self) -> f64 {
        self.gap
    }

    /// Whether every column that is wanted is ready and up to date.
    pub fn is_complete(&self) -> bool {
        self.gap.is_infinite()
            && self.stale.is_empty()
            && self.water.is_complete()
            && self.drainage.is_complete()
    }

    /// The levels of sunlight and lamp light at a point. A point in a column that is not ready counts as under open
    /// sky.
    pub fn light_at(&self, point: DVec3) -> Vec2 {
        let pos = BlockPos::containing(point).chunk();
        let light = self.columns.get(&pos.0.xz()).and_then(|column| column.light(pos.0.y));
        light.map_or(Vec2::new(15.0, 0.0), |light| {
            light.blended((point - pos.origin().0.as_dvec3()).as_vec3())
        })
    }

    /// How many chunks have a mesh.
    pub fn meshed(&self) -> usize {
        self.columns.values().map(|column| column.meshes().count()).sum()
    }

    /// The memory that the light and the meshes hold, in bytes.
    pub fn bytes(&self) -> usize {
        self.columns.values().map(MeshedColumn::bytes).sum::<usize>() + self.water.bytes()
    }

    /// Takes in the columns that the workers have finished.
    fn collect_finished(&mut self, world: &World) {
        self.jobs.retain(|&place, slot| {
            let Some(column) = locked(slot).take() else { return true };
            self.columns.insert(place, column);
            for (pos, _) in column_blocks(place).by_chunk() {
                self.water.note_chunk(world, pos);
                self.drainage.note_chunk(world, pos);
            }
            false
        });
    }

    /// Drops the columns and the jobs that are out of reach, and forgets the stale chunks that are in neither.
    fn drop_beyond(&mut self, eye: DVec3, reach: f64) {
        self.jobs.retain(|&place, _| column_distance(place, eye) < reach);
        self.columns.retain(|&place, _| column_distance(place, eye) < reach);
        let is_wanted = |place: IVec2| self.columns.contains_key(&place) || self.jobs.contains_key(&place);
        let is_kept = |pos: ChunkPos| is_wanted(pos.0.xz()) && is_within_heights(pos);
        self.stale.retain(|&pos, _| is_kept(pos));
        self.water.keep_only(is_kept);
        self.drainage.keep_only(is_kept);
    }

    /// Queues the most urgent of the columns within reach that are missing. One that is out of view counts as three
    /// times as far away.
    fn queue_missing(&mut self, world: &World, view: &Frustum, reach: f64) {
        let distance = |place: IVec2| column_distance(place, view.eye);
        let middle = BlockPos::containing(view.eye).chunk().0.xz();
        let span = reach as i32 / CHUNK_SIZE + 1;
        let mut missing: Vec<IVec2> = (-span..=span)
            .flat_map(|x| (-span..=span).map(move |z| middle + IVec2::new(x, z)))
            .filter(|place| !self.columns.contains_key(place) && distance(*place) < reach)
            .collect();
        self.gap = missing.iter().map(|&place| distance(place)).fold(f64::INFINITY, f64::min);

        missing.retain(|place| !self.jobs.contains_key(place));
        missing.sort_by_cached_key(|&place| {
            distance(place) as u32 * if view.sees(column_blocks(place).bounds()) { 1 } else { 3 }
        });
        let room = (JOBS * self.workers.current_num_threads()).saturating_sub(self.jobs.len());
        for place in missing.into_iter().take(room) {
            self.queue(world, place);
        }
    }

    fn queue(&mut self, world: &World, place: IVec2) {
        let slot = Arc::downgrade(self.jobs.entry(place).or_default());
        let world = world.excerpt(column_blocks(place));
        let options = Arc::clone(&self.options);
        self.workers.spawn_fifo(move || {
            if let Some(slot) = slot.upgrade() {
                let column = MeshedColumn::new(&world, place, &options);
                *locked(&slot) = Some(column);
            }
        });
    }

    /// Has the light catch up with stored water that has drained away, or come back.
    fn follow_drainage(&mut self, world: &World) {
        for region in self.drainage.changes(world) {
            for pos in
                chunks_lit_by(region, DrainedLand::new(world).chunks()).filter(|&pos| is_within_heights(pos))
            {
                self.stale.entry(pos).or_insert(StaleReason::Light);
            }
        }
    }

    fn remesh_water(&mut self, world: &World, view: &Frustum) {
        let now = Instant::now();
        let frame = now - std::mem::replace(&mut self.last_update, now);
        let light_of = |pos: ChunkPos| self.columns.get(&pos.0.xz())?.light(pos.0.y);
        self.water.update(world, view, now + (frame / 8).clamp(WATER_TIMES[0], WATER_TIMES[1]), light_of);
    }

    /// Lights and meshes the stale chunks, the most urgent and nearest first, for as long as the frame can spare.
    fn remesh_stale(&mut self, world: &World, eye: DVec3) {
        if self.stale.is_empty() {
            return;
        }
        let (start, mut land) = (Instant::now(), DrainedLand::new(world));
        let mut due: Vec<(ChunkPos, StaleReason)> =
            self.stale.iter().map(|(&pos, &why)| (pos, why)).collect();
        due.retain(|(pos, _)| self.columns.contains_key(&pos.0.xz()));
        due.sort_by_cached_key(|&(pos, why)| (why, pos.blocks().bounds().nearest(eye).distance(eye) as u32));
        let at_once =
            if due.get(AT_ONCE).is_some_and(|&(_, why)| why == StaleReason::Blocks) { 1 } else { AT_ONCE };
        for (done, (pos, why)) in due.into_iter().enumerate() {
            if start.elapsed() > REMESH_TIME && (done >= at_once || why == StaleReason::Light && done > 0) {
                break;
            }
            if let Some(column) = self.columns.get_mut(&pos.0.xz()) {
                column.is_untouched &= world.is_untouched(pos);
                column.refresh(
                    &land.neighbourhood(pos.0.xz()),
                    pos,
                    why == StaleReason::Blocks,
                    &self.options,
                );
                self.water.note_chunk(world, pos);
            }
            self.stale.remove(&pos);
        }
    }
}

fn worker_pool(workers: usize, name: &'static str) -> rayon::ThreadPool {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).thread_name(|_| name.to_owned());
    pool.build().expect("threads can be started")
}

fn column_distance(place: IVec2, eye: DVec3) -> f64 {
    level_distance(column_blocks(place).bounds(), eye)
}

/// The horizontal distance from the eye to a box.
fn level_distance(bounds: Aabb, eye: DVec3) -> f64 {
    bounds.nearest(eye).xz().distance(eye.xz())
}

fn is_within_heights(pos: ChunkPos) -> bool {
    (WORLD.min().0.y..=WORLD.max().0.y).contains(&pos.origin().0.y)
}

#[cfg(test)]
mod tests;
