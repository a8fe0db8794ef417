//! Finds the visible faces, a row of 32 at a time, and merges equal ones into rectangles.

use glam::IVec3;

use super::{SIZE, Side};
use crate::math::ones;
use crate::world::{Rows, Sort, Vicinity};

const PADDED: usize = SIZE + 2;

/// Some cells of a chunk and of its border: for each y and z from −1, a [wide row](Vicinity::MARGIN).
pub struct Cells(Vec<u64>);

/// Faces of one side: for each layer along its axis, and each row of that, a bit for each face.
pub struct Sheets([[u32; SIZE]; SIZE]);

/// What must be equal for two faces to merge.
pub trait Face: Copy + Default + PartialEq {
    /// The most that are merged in either direction.
    const LONGEST: usize;

    /// Whether it may be stretched along its row, and across rows.
    fn stretches(self) -> [bool; 2];
}

/// Faces that have been merged.
#[derive(Clone, Copy)]
pub struct Rectangle {
    /// The first of its cells.
    pub cell: IVec3,
    /// Along the rows and across them.
    pub size: [u32; 2],
}

impl Cells {
    pub fn of(sort: Sort, vicinity: &Vicinity, y: i32) -> Self {
        Self(vicinity.wide_rows(sort, y, -1..SIZE as i32 + 1, 1))
    }

    /// With none in the border.
    pub fn within(rows: &Rows) -> Self {
        let mut cells = vec![0; PADDED * PADDED];
        for (layer, rows) in cells.chunks_mut(PADDED).skip(1).zip(rows) {
            layer[1..]
                .iter_mut()
                .zip(rows)
                .for_each(|(wide, &row)| *wide = u64::from(row) << Vicinity::MARGIN);
        }
        Self(cells)
    }

    pub fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours | theirs).collect())
    }

    pub fn inverted(&self) -> Self {
        Self(self.0.iter().map(|row| !row).collect())
    }

    #[inline]
    pub fn has(&self, cell: IVec3) -> bool {
        self.0[(cell.y + 1) as usize * PADDED + (cell.z + 1) as usize] >> (cell.x + Vicinity::MARGIN as i32)
            & 1
            != 0
    }

    /// The faces of these cells on one side that have no `cover` in front of them.
    #[inline]
    pub fn exposed(&self, cover: &Self, side: Side) -> Sheets {
        let mut sheets = [[0; SIZE]; SIZE];
        let front = (side.normal() + 1).as_usizevec3();
        for (y, own) in self.0.chunks_exact(PADDED).skip(1).take(SIZE).enumerate() {
            let own = &own[1..=SIZE];
            let cover = &cover.0[(y + front.y) * PADDED + front.z..][..SIZE];
            let rows: [u32; SIZE] = std::array::from_fn(|z| {
                (own[z] >> Vicinity::MARGIN & !(cover[z] >> (Vicinity::MARGIN - 1 + front.x))) as u32
            });
            match side.axis() {
                0 => ones(occupied(&rows))
                    .for_each(|z| ones(rows[z]).for_each(|x| sheets[x % SIZE][y] |= 1 << z)),
                1 => sheets[y] = rows,
                _ => (0..SIZE).for_each(|z| sheets[z][y] = rows[z]),
            }
        }
        Sheets(sheets)
    }
}

impl Sheets {
    /// Covers the faces with rectangles, each as wide and then as tall as it can be. `grid` is room to work in.
    #[inline(always)]
    pub fn merge<F: Face>(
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

/// A bit for each row that is not empty.
#[inline(always)]
pub fn occupied(rows: &[u32; SIZE]) -> u32 {
    (0..SIZE).fold(0, |occupied, row| occupied | if rows[row] != 0 { 1 << row } else { 0 })
}
