//! A lattice against something that is made of convex pieces: the blocks, a rigid body, or the character's box.
//!
//! The lattice's probes meet the faces of the pieces. Probes at the pieces' corners, and on their edges where those pass
//! a solid, meet the lattice's solids, so that a post cannot poke in between its probes.

use glam::{BVec3A, IVec3, Vec3A};

use super::collider::{FacesMet, LatticeCollider, note_face};
use super::findings::Meeting;
use super::lattices::buried_cells_allowed;
use super::probe::{FaceMet, FaceSet, PointProbe, RIM, inset_in};
use crate::math::scramble;
use crate::physics::body::lattice::shape::LatticeCell;
use crate::physics::body::rigid::convex::{Convex, EDGES, corner_signs};
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::blocks::BlockContact;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::narrow_phase::shell_collider::ON_TRIANGLE;
use crate::physics::solver::contact::{ContactSide, NodeBlend, StandIn};
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::{CELL_PIECE_PAIRS, DT, TOUCH_DISTANCE, friction_between};

/// What some pieces are part of.
#[derive(Clone, Copy)]
pub enum PieceOwner {
    Blocks,
    /// It has this index among the rigid bodies, and its centre of mass is at this offset from the lattice.
    Rigid {
        nth: u32,
        centre: Vec3A,
        velocity: Vec3A,
        spin: Vec3A,
    },
    Character {
        node: NodeIndex,
        velocity: Vec3A,
    },
}

impl PieceOwner {
    fn motion_at(self, point: Vec3A) -> Vec3A {
        DT * match self {
            Self::Blocks => Vec3A::ZERO,
            Self::Rigid { centre, velocity, spin, .. } => velocity + spin.cross(point - centre),
            Self::Character { velocity, .. } => velocity,
        }
    }

    /// Its side of a contact at a spot on one of its pieces. The normal points out of the piece.
    pub fn side_at(self, piece: &Convex, spot: Vec3A, plane: ContactPlane) -> ContactSide {
        let on_block = BlockContact { plane, feature: 0, block: piece.surface };
        match self {
            Self::Blocks if on_block.is_on_belt() => {
                ContactSide::StandIn(StandIn::Belt(on_block.belt_velocity()))
            }
            Self::Blocks => ContactSide::Blocks,
            Self::Rigid { nth, centre, .. } => ContactSide::anchor(nth, spot - centre),
            Self::Character { node, .. } => ContactSide::node(node),
        }
    }
}

/// Collects the pieces of one owner, and makes their contacts. It keeps its lists only for their capacity.
#[derive(Default)]
pub struct PieceCollider {
    /// Each has a name that lasts from tick to tick. They are relative to the lattice's position.
    pieces: Vec<(u64, Convex)>,
    /// Each is a cell, and a piece that it may touch.
    pairs: Vec<[u32; 2]>,
}

/// Names a piece of the blocks by its middle, in 32nds of a block.
pub fn name_by_place(middle: IVec3) -> u64 {
    middle.to_array().into_iter().fold(0, |name, part| scramble(name ^ u64::from(part.cast_unsigned())))
}

impl PieceCollider {
    /// Notes a piece, whose turning may carry it as far as `swing` in this tick.
    pub fn add(
        &mut self,
        ours: LatticeCollider,
        owner: PieceOwner,
        (name, piece): (u64, Convex),
        swing: f32,
    ) {
        let (known, number) = (self.pairs.len(), self.pieces.len() as u32);
        if known < CELL_PIECE_PAIRS {
            let motion = owner.motion_at(piece.centre);
            ours.cells_near(piece.bounds().grown(swing), motion, |nth, _| {
                self.pairs.push([nth as u32, number])
            });
        }
        if self.pairs.len() > known {
            self.pieces.push((name, piece));
        }
    }

    /// Makes the contacts with the pieces that have been added, and forgets those.
    pub fn finish(&mut self, meeting: &mut Meeting, ours: LatticeCollider, owner: PieceOwner) {
        self.pairs.sort_unstable();
        let mut room = buried_cells_allowed(ours.lattice.shape.cells.len());
        for pairs in self.pairs.chunk_by(|a, b| a[0] == b[0]) {
            let nth = pairs[0][0] as usize;
            let near = CellAmongPieces { ours, owner, nth, cell: &ours.lattice.shape.cells[nth] };
            let pieces = pairs.iter().map(|&[_, piece]| &self.pieces[piece as usize]);
            let holds_core = |(_, piece): &(u64, Convex)| {
                ours.core_of(nth).is_some_and(|it| piece.distance_to(it).0 < 0.0)
            };
            if meeting.partner.is_some() && pieces.clone().any(holds_core) && room.next().is_none() {
                meeting.tangle();
                break;
            }
            near.collide_probes(meeting, pieces.clone().map(|(_, piece)| piece));
            pieces.for_each(|(name, piece)| near.collide_edges(meeting, *name, piece));
        }
        self.pieces.clear();
        self.pairs.clear();
    }
}

struct CellAmongPieces<'a> {
    ours: LatticeCollider<'a>,
    owner: PieceOwner,
    nth: usize,
    cell: &'a LatticeCell,
}

impl CellAmongPieces<'_> {
    fn collide_probes<'p>(&self, meeting: &mut Meeting, pieces: impl Iterator<Item = &'p Convex> + Clone) {
        let Self { ours, owner, nth, cell } = *self;
        for (number, own) in ours.probes_of(cell) {
            let mut probe = ours.surface.cells[nth].probe(own, ours.lattice, ours.lattice.margin());
            probe.motion -= owner.motion_at(probe.at);
            let mut faces: FacesMet<(FaceMet, &Convex)> = FacesMet::new();
            for piece in pieces.clone() {
                if let Some(met) = probe.seen_from(piece).face_met(piece, FaceSet::ALL) {
                    note_face(&mut faces, (met, piece), |(met, _)| (met.face, met.gap));
                }
            }
            for (FaceMet { face, normal, gap, spot }, piece) in faces {
                let (plane, spot) =
                    (ContactPlane { normal: piece.axes * normal, gap }, piece.centre + piece.axes * spot);
                let nodes = ours.nodes_of_probe(cell, own);
                self.add(
                    meeting,
                    number << 3 | face,
                    (nodes, own.surface.material().friction),
                    (piece, spot),
                    plane,
                );
            }
        }
    }

    fn collide_edges(&self, meeting: &mut Meeting, name: u64, piece: &Convex) {
        let Self { ours, owner, nth, cell } = *self;
        let own = &ours.surface.cells[nth];
        let path = ours.surface.boxes[nth].1.swept(ours.travel() - owner.motion_at(own.map.frame.middle()));
        let local = path.moved(-piece.centre).turned(&piece.axes.transpose());
        // The sides of a box that the cell reaches beyond. A wedge has edges that are on no rim of its box.
        let is_wedge = BVec3A::splat(piece.slope.is_some());
        let (low, high) = (local.min.cmplt(-piece.half) | is_wedge, local.max.cmpgt(piece.half) | is_wedge);
        let is_in_reach =
            |side: Vec3A| !((side.cmplt(Vec3A::ZERO) & !low) | (side.cmpgt(Vec3A::ZERO) & !high)).any();
        if (low | high).bitmask().count_ones() < 2 {
            return;
        }
        let mut try_probe = |feature: usize, at: Vec3A, outward: Vec3A, solids: std::ops::Range<usize>| {
            if !local.overlaps(LocalBox::at(at)) {
                return;
            }
            let (at, inset) = (piece.centre + piece.axes * at, inset_in(piece));
            let (outward, reach) = (piece.axes * outward * inset, ours.lattice.margin());
            let probe = PointProbe { at, outward, motion: owner.motion_at(at), inset, rim: RIM, reach };
            let at_rest = own.at_rest(cell, &probe);
            for number in solids {
                if let Some(spot) =
                    own.meet((nth, cell), &ours.lattice.shape.solids[number], [&probe, &at_rest])
                {
                    let part = ON_TRIANGLE | scramble(scramble(name) ^ (number << 5 | feature) as u64) as u32;
                    let nodes = ours.nodes_of_spot(&spot);
                    self.add(meeting, part, (nodes, spot.friction), (piece, at), spot.plane.flipped());
                }
            }
        };
        for (corner, signs) in corner_signs().enumerate().filter(|&(_, signs)| is_in_reach(signs)) {
            try_probe(corner, piece.corner(signs), signs, cell.solids.clone());
        }
        for number in cell.solids.clone() {
            let middle = own.map.frame.place_of(ours.lattice.shape.solids[number].piece.centre / cell.half);
            let middle = piece.axes.mul_transpose_vec3a(middle - piece.centre);
            for (edge, [along, side]) in
                EDGES.into_iter().enumerate().filter(|&(_, [_, side])| is_in_reach(side))
            {
                let (from, to) = (piece.corner(side - along), piece.corner(side + along));
                let share = (middle - from).dot(to - from) / from.distance_squared(to);
                if share > 0.0 && share < 1.0 {
                    try_probe(8 + edge, from.lerp(to, share), side, number..number + 1);
                }
            }
        }
    }

    /// Adds the contact of some of the lattice's nodes, which have a friction, with a spot on a piece.
    fn add(
        &self,
        meeting: &mut Meeting,
        part: u32,
        (nodes, friction): (NodeBlend, f32),
        (piece, spot): (&Convex, Vec3A),
        plane: ContactPlane,
    ) {
        let material = piece.surface.material();
        if matches!(self.owner, PieceOwner::Blocks) && plane.gap < TOUCH_DISTANCE && plane.normal.y > 0.0 {
            meeting.out.launch = meeting.out.launch.max(material.launch);
        }
        let theirs = self.owner.side_at(piece, spot, plane);
        meeting.add(part, nodes, theirs, plane, friction_between(friction, material.friction));
    }
}
