//! What skins need to know of the blocks, remembered cell by cell. Hundreds of points share each cell.
//!
//! An entry is worked out afresh whenever it is for another cell or an older world, so what is remembered
//! never changes a result.

use glam::{DVec3, IVec3, Vec3A};

use super::blocks::{Sweep, Wall};
use super::surroundings::Surroundings;
use crate::math::{BlockBox, BlockPos, ones};
use crate::world::{Reader, Wedge};

/// Cells this far apart along an axis share an entry.
const SPAN: i32 = 16;
const EDGES: usize = 12;
const BARBS_PER_EDGE: u32 = 4;

pub struct Site {
    surroundings: Vec<Surroundings>,
    edges: Vec<Option<SharpEdges>>,
}

/// A point on a sharp edge of the blocks, which a skin must be kept off between its own points.
pub struct Barb {
    pub position: DVec3,
    /// Points away from the block, between the edge's two faces.
    pub outward: Vec3A,
    /// Unique near a body, in 20 bits.
    pub name: u32,
}

/// A bit for each edge of a block that sticks out, and for each of those that ends with this block.
#[derive(Clone, Copy)]
struct SharpEdges {
    cell: BlockPos,
    revision: u64,
    sharp: u16,
    ending: u16,
}

impl Default for Site {
    fn default() -> Self {
        let entries = SPAN.pow(3) as usize;
        Self { surroundings: vec![Surroundings::unknown(); entries], edges: vec![None; entries] }
    }
}

impl Site {
    /// Reports the walls that keep a sphere out of the blocks.
    #[inline(always)]
    pub fn walls(&mut self, blocks: &mut Reader, sweep: &Sweep, found: impl FnMut(Wall)) {
        self.surroundings[entry(BlockPos::containing(sweep.centre))].walls(blocks, sweep, found);
    }

    /// Calls `found` for points spaced along every sharp edge of the blocks in a region.
    pub fn barbs(&mut self, blocks: &mut Reader, region: BlockBox, mut found: impl FnMut(Barb)) {
        for cell in region.iter() {
            let known = &mut self.edges[entry(cell)];
            known.take_if(|known| known.cell != cell || known.revision != blocks.revision());
            let SharpEdges { sharp, ending, .. } = *known.get_or_insert_with(|| SharpEdges::of(cell, blocks));
            for edge in ones(sharp) {
                let (axis, [u, v]) = edge_of_a_block(edge);
                let start = cell.offset((u + v).max(IVec3::ZERO)).bounds().min;
                for step in 0..BARBS_PER_EDGE + u32::from(ending >> edge & 1) {
                    found(Barb {
                        position: start + DVec3::AXES[axis] * (f64::from(step) / f64::from(BARBS_PER_EDGE)),
                        outward: (u + v).as_vec3a(),
                        name: (entry(cell) << 8 | edge << 4) as u32 | step,
                    });
                }
            }
        }
    }
}

impl SharpEdges {
    fn of(cell: BlockPos, blocks: &mut Reader) -> Self {
        let mut edges = Self { cell, revision: blocks.revision(), sharp: 0, ending: 0 };
        for edge in 0..if blocks.is_solid(cell) { EDGES } else { 0 } {
            let (axis, [u, v]) = edge_of_a_block(edge);
            let mut is_sharp = |at: BlockPos| {
                // A ramp has the edges of its floor and of its back.
                let has_it =
                    |wedge: Wedge| [u, v].iter().any(|&side| side == IVec3::NEG_Y || side == -wedge.downhill);
                [u, v, u + v].into_iter().all(|side| !blocks.is_solid(at.offset(side)))
                    && blocks.is_solid(at)
                    && Wedge::of(at, blocks.block(at)).is_none_or(has_it)
            };
            if is_sharp(cell) {
                edges.sharp |= 1 << edge;
                edges.ending |= u16::from(!is_sharp(cell.offset(IVec3::AXES[axis]))) << edge;
            }
        }
        edges
    }
}

#[inline(always)]
fn entry(cell: BlockPos) -> usize {
    (cell.0 & (SPAN - 1)).dot(IVec3::new(1, SPAN, SPAN * SPAN)) as usize
}

/// The axis that an edge runs along, and the normals of its two faces.
fn edge_of_a_block(edge: usize) -> (usize, [IVec3; 2]) {
    let axis = edge / 4;
    (axis, [1, 2].map(|side| IVec3::AXES[(axis + side) % 3] * if edge & side == 0 { -1 } else { 1 }))
}
