//! A chunk into plain vertex buffers: hidden faces gone, equal faces merged, corners shaded.
//!
//! The mesher works on a padded copy of the chunk, so its loops have no border cases. Bit rows find the
//! visible faces 32 at a time, and a greedy sweep merges those of one block and shading into rectangles.

mod padded;

use std::ops::Range;

use glam::IVec3;

use crate::math::{BlockBox, CHUNK_SIZE, ChunkPos, ones};
use crate::world::{Block, Finish, World};
use padded::Padded;

const SIZE: usize = CHUNK_SIZE as usize;

/// One of a block's six sides: +X, −X, +Y, −Y, +Z, −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side(u8);

impl Side {
    pub fn all() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(Self)
    }

    pub fn axis(self) -> usize {
        usize::from(self.0 / 2)
    }

    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.0.is_multiple_of(2) { 1 } else { -1 }
    }

    /// The ways that its texture runs, to the right and down, as the block shader lays it.
    fn texture_axes(self) -> [IVec3; 2] {
        if self.axis() == 1 { [IVec3::X, IVec3::Z] } else { [IVec3::Y.cross(self.normal()), IVec3::NEG_Y] }
    }

    /// The axes along a face's rows and across them.
    fn plane(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis()]
    }
}

/// A corner of a rectangle, as the block shader unpacks it.
///
/// The first word is x, y and z in the chunk (6 bits each), the side (3), the openness of the corner from
/// 0 to 3 (2), and whether it is at the far end along and across the rows (1 each). The second is the
/// index of the block's kind (8 bits), its state (12), whether it glows (1), and the edges that have a frame (4).
pub(crate) type Vertex = [u32; 2];

/// Rectangles of four vertices, anticlockwise, to be split along the diagonal from the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChunkMesh {
    pub vertices: Vec<Vertex>,
    /// The opaque rectangles of each side, so that a side that faces away can be skipped whole.
    pub opaque: [Range<u32>; 6],
    pub clear: Range<u32>,
}

/// What must be equal for two faces to merge.
#[derive(Clone, Copy, Default, PartialEq)]
struct Face {
    block: Block,
    /// The openness of each corner: near and far along the row, then the same in the next row.
    corners: [u8; 4],
    /// For glass, a bit for each edge where its sheet ends: the texture's left, right, top and bottom.
    frame: u8,
}

/// The chunks whose meshes show any block of a box, in a face or in the shading of a corner.
pub(crate) fn chunks_showing(region: BlockBox) -> impl Iterator<Item = ChunkPos> {
    region.grown(1).by_chunk().map(|(pos, _)| pos)
}

pub(crate) fn mesh_chunk(world: &World, pos: ChunkPos) -> ChunkMesh {
    let mut mesh = ChunkMesh::default();
    let Some(padded) = Padded::copy(world, pos) else { return mesh };
    let mut clear = Vec::new();
    for side in Side::all() {
        let start = mesh.vertices.len() as u32 / 4;
        for (layer, rows) in (0..).zip(padded.exposed(side)).filter(|(_, rows)| *rows != [0; SIZE]) {
            merge_layer(&padded, side, layer, rows, |face, quad| match face.block.finish() {
                Finish::Clear => clear.extend(quad),
                _ => mesh.vertices.extend(quad),
            });
        }
        mesh.opaque[usize::from(side.0)] = start..mesh.vertices.len() as u32 / 4;
    }
    let start = mesh.vertices.len() as u32 / 4;
    mesh.vertices.extend(clear);
    mesh.clear = start..mesh.vertices.len() as u32 / 4;
    mesh
}

/// Covers the exposed faces of one layer with rectangles. `rows` has a bit for each.
fn merge_layer(
    padded: &Padded,
    side: Side,
    layer: i32,
    mut rows: [u32; SIZE],
    mut emit: impl FnMut(Face, [Vertex; 4]),
) {
    let [along, across] = side.plane().map(|axis| IVec3::AXES[axis]);
    let cell = |u: usize, v: usize| IVec3::AXES[side.axis()] * layer + along * u as i32 + across * v as i32;
    let mut faces = [[Face::default(); SIZE]; SIZE];
    for (v, row) in rows.iter_mut().enumerate() {
        for u in ones(*row) {
            match padded.face(cell(u, v), side) {
                Some(face) => faces[v][u] = face,
                None => *row &= !(1 << u),
            }
        }
    }

    for v in 0..SIZE {
        while rows[v] != 0 {
            let u = rows[v].trailing_zeros() as usize;
            let face = faces[v][u];
            // A face stretches only in a direction in which its shading does not change.
            let [a, b, c, d] = face.corners;
            let run = if a == b && c == d { (rows[v] >> u).trailing_ones() as usize } else { 1 };
            let width = faces[v][u..u + run].iter().take_while(|&&other| other == face).count();
            let bits = (u32::MAX >> (SIZE - width)) << u;
            let continues = |&next: &usize| {
                a == c
                    && b == d
                    && rows[next] & bits == bits
                    && faces[next][u..u + width].iter().all(|&other| other == face)
            };
            let height = 1 + (v + 1..SIZE).take_while(continues).count();
            rows[v..v + height].iter_mut().for_each(|row| *row &= !bits);
            emit(face, quad(face, side, cell(u, v), [along * width as i32, across * height as i32]));
        }
    }
}

fn quad(face: Face, side: Side, cell: IVec3, [along, across]: [IVec3; 2]) -> [Vertex; 4] {
    let origin = cell + side.normal().max(IVec3::ZERO);
    let mut order = if along.cross(across).dot(side.normal()) > 0 { [0, 1, 3, 2] } else { [0, 2, 3, 1] };
    // Split through the brighter pair of corners, so that one dark corner does not streak across the face.
    let [a, b, c, d] = face.corners;
    if a + d < b + c {
        order.rotate_left(1);
    }
    let look = u32::from(face.block.kind().index())
        | u32::from(face.block.state()) << 8
        | u32::from(face.block.finish() == Finish::Glowing) << 20
        | u32::from(face.frame) << 21;
    order.map(|corner: u8| {
        let at = (origin + along * i32::from(corner & 1) + across * i32::from(corner >> 1)).as_uvec3();
        let (side, openness) = (u32::from(side.0), u32::from(face.corners[usize::from(corner)]));
        [at.x | at.y << 6 | at.z << 12 | side << 18 | openness << 21 | u32::from(corner) << 23, look]
    })
}

#[cfg(test)]
mod tests;
