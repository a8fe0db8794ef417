//! The cells, points and masses of a lattice, worked out once from its blocks.

use std::ops::Range;

use glam::{Mat3A, Vec3A};

use super::cell_frame::corner_weights;
use super::partition::{BlockDirectory, Partition};
use super::skin::{CellSolid, SkinProbe, SkinTracer};
use crate::math::{BlockBox, BlockPos};
use crate::physics::body::moments::outer;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::rigid::pieces::{merged, parts_of};
use crate::physics::body::rigid::shape::RigidShape;
use crate::physics::solver::cell_batch::CellBatch;
use crate::world::{Block, Model, Part};

/// A cell is about this many metres wide, times the square root of the model's width in metres, or else wider. A
/// substep could not carry a middling squish across a narrower one.
const FINEST_CELL: f32 = 0.2;
/// A cell has at least this share of the mean mass of a cell, or its neighbours would crush it.
const LEAST_MASS: f32 = 0.3;

/// All lattices of one model and scale share a shape. Its origin is their centre of mass.
#[derive(Debug, Default)]
pub struct LatticeShape {
    /// Where each point is at rest.
    pub rest: Vec<Vec3A>,
    /// Each point's share of the mass.
    pub shares: Vec<f32>,
    pub cells: Vec<LatticeCell>,
    /// The cells again, laid out for the solver.
    pub batches: Vec<CellBatch>,
    pub solids: Vec<CellSolid>,
    pub probes: Vec<SkinProbe>,
    /// The second moments of the points at rest, for a mass of 1.
    pub spread: Mat3A,
    pub mass: f32,
    /// The volume of its solid parts at rest.
    pub volume: f32,
    /// The size of one block, in metres.
    pub scale: f32,
    /// The longest side of the model's box, in metres.
    pub width: f32,
    /// Half the side of a typical cell, in metres.
    pub cell_radius: f32,
    /// Whether it fills its box, and so has to fold a long way before it can touch itself.
    pub is_solid_lump: bool,
    blocks: BlockDirectory,
    /// The cell of each of those blocks.
    owners: Vec<u16>,
}

/// A box of eight points, and the blocks that it carries.
#[derive(Clone, Debug)]
pub struct LatticeCell {
    /// Bit 0 of a corner's index says that it is on the high side of x, and the next two bits say so of y and z.
    pub corners: [u16; 8],
    /// The part of the model that it spans. Limbs that do not touch there have a cell each.
    pub blocks: BlockBox,
    /// Half its size at rest, in metres.
    pub half: Vec3A,
    /// These two are ranges of the shape's lists.
    pub solids: Range<usize>,
    pub probes: Range<usize>,
    /// A point that is deep in its largest solid, in the cell's own coordinates.
    pub core: Option<Vec3A>,
    /// The volume of its solids at rest.
    pub volume: f32,
}

impl LatticeCell {
    /// The cell's own coordinates of a point that is measured in the model's blocks. They go from -1 to 1 across it.
    pub fn coordinates_of(&self, point: Vec3A) -> Vec3A {
        (point - self.blocks.min().0.as_vec3a()) / self.blocks.size().as_vec3a() * 2.0 - 1.0
    }

    /// The reverse of [`Self::coordinates_of`].
    pub fn in_model(&self, at: Vec3A) -> Vec3A {
        self.blocks.min().0.as_vec3a() + (at + 1.0) / 2.0 * self.blocks.size().as_vec3a()
    }

    pub fn shares_a_corner_with(&self, other: &Self) -> bool {
        self.corners.iter().any(|corner| other.corners.contains(corner))
    }
}

impl LatticeShape {
    /// The lattice of a model in which a block is `scale` wide. It has the mass and the centre of the `rigid` shape.
    pub fn of(model: &Model, scale: f32, rigid: &RigidShape) -> Self {
        let blocks = BlockDirectory::of(model.cells().map(|(pos, _)| pos));
        let width = model.size().max_element() as f32 * scale;
        let least_span = (FINEST_CELL * width.sqrt() / scale).round().max(1.0) as i32;
        let Partition { owners, cells, points } = Partition::of(&blocks, model.size(), least_span);

        let parts = parts_of(&model.staged(), model.extent());
        let mut parts_by_cell: Vec<Vec<(Part, Block)>> = vec![Vec::new(); cells.len()];
        for &(part, block) in &parts {
            let nth = blocks.find(part.block()).expect("a part is of one of the blocks");
            parts_by_cell[usize::from(owners[nth])].push((part, block));
        }
        let mut skin = SkinTracer::new(parts.into_iter().map(|(part, _)| part).collect(), scale);
        let (cells, masses): (Vec<LatticeCell>, Vec<f32>) = (cells.into_iter().zip(parts_by_cell))
            .map(|((blocks, corners), parts)| filled_cell(blocks, corners, parts, scale, &mut skin))
            .unzip();

        let rest: Vec<Vec3A> = points.iter().map(|at| at.as_vec3a() * scale - rigid.centre).collect();
        let (shares, cell_shares) = shared_out(masses, &cells, &rest);
        let mean_volume =
            cells.iter().map(|cell| cell.half.element_product()).sum::<f32>() / cells.len() as f32;
        let full_volume = model.size().as_vec3a().element_product() * scale * scale * scale;
        Self {
            spread: rest.iter().zip(&shares).map(|(&at, &share)| outer(at * share, at)).sum(),
            batches: CellBatch::all(&cells, cell_shares.iter().map(|share| share * rigid.mass)),
            solids: skin.solids,
            probes: skin.probes,
            mass: rigid.mass,
            volume: rigid.volume,
            scale,
            width,
            cell_radius: libm::cbrtf(mean_volume),
            is_solid_lump: rigid.volume > 0.999 * full_volume,
            rest,
            shares,
            cells,
            blocks,
            owners,
        }
    }

    /// The cell that carries a block of the model.
    pub fn cell_of(&self, block: BlockPos) -> Option<usize> {
        self.blocks.find(block).map(|nth| self.owners[nth].into())
    }

    /// Blends the values at the points, such as their places, for a spot that a block of the model carries. The spot
    /// is measured in the model's blocks.
    pub fn blend(&self, values: &[Vec3A], block: BlockPos, spot: Vec3A) -> Option<Vec3A> {
        let cell = &self.cells[self.cell_of(block)?];
        let weights = corner_weights(cell.coordinates_of(spot));
        Some(
            cell.corners
                .iter()
                .zip(weights)
                .map(|(&point, weight)| values[usize::from(point)] * weight)
                .sum(),
        )
    }

    /// How much memory it holds, in bytes.
    pub fn bytes(&self) -> usize {
        let points = size_of_val(&*self.rest) + size_of_val(&*self.shares);
        let cells = size_of_val(&*self.cells) + size_of_val(&*self.batches);
        points + cells + size_of_val(&*self.solids) + size_of_val(&*self.probes) + 6 * self.owners.len()
    }
}

/// Makes a cell that has some parts in it, and gives its mass.
fn filled_cell(
    blocks: BlockBox,
    corners: [u16; 8],
    parts: Vec<(Part, Block)>,
    scale: f32,
    skin: &mut SkinTracer,
) -> (LatticeCell, f32) {
    let half = blocks.size().as_vec3a() * (scale / 2.0);
    let middle = (blocks.min().0 * 2 + blocks.size()).as_vec3a() * (scale / 2.0);
    let mass =
        parts.iter().map(|&(part, block)| Convex::of(part, block, scale).volume() * block.density()).sum();
    let pieces: Vec<Convex> = merged(parts, scale).map(|piece| piece.moved(-middle)).collect();
    let largest = pieces.iter().max_by(|a, b| a.volume().total_cmp(&b.volume()));
    let [solids, probes] = skin.add_cell(&pieces, middle, half, corners);
    let (core, volume) = (largest.map(|piece| piece.core() / half), pieces.iter().map(Convex::volume).sum());
    (LatticeCell { corners, blocks, half, solids, probes, core, volume }, mass)
}

/// Shares the mass out among the points, so that its centre is the origin. It gives each point's share, and the share
/// that each cell can count on at every one of its corners.
fn shared_out(mut masses: Vec<f32>, cells: &[LatticeCell], rest: &[Vec3A]) -> (Vec<f32>, Vec<f32>) {
    const ROUNDS: usize = 12;
    let least = LEAST_MASS * masses.iter().sum::<f32>() / masses.len() as f32;
    masses.iter_mut().for_each(|mass| *mass = mass.max(least));
    let mut even = vec![0.0; rest.len()];
    for (cell, mass) in cells.iter().zip(&masses) {
        cell.corners.iter().for_each(|&point| even[usize::from(point)] += mass);
    }
    // A cell may be only partly filled, so the mass is tilted towards the true centre by Newton's method.
    let mut shares = even.clone();
    for _ in 0..ROUNDS {
        let total: f32 = shares.iter().sum();
        let weighted = || rest.iter().zip(&shares).map(|(&at, share)| (at, share / total));
        let centre: Vec3A = weighted().map(|(at, share)| at * share).sum();
        let spread: Mat3A = weighted().map(|(at, share)| outer((at - centre) * share, at - centre)).sum();
        let tilt = spread.inverse() * -centre;
        for (share, &at) in shares.iter_mut().zip(rest) {
            *share *= (1.0 + tilt.dot(at - centre)).clamp(0.5, 2.0) / total;
        }
    }
    let tilt_at = |point: u16| shares[usize::from(point)] / even[usize::from(point)];
    let least_tilt = |cell: &LatticeCell| cell.corners.map(tilt_at).into_iter().fold(f32::MAX, f32::min);
    let cell_shares = cells.iter().zip(masses).map(|(cell, mass)| mass * least_tilt(cell)).collect();
    (shares, cell_shares)
}
