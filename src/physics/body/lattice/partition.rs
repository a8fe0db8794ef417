//! Divides a model's blocks among the cells of a lattice, and decides which cells share their corners.
//!
//! A grid is laid over the model, as fine as the limit on cells allows. The blocks in one box of that grid are a cell
//! only as far as they hang together there, and two cells share a face only if their blocks touch. So two legs move
//! apart freely, however near they are.

use glam::{BVec3, IVec3};
use rustc_hash::FxHashMap;

use crate::math::{BlockBox, BlockPos, DisjointSets};
use crate::physics::broad_phase::box_tree::morton_code;
use crate::physics::tuning::CELLS_IN_A_LATTICE;

/// The places of a model's blocks, in an order in which each can be looked up.
#[derive(Debug, Default)]
pub struct BlockDirectory(Vec<u32>);

impl BlockDirectory {
    /// Each coordinate must be from 0 to 255.
    pub fn of(blocks: impl Iterator<Item = BlockPos>) -> Self {
        let mut keys: Vec<u32> = blocks.filter_map(Self::key).collect();
        keys.sort_unstable();
        Self(keys)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn find(&self, block: BlockPos) -> Option<usize> {
        self.0.binary_search(&Self::key(block)?).ok()
    }

    fn get(&self, nth: usize) -> BlockPos {
        let [x, y, z, _] = self.0[nth].to_le_bytes().map(i32::from);
        BlockPos::new(x, y, z)
    }

    fn key(BlockPos(at): BlockPos) -> Option<u32> {
        Some(u32::from_le_bytes([at.x.try_into().ok()?, at.y.try_into().ok()?, at.z.try_into().ok()?, 0]))
    }

    /// Each two blocks that touch by a face, with the lower first, and the axis that they touch along.
    fn bonds(&self) -> Vec<([usize; 2], usize)> {
        let above = |nth: usize, axis: usize| self.find(self.get(nth).offset(IVec3::AXES[axis]));
        let faces = (0..self.len()).flat_map(|nth| (0..3).map(move |axis| (nth, axis)));
        faces.filter_map(|(nth, axis)| Some(([nth, above(nth, axis)?], axis))).collect()
    }
}

/// Which side of a cell one of its corners is on, along each axis.
pub fn is_high(corner: usize) -> BVec3 {
    BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0)
}

pub struct Partition {
    /// The cell of each block of the index.
    pub owners: Vec<u16>,
    /// The box of each cell, and the points at its corners. Cells that are near each other mostly come together.
    pub cells: Vec<(BlockBox, [u16; 8])>,
    /// Where each point is, in blocks.
    pub points: Vec<IVec3>,
}

impl Partition {
    /// Divides a model of some size into cells that are at least `least_span` blocks wide, as far as its size allows.
    pub fn of(blocks: &BlockDirectory, size: IVec3, least_span: i32) -> Self {
        let bonds = blocks.bonds();
        let is_stray = strays(blocks.len(), &bonds);
        let groupings = (least_span..).map(|span| LatticeGrid::new(size, span));
        let (grid, mut groups) = groupings
            .filter_map(|grid| grid.group(blocks, &bonds, &is_stray).map(|groups| (grid, groups)))
            .next()
            .expect("a grid of one box has one cell");

        let mut leaders: Vec<usize> = (0..blocks.len()).filter(|&nth| groups.find(nth) == nth).collect();
        leaders.sort_by_key(|&nth| morton_code(grid.slot_of(blocks.get(nth)).as_vec3a()));
        let mut owners = vec![0; blocks.len()];
        (0..).zip(&leaders).for_each(|(cell, &leader)| owners[leader] = cell);
        (0..blocks.len()).for_each(|nth| owners[nth] = owners[groups.find(nth)]);
        let boxes: Vec<BlockBox> = leaders.iter().map(|&nth| grid.box_round(blocks.get(nth))).collect();

        let mut corners = shared_corners(&boxes, &owners, &bonds, &is_stray);
        let (mut points, mut numbers) = (Vec::new(), vec![0; 8 * boxes.len()]);
        for corner in 0..numbers.len() {
            if corners.find(corner) == corner {
                numbers[corner] = points.len() as u16;
                points.push(place_of_corner(&boxes, corner));
            }
            numbers[corner] = numbers[corners.find(corner)];
        }
        Self { owners, cells: boxes.into_iter().zip(numbers.as_chunks().0.iter().copied()).collect(), points }
    }
}

/// Says of each block whether it is outside the model's largest piece, as an eye that floats before a face is.
fn strays(count: usize, bonds: &[([usize; 2], usize)]) -> Vec<bool> {
    let (mut pieces, mut sizes) = (DisjointSets::new(count), vec![0_u32; count]);
    bonds.iter().for_each(|&([a, b], _)| pieces.join(a, b));
    (0..count).for_each(|nth| sizes[pieces.find(nth)] += 1);
    let largest = (0..count).max_by_key(|&nth| sizes[nth]);
    (0..count).map(|nth| Some(pieces.find(nth)) != largest).collect()
}

/// Joins the corners of the cells, of which each has eight in turn. A cell with a stray block in it has no bond that
/// would hold that block, so it shares its corners with every cell that has one in the same place.
fn shared_corners(
    boxes: &[BlockBox],
    owners: &[u16],
    bonds: &[([usize; 2], usize)],
    is_stray: &[bool],
) -> DisjointSets {
    let mut corners = DisjointSets::new(8 * boxes.len());
    for &(blocks, axis) in bonds {
        let ([lower, upper], bit) = (blocks.map(|block| 8 * usize::from(owners[block])), 1 << axis);
        for corner in (0..8).filter(|corner| lower != upper && corner & bit == 0) {
            corners.join(lower + corner + bit, upper + corner);
        }
    }
    let mut has_stray = vec![false; boxes.len()];
    owners.iter().zip(is_stray).for_each(|(&cell, stray)| has_stray[usize::from(cell)] |= stray);
    let all = || (0..8 * boxes.len()).map(|corner| (place_of_corner(boxes, corner), corner));
    let sticky: FxHashMap<IVec3, usize> = all().filter(|(_, corner)| has_stray[corner / 8]).collect();
    for (other, corner) in all().filter_map(|(place, corner)| Some((*sticky.get(&place)?, corner))) {
        corners.join(other, corner);
    }
    corners
}

fn place_of_corner(boxes: &[BlockBox], corner: usize) -> IVec3 {
    let cell = boxes[corner / 8];
    IVec3::select(is_high(corner % 8), cell.max().0 + 1, cell.min().0)
}

/// A grid that fits a model's box exactly. Its boxes are whole blocks, and differ in width by at most one.
struct LatticeGrid {
    size: IVec3,
    counts: IVec3,
}

impl LatticeGrid {
    fn new(size: IVec3, span: i32) -> Self {
        Self { size, counts: ((size + span / 2) / span).max(IVec3::ONE) }
    }

    fn slot_of(&self, BlockPos(block): BlockPos) -> IVec3 {
        block * self.counts / self.size
    }

    fn box_round(&self, block: BlockPos) -> BlockBox {
        let start = |slot: IVec3| (slot * self.size + self.counts - 1) / self.counts;
        let slot = self.slot_of(block);
        BlockBox::new(BlockPos(start(slot)), BlockPos(start(slot + 1) - 1))
    }

    /// Groups the blocks into cells, unless those would be too many. A stray block joins any cell in its box.
    fn group(
        &self,
        blocks: &BlockDirectory,
        bonds: &[([usize; 2], usize)],
        is_stray: &[bool],
    ) -> Option<DisjointSets> {
        let (mut slots, mut firsts) = (Vec::with_capacity(blocks.len()), FxHashMap::default());
        for nth in 0..blocks.len() {
            slots.push(self.slot_of(blocks.get(nth)));
            let first = firsts.entry(slots[nth]).or_insert(nth);
            *first = if is_stray[*first] { nth } else { *first };
            if firsts.len() > CELLS_IN_A_LATTICE {
                return None;
            }
        }
        let mut groups = DisjointSets::new(blocks.len());
        bonds.iter().filter(|([a, b], _)| slots[*a] == slots[*b]).for_each(|&([a, b], _)| groups.join(a, b));
        (0..blocks.len()).filter(|&nth| is_stray[nth]).for_each(|nth| groups.join(nth, firsts[&slots[nth]]));
        let cells = (0..blocks.len()).filter(|&nth| groups.find(nth) == nth).count();
        (cells <= CELLS_IN_A_LATTICE).then_some(groups)
    }
}
