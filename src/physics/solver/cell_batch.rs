//! The elastic forces of a lattice's cells, with one cell in each SIMD lane.
//!
//! A cell resists four things: the stretch of each of its three axes, the shear between them, a change of its volume, and
//! any bend. For small strains that is shape matching (Müller et al., "Meshless Deformations Based on Shape Matching"). But
//! no rotation has to be found or remembered, and each force has exactly no torque, so a body that spins is not slowed.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec4;

use crate::math::squared;
use crate::physics::body::lattice::cell_frame::{to_corners, to_modes};
use crate::physics::body::lattice::shape::LatticeCell;
use crate::physics::simd::{FloatLanes, LANES, WideVec3};
use crate::physics::tuning::{SUBSTEP, TINY};

/// In a substep, a cell undoes at most this share of a stretch, and this share of a change of volume. The forces are
/// worked out where the points will be in a substep, which is stable while the first and three times the second are under 4/3.
const STIFFEST: [f32; 2] = [0.6, 0.2];
/// A change of volume is resisted this many times as hard as a stretch, so a squashed body bulges.
const BULK: f32 = 2.0;
/// A cell that is squashed to this share of its length or its volume becomes as stiff as it can be, so that it bears a
/// heavy load without turning inside out.
const HARDENING: f32 = 0.5;

/// The greatest stiffness that a cell can carry along an axis, if it reaches so far from its middle that way.
pub fn stiffest(half: f32) -> f32 {
    STIFFEST[0] * squared(half / SUBSTEP)
}

/// What the cells of one lattice are made of.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellMaterial {
    /// The modulus over the density, in m²/s². It is the square of the speed of a wave.
    stiffness: f32,
    /// The forces are worked out where the points will be this long after the substep, in seconds. That is a viscosity.
    pub foresight: f32,
    /// Foresight leaves a cell this share of the stiffness that it could carry without.
    headroom: f32,
}

impl CellMaterial {
    pub const LIMP: Self = Self { stiffness: 0.0, foresight: 0.0, headroom: 0.0 };

    /// It has as much of a foresight as leaves cells of a half size some room to harden.
    pub fn new(stiffness: f32, foresight: f32, half: f32) -> Self {
        const ROOM_TO_HARDEN: f32 = 3.0;
        let headroom = (1.0 + foresight / (1.5 * SUBSTEP))
            .recip()
            .max(ROOM_TO_HARDEN * stiffness / stiffest(half))
            .min(1.0);
        Self { stiffness, foresight: (headroom.recip() - 1.0) * (1.5 * SUBSTEP), headroom }
    }
}

/// Up to eight cells. A lane that is not in use has no mass.
#[derive(Clone, Debug)]
pub struct CellBatch {
    corners: [[u16; LANES]; 8],
    /// One over each cell's half size, along each axis.
    per_half: [FloatLanes; 3],
    /// The greatest stiffness along each axis.
    limits: [FloatLanes; 3],
    /// The mass at each of a cell's corners, times the length of a substep.
    weight: FloatLanes,
}

impl CellBatch {
    /// Packs some cells, which have these masses at each of their corners.
    pub fn all(cells: &[LatticeCell], masses: impl Iterator<Item = f32>) -> Vec<Self> {
        let weights: Vec<f32> = masses.map(|mass| mass * SUBSTEP).collect();
        let batch = |(cells, weights): (&[LatticeCell], &[f32])| {
            let cells: [&LatticeCell; LANES] =
                std::array::from_fn(|lane| cells.get(lane).unwrap_or(&cells[0]));
            let along =
                |of: fn(f32) -> f32| [0, 1, 2].map(|axis| FloatLanes(cells.map(|it| of(it.half[axis]))));
            Self {
                corners: std::array::from_fn(|corner| cells.map(|cell| cell.corners[corner])),
                per_half: along(f32::recip),
                limits: along(stiffest),
                weight: FloatLanes(std::array::from_fn(|lane| weights.get(lane).copied().unwrap_or(0.0))),
            }
        };
        cells.chunks(LANES).zip(weights.chunks(LANES)).map(batch).collect()
    }

    /// Adds the impulse of one substep to each of the cells' points, which are about to be at these places.
    #[inline(always)]
    pub fn push<S: Simd>(&self, simd: S, material: CellMaterial, places: &[Vec4], impulses: &mut [Vec4]) {
        let mut corners = [WideVec3::splat(simd, glam::Vec3A::ZERO); 8];
        for (corner, points) in corners.iter_mut().zip(&self.corners) {
            let mut eight = [&Vec4::ZERO; LANES];
            for lane in 0..LANES {
                eight[lane] = &places[usize::from(points[lane])];
            }
            *corner = WideVec3::from_rows(simd, eight, |place| place).0;
        }
        let pushes = to_corners(self.resist(simd, material, to_modes(corners)));
        for (push, points) in pushes.into_iter().zip(&self.corners) {
            for (row, &point) in push.to_rows(push.z).into_iter().zip(points) {
                impulses[usize::from(point)] += Vec4::from(row.to_array());
            }
        }
    }

    /// The impulse on each mode of the cells, from eight times its size.
    #[inline(always)]
    fn resist<S: Simd>(
        &self,
        simd: S,
        CellMaterial { stiffness, headroom, .. }: CellMaterial,
        modes: [WideVec3<S>; 8],
    ) -> [WideVec3<S>; 8] {
        let [_, x, y, xy, z, xz, yz, xyz] = modes;
        let (weight, [px, py, pz]) = (self.weight.load(simd) * -1.0, &self.per_half);
        let (px, py, pz) = (px.load(simd), py.load(simd), pz.load(simd));
        let [kx, ky, kz] = &self.limits;
        let limits = [kx.load(simd) * headroom, ky.load(simd) * headroom, kz.load(simd) * headroom];
        let bulk_limit = limits[0].min(limits[1]).min(limits[2]) * (STIFFEST[1] / STIFFEST[0]);
        let (kx, ky, kz) = (limits[0].min(stiffness), limits[1].min(stiffness), limits[2].min(stiffness));

        // These are the columns of the deformation gradient, and their cofactors.
        let (x, y, z) = (x * (px * 0.125), y * (py * 0.125), z * (pz * 0.125));
        let (cx, cy, cz) = (y.cross(z), z.cross(x), x.cross(y));
        let volume = x.dot(cx);
        // A stretched cell has larger faces, which would make it stiffer than is stable.
        let faces = ((cx.dot(cx) + cy.dot(cy) + cz.dot(cz)) * (1.0 / 3.0)).max(1.0);
        let pressure = stress(volume, bulk_limit.min(BULK * stiffness), bulk_limit) / faces;

        let (lx, ly, lz) = (length(x), length(y), length(z));
        let shear_xy = x.dot(y) * kx.min(ky) / (lx * ly * (lx + ly));
        let shear_xz = x.dot(z) * kx.min(kz) / (lx * lz * (lx + lz));
        let shear_yz = y.dot(z) * ky.min(kz) / (ly * lz * (ly + lz));
        // In a cell that is inside out, the shortest axis counts as negative, and so is pushed back through.
        let flipped = volume.simd_lt(0.0).select(lx.min(ly).min(lz), f32x8::splat(simd, 0.0));
        let sx = tension(lx, flipped, kx, limits[0]);
        let sy = tension(ly, flipped, ky, limits[1]);
        let sz = tension(lz, flipped, kz, limits[2]);

        let bend = (kx * px * px).min(ky * py * py).min(kz * pz * pz) * weight * 0.125;
        [
            WideVec3::splat(simd, glam::Vec3A::ZERO),
            (x * sx + y * shear_xy + z * shear_xz + cx * pressure) * (px * weight),
            (x * shear_xy + y * sy + z * shear_yz + cy * pressure) * (py * weight),
            xy * bend,
            (x * shear_xz + y * shear_yz + z * sz + cz * pressure) * (pz * weight),
            xz * bend,
            yz * bend,
            xyz * bend,
        ]
    }
}

#[inline(always)]
fn length<S: Simd>(axis: WideVec3<S>) -> f32x8<S> {
    axis.dot(axis).sqrt().max(TINY)
}

/// The stress along an axis, over its length.
#[inline(always)]
fn tension<S: Simd>(length: f32x8<S>, flipped: f32x8<S>, stiffness: f32x8<S>, limit: f32x8<S>) -> f32x8<S> {
    let length = length.simd_eq(flipped).select(-length, length);
    stress(length, stiffness, limit) / length
}

/// `size` is a length or a volume, over what that is at rest.
#[inline(always)]
fn stress<S: Simd>(size: f32x8<S>, stiffness: f32x8<S>, limit: f32x8<S>) -> f32x8<S> {
    (size - 1.0) * stiffness + (size - HARDENING).min(0.0) * (limit - stiffness)
}
