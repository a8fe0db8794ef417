//! A lattice as it lies at the start of a tick, laid out for searching. Places are relative to the body's position.

use glam::{Mat3A, Vec3A};

use super::probe::{FaceMet, PointProbe, RIM};
use crate::math::unit;
use crate::physics::body::lattice::Lattice;
use crate::physics::body::lattice::cell_frame::{CellFrame, InvertedFrame};
use crate::physics::body::lattice::shape::LatticeCell;
use crate::physics::body::lattice::skin::{CellSolid, SkinProbe};
use crate::physics::broad_phase::box_tree::BoxTree;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::tuning::DT;

/// A solid lump cannot touch itself until a face of some cell has turned away from its place in the rest pose by the angle
/// that has this cosine.
const FOLDED: f32 = 0.5;
/// No lattice can until some point is this share of a block from its place in the rest pose, since gaps are a block wide.
const BENT: f32 = 0.4;

#[derive(Default)]
pub struct LatticeSurface {
    pub cells: Vec<CellSurface>,
    /// The box round the path of each cell, as the body sees it, with a margin. The tree holds the same.
    pub boxes: Vec<(u32, LocalBox)>,
    pub tree: BoxTree,
    pub may_touch_itself: bool,
    /// The least share of its volume that any cell has.
    pub flattest: f32,
}

#[derive(Clone, Copy)]
pub struct CellSurface {
    pub map: InvertedFrame,
    /// The unit normals of its faces.
    pub normals: Mat3A,
    /// How far its middle moves in this tick.
    pub motion: Vec3A,
    /// How far its bend takes any corner from where its rough coordinates have it.
    bend: Vec3A,
}

/// A place on a lattice's solids that something meets.
#[derive(Clone, Copy, Debug)]
pub struct LatticeSpot {
    pub cell: usize,
    /// The place in the cell's own coordinates.
    pub at: Vec3A,
    /// The normal points out of the lattice.
    pub plane: ContactPlane,
    /// The number of the face, or for a sphere that of the solid.
    pub feature: u32,
    pub friction: f32,
}

impl LatticeSurface {
    pub fn update(&mut self, lattice: &Lattice) {
        let (rotation, margin) = (Mat3A::from_quat(lattice.orientation), lattice.margin());
        let (travel, mut least_turn) = (lattice.body.velocity * DT, Vec3A::ONE);
        self.flattest = f32::MAX;
        self.cells.clear();
        self.boxes.clear();
        for (nth, cell) in (0..).zip(&lattice.shape.cells) {
            let (mut corners, mut motion, mut bounds) = ([Vec3A::ZERO; 8], Vec3A::ZERO, LocalBox::EMPTY);
            for (corner, &point) in corners.iter_mut().zip(&cell.corners) {
                let own_motion = lattice.velocities[usize::from(point)] * DT;
                *corner = lattice.points[usize::from(point)];
                motion += own_motion;
                bounds = bounds.union(LocalBox::at(*corner).swept(own_motion - travel));
            }
            let map = CellFrame::through(corners).inverted(cell.half, &rotation);
            self.flattest = self.flattest.min(map.frame.swelling(cell.half));
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = map.gradients;
            let normals = Mat3A::from_cols(unit(x), unit(y), unit(z));
            let turns = [0, 1, 2].map(|axis| normals.col(axis).dot(rotation.col(axis)));
            least_turn = least_turn.min(turns.into());
            self.cells.push(CellSurface { map, normals, motion: motion / 8.0, bend: map.bend() });
            self.boxes.push((nth, bounds.grown(margin)));
        }
        self.tree.build_in_order(self.boxes.clone());
        let can_fold = !lattice.shape.is_solid_lump || least_turn.min_element() < FOLDED;
        let is_bent = |(&point, &rest): (&Vec3A, &Vec3A)| {
            point.distance(rotation * rest) + lattice.wobble_distance() > BENT * lattice.shape.scale
        };
        self.may_touch_itself = can_fold
            && !lattice.may_be_knotted()
            && lattice.points.iter().zip(&lattice.shape.rest).any(is_bent);
    }
}

impl CellSurface {
    /// One of the cell's probes. Its motion is its own, and not yet relative to anything.
    #[inline(always)]
    pub fn probe(&self, probe: &SkinProbe, lattice: &Lattice, reach: f32) -> PointProbe {
        let (at, motion) = match probe.point.map(usize::from) {
            Some(point) => (lattice.points[point], lattice.velocities[point] * DT),
            None => (self.map.frame.place_of(probe.at), self.motion),
        };
        PointProbe { at, outward: self.normals * probe.outward, motion, inset: probe.inset, rim: RIM, reach }
    }

    /// A quick test, for the many probes that are in the box round a turned cell and nowhere near the cell itself.
    #[inline(always)]
    pub fn is_out_of_reach(&self, cell: &LatticeCell, probe: &PointProbe) -> bool {
        let [from, step] =
            [self.map.rough_coordinates_of(probe.at), self.map.step_for(probe.motion - self.motion)];
        let nearest = from.abs() + (step * from.signum()).min(Vec3A::ZERO);
        ((nearest - self.bend) * cell.half).cmpgt(cell.half + probe.reach).any()
    }

    /// The same probe as the cell's solids see it, which is in metres from its middle at rest.
    #[inline(always)]
    pub fn at_rest(&self, cell: &LatticeCell, probe: &PointProbe) -> PointProbe {
        let outward = self.map.step_for(probe.outward) * cell.half;
        PointProbe {
            at: self.map.coordinates_of(probe.centre()) * cell.half + outward,
            outward,
            motion: self.map.step_for(probe.motion - self.motion) * cell.half,
            ..*probe
        }
    }

    /// The contact of a probe with a solid of this cell, which is the `nth`. `at_rest` is the same probe.
    #[inline(always)]
    pub fn meet(
        &self,
        (nth, cell): (usize, &LatticeCell),
        CellSolid { piece, open }: &CellSolid,
        [probe, at_rest]: [&PointProbe; 2],
    ) -> Option<LatticeSpot> {
        let FaceMet { face, normal, spot, .. } =
            PointProbe { at: at_rest.at - piece.centre, ..*at_rest }.face_met(piece, *open)?;
        let (at, normal) = ((piece.centre + spot) / cell.half, self.normals * normal);
        let normal = if piece.slope.is_some() { normal.normalize_or(Vec3A::Y) } else { normal };
        let plane = ContactPlane { normal, gap: normal.dot(probe.at - self.map.frame.place_of(at)) };
        Some(LatticeSpot { cell: nth, at, plane, feature: face, friction: piece.surface.material().friction })
    }
}
