//! Streams the simplified land that is drawn from the view distance out to the horizon. It shows the terrain as it was
//! generated, without any edits.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{column_distance, level_distance, worker_pool};
use crate::math::{Aabb, CHUNK_SIZE, Frustum};
use crate::meshing::{FarMesh, FarPart, FarRanges};
use crate::task::locked;
use crate::world::World;

/// The land is drawn out to this distance, in metres.
pub(crate) const HORIZON: f64 = 1000.0;
/// Trees have their trunks and tops within this distance, in metres.
const DETAIL_SIGHT: f64 = 560.0;
/// The side of a tile, in metres. Tiles are fetched half of that beyond the horizon, and dropped a whole one beyond it.
const TILE: f64 = (FarMesh::SIDE * CHUNK_SIZE) as f64;

/// The tiles of far land round the eye. `M` is the renderer's handle for a mesh.
pub(crate) struct Horizon<M> {
    /// Each tile that is wanted, in a slot that its worker fills. A worker skips a job whose slot has been dropped.
    jobs: FxHashMap<IVec2, Arc<Mutex<Option<FarTile<M>>>>>,
    tiles: FxHashMap<IVec2, FarTile<M>>,
    /// The distance to the nearest tile that is wanted and not ready, in metres.
    gap: f64,
    workers: rayon::ThreadPool,
    upload: Arc<dyn Fn(&FarMesh) -> M + Send + Sync>,
}

struct FarTile<M> {
    /// There is none beyond the edge of the world.
    mesh: Option<M>,
    ranges: FarRanges,
    bounds: Aabb,
}

/// A tile that is in view.
pub(crate) struct VisibleTile<'h, M> {
    pub mesh: &'h M,
    /// The position of its corner at a height of zero, relative to the eye.
    pub offset: Vec3,
    /// The ranges of its quads that should be drawn.
    pub runs: Vec<(FarPart, Range<u32>)>,
}

impl<M: Send + 'static> Horizon<M> {
    pub fn new(workers: usize, upload: impl Fn(&FarMesh) -> M + Send + Sync + 'static) -> Self {
        Self {
            jobs: FxHashMap::default(),
            tiles: FxHashMap::default(),
            gap: 0.0,
            workers: worker_pool(workers, "horizon"),
            upload: Arc::new(upload),
        }
    }

    /// Forgets every tile, so that another world can be shown.
    pub fn clear(&mut self) {
        (self.jobs, self.tiles, self.gap) = Default::default();
    }

    /// The distance from the eye within which every tile is ready, in metres. It is infinite once they all are.
    pub fn ready_within(&self) -> f64 {
        self.gap
    }

    /// Takes in finished tiles and drops distant ones. It starts on those that are missing only if it `may_work`.
    pub fn update(&mut self, world: &World, eye: DVec3, may_work: bool) {
        let distance = |place: IVec2| level_distance(footprint(place), eye);
        self.jobs.retain(|&place, slot| {
            let Some(tile) = locked(slot).take() else { return distance(place) < HORIZON + TILE };
            self.tiles.insert(place, tile);
            false
        });
        self.tiles.retain(|&place, _| distance(place) < HORIZON + TILE);

        let (middle, span) = ((eye.xz() / TILE).floor().as_ivec2(), (HORIZON / TILE) as i32 + 2);
        let mut missing: Vec<IVec2> = (-span..=span)
            .flat_map(|x| (-span..=span).map(move |z| middle + IVec2::new(x, z)))
            .filter(|&place| !self.tiles.contains_key(&place) && distance(place) < HORIZON + TILE / 2.0)
            .collect();
        missing.sort_by_cached_key(|&place| distance(place) as u32);
        self.gap = missing.first().map_or(f64::INFINITY, |&place| distance(place));
        missing.retain(|place| may_work && !self.jobs.contains_key(place));
        missing.into_iter().for_each(|place| self.queue(world, place));
    }

    fn queue(&mut self, world: &World, place: IVec2) {
        let slot = Arc::downgrade(self.jobs.entry(place).or_default());
        let (terrain, upload) = (Arc::clone(world.terrain()), Arc::clone(&self.upload));
        self.workers.spawn_fifo(move || {
            let Some(slot) = slot.upgrade() else { return };
            let mesh = FarMesh::new(|column| terrain.outline(place * FarMesh::SIDE + column));
            let (Aabb { min, max }, [low, high]) = (footprint(place), mesh.heights().map(f64::from));
            *locked(&slot) = Some(FarTile {
                mesh: (!mesh.quads.is_empty()).then(|| upload(&mesh)),
                ranges: mesh.ranges,
                bounds: Aabb { min: min.with_y(low), max: max.with_y(high) },
            });
        });
    }

    /// The tiles in view, from near to far. It leaves out each column that `is_in_blocks`.
    pub fn in_view(&self, view: &Frustum, is_in_blocks: impl Fn(IVec2) -> bool) -> Vec<VisibleTile<'_, M>> {
        let sighting = |(&place, tile): (&IVec2, &'_ FarTile<M>)| {
            let columns = FarMesh::columns().map(|column| place * FarMesh::SIDE + column).enumerate();
            let mut runs = Vec::new();
            for (index, column) in columns.filter(|&(_, column)| !is_in_blocks(column)) {
                let ways = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
                let parts = [
                    (FarPart::Land, true),
                    (FarPart::Details, column_distance(column, view.eye) < DETAIL_SIGHT),
                    (FarPart::Skirts, ways.into_iter().any(|way| is_in_blocks(column + way))),
                    (FarPart::Water, true),
                ];
                let shown = parts.into_iter().filter(|&(_, is_shown)| is_shown);
                runs.extend(shown.map(|(part, _)| (part, tile.ranges.of(part, index))));
            }
            runs.sort_by_key(|(_, quads)| quads.start);
            runs
        };
        let is_seen = |bounds: Aabb| level_distance(bounds, view.eye) < HORIZON && view.sees(bounds);
        let mut visible: Vec<VisibleTile<M>> = (self.tiles.iter().filter(|(_, tile)| is_seen(tile.bounds)))
            .filter_map(|(place, tile)| {
                let offset = view.offset_to(footprint(*place).min);
                Some(VisibleTile { mesh: tile.mesh.as_ref()?, offset, runs: sighting((place, tile)) })
            })
            .collect();
        visible.sort_by_key(|tile| (tile.offset.xz() + TILE as f32 / 2.0).length_squared() as u32);
        visible
    }
}

/// The square that a tile covers, at a height of zero.
fn footprint(place: IVec2) -> Aabb {
    let [min, max] = [place, place + 1].map(|corner| (corner.as_dvec2() * TILE).extend(0.0).xzy());
    Aabb { min, max }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec2};

    use super::*;
    use crate::world::Landform;

    #[test]
    fn far_land_covers_all_that_is_not_in_blocks_and_follows_the_eye_in_bounded_memory() {
        let (world, mut horizon) = (World::new(Landform::Flat, 0), Horizon::new(1, |_| ()));
        for eye in [DVec3::new(5.0, 2000.0, -70.0), DVec3::new(90_000.0, 2000.0, 333.0)] {
            horizon.update(&world, eye, true);
            while horizon.ready_within().is_finite() {
                std::thread::yield_now();
                horizon.update(&world, eye, true);
            }
            let down = Frustum::new(eye, Quat::from_rotation_x(-90_f32.to_radians()), Vec2::ONE);
            let count = |part: FarPart, blocks: f64| -> usize {
                let tiles = horizon.in_view(&down, |column| column_distance(column, eye) < blocks);
                tiles
                    .iter()
                    .flat_map(|tile| &tile.runs)
                    .filter(|run| run.0 == part)
                    .map(|run| run.1.len())
                    .sum()
            };
            // A level column is one quad, with a skirt of four. The eye is in one column, which has four neighbours.
            let disc = std::f64::consts::PI * (HORIZON / 32.0) * (HORIZON / 32.0);
            assert!((disc..1.25 * disc).contains(&(count(FarPart::Land, 0.0) as f64)));
            assert_eq!(count(FarPart::Land, 0.0) - count(FarPart::Land, 1e-3), 1);
            assert_eq!([count(FarPart::Skirts, 0.0), count(FarPart::Skirts, 1e-3)], [0, 16]);
            assert!(horizon.tiles.len() < 300);
        }
    }
}
