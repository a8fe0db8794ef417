//! The view frustum, for culling.

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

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
        self.sides.iter().all(|side| side.dot(centre) + side.abs().dot(half) >= 0.0)
    }

    /// The least height over the eye that may be in view above a rectangle of the map, if any is. The rectangle's corners
    /// are relative to the eye.
    pub fn lowest_seen(&self, [low, high]: [Vec2; 2]) -> Option<f32> {
        let (mut lowest, mut highest) = (f32::NEG_INFINITY, f32::INFINITY);
        for side in self.sides {
            let inside = (side.xz() * low).max(side.xz() * high).element_sum();
            match side.y {
                1e-6.. => lowest = lowest.max(-inside / side.y),
                ..-1e-6 => highest = highest.min(-inside / side.y),
                _ if inside < -0.01 => return None,
                _ => {}
            }
        }
        (lowest <= highest).then_some(lowest)
    }

    /// A frustum that also takes in whatever may cast a shadow into this one, with the sun in a direction.
    pub fn swept_towards(self, sun: Vec3) -> Self {
        Self { sides: self.sides.map(|side| if side.dot(sun) < 0.0 { Vec3::ZERO } else { side }), ..self }
    }

    /// Whether any of a sphere may be in view. `offset` is its centre, relative to the eye.
    pub fn sees_sphere(&self, offset: Vec3, radius: f32) -> bool {
        self.sides.iter().all(|side| side.dot(offset) + radius > 0.0)
    }
}
