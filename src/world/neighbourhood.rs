//! A column of chunks and the eight columns round it. The light and the meshes of the middle column depend on nothing
//! else.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::{IVec2, IVec3};

use super::{Block, Chunk, MaskKind, WORLD, World};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

const SIZE: usize = CHUNK_SIZE as usize;
/// The heights of the chunks, from the layer of air under the world to the layer over it.
const HEIGHTS: RangeInclusive<i32> = WORLD.min().0.y / CHUNK_SIZE - 1..=WORLD.max().0.y / CHUNK_SIZE + 1;

pub(crate) struct Neighbourhood {
    /// The 3 × 3 chunks at each height, indexed by z and then x.
    layers: Vec<[[Arc<Chunk>; 3]; 3]>,
}

/// The box of a column of chunks, over the whole height of the world.
pub(crate) fn column_blocks(column: IVec2) -> BlockBox {
    let [bottom, top] =
        [WORLD.min(), WORLD.max()].map(|end| ChunkPos::in_column(column, end.chunk().0.y).blocks());
    bottom.union(top)
}

impl Neighbourhood {
    /// A wide row is 64 cells along x, as bits. The middle chunk's own cells start at this bit, and half of each
    /// neighbour's lie on either side.
    pub const MARGIN: usize = SIZE / 2;

    pub fn new(world: &World, column: IVec2) -> Self {
        Self::of(column, |pos| world.chunk(pos))
    }

    pub fn of(column: IVec2, mut chunk: impl FnMut(ChunkPos) -> Arc<Chunk>) -> Self {
        let layer = |y| {
            [-1, 0, 1].map(|z| [-1, 0, 1].map(|x| chunk(ChunkPos::in_column(column + IVec2::new(x, z), y))))
        };
        Self { layers: HEIGHTS.map(layer).collect() }
    }

    /// The middle column's chunk at a height.
    pub fn chunk(&self, y: i32) -> &Chunk {
        &self.layer(y)[1][1]
    }

    /// A block in or next to the chunk at height `y`. Its cell is counted from that chunk's corner.
    #[inline]
    pub fn block(&self, y: i32, cell: IVec3) -> Block {
        let (ChunkPos(step), local) = (BlockPos(cell).chunk(), BlockPos(cell).local());
        self.layer(y + step.y)[(step.z + 1) as usize][(step.x + 1) as usize].get(local)
    }

    /// Whether the chunk at height `y`, or one that touches it, may have a block of a kind.
    pub fn has_round(&self, kind: MaskKind, y: i32) -> bool {
        self.round(y).any(|chunk| chunk.masks().has(kind))
    }

    /// The middle column's chunk at a height, and the 26 chunks that touch it.
    pub fn round(&self, y: i32) -> impl Iterator<Item = &Chunk> {
        (y - 1..=y + 1).flat_map(|y| self.layer(y).as_flattened()).map(|chunk| &**chunk)
    }

    /// The wide rows of one mask round the chunk at height `y`. They are ordered by the cell's height, over `heights`,
    /// and then by z, which runs `border` cells past both ends of the chunk. Both are counted from the chunk's corner.
    pub fn wide_rows(&self, kind: MaskKind, y: i32, heights: Range<i32>, border: usize) -> Vec<u64> {
        let mut wide = Vec::with_capacity(heights.len() * (SIZE + 2 * border));
        for (pos, part) in BlockBox::new(at_height(heights.start), at_height(heights.end - 1)).by_chunk() {
            let rows = self
                .layer(y + pos.0.y)
                .each_ref()
                .map(|three| three.each_ref().map(|chunk| chunk.masks().rows(kind)));
            for local in part.min().local().y as usize..=part.max().local().y as usize {
                for (three, span) in rows.iter().zip([SIZE - border..SIZE, 0..SIZE, 0..border]) {
                    let [west, own, east] = three.map(|rows| &rows[local][span.clone()]);
                    wide.extend(
                        west.iter().zip(own).zip(east).map(|((&west, &own), &east)| join([west, own, east])),
                    );
                }
            }
        }
        wide
    }

    /// The shadow that the chunks from height `y` up cast straight down, as a wide row for each z from `-MARGIN`.
    pub fn shadow_from(&self, y: i32) -> [u64; 2 * SIZE] {
        let mut shadow = [0; 2 * SIZE];
        let layers = (y.max(*HEIGHTS.start())..*HEIGHTS.end()).map(|y| self.layer(y));
        for layer in
            layers.filter(|layer| layer.as_flattened().iter().any(|chunk| chunk.masks().has(MaskKind::Shade)))
        {
            for (z, row) in (Self::MARGIN..).zip(&mut shadow) {
                *row |= join(layer[z / SIZE].each_ref().map(|chunk| chunk.masks().shadow[z % SIZE]));
            }
        }
        shadow
    }

    fn layer(&self, y: i32) -> &[[Arc<Chunk>; 3]; 3] {
        &self.layers[(y.clamp(*HEIGHTS.start(), *HEIGHTS.end()) - HEIGHTS.start()) as usize]
    }
}

fn at_height(y: i32) -> BlockPos {
    BlockPos(IVec3::Y * y)
}

#[inline]
fn join([west, own, east]: [u32; 3]) -> u64 {
    u64::from(west) >> Neighbourhood::MARGIN
        | u64::from(own) << Neighbourhood::MARGIN
        | u64::from(east) << (Neighbourhood::MARGIN + SIZE)
}
