//! A copy of a chunk with a border of one block from each of its neighbours.

use glam::IVec3;

use super::{Face, SIZE, Side};
use crate::math::{ChunkPos, ones};
use crate::world::{Block, World};

const PADDED: usize = SIZE + 2;

pub(super) struct Padded {
    blocks: Box<[Block]>,
    /// For each y and z, a bit for each x: the blocks that are not air, and those that are opaque.
    filled: [[u64; PADDED]; PADDED],
    opaque: [[u64; PADDED]; PADDED],
}

impl Padded {
    /// None where there is plainly nothing to see: open air, and deep rock.
    pub fn copy(world: &World, pos: ChunkPos) -> Option<Self> {
        let is_rock = |pos: ChunkPos| world.chunk(pos).uniform().is_some_and(Block::is_opaque);
        let is_buried =
            || is_rock(pos) && Side::all().into_iter().all(|side| is_rock(ChunkPos(pos.0 + side.normal())));
        if world.chunk(pos).uniform() == Some(Block::AIR) || is_buried() {
            return None;
        }
        let mut padded = Self {
            blocks: vec![Block::AIR; PADDED.pow(3)].into(),
            filled: [[0; PADDED]; PADDED],
            opaque: [[0; PADDED]; PADDED],
        };
        for (neighbour, part) in pos.blocks().grown(1).by_chunk() {
            let chunk = world.chunk(neighbour);
            if chunk.uniform() != Some(Block::AIR) {
                part.iter().for_each(|at| padded.set(at.0 - pos.origin().0, chunk.get(at.local())));
            }
        }
        Some(padded)
    }

    /// For each layer along the side's axis, rows of the blocks that no opaque neighbour covers on that side.
    pub fn exposed(&self, side: Side) -> [[u32; SIZE]; SIZE] {
        let mut layers = [[0; SIZE]; SIZE];
        let next = (side.normal() + 1).as_usizevec3();
        for (y, z) in (0..SIZE).flat_map(|y| (0..SIZE).map(move |z| (y, z))) {
            let row =
                ((self.filled[y + 1][z + 1] >> 1) & !(self.opaque[y + next.y][z + next.z] >> next.x)) as u32;
            match side.axis() {
                0 => ones(row).for_each(|x| layers[x][y] |= 1 << z),
                1 => layers[y][z] = row,
                _ => layers[z][y] = row,
            }
        }
        layers
    }

    /// The look of an exposed face; none between two clear blocks of one kind.
    pub fn face(&self, cell: IVec3, side: Side) -> Option<Face> {
        let (block, front) = (self.get(cell), cell + side.normal());
        if !block.is_opaque() {
            let [right, down] = side.texture_axes();
            let ends = |way: IVec3| {
                block.is_solid() && (self.get(cell + way) != block || self.get(front + way) == block)
            };
            let frame =
                (0..).zip([-right, right, -down, down]).map(|(bit, way)| u8::from(ends(way)) << bit).sum();
            return (self.get(front) != block).then_some(Face { block, corners: [3; 4], frame });
        }
        let [along, across] = side.plane().map(|axis| IVec3::AXES[axis]);
        let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(u, v)| {
            let covers = |offset: IVec3| u8::from(self.get(front + offset).is_opaque());
            match covers(along * u) + covers(across * v) {
                2 => 0,
                sides => 3 - sides - covers(along * u + across * v),
            }
        });
        Some(Face { block, corners, frame: 0 })
    }

    #[inline]
    fn get(&self, cell: IVec3) -> Block {
        self.blocks[Self::index(cell)]
    }

    #[inline]
    fn set(&mut self, cell: IVec3, block: Block) {
        let at = (cell + 1).as_usizevec3();
        self.blocks[Self::index(cell)] = block;
        self.filled[at.y][at.z] |= u64::from(block != Block::AIR) << at.x;
        self.opaque[at.y][at.z] |= u64::from(block.is_opaque()) << at.x;
    }

    #[inline]
    fn index(cell: IVec3) -> usize {
        let at = (cell + 1).as_usizevec3();
        (at.y * PADDED + at.z) * PADDED + at.x
    }
}
