//! Rectangles into the vertices that the block shader unpacks.

use glam::IVec3;

use super::Side;
use super::faces::{Face, Rectangle};
use super::shading::Corner;
use crate::world::{Block, Finish};

/// A corner of a rectangle.
///
/// The first word is x, y and z in the chunk (6 bits each), the side (3; 6 is a ramp's slope, and 6 and 7 are a
/// plant's two sprigs), whether it is at the far end along and across the rows (1 each), whether it is lowered to the
/// surface of water (1), the index of the block's kind (7), and whether that has a facing (1). The second is its
/// [`Corner`] (15 bits), whether it glows (1), a paint's state or else its [`dressing`] (12), and the edges that have
/// a frame (4).
pub(crate) type Vertex = [u32; 2];

/// Four vertices, anticlockwise, to be split along the diagonal from the first.
pub(crate) type Quad = [Vertex; 4];

const SUNK: u32 = 1 << 23;
const SLOPE: u8 = 6;

/// How a face is drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    /// Each [`Corner`], first in the lowest bits.
    corners: u64,
    block: Block,
    /// For glass, a bit for each edge where its sheet ends: the texture's left, right, top and bottom.
    pub frame: u8,
    /// For water: whether its top is a little below the cell's.
    pub sunk: bool,
}

impl Face for Look {
    /// Short enough for fog to be worked out at the corners.
    const LONGEST: usize = 8;

    /// Only in a direction in which its shading does not change.
    #[inline(always)]
    fn stretches(self) -> [bool; 2] {
        let corners = self.corners;
        [(corners ^ corners >> 16) & 0x0000_ffff_0000_ffff == 0, (corners ^ corners >> 32) as u32 == 0]
    }
}

impl Look {
    #[inline(always)]
    pub fn new(block: Block, corners: [Corner; 4]) -> Self {
        let corners = (0..4).fold(0, |all, corner| all | u64::from(corners[corner]) << (16 * corner));
        Self { corners, block, frame: 0, sunk: false }
    }

    #[inline(always)]
    pub fn quad(self, side: Side, Rectangle { cell, size: [width, height] }: Rectangle) -> Quad {
        let [along, across] = side.plane();
        let (first, second) = self.words(cell + side.normal().max(IVec3::ZERO), side.0);
        let light = |corner: u32| u32::from((self.corners >> (16 * corner)) as Corner);
        let vertex = |corner: u32| {
            let (u, v) = (corner & 1, corner >> 1);
            let is_on_top = if side.axis() == 1 { side.normal().y > 0 } else { v == 1 };
            let step = u * width * place(along) + v * height * place(across);
            [
                (first + step) | corner << 21 | (SUNK * u32::from(self.sunk && is_on_top)),
                second | light(corner),
            ]
        };
        let (b, d) = if along.cross(across).dot(side.normal()) > 0 { (1, 2) } else { (2, 1) };
        let quad = [vertex(0), vertex(b), vertex(3), vertex(d)];
        // Split through the brighter pair of corners, so that one dark corner does not streak across the face.
        let turn = usize::from(light(0) + light(3) < light(1) + light(2));
        [quad[turn], quad[turn + 1], quad[turn + 2], quad[(turn + 3) % 4]]
    }

    /// A plant. All its vertices are at its cell's corner, and the shader spreads them.
    pub fn sprigs(self, cell: IVec3) -> [Quad; 2] {
        [6, 7].map(|sprig| {
            let (first, second) = self.words(cell, sprig);
            [0, 1, 3, 2].map(|corner| [first | corner << 21, second | u32::from(self.corners as Corner)])
        })
    }

    /// A face of a ramp, by its corners. With no side it is the slope.
    pub fn facet(self, side: Option<Side>, corners: [IVec3; 4]) -> Quad {
        let middle = corners.iter().sum::<IVec3>();
        std::array::from_fn(|corner| {
            let (first, second) = self.words(corners[corner], side.map_or(SLOPE, |side| side.0));
            let [along, across] = side
                .unwrap_or(Side(2))
                .plane()
                .map(|way| u32::from((4 * corners[corner] - middle).dot(way) > 0));
            [
                first | along << 21 | across << 22,
                second | u32::from((self.corners >> (16 * corner)) as Corner),
            ]
        })
    }

    /// What all its vertices share.
    #[inline(always)]
    fn words(self, origin: IVec3, side: u8) -> (u32, u32) {
        let glows = matches!(self.block.finish(), Finish::Bright | Finish::Dim);
        let (kind, facing) = (self.block.kind(), self.block.facing());
        let tint = if kind == Block::PAINT { self.block.state().into() } else { 0 };
        let state = facing.map_or(tint, |facing| dressing(self.block, facing, side));
        (
            place(origin)
                | u32::from(side) << 18
                | u32::from(kind.index()) << 24
                | u32::from(facing.is_some()) << 31,
            u32::from(glows) << 15 | state << 16 | u32::from(self.frame) << 28,
        )
    }
}

/// How the texture lies on a block that has a facing: which of its three layers (2 bits), by how many quarters it is
/// turned (2), and whether it runs (1) or whirls (1). The top layer is for the side that acts.
#[cold]
fn dressing(block: Block, facing: IVec3, side: u8) -> u32 {
    let (material, quarters) = (
        block.material(),
        [IVec3::X, IVec3::Z, IVec3::NEG_X].iter().position(|&way| way == facing).map_or(0, |turn| turn + 1),
    );
    let acts = match side {
        SLOPE => true,
        _ if material.wind > 0.0 => Side(side).normal() == facing,
        _ => Side(side).normal() == IVec3::Y,
    };
    if acts {
        1 | (quarters as u32) << 2 | u32::from(material.belt > 0.0) << 4 | u32::from(material.wind > 0.0) << 5
    } else {
        0
    }
}

/// Where a vertex is in its chunk.
#[inline]
pub(crate) fn position([first, _]: Vertex) -> IVec3 {
    IVec3::new(first as i32, first as i32 >> 6, first as i32 >> 12) & 63
}

#[inline(always)]
fn place(at: IVec3) -> u32 {
    (at.x | at.y << 6 | at.z << 12) as u32
}
