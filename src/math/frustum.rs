//! The view frustum, for culling.

use glam::{DVec3, Quat, Vec2, Vec3};

use super::Aabb;

/// A pyramid with its tip at the eye. It has no near or far plane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frustum {
    pub eye: DVec3,
    /// The inward normals of its four planes.
    sides: [Vec3; 4],
}

impl Frustum {
    /// `spread` holds the tangents of half the horizontal and half the vertical field of view.
    pub fn new(eye: DVec3, turn: Quat, spread: Vec2) -> Self {
        let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
            .map(|side| turn * side.extend(-side.abs().dot(spread)).normalize());
        Self { eye, sides }
    }

    pub fn offset_to(&self, point: DVec3) -> Vec3 {
        (point - self.eye).as_vec3()
    }

    pub fn sees(&self, bounds: Aabb) -> bool {
        let centre = self.offset_to(bounds.centre());
        let half = (bounds.max - bounds.min).as_vec3() / 2.0;
        self.sides.iter().all(|side| side.dot(centre) + side.abs().dot(half) > 0.0)
    }

    /// Whether any of a sphere may be in view. `offset` is its centre, relative to the eye.
    pub fn sees_sphere(&self, offset: Vec3, radius: f32) -> bool {
        self.sides.iter().all(|side| side.dot(offset) + radius > 0.0)
    }
}
