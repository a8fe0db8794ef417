//! Covers the water that something bears. Where it lies level and calm, its faces merge as those of still water do.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use glam::{IVec3, Vec2, Vec3};

use super::field::WaterField;
use super::lattice::{CLEARANCE, COLUMNS, SOUNDING_REACH, WaterCorner};
use super::vertex::{WaterQuad, WaterVertex, nearest};
use crate::math::{CHUNK_SIZE, smoothstep};
use crate::meshing::faces::{MergeKey, Rectangle};
use crate::meshing::vertex::FaceStyle;
use crate::meshing::{SIZE, Side};
use crate::world::CURRENT_STEP;
use crate::world::ChunkLight;

/// The number of corners along each edge of a chunk.
const CORNERS: usize = SIZE + 1;
/// Heights are rounded to this, in m, so that a pool that has all but settled is flat.
const HEIGHT_STEP: f32 = 1.0 / 160.0;
/// A surface that is farther than this from any in the last mesh is a new one, and does not glide there, in m.
const LONGEST_GLIDE: f32 = 1.0;
/// Water foams more and more between these speeds, in m/s, and between these slopes.
const FOAMING_SPEEDS: [f32; 2] = [1.2, 7.0];
const FOAMING_SLOPES: [f32; 2] = [0.15, 1.2];
/// The sky is looked for this many cells above the surface.
const SKY_REACH: i32 = SOUNDING_REACH + 1;

/// For each upright line of corners in a chunk, the heights of the first few surfaces that cross it.
#[derive(Default)]
pub struct SurfaceHeights(Vec<ArrayVec<f32, 3>>);

/// A corner's vertex if all four of a face are alike, so that the face may merge with others.
#[derive(Clone, Copy, Default, PartialEq)]
struct LevelPatch(Option<WaterVertex>);

impl MergeKey for LevelPatch {
    const LONGEST: usize = FaceStyle::LONGEST;

    fn stretches(self) -> [bool; 2] {
        [self.0.is_some(); 2]
    }
}

pub struct SurfaceMesher<'a> {
    field: &'a WaterField<'a>,
    light: &'a ChunkLight,
    last_heights: Option<&'a SurfaceHeights>,
    known: RefCell<KnownCorners>,
}

/// The corners that have been worked out so far.
struct KnownCorners {
    /// For each corner in the chunk, its index in `vertices` plus one, or else 0.
    slots: Vec<u16>,
    vertices: Vec<WaterVertex>,
    heights: SurfaceHeights,
}

impl<'a> SurfaceMesher<'a> {
    pub fn new(
        field: &'a WaterField,
        light: &'a ChunkLight,
        last_heights: Option<&'a SurfaceHeights>,
    ) -> Self {
        let heights = SurfaceHeights(vec![ArrayVec::new(); CORNERS.pow(2)]);
        let known = KnownCorners { slots: vec![0; CORNERS.pow(3)], vertices: Vec::new(), heights };
        Self { field, light, last_heights, known: known.into() }
    }

    pub fn into_heights(self) -> SurfaceHeights {
        self.known.into_inner().heights
    }

    pub fn add_faces(&self, quads: &mut Vec<WaterQuad>) {
        let WaterField { pools, cover, .. } = self.field;
        let grid = &mut [[LevelPatch::default(); SIZE]; SIZE];
        for side in Side::all().into_iter().filter(|side| side.normal() != IVec3::Y) {
            let keep = |Rectangle { cell, .. }, _| quads.extend(self.flank(cell, side));
            pools.exposed(cover, side).merge(side, grid, |_| LevelPatch(None), keep);
        }
        // The top comes last, since it is most often what the rest is seen through.
        let (up, keep) = (Side::facing(IVec3::Y), |rectangle, _| quads.extend(self.top(rectangle)));
        pools.exposed(pools, up).merge(up, grid, |cell| self.patch(cell), keep);
    }

    /// The vertex at one corner of a cell. Each coordinate of the `step` to it is 0 or 1.
    #[inline(always)]
    pub fn corner(&self, cell: IVec3, step: IVec3) -> WaterVertex {
        let corner = (cell + step).as_usizevec3();
        let slot = (corner.y * CORNERS + corner.z) * CORNERS + corner.x;
        let known = &mut *self.known.borrow_mut();
        match known.slots[slot].checked_sub(1) {
            Some(index) => known.vertices[usize::from(index)],
            None => self.work_out(cell + step, (3 - step.x - 2 * step.z) as usize, slot, known),
        }
    }

    /// The levels of the sun and the lamps at a corner.
    pub fn light_at(&self, corner: IVec3) -> Vec2 {
        for rise in [IVec3::Y, IVec3::ZERO] {
            let cells = COLUMNS.into_iter().map(|step| corner + step + rise);
            let levels = cells.filter_map(|cell| Some(self.light_in(cell)?.extend(1.0))).sum::<Vec3>();
            if levels.z > 0.0 {
                return levels.truncate() / levels.z;
            }
        }
        Vec2::ZERO
    }

    /// The light lags behind a pool that drains, and may still have the shade of the water that was over a cell. So the
    /// sun is taken from the brightest of the dry cells just above.
    #[inline(always)]
    fn light_in(&self, cell: IVec3) -> Option<Vec2> {
        let mut light = self.light.open_at(cell)?;
        let mut above = cell;
        while light.sun < 15 && above.y < (cell.y + SKY_REACH).min(CHUNK_SIZE) {
            above.y += 1;
            let voxel = self.field.at(above);
            if !voxel.has_moved || voxel.is_pool() {
                break;
            }
            light.sun = light.sun.max(self.light.at(above).sun);
        }
        Some(Vec2::new(light.sun.into(), light.lamp.into()))
    }

    #[inline(never)]
    fn work_out(&self, corner: IVec3, home: usize, slot: usize, known: &mut KnownCorners) -> WaterVertex {
        let point = WaterCorner::new(&|cell| self.field.at(cell), corner, home);
        let height = f32::from(nearest(point.at.y / HEIGHT_STEP)) * HEIGHT_STEP;
        let normal = Vec3::new(-point.slope.x, 1.0, -point.slope.y).normalize();
        let rush = smoothstep(FOAMING_SPEEDS[0], FOAMING_SPEEDS[1], point.current.length())
            + smoothstep(FOAMING_SLOPES[0], FOAMING_SLOPES[1], point.slope.length());
        let foam = (0.52 * rush).min(0.75).max((1.7 * point.impact.sqrt().sqrt()).min(0.95));
        // A depth is rounded as a height is, and for the same reason.
        let depth = f32::from(nearest(point.depth * 64.0)) / 64.0;
        let mut vertex =
            WaterVertex::new(point.at.with_y(height), normal, self.light_at(corner), [depth, foam]);
        vertex.motion =
            (point.current / CURRENT_STEP).extend(0.0).extend(0.0).to_array().map(|steps| steps as i8);

        if point.at.y != corner.y as f32 {
            let line = slot % CORNERS.pow(2);
            let heights = &mut known.heights.0[line];
            if !heights.contains(&height) {
                heights.try_push(height).ok();
            }
            vertex = vertex.risen_from(self.last_height(line, height).unwrap_or(height));
        }
        if !point.is_pinched {
            known.vertices.push(vertex);
            known.slots[slot] = known.vertices.len() as u16;
        }
        vertex
    }

    /// Where the surface that is now at a height on a line of corners was in the last mesh.
    fn last_height(&self, line: usize, height: f32) -> Option<f32> {
        let distance = |last: &f32| (last - height).abs();
        let near =
            self.last_heights?.0.get(line)?.iter().copied().filter(|last| distance(last) < LONGEST_GLIDE);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    #[inline(always)]
    fn patch(&self, cell: IVec3) -> LevelPatch {
        let [first, others @ ..] = TOP_CORNERS.map(|step| self.corner(cell, step).anywhere());
        // A shore has no depth, and its corners may have moved sideways.
        LevelPatch((first.shade[2] > 0 && others == [first; 3]).then_some(first))
    }

    /// The face over a rectangle of cells. Water that is pressed against a ceiling has none.
    #[inline(always)]
    fn top(&self, Rectangle { cell, size: [width, length] }: Rectangle) -> Option<WaterQuad> {
        let span = IVec3::new(width as i32 - 1, 0, length as i32 - 1);
        let quad = TOP_CORNERS.map(|step| self.corner(cell + span * step, step));
        let is_at_ceiling = |vertex: &WaterVertex| vertex.position().y >= (cell.y + 1) as f32;
        Some(quad)
            .filter(|quad| !(self.field.at(cell + IVec3::Y).is_closed() && quad.iter().all(is_at_ceiling)))
    }

    /// The face on a side of a cell, or under it, unless the slope of the surface has closed it up.
    fn flank(&self, cell: IVec3, side: Side) -> Option<WaterQuad> {
        let ([along, across], start) = (side.plane(), side.normal().max(IVec3::ZERO));
        let quad = [IVec3::ZERO, along, along + across, across].map(|step| self.corner(cell, start + step));
        let [a, b, c, d] = quad.map(|vertex| vertex.position().y);
        let is_upright = side.axis() != 1;
        let has_area = !is_upright || (d - a).max(c - b) > 1.5 * CLEARANCE;
        has_area.then(|| quad.map(|vertex| vertex.facing(side.normal().as_vec3(), is_upright)))
    }
}

/// The steps from a cell to the corners of its top, anticlockwise.
const TOP_CORNERS: [IVec3; 4] =
    [IVec3::new(0, 1, 0), IVec3::new(0, 1, 1), IVec3::new(1, 1, 1), IVec3::new(1, 1, 0)];
