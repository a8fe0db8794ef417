//! Rectangles into the vertices that the block shader unpacks.

use glam::IVec3;

use super::Side;
use super::faces::{Face, Rectangle};
use super::shading::Corner;
use crate::world::{Block, Finish};

/// A corner of a rectangle.
///
/// The first word is x, y and z in the chunk (6 bits each), the side (3; 6 and 7 are a plant's two sprigs), whether
/// it is at the far end along and across the rows (1 each), whether it is lowered to the surface of water (1), and
/// the index of the block's kind (8). The second is its [`Corner`] (15 bits), whether it glows (1), the block's
/// state (12), and the edges that have a frame (4).
pub(crate) type Vertex = [u32; 2];

/// Four vertices, anticlockwise, to be split along the diagonal from the first.
pub(crate) type Quad = [Vertex; 4];

const SUNK: u32 = 1 << 23;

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

    /// What all its vertices share.
    #[inline(always)]
    fn words(self, origin: IVec3, side: u8) -> (u32, u32) {
        let glows = matches!(self.block.finish(), Finish::Bright | Finish::Dim);
        (
            place(origin) | u32::from(side) << 18 | u32::from(self.block.kind().index()) << 24,
            u32::from(glows) << 15 | u32::from(self.block.state()) << 16 | u32::from(self.frame) << 28,
        )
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
