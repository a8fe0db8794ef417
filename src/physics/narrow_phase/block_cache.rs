//! A cache of what skins need to know of the blocks. It is kept by cell, because hundreds of points share each
//! cell.
//!
//! An entry is worked out afresh whenever it is for another cell, or a block near it has changed, so the cache never changes a
//! result.

use glam::IVec3;

use super::blocks::{BlockContact, SphereSweep};
use super::cell_cache::{CellCache, RecentCells};
use super::edge_probes::{EdgeProbe, probes_of};
use crate::math::{BlockBox, BlockPos};
use crate::world::Reader;

/// Cells this far apart along an axis share an entry.
const SPAN: i32 = 16;

pub struct BlockCache {
    cells: Vec<CellCache>,
    recent: RecentCells,
    edges: Vec<Option<SharpEdges>>,
}

/// The probes on the edges of one block.
#[derive(Clone)]
struct SharpEdges {
    cell: BlockPos,
    revision: u64,
    probes: Vec<EdgeProbe>,
}

impl Default for BlockCache {
    fn default() -> Self {
        let entries = SPAN.pow(3) as usize;
        Self {
            cells: vec![CellCache::unknown(); entries],
            recent: RecentCells::default(),
            edges: vec![None; entries],
        }
    }
}

impl BlockCache {
    /// Reports the contacts that keep a sphere out of the blocks.
    #[inline(always)]
    pub fn collide(&mut self, blocks: &mut Reader, sweep: &SphereSweep, found: impl FnMut(BlockContact)) {
        let cell = &mut self.cells[entry(BlockPos::containing(sweep.centre))];
        cell.follow(&sweep.centre, blocks, &mut self.recent);
        cell.collide(blocks, sweep, found);
    }

    /// Calls `found` for points spaced along every sharp edge of the blocks in a region. With each comes a name of 20
    /// bits, which tells it from any other near the same body.
    pub fn edge_probes(
        &mut self,
        blocks: &mut Reader,
        region: BlockBox,
        mut found: impl FnMut(EdgeProbe, u32),
    ) {
        for cell in region.iter() {
            let (known, revision) = (&mut self.edges[entry(cell)], blocks.revision());
            // An edge depends on the parts of the blocks round it, and those on their own neighbours.
            let is_good = |known: &SharpEdges| {
                known.revision == revision
                    || blocks.is_unchanged(BlockBox::from(cell).grown(2), known.revision)
            };
            known.take_if(|known| known.cell != cell || !is_good(known));
            let edges =
                known.get_or_insert_with(|| SharpEdges { cell, revision, probes: probes_of(cell, blocks) });
            edges.revision = revision;
            for (index, &probe) in (0..=u8::MAX).zip(&edges.probes) {
                found(probe, (entry(cell) as u32) << u8::BITS | u32::from(index));
            }
        }
    }
}

#[inline(always)]
fn entry(cell: BlockPos) -> usize {
    (cell.0 & (SPAN - 1)).dot(IVec3::new(1, SPAN, SPAN * SPAN)) as usize
}
