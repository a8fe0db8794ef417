//! Keeps the meshes of flowed water up to date.
//!
//! They are made in sweeps. A sweep meshes the chunks in which water has moved, all from one moment of the world, and
//! shows them together, so that neighbours meet without cracks. It may take a few frames. What it has no time for waits for
//! the next, and gains in urgency, so a vast flood is smooth nearby and moves in coarser steps far off.

use std::time::{Duration, Instant};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::level_distance;
use crate::math::{BlockBox, ChunkPos, Frustum};
use crate::meshing::WaterMesh;
use crate::world::{ChunkLight, World};

/// A sweep ends after this many frames, which is about a round of the water.
const LONGEST_SWEEP: u32 = 3;
/// A surface glides to its new height in the time between the last two sweeps, within these limits.
const GLIDE_TIMES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(150)];
/// A chunk that is out of view counts as this many times as far away.
const UNSEEN: f64 = 4.0;

#[derive(Default)]
pub(super) struct FlowedWater {
    /// A chunk that has a mesh here leaves its still water undrawn.
    shown: FxHashMap<ChunkPos, ShownWater>,
    /// The chunks that are out of date, each with the number of sweeps that have passed it over.
    stale: FxHashMap<ChunkPos, u32>,
    sweep: Option<WaterSweep>,
    /// The number of sweeps that have been shown, and when the last was.
    sweeps: u64,
    last_shown: Option<Instant>,
}

struct ShownWater {
    mesh: WaterMesh,
    sweep: u64,
    since: Instant,
    glide_time: Duration,
}

struct WaterSweep {
    /// The world as it was when the sweep began. Most sweeps take one frame, and need no snapshot.
    snapshot: Option<World>,
    frames: u32,
    /// The chunks that are still to be meshed, as in [`FlowedWater::stale`], with the most urgent last.
    due: Vec<(ChunkPos, u32)>,
    meshed: Vec<(ChunkPos, WaterMesh)>,
}

/// A mesh of flowed water that is in view.
pub(crate) struct VisibleWater<'s> {
    pub pos: ChunkPos,
    pub mesh: &'s WaterMesh,
    /// This changes whenever the mesh does.
    pub sweep: u64,
    /// The position of the chunk's lowest corner, relative to the eye.
    pub offset: Vec3,
    /// How much of the way from its last heights the surface still has to glide, from 1 to 0.
    pub lag: f32,
}

impl FlowedWater {
    pub fn note_move(&mut self, region: BlockBox) {
        for (pos, _) in WaterMesh::reach_of(region).by_chunk() {
            self.stale.entry(pos).or_default();
        }
    }

    /// Takes note that a chunk has new blocks or new light.
    pub fn note_chunk(&mut self, world: &World, pos: ChunkPos) {
        if self.is_shown(pos) || world.may_have_flowed_in(WaterMesh::reach_of(pos.blocks())) {
            self.stale.entry(pos).or_default();
        }
    }

    pub fn keep_only(&mut self, is_kept: impl Fn(ChunkPos) -> bool) {
        self.shown.retain(|&pos, _| is_kept(pos));
        self.stale.retain(|&pos, _| is_kept(pos));
    }

    pub fn is_shown(&self, pos: ChunkPos) -> bool {
        self.shown.contains_key(&pos)
    }

    pub fn is_complete(&self) -> bool {
        self.stale.is_empty() && self.sweep.is_none()
    }

    pub fn sweeps(&self) -> u64 {
        self.sweeps
    }

    pub fn bytes(&self) -> usize {
        self.shown.values().map(|shown| size_of_val(&*shown.mesh.quads)).sum()
    }

    /// Meshes one chunk, and more until a deadline. A chunk that has no light is left for when its column comes.
    pub fn update<'l>(
        &mut self,
        world: &World,
        view: &Frustum,
        deadline: Instant,
        light_of: impl Fn(ChunkPos) -> Option<&'l ChunkLight>,
    ) {
        let Some(mut sweep) = self.sweep.take().or_else(|| self.begin_sweep(view)) else { return };
        while let Some((pos, _)) = sweep.due.pop() {
            let Some(light) = light_of(pos) else { continue };
            let last = self.shown.get(&pos).map(|shown| &shown.mesh);
            sweep
                .meshed
                .push((pos, WaterMesh::new(sweep.snapshot.as_ref().unwrap_or(world), pos, light, last)));
            if Instant::now() > deadline {
                break;
            }
        }
        sweep.frames += 1;
        if sweep.due.is_empty() || sweep.frames == LONGEST_SWEEP {
            self.show(sweep);
        } else {
            sweep.snapshot.get_or_insert_with(|| world.clone());
            self.sweep = Some(sweep);
        }
    }

    /// The meshes that are in view, from far to near.
    pub fn in_view(&self, view: &Frustum, view_distance: f64) -> Vec<VisibleWater<'_>> {
        let is_seen = |pos: ChunkPos| {
            let bounds = WaterMesh::reach_of(pos.blocks()).bounds();
            level_distance(bounds, view.eye) < view_distance && view.sees(bounds)
        };
        let now = Instant::now();
        let mut visible: Vec<VisibleWater> = (self.shown.iter())
            .filter(|&(&pos, shown)| !shown.mesh.quads.is_empty() && is_seen(pos))
            .map(|(&pos, ShownWater { mesh, sweep, since, glide_time })| VisibleWater {
                pos,
                mesh,
                sweep: *sweep,
                offset: view.offset_to(pos.origin().0.as_dvec3()),
                lag: (1.0 - (now - *since).div_duration_f32(*glide_time)).max(0.0),
            })
            .collect();
        visible.sort_by_cached_key(|VisibleWater { pos, .. }| {
            (-pos.blocks().bounds().centre().distance_squared(view.eye) as i64, pos.0.to_array())
        });
        visible
    }

    fn begin_sweep(&mut self, view: &Frustum) -> Option<WaterSweep> {
        let mut due: Vec<(ChunkPos, u32)> = self.stale.drain().collect();
        due.sort_by_cached_key(|&(pos, waited)| {
            let bounds = pos.blocks().bounds();
            let distance = bounds.centre().distance(view.eye) * if view.sees(bounds) { 1.0 } else { UNSEEN };
            -(16.0 * distance / f64::from(1 + waited)) as i64
        });
        (!due.is_empty()).then(|| WaterSweep { snapshot: None, frames: 0, due, meshed: Vec::new() })
    }

    fn show(&mut self, WaterSweep { due, meshed, .. }: WaterSweep) {
        self.stale.extend(due.into_iter().map(|(pos, waited)| (pos, waited + 1)));
        let since = Instant::now();
        let interval = self.last_shown.replace(since).map_or(Duration::ZERO, |last| since - last);
        let glide_time = interval.clamp(GLIDE_TIMES[0], GLIDE_TIMES[1]);
        self.sweeps += 1;
        let shown = |(pos, mesh)| (pos, ShownWater { mesh, sweep: self.sweeps, since, glide_time });
        self.shown.extend(meshed.into_iter().map(shown));
    }
}
