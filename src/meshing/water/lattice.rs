//! Moves the corners of cells onto the surface of the water.
//!
//! The mesh has the faces that the wet cells would have as cubes, and only their corners move. Where a corner goes depends
//! on nothing but the cells near it, so all the faces that share it agree, in whichever chunk they are. A corner goes to the
//! mean height of the water in the four columns round it. Two corners that are one above the other mostly go to the same
//! place, so the steps between layers close up into one slope.

use glam::{IVec3, Vec2, Vec3};

use super::voxel::{VoxelKind, WaterVoxel};

/// The surface is looked for this many cells above and below a corner. A higher step in it is drawn as a cliff.
pub const SOUNDING_REACH: i32 = 3;
/// Water is drawn this far below its level, in m.
pub(crate) const WATER_DIP: f32 = 0.1;
/// Water that is too shallow for that is drawn at this share of its depth.
const SHALLOW_SHARE: f32 = 0.3;
/// The surface stays this far above a floor, in m, so that the two do not z-fight.
pub const CLEARANCE: f32 = 0.0125;
/// A corner of a shore is cut off by moving it this far along X and Z, in m.
const ROUNDING: f32 = 0.25;

/// The steps from a corner to the four cells under it.
pub const COLUMNS: [IVec3; 4] =
    [IVec3::new(-1, -1, -1), IVec3::new(0, -1, -1), IVec3::new(-1, -1, 0), IVec3::new(0, -1, 0)];

/// A corner of a cell, as the water has moved it.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaterCorner {
    pub at: Vec3,
    /// The rise of the surface for each metre along X and Z.
    pub slope: Vec2,
    pub current: Vec2,
    /// The depth of the water, up to a metre.
    pub depth: f32,
    /// The amount of the heaviest fall that lands beside it, as a share of a cell.
    pub impact: f32,
    /// Whether it lies between two walls that meet at an edge, so that each side has a point of its own.
    pub is_pinched: bool,
}

/// What is found in one column, by following its water up or its air down.
#[derive(Clone, Copy)]
struct Sounding {
    /// The cell at which that ends.
    voxel: WaterVoxel,
    /// The height of the surface, or else of the bottom of that cell.
    height: f32,
    depth: f32,
    /// The cell over it, and whether the one under it is closed.
    over: WaterVoxel,
    is_grounded: bool,
}

impl Sounding {
    #[inline(always)]
    fn from(voxels: &impl Fn(IVec3) -> WaterVoxel, start: IVec3) -> Self {
        let (mut cell, mut voxel) = (start, voxels(start));
        if voxel.is_wet() {
            while voxel.is_full() && cell.y < start.y + SOUNDING_REACH && voxels(cell + IVec3::Y).is_wet() {
                cell.y += 1;
                voxel = voxels(cell);
            }
        }
        while !voxel.is_wet() && cell.y > start.y - SOUNDING_REACH && !voxels(cell - IVec3::Y).is_closed() {
            cell.y -= 1;
            voxel = voxels(cell);
        }
        let under = voxels(cell - IVec3::Y);
        let height = cell.y as f32 + if voxel.is_wet() { drawn_depth(voxel, under) } else { 0.0 };
        let depth = if under.is_wet() { 1.0 } else { voxel.depth() };
        Self { voxel, height, depth, over: voxels(cell + IVec3::Y), is_grounded: under.is_closed() }
    }

    /// Whether the water fills all the room under a ceiling, and so has no surface.
    fn is_confined(&self) -> bool {
        self.voxel.is_full() && self.over.kind == VoxelKind::Wall
    }
}

/// The height that a wet cell is drawn up to, from its bottom.
#[inline(always)]
pub fn drawn_depth(voxel: WaterVoxel, under: WaterVoxel) -> f32 {
    let dipped = voxel.depth() - WATER_DIP;
    if under.is_full() { dipped } else { dipped.max(CLEARANCE + SHALLOW_SHARE * voxel.depth()) }
}

impl WaterCorner {
    /// Moves a corner. `home` is the index in [`COLUMNS`] of the column whose face it is part of.
    #[inline(always)]
    pub fn new(voxels: &impl Fn(IVec3) -> WaterVoxel, corner: IVec3, home: usize) -> Self {
        let cells = COLUMNS.map(|step| corner + step);
        let mut under = cells.map(voxels);
        let is_pinched =
            [[0, 3], [1, 2]].iter().any(|pair| pair.iter().all(|&column| under[column].is_closed()));
        if is_pinched && !under[home].is_closed() {
            under[3 - home] = WaterVoxel::of_kind(VoxelKind::Wall);
        }
        let mut point = Self { at: corner.as_vec3(), is_pinched, ..Self::default() };
        if !under.iter().any(|voxel| voxel.is_pool()) {
            point.depth = 1.0;
            return point;
        }
        let mut soundings = [None; 4];
        for column in (0..4).filter(|&column| !under[column].is_closed()) {
            soundings[column] = Some(Sounding::from(voxels, cells[column]));
        }
        let found = || soundings.iter().flatten();
        if found().any(|sounding| sounding.voxel.has_moved) {
            point.follow(&soundings);
            point.keep_between_blocks(voxels, corner, under);
        } else {
            // Still water keeps the shape that a chunk's own mesh gives it, so the two meet.
            let is_top = |sounding: &Sounding| sounding.height < corner.y as f32;
            let has_surface = found().any(|sounding| sounding.voxel.is_wet() && !sounding.is_confined());
            point.at.y -= if has_surface && found().all(is_top) { WATER_DIP } else { 0.0 };
            point.depth = 1.0;
        }
        point
    }

    /// Takes the mean of the columns that have a surface. On a shore the water thins to nothing.
    #[inline(always)]
    fn follow(&mut self, soundings: &[Option<Sounding>; 4]) {
        let found = || soundings.iter().flatten();
        let wet = || found().filter(|sounding| sounding.voxel.is_wet());
        let share = (wet().count() as f32).recip();
        self.current = wet().map(|sounding| sounding.voxel.current()).sum::<Vec2>() * share;
        self.depth = wet().map(|sounding| sounding.depth).sum::<f32>() * share;
        let struck = wet().filter(|sounding| sounding.voxel.is_pool() && sounding.over.is_fall());
        self.impact = struck.map(|sounding| sounding.over.depth()).fold(0.0, f32::max);

        // The air beside a fall is no shore, or a narrow lip would be all shore.
        let is_lip = wet().any(|sounding| sounding.voxel.is_fall());
        let counts =
            |sounding: &Sounding| if sounding.voxel.is_wet() { !sounding.is_confined() } else { !is_lip };
        let heights = soundings.map(|sounding| Some(sounding.filter(counts)?.height));
        let count = heights.iter().flatten().count();
        if count == 0 {
            return;
        }
        let mean = heights.iter().flatten().sum::<f32>() / count as f32;
        let [a, b, c, d] = heights.map(|height| height.unwrap_or(mean));
        (self.at.y, self.slope) = (mean, Vec2::new(b + d - a - c, c + d - a - b) / 2.0);

        let dry_ground =
            found().filter(|sounding| !sounding.voxel.is_wet() && sounding.is_grounded && !is_lip);
        if let Some(ground) = dry_ground.map(|sounding| sounding.height).reduce(f32::max) {
            (self.at.y, self.depth) = (ground + CLEARANCE, 0.0);
            self.round_off(soundings);
        }
    }

    /// Moves a point of a shore towards the one column that differs from the other three, if there is one.
    fn round_off(&mut self, soundings: &[Option<Sounding>; 4]) {
        let [Some(a), Some(b), Some(c), Some(d)] = soundings else { return };
        let is_wet = [a, b, c, d].map(|sounding| sounding.voxel.is_wet());
        let is_alone = |&column: &usize| is_wet.iter().filter(|&&other| other == is_wet[column]).count() == 1;
        if let Some(column) = (0..4).find(is_alone) {
            self.at += (2 * COLUMNS[column] + 1).with_y(0).as_vec3() * ROUNDING;
        }
    }

    /// Keeps the point over the floors of its water, and under the ceilings. A corner that is under water stays there.
    #[inline(always)]
    fn keep_between_blocks(
        &mut self,
        voxels: &impl Fn(IVec3) -> WaterVoxel,
        corner: IVec3,
        under: [WaterVoxel; 4],
    ) {
        let columns = || (0..4).map(|column| (corner + COLUMNS[column], under[column]));
        let first_block = |cell: IVec3, way: i32| {
            let mut cells = (1..=SOUNDING_REACH + 1).map(|steps| cell + IVec3::Y * way * steps);
            cells.find(|&cell| voxels(cell).is_closed()).map(|cell| cell.y as f32)
        };
        if self.at.y > corner.y as f32 {
            let open = || columns().filter(|(_, voxel)| !voxel.is_closed());
            let is_submerged =
                open().all(|(cell, voxel)| voxel.is_pool() && voxels(cell + IVec3::Y).is_pool());
            let ceilings = open().filter_map(|(cell, _)| first_block(cell, 1));
            self.at.y = if is_submerged { corner.y as f32 } else { ceilings.fold(self.at.y, f32::min) };
        } else if self.at.y < (corner.y - 1) as f32 + CLEARANCE {
            let floors =
                columns().filter(|(_, voxel)| voxel.is_pool()).filter_map(|(cell, _)| first_block(cell, -1));
            self.at.y = floors.map(|floor| floor + 1.0 + CLEARANCE).fold(self.at.y, f32::max);
        }
    }
}

/// The height of the drawn surface over or under a point, if water has moved there and its surface is within a few cells.
#[cfg(any(feature = "client", test))]
pub(crate) fn water_surface_at(world: &crate::world::World, point: glam::DVec3) -> Option<f64> {
    let own = crate::math::BlockPos::containing(point);
    let voxels = |cell: IVec3| {
        let pos = own.offset(cell);
        world.sample_water(pos).map_or_else(|| WaterVoxel::of_block(world.block(pos)), WaterVoxel::of_sample)
    };
    let column = Some(voxels(IVec3::ZERO))
        .filter(|voxel| !voxel.is_closed())
        .map(|_| Sounding::from(&voxels, IVec3::ZERO));
    let column =
        column.filter(|column| column.voxel.is_pool() && column.voxel.has_moved && !column.is_confined())?;
    let top = (column.height - column.voxel.depth() + WATER_DIP).round() as i32;
    let [a, b, c, d] = [0, 1, 2, 3].map(|corner| {
        let corner_pos = IVec3::new(corner & 1, top + 1, corner >> 1);
        WaterCorner::new(&voxels, corner_pos, 3 - corner as usize).at.y
    });
    // The face is split along the diagonal from its first corner to its last.
    let Vec3 { x, z, .. } = (point - own.0.as_dvec3()).as_vec3();
    let height = if x > z { a + (b - a) * x + (d - b) * z } else { a + (c - a) * z + (d - c) * x };
    Some(f64::from(own.0.y) + f64::from(height))
}
