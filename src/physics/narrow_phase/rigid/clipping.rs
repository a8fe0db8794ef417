//! Finds the points at which two convex pieces touch, and chooses the four that bear a contact best.

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::separating_axis::gap_along;
use crate::math::squared;
use crate::physics::body::rigid::convex::{Convex, ConvexFace};
use crate::physics::solver::manifold::POINTS;
use crate::physics::tuning::{FLUSH_DISTANCE, MANIFOLD_SLOP, TINY};

/// A point of a contact, in a frame whose z is the contact's normal.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// It is half way between the two surfaces.
    pub at: Vec3A,
    pub gap: f32,
}

/// Clipping four corners by four sides leaves at most eight. The rest is for rounding.
type ClippedPolygon = ArrayVec<Vec3A, 12>;

/// Adds the points of the contact between two pieces. `frame` has the normal, which points at the first, as its z axis.
///
/// Seen along the normal, the faces that the two turn to each other overlap in a polygon, whose corners are the points.
/// That holds for two edges as well, since they cross at one of those corners.
#[inline]
pub fn add_points(frame: &Mat3A, a: &Convex, b: &Convex, points: &mut Vec<ContactPoint>) {
    let into_frame = frame.transpose();
    if a.is_ball || b.is_ball {
        let (gap, (ball, way)) =
            (gap_along(frame.z_axis, a, b), if a.is_ball { (a, -1.0) } else { (b, 1.0) });
        return points
            .push(ContactPoint { at: into_frame * ball.centre + Vec3A::Z * (way * ball.half.x), gap });
    }
    let [lower, upper] = [b.face(frame.z_axis), a.face(-frame.z_axis)].map(|face| ConvexFace {
        corners: face.corners.map(|corner| into_frame * corner),
        normal: into_frame * face.normal,
    });
    let (reference, incident, up) =
        if lower.normal.z >= -upper.normal.z { (lower, upper, 1.0) } else { (upper, lower, -1.0) };
    let rise = reference.normal / (reference.normal.z * up).max(TINY);
    points.extend(clipped(incident.corners, reference.corners).iter().map(|&corner| {
        let gap = rise.dot(corner - reference.corners[0]);
        ContactPoint { at: corner - Vec3A::Z * (up * gap / 2.0), gap }
    }));
}

/// The part of a polygon that is within an outline, as seen along z (Sutherland and Hodgman). The outline is drawn in a
/// little, so that two faces that only meet at their edges do not hold each other up.
#[inline]
fn clipped(polygon: [Vec3A; 4], outline: [Vec3A; 4]) -> ClippedPolygon {
    let winding = (outline[2] - outline[0]).xy().perp_dot((outline[3] - outline[1]).xy());
    let mut polygon: ClippedPolygon = polygon.into_iter().collect();
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let side = (outline[to] - outline[from]).xy();
        let (inward, length) = (side.perp() * winding.signum(), side.length());
        let Some(&last) = polygon.last().filter(|_| length > TINY) else { continue };
        let inset = (FLUSH_DISTANCE * length).min(0.05 * winding.abs());
        let depth = |corner: Vec3A| inward.dot((corner - outline[from]).xy()) - inset;
        let (mut kept, mut last) = (ClippedPolygon::new(), (last, depth(last)));
        for &corner in &polygon {
            let now = depth(corner);
            if (now >= 0.0) != (last.1 >= 0.0) {
                _ = kept.try_push(corner + (last.0 - corner) * (now / (now - last.1)));
            }
            if now >= 0.0 {
                _ = kept.try_push(corner);
            }
            last = (corner, now);
        }
        polygon = kept;
    }
    polygon
}

/// Chooses the deepest point, and those that span the largest area with it.
///
/// A point counts for much less if it is too high to touch soon, when the two may move by `reach` in this tick. A body
/// with many small bumps would otherwise be stood on the wrong ones, and would rock for ever.
pub fn best_points(points: &[ContactPoint], reach: f32) -> ArrayVec<ContactPoint, POINTS> {
    /// Within the life of a manifold, the two may tilt by about this many radians.
    const TILT: f32 = 0.01;
    if points.len() <= POINTS {
        return points.iter().copied().collect();
    }
    let deepest = points.iter().fold(points[0], |best, &next| if next.gap < best.gap { next } else { best });
    let best_by = |score: &dyn Fn(Vec2) -> f32| {
        let weight = |point: &ContactPoint| {
            let level = MANIFOLD_SLOP + reach + TILT * (point.at - deepest.at).xy().length();
            squared(level / (point.gap - deepest.gap).max(level))
        };
        let scored =
            points.iter().map(|point| (score((point.at - deepest.at).xy()) * weight(point), Some(*point)));
        scored.fold((0.0, None), |best, next| if next.0 > best.0 { next } else { best }).1
    };
    let offset_of = |point: Option<ContactPoint>| (point.unwrap_or(deepest).at - deepest.at).xy();
    let second = best_by(&|offset| offset.length_squared());
    let third = best_by(&|offset| offset_of(second).perp_dot(offset).abs());
    // The fourth is the one that adds the most outside any side of that triangle.
    let (b, c) = (offset_of(second), offset_of(third));
    let outside = |at: Vec2| {
        [at.perp_dot(b), (at - b).perp_dot(c - b), c.perp_dot(at)].map(|area| area * b.perp_dot(c).signum())
    };
    let fourth =
        best_by(&|offset| outside(offset).into_iter().fold(0.0, f32::max) - TINY * b.length_squared());
    [Some(deepest), second, third, fourth].into_iter().flatten().collect()
}
