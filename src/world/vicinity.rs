//! A column of chunks and the eight round it: all that its light and its meshes depend on.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::{IVec2, IVec3};

use super::{Chunk, Sort, WORLD, World};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

const SIZE: usize = CHUNK_SIZE as usize;
/// From the air under the world to the air over it.
const HEIGHTS: RangeInclusive<i32> = WORLD.min().0.y / CHUNK_SIZE - 1..=WORLD.max().0.y / CHUNK_SIZE + 1;

pub(crate) struct Vicinity {
    /// For each height, by z and then x.
    layers: Vec<[[Arc<Chunk>; 3]; 3]>,
}

/// The whole height of the world in a column of chunks.
pub(crate) fn column_blocks(column: IVec2) -> BlockBox {
    let [bottom, top] =
        [WORLD.min(), WORLD.max()].map(|end| ChunkPos::in_column(column, end.chunk().0.y).blocks());
    bottom.union(top)
}

impl Vicinity {
    /// A wide row holds a chunk's own cells from this bit on, with half of each neighbour's on either side.
    pub const MARGIN: usize = SIZE / 2;

    pub fn new(world: &World, column: IVec2) -> Self {
        let layer = |y| {
            [-1, 0, 1]
                .map(|z| [-1, 0, 1].map(|x| world.chunk(ChunkPos::in_column(column + IVec2::new(x, z), y))))
        };
        Self { layers: HEIGHTS.map(layer).collect() }
    }

    /// The middle column's chunk at a height.
    pub fn chunk(&self, y: i32) -> &Chunk {
        &self.layer(y)[1][1]
    }

    /// That chunk and the 26 that touch it.
    pub fn round(&self, y: i32) -> impl Iterator<Item = &Chunk> {
        (y - 1..=y + 1).flat_map(|y| self.layer(y).as_flattened()).map(|chunk| &**chunk)
    }

    /// The wide rows of a sort of block round the chunk at height `y`. They are for each of `heights` and then each
    /// z, which runs `border` cells past both ends. Both are counted from the chunk's corner.
    pub fn wide_rows(&self, sort: Sort, y: i32, heights: Range<i32>, border: usize) -> Vec<u64> {
        let mut wide = Vec::with_capacity(heights.len() * (SIZE + 2 * border));
        for (pos, part) in BlockBox::new(at_height(heights.start), at_height(heights.end - 1)).by_chunk() {
            let rows = self
                .layer(y + pos.0.y)
                .each_ref()
                .map(|three| three.each_ref().map(|chunk| chunk.masks().rows(sort)));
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

    /// Wide rows, for each z from `-MARGIN`, of where anything in the chunks from a height up breaks the sun's beam.
    pub fn shadow_from(&self, y: i32) -> [u64; 2 * SIZE] {
        let mut shadow = [0; 2 * SIZE];
        let layers = (y.max(*HEIGHTS.start())..*HEIGHTS.end()).map(|y| self.layer(y));
        for layer in
            layers.filter(|layer| layer.as_flattened().iter().any(|chunk| chunk.masks().has(Sort::Shade)))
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
    u64::from(west) >> Vicinity::MARGIN
        | u64::from(own) << Vicinity::MARGIN
        | u64::from(east) << (Vicinity::MARGIN + SIZE)
}
