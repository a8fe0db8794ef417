//! A lattice as the narrow phase sees it: its state, its cells laid out for searching, and its nodes.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A};

use super::probe::PointProbe;
use super::surface::{LatticeSpot, LatticeSurface};
use crate::physics::body::lattice::Lattice;
use crate::physics::body::lattice::cell_frame::corner_weights;
use crate::physics::body::lattice::shape::LatticeCell;
use crate::physics::body::lattice::skin::{SkinProbe, snapped};
use crate::physics::local_box::LocalBox;
use crate::physics::simd::widest;
use crate::physics::solver::contact::NodeBlend;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::{CELLS_IN_A_LATTICE, DT, FLUSH_DISTANCE};

/// A point touches at most this many faces of one body, as it does in a corner.
pub const FACES_AT_A_POINT: usize = 3;

/// The faces that one probe meets. Of those that have one number, only the nearest is kept.
pub type FacesMet<T> = ArrayVec<T, FACES_AT_A_POINT>;

/// Adds a face to those that a probe meets. `rank` gives its number and its gap.
#[inline(always)]
pub fn note_face<T>(faces: &mut FacesMet<T>, new: T, rank: impl Fn(&T) -> (u32, f32)) {
    let (number, gap) = rank(&new);
    match faces.iter_mut().find(|known| rank(known).0 == number) {
        Some(known) if gap < rank(known).1 => *known = new,
        Some(_) => {}
        None => _ = faces.try_push(new),
    }
}

#[derive(Clone, Copy)]
pub struct LatticeCollider<'a> {
    pub lattice: &'a Lattice,
    pub surface: &'a LatticeSurface,
    /// The node of its first point.
    pub first_node: NodeIndex,
}

impl<'a> LatticeCollider<'a> {
    #[inline]
    pub fn offset_to(&self, point: DVec3) -> Vec3A {
        (point - self.lattice.body.position).as_vec3a()
    }

    /// How far its centre moves in this tick.
    #[inline]
    pub fn travel(&self) -> Vec3A {
        self.lattice.body.velocity * DT
    }

    /// Calls `found` with each cell that may meet a box, which moves by `motion` in this tick.
    #[inline(always)]
    pub fn cells_near(&self, bounds: LocalBox, motion: Vec3A, mut found: impl FnMut(usize, &'a LatticeCell)) {
        let cells = &self.lattice.shape.cells;
        let (path, mut near) =
            (bounds.swept(motion - self.travel()), ArrayVec::<u16, CELLS_IN_A_LATTICE>::new());
        if path.overlaps(self.surface.tree.bounds()) {
            widest!(simd => self.surface.tree.for_each_in_small(simd, path, |nth| near.push(nth as u16)));
            near.iter().map(|&nth| usize::from(nth)).for_each(|nth| found(nth, &cells[nth]));
        }
    }

    /// The probes of a cell, each with its number in the whole lattice.
    #[inline(always)]
    pub fn probes_of(&self, cell: &LatticeCell) -> impl Iterator<Item = (u32, &'a SkinProbe)> + use<'a> {
        (cell.probes.start as u32..).zip(&self.lattice.shape.probes[cell.probes.clone()])
    }

    /// Finds the faces that a probe meets, of the cells that `is_wanted` accepts. It also says whether the probe's
    /// centre is inside one of them. The probe is `thickness` thick, and its reach must include that.
    #[inline(always)]
    pub fn meet(
        &self,
        probe: &PointProbe,
        thickness: f32,
        is_wanted: impl Fn(&LatticeCell) -> bool,
    ) -> (FacesMet<LatticeSpot>, bool) {
        let (mut faces, mut is_inside) = (FacesMet::new(), false);
        self.cells_near(LocalBox::at(probe.at).grown(thickness), probe.motion, |nth, cell| {
            let own = &self.surface.cells[nth];
            if own.is_out_of_reach(cell, probe) || !is_wanted(cell) {
                return;
            }
            let at_rest = own.at_rest(cell, probe);
            for solid in &self.lattice.shape.solids[cell.solids.clone()] {
                is_inside |= solid.piece.holds(at_rest.centre() - solid.piece.centre, FLUSH_DISTANCE);
                if let Some(spot) = own.meet((nth, cell), solid, [probe, &at_rest]) {
                    note_face(&mut faces, spot, |spot| (spot.feature, spot.plane.gap));
                }
            }
        });
        faces.iter_mut().for_each(|spot| spot.plane.gap -= thickness);
        (faces, is_inside)
    }

    /// Whether a point is inside any of its solids.
    pub fn holds(&self, point: Vec3A) -> bool {
        let mut holds = false;
        self.cells_near(LocalBox::at(point), self.travel(), |nth, cell| {
            let at = self.surface.cells[nth].map.coordinates_of(point) * cell.half;
            let mut pieces = self.lattice.shape.solids[cell.solids.clone()].iter().map(|solid| &solid.piece);
            holds |= pieces.any(|piece| piece.holds(at - piece.centre, FLUSH_DISTANCE));
        });
        holds
    }

    /// The place of a cell's core.
    pub fn core_of(&self, nth: usize) -> Option<Vec3A> {
        Some(self.surface.cells[nth].map.frame.place_of(self.lattice.shape.cells[nth].core?))
    }

    /// The nodes that a point of a cell follows.
    #[inline(always)]
    pub fn nodes_at(&self, cell: &LatticeCell, at: Vec3A) -> NodeBlend {
        let mut nodes = NodeBlend::new();
        for (&point, weight) in cell.corners.iter().zip(corner_weights(snapped(at))) {
            if weight > 0.0 {
                nodes.push((self.first_node + NodeIndex::from(point), weight));
            }
        }
        nodes
    }

    #[inline(always)]
    pub fn nodes_of_probe(&self, cell: &LatticeCell, probe: &SkinProbe) -> NodeBlend {
        match probe.point {
            Some(point) => NodeBlend::from_iter([(self.first_node + NodeIndex::from(point), 1.0)]),
            None => self.nodes_at(cell, probe.at),
        }
    }

    #[inline(always)]
    pub fn nodes_of_spot(&self, spot: &LatticeSpot) -> NodeBlend {
        self.nodes_at(&self.lattice.shape.cells[spot.cell], spot.at)
    }
}
