//! Packs faces into the vertices that the block shader reads.

use glam::IVec3;

use super::Side;
use super::faces::{MergeKey, Rectangle};
use super::shading::CornerLight;
use super::textures::{TextureLayout, UNLIT, texture_set};
use super::weeds::Weed;
use crate::world::Block;

/// A corner of a rectangle, packed into two words.
///
/// | word | bits | meaning |
/// |---|---|---|
/// | 0 | 0–17 | x, y and z within the chunk, 6 bits each |
/// | | 18–20 | the side; 6 and 7 are a plant's two quads |
/// | | 21, 22 | whether it is at the far end along the rows, and across them |
/// | | 23 | whether it is lowered to the surface of water |
/// | | 24–30 | the block's [`texture_set`] |
/// | | 31 | whether its texture has a layout of its own |
/// | 1 | 0–14 | its [`CornerLight`] |
/// | | 15 | whether the block glows |
/// | | 16–27 | the [`packed_layout`] if it has one, or else the code of its tint |
/// | | 28–31 | the edges of glass that have a frame |
pub(crate) type BlockVertex = [u32; 2];

/// Four vertices, anticlockwise, to be split along the diagonal from the first.
pub(crate) type Quad = [BlockVertex; 4];

const SUNK: u32 = 1 << 23;

/// Everything that decides how a face is drawn. Only faces of equal styles merge.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FaceStyle {
    /// The four values of [`CornerLight`], with the first in the lowest bits.
    corners: u64,
    block: Block,
    /// For glass, a bit for each edge at which the sheet ends: the texture's left, right, top and bottom.
    pub frame: u8,
    /// For water, whether its top is a little below the top of the cell.
    pub sunk: bool,
}

impl MergeKey for FaceStyle {
    /// Rectangles stay short, because the shader works out fog only at their corners.
    const LONGEST: usize = 8;

    /// A face merges only in a direction in which its shading does not change.
    #[inline(always)]
    fn stretches(self) -> [bool; 2] {
        let corners = self.corners;
        [(corners ^ corners >> 16) & 0x0000_ffff_0000_ffff == 0, (corners ^ corners >> 32) as u32 == 0]
    }
}

impl FaceStyle {
    #[inline(always)]
    pub fn new(block: Block, corners: [CornerLight; 4]) -> Self {
        let corners = (0..4).fold(0, |all, corner| all | u64::from(corners[corner]) << (16 * corner));
        Self { corners, block, frame: 0, sunk: false }
    }

    #[inline(always)]
    pub fn quad(self, side: Side, Rectangle { cell, size: [width, height] }: Rectangle) -> Quad {
        let [along, across] = side.plane();
        let (first, second) = self.words(cell + side.normal().max(IVec3::ZERO), side.0);
        let light = |corner: u32| u32::from((self.corners >> (16 * corner)) as CornerLight);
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
        // The quad is split through its brighter pair of corners, so that one dark corner does not streak across it.
        let turn = usize::from(light(0) + light(3) < light(1) + light(2));
        [quad[turn], quad[turn + 1], quad[turn + 2], quad[(turn + 3) % 4]]
    }

    /// The two crossed quads of a plant. All their vertices are at the cell's corner, and the shader spreads them.
    pub fn sprigs(self, cell: IVec3) -> [Quad; 2] {
        [6, 7].map(|sprig| {
            let (first, second) = self.words(cell, sprig);
            [0, 1, 3, 2].map(|corner| [first | corner << 21, second | u32::from(self.corners as CornerLight)])
        })
    }

    /// The bits of both words that all the vertices of a face share.
    #[inline(always)]
    fn words(self, origin: IVec3, side: u8) -> (u32, u32) {
        let glows = self.block.shines();
        // Of the cubes, only logs, lamps and blocks that act have any state.
        let is_lamp = self.block.kind() == Block::LAMP;
        let has_layout = (self.block.state() != 0 && !is_lamp) || self.block.acts();
        let state = match has_layout {
            true => packed_layout(self.block, Side(side)),
            false if is_lamp && !glows => Block::paint(UNLIT).tint_code().into(),
            false => self.block.tint_code().into(),
        };
        (
            place(origin)
                | u32::from(side) << 18
                | texture_set(self.block) << 24
                | u32::from(has_layout) << 31,
            u32::from(glows) << 15 | state << 16 | u32::from(self.frame) << 28,
        )
    }
}

/// The two crossed quads of a weed. In place of a texture set, its vertices hold the number of the weed.
pub fn weed_sprigs(weed: Weed, cell: IVec3, light: CornerLight) -> [Quad; 2] {
    let sprigs = FaceStyle::new(Block::TUFT, [light; 4]).sprigs(cell);
    sprigs.map(|quad| quad.map(|[first, second]| [first & !(127 << 24) | (weed as u32) << 24, second]))
}

/// Says how the texture lies on one side of a block. From the lowest bit it gives the layer (2 bits), the number of
/// quarter turns (2), whether the texture spins (1), and its speed in quarters of a metre a second (7).
#[cold]
fn packed_layout(block: Block, side: Side) -> u32 {
    let TextureLayout { face, quarter_turns, speed, spins } = TextureLayout::of(block, side.normal());
    face as u32 | quarter_turns << 2 | u32::from(spins) << 4 | ((speed * 4.0) as u32) << 5
}

/// The position of a vertex within its chunk.
#[inline]
pub(crate) fn position([first, _]: BlockVertex) -> IVec3 {
    IVec3::new(first as i32, first as i32 >> 6, first as i32 >> 12) & 63
}

#[inline(always)]
fn place(at: IVec3) -> u32 {
    (at.x | at.y << 6 | at.z << 12) as u32
}
