//! A point on one surface against a face of a convex piece.
//!
//! Where two surfaces are flush, a bare point cannot tell a face from a seam, or the top of a box from its side. So a probe
//! also has a *centre*, which is inset into its own body. The face that the centre lies over is the one that is met, and
//! the gap is then measured from the point itself.

use glam::Vec3A;

use crate::physics::body::rigid::convex::Convex;

/// No probe is inset by more than this, in metres. An edge acts as if it had a chamfer of this size.
const DEEPEST_INSET: f32 = 0.25;
/// A centre may be this share of the inset beyond the rim of a face, so that it cannot slip between two bent cells.
pub const RIM: f32 = 0.25;
/// A lattice knows which of its faces are seams, so another's probe may be this far beyond their rims and yet catch on none.
pub const LATTICE_RIM: f32 = 0.8;
/// A face is on the probe's far side, and would only snag it, if the cosine between their outward ways is over this.
const FAR_SIDE: f32 = 0.5;
/// A centre that has got inside leaves only by a face for which that cosine is under this.
const OPPOSED: f32 = -0.3;
/// The number of the sloping face. The other faces are twice their axis, plus one on its high side.
const SLOPE: u32 = 6;

/// How far the probes of a piece are inset, in metres.
pub fn inset_in(piece: &Convex) -> f32 {
    (piece.half.min_element() / 2.0).min(DEEPEST_INSET)
}

/// Some of the six faces of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceSet(u8);

impl FaceSet {
    pub const ALL: Self = Self(u8::MAX);

    /// `has` is given each face's axis and the sign of its side.
    pub fn of(has: impl Fn(usize, f32) -> bool) -> Self {
        Self((0..6).map(|face| u8::from(has(face / 2, [-1.0, 1.0][face % 2])) << face).sum())
    }

    #[inline(always)]
    pub fn has(self, face: u32) -> bool {
        self.0 >> face & 1 != 0
    }
}

/// The number of a box's face.
#[inline(always)]
pub fn face_number(axis: usize, sign: f32) -> u32 {
    2 * axis as u32 + u32::from(sign > 0.0)
}

#[derive(Clone, Copy, Debug)]
pub struct PointProbe {
    pub at: Vec3A,
    /// The way from the centre to the point.
    pub outward: Vec3A,
    /// How far it moves in this tick, relative to whatever it meets.
    pub motion: Vec3A,
    /// How far the centre is inset from a face that the point is on.
    pub inset: f32,
    /// The share of that by which the centre may be beyond the rim of a face.
    pub rim: f32,
    /// It has a contact with a face that it comes this near to.
    pub reach: f32,
}

/// The face of a piece that a probe meets. It is in the frame of the piece's box.
#[derive(Clone, Copy, Debug)]
pub struct FaceMet {
    pub face: u32,
    pub normal: Vec3A,
    /// How far the point is in front of the face when the tick begins.
    pub gap: f32,
    /// The place on the face.
    pub spot: Vec3A,
}

impl PointProbe {
    #[inline(always)]
    pub fn centre(&self) -> Vec3A {
        self.at - self.outward
    }

    /// The same probe in the frame of a piece's box.
    #[inline(always)]
    pub fn seen_from(&self, piece: &Convex) -> Self {
        let turned = |vector: Vec3A| piece.axes.mul_transpose_vec3a(vector);
        Self {
            at: turned(self.at - piece.centre),
            outward: turned(self.outward),
            motion: turned(self.motion),
            ..*self
        }
    }

    /// Finds the face that the probe meets. The probe must be in the frame of the piece's box.
    #[inline(always)]
    pub fn face_met(&self, piece: &Convex, open: FaceSet) -> Option<FaceMet> {
        let centre = self.centre();
        let heights = centre.abs() - piece.half;
        let is_outside = heights.cmpgt(Vec3A::ZERO);
        let signs = Vec3A::select(is_outside, centre, -self.outward).signum();
        let gaps = self.at * signs - piece.half;
        let nearest = gaps + (self.motion * signs).min(Vec3A::ZERO);
        if nearest.cmpgt(Vec3A::splat(self.reach)).any() {
            return None;
        }
        // A centre that is inside does not leave by a face that is much farther off than the nearest.
        let deepest = heights.max_element().min(0.0) - 3.0 * self.inset - self.reach;
        let length = self.outward.length();
        let mut best: Option<FaceMet> = None;
        let mut consider = |face: u32, normal: Vec3A, gap: f32, is_outside: bool| {
            let facing = normal.dot(self.outward);
            if gap - facing > deepest
                && facing < length * if is_outside { FAR_SIDE } else { OPPOSED }
                && best.is_none_or(|best| gap > best.gap)
            {
                best = self.lands_on(piece, face, normal, gap).or(best);
            }
        };
        for axis in 0..3 {
            let face = face_number(axis, signs[axis]);
            if open.has(face) {
                consider(face, Vec3A::AXES[axis] * signs[axis], gaps[axis], is_outside.test(axis));
            }
        }
        if let Some(slope) = piece.slope {
            consider(SLOPE, slope.normal, slope.height_of(self.at), slope.height_of(centre) > 0.0);
        }
        best
    }

    /// Tests whether the centre is over a face at the moment when the point gets to its plane.
    #[inline(always)]
    fn lands_on(&self, piece: &Convex, face: u32, normal: Vec3A, gap: f32) -> Option<FaceMet> {
        let closing = (-normal.dot(self.motion)).max(0.0);
        let travel = self.motion * if gap <= 0.0 { 0.0 } else { gap / closing.max(gap) };
        let onto_face = |point: Vec3A, height: f32| point - normal * height;
        let spot = onto_face(self.at + travel, gap + normal.dot(travel));
        let under_centre = onto_face(spot - self.outward, -normal.dot(self.outward));
        (piece.holds(under_centre, self.rim * self.inset) && gap - closing <= self.reach).then(|| FaceMet {
            face,
            normal,
            gap,
            spot: spot.clamp(-piece.half, piece.half),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::local_box::LocalBox;

    fn normal_met(at: [f32; 3], outward: [f32; 3], motion: [f32; 3]) -> Option<[f32; 3]> {
        let (outward, motion) = (Vec3A::from(outward) * 0.25, motion.into());
        let probe = PointProbe { at: at.into(), outward, motion, inset: 0.25, rim: RIM, reach: 0.03 };
        let cube = Convex::cuboid(LocalBox::around(Vec3A::ZERO, Vec3A::splat(0.5)));
        probe.face_met(&cube, FaceSet::ALL).map(|met| met.normal.into())
    }

    #[test]
    fn the_corner_of_a_cube_that_is_stacked_flush_on_another_meets_its_top() {
        assert_eq!(normal_met([0.499, 0.48, 0.499], [1.0, -1.0, 1.0], [0.0; 3]), Some([0.0, 1.0, 0.0]));
    }

    #[test]
    fn a_corner_that_slides_towards_the_next_piece_of_a_floor_does_not_meet_its_side() {
        assert_eq!(normal_met([-0.51, 0.49, 0.0], [1.0, -1.0, 1.0], [0.1, 0.0, 0.0]), None);
    }

    #[test]
    fn a_fast_point_meets_the_face_that_it_will_hit_and_none_that_it_passes() {
        assert_eq!(normal_met([-3.0, 1.0, 0.0], [1.0, 0.0, 0.0], [3.0, -1.0, 0.0]), Some([-1.0, 0.0, 0.0]));
        assert_eq!(normal_met([-3.0, 1.0, 0.0], [1.0, 0.0, 0.0], [3.0, 0.0, 0.0]), None);
    }
}
