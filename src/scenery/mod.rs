//! The lit meshes round the eye, kept up with the eye's travels and with edits. It knows no graphics API.
//!
//! Workers generate, light and mesh whole columns of chunks, nearest and in view first. An edit is lit and meshed on
//! the spot, so that it shows in the frame that made it.

mod column;
mod sight;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::math::{Aabb, BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, Frustum};
use crate::meshing::{Quad, chunks_showing};
use crate::world::{Vicinity, WORLD, World, chunks_lit_by, column_blocks, locked};
use column::{Column, Workshop};
pub(crate) use sight::Detail;
#[cfg(feature = "client")]
pub(crate) use sight::Pass;

/// The least and the greatest view distance, m. The world keeps chunks a little farther out than that.
pub(crate) const VIEW_DISTANCES: std::ops::RangeInclusive<f64> = 32.0..=320.0;
/// Columns that are handed out at once to each worker. Few enough that a turn of the head soon changes what is next.
const JOBS: usize = 24;
/// Columns are fetched this far beyond the view distance, so that they are ready in time, and dropped this far, m.
const AHEAD: f64 = 12.0;
const SLACK: f64 = 28.0;
/// The chunks that show one block are always redone in its frame. Others wait once this much time is up.
const AT_ONCE: usize = 8;
const MENDING_TIME: Duration = Duration::from_micros(2500);

/// Why a chunk is out of date, the more urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Blocks,
    Light,
}

/// `M` is a mesh once it has been uploaded.
pub(crate) struct Scenery<M> {
    columns: FxHashMap<IVec2, Column<M>>,
    /// A worker passes over a job whose slot has been dropped.
    jobs: FxHashMap<IVec2, Arc<Mutex<Option<Column<M>>>>>,
    /// Chunks that have been affected by an edit since their column's job began.
    stale: FxHashMap<ChunkPos, Stale>,
    /// How far it is to the nearest column that is not ready, of those that are wanted, m.
    gap: f64,
    workers: rayon::ThreadPool,
    detail: Detail,
    workshop: Arc<Workshop<M>>,
}

impl<M: Send + 'static> Scenery<M> {
    pub fn new(
        workers: usize,
        detail: Detail,
        upload: impl Fn(&[Quad]) -> M + Send + Sync + 'static,
    ) -> Self {
        let workers =
            rayon::ThreadPoolBuilder::new().num_threads(workers).thread_name(|_| "scenery".to_owned());
        Self {
            columns: FxHashMap::default(),
            jobs: FxHashMap::default(),
            stale: FxHashMap::default(),
            gap: 0.0,
            workers: workers.build().expect("threads can be started"),
            detail,
            workshop: Arc::new(Workshop { sketches: detail.textures.is_some(), upload: Box::new(upload) }),
        }
    }

    /// Forgets everything, for another world.
    pub fn clear(&mut self) {
        (self.columns, self.jobs, self.stale, self.gap) = Default::default();
    }

    pub fn note_edit(&mut self, world: &World, region: BlockBox) {
        for pos in chunks_lit_by(world, region) {
            self.stale.entry(pos).or_insert(Stale::Light);
        }
        self.stale.extend(chunks_showing(region).map(|pos| (pos, Stale::Blocks)));
    }

    /// To be called once a frame.
    pub fn update(&mut self, world: &World, view: &Frustum, view_distance: f64) {
        let distance = |column: IVec2| level_distance(column_blocks(column).bounds(), view.eye);
        let Self { columns, jobs, stale, .. } = self;
        jobs.retain(|&place, slot| {
            columns.extend(locked(slot).take().map(|column| (place, column)));
            !columns.contains_key(&place) && distance(place) < view_distance + SLACK
        });
        columns.retain(|&place, _| distance(place) < view_distance + SLACK);
        stale.retain(|pos, _| {
            (columns.contains_key(&pos.0.xz()) || jobs.contains_key(&pos.0.xz())) && is_within_heights(*pos)
        });

        let (middle, span) =
            (BlockPos::containing(view.eye).chunk().0.xz(), (view_distance + AHEAD) as i32 / CHUNK_SIZE + 1);
        let mut missing: Vec<IVec2> = (-span..=span)
            .flat_map(|x| (-span..=span).map(move |z| middle + IVec2::new(x, z)))
            .filter(|place| !columns.contains_key(place) && distance(*place) < view_distance + AHEAD)
            .collect();
        self.gap = missing.iter().map(|&place| distance(place)).fold(f64::INFINITY, f64::min);
        missing.retain(|place| !jobs.contains_key(place));
        missing.sort_by_cached_key(|&place| {
            distance(place) as u32 * if view.sees(column_blocks(place).bounds()) { 1 } else { 3 }
        });
        missing.truncate((JOBS * self.workers.current_num_threads()).saturating_sub(jobs.len()));
        missing.into_iter().for_each(|place| self.order(world, place));
        self.mend(world, view.eye);
    }

    /// Within this distance of the eye every column is ready, m.
    pub fn ready_within(&self) -> f64 {
        self.gap
    }

    /// Whether all that is wanted is there and up to date.
    pub fn is_complete(&self) -> bool {
        self.gap.is_infinite() && self.stale.is_empty()
    }

    /// The levels of the sun's light and of the lamps' at a point. Where nothing is known, there is open sky.
    pub fn light_at(&self, point: DVec3) -> Vec2 {
        let pos = BlockPos::containing(point).chunk();
        let light = self.columns.get(&pos.0.xz()).and_then(|column| column.light(pos.0.y));
        light.map_or(Vec2::new(15.0, 0.0), |light| {
            light.blended((point - pos.origin().0.as_dvec3()).as_vec3())
        })
    }

    /// How many chunks have a mesh.
    pub fn meshed(&self) -> usize {
        self.columns.values().map(|column| column.pieces().count()).sum()
    }

    /// The memory that its light and its meshes hold.
    pub fn bytes(&self) -> usize {
        self.columns.values().map(Column::bytes).sum()
    }

    fn order(&mut self, world: &World, place: IVec2) {
        let slot = Arc::downgrade(self.jobs.entry(place).or_default());
        let (world, workshop) = (world.excerpt(column_blocks(place)), Arc::clone(&self.workshop));
        self.workers.spawn_fifo(move || {
            if let Some(slot) = slot.upgrade() {
                let column = Column::new(&world, place, &workshop);
                *locked(&slot) = Some(column);
            }
        });
    }

    fn mend(&mut self, world: &World, eye: DVec3) {
        let start = Instant::now();
        let mut due: Vec<(ChunkPos, Stale)> = self.stale.iter().map(|(&pos, &why)| (pos, why)).collect();
        due.retain(|(pos, _)| self.columns.contains_key(&pos.0.xz()));
        due.sort_by_cached_key(|&(pos, why)| (why, pos.blocks().bounds().nearest(eye).distance(eye) as u32));
        let at_once =
            if due.get(AT_ONCE).is_some_and(|&(_, why)| why == Stale::Blocks) { 1 } else { AT_ONCE };
        for (done, (pos, why)) in due.into_iter().enumerate() {
            if start.elapsed() > MENDING_TIME && (done >= at_once || why == Stale::Light && done > 0) {
                break;
            }
            if let Some(column) = self.columns.get_mut(&pos.0.xz()) {
                column.is_wild &= world.is_untouched(pos);
                column.redo(&Vicinity::new(world, pos.0.xz()), pos, why == Stale::Blocks, &self.workshop);
            }
            self.stale.remove(&pos);
        }
    }
}

fn level_distance(bounds: Aabb, eye: DVec3) -> f64 {
    bounds.nearest(eye).xz().distance(eye.xz())
}

fn is_within_heights(pos: ChunkPos) -> bool {
    (WORLD.min().0.y..=WORLD.max().0.y).contains(&pos.origin().0.y)
}

#[cfg(test)]
mod tests;
