//! Gathers the water in a chunk and its border into one array, from the stored blocks and the levels over them.

use std::ops::Range;

use glam::{IVec3, Vec2, Vec3Swizzles};

use super::WaterMesh;
use super::lattice::SOUNDING_REACH;
use super::voxel::{VoxelKind, WaterVoxel};
use crate::math::{BlockPos, CHUNK_SIZE, ChunkPos, ones};
use crate::meshing::faces::CellMask;
use crate::meshing::nearby::{holds_water_back, is_in_chunk};
use crate::world::{
    Block, DIRECTIONS, MaskKind, Neighbourhood, Parts, ShapeCache, Silhouette, WaterSample, World,
};

/// The field reaches this far beyond its chunk.
pub const BORDER: IVec3 = IVec3::new(2, SOUNDING_REACH + 2, 2);
/// The water that a spout pours in a round.
pub const POURED: WaterSample = WaterSample { depth: 0.05, current: Vec2::ZERO, is_falling: true };
const WIDTH: i32 = CHUNK_SIZE + 2 * BORDER.x;
const HEIGHT: i32 = CHUNK_SIZE + 2 * BORDER.y;

/// Cells are counted from the corner of the chunk.
pub struct WaterField<'w> {
    world: &'w World,
    /// The world as it was before any water flowed.
    stored: World,
    pub origin: BlockPos,
    voxels: Vec<WaterVoxel>,
    /// The cells of [`VoxelKind::Pool`], and those that hide a face of one.
    pub pools: CellMask,
    pub cover: CellMask,
    /// The chunk's own cells of [`VoxelKind::Fall`].
    pub falls: Vec<IVec3>,
    /// Its cells in which a spout pours straight into shallow water, each with the way to that spout.
    pub short_jets: Vec<(IVec3, IVec3)>,
}

impl<'w> WaterField<'w> {
    /// Gives none if the chunk plainly has no water.
    pub fn new(world: &'w World, pos: ChunkPos) -> Option<Self> {
        let stored = world.before_flowing();
        let (neighbourhood, y) = (Neighbourhood::new(&stored, pos.0.xz()), pos.0.y);
        if neighbourhood.chunk(y).uniform().is_some_and(Block::is_opaque) {
            return None;
        }
        let mut field = Self {
            world,
            stored,
            origin: pos.origin(),
            voxels: vec![WaterVoxel::default(); (WIDTH * WIDTH * HEIGHT) as usize],
            pools: CellMask::of(MaskKind::Liquid, &neighbourhood, y),
            cover: CellMask::of(MaskKind::Opaque, &neighbourhood, y),
            falls: Vec::new(),
            short_jets: Vec::new(),
        };
        for_each_in(&neighbourhood, y, MaskKind::Liquid, -BORDER.y..CHUNK_SIZE + BORDER.y, |cell| {
            field.voxels[index(cell)] = WaterVoxel::STILL;
        });
        world.for_each_water_sample(WaterMesh::reach_of(pos.blocks()), |at, sample| {
            field.set(at.0 - pos.origin().0, WaterVoxel::of_sample(sample));
        });
        field.add_spouts(&neighbourhood, y);
        let heights = field.wet_heights()?;
        field.add_blocks(&neighbourhood, y, heights.start - BORDER.y..heights.end + BORDER.y);
        field.cover = field.cover.or(&field.pools);
        Some(field)
    }

    #[inline(always)]
    pub fn at(&self, cell: IVec3) -> WaterVoxel {
        self.voxels[index(cell)]
    }

    /// Does what [`Self::at`] does for a cell at any distance, more slowly.
    pub fn anywhere(&self, cell: IVec3) -> WaterVoxel {
        let sample = self.world.sample_water(self.origin.offset(cell));
        sample.map_or_else(|| WaterVoxel::of_block(self.block(cell)), WaterVoxel::of_sample)
    }

    /// The stored block in a cell at any distance.
    pub fn block(&self, cell: IVec3) -> Block {
        self.stored.block(self.origin.offset(cell))
    }

    #[inline(always)]
    fn set(&mut self, cell: IVec3, voxel: WaterVoxel) {
        self.voxels[index(cell)] = voxel;
        if touches_chunk(cell) {
            self.pools.set(cell, voxel.is_pool());
            if voxel.is_fall() {
                self.cover.insert(cell);
                self.falls.extend(is_in_chunk(cell).then_some(cell));
            }
        }
    }

    /// What a spout pours falls on within the same round, and leaves its cell dry. This puts it back.
    fn add_spouts(&mut self, neighbourhood: &Neighbourhood, y: i32) {
        let is_running = |block: Block| block.kind() == Block::SPOUT && !block.is_idle();
        if !neighbourhood.round(y).any(|chunk| chunk.may_hold(is_running)) {
            return;
        }
        let mut spouts = Vec::new();
        for (pos, part) in self.origin.chunk().blocks().grown(1).by_chunk() {
            let chunk = Some(self.stored.chunk(pos)).filter(|chunk| chunk.may_hold(is_running));
            spouts.extend(
                chunk.iter().flat_map(|chunk| chunk.blocks_in(part)).filter(|&(_, block)| is_running(block)),
            );
        }
        for (pos, spout) in spouts {
            let mut outlets =
                spout.facing().into_iter().chain([IVec3::NEG_Y]).map(|way| pos.0 - self.origin.0 + way);
            let Some(outlet) = outlets.find(|&cell| neighbourhood.block(y, cell).admits_water()) else {
                continue;
            };
            let (own, way) = (self.at(outlet), pos.0 - self.origin.0 - outlet);
            let mouth = 0.5 + 0.5 * way.y as f32;
            if own.is_pool() && own.depth() < mouth && self.world.is_flowing() && is_in_chunk(outlet) {
                self.short_jets.push((outlet, way));
            }
            let under = self.at(outlet - IVec3::Y);
            let is_fed = under.is_fall() || (under.is_pool() && under.has_moved && self.world.is_flowing());
            if is_fed && !own.is_wet() {
                self.set(outlet, WaterVoxel::of_sample(POURED));
            }
        }
    }

    /// The chunk's layers in which water may be drawn, if there are any. Water also fills the shapes under it.
    fn wet_heights(&self) -> Option<Range<i32>> {
        let heights = self.pools.layers().chain(self.falls.iter().map(|cell| cell.y));
        let (low, high) = heights.fold((i32::MAX, i32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        (low <= high).then(|| (low - 1).max(0)..(high + 1).min(CHUNK_SIZE))
    }

    /// Adds the blocks that hold water in some layers, and then floods the shapes that stand in it.
    fn add_blocks(&mut self, neighbourhood: &Neighbourhood, y: i32, heights: Range<i32>) {
        for (mask, kind) in [
            (MaskKind::Opaque, VoxelKind::Wall),
            (MaskKind::Glassy, VoxelKind::Screen),
            (MaskKind::Leafy, VoxelKind::Screen),
        ] {
            for_each_in(neighbourhood, y, mask, heights.clone(), |cell| {
                self.voxels[index(cell)] = WaterVoxel::of_kind(kind);
            });
        }
        let mut shapes = Vec::new();
        for_each_in(neighbourhood, y, MaskKind::Shaped, heights, |cell| {
            if !neighbourhood.block(y, cell).admits_water() {
                self.voxels[index(cell)] = WaterVoxel::of_kind(VoxelKind::Screen);
            }
            shapes.extend(touches_chunk(cell).then_some(cell));
        });
        let mut openings = ShapeCache::new(open_sides);
        let awash = |&cell: &IVec3| Some((cell, self.water_in_shape(cell, neighbourhood, y, &mut openings)?));
        for (cell, voxel) in shapes.iter().filter_map(awash).collect::<Vec<(IVec3, WaterVoxel)>>() {
            self.set(cell, voxel);
        }
    }

    /// The water that is drawn in a shape's cell, though none flows there. The rule is that of still water: it must be able
    /// to enter, and not to run out.
    fn water_in_shape(
        &self,
        cell: IVec3,
        neighbourhood: &Neighbourhood,
        y: i32,
        openings: &mut ShapeCache<Vec<IVec3>>,
    ) -> Option<WaterVoxel> {
        if self.at(cell).has_moved || !DIRECTIONS.iter().any(|&way| self.at(cell + way).is_pool()) {
            return None;
        }
        let neighbour = |way: IVec3| neighbourhood.block(y, cell + way);
        let shape = openings.find(neighbour(IVec3::ZERO), neighbour);
        let beyond = openings[shape].iter().map(|&way| (way, self.at(cell + way)));
        let can_leave =
            |(way, voxel): (IVec3, WaterVoxel)| way.y <= 0 && !voxel.is_pool() && !neighbour(way).is_solid();
        // Water that has moved enters a fence by itself.
        let is_source = |&(way, voxel): &(IVec3, WaterVoxel)| {
            way.y >= 0 && voxel.is_pool() && (self.at(cell).is_closed() || !voxel.has_moved)
        };
        let sources = beyond
            .clone()
            .filter(is_source)
            .map(|(way, voxel)| if way.y > 0 { WaterVoxel::STILL } else { voxel });
        sources.max_by(|a, b| a.depth().total_cmp(&b.depth())).filter(|_| !beyond.clone().any(can_leave))
    }
}

/// The directions in which a shape leaves its cell open to water.
fn open_sides(block: Block, parts: Parts) -> Vec<IVec3> {
    DIRECTIONS
        .into_iter()
        .filter(|&way| !holds_water_back(block) && !Silhouette::of(&parts, way).is_full())
        .collect()
}

/// Visits the cells of a kind in some layers of the field.
#[inline(always)]
fn for_each_in(
    neighbourhood: &Neighbourhood,
    y: i32,
    kind: MaskKind,
    heights: Range<i32>,
    mut visit: impl FnMut(IVec3),
) {
    if !neighbourhood.has_round(kind, y) {
        return;
    }
    for (row, bits) in (0..).zip(neighbourhood.wide_rows(kind, y, heights.clone(), BORDER.z as usize)) {
        let start = IVec3::new(-BORDER.x, heights.start + row / WIDTH, row % WIDTH - BORDER.z);
        let within = bits >> (Neighbourhood::MARGIN as i32 - BORDER.x) & ((1 << WIDTH) - 1);
        ones(within).for_each(|x| visit(start + IVec3::X * x as i32));
    }
}

#[inline(always)]
fn touches_chunk(cell: IVec3) -> bool {
    cell.min_element() >= -1 && cell.max_element() <= CHUNK_SIZE
}

#[inline(always)]
fn index(cell: IVec3) -> usize {
    (cell + BORDER).dot(IVec3::new(1, WIDTH * WIDTH, WIDTH)) as usize
}
