//! The blocks of a box that is being exported, in the order in which a schematic or a blueprint lists them.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::export::ExportError;
use super::grid::CellGrid;
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};
use crate::task::Task;
use crate::world::{Block, Chunk, Model, Reader, SPREAD_LIMIT, World};

pub struct Cutout {
    /// A world with nothing but the box's blocks, so that no fence joins what was outside.
    alone: World,
    /// The chunks that have blocks, sorted by Y, then Z, then X.
    chunks: Vec<(ChunkPos, Arc<Chunk>)>,
    region: BlockBox,
}

impl Cutout {
    /// `model` holds the blocks that were gathered from `region`.
    pub fn new(model: &Model, region: BlockBox) -> Self {
        let alone = model.staged();
        let mut chunks: Vec<_> = model.chunks().map(|pos| (pos, alone.chunk(pos))).collect();
        chunks.sort_unstable_by_key(|(ChunkPos(pos), _)| [pos.y, pos.z, pos.x]);
        Self { alone, chunks, region }
    }

    pub fn grid(&self) -> CellGrid {
        CellGrid { size: self.region.size() }
    }

    pub fn reader(&self) -> Reader<'_> {
        self.alone.reader()
    }

    /// Visits each block other than air in the grid's order, with its index there and its place in the world. It fails
    /// if the blocks are too scattered to be imported again.
    pub fn visit(&self, task: &Task, mut visit: impl FnMut(u64, BlockPos, Block)) -> Result<(), ExportError> {
        // An import will cut the box into chunks at other places than the world does, so those chunks are counted.
        let (mut imported, mut last) = (FxHashSet::default(), None);
        task.begin("Exporting", self.chunks.len() * CHUNK_SIZE as usize);
        for (band, y) in self.bands() {
            task.advance(band.len())?;
            for (z, (pos, chunk)) in (0..CHUNK_SIZE).flat_map(|z| band.iter().map(move |chunk| (z, chunk))) {
                let start = pos.origin().offset(IVec3::new(0, y, z));
                let row = BlockBox::new(start, start.offset(IVec3::X * (CHUNK_SIZE - 1)));
                for (pos, block) in chunk.blocks_in(row) {
                    let at = BlockPos(pos.0 - self.region.min().0);
                    if last.replace(at.chunk()) != last {
                        imported.insert(at.chunk());
                    }
                    visit(self.grid().index(at.0), pos, block);
                }
            }
            if imported.len() > SPREAD_LIMIT {
                return Err(ExportError::TooWide);
            }
        }
        Ok(())
    }

    /// Each row of chunks along X, once for each height within them, in the grid's order.
    fn bands(&self) -> impl Iterator<Item = (&[(ChunkPos, Arc<Chunk>)], i32)> {
        let layers = self.chunks.chunk_by(|(a, _), (b, _)| a.0.y == b.0.y);
        layers.flat_map(|layer| {
            let bands = layer.chunk_by(|(a, _), (b, _)| a.0.z == b.0.z);
            (0..CHUNK_SIZE).flat_map(move |y| bands.clone().map(move |band| (band, y)))
        })
    }
}
