//! The light at the corners of a face. Each corner takes it from the four cells that meet in front of it, so it is
//! smooth from face to face, and a corner is darker the fewer of those are open.

use glam::IVec3;

use super::Side;
use crate::world::ChunkLight;

/// Sums over the open cells at a corner: the sun's levels (6 bits), the lamps' (6), and the cells themselves (3).
pub type Corner = u16;

/// What one cell adds to a corner.
static SHARES: [Corner; 256] = {
    let (mut shares, mut cell) = ([0; 256], 0);
    while cell < ChunkLight::OPAQUE as u16 {
        shares[cell as usize] = (cell & 15) | (cell >> 4) << 6 | 1 << 12;
        cell += 1;
    }
    shares
};

/// Near and far along the row, and then the same across it.
#[inline(always)]
pub fn shaded_corners(light: &ChunkLight, cell: IVec3, side: Side) -> [Corner; 4] {
    corners(in_front(light, cell, side))
}

/// For glass and water, whose corners are not darkened.
#[inline(always)]
pub fn open_corners(light: &ChunkLight, cell: IVec3, side: Side) -> [Corner; 4] {
    let cells = in_front(light, cell, side);
    corners(cells.map(|row| row.map(|share| if share == 0 { cells[1][1] } else { share })))
}

/// For what stands within a cell.
pub fn own_light(light: &ChunkLight, cell: IVec3) -> Corner {
    4 * SHARES[usize::from(light.cells()[ChunkLight::index(cell)])]
}

/// For a corner of a ramp: the most of each light in the eight cells that meet at a point.
pub fn brightest_round(light: &ChunkLight, point: IVec3) -> Corner {
    let cells = (0..8).map(|corner| light.at(point - (IVec3::new(corner, corner >> 1, corner >> 2) & 1)));
    let (sun, lamp) = cells.fold((0, 0), |(sun, lamp), cell| (cell.sun.max(sun), cell.lamp.max(lamp)));
    4 * SHARES[usize::from(sun | lamp << 4)]
}

/// [`own_light`] in a few steps, so that more faces are alike.
#[inline(always)]
pub fn rough_light(light: &ChunkLight, cell: IVec3) -> Corner {
    const STEPS: [u8; 16] = [0, 0, 0, 5, 5, 5, 5, 9, 9, 9, 9, 13, 13, 13, 13, 15];
    let cell = usize::from(light.cells()[ChunkLight::index(cell)]);
    4 * SHARES[usize::from(STEPS[cell & 15] | STEPS[cell >> 4] << 4)]
}

#[inline(always)]
fn in_front(light: &ChunkLight, cell: IVec3, side: Side) -> [[Corner; 3]; 3] {
    let [along, across] = side.plane().map(|way| way.as_usizevec3().dot(ChunkLight::STRIDES.into()));
    let first = ChunkLight::index(cell + side.normal()) - along - across;
    let cells = &light.cells()[first..][..=2 * (along + across)];
    let share = |u: usize, v: usize| SHARES[usize::from(cells[u * along + v * across])];
    let row = |v: usize| [share(0, v), share(1, v), share(2, v)];
    [row(0), row(1), row(2)]
}

#[inline(always)]
fn corners(cells: [[Corner; 3]; 3]) -> [Corner; 4] {
    let corner = |u: usize, v: usize| {
        let beside = cells[1][u] + cells[v][1];
        // No light squeezes between two blocks that meet at an edge.
        cells[1][1] + beside + cells[v][u] * Corner::from(beside != 0)
    };
    [corner(0, 0), corner(2, 0), corner(0, 2), corner(2, 2)]
}
