//! A manifold is the contact of a rigid body with one other thing along one normal. It has up to four points that push,
//! and its friction acts at their centre.

use glam::{Mat3A, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::narrow_phase::rigid::clipping::ContactPoint;
use crate::physics::tuning::RIGID_MARGIN;

/// A manifold has at most this many points.
pub const POINTS: usize = 4;
/// A manifold passes its impulses on to a new one if the cosine between their normals is over this.
const SAME_CONTACT: f32 = 0.9;

/// Side `a` is the rigid body that keeps the manifold, and side `b` is the other thing. Each [`Vec4`] has a number for
/// each point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Manifold {
    /// It points from `b` to `a`.
    pub normal: Vec3A,
    /// The x axis of the manifold's plane. Its y axis is the normal crossed with this.
    pub tangent: Vec3A,
    /// The centre of the manifold, from the centres of mass of `a` and of `b`.
    pub arms: [Vec3A; 2],
    /// The velocity of the surface of `b`, if it is a belt.
    pub belt: Vec3A,
    pub x: Vec4,
    pub y: Vec4,
    /// A point that is not in use has an infinite gap.
    pub gaps: Vec4,
    /// The normal impulses on `a` in one substep.
    pub pushes: Vec4,
    /// The friction impulses on `a` in one substep: along x, along y, and the twist about the normal.
    pub grip: Vec3A,
    /// The coefficient of friction.
    pub friction: f32,
    /// How high `b` throws what lands on it, if it is a bounce pad.
    pub launch: f32,
    /// Whether it only slides apart two bodies that are deep in each other.
    pub is_tangle: bool,
}

impl Manifold {
    /// A frame that has a normal as its z axis.
    #[inline]
    pub fn frame_round(normal: Vec3A) -> Mat3A {
        let tangent = normal.any_orthonormal_vector();
        Mat3A::from_cols(tangent, normal.cross(tangent), normal)
    }

    /// Makes a manifold of some points in a frame. Both of its arms start from the frame's origin.
    #[inline]
    pub fn new(frame: &Mat3A, points: &[ContactPoint], friction: f32) -> Self {
        // Friction acts among the points that touch. For a box on its edge, that is not the middle of the face.
        let least = points.iter().map(|point| point.gap).fold(f32::MAX, f32::min);
        let weighed = |point: &ContactPoint| {
            point.at.extend(1.0) * (2.0 - 4.0 * (point.gap - least) / RIGID_MARGIN).clamp(0.0, 1.0)
        };
        let sum: Vec4 = points.iter().map(weighed).sum();
        let centre = Vec3A::from_vec4(sum) / sum.w;
        let (mut x, mut y, mut gaps) = (Vec4::ZERO, Vec4::ZERO, Vec4::INFINITY);
        for (nth, point) in points.iter().enumerate() {
            (x[nth], y[nth], gaps[nth]) = (point.at.x - centre.x, point.at.y - centre.y, point.gap);
        }
        Self {
            normal: frame.z_axis,
            tangent: frame.x_axis,
            arms: [*frame * centre; 2],
            belt: Vec3A::ZERO,
            x,
            y,
            gaps,
            pushes: Vec4::ZERO,
            grip: Vec3A::ZERO,
            friction,
            launch: 0.0,
            is_tangle: false,
        }
    }

    /// A manifold with no friction that acts on both centres of mass, and so turns neither body.
    pub fn through_centres(normal: Vec3A, gap: f32) -> Self {
        Self::new(&Self::frame_round(normal), &[ContactPoint { at: Vec3A::ZERO, gap }], 0.0)
    }

    /// The normal, and the gap at the nearest point.
    #[inline]
    pub fn plane(&self) -> ContactPlane {
        ContactPlane { normal: self.normal, gap: self.gaps.min_element() }
    }

    /// The offset of each point from the centre, and its gap.
    pub fn points(&self) -> impl Iterator<Item = (Vec3A, f32)> {
        let used = (0..POINTS).filter(|&nth| self.gaps[nth].is_finite());
        used.map(|nth| (self.frame() * Vec3A::new(self.x[nth], self.y[nth], 0.0), self.gaps[nth]))
    }

    /// The sum of the normal impulses.
    #[inline]
    pub fn push(&self) -> f32 {
        let [a, b, c, d] = self.pushes.to_array();
        a + b + c + d
    }

    /// The whole impulse on `a` in one substep.
    pub fn impulse(&self) -> Vec3A {
        self.frame() * self.grip.with_z(self.push())
    }

    #[inline]
    fn frame(&self) -> Mat3A {
        Mat3A::from_cols(self.tangent, self.normal.cross(self.tangent), self.normal)
    }

    /// Warm-starts the manifolds that take this one's place. Each push goes to the nearest new point, so none of the
    /// load is lost when the points are chosen differently.
    #[inline]
    pub fn hand_impulses_to(&self, heirs: &mut [Self]) {
        if self.pushes == Vec4::ZERO {
            return;
        }
        let distance = |heir: &Self| heir.arms[0].distance_squared(self.arms[0]);
        let alike = heirs.iter_mut().filter(|heir| heir.normal.dot(self.normal) > SAME_CONTACT);
        let Some(heir) = alike.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
        let (ours, theirs) = (self.frame(), heir.frame().transpose());
        heir.grip += (theirs * (ours * self.grip.with_z(0.0))).with_z(self.grip.z);
        let unused = Vec4::select(heir.gaps.is_finite_mask(), Vec4::ZERO, Vec4::INFINITY);
        for nth in (0..POINTS).filter(|&nth| self.pushes[nth] > 0.0) {
            let at =
                theirs * (ours * Vec3A::new(self.x[nth], self.y[nth], 0.0) + self.arms[0] - heir.arms[0]);
            let (x, y) = (heir.x - at.x, heir.y - at.y);
            heir.pushes[(x * x + y * y + unused).min_position()] += self.pushes[nth];
        }
    }
}
