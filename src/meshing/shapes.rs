//! Meshes the shaped blocks, one by one. They have a mesh of their own, whose vertices are twice as large as a cube's.

use std::ops::Range;

use glam::{IVec3, Vec2};

use super::faces::CellMask;
use super::facets::Facet;
use super::probing::{CornerShade, Prober};
use super::shading::occlusion;
use super::textures::TextureLayer;
use super::{MOST_QUADS, Side};
use crate::world::{Appearance, DIRECTIONS, Part};

/// In a chunk whose shapes have more facets than this, a shape that is walled in on all sides is not drawn. A house has
/// a tenth as many, and a solid fill of fences has ten times as many.
const CROWDED: usize = 65_536;

/// A corner of a facet, packed into four words.
///
/// | word | bits | meaning |
/// |---|---|---|
/// | 0 | 0–29 | x, y and z within the chunk, in sixteenths plus 16, 10 bits each |
/// | | 30 | whether it glows |
/// | 1 | 0–8 | the normal's x, y and z plus 2, 3 bits each |
/// | | 9–14 | the direction from the middle of the facet plus 1, 2 bits each |
/// | | 16–31 | the texture's layer |
/// | 2 | 0–15 | the texture coordinates in texels plus 16, a byte each |
/// | | 16–31 | the levels of the sun and the lamps in sixteenths, a byte each |
/// | 3 | 0–11 | the tint, as three hex digits |
/// | | 12–21 | the texture's scrolling, in 64ths of its length a second |
/// | | 24–31 | the brightness that occlusion and the finish leave, in 255ths |
pub(crate) type ShapeVertex = [u32; 4];

/// Four vertices, anticlockwise, to be split along the diagonal from the first.
pub(crate) type ShapeQuad = [ShapeVertex; 4];

/// A part of a shapes' mesh that is drawn or skipped as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeGroup {
    /// The opaque facets that face one way.
    Side(Side),
    /// Opaque slopes.
    Slopes,
    Leaves,
    Glass,
}

const GROUPS: usize = 9;

impl ShapeGroup {
    fn of(facet: &Facet) -> Self {
        match facet.layer {
            TextureLayer::Glass { .. } => Self::Glass,
            TextureLayer::Kind(kind, _) if kind.appearance() == Appearance::Leafy => Self::Leaves,
            _ if facet.face.normal == facet.face.way => Self::Side(Side::facing(facet.face.way)),
            _ => Self::Slopes,
        }
    }

    fn index(self) -> usize {
        match self {
            Self::Side(side) => side.index(),
            Self::Slopes => 6,
            Self::Leaves => 7,
            Self::Glass => 8,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShapeMesh {
    pub quads: Vec<ShapeQuad>,
    pub ranges: ShapeRanges,
}

/// For each group, the index at which its quads end in the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShapeRanges([u32; GROUPS]);

impl ShapeRanges {
    pub fn of(&self, group: ShapeGroup) -> Range<u32> {
        group.index().checked_sub(1).map_or(0, |before| self.0[before])..self.0[group.index()]
    }
}

impl ShapeMesh {
    pub(super) fn new(prober: &Prober, opaque: &CellMask) -> Self {
        let shapes = prober.shapes;
        let is_crowded = shapes.own().map(|(_, shape)| shape.facets.len()).sum::<usize>() > CROWDED;
        let is_walled_in =
            |cell: IVec3| DIRECTIONS.iter().all(|way| opaque.has(cell + way) || shapes.cells.has(cell + way));
        let mut groups = [const { Vec::new() }; GROUPS];
        let mut room = MOST_QUADS;
        for (cell, shape) in shapes.own().filter(|&(cell, _)| !(is_crowded && is_walled_in(cell))) {
            let shown = shape.facets.iter().filter(|(facet, covered)| {
                let side = Side::facing(facet.face.way);
                !covered.as_ref().is_some_and(|covered| shapes.is_hidden(cell, shape.block, side, covered))
            });
            // Facets in one plane share the light of its corners.
            let mut lit: Option<((IVec3, i32), [CornerShade; 4])> = None;
            for (facet @ Facet { face, .. }, _) in shown.take(room) {
                let plane = (face.normal, face.corners[0].dot(face.normal));
                lit.take_if(|(known, _)| *known != plane);
                let (_, corners) = lit.get_or_insert_with(|| (plane, prober.shape_corners(cell, face)));
                let facet = facet.framed(|point| shapes.is_glass_at(cell, point));
                groups[ShapeGroup::of(&facet).index()].push(quad(cell, &facet, corners));
                room -= 1;
            }
        }
        let mut end = 0;
        let ends = groups.each_ref().map(|group| {
            end += group.len() as u32;
            end
        });
        Self { quads: groups.concat(), ranges: ShapeRanges(ends) }
    }
}

/// Packs a facet, given the light at the corners of its plane.
fn quad(cell: IVec3, facet: &Facet, [near, along, across, far]: &[CornerShade; 4]) -> ShapeQuad {
    let Facet { face, uvs, tint: [red, green, blue], .. } = facet;
    let pack = |at: IVec3, bits: i32| (at.x | at.y << bits | at.z << (2 * bits)) as u32;
    let (plane, middle) = (Side::facing(face.way).plane(), face.corners.iter().sum::<IVec3>());
    let tint = pack(IVec3::from([blue, green, red].map(|channel| i32::from(channel / 17))), 4);
    let is_glass = matches!(facet.layer, TextureLayer::Glass { .. });
    let shades = face.corners.map(|corner| {
        let share =
            Vec2::from(plane.map(|way| corner.dot(way).clamp(0, Part::UNIT) as f32)) / Part::UNIT as f32;
        near.lerp(*along, share.x).lerp(across.lerp(*far, share.x), share.y)
    });
    let vertex = |index: usize| {
        let (corner, shade, uv) = (face.corners[index], shades[index], (uvs[index] + Part::UNIT).as_uvec2());
        let occlusion = if is_glass || facet.glows { 1.0 } else { occlusion(shade.z) };
        let levels = (shade * 16.0 + 0.5).as_uvec3();
        [
            pack((cell + 1) * Part::UNIT + corner, 10) | u32::from(facet.glows) << 30,
            pack(face.normal + 2, 3)
                | pack((4 * corner - middle).signum() + 1, 2) << 9
                | facet.layer.index() << 16,
            uv.x | uv.y << 8 | levels.x << 16 | levels.y << 24,
            tint | ((facet.scroll * 64.0 + 0.5) as u32) << 12
                | ((occlusion * facet.shade * 255.0 + 0.5) as u32) << 24,
        ]
    };
    // The quad is split through its brighter pair of corners, so that one dark corner does not streak across it.
    let turn = usize::from(shades[0].z + shades[2].z < shades[1].z + shades[3].z);
    std::array::from_fn(|index| vertex((index + turn) % 4))
}

/// The position of a vertex within its chunk, in sixteenths.
pub(crate) fn shape_position([first, ..]: ShapeVertex) -> IVec3 {
    (IVec3::new(first as i32, first as i32 >> 10, first as i32 >> 20) & 1023) - Part::UNIT
}
