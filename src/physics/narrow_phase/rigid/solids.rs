//! The manifolds between two solids that are each made of convex pieces.
//!
//! Each pair of pieces that may touch has a plane of its own. On a seam that plane is false: a crate that has sunk a
//! little into one piece of a floor meets the side of the next. So the pairs are taken from the deepest, and a pair that
//! the plane of a deeper one already holds apart uses that plane instead. All the points of one plane then make one
//! manifold, so a table on a floor costs the solver no more than a crate does.

use glam::{Mat3A, Vec3A};

use super::clipping::{ContactPoint, add_points, best_points};
use super::separating_axis::{gap_along, separation};
use crate::physics::body::rigid::convex::Convex;
use crate::physics::narrow_phase::blocks::BlockContact;
use crate::physics::narrow_phase::geometry::{ContactPlane, advance_to_contact};
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::{LINEAR_SLOP, MANIFOLDS_IN_A_PAIR, PIECE_PAIRS, RIGID_MARGIN, friction_between};
use crate::world::Block;

/// Two normals are the same if the cosine between them is over this.
const SAME_NORMAL: f32 = 0.9995;
/// A contact is on top of a block if the upward part of its normal is over this.
const ON_TOP: f32 = 0.7;

/// How one solid stands to another in a tick. Everything is relative to the first one's centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// The centre of mass of the second, or `None` if it does not turn.
    pub other: Option<Vec3A>,
    /// How far the first moves relative to the second.
    pub motion: Vec3A,
    pub margin: f32,
}

impl Encounter {
    /// How far any point of the one may move relative to the other.
    fn reach(&self) -> f32 {
        self.motion.length() + (self.margin - RIGID_MARGIN)
    }
}

/// Collects the pairs of pieces of two solids, and makes their manifolds. It keeps its lists only for their capacity.
#[derive(Default)]
pub struct SolidCollider {
    pairs: Vec<PiecePair>,
    order: Vec<usize>,
    patches: Vec<ContactPatch>,
    /// The points of each patch.
    points: [Vec<ContactPoint>; MANIFOLDS_IN_A_PAIR],
}

struct PiecePair {
    a: Convex,
    b: Convex,
    plane: ContactPlane,
    /// How far the first piece has moved when they meet.
    advance: Vec3A,
}

/// The plane that some pairs of pieces share.
#[derive(Clone, Copy)]
struct ContactPatch {
    /// Its z axis is the normal.
    frame: Mat3A,
    gap: f32,
    advance: Vec3A,
    surfaces: [Block; 2],
}

impl SolidCollider {
    /// Notes a piece of each solid, if the two may touch.
    #[inline]
    pub fn add(&mut self, a: &Convex, b: &Convex, &Encounter { motion, margin, .. }: &Encounter) {
        let enough = margin + motion.length();
        let closest = |advance: Vec3A| Some((separation(&a.moved(advance), b, enough), advance));
        if let Some((plane, advance)) = advance_to_contact(motion, margin, closest) {
            self.pairs.push(PiecePair { a: *a, b: *b, plane, advance });
        }
    }

    /// Whether there are so many pairs of pieces that the two solids must be deep in each other.
    pub fn is_full(&self) -> bool {
        self.pairs.len() >= PIECE_PAIRS
    }

    /// Makes the manifolds of the pieces that have been added, and forgets those pieces.
    pub fn finish(&mut self, encounter: &Encounter, manifolds: &mut Vec<Manifold>) {
        self.order.clear();
        self.order.extend(0..self.pairs.len());
        self.order.sort_by(|&a, &b| self.pairs[a].plane.gap.total_cmp(&self.pairs[b].plane.gap));
        for nth in 0..self.order.len() {
            self.add_to_patch(self.order[nth]);
        }
        self.pairs.clear();
        for (patch, points) in self.patches.drain(..).zip(&mut self.points) {
            manifolds.push(patch.manifold(points, encounter));
            points.clear();
        }
    }

    fn add_to_patch(&mut self, nth: usize) {
        let pair = &self.pairs[nth];
        let surfaces = [pair.a.surface, pair.b.surface];
        let alike = self.patches.iter().find(|patch| patch.holds_apart(pair));
        let patch = alike.map_or_else(|| ContactPatch::of(pair), |&patch| ContactPatch { surfaces, ..patch });
        let is_same =
            |other: &ContactPatch| (other.frame.z_axis, other.surfaces) == (patch.frame.z_axis, surfaces);
        let index = self.patches.iter().position(is_same).unwrap_or(self.patches.len());
        let Some(points) = self.points.get_mut(index) else { return };
        let advance = self.patches.get(index).unwrap_or(&patch).advance;
        add_points(&patch.frame, &pair.a.moved(advance), &pair.b, points);
        if index == self.patches.len() && !points.is_empty() {
            self.patches.push(patch);
        }
    }
}

impl ContactPatch {
    fn of(&PiecePair { ref a, ref b, plane: ContactPlane { normal, gap }, advance }: &PiecePair) -> Self {
        Self { frame: Manifold::frame_round(normal), gap, advance, surfaces: [a.surface, b.surface] }
    }

    fn holds_apart(&self, pair: &PiecePair) -> bool {
        let normal = self.frame.z_axis;
        normal.dot(pair.plane.normal) > SAME_NORMAL
            || gap_along(normal, &pair.a, &pair.b) > self.gap - LINEAR_SLOP
    }

    fn manifold(&self, points: &[ContactPoint], encounter: &Encounter) -> Manifold {
        let (normal, [ours, theirs]) = (self.frame.z_axis, self.surfaces);
        let mut manifold = Manifold::new(
            &self.frame,
            &best_points(points, encounter.reach()),
            friction_between(ours.material().friction, theirs.material().friction),
        );
        let centre = manifold.arms[0];
        manifold.arms = [centre - self.advance, encounter.other.map_or(Vec3A::ZERO, |other| centre - other)];
        manifold.gaps -= normal.dot(self.advance);
        let on_block =
            BlockContact { plane: ContactPlane { normal, gap: self.gap }, feature: 0, block: theirs };
        if encounter.other.is_none() && on_block.is_on_belt() {
            manifold.belt = on_block.belt_velocity();
        }
        if encounter.other.is_none() && normal.y > ON_TOP {
            manifold.launch = theirs.material().launch;
        }
        manifold
    }
}
