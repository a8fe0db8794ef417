//! Greedy meshing. It finds the visible faces, a row of 32 at a time, and merges equal ones into rectangles.

use glam::IVec3;

use super::{SIZE, Side};
use crate::math::ones;
use crate::world::{BitRows, MaskKind, Neighbourhood};

const PADDED: usize = SIZE + 2;

/// A set of cells in a chunk and in a border of one cell round it. It has a [wide row](Neighbourhood::MARGIN) of bits
/// for each y and z from −1 to 32.
pub struct CellMask(Vec<u64>);

/// A set of faces that all face one way. It has a bit for each face, by layer along the normal and then by row.
pub struct FaceMask([[u32; SIZE]; SIZE]);

/// What must be equal for two faces to merge.
pub trait MergeKey: Copy + Default + PartialEq {
    /// The most faces that are merged in either direction.
    const LONGEST: usize;

    /// Whether the face may be merged along its row, and whether across rows.
    fn stretches(self) -> [bool; 2];
}

/// A rectangle of faces that have been merged.
#[derive(Clone, Copy)]
pub struct Rectangle {
    /// The cell at its lowest corner.
    pub cell: IVec3,
    /// Its size along the rows and across them.
    pub size: [u32; 2],
}

impl Default for CellMask {
    fn default() -> Self {
        Self(vec![0; PADDED * PADDED])
    }
}

impl CellMask {
    pub fn of(kind: MaskKind, neighbourhood: &Neighbourhood, y: i32) -> Self {
        Self(neighbourhood.wide_rows(kind, y, -1..SIZE as i32 + 1, 1))
    }

    /// A set of the chunk's own cells, with none in the border.
    pub fn within(rows: &BitRows) -> Self {
        let Self(mut cells) = Self::default();
        for (layer, rows) in cells.chunks_mut(PADDED).skip(1).zip(rows) {
            layer[1..]
                .iter_mut()
                .zip(rows)
                .for_each(|(wide, &row)| *wide = u64::from(row) << Neighbourhood::MARGIN);
        }
        Self(cells)
    }

    pub fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours | theirs).collect())
    }

    pub fn inverted(&self) -> Self {
        Self(self.0.iter().map(|row| !row).collect())
    }

    /// These cells and all that touch them.
    pub fn grown(&self) -> Self {
        let mut rows: Vec<u64> = self.0.iter().map(|row| row << 1 | row | row >> 1).collect();
        for step in [1, PADDED] {
            let at = |index: usize| rows.get(index).copied().unwrap_or_default();
            rows = (0..rows.len()).map(|row| at(row.wrapping_sub(step)) | at(row) | at(row + step)).collect();
        }
        Self(rows)
    }

    pub fn insert(&mut self, cell: IVec3) {
        self.set(cell, true);
    }

    /// Adds a cell, or removes it.
    #[inline]
    pub fn set(&mut self, cell: IVec3, is_in: bool) {
        let (row, bit) =
            ((cell.y + 1) as usize * PADDED + (cell.z + 1) as usize, cell.x + Neighbourhood::MARGIN as i32);
        self.0[row] = self.0[row] & !(1 << bit) | u64::from(is_in) << bit;
    }

    /// The heights at which it has any cell.
    pub fn layers(&self) -> impl Iterator<Item = i32> {
        let has_any = |rows: &[u64]| {
            rows.iter().any(|bits| bits >> (Neighbourhood::MARGIN - 1) & ((1 << PADDED) - 1) != 0)
        };
        (-1..).zip(self.0.chunks(PADDED)).filter(move |(_, rows)| has_any(rows)).map(|(y, _)| y)
    }

    pub fn iter(&self) -> impl Iterator<Item = IVec3> {
        let cell =
            |row: usize, x: usize| IVec3::new(x as i32, (row / PADDED) as i32, (row % PADDED) as i32) - 1;
        self.0.iter().enumerate().flat_map(move |(row, bits)| {
            ones(bits >> (Neighbourhood::MARGIN - 1) & ((1 << PADDED) - 1)).map(move |x| cell(row, x))
        })
    }

    #[inline]
    pub fn has(&self, cell: IVec3) -> bool {
        self.0[(cell.y + 1) as usize * PADDED + (cell.z + 1) as usize]
            >> (cell.x + Neighbourhood::MARGIN as i32)
            & 1
            != 0
    }

    /// The faces of these cells on one side that have no `cover` in front of them.
    #[inline]
    pub fn exposed(&self, cover: &Self, side: Side) -> FaceMask {
        let mut sheets = [[0; SIZE]; SIZE];
        let front = (side.normal() + 1).as_usizevec3();
        for (y, own) in self.0.chunks_exact(PADDED).skip(1).take(SIZE).enumerate() {
            let own = &own[1..=SIZE];
            let cover = &cover.0[(y + front.y) * PADDED + front.z..][..SIZE];
            let rows: [u32; SIZE] = std::array::from_fn(|z| {
                (own[z] >> Neighbourhood::MARGIN & !(cover[z] >> (Neighbourhood::MARGIN - 1 + front.x)))
                    as u32
            });
            match side.axis() {
                0 => ones(occupied(&rows))
                    .for_each(|z| ones(rows[z]).for_each(|x| sheets[x % SIZE][y] |= 1 << z)),
                1 => sheets[y] = rows,
                _ => (0..SIZE).for_each(|z| sheets[z][y] = rows[z]),
            }
        }
        FaceMask(sheets)
    }
}

impl FaceMask {
    /// Adds the face of a cell, or removes it.
    pub fn set(&mut self, side: Side, cell: IVec3, is_shown: bool) {
        let [along, across] = side.plane().map(|way| cell.dot(way));
        let row = &mut self.0[cell[side.axis()] as usize][across as usize];
        *row = *row & !(1 << along) | u32::from(is_shown) << along;
    }

    /// Covers the faces with rectangles, each as wide and then as tall as it can be. `grid` is scratch space.
    #[inline(always)]
    pub fn merge<F: MergeKey>(
        &mut self,
        side: Side,
        grid: &mut [[F; SIZE]; SIZE],
        face: impl Fn(IVec3) -> F,
        mut emit: impl FnMut(Rectangle, F),
    ) {
        let [along, across] = side.plane();
        for (layer, rows) in (0..).zip(&mut self.0) {
            let cell =
                |u: usize, v: usize| IVec3::AXES[side.axis()] * layer + along * u as i32 + across * v as i32;
            let occupied = occupied(rows);
            for v in ones(occupied) {
                ones(rows[v]).for_each(|u| grid[v][u % SIZE] = face(cell(u, v)));
            }
            for v in ones(occupied) {
                let mut row = rows[v];
                while row != 0 {
                    let u = row.trailing_zeros() as usize;
                    let (face, mut width, mut height) = (grid[v][u], 1, 1);
                    let [widens, deepens] = face.stretches();
                    let run = if widens { ((row >> u).trailing_ones() as usize).min(F::LONGEST) } else { 1 };
                    while width < run && grid[v][(u + width) % SIZE] == face {
                        width += 1;
                    }
                    let bits = (u32::MAX >> (SIZE - width)) << u;
                    row &= !bits;
                    while let Some(next) = rows.get_mut(v + height)
                        && deepens & (height < F::LONGEST) & (*next & bits == bits)
                        && grid[v + height][u..u + width].iter().all(|&other| other == face)
                    {
                        *next &= !bits;
                        height += 1;
                    }
                    emit(Rectangle { cell: cell(u, v), size: [width as u32, height as u32] }, face);
                }
            }
        }
    }
}

/// Each cell of a chunk that is in a mask.
pub fn cells_in(layers: &BitRows) -> impl Iterator<Item = IVec3> {
    (0..).zip(layers).flat_map(|(y, rows)| {
        ones(occupied(rows)).flat_map(move |z| ones(rows[z]).map(move |x| IVec3::new(x as i32, y, z as i32)))
    })
}

/// Returns a bit for each row, which is set if the row is not empty.
#[inline(always)]
fn occupied(rows: &[u32; SIZE]) -> u32 {
    (0..SIZE).fold(0, |occupied, row| occupied | if rows[row] != 0 { 1 << row } else { 0 })
}
