//! Meshes the outlines of a square of columns, as the land is drawn beyond the view distance.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::Side;
use super::textures::{TextureFace, TextureLayer};
use crate::math::CHUNK_SIZE;
use crate::world::{Block, ColumnOutline, GroundPost, TreeBox};

/// A skirt hangs this far below the edge of its column, in metres.
const SKIRT: f32 = 24.0;
/// The units of a vertex's place in a metre.
pub(crate) const FAR_UNITS: f32 = 16.0;

/// A vertex as `far_land.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FarVertex {
    /// Its place from the corner of the square, at a height of zero. The fourth number is unused, here and below.
    place: [i16; 4],
    normal: [i8; 4],
    /// The layers of the textures that show from above and from the side.
    layers: [u16; 2],
}

/// A part of a column's mesh that is drawn or skipped as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FarPart {
    /// The ground, and the crowns of the trees.
    Land,
    /// The rest of the trees.
    Details,
    /// Walls under the column's edges, which close the gap to a neighbour that is drawn in blocks.
    Skirts,
    Water,
}

pub(crate) struct FarMesh {
    pub quads: Vec<[FarVertex; 4]>,
    pub ranges: FarRanges,
}

/// Where the quads of each part of each column end. A part's columns follow each other, so that their ranges join up.
pub(crate) struct FarRanges(Vec<u32>);

impl FarRanges {
    pub fn of(&self, part: FarPart, column: usize) -> Range<u32> {
        let index = part as usize * FarMesh::COLUMNS + column;
        index.checked_sub(1).map_or(0, |before| self.0[before])..self.0[index]
    }
}

impl FarMesh {
    /// The columns along a side of the square.
    pub const SIDE: i32 = 4;
    const COLUMNS: usize = Self::SIDE.pow(2) as usize;

    /// The place of each column within the square, in the order of their ranges.
    pub fn columns() -> impl Iterator<Item = IVec2> {
        (0..Self::COLUMNS as i32).map(|column| IVec2::new(column % Self::SIDE, column / Self::SIDE))
    }

    pub fn new(outline_of: impl FnMut(IVec2) -> Option<ColumnOutline>) -> Self {
        let outlines: Vec<Option<ColumnOutline>> = Self::columns().map(outline_of).collect();
        let (mut quads, mut ends) = (Vec::new(), Vec::new());
        for part in [FarPart::Land, FarPart::Details, FarPart::Skirts, FarPart::Water] {
            for (column, outline) in Self::columns().zip(&outlines) {
                if let Some(outline) = outline {
                    let corner = (column * CHUNK_SIZE).as_vec2().extend(0.0).xzy();
                    OutlineMesher { outline, corner, quads: &mut quads }.add(part);
                }
                ends.push(quads.len() as u32);
            }
        }
        Self { quads, ranges: FarRanges(ends) }
    }

    /// The heights of its lowest and its highest vertex, in metres.
    pub fn heights(&self) -> [f32; 2] {
        let heights = self.quads.as_flattened().iter().map(|vertex| f32::from(vertex.place[1]) / FAR_UNITS);
        heights.fold([0.0; 2], |[low, high], height| [low.min(height), high.max(height)])
    }
}

/// Adds the quads of one column.
struct OutlineMesher<'a> {
    outline: &'a ColumnOutline,
    corner: Vec3,
    quads: &'a mut Vec<[FarVertex; 4]>,
}

/// The corners of a square, anticlockwise from above.
const SQUARE: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
const CELLS: i32 = ColumnOutline::POSTS - 1;

impl OutlineMesher<'_> {
    fn add(&mut self, part: FarPart) {
        let ColumnOutline { ground, trees, water } = self.outline;
        // A column that is all alike has one cell.
        let cells = if ground.iter().all(|post| *post == ground[0]) { 1 } else { CELLS };
        let step = CELLS / cells;
        match part {
            FarPart::Land => {
                for cell in (0..cells * cells).map(|cell| IVec2::new(cell % cells, cell / cells)) {
                    let posts = SQUARE.map(|corner| (cell + corner) * step);
                    let GroundPost { cover, flank, .. } = self.post(posts[0]);
                    self.add_quad(posts.map(|post| self.point(post)), [cover, flank]);
                }
                trees.iter().filter(|tree| !tree.is_detail).for_each(|tree| self.add_box(tree));
            }
            FarPart::Details => {
                trees.iter().filter(|tree| tree.is_detail).for_each(|tree| self.add_box(tree))
            }
            FarPart::Skirts => {
                for (edge, along) in (0..4).flat_map(|edge| (0..cells).map(move |along| (edge, along))) {
                    let (start, way) = (SQUARE[edge] * CELLS, SQUARE[(edge + 1) % 4] - SQUARE[edge]);
                    let posts = [along, along + 1].map(|along| start + way * along * step);
                    let ([from, to], down) = (posts.map(|post| self.point(post)), Vec3::NEG_Y * SKIRT);
                    self.add_quad([from, from + down, to + down, to], [self.post(posts[0]).flank; 2]);
                }
            }
            FarPart::Water => {
                if let Some(level) = water.filter(|&level| ground.iter().any(|post| post.height < level)) {
                    let corners = SQUARE.map(|corner| self.point(corner * CELLS).with_y(level as f32));
                    self.add_quad(corners, [Block::WATER; 2]);
                }
            }
        }
    }

    fn post(&self, post: IVec2) -> GroundPost {
        self.outline.ground[(post.y * ColumnOutline::POSTS + post.x) as usize]
    }

    fn point(&self, post: IVec2) -> Vec3 {
        (post * ColumnOutline::SPACING).extend(self.post(post).height).xzy().as_vec3()
    }

    /// Adds the top and the sides of a box.
    fn add_box(&mut self, &TreeBox { block, foot, width, height, .. }: &TreeBox) {
        let half = Vec3::new(width, height, width) / 2.0;
        for normal in Side::all().map(|side| side.normal().as_vec3()).into_iter().filter(|way| way.y >= 0.0) {
            let along = normal.yzx();
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|(u, v)| foot + (Vec3::Y + normal + along * u + normal.cross(along) * v) * half);
            self.add_quad(corners, [block; 2]);
        }
    }

    /// Adds a quad whose corners run anticlockwise. Its blocks are those that show from above and from the side.
    fn add_quad(&mut self, corners: [Vec3; 4], [cover, flank]: [Block; 2]) {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
        let layers = [(cover, TextureFace::Top), (flank, TextureFace::Side)]
            .map(|(block, face)| TextureLayer::of(block, face).index() as u16);
        self.quads.push(corners.map(|at| FarVertex {
            place: ((self.corner + at) * FAR_UNITS).extend(0.0).as_i16vec4().to_array(),
            normal: (normal * 127.0).extend(0.0).as_i8vec4().to_array(),
            layers,
        }));
    }
}
