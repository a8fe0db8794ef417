//! What a lattice collides as. It is the model's own blocks, carried by the cells, so a coarse lattice keeps its doorways
//! and its thin walls.
//!
//! Other things meet its *solids*. It meets other things with its *probes*, which are the outermost corners of those.

use std::ops::Range;

use glam::{IVec3, Vec3A};
use rustc_hash::FxHashSet;

use super::cell_frame::corner_weights;
use crate::math::BlockPos;
use crate::physics::body::rigid::convex::{Convex, corner_signs};
use crate::physics::narrow_phase::lattice::probe::{FaceSet, inset_in};
use crate::world::{Block, Part};

/// A convex piece of the blocks in a cell. It is measured in metres from the cell's middle, at rest.
#[derive(Clone, Copy, Debug)]
pub struct CellSolid {
    pub piece: Convex,
    /// The faces that no other block covers.
    pub open: FaceSet,
}

/// A point on the surface of a cell's solids.
#[derive(Clone, Copy, Debug)]
pub struct SkinProbe {
    /// Its place in the cell's own coordinates.
    pub at: Vec3A,
    /// The way out of the surface, in metres. Along each axis it is zero, or else as long as the inset.
    pub outward: Vec3A,
    /// How far its centre is inset, in metres.
    pub inset: f32,
    /// The lattice's point that it is on, if it is at a corner of its cell.
    pub point: Option<u16>,
    pub surface: Block,
}

/// Collects the solids and the probes of one cell after another.
pub struct SkinTracer {
    /// Every part of the model, in the order of their blocks.
    parts: Vec<([i32; 3], Part)>,
    /// How many of a part's units make a metre.
    units: f32,
    /// The place of each probe so far, and the point that it follows most closely.
    traced: FxHashSet<(IVec3, u16)>,
    pub solids: Vec<CellSolid>,
    pub probes: Vec<SkinProbe>,
}

impl SkinTracer {
    pub fn new(parts: Vec<Part>, scale: f32) -> Self {
        let mut parts: Vec<([i32; 3], Part)> =
            parts.into_iter().map(|it| (it.block().0.into(), it)).collect();
        parts.sort_by_key(|&(block, _)| block);
        let units = Part::UNIT as f32 / scale;
        Self { parts, units, traced: FxHashSet::default(), solids: Vec::new(), probes: Vec::new() }
    }

    /// Adds a cell's pieces, which are measured from its middle. It gives the ranges of its solids and its probes.
    pub fn add_cell(
        &mut self,
        pieces: &[Convex],
        middle: Vec3A,
        half: Vec3A,
        corners: [u16; 8],
    ) -> [Range<usize>; 2] {
        let firsts = [self.solids.len(), self.probes.len()];
        for &piece in pieces {
            self.solids.push(CellSolid { piece, open: self.open_faces(&piece.moved(middle)) });
        }
        for (corner, piece) in outermost_corners(pieces, half) {
            let at = snapped(corner / half);
            let (weight, point) = (corner_weights(at).into_iter().zip(corners))
                .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
                .expect("a cell has corners");
            let place = ((middle + corner) * self.units).round().as_ivec3();
            if self.traced.insert((place, point))
                && let Some(outward) = self.way_out_at(middle + corner)
            {
                let (inset, point) = (inset_in(piece), (weight == 1.0).then_some(point));
                let outward = outward * inset;
                self.probes.push(SkinProbe { at, outward, inset, point, surface: piece.surface });
            }
        }
        [firsts[0]..self.solids.len(), firsts[1]..self.probes.len()]
    }

    /// A face counts as covered if the model is solid just outside its middle and its four corners.
    fn open_faces(&self, piece: &Convex) -> FaceSet {
        let skin = 0.25 / self.units;
        FaceSet::of(|axis, sign| {
            let [way, u, v] = [0, 1, 2].map(|step| Vec3A::AXES[(axis + step) % 3]);
            let middle = piece.centre + way * sign * (piece.half + skin);
            let spots = [Vec3A::ZERO, u + v, u - v, v - u, -u - v];
            !spots.into_iter().all(|spot| self.is_solid_at(middle + spot * (piece.half - skin)))
        })
    }

    /// The sign of the way out of the model along each axis, at a point of its surface. There is none within it.
    fn way_out_at(&self, point: Vec3A) -> Option<Vec3A> {
        // The steps differ, so that none ends on a slope.
        let step = Vec3A::new(0.2, 0.3, 0.2) / self.units;
        let sum: Vec3A = corner_signs().filter(|&signs| !self.is_solid_at(point + signs * step)).sum();
        (sum != Vec3A::ZERO).then(|| sum.clamp(Vec3A::NEG_ONE, Vec3A::ONE))
    }

    fn is_solid_at(&self, point: Vec3A) -> bool {
        let point = point * self.units;
        let block: [i32; 3] = BlockPos::containing((point / Part::UNIT as f32).as_dvec3()).0.into();
        let first = self.parts.partition_point(|&(other, _)| other < block);
        self.parts[first..].iter().take_while(|&&(other, _)| other == block).any(|(_, part)| {
            (point.cmpgt(part.min.as_vec3a()) & point.cmplt(part.max.as_vec3a())).all()
                && part.slope.is_none_or(|it| it.normal.as_vec3a().dot(point - it.middle.as_vec3a()) < 0.0)
        })
    }
}

/// The corners of some pieces that reach farthest towards each corner of their cell, and towards each of its faces.
fn outermost_corners(pieces: &[Convex], half: Vec3A) -> Vec<(Vec3A, &Convex)> {
    let all: Vec<(Vec3A, &Convex)> = (pieces.iter())
        .flat_map(|piece| corner_signs().map(move |signs| (piece.centre + piece.corner(signs), piece)))
        .collect();
    let mut chosen: Vec<(Vec3A, &Convex)> = Vec::new();
    for way in corner_signs().chain(Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis])) {
        let reach = |corner: &(Vec3A, &Convex)| (corner.0 / half).dot(way);
        let farthest = all.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        let is_new = |new: &&(Vec3A, &Convex)| chosen.iter().all(|old| reach(old) < reach(new) - ROUNDING);
        let new = farthest.filter(is_new).copied();
        chosen.extend(new);
    }
    chosen
}

/// Two places whose coordinates in a cell differ by less than this are the same.
const ROUNDING: f32 = 2e-4;

/// Moves a point that is on a side of its cell exactly onto it, so that it follows only the corners of that side.
pub fn snapped(at: Vec3A) -> Vec3A {
    Vec3A::select(at.abs().cmpgt(Vec3A::splat(1.0 - ROUNDING)), at.signum(), at)
}
