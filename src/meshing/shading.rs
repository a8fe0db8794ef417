//! Smooth lighting and ambient occlusion. Each corner of a face sums the light of the four cells that meet in front of
//! it, so light is continuous from face to face, and a corner is darker when fewer of those cells are open.

use glam::{IVec3, U16Vec3};

use super::Side;
use crate::world::ChunkLight;

/// Three sums over the open cells at a corner. From the lowest bit they are the sun's levels (6 bits), the lamps'
/// levels (6 bits) and the number of cells (3 bits).
pub type CornerLight = u16;

/// The share of the light that reaches a corner with this many open cells. `blocks.wgsl` gives a cube the same.
pub fn occlusion(open: f32) -> f32 {
    0.16 + 0.21 * open
}

/// What a cell adds to a corner, for each byte that a [`ChunkLight`] can hold.
static SHARES: [CornerLight; 256] = {
    let (mut shares, mut cell) = ([0; 256], 0);
    while cell < ChunkLight::OPAQUE as u16 {
        shares[cell as usize] = (cell & 15) | (cell >> 4) << 6 | 1 << 12;
        cell += 1;
    }
    shares
};

/// The light at the four corners of a face: the near and far ends along the row, and then the same two across it.
#[inline(always)]
pub fn shaded_corners(light: &ChunkLight, cell: IVec3, side: Side) -> [CornerLight; 4] {
    corners(in_front(light, cell, side))
}

/// The light at the four corners of a face, with no ambient occlusion. It is for glass and water.
#[inline(always)]
pub fn open_corners(light: &ChunkLight, cell: IVec3, side: Side) -> [CornerLight; 4] {
    let cells = in_front(light, cell, side);
    corners(cells.map(|row| row.map(|share| if share == 0 { cells[1][1] } else { share })))
}

/// The light of a cell itself, for a plant that stands in it.
pub fn own_light(light: &ChunkLight, cell: IVec3) -> CornerLight {
    4 * SHARES[usize::from(light.cells()[ChunkLight::index(cell)])]
}

/// Packs the three sums of a corner.
pub fn corner_light(sums: U16Vec3) -> CornerLight {
    sums.x | sums.y << 6 | sums.z << 12
}

/// [`own_light`] rounded to a few levels, so that more faces can merge.
#[inline(always)]
pub fn rough_light(light: &ChunkLight, cell: IVec3) -> CornerLight {
    const STEPS: [u8; 16] = [0, 0, 0, 5, 5, 5, 5, 9, 9, 9, 9, 13, 13, 13, 13, 15];
    let cell = usize::from(light.cells()[ChunkLight::index(cell)]);
    4 * SHARES[usize::from(STEPS[cell & 15] | STEPS[cell >> 4] << 4)]
}

#[inline(always)]
fn in_front(light: &ChunkLight, cell: IVec3, side: Side) -> [[CornerLight; 3]; 3] {
    let [along, across] = side.plane().map(|way| way.as_usizevec3().dot(ChunkLight::STRIDES.into()));
    let first = ChunkLight::index(cell + side.normal()) - along - across;
    let cells = &light.cells()[first..][..=2 * (along + across)];
    let share = |u: usize, v: usize| SHARES[usize::from(cells[u * along + v * across])];
    let row = |v: usize| [share(0, v), share(1, v), share(2, v)];
    [row(0), row(1), row(2)]
}

#[inline(always)]
fn corners(cells: [[CornerLight; 3]; 3]) -> [CornerLight; 4] {
    let corner = |u: usize, v: usize| {
        let beside = cells[1][u] + cells[v][1];
        // The diagonal cell is left out if both cells beside it are opaque, so no light leaks between them.
        cells[1][1] + beside + cells[v][u] * CornerLight::from(beside != 0)
    };
    [corner(0, 0), corner(2, 0), corner(0, 2), corner(2, 2)]
}
