//! The faces between cells that light does not cross, because slabs, stairs, slopes or carpets close them.

use glam::IVec3;

use super::{ChunkLight, DIRECTIONS, Neighbourhood, ShapeCache, Silhouette};
use crate::math::{CHUNK_SIZE, ones};

const MARGIN: i32 = Neighbourhood::MARGIN as i32;
const SIDE: i32 = CHUNK_SIZE + 2 * MARGIN;

/// The closed faces in a chunk and its margin.
pub(super) struct Barriers {
    /// For each axis, a [wide row](Neighbourhood::MARGIN) for each y and z. A cell's bit is set if the face between it
    /// and the next cell along that axis is closed.
    pub rows: [Vec<u64>; 3],
}

impl Barriers {
    /// Finds the barriers within the margin of the chunk at height `y`, given the cells there whose shapes are roofing.
    /// A face is closed if the shapes on its two sides cover it between them.
    pub fn new(neighbourhood: &Neighbourhood, y: i32, roofing: &[u64]) -> Self {
        let mut barriers = Self { rows: [(); 3].map(|()| vec![0; roofing.len()]) };
        let mut silhouettes = ShapeCache::new(|block, parts| {
            DIRECTIONS.map(|way| Silhouette::of(if block.stops_light() { &parts } else { &[] }, way))
        });
        let find = |cache: &mut ShapeCache<_>, cell: IVec3| {
            cache.find(neighbourhood.block(y, cell), |way| neighbourhood.block(y, cell + way))
        };
        for cell in wide_cells(roofing) {
            let own = find(&mut silhouettes, cell);
            for (side, way) in DIRECTIONS.into_iter().enumerate() {
                let Some((row, bit)) = wide_place(cell + way) else { continue };
                let ours = &silhouettes[own][side];
                let mut is_closed = ours.is_full();
                if !is_closed && side % 2 == 0 && roofing[row] & bit != 0 && !ours.is_empty() {
                    let next = find(&mut silhouettes, cell + way);
                    is_closed = (silhouettes[own][side] | silhouettes[next][side + 1]).is_full();
                }
                if let Some((row, bit)) = wide_place(cell.min(cell + way)).filter(|_| is_closed) {
                    barriers.rows[side / 2][row] |= bit;
                }
            }
        }
        barriers
    }

    /// The closed sides of the cells that a [`ChunkLight`] keeps, in its order, or none if they have none. Each byte has
    /// a bit for each of the [`DIRECTIONS`].
    pub fn by_cell(&self) -> Option<Box<[u8]>> {
        let mut cells = None;
        for (axis, rows) in self.rows.iter().enumerate() {
            let ends = |cell: IVec3| [(cell, 2 * axis), (cell + IVec3::AXES[axis], 2 * axis + 1)];
            for (cell, side) in wide_cells(rows).flat_map(ends) {
                if cell.min_element() >= -1 && cell.max_element() <= CHUNK_SIZE {
                    cells.get_or_insert_with(|| vec![0; ChunkLight::CELLS])[ChunkLight::index(cell)] |=
                        1 << side;
                }
            }
        }
        cells.map(Vec::into_boxed_slice)
    }
}

/// The row and the bit of a cell, in wide rows that cover a chunk and its whole margin.
#[inline]
pub(super) fn wide_place(cell: IVec3) -> Option<(usize, u64)> {
    let at = cell + MARGIN;
    (at.min_element() >= 0 && at.max_element() < SIDE).then(|| ((at.y * SIDE + at.z) as usize, 1 << at.x))
}

/// The cells that are set, in such rows.
pub(super) fn wide_cells(rows: &[u64]) -> impl Iterator<Item = IVec3> {
    let cell = |row: i32, x: usize| IVec3::new(x as i32, row / SIDE, row % SIDE) - MARGIN;
    (0..).zip(rows).flat_map(move |(row, &bits)| ones(bits).map(move |x| cell(row, x)))
}
